import itertools

import numpy as np
from scipy import special

from abi import FLOATS, INTEGERS, NUMBERS
from layouts import in_float64, sample
from named import DY, Case, Gradient, Refusal

X = sample(3, 4, 5) / 4
REDUCTIONS = {
    "sum": np.sum,
    "prod": np.prod,
    "max": np.max,
    "min": np.min,
    "mean": np.mean,
    "norm1": lambda x, **how: np.sum(abs(x), **how),
    "norm2": lambda x, **how: np.sqrt(np.sum(x * x, **how)),
    "sqnorm": lambda x, **how: np.sum(x * x, **how),
    "norm_max": lambda x, **how: np.max(abs(x), **how),
    "variance": np.var,
    "stdev": np.std,
    "logsumexp": special.logsumexp,
}
CLOSE = {"ulps": 16, "scale": 1}


def reduction_cases(op, function):
    return [
        Case(op, [X], in_float64(function), **CLOSE),
        Case(op, [X], in_float64(lambda x: function(x, axis=1)), ints=[1], dtypes=FLOATS, **CLOSE),
        Case(
            op,
            [X, np.array([-1, 0])],
            lambda x, _: function(x, axis=(0, 2), keepdims=True),
            floats=[1],
            **CLOSE,
            stock="loses the kept axes" * (op == "reduce_logsumexp"),
        ),
        Refusal(op, [X], "axis 3", ints=[3]),
    ]


def gradient_cases(op):
    return [
        Gradient(op, [X[0], DY]),
        Gradient(op, [X, DY], ints=[1], bools=[False, True]),
        Gradient(op, [X, DY, np.array([0, -1])], bools=[True]),
        Case(op, [sample(0, 3), sample(3)], lambda x, _: x, ints=[0]),
        Refusal(op, [X, sample(7)], r"\[3, 1, 5\].*\[7\]", ints=[1]),
    ]


def scanned(function, axes, exclusive, reverse):
    def expect(x):
        moved = np.moveaxis(x, axes, range(-len(axes), 0))
        rows = moved.reshape(*moved.shape[: -len(axes)], -1)[..., :: -1 if reverse else 1]
        totals = function.accumulate(np.insert(rows, 0, function.identity, -1), -1, dtype=x.dtype)
        totals = (totals[..., :-1] if exclusive else totals[..., 1:])[..., :: -1 if reverse else 1]
        return np.moveaxis(totals.reshape(moved.shape), range(-len(axes), 0), axes)

    return in_float64(expect)


def scan_cases(op, function, unsound=""):
    zeros = np.where(abs(X) < 0.3, 0, X)
    for axes, *flags in itertools.product([[0], [1], [-1], [0, 2]], (0, 1), (0, 1)):
        yield Case(op, [X], scanned(function, axes, *flags), ints=flags + axes, dtypes=FLOATS, **CLOSE)
        yield Gradient(f"{op}_bp", [zeros, DY], ints=flags + axes, stock=unsound)
    yield Case(op, [X * 4], scanned(function, [1], 0, 0), ints=[0, 0, 1], dtypes=INTEGERS)
    yield Case(op, [X], scanned(function, [0, 1, 2], 0, 0), ints=[0, 0], **CLOSE)
    yield Case(op, [X, np.array(1)], lambda x, _: function.accumulate(x, 1), ints=[0, 0], **CLOSE)
    yield Case(op, [sample(0, 2)], np.copy, ints=[0, 0, 1])
    yield Gradient(f"{op}_bp", [X, np.array([1]), DY], ints=[0, 0], of=[0, None], stock=unsound)
    yield Gradient(f"{op}_bp", [X, DY, np.array([1])], ints=[0, 0], of=[0, None], stock=unsound)
    yield Refusal(op, [X], "axis 3", ints=[0, 0, 3])


def clipped(limit, axis=None):
    return in_float64(lambda x: x * np.minimum(1, limit / np.sqrt((x * x).sum(axis, keepdims=True))))


def clipped_jointly(*inputs):
    norm = np.sqrt(sum((x * x).sum() for x in inputs))
    return [*(x * min(1, 2 / norm) for x in inputs), norm]


def statistics(x, axes):
    sums = x.sum(tuple(axes))
    return [np.array(x.size / sums.size), sums, (x * x).sum(tuple(axes))]


def percentile(percent, method):
    return in_float64(lambda x: np.percentile(x, percent, (0, 2), method=method))


def differing_bits(x, y):
    return np.unpackbits((x ^ y).view("u1")).sum(dtype="i8")


COMPARISONS = {
    "eq": np.equal,
    "neq": np.not_equal,
    "gt": np.greater,
    "gte": np.greater_equal,
    "lt": np.less,
    "lte": np.less_equal,
}
SEQUENCES = [X, np.arange(6).reshape(2, 3), np.arange(6) // 2, sample(), sample(0)]
CASES = [
    *[case for name, function in REDUCTIONS.items() for case in reduction_cases(f"reduce_{name}", function)],
    *[case for name in REDUCTIONS if name != "logsumexp" for case in gradient_cases(f"reduce_{name}_bp")],
    Case("reduce_sum", [X * 4], lambda x: x.sum(1, x.dtype, keepdims=True), ints=[1], bools=[True], dtypes=INTEGERS),
    Case("reduce_sum", [sample(0, 3)], lambda x: x.sum(0), ints=[0]),
    Case("reduce_variance", [X], lambda x: x.var(2, ddof=1), ints=[2], bools=[False, True], **CLOSE),
    Case(
        "reduce_logsumexp",
        [np.array([[1e3, 1e3], [-1e3, -np.inf]])],
        lambda x: special.logsumexp(x, 1),
        ints=[1],
        stock="underflows",
    ),
    Gradient("reduce_prod_bp", [np.array([[0.0, 2, 3], [0, 0, 4]]), DY], ints=[1], stock="NaN"),
    Case("reduce_max_bp", [np.array([1.0, 3, 3]), np.array(5.0)], lambda *_: np.array([0.0, 5, 0])),
    Case("reduce_norm2_bp", [np.zeros(3), np.array(5.0)], lambda x, _: x, stock="NaN"),
    Gradient("reduce_dot_bp", [X, X[::-1] + 1, DY], ints=[1], forward=lambda x, y: [(x * y).sum(1)]),
    Refusal("reduce_dot_bp", [X, X[0], sample()], "differ in shape"),
    Case("argamax", [X * 4], lambda x: np.argmax(abs(x), 1), ints=[1], dtypes=NUMBERS),
    Case("argamin", [X * 4], lambda x: np.argmin(abs(x), 1), ints=[1], dtypes=NUMBERS, stock="often gives 0"),
    *scan_cases("cumsum", np.add),
    *scan_cases("cumprod", np.multiply, "not the gradient"),
    Case("clipbynorm", [X], clipped(2), floats=[2], dtypes=FLOATS, **CLOSE),
    Case("clipbynorm", [X], clipped(2.5, 1), floats=[2.5], ints=[1], **CLOSE),
    Case("clipbynorm", [X, np.array(2.5), np.array([1])], lambda x, *_: clipped(2.5, 1)(x), **CLOSE),
    Case("clipbyavgnorm", [X], clipped(2.5, 2), floats=[0.5], ints=[2], dtypes=FLOATS, **CLOSE),
    Case("clipbyavgnorm", [X, np.array(0.5)], lambda x, _: clipped(2.5, 2)(x), ints=[2], **CLOSE),
    Gradient("clipbynorm_bp", [X, DY], floats=[2.5], ints=[1], stock="not the gradient"),
    Gradient("clipbyavgnorm_bp", [X, DY], floats=[0.5], ints=[2], stock="not the gradient"),
    Refusal("clipbynorm", [X], "-1", floats=[-1]),
    Case("clip_by_global_norm", [X, sample(3)], in_float64(clipped_jointly), floats=[2], dtypes=FLOATS, **CLOSE),
    Case("moments", [X], in_float64(lambda x: [x.mean(1), x.var(1)]), ints=[1], dtypes=FLOATS, **CLOSE),
    Case("moments", [X, np.array([0])], lambda x, _: [x.mean(0)[None], x.var(0)[None]], bools=[True], **CLOSE),
    Case("sufficient_statistics", [X, np.array([0, 2])], in_float64(statistics), dtypes=FLOATS, **CLOSE),
    Case("sufficient_statistics", [X, np.array([1])], lambda *given: [*statistics(*given), 2.0], floats=[2], **CLOSE),
    Case(
        "sufficient_statistics",
        [X, np.array([1]), np.array(2.0)],
        lambda x, axes, shift: statistics(x - shift, axes),
        **CLOSE,
        stock="ignores the shift",
    ),
    Case("normalize_moments", statistics(X - 2, [1]), lambda *_: [X.mean(1), X.var(1)], floats=[2], **CLOSE),
    *[
        Case("percentile", [X * 4], percentile(percent, method), floats=[percent, number], ints=[0, 2], dtypes=NUMBERS)
        for percent in (0, 30, 55, 100)
        for number, method in enumerate(["lower", "higher", "nearest"])
    ],
    Case("percentile", [X], lambda x: np.median(x, 2, keepdims=True), floats=[50, 2, 1], ints=[2]),
    Refusal("percentile", [X], "101", floats=[101]),
    *[
        Case("norm", [X], lambda x, p=p: np.linalg.norm(x, p, 1), floats=[kind], ints=[1], **CLOSE)
        for kind, p in [(1, 2), (2, 1), (3, 2), (4, np.inf)]
    ],
    Refusal("norm", [X], "not 5", floats=[5]),
    Case(
        "zero_fraction",
        [np.trunc(X)],
        lambda x: np.mean(x == 0),
        dtypes=NUMBERS,
        stock="does not count minus zero",
        stock_dtypes=FLOATS[2:],
    ),
    Case("zero_fraction", [sample(0)], lambda _: np.nan),
    Case(
        "bits_hamming_distance",
        [X * 50, X[::-1] * 50],
        differing_bits,
        dtypes=INTEGERS,
        stock="counts copies of the sign",
    ),
    Refusal("bits_hamming_distance", [X, X], "integers"),
    *[
        Case(f"{name}_scalar", [np.array([1]), np.array(y)], lambda x, y, name=name: COMPARISONS[name](x[0], y))
        for name in COMPARISONS
        for y in (0.5, 1.0, 1.5)
    ],
    Refusal("eq_scalar", [X, X], "single values"),
    *[Case("is_non_decreasing", [x], lambda x: (np.diff(x.ravel()) >= 0).all()) for x in SEQUENCES],
    *[Case("is_strictly_increasing", [x], lambda x: (np.diff(x.ravel()) > 0).all()) for x in SEQUENCES],
]
