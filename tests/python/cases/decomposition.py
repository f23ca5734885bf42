"""Vectors are unique only up to sign, so `test_lapack.py` checks them by residual."""

import numpy as np

from abi import FLOATS
from layouts import sample
from named import Case, Refusal


def inverse(x, **tolerance):
    return Case("matrix_inverse", [x], lambda x: np.linalg.inv(x.astype("f8")).astype(x.dtype), **tolerance)


def singular_values(x):
    def expect(x):
        return np.linalg.svd(x.astype("f8"), compute_uv=False).astype(x.dtype)

    return Case(
        "svd",
        [x],
        expect,
        ints=[1, 0, 16],
        dtypes=FLOATS,
        ulps=16,
        scale=50,
        stock="gives zeros",
        stock_dtypes=FLOATS[2:],
    )


def eigen(x):
    return [np.stack([part.real, part.imag], -1).astype(x.dtype) for part in np.linalg.eig(x.astype("f8"))]


CASES = [
    inverse(sample(2, 3, 4, 4) + 30 * np.eye(4), dtypes=FLOATS, ulps=8, scale=0.1),
    inverse(sample(70, 70)[::-1] + 200 * np.eye(70)[::-1], dtypes=FLOATS[:2], ulps=8, scale=0.01),
    inverse(np.diag([1e-20, 1e-3, 4.0]), dtypes=FLOATS[:2], ulps=2),
    inverse(sample(0, 0)),
    inverse(sample(0, 3, 3)),
    Refusal("matrix_inverse", [np.arange(1.0, 10).reshape(3, 3)], "singular"),
    Refusal("matrix_inverse", [np.stack([np.eye(2), np.zeros((2, 2))])], "matrix 1.*singular"),
    Refusal("sqrtm", [np.full((2, 2), np.nan)], "NaN"),
    Refusal("matrix_inverse", [sample(2, 3)], r"square.*\[2, 3\]"),
    Refusal("matrix_inverse", [sample(3)], "two axes"),
    Refusal("matrix_inverse", [np.eye(2, dtype="i4")], "int32"),
    singular_values(sample(5, 3)),
    singular_values(sample(2, 3, 4, 9)),
    singular_values(sample(0, 3)),
    Case("svd", [sample(2, 0)], lambda x: [sample(0), np.eye(2), np.eye(0)], ints=[1, 1, 16]),
    Refusal("svd", [np.full((2, 2), np.inf)], "infinity", ints=[0, 1, 16]),
    Refusal("svd", [sample(3)], "two axes", ints=[0, 1, 16]),
    Case("eig", [np.diag([3.0, -1, 2])], eigen, dtypes=FLOATS),
    Case("eig", [np.triu(sample(4, 4))], eigen, dtypes=FLOATS, ulps=16, scale=1),
    Case("eig", [sample(0, 0)], eigen),
    Refusal("eig", [sample(2, 3)], "square"),
    Refusal("eig", [sample(2, 3, 3)], "one matrix"),
    Refusal("eig", [np.full((2, 2), np.nan)], "NaN"),
]
