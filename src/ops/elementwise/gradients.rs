//! Derivatives times the gradient that comes in, which is the last input.

use super::activation::{
    ELUDerivative, HardSigmoidDerivative, RationalTanhDerivative, RectifiedTanhDerivative, SELUDerivative, Sigmoid,
    SigmoidDerivative, SoftSignDerivative, TanhDerivative,
};
use super::arithmetic::{CubeDerivative, PowDerivative, Sign};
use super::formulas;
use crate::math::Number;

/// `dy` where it `passes`, else 0, even if `dy` is not finite.
#[inline(always)]
fn gate<T: Number>(passes: bool, dy: T) -> T {
    if passes { dy } else { T::ZERO }
}

formulas! {
    ThresholdGradient: floats, Tuned(1) => |x, dy; threshold| gate(x > threshold, dy);
    RELU6Gradient: floats, Tuned(1) => |x, dy| gate((x > T::ZERO) & (x < T::of(6.0)), dy);
    LeakyRELUGradient: floats, Tuned(1) => |x, dy; alpha| if x < T::ZERO { alpha * dy } else { dy };
    PRELUGradient: floats, Tuned(3) => |x, alpha, dy| if x < T::ZERO { alpha * dy } else { dy };
    PRELUSlopeGradient: floats, Tuned(3) => |x, dy| gate(x < T::ZERO, x * dy);
    CRELUGradient: floats, Tuned(3) => |x, upper, lower| gate(x > T::ZERO, upper) - gate(x < T::ZERO, lower);
    ELUGradient: floats, Tuned(5) => |x, dy; alpha| dy * ELUDerivative::at::<S>([x, alpha]);
    SELUGradient: floats, Tuned(5) => |x, dy| dy * SELUDerivative::at::<S>([x]);
    SigmoidGradient: floats, Tuned(6) => |x, dy| dy * SigmoidDerivative::at::<S>([x]);
    HardSigmoidGradient: floats, Tuned(3) => |x, dy| dy * HardSigmoidDerivative::at::<S>([x]);
    TanhGradient: floats, Tuned(6) => |x, dy| dy * TanhDerivative::at::<S>([x]);
    HardTanhGradient: floats, Tuned(3) => |x, dy| gate(x.abs() <= T::ONE, dy);
    RationalTanhGradient: floats, Tuned(5) => |x, dy| dy * RationalTanhDerivative::at::<S>([x]);
    RectifiedTanhGradient: floats, Tuned(6) => |x, dy| dy * RectifiedTanhDerivative::at::<S>([x]);
    SoftPlusGradient: floats, Tuned(6) => |x, dy| dy * Sigmoid::at::<S>([x]);
    SoftSignGradient: floats, Tuned(3) => |x, dy| dy * SoftSignDerivative::at::<S>([x]);
    CubeGradient: floats, Plain(1) => |x, dy| dy * CubeDerivative::at::<S>([x]);
    AbsGradient: floats, Tuned(3) => |x, dy| dy * Sign::at::<S>([x]);

    /// Of `x / y`, for `y`.
    DivisorGradient: floats, Tuned(4) => |x, y, dz| -(dz / y) * (x / y);
    /// Of the remainder of `x / y`, for `y`.
    ModulusGradient: floats, Plain(6) => |x, y, dz| -dz * (x / y).floor();
    /// Of the remainder of `x / y` that has the sign of `x`, for `y`.
    TruncatedModulusGradient: floats, Plain(6) => |x, y, dz| -dz * (x / y).rounded(f32::trunc, f64::trunc);
    /// Of the greater of `x` and `y`, for `x`. As in ND4J, both sides of a tie get all of it.
    MaximumGradient: numbers, Tuned(3) => |x, y, dz| gate(x >= y, dz);
    /// The multiple of a clipped slice that its gradient holds, from the slice's norm and its product with `dy`.
    RadialShare: floats, Plain(6) => |norm, product; limit| gate(norm > limit, product / norm / norm);
    /// `RadialShare` for a slice that was divided by `unit`.
    RadialShareInUnits: floats, Plain(6)
        => |unit, norm, product; limit| gate(unit * norm > limit, product / norm / norm);
    ScaledDifference: floats, Tuned(3) => |x, y, scale| (x - y) * scale;
    SquaredDifferenceGradient: numbers, Tuned(3) => |x, y, dz| T::of(2.0) * (x - y) * dz;
    BaseGradient: floats, Plain(60) => |x, y, dz| gate(y != T::ZERO, dz * PowDerivative::at::<S>([x, y]));
    /// 0 where the logarithm is not real, as in ND4J.
    ExponentGradient: floats, Plain(80) => |x, y, dz| gate(x > T::ZERO, dz * x.pow(y) * x.ln::<S>());
}
