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

/// The row-major position of the first `max`. [`options::Argmax`] has further parameters.
pub fn argmax(x: impl Operand, axis: impl AxisList) -> Result<NdArray> {
    run_one(&options::Argmax { axis: axis.listed(), ..Default::default() }, &[&x])
}

/// The row-major position of the first `min`. [`options::Argmin`] has further parameters.
pub fn argmin(x: impl Operand, axis: impl AxisList) -> Result<NdArray> {
    run_one(&options::Argmin { axis: axis.listed(), ..Default::default() }, &[&x])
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

/// x, but no less than `min` and no more than `max`. NaN in any of them gives NaN. `min` may be `None`. `max` may
/// be `None`.
pub fn clip(x: impl Operand, min: impl Operand, max: impl Operand) -> Result<NdArray> {
    run_one(&options::Clip {}, &[&x, &min, &max])
}

/// The complex conjugate.
pub fn conj(x: impl Operand) -> Result<NdArray> {
    run_one(&ops::pointwise::functions::CONJ, &[&x])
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

/// As `cumulative_sum`, for products. [`options::CumulativeProd`] has further parameters.
pub fn cumulative_prod(x: impl Operand, axis: impl AxisList) -> Result<NdArray> {
    run_one(&options::CumulativeProd { axis: axis.listed(), ..Default::default() }, &[&x])
}

/// Running sums, with the dtypes of `sum`. Several axes are walked in row-major order. [`options::CumulativeSum`]
/// has further parameters.
pub fn cumulative_sum(x: impl Operand, axis: impl AxisList) -> Result<NdArray> {
    run_one(&options::CumulativeSum { axis: axis.listed(), ..Default::default() }, &[&x])
}

/// The derivative of `lgamma`.
pub fn digamma(x: impl Operand) -> Result<NdArray> {
    run_one(&ops::pointwise::functions::DIGAMMA, &[&x])
}

/// x1 / x2. Integers give float64.
pub fn divide(x1: impl Operand, x2: impl Operand) -> Result<NdArray> {
    run_one(&ops::pointwise::functions::DIVIDE, &[&x1, &x2])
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

/// The greatest element. NaN wins, unless it is skipped. [`options::Max`] has further parameters.
pub fn max(x: impl Operand, axis: impl AxisList) -> Result<NdArray> {
    run_one(&options::Max { axis: axis.listed(), ..Default::default() }, &[&x])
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

/// x1 != x2.
pub fn not_equal(x1: impl Operand, x2: impl Operand) -> Result<NdArray> {
    run_one(&ops::pointwise::functions::NOT_EQUAL, &[&x1, &x2])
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

/// x, rounded to the nearest integer, halves to even.
pub fn round(x: impl Operand) -> Result<NdArray> {
    run_one(&ops::pointwise::functions::ROUND, &[&x])
}

/// 1 / √x.
pub fn rsqrt(x: impl Operand) -> Result<NdArray> {
    run_one(&ops::pointwise::functions::RSQRT, &[&x])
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

/// The square root.
pub fn sqrt(x: impl Operand) -> Result<NdArray> {
    run_one(&ops::pointwise::functions::SQRT, &[&x])
}

/// x².
pub fn square(x: impl Operand) -> Result<NdArray> {
    run_one(&ops::pointwise::functions::SQUARE, &[&x])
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

/// The tangent.
pub fn tan(x: impl Operand) -> Result<NdArray> {
    run_one(&ops::pointwise::functions::TAN, &[&x])
}

/// The hyperbolic tangent.
pub fn tanh(x: impl Operand) -> Result<NdArray> {
    run_one(&ops::pointwise::functions::TANH, &[&x])
}

/// x, rounded towards 0.
pub fn trunc(x: impl Operand) -> Result<NdArray> {
    run_one(&ops::pointwise::functions::TRUNC, &[&x])
}

/// Σ (x − mean)² / (n − correction). [`options::Var`] has further parameters.
pub fn var(x: impl Operand, axis: impl AxisList) -> Result<NdArray> {
    run_one(&options::Var { axis: axis.listed(), ..Default::default() }, &[&x])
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
