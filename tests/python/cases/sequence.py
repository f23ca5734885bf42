import numpy as np

from abi import NUMBERS
from layouts import sample
from named import Case, Refusal


def scalars(*values, dtype=None):
    return [np.array(value, dtype) for value in values]


BIG = 2**62 + 1

CASES = [
    Case("range", scalars(1.0, 9.0, 3.0), lambda x, *_: np.array([1, 4, 7], x.dtype), dtypes=NUMBERS),
    Case("range", scalars(5, dtype="i4"), lambda _: np.arange(5, dtype="i4")),
    Case("range", scalars(2.5, 5.0), np.arange),
    Case("range", scalars(2**64 - 1, 2**64 - 3, dtype="u8") + scalars(-1), lambda x, *_: x - np.arange(2, dtype="u8")),
    Case("range", [], lambda: np.arange(4, dtype="i4"), ints=[4]),
    Case("range", [], lambda: np.arange(BIG, BIG + 3), ints=[BIG, BIG + 3], stock="wraps to int32"),
    Case("range", [], lambda: np.arange(5, 0, -2, "i2"), ints=[5, 0, -2], dargs=["i2"], stock="drops the last element"),
    Case("range", [], lambda: np.arange(-5, 0, 2, "f4"), floats=[-5, 0, 2], stock="drops the last element"),
    Case("range", [], lambda: np.arange(0, 1, 0.001), floats=[0, 1, 0.001], dargs=["f8"]),
    Case("range", [], lambda: np.array([1, 1.1, 1.2], "f4"), floats=[1, 1.3, 0.1]),
    Case("range", [], lambda: np.empty(0), floats=[3, 3, 0], dargs=["f8"], stock="ignores d0"),
    Refusal("range", [], "steps of 0", ints=[0, 5, 0]),
    Refusal("range", [], "from 5 to 0", ints=[5, 0]),
    Refusal("range", [], "from 0.5 to 0", floats=[0.5, 0]),
    Refusal("range", [], "NaN", floats=[np.nan]),
    Refusal("range", [], "inf", floats=[np.inf]),
    Refusal("range", [], "overflows", floats=[1e300]),
    Refusal("range", [], "overflows", ints=[-(2**63), 2**63 - 1]),
    Refusal("range", [sample(2)], "one element"),
    Case(
        "lin_space",
        [*scalars(1.0, 9.0), np.array(7)],
        lambda x, *_: np.linspace(1, 9, 7).astype(x.dtype),
        dtypes=NUMBERS,
    ),
    Case("lin_space", scalars(BIG, BIG + 4, 3), lambda *_: np.array([BIG, BIG + 2, BIG + 4]), stock="rounds"),
    Case("lin_space", scalars(-5, 5, 4), lambda *_: np.array([-5, -1, 1, 5])),
    Case("lin_space", [], lambda: np.linspace(0.1, -7, 500), floats=[0.1, -7], ints=[500], dargs=["f8"]),
    Case("lin_space", [], lambda: np.array([2], "f4"), floats=[2, 3], ints=[1]),
    Case("lin_space", [], lambda: np.empty(0, "f4"), floats=[2, 3], ints=[0]),
    Refusal("lin_space", [], "-2 is negative", floats=[2, 3], ints=[-2]),
    Refusal("lin_space", scalars(1, 2), "three inputs"),
]
