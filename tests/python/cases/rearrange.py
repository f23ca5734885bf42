import numpy as np

from abi import ALL, Nothing
from layouts import sample
from named import Case, Refusal

CASES = [
    Case("reverse", [sample(3, 4, 5)], lambda x: x[::-1, :, ::-1], ints=[0, -1], dtypes=ALL),
    Case("reverse", [sample(40, 50), np.array([1], "i4")], lambda x, _: x[:, ::-1]),
    Case("reverse", [sample(3, 4)], lambda x: x),
    Case("reverse", [sample()], lambda x: x),
    Case("reverse", [sample(0, 2)], lambda x: x, ints=[0, 1]),
    Case("reverse", [Nothing()], lambda x: x, ints=[0]),
    Refusal("reverse", [sample(3)], "axis 1", ints=[1]),
    Case("squeeze", [sample(1, 3, 1, 2)], np.squeeze, dtypes=ALL),
    Case("squeeze", [sample(1, 3, 1, 2)], lambda x: x[:, :, 0], ints=[1, -2]),
    Case("squeeze", [sample(1, 3, 1), np.array(0)], lambda x, _: x[0]),
    Case("squeeze", [sample(1, 1)], np.squeeze),
    Case("squeeze", [sample(1, 0, 2)], np.squeeze),
    Case("squeeze", [Nothing()], lambda x: x, ints=[1]),
    Refusal("squeeze", [sample(1, 3)], "axis 2", ints=[2]),
]
