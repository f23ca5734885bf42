//! exp, ln and their kin, without branches or tables, so that plain loops over them vectorise.
//!
//! `exp` and `ln` are within about 1 ULP and the others within about 3, subnormals included, with and without FMA.
//! `tests/accuracy.rs` measures that, and on request sweeps every `f32`. The polynomials interpolate their
//! functions at the Chebyshev points of the reduced range, and are listed from the constant term up.

use std::f64::consts::{FRAC_1_SQRT_2, LN_2, LOG2_E};

use super::{Cast, Float};
use crate::simd::Simd;

/// `(e^r - 1 - r) / r²` for `|r| <= ln(2) / 2`.
const EXP: [&[f64]; 2] = [
    &[0.5, 0.166_665_76, 0.041_666_552, 0.008_363_233, 0.001_392_625],
    &[
        0.500_000_000_000_000_1,
        0.166_666_666_666_666_69,
        0.041_666_666_666_623_824,
        0.008_333_333_333_330_039,
        0.001_388_888_891_736_708_1,
        0.000_198_412_698_631_715_57,
        2.480_152_105_786_820_4e-5,
        2.755_726_827_690_569_6e-6,
        2.762_020_159_103_154_7e-7,
        2.510_047_250_569_499_6e-8,
    ],
];

/// `(2 atanh(s) / s - 2) / s²` as a function of `s²`, for `|s| <= 0.1716`.
const LN: [&[f64]; 2] = [
    &[0.666_666_87, 0.399_887_6, 0.295_809_86],
    &[
        0.666_666_666_666_667,
        0.399_999_999_998_988_9,
        0.285_714_286_262_538_36,
        0.222_222_110_893_794_96,
        0.181_828_924_325_368_7,
        0.153_316_117_220_550_08,
        0.146_178_071_534_173_25,
    ],
];

/// `erf(x) / x - 1` as a function of `x²`, for `|x| <= 1`.
const ERF: [&[f64]; 2] = [
    &[0.12837917, -0.37612626, 0.11283594, -0.026854211, 0.0051890872, -0.00080168643, 7.875875e-05],
    &[
        0.12837916709551256,
        -0.37612638903183543,
        0.11283791670945006,
        -0.02686617064323777,
        0.0052239776071164225,
        -0.0008548325975389692,
        0.00012055294904839707,
        -1.492473690741966e-05,
        1.6447424703317362e-06,
        -1.6208483801871705e-07,
        1.3720064546777686e-08,
        -7.795898827002142e-10,
    ],
];

/// `erfc(x) e^x²` as a function of `(x - 2) / (x + 2)`, from `x = 1` to where `erf` rounds to 1.
const ERF_TAIL: [&[f64]; 2] = [
    &[0.25539568, -0.42718598, 0.2416582, -0.07896831, 0.0037323718, 0.00681114, -0.0008379754],
    &[
        0.2553956763105057,
        -0.4271858474139585,
        0.24165819424248763,
        -0.07897858101571269,
        0.0037328924016564484,
        0.006997461739200575,
        -0.0008471431229415333,
        -0.0009819771114740715,
        4.355265359817883e-05,
        0.00017436477257256738,
        2.7560352756678313e-05,
        -2.7640727821912852e-05,
        -1.4166339069117108e-05,
        1.859427387429402e-06,
        4.146302183268488e-06,
        -2.22812957637235e-07,
    ],
];

/// From here on `e^-x` is lost beside `e^x`.
const LARGE: f64 = 40.0;

/// ln 2 in two parts. The first is so short that its product with a small integer is exact.
const LN_2_PARTS: [[f64; 2]; 2] =
    [[0.693_115_234_375, 3.194_618_3e-5], [0.693_147_180_558_298_7, 1.646_594_958_289_708_2e-12]];

/// Horner's rule on the coefficients for this precision.
#[inline(always)]
pub(super) fn polynomial<S: Simd, T: Float>(x: T, [single, double]: [&[f64]; 2]) -> T {
    let terms = T::choose(single, double);
    let mut sum = T::of(terms[terms.len() - 1]);
    for i in (0..terms.len() - 1).rev() {
        sum = sum.mul_add::<S>(x, T::of(terms[i]));
    }
    sum
}

/// The integer `n` nearest to `x * scale`, and bits whose low end is `n + offset`.
#[inline(always)]
pub(super) fn nearest<S: Simd, T: Float>(x: T, scale: f64, offset: f64) -> (T, T::Bits) {
    // Floats of this size are one apart, so adding it rounds to an integer and leaves that in the low bits.
    let shift = T::of(1.5 * (1u64 << T::FRACTION) as f64 + offset);
    let shifted = x.mul_add::<S>(T::of(scale), shift);
    (shifted - shift, shifted.to_bits())
}

/// `q` and bits that end in `n + offset`, where `e^x = 2^n (1 + q)`.
#[inline(always)]
fn reduce_exp<S: Simd, T: Float>(x: T, offset: f64) -> (T, T::Bits) {
    let (n, bits) = nearest::<S, T>(x, LOG2_E, offset);
    let [high, low] = T::choose(LN_2_PARTS[0], LN_2_PARTS[1]);
    let r = n.mul_add::<S>(T::of(-low), n.mul_add::<S>(T::of(-high), x));
    ((r * r).mul_add::<S>(polynomial::<S, T>(r, EXP), r), bits)
}

/// `e^x`.
#[inline(always)]
pub fn exp<S: Simd, T: Float>(x: T) -> T {
    let x = T::of(T::choose(89.0, 710.0)).smaller(T::of(T::choose(-104.0, -746.0)).larger(x));
    let (q, bits) = reduce_exp::<S, T>(x, 2.0 * T::BIAS);
    // 2^n as two factors, so that results that overflow or are subnormal come out right.
    let (half, rest) = (T::from_bits((bits >> 1) << T::FRACTION), T::from_bits((bits - (bits >> 1)) << T::FRACTION));
    q.mul_add::<S>(half, half) * rest
}

/// `e^x` for `x <= 0`, with 0 in place of a subnormal result.
#[inline(always)]
pub fn exp_flushed<S: Simd, T: Float>(x: T) -> T {
    let least = T::of(T::choose(-87.0, -708.0));
    let (q, bits) = reduce_exp::<S, T>(least.larger(x), T::BIAS);
    let scale = T::from_bits(bits << T::FRACTION);
    if x < least { T::ZERO } else { q.mul_add::<S>(scale, scale) }
}

/// `e^x - 1` for `x` within [`LARGE`] of 0.
#[inline(always)]
fn moderate_exp_m1<S: Simd, T: Float>(x: T) -> T {
    let (q, bits) = reduce_exp::<S, T>(x, T::BIAS);
    let scale = T::from_bits(bits << T::FRACTION);
    q.mul_add::<S>(scale, scale - T::ONE)
}

/// `e^x - 1`, accurate near 0.
#[inline(always)]
pub fn exp_m1<S: Simd, T: Float>(x: T) -> T {
    let (large, moderate) = (exp::<S, T>(x), moderate_exp_m1::<S, T>(T::of(-LARGE).larger(x)).copysign(x));
    if x > T::of(LARGE) { large } else { moderate }
}

/// The hyperbolic tangent.
#[inline(always)]
pub fn tanh<S: Simd, T: Float>(x: T) -> T {
    let e = moderate_exp_m1::<S, T>(T::of(LARGE).smaller(x.abs() + x.abs()));
    (e / (e + T::of(2.0))).copysign(x)
}

/// `1 / (1 + e^-x)`.
#[inline(always)]
pub fn sigmoid<S: Simd, T: Float>(x: T) -> T {
    let e = exp::<S, T>(-x.abs());
    (if x < T::ZERO { e } else { T::ONE }) / (T::ONE + e)
}

/// `sigmoid(x) * (1 - sigmoid(x))`, accurate in both tails.
#[inline(always)]
pub fn sigmoid_slope<S: Simd, T: Float>(x: T) -> T {
    let e = exp::<S, T>(-x.abs());
    e / ((T::ONE + e) * (T::ONE + e))
}

/// `1 - tanh(x)²`, accurate in both tails.
#[inline(always)]
pub fn tanh_slope<S: Simd, T: Float>(x: T) -> T {
    T::of(4.0) * sigmoid_slope::<S, T>(x + x)
}

/// `ln(1 + e^x)`, without overflow.
#[inline(always)]
pub fn softplus<S: Simd, T: Float>(x: T) -> T {
    T::ZERO.larger(x) + ln_1p::<S, T>(exp::<S, T>(-x.abs()))
}

/// The natural logarithm.
#[inline(always)]
pub fn ln<S: Simd, T: Float>(x: T) -> T {
    let unit = (1u64 << T::FRACTION) as f64;
    let subnormal = x < T::of(T::choose(f32::MIN_POSITIVE.into(), f64::MIN_POSITIVE));
    let normal = if subnormal { x * T::of(unit) } else { x };
    // x = 2^n m, with m between √½ and √2. The biased n becomes a float by way of the fraction of `unit`.
    let (one, low) = (T::ONE.to_bits(), T::of(FRAC_1_SQRT_2).to_bits());
    let bits = normal.to_bits() + (one - low);
    let m = T::from_bits((bits & T::Bits::from_u64((1 << T::FRACTION) - 1)) + low);
    let bias = if subnormal { T::of(unit + T::BIAS + T::FRACTION as f64) } else { T::of(unit + T::BIAS) };
    let n = T::from_bits(T::of(unit).to_bits() + (bits >> T::FRACTION)) - bias;
    // ln m = 2 atanh s = f - s (f - s² P(s²)), where f = m - 1 and s = f / (2 + f).
    let f = m - T::ONE;
    let s = f / (T::of(2.0) + f);
    let ln_m = (s * s).mul_add::<S>(polynomial::<S, T>(s * s, LN), -f).mul_add::<S>(s, f);
    let [high, low] = T::choose(LN_2_PARTS[0], LN_2_PARTS[1]);
    let ordinary = n.mul_add::<S>(T::of(high), n.mul_add::<S>(T::of(low), ln_m));
    let special = if x == T::ZERO { T::LOWEST } else { T::of(f64::NAN) };
    let positive = if x < T::HIGHEST { ordinary } else { x };
    if x > T::ZERO { positive } else { special }
}

/// `ln(1 + x)`, accurate near 0.
#[inline(always)]
pub fn ln_1p<S: Simd, T: Float>(x: T) -> T {
    let sum = T::ONE + x;
    let lost = (x - (sum - T::ONE)) / sum;
    (ln::<S, T>(sum) + if lost.is_finite() { lost } else { T::ZERO }).copysign(x)
}

/// `e^x / 2` for a large `x`, also where `e^x` itself overflows.
#[inline(always)]
fn half_exp<S: Simd, T: Float>(x: T) -> T {
    let root = exp::<S, T>(T::of(0.5) * x);
    T::of(0.5) * root * root
}

/// The hyperbolic sine.
#[inline(always)]
pub fn sinh<S: Simd, T: Float>(x: T) -> T {
    let (e, large) = (moderate_exp_m1::<S, T>(x.abs()), half_exp::<S, T>(x.abs()));
    let moderate = T::of(0.5) * (e + e / (e + T::ONE));
    (if x.abs() > T::of(LARGE) { large } else { moderate }).copysign(x)
}

/// The hyperbolic cosine.
#[inline(always)]
pub fn cosh<S: Simd, T: Float>(x: T) -> T {
    let (e, large) = (exp::<S, T>(x.abs()), half_exp::<S, T>(x.abs()));
    let moderate = T::of(0.5) * e + T::of(0.5) / e;
    if x.abs() > T::of(LARGE) { large } else { moderate }
}

/// `ln(1 + excess)`; or `ln(2x)` for an `x` so large that its square might overflow.
#[inline(always)]
fn ln_of_doubled<S: Simd, T: Float>(x: T, excess: T) -> T {
    let huge = x > T::of(1e9);
    ln_1p::<S, T>(if huge { x - T::ONE } else { excess }) + if huge { T::of(LN_2) } else { T::ZERO }
}

/// The inverse hyperbolic sine.
#[inline(always)]
pub fn asinh<S: Simd, T: Float>(x: T) -> T {
    ln_of_doubled::<S, T>(x.abs(), x.abs() + x * x / (T::ONE + x.mul_add::<S>(x, T::ONE).sqrt())).copysign(x)
}

/// The inverse hyperbolic cosine.
#[inline(always)]
pub fn acosh<S: Simd, T: Float>(x: T) -> T {
    let t = if x < T::ONE { T::of(f64::NAN) } else { x - T::ONE };
    ln_of_doubled::<S, T>(x, t + t.mul_add::<S>(t, t + t).sqrt())
}

/// The inverse hyperbolic tangent.
#[inline(always)]
pub fn atanh<S: Simd, T: Float>(x: T) -> T {
    (T::of(0.5) * ln_1p::<S, T>((x.abs() + x.abs()) / (T::ONE - x.abs()))).copysign(x)
}

/// The error function.
#[inline(always)]
pub fn erf<S: Simd, T: Float>(x: T) -> T {
    let (a, two) = (T::of(T::choose(4.0, 6.0)).smaller(x.abs()), T::of(2.0));
    let central = a.mul_add::<S>(polynomial::<S, T>(a * a, ERF), a);
    let tail = (-exp::<S, T>(-a * a)).mul_add::<S>(polynomial::<S, T>((a - two) / (a + two), ERF_TAIL), T::ONE);
    (if a < T::ONE { central } else { tail }).copysign(x)
}
