//! Exponentials, logarithms, trigonometry and special functions.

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
    Exp: floats, Tuned(4) => |x| x.exp::<S>();
    Expm1: floats, Tuned(8) => |x| exp_m1::<S, T>(x);
    Log: floats, Tuned(5) => |x| x.ln::<S>();
    Log1p: floats, Tuned(7) => |x| ln_1p::<S, T>(x);
    LogX: numbers, Tuned(10) => |x, y| log::<S, T>(x, y);

    Sin: floats, Periodic(6) => |x| circular::<S, T, ANY_ANGLE>(x).0;
    Cos: floats, Periodic(6) => |x| circular::<S, T, ANY_ANGLE>(x).1;
    Tan: floats, Periodic(8) => |x| {
        let (sin, cos) = circular::<S, T, ANY_ANGLE>(x);
        sin / cos
    };
    TanDerivative: floats, Periodic(8) => |x| T::ONE / circular::<S, T, ANY_ANGLE>(x).1.pow(T::of(2.0));
    ASin: floats, Tuned(9) => |x| atan2::<S, T>(x, other_leg(x));
    ACos: floats, Tuned(9) => |x| atan2::<S, T>(other_leg(x), x);
    ATan: floats, Tuned(6) => |x| atan2::<S, T>(x, T::ONE);
    /// `y` is the ordinate.
    Atan2: numbers, Tuned(8) => |x, y| match T::DTYPE {
        DType::F32 => T::from_f32(atan2::<S, f32>(y.cast(), x.cast())),
        _ => T::of(atan2::<S, f64>(y.cast(), x.cast())),
    };

    Sinh: floats, Tuned(9) => |x| sinh::<S, T>(x);
    Cosh: floats, Tuned(9) => |x| cosh::<S, T>(x);
    Tanh: floats, Tuned(6) => |x| tanh::<S, T>(x);
    ScaledTanh: floats, Tuned(6) => |x; outer, inner| outer * tanh::<S, T>(inner * x);
    ASinh: floats, Tuned(12) => |x| asinh::<S, T>(x);
    ACosh: floats, Tuned(10) => |x| acosh::<S, T>(x);
    ATanh: floats, Tuned(10) => |x| atanh::<S, T>(x);
    ASinhDerivative: floats, Plain(40) => |x| T::ONE / x.map(|x| x.hypot(1.0), |x| x.hypot(1.0));
    ACoshDerivative: floats, Plain(12) => |x| T::ONE / ((x - T::ONE).sqrt() * (x + T::ONE).sqrt());

    Erf: floats, Tuned(9) => |x| erf::<S, T>(x);
    Erfc: floats, Plain(80) => |x| x.map(libm::erfcf, libm::erfc);
    IGamma: numbers, Plain(1000) => |x, y| T::of(incomplete_gamma(x.cast(), y.cast()).0);
    IGammac: numbers, Plain(1000) => |x, y| T::of(incomplete_gamma(x.cast(), y.cast()).1);
    LogGamma: floats, Plain(100) => |x| x.map(libm::lgammaf, libm::lgamma);
    Digamma: floats, Plain(200) => |x| T::of(digamma(x.cast()));
    Polygamma: floats, Plain(1000) => |n, x| T::of(polygamma(n.cast(), x.cast()));
    Zeta: floats, Plain(1000) => |x, q| T::of(zeta(x.cast(), q.cast()));
    IncompleteBeta: floats, Plain(1000) => |a, b, x| T::of(incomplete_beta(a.cast(), b.cast(), x.cast()));

    Angle: floats, Tuned(8) => |y, x| atan2::<S, T>(y, x);
    Log2: floats, Plain(20) => |x| x.map(f32::log2, f64::log2);
    Log10: floats, Plain(20) => |x| x.map(f32::log10, f64::log10);
    LogAddExp: floats, Tuned(12) => |x, y| match x == y {
        true => x + T::of(std::f64::consts::LN_2),
        false => x.larger(y) + ln_1p::<S, T>((-(x - y).abs()).exp::<S>()),
    };
}
