import numpy as np

from abi import FLOATS
from layouts import sample
from named import DY, Call, Case, Gradient, Refusal
from references.layers import wide

X = sample(3, 4, 5, 6)
CLOSE = {"ulps": 16, "scale": 30}


def along(axes, vector, x=X):
    return vector.reshape([size if axis in np.mod(axes, x.ndim) else 1 for axis, size in enumerate(x.shape)])


def batch_norm(axes, scaled, shifted, **options):
    others = tuple(set(range(X.ndim)) - set(np.mod(axes or [-1], X.ndim)))
    shape = X.mean(others, keepdims=len(axes) > 1).shape
    inputs = [X, sample(*shape), sample(*shape, low=1), *(sample(*shape, seed=k + 1) for k in range(scaled + shifted))]
    arguments = {"ints": [scaled, shifted, *axes], "floats": [0.125]}

    def expect(x, *parameters):
        mean, variance, *rest = (along(axes or [-1], values) for values in parameters)
        return (x - mean) / np.sqrt(variance + 0.125) * (rest[0] if scaled else 1) + (rest[-1] if shifted else 0)

    def moments(x):
        return [x.mean(others).reshape(shape), x.var(others).reshape(shape)]

    def training(x, _mean, _variance, *rest):
        return Call("batchnorm", [x, *moments(x), *rest], **arguments).results()

    yield Case("batchnorm", inputs, wide(expect), **arguments | CLOSE | options)
    yield Gradient("batchnorm_bp", [X, *moments(X), *inputs[3:], DY], forward=training, **arguments)


def fused(channels_first, training):
    axis = 1 if channels_first else 3
    others, count = tuple({0, 1, 2, 3} - {axis}), X.shape[axis]

    def expect(x, scale, offset, *moments):
        mean, variance = moments or (x.mean(others), x.var(others))
        y = (x - along([axis], mean)) * along([axis], scale / np.sqrt(variance + 1e-3)) + along([axis], offset)
        return [y, mean * training, x.var(others, ddof=1) * training]

    inputs = [X, *(sample(count, low=1, seed=k) for k in range(2 if training else 4))]
    return Case("fused_batch_norm", inputs, wide(expect), ints=[channels_first, training], dtypes=["f4"], **CLOSE)


def standardised(x, axes):
    return (x - x.mean(axes, keepdims=True)) / x.std(axes, keepdims=True)


def layer_norm(axes, channels_first, biased, **options):
    axis = [1 if channels_first else -1]
    inputs = [X, *(sample(X.shape[axis[0]], seed=k) for k in range(1 + biased))]

    def expect(x, gain, *bias):
        return standardised(x, axes) * along(axis, gain) + sum(along(axis, values) for values in bias)

    yield Case("layer_norm", inputs, wide(expect), ints=axes, bools=[channels_first], **CLOSE | options)
    yield Gradient("layer_norm_bp", [*inputs, DY], ints=axes, bools=[channels_first])


def response(radius, **options):
    def expect(x):
        near = np.abs(np.subtract.outer(*[np.arange(x.shape[-1])] * 2)) <= radius
        return x / (2 + 0.25 * (x * x) @ near) ** 0.75

    yield Case("lrn", [X], wide(expect), ints=[radius], floats=[2, 0.25, 0.75], ulps=8, **options)
    yield Gradient("lrn_bp", [X[:1], DY], ints=[radius], floats=[2, 0.25, 0.75], stock="is not the gradient")


MOMENTS = [X, sample(6), sample(6, low=1)]

CASES = [
    *batch_norm([1], 1, 1, dtypes=FLOATS),
    *batch_norm([], 0, 1),
    *batch_norm([0], 1, 0),
    *batch_norm([1, 3], 0, 0),
    *batch_norm([1, 2, 3], 1, 1),
    Case("batchnorm", [X[:0], *MOMENTS[1:]], lambda x, *_: x, ints=[0, 0], floats=[0]),
    *(fused(channels_first, training) for channels_first in (0, 1) for training in (0, 1)),
    Case("standardize", [X], wide(lambda x: standardised(x, (1, 3))), ints=[1, -1], dtypes=FLOATS, **CLOSE),
    Case("standardize", [X, np.array([2])], lambda x, _: standardised(x, 2), **CLOSE),
    Case("standardize", [np.full((2, 3), 0.1)], np.zeros_like, ints=[1], stock="divides rounding errors by 0"),
    Case("standardize", [X[:, :0]], lambda x: x, ints=[1]),
    Case("standardize_bp", [np.ones((2, 3)), sample(2, 3)], lambda x, _: x * 0, ints=[1]),
    Gradient("standardize_bp", [X, DY], ints=[0, 2]),
    Gradient("standardize_bp", [X, np.array([3]), DY]),
    *layer_norm((1,), True, True, dtypes=FLOATS),
    *layer_norm((1, 2, 3), True, False),
    *layer_norm((1, 2), False, True),
    *response(1, dtypes=FLOATS),
    *response(9),
    Refusal("batchnorm", MOMENTS, "mean must be a vector of 4", ints=[0, 0, 1], floats=[0]),
    Refusal("batchnorm", MOMENTS, "input 3 is missing", ints=[1, 0], floats=[0]),
    Refusal("batchnorm", MOMENTS, "axis 4", ints=[0, 0, 4], floats=[0]),
    Refusal("batchnorm_bp", [*MOMENTS, X[0]], "dy must have shape", ints=[0, 0], floats=[0]),
    Refusal("fused_batch_norm", MOMENTS, "input 3 is missing", ints=[0, 0]),
    Refusal("layer_norm", MOMENTS, "gain must be a vector of 4", ints=[1]),
    Refusal("standardize", [X.astype("i4")], "floating", ints=[1]),
    Refusal("lrn", [X], "radius -1", ints=[-1], floats=[1, 1, 1]),
]
