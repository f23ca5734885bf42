import numpy as np

from abi import ALL, NUMBERS
from layouts import sample
from named import Case, Refusal

CASES = [
    Case("split", [sample(4, 6)], lambda x: np.split(x, 3, 1), ints=[3, -1], dtypes=NUMBERS),
    Case("split", [sample(4, 6)], lambda x: np.split(x, 2), ints=[2]),
    Case("split", [np.array(1), sample(4, 6)], lambda _, x: np.split(x, 2, 1), ints=[2]),
    Case("split", [sample(4, 6), np.array(3)], lambda x, _: np.split(x, 3, 1), ints=[1]),
    Case("split", [sample(4, 6), np.array(1)], lambda x, _: np.split(x, 3, 1), ints=[3]),
    Case("split", [sample(0, 4)], lambda x: np.split(x, 2, 1), ints=[2, 1]),
    Refusal("split", [sample(4, 6)], "into 4 equal parts", ints=[4, 1]),
    Refusal("split", [sample(4, 6)], "into 0 equal parts", ints=[0, 1]),
    Refusal("split", [sample(0)], "overflow|memory|allocate", ints=[2**60]),
    Case("split_v", [sample(3, 7), np.array([2, 1, 4])], lambda x, _: np.split(x, [2, 3], 1), ints=[1, 3]),
    Case("split_v", [sample(3, 7), np.array([2, -1, 0]), np.array(-1)], lambda x, *_: np.split(x, [2, 7], 1)),
    Refusal("split_v", [sample(3, 7), np.array([2, 2])], r"\[2, 2\] do not add up"),
    Refusal("split_v", [sample(3, 7), np.array([-1, -1])], r"\[-1, -1\] do not add up"),
    Case("unstack", [sample(2, 3, 4)], lambda x: list(x.swapaxes(0, 1)), ints=[1], dtypes=ALL),
    Case("unstack", [sample(3)], list, ints=[-1]),
    Case("unstack", [sample(2, 0)], list, ints=[0]),
    Refusal("unstack", [sample(2, 3)], "axis 2", ints=[2]),
    Case("tear", [sample(2, 3, 4)], lambda x: list(x.reshape(6, 4)), ints=[2], dtypes=["f4"]),
    Case("tear", [sample(2, 3, 4)], lambda x: list(x.swapaxes(0, 1)), ints=[2, 0], dtypes=["f4"]),
    Refusal("split_v", [sample(3, 7), np.ones(40, "i4")], r"1\] and more do not add up"),
]
