"""The elementwise functions by ND4J's names. Each gets its inputs and constants in the dtype it is computed in."""

import math
from collections.abc import Callable, Sequence
from fractions import Fraction
from typing import NamedTuple

import numpy as np
from scipy import special


class Reference(NamedTuple):
    function: Callable
    params: Sequence[float] = ()
    # 0 demands the correctly rounded result. See `assert_matches`.
    ulps: float = 0
    scale: float = 0.0
    # Which input must not hold an integer zero.
    divisor: int | None = None
    # Whether the result for NaN and infinities is specified.
    specials: bool = True


def is_float(x):
    return x.dtype.kind == "f"


def saturated(values, dtype):
    """Floats as `dtype`, the way Java casts them."""
    if np.dtype(dtype).kind not in "iu":
        return np.asarray(values).astype(dtype)
    info = np.iinfo(dtype)
    clip = np.frompyfunc(lambda v: 0 if v != v else int(min(max(v, info.min), info.max)), 1, 1)
    return np.array(clip(np.asarray(values, float))).astype(dtype)


def exactly(function):
    """`function` on Python's unbounded integers, wrapped to the inputs' dtype."""

    def apply(*inputs):
        results = np.frompyfunc(lambda *values: function(*map(int, values)) % 2**64, len(inputs), 1)(*inputs)
        return np.array(results, "u8").astype(inputs[0].dtype)

    return apply


def wide(function):
    """`function` in float64, which integers truncate."""
    return lambda *inputs: saturated(function(*(np.asarray(x, float) for x in inputs)), inputs[0].dtype)


def condition(value, comparand, eps, mode):
    tests = [
        abs(value - comparand) <= eps,
        abs(value - comparand) > eps,
        value < comparand,
        value > comparand,
        value <= comparand,
        value >= comparand,
        abs(value) < comparand,
        abs(value) > comparand,
        np.isinf(value),
        np.isnan(value),
        value == comparand,
        value != comparand,
        abs(value) >= comparand,
        abs(value) <= comparand,
        np.isfinite(value),
        ~np.isfinite(value),
    ]
    return tests[int(mode)]


def divide(x, y):
    return x / y if is_float(x) else exactly(lambda x, y: math.trunc(Fraction(x, y)) if y else 0)(x, y)


def floor_divide(x, y):
    return np.floor(x / y) if is_float(x) else x // y


def truncate_divide(x, y):
    return np.trunc(x / y) if is_float(x) else divide(x, y)


def floor_mod(x, y):
    rest = np.fmod(x, y)
    return np.where((x < 0) == (y < 0), rest, np.fmod(rest + y, y))


def remainder(x, y):
    if not is_float(x):
        return exactly(lambda x, y: x - round(Fraction(x, y)) * y)(x, y)
    return np.vectorize(lambda x, y: math.remainder(x, y) if y and math.isfinite(x) else math.nan, [x.dtype])(x, y)


def power(x, y):
    if is_float(x):
        return wide(np.power)(x, y)
    most = np.iinfo(x.dtype).max
    return exactly(lambda x, y: pow(x, y, 2**64) if y >= 0 else math.trunc(Fraction(x) ** y) if x else most)(x, y)


def log_base(x, y):
    if is_float(x):
        return wide(lambda x, y: np.log(x) / np.log(y))(x, y)
    exact = exactly(lambda x, y: max(k for k in range(64) if y**k <= x) if x > 0 and y > 1 else 0)
    return np.where((x > 0) & (y > 1), exact(x, y), wide(lambda x, y: np.log(x) / np.log(y))(x, y))


def bitwise(function):
    def whole(x):
        return saturated(x, "i8") if is_float(x) else x

    return lambda x, y: function(whole(x), whole(y)).astype(x.dtype)


def relative_error(x, y):
    return np.where((x == 0) & (y == 0), x * 0, divide(abs(x - y), abs(x) + abs(y)))


def constant(value, x):
    return np.array(value).astype(x.dtype)


def smooth(function, params=(), ulps=4, scale=0.0, specials=True):
    return Reference(wide(function), params, ulps, scale, specials=specials)


def rational_tanh(x):
    t = abs(2 * x / 3)
    return 1.7159 * np.sign(x) * (1 - 1 / (1 + t + t**2 + 1.41645 * t**4))


def rational_tanh_slope(x):
    t = abs(2 * x / 3)
    return 1.7159 * 2 / 3 * (1 + 2 * t + 4 * 1.41645 * t**3) / (1 + t + t**2 + 1.41645 * t**4) ** 2


def precise_gelu_slope(x):
    w = 0.797885 * x + (0.0356774 * x) ** 3
    return 0.5 + 0.5 * np.tanh(w) + (0.398942 * x + (0.0535161 * x) ** 3) / np.cosh(w) ** 2


def swish_slope(x):
    return sig(x) * (1 + x * sig(-x))


def softplus(x):
    return np.logaddexp(0, x)


def stabilize(x, k):
    limit = constant(3.79297773665, x)
    return np.where(x * k > limit, limit / k, np.where(x * k < -limit, -limit / k, x))


def clip(x, low, high):
    return np.where(x > high, high, np.where(x < low, low, x))


def igamma(a, x):
    return np.where(a <= 1e-6, 0, special.gammainc(a, x))


def igammac(a, x):
    return np.where(a <= 1e-6, 1, special.gammaincc(a, x))


def poisson_loss(x, y):
    return exp(y) - where((x == 0) & np.isinf(y), 0, x * y)


def full_poisson_loss(x, y):
    return poisson_loss(x, y) + where(x == 0, 0, x * ln(x) - x + constant(0.5, x) * ln(constant(2 * np.pi, x) * x))


sig, exp, ln, where = special.expit, wide(np.exp), wide(np.log), np.where
SELU_L, SELU_A = 1.0507009873554805, 1.6732632423543772
R = Reference

UNARY = {
    "Abs": R(abs),
    "Sign": R(np.sign),
    "Ones": R(np.ones_like),
    "Neg": R(np.negative),
    "Round": R(lambda x: np.copysign(np.floor(abs(x.astype(float)) + 0.5), x) if is_float(x) else x),
    "TimesOneMinus": R(lambda x: x * (1 - x)),
    "SpecialDerivative": R(lambda x: x * (1 - x)),
    "Cube": R(lambda x: x * x * x),
    "OneMinus": R(lambda x: 1 - x),
    "Reciprocal": R(lambda x: divide(np.ones_like(x), x), divisor=0),
    "Square": R(np.square),
    "CompareAndSetTransform": R(lambda x, c, new, eps, mode: where(condition(x, c, eps, mode), new, x), (2, 7, 1, 0)),
    "Identity": R(np.copy),
    "Copy": R(np.copy),
    "Assign": R(np.copy),
    "Ceiling": R(np.ceil),
    "Floor": R(np.floor),
    "ClipByValue": R(clip, (1, 5)),
    "Sqrt": R(np.sqrt),
    "RSqrt": R(lambda x: 1 / np.sqrt(x)),
    "ScaledTanh": smooth(lambda x, a, b: a * np.tanh(b * x), (1.75, 0.5)),
    "Affine": R(lambda x, a, b: a * x + b, (1.5, -2)),
    "TanhDerivative": smooth(lambda x: 1 / np.cosh(x) ** 2, ulps=6),
    "HardTanhDerivative": R(lambda x: abs(x) <= 1),
    "SigmoidDerivative": smooth(lambda x: sig(x) * sig(-x), ulps=6),
    "SoftSignDerivative": smooth(lambda x: 1 / (1 + abs(x)) ** 2),
    "TanDerivative": smooth(lambda x: 1 / np.cos(x) ** 2),
    "SELUDerivative": smooth(lambda x: where(x > 0, SELU_L, SELU_L * SELU_A * np.exp(x))),
    "HardSigmoidDerivative": R(lambda x: where(abs(x) > 2.5, 0, constant(0.2, x))),
    "RationalTanhDerivative": smooth(rational_tanh_slope, ulps=12, specials=False),
    "RectifiedTanhDerivative": smooth(lambda x: where(x > 0, 1 / np.cosh(x) ** 2, 0), ulps=6),
    "SwishDerivative": smooth(swish_slope, scale=1),
    "ACoshDerivative": smooth(lambda x: 1 / (np.sqrt(x - 1) * np.sqrt(x + 1))),
    "ASinhDerivative": smooth(lambda x: 1 / np.hypot(x, 1)),
    "SinhDerivative": smooth(np.cosh),
    "LogSigmoidDerivative": smooth(lambda x: sig(-x)),
    "Stabilize": R(stabilize, (2,)),
    "StabilizeFP16": R(lambda x: where(x <= 0, 2.0**-14, x)),
    "CubeDerivative": smooth(lambda x: 3 * x * x),
    "Cosine": smooth(np.cos),
    "Exp": smooth(np.exp),
    "Log": smooth(np.log),
    "SetRange": R(clip, (-1, 3)),
    "Sigmoid": smooth(sig),
    "Sin": smooth(np.sin),
    "SoftPlus": smooth(softplus),
    "Tanh": smooth(np.tanh),
    "ACos": smooth(np.arccos),
    "ASin": smooth(np.arcsin),
    "ATan": smooth(np.arctan),
    "HardTanh": R(lambda x: clip(x, -1, 1)),
    "SoftSign": smooth(lambda x: x / (1 + abs(x))),
    "HardSigmoid": smooth(lambda x: clip(0.2 * x + 0.5, 0, 1), scale=1),
    "RationalTanh": smooth(rational_tanh, scale=1),
    "RectifiedTanh": smooth(lambda x: np.maximum(0, np.tanh(x))),
    "Sinh": smooth(np.sinh),
    "Cosh": smooth(np.cosh),
    "Tan": smooth(np.tan),
    "SELU": smooth(lambda x: SELU_L * where(x > 0, x, SELU_A * np.expm1(x))),
    "Swish": smooth(lambda x: x * sig(x)),
    "Log1p": smooth(np.log1p),
    "Erf": smooth(special.erf),
    "ACosh": smooth(np.arccosh),
    "ASinh": smooth(np.arcsinh),
    "Rint": R(np.rint),
    "LogSigmoid": smooth(special.log_expit),
    "Erfc": smooth(special.erfc, ulps=100),
    "Expm1": smooth(np.expm1),
    "ATanh": smooth(np.arctanh),
    "GELU": smooth(lambda x: x * sig(1.702 * x), scale=0.1),
    "GELUDerivative": smooth(lambda x: swish_slope(1.702 * x), scale=1),
    "PreciseGELU": smooth(lambda x: x / 2 * (1 + np.tanh((2 / np.pi) ** 0.5 * (x + (0.044715 * x) ** 3))), scale=1),
    "PreciseGELUDerivative": smooth(precise_gelu_slope, scale=1),
    "Mish": smooth(lambda x: x * np.tanh(softplus(x)), ulps=6),
    "MishDerivative": smooth(lambda x: np.tanh(softplus(x)) + x * sig(x) / np.cosh(softplus(x)) ** 2, scale=1),
    "IsInf": R(np.isinf),
    "IsNan": R(np.isnan),
    "IsFinite": R(np.isfinite),
    "IsInfOrNan": R(lambda x: ~np.isfinite(x)),
    "MatchConditionBool": R(condition, (2, 1, 1)),
    "IsPositive": R(lambda x: x > 0),
    "Not": R(lambda x: x == 0),
    "IsNegative": R(lambda x: x < 0),
}

BINARY = {
    "Add": R(np.add),
    "CopyPws": R(lambda x, y: y),
    "Copy2": R(lambda x, y: y),
    "Divide": R(divide, divisor=1),
    "ReverseDivide": R(lambda x, y: divide(y, x), divisor=0),
    "Multiply": R(np.multiply),
    "Subtract": R(np.subtract),
    "ReverseSubtract": R(lambda x, y: y - x),
    "Pow": R(power, ulps=2),
    "ReversePow": R(lambda x, y: power(y, x), ulps=2),
    "PowDerivative": R(lambda x, y: y * power(x, y - 1), ulps=3),
    "MaxPairwise": R(lambda x, y: where(x > y, x, y)),
    "MinPairwise": R(lambda x, y: where(x < y, x, y)),
    "AMaxPairwise": R(lambda x, y: where(abs(x) > abs(y), x, y)),
    "AMinPairwise": R(lambda x, y: where(abs(x) < abs(y), x, y)),
    "Axpy": R(lambda x, y, a: a * x + y, (3,)),
    "CompareAndSet": R(lambda x, y, c, _, eps, mode: where(condition(y, c, eps, mode), y, x), (2, 0, 1, 3)),
    "CompareAndReplace": R(lambda x, y, c, _, eps, mode: where(condition(x, c, eps, mode), y, x), (2, 0, 1, 4)),
    "Remainder": R(remainder, divisor=1),
    "FMod": R(np.fmod, divisor=1),
    "FloorMod": R(floor_mod, divisor=1),
    "FloorDiv": R(floor_divide, divisor=1),
    "Mod": R(lambda x, y: x - np.floor(x / y) * y if is_float(x) else np.fmod(x, y), divisor=1),
    "TruncateDiv": R(truncate_divide, divisor=1),
    "TruncateMod": R(np.fmod, divisor=1),
    "ReverseMod": R(lambda x, y: np.fmod(y, x), divisor=0),
    "SafeDivide": R(lambda x, y: where(y == 0, np.zeros_like(x), divide(x, y))),
    "DivideNoNan": R(lambda x, y: where(y == 0, np.zeros_like(x), divide(x, y))),
    "Atan2": smooth(lambda x, y: np.arctan2(y, x)),
    "SquaredSubtract": R(lambda x, y: (x - y) * (x - y)),
    "SquaredReverseSubtract": R(lambda x, y: (y - x) * (y - x)),
    "RelativeError": R(relative_error),
    "BinaryRelativeError": R(lambda x, y, least: relative_error(x, y) > least, (0.5,)),
    "BinaryMinimumAbsoluteRelativeError": R(
        lambda x, y, a, b: (relative_error(x, y) > a) & ~(abs(x - y) < b), (0.5, 3)
    ),
    "LogicalOr": R(bitwise(np.bitwise_or)),
    "LogicalXor": R(bitwise(np.bitwise_xor)),
    "LogicalAnd": R(bitwise(np.bitwise_and)),
    "LogicalNot": R(bitwise(lambda x, y: (x == 0) | (y == 0))),
    "LogPoissonLoss": R(poisson_loss, ulps=4, scale=30),
    "LogPoissonLossFull": R(full_poisson_loss, ulps=4, scale=30),
    "ReplaceNans": R(lambda x, y: where(np.isnan(x), y, x)),
    "IGamma": smooth(igamma, ulps=200, specials=False),
    "IGammac": smooth(igammac, ulps=200, scale=1e-3, specials=False),
    "ELU": R(lambda x, y: where(x >= 0, x, y * (wide(np.expm1)(x) if is_float(x) else exp(x) - 1)), ulps=4),
    "ELUDerivative": R(lambda x, y: where(x >= 0, np.ones_like(x), y * exp(x)), ulps=4),
    "SXELogitsSmoother": R(lambda x, y: x * (1 - y) + constant(0.5, x) * y),
    "LeakyRELU": R(lambda x, y: where(x < 0, y * x, x)),
    "LeakyRELUDerivative": R(lambda x, y: where(x >= 0, np.ones_like(x), y)),
    "LogX": R(log_base, ulps=4),
    "RELU": R(lambda x, y: where(x < y, y, x)),
    "RELU6": R(lambda x, y: np.minimum(where(x < y, y, x), 6)),
    "Step": R(np.greater),
    "RELUDerivative": R(np.greater),
    "LstmClip": R(lambda x, y: clip(x, 0 * y if x.dtype.kind == "u" else -y, y)),
    "EqualTo": R(np.equal),
    "NotEqualTo": R(np.not_equal),
    "Not": R(np.not_equal),
    "GreaterThan": R(np.greater),
    "LessThan": R(np.less),
    "GreaterThanOrEqual": R(np.greater_equal),
    "LessThanOrEqual": R(np.less_equal),
    "Epsilon": R(lambda x, y: abs(x - y) <= constant(1e-12, x) if x.dtype.kind == "f" else x == y),
    "MatchCondition": R(lambda x, y, _, eps, mode: condition(x, y, eps, mode), (0, 2, 0)),
    "And": R(lambda x, y, no: (x != no) & (y != no), (1,)),
    "Or": R(lambda x, y, no: (x != no) | (y != no), (1,)),
    "Xor": R(lambda x, y, no: (x != no) ^ (y != no), (1,)),
}
