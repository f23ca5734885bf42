"""The inputs and the answer fit the dtype, but a square or a power on the way does not."""

import numpy as np

from layouts import sample
from named import Case
from references.windows import PLANAR

# The references compute on values of ordinary size, and scale the answer. Powers of two make that exact.
SCALES = [("f4", 2.0**70), ("f4", 2.0**-80), ("f4", 2.0**124), ("f8", 2.0**540), ("f8", 2.0**-570), ("f8", 2.0**1020)]
X, DY = (np.rint(sample(3, 40, seed=seed) * 64) / 64 for seed in (0, 1))
IMAGE = X.reshape(1, 2, 6, 10)
STOCK = "overflows or underflows"


def norms(x):
    return np.linalg.norm(x, axis=-1, keepdims=True)


def across(x, dy):
    """The part of `dy` at right angles to each row."""
    return dy - x * (x * dy).sum(-1, keepdims=True) / norms(x) ** 2


def pooled(p):
    windows = abs(PLANAR[1].flat_patches(IMAGE))
    return windows.max(2) * np.linalg.norm(windows / windows.max(2, keepdims=True), p, axis=2)


def pooling_gradient(p):
    return np.sign(IMAGE) * (abs(IMAGE) / pooled(p).repeat(2, 2).repeat(2, 3)) ** (p - 1)


def cases(dtype, scale):
    def case(op, inputs, *answers, size=1.0, ulps=16, **arguments):
        """`size` is that of the largest elements of the first answer."""
        given, answers = ([np.asarray(x).astype(dtype) for x in arrays] for arrays in (inputs, answers))
        return Case(op, given, lambda *_: answers, ulps=ulps, scale=size, stock=STOCK, **arguments)

    x, centred, rows = X * scale, X - X.mean(1, keepdims=True), {"ints": [1]}
    standard = centred / X.std(1, keepdims=True)
    yield case("reduce_norm2", [x[:, :2]], norms(X[:, :2])[:, 0] * scale, size=0, **rows)
    yield case("reduce_stdev", [x], X.std(1) * scale, size=0, **rows)
    yield case("reduce_mean", [abs(x)], abs(X).mean(1) * scale, size=0, **rows)
    yield case("reduce_norm2_bp", [x, DY[:, 0]], X / norms(X) * DY[:, :1], **rows)
    yield case("reduce_stdev_bp", [x, DY[:, 0]], standard / 40 * DY[:, :1], **rows)
    yield case("knn_mindistance", [x[0, :2], [0, 0], [0, 0]], norms(X[0, :2])[0] * scale, size=0)
    yield case("standardize", [x], standard, **rows)
    yield case("layer_norm", [x, DY[0]], standard * DY[0], size=9, **rows)
    gradient = across(centred, DY - DY.mean(1, keepdims=True)) / X.std(1, keepdims=True) / scale
    yield case("standardize_bp", [x, DY], gradient, size=1 / scale, **rows)
    for limit in (scale, min(scale, 1) / 1024):
        yield case("clipbynorm", [x], X / norms(X) * limit, floats=[limit], size=0, **rows)
        yield case("clipbyavgnorm", [x], X / norms(X) * limit / 2, floats=[limit / 80], size=0, **rows)
        whole = np.linalg.norm(X)
        parts = [X[:1] / whole * limit, X[1:] / whole * limit, whole * scale]
        yield case("clip_by_global_norm", [x[:1], x[1:]], *parts, floats=[limit], size=0)
    yield case("clipbynorm", [x / 1024], x / 1024, floats=[scale], size=0, **rows)
    yield case("clipbynorm_bp", [x, DY], across(X, DY) / norms(X), floats=[scale], **rows)
    yield case("clipbynorm_bp", [x / 1024, DY], DY, floats=[scale], **rows)
    for p in (2, 100):
        arguments = {"ints": [*PLANAR[1].ints(), p]}
        yield case("pnormpool2d", [IMAGE / 2 * scale], pooled(p) / 2 * scale, size=0, **arguments)
        inputs = [IMAGE * 1.75 * scale, np.ones(pooled(p).shape)]
        yield case("pnormpool2d_bp", inputs, pooling_gradient(p), floats=[1e-8], ulps=8 * p, **arguments)


# The greatest joint norms do not fit, though what they clip does.
with np.errstate(over="ignore"):
    SCALED = [case for dtype, scale in SCALES for case in cases(dtype, scale)]

CASES = [
    *SCALED,
    Case(
        "pnormpool2d",
        [IMAGE],
        lambda x: pooled(400).astype(x.dtype),
        ints=[*PLANAR[1].ints(), 400],
        ulps=8,
        dtypes=["f4", "f8"],
        stock=STOCK,
    ),
    Case("lrn", [(IMAGE * 2.0**70).astype("f4")], np.sign, ints=[0], floats=[1, 1, 0.5], ulps=2, stock=STOCK),
]
