"""Ops that make arrays, against NumPy."""

import itertools

import numpy as np
import pytest

import nativeops as nd
from typed import DTYPES, check, refused


@pytest.mark.parametrize("dtype", [None, "f4", "i4", "c16"])
@pytest.mark.parametrize(
    "bounds",
    [
        (0, 5, 1),
        (7, -4, -3),
        (3, 3, 1),
        (5, 0, 1),
        (0, 5, -2),
        (0, 5.5, 1),
        (-3, 3, 0.5),
        (0.5, 9, 1.75),
        (2.0, 1, 1),
        (1, 5, np.inf),
        (0, 1e-300, 1e300),
    ],
)
def test_arange(bounds, dtype):
    start, stop, step = bounds
    check("arange", [], np.arange(*bounds, dtype=dtype), start=start, stop=stop, step=step, dtype=dtype)


def test_arange_counts_as_numpy_does_and_is_exact_for_wide_integers():
    assert nd.call("arange", start=1, stop=1.3, step=0.1).shape == np.arange(1, 1.3, 0.1).shape == (4,)
    for start, stop, step, dtype in [
        (2**63 - 4, 2**63, 1, None),
        (-(2**63), 2**63 - 1, 2**62 + 1, None),
        (2**64 - 1, 0, -(2**62) - 1, "u8"),
    ]:
        expected = np.array(range(start, stop, step), dtype)
        check("arange", [], expected, start=start, stop=stop, step=step, dtype=dtype)


@pytest.mark.parametrize("dtype", [None, "f4", "i8", "c8"])
def test_linspace(dtype):
    for (start, stop), num, endpoint in itertools.product([(0, 1), (4, -7.5), (-9, 2)], [0, 1, 2, 50], [True, False]):
        expected = np.linspace(start, stop, num, endpoint, dtype=dtype)
        check("linspace", [], expected, start=start, stop=stop, num=num, endpoint=endpoint, dtype=dtype)


def test_linspace_between_ends_whose_distance_overflows():
    end = 2.0**1023
    check("linspace", [], end * np.linspace(-1, 1, 5), start=-end, stop=end, num=5)


@pytest.mark.parametrize("dtype", DTYPES)
def test_eye(dtype):
    for (rows, columns), k in itertools.product([(3, None), (2, 5), (4, 1), (0, 2)], [0, 1, -2, 5, -9]):
        check("eye", [], np.eye(rows, columns, k, dtype), n_rows=rows, n_cols=columns, k=k, dtype=dtype)
    check("eye", [], np.zeros((2, 2), dtype), n_rows=2, k=-(2**63), dtype=dtype)
    check("eye", [], np.array([np.eye(2, k=1, dtype=dtype)] * 3), n_rows=2, k=1, dtype=dtype, batch=[3])


@pytest.mark.parametrize("indices", [np.array([[0, 2], [-1, 3]]), np.array(1, "u1"), np.zeros((0, 2), "i4")])
@pytest.mark.parametrize("depth", [0, 3])
def test_one_hot(indices, depth):
    marks = indices[..., None] == np.arange(depth)
    check("one_hot", [indices], marks.astype("f4"), depth=depth)
    expected = np.moveaxis(np.where(marks, 2**62 + 1, -1), -1, 0)
    check("one_hot", [indices], expected, depth=depth, axis=0, dtype="i8", on=2**62 + 1, off=-1)


@pytest.mark.parametrize(
    "case",
    [
        ("arange", [], {"start": 0, "stop": 1, "step": 0}, "step cannot be 0"),
        ("arange", [], {"start": 0, "stop": np.nan}, "NaN"),
        ("arange", [], {"start": 0, "stop": np.inf}, "overflows"),
        ("arange", [], {"start": 2**63 - 1, "stop": 2**63 + 1}, "out of range for int64"),
        ("arange", [], {"start": -1, "stop": 1, "dtype": "u1"}, "-1 is out of range for uint8"),
        ("linspace", [], {"start": 0, "stop": 1, "num": -1}, "num must be a count"),
        ("eye", [], {"n_rows": 2**40}, "overflows"),
        ("one_hot", [np.array([0.5])], {"depth": 2}, "whole numbers"),
        ("one_hot", [np.array([0])], {"depth": 2, "axis": 2}, "axis 2"),
    ],
)
def test_refusals(case):
    refused(*case)
