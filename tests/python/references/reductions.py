"""The reductions by family and ND4J's names. Each gets its inputs as matrices with one slice in each row."""

import numpy as np

from .elementwise import Reference as R
from .elementwise import condition, is_float


def real(x):
    return x.astype(np.longdouble)


def total(x):
    return real(x).sum(1) if is_float(x) else x.sum(1, dtype="u8" if x.dtype.kind == "u" else "i8")


def product(x):
    return real(x).prod(1) if is_float(x) else x.prod(1, dtype="u8" if x.dtype.kind == "u" else "i8")


def greatest(x):
    return np.fmax.reduce(x, 1)


def least(x):
    return np.fmin.reduce(x, 1)


def unless_leading_nan(x, result):
    return np.where(np.isnan(x[:, 0]), x[:, 0], result)


def position(x, best):
    return (x == best(x)[:, None]).argmax(1)


def first(passes):
    return np.where(passes.any(1), passes.argmax(1), -1)


def last(passes):
    return np.where(passes.any(1), passes.shape[1] - 1 - passes[:, ::-1].argmax(1), -1)


def benchmark(x):
    x, pi, e = x.astype("f4"), np.float32(np.pi), np.float32(np.e)
    return x * x * x + np.log(x) * np.sin(x) * np.sqrt(pi / x) / np.tanh(e * pi * x) - np.arctan(e / x)


def benchmark_sum(x):
    return real(benchmark(x) if is_float(x) else np.trunc(benchmark(x))).sum(1)


def entropy(x):
    return -np.where(x == 0, 0, real(x) * np.log(real(x))).sum(1)


def cosine(x, y):
    return (real(x) * y).sum(1) / np.sqrt((real(x) ** 2).sum(1) * (real(y) ** 2).sum(1))


def disagreements(x, y, eps):
    gap, scale = abs(real(x) - real(y)), np.maximum(abs(real(x)), abs(real(y)))
    return (~((x == y) | (np.isfinite(gap) & ((gap <= eps) | (gap <= eps * scale))))).sum(1)


def jaccard(x, y):
    return 1 - real(np.where(x < y, x, y)).sum(1) / real(np.where(x > y, x, y)).sum(1)


def variance(x):
    return real(x).var(1, ddof=x.shape[1] > 1)


def summed(function, params=(), scale=100.0):
    return R(function, params, ulps=8, scale=scale)


REDUCTIONS = {
    "reduce_float": {
        "Mean": summed(lambda x: real(x).mean(1), scale=1),
        "AMean": summed(lambda x: abs(real(x)).mean(1), scale=0),
        "Norm1": summed(lambda x: abs(real(x)).sum(1), scale=0),
        "Norm2": summed(lambda x: np.sqrt((real(x) ** 2).sum(1)), scale=0),
        "NormFrobenius": summed(lambda x: np.sqrt((real(x) ** 2).sum(1)), scale=0),
        "SquaredNorm": summed(lambda x: (real(x) ** 2).sum(1), scale=0),
        "NormMax": R(lambda x: greatest(abs(real(x)))),
        "NormP": summed(lambda x, p: (abs(real(x)) ** p).sum(1) ** (1 / real(p)), (3,), scale=0),
        "Entropy": summed(entropy, scale=1),
        "LogEntropy": summed(lambda x: np.log(entropy(x)), scale=1),
        "ShannonEntropy": summed(lambda x: entropy(x) / np.log(np.longdouble(2)), scale=1),
        # The terms are float32, whatever the dtype.
        "ReduceFloatBenchmarkOp": R(lambda x: real(benchmark(x)).mean(1), ulps=-1),
    },
    "reduce_same": {
        "Sum": summed(total, scale=1000),
        "ASum": summed(lambda x: total(abs(x)), scale=0),
        "Prod": R(product, ulps=64, specials=False),
        "Max": R(greatest),
        "Min": R(least),
        "AMax": R(lambda x: unless_leading_nan(x, greatest(abs(x)))),
        "AMin": R(lambda x: unless_leading_nan(x, least(abs(x)))),
        "ReduceSameBenchmarkOp": R(benchmark_sum, ulps=-1),
    },
    "reduce_bool": {
        "Any": R(lambda x: x.any(1)),
        "All": R(lambda x: x.all(1)),
        "IsFinite": R(lambda x: np.isfinite(x).all(1)),
        "IsInfOrNan": R(lambda x: ~np.isfinite(x).all(1)),
        "IsNan": R(lambda x: np.isnan(x).any(1)),
        "IsInf": R(lambda x: np.isinf(x).any(1)),
        "IsPositive": R(lambda x: (x > 0).any(1)),
        "IsNegative": R(lambda x: (x < 0).any(1)),
    },
    "reduce_long": {
        "CountNonZero": R(lambda x: (x != 0).sum(1)),
        "CountZero": R(lambda x: (x == 0).sum(1)),
        "MatchCondition": R(lambda x, *params: condition(x, *params).sum(1), (2, 1, 0)),
    },
    "index_reduce": {
        "IndexMax": R(lambda x: position(x, greatest)),
        "IndexMin": R(lambda x: position(x, least)),
        "IndexAbsoluteMax": R(lambda x: position(abs(x), greatest)),
        "IndexAbsoluteMin": R(lambda x: position(abs(x), least)),
        "FirstIndex": R(lambda x, *params: first(condition(x, *params)), (7, 0, 3)),
        "LastIndex": R(lambda x, *params: last(condition(x, *params)), (7, 0, 3)),
    },
    "summary_stats": {
        "SummaryStatsVariance": R(variance, ulps=64),
        "SummaryStatsStandardDeviation": R(lambda x: np.sqrt(variance(x)), ulps=64),
    },
    "reduce3": {
        "ManhattanDistance": summed(lambda x, y: abs(real(x) - real(y)).sum(1), scale=0),
        "EuclideanDistance": summed(lambda x, y: np.sqrt(((real(x) - real(y)) ** 2).sum(1)), scale=0),
        "CosineSimilarity": summed(cosine, scale=1),
        "CosineDistance": summed(lambda x, y: 1 - cosine(x, y), scale=1),
        "Dot": summed(lambda x, y: (real(x) * y).sum(1), scale=1000),
        "EqualsWithEps": R(disagreements, (0.5,)),
        "JaccardDistance": R(jaccard, ulps=500, scale=1),
        "SimpleHammingDistance": R(lambda x, y: (x != y).mean(1)),
    },
}
