//! Circular functions and their inverses, written like those of [`elementary`](super::elementary).

use std::f64::consts::{FRAC_2_PI, FRAC_PI_2, PI};

use super::elementary::{nearest, polynomial};
use super::{Cast, Float};
use crate::simd::Simd;

/// The greatest magnitude that [`sin_cos`] takes.
pub const MAX_ANGLE: f64 = 1e6;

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

/// `(atan(t) / t - 1) / t²` as a function of `t²`, for `|t| <= 1`.
const ATAN: [&[f64]; 2] = [
    &[-0.3333333, 0.1999974, -0.14278568, 0.110337645, -0.0865688, 0.06250169, -0.03587154, 0.013507771, -0.0023869972],
    &[
        -0.3333333333333333,
        0.19999999999999554,
        -0.14285714285648404,
        0.11111111107234799,
        -0.09090908969557403,
        0.07692305354678655,
        -0.06666636435777692,
        0.05882074956371294,
        -0.05261265735709454,
        0.04752086773576656,
        -0.04308119655330471,
        0.03872640214042632,
        -0.033750132001619734,
        0.027567942297344678,
        -0.020238706986393514,
        0.012756172907694298,
        -0.006575683344151699,
        0.002622977891906089,
        -0.0007518472526973822,
        0.0001368724853148122,
        -1.1832505417555692e-05,
    ],
];

/// π / 2 in three parts. The first two are so short that their products with a number of quadrants are exact.
const HALF_PI_PARTS: [f64; 3] = [1.5707963267341256, 6.077100506303966e-11, 2.0222662487959506e-21];

/// The sine and cosine of an angle within [`MAX_ANGLE`].
#[inline(always)]
pub fn sin_cos<S: Simd, T: Float>(x: T) -> (T, T) {
    let (n, quadrant) = nearest::<S, T>(x, FRAC_2_PI, 0.0);
    // The subtraction cancels, so it is done in `f64` for both precisions.
    let (n, [high, middle, low]) = (n.cast::<f64>(), HALF_PI_PARTS);
    let less = |r: f64, part: f64| Float::mul_add::<S>(n, -part, r);
    let r = T::of(less(less(less(x.cast(), high), middle), low));
    let sin = (r * r * r).mul_add::<S>(polynomial::<S, T>(r * r, SIN), r).copysign(r);
    let cos = (r * r).mul_add::<S>(polynomial::<S, T>(r * r, COS), T::ONE);
    let has = |bit: u64| quadrant & T::Bits::from_u64(bit) == T::Bits::from_u64(bit);
    let (sin, cos) = if has(1) { (cos, -sin) } else { (sin, cos) };
    if has(2) { (-sin, -cos) } else { (sin, cos) }
}

/// The angle of the point `(x, y)`, with C's answers for zeros and infinities.
#[inline(always)]
pub fn atan2<S: Simd, T: Float>(y: T, x: T) -> T {
    let steep = y.abs() > x.abs();
    let (near, far) = if steep { (x.abs(), y.abs()) } else { (y.abs(), x.abs()) };
    let (ratio, even) = (near / far, T::flag(far > T::ZERO));
    let t = if near == far { even } else { ratio };
    let flat = (t * t * t).mul_add::<S>(polynomial::<S, T>(t * t, ATAN), t);
    let acute = if steep { T::of(FRAC_PI_2) - flat } else { flat };
    (if T::ONE.copysign(x) < T::ZERO { T::of(PI) - acute } else { acute }).copysign(y)
}

/// `√(1 - x²)`, accurate near ±1.
#[inline(always)]
pub fn other_leg<T: Float>(x: T) -> T {
    ((T::ONE - x) * (T::ONE + x)).sqrt()
}
