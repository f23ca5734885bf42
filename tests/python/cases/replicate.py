import numpy as np

from abi import ALL
from layouts import sample
from named import DY, Case, Gradient, Refusal

CASES = [
    Case("tile", [sample(2, 3), np.array([2, 3], "f4")], lambda x, _: np.tile(x, (2, 3))),
    Refusal("tile", [sample(2, 3), np.array([2, 2.5])], "whole numbers, not 2.5"),
    Refusal("tile", [sample(2, 3), np.array([2, np.inf])], "whole numbers, not inf"),
    Case("tile", [sample(2, 3, 4)], lambda x: np.tile(x, (2, 1, 3)), ints=[2, 1, 3], dtypes=ALL),
    Case("tile", [sample(1, 40), np.array([30, 2], "i4")], np.tile),
    Case("tile", [sample()], lambda x: x),
    Case("tile", [sample(0, 2)], lambda x: np.tile(x, (2, 2)), ints=[2, 2]),
    Refusal("tile", [sample(2, 3)], r"\[2\]", ints=[2]),
    Refusal("tile", [sample(2, 3)], r"\[2, 0\] must be positive", ints=[2, 0]),
    Refusal("tile", [sample(2, 3)], "overflows", ints=[2**62, 2**62]),
    Case("repeat", [sample(2, 3, 4)], lambda x: x.repeat(3, 1), ints=[3, 1], dtypes=ALL),
    Case("repeat", [sample(30, 40)], lambda x: x.repeat(2, -1), ints=[2, -1]),
    Case("repeat", [sample(3, 20)], lambda x: x.repeat([2, 0, 3], 0), ints=[2, 0, 3, 0], dtypes=ALL),
    Case("repeat", [sample(20, 3)], lambda x: x.repeat([2, 0, 3], 1), ints=[2, 0, 3, 1]),
    Case("repeat", [sample(2, 3)], lambda x: x.repeat(0, 0), ints=[0, 0]),
    Refusal("repeat", [sample(2, 3)], "1 or 3 counts, not 2", ints=[1, 2, 1]),
    Refusal("repeat", [sample(2, 3)], "-1 is negative", ints=[-1, 1]),
    Refusal("repeat", [sample(2, 3)], "axis 2", ints=[1, 2]),
    Refusal("repeat", [sample(2, 3)], "overflows", ints=[2**63 - 1] * 3 + [1]),
    Case("meshgrid", [sample(2), sample(3), sample(4)], np.meshgrid, dtypes=ALL),
    Case("meshgrid", [sample(2, 2), sample(1, 3), sample()], lambda *x: np.meshgrid(*x, indexing="ij"), ints=[0]),
    Case("meshgrid", [sample(3)], np.meshgrid),
    Case("meshgrid", [sample(3), sample(0)], np.meshgrid),
    Refusal("meshgrid", [sample(2), np.arange(2)], "float64.*int64"),
    Refusal("meshgrid", [sample()] * 33, "rank 33"),
    Gradient("tile_bp", [sample(2, 1, 3), DY], ints=[2, 3, 1]),
    Gradient("tile_bp", [sample(2, 3), np.array([1, 1]), DY]),
    Case("tile_bp", [sample(2), sample(6)], lambda _, dy: dy.reshape(3, 2).sum(0), ints=[3], ulps=2, scale=9),
    Refusal("tile_bp", [sample(2), sample(5)], r"result has shape \[6\]", ints=[3]),
    Case("tile_to_shape", [sample(2, 1)], lambda x: np.tile(x, (3, 2, 5)), ints=[3, 4, 5]),
    Refusal("tile_to_shape", [sample(2)], r"do not fill shape \[3\]", ints=[3]),
    Gradient("tile_to_shape_bp", [sample(2, 1), DY], ints=[3, 2, 5]),
    Case("broadcast_to", [sample(3, 1), np.array([2, 3, 4])], np.broadcast_to, dtypes=ALL),
    Case("broadcast_to", [sample(1), np.array([2, 0])], np.broadcast_to),
    Refusal("broadcast_to", [sample(3), np.array([2])], "does not broadcast"),
]
