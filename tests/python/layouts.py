"""Sample values, the ways they can lie in memory, and the comparison of results."""

import numpy as np

from abi import FLOATS, Nothing

LAYOUTS = ("c", "f", "strided", "reversed", "permuted", "block")
_GARBAGE = 0xA5


def sample(*shape, low=-9.0, high=9.0, seed=0):
    """Seeded float64 values."""
    return np.asarray(np.random.default_rng([seed, *shape]).uniform(low, high, shape))


def as_dtype(values, dtype):
    """`values` in `dtype`, keeping their variety: magnitudes for unsigned types, parity for bool."""
    values, dtype = np.asarray(values), np.dtype(dtype)
    if values.dtype != dtype and dtype.kind == "b":
        values = np.trunc(values) % 2
    elif values.dtype != dtype and dtype.kind == "u":
        values = np.abs(values)
    return np.asarray(values).astype(dtype)


def garbage(shape, dtype, layout="c"):
    """An array in `layout`, inside a larger block of meaningless bytes."""
    rank = len(shape)
    axes = {"f": range(rank)[::-1], "permuted": np.roll(range(rank), 1)}.get(layout, range(rank))
    padded = layout in ("strided", "block")
    step = {"strided": 2, "reversed": -1}.get(layout, 1)
    stored = [shape[axis] * abs(step) + 2 * padded for axis in axes]
    width, count = np.dtype(dtype).itemsize, int(np.prod(stored))
    block = np.full((count + 16) * width, _GARBAGE, np.uint8).view(dtype)[8 : 8 + count].reshape(stored)
    view = block[(*[slice(1, -1, step) if padded else slice(None, None, step)] * rank, ...)]
    return view.transpose(np.argsort(axes))


def arranged(values, layout):
    """A copy of `values` in `layout`."""
    if isinstance(values, Nothing):
        return values
    array = garbage(values.shape, values.dtype, layout)
    array[...] = values
    return array


def assert_only_view_written(array):
    """The block around an array from `garbage` is as it was. Overwrites the array."""
    array.view(f"V{array.itemsize}")[...] = np.void(bytes([_GARBAGE]) * array.itemsize)
    assert (array.base.view(np.uint8) == _GARBAGE).all(), "bytes outside the view were written"


def epsilon(dtype):
    return {"float64": 2.0**-52, "float32": 2.0**-23, "float16": 2.0**-10, "bfloat16": 2.0**-7}[dtype.name]


def assert_matches(actual, expected, ulps=0, scale=0.0):
    """Equal shapes and values. A float may be off by `ulps` times its epsilon, relative to `max(|expected|, scale)`."""
    expected = np.asarray(expected)
    assert actual.shape == expected.shape
    if actual.dtype not in FLOATS:
        np.testing.assert_array_equal(actual, expected.astype(actual.dtype))
        return
    tolerance = ulps * epsilon(actual.dtype)
    smallest = {"float64": 5e-324, "float16": 6e-8, "bfloat16": 1e-40}.get(actual.dtype.name, 1.5e-45)
    rounded = expected.astype(actual.dtype).astype(float)
    np.testing.assert_allclose(actual.astype(float), rounded, rtol=tolerance, atol=tolerance * scale + ulps * smallest)


def computed_in(values):
    """`values` in the dtype that arithmetic on them runs in."""
    return values.astype({"float16": "f4", "bfloat16": "f4", "bool": "i1"}.get(values.dtype.name, values.dtype))


def in_float64(function):
    """`function` of inputs in float64, with each result rounded to the dtype of the first input."""

    def rounded(*inputs):
        results = function(*(x.astype(float) if x.dtype in FLOATS else x for x in inputs))
        results = results if isinstance(results, list | tuple) else [results]
        return [np.asarray(result).astype(inputs[0].dtype) for result in results]

    return rounded
