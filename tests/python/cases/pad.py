import numpy as np

from abi import ALL
from layouts import sample
from named import Case, Refusal

WIDTHS = np.array([[1, 2], [0, 3], [2, 0]], "i4")

CASES = [
    Case("pad", [sample(3, 4, 5), WIDTHS], np.pad, ints=[0], dtypes=ALL),
    Case("pad", [sample(3, 4, 5), WIDTHS], lambda x, w: np.pad(x, w, constant_values=1.5), ints=[0], floats=[1.5]),
    Case(
        "pad",
        [np.arange(3), np.array([[2, 1]]), np.array(2**62 + 1)],
        lambda x, w, value: np.pad(x, w, constant_values=value),
        ints=[0],
        floats=[7],
    ),
    Case("pad", [sample(3, 4, 5), WIDTHS], lambda x, w: np.pad(x, w, "reflect"), ints=[1], dtypes=ALL),
    Case("pad", [sample(2, 3, 2), WIDTHS], lambda x, w: np.pad(x, w, "symmetric"), ints=[2], dtypes=ALL),
    Case("pad", [sample(0, 4, 5), WIDTHS], np.pad, ints=[0]),
    Case("pad", [sample(), np.empty((0, 2), int)], lambda x, _: x, ints=[0]),
    Refusal("pad", [sample(2, 4, 5), WIDTHS], r"size 2 .* \[1, 2\]", ints=[1]),
    Refusal("pad", [sample(3, 2, 5), WIDTHS], r"size 2 .* \[0, 3\]", ints=[2]),
    Refusal("pad", [sample(3, 4), WIDTHS], r"\[2, 2\]", ints=[0]),
    Case("pad", [sample(4), np.array([[-3, 2]])], lambda x, _: np.pad(x, (0, 2), "reflect")[3:], ints=[1]),
    Case("pad", [sample(3), np.array([[1, -1]])], lambda x, _: np.pad(x, (1, 0))[:-1], ints=[0]),
    Case(
        "pad",
        [sample(3, 3), np.array([[-1, 1], [1, -1]])],
        lambda x, _: np.pad(x, [(0, 1), (1, 0)])[1:, :-1],
        ints=[0],
        stock="runs on into the next row",
    ),
    Refusal("pad", [sample(3), np.array([[-2, -2]])], "cuts off more than the 3", ints=[0]),
    Refusal("pad", [sample(3), np.array([[2**63 - 1] * 2])], "overflows", ints=[0]),
    Refusal("pad", [sample(3, 4, 5), WIDTHS], "mode 3", ints=[3]),
    Refusal("pad", [sample(3, 4, 5), WIDTHS, sample(2)], "one value", ints=[0]),
    Case("mirror_pad", [sample(3, 4), np.array([[2, 1], [0, 3]])], lambda *x: np.pad(*x, "reflect"), ints=[0]),
    Case("mirror_pad", [sample(3), np.array([3, 1])], lambda *x: np.pad(*x, "symmetric"), ints=[1]),
    Case("mirror_pad", [sample(), np.array([1, 1])], lambda x, _: x.repeat(3), ints=[1]),
    Refusal("mirror_pad", [sample(3), np.array([3, 1])], "too short", ints=[0]),
]
