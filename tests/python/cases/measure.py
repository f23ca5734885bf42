import numpy as np

from layouts import sample
from named import Case, Refusal


def gives(*values, dtype="i8"):
    return lambda *_: [np.array(value, dtype) for value in values]


def lists(*values):
    return [np.array(value, "i8") for value in values]


CASES = [
    Case("shape_of", [sample(2, 0, 3)], gives([2, 0, 3])),
    Case("shape_of", [sample(2, 3)], gives([2, 3], dtype="i4"), ints=[9]),
    Case("shape_of", [sample()], gives([])),
    Refusal("shape_of", [sample(2)], "float32", ints=[5]),
    Case("shapes_of", [sample(2, 3), np.arange(4)], gives([2, 3], [4])),
    Case("size", [sample(2, 3)], gives(6)),
    Case("size_at", [sample(2, 3)], gives(3), ints=[-1]),
    Refusal("size_at", [sample(2, 3)], "axis -3", ints=[-3]),
    Case("rank", [sample(2, 3)], gives(2, dtype="i4")),
    Case("broadcast_dynamic_shape", lists([2, 1, 3], [4, 1]), gives([2, 4, 3])),
    Case("broadcast_dynamic_shape", lists([1, 0], [5, 1]), gives([5, 0])),
    Refusal("broadcast_dynamic_shape", lists([2], [3]), "do not broadcast"),
    Case("broadcastgradientargs", lists([2, 1, 3], [4, 1]), gives([1], [0, 2])),
    Case("broadcastgradientargs", lists([2, 1], [2, 1]), gives([], [])),
    Case("evaluate_reduction_shape", lists([2, 3, 4], [0, -1]), gives([3])),
    Case("evaluate_reduction_shape", lists([2, 3, 4], [1]), gives([2, 1, 4]), bools=[True]),
    Case("evaluate_reduction_shape", lists([2, 3], [0]), gives([1, 3]), bools=[False, True]),
    Case("evaluate_reduction_shape", lists([2, 3], [1]), gives([2, 1]), bools=[False, True]),
    Refusal("evaluate_reduction_shape", lists([2, 3], [2]), "axis 2"),
]
