import numpy as np

from abi import ALL, ALL_AXES, FLOATS
from layouts import sample
from named import Case, Refusal

X = np.rint(sample(18, 3, 40))
WITH_NAN = np.array([[np.nan, 1, 2], [1, np.nan, 2], [2, 1, np.nan]])


def cases(op, find, with_nan):
    return [
        Case(op, [X], find, dtypes=ALL),
        Case(op, [X], find, ints=[ALL_AXES]),
        Case(op, [X], find, bools=[True]),
        Case(op, [X], find, ints=[ALL_AXES], bools=[True]),
        Case(op, [X], lambda x: find(x, keepdims=True), ints=[0, 1, 2], bools=[True]),
        Case(op, [X], lambda x: find(x, 0), ints=[0], dtypes=ALL),
        Case(
            op,
            [X],
            lambda x: find(x, -1, keepdims=True).astype("i4"),
            ints=[-1],
            bools=[True],
            dargs=["i4"],
            dtypes=ALL,
        ),
        Case(op, [X, np.array([2, 0], "i4")], lambda x, _: find(x.transpose(1, 0, 2).reshape(3, -1), 1)),
        Case(op, [WITH_NAN], lambda _: np.array(with_nan), ints=[1], dtypes=FLOATS),
        Case(op, [np.tile(WITH_NAN.T, 7)], lambda _: np.tile(with_nan, 7), ints=[0], dtypes=FLOATS),
        Case(op, [sample(0, 3)], lambda x: find(x, 1), ints=[1]),
        Refusal(op, [sample(0, 3)], "no element", ints=[0]),
        Refusal(op, [X], "axis 3", ints=[3]),
    ]


CASES = cases("argmax", np.argmax, [0, 2, 0]) + cases("argmin", np.argmin, [0, 0, 1])
