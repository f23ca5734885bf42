import numpy as np

from abi import ALL, Nothing
from layouts import sample
from named import Case, Refusal


def becomes(*shape):
    return lambda x, *_: x.reshape(shape)


CASES = [
    Case("reshape", [sample(2, 3, 4)], becomes(6, 4), ints=[-99, 6, -1], dtypes=ALL, order="c"),
    Case("reshape", [sample(30, 40)], becomes(8, 150), ints=[8, 150]),
    Case("reshape", [sample(2, 3)], becomes(3, 2), ints=[-102, 3, 2], order="f"),
    Case("reshape", [sample(2, 3), np.array([-1, 2], "i4")], becomes(3, 2), ints=[-99]),
    Case("reshape", [sample(1, 1)], becomes(), ints=[-99]),
    Case("reshape", [sample(0, 1, 2), np.array([10, -1])], becomes(10, 0)),
    Case("reshape", [sample(2, 0), np.array([2, 0, -1])], becomes(2, 0, 1)),
    Case("reshape", [sample(2, 0, 4)], becomes(0, 8), ints=[0, -1]),
    Case("reshape", [Nothing()], lambda _: np.empty((0, 3), "f4"), ints=[0, 3]),
    Refusal("reshape", [sample(2, 3)], r"6 elements to \[4, -1\]", ints=[4, -1]),
    Refusal("reshape", [sample(2, 3)], r"\[-1, -1\]", ints=[-1, -1]),
    Refusal("reshape", [sample(0)], "overflows", ints=[0, 2**62, 2**62]),
    Case("reshapeas", [sample(2, 6), sample(4, 3)], becomes(4, 3)),
    Refusal("reshapeas", [sample(2, 6), sample(5)], r"\[2, 6\] to \[5\]"),
    Case("set_shape", [sample(2, 6), np.array([3, 4])], becomes(3, 4), stock="gives the shape of input 1"),
    Case("expand_dims", [sample(2, 3)], becomes(2, 1, 3), ints=[1], dtypes=ALL),
    Case("expand_dims", [sample(2, 3), np.array(-1)], becomes(2, 3, 1)),
    Case("expand_dims", [sample()], becomes(1), ints=[0]),
    Case("expand_dims", [sample(0, 2)], becomes(1, 0, 2), ints=[0]),
    Refusal("expand_dims", [sample(2, 3)], "axis 3", ints=[3]),
    Case("flatten_2d", [sample(2, 3, 4)], becomes(6, 4), ints=[-1]),
    Case("flatten_2d", [sample(2, 3)], becomes(1, 6), ints=[0]),
    Case("flatten_2d", [sample(2, 3)], becomes(6, 1), ints=[2]),
    Refusal("flatten_2d", [sample(2, 3)], "axis 3", ints=[3]),
    Case("squeeze", [sample(1, 3, 1, 2)], np.squeeze, dtypes=ALL),
    Case("squeeze", [sample(1, 3, 1, 2)], lambda x: x[:, :, 0], ints=[1, -2]),
    Case("squeeze", [sample(1, 3, 1), np.array(0)], lambda x, _: x[0]),
    Case("squeeze", [sample(1, 1)], np.squeeze),
    Case("squeeze", [sample(1, 0, 2)], np.squeeze, stock="drops the axis of size 0"),
    Case("squeeze", [Nothing()], lambda x: x, ints=[1]),
    Refusal("squeeze", [sample(1, 3)], "axis 2", ints=[2]),
    Refusal("reshape", [sample(1), np.ones(1025, "i4")], "1024 values at most"),
]
