//! Activation functions and their derivatives, in forms that neither overflow nor cancel.

use super::formulas;
use crate::math::elementary::{exp_m1, sigmoid, sigmoid_slope, softplus, tanh, tanh_slope};
use crate::math::{Float, Number};
use crate::simd::Simd;

const SELU_SCALE: f64 = 1.050_700_987_355_480_5;
const SELU_ALPHA: f64 = 1.673_263_242_354_377_2;

#[inline(always)]
fn cube<T: Float>(x: T) -> T {
    x * x * x
}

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
    Sigmoid [TransformStrict 26]: floats, Tuned(6) => |x| sigmoid::<S, T>(x);
    SigmoidDerivative [TransformStrict 6]: floats, Tuned(6) => |x| sigmoid_slope::<S, T>(x);
    LogSigmoid [TransformStrict 49]: floats, Tuned(12) => |x| -softplus::<S, T>(-x);
    LogSigmoidDerivative [TransformStrict 17]: floats, Tuned(6) => |x| sigmoid::<S, T>(-x);
    HardSigmoid [TransformStrict 36]: floats, Tuned(1) => |x| (T::of(0.2) * x + T::of(0.5)).clipped(T::ZERO, T::ONE);
    HardSigmoidDerivative [TransformStrict 10]: floats, Plain(1)
        => |x| if x.abs() > T::of(2.5) { T::ZERO } else { T::of(0.2) };

    TanhDerivative [TransformStrict 4]: floats, Tuned(6) => |x| tanh_slope::<S, T>(x);
    ScaledTanhDerivative []: floats, Plain(7) => |x; outer, inner| outer * inner * tanh_slope::<S, T>(inner * x);
    HardTanh [TransformStrict 33]: floats, Tuned(1) => |x| x.clipped(-T::ONE, T::ONE);
    HardTanhDerivative [TransformStrict 5]: floats, Plain(1) => |x| T::flag(x.abs() <= T::ONE);
    RectifiedTanh [TransformStrict 38]: floats, Tuned(6) => |x| T::ZERO.larger(tanh::<S, T>(x));
    RectifiedTanhDerivative [TransformStrict 12]: floats, Tuned(6)
        => |x| if x > T::ZERO { tanh_slope::<S, T>(x) } else { T::ZERO };
    RationalTanh [TransformStrict 37]: floats, Tuned(4)
        => |x| (T::of(1.7159) / (T::ONE + T::ONE / rational_terms(x).1)).copysign(x);
    RationalTanhDerivative [TransformStrict 11]: floats, Tuned(5) => |x| {
        let (t, terms) = rational_terms(x);
        let slope = T::ONE + T::of(2.0) * t + T::of(4.0 * 1.41645) * cube(t);
        let q = T::ONE + terms;
        if q == T::HIGHEST { T::ZERO } else { T::of(1.7159 * 2.0 / 3.0) * (slope / q) / q }
    };
    SoftSign [TransformStrict 34]: floats, Tuned(3) => |x| x / (T::ONE + x.abs());
    SoftSignDerivative [TransformStrict 7]: floats, Tuned(3) => |x| T::ONE / ((T::ONE + x.abs()) * (T::ONE + x.abs()));

    RELU [Scalar 39]: numbers, Tuned(1) => |x, y| y.larger(x);
    RELU6 [Scalar 40]: numbers, Tuned(1) => |x, y| T::of(6.0).smaller(y.larger(x));
    Step [Scalar 41, Scalar 49 as RELUDerivative]: numbers, Tuned(1) => |x, y| T::flag(x > y);
    ThresholdedRELU []: numbers, Tuned(1) => |x, y| if x <= y { T::ZERO } else { x };
    LeakyRELU [Scalar 35]: numbers, Tuned(1) => |x, y| if x < T::ZERO { y * x } else { x };
    LeakyRELUDerivative [Scalar 36]: numbers, Tuned(1) => |x, y| if x >= T::ZERO { T::ONE } else { y };
    ELU [Scalar 7]: numbers, Tuned(8) => |x, y| if x >= T::ZERO { x } else { y * elu_tail::<S, T>(x) };
    ELUDerivative [Scalar 8]: numbers, Tuned(5) => |x, y| if x >= T::ZERO { T::ONE } else { y * x.exp::<S>() };
    SELU [TransformStrict 42]: floats, Tuned(8) => |x| T::of(SELU_SCALE) * ELU::at::<S>([x, T::of(SELU_ALPHA)]);
    SELUDerivative [TransformStrict 9]: floats, Tuned(5)
        => |x| if x > T::ZERO { T::of(SELU_SCALE) } else { T::of(SELU_SCALE * SELU_ALPHA) * x.exp::<S>() };
    SoftPlus [TransformStrict 28]: floats, Tuned(12) => |x| softplus::<S, T>(x);

    Swish [TransformStrict 43]: floats, Tuned(6) => |x| x * sigmoid::<S, T>(x);
    SwishDerivative [TransformStrict 13]: floats, Tuned(8) => |x| swish_slope::<S, T>(x);
    /// The sigmoid approximation, which saved models were trained with.
    GELU [TransformStrict 53]: floats, Tuned(6) => |x| x * sigmoid::<S, T>(T::of(1.702) * x);
    GELUDerivative [TransformStrict 54]: floats, Tuned(8) => |x| swish_slope::<S, T>(T::of(1.702) * x);
    /// ND4J cubes the coefficient too, here and in the derivative, and saved models were trained with that.
    PreciseGELU [TransformStrict 55]: floats, Tuned(7)
        => |x| x * sigmoid::<S, T>(T::of(2.0 * 0.797_884_560_802_865_4) * (x + cube(T::of(0.044_715) * x)));
    PreciseGELUDerivative [TransformStrict 56]: floats, Tuned(10) => |x| {
        let w = T::of(0.797_885) * x + cube(T::of(0.035_677_4) * x);
        sigmoid::<S, T>(w + w) + (T::of(0.398_942) * x + cube(T::of(0.053_516_1) * x)) * tanh_slope::<S, T>(w)
    };
    Mish [TransformStrict 57]: floats, Tuned(18) => |x| x * tanh::<S, T>(softplus::<S, T>(x));
    MishDerivative [TransformStrict 58]: floats, Tuned(26) => |x| {
        let soft = softplus::<S, T>(x);
        tanh::<S, T>(soft) + x * sigmoid::<S, T>(x) * tanh_slope::<S, T>(soft)
    };
}
