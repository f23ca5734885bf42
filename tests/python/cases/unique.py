import numpy as np

from abi import FLOATS, NUMBERS
from named import Case, Refusal

X, INDICES = np.array([4.0, 1, 4, 0, 1, -0.0, 4]), np.array([0, 1, 0, 2, 1, 2, 0])

CASES = [
    Case(
        "unique",
        [X],
        lambda x: [x[[0, 1, 3]], INDICES],
        dtypes=NUMBERS,
        stock="has two 16-bit zeros",
        stock_dtypes=FLOATS[2:],
    ),
    Case("unique", [np.array([2**62, 2**62 + 1])], lambda x: [x, np.arange(2)]),
    Case("unique_with_counts", [X], lambda x: [x[[0, 1, 3]], INDICES, np.array([3, 2, 2])]),
    Case("unique_with_counts", [X[:0]], lambda x: [x, INDICES[:0], INDICES[:0]]),
    Case("listdiff", [X, np.array([4.0, 7])], lambda x, _: [x[x != 4], np.flatnonzero(x != 4)], dtypes=NUMBERS),
    Case("listdiff", [X, X], lambda x, _: [x[:0], INDICES[:0]]),
    Refusal("listdiff", [X, INDICES], "float64.*int64"),
]
