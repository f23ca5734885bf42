"""Comparing typed ops with their references."""

import numpy as np
import pytest

import nativeops as nd
from layouts import LAYOUTS, arranged, as_dtype, sample

REALS = ["f4", "f8", "f2", "i1", "i8", "u2", "u8", "?"]
DTYPES = [*REALS, "c8", "c16"]


def tied(shape, dtype, seed=0):
    """Small whole numbers, so that many are equal and some are 0."""
    real, imaginary = (np.round(sample(*shape, low=-3, high=3, seed=seed + k)) for k in (0, 50))
    return as_dtype(real + 1j * imaginary if np.dtype(dtype).kind == "c" else real, dtype)


def check(op, inputs, expected, **parameters):
    """The op gives exactly `expected`, an array or a tuple of them, however its inputs lie in memory."""
    expected = expected if isinstance(expected, tuple) else (expected,)
    for layout in LAYOUTS if inputs else LAYOUTS[:1]:
        given = [arranged(np.asarray(x), layout) if isinstance(x, np.ndarray | np.generic) else x for x in inputs]
        results = nd.call(op, *given, **parameters)
        for result, values in zip(results if isinstance(results, tuple) else [results], expected, strict=True):
            np.testing.assert_array_equal(result.numpy(), values, strict=True)


def refused(op, inputs, parameters, pattern):
    with pytest.raises(nd.Error, match=f"{op}: .*{pattern}"):
        nd.call(op, *inputs, **parameters)
