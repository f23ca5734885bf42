"""Complex arrays against NumPy."""

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import nativeops as nd

COMPLEX = ["complex64", "complex128"]


def numbers(shape, dtype, seed=0):
    """Random complex numbers at an address that is aligned only for one of their parts."""
    count, part = int(np.prod(shape)), np.empty(0, dtype).real.dtype
    parts = np.random.default_rng(seed).normal(size=2 * count + 1).astype(part)
    return parts[1:].view(dtype).reshape(shape)


@pytest.mark.parametrize("dtype", COMPLEX)
def test_complex_arrays_are_shared_copied_and_cast(dtype):
    values = numbers((37, 70), dtype)
    assert np.shares_memory(nd.asarray(values).numpy(), values)
    for view in values, values.T, values[::2, ::-3], np.broadcast_to(values[:, :1], (37, 20)):
        for target in COMPLEX:
            assert_array_equal(nd.asarray(view).astype(target).numpy(), view.astype(target), strict=True)
        for order in "cf":
            assert_array_equal(nd.asarray(view).copy(order).numpy(), view, strict=True)


@pytest.mark.parametrize("dtype", COMPLEX)
def test_complex_casts_from_reals_and_to_bool(dtype):
    for real in "bool", "uint8", "int64", "float16", "float32", "float64":
        values = np.arange(40).astype(real)
        assert_array_equal(nd.asarray(values).astype(dtype).numpy(), values.astype(dtype), strict=True)
    values = np.array([0, 1j, 2, -0.0, np.nan], dtype)
    assert_array_equal(nd.asarray(values).astype("bool").numpy(), values.astype(bool), strict=True)
    with pytest.raises(nd.Error, match="real part or the magnitude"):
        nd.asarray(values).astype("float64")
