//! Element types, and the macros that turn a [`DType`] into a Rust type.

use std::ffi::CStr;
use std::fmt;

use bytemuck::{Pod, Zeroable};
pub use half::{bf16, f16};
pub use num_complex::Complex;

use crate::error::{Result, error};

/// The type of an array's elements. The discriminants are ND4J's dtype codes; it has none for complex types.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[repr(u8)]
#[expect(missing_docs, reason = "the names say it")]
pub enum DType {
    Bool = 1,
    F16 = 3,
    #[default]
    F32 = 5,
    F64 = 6,
    I8 = 7,
    I16 = 8,
    I32 = 9,
    I64 = 10,
    U8 = 11,
    U16 = 12,
    U32 = 13,
    U64 = 14,
    BF16 = 17,
    /// Strings of any length: `n + 1` offsets, then the bytes.
    Utf8 = 50,
    /// Two `f32`: the real part, then the imaginary.
    C64 = 60,
    /// Two `f64`.
    C128 = 61,
}

impl DType {
    /// Every dtype.
    pub const ALL: [Self; 16] = {
        use DType::*;
        [Bool, F16, F32, F64, I8, I16, I32, I64, U8, U16, U32, U64, BF16, Utf8, C64, C128]
    };

    /// The dtype with ND4J's code `code`.
    pub fn from_code(code: impl Into<i64>) -> Result<Self> {
        let code = code.into();
        let known = Self::ALL.into_iter().find(|dtype| i64::from(dtype.code()) == code);
        known.ok_or_else(|| error!(DType, "unknown dtype code {code}"))
    }

    /// ND4J's code for this dtype.
    pub const fn code(self) -> i32 {
        self as i32
    }

    /// Bytes per element. String storage is counted in bytes, so its width is 1.
    #[inline]
    pub const fn width(self) -> usize {
        // A table, because the match compiles to an indirect jump wherever it is inlined.
        const WIDTHS: [u8; 64] = {
            let (mut widths, mut dtypes) = ([0; 64], DType::ALL.as_slice());
            while let [dtype, rest @ ..] = dtypes {
                widths[*dtype as usize] = match dtype {
                    DType::Bool | DType::I8 | DType::U8 | DType::Utf8 => 1,
                    DType::F16 | DType::BF16 | DType::I16 | DType::U16 => 2,
                    DType::F32 | DType::I32 | DType::U32 => 4,
                    DType::F64 | DType::I64 | DType::U64 | DType::C64 => 8,
                    DType::C128 => 16,
                };
                dtypes = rest;
            }
            widths
        };
        WIDTHS[self as usize] as usize
    }

    /// The type of a complex number's real and imaginary parts. Any other type is its own.
    #[inline]
    pub const fn component(self) -> Self {
        match self {
            Self::C64 => Self::F32,
            Self::C128 => Self::F64,
            other => other,
        }
    }

    /// What an element's address is a multiple of. As in C and NumPy, a complex number is aligned like its parts.
    #[inline]
    pub const fn alignment(self) -> usize {
        self.width() >> self.is_complex() as u32
    }

    /// NumPy's name for this dtype.
    pub const fn c_name(self) -> &'static CStr {
        match self {
            Self::Bool => c"bool",
            Self::F16 => c"float16",
            Self::F32 => c"float32",
            Self::F64 => c"float64",
            Self::I8 => c"int8",
            Self::I16 => c"int16",
            Self::I32 => c"int32",
            Self::I64 => c"int64",
            Self::U8 => c"uint8",
            Self::U16 => c"uint16",
            Self::U32 => c"uint32",
            Self::U64 => c"uint64",
            Self::BF16 => c"bfloat16",
            Self::Utf8 => c"string",
            Self::C64 => c"complex64",
            Self::C128 => c"complex128",
        }
    }

    /// Whether this is one of the four real floating types.
    #[inline]
    pub const fn is_float(self) -> bool {
        matches!(self, Self::F16 | Self::BF16 | Self::F32 | Self::F64)
    }

    /// Whether this is one of the two complex types.
    #[inline]
    pub const fn is_complex(self) -> bool {
        matches!(self, Self::C64 | Self::C128)
    }

    /// Whether this is an unsigned integer type.
    #[inline]
    pub const fn is_unsigned(self) -> bool {
        matches!(self, Self::U8 | Self::U16 | Self::U32 | Self::U64)
    }

    /// Whether this is a signed or unsigned integer type.
    #[inline]
    pub const fn is_integer(self) -> bool {
        self.is_unsigned() || matches!(self, Self::I8 | Self::I16 | Self::I32 | Self::I64)
    }

    /// Whether this is one of the 13 types that hold a real number: a float, an integer or bool.
    #[inline]
    pub const fn is_real(self) -> bool {
        self.is_float() || self.is_integer() || matches!(self, Self::Bool)
    }

    /// Whether `f32` holds every value of this type, or of its parts, exactly.
    #[inline]
    pub const fn fits_single(self) -> bool {
        matches!(self.component(), Self::F32) || self.width() <= 2
    }

    /// The type that arithmetic on this one runs in. 16-bit floats are rounded once, when the result is
    /// stored, and a bool stores whether the result is nonzero.
    #[inline]
    pub const fn compute(self) -> Self {
        match self {
            Self::F16 | Self::BF16 => Self::F32,
            Self::Bool => Self::I8,
            other => other,
        }
    }

    /// This type if it is floating, else ND4J's default floating type.
    pub const fn or_float(self) -> Self {
        if self.is_float() { self } else { Self::F32 }
    }
}

impl fmt::Display for DType {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.c_name().to_string_lossy())
    }
}

/// A boolean as foreign code stores it: a byte, true unless 0. A Rust `bool` may hold only 0 or 1.
#[derive(Clone, Copy, Debug, Default)]
#[repr(transparent)]
pub struct Bool(u8);

// SAFETY: a transparent byte, valid for every bit pattern.
unsafe impl Zeroable for Bool {}
// SAFETY: as above.
unsafe impl Pod for Bool {}

impl Bool {
    /// Whether the byte is nonzero.
    #[inline(always)]
    pub const fn get(self) -> bool {
        self.0 != 0
    }
}

impl From<bool> for Bool {
    #[inline(always)]
    fn from(value: bool) -> Self {
        Self(u8::from(value))
    }
}

impl From<Bool> for bool {
    fn from(value: Bool) -> Self {
        value.get()
    }
}

/// A Rust type that is stored in arrays.
pub trait Element: Pod + Default + Send + Sync + fmt::Debug {
    /// The dtype of arrays that hold this type.
    const DTYPE: DType;
}

macro_rules! elements {
    ($($type:ty => $dtype:ident),*) => {
        $(impl Element for $type {
            const DTYPE: DType = DType::$dtype;
        })*
    };
}

elements!(Bool => Bool, f16 => F16, bf16 => BF16, f32 => F32, f64 => F64, Complex<f32> => C64, Complex<f64> => C128);
elements!(i8 => I8, i16 => I16, i32 => I32, i64 => I64, u8 => U8, u16 => U16, u32 => U32, u64 => U64);

impl<T: Element> Element for std::num::Wrapping<T> {
    const DTYPE: DType = T::DTYPE;
}

/// One value of any real dtype, held exactly: 64-bit integers do not pass through `f64`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Scalar {
    /// A floating value.
    Float(f64),
    /// A signed integer or a bool.
    Int(i64),
    /// An unsigned integer.
    Unsigned(u64),
}

impl Scalar {
    /// The value without its fraction, in a type that holds every integer dtype and their differences.
    pub fn wide(self) -> i128 {
        match self {
            Self::Float(value) => (value as i64).into(),
            Self::Int(value) => value.into(),
            Self::Unsigned(value) => value.into(),
        }
    }
}

impl Default for Scalar {
    fn default() -> Self {
        Self::Int(0)
    }
}

impl fmt::Display for Scalar {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Self::Float(value) = self { value.fmt(f) } else { self.wide().fmt(f) }
    }
}

/// Evaluates `body` with `T` bound to the Rust type of `dtype`, or `otherwise` if the dtype is not in the class:
///
/// - `floats`: `f32` and `f64`;
/// - `complex`: `Complex<f32>` and `Complex<f64>`;
/// - `integers`: the eight integer types in `Wrapping`;
/// - `numbers`: the floats and the integers: all that [`DType::compute`] gives for a real dtype;
/// - `reals`: all 13 real dtypes as they are stored.
macro_rules! with_dtype {
    (floats, $($rest:tt)+) => {
        $crate::dtype::with_dtype!([F32 f32, F64 f64], $($rest)+)
    };
    (complex, $($rest:tt)+) => {
        $crate::dtype::with_dtype!([C64 $crate::dtype::Complex<f32>, C128 $crate::dtype::Complex<f64>], $($rest)+)
    };
    (integers, $($rest:tt)+) => {
        $crate::dtype::with_dtype!(
            [
                I8 std::num::Wrapping<i8>, I16 std::num::Wrapping<i16>,
                I32 std::num::Wrapping<i32>, I64 std::num::Wrapping<i64>,
                U8 std::num::Wrapping<u8>, U16 std::num::Wrapping<u16>,
                U32 std::num::Wrapping<u32>, U64 std::num::Wrapping<u64>
            ],
            $($rest)+
        )
    };
    (numbers, $($rest:tt)+) => {
        $crate::dtype::with_dtype!(
            [
                F32 f32, F64 f64,
                I8 std::num::Wrapping<i8>, I16 std::num::Wrapping<i16>,
                I32 std::num::Wrapping<i32>, I64 std::num::Wrapping<i64>,
                U8 std::num::Wrapping<u8>, U16 std::num::Wrapping<u16>,
                U32 std::num::Wrapping<u32>, U64 std::num::Wrapping<u64>
            ],
            $($rest)+
        )
    };
    (reals, $($rest:tt)+) => {
        $crate::dtype::with_dtype!(
            [
                F32 f32, F64 f64, I8 i8, I16 i16, I32 i32, I64 i64, U8 u8, U16 u16, U32 u32, U64 u64,
                Bool $crate::dtype::Bool, F16 $crate::dtype::f16, BF16 $crate::dtype::bf16
            ],
            $($rest)+
        )
    };
    ([$($variant:ident $type:ty),+], $dtype:expr, $T:ident => $body:expr, else $otherwise:expr) => {
        match $dtype {
            $($crate::dtype::DType::$variant => {
                type $T = $type;
                $body
            })+
            _ => $otherwise,
        }
    };
    ([$($variant:ident $type:ty),+], $dtype:expr, $T:ident => $body:expr) => {{
        let dtype = $dtype;
        $crate::dtype::with_dtype!([$($variant $type),+], dtype, $T => $body, else Err($crate::dtype::refused(dtype)))
    }};
}

pub(crate) use with_dtype;

/// The error for a dtype that an op does not take.
#[cold]
pub fn refused(dtype: DType) -> crate::error::Error {
    error!(DType, "dtype {dtype} is not supported")
}
