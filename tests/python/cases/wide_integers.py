"""64-bit integers that neither 32 bits nor a float can hold."""

import numpy as np

from named import Case
from references.elementwise import divide

X = np.array([[2**62 + 1, -(2**53) - 1, 2**40], [-7, 2**53 + 1, -(2**61) - 3]])
Y = np.array([[2, 2**32, -(2**33) - 1], [2, -3, 2**53 + 1]])
WIDE = 2**53 + 1
NARROWED = {"stock": "narrows to 32 bits or a float"}

BINARY = {
    "floordiv": np.floor_divide,
    "floormod": np.mod,
    "truncatediv": divide,
    "divide": divide,
    "divide_no_nan": divide,
    "mod": np.fmod,
    "reversemod": lambda x, y: np.fmod(y, x),
    "boolean_and": np.bitwise_and,
    "boolean_or": np.bitwise_or,
    "boolean_xor": np.bitwise_xor,
    "maximum": np.maximum,
    "mergemax": np.maximum,
    "mergeadd": np.add,
}
WRONG_ON_STOCK = ("floordiv", "floormod", "truncatediv", "reversemod", "boolean")

CASES = [
    *(
        Case(op, [X.astype(dtype), Y.astype(dtype)], function, **NARROWED if op.startswith(WRONG_ON_STOCK) else {})
        for op, function in BINARY.items()
        for dtype in ("i8", "u8")
    ),
    Case("Pow", [np.array([3, -7]), np.array([39, 21])], np.power, **NARROWED),
    *(Case(op, [X], np.copy) for op in ("rint", "Floor")),
    Case("relu", [X], lambda x: np.maximum(x, 0), floats=[0]),
    Case("cumsum", [X], lambda x: x.cumsum(1), ints=[0, 0, 1]),
    Case("reduce_sum", [X], lambda x: x.sum(1), ints=[1]),
    Case("trace", [X[:, :2]], np.trace),
    Case("segment_max", [X, np.array([0, 0])], lambda x, _: x.max(0, keepdims=True)),
    Case("scatter_add", [X, np.array([1]), Y[:1]], lambda x, _, y: x + np.array([[0], [1]]) * y),
    Case("fill", [np.array([2])], lambda _: np.full(2, WIDE), ints=[WIDE], **NARROWED),
    Case("range", [], lambda: np.arange(WIDE, WIDE + 3), ints=[WIDE, WIDE + 3], **NARROWED),
    Case(
        "onehot",
        [np.array([1]), np.array(2), np.array(WIDE), np.array(-WIDE)],
        lambda *_: np.array([[-WIDE, WIDE]]),
        dargs=["i8"],
        **NARROWED,
    ),
    Case(
        "sufficient_statistics",
        [np.array([2**30 + 1, 2]), np.array([0])],
        lambda x, _: [np.array(2), x.sum(), (x * x).sum()],
        **NARROWED,
    ),
    Case("gt_scalar", [np.array(WIDE), np.array(2.0**53)], lambda x, y: x.item() > y.item(), **NARROWED),
    Case("lt_scalar", [np.array(-1), np.array(2**63, "u8")], lambda x, y: x.item() < y.item()),
    Case("subtract_bp", [Y, Y, X], lambda x, y, dz: [dz, -dz]),
    Case("multiply_bp", [X, Y, np.ones_like(X)], lambda x, y, _: [y, x]),
    Case("maximum_bp", [X, X + 1, Y], lambda x, y, dz: [0 * dz, dz]),
    Case("mergemax_bp", [X, X + 1, Y], lambda x, y, dz: [0 * dz, dz]),
]
