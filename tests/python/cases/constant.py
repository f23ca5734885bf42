import ml_dtypes
import numpy as np

from abi import ALL, CODE, FLOATS, INTEGERS, Nothing
from layouts import sample
from named import Case, Refusal

SHAPE = np.array([2, 3])


def limit(dtype, greatest, value):
    stock = "gives 1, or a negative bfloat16" if not greatest and dtype.name in ("int64", "bfloat16") else ""
    return Case("min_max_datatype", [], lambda: np.array(value, dtype), ints=[CODE[dtype], greatest], stock=stock)


CASES = [
    Case("zeros_as", [sample(2, 3)], np.zeros_like, dtypes=ALL),
    Case("zeros_as", [Nothing()], lambda x: x, stock="gives a scalar"),
    Case("ones_as", [sample(2, 3)], np.ones_like, dtypes=ALL),
    Case("ones_as", [sample(2, 3)], lambda x: np.ones_like(x, "i2"), dargs=["i2"]),
    Case("fill", [SHAPE, sample()], np.full, dtypes=ALL),
    Case("fill", [SHAPE, np.array(2**62 + 1)], np.full),
    Case("fill", [SHAPE], lambda shape: np.full(shape, 1.5, "f4"), floats=[1.5]),
    Case("fill", [SHAPE], lambda shape: np.full(shape, 7, "i4"), ints=[7]),
    Case("fill", [np.array([2, 0]), sample()], np.full),
    Refusal("fill", [SHAPE], "value is missing"),
    Refusal("fill", [-SHAPE, sample()], "negative"),
    Case("fill_as", [sample(2, 3)], lambda x: np.full_like(x, 2.5), floats=[2.5]),
    Case("create", [SHAPE], lambda shape: np.zeros(shape, "i2"), ints=[102, 8], bools=[True], order="f"),
    Refusal("create", [SHAPE], "order 97", ints=[97, 5]),
    Case("eye", [], lambda: np.eye(3, dtype="f4"), ints=[3]),
    Case("eye", [], lambda: np.eye(2, 4), ints=[-102, 2, 4], floats=[6], order="f"),
    Case("eye", [], lambda: np.tile(np.eye(3, 2), (4, 5, 1, 1)), ints=[3, 2, 4, 5], floats=[6]),
    Case("eye", [np.array([3]), np.array([2])], lambda *_: np.eye(3, 2, dtype="f4")),
    Refusal("eye", [], "negative", ints=[-3]),
    *(limit(dtype, 1, ml_dtypes.finfo(dtype).max) for dtype in FLOATS),
    *(limit(dtype, 0, ml_dtypes.finfo(dtype).tiny) for dtype in FLOATS),
    *(limit(dtype, 1, np.iinfo(dtype).max) for dtype in INTEGERS),
    *(limit(dtype, 0, np.iinfo(dtype).min) for dtype in INTEGERS),
    Refusal("min_max_datatype", [], "string", ints=[50, 0]),
    Refusal("fill", [np.ones(1025, "i4"), sample()], "1024 values at most"),
    Refusal("eye", [np.ones(1025, "i4")], "1024 values at most"),
]
