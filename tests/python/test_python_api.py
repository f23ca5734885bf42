"""What makes the binding feel like Python: indexing, conversions, ops as functions, threads and processes."""

import multiprocessing
import pickle
import subprocess
import sys
import threading
from concurrent.futures import ProcessPoolExecutor

import numpy as np
import pytest

import nativeops as nd
from abi import ROOT, bfloat16

S = np.s_
MASK = np.arange(24).reshape(2, 3, 4) % 5 == 0
VIEWS = [1, -1, S[1, 2, 3, ...], S[:, ::-2], S[..., 1], S[None, :, None, 1:], S[0, ..., 1:1], ()]
COPIES = [S[1, 2, 3], [1, 0, 1], S[:, [0, 2], [1, 3]], MASK, S[MASK[:, :, 0], 1:], S[[[0], [1]], :, [3, 0]]]


@pytest.mark.parametrize("dtype", ["i1", "f8", "c8", bfloat16])
@pytest.mark.parametrize("number", range(len(VIEWS + COPIES)))
def test_indexing_is_numpys(number, dtype):
    key, memory = [*VIEWS, *COPIES][number], np.arange(24).reshape(2, 3, 4).astype(dtype)
    x, expected = nd.asarray(memory), memory.copy()
    np.testing.assert_array_equal(x[key].numpy(), expected[key], strict=True)
    assert np.shares_memory(x[key], memory) == (number < len(VIEWS) and x[key].size > 0)
    x[key] += 2
    expected[key] = expected[key] + np.array(2, dtype)
    np.testing.assert_array_equal(memory, expected)
    x[key] = expected[key] = 7
    np.testing.assert_array_equal(memory, expected)


def test_arrays_index_arrays_and_a_view_outlives_its_parent():
    x = nd.asarray([3.0, -1.0, 4.0]).copy()
    assert (x[x > 0].tolist(), x[nd.asarray([2, 0])].tolist(), x[nd.argmax(x)].item()) == ([3, 4], [4, 3], 4)
    assert (nd.asarray([1, 2, 3]) * 2)[1:][::-1].tolist() == [6, 4]
    assert nd.asarray([["a", "é"], ["b", "c"]])[:, 1].tolist() == ["é", "c"]


def test_bad_indices_and_read_only_memory_are_refused():
    frozen = np.frombuffer(bytes(16), "f4").reshape(2, 2)
    x = nd.asarray(frozen)
    for key in [2, S[0, 0, 0], 0.5, [True]]:
        with pytest.raises(IndexError):
            x[key]
    for write in [
        lambda: x.__setitem__(0, 1),
        lambda: x[0].__iadd__(1),
        lambda: nd.scatter_update(x, np.ones((1, 2), "f4"), ints=[0, 1, 1, 1, 0]),
    ]:
        with pytest.raises(ValueError, match="read-only"):
            write()
    assert not frozen.any()


def test_sizes_iteration_and_scalars():
    x = nd.asarray(np.arange(6).reshape(2, 3))
    assert (len(x), x.ndim, x.size, x.T.shape, x.reshape((3, 2)).shape) == (2, 2, 6, (3, 2), (3, 2))
    assert [row.tolist() for row in x] == [[0, 1, 2], [3, 4, 5]]
    assert (int(x[1, 1]), float(x[1, 2]), complex(x[0, 1]), bool(x[0, 0]), bool(x[0, 1] > 0)) == (4, 5, 1, False, True)
    for misuse, error in [(lambda: bool(x), ValueError), (x.item, ValueError), (lambda: len(x[0, 0]), TypeError)]:
        with pytest.raises(error):
            misuse()


def test_nd4js_own_ops_are_functions():
    x, out = np.array([3.0, 9.0, 4.0]), np.empty(3)
    assert {"conv2d_bp", "hardsigmoid", "lstmLayer", "norm2"} <= set(dir(nd))
    assert [part.tolist() for part in nd.top_k(x, ints=[2], bools=[True])] == [[9, 4], [1, 2]]
    nd.square(x, out=out)
    assert out.tolist() == [9, 81, 16] and not hasattr(nd, "no_such_op")


def test_other_threads_run_while_an_op_does():
    """With switching off, this thread lets go of the interpreter only inside the library."""
    product = nd.Call("matmul", np.ones((400, 400)), np.ones((400, 400)))
    start, ran, interval = threading.Event(), [], sys.getswitchinterval()
    other = threading.Thread(target=lambda: start.wait() and ran.append(True))
    other.start()
    sys.setswitchinterval(1000)
    try:
        start.set()
        assert any(product() and ran for _ in range(2000))
    finally:
        sys.setswitchinterval(interval)
        other.join()


@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
@pytest.mark.parametrize("method", multiprocessing.get_all_start_methods())
def test_arrays_ops_and_errors_cross_processes(method):
    x = nd.asarray(np.arange(500_000.0)).copy()[::-1]
    assert nd.sum(x + x).item() == 499_999 * 500_000, "the pool's threads now exist"
    with ProcessPoolExecutor(2, multiprocessing.get_context(method)) as pool:
        for result in pool.map(nd.square, [x, x, x], timeout=120):
            np.testing.assert_array_equal(result, np.square(x.numpy()))
        error = pool.submit(nd.add, x, x[:2]).exception(timeout=120)
        assert isinstance(error, nd.Error) and error.status == 2 and "broadcast" in str(error)


def test_bfloat16_needs_no_other_package():
    program = "import pickle, sys; x = pickle.load(sys.stdin.buffer); print(x[1:].tolist(), 'ml_dtypes' in sys.modules)"
    pickled = pickle.dumps(nd.asarray([1.0, 2.5]).astype("bfloat16"))
    printed = subprocess.check_output([sys.executable, "-c", program], input=pickled, cwd=ROOT / "bindings/python")
    assert printed.strip() == b"[2.5] False"


def test_an_older_library_is_refused(monkeypatch):
    assert f"nativeops {nd.__version__}," in nd.build_info()
    monkeypatch.setattr(nd._library, "VERSION", "999.0.0")
    with pytest.raises(ImportError, match=r"needs 999\.0\.0"):
        nd._library._check_version()
