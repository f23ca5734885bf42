//! Conversions among the types that ND4J compresses numbers to: the dtypes, and an 8-bit float.

use crate::array::Array;
use crate::dtype::{DType, with_dtype};
use crate::error::Result;
use crate::math::{Cast, float8};
use crate::{iter, runtime};

/// How numbers are stored.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Narrow {
    /// As a dtype.
    Plain(DType),
    /// As [`float8`] codes, in an array of bytes.
    Float8,
}

impl Narrow {
    /// The dtype of an array that holds such numbers.
    pub fn storage(self) -> DType {
        match self {
            Self::Plain(dtype) => dtype,
            Self::Float8 => DType::U8,
        }
    }
}

/// Sets `target`, which holds `to`, to `source`, which holds `from` and has the same shape.
pub fn convert(source: &Array, from: Narrow, target: &Array, to: Narrow) -> Result<()> {
    match (from, to) {
        (Narrow::Float8, Narrow::Plain(dtype)) => with_dtype!(reals, dtype, T => {
            let values: [T; 256] = std::array::from_fn(|code| T::from_f64(float8::decode(code as u8)));
            each(source, target, 1, |code: u8| values[usize::from(code)])
        }),
        (Narrow::Plain(dtype), Narrow::Float8) => {
            with_dtype!(reals, dtype, T => each(source, target, 20, |value: T| float8::encode(value.cast())))
        }
        _ => iter::copy(source, target),
    }
}

fn each<T: Cast, U: Cast>(source: &Array, target: &Array, cost: usize, map: impl Fn(T) -> U + Sync) -> Result<()> {
    iter::write([source], target, |[from]: [&[T]; 1], to: &mut [U]| {
        runtime::split_mut(to, 1, cost, |first, to| {
            to.iter_mut().zip(&from[first..]).for_each(|(to, &from)| *to = map(from));
            Ok(())
        })
    })
}
