"""The nd_ array API through the Python binding, with seeded properties of views and drivers against NumPy."""

import copy
import doctest
import gc

import numpy as np
import pytest

import nativeops as nd
from abi import ALL, c, threads
from layouts import LAYOUTS, arranged, as_dtype, assert_matches, assert_only_view_written, garbage, sample
from nativeops._array import created


def random_shape(random, most):
    """Up to five axes, some of them long and some of size 1."""
    while True:
        shape = tuple(map(int, random.choice([1, 2, 3, 5, 16, 17, 33, 70, 300, 1100, 5000], random.integers(0, 6))))
        if np.prod(shape, dtype=float) <= most:
            return shape


def random_view(random, shape, dtype):
    """Garbage of this shape whose axes lie in any order."""
    order = random.permutation(len(shape))
    return garbage([shape[axis] for axis in order], dtype, random.choice(LAYOUTS)).transpose(np.argsort(order))


def filled_view(random, shape, dtype):
    view = random_view(random, shape, dtype)
    view[...] = as_dtype(random.integers(-9, 10, shape), dtype)
    return view


@pytest.mark.parametrize("seed", range(100))
def test_a_chain_of_views_is_numpys(seed):
    random = np.random.default_rng(seed)
    expected = filled_view(random, tuple(random.choice([1, 2, 4, 6], 4)), "i4")
    actual = nd.asarray(expected)
    for step in random.integers(0, 4, 6):
        axis = int(random.integers(-expected.ndim, expected.ndim)) if expected.ndim else None
        before = (slice(None),) * ((axis or 0) % max(expected.ndim, 1))
        if step == 0 and axis is not None:
            bounds = [random.choice([None, None, int(random.integers(-8, 8))]) for _ in range(2)]
            bounds.append(int(random.choice([1, 1, 2, -1, -3])))
            actual, expected = actual.slice(axis, *bounds), expected[(*before, slice(*bounds))]
        elif step == 1 and axis is not None and expected.size:
            index = int(random.integers(-expected.shape[axis], expected.shape[axis]))
            actual, expected = actual.index(axis, index), expected[(*before, index, ...)]
        elif step == 2:
            order = random.permutation(expected.ndim).tolist()
            actual, expected = actual.permute(*order), expected.transpose(order)
        elif expected.size:
            first = int(random.choice([size for size in range(1, 13) if expected.size % size == 0]))
            shape = [[first, -1], [-1, 1, first], [-1]][random.integers(3)]
            stays_a_view = np.shares_memory(expected, expected.reshape(shape))
            assert np.shares_memory(actual.numpy(), actual.reshape(*shape).numpy()) == stays_a_view
            actual, expected = actual.reshape(*shape), expected.reshape(shape)
        assert_matches(actual.numpy(), expected)


@pytest.mark.parametrize("seed", range(150))
def test_maps_and_copies_between_any_views(seed):
    random = np.random.default_rng(seed)
    shape, (first, second, third) = (
        random_shape(random, 100_000),
        (ALL[k] for k in random.choice([0, 0, 0, 1, 2, 4, 6], 3)),
    )
    stretched = tuple(size if random.random() < 0.7 else 1 for size in shape)[random.integers(2) :]
    x, y = filled_view(random, shape, first), filled_view(random, stretched, second)
    with threads(2, threshold=int(random.choice([1, 32768]))):
        z = random_view(random, shape, third)
        nd.run("pairwise.Subtract", x, y, out=z)
        assert_matches(z, x.astype(float) - y.astype(float))
        nd.asarray(z).assign(y)
        assert_matches(z, np.broadcast_to(y, shape).astype(float))
        assert_only_view_written(z)
        expected = x.astype(float) * y.astype(float)
        nd.run("pairwise.Multiply", x, y, out=x)
        assert_matches(x, expected)


@pytest.mark.parametrize("seed", range(150))
def test_reductions_of_any_view(seed):
    random = np.random.default_rng(seed)
    shape = random_shape(random, 300_000)
    x = filled_view(random, shape, ALL[random.choice([0, 0, 1, 2, 7])])
    axes = [axis for axis in range(x.ndim) if random.random() < 0.5] or list(range(x.ndim))
    kept = [axis for axis in range(x.ndim) if axis not in axes]
    rows = x.transpose(kept + axes).reshape(*(shape[axis] for axis in kept), -1).astype(float)
    variance = rows.var(-1)
    for op, expected in [("sum", rows.sum(-1)), ("min", rows.min(-1)), ("argmax", rows.argmax(-1)), ("var", variance)]:
        z = random_view(random, expected.shape, "f8")
        with threads(2, threshold=int(random.choice([1, 32768]))):
            nd.reduce(op, x, axes, out=z)
        assert_matches(z, expected, 1000 if op == "var" else 0)
        assert_only_view_written(z)


def test_an_input_that_overlaps_the_output_is_read_as_it_was():
    x = sample(300, 300)
    expected = x + x.T
    nd.run("add", x, x.T, out=x)
    assert_matches(x, expected)
    line = np.arange(100_000.0)
    nd.asarray(line[1:]).assign(line[:-1])
    assert_matches(line, np.maximum(np.arange(100_000.0) - 1, 0))


@pytest.mark.parametrize("layout", LAYOUTS)
def test_numpy_arrays_pass_both_ways_without_a_copy(layout):
    for dtype in ALL:
        x = arranged(as_dtype(sample(3, 4), dtype), layout)
        back = nd.asarray(x).numpy()
        assert (back.ctypes.data, back.strides, back.dtype) == (x.ctypes.data, x.strides, x.dtype)
    x, before = arranged(sample(40, 50), layout), nd.stats().bytes_copied
    nd.reduce("sum", nd.run("add", x, x[0]), 0)
    assert nd.stats().bytes_copied == before


def test_memory_lives_as_long_as_its_last_user():
    gc.collect()
    before = nd.stats().live_bytes
    result = nd.run("exp", np.zeros(1000)).slice(0, 10, 20).numpy()
    view = nd.asarray(np.arange(10.0)).slice(0, step=-1)
    gc.collect()
    assert result.tolist() == [1] * 10 and view.numpy()[0] == 9 and nd.stats().live_bytes == before + 8000
    del result
    assert nd.stats().live_bytes == before


def test_copies_casts_and_strings():
    x = nd.asarray(sample(3, 4))
    assert x.copy("f").numpy().flags.f_contiguous and not np.shares_memory(copy.copy(x).numpy(), x.numpy())
    assert_matches(x.astype("int16").numpy(), x.numpy().astype("i2"))
    assert nd.zeros([2, 0], "uint8").numpy().shape == (2, 0) and nd.zeros([2], "string").strings() == [b"", b""]
    words = np.array([["a", "naïve"], ["", "x\0y"]], object)
    assert nd.asarray(words).permute().copy("f").reshape(-1).numpy().tolist() == words.T.ravel().tolist()
    assert nd.asarray(np.arange(3, dtype=">i4")).numpy().tolist() == [0, 1, 2]


def test_a_bound_call_runs_again_on_the_same_arrays():
    x = np.ones(3)
    double = nd.Call("add", x, x, out=[x])
    double(), double()
    assert x.tolist() == [4, 4, 4]


def test_short_names_and_dtypes_by_name():
    x = np.arange(1, 7, dtype="i4").reshape(2, 3)
    assert_matches(nd.run("sqrt", x).numpy(), np.sqrt(x.astype("f4")))
    assert (nd.run("sqrt", x).dtype, nd.run("isnan", x).dtype, nd.reduce("mean", x).dtype) == (
        "float32",
        "bool",
        "float64",
    )
    assert_matches(nd.reduce("sum", x, 1, keep_dims=True).numpy(), x.sum(1, keepdims=True))
    assert_matches(nd.reduce("argmax", x, keep_dims=True).numpy(), x.argmax(keepdims=True))
    assert created(c.nd_reduce, b"argmax", nd.asarray(x), 0, None, True).shape == (1, 1)
    assert_matches(nd.run("var", x, ints=[0], bools=[False, False]).numpy(), x.var(0))
    assert_matches(nd.run("transform_same.ClipByValue", x, floats=[2, 4]).numpy(), x.clip(2, 4))
    assert_matches(nd.run("manhattan_distance", x[:, None], x, ints=[2]).numpy(), [[0, 9], [9, 0]])
    assert_matches(nd.run("add", x, np.float32(0.5), out=np.empty((2, 3), "f4")).numpy(), x + 0.5)


def test_an_output_of_the_wrong_kind_is_refused_before_any_is_written():
    x, outputs = np.ones(1, "c8"), [np.zeros((1, 1), "c8"), np.zeros((1, 1))]
    with pytest.raises(nd.Error, match="output 1: complex64 does not convert"):
        nd.run_all("meshgrid", x, x, out=outputs)
    assert not outputs[0].any()


@pytest.mark.parametrize("name", ["Norm1", "Norm2", "NormMax"])
def test_a_real_reduction_converts_to_a_complex_output(name):
    out = np.zeros(1, "c8")
    nd.run(f"reduce_float.{name}", np.full((1, 1), -2.0), out=out, ints=[0])
    assert out[0] == 2


X = np.zeros((2, 3))


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda: nd.run("nope", X), nd.Error, 'unknown op "nope"'),
        (lambda: nd.run("exp", X, X), nd.Error, "exp: 2 inputs were given, but it takes 1"),
        (lambda: nd.run("exp", X, out=np.zeros(6)), nd.Error, r"exp: output 0: .*\[2, 3\].*\[6\]"),
        (lambda: nd.run("exp", np.array(["a"])), nd.Error, "exp: dtype string"),
        (lambda: nd.run("transform_same.ClipByValue", X, floats=[1]), nd.Error, r"\(low, high\)"),
        (lambda: nd.run_all("exp", X, out=[None, X]), nd.Error, "2 outputs were given"),
        (lambda: nd.reduce("sum", X, 2), nd.Error, "sum: axis 2"),
        (lambda: nd.asarray(X).slice(0, step=0), nd.Error, "step 0"),
        (lambda: nd.asarray(X).index(1, 3), nd.Error, "index 3 is out of range"),
        (lambda: nd.asarray(X).tad(2, 1), nd.Error, "index 2 is out of range"),
        (lambda: nd.asarray(X).permute(0, 0), nd.Error, "not a permutation"),
        (lambda: nd.asarray(X).reshape(4, -1), nd.Error, r"6 elements to \[4, -1\]"),
        (lambda: nd.asarray(X).assign(np.zeros(2)), nd.Error, "does not broadcast"),
        (lambda: nd.zeros([-1]), nd.Error, "negative"),
        (lambda: nd.zeros([1] * 33), nd.Error, "rank 33"),
        (lambda: nd.run("exp", X, out=np.broadcast_to(X, (2, 3))), ValueError, "read-only"),
        (lambda: nd.run("exp", X, out=X.astype(">f8")), TypeError, "byte order"),
        (lambda: nd.asarray(np.zeros(1, "M8[s]")), TypeError, "datetime64"),
    ],
)
def test_refusals(call, error, message):
    with pytest.raises(error, match=message):
        call()


def test_the_example_in_the_docstring():
    assert doctest.testmod(nd) == (0, 3)
