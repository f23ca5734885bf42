import numpy as np
from scipy import special

from abi import ALL, FLOATS, NUMBERS, Nothing
from layouts import in_float64, sample
from named import DY, Case, Gradient, Refusal

X, IMAGES = sample(4, 37), sample(2, 3, 4, 5)


def rational_tanh(x):
    u = 2 * x / 3
    terms = abs(u) + u**2 + 1.41645 * u**4
    return 1.7159 * np.sign(u) * terms / (1 + terms)


# The op, its floating arguments and its function.
FUNCTIONS = [
    ("identity", [], lambda x: x),
    ("relu", [0], lambda x: np.maximum(x, 0)),
    ("relu6", [0], lambda x: np.clip(x, 0, 6)),
    ("thresholdedrelu", [1.5], lambda x: np.where(x > 1.5, x, 0)),
    ("lrelu", [], lambda x: np.where(x > 0, x, x / 100)),
    ("lrelu", [0.25], lambda x: np.where(x > 0, x, x / 4)),
    ("elu", [], lambda x: np.where(x > 0, x, np.expm1(x))),
    ("elu", [0.5], lambda x: np.where(x > 0, x, np.expm1(x) / 2)),
    ("selu", [], lambda x: 1.0507009873554805 * np.where(x > 0, x, 1.6732632423543772 * np.expm1(x))),
    ("sigmoid", [], special.expit),
    ("hardsigmoid", [], lambda x: np.clip(x / 5 + 0.5, 0, 1)),
    ("tanh", [], np.tanh),
    ("hardtanh", [], lambda x: np.clip(x, -1, 1)),
    ("rationaltanh", [], rational_tanh),
    ("rectifiedtanh", [], lambda x: np.maximum(np.tanh(x), 0)),
    ("softplus", [], lambda x: np.logaddexp(x, 0)),
    ("softsign", [], lambda x: x / (1 + abs(x))),
    ("cube", [], lambda x: x**3),
]


def softmax_cases(op, function, underflow=""):
    return [
        Case(
            op,
            [X],
            in_float64(lambda x: function(x, -1)),
            dtypes=FLOATS,
            ulps=16,
            scale=op != "softmax",
            stock=underflow,
            stock_dtypes=FLOATS[2:],
        ),
        Case(
            op,
            [sample(3, 200, 2)],
            in_float64(lambda x: function(x, 1)),
            ints=[1],
            dtypes=FLOATS,
            ulps=16,
            stock=underflow,
            stock_dtypes=FLOATS[2:],
        ),
        Case(
            op, [np.array([[1000.0, 1000], [0, 1000], [-np.inf, 0]])], lambda x: function(x, 1), ulps=1, stock=underflow
        ),
        Case(op, [sample()], lambda x: function(x[None], 0)[0]),
        Case(op, [sample(0, 3)], np.copy),
        Refusal(op, [X], "axis 2", ints=[2]),
        Gradient(f"{op}_bp", [X / 4, DY]),
        Gradient(f"{op}_bp", [IMAGES / 4, DY], ints=[1]),
        Case(f"{op}_bp", [sample(2, 0), sample(2, 0)], lambda x, _: x),
    ]


def prelu(shape):
    return in_float64(lambda x, alpha: np.where(x < 0, x * alpha.reshape(shape), x))


DENSE = [sample(6, 4), sample(4, 5), sample(5)]
CASES = [
    *[
        Case(op, [X], in_float64(f), floats=t, dtypes=FLOATS, ulps=4, scale=op == "hardsigmoid")
        for op, t, f in FUNCTIONS
    ],
    *[Gradient(f"{op}_bp", [sample(3, 8) / 1.2, DY], floats=t) for op, t, _ in FUNCTIONS],
    Case("identity", [X], np.copy, dtypes=ALL),
    Case("identity", [Nothing()], lambda x: x),
    Case("identity_n", [X, np.arange(3)], lambda *inputs: inputs, dtypes=ALL),
    Case("relu", [X], lambda x: np.maximum(x, x.dtype.type(2)), floats=[2], dtypes=NUMBERS),
    Case("relu_bp", [X, sample(4, 37, seed=1)], in_float64(lambda x, dy: dy * (x > 0)), floats=[2], dtypes=FLOATS),
    Case("relu_bp", [np.array([-1.0, 0]), np.array([np.inf, np.nan])], lambda x, _: np.zeros(2)),
    Case("elu", [Nothing()], lambda x: x, stock="gives a scalar"),
    Case("elu_bp", [Nothing(), Nothing()], lambda x, _: x),
    Case("elu_bp", [abs(X), sample(1, 1, 1)], lambda x, dy: np.full_like(x, dy.item())),
    Case("elu_bp", [abs(X), sample(37, 4)], lambda x, dy: dy.reshape(x.shape)),
    Refusal("elu", [np.arange(3)], "floating"),
    Refusal("elu_bp", [sample(3), sample(4)], r"\[3\].*\[4\]"),
    *softmax_cases("softmax", special.softmax),
    *softmax_cases("log_softmax", special.log_softmax, "underflows"),
    Case("prelu", [IMAGES, sample(3, 4, 5)], prelu((3, 4, 5)), dtypes=FLOATS),
    Case("prelu", [IMAGES, sample(3)], prelu((3, 1, 1)), ints=[2, 3]),
    Case("prelu", [IMAGES, sample(3, 5)], prelu((3, 1, 5)), ints=[-1]),
    Gradient("prelu_bp", [IMAGES, sample(3, 4, 5), DY]),
    Gradient("prelu_bp", [IMAGES, sample(4), DY], ints=[1, 3]),
    Refusal("prelu", [IMAGES, sample(3)], r"\[3, 4, 5\]"),
    Refusal("prelu", [IMAGES, sample(3)], "axis 4", ints=[4]),
    Case("crelu", [X], in_float64(lambda x: np.maximum(np.hstack([x, -x]), 0)), dtypes=FLOATS),
    Gradient("crelu_bp", [IMAGES, DY]),
    Refusal("crelu", [sample()], "axis"),
    Case("biasadd", [IMAGES, sample(5)], in_float64(np.add), dtypes=FLOATS),
    Case("biasadd", [IMAGES, sample(3)], lambda x, b: x + b[:, None, None], bools=[True]),
    Gradient("biasadd_bp", [IMAGES, sample(5), DY]),
    Gradient("biasadd_bp", [IMAGES, sample(3), DY], bools=[True]),
    Refusal("biasadd", [IMAGES, sample(3)], "5 values"),
    Case("xw_plus_b", DENSE, in_float64(lambda x, w, b: x @ w + b), dtypes=FLOATS, ulps=4, scale=81),
    Case("xw_plus_b", [DENSE[0], sample(5, 4), sample(5)], lambda x, w, b: x @ w.T + b, ints=[1], ulps=4, scale=81),
    Case("relu_layer", DENSE, in_float64(lambda x, w, b: np.maximum(x @ w + b, 0)), dtypes=FLOATS, ulps=4, scale=81),
    Gradient("xw_plus_b_bp", [*DENSE, DY]),
    Gradient("xw_plus_b_bp", [DENSE[0], sample(5, 4), sample(5), DY], ints=[1]),
    Refusal("xw_plus_b", [sample(6, 3), *DENSE[1:]], "cannot multiply"),
]
