import numpy as np

from abi import FLOATS, NUMBERS
from layouts import computed_in, sample
from named import DY, Case, Gradient, Refusal

SORTED, UNSORTED = np.array([0, 0, 0, 2, 3, 3]), np.array([3, 0, 2, 0, 3, 0], "i4")
FOLDS = {
    "sum": lambda rows: rows.sum(0),
    "prod": lambda rows: rows.prod(0),
    "max": lambda rows: rows.max(0),
    "min": lambda rows: rows.min(0),
    "mean": lambda rows: rows.mean(0),
    "sqrt_n": lambda rows: rows.sum(0) / np.sqrt(len(rows)),
}


def reduced(name, count, empty=None):
    def expect(x, ids, *_):
        result = np.full((count, *x.shape[ids.ndim :]), (name == "prod") if empty is None else empty, x.dtype)
        for segment in np.unique(ids[ids >= 0]):
            result[segment] = np.asarray(FOLDS[name](computed_in(x)[ids == segment])).astype(x.dtype)
        return result

    return expect


def cases(op, name, ids, ints):
    """Unsorted extremes have no empty segment here."""
    dtypes, close = FLOATS if name in ("mean", "sqrt_n") else NUMBERS, {"ulps": 4, "scale": 9}
    yield Case(op, [sample(6, 3), ids], reduced(name, ids.max() + 1), ints=ints, dtypes=dtypes, **close)
    yield Case(op, [sample(6), ids], reduced(name, ids.max() + 1), ints=ints, **close)
    stock = "leaves the ids unwritten" if ints or name == "sum" else ""
    yield Gradient(f"{op}_bp", [sample(6, 2), ids, DY], ints=ints, of=[0, None], stock=stock)


FULL = np.array([2, 0, 1, 0, 2, 0])
GREATEST = np.finfo("f8").max

CASES = [
    *(case for name in list(FOLDS)[:5] for case in cases(f"segment_{name}", name, SORTED, [])),
    *(
        case
        for name in ("sum", "prod", "mean", "sqrt_n")
        for case in cases(f"unsorted_segment_{name}", name, UNSORTED, [4])
    ),
    *(case for name in ("max", "min") for case in cases(f"unsorted_segment_{name}", name, FULL, [3])),
    Case("unsorted_segment_max", [sample(6, 2), UNSORTED, np.array(5)], reduced("max", 5, -GREATEST)),
    Case("unsorted_segment_min", [sample(6), UNSORTED], reduced("min", 5, GREATEST), ints=[5]),
    Case(
        "unsorted_segment_sum", [sample(2, 3, 40), UNSORTED.reshape(2, 3)], reduced("sum", 4), ints=[4], ulps=4, scale=9
    ),
    *(
        Case(f"unsorted_segment_{name}", [sample(6, 2), FULL - 1], reduced(name, 2), ints=[2], ulps=4, scale=9)
        for name in FOLDS
    ),
    *(
        Gradient(
            f"unsorted_segment_{name}_bp",
            [sample(6), FULL - 1, DY],
            ints=[2],
            of=[0, None],
            stock="leaves the ids unwritten",
        )
        for name in FOLDS
    ),
    Case("segment_sum", [sample(0, 2), SORTED[:0]], reduced("sum", 0)),
    Case(
        "segment_max_bp",
        [np.array([1.0, 3, 3]), SORTED[:3], np.array([5.0])],
        lambda _, ids, __: [np.array([0.0, 5, 5]), ids],
    ),
    Gradient("segment_prod_bp", [np.array([2.0, 0, 3, 4, 0, 0]), SORTED, DY], of=[0, None], stock="gives NaN at zeros"),
    Refusal("segment_sum", [sample(6), UNSORTED], "0 follows 3"),
    Refusal("segment_sum", [sample(6), SORTED - 1], "index -1"),
    Refusal("segment_sum", [sample(5), SORTED], "an id for each row"),
    Refusal("unsorted_segment_sum", [sample(6), UNSORTED], "index 3 .*size 3", ints=[3]),
    Refusal("unsorted_segment_sum", [sample(6), UNSORTED], "-1 is negative", ints=[-1]),
    Refusal("segment_sum_bp", [sample(6, 2), SORTED, sample(4, 3)], r"result has shape \[4, 2\]"),
    Refusal("segment_sum_bp", [sample(6, 2), SORTED, sample(3, 2)], "index 3"),
]
