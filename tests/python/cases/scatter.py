import numpy as np

from abi import NUMBERS
from layouts import computed_in, sample
from named import Case, Refusal

ROWS, COORDINATES = np.array([3, 0, 3]), np.array([[1, 2], [0, 0], [1, 2]], "i4")


def combined(function, coordinates=False):
    def expect(x, indices, updates):
        result, updates = computed_in(x), computed_in(updates)
        for place in np.ndindex(indices.shape[:-1] if coordinates else indices.shape):
            at = (*np.atleast_1d(indices[place]), ...)
            result[at] = function(result[at], updates[(*place, ...)])
        return result.astype(x.dtype)

    return expect


def replace(_, update):
    return update


def divide(value, update):
    return value / update if value.dtype.kind == "f" else np.trunc(value / update)


FUNCTIONS = {
    "add": np.add,
    "sub": np.subtract,
    "mul": np.multiply,
    "div": divide,
    "max": np.maximum,
    "min": np.minimum,
    "upd": replace,
}
ND_FUNCTIONS = {"add": np.add, "sub": np.subtract, "update": replace}

CASES = [
    *(
        Case(f"scatter_{name}", [sample(4, 3), ROWS, sample(3, 3, low=1)], combined(function), dtypes=NUMBERS)
        for name, function in FUNCTIONS.items()
    ),
    # Few enough rows to be moved on their own.
    *(
        Case(f"scatter_{name}", [sample(20, 3, 2), ROWS, sample(3, 3, 2, low=1)], combined(function), dtypes=NUMBERS)
        for name, function in FUNCTIONS.items()
    ),
    Case("scatter_nd_add", [sample(5, 4, 2), COORDINATES, sample(3, 2)], combined(np.add, True), dtypes=NUMBERS),
    Case("scatter_add", [sample(5), np.array([[4, 1], [1, 1]]), sample(2, 2)], combined(np.add)),
    Case("scatter_add", [sample(9, 40), np.arange(30) % 7, sample(30, 40)], combined(np.add)),
    Case("scatter_add", [sample(4, 3), np.array(2), sample(3)], combined(np.add)),
    Case("scatter_add", [sample(4, 3), ROWS[:0], sample(0, 3)], combined(np.add)),
    Refusal("scatter_add", [sample(3, 3), ROWS, sample(3, 3)], "index 3 .*size 3"),
    Refusal("scatter_add", [sample(4, 3), -ROWS, sample(3, 3)], "index -3"),
    Refusal("scatter_add", [sample(4, 3), ROWS, sample(3, 2)], r"shape \[3, 3\]"),
    Refusal("scatter_add", [sample(), ROWS, sample(3)], "cannot be indexed"),
    Refusal("scatter_div", [np.arange(4), ROWS, np.array([1, 0, 1])], "division by zero: element 1"),
    Case("scatter_update", [sample(4, 3), ROWS, sample(3, 3)], combined(replace)),
    Refusal("scatter_update", [sample(4, 3), sample(1, 3)], "index 4", ints=[0, 1, 1, 1, 4]),
    Refusal("scatter_update", [sample(4, 3), sample(1, 3)], "operation 7", ints=[7, 1, 1, 1, 0]),
    Refusal("scatter_update", [sample(4, 3), sample(1, 3)], "number of indices", ints=[0, 1, 1, 2, 0]),
    Refusal("scatter_update", [sample(4, 3), sample(1, 2)], r"1 slices of shape \[3\]", ints=[0, 1, 1, 1, 0]),
    *(
        Case(f"scatter_nd_{name}", [sample(2, 3, 4), COORDINATES, sample(3, 4)], combined(function, True))
        for name, function in ND_FUNCTIONS.items()
    ),
    Refusal("scatter_nd_add", [sample(2, 2), COORDINATES, sample(3)], r"index \[1, 2\]"),
    Case(
        "scatter_nd",
        [COORDINATES, sample(3), np.array([2, 3])],
        lambda at, updates, shape: combined(np.add, True)(np.zeros(shape, updates.dtype), at, updates),
        dtypes=NUMBERS,
    ),
    Refusal("scatter_nd", [COORDINATES, sample(3), np.array([2])], "along 2 axes"),
    *(
        Case(
            "compat_sparse_to_dense",
            [at, np.array([2, 3]), np.array([5.0, 6.0]), np.array(-1.0)],
            lambda *_: np.array([[6.0, -1, -1], [-1, -1, 5]]),
        )
        for at in (COORDINATES[:2], COORDINATES[:2].ravel())
    ),
    Refusal("compat_sparse_to_dense", [COORDINATES, np.array([2, 2]), sample(3)], r"index \[1, 2\]"),
    Case(
        "firas_sparse",
        [np.array([[7, 0.5, 2, 3, 7, 1], [2, 4, -1, 9, 7, 9]])],
        lambda _: np.array([[3, 1.5], [4, 0]]),
        ints=[2, 7],
        stock="sums the ids",
    ),
    Refusal("firas_sparse", [np.array([[3.0, 1]])], "id 3", ints=[2, 7]),
]
