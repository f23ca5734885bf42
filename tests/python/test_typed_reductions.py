"""Reductions and scans, against NumPy."""

import numpy as np
import pytest
from scipy import special

import nativeops as nd
from abi import ALL, bfloat16, threads
from layouts import LAYOUTS, arranged, as_dtype, sample

DTYPES = [dtype for dtype in ALL if dtype != bfloat16]
AXES = [None, 0, -1, (0, 2), ()]
NAMES = ["sum", "prod", "mean", "var", "std", "max", "min", "all", "any", "count_nonzero"]


def assert_like(actual, expected):
    assert (actual.dtype, actual.shape) == (expected.dtype, expected.shape)
    if expected.dtype.kind in "fc":
        tolerance = 16 * float(np.finfo(expected.dtype).eps)
        np.testing.assert_allclose(actual, expected, tolerance, tolerance)
    else:
        np.testing.assert_array_equal(actual, expected)


@pytest.mark.parametrize("dtype", DTYPES)
@pytest.mark.parametrize("name", NAMES)
def test_dtypes_axes_and_values(name, dtype):
    x = as_dtype(sample(2, 3, 4, low=-2, high=2) * (1 if dtype.kind == "f" else 50), dtype)
    for axis in AXES:
        for keepdims in (False, True):
            expected = np.asarray(getattr(np, name)(x, axis=axis, keepdims=keepdims))
            assert_like(getattr(nd, name)(x, axis, keepdims=keepdims), expected)


@pytest.mark.parametrize("name", ["max", "min", "argmax", "argmin"])
@pytest.mark.parametrize("shape", [(3, 5), (70, 130), (3, 40_000)])
@pytest.mark.parametrize("dtype", ["f4", "f8", "f2"])
def test_the_first_nan_wins_unless_it_is_skipped(name, shape, dtype):
    x = sample(*shape).astype(dtype)
    x[1, -1] = x[1, 2] = x[2, 2] = x[0, shape[1] // 2 + 1] = np.nan
    x[0, 2] = 0
    for layout in LAYOUTS:
        for axis in (None, 0, 1):
            with threads(2, threshold=1):
                assert_like(getattr(nd, name)(arranged(x, layout), axis), np.asarray(getattr(np, name)(x, axis)))
                skipped = getattr(nd, name)(arranged(x, layout), axis, skip_nan=True)
            assert_like(skipped, np.asarray(getattr(np, f"nan{name}")(x, axis)))


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
@pytest.mark.parametrize("correction", [1, 0.5, 3, 4])
def test_corrections(correction):
    x = sample(3, 2)
    for name in ("var", "std"):
        for rows in (x, x[:1]):
            assert_like(getattr(nd, name)(rows, 0, correction=correction), getattr(np, name)(rows, 0, ddof=correction))


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
def test_no_elements():
    empty = np.zeros((0, 3), "i2")
    for name in NAMES:
        assert_like(getattr(nd, name)(empty, 1), getattr(np, name)(empty, 1))
        if name in ("max", "min"):
            with pytest.raises(ValueError, match="no element"):
                getattr(nd, name)(empty, 0)
        else:
            assert_like(getattr(nd, name)(empty, 0), getattr(np, name)(empty, 0))


def test_a_dtype_converts_first_and_complex_values_sum():
    x, z = np.array([1.75, 2.75, 100.5, 100.5]), np.array([[1 + 2j, 3 - 1j]], "c8")
    for name in ("sum", "prod", "cumsum"):
        assert_like(getattr(nd, name)(x, dtype="int8"), np.asarray(getattr(np, name)(x, dtype="int8")))
    assert_like(nd.sum(z, 1), z.sum(1))
    assert_like(nd.mean(z, 1), z.mean(1))
    assert_like(nd.logsumexp(x.reshape(2, 2) * 10, 1), special.logsumexp(x.reshape(2, 2) * 10, 1))


@pytest.mark.parametrize("dtype", DTYPES)
@pytest.mark.parametrize("name", ["cumulative_sum", "cumulative_prod"])
def test_scans(name, dtype):
    x = as_dtype(sample(3, 4, low=-2, high=2) * (1 if dtype.kind == "f" else 50), dtype)
    for view, axis in [(x, 0), (x.T, -1), (x[0], None), (x[:0], 0)]:
        for initial in (False, True):
            expected = getattr(np, name)(view, axis=axis, include_initial=initial)
            assert_like(getattr(nd, name)(view, axis, include_initial=initial), expected)
    with pytest.raises(ValueError, match="needs an axis"):
        getattr(nd, name)(x)


def test_numpys_own_functions_find_the_methods():
    x = sample(3, 4)
    for function in (np.sum, np.prod, np.mean, np.var, np.std, np.max, np.argmin, np.all, np.transpose, np.cumsum):
        np.testing.assert_allclose(function(nd.asarray(x)), function(x))
    np.testing.assert_allclose(np.std(nd.asarray(x), axis=1, ddof=1), x.std(1, ddof=1))
