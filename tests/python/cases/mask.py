import numpy as np

from abi import ALL, FLOATS, Nothing
from layouts import sample
from named import Case, Refusal

MASK, NONE = sample(4, 5, 6, seed=7) > 2, np.zeros((2, 3), bool)
X, Y = sample(4, 5, 6), sample(4, 5, 6, seed=1)
ROWS = np.array([True, False, False, True])
SPECIAL = np.array([-np.inf, -3, -2, 0, 2, 2.000004, 3, np.inf, np.nan])
CONDITIONS = [
    lambda x, y: abs(x - y) <= 1e-5,
    lambda x, y: abs(x - y) > 1e-5,
    np.less,
    np.greater,
    np.less_equal,
    np.greater_equal,
    lambda x, y: abs(x) < y,
    lambda x, y: abs(x) > y,
    lambda x, _: np.isinf(x),
    lambda x, _: np.isnan(x),
    np.equal,
    np.not_equal,
    lambda x, y: abs(x) >= y,
    lambda x, y: abs(x) <= y,
    lambda x, _: np.isfinite(x),
    lambda x, _: ~np.isfinite(x),
]


def by_rows(mask, x, y):
    return np.where(mask[:, None, None], x, y)


def placed(mask, x, y):
    result = x.copy()
    np.place(result, mask, y)
    return result


def kept(values, mask):
    return [values[mask], np.int64(mask.sum())]


CASES = [
    Case("Where", [Nothing(bool)], lambda _: Nothing("i8")),
    Case("Where", [MASK], np.argwhere),
    Case("Where", [np.array([0, 1.5, 0, np.nan, 1])], np.argwhere, dtypes=FLOATS),
    Case("Where", [np.array(True)], np.argwhere),
    Case("Where", [NONE], lambda _: Nothing("i8")),
    Case("Where", [MASK, X, Y], np.where, dtypes=ALL),
    Case("Where", [np.array([0.5, 0], "f4"), np.array([2**62 + 1, 1]), np.array([2, -(2**62) - 1])], np.where),
    Case("Where", [ROWS, X, Y], by_rows, dtypes=ALL),
    Case("Where", [NONE[:0], sample(0, 3), sample(0, 3)], np.where),
    Refusal("Where", [MASK, X], "1 or 3 inputs"),
    Refusal("Where", [MASK, X, Y[0]], "differ in shape"),
    Refusal("Where", [ROWS[:3], X, Y], r"mask bool \[3\]"),
    Case("where_np", [MASK], np.nonzero),
    Case("where_np", [np.array(True)], lambda _: np.array([0])),
    Case("where_np", [NONE], lambda _: Nothing("i8")),
    Case("where_np", [MASK, X, Y], placed, dtypes=ALL),
    Case("where_np", [MASK.astype("f4"), X, sample(1, 1)], placed, dtypes=ALL),
    Case("where_np", [NONE, sample(2, 3), sample(2)], placed),
    Case("where_np", [ROWS, X, Y], by_rows),
    Refusal("where_np", [MASK, X, sample(2)], "too few values"),
    *(
        Case(
            "choose",
            [SPECIAL],
            lambda x, test=test: kept(x, test(x, 2)),
            ints=[mode],
            floats=[2],
            dtypes=FLOATS,
            stock="misses NaN" if mode in (9, 14, 15) else "",
            stock_dtypes=[np.dtype("f2")],
        )
        for mode, test in enumerate(CONDITIONS)
    ),
    Case("choose", [X, Y], lambda x, y: kept(x, x > y), ints=[3], dtypes=FLOATS),
    Case("choose", [X, sample()], lambda x, y: kept(x, x < y), ints=[2]),
    Case("choose", [sample(), X], lambda y, x: kept(x, x < y), ints=[2]),
    Case("choose", [X], lambda x: kept(x, np.isnan(x)), ints=[9]),
    Refusal("choose", [X], "comparand", ints=[3]),
    Refusal("choose", [X], "mode 16", ints=[16], floats=[0]),
    Refusal("choose", [X, Y[0]], "cannot compare", ints=[3]),
    Refusal("choose", [np.arange(3)], "int64", ints=[3], floats=[0]),
]
