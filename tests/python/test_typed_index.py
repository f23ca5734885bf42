"""Ops that pick, sort and search, against NumPy."""

import itertools

import numpy as np
import pytest

import nativeops as nd
from abi import threads
from typed import DTYPES, REALS, check, refused, tied

X = tied((2, 3), "f8")


def spoiled(shape, dtype, seed=0):
    """`tied` with the extremes of the dtype, and NaNs of both signs."""
    x, kind = tied(shape, dtype, seed), np.dtype(dtype).kind
    if kind in "iu":
        x.flat[1::7], x.flat[2::7] = np.iinfo(dtype).max, np.iinfo(dtype).min
    elif kind in "fc":
        x.flat[1::7], x.flat[2::7], x.flat[3::11] = np.nan, -np.nan, np.inf
    return x


def ranked(x, axis, descending):
    if not descending:
        return np.argsort(x, axis, stable=True)
    return x.shape[axis] - 1 - np.flip(np.argsort(np.flip(x, axis), axis, stable=True), axis)


@pytest.mark.parametrize("first", DTYPES)
@pytest.mark.parametrize("second", ["f4", "i1", "u8", "?", "c8"])
def test_where_broadcasts_and_promotes(first, second):
    for shapes, kind in itertools.product([[(4, 1), (3,), (2, 1, 1)], [(), (), ()], [(3,), (0, 1), ()]], "?f"):
        inputs = [spoiled(*pair) for pair in zip(shapes, [kind, first, second], strict=True)]
        check("where", inputs, np.where(*inputs))


def test_a_literal_in_where_takes_the_dtype_of_the_other_choice():
    x = tied((2, 3), "f4")
    check("where", [X, x, 0.5], np.where(X, x, 0.5))


@pytest.mark.parametrize("dtype", DTYPES)
def test_taking(dtype):
    x = tied((3, 4, 3), dtype)
    lists = [np.array([[2, -1], [0, -3]]), np.array(-2, "i1"), np.array([1, 1], "u2"), np.zeros(0, "i4")]
    for indices, axis in itertools.product(lists, [None, 0, 1, -1]):
        check("take", [x, indices], np.take(x, indices, axis), axis=axis)
    check("take", [x[0, 0, 0], np.array([0, -1])], np.take(x[0, 0, 0], [0, -1]))
    for source, shape, axis in [(x, (3, 4, 5), -1), (x, (1, 7, 3), 1), (x[:, :1], (2, 5, 1), 0), (x, (3, 0, 3), 1)]:
        indices = tied(shape, "i4").clip(max=2)
        check("take_along_axis", [source, indices], np.take_along_axis(source, indices, axis), axis=axis)


@pytest.mark.parametrize("dtype", DTYPES)
def test_nonzero_and_argwhere(dtype):
    for x in [spoiled((2, 3, 4), dtype), tied((9,), dtype), np.zeros((2, 2), dtype), np.zeros((0, 2), dtype)]:
        check("nonzero", [x], np.nonzero(x))
        check("argwhere", [x], np.argwhere(x))


@pytest.mark.parametrize("dtype", REALS)
@pytest.mark.parametrize("descending", [False, True])
def test_sorting_is_stable(dtype, descending):
    for shape, axis in [((4, 5, 6), -1), ((4, 5, 6), 0), ((2000,), 0), ((0, 3), 0), ((0, 3), 1)]:
        x = spoiled(shape, dtype)
        order = ranked(x, axis, descending)
        with threads(2, threshold=1):
            check("argsort", [x], order, axis=axis, descending=descending)
            result = nd.call("sort", x, axis=axis, descending=descending).numpy()
        # The signs of zeros and of NaNs show their order.
        assert result.tobytes() == np.take_along_axis(x, order, axis).tobytes()


def test_sorting_into_the_input_or_another_dtype():
    x = spoiled((4, 5), "f4")
    expected = np.sort(x, 0)
    np.testing.assert_array_equal(nd.call("sort", x, axis=0, out=np.empty((5, 4)).T), expected)
    nd.call("sort", x, axis=0, out=x[::-1])
    np.testing.assert_array_equal(x[::-1], expected)


@pytest.mark.parametrize("first", REALS)
@pytest.mark.parametrize("second", ["f4", "i8", "u8", "?"])
def test_searchsorted(first, second):
    for (size, shape), side in itertools.product([(30, (4, 5)), (900, (5,)), (0, (2,)), (3, ())], ["left", "right"]):
        x1, x2 = np.sort(spoiled((size,), first)), spoiled(shape, second, seed=1)
        check("searchsorted", [x1, x2], np.asarray(np.searchsorted(x1, x2, side)), side=side)


def test_picking_and_searching_do_not_read_the_whole_array():
    huge = np.broadcast_to(np.float16(2), (2**40,))
    assert nd.call("searchsorted", huge, np.array([1, 3])).numpy().tolist() == [0, 2**40]
    rows = np.broadcast_to(np.arange(3), (2**40, 3))
    assert nd.call("take", rows, np.array([4, -1])).numpy().tolist() == [1, 2]


@pytest.mark.parametrize("dtype", DTYPES)
@pytest.mark.parametrize("shape", [(5, 8), (), (0, 2)])
def test_unique_all(dtype, shape):
    x = spoiled(shape, dtype)
    check("unique_all", [x], tuple(np.unique_all(x)))


@pytest.mark.parametrize("dtype", REALS)
def test_topk(dtype):
    for shape, k in [((3, 20), 4), ((7,), 7), ((2, 3), 0), ((0, 3), 2)]:
        x = spoiled(shape, dtype)
        best = ranked(x, -1, True)[..., :k]
        check("topk", [x], (np.take_along_axis(x, best, -1), best), k=k)
        check("topk", [x], (np.take_along_axis(x, np.sort(best), -1), np.sort(best)), k=k, sorted=False)


@pytest.mark.parametrize(
    "case",
    [
        ("where", [X, X.T, X], {}, "do not broadcast"),
        ("take", [X, np.array([0.0])], {}, "integers"),
        ("take", [X, np.array([True])], {}, "integers"),
        ("take", [X, np.array([6])], {}, "index 6"),
        ("take", [X, np.array([-3])], {"axis": 0}, "index -3"),
        ("take", [X, np.array([2**64 - 1], "u8")], {"axis": 0}, "out of range"),
        ("take_along_axis", [X, np.array([0])], {}, "differ in rank"),
        ("take_along_axis", [X, np.array([[3]])], {}, "index 3"),
        ("nonzero", [np.array(1)], {}, "no axis"),
        ("sort", [np.array(1)], {}, "axis -1"),
        ("argsort", [X.astype("c8")], {}, "complex64"),
        ("searchsorted", [X, X], {}, "vector"),
        ("searchsorted", [X[0], X], {"side": "up"}, "one of left, right"),
        ("topk", [X], {"k": 4}, "k = 4"),
        ("slice", [X], {"starts": (0, 2), "counts": (1, 2), "steps": (1, 1)}, "out of range"),
        ("slice", [X], {"starts": (0, 0), "counts": (1, 2), "steps": (1, 1), "shape": 3}, "cannot reshape"),
    ],
)
def test_refusals(case):
    refused(*case)
