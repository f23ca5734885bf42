import numpy as np
from scipy import special

from abi import ALL, FLOATS, INTEGERS, NUMBERS, SIGNED, Nothing
from layouts import computed_in, in_float64, sample
from named import DY, Case, Gradient, Refusal
from references.elementwise import BINARY

PAIRS = [((3, 40), (3, 40)), ((5, 1, 20), (4, 1)), ((), (2, 3)), ((2, 3), (1, 1)), ((2, 0), (1,)), ((0,), (1, 1))]


def binary(op, name, dtypes=ALL, flags=False, **options):
    def expect(x, y):
        result = BINARY[name].function(*np.broadcast_arrays(computed_in(x), computed_in(y)))
        return np.asarray(result).astype(bool if flags else x.dtype)

    def nonzero(values):
        return np.where(abs(values) < 1, 2.0, np.rint(values) if flags else values)

    return [
        Case(op, [nonzero(sample(*x)), nonzero(sample(*y, seed=1))], expect, dtypes=dtypes, **options) for x, y in PAIRS
    ]


X, Y = sample(4, 37), sample(37, seed=1)
BROADCASTS = [((3, 5), (3, 5)), ((2, 1, 5), (4, 1)), ((), (2, 3)), ((3,), (1, 1))]
DIFFERENTIABLE = [
    "add",
    "subtract",
    "reversesubtract",
    "multiply",
    "divide",
    "realdiv",
    "reversedivide",
    "squaredsubtract",
    "maximum",
    "minimum",
    "assign",
]
TRUNCATES = {"stock": "truncates the operands", "stock_dtypes": FLOATS}
UNSOUND = ["divide", "realdiv", "reversedivide", "squaredsubtract", "maximum", "minimum"]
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
    *binary("realdiv", "Divide", FLOATS),
    *binary("divide_no_nan", "SafeDivide", NUMBERS),
    *binary("floordiv", "FloorDiv", NUMBERS, stock="rounds first, or truncates", stock_dtypes=FLOATS[2:] + SIGNED),
    *binary("truncatediv", "TruncateDiv", NUMBERS, **TRUNCATES),
    *binary("reversemod", "ReverseMod", NUMBERS, **TRUNCATES),
    *binary("squaredsubtract", "SquaredSubtract", NUMBERS),
    *binary("boolean_and", "LogicalAnd"),
    *binary("boolean_or", "LogicalOr"),
    *binary("boolean_xor", "LogicalXor"),
    Case("divide_no_nan", [np.array([1.0, 0, 6]), np.array([0.0, 0, 2])], lambda x, _: x * (x > 1) / 2),
    Case("mod", [X, abs(Y) + 1], in_float64(np.mod), dtypes=FLOATS, ulps=2, scale=9),
    Case("Pow", [abs(X), Y / 9], in_float64(np.power), dtypes=FLOATS, ulps=2),
    Case("Pow", [np.arange(-3, 4), np.array(3)], np.power),
    Case(
        "igamma",
        [abs(X) + 1, abs(Y)],
        in_float64(special.gammainc),
        dtypes=FLOATS,
        ulps=64,
        stock="cuts its series short",
    ),
    Case(
        "igammac",
        [abs(X) + 1, abs(Y)],
        in_float64(special.gammaincc),
        dtypes=FLOATS,
        ulps=64,
        stock="cuts its series short",
    ),
    Refusal("igamma", [np.arange(3), np.arange(3)], "floating"),
    Refusal("mod", [np.arange(3), np.arange(3)], "integer division by zero"),
    *[
        Gradient(
            f"{op}_bp",
            [sample(*x), sample(*y, seed=1), DY],
            stock="wrong when it broadcasts" * (op in UNSOUND and x != y),
        )
        for op in DIFFERENTIABLE
        for x, y in BROADCASTS
    ],
    *[Gradient("Pow_bp", [sample(*x, low=0.5), sample(*y, low=-2, high=2), DY]) for x, y in BROADCASTS],
    *[
        Gradient(f"{op}_bp", [X, abs(Y) + 1, DY], stock="not the gradient" * (op != "floordiv"))
        for op in ("floordiv", "floormod", "mod")
    ],
    Gradient("reversemod_bp", [abs(X) + 1, Y, DY], stock="not the gradient"),
    Case(
        "add_bp",
        [X, Y, np.array(2.0)],
        lambda x, y, _: [np.full_like(x, 2), np.full_like(y, 8)],
        dtypes=FLOATS,
        stock="does not broadcast dz",
    ),
    Case("multiply_bp", [sample(0, 3), sample(3), sample(0, 3)], lambda x, y, _: [x, np.zeros(3)]),
    Case("maximum_bp", [Y, Y, Y], lambda x, y, dz: [dz, dz]),
    Case(
        "Pow_bp",
        [np.array([-2.0, 0]), np.array(2.0), np.ones(2)],
        lambda x, y, _: [2 * x, np.array(0.0)],
        stock="NaN at 0",
    ),
    Refusal("add_bp", [X, Y, sample(5)], r"\[4, 37\].*\[5\]"),
]
