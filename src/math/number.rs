//! The ten types that arithmetic runs in: two floats, and eight integers that wrap.

use std::num::Wrapping;
use std::ops::{Add, BitAnd, Div, Mul, Neg, Shl, Shr, Sub};

use super::{Cast, elementary};
use crate::simd::{Simd, has_fma};

/// A float or a wrapping integer. No method can fail or panic: ops refuse integer division by zero beforehand.
pub trait Number:
    Cast + PartialOrd + Add<Output = Self> + Sub<Output = Self> + Mul<Output = Self> + Neg<Output = Self>
{
    /// 0.
    const ZERO: Self;
    /// 1.
    const ONE: Self;
    /// Minus infinity, or the least integer.
    const LOWEST: Self;
    /// Infinity, or the greatest integer.
    const HIGHEST: Self;
    /// Whether this is `f32` or `f64`.
    const IS_FLOAT: bool = Self::DTYPE.is_float();

    /// The magnitude. The most negative integer stays as it is.
    fn abs(self) -> Self;
    /// The quotient. Integers truncate.
    fn over(self, divisor: Self) -> Self;
    /// The remainder with the sign of `self`.
    fn fmod(self, divisor: Self) -> Self;
    /// The remainder after the quotient is rounded to nearest, halves to even.
    fn remainder(self, divisor: Self) -> Self;
    /// The power. Exact for integers, where it wraps; a fraction truncates.
    fn pow(self, exponent: Self) -> Self;
    /// `single(self)` for `f32`, `double(self)` for `f64`; an integer goes through `f64` and truncates.
    fn map(self, single: impl Fn(f32) -> f32, double: impl Fn(f64) -> f64) -> Self;

    /// A constant of a formula. Integers truncate it.
    #[inline(always)]
    fn of(value: f64) -> Self {
        Self::from_f64(value)
    }

    /// 1 if `holds`, else 0.
    #[inline(always)]
    fn flag(holds: bool) -> Self {
        if holds { Self::ONE } else { Self::ZERO }
    }

    /// Whether this is NaN.
    #[inline(always)]
    fn is_nan(self) -> bool {
        self.partial_cmp(&self).is_none()
    }

    /// Whether this is an infinity.
    #[inline(always)]
    fn is_infinite(self) -> bool {
        Self::IS_FLOAT && self.abs() == Self::HIGHEST
    }

    /// Whether this is neither infinite nor NaN.
    #[inline(always)]
    fn is_finite(self) -> bool {
        !Self::IS_FLOAT || self.abs() < Self::HIGHEST
    }

    /// [`map`](Self::map) for a function that leaves integers as they are.
    #[inline(always)]
    fn rounded(self, single: impl Fn(f32) -> f32, double: impl Fn(f64) -> f64) -> Self {
        if Self::IS_FLOAT { self.map(single, double) } else { self }
    }

    /// The greatest integer that is not above `self`.
    #[inline(always)]
    fn floor(self) -> Self {
        self.rounded(f32::floor, f64::floor)
    }

    /// `self` if it is above `other`, else `other`: NaN on either side gives `other`.
    #[inline(always)]
    fn larger(self, other: Self) -> Self {
        if self > other { self } else { other }
    }

    /// `self` if it is below `other`, else `other`: NaN on either side gives `other`.
    #[inline(always)]
    fn smaller(self, other: Self) -> Self {
        if self < other { self } else { other }
    }

    /// `self` brought within the bounds. NaN stays.
    #[inline(always)]
    fn clipped(self, low: Self, high: Self) -> Self {
        if self > high { high } else { low.larger(self) }
    }

    /// `self * value`, where a weight of 0 cancels an infinite value, as in `0 ln 0 = 0`. NaN stays.
    #[inline(always)]
    fn weighing(self, value: Self) -> Self {
        if (self == Self::ZERO) & value.is_infinite() { Self::ZERO } else { self * value }
    }

    /// `e^self`.
    #[inline(always)]
    fn exp<S: Simd>(self) -> Self {
        self.map(
            #[inline(always)]
            |x| elementary::exp::<S, _>(x),
            #[inline(always)]
            |x| elementary::exp::<S, _>(x),
        )
    }

    /// The natural logarithm.
    #[inline(always)]
    fn ln<S: Simd>(self) -> Self {
        self.map(
            #[inline(always)]
            |x| elementary::ln::<S, _>(x),
            #[inline(always)]
            |x| elementary::ln::<S, _>(x),
        )
    }
}

/// `f32` or `f64`.
pub trait Float: Number + Div<Output = Self> {
    /// The bit pattern, as a wrapping unsigned integer.
    type Bits: Number + BitAnd<Output = Self::Bits> + Shl<usize, Output = Self::Bits> + Shr<usize, Output = Self::Bits>;
    /// Bits of the stored fraction.
    const FRACTION: usize;
    /// The exponent's bias.
    const BIAS: f64;

    /// The square root.
    fn sqrt(self) -> Self;
    /// The magnitude of `self` with the sign of `sign`.
    fn copysign(self, sign: Self) -> Self;
    /// `self * factor + term`, rounded once where `S` can do that quickly.
    fn mul_add<S: Simd>(self, factor: Self, term: Self) -> Self;

    /// The bit pattern.
    #[inline(always)]
    fn to_bits(self) -> Self::Bits {
        bytemuck::cast(self)
    }

    /// The value with this bit pattern.
    #[inline(always)]
    fn from_bits(bits: Self::Bits) -> Self {
        bytemuck::cast(bits)
    }

    /// Whichever of two alternatives suits this precision.
    #[inline(always)]
    fn choose<V>(single: V, double: V) -> V {
        if Self::FRACTION == 23 { single } else { double }
    }
}

macro_rules! float {
    ($type:ident, $bits:ty, $remainder:path, |$single:pat_param, $double:pat_param| $own:ident) => {
        impl Number for $type {
            const ZERO: Self = 0.0;
            const ONE: Self = 1.0;
            const LOWEST: Self = $type::NEG_INFINITY;
            const HIGHEST: Self = $type::INFINITY;

            #[inline(always)]
            fn abs(self) -> Self {
                $type::abs(self)
            }
            #[inline(always)]
            fn over(self, divisor: Self) -> Self {
                self / divisor
            }
            #[inline(always)]
            fn fmod(self, divisor: Self) -> Self {
                self % divisor
            }
            #[inline(always)]
            fn remainder(self, divisor: Self) -> Self {
                $remainder(self, divisor)
            }
            #[inline(always)]
            fn pow(self, exponent: Self) -> Self {
                if exponent == 2.0 { self * self } else { self.powf(exponent) }
            }
            #[inline(always)]
            fn map(self, $single: impl Fn(f32) -> f32, $double: impl Fn(f64) -> f64) -> Self {
                $own(self)
            }
        }

        impl Float for $type {
            type Bits = Wrapping<$bits>;
            const FRACTION: usize = $type::MANTISSA_DIGITS as usize - 1;
            const BIAS: f64 = ($type::MAX_EXP - 1) as f64;

            #[inline(always)]
            fn sqrt(self) -> Self {
                $type::sqrt(self)
            }
            #[inline(always)]
            fn copysign(self, sign: Self) -> Self {
                $type::copysign(self, sign)
            }
            #[inline(always)]
            fn mul_add<S: Simd>(self, factor: Self, term: Self) -> Self {
                if has_fma::<S>() { $type::mul_add(self, factor, term) } else { self * factor + term }
            }
        }
    };
}

float!(f32, u32, libm::remainderf, |single, _| single);
float!(f64, u64, libm::remainder, |_, double| double);

macro_rules! integers {
    ($($type:ident)*) => {$(
        impl Number for Wrapping<$type> {
            const ZERO: Self = Self(0);
            const ONE: Self = Self(1);
            const LOWEST: Self = Self($type::MIN);
            const HIGHEST: Self = Self($type::MAX);

            #[inline(always)]
            fn abs(self) -> Self {
                if self < Self::ZERO { -self } else { self }
            }
            #[inline(always)]
            fn over(self, divisor: Self) -> Self {
                if divisor == Self::ZERO { divisor } else { self / divisor }
            }
            #[inline(always)]
            fn fmod(self, divisor: Self) -> Self {
                if divisor == Self::ZERO { divisor } else { self % divisor }
            }
            fn remainder(self, divisor: Self) -> Self {
                Self(nearest_remainder(self.0.into(), divisor.0.into()) as $type)
            }
            fn pow(self, exponent: Self) -> Self {
                match u64::try_from(i128::from(exponent.0)) {
                    Ok(exponent) => Self(wrapping_power(self.0 as u64, exponent) as $type),
                    // A fraction, unless the base is 0 (infinite, which saturates), 1 or -1.
                    Err(_) if self == Self::ZERO => Self::HIGHEST,
                    Err(_) if Number::abs(self) != Self::ONE => Self::ZERO,
                    Err(_) => if exponent.0 % 2 == 0 { Self::ONE } else { self },
                }
            }
            #[inline(always)]
            fn map(self, _: impl Fn(f32) -> f32, double: impl Fn(f64) -> f64) -> Self {
                Self::from_f64(double(self.cast()))
            }
        }
    )*};
}

integers!(i8 i16 i32 i64 u8 u16 u32 u64);

fn nearest_remainder(value: i128, divisor: i128) -> i128 {
    let Some(quotient) = value.checked_div(divisor) else { return 0 };
    let rest = value - quotient * divisor;
    let beyond_half = (2 * rest.abs(), quotient & 1) > (divisor.abs(), 0);
    if beyond_half { rest - rest.signum() * divisor.abs() } else { rest }
}

fn wrapping_power(mut base: u64, mut exponent: u64) -> u64 {
    let mut power = 1u64;
    while exponent > 0 {
        if exponent & 1 == 1 {
            power = power.wrapping_mul(base);
        }
        (base, exponent) = (base.wrapping_mul(base), exponent >> 1);
    }
    power
}
