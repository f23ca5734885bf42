//! Activation functions and their derivatives, in forms that neither overflow nor cancel.

use std::f64::consts::FRAC_1_SQRT_2;

use super::formulas;
use crate::math::elementary::{erf, exp_m1, sigmoid, sigmoid_slope, softplus, tanh, tanh_slope};
use crate::math::{Float, Number};
use crate::simd::Simd;

const SELU_SCALE: f64 = 1.050_700_987_355_480_5;
const SELU_ALPHA: f64 = 1.673_263_242_354_377_2;

/// The derivative of `x * sigmoid(x)`.
#[inline(always)]
fn swish_slope<S: Simd, T: Float>(x: T) -> T {
    sigmoid::<S, T>(x) + x * sigmoid_slope::<S, T>(x)
}

/// `t = |2x / 3|` and `t + t² + 1.41645 t⁴`.
#[inline(always)]
fn rational_terms<T: Float>(x: T) -> (T, T) {
    let t = (T::of(2.0 / 3.0) * x).abs();
    (t, t + t * t + T::of(1.41645) * (t * t) * (t * t))
}

/// `e^x - 1`. For an integer, the exponential is truncated first.
#[inline(always)]
fn elu_tail<S: Simd, T: Number>(x: T) -> T {
    if T::IS_FLOAT {
        x.map(
            #[inline(always)]
            |x| exp_m1::<S, _>(x),
            #[inline(always)]
            |x| exp_m1::<S, _>(x),
        )
    } else {
        x.exp::<S>() - T::ONE
    }
}

formulas! {
    Sigmoid: floats, Tuned(6) => |x| sigmoid::<S, T>(x);
    SigmoidDerivative: floats, Tuned(6) => |x| sigmoid_slope::<S, T>(x);
    LogSigmoid: floats, Tuned(12) => |x| -softplus::<S, T>(-x);
    LogSigmoidDerivative: floats, Tuned(6) => |x| sigmoid::<S, T>(-x);
    HardSigmoid: floats, Tuned(1) => |x| (T::of(0.2) * x + T::of(0.5)).clipped(T::ZERO, T::ONE);
    HardSigmoidDerivative: floats, Plain(1) => |x| if x.abs() > T::of(2.5) { T::ZERO } else { T::of(0.2) };

    TanhDerivative: floats, Tuned(6) => |x| tanh_slope::<S, T>(x);
    ScaledTanhDerivative: floats, Plain(7) => |x; outer, inner| outer * inner * tanh_slope::<S, T>(inner * x);
    HardTanh: floats, Tuned(1) => |x| x.clipped(-T::ONE, T::ONE);
    HardTanhDerivative: floats, Plain(1) => |x| T::flag(x.abs() <= T::ONE);
    RectifiedTanh: floats, Tuned(6) => |x| T::ZERO.larger(tanh::<S, T>(x));
    RectifiedTanhDerivative: floats, Tuned(6) => |x| if x > T::ZERO { tanh_slope::<S, T>(x) } else { T::ZERO };
    RationalTanh: floats, Tuned(4) => |x| (T::of(1.7159) / (T::ONE + T::ONE / rational_terms(x).1)).copysign(x);
    RationalTanhDerivative: floats, Tuned(5) => |x| {
        let (t, terms) = rational_terms(x);
        let slope = T::ONE + T::of(2.0) * t + T::of(4.0 * 1.41645) * (t * t * t);
        let q = T::ONE + terms;
        if q == T::HIGHEST { T::ZERO } else { T::of(1.7159 * 2.0 / 3.0) * (slope / q) / q }
    };
    SoftSign: floats, Tuned(3) => |x| x / (T::ONE + x.abs());
    SoftSignDerivative: floats, Tuned(3) => |x| T::ONE / ((T::ONE + x.abs()) * (T::ONE + x.abs()));

    RELU: numbers, Tuned(1) => |x, y| y.larger(x);
    RELU6: numbers, Tuned(1) => |x, y| T::of(6.0).smaller(y.larger(x));
    Step: numbers, Tuned(1) => |x, y| T::flag(x > y);
    ThresholdedRELU: numbers, Tuned(1) => |x, y| if x <= y { T::ZERO } else { x };
    LeakyRELU: numbers, Tuned(1) => |x, y| if x < T::ZERO { y * x } else { x };
    LeakyRELUDerivative: numbers, Tuned(1) => |x, y| if x >= T::ZERO { T::ONE } else { y };
    ELU: numbers, Tuned(8) => |x, y| if x >= T::ZERO { x } else { y * elu_tail::<S, T>(x) };
    ELUDerivative: numbers, Tuned(5) => |x, y| if x >= T::ZERO { T::ONE } else { y * x.exp::<S>() };
    SELU: floats, Tuned(8) => |x| T::of(SELU_SCALE) * ELU::at::<S>([x, T::of(SELU_ALPHA)]);
    SELUDerivative: floats, Tuned(5)
        => |x| if x > T::ZERO { T::of(SELU_SCALE) } else { T::of(SELU_SCALE * SELU_ALPHA) * x.exp::<S>() };
    SoftPlus: floats, Tuned(12) => |x| softplus::<S, T>(x);

    Swish: floats, Tuned(6) => |x| x * sigmoid::<S, T>(x);
    SwishDerivative: floats, Tuned(8) => |x| swish_slope::<S, T>(x);
    SigmoidGELU: floats, Tuned(6) => |x| x * sigmoid::<S, T>(T::of(1.702) * x);
    SigmoidGELUDerivative: floats, Tuned(8) => |x| swish_slope::<S, T>(T::of(1.702) * x);
    Mish: floats, Tuned(18) => |x| x * tanh::<S, T>(softplus::<S, T>(x));
    MishDerivative: floats, Tuned(26) => |x| {
        let soft = softplus::<S, T>(x);
        tanh::<S, T>(soft) + x * sigmoid::<S, T>(x) * tanh_slope::<S, T>(soft)
    };
    Rectified: numbers, Tuned(1) => |x| T::ZERO.larger(x);
    ExactGELU: floats, Tuned(10) => |x| T::of(0.5) * x * (T::ONE + erf::<S, T>(T::of(FRAC_1_SQRT_2) * x));
    TanhGELU: floats, Tuned(7)
        => |x| x * sigmoid::<S, T>(T::of(2.0 * 0.797_884_560_802_865_4) * (x + T::of(0.044_715) * x * x * x));
}
