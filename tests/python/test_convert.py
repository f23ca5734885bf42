"""`convertTypes` and `estimateThreshold`."""

import itertools

import ml_dtypes
import numpy as np
import pytest

from abi import FLOATS, NativeError, c, shape_info, threads
from layouts import LAYOUTS, arranged, sample

FLOAT8, THRESHOLD = np.dtype(ml_dtypes.float8_e3m4), 8
TYPES = [FLOAT8, *map(np.dtype, ["i1", "u1", "f2", "i2", "u2", "f4", "f8"])]


def converted(values, dtype):
    result = np.empty(values.shape, dtype)
    c.convertTypes(None, TYPES.index(values.dtype), values, values.size, TYPES.index(np.dtype(dtype)), result)
    return result


def code_for(entries, threshold, *listed):
    code = np.array([entries, -7, np.float32(threshold).view("i4"), 0, *listed], "i4")
    return np.append(code, np.full(entries + 5 - len(code), 99, "i4"))


@pytest.mark.parametrize(("source", "target"), list(itertools.product(TYPES, TYPES)), ids=str)
def test_every_pair_of_types(source, target):
    values = sample(1000, low=0 if "u" in source.kind + target.kind else -15, high=15).astype(source)
    with threads(2, threshold=16):
        assert converted(values, target).tobytes() == values.astype("f8").astype(target).tobytes()


def test_float8_has_every_value_and_rounds_to_even():
    codes = np.arange(256, dtype="u1").view(FLOAT8)
    np.testing.assert_array_equal(converted(codes, "f8"), codes.astype("f8"))
    halves = np.arange(2**16, dtype="u2").view("f2")
    np.testing.assert_array_equal(converted(halves, FLOAT8).astype("f4"), halves.astype(FLOAT8).astype("f4"))


def test_range_and_precision():
    assert list(converted(np.array([-1e9, 300.7, np.nan]), "i1")) == [-128, 127, 0]
    assert converted(np.array([1 + 2.0**-40]), "f8") == 1 + 2.0**-40


def test_conversion_in_place():
    values = np.arange(5000.0)
    c.convertTypes(None, 7, values, values.size, 6, values)
    np.testing.assert_array_equal(values.view("f4")[:5000], np.arange(5000))


@pytest.mark.parametrize("kind", [3, 6, 7])
@pytest.mark.parametrize("entries", [2, 4, 6])
def test_the_threshold_code(kind, entries):
    original = np.array([0.25, 0.5, -2, np.nan, -0.25, 3, -0.5], TYPES[kind])
    values, code = original.copy(), code_for(entries, 0.5)
    c.convertTypes(None, kind, values, values.size, THRESHOLD, code)
    listed = [2, -3, 6, -7, 0, 0][:entries]
    assert list(code) == [entries, 7, np.float32(0.5).view("i4"), 0, *listed, 99]
    taken = [0.5 * ((number in listed) - (-number in listed)) for number in range(1, 8)]
    np.testing.assert_array_equal(values, original - taken)
    c.convertTypes(None, THRESHOLD, code, values.size, kind, values)
    np.testing.assert_array_equal(values, original)


def test_bad_conversions_change_nothing():
    values = np.ones(8, "f4")
    for source, x, count, target, z, message in [
        (9, values, 8, 6, values, "srcType 9"),
        (6, values, 8, -1, values, "dstType -1"),
        (6, values, -1, 7, values, "negative"),
        (6, None, 8, 6, values, "null"),
        (1, values, 8, THRESHOLD, code_for(1, 0.5), "needs 3, 6 or 7"),
        (6, values, 8, THRESHOLD, code_for(1, np.nan), "NaN"),
        (6, values, 8, THRESHOLD, np.array([-1, 0, 0, 0], "i4"), "-1 entries"),
        (THRESHOLD, code_for(2, 0.5, 1, -9), 8, 6, values, "entry -9"),
    ]:
        with pytest.raises(NativeError, match=message):
            c.convertTypes(None, source, x, count, target, z)
        assert (values == 1).all()


@pytest.mark.parametrize("dtype", FLOATS, ids=str)
@pytest.mark.parametrize("layout", LAYOUTS)
def test_estimate_threshold(dtype, layout):
    array = arranged(sample(7, 9).astype(dtype), layout)
    array[0, 0] = -4.1
    for count in (0, 20, array.size):
        first = array.ravel("A")[:count]
        expected = np.sum(abs(first) >= np.float32(4.1).astype(dtype))
        assert c.estimateThreshold(None, array, shape_info(array), count, 4.1) == expected


def test_estimate_threshold_refusals():
    for array, count, message in [(np.ones(3), 4, "4 elements"), (np.ones(3, "i4"), 3, "int32")]:
        with pytest.raises(NativeError, match=message):
            c.estimateThreshold(None, array, shape_info(array), count, 1)
