//! The cache of constant values.

use bytemuck::{cast_slice, cast_slice_mut};

use crate::buffer::{byte_size, filled};
use crate::dtype::{DType, Element};
use crate::error::Result;
use crate::layout::intern::{Entry, Interner};
use crate::math::cast::converter;
use crate::stats;

/// Values that stay at their address for the life of the process. The key is their count, dtype and bytes.
#[derive(Clone, Copy, Debug)]
pub struct Constant(pub Entry);

impl Constant {
    /// `values` converted to `dtype`. Equal results share one copy.
    pub fn new<T: Element>(values: &[T], dtype: DType) -> Result<Self> {
        static CACHE: Interner = Interner::new(&stats::CONSTANTS);
        let (convert, bytes) = (converter(T::DTYPE, dtype)?, byte_size(values.len(), dtype)?);
        let mut key = filled(0, 2 + bytes.div_ceil(8))?;
        key[..2].copy_from_slice(&[values.len() as i64, dtype.code().into()]);
        convert(cast_slice(values), &mut cast_slice_mut(&mut key[2..])[..bytes]);
        CACHE.get_or_insert(&key, || Ok(0), |_| ()).map(Self)
    }

    /// The number of values.
    pub fn count(self) -> usize {
        self.0.key()[0] as usize
    }

    /// The address of the first value.
    pub fn address(self) -> *const u8 {
        self.0.key()[2..].as_ptr().cast()
    }
}
