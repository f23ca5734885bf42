// A function for each op that people call by hand; `nativeops.hpp` includes this file.
// An optional input may be an empty `array()`. Generated from the ops' declarations by `make reference`.
#ifndef NATIVEOPS_FUNCTIONS_HPP
#define NATIVEOPS_FUNCTIONS_HPP

namespace nd {

enum class gelu_form { exact, tanh, sigmoid };

inline const char *word(gelu_form choice) {
    constexpr const char *words[] = {"exact", "tanh", "sigmoid"};
    return static_cast<size_t>(choice) < std::size(words) ? words[static_cast<size_t>(choice)] : "";
}

/// The magnitude.
inline array abs(const array &x) {
    return array::result_of("abs", {x}, {});
}

/// The inverse cosine.
inline array acos(const array &x) {
    return array::result_of("acos", {x}, {});
}

/// The inverse hyperbolic cosine.
inline array acosh(const array &x) {
    return array::result_of("acosh", {x}, {});
}

/// x1 + x2.
inline array add(const array &x1, const array &x2) {
    return array::result_of("add", {x1, x2}, {});
}

/// Whether some element is not 0.
inline array any(const array &x, ints axis = {}, bool keepdims = false) {
    return array::result_of("any", {x}, {{"axis", axis}, {"keepdims", keepdims}});
}

/// The row-major position of the first `max`.
inline array argmax(const array &x, ints axis = {}, bool keepdims = false, bool skip_nan = false) {
    return array::result_of("argmax", {x}, {{"axis", axis}, {"keepdims", keepdims}, {"skip_nan", skip_nan}});
}

/// The row-major position of the first `min`.
inline array argmin(const array &x, ints axis = {}, bool keepdims = false, bool skip_nan = false) {
    return array::result_of("argmin", {x}, {{"axis", axis}, {"keepdims", keepdims}, {"skip_nan", skip_nan}});
}

/// The inverse sine.
inline array asin(const array &x) {
    return array::result_of("asin", {x}, {});
}

/// The inverse hyperbolic sine.
inline array asinh(const array &x) {
    return array::result_of("asinh", {x}, {});
}

/// The inverse tangent.
inline array atan(const array &x) {
    return array::result_of("atan", {x}, {});
}

/// The angle of the point with ordinate x1 and abscissa x2.
inline array atan2(const array &x1, const array &x2) {
    return array::result_of("atan2", {x1, x2}, {});
}

/// The inverse hyperbolic tangent.
inline array atanh(const array &x) {
    return array::result_of("atanh", {x}, {});
}

/// The bits that both have.
inline array bitwise_and(const array &x1, const array &x2) {
    return array::result_of("bitwise_and", {x1, x2}, {});
}

/// Every bit inverted.
inline array bitwise_invert(const array &x) {
    return array::result_of("bitwise_invert", {x}, {});
}

/// x1 << x2. A negative count, or one beyond the width, shifts all out.
inline array bitwise_left_shift(const array &x1, const array &x2) {
    return array::result_of("bitwise_left_shift", {x1, x2}, {});
}

/// The bits that either has.
inline array bitwise_or(const array &x1, const array &x2) {
    return array::result_of("bitwise_or", {x1, x2}, {});
}

/// x1 >> x2. Signed integers keep their sign.
inline array bitwise_right_shift(const array &x1, const array &x2) {
    return array::result_of("bitwise_right_shift", {x1, x2}, {});
}

/// The bits that only one has.
inline array bitwise_xor(const array &x1, const array &x2) {
    return array::result_of("bitwise_xor", {x1, x2}, {});
}

/// x, rounded up.
inline array ceil(const array &x) {
    return array::result_of("ceil", {x}, {});
}

/// x, but no less than `min` and no more than `max`. NaN in any of them gives NaN.
inline array clip(const array &x, const array &min = {}, const array &max = {}) {
    return array::result_of("clip", {x, min, max}, {});
}

/// The complex conjugate.
inline array conj(const array &x) {
    return array::result_of("conj", {x}, {});
}

/// The magnitude of x1 with the sign of x2.
inline array copysign(const array &x1, const array &x2) {
    return array::result_of("copysign", {x1, x2}, {});
}

/// The cosine.
inline array cos(const array &x) {
    return array::result_of("cos", {x}, {});
}

/// The hyperbolic cosine.
inline array cosh(const array &x) {
    return array::result_of("cosh", {x}, {});
}

/// How many elements are not 0.
inline array count_nonzero(const array &x, ints axis = {}, bool keepdims = false) {
    return array::result_of("count_nonzero", {x}, {{"axis", axis}, {"keepdims", keepdims}});
}

/// As `cumulative_sum`, for products.
inline array cumulative_prod(
    const array &x,
    ints axis = {},
    std::optional<nd_dtype> dtype = {},
    bool include_initial = false,
    bool exclusive = false,
    bool reverse = false
) {
    return array::result_of(
        "cumulative_prod",
        {x},
        {{"axis", axis}, {"dtype", dtype}, {"include_initial", include_initial}, {"exclusive", exclusive}, {"reverse", reverse}}
    );
}

/// Running sums, with the dtypes of `sum`. Several axes are walked in row-major order.
/// `axis`: Only a vector needs none.
/// `include_initial`: Puts the sum of no elements first.
/// `exclusive`: Leaves each element out of its own sum.
/// `reverse`: Starts at the end.
inline array cumulative_sum(
    const array &x,
    ints axis = {},
    std::optional<nd_dtype> dtype = {},
    bool include_initial = false,
    bool exclusive = false,
    bool reverse = false
) {
    return array::result_of(
        "cumulative_sum",
        {x},
        {{"axis", axis}, {"dtype", dtype}, {"include_initial", include_initial}, {"exclusive", exclusive}, {"reverse", reverse}}
    );
}

/// The derivative of `lgamma`.
inline array digamma(const array &x) {
    return array::result_of("digamma", {x}, {});
}

/// x1 / x2. Integers give float64.
inline array divide(const array &x1, const array &x2) {
    return array::result_of("divide", {x1, x2}, {});
}

/// x where x ≥ 0, else alpha (eˣ − 1).
inline array elu(const array &x, double alpha = 1.0) {
    return array::result_of("elu", {x}, {{"alpha", alpha}});
}

/// x1 == x2.
inline array equal(const array &x1, const array &x2) {
    return array::result_of("equal", {x1, x2}, {});
}

/// The error function.
inline array erf(const array &x) {
    return array::result_of("erf", {x}, {});
}

/// 1 − `erf`(x).
inline array erfc(const array &x) {
    return array::result_of("erfc", {x}, {});
}

/// eˣ.
inline array exp(const array &x) {
    return array::result_of("exp", {x}, {});
}

/// eˣ − 1, accurate near 0.
inline array expm1(const array &x) {
    return array::result_of("expm1", {x}, {});
}

/// x, rounded down.
inline array floor(const array &x) {
    return array::result_of("floor", {x}, {});
}

/// x1 / x2, rounded down. Integer division by zero is an error.
inline array floor_divide(const array &x1, const array &x2) {
    return array::result_of("floor_divide", {x1, x2}, {});
}

/// The greater of the two. NaN only if both are.
inline array fmax(const array &x1, const array &x2) {
    return array::result_of("fmax", {x1, x2}, {});
}

/// The lesser of the two. NaN only if both are.
inline array fmin(const array &x1, const array &x2) {
    return array::result_of("fmin", {x1, x2}, {});
}

/// The remainder of x1 / x2 with the sign of x1.
inline array fmod(const array &x1, const array &x2) {
    return array::result_of("fmod", {x1, x2}, {});
}

/// x Φ(x), where Φ is the standard normal distribution function.
/// `form`: Φ itself, or an approximation by tanh(√(2 / π) (x + 0.044715 x³)) or by sigmoid(1.702 x).
inline array gelu(const array &x, nd::gelu_form form = nd::gelu_form::exact) {
    return array::result_of("gelu", {x}, {{"form", form}});
}

/// x1 > x2.
inline array greater(const array &x1, const array &x2) {
    return array::result_of("greater", {x1, x2}, {});
}

/// x1 ≥ x2.
inline array greater_equal(const array &x1, const array &x2) {
    return array::result_of("greater_equal", {x1, x2}, {});
}

/// √(x1² + x2²), which overflows only if the result does.
inline array hypot(const array &x1, const array &x2) {
    return array::result_of("hypot", {x1, x2}, {});
}

/// Whether x is neither infinite nor NaN.
inline array isfinite(const array &x) {
    return array::result_of("isfinite", {x}, {});
}

/// Whether x is infinite.
inline array isinf(const array &x) {
    return array::result_of("isinf", {x}, {});
}

/// Whether x is NaN.
inline array isnan(const array &x) {
    return array::result_of("isnan", {x}, {});
}

/// x where x ≥ 0, else slope · x.
inline array leaky_relu(const array &x, double slope = 0.01) {
    return array::result_of("leaky_relu", {x}, {{"slope", slope}});
}

/// x1 < x2.
inline array less(const array &x1, const array &x2) {
    return array::result_of("less", {x1, x2}, {});
}

/// x1 ≤ x2.
inline array less_equal(const array &x1, const array &x2) {
    return array::result_of("less_equal", {x1, x2}, {});
}

/// ln abs(Γ(x)).
inline array lgamma(const array &x) {
    return array::result_of("lgamma", {x}, {});
}

/// The natural logarithm.
inline array log(const array &x) {
    return array::result_of("log", {x}, {});
}

/// The logarithm to base 10.
inline array log10(const array &x) {
    return array::result_of("log10", {x}, {});
}

/// ln(1 + x), accurate near 0.
inline array log1p(const array &x) {
    return array::result_of("log1p", {x}, {});
}

/// The logarithm to base 2.
inline array log2(const array &x) {
    return array::result_of("log2", {x}, {});
}

/// The logarithm of `sigmoid`.
inline array log_sigmoid(const array &x) {
    return array::result_of("log_sigmoid", {x}, {});
}

/// The logarithm of `softmax`.
inline array log_softmax(const array &x, int64_t axis = -1) {
    return array::result_of("log_softmax", {x}, {{"axis", axis}});
}

/// ln(exp(x1) + exp(x2)).
inline array logaddexp(const array &x1, const array &x2) {
    return array::result_of("logaddexp", {x1, x2}, {});
}

/// Whether neither is 0.
inline array logical_and(const array &x1, const array &x2) {
    return array::result_of("logical_and", {x1, x2}, {});
}

/// Whether x is 0.
inline array logical_not(const array &x) {
    return array::result_of("logical_not", {x}, {});
}

/// Whether either is not 0.
inline array logical_or(const array &x1, const array &x2) {
    return array::result_of("logical_or", {x1, x2}, {});
}

/// Whether exactly one is not 0.
inline array logical_xor(const array &x1, const array &x2) {
    return array::result_of("logical_xor", {x1, x2}, {});
}

/// ln Σ eˣ, which overflows only if the result does.
inline array logsumexp(const array &x, ints axis = {}, bool keepdims = false) {
    return array::result_of("logsumexp", {x}, {{"axis", axis}, {"keepdims", keepdims}});
}

/// The greatest element. NaN wins, unless it is skipped.
inline array (max)(const array &x, ints axis = {}, bool keepdims = false, bool skip_nan = false) {
    return array::result_of("max", {x}, {{"axis", axis}, {"keepdims", keepdims}, {"skip_nan", skip_nan}});
}

/// The greater of the two, or NaN if either is.
inline array maximum(const array &x1, const array &x2) {
    return array::result_of("maximum", {x1, x2}, {});
}

/// The mean. Bools and integers give float64.
inline array mean(const array &x, ints axis = {}, bool keepdims = false, std::optional<nd_dtype> dtype = {}) {
    return array::result_of("mean", {x}, {{"axis", axis}, {"keepdims", keepdims}, {"dtype", dtype}});
}

/// The least element. NaN wins, unless it is skipped.
inline array (min)(const array &x, ints axis = {}, bool keepdims = false, bool skip_nan = false) {
    return array::result_of("min", {x}, {{"axis", axis}, {"keepdims", keepdims}, {"skip_nan", skip_nan}});
}

/// The lesser of the two, or NaN if either is.
inline array minimum(const array &x1, const array &x2) {
    return array::result_of("minimum", {x1, x2}, {});
}

/// x tanh(`softplus`(x)).
inline array mish(const array &x) {
    return array::result_of("mish", {x}, {});
}

/// x1 · x2.
inline array multiply(const array &x1, const array &x2) {
    return array::result_of("multiply", {x1, x2}, {});
}

/// −x.
inline array negative(const array &x) {
    return array::result_of("negative", {x}, {});
}

/// The float32 or float64 next to x1, towards x2.
inline array nextafter(const array &x1, const array &x2) {
    return array::result_of("nextafter", {x1, x2}, {});
}

/// x1 != x2.
inline array not_equal(const array &x1, const array &x2) {
    return array::result_of("not_equal", {x1, x2}, {});
}

/// A copy of x.
inline array positive(const array &x) {
    return array::result_of("positive", {x}, {});
}

/// x1 to the power x2.
inline array pow(const array &x1, const array &x2) {
    return array::result_of("pow", {x1, x2}, {});
}

/// The product, with the dtypes of `sum`.
inline array prod(const array &x, ints axis = {}, bool keepdims = false, std::optional<nd_dtype> dtype = {}) {
    return array::result_of("prod", {x}, {{"axis", axis}, {"keepdims", keepdims}, {"dtype", dtype}});
}

/// 1 / x. Integers truncate.
inline array reciprocal(const array &x) {
    return array::result_of("reciprocal", {x}, {});
}

/// The greater of x and 0.
inline array relu(const array &x) {
    return array::result_of("relu", {x}, {});
}

/// The remainder of `floor_divide`, with the sign of x2.
inline array remainder(const array &x1, const array &x2) {
    return array::result_of("remainder", {x1, x2}, {});
}

/// x, rounded to the nearest integer, halves to even.
inline array round(const array &x) {
    return array::result_of("round", {x}, {});
}

/// 1 / √x.
inline array rsqrt(const array &x) {
    return array::result_of("rsqrt", {x}, {});
}

/// 1.0507 · `elu`(x) with alpha 1.6733.
inline array selu(const array &x) {
    return array::result_of("selu", {x}, {});
}

/// 1 / (1 + e⁻ˣ).
inline array sigmoid(const array &x) {
    return array::result_of("sigmoid", {x}, {});
}

/// −1, 0 or 1. NaN stays.
inline array sign(const array &x) {
    return array::result_of("sign", {x}, {});
}

/// Whether the sign is set, as it is for −0.
inline array signbit(const array &x) {
    return array::result_of("signbit", {x}, {});
}

/// x · `sigmoid`(x).
inline array silu(const array &x) {
    return array::result_of("silu", {x}, {});
}

/// The sine.
inline array sin(const array &x) {
    return array::result_of("sin", {x}, {});
}

/// The hyperbolic sine.
inline array sinh(const array &x) {
    return array::result_of("sinh", {x}, {});
}

/// eˣ over its sum along an axis.
inline array softmax(const array &x, int64_t axis = -1) {
    return array::result_of("softmax", {x}, {{"axis", axis}});
}

/// ln(1 + eˣ).
inline array softplus(const array &x) {
    return array::result_of("softplus", {x}, {});
}

/// x / (1 + abs(x)).
inline array softsign(const array &x) {
    return array::result_of("softsign", {x}, {});
}

/// The square root.
inline array sqrt(const array &x) {
    return array::result_of("sqrt", {x}, {});
}

/// x².
inline array square(const array &x) {
    return array::result_of("square", {x}, {});
}

/// The square root of `var`.
inline array std(const array &x, ints axis = {}, bool keepdims = false, double correction = 0.0) {
    return array::result_of("std", {x}, {{"axis", axis}, {"keepdims", keepdims}, {"correction", correction}});
}

/// x1 − x2.
inline array subtract(const array &x1, const array &x2) {
    return array::result_of("subtract", {x1, x2}, {});
}

/// The sum. Bools and small integers widen to 64 bits.
/// `dtype`: What x is converted to first, and the result's dtype.
inline array sum(const array &x, ints axis = {}, bool keepdims = false, std::optional<nd_dtype> dtype = {}) {
    return array::result_of("sum", {x}, {{"axis", axis}, {"keepdims", keepdims}, {"dtype", dtype}});
}

/// The tangent.
inline array tan(const array &x) {
    return array::result_of("tan", {x}, {});
}

/// The hyperbolic tangent.
inline array tanh(const array &x) {
    return array::result_of("tanh", {x}, {});
}

/// x, rounded towards 0.
inline array trunc(const array &x) {
    return array::result_of("trunc", {x}, {});
}

/// Σ (x − mean)² / (n − correction).
inline array var(const array &x, ints axis = {}, bool keepdims = false, double correction = 0.0) {
    return array::result_of("var", {x}, {{"axis", axis}, {"keepdims", keepdims}, {"correction", correction}});
}

} // namespace nd

#endif
