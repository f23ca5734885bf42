import numpy as np

from abi import ALL, Nothing
from layouts import sample
from named import Case, Refusal

CASES = [
    Case("concat", [sample(2, 3), sample(4, 3)], lambda *x: np.concatenate(x), ints=[0], dtypes=ALL),
    Case("concat", [sample(70, 33), sample(70, 1), sample(70, 90)], lambda *x: np.hstack(x), ints=[-1], dtypes=ALL),
    Case("concat", [sample(2, 3), sample(2, 1), np.array(1)], lambda x, y, _: np.hstack([x, y]), bools=[True]),
    Case("concat", [sample(), sample(3), sample(seed=1)], lambda *x: np.hstack(x), ints=[0]),
    Case("concat", [sample(0, 3), sample(2, 3), Nothing("f8")], lambda _, x, __: x, ints=[0]),
    Case("concat", [sample(2, 0), sample(3, 0)], lambda *x: np.concatenate(x), ints=[0]),
    Refusal("concat", [sample(2, 3), sample(2, 4)], r"\[2, 3\] and \[2, 4\]", ints=[0]),
    Refusal("concat", [sample(2, 3), sample(2, 3)], "axis 2", ints=[2]),
    Refusal("concat", [sample(2), np.arange(2)], "float64.*int64", ints=[0]),
    Refusal("concat", [sample(2)], "integer argument 0"),
]
