import numpy as np

from abi import ALL, Nothing
from layouts import sample
from named import Case, Refusal

INDICES = np.array([[2, 0, 2], [1, 1, 0]], "i4")
MANY = np.random.default_rng(0).integers(0, 70, 300)

CASES = [
    *(
        Case("gather", [sample(3, 4, 5), INDICES], lambda x, i, axis=axis: x.take(i, axis), ints=[axis], dtypes=ALL)
        for axis in (0, 1, -1)
    ),
    Case("gather", [sample(70), MANY], np.take),
    Case("gather", [sample(70, 90), MANY], lambda x, i: x[i]),
    Case("gather", [sample(9, 70), MANY.astype("u1"), np.array(1)], lambda x, i, _: x[:, i]),
    Case("gather", [sample(3, 4), np.array([2, 0], "f4")], lambda x, _: x[[2, 0]]),
    Case("gather", [sample(3, 4), np.array(2)], lambda x, _: x[2]),
    Case("gather", [sample(3, 4)], lambda x: x[:, 3], ints=[1, 3]),
    Case("gather", [sample(3, 4)], lambda x: x[:, [3, 0]], ints=[1, 3, 0]),
    Case("gather", [sample(3, 4), Nothing("i4")], lambda x, _: x[:0]),
    Case("gather", [sample(3, 0), INDICES], lambda x, i: x[i]),
    Refusal("gather", [sample(2, 3), INDICES], "index 2 .* size 2"),
    Refusal("gather", [sample(2, 0), INDICES], "index 2 .* size 2"),
    Refusal("gather", [sample(0, 3), np.array([0])], "index 0 .* size 0"),
    Refusal("gather", [sample(2, 3), np.array([0, -1])], r"index -1 \(at position 1\)"),
    Refusal("gather", [sample(2, 3), np.array([-(2**63)])], "out of range"),
    Refusal("gather", [sample(2, 3), np.array([np.nan])], "NaN"),
    Refusal("gather", [sample(2, 3), INDICES], "axis 2", ints=[2]),
    Refusal("gather", [sample(2, 3)], "indices are missing", ints=[0]),
    Case(
        "gather_nd",
        [sample(2, 3, 4), np.array([[[1, 2], [0, 1]]])],
        lambda x, at: x[at[..., 0], at[..., 1]],
        dtypes=ALL,
    ),
    Case("gather_nd", [sample(2, 3), np.array([1, 2])], lambda x, _: x[1, 2]),
    Refusal("gather_nd", [sample(2, 3), np.array([[0, 3]])], r"index \[0, 3\]"),
    Case("embedding_lookup", [sample(5, 3), np.array([4, 0, 4])], lambda x, rows: x[rows], ints=[0]),
    Case(
        "embedding_lookup",
        [sample(2, 2), sample(2, 2, seed=1), np.array([1, 0])],
        lambda x, y, _: np.stack([y, x]),
        ints=[0],
    ),
    Refusal("embedding_lookup", [sample(5, 3), np.array([5])], "index 5", ints=[0]),
    Case("invert_permutation", [np.array([2, 0, 3, 1], "i4")], lambda x: np.argsort(x).astype("i4")),
    Refusal("invert_permutation", [np.array([1, 1])], "index 1 comes twice"),
]
