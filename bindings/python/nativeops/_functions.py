"""A function for each op that people call by hand. Generated from the ops' declarations by `make reference`."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Literal, NamedTuple

from numpy.typing import DTypeLike

from ._array import Array, Input, Output, Shape, call_for, call_one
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
    "argsort",
    "asin",
    "asinh",
    "atan",
    "atan2",
    "atanh",
    "attention",
    "avg_pool2d",
    "batch_norm",
    "bitwise_and",
    "bitwise_invert",
    "bitwise_left_shift",
    "bitwise_or",
    "bitwise_right_shift",
    "bitwise_xor",
    "ceil",
    "cholesky",
    "clip",
    "conj",
    "conjugate",
    "conv",
    "conv2d",
    "conv_transpose",
    "copysign",
    "cos",
    "cosh",
    "count_nonzero",
    "cross",
    "cross_entropy",
    "cumulative_prod",
    "cumulative_sum",
    "det",
    "digamma",
    "divide",
    "dropout",
    "eigh",
    "eigvalsh",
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
    "inv",
    "invert",
    "isfinite",
    "isinf",
    "isnan",
    "layer_norm",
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
    "matmul",
    "max",
    "max_pool2d",
    "maximum",
    "mean",
    "min",
    "minimum",
    "mish",
    "mod",
    "multiply",
    "negative",
    "nextafter",
    "nonzero",
    "not_equal",
    "one_hot",
    "positive",
    "pow",
    "power",
    "prod",
    "qr",
    "random_normal",
    "random_uniform",
    "reciprocal",
    "relu",
    "remainder",
    "repeat",
    "right_shift",
    "roll",
    "round",
    "rsqrt",
    "selu",
    "sigmoid",
    "sign",
    "signbit",
    "silu",
    "sin",
    "sinh",
    "slogdet",
    "softmax",
    "softplus",
    "softsign",
    "solve",
    "sort",
    "sqrt",
    "square",
    "stack",
    "subtract",
    "sum",
    "svd",
    "svdvals",
    "take",
    "take_along_axis",
    "tan",
    "tanh",
    "tile",
    "topk",
    "tril",
    "triu",
    "true_divide",
    "trunc",
    "unique_all",
    "vector_norm",
    "where",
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


def argsort(x: Input, axis: int = -1, *, descending: bool = False, stable: bool = True, out: Output = None) -> Array:
    """The int64 indices along the axis that `sort` takes its elements from.

    stable: Whether equal values must keep their order. They keep it without this too.
    """
    return call_one("argsort", x, axis=axis, descending=descending, stable=stable, out=out)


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


def attention(
    query: Input,
    key: Input,
    value: Input,
    mask: Input | None = None,
    *,
    scale: float | None = None,
    causal: bool = False,
    out: Output = None
) -> Array:
    """softmax(query keyᵀ · scale + mask) value, for arrays […, length, features] whose leading axes broadcast. The
    mask broadcasts to […, queries, keys]; it is floating, or true where a query may attend to a key. A query that
    may attend to none gives zeros.

    scale: By default 1 / √features.
    causal: Whether query i attends only to keys 0 to i.
    """
    return call_one("attention", query, key, value, mask, scale=scale, causal=causal, out=out)


def avg_pool2d(
    x: Input,
    kernel: Shape,
    *,
    strides: Shape | None = None,
    padding: Shape = (0,),
    dilations: Shape = (1,),
    padding_mode: Literal["explicit", "same", "causal", "loose", "centred"] = "explicit",
    layout: Literal["channels_first", "channels_last"] = "channels_first",
    count_padding: bool = True,
    out: Output = None
) -> Array:
    """The mean of each window of x [image, channel, height, width].

    kernel: The size of a window. Here and below, one value serves every axis.
    strides: From one window to the next, if not the kernel's size.
    padding: The pad at both ends of each axis; or a pair for each axis, before and after.
    dilations: From one element of a window to the next.
    padding_mode: Same and causal choose the pads themselves, to give one output for each stride.
    count_padding: Whether padding counts as zeros, or not at all.
    """
    return call_one(
        "avg_pool2d",
        x,
        kernel=kernel,
        strides=strides,
        padding=padding,
        dilations=dilations,
        padding_mode=padding_mode,
        layout=layout,
        count_padding=count_padding,
        out=out
    )


def batch_norm(
    x: Input,
    mean: Input,
    variance: Input,
    gain: Input | None = None,
    bias: Input | None = None,
    epsilon: float = 1e-05,
    *,
    axis: Shape = (1,),
    out: Output = None
) -> Array:
    """(x − mean) / √(variance + epsilon) · gain + bias, where the last four have a value for each channel.

    axis: The axis of the channels. With several, the other inputs have the shape of x, with size 1 along the rest.
    """
    return call_one("batch_norm", x, mean, variance, gain, bias, epsilon=epsilon, axis=axis, out=out)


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


def cholesky(x: Input, *, upper: bool = False, check_symmetry: bool = False, out: Output = None) -> Array:
    """The lower triangular L with x = L Lᵀ, from the lower triangle of each matrix. One that is not positive
    definite is an error.

    upper: Gives Lᵀ, from the upper triangle.
    check_symmetry: Reads both triangles, and refuses a matrix that is not symmetric.
    """
    return call_one("cholesky", x, upper=upper, check_symmetry=check_symmetry, out=out)


def clip(x: Input, min: Input | None = None, max: Input | None = None, *, out: Output = None) -> Array:
    """x, but no less than `min` and no more than `max`. NaN in any of them gives NaN."""
    return call_one("clip", x, min, max, out=out)


def conj(x: Input, *, out: Output = None) -> Array:
    """The complex conjugate."""
    return call_one("conj", x, out=out)


def conv(
    x: Input,
    w: Input,
    bias: Input | None = None,
    *,
    strides: Shape = (1,),
    padding: Shape = (0,),
    dilations: Shape = (1,),
    groups: int = 1,
    padding_mode: Literal["explicit", "same", "causal", "loose", "centred"] = "explicit",
    layout: Literal["channels_first", "channels_last"] = "channels_first",
    weight_layout: Literal["out_in_spatial", "out_spatial_in", "spatial_in_out"] = "out_in_spatial",
    dtype: DTypeLike | None = None,
    out: Output = None
) -> Array:
    """Correlates x [image, channel, spatial…] along one to three axes with w [out, in / groups, spatial…], and adds
    a bias for each output channel.

    strides: From one window to the next. Here and below, one value serves every axis.
    padding: The zeros at both ends of each axis; or a pair for each axis, before and after.
    dilations: From one tap to the next.
    groups: Into how many separate convolutions the channels are divided.
    padding_mode: Same and causal choose the pads themselves, to give one output for each stride.
    dtype: That of the result, if not that of x. With one, the inputs need not be floating.
    """
    return call_one(
        "conv",
        x,
        w,
        bias,
        strides=strides,
        padding=padding,
        dilations=dilations,
        groups=groups,
        padding_mode=padding_mode,
        layout=layout,
        weight_layout=weight_layout,
        dtype=code_or_none(dtype),
        out=out
    )


def conv2d(
    x: Input,
    w: Input,
    bias: Input | None = None,
    *,
    strides: Shape = (1,),
    padding: Shape = (0,),
    dilations: Shape = (1,),
    groups: int = 1,
    padding_mode: Literal["explicit", "same", "causal", "loose", "centred"] = "explicit",
    layout: Literal["channels_first", "channels_last"] = "channels_first",
    weight_layout: Literal["out_in_spatial", "out_spatial_in", "spatial_in_out"] = "out_in_spatial",
    dtype: DTypeLike | None = None,
    out: Output = None
) -> Array:
    """`conv` along two axes.

    strides: From one window to the next. Here and below, one value serves every axis.
    padding: The zeros at both ends of each axis; or a pair for each axis, before and after.
    dilations: From one tap to the next.
    groups: Into how many separate convolutions the channels are divided.
    padding_mode: Same and causal choose the pads themselves, to give one output for each stride.
    dtype: That of the result, if not that of x. With one, the inputs need not be floating.
    """
    return call_one(
        "conv2d",
        x,
        w,
        bias,
        strides=strides,
        padding=padding,
        dilations=dilations,
        groups=groups,
        padding_mode=padding_mode,
        layout=layout,
        weight_layout=weight_layout,
        dtype=code_or_none(dtype),
        out=out
    )


def conv_transpose(
    x: Input,
    w: Input,
    bias: Input | None = None,
    *,
    strides: Shape = (1,),
    padding: Shape = (0,),
    dilations: Shape = (1,),
    groups: int = 1,
    padding_mode: Literal["explicit", "same", "causal", "loose", "centred"] = "explicit",
    layout: Literal["channels_first", "channels_last"] = "channels_first",
    weight_layout: Literal["out_in_spatial", "out_spatial_in", "spatial_in_out"] = "out_in_spatial",
    dtype: DTypeLike | None = None,
    output_padding: Shape = (0,),
    out: Output = None
) -> Array:
    """The transpose of `conv`, plus a bias. The weights are those of that convolution: [in, out / groups,
    spatial…].

    strides: From one window to the next. Here and below, one value serves every axis.
    padding: The zeros at both ends of each axis; or a pair for each axis, before and after.
    dilations: From one tap to the next.
    groups: Into how many separate convolutions the channels are divided.
    padding_mode: Same and causal choose the pads themselves, to give one output for each stride.
    dtype: That of the result, if not that of x. With one, the inputs need not be floating.
    output_padding: Added to the size of each axis of the result. It is below the stride.
    """
    return call_one(
        "conv_transpose",
        x,
        w,
        bias,
        strides=strides,
        padding=padding,
        dilations=dilations,
        groups=groups,
        padding_mode=padding_mode,
        layout=layout,
        weight_layout=weight_layout,
        dtype=code_or_none(dtype),
        output_padding=output_padding,
        out=out
    )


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


def cross(x1: Input, x2: Input, *, axis: int = -1, out: Output = None) -> Array:
    """The cross products of vectors of 3 elements. The other axes broadcast.

    axis: The axis of the vectors, in each input and in the result.
    """
    return call_one("cross", x1, x2, axis=axis, out=out)


def cross_entropy(
    logits: Input,
    labels: Input,
    *,
    reduction: Literal["mean", "sum", "none"] = "mean",
    axis: int | None = None,
    out: Output = None
) -> Array:
    """−ln softmax(logits) at each label. The labels are numbers of classes, and lack the axis of the classes.

    axis: That of the classes: by default 1, or 0 for a vector.
    """
    return call_one("cross_entropy", logits, labels, reduction=reduction, axis=axis, out=out)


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


def det(x: Input, *, out: Output = None) -> Array:
    """The determinant of each square matrix."""
    return call_one("det", x, out=out)


def digamma(x: Input, *, out: Output = None) -> Array:
    """The derivative of `lgamma`."""
    return call_one("digamma", x, out=out)


def divide(x1: Input, x2: Input, *, out: Output = None) -> Array:
    """x1 / x2. Integers give float64."""
    return call_one("divide", x1, x2, out=out)


def dropout(x: Input, rate: float, *, seed: int | None = None, out: Output = None) -> Array:
    """0 with probability `rate`, and else x / (1 − rate)."""
    return call_one("dropout", x, rate=rate, seed=seed, out=out)


class EighResult(NamedTuple):
    """What `eigh` gives."""

    eigenvalues: Array
    eigenvectors: Array


def eigh(x: Input) -> EighResult:
    """The ascending eigenvalues of each symmetric matrix, and its eigenvectors as orthonormal columns. Only the
    lower triangle is read.
    """
    return EighResult(*call_for(2, "eigh", [x], [], {}))


def eigvalsh(x: Input, *, out: Output = None) -> Array:
    """The eigenvalues of `eigh`."""
    return call_one("eigvalsh", x, out=out)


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


def inv(x: Input, *, strict: bool = False, out: Output = None) -> Array:
    """The inverse of each square matrix. A singular one is an error.

    strict: Also refuses a matrix that is singular to working precision.
    """
    return call_one("inv", x, strict=strict, out=out)


def isfinite(x: Input, *, out: Output = None) -> Array:
    """Whether x is neither infinite nor NaN."""
    return call_one("isfinite", x, out=out)


def isinf(x: Input, *, out: Output = None) -> Array:
    """Whether x is infinite."""
    return call_one("isinf", x, out=out)


def isnan(x: Input, *, out: Output = None) -> Array:
    """Whether x is NaN."""
    return call_one("isnan", x, out=out)


def layer_norm(
    x: Input,
    gain: Input | None = None,
    bias: Input | None = None,
    epsilon: float = 1e-05,
    *,
    axis: Shape = (-1,),
    channel_axis: int | None = None,
    out: Output = None
) -> Array:
    """(x − mean) / √(variance + epsilon) · gain + bias, with the moments of each slice that spans the axes. The
    gain and the bias have the shape of a slice. A slice that holds NaN or an infinity becomes NaN.

    epsilon: Even if it is 0, a constant slice is standardised to 0.
    channel_axis: With one, the gain and the bias are vectors along this axis of x.
    """
    return call_one("layer_norm", x, gain, bias, epsilon=epsilon, axis=axis, channel_axis=channel_axis, out=out)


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


def matmul(
    x1: Input,
    x2: Input,
    *,
    transpose_x1: bool = False,
    transpose_x2: bool = False,
    transpose_result: bool = False,
    alpha: float = 1.0,
    beta: float = 0.0,
    out: Output = None
) -> Array:
    """alpha·x1 x2 + beta·out. A vector is a row on the left and a column on the right, and the axes before the last
    two broadcast. Integers wrap.

    transpose_x1: Swaps the last two axes, unless it is a vector.
    beta: An output that is not given counts as zeros.
    """
    return call_one(
        "matmul",
        x1,
        x2,
        transpose_x1=transpose_x1,
        transpose_x2=transpose_x2,
        transpose_result=transpose_result,
        alpha=alpha,
        beta=beta,
        out=out
    )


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


def max_pool2d(
    x: Input,
    kernel: Shape,
    *,
    strides: Shape | None = None,
    padding: Shape = (0,),
    dilations: Shape = (1,),
    padding_mode: Literal["explicit", "same", "causal", "loose", "centred"] = "explicit",
    layout: Literal["channels_first", "channels_last"] = "channels_first",
    out: Output = None
) -> Array:
    """The greatest element of each window of x [image, channel, height, width], or NaN if it holds one. Padding
    never wins.

    kernel: The size of a window. Here and below, one value serves every axis.
    strides: From one window to the next, if not the kernel's size.
    padding: The pad at both ends of each axis; or a pair for each axis, before and after.
    dilations: From one element of a window to the next.
    padding_mode: Same and causal choose the pads themselves, to give one output for each stride.
    """
    return call_one(
        "max_pool2d",
        x,
        kernel=kernel,
        strides=strides,
        padding=padding,
        dilations=dilations,
        padding_mode=padding_mode,
        layout=layout,
        out=out
    )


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


def nonzero(x: Input) -> tuple[Array, ...]:
    """For each axis, the int64 coordinates of the elements that are not 0, in row-major order."""
    return tuple(call_for(None, "nonzero", [x], [], {}))


def not_equal(x1: Input, x2: Input, *, out: Output = None) -> Array:
    """x1 != x2."""
    return call_one("not_equal", x1, x2, out=out)


def one_hot(
    indices: Input,
    depth: int,
    *,
    axis: int = -1,
    dtype: DTypeLike = "float32",
    on: float = 1,
    off: float = 0,
    out: Output = None
) -> Array:
    """For each index, a row that is on at that index and off elsewhere. An index out of range marks nothing.

    depth: The length of a row.
    axis: The axis of the result that the rows lie along.
    """
    return call_one("one_hot", indices, depth=depth, axis=axis, dtype=code_or_none(dtype), on=on, off=off, out=out)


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


class QrResult(NamedTuple):
    """What `qr` gives."""

    Q: Array
    R: Array


def qr(x: Input, *, mode: Literal["reduced", "complete"] = "reduced", keep_signs: bool = False) -> QrResult:
    """Q with orthonormal columns and the upper triangular R with x = Q R, for each matrix.

    keep_signs: Gives the diagonal of R the signs of that of x, except in the last row of x.
    """
    return QrResult(*call_for(2, "qr", [x], [], {"mode": mode, "keep_signs": keep_signs}))


def random_normal(
    shape: Shape,
    *,
    mean: float = 0.0,
    deviation: float = 1.0,
    dtype: DTypeLike = "float32",
    seed: int | None = None,
    out: Output = None
) -> Array:
    """Normal values, by Box and Muller's method. None lies more than 4.8 deviations from the mean."""
    return call_one(
        "random_normal",
        shape=shape,
        mean=mean,
        deviation=deviation,
        dtype=code_or_none(dtype),
        seed=seed,
        out=out
    )


def random_uniform(
    shape: Shape,
    *,
    low: float = 0.0,
    high: float = 1.0,
    dtype: DTypeLike = "float32",
    seed: int | None = None,
    out: Output = None
) -> Array:
    """Values from low up to high, in 2²³ equal steps. Only rounding can give high itself."""
    return call_one("random_uniform", shape=shape, low=low, high=high, dtype=code_or_none(dtype), seed=seed, out=out)


def reciprocal(x: Input, *, out: Output = None) -> Array:
    """1 / x. Integers truncate."""
    return call_one("reciprocal", x, out=out)


def relu(x: Input, *, out: Output = None) -> Array:
    """The greater of x and 0."""
    return call_one("relu", x, out=out)


def remainder(x1: Input, x2: Input, *, out: Output = None) -> Array:
    """The remainder of `floor_divide`, with the sign of x2."""
    return call_one("remainder", x1, x2, out=out)


def repeat(x: Input, repeats: Input, axis: int | None = None, *, out: Output = None) -> Array:
    """Repeats each index of an axis. `repeats` is one integer for all of them, or a vector with one for each.

    axis: Without one, x counts as a vector in row-major order.
    """
    return call_one("repeat", x, repeats, axis=axis, out=out)


def roll(x: Input, shift: Shape, axis: Shape | None = None, *, out: Output = None) -> Array:
    """Moves the elements on along some axes. Those that pass the end come in at the start.

    shift: One for all axes, or one for each.
    axis: Without any, x is rolled as a vector in row-major order.
    """
    return call_one("roll", x, shift=shift, axis=axis, out=out)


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


class SlogdetResult(NamedTuple):
    """What `slogdet` gives."""

    sign: Array
    logabsdet: Array


def slogdet(x: Input) -> SlogdetResult:
    """The sign of `det`, and the logarithm of its magnitude. A singular matrix gives 0 and −∞."""
    return SlogdetResult(*call_for(2, "slogdet", [x], [], {}))


def softmax(x: Input, axis: int = -1, *, out: Output = None) -> Array:
    """eˣ over its sum along an axis."""
    return call_one("softmax", x, axis=axis, out=out)


def softplus(x: Input, *, out: Output = None) -> Array:
    """ln(1 + eˣ)."""
    return call_one("softplus", x, out=out)


def softsign(x: Input, *, out: Output = None) -> Array:
    """x / (1 + abs(x))."""
    return call_one("softsign", x, out=out)


def solve(x1: Input, x2: Input, *, transpose: bool = False, strict: bool = False, out: Output = None) -> Array:
    """x with x1 x = x2, for each square matrix of x1. A singular one is an error. x2 is a vector only if its rank
    is 1, and the leading axes broadcast.

    transpose: Solves x1ᵀ x = x2.
    strict: Also refuses a matrix that is singular to working precision.
    """
    return call_one("solve", x1, x2, transpose=transpose, strict=strict, out=out)


def sort(x: Input, axis: int = -1, *, descending: bool = False, stable: bool = True, out: Output = None) -> Array:
    """x, sorted along an axis. NaN is the greatest.

    stable: Whether values that are equal, as 0 and −0 are, must keep their order.
    """
    return call_one("sort", x, axis=axis, descending=descending, stable=stable, out=out)


def sqrt(x: Input, *, out: Output = None) -> Array:
    """The square root."""
    return call_one("sqrt", x, out=out)


def square(x: Input, *, out: Output = None) -> Array:
    """x²."""
    return call_one("square", x, out=out)


def stack(arrays: Sequence[Input], axis: int = 0, *, dtype: DTypeLike | None = None, out: Output = None) -> Array:
    """Joins arrays of one shape along a new axis.

    dtype: By default, the one that they promote to.
    """
    return call_one("stack", *arrays, axis=axis, dtype=code_or_none(dtype), out=out)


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


class SvdResult(NamedTuple):
    """What `svd` gives."""

    U: Array
    S: Array
    Vh: Array


def svd(x: Input, *, full_matrices: bool = True) -> SvdResult:
    """x = U diag(S) Vh for each matrix, with S descending.

    full_matrices: Makes U and Vh square. If not, they have a column and a row for each of S.
    """
    return SvdResult(*call_for(3, "svd", [x], [], {"full_matrices": full_matrices}))


def svdvals(x: Input, *, out: Output = None) -> Array:
    """The S of `svd`."""
    return call_one("svdvals", x, out=out)


def take(x: Input, indices: Input, axis: int | None = None, *, from_end: bool = True, out: Output = None) -> Array:
    """The slices of x at these integer indices of an axis. Their shape takes the place of that axis.

    axis: Without one, x counts as a vector in row-major order.
    from_end: Whether a negative index counts from the end. If not, it is out of range.
    """
    return call_one("take", x, indices, axis=axis, from_end=from_end, out=out)


def take_along_axis(x: Input, indices: Input, axis: int = -1, *, out: Output = None) -> Array:
    """From each run of x along an axis, the elements that the same run of the indices names. The other axes
    broadcast, and negative indices count from the end.
    """
    return call_one("take_along_axis", x, indices, axis=axis, out=out)


def tan(x: Input, *, out: Output = None) -> Array:
    """The tangent."""
    return call_one("tan", x, out=out)


def tanh(x: Input, *, out: Output = None) -> Array:
    """The hyperbolic tangent."""
    return call_one("tanh", x, out=out)


def tile(x: Input, repetitions: Shape, *, out: Output = None) -> Array:
    """Lays copies of x side by side.

    repetitions: How many along each of the last axes. If x has fewer axes, it gets leading ones of size 1.
    """
    return call_one("tile", x, repetitions=repetitions, out=out)


class TopkResult(NamedTuple):
    """What `topk` gives."""

    values: Array
    indices: Array


def topk(x: Input, k: int, *, sorted: bool = True) -> TopkResult:
    """The k greatest values along the last axis, and their int64 indices. NaN is the greatest, and of equal values
    the earlier ranks higher.

    sorted: Whether the greatest comes first. If not, they keep their order.
    """
    return TopkResult(*call_for(2, "topk", [x], [], {"k": k, "sorted": sorted}))


def tril(x: Input, k: int = 0, *, out: Output = None) -> Array:
    """Keeps the elements of each matrix where column − row ≤ k, and zeroes the rest. A vector stands for the square
    matrix with it in every row.
    """
    return call_one("tril", x, k=k, out=out)


def triu(x: Input, k: int = 0, *, out: Output = None) -> Array:
    """As `tril`, but keeps those where column − row ≥ k."""
    return call_one("triu", x, k=k, out=out)


def trunc(x: Input, *, out: Output = None) -> Array:
    """x, rounded towards 0."""
    return call_one("trunc", x, out=out)


class UniqueAllResult(NamedTuple):
    """What `unique_all` gives."""

    values: Array
    indices: Array
    inverse_indices: Array
    counts: Array


def unique_all(x: Input) -> UniqueAllResult:
    """The distinct values in ascending order; the row-major index where each first comes; in the shape of x, the
    index of each element among them; and how often each comes. Each NaN is distinct.
    """
    return UniqueAllResult(*call_for(4, "unique_all", [x], [], {}))


def vector_norm(
    x: Input,
    *,
    axis: Shape | None = None,
    keepdims: bool = False,
    ord: float = 2.0,
    out: Output = None
) -> Array:
    """(Σ abs(x)^ord)^(1 / ord), which overflows only if the result does. Integers give float64.

    ord: ∞ gives the greatest magnitude, −∞ the least, and 0 the number of elements that are not 0.
    """
    return call_one("vector_norm", x, axis=axis, keepdims=keepdims, ord=ord, out=out)


def where(condition: Input, x1: Input, x2: Input, *, dtype: DTypeLike | None = None, out: Output = None) -> Array:
    """x1 where the condition is not 0, else x2. All three broadcast.

    dtype: What x1 and x2 are converted to; by default, the dtype that they promote to.
    """
    return call_one("where", condition, x1, x2, dtype=code_or_none(dtype), out=out)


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
