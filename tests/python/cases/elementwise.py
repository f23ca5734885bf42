import numpy as np
from scipy import special

from abi import ALL, FLOATS, INTEGERS, NUMBERS, Nothing
from layouts import computed_in, sample
from named import DY, Case, Gradient, Refusal
from references.elementwise import BINARY

PAIRS = [((3, 40), (3, 40)), ((5, 1, 20), (4, 1)), ((), (2, 3)), ((2, 3), (1, 1)), ((2, 0), (1,)), ((0,), (1, 1))]


def binary(op, name, dtypes=ALL, flags=False, ulps=0):
    def expect(x, y):
        result = BINARY[name].function(*np.broadcast_arrays(computed_in(x), computed_in(y)))
        return np.asarray(result).astype(bool if flags else x.dtype)

    def nonzero(values):
        return np.where(abs(values) < 1, 2.0, np.rint(values) if flags else values)

    return [
        Case(op, [nonzero(sample(*x)), nonzero(sample(*y, seed=1))], expect, dtypes=dtypes, ulps=ulps) for x, y in PAIRS
    ]


def in_float64(function):
    return lambda *inputs: function(*(x.astype(float) for x in inputs)).astype(inputs[0].dtype)


X = sample(4, 37)
CASES = [
    *binary("add", "Add"),
    *binary("subtract", "Subtract"),
    *binary("reversesubtract", "ReverseSubtract"),
    *binary("multiply", "Multiply"),
    *binary("divide", "Divide", NUMBERS),
    *binary("reversedivide", "ReverseDivide", NUMBERS),
    *binary("floormod", "FloorMod", NUMBERS),
    *binary("maximum", "MaxPairwise"),
    *binary("minimum", "MinPairwise"),
    *binary("assign", "CopyPws"),
    *binary("equals", "EqualTo", flags=True),
    *binary("not_equals", "NotEqualTo", flags=True),
    *binary("greater", "GreaterThan", flags=True),
    *binary("greater_equal", "GreaterThanOrEqual", flags=True),
    *binary("less", "LessThan", flags=True),
    *binary("less_equal", "LessThanOrEqual", flags=True),
    Case("tf_atan2", [X, sample(37)], in_float64(np.arctan2), dtypes=FLOATS, ulps=3),
    Case("add", [sample(3), sample(1, 1)], lambda x, y: x + y[0]),
    Case("add", [sample(1), sample(1, 1)], np.add),
    Case("add", [sample(1, 1), np.asfortranarray(X)], np.add, order="f"),
    Case("less", [sample(0, 3), np.arange(3)], np.less),
    Case("add", [Nothing("f8"), sample(3)], lambda x, y: x),
    Case("add", [X, np.arange(37, dtype="i2")], lambda x, y: x + y.astype(x.dtype), dtypes=FLOATS),
    Case("multiply", [X, np.float32(2.5)[...]], lambda x, y: x * 2, dtypes=INTEGERS),
    Refusal("add", [sample(2, 3), sample(2)], r"\[2, 3\] and \[2\] do not broadcast"),
    Refusal("add", [sample(2)], "too few inputs"),
    Refusal("divide", [np.arange(3), np.arange(3)], "integer division by zero"),
    Refusal("divide", [sample(3), np.ones(3, bool)], "bool"),
    Refusal("less", [sample(3), np.arange(3)], "float64 with int64"),
    Case("identity", [X], np.copy, dtypes=ALL),
    Case("identity", [Nothing()], lambda x: x),
    Case("elu", [X], in_float64(lambda x: np.where(x >= 0, x, np.expm1(x))), dtypes=FLOATS, ulps=3),
    Case("elu", [X], in_float64(lambda x: np.where(x >= 0, x, np.expm1(x) / 2)), floats=[0.5], dtypes=FLOATS, ulps=3),
    Case(
        "elu_bp",
        [X, sample(4, 37, seed=1)],
        in_float64(lambda x, dy: dy * np.where(x >= 0, 1, np.exp(x) / 2)),
        floats=[0.5],
        dtypes=FLOATS,
        ulps=3,
    ),
    Case("elu", [Nothing()], lambda x: x),
    Case("elu_bp", [Nothing(), Nothing()], lambda x, _: x),
    Case("elu_bp", [abs(X), sample(1, 1, 1)], lambda x, dy: np.full_like(x, dy.item())),
    Case("elu_bp", [abs(X), sample(37, 4)], lambda x, dy: dy.reshape(x.shape)),
    Gradient("elu_bp", [X, DY], floats=[0.5]),
    Refusal("elu", [np.arange(3)], "floating"),
    Refusal("elu_bp", [sample(3), sample(4)], r"\[3\].*\[4\]"),
    Case("softmax", [X], in_float64(lambda x: special.softmax(x, -1)), dtypes=FLOATS, ulps=16),
    Case("softmax", [sample(3, 20, 5)], in_float64(lambda x: special.softmax(x, 1)), ints=[1], dtypes=FLOATS, ulps=16),
    Case("softmax", [np.array([[1000.0, 1000], [0, 1000], [-np.inf, 0]])], lambda x: special.softmax(x, 1)),
    Case("softmax", [sample()], np.ones_like),
    Case("softmax", [sample(0, 3)], np.copy),
    Refusal("softmax", [X], "axis 2", ints=[2]),
]
