import numpy as np

from abi import ALL, Nothing
from layouts import sample
from named import DY, Case, Gradient, Refusal

CASES = [
    Case("concat", [sample(2, 3), sample(4, 3)], lambda *x: np.concatenate(x), ints=[0], dtypes=ALL),
    Case("concat", [sample(70, 33), sample(70, 1), sample(70, 90)], lambda *x: np.hstack(x), ints=[-1], dtypes=ALL),
    Case("concat", [sample(2, 3), sample(2, 1), np.array(1)], lambda x, y, _: np.hstack([x, y]), bools=[True]),
    Case("concat", [sample(), sample(3), sample(seed=1)], lambda *x: np.hstack(x), ints=[0]),
    Case("concat", [sample(0, 3), sample(2, 3), Nothing("f4")], lambda _, x, __: x, ints=[0]),
    Case("concat", [sample(2, 0), sample(3, 0)], lambda *x: np.concatenate(x), ints=[0]),
    Case("concat", [Nothing(), Nothing()], lambda *_: np.empty(0, "f4"), ints=[0]),
    Refusal("concat", [sample(2, 3), sample(2, 4)], r"\[2, 3\] and \[2, 4\]", ints=[0]),
    Refusal("concat", [sample(2, 0), sample(2, 4)], r"\[2, 0\] and \[2, 4\]", ints=[0]),
    Refusal("concat", [sample(2, 3), sample(2, 3)], "axis 2", ints=[2]),
    Refusal("concat", [sample(2), np.arange(2)], "float64.*int64", ints=[0]),
    Refusal("concat", [sample(2)], "integer argument 0"),
    Refusal("concat", [np.array(0)], "no array", bools=[True]),
    Case("stack", [sample(2, 3), sample(2, 3, seed=1)], lambda *x: np.stack(x), dtypes=ALL),
    Case("stack", [sample(20, 30, seed=k) for k in range(3)], lambda *x: np.stack(x, -1), ints=[-1]),
    Case("stack", [sample(), sample(seed=1)], lambda *x: np.stack(x)),
    Case("stack", [sample(2), np.arange(2)], lambda *x: np.stack(x, 1), ints=[1]),
    Case("stack", [sample(0, 2), sample(0, 2)], lambda *x: np.stack(x, 1), ints=[1]),
    Case("stack", [Nothing()], lambda _: np.empty(0, "f4")),
    Case("stack", [Nothing(), Nothing()], lambda *_: np.empty((2, 0), "f4")),
    Refusal("stack", [sample(2, 3), sample(3, 2)], r"\[2, 3\].*\[3, 2\]"),
    Refusal("stack", [sample(2, 3)], "axis 3", ints=[3]),
    *(
        Case(
            "flatten",
            [sample(3, 4, 2), sample(0, 2), sample(), sample(5, 2)],
            lambda *x, order=order: np.concatenate([part.ravel(order) for part in x]),
            ints=[ord(order)],
            dtypes=ALL,
        )
        for order in "cf"
    ),
    Refusal("flatten", [sample(2)], "order 97", ints=[97]),
    Refusal("flatten", [sample(2), np.arange(2)], "float64.*int64", ints=[99]),
    Case("parallel_stack", [sample(2, 3), sample(2, 3, seed=1)], lambda *x: np.stack(x)),
    Gradient("concat_bp", [sample(2, 3), sample(2, 1), DY], ints=[-1]),
    Case("concat_bp", [sample(0, 2), sample(1, 2), sample(1, 2, seed=1)], lambda x, _, dy: [x, dy], ints=[0]),
    Case("concat_bp", [sample(2), sample(1), sample(3), np.array(0)], lambda *x: np.split(x[2], [2]), bools=[True]),
    Refusal("concat_bp", [sample(2), sample(1), sample(4)], r"result has shape \[3\]", ints=[0]),
]
