import numpy as np

from abi import FLOATS, NUMBERS
from layouts import sample
from named import Case, Refusal


def cross(a, b):
    wide = "f8" if a.dtype in FLOATS else a.dtype
    return np.cross(a.astype(wide), b.astype(wide)).astype(a.dtype)


CASES = [
    Case("cross", [sample(3), sample(3, seed=1)], cross, dtypes=NUMBERS, ulps=2, scale=81),
    Case("cross", [sample(5, 7, 3), sample(5, 7, 3, seed=1)], cross, dtypes=NUMBERS, ulps=2, scale=81),
    Case("cross", [sample(0, 3), sample(0, 3)], cross),
    Refusal("cross", [sample(2), sample(2)], "ends in 3"),
    Refusal("cross", [sample(2, 3), sample(3)], r"\[2, 3\]"),
    Case("cross", [sample(3), np.arange(3)], cross, ulps=2, scale=81),
    Refusal("cross", [np.arange(3), sample(3)], "float64.*int64"),
    Refusal("cross", [np.ones(3, bool)] * 2, "bool"),
]
