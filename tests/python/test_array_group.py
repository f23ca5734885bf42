"""The array group of NativeOps, called as Java calls it."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from abi import ALL, FLOATS, NUMBERS, NativeError, Operand, addresses, c, shape_info, threads, words_at
from layouts import LAYOUTS, arranged, as_dtype, assert_matches, assert_only_view_written, garbage, sample

every_layout = pytest.mark.parametrize("layout", LAYOUTS)


def tads(array, *axes):
    """The addresses of the shapeInfo and the offsets of a TAD pack."""
    pack = c.tadOnlyShapeInfo(shape_info(array), np.array(axes, "i4"), len(axes))
    return c.getPrimaryShapeInfo(pack), c.getPrimaryOffsets(pack)


def pull_rows(x, z, axis, indexes):
    c.pullRows(None, *Operand(x), *Operand(z), len(indexes), np.array(indexes), *tads(x, axis), *tads(z, axis))


@every_layout
def test_pull_rows(layout):
    indexes = [3, 0, 3, 19]
    for dtype in ALL:
        values = as_dtype(sample(20, 30), dtype)
        for axis, z_layout, z_dtype in (0, "c", dtype), (1, "c", dtype), (1, layout, dtype), (0, "f", "f8"):
            expected = values.take(indexes, 1 - axis)
            z = garbage(expected.shape, z_dtype, z_layout)
            with threads(2, threshold=1):
                pull_rows(arranged(values, layout), z, axis, indexes)
            assert_matches(z, expected)
            assert_only_view_written(z)


def test_pull_rows_in_place_and_refusals():
    x = sample(3, 4)
    pull_rows(x, x, 1, [2, 0, 1])
    assert_array_equal(x, sample(3, 4)[[2, 0, 1]])
    z = np.zeros((2, 4))
    for indexes, pattern in ([0, 3], "index 3"), ([-1, 0], "index -1"), ([0, 1, 2], "3 slices do not fit"):
        with pytest.raises(NativeError, match=f"pullRows: {pattern}"):
            pull_rows(x, z, 1, indexes)
    with pytest.raises(NativeError, match="offset 9 lies outside"):
        c.pullRows(None, *Operand(x), *Operand(z), 1, np.array([1]), tads(x, 1)[0], np.array([0, 9, 8]), *tads(z, 1))
    assert not z.any()


@every_layout
def test_special_concat(layout):
    parts = [arranged(sample(3, width), layout) for width in (2, 5)]
    infos, z = list(map(shape_info, parts)), garbage((3, 7), "f8", layout)
    arguments = (2, addresses(parts), addresses(infos), z, shape_info(z), None, None)
    c.specialConcat(None, 1, *arguments)
    assert_array_equal(z, np.hstack(parts))
    with pytest.raises(NativeError, match="cannot join"):
        c.specialConcat(None, 0, *arguments)


def ensemble(arrays, z):
    """The arguments that `average` and `accumulate` share."""
    x, z = (addresses(arrays), shape_info(arrays[0])), (z, None if z is None else shape_info(z))
    return None, *x, None, None, *z, None, None, len(arrays), arrays[0].size


@pytest.mark.parametrize("dtype", NUMBERS, ids=str)
def test_average_and_accumulate(dtype):
    values = as_dtype(sample(3, 6, 7, low=-100, high=100), dtype)
    total = values.astype(float).sum(0)
    for x_layout, z_layout in ("c", "c"), ("f", "strided"):
        arrays, z = [arranged(part, x_layout) for part in values], garbage((6, 7), dtype, z_layout)
        c.average(*ensemble(arrays, z), False)
        assert_matches(z, total / 3, ulps=1)
        assert_array_equal(arrays, values)

        z[...] = 1
        c.accumulate(*ensemble(arrays, z))
        assert_matches(z, total + 1 if dtype in FLOATS else total.astype(int) + 1, ulps=2, scale=100)

        c.average(*ensemble(arrays, None), True)
        for array in arrays:
            assert_matches(array, total / 3, ulps=1)


def test_average_is_exact_and_checks_its_input():
    arrays = [np.array([2**61 + 1]), np.array([2**61 + 5])]
    c.average(*ensemble(arrays, arrays[0]), True)
    assert_array_equal(arrays, [[2**61 + 3]] * 2)
    for arguments, pattern in [
        ((*ensemble(arrays, None), False), "nowhere to go"),
        ((*ensemble(arrays, np.zeros(2)), True), r"\[1\].*\[2\]"),
        ((*ensemble(arrays, None)[:-1], 5, True), "length 5"),
        ((*ensemble(arrays, None)[:-2], 0, 1, True), "no array"),
        ((*ensemble([np.zeros(4)[::2]], None), True), "not dense"),
    ]:
        with pytest.raises(NativeError, match=pattern):
            c.average(*arguments)


def shuffle(arrays, partners):
    infos = list(map(shape_info, arrays))
    shapes, offsets = np.array([tads(x, *range(1, x.ndim)) for x in arrays], np.uintp).T.copy()
    both = (addresses(arrays), addresses(infos), None, None)
    c.shuffle(None, *both, *both, len(arrays), np.array(partners, "i4"), shapes, offsets)


@every_layout
def test_shuffle_moves_arrays_of_any_dtype_alike(layout):
    values = [as_dtype(sample(*shape), dtype) for dtype in ALL for shape in [(5,), (5, 20), (5, 2, 3)]]
    arrays = [arranged(x, layout) for x in values]
    shuffle(arrays, [3, -1, 2, 4, 1])
    for x, before in zip(arrays, values, strict=True):
        assert_matches(x, before[[3, 0, 2, 4, 1]])
        assert_only_view_written(x)


def test_shuffle_refusals():
    x = sample(3, 2)
    with pytest.raises(NativeError, match="index 3"):
        shuffle([x], [1, 3, 0])
    with pytest.raises(NativeError, match="2 slices, but the first has 3"):
        shuffle([x, sample(2)], [1, -1, -1])
    assert_array_equal(x, sample(3, 2))


@every_layout
def test_tear_converts(layout):
    x, targets = arranged(sample(2, 3, 4), layout), [garbage((2, 4), "f4") for _ in range(3)]
    c.tear(None, *Operand(x), addresses(targets), shape_info(targets[0]), *tads(x, 0, 2))
    assert_array_equal(targets, x.swapaxes(0, 1).astype("f4"))
    with pytest.raises(NativeError, match="does not fill"):
        c.tear(None, *Operand(x), addresses(targets), shape_info(np.zeros(7, "f4")), *tads(x, 0, 2))
    with pytest.raises(NativeError, match=r"array 0: targets: .* null"):
        c.tear(None, *Operand(x), np.zeros(3, np.uintp), shape_info(targets[0]), *tads(x, 0, 2))


def scatter_update(code, x, indices, y, x_tads=None):
    indices, device = np.asarray(indices), (None,) * 3
    x, y = (x, *(x_tads or tads(x, 1)), *device), (y, *tads(y, 1), *device)
    c.scatterUpdate(None, code, len(indices), *x, *y, indices, shape_info(indices), None, None)


UPDATES = [np.add, np.subtract, np.multiply, np.divide, lambda x, y: y - x, lambda x, y: y / x, lambda _, y: y]


@every_layout
@pytest.mark.parametrize("code", range(7))
def test_scatter_update_applies_repeated_indices_in_turn(layout, code):
    for dtype, index_dtype in ("f4", "i4"), ("f8", "i8"):
        expected, y = sample(6, 20).astype(dtype), arranged(sample(4, 20).astype(dtype), layout)
        x, indices = arranged(expected, layout), np.array([4, 1, 4, 2], index_dtype)
        scatter_update(code, x, indices, y)
        for index, update in zip(indices, y, strict=True):
            expected[index] = UPDATES[code](expected[index], update)
        assert_array_equal(x, expected)
        assert_only_view_written(x)


def test_scatter_update_with_offsets_of_the_caller_and_overlap():
    x = np.arange(6).reshape(3, 2)
    shape, offsets = tads(x, 1)
    scatter_update(0, x, [1, 2], x[:2], (shape, np.array(words_at(offsets, 3))))
    assert_array_equal(x, [[0, 1], [2, 4], [6, 8]])


def test_scatter_update_refusals():
    x, y = np.full((3, 2), 5), np.ones((2, 2), int)
    for arguments, pattern in [
        ((0, x, [0, 3], y), "index 3 .* size 3"),
        ((0, x, [0, -1], y), "index -1"),
        ((0, x, [0, 1, 2], y), "hY: index 2"),
        ((0, x, [0.0, 1.0], y), "integers"),
        ((0, x, [0, 1], np.ones((2, 3), int)), r"\[3\] does not fit \[2\]"),
        ((7, x, [0, 1], y), "opCode 7"),
        ((0, x, [0, 1], y, (tads(x, 1)[0], np.full(3, 2**61))), "overflow"),
        ((3, x, [0, 1], np.array([[2, 2], [2, 0]])), "division by zero"),
        ((5, x, [0, 0], y), "division by zero"),
    ]:
        with pytest.raises(NativeError, match=f"scatterUpdate: .*{pattern}"):
            scatter_update(*arguments)
    assert (x == 5).all()


def inspected(x):
    info = np.zeros(9)
    c.inspectArray(None, x, shape_info(x), None, None, info)
    return info[:4], info[4:].view("i8").tolist()


def test_inspect_array():
    for dtype in ALL:
        x = arranged(as_dtype(np.round(sample(5, 8)), dtype), "strided")
        statistics, counts = inspected(x)
        x = x.astype(float)
        assert_allclose(statistics, [x.min(), x.max(), x.mean(), x.std()], atol=1e-12)
        assert counts == [(x == 0).sum(), (x > 0).sum(), (x < 0).sum(), 0, 0]
    statistics, counts = inspected(np.array([np.nan, -np.inf, 1e-6, 2]))
    assert_array_equal(statistics, [-np.inf, 2, np.nan, np.nan])
    assert counts == [1, 2, 1, 1, 1]
    with pytest.raises(NativeError, match="debugInfo is null"):
        c.inspectArray(None, x, shape_info(x), None, None, None)
