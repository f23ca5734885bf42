import numpy as np

from abi import ALL, Nothing
from layouts import sample
from named import DY, Case, Gradient, Refusal


def reversed_rows(x, lengths):
    return np.array([[*row[:length][::-1], *row[length:]] for row, length in zip(x, lengths, strict=True)], x.dtype)


CASES = [
    Case("reverse", [sample(3, 4, 5)], lambda x: x[::-1, :, ::-1], ints=[0, -1], dtypes=ALL),
    Case("reverse", [sample(40, 50), np.array([1], "i4")], lambda x, _: x[:, ::-1]),
    Case("reverse", [sample(3, 4)], lambda x: x),
    Case("reverse", [sample()], lambda x: x),
    Case("reverse", [sample(0, 2)], lambda x: x, ints=[0, 1]),
    Case("reverse", [Nothing()], lambda x: x, ints=[0]),
    Refusal("reverse", [sample(3)], "axis 1", ints=[1]),
    Gradient("reverse_bp", [sample(2, 3), DY], ints=[1]),
    Gradient("reverse_bp", [sample(2, 3), np.array([0, -1]), DY]),
    Case("permute", [sample(2, 3, 4)], lambda x: x.transpose(2, 0, 1), ints=[2, 0, 1], dtypes=ALL),
    Case("permute", [sample(20, 30, 2), np.array([1, 0, 2])], np.transpose),
    Case("permute", [sample(0, 3)], np.transpose),
    Refusal("permute", [sample(2, 3)], r"\[0, 0\] is not a permutation", ints=[0, 0]),
    Case("transpose", [sample(2, 3, 4)], np.transpose),
    Case("order", [np.arange(6).reshape(2, 3)], lambda x: x, ints=[1], order="f"),
    Case("reverse_sequence", [sample(3, 4, 2), np.array([3, 0, 4])], reversed_rows, ints=[1, 0]),
    Case("reverse_sequence", [sample(4, 2), np.array([2, 3])], lambda x, n: reversed_rows(x.T, n).T, ints=[0, 1]),
    Refusal("reverse_sequence", [sample(2, 4), np.array([2, 5])], "length 5", ints=[1, 0]),
    Refusal("reverse_sequence", [sample(2, 4), np.array([2])], "1 lengths", ints=[1, 0]),
    Case(
        "roll",
        [sample(3, 4)],
        lambda x: np.roll(x, 5),
        ints=[5],
        dtypes=ALL,
        stock="leaves the last elements out of order",
    ),
    Case("roll", [sample(3, 4, 5)], lambda x: np.roll(x, 2, (0, 2)), ints=[2, 0, -1]),
    Case("roll", [sample(3, 4), np.array([-1, 5, 1], "i4"), np.array([1, 0, 0], "i4")], np.roll),
    Case("roll", [sample(3, 4), np.array(-2, "i4")], np.roll),
    Refusal("roll", [sample(3, 4)], "axis 2", ints=[1, 2]),
    Refusal("permute", [sample(2, 3), np.ones(1025, "i4")], "1024 values at most"),
    Refusal("roll", [sample(3, 4), np.ones(1025, "i4")], "1024 values at most"),
]
