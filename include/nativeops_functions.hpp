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

enum class image_layout { channels_first, channels_last };

inline const char *word(image_layout choice) {
    constexpr const char *words[] = {"channels_first", "channels_last"};
    return static_cast<size_t>(choice) < std::size(words) ? words[static_cast<size_t>(choice)] : "";
}

enum class loss_reduction { mean, sum, none };

inline const char *word(loss_reduction choice) {
    constexpr const char *words[] = {"mean", "sum", "none"};
    return static_cast<size_t>(choice) < std::size(words) ? words[static_cast<size_t>(choice)] : "";
}

enum class padding_mode { explicit_, same, causal, loose, centred };

inline const char *word(padding_mode choice) {
    constexpr const char *words[] = {"explicit", "same", "causal", "loose", "centred"};
    return static_cast<size_t>(choice) < std::size(words) ? words[static_cast<size_t>(choice)] : "";
}

enum class qr_mode { reduced, complete };

inline const char *word(qr_mode choice) {
    constexpr const char *words[] = {"reduced", "complete"};
    return static_cast<size_t>(choice) < std::size(words) ? words[static_cast<size_t>(choice)] : "";
}

enum class side { left, right };

inline const char *word(side choice) {
    constexpr const char *words[] = {"left", "right"};
    return static_cast<size_t>(choice) < std::size(words) ? words[static_cast<size_t>(choice)] : "";
}

enum class weight_layout { out_in_spatial, out_spatial_in, spatial_in_out };

inline const char *word(weight_layout choice) {
    constexpr const char *words[] = {"out_in_spatial", "out_spatial_in", "spatial_in_out"};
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

/// ⌈(stop − start) / step⌉ values, from start on. A step that leads away from stop gives none.
/// `dtype`: By default int64 if all three are integers, else float64.
inline array arange(number start, number stop, number step = 1, std::optional<nd_dtype> dtype = {}) {
    return array::result_of("arange", {}, {{"start", start}, {"stop", stop}, {"step", step}, {"dtype", dtype}});
}

/// The row-major position of the first `max`.
inline array argmax(const array &x, ints axis = {}, bool keepdims = false, bool skip_nan = false) {
    return array::result_of("argmax", {x}, {{"axis", axis}, {"keepdims", keepdims}, {"skip_nan", skip_nan}});
}

/// The row-major position of the first `min`.
inline array argmin(const array &x, ints axis = {}, bool keepdims = false, bool skip_nan = false) {
    return array::result_of("argmin", {x}, {{"axis", axis}, {"keepdims", keepdims}, {"skip_nan", skip_nan}});
}

/// The int64 indices along the axis that `sort` takes its elements from.
/// `stable`: Whether equal values must keep their order. They keep it without this too.
inline array argsort(const array &x, int64_t axis = -1, bool descending = false, bool stable = true) {
    return array::result_of("argsort", {x}, {{"axis", axis}, {"descending", descending}, {"stable", stable}});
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

/// softmax(query keyᵀ · scale + mask) value, for arrays […, length, features] whose leading axes broadcast. The
/// mask broadcasts to […, queries, keys]; it is floating, or true where a query may attend to a key. A query that
/// may attend to none gives zeros.
/// `scale`: By default 1 / √features.
/// `causal`: Whether query i attends only to keys 0 to i.
inline array attention(
    const array &query,
    const array &key,
    const array &value,
    const array &mask = {},
    std::optional<double> scale = {},
    bool causal = false
) {
    return array::result_of("attention", {query, key, value, mask}, {{"scale", scale}, {"causal", causal}});
}

/// The mean of each window of x [image, channel, height, width].
/// `kernel`: The size of a window. Here and below, one value serves every axis.
/// `strides`: From one window to the next, if not the kernel's size.
/// `padding`: The pad at both ends of each axis; or a pair for each axis, before and after.
/// `dilations`: From one element of a window to the next.
/// `padding_mode`: Same and causal choose the pads themselves, to give one output for each stride.
/// `count_padding`: Whether padding counts as zeros, or not at all.
inline array avg_pool2d(
    const array &x,
    ints kernel,
    ints strides = {},
    ints padding = {0},
    ints dilations = {1},
    nd::padding_mode padding_mode = nd::padding_mode::explicit_,
    nd::image_layout layout = nd::image_layout::channels_first,
    bool count_padding = true
) {
    return array::result_of(
        "avg_pool2d",
        {x},
        {{"kernel", kernel}, {"strides", strides}, {"padding", padding}, {"dilations", dilations}, {"padding_mode", padding_mode}, {"layout", layout}, {"count_padding", count_padding}}
    );
}

/// (x − mean) / √(variance + epsilon) · gain + bias, where the last four have a value for each channel.
/// `axis`: The axis of the channels. With several, the other inputs have the shape of x, with size 1 along the
/// rest.
inline array batch_norm(
    const array &x,
    const array &mean,
    const array &variance,
    const array &gain = {},
    const array &bias = {},
    double epsilon = 1e-5,
    ints axis = {1}
) {
    return array::result_of("batch_norm", {x, mean, variance, gain, bias}, {{"epsilon", epsilon}, {"axis", axis}});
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

/// The lower triangular L with x = L Lᵀ, from the lower triangle of each matrix. One that is not positive definite
/// is an error.
/// `upper`: Gives Lᵀ, from the upper triangle.
/// `check_symmetry`: Reads both triangles, and refuses a matrix that is not symmetric.
inline array cholesky(const array &x, bool upper = false, bool check_symmetry = false) {
    return array::result_of("cholesky", {x}, {{"upper", upper}, {"check_symmetry", check_symmetry}});
}

/// x, but no less than `min` and no more than `max`. NaN in any of them gives NaN.
inline array clip(const array &x, const array &min = {}, const array &max = {}) {
    return array::result_of("clip", {x, min, max}, {});
}

/// Joins arrays along an axis. They agree in their other axes.
/// `dtype`: By default, the one that they promote to.
/// `scalars`: Whether arrays of rank 0 count as vectors.
inline array concat(
    const std::vector<array> &arrays,
    int64_t axis = 0,
    std::optional<nd_dtype> dtype = {},
    bool scalars = false
) {
    return array::result_of("concat", arrays, {{"axis", axis}, {"dtype", dtype}, {"scalars", scalars}});
}

/// The complex conjugate.
inline array conj(const array &x) {
    return array::result_of("conj", {x}, {});
}

struct conv_options {
    /// From one window to the next. Here and below, one value serves every axis.
    ints strides = {1};
    /// The zeros at both ends of each axis; or a pair for each axis, before and after.
    ints padding = {0};
    /// From one tap to the next.
    ints dilations = {1};
    /// Into how many separate convolutions the channels are divided.
    int64_t groups = 1;
    /// Same and causal choose the pads themselves, to give one output for each stride.
    nd::padding_mode padding_mode = nd::padding_mode::explicit_;
    nd::image_layout layout = nd::image_layout::channels_first;
    nd::weight_layout weight_layout = nd::weight_layout::out_in_spatial;
    /// That of the result, if not that of x. With one, the inputs need not be floating.
    std::optional<nd_dtype> dtype = {};
};

/// Correlates x [image, channel, spatial…] along one to three axes with w [out, in / groups, spatial…], and adds a
/// bias for each output channel.
inline array conv(const array &x, const array &w, const conv_options &options = {}) {
    return array::result_of(
        "conv",
        {x, w},
        {{"strides", options.strides}, {"padding", options.padding}, {"dilations", options.dilations}, {"groups", options.groups}, {"padding_mode", options.padding_mode}, {"layout", options.layout}, {"weight_layout", options.weight_layout}, {"dtype", options.dtype}}
    );
}

/// Correlates x [image, channel, spatial…] along one to three axes with w [out, in / groups, spatial…], and adds a
/// bias for each output channel.
inline array conv(const array &x, const array &w, const array &bias, const conv_options &options = {}) {
    return array::result_of(
        "conv",
        {x, w, bias},
        {{"strides", options.strides}, {"padding", options.padding}, {"dilations", options.dilations}, {"groups", options.groups}, {"padding_mode", options.padding_mode}, {"layout", options.layout}, {"weight_layout", options.weight_layout}, {"dtype", options.dtype}}
    );
}

struct conv2d_options {
    /// From one window to the next. Here and below, one value serves every axis.
    ints strides = {1};
    /// The zeros at both ends of each axis; or a pair for each axis, before and after.
    ints padding = {0};
    /// From one tap to the next.
    ints dilations = {1};
    /// Into how many separate convolutions the channels are divided.
    int64_t groups = 1;
    /// Same and causal choose the pads themselves, to give one output for each stride.
    nd::padding_mode padding_mode = nd::padding_mode::explicit_;
    nd::image_layout layout = nd::image_layout::channels_first;
    nd::weight_layout weight_layout = nd::weight_layout::out_in_spatial;
    /// That of the result, if not that of x. With one, the inputs need not be floating.
    std::optional<nd_dtype> dtype = {};
};

/// `conv` along two axes.
inline array conv2d(const array &x, const array &w, const conv2d_options &options = {}) {
    return array::result_of(
        "conv2d",
        {x, w},
        {{"strides", options.strides}, {"padding", options.padding}, {"dilations", options.dilations}, {"groups", options.groups}, {"padding_mode", options.padding_mode}, {"layout", options.layout}, {"weight_layout", options.weight_layout}, {"dtype", options.dtype}}
    );
}

/// `conv` along two axes.
inline array conv2d(const array &x, const array &w, const array &bias, const conv2d_options &options = {}) {
    return array::result_of(
        "conv2d",
        {x, w, bias},
        {{"strides", options.strides}, {"padding", options.padding}, {"dilations", options.dilations}, {"groups", options.groups}, {"padding_mode", options.padding_mode}, {"layout", options.layout}, {"weight_layout", options.weight_layout}, {"dtype", options.dtype}}
    );
}

struct conv_transpose_options {
    /// From one window to the next. Here and below, one value serves every axis.
    ints strides = {1};
    /// The zeros at both ends of each axis; or a pair for each axis, before and after.
    ints padding = {0};
    /// From one tap to the next.
    ints dilations = {1};
    /// Into how many separate convolutions the channels are divided.
    int64_t groups = 1;
    /// Same and causal choose the pads themselves, to give one output for each stride.
    nd::padding_mode padding_mode = nd::padding_mode::explicit_;
    nd::image_layout layout = nd::image_layout::channels_first;
    nd::weight_layout weight_layout = nd::weight_layout::out_in_spatial;
    /// That of the result, if not that of x. With one, the inputs need not be floating.
    std::optional<nd_dtype> dtype = {};
    /// Added to the size of each axis of the result. It is below the stride.
    ints output_padding = {0};
};

/// The transpose of `conv`, plus a bias. The weights are those of that convolution: [in, out / groups, spatial…].
inline array conv_transpose(const array &x, const array &w, const conv_transpose_options &options = {}) {
    return array::result_of(
        "conv_transpose",
        {x, w},
        {{"strides", options.strides}, {"padding", options.padding}, {"dilations", options.dilations}, {"groups", options.groups}, {"padding_mode", options.padding_mode}, {"layout", options.layout}, {"weight_layout", options.weight_layout}, {"dtype", options.dtype}, {"output_padding", options.output_padding}}
    );
}

/// The transpose of `conv`, plus a bias. The weights are those of that convolution: [in, out / groups, spatial…].
inline array conv_transpose(
    const array &x,
    const array &w,
    const array &bias,
    const conv_transpose_options &options = {}
) {
    return array::result_of(
        "conv_transpose",
        {x, w, bias},
        {{"strides", options.strides}, {"padding", options.padding}, {"dilations", options.dilations}, {"groups", options.groups}, {"padding_mode", options.padding_mode}, {"layout", options.layout}, {"weight_layout", options.weight_layout}, {"dtype", options.dtype}, {"output_padding", options.output_padding}}
    );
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

/// The cross products of vectors of 3 elements. The other axes broadcast.
/// `axis`: The axis of the vectors, in each input and in the result.
inline array cross(const array &x1, const array &x2, int64_t axis = -1) {
    return array::result_of("cross", {x1, x2}, {{"axis", axis}});
}

/// −ln softmax(logits) at each label. The labels are numbers of classes, and lack the axis of the classes.
/// `axis`: That of the classes: by default 1, or 0 for a vector.
inline array cross_entropy(
    const array &logits,
    const array &labels,
    nd::loss_reduction reduction = nd::loss_reduction::mean,
    std::optional<int64_t> axis = {}
) {
    return array::result_of("cross_entropy", {logits, labels}, {{"reduction", reduction}, {"axis", axis}});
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

/// The determinant of each square matrix.
inline array det(const array &x) {
    return array::result_of("det", {x}, {});
}

/// The derivative of `lgamma`.
inline array digamma(const array &x) {
    return array::result_of("digamma", {x}, {});
}

/// x1 / x2. Integers give float64.
inline array divide(const array &x1, const array &x2) {
    return array::result_of("divide", {x1, x2}, {});
}

/// 0 with probability `rate`, and else x / (1 − rate).
inline array dropout(const array &x, double rate, std::optional<int64_t> seed = {}) {
    return array::result_of("dropout", {x}, {{"rate", rate}, {"seed", seed}});
}

/// The ascending eigenvalues of each symmetric matrix, and its eigenvectors as orthonormal columns. Only the lower
/// triangle is read. It gives eigenvalues, eigenvectors.
inline std::array<array, 2> eigh(const array &x) {
    return detail::results_of<2>("eigh", {x}, {});
}

/// The eigenvalues of `eigh`.
inline array eigvalsh(const array &x) {
    return array::result_of("eigvalsh", {x}, {});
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

/// A matrix with ones on one diagonal, and zeros elsewhere.
/// `n_cols`: By default, as many as there are rows.
/// `k`: The diagonal: column − row.
/// `batch`: The sizes of leading axes, which hold a stack of such matrices.
inline array eye(
    int64_t n_rows,
    std::optional<int64_t> n_cols = {},
    int64_t k = 0,
    nd_dtype dtype = ND_FLOAT64,
    ints batch = {}
) {
    return array::result_of(
        "eye",
        {},
        {{"n_rows", n_rows}, {"n_cols", n_cols}, {"k", k}, {"dtype", dtype}, {"batch", batch}}
    );
}

/// Reverses the order of the elements along these axes, by default all.
inline array flip(const array &x, ints axis = {}) {
    return array::result_of("flip", {x}, {{"axis", axis}});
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

/// The inverse of each square matrix. A singular one is an error.
/// `strict`: Also refuses a matrix that is singular to working precision.
inline array inv(const array &x, bool strict = false) {
    return array::result_of("inv", {x}, {{"strict", strict}});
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

/// (x − mean) / √(variance + epsilon) · gain + bias, with the moments of each slice that spans the axes. The gain
/// and the bias have the shape of a slice. A slice that holds NaN or an infinity becomes NaN.
/// `epsilon`: Even if it is 0, a constant slice is standardised to 0.
/// `channel_axis`: With one, the gain and the bias are vectors along this axis of x.
inline array layer_norm(
    const array &x,
    const array &gain = {},
    const array &bias = {},
    double epsilon = 1e-5,
    ints axis = {-1},
    std::optional<int64_t> channel_axis = {}
) {
    return array::result_of(
        "layer_norm",
        {x, gain, bias},
        {{"epsilon", epsilon}, {"axis", axis}, {"channel_axis", channel_axis}}
    );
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

/// Evenly spaced values from start to stop.
/// `endpoint`: Whether stop is the last value, or the one after it.
/// `dtype`: By default float64.
/// `truncate`: Rounds an integer result towards zero instead of down, and exactly if both ends are integers.
inline array linspace(
    number start,
    number stop,
    int64_t num = 50,
    bool endpoint = true,
    std::optional<nd_dtype> dtype = {},
    bool truncate = false
) {
    return array::result_of(
        "linspace",
        {},
        {{"start", start}, {"stop", stop}, {"num", num}, {"endpoint", endpoint}, {"dtype", dtype}, {"truncate", truncate}}
    );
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

struct matmul_options {
    /// Swaps the last two axes, unless it is a vector.
    bool transpose_x1 = false;
    bool transpose_x2 = false;
    bool transpose_result = false;
    double alpha = 1.0;
    /// An output that is not given counts as zeros.
    double beta = 0.0;
};

/// alpha·x1 x2 + beta·out. A vector is a row on the left and a column on the right, and the axes before the last
/// two broadcast. Integers wrap.
inline array matmul(const array &x1, const array &x2, const matmul_options &options = {}) {
    return array::result_of(
        "matmul",
        {x1, x2},
        {{"transpose_x1", options.transpose_x1}, {"transpose_x2", options.transpose_x2}, {"transpose_result", options.transpose_result}, {"alpha", options.alpha}, {"beta", options.beta}}
    );
}

/// The greatest element. NaN wins, unless it is skipped.
inline array (max)(const array &x, ints axis = {}, bool keepdims = false, bool skip_nan = false) {
    return array::result_of("max", {x}, {{"axis", axis}, {"keepdims", keepdims}, {"skip_nan", skip_nan}});
}

/// The greatest element of each window of x [image, channel, height, width], or NaN if it holds one. Padding never
/// wins.
/// `kernel`: The size of a window. Here and below, one value serves every axis.
/// `strides`: From one window to the next, if not the kernel's size.
/// `padding`: The pad at both ends of each axis; or a pair for each axis, before and after.
/// `dilations`: From one element of a window to the next.
/// `padding_mode`: Same and causal choose the pads themselves, to give one output for each stride.
inline array max_pool2d(
    const array &x,
    ints kernel,
    ints strides = {},
    ints padding = {0},
    ints dilations = {1},
    nd::padding_mode padding_mode = nd::padding_mode::explicit_,
    nd::image_layout layout = nd::image_layout::channels_first
) {
    return array::result_of(
        "max_pool2d",
        {x},
        {{"kernel", kernel}, {"strides", strides}, {"padding", padding}, {"dilations", dilations}, {"padding_mode", padding_mode}, {"layout", layout}}
    );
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

/// For each axis, the int64 coordinates of the elements that are not 0, in row-major order.
inline std::vector<array> nonzero(const array &x) {
    return nd::call("nonzero", {x}, {});
}

/// x1 != x2.
inline array not_equal(const array &x1, const array &x2) {
    return array::result_of("not_equal", {x1, x2}, {});
}

/// For each index, a row that is on at that index and off elsewhere. An index out of range marks nothing.
/// `depth`: The length of a row.
/// `axis`: The axis of the result that the rows lie along.
inline array one_hot(
    const array &indices,
    int64_t depth,
    int64_t axis = -1,
    nd_dtype dtype = ND_FLOAT32,
    number on = 1,
    number off = 0
) {
    return array::result_of(
        "one_hot",
        {indices},
        {{"depth", depth}, {"axis", axis}, {"dtype", dtype}, {"on", on}, {"off", off}}
    );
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

/// Q with orthonormal columns and the upper triangular R with x = Q R, for each matrix. It gives Q, R.
/// `keep_signs`: Gives the diagonal of R the signs of that of x, except in the last row of x.
inline std::array<array, 2> qr(const array &x, nd::qr_mode mode = nd::qr_mode::reduced, bool keep_signs = false) {
    return detail::results_of<2>("qr", {x}, {{"mode", mode}, {"keep_signs", keep_signs}});
}

/// Normal values, by Box and Muller's method. None lies more than 4.8 deviations from the mean.
inline array random_normal(
    ints shape,
    double mean = 0.0,
    double deviation = 1.0,
    nd_dtype dtype = ND_FLOAT32,
    std::optional<int64_t> seed = {}
) {
    return array::result_of(
        "random_normal",
        {},
        {{"shape", shape}, {"mean", mean}, {"deviation", deviation}, {"dtype", dtype}, {"seed", seed}}
    );
}

/// Values from low up to high, in 2²³ equal steps. Only rounding can give high itself.
inline array random_uniform(
    ints shape,
    double low = 0.0,
    double high = 1.0,
    nd_dtype dtype = ND_FLOAT32,
    std::optional<int64_t> seed = {}
) {
    return array::result_of(
        "random_uniform",
        {},
        {{"shape", shape}, {"low", low}, {"high", high}, {"dtype", dtype}, {"seed", seed}}
    );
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

/// Repeats each index of an axis. `repeats` is one integer for all of them, or a vector with one for each.
/// `axis`: Without one, x counts as a vector in row-major order.
inline array repeat(const array &x, const array &repeats, std::optional<int64_t> axis = {}) {
    return array::result_of("repeat", {x, repeats}, {{"axis", axis}});
}

/// Moves the elements on along some axes. Those that pass the end come in at the start.
/// `shift`: One for all axes, or one for each.
/// `axis`: Without any, x is rolled as a vector in row-major order.
inline array roll(const array &x, ints shift, ints axis = {}) {
    return array::result_of("roll", {x}, {{"shift", shift}, {"axis", axis}});
}

/// x, rounded to the nearest integer, halves to even.
inline array round(const array &x) {
    return array::result_of("round", {x}, {});
}

/// 1 / √x.
inline array rsqrt(const array &x) {
    return array::result_of("rsqrt", {x}, {});
}

/// For each element of x2, the int64 index at which it would go into the ascending vector x1. NaN goes last.
/// `side`: Before the elements that equal it, or after them.
inline array searchsorted(const array &x1, const array &x2, nd::side side = nd::side::left) {
    return array::result_of("searchsorted", {x1, x2}, {{"side", side}});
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

/// The sign of `det`, and the logarithm of its magnitude. A singular matrix gives 0 and −∞. It gives sign,
/// logabsdet.
inline std::array<array, 2> slogdet(const array &x) {
    return detail::results_of<2>("slogdet", {x}, {});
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

/// x with x1 x = x2, for each square matrix of x1. A singular one is an error. x2 is a vector only if its rank is
/// 1, and the leading axes broadcast.
/// `transpose`: Solves x1ᵀ x = x2.
/// `strict`: Also refuses a matrix that is singular to working precision.
inline array solve(const array &x1, const array &x2, bool transpose = false, bool strict = false) {
    return array::result_of("solve", {x1, x2}, {{"transpose", transpose}, {"strict", strict}});
}

/// x, sorted along an axis. NaN is the greatest.
/// `stable`: Whether values that are equal, as 0 and −0 are, must keep their order.
inline array sort(const array &x, int64_t axis = -1, bool descending = false, bool stable = true) {
    return array::result_of("sort", {x}, {{"axis", axis}, {"descending", descending}, {"stable", stable}});
}

/// The square root.
inline array sqrt(const array &x) {
    return array::result_of("sqrt", {x}, {});
}

/// x².
inline array square(const array &x) {
    return array::result_of("square", {x}, {});
}

/// Joins arrays of one shape along a new axis.
/// `dtype`: By default, the one that they promote to.
inline array stack(const std::vector<array> &arrays, int64_t axis = 0, std::optional<nd_dtype> dtype = {}) {
    return array::result_of("stack", arrays, {{"axis", axis}, {"dtype", dtype}});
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

/// x = U diag(S) Vh for each matrix, with S descending. It gives U, S, Vh.
/// `full_matrices`: Makes U and Vh square. If not, they have a column and a row for each of S.
inline std::array<array, 3> svd(const array &x, bool full_matrices = true) {
    return detail::results_of<3>("svd", {x}, {{"full_matrices", full_matrices}});
}

/// The S of `svd`.
inline array svdvals(const array &x) {
    return array::result_of("svdvals", {x}, {});
}

/// The slices of x at these integer indices of an axis. Their shape takes the place of that axis.
/// `axis`: Without one, x counts as a vector in row-major order.
/// `from_end`: Whether a negative index counts from the end. If not, it is out of range.
inline array take(const array &x, const array &indices, std::optional<int64_t> axis = {}, bool from_end = true) {
    return array::result_of("take", {x, indices}, {{"axis", axis}, {"from_end", from_end}});
}

/// From each run of x along an axis, the elements that the same run of the indices names. The other axes broadcast,
/// and negative indices count from the end.
inline array take_along_axis(const array &x, const array &indices, int64_t axis = -1) {
    return array::result_of("take_along_axis", {x, indices}, {{"axis", axis}});
}

/// The tangent.
inline array tan(const array &x) {
    return array::result_of("tan", {x}, {});
}

/// The hyperbolic tangent.
inline array tanh(const array &x) {
    return array::result_of("tanh", {x}, {});
}

/// Sums the products of x1 and x2 over pairs of axes. The other axes of x1 come first, then those of x2.
inline array tensordot(const array &x1, const array &x2, ints axes1, ints axes2) {
    return array::result_of("tensordot", {x1, x2}, {{"axes1", axes1}, {"axes2", axes2}});
}

/// Lays copies of x side by side.
/// `repetitions`: How many along each of the last axes. If x has fewer axes, it gets leading ones of size 1.
inline array tile(const array &x, ints repetitions) {
    return array::result_of("tile", {x}, {{"repetitions", repetitions}});
}

/// The k greatest values along the last axis, and their int64 indices. NaN is the greatest, and of equal values the
/// earlier ranks higher. It gives values, indices.
/// `sorted`: Whether the greatest comes first. If not, they keep their order.
inline std::array<array, 2> topk(const array &x, int64_t k, bool sorted = true) {
    return detail::results_of<2>("topk", {x}, {{"k", k}, {"sorted", sorted}});
}

/// Keeps the elements of each matrix where column − row ≤ k, and zeroes the rest. A vector stands for the square
/// matrix with it in every row.
inline array tril(const array &x, int64_t k = 0) {
    return array::result_of("tril", {x}, {{"k", k}});
}

/// As `tril`, but keeps those where column − row ≥ k.
inline array triu(const array &x, int64_t k = 0) {
    return array::result_of("triu", {x}, {{"k", k}});
}

/// x, rounded towards 0.
inline array trunc(const array &x) {
    return array::result_of("trunc", {x}, {});
}

/// The distinct values in ascending order; the row-major index where each first comes; in the shape of x, the index
/// of each element among them; and how often each comes. Each NaN is distinct. It gives values, indices,
/// inverse_indices, counts.
inline std::array<array, 4> unique_all(const array &x) {
    return detail::results_of<4>("unique_all", {x}, {});
}

/// Σ (x − mean)² / (n − correction).
inline array var(const array &x, ints axis = {}, bool keepdims = false, double correction = 0.0) {
    return array::result_of("var", {x}, {{"axis", axis}, {"keepdims", keepdims}, {"correction", correction}});
}

/// (Σ abs(x)^ord)^(1 / ord), which overflows only if the result does. Integers give float64.
/// `ord`: ∞ gives the greatest magnitude, −∞ the least, and 0 the number of elements that are not 0.
inline array vector_norm(const array &x, ints axis = {}, bool keepdims = false, double ord = 2.0) {
    return array::result_of("vector_norm", {x}, {{"axis", axis}, {"keepdims", keepdims}, {"ord", ord}});
}

/// x1 where the condition is not 0, else x2. All three broadcast.
/// `dtype`: What x1 and x2 are converted to; by default, the dtype that they promote to.
inline array where(const array &condition, const array &x1, const array &x2, std::optional<nd_dtype> dtype = {}) {
    return array::result_of("where", {condition, x1, x2}, {{"dtype", dtype}});
}

} // namespace nd

#endif
