"""A function for each op that people call by hand. Generated from the ops' declarations by `make reference`."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Literal, NamedTuple

from numpy.typing import DTypeLike

from .array import Array, Input, Output, Shape, call_for, call_one
from .dtypes import code_or_none

__all__ = [
    "abs",
    "absolute",
    "acos",
    "acosh",
    "add",
    "all",
    "amax",
    "amin",
    "any",
    "arccos",
    "arccosh",
    "arcsin",
    "arcsinh",
    "arctan",
    "arctan2",
    "arctanh",
    "argmax",
    "argmin",
    "asin",
    "asinh",
    "atan",
    "atan2",
    "atanh",
    "bitwise_and",
    "bitwise_invert",
    "bitwise_left_shift",
    "bitwise_or",
    "bitwise_right_shift",
    "bitwise_xor",
    "ceil",
    "clip",
    "conj",
    "conjugate",
    "copysign",
    "cos",
    "cosh",
    "count_nonzero",
    "cumulative_prod",
    "cumulative_sum",
    "digamma",
    "divide",
    "elu",
    "equal",
    "erf",
    "erfc",
    "exp",
    "expm1",
    "floor",
    "floor_divide",
    "fmax",
    "fmin",
    "fmod",
    "gelu",
    "greater",
    "greater_equal",
    "hypot",
    "invert",
    "isfinite",
    "isinf",
    "isnan",
    "leaky_relu",
    "left_shift",
    "less",
    "less_equal",
    "lgamma",
    "log",
    "log1p",
    "log2",
    "log10",
    "log_sigmoid",
    "log_softmax",
    "logaddexp",
    "logical_and",
    "logical_not",
    "logical_or",
    "logical_xor",
    "logsumexp",
    "max",
    "maximum",
    "mean",
    "min",
    "minimum",
    "mish",
    "mod",
    "multiply",
    "negative",
    "nextafter",
    "not_equal",
    "positive",
    "pow",
    "power",
    "prod",
    "reciprocal",
    "relu",
    "remainder",
    "right_shift",
    "round",
    "rsqrt",
    "selu",
    "sigmoid",
    "sign",
    "signbit",
    "silu",
    "sin",
    "sinh",
    "softmax",
    "softplus",
    "softsign",
    "sqrt",
    "square",
    "subtract",
    "sum",
    "tan",
    "tanh",
    "true_divide",
    "trunc",
]


def abs(x: Input, *, out: Output = None) -> Array:
    """The magnitude."""
    return call_one("abs", x, out=out)


def acos(x: Input, *, out: Output = None) -> Array:
    """The inverse cosine."""
    return call_one("acos", x, out=out)


def acosh(x: Input, *, out: Output = None) -> Array:
    """The inverse hyperbolic cosine."""
    return call_one("acosh", x, out=out)


def add(x1: Input, x2: Input, *, out: Output = None) -> Array:
    """x1 + x2."""
    return call_one("add", x1, x2, out=out)


def all(x: Input, axis: Shape | None = None, *, keepdims: bool = False, out: Output = None) -> Array:
    """Whether no element is 0."""
    return call_one("all", x, axis=axis, keepdims=keepdims, out=out)


def any(x: Input, axis: Shape | None = None, *, keepdims: bool = False, out: Output = None) -> Array:
    """Whether some element is not 0."""
    return call_one("any", x, axis=axis, keepdims=keepdims, out=out)


def argmax(
    x: Input,
    axis: Shape | None = None,
    *,
    keepdims: bool = False,
    skip_nan: bool = False,
    out: Output = None
) -> Array:
    """The row-major position of the first `max`."""
    return call_one("argmax", x, axis=axis, keepdims=keepdims, skip_nan=skip_nan, out=out)


def argmin(
    x: Input,
    axis: Shape | None = None,
    *,
    keepdims: bool = False,
    skip_nan: bool = False,
    out: Output = None
) -> Array:
    """The row-major position of the first `min`."""
    return call_one("argmin", x, axis=axis, keepdims=keepdims, skip_nan=skip_nan, out=out)


def asin(x: Input, *, out: Output = None) -> Array:
    """The inverse sine."""
    return call_one("asin", x, out=out)


def asinh(x: Input, *, out: Output = None) -> Array:
    """The inverse hyperbolic sine."""
    return call_one("asinh", x, out=out)


def atan(x: Input, *, out: Output = None) -> Array:
    """The inverse tangent."""
    return call_one("atan", x, out=out)


def atan2(x1: Input, x2: Input, *, out: Output = None) -> Array:
    """The angle of the point with ordinate x1 and abscissa x2."""
    return call_one("atan2", x1, x2, out=out)


def atanh(x: Input, *, out: Output = None) -> Array:
    """The inverse hyperbolic tangent."""
    return call_one("atanh", x, out=out)


def bitwise_and(x1: Input, x2: Input, *, out: Output = None) -> Array:
    """The bits that both have."""
    return call_one("bitwise_and", x1, x2, out=out)


def bitwise_invert(x: Input, *, out: Output = None) -> Array:
    """Every bit inverted."""
    return call_one("bitwise_invert", x, out=out)


def bitwise_left_shift(x1: Input, x2: Input, *, out: Output = None) -> Array:
    """x1 << x2. A negative count, or one beyond the width, shifts all out."""
    return call_one("bitwise_left_shift", x1, x2, out=out)


def bitwise_or(x1: Input, x2: Input, *, out: Output = None) -> Array:
    """The bits that either has."""
    return call_one("bitwise_or", x1, x2, out=out)


def bitwise_right_shift(x1: Input, x2: Input, *, out: Output = None) -> Array:
    """x1 >> x2. Signed integers keep their sign."""
    return call_one("bitwise_right_shift", x1, x2, out=out)


def bitwise_xor(x1: Input, x2: Input, *, out: Output = None) -> Array:
    """The bits that only one has."""
    return call_one("bitwise_xor", x1, x2, out=out)


def ceil(x: Input, *, out: Output = None) -> Array:
    """x, rounded up."""
    return call_one("ceil", x, out=out)


def clip(x: Input, min: Input | None = None, max: Input | None = None, *, out: Output = None) -> Array:
    """x, but no less than `min` and no more than `max`. NaN in any of them gives NaN."""
    return call_one("clip", x, min, max, out=out)


def conj(x: Input, *, out: Output = None) -> Array:
    """The complex conjugate."""
    return call_one("conj", x, out=out)


def copysign(x1: Input, x2: Input, *, out: Output = None) -> Array:
    """The magnitude of x1 with the sign of x2."""
    return call_one("copysign", x1, x2, out=out)


def cos(x: Input, *, out: Output = None) -> Array:
    """The cosine."""
    return call_one("cos", x, out=out)


def cosh(x: Input, *, out: Output = None) -> Array:
    """The hyperbolic cosine."""
    return call_one("cosh", x, out=out)


def count_nonzero(x: Input, axis: Shape | None = None, *, keepdims: bool = False, out: Output = None) -> Array:
    """How many elements are not 0."""
    return call_one("count_nonzero", x, axis=axis, keepdims=keepdims, out=out)


def cumulative_prod(
    x: Input,
    axis: Shape | None = None,
    *,
    dtype: DTypeLike | None = None,
    include_initial: bool = False,
    exclusive: bool = False,
    reverse: bool = False,
    out: Output = None
) -> Array:
    """As `cumulative_sum`, for products."""
    return call_one(
        "cumulative_prod",
        x,
        axis=axis,
        dtype=code_or_none(dtype),
        include_initial=include_initial,
        exclusive=exclusive,
        reverse=reverse,
        out=out
    )


def cumulative_sum(
    x: Input,
    axis: Shape | None = None,
    *,
    dtype: DTypeLike | None = None,
    include_initial: bool = False,
    exclusive: bool = False,
    reverse: bool = False,
    out: Output = None
) -> Array:
    """Running sums, with the dtypes of `sum`. Several axes are walked in row-major order.

    axis: Only a vector needs none.
    include_initial: Puts the sum of no elements first.
    exclusive: Leaves each element out of its own sum.
    reverse: Starts at the end.
    """
    return call_one(
        "cumulative_sum",
        x,
        axis=axis,
        dtype=code_or_none(dtype),
        include_initial=include_initial,
        exclusive=exclusive,
        reverse=reverse,
        out=out
    )


def digamma(x: Input, *, out: Output = None) -> Array:
    """The derivative of `lgamma`."""
    return call_one("digamma", x, out=out)


def divide(x1: Input, x2: Input, *, out: Output = None) -> Array:
    """x1 / x2. Integers give float64."""
    return call_one("divide", x1, x2, out=out)


def elu(x: Input, alpha: float = 1.0, *, out: Output = None) -> Array:
    """x where x ≥ 0, else alpha (eˣ − 1)."""
    return call_one("elu", x, alpha=alpha, out=out)


def equal(x1: Input, x2: Input, *, out: Output = None) -> Array:
    """x1 == x2."""
    return call_one("equal", x1, x2, out=out)


def erf(x: Input, *, out: Output = None) -> Array:
    """The error function."""
    return call_one("erf", x, out=out)


def erfc(x: Input, *, out: Output = None) -> Array:
    """1 − `erf`(x)."""
    return call_one("erfc", x, out=out)


def exp(x: Input, *, out: Output = None) -> Array:
    """eˣ."""
    return call_one("exp", x, out=out)


def expm1(x: Input, *, out: Output = None) -> Array:
    """eˣ − 1, accurate near 0."""
    return call_one("expm1", x, out=out)


def floor(x: Input, *, out: Output = None) -> Array:
    """x, rounded down."""
    return call_one("floor", x, out=out)


def floor_divide(x1: Input, x2: Input, *, out: Output = None) -> Array:
    """x1 / x2, rounded down. Integer division by zero is an error."""
    return call_one("floor_divide", x1, x2, out=out)


def fmax(x1: Input, x2: Input, *, out: Output = None) -> Array:
    """The greater of the two. NaN only if both are."""
    return call_one("fmax", x1, x2, out=out)


def fmin(x1: Input, x2: Input, *, out: Output = None) -> Array:
    """The lesser of the two. NaN only if both are."""
    return call_one("fmin", x1, x2, out=out)


def fmod(x1: Input, x2: Input, *, out: Output = None) -> Array:
    """The remainder of x1 / x2 with the sign of x1."""
    return call_one("fmod", x1, x2, out=out)


def gelu(x: Input, *, form: Literal["exact", "tanh", "sigmoid"] = "exact", out: Output = None) -> Array:
    """x Φ(x), where Φ is the standard normal distribution function.

    form: Φ itself, or an approximation by tanh(√(2 / π) (x + 0.044715 x³)) or by sigmoid(1.702 x).
    """
    return call_one("gelu", x, form=form, out=out)


def greater(x1: Input, x2: Input, *, out: Output = None) -> Array:
    """x1 > x2."""
    return call_one("greater", x1, x2, out=out)


def greater_equal(x1: Input, x2: Input, *, out: Output = None) -> Array:
    """x1 ≥ x2."""
    return call_one("greater_equal", x1, x2, out=out)


def hypot(x1: Input, x2: Input, *, out: Output = None) -> Array:
    """√(x1² + x2²), which overflows only if the result does."""
    return call_one("hypot", x1, x2, out=out)


def isfinite(x: Input, *, out: Output = None) -> Array:
    """Whether x is neither infinite nor NaN."""
    return call_one("isfinite", x, out=out)


def isinf(x: Input, *, out: Output = None) -> Array:
    """Whether x is infinite."""
    return call_one("isinf", x, out=out)


def isnan(x: Input, *, out: Output = None) -> Array:
    """Whether x is NaN."""
    return call_one("isnan", x, out=out)


def leaky_relu(x: Input, slope: float = 0.01, *, out: Output = None) -> Array:
    """x where x ≥ 0, else slope · x."""
    return call_one("leaky_relu", x, slope=slope, out=out)


def less(x1: Input, x2: Input, *, out: Output = None) -> Array:
    """x1 < x2."""
    return call_one("less", x1, x2, out=out)


def less_equal(x1: Input, x2: Input, *, out: Output = None) -> Array:
    """x1 ≤ x2."""
    return call_one("less_equal", x1, x2, out=out)


def lgamma(x: Input, *, out: Output = None) -> Array:
    """ln abs(Γ(x))."""
    return call_one("lgamma", x, out=out)


def log(x: Input, *, out: Output = None) -> Array:
    """The natural logarithm."""
    return call_one("log", x, out=out)


def log10(x: Input, *, out: Output = None) -> Array:
    """The logarithm to base 10."""
    return call_one("log10", x, out=out)


def log1p(x: Input, *, out: Output = None) -> Array:
    """ln(1 + x), accurate near 0."""
    return call_one("log1p", x, out=out)


def log2(x: Input, *, out: Output = None) -> Array:
    """The logarithm to base 2."""
    return call_one("log2", x, out=out)


def log_sigmoid(x: Input, *, out: Output = None) -> Array:
    """The logarithm of `sigmoid`."""
    return call_one("log_sigmoid", x, out=out)


def log_softmax(x: Input, axis: int = -1, *, out: Output = None) -> Array:
    """The logarithm of `softmax`."""
    return call_one("log_softmax", x, axis=axis, out=out)


def logaddexp(x1: Input, x2: Input, *, out: Output = None) -> Array:
    """ln(exp(x1) + exp(x2))."""
    return call_one("logaddexp", x1, x2, out=out)


def logical_and(x1: Input, x2: Input, *, out: Output = None) -> Array:
    """Whether neither is 0."""
    return call_one("logical_and", x1, x2, out=out)


def logical_not(x: Input, *, out: Output = None) -> Array:
    """Whether x is 0."""
    return call_one("logical_not", x, out=out)


def logical_or(x1: Input, x2: Input, *, out: Output = None) -> Array:
    """Whether either is not 0."""
    return call_one("logical_or", x1, x2, out=out)


def logical_xor(x1: Input, x2: Input, *, out: Output = None) -> Array:
    """Whether exactly one is not 0."""
    return call_one("logical_xor", x1, x2, out=out)


def logsumexp(x: Input, axis: Shape | None = None, *, keepdims: bool = False, out: Output = None) -> Array:
    """ln Σ eˣ, which overflows only if the result does."""
    return call_one("logsumexp", x, axis=axis, keepdims=keepdims, out=out)


def max(
    x: Input,
    axis: Shape | None = None,
    *,
    keepdims: bool = False,
    skip_nan: bool = False,
    out: Output = None
) -> Array:
    """The greatest element. NaN wins, unless it is skipped."""
    return call_one("max", x, axis=axis, keepdims=keepdims, skip_nan=skip_nan, out=out)


def maximum(x1: Input, x2: Input, *, out: Output = None) -> Array:
    """The greater of the two, or NaN if either is."""
    return call_one("maximum", x1, x2, out=out)


def mean(
    x: Input,
    axis: Shape | None = None,
    *,
    keepdims: bool = False,
    dtype: DTypeLike | None = None,
    out: Output = None
) -> Array:
    """The mean. Bools and integers give float64."""
    return call_one("mean", x, axis=axis, keepdims=keepdims, dtype=code_or_none(dtype), out=out)


def min(
    x: Input,
    axis: Shape | None = None,
    *,
    keepdims: bool = False,
    skip_nan: bool = False,
    out: Output = None
) -> Array:
    """The least element. NaN wins, unless it is skipped."""
    return call_one("min", x, axis=axis, keepdims=keepdims, skip_nan=skip_nan, out=out)


def minimum(x1: Input, x2: Input, *, out: Output = None) -> Array:
    """The lesser of the two, or NaN if either is."""
    return call_one("minimum", x1, x2, out=out)


def mish(x: Input, *, out: Output = None) -> Array:
    """x tanh(`softplus`(x))."""
    return call_one("mish", x, out=out)


def multiply(x1: Input, x2: Input, *, out: Output = None) -> Array:
    """x1 · x2."""
    return call_one("multiply", x1, x2, out=out)


def negative(x: Input, *, out: Output = None) -> Array:
    """−x."""
    return call_one("negative", x, out=out)


def nextafter(x1: Input, x2: Input, *, out: Output = None) -> Array:
    """The float32 or float64 next to x1, towards x2."""
    return call_one("nextafter", x1, x2, out=out)


def not_equal(x1: Input, x2: Input, *, out: Output = None) -> Array:
    """x1 != x2."""
    return call_one("not_equal", x1, x2, out=out)


def positive(x: Input, *, out: Output = None) -> Array:
    """A copy of x."""
    return call_one("positive", x, out=out)


def pow(x1: Input, x2: Input, *, out: Output = None) -> Array:
    """x1 to the power x2."""
    return call_one("pow", x1, x2, out=out)


def prod(
    x: Input,
    axis: Shape | None = None,
    *,
    keepdims: bool = False,
    dtype: DTypeLike | None = None,
    out: Output = None
) -> Array:
    """The product, with the dtypes of `sum`."""
    return call_one("prod", x, axis=axis, keepdims=keepdims, dtype=code_or_none(dtype), out=out)


def reciprocal(x: Input, *, out: Output = None) -> Array:
    """1 / x. Integers truncate."""
    return call_one("reciprocal", x, out=out)


def relu(x: Input, *, out: Output = None) -> Array:
    """The greater of x and 0."""
    return call_one("relu", x, out=out)


def remainder(x1: Input, x2: Input, *, out: Output = None) -> Array:
    """The remainder of `floor_divide`, with the sign of x2."""
    return call_one("remainder", x1, x2, out=out)


def round(x: Input, *, out: Output = None) -> Array:
    """x, rounded to the nearest integer, halves to even."""
    return call_one("round", x, out=out)


def rsqrt(x: Input, *, out: Output = None) -> Array:
    """1 / √x."""
    return call_one("rsqrt", x, out=out)


def selu(x: Input, *, out: Output = None) -> Array:
    """1.0507 · `elu`(x) with alpha 1.6733."""
    return call_one("selu", x, out=out)


def sigmoid(x: Input, *, out: Output = None) -> Array:
    """1 / (1 + e⁻ˣ)."""
    return call_one("sigmoid", x, out=out)


def sign(x: Input, *, out: Output = None) -> Array:
    """−1, 0 or 1. NaN stays."""
    return call_one("sign", x, out=out)


def signbit(x: Input, *, out: Output = None) -> Array:
    """Whether the sign is set, as it is for −0."""
    return call_one("signbit", x, out=out)


def silu(x: Input, *, out: Output = None) -> Array:
    """x · `sigmoid`(x)."""
    return call_one("silu", x, out=out)


def sin(x: Input, *, out: Output = None) -> Array:
    """The sine."""
    return call_one("sin", x, out=out)


def sinh(x: Input, *, out: Output = None) -> Array:
    """The hyperbolic sine."""
    return call_one("sinh", x, out=out)


def softmax(x: Input, axis: int = -1, *, out: Output = None) -> Array:
    """eˣ over its sum along an axis."""
    return call_one("softmax", x, axis=axis, out=out)


def softplus(x: Input, *, out: Output = None) -> Array:
    """ln(1 + eˣ)."""
    return call_one("softplus", x, out=out)


def softsign(x: Input, *, out: Output = None) -> Array:
    """x / (1 + abs(x))."""
    return call_one("softsign", x, out=out)


def sqrt(x: Input, *, out: Output = None) -> Array:
    """The square root."""
    return call_one("sqrt", x, out=out)


def square(x: Input, *, out: Output = None) -> Array:
    """x²."""
    return call_one("square", x, out=out)


def subtract(x1: Input, x2: Input, *, out: Output = None) -> Array:
    """x1 − x2."""
    return call_one("subtract", x1, x2, out=out)


def sum(
    x: Input,
    axis: Shape | None = None,
    *,
    keepdims: bool = False,
    dtype: DTypeLike | None = None,
    out: Output = None
) -> Array:
    """The sum. Bools and small integers widen to 64 bits.

    dtype: What x is converted to first, and the result's dtype.
    """
    return call_one("sum", x, axis=axis, keepdims=keepdims, dtype=code_or_none(dtype), out=out)


def tan(x: Input, *, out: Output = None) -> Array:
    """The tangent."""
    return call_one("tan", x, out=out)


def tanh(x: Input, *, out: Output = None) -> Array:
    """The hyperbolic tangent."""
    return call_one("tanh", x, out=out)


def trunc(x: Input, *, out: Output = None) -> Array:
    """x, rounded towards 0."""
    return call_one("trunc", x, out=out)


absolute = abs
amax = max
amin = min
arccos = acos
arccosh = acosh
arcsin = asin
arcsinh = asinh
arctan = atan
arctan2 = atan2
arctanh = atanh
conjugate = conj
invert = bitwise_invert
left_shift = bitwise_left_shift
mod = remainder
power = pow
right_shift = bitwise_right_shift
true_divide = divide
