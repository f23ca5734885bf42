//! A function for each op that people call by hand.
//! Generated from the ops' declarations by `make reference`.

use super::call::{listed, number, run_for, run_one};
use super::{AxisList, NdArray, Operand, Value, run};
use crate::error::Result;
use crate::ops;

/// The ops with all of their parameters, for [`run`].
pub mod options {
    pub use crate::ops::activation::rectifiers::Elu;
    pub use crate::ops::activation::rectifiers::Gelu;
    pub use crate::ops::activation::rectifiers::GeluForm;
    pub use crate::ops::activation::rectifiers::LeakyRelu;
    pub use crate::ops::activation::softmax::LogSoftmax;
    pub use crate::ops::activation::softmax::Softmax;
    pub use crate::ops::create::constant::Eye;
    pub use crate::ops::create::indicator::OneHot;
    pub use crate::ops::create::sequence::Arange;
    pub use crate::ops::create::sequence::Linspace;
    pub use crate::ops::index::gather::Take;
    pub use crate::ops::index::gather::TakeAlongAxis;
    pub use crate::ops::index::mask::Nonzero;
    pub use crate::ops::index::mask::Where;
    pub use crate::ops::index::ranking::TopK;
    pub use crate::ops::index::sort::Argsort;
    pub use crate::ops::index::sort::Searchsorted;
    pub use crate::ops::index::sort::Side;
    pub use crate::ops::index::sort::Sort;
    pub use crate::ops::index::unique::UniqueAll;
    pub use crate::ops::linalg::contraction::Tensordot;
    pub use crate::ops::linalg::cross::Cross;
    pub use crate::ops::linalg::decomposition::Cholesky;
    pub use crate::ops::linalg::decomposition::Det;
    pub use crate::ops::linalg::decomposition::Inv;
    pub use crate::ops::linalg::decomposition::Qr;
    pub use crate::ops::linalg::decomposition::QrMode;
    pub use crate::ops::linalg::decomposition::Slogdet;
    pub use crate::ops::linalg::norm::VectorNorm;
    pub use crate::ops::linalg::product::Matmul;
    pub use crate::ops::linalg::spectral::Eigh;
    pub use crate::ops::linalg::spectral::Eigvalsh;
    pub use crate::ops::linalg::spectral::Svd;
    pub use crate::ops::linalg::spectral::Svdvals;
    pub use crate::ops::linalg::systems::Solve;
    pub use crate::ops::loss::softmax::CrossEntropy;
    pub use crate::ops::loss::softmax::LossReduction;
    pub use crate::ops::network::attention::Attention;
    pub use crate::ops::network::batch_norm::BatchNorm;
    pub use crate::ops::network::layer_norm::LayerNorm;
    pub use crate::ops::network::spatial::convolution::Conv;
    pub use crate::ops::network::spatial::convolution::Conv2d;
    pub use crate::ops::network::spatial::convolution::ConvTranspose;
    pub use crate::ops::network::spatial::filter::WeightLayout;
    pub use crate::ops::network::spatial::geometry::ImageLayout;
    pub use crate::ops::network::spatial::geometry::PaddingMode;
    pub use crate::ops::network::spatial::pooling::AvgPool2d;
    pub use crate::ops::network::spatial::pooling::MaxPool2d;
    pub use crate::ops::pointwise::map::Clip;
    pub use crate::ops::reduce::scan::CumulativeProd;
    pub use crate::ops::reduce::scan::CumulativeSum;
    pub use crate::ops::reduce::statistics::All;
    pub use crate::ops::reduce::statistics::Any;
    pub use crate::ops::reduce::statistics::Argmax;
    pub use crate::ops::reduce::statistics::Argmin;
    pub use crate::ops::reduce::statistics::CountNonzero;
    pub use crate::ops::reduce::statistics::Logsumexp;
    pub use crate::ops::reduce::statistics::Max;
    pub use crate::ops::reduce::statistics::Mean;
    pub use crate::ops::reduce::statistics::Min;
    pub use crate::ops::reduce::statistics::Prod;
    pub use crate::ops::reduce::statistics::Std;
    pub use crate::ops::reduce::statistics::Sum;
    pub use crate::ops::reduce::statistics::Var;
    pub use crate::ops::sampling::distributions::RandomNormal;
    pub use crate::ops::sampling::distributions::RandomUniform;
    pub use crate::ops::sampling::dropout::Dropout;
    pub use crate::ops::shape::join::Concat;
    pub use crate::ops::shape::join::Stack;
    pub use crate::ops::shape::rearrange::Flip;
    pub use crate::ops::shape::rearrange::Roll;
    pub use crate::ops::shape::replicate::Repeat;
    pub use crate::ops::shape::replicate::Tile;
    pub use crate::ops::shape::triangle::Tril;
    pub use crate::ops::shape::triangle::Triu;
    pub use crate::ops::{Floats, Ints};
}

/// The magnitude.
pub fn abs(x: impl Operand) -> Result<NdArray> {
    run_one(&ops::pointwise::functions::ABS, &[&x])
}

/// The inverse cosine.
pub fn acos(x: impl Operand) -> Result<NdArray> {
    run_one(&ops::pointwise::functions::ACOS, &[&x])
}

/// The inverse hyperbolic cosine.
pub fn acosh(x: impl Operand) -> Result<NdArray> {
    run_one(&ops::pointwise::functions::ACOSH, &[&x])
}

/// x1 + x2.
pub fn add(x1: impl Operand, x2: impl Operand) -> Result<NdArray> {
    run_one(&ops::pointwise::functions::ADD, &[&x1, &x2])
}

/// Whether no element is 0. [`options::All`] has further parameters.
pub fn all(x: impl Operand, axis: impl AxisList) -> Result<NdArray> {
    run_one(&options::All { axis: axis.listed(), ..Default::default() }, &[&x])
}

/// Whether some element is not 0. [`options::Any`] has further parameters.
pub fn any(x: impl Operand, axis: impl AxisList) -> Result<NdArray> {
    run_one(&options::Any { axis: axis.listed(), ..Default::default() }, &[&x])
}

/// ⌈(stop − start) / step⌉ values, from start on. A step that leads away from stop gives none. [`options::Arange`]
/// has further parameters.
pub fn arange(start: impl Value, stop: impl Value, step: impl Value) -> Result<NdArray> {
    run_one(
        &options::Arange { start: number(start)?, stop: number(stop)?, step: number(step)?, ..Default::default() },
        &[]
    )
}

/// The row-major position of the first `max`. [`options::Argmax`] has further parameters.
pub fn argmax(x: impl Operand, axis: impl AxisList) -> Result<NdArray> {
    run_one(&options::Argmax { axis: axis.listed(), ..Default::default() }, &[&x])
}

/// The row-major position of the first `min`. [`options::Argmin`] has further parameters.
pub fn argmin(x: impl Operand, axis: impl AxisList) -> Result<NdArray> {
    run_one(&options::Argmin { axis: axis.listed(), ..Default::default() }, &[&x])
}

/// The int64 indices along the axis that `sort` takes its elements from. [`options::Argsort`] has further
/// parameters.
pub fn argsort(x: impl Operand, axis: i64) -> Result<NdArray> {
    run_one(&options::Argsort { axis, ..Default::default() }, &[&x])
}

/// The inverse sine.
pub fn asin(x: impl Operand) -> Result<NdArray> {
    run_one(&ops::pointwise::functions::ASIN, &[&x])
}

/// The inverse hyperbolic sine.
pub fn asinh(x: impl Operand) -> Result<NdArray> {
    run_one(&ops::pointwise::functions::ASINH, &[&x])
}

/// The inverse tangent.
pub fn atan(x: impl Operand) -> Result<NdArray> {
    run_one(&ops::pointwise::functions::ATAN, &[&x])
}

/// The angle of the point with ordinate x1 and abscissa x2.
pub fn atan2(x1: impl Operand, x2: impl Operand) -> Result<NdArray> {
    run_one(&ops::pointwise::functions::ATAN2, &[&x1, &x2])
}

/// The inverse hyperbolic tangent.
pub fn atanh(x: impl Operand) -> Result<NdArray> {
    run_one(&ops::pointwise::functions::ATANH, &[&x])
}

/// softmax(query keyᵀ · scale + mask) value, for arrays […, length, features] whose leading axes broadcast. The
/// mask broadcasts to […, queries, keys]; it is floating, or true where a query may attend to a key. A query that
/// may attend to none gives zeros. `mask` may be `None`. [`options::Attention`] has further parameters.
pub fn attention(query: impl Operand, key: impl Operand, value: impl Operand, mask: impl Operand) -> Result<NdArray> {
    run_one(&options::Attention { ..Default::default() }, &[&query, &key, &value, &mask])
}

/// The mean of each window of x [image, channel, height, width]. [`options::AvgPool2d`] has further parameters.
pub fn avg_pool2d(x: impl Operand, kernel: &[i64]) -> Result<NdArray> {
    run_one(&options::AvgPool2d { kernel: kernel.into(), ..Default::default() }, &[&x])
}

/// (x − mean) / √(variance + epsilon) · gain + bias, where the last four have a value for each channel. `gain` may
/// be `None`. `bias` may be `None`. [`options::BatchNorm`] has further parameters.
pub fn batch_norm(
    x: impl Operand,
    mean: impl Operand,
    variance: impl Operand,
    gain: impl Operand,
    bias: impl Operand,
    epsilon: f64
) -> Result<NdArray> {
    run_one(&options::BatchNorm { epsilon, ..Default::default() }, &[&x, &mean, &variance, &gain, &bias])
}

/// The bits that both have.
pub fn bitwise_and(x1: impl Operand, x2: impl Operand) -> Result<NdArray> {
    run_one(&ops::pointwise::functions::BITWISE_AND, &[&x1, &x2])
}

/// Every bit inverted.
pub fn bitwise_invert(x: impl Operand) -> Result<NdArray> {
    run_one(&ops::pointwise::functions::BITWISE_INVERT, &[&x])
}

/// x1 << x2. A negative count, or one beyond the width, shifts all out.
pub fn bitwise_left_shift(x1: impl Operand, x2: impl Operand) -> Result<NdArray> {
    run_one(&ops::pointwise::functions::BITWISE_LEFT_SHIFT, &[&x1, &x2])
}

/// The bits that either has.
pub fn bitwise_or(x1: impl Operand, x2: impl Operand) -> Result<NdArray> {
    run_one(&ops::pointwise::functions::BITWISE_OR, &[&x1, &x2])
}

/// x1 >> x2. Signed integers keep their sign.
pub fn bitwise_right_shift(x1: impl Operand, x2: impl Operand) -> Result<NdArray> {
    run_one(&ops::pointwise::functions::BITWISE_RIGHT_SHIFT, &[&x1, &x2])
}

/// The bits that only one has.
pub fn bitwise_xor(x1: impl Operand, x2: impl Operand) -> Result<NdArray> {
    run_one(&ops::pointwise::functions::BITWISE_XOR, &[&x1, &x2])
}

/// x, rounded up.
pub fn ceil(x: impl Operand) -> Result<NdArray> {
    run_one(&ops::pointwise::functions::CEIL, &[&x])
}

/// The lower triangular L with x = L Lᵀ, from the lower triangle of each matrix. One that is not positive definite
/// is an error. [`options::Cholesky`] has further parameters.
pub fn cholesky(x: impl Operand) -> Result<NdArray> {
    run_one(&options::Cholesky { ..Default::default() }, &[&x])
}

/// x, but no less than `min` and no more than `max`. NaN in any of them gives NaN. `min` may be `None`. `max` may
/// be `None`.
pub fn clip(x: impl Operand, min: impl Operand, max: impl Operand) -> Result<NdArray> {
    run_one(&options::Clip {}, &[&x, &min, &max])
}

/// Joins arrays along an axis. They agree in their other axes. [`options::Concat`] has further parameters.
pub fn concat(arrays: &[&NdArray], axis: i64) -> Result<NdArray> {
    run_one(&options::Concat { axis, ..Default::default() }, &listed(arrays))
}

/// The complex conjugate.
pub fn conj(x: impl Operand) -> Result<NdArray> {
    run_one(&ops::pointwise::functions::CONJ, &[&x])
}

/// Correlates x [image, channel, spatial…] along one to three axes with w [out, in / groups, spatial…], and adds a
/// bias for each output channel. `bias` may be `None`.
pub fn conv(x: impl Operand, w: impl Operand, bias: impl Operand, options: &options::Conv) -> Result<NdArray> {
    run_one(options, &[&x, &w, &bias])
}

/// `conv` along two axes. `bias` may be `None`.
pub fn conv2d(x: impl Operand, w: impl Operand, bias: impl Operand, options: &options::Conv2d) -> Result<NdArray> {
    run_one(options, &[&x, &w, &bias])
}

/// The transpose of `conv`, plus a bias. The weights are those of that convolution: [in, out / groups, spatial…].
/// `bias` may be `None`.
pub fn conv_transpose(
    x: impl Operand,
    w: impl Operand,
    bias: impl Operand,
    options: &options::ConvTranspose
) -> Result<NdArray> {
    run_one(options, &[&x, &w, &bias])
}

/// The magnitude of x1 with the sign of x2.
pub fn copysign(x1: impl Operand, x2: impl Operand) -> Result<NdArray> {
    run_one(&ops::pointwise::functions::COPYSIGN, &[&x1, &x2])
}

/// The cosine.
pub fn cos(x: impl Operand) -> Result<NdArray> {
    run_one(&ops::pointwise::functions::COS, &[&x])
}

/// The hyperbolic cosine.
pub fn cosh(x: impl Operand) -> Result<NdArray> {
    run_one(&ops::pointwise::functions::COSH, &[&x])
}

/// How many elements are not 0. [`options::CountNonzero`] has further parameters.
pub fn count_nonzero(x: impl Operand, axis: impl AxisList) -> Result<NdArray> {
    run_one(&options::CountNonzero { axis: axis.listed(), ..Default::default() }, &[&x])
}

/// The cross products of vectors of 3 elements. The other axes broadcast. [`options::Cross`] has further
/// parameters.
pub fn cross(x1: impl Operand, x2: impl Operand) -> Result<NdArray> {
    run_one(&options::Cross { ..Default::default() }, &[&x1, &x2])
}

/// −ln softmax(logits) at each label. The labels are numbers of classes, and lack the axis of the classes.
/// [`options::CrossEntropy`] has further parameters.
pub fn cross_entropy(logits: impl Operand, labels: impl Operand) -> Result<NdArray> {
    run_one(&options::CrossEntropy { ..Default::default() }, &[&logits, &labels])
}

/// As `cumulative_sum`, for products. [`options::CumulativeProd`] has further parameters.
pub fn cumulative_prod(x: impl Operand, axis: impl AxisList) -> Result<NdArray> {
    run_one(&options::CumulativeProd { axis: axis.listed(), ..Default::default() }, &[&x])
}

/// Running sums, with the dtypes of `sum`. Several axes are walked in row-major order. [`options::CumulativeSum`]
/// has further parameters.
pub fn cumulative_sum(x: impl Operand, axis: impl AxisList) -> Result<NdArray> {
    run_one(&options::CumulativeSum { axis: axis.listed(), ..Default::default() }, &[&x])
}

/// The determinant of each square matrix.
pub fn det(x: impl Operand) -> Result<NdArray> {
    run_one(&options::Det {}, &[&x])
}

/// The derivative of `lgamma`.
pub fn digamma(x: impl Operand) -> Result<NdArray> {
    run_one(&ops::pointwise::functions::DIGAMMA, &[&x])
}

/// x1 / x2. Integers give float64.
pub fn divide(x1: impl Operand, x2: impl Operand) -> Result<NdArray> {
    run_one(&ops::pointwise::functions::DIVIDE, &[&x1, &x2])
}

/// 0 with probability `rate`, and else x / (1 − rate). [`options::Dropout`] has further parameters.
pub fn dropout(x: impl Operand, rate: f64) -> Result<NdArray> {
    run_one(&options::Dropout { rate, ..Default::default() }, &[&x])
}

/// The ascending eigenvalues of each symmetric matrix, and its eigenvectors as orthonormal columns. Only the lower
/// triangle is read. It gives eigenvalues, eigenvectors.
pub fn eigh(x: impl Operand) -> Result<[NdArray; 2]> {
    run_for(&options::Eigh {}, &[&x])
}

/// The eigenvalues of `eigh`.
pub fn eigvalsh(x: impl Operand) -> Result<NdArray> {
    run_one(&options::Eigvalsh {}, &[&x])
}

/// x where x ≥ 0, else alpha (eˣ − 1).
pub fn elu(x: impl Operand, alpha: f64) -> Result<NdArray> {
    run_one(&options::Elu { alpha }, &[&x])
}

/// x1 == x2.
pub fn equal(x1: impl Operand, x2: impl Operand) -> Result<NdArray> {
    run_one(&ops::pointwise::functions::EQUAL, &[&x1, &x2])
}

/// The error function.
pub fn erf(x: impl Operand) -> Result<NdArray> {
    run_one(&ops::pointwise::functions::ERF, &[&x])
}

/// 1 − `erf`(x).
pub fn erfc(x: impl Operand) -> Result<NdArray> {
    run_one(&ops::pointwise::functions::ERFC, &[&x])
}

/// eˣ.
pub fn exp(x: impl Operand) -> Result<NdArray> {
    run_one(&ops::pointwise::functions::EXP, &[&x])
}

/// eˣ − 1, accurate near 0.
pub fn expm1(x: impl Operand) -> Result<NdArray> {
    run_one(&ops::pointwise::functions::EXPM1, &[&x])
}

/// A matrix with ones on one diagonal, and zeros elsewhere. [`options::Eye`] has further parameters.
pub fn eye(n_rows: usize, n_cols: Option<usize>) -> Result<NdArray> {
    run_one(&options::Eye { n_rows, n_cols, ..Default::default() }, &[])
}

/// Reverses the order of the elements along these axes, by default all.
pub fn flip(x: impl Operand, axis: impl AxisList) -> Result<NdArray> {
    run_one(&options::Flip { axis: axis.listed() }, &[&x])
}

/// x, rounded down.
pub fn floor(x: impl Operand) -> Result<NdArray> {
    run_one(&ops::pointwise::functions::FLOOR, &[&x])
}

/// x1 / x2, rounded down. Integer division by zero is an error.
pub fn floor_divide(x1: impl Operand, x2: impl Operand) -> Result<NdArray> {
    run_one(&ops::pointwise::functions::FLOOR_DIVIDE, &[&x1, &x2])
}

/// The greater of the two. NaN only if both are.
pub fn fmax(x1: impl Operand, x2: impl Operand) -> Result<NdArray> {
    run_one(&ops::pointwise::functions::FMAX, &[&x1, &x2])
}

/// The lesser of the two. NaN only if both are.
pub fn fmin(x1: impl Operand, x2: impl Operand) -> Result<NdArray> {
    run_one(&ops::pointwise::functions::FMIN, &[&x1, &x2])
}

/// The remainder of x1 / x2 with the sign of x1.
pub fn fmod(x1: impl Operand, x2: impl Operand) -> Result<NdArray> {
    run_one(&ops::pointwise::functions::FMOD, &[&x1, &x2])
}

/// x Φ(x), where Φ is the standard normal distribution function. [`options::Gelu`] has further parameters.
pub fn gelu(x: impl Operand) -> Result<NdArray> {
    run_one(&options::Gelu { ..Default::default() }, &[&x])
}

/// x1 > x2.
pub fn greater(x1: impl Operand, x2: impl Operand) -> Result<NdArray> {
    run_one(&ops::pointwise::functions::GREATER, &[&x1, &x2])
}

/// x1 ≥ x2.
pub fn greater_equal(x1: impl Operand, x2: impl Operand) -> Result<NdArray> {
    run_one(&ops::pointwise::functions::GREATER_EQUAL, &[&x1, &x2])
}

/// √(x1² + x2²), which overflows only if the result does.
pub fn hypot(x1: impl Operand, x2: impl Operand) -> Result<NdArray> {
    run_one(&ops::pointwise::functions::HYPOT, &[&x1, &x2])
}

/// The inverse of each square matrix. A singular one is an error. [`options::Inv`] has further parameters.
pub fn inv(x: impl Operand) -> Result<NdArray> {
    run_one(&options::Inv { ..Default::default() }, &[&x])
}

/// Whether x is neither infinite nor NaN.
pub fn isfinite(x: impl Operand) -> Result<NdArray> {
    run_one(&ops::pointwise::functions::ISFINITE, &[&x])
}

/// Whether x is infinite.
pub fn isinf(x: impl Operand) -> Result<NdArray> {
    run_one(&ops::pointwise::functions::ISINF, &[&x])
}

/// Whether x is NaN.
pub fn isnan(x: impl Operand) -> Result<NdArray> {
    run_one(&ops::pointwise::functions::ISNAN, &[&x])
}

/// (x − mean) / √(variance + epsilon) · gain + bias, with the moments of each slice that spans the axes. The gain
/// and the bias have the shape of a slice. A slice that holds NaN or an infinity becomes NaN. `gain` may be `None`.
/// `bias` may be `None`. [`options::LayerNorm`] has further parameters.
pub fn layer_norm(x: impl Operand, gain: impl Operand, bias: impl Operand, epsilon: f64) -> Result<NdArray> {
    run_one(&options::LayerNorm { epsilon, ..Default::default() }, &[&x, &gain, &bias])
}

/// x where x ≥ 0, else slope · x.
pub fn leaky_relu(x: impl Operand, slope: f64) -> Result<NdArray> {
    run_one(&options::LeakyRelu { slope }, &[&x])
}

/// x1 < x2.
pub fn less(x1: impl Operand, x2: impl Operand) -> Result<NdArray> {
    run_one(&ops::pointwise::functions::LESS, &[&x1, &x2])
}

/// x1 ≤ x2.
pub fn less_equal(x1: impl Operand, x2: impl Operand) -> Result<NdArray> {
    run_one(&ops::pointwise::functions::LESS_EQUAL, &[&x1, &x2])
}

/// ln abs(Γ(x)).
pub fn lgamma(x: impl Operand) -> Result<NdArray> {
    run_one(&ops::pointwise::functions::LGAMMA, &[&x])
}

/// Evenly spaced values from start to stop. [`options::Linspace`] has further parameters.
pub fn linspace(start: impl Value, stop: impl Value, num: usize) -> Result<NdArray> {
    run_one(&options::Linspace { start: number(start)?, stop: number(stop)?, num, ..Default::default() }, &[])
}

/// The natural logarithm.
pub fn log(x: impl Operand) -> Result<NdArray> {
    run_one(&ops::pointwise::functions::LOG, &[&x])
}

/// The logarithm to base 10.
pub fn log10(x: impl Operand) -> Result<NdArray> {
    run_one(&ops::pointwise::functions::LOG10, &[&x])
}

/// ln(1 + x), accurate near 0.
pub fn log1p(x: impl Operand) -> Result<NdArray> {
    run_one(&ops::pointwise::functions::LOG1P, &[&x])
}

/// The logarithm to base 2.
pub fn log2(x: impl Operand) -> Result<NdArray> {
    run_one(&ops::pointwise::functions::LOG2, &[&x])
}

/// The logarithm of `sigmoid`.
pub fn log_sigmoid(x: impl Operand) -> Result<NdArray> {
    run_one(&ops::pointwise::functions::LOG_SIGMOID, &[&x])
}

/// The logarithm of `softmax`.
pub fn log_softmax(x: impl Operand, axis: i64) -> Result<NdArray> {
    run_one(&options::LogSoftmax { axis }, &[&x])
}

/// ln(exp(x1) + exp(x2)).
pub fn logaddexp(x1: impl Operand, x2: impl Operand) -> Result<NdArray> {
    run_one(&ops::pointwise::functions::LOGADDEXP, &[&x1, &x2])
}

/// Whether neither is 0.
pub fn logical_and(x1: impl Operand, x2: impl Operand) -> Result<NdArray> {
    run_one(&ops::pointwise::functions::LOGICAL_AND, &[&x1, &x2])
}

/// Whether x is 0.
pub fn logical_not(x: impl Operand) -> Result<NdArray> {
    run_one(&ops::pointwise::functions::LOGICAL_NOT, &[&x])
}

/// Whether either is not 0.
pub fn logical_or(x1: impl Operand, x2: impl Operand) -> Result<NdArray> {
    run_one(&ops::pointwise::functions::LOGICAL_OR, &[&x1, &x2])
}

/// Whether exactly one is not 0.
pub fn logical_xor(x1: impl Operand, x2: impl Operand) -> Result<NdArray> {
    run_one(&ops::pointwise::functions::LOGICAL_XOR, &[&x1, &x2])
}

/// ln Σ eˣ, which overflows only if the result does. [`options::Logsumexp`] has further parameters.
pub fn logsumexp(x: impl Operand, axis: impl AxisList) -> Result<NdArray> {
    run_one(&options::Logsumexp { axis: axis.listed(), ..Default::default() }, &[&x])
}

/// alpha·x1 x2 + beta·out. A vector is a row on the left and a column on the right, and the axes before the last
/// two broadcast. Integers wrap.
pub fn matmul(x1: impl Operand, x2: impl Operand, options: &options::Matmul) -> Result<NdArray> {
    run_one(options, &[&x1, &x2])
}

/// The greatest element. NaN wins, unless it is skipped. [`options::Max`] has further parameters.
pub fn max(x: impl Operand, axis: impl AxisList) -> Result<NdArray> {
    run_one(&options::Max { axis: axis.listed(), ..Default::default() }, &[&x])
}

/// The greatest element of each window of x [image, channel, height, width], or NaN if it holds one. Padding never
/// wins. [`options::MaxPool2d`] has further parameters.
pub fn max_pool2d(x: impl Operand, kernel: &[i64]) -> Result<NdArray> {
    run_one(&options::MaxPool2d { kernel: kernel.into(), ..Default::default() }, &[&x])
}

/// The greater of the two, or NaN if either is.
pub fn maximum(x1: impl Operand, x2: impl Operand) -> Result<NdArray> {
    run_one(&ops::pointwise::functions::MAXIMUM, &[&x1, &x2])
}

/// The mean. Bools and integers give float64. [`options::Mean`] has further parameters.
pub fn mean(x: impl Operand, axis: impl AxisList) -> Result<NdArray> {
    run_one(&options::Mean { axis: axis.listed(), ..Default::default() }, &[&x])
}

/// The least element. NaN wins, unless it is skipped. [`options::Min`] has further parameters.
pub fn min(x: impl Operand, axis: impl AxisList) -> Result<NdArray> {
    run_one(&options::Min { axis: axis.listed(), ..Default::default() }, &[&x])
}

/// The lesser of the two, or NaN if either is.
pub fn minimum(x1: impl Operand, x2: impl Operand) -> Result<NdArray> {
    run_one(&ops::pointwise::functions::MINIMUM, &[&x1, &x2])
}

/// x tanh(`softplus`(x)).
pub fn mish(x: impl Operand) -> Result<NdArray> {
    run_one(&ops::pointwise::functions::MISH, &[&x])
}

/// x1 · x2.
pub fn multiply(x1: impl Operand, x2: impl Operand) -> Result<NdArray> {
    run_one(&ops::pointwise::functions::MULTIPLY, &[&x1, &x2])
}

/// −x.
pub fn negative(x: impl Operand) -> Result<NdArray> {
    run_one(&ops::pointwise::functions::NEGATIVE, &[&x])
}

/// The float32 or float64 next to x1, towards x2.
pub fn nextafter(x1: impl Operand, x2: impl Operand) -> Result<NdArray> {
    run_one(&ops::pointwise::functions::NEXTAFTER, &[&x1, &x2])
}

/// For each axis, the int64 coordinates of the elements that are not 0, in row-major order.
pub fn nonzero(x: impl Operand) -> Result<Vec<NdArray>> {
    run(&options::Nonzero {}, &[&x])
}

/// x1 != x2.
pub fn not_equal(x1: impl Operand, x2: impl Operand) -> Result<NdArray> {
    run_one(&ops::pointwise::functions::NOT_EQUAL, &[&x1, &x2])
}

/// For each index, a row that is on at that index and off elsewhere. An index out of range marks nothing.
/// [`options::OneHot`] has further parameters.
pub fn one_hot(indices: impl Operand, depth: usize) -> Result<NdArray> {
    run_one(&options::OneHot { depth, ..Default::default() }, &[&indices])
}

/// A copy of x.
pub fn positive(x: impl Operand) -> Result<NdArray> {
    run_one(&ops::pointwise::functions::POSITIVE, &[&x])
}

/// x1 to the power x2.
pub fn pow(x1: impl Operand, x2: impl Operand) -> Result<NdArray> {
    run_one(&ops::pointwise::functions::POW, &[&x1, &x2])
}

/// The product, with the dtypes of `sum`. [`options::Prod`] has further parameters.
pub fn prod(x: impl Operand, axis: impl AxisList) -> Result<NdArray> {
    run_one(&options::Prod { axis: axis.listed(), ..Default::default() }, &[&x])
}

/// Q with orthonormal columns and the upper triangular R with x = Q R, for each matrix. It gives Q, R.
/// [`options::Qr`] has further parameters.
pub fn qr(x: impl Operand) -> Result<[NdArray; 2]> {
    run_for(&options::Qr { ..Default::default() }, &[&x])
}

/// Normal values, by Box and Muller's method. None lies more than 4.8 deviations from the mean.
/// [`options::RandomNormal`] has further parameters.
pub fn random_normal(shape: &[i64]) -> Result<NdArray> {
    run_one(&options::RandomNormal { shape: shape.into(), ..Default::default() }, &[])
}

/// Values from low up to high, in 2²³ equal steps. Only rounding can give high itself. [`options::RandomUniform`]
/// has further parameters.
pub fn random_uniform(shape: &[i64]) -> Result<NdArray> {
    run_one(&options::RandomUniform { shape: shape.into(), ..Default::default() }, &[])
}

/// 1 / x. Integers truncate.
pub fn reciprocal(x: impl Operand) -> Result<NdArray> {
    run_one(&ops::pointwise::functions::RECIPROCAL, &[&x])
}

/// The greater of x and 0.
pub fn relu(x: impl Operand) -> Result<NdArray> {
    run_one(&ops::pointwise::functions::RELU, &[&x])
}

/// The remainder of `floor_divide`, with the sign of x2.
pub fn remainder(x1: impl Operand, x2: impl Operand) -> Result<NdArray> {
    run_one(&ops::pointwise::functions::REMAINDER, &[&x1, &x2])
}

/// Repeats each index of an axis. `repeats` is one integer for all of them, or a vector with one for each.
pub fn repeat(x: impl Operand, repeats: impl Operand, axis: Option<i64>) -> Result<NdArray> {
    run_one(&options::Repeat { axis }, &[&x, &repeats])
}

/// Moves the elements on along some axes. Those that pass the end come in at the start.
pub fn roll(x: impl Operand, shift: &[i64], axis: impl AxisList) -> Result<NdArray> {
    run_one(&options::Roll { shift: shift.into(), axis: axis.listed() }, &[&x])
}

/// x, rounded to the nearest integer, halves to even.
pub fn round(x: impl Operand) -> Result<NdArray> {
    run_one(&ops::pointwise::functions::ROUND, &[&x])
}

/// 1 / √x.
pub fn rsqrt(x: impl Operand) -> Result<NdArray> {
    run_one(&ops::pointwise::functions::RSQRT, &[&x])
}

/// For each element of x2, the int64 index at which it would go into the ascending vector x1. NaN goes last.
pub fn searchsorted(x1: impl Operand, x2: impl Operand, side: options::Side) -> Result<NdArray> {
    run_one(&options::Searchsorted { side }, &[&x1, &x2])
}

/// 1.0507 · `elu`(x) with alpha 1.6733.
pub fn selu(x: impl Operand) -> Result<NdArray> {
    run_one(&ops::pointwise::functions::SELU, &[&x])
}

/// 1 / (1 + e⁻ˣ).
pub fn sigmoid(x: impl Operand) -> Result<NdArray> {
    run_one(&ops::pointwise::functions::SIGMOID, &[&x])
}

/// −1, 0 or 1. NaN stays.
pub fn sign(x: impl Operand) -> Result<NdArray> {
    run_one(&ops::pointwise::functions::SIGN, &[&x])
}

/// Whether the sign is set, as it is for −0.
pub fn signbit(x: impl Operand) -> Result<NdArray> {
    run_one(&ops::pointwise::functions::SIGNBIT, &[&x])
}

/// x · `sigmoid`(x).
pub fn silu(x: impl Operand) -> Result<NdArray> {
    run_one(&ops::pointwise::functions::SILU, &[&x])
}

/// The sine.
pub fn sin(x: impl Operand) -> Result<NdArray> {
    run_one(&ops::pointwise::functions::SIN, &[&x])
}

/// The hyperbolic sine.
pub fn sinh(x: impl Operand) -> Result<NdArray> {
    run_one(&ops::pointwise::functions::SINH, &[&x])
}

/// The sign of `det`, and the logarithm of its magnitude. A singular matrix gives 0 and −∞. It gives sign,
/// logabsdet.
pub fn slogdet(x: impl Operand) -> Result<[NdArray; 2]> {
    run_for(&options::Slogdet {}, &[&x])
}

/// eˣ over its sum along an axis.
pub fn softmax(x: impl Operand, axis: i64) -> Result<NdArray> {
    run_one(&options::Softmax { axis }, &[&x])
}

/// ln(1 + eˣ).
pub fn softplus(x: impl Operand) -> Result<NdArray> {
    run_one(&ops::pointwise::functions::SOFTPLUS, &[&x])
}

/// x / (1 + abs(x)).
pub fn softsign(x: impl Operand) -> Result<NdArray> {
    run_one(&ops::pointwise::functions::SOFTSIGN, &[&x])
}

/// x with x1 x = x2, for each square matrix of x1. A singular one is an error. x2 is a vector only if its rank is
/// 1, and the leading axes broadcast. [`options::Solve`] has further parameters.
pub fn solve(x1: impl Operand, x2: impl Operand) -> Result<NdArray> {
    run_one(&options::Solve { ..Default::default() }, &[&x1, &x2])
}

/// x, sorted along an axis. NaN is the greatest. [`options::Sort`] has further parameters.
pub fn sort(x: impl Operand, axis: i64) -> Result<NdArray> {
    run_one(&options::Sort { axis, ..Default::default() }, &[&x])
}

/// The square root.
pub fn sqrt(x: impl Operand) -> Result<NdArray> {
    run_one(&ops::pointwise::functions::SQRT, &[&x])
}

/// x².
pub fn square(x: impl Operand) -> Result<NdArray> {
    run_one(&ops::pointwise::functions::SQUARE, &[&x])
}

/// Joins arrays of one shape along a new axis. [`options::Stack`] has further parameters.
pub fn stack(arrays: &[&NdArray], axis: i64) -> Result<NdArray> {
    run_one(&options::Stack { axis, ..Default::default() }, &listed(arrays))
}

/// The square root of `var`. [`options::Std`] has further parameters.
pub fn std(x: impl Operand, axis: impl AxisList) -> Result<NdArray> {
    run_one(&options::Std { axis: axis.listed(), ..Default::default() }, &[&x])
}

/// x1 − x2.
pub fn subtract(x1: impl Operand, x2: impl Operand) -> Result<NdArray> {
    run_one(&ops::pointwise::functions::SUBTRACT, &[&x1, &x2])
}

/// The sum. Bools and small integers widen to 64 bits. [`options::Sum`] has further parameters.
pub fn sum(x: impl Operand, axis: impl AxisList) -> Result<NdArray> {
    run_one(&options::Sum { axis: axis.listed(), ..Default::default() }, &[&x])
}

/// x = U diag(S) Vh for each matrix, with S descending. It gives U, S, Vh. [`options::Svd`] has further parameters.
pub fn svd(x: impl Operand) -> Result<[NdArray; 3]> {
    run_for(&options::Svd { ..Default::default() }, &[&x])
}

/// The S of `svd`.
pub fn svdvals(x: impl Operand) -> Result<NdArray> {
    run_one(&options::Svdvals {}, &[&x])
}

/// The slices of x at these integer indices of an axis. Their shape takes the place of that axis. [`options::Take`]
/// has further parameters.
pub fn take(x: impl Operand, indices: impl Operand, axis: Option<i64>) -> Result<NdArray> {
    run_one(&options::Take { axis, ..Default::default() }, &[&x, &indices])
}

/// From each run of x along an axis, the elements that the same run of the indices names. The other axes broadcast,
/// and negative indices count from the end.
pub fn take_along_axis(x: impl Operand, indices: impl Operand, axis: i64) -> Result<NdArray> {
    run_one(&options::TakeAlongAxis { axis }, &[&x, &indices])
}

/// The tangent.
pub fn tan(x: impl Operand) -> Result<NdArray> {
    run_one(&ops::pointwise::functions::TAN, &[&x])
}

/// The hyperbolic tangent.
pub fn tanh(x: impl Operand) -> Result<NdArray> {
    run_one(&ops::pointwise::functions::TANH, &[&x])
}

/// Sums the products of x1 and x2 over pairs of axes. The other axes of x1 come first, then those of x2.
pub fn tensordot(x1: impl Operand, x2: impl Operand, axes1: &[i64], axes2: &[i64]) -> Result<NdArray> {
    run_one(&options::Tensordot { axes1: axes1.into(), axes2: axes2.into() }, &[&x1, &x2])
}

/// Lays copies of x side by side.
pub fn tile(x: impl Operand, repetitions: &[i64]) -> Result<NdArray> {
    run_one(&options::Tile { repetitions: repetitions.into() }, &[&x])
}

/// The k greatest values along the last axis, and their int64 indices. NaN is the greatest, and of equal values the
/// earlier ranks higher. It gives values, indices. [`options::TopK`] has further parameters.
pub fn topk(x: impl Operand, k: usize) -> Result<[NdArray; 2]> {
    run_for(&options::TopK { k, ..Default::default() }, &[&x])
}

/// Keeps the elements of each matrix where column − row ≤ k, and zeroes the rest. A vector stands for the square
/// matrix with it in every row.
pub fn tril(x: impl Operand, k: i64) -> Result<NdArray> {
    run_one(&options::Tril { k }, &[&x])
}

/// As `tril`, but keeps those where column − row ≥ k.
pub fn triu(x: impl Operand, k: i64) -> Result<NdArray> {
    run_one(&options::Triu { k }, &[&x])
}

/// x, rounded towards 0.
pub fn trunc(x: impl Operand) -> Result<NdArray> {
    run_one(&ops::pointwise::functions::TRUNC, &[&x])
}

/// The distinct values in ascending order; the row-major index where each first comes; in the shape of x, the index
/// of each element among them; and how often each comes. Each NaN is distinct. It gives values, indices,
/// inverse_indices, counts.
pub fn unique_all(x: impl Operand) -> Result<[NdArray; 4]> {
    run_for(&options::UniqueAll {}, &[&x])
}

/// Σ (x − mean)² / (n − correction). [`options::Var`] has further parameters.
pub fn var(x: impl Operand, axis: impl AxisList) -> Result<NdArray> {
    run_one(&options::Var { axis: axis.listed(), ..Default::default() }, &[&x])
}

/// (Σ abs(x)^ord)^(1 / ord), which overflows only if the result does. Integers give float64.
/// [`options::VectorNorm`] has further parameters.
pub fn vector_norm(x: impl Operand) -> Result<NdArray> {
    run_one(&options::VectorNorm { ..Default::default() }, &[&x])
}

/// x1 where the condition is not 0, else x2. All three broadcast. [`options::Where`] has further parameters.
pub fn r#where(condition: impl Operand, x1: impl Operand, x2: impl Operand) -> Result<NdArray> {
    run_one(&options::Where { ..Default::default() }, &[&condition, &x1, &x2])
}

impl NdArray {
    /// Whether no element is 0. [`options::All`] has further parameters.
    pub fn all(&self, axis: impl AxisList) -> Result<NdArray> {
        run_one(&options::All { axis: axis.listed(), ..Default::default() }, &[self])
    }

    /// Whether some element is not 0. [`options::Any`] has further parameters.
    pub fn any(&self, axis: impl AxisList) -> Result<NdArray> {
        run_one(&options::Any { axis: axis.listed(), ..Default::default() }, &[self])
    }

    /// The row-major position of the first `max`. [`options::Argmax`] has further parameters.
    pub fn argmax(&self, axis: impl AxisList) -> Result<NdArray> {
        run_one(&options::Argmax { axis: axis.listed(), ..Default::default() }, &[self])
    }

    /// The row-major position of the first `min`. [`options::Argmin`] has further parameters.
    pub fn argmin(&self, axis: impl AxisList) -> Result<NdArray> {
        run_one(&options::Argmin { axis: axis.listed(), ..Default::default() }, &[self])
    }

    /// The int64 indices along the axis that `sort` takes its elements from. [`options::Argsort`] has further
    /// parameters.
    pub fn argsort(&self, axis: i64) -> Result<NdArray> {
        run_one(&options::Argsort { axis, ..Default::default() }, &[self])
    }

    /// x, but no less than `min` and no more than `max`. NaN in any of them gives NaN. `min` may be `None`. `max`
    /// may be `None`.
    pub fn clip(&self, min: impl Operand, max: impl Operand) -> Result<NdArray> {
        run_one(&options::Clip {}, &[self, &min, &max])
    }

    /// The greatest element. NaN wins, unless it is skipped. [`options::Max`] has further parameters.
    pub fn max(&self, axis: impl AxisList) -> Result<NdArray> {
        run_one(&options::Max { axis: axis.listed(), ..Default::default() }, &[self])
    }

    /// The mean. Bools and integers give float64. [`options::Mean`] has further parameters.
    pub fn mean(&self, axis: impl AxisList) -> Result<NdArray> {
        run_one(&options::Mean { axis: axis.listed(), ..Default::default() }, &[self])
    }

    /// The least element. NaN wins, unless it is skipped. [`options::Min`] has further parameters.
    pub fn min(&self, axis: impl AxisList) -> Result<NdArray> {
        run_one(&options::Min { axis: axis.listed(), ..Default::default() }, &[self])
    }

    /// The product, with the dtypes of `sum`. [`options::Prod`] has further parameters.
    pub fn prod(&self, axis: impl AxisList) -> Result<NdArray> {
        run_one(&options::Prod { axis: axis.listed(), ..Default::default() }, &[self])
    }

    /// The square root of `var`. [`options::Std`] has further parameters.
    pub fn std(&self, axis: impl AxisList) -> Result<NdArray> {
        run_one(&options::Std { axis: axis.listed(), ..Default::default() }, &[self])
    }

    /// The sum. Bools and small integers widen to 64 bits. [`options::Sum`] has further parameters.
    pub fn sum(&self, axis: impl AxisList) -> Result<NdArray> {
        run_one(&options::Sum { axis: axis.listed(), ..Default::default() }, &[self])
    }

    /// Σ (x − mean)² / (n − correction). [`options::Var`] has further parameters.
    pub fn var(&self, axis: impl AxisList) -> Result<NdArray> {
        run_one(&options::Var { axis: axis.listed(), ..Default::default() }, &[self])
    }
}
