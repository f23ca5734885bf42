//! Exponentials, logarithms, trigonometry and special functions.

use std::f64::consts::TAU;

use super::formulas;
use crate::dtype::DType;
use crate::math::elementary::{acosh, asinh, atanh, cosh, erf, exp_m1, ln_1p, sinh, tanh};
use crate::math::gamma::incomplete_gamma;
use crate::math::special::{digamma, incomplete_beta, polygamma, zeta};
use crate::math::trigonometry::{MAX_ANGLE, atan2, other_leg, sin_cos};
use crate::math::{Float, Number};
use crate::simd::Simd;

/// The logarithm of `x` to `base`. Integers get the exact floor, which a quotient of logarithms can miss.
#[inline(always)]
fn log<S: Simd, T: Number>(x: T, base: T) -> T {
    if T::IS_FLOAT {
        x.ln::<S>().over(base.ln::<S>())
    } else if x > T::ZERO && base > T::ONE {
        T::from_u64(x.cast::<u64>().ilog(base.cast()).into())
    } else {
        T::of(x.cast::<f64>().log(base.cast()))
    }
}

/// The sine and cosine. The C library reduces huge angles.
#[inline(always)]
fn circular<S: Simd, T: Float, const ANY_ANGLE: bool>(x: T) -> (T, T) {
    if ANY_ANGLE && x.abs() > T::of(MAX_ANGLE) {
        (x.map(f32::sin, f64::sin), x.map(f32::cos, f64::cos))
    } else {
        sin_cos::<S, T>(x)
    }
}

formulas! {
    Exp [TransformStrict 23]: floats, Tuned(4) .called("exp") => |x| x.exp::<S>();
    Expm1 [TransformStrict 51]: floats, Tuned(8) .called("expm1") => |x| exp_m1::<S, T>(x);
    Log [TransformStrict 24]: floats, Tuned(5) .called("log") => |x| x.ln::<S>();
    Log1p [TransformStrict 44]: floats, Tuned(7) => |x| ln_1p::<S, T>(x);
    LogX [Scalar 38]: numbers, Tuned(10) => |x, y| log::<S, T>(x, y);

    Sin [TransformStrict 27]: floats, Periodic(6) .called("sin") => |x| circular::<S, T, ANY_ANGLE>(x).0;
    Cosine [TransformStrict 22]: floats, Periodic(6) .called("cos") => |x| circular::<S, T, ANY_ANGLE>(x).1;
    Tan [TransformStrict 41]: floats, Periodic(8) .called("tan") => |x| {
        let (sin, cos) = circular::<S, T, ANY_ANGLE>(x);
        sin / cos
    };
    TanDerivative [TransformStrict 8]: floats, Periodic(8)
        => |x| T::ONE / circular::<S, T, ANY_ANGLE>(x).1.pow(T::of(2.0));
    ASin [TransformStrict 31]: floats, Tuned(9) .called("asin") => |x| atan2::<S, T>(x, other_leg(x));
    ACos [TransformStrict 30]: floats, Tuned(9) .called("acos") => |x| atan2::<S, T>(other_leg(x), x);
    ATan [TransformStrict 32]: floats, Tuned(6) .called("atan") => |x| atan2::<S, T>(x, T::ONE);
    /// `y` is the ordinate.
    Atan2 [Pairwise 16, Broadcast 26, Scalar 26]: numbers, Tuned(8) => |x, y| match T::DTYPE {
        DType::F32 => T::from_f32(atan2::<S, f32>(y.cast(), x.cast())),
        _ => T::of(atan2::<S, f64>(y.cast(), x.cast())),
    };

    Sinh [TransformStrict 39]: floats, Tuned(9) .called("sinh") => |x| sinh::<S, T>(x);
    Cosh [TransformStrict 40, TransformStrict 16 as SinhDerivative]: floats, Tuned(9) .called("cosh")
        => |x| cosh::<S, T>(x);
    Tanh [TransformStrict 29]: floats, Tuned(6) => |x| tanh::<S, T>(x);
    ScaledTanh [TransformStrict 2]: floats, Tuned(6) => |x; outer, inner| outer * tanh::<S, T>(inner * x);
    ASinh [TransformStrict 47]: floats, Tuned(12) .called("asinh") => |x| asinh::<S, T>(x);
    ACosh [TransformStrict 46]: floats, Tuned(10) .called("acosh") => |x| acosh::<S, T>(x);
    ATanh [TransformStrict 52]: floats, Tuned(10) .called("atanh") => |x| atanh::<S, T>(x);
    ASinhDerivative [TransformStrict 15]: floats, Plain(40) => |x| T::ONE / x.map(|x| x.hypot(1.0), |x| x.hypot(1.0));
    ACoshDerivative [TransformStrict 14]: floats, Plain(12) => |x| T::ONE / ((x - T::ONE).sqrt() * (x + T::ONE).sqrt());

    Erf [TransformStrict 45]: floats, Tuned(9) .called("erf") => |x| erf::<S, T>(x);
    Erfc [TransformStrict 50]: floats, Plain(80) .called("erfc") => |x| x.map(libm::erfcf, libm::erfc);
    IGamma [Pairwise 39, Broadcast 32, Scalar 47]: numbers, Plain(1000)
        => |x, y| T::of(incomplete_gamma(x.cast(), y.cast()).0);
    IGammac [Pairwise 40, Broadcast 33, Scalar 48]: numbers, Plain(1000)
        => |x, y| T::of(incomplete_gamma(x.cast(), y.cast()).1);
    LogGamma []: floats, Plain(100) => |x| x.map(libm::lgammaf, libm::lgamma);
    Digamma []: floats, Plain(200) => |x| T::of(digamma(x.cast()));
    Polygamma []: floats, Plain(1000) => |n, x| T::of(polygamma(n.cast(), x.cast()));
    Zeta []: floats, Plain(1000) => |x, q| T::of(zeta(x.cast(), q.cast()));
    IncompleteBeta []: floats, Plain(1000) => |a, b, x| T::of(incomplete_beta(a.cast(), b.cast(), x.cast()));

    LogPoissonLoss [Pairwise 32]: numbers, Plain(12) => |x, y| y.exp::<S>() - x.weighing(y);
    /// Adds Stirling's form of `ln x!`, except at 0, where that is not finite.
    LogPoissonLossFull [Pairwise 33]: numbers, Plain(40) => |x, y| {
        let stirling = x * x.ln::<S>() - x + T::of(0.5) * (T::of(TAU) * x).ln::<S>();
        LogPoissonLoss::at::<S>([x, y]) + if x == T::ZERO { T::ZERO } else { stirling }
    };
}
