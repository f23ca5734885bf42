//! exp, ln and their kin, without branches or tables, so that plain loops over them vectorise.
//!
//! `exp` and `ln` are within about 1 ULP and the others within 3, subnormals included, with and without FMA.
//! `tests/accuracy.rs` measures that, and on request sweeps every `f32`. The polynomials interpolate their
//! functions at the Chebyshev points of the reduced range, and are listed from the constant term up.

use std::f64::consts::{FRAC_1_SQRT_2, FRAC_2_PI, LOG2_E};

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

/// `(sin(r) / r - 1) / r²` as a function of `r²`, for `|r| <= π / 4`.
const SIN: [&[f64]; 2] = [
    &[-0.166_666_64, 0.008_332_746, -0.000_195_873_87],
    &[
        -0.166_666_666_666_666_66,
        0.008_333_333_333_330_925,
        -0.000_198_412_698_367_224_18,
        2.755_731_608_381_636e-6,
        -2.505_112_794_401_418_8e-8,
        1.591_784_852_480_826_2e-10,
    ],
];

/// `(cos(r) - 1) / r²` as a function of `r²`, for `|r| <= π / 4`.
const COS: [&[f64]; 2] = [
    &[-0.5, 0.041_666_65, -0.001_388_758_4, 2.446_311_7e-5],
    &[
        -0.5,
        0.041_666_666_666_666_64,
        -0.001_388_888_888_888_069_3,
        2.480_158_729_363_019_3e-5,
        -2.755_731_554_438_784_4e-7,
        2.087_588_326_175_103e-9,
        -1.136_779_393_883_281_1e-11,
    ],
];

/// Constants in two parts. The first is so short that its product with a small integer is exact.
const LN_2_PARTS: [[f64; 2]; 2] =
    [[0.693_115_234_375, 3.194_618_3e-5], [0.693_147_180_558_298_7, 1.646_594_958_289_708_2e-12]];
const HALF_PI_PARTS: [[f64; 2]; 2] =
    [[1.570_556_640_625, 0.000_239_686_17], [1.570_796_326_792_333_3, 2.563_344_151_594_519e-12]];

#[inline(always)]
fn polynomial<S: Simd, T: Float>(x: T, [single, double]: [&[f64]; 2]) -> T {
    let terms = T::choose(single, double);
    let mut sum = T::of(terms[terms.len() - 1]);
    for i in (0..terms.len() - 1).rev() {
        sum = sum.mul_add::<S>(x, T::of(terms[i]));
    }
    sum
}

/// `x + n * constant`, without the error of rounding the constant.
#[inline(always)]
fn add_multiple<S: Simd, T: Float>(x: T, n: T, [single, double]: [[f64; 2]; 2]) -> T {
    let [high, low] = T::choose(single, double);
    n.mul_add::<S>(T::of(low), n.mul_add::<S>(T::of(high), x))
}

/// The integer `n` nearest to `x * scale`, and bits whose low end is `n + offset`.
#[inline(always)]
fn nearest<S: Simd, T: Float>(x: T, scale: f64, offset: f64) -> (T, T::Bits) {
    // Floats of this size are one apart, so adding it rounds to an integer and leaves that in the low bits.
    let shift = T::of(1.5 * (1u64 << T::FRACTION) as f64 + offset);
    let shifted = x.mul_add::<S>(T::of(scale), shift);
    (shifted - shift, shifted.to_bits())
}

/// `q` and bits that end in `n + offset`, where `e^x = 2^n (1 + q)`.
#[inline(always)]
fn reduce_exp<S: Simd, T: Float>(x: T, offset: f64) -> (T, T::Bits) {
    let (n, bits) = nearest::<S, T>(x, LOG2_E, offset);
    let r = add_multiple::<S, T>(x, -n, LN_2_PARTS);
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

/// `e^x - 1` for `x` within 40 of 0.
#[inline(always)]
fn moderate_exp_m1<S: Simd, T: Float>(x: T) -> T {
    let (q, bits) = reduce_exp::<S, T>(x, T::BIAS);
    let scale = T::from_bits(bits << T::FRACTION);
    q.mul_add::<S>(scale, scale - T::ONE)
}

/// `e^x - 1`, accurate near 0.
#[inline(always)]
pub fn exp_m1<S: Simd, T: Float>(x: T) -> T {
    let (large, moderate) = (exp::<S, T>(x), moderate_exp_m1::<S, T>(T::of(-40.0).larger(x)).copysign(x));
    if x > T::of(40.0) { large } else { moderate }
}

/// The hyperbolic tangent.
#[inline(always)]
pub fn tanh<S: Simd, T: Float>(x: T) -> T {
    let e = moderate_exp_m1::<S, T>(T::of(40.0).smaller(x.abs() + x.abs()));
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

/// The sine and cosine of an angle of at most a few turns, with an absolute error below 1 ULP of 1.
#[inline(always)]
pub fn sin_cos_of_small<S: Simd, T: Float>(x: T) -> (T, T) {
    let (n, quadrant) = nearest::<S, T>(x, FRAC_2_PI, 0.0);
    let r = add_multiple::<S, T>(x, -n, HALF_PI_PARTS);
    let sin = (r * r * r).mul_add::<S>(polynomial::<S, T>(r * r, SIN), r);
    let cos = (r * r).mul_add::<S>(polynomial::<S, T>(r * r, COS), T::ONE);
    let has = |bit: u64| quadrant & T::Bits::from_u64(bit) == T::Bits::from_u64(bit);
    let (sin, cos) = if has(1) { (cos, -sin) } else { (sin, cos) };
    if has(2) { (-sin, -cos) } else { (sin, cos) }
}
