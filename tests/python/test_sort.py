"""The sort group, and the functions that ravel and unravel coordinates."""

import numpy as np
import pytest
from numpy.testing import assert_array_equal

from abi import ALL, FLOATS, NativeError, c, shape_info, threads
from layouts import LAYOUTS, arranged, as_dtype, assert_matches, assert_only_view_written, sample


def sort(x, descending=False):
    c.sort(None, x, shape_info(x), None, None, descending)


def sort_along(x, axes, descending=False):
    c.sortTad(None, x, shape_info(x), None, None, np.array(axes, "i4"), len(axes), None, None, descending)


def ordered(values, descending, axis=-1):
    result = np.sort(values.astype(float) if values.dtype in FLOATS else values, axis)
    return np.flip(result, axis) if descending else result


@pytest.mark.parametrize("dtype", ALL, ids=str)
@pytest.mark.parametrize("descending", [False, True])
def test_sort_orders_every_bit_pattern(dtype, descending):
    for length in 0, 1, 50, 5001:
        bits = np.random.default_rng(length).integers(0, 2 if dtype.kind == "b" else 256, length * dtype.itemsize, "u1")
        values = bits.view(dtype)
        if dtype in FLOATS and length >= 50:
            values[:6] = np.nan, -np.nan, np.inf, -np.inf, 0.0, -0.0
        results = []
        for count in 1, 2, 3:
            x = values.copy()
            with threads(count, threshold=1):
                sort(x, descending)
            assert_matches(x, ordered(values, descending))
            results.append(x.view(f"u{dtype.itemsize}"))
        assert_array_equal(results[1:], results[:1] * 2)
        assert_array_equal(np.sort(results[0]), np.sort(values.view(results[0].dtype)))


def test_sort_of_keys_that_share_digits():
    for values in np.arange(3000) % 7, (np.arange(3000) % 300) << 8, np.arange(3000), -np.arange(3000):
        x = values.astype("i4")
        sort(x)
        assert_array_equal(x, np.sort(values))


@pytest.mark.parametrize("layout", LAYOUTS)
def test_sort_takes_a_view_as_one_sequence(layout):
    values = sample(4, 5, 6)
    x = arranged(values, layout)
    sort(x)
    assert_array_equal(x.ravel("F" if layout == "f" else "C"), np.sort(values, None))
    assert_only_view_written(x)


@pytest.mark.parametrize("layout", LAYOUTS)
def test_sort_tad_sorts_each_slice(layout):
    for dtype in ALL:
        values = as_dtype(sample(4, 5, 6), dtype)
        for axis, descending in (0, False), (1, True), (-1, False):
            x = arranged(values, layout)
            with threads(2, threshold=1):
                sort_along(x, [axis], descending)
            assert_matches(x, ordered(values, descending, axis))
            assert_only_view_written(x)
    x = arranged(sample(4, 5, 6), layout)
    sort_along(x, [2, 1])
    assert_array_equal(x.reshape(4, 30), np.sort(sample(4, 5, 6).reshape(4, 30)))


def test_sort_refusals():
    x = sample(2, 3)
    with pytest.raises(NativeError, match="sortTad: axis 2"):
        sort_along(x, [2])
    with pytest.raises(NativeError, match=r"sort: x: .* null"):
        c.sort(None, None, shape_info(x), None, None, False)
    with pytest.raises(NativeError, match="overlaps itself"):
        sort(np.broadcast_to(x[0], (2, 3)))
    assert_array_equal(x, sample(2, 3))


@pytest.mark.parametrize("dtype", ["u1", "f2", "i4", "f8"])
def test_sort_coo_indices_moves_values_with_their_rows(dtype):
    rows, values = np.random.default_rng(0).integers(0, 4, (200, 3)), np.arange(200).astype(dtype)
    order = np.lexsort(rows.T[::-1])
    expected, info = (rows[order], values[order]), shape_info(np.empty((4, 4, 4), dtype))
    c.sortCooIndices(None, rows, values, 200, info)
    assert_array_equal(rows, expected[0])
    assert_array_equal(values, expected[1])
    with pytest.raises(NativeError, match="length is negative"):
        c.sortCooIndices(None, rows, values, -1, info)


@pytest.mark.parametrize("order", "CF")
def test_ravel_and_unravel(order):
    shape = (3, 1, 4, 5)
    info, flat = shape_info(np.empty(shape, order=order)), np.full(50, -1)
    wild = np.random.default_rng(0).integers(-9, 9, (50, 4))
    for mode, name, rows in (1, "wrap", wild), (2, "clip", wild), (0, "raise", wild % shape):
        c.ravelMultiIndex(None, rows, flat, 50, info, mode)
        assert_array_equal(flat, np.ravel_multi_index(rows.T, shape, name, order))
    back = np.full((50, 4), -1)
    c.unravelIndex(None, back, flat, 50, info)
    assert_array_equal(back, rows)

    with pytest.raises(NativeError, match="out of range for shape"):
        c.ravelMultiIndex(None, wild, flat, 50, info, 0)
    with pytest.raises(NativeError, match="mode 3"):
        c.ravelMultiIndex(None, rows, flat, 50, info, 3)
    for offset in -1, 60:
        with pytest.raises(NativeError, match=f"offset {offset}"):
            c.unravelIndex(None, back, np.array([0, offset]), 2, info)
    assert_array_equal(back, rows)
