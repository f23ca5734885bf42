import numpy as np
from scipy.sparse import csr_array

from layouts import sample
from named import Case, Refusal

STARTS, COLUMNS, VALUES = np.array([0, 2, 3, 3, 5], "i4"), np.array([1, 2, 0, 1, 3], "i4"), sample(5)
CLOSE = {"ulps": 8, "scale": 9, "dtypes": ["f4", "f8"]}


def forces(starts, columns, values, points):
    offsets = points[:, None] - points
    pulls = csr_array((values, columns, starts)).toarray() / (1 + (offsets**2).sum(-1))
    return (pulls[..., None] * offsets).sum(1)


def symmetrized(starts, columns, values):
    matrix = csr_array((values, columns, starts)).toarray()
    result = csr_array((matrix + matrix.T) / 2)
    return [result.indptr[None].astype("i4"), result.indices[None].astype("i4"), result.data[None]]


def gains(old, gradient, step):
    return np.maximum(np.where(np.sign(gradient) == np.sign(step), old * 0.8, old + 0.2), 0.01)


def contains(point, axes, answer):
    return Case(
        "cell_contains", [np.ones(3), np.full(3, 0.5), np.array(point)], lambda *_: np.bool(answer), ints=[axes]
    )


CASES = [
    Case("barnes_edge_forces", [STARTS, COLUMNS, VALUES, sample(4, 2)], forces, ints=[4], **CLOSE),
    Refusal("barnes_edge_forces", [STARTS, COLUMNS + 1, VALUES, sample(4, 2)], "a column: index 4", ints=[4]),
    Refusal("barnes_edge_forces", [STARTS[:4], COLUMNS, VALUES, sample(4, 2)], "do not bound 4 rows", ints=[4]),
    Case("barnes_symmetrized", [STARTS, COLUMNS, VALUES], symmetrized, ints=[4], **CLOSE),
    Refusal("barnes_symmetrized", [STARTS[::-1], COLUMNS, VALUES], "3 follows 5"),
    Refusal("barnes_symmetrized", [STARTS, COLUMNS, VALUES[:4]], "a row start: index 5"),
    Case("barnes_gains", [sample(4, 5), sample(4, 5, seed=1), sample(4, 5, seed=2)], gains, **CLOSE),
    Refusal("barnes_gains", [sample(4), sample(4), sample(3)], "differ in length"),
    contains([0.5, 1.5, 9], 2, True),
    contains([0.5, 1.5, 9], 3, False),
    Refusal("cell_contains", [sample(2)] * 3, "axes 3", ints=[3]),
    Case(
        "knn_mindistance",
        [np.array([-3.0, 0.5, 5]), np.zeros(3), np.ones(3)],
        lambda *_: np.float64(5),
        stock="measures from 1, and only below the box",
    ),
]
