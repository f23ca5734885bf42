"""The functions of the array API that the package writes by hand, against NumPy's."""

import pickle
import runpy

import numpy as np
import pytest

import nativeops as nd
from abi import SHARED, bfloat16

X = np.arange(24.0).reshape(2, 3, 4)
COLUMN = np.array([[3], [1], [3]], "i2")

CALLS = {
    "zeros": lambda xp: xp.zeros(3),
    "ones": lambda xp: xp.ones((2, 0, 1), dtype=xp.int8),
    "full": lambda xp: (xp.full((2,), 7), xp.full(2, True), xp.full((2, 2), [1, 2.5]), xp.full(1, 2**63)),
    "like": lambda xp: (xp.zeros_like(COLUMN), xp.ones_like(X, dtype=xp.bool), xp.full_like(COLUMN, 2.7)),
    "arange": lambda xp: (xp.arange(4), xp.arange(0, 2.5), xp.arange(5, 0, -2, dtype=xp.uint8), xp.arange(3, 1)),
    "linspace": lambda xp: (xp.linspace(0, 1, 5), xp.linspace(2, 4, num=4, endpoint=False)),
    "eye": lambda xp: (xp.eye(2, 3, k=1), xp.identity(2)),
    "meshgrid": lambda xp: (*xp.meshgrid([1, 2], [3.0, 4, 5], [6]), *xp.meshgrid([1, 2], [3, 4, 5], indexing="ij")),
    "broadcast": lambda xp: (xp.broadcast_to(COLUMN, (2, 3, 2)), *xp.broadcast_arrays(COLUMN, X)),
    "reshape": lambda xp: (xp.reshape(X.T, (4, -1)), xp.ravel(X.T)),
    "axes": lambda xp: (xp.permute_dims(X, (2, 0, 1)), xp.transpose(X), xp.moveaxis(X, (0, 1), (-1, 0))),
    "ones in shapes": lambda xp: (xp.expand_dims(X, (0, -1)), xp.squeeze(COLUMN), xp.squeeze(COLUMN[None], axis=0)),
    "flip": lambda xp: (xp.flip(X), xp.flip(X, axis=-2), *xp.unstack(X, axis=1)),
    "concat": lambda xp: (xp.concat([X, COLUMN], axis=None), xp.concat([COLUMN, X[0]], axis=1)),
    "diff": lambda xp: (xp.diff(X, 2), xp.diff(COLUMN, axis=0, prepend=0), xp.diff(X > 7), xp.diff(X, 5)),
    "unique": lambda xp: (xp.unique([2, np.nan, 1, np.nan]), *xp.unique_counts(COLUMN), *xp.unique_inverse(COLUMN)),
    "cumulative": lambda xp: (xp.cumsum(COLUMN), xp.cumprod(X[0], 1)),
    "aliases": lambda xp: (xp.power(COLUMN, 2), xp.arctan2(X, 1), xp.mod(-COLUMN, 2)),
}


@pytest.mark.parametrize("name", CALLS)
def test_same_result_as_numpy(name):
    ours, theirs = (result if isinstance(result, tuple) else [result] for result in map(CALLS[name], (nd, np)))
    for actual, expected in zip(ours, theirs, strict=True):
        np.testing.assert_allclose(actual.numpy(), expected, rtol=1e-15, strict=True)


@pytest.mark.parametrize(
    "call",
    [
        lambda xp: xp.squeeze(X, axis=0),
        lambda xp: xp.expand_dims(X, 4),
        lambda xp: xp.moveaxis(X, (0, 0), (1, 2)),
        lambda xp: xp.broadcast_to(X[:1], (3, 4)),
        lambda xp: xp.reshape(X.T, (24,), copy=False),
        lambda xp: xp.asarray([1], copy=False),
        lambda xp: xp.asarray(X, dtype=xp.int8, copy=False),
        lambda xp: xp.zeros(2, device="gpu"),
        lambda xp: xp.asarray([300], dtype=xp.uint8),
        lambda xp: np.asarray(xp.asarray(X), "f4", copy=False),
        lambda xp: xp.asarray(X).__array__("f4", copy=False),
    ],
)
def test_same_refusal_as_numpy(call):
    for xp in (np, nd):
        with pytest.raises((ValueError, OverflowError)):
            call(xp)


def test_a_dtype_is_its_name_and_numpys_type():
    dtype = nd.zeros(1, np.float32).dtype
    assert dtype is nd.float32 is pickle.loads(pickle.dumps(dtype))
    assert all(dtype == same for same in (np.float32, "float32", "f4", np.dtype("f4"))) and np.dtype("f4") == dtype
    assert all(dtype != other for other in (np.float64, float, None, "numeric", 4)) and nd.bfloat16 == bfloat16
    assert (nd.result_type(nd.int8, nd.uint8, 1), nd.result_type(dtype, 1j), nd.result_type(COLUMN, 0.5)) == (
        "int16",
        "complex64",
        "float64",
    )
    assert nd.can_cast(nd.int16, dtype) and not nd.can_cast(nd.int32, dtype)
    assert nd.isdtype(dtype, ("bool", "real floating")) and not nd.isdtype(nd.bool, "numeric")
    assert (nd.finfo(dtype).eps, nd.iinfo(nd.uint8).max, nd.finfo(nd.bfloat16).eps) == (2**-23, 255, 2**-7)


def test_an_element_is_a_value():
    x = nd.asarray([1, 2, 3])
    x[0], x[1] = x[1], x[0]
    total = first = x[0]
    total += 0.5
    x[0] = 9
    assert (x.tolist(), first.item(), total.item()) == ([9, 1, 3], 2, 2.5)
    assert len(set(nd.ones(3))) == 1 and f"{x.mean():.1f}" == "4.3" and [7, 8][x[1]] == 8 and 3 in x
    for value in (300.5e20, 2**63, np.nan, nd.max([np.nan])):
        with pytest.raises((ValueError, OverflowError)):
            x[0] = value


def test_python_integers_never_wrap():
    x = nd.asarray(X)
    for call in [
        lambda: x.index(2**32, 0),
        lambda: x.index(0, 2**64),
        lambda: x.slice(0, 2**64 + 1),
        lambda: x.tad(2**64, 0),
        lambda: x.sum(2**64),
        lambda: nd.set_threads(2**32 + 1),
        lambda: nd.seed(2**64 + 1),
        lambda: nd.zeros(2**64 + 1),
    ]:
        with pytest.raises(OverflowError):
            call()


def test_a_reversed_view_is_exported_without_negative_strides():
    x = nd.asarray(X)[::-1]
    exported = np.from_dlpack(x)
    assert exported.tolist() == X[::-1].tolist() and min(exported.strides) > 0
    with pytest.raises(BufferError):
        x.__dlpack__(copy=False)


def test_a_name_of_numpys_is_never_one_of_nd4js_ops():
    assert [name for name in dir(np) if name[0] != "_" and isinstance(getattr(nd, name, None), nd.Op)] == []
    with pytest.raises(AttributeError, match=r'nativeops.run\("reduce_sum"'):
        nd.reduce_sum(X)
    with pytest.raises(TypeError, match="floats="):
        nd.lrelu(X, 0.2)
    with pytest.raises(TypeError, match="would convert its inputs to int16"):
        nd.Pow(COLUMN, 0.5)
    assert nd.squaredsubtract(X.astype("f4"), 2.0).dtype == "float32"


@pytest.mark.shared
def test_the_habits_of_numpy_users():
    with pytest.raises(SystemExit) as ended:
        runpy.run_path(str(SHARED / "numpy_habits.py"))
    assert not ended.value.code
