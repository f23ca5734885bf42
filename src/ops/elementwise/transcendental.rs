//! Exponentials, logarithms, trigonometry and special functions.

use std::f64::consts::TAU;

use super::formulas;
use crate::math::Number;
use crate::math::elementary::{exp_m1, ln_1p, tanh};
use crate::math::gamma::incomplete_gamma;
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

formulas! {
    Exp [TransformStrict 23]: floats, Tuned(4) .called("exp") => |x| x.exp::<S>();
    Expm1 [TransformStrict 51]: floats, Tuned(8) .called("expm1") => |x| exp_m1::<S, T>(x);
    Log [TransformStrict 24]: floats, Tuned(5) .called("log") => |x| x.ln::<S>();
    Log1p [TransformStrict 44]: floats, Tuned(7) .called("log1p") => |x| ln_1p::<S, T>(x);
    LogX [Scalar 38]: numbers, Tuned(10) => |x, y| log::<S, T>(x, y);

    Sin [TransformStrict 27]: floats, Plain(40) .called("sin") => |x| x.map(f32::sin, f64::sin);
    Cosine [TransformStrict 22]: floats, Plain(40) .called("cos") => |x| x.map(f32::cos, f64::cos);
    Tan [TransformStrict 41]: floats, Plain(80) .called("tan") => |x| x.map(f32::tan, f64::tan);
    TanDerivative [TransformStrict 8]: floats, Plain(40) => |x| T::ONE / x.map(f32::cos, f64::cos).pow(T::of(2.0));
    ASin [TransformStrict 31]: floats, Plain(60) .called("asin") => |x| x.map(f32::asin, f64::asin);
    ACos [TransformStrict 30]: floats, Plain(60) .called("acos") => |x| x.map(f32::acos, f64::acos);
    ATan [TransformStrict 32]: floats, Plain(60) .called("atan") => |x| x.map(f32::atan, f64::atan);
    /// `y` is the ordinate.
    Atan2 [Pairwise 16, Broadcast 26, Scalar 26]: numbers, Plain(120) => |x, y| T::of(y.cast::<f64>().atan2(x.cast()));

    Sinh [TransformStrict 39]: floats, Plain(80) .called("sinh") => |x| x.map(f32::sinh, f64::sinh);
    Cosh [TransformStrict 40, TransformStrict 16 as SinhDerivative]: floats, Plain(60) .called("cosh") => |x| x.map(f32::cosh, f64::cosh);
    Tanh [TransformStrict 29]: floats, Tuned(6) .called("tanh") => |x| tanh::<S, T>(x);
    ScaledTanh [TransformStrict 2]: floats, Tuned(6) => |x; outer, inner| outer * tanh::<S, T>(inner * x);
    ASinh [TransformStrict 47]: floats, Plain(100) .called("asinh") => |x| x.map(libm::asinhf, libm::asinh);
    ACosh [TransformStrict 46]: floats, Plain(100) .called("acosh")
        => |x| if x < T::ONE { T::of(f64::NAN) } else { x.map(libm::acoshf, libm::acosh) };
    ATanh [TransformStrict 52]: floats, Plain(100) .called("atanh") => |x| x.map(libm::atanhf, libm::atanh);
    ASinhDerivative [TransformStrict 15]: floats, Plain(40) => |x| T::ONE / x.map(|x| x.hypot(1.0), |x| x.hypot(1.0));
    ACoshDerivative [TransformStrict 14]: floats, Plain(12) => |x| T::ONE / ((x - T::ONE).sqrt() * (x + T::ONE).sqrt());

    Erf [TransformStrict 45]: floats, Plain(80) .called("erf") => |x| x.map(libm::erff, libm::erf);
    Erfc [TransformStrict 50]: floats, Plain(80) .called("erfc") => |x| x.map(libm::erfcf, libm::erfc);
    IGamma [Pairwise 39, Broadcast 32, Scalar 47]: numbers, Plain(1000) => |x, y| T::of(incomplete_gamma(x.cast(), y.cast()).0);
    IGammac [Pairwise 40, Broadcast 33, Scalar 48]: numbers, Plain(1000) => |x, y| T::of(incomplete_gamma(x.cast(), y.cast()).1);

    LogPoissonLoss [Pairwise 32]: numbers, Plain(12) => |x, y| y.exp::<S>() - x * y;
    LogPoissonLossFull [Pairwise 33]: numbers, Plain(40)
        => |x, y| y.exp::<S>() - x * y + (x * x.ln::<S>() - x + T::of(0.5) * (T::of(TAU) * x).ln::<S>());
}
