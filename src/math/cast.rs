//! Conversions between element types.
//!
//! To bool: `x != 0`, so NaN is true. Float to integer: truncates and saturates, with NaN as 0, as Java does.
//! Integer to integer: wraps. To a 16-bit float: through `f32`, rounding to nearest even.
//! A complex number converts only to another, or to bool: nothing drops an imaginary part unasked.

use std::num::Wrapping;

use bytemuck::{cast_slice, cast_slice_mut};

use crate::dtype::{Bool, Complex, DType, Element, Scalar, bf16, f16, with_dtype};
use crate::error::{Result, fail};
use crate::simd::{self, dispatch};

/// An element type that converts to and from every other real one.
pub trait Cast: Element {
    /// Converts from `f32`.
    fn from_f32(value: f32) -> Self;
    /// Converts from `f64`.
    fn from_f64(value: f64) -> Self;
    /// Converts from a signed integer.
    fn from_i64(value: i64) -> Self;
    /// Converts from an unsigned integer.
    fn from_u64(value: u64) -> Self;
    /// Converts to `U`.
    fn cast<U: Cast>(self) -> U;

    /// Converts from a value of any type.
    #[inline(always)]
    fn from_scalar(value: Scalar) -> Self {
        match value {
            Scalar::Float(value) => Self::from_f64(value),
            Scalar::Int(value) => Self::from_i64(value),
            Scalar::Unsigned(value) => Self::from_u64(value),
        }
    }

    /// The exact value.
    #[inline(always)]
    fn to_scalar(self) -> Scalar {
        match Self::DTYPE {
            dtype if dtype.is_float() => Scalar::Float(self.cast()),
            dtype if dtype.is_unsigned() => Scalar::Unsigned(self.cast()),
            _ => Scalar::Int(self.cast()),
        }
    }
}

macro_rules! cast {
    ($type:ty, |$value:ident| from floats $float:expr, from integers $integer:expr, to $to:ident($own:expr)) => {
        impl Cast for $type {
            #[inline(always)]
            fn from_f32($value: f32) -> Self {
                $float
            }
            #[inline(always)]
            fn from_f64($value: f64) -> Self {
                $float
            }
            #[inline(always)]
            fn from_i64($value: i64) -> Self {
                $integer
            }
            #[inline(always)]
            fn from_u64($value: u64) -> Self {
                $integer
            }
            #[inline(always)]
            fn cast<U: Cast>(self) -> U {
                let $value = self;
                U::$to($own)
            }
        }
    };
}

/// `value as $type`, for types that fit in `i32`. Compilers do not vectorise that cast, but they do this.
macro_rules! saturate {
    ($value:ident, $type:ty) => {{
        let too_large = $value >= (<$type>::MAX as i64 + 1) as _;
        let inside = if $value > <$type>::MIN as _ { $value } else { <$type>::MIN as _ };
        let inside = if too_large | $value.is_nan() { 0.0 } else { inside };
        // SAFETY: `inside` is finite, and truncates to a value of `$type`.
        let truncated = unsafe { inside.to_int_unchecked::<i32>() };
        (if too_large { <$type>::MAX as i32 } else { truncated }) as $type
    }};
}

cast!(f32, |x| from floats x as _, from integers x as _, to from_f32(x));
cast!(f64, |x| from floats x as _, from integers x as _, to from_f64(x));
cast!(i8, |x| from floats saturate!(x, i8), from integers x as _, to from_i64(x.into()));
cast!(i16, |x| from floats saturate!(x, i16), from integers x as _, to from_i64(x.into()));
cast!(i32, |x| from floats saturate!(x, i32), from integers x as _, to from_i64(x.into()));
cast!(i64, |x| from floats x as _, from integers x as _, to from_i64(x));
cast!(u8, |x| from floats saturate!(x, u8), from integers x as _, to from_i64(x.into()));
cast!(u16, |x| from floats saturate!(x, u16), from integers x as _, to from_i64(x.into()));
cast!(u32, |x| from floats x as _, from integers x as _, to from_i64(x.into()));
cast!(u64, |x| from floats x as _, from integers x as _, to from_u64(x));
cast!(Bool, |x| from floats (x != 0.0).into(), from integers (x != 0).into(), to from_i64(x.get().into()));
cast!(f16, |x| from floats f16::from_f32_const(x as _), from integers f16::from_f32_const(x as _), to from_f32(x.to_f32_const()));
cast!(bf16, |x| from floats round_bf16(x as _), from integers round_bf16(x as _), to from_f32(widen_bf16(x)));

#[inline(always)]
fn round_bf16(value: f32) -> bf16 {
    let bits = value.to_bits();
    let rounded = if value.is_nan() { bits | 0x40_0000 } else { bits.wrapping_add(0x7FFF + (bits >> 16 & 1)) };
    bf16::from_bits((rounded >> 16) as u16)
}

#[inline(always)]
fn widen_bf16(value: bf16) -> f32 {
    f32::from_bits(u32::from(value.to_bits()) << 16)
}

impl<T: Cast> Cast for Wrapping<T> {
    #[inline(always)]
    fn from_f32(value: f32) -> Self {
        Self(T::from_f32(value))
    }
    #[inline(always)]
    fn from_f64(value: f64) -> Self {
        Self(T::from_f64(value))
    }
    #[inline(always)]
    fn from_i64(value: i64) -> Self {
        Self(T::from_i64(value))
    }
    #[inline(always)]
    fn from_u64(value: u64) -> Self {
        Self(T::from_u64(value))
    }
    #[inline(always)]
    fn cast<U: Cast>(self) -> U {
        self.0.cast()
    }
}

/// The unsigned type in which kernels move elements of `dtype`. It is as wide, unless none is.
pub fn bits(dtype: DType) -> DType {
    match dtype.width() {
        1 => DType::U8,
        2 => DType::U16,
        4 => DType::U32,
        _ => DType::U64,
    }
}

/// Converts a run of elements, given as their bytes and aligned, into a run of the same length.
pub type Converter = fn(&[u8], &mut [u8]);

/// The converter between two dtypes.
pub fn converter(from: DType, to: DType) -> Result<Converter> {
    if from.is_complex() || to.is_complex() {
        return complex_converter(from, to);
    }
    with_dtype!(reals, from, T => with_dtype!(reals, to, U => Ok(convert_bytes::<T, U> as Converter)))
}

fn complex_converter(from: DType, to: DType) -> Result<Converter> {
    match (from.is_complex(), to.is_complex()) {
        (true, true) => converter(from.component(), to.component()),
        (false, _) => {
            with_dtype!(reals, from, T => with_dtype!(floats, to.component(), U => Ok(to_complex::<T, U> as _)))
        }
        _ if to == DType::Bool => with_dtype!(floats, from.component(), T => Ok(complex_to_bool::<T> as _)),
        _ => fail!(DType, "{from} does not convert to {to}: take the real part or the magnitude first"),
    }
}

fn to_complex<T: Cast, U: Cast>(from: &[u8], to: &mut [u8]) {
    for (to, from) in cast_slice_mut::<_, Complex<U>>(to).iter_mut().zip(cast_slice::<_, T>(from)) {
        *to = Complex::new(from.cast(), U::default());
    }
}

fn complex_to_bool<T: Cast>(from: &[u8], to: &mut [u8]) {
    for (to, from) in to.iter_mut().zip(cast_slice::<_, Complex<T>>(from)) {
        *to = (from.re.cast::<Bool>().get() | from.im.cast::<Bool>().get()).into();
    }
}

fn convert_bytes<T: Cast, U: Cast>(from: &[u8], to: &mut [u8]) {
    convert::<T, U>(cast_slice(from), cast_slice_mut(to));
}

/// Converts `from` into `to`, which has the same length.
pub fn convert<T: Cast, U: Cast>(from: &[T], to: &mut [U]) {
    const BLOCK: usize = 256;
    #[inline(always)]
    fn plain<T: Cast, U: Cast>(from: &[T], to: &mut [U]) {
        to.iter_mut().zip(from).for_each(|(to, from)| *to = from.cast());
    }
    const fn is<T: Element>(dtype: DType) -> bool {
        T::DTYPE.code() == dtype.code()
    }

    if const { is::<T>(DType::F16) && is::<U>(DType::F32) } {
        simd::half::widen(cast_slice(from), cast_slice_mut(to));
    } else if const { is::<T>(DType::F32) && is::<U>(DType::F16) } {
        simd::half::narrow(cast_slice(from), cast_slice_mut(to));
    } else if const { is::<T>(DType::F16) || is::<U>(DType::F16) } {
        let mut singles = [0f32; BLOCK];
        for (from, to) in from.chunks(BLOCK).zip(to.chunks_mut(BLOCK)) {
            convert(from, &mut singles[..from.len()]);
            convert(&singles[..from.len()], to);
        }
    } else if const { is::<U>(DType::I32) && (is::<T>(DType::F32) || is::<T>(DType::F64)) } {
        dispatch!(_simd => {
            if !truncate_small(from, cast_slice_mut(to)) {
                plain(from, to);
            }
        });
    } else if const { is::<T>(DType::F32) || is::<U>(DType::F32) || is::<T>(DType::F64) || is::<U>(DType::F64) } {
        dispatch!(_simd => plain(from, to));
    } else {
        plain(from, to);
    }
}

/// Truncates floats, and tells whether all were in range. That is quicker than saturating each.
#[inline(always)]
fn truncate_small<T: Cast>(from: &[T], to: &mut [i32]) -> bool {
    macro_rules! truncate {
        ($float:ty, $bits:ty) => {{
            let mut lost: $bits = 0;
            for (to, &from) in to.iter_mut().zip(cast_slice::<T, $float>(from)) {
                let inside = if from.abs() < 2_147_483_648.0 { from } else { 0.0 };
                lost |= inside.to_bits() ^ from.to_bits();
                // SAFETY: `inside` is finite, and truncates to an `i32`.
                *to = unsafe { inside.to_int_unchecked() };
            }
            lost == 0
        }};
    }
    if size_of::<T>() == size_of::<f32>() { truncate!(f32, u32) } else { truncate!(f64, u64) }
}

/// Fails unless there is a conversion.
pub fn check_conversion(from: DType, to: DType) -> Result<()> {
    if from == to { Ok(()) } else { converter(from, to).map(drop) }
}
