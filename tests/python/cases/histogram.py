import numpy as np

from layouts import sample
from named import Case, Refusal

VALUES, PREDICTIONS = np.array([1, 4, 1, 0, 2], "i4"), np.array([1, 2, 1, 3, 2], "i4")


def confusion(classes, dtype):
    def expect(labels, predictions, weights=None):
        return np.bincount(labels * classes + predictions, weights, classes**2).reshape(classes, -1).astype(dtype)

    return expect


CASES = [
    Case("histogram", [sample(20, 30)], lambda x: np.histogram(x, 7)[0], ints=[7], dtypes=["f4", "f8"]),
    Case("histogram", [np.arange(11)], lambda _: np.array([3, 2, 3, 3]), ints=[4], stock="truncates the width"),
    Case(
        "histogram",
        [2**63 + np.arange(4, dtype="u8")],
        lambda _: np.array([1, 1, 2]),
        ints=[3],
        stock="computes in float64",
    ),
    Case("histogram", [np.ones(5)], lambda _: np.array([5, 0]), ints=[2]),
    Case("histogram", [np.array([1, np.nan, 2])], lambda _: np.array([2, 1]), ints=[2]),
    Case("histogram", [sample(0)], lambda _: np.array([0, 0]), ints=[2]),
    Refusal("histogram", [sample(3)], "bins 0", ints=[0]),
    Case(
        "histogram_fixed_width",
        [sample(20, 30), np.array([-4.0, 6.0]), np.array(5)],
        lambda x, edges, _: np.histogram(x.clip(*edges), 5, edges)[0],
        dtypes=["f4", "f8"],
    ),
    Case("histogram_fixed_width", [np.arange(-2, 9), np.array([0, 6])], lambda *_: np.array([4, 2, 5]), ints=[3]),
    Refusal("histogram_fixed_width", [sample(3), np.array([1.0, 1.0])], "from 1 to 1 is empty"),
    Case("bincount", [VALUES], lambda x: np.bincount(x).astype("i4")),
    Case("bincount", [VALUES, sample(5)], lambda x, weights: np.bincount(x, weights, 7), ints=[7]),
    Case("bincount", [VALUES], lambda x: np.bincount(x)[:2], ints=[0, 2, 10]),
    Case(
        "bincount", [VALUES, np.array(6, "i4"), np.array(6, "i4")], lambda x, *_: np.bincount(x, None, 6).astype("i4")
    ),
    Case("bincount", [VALUES, sample(5), np.array(0), np.array(3)], lambda x, weights, *_: np.bincount(x, weights)[:3]),
    Refusal("bincount", [-VALUES], "-1 is negative"),
    Refusal("bincount", [VALUES, sample(4)], "a weight for each"),
    Case("confusion_matrix", [VALUES, PREDICTIONS], confusion(5, "i8")),
    Case("confusion_matrix", [VALUES, PREDICTIONS, sample(5)], confusion(6, "f8"), ints=[6], dargs=["f8"]),
    Refusal("confusion_matrix", [VALUES, PREDICTIONS], "a label: index 4", ints=[4]),
    Refusal("confusion_matrix", [VALUES, PREDICTIONS[:3]], "differ in length"),
]
