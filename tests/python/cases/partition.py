import numpy as np

from abi import NUMBERS
from layouts import sample
from named import Case, Dy, Gradient, Refusal

IDS = np.array([2, 0, 2, 2, 0, 1], "i4")


def parts(count):
    return lambda x, ids: [x[ids == part] for part in range(count)]


def stitched(first, second, values, more):
    result = np.zeros((max(first.max(), second.max()) + 1, *values.shape[first.ndim :]), values.dtype)
    result[first], result[second] = values, more
    return result


CASES = [
    Case("dynamic_partition", [sample(6, 2), IDS], parts(3), ints=[3], dtypes=NUMBERS),
    Case("dynamic_partition", [sample(2, 3), IDS.reshape(2, 3)], parts(4), ints=[4]),
    Refusal("dynamic_partition", [sample(6), IDS], "index 2 .*size 2", ints=[2]),
    Refusal("dynamic_partition", [sample(5), IDS], "must start with", ints=[3]),
    Gradient("dynamic_partition_bp", [sample(6, 2), IDS, Dy(0), Dy(1), Dy(2)], ints=[3], of=[0, None]),
    Refusal("dynamic_partition_bp", [sample(6), IDS, sample(2)], "3 parts", ints=[3]),
    Case(
        "dynamic_stitch",
        [np.array([3, 0]), np.array([1, 2]), sample(2, 3), sample(2, 3, seed=1)],
        stitched,
        dtypes=NUMBERS,
    ),
    Case("dynamic_stitch", [np.array([[5, 0], [1, 2]]), np.array(0), sample(2, 2, 3), sample(3)], stitched),
    Refusal("dynamic_stitch", [np.array([-1]), sample(1)], "index -1"),
    Refusal("dynamic_stitch", [np.array([0]), np.array([1]), sample(1, 2), sample(1, 3)], r"\[2\] and \[3\]"),
    Refusal("dynamic_stitch", [np.array([0]), sample(1), sample(1)], "not pairs"),
]
