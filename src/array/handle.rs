//! Arrays between calls.

use std::any::Any;

use super::{Array, strings};
use crate::buffer::{Block, Buffer, Fill};
use crate::dtype::DType;
use crate::error::{Result, ensure};
use crate::layout::Layout;

/// A buffer with a dtype and a layout. Unlike an [`Array`] it does not hold the memory in place, so the
/// storage can be closed or grown meanwhile; each call pins and checks it anew.
#[derive(Clone)]
pub struct ArrayHandle {
    /// Where the first element is.
    pub buffer: Buffer,
    /// The element type.
    pub dtype: DType,
    /// Sizes, strides and order.
    pub layout: Layout,
}

impl ArrayHandle {
    /// A handle over someone else's memory, whose first element is at `first`. The length of that memory is
    /// unknown, so it is taken to be what the layout reaches. `keeper` is dropped when the last user has gone.
    ///
    /// # Safety
    /// Every element that `layout` reaches from `first` is readable and writable whenever the array is used.
    pub unsafe fn wrap(
        first: *mut u8,
        dtype: DType,
        layout: Layout,
        keeper: Option<Box<dyn Any + Send + Sync>>,
    ) -> Result<Self> {
        ensure!(
            !first.is_null() || layout.is_empty(),
            Argument,
            "the data of a {dtype} {:?} array is null",
            layout.shape()
        );
        let (before, after) = match dtype {
            _ if layout.is_empty() => (0, 0),
            // SAFETY: the caller vouches for a whole string array.
            DType::Utf8 => (0, unsafe { strings::total_bytes(first, layout.len()) }?),
            _ => (layout.reach().0 * dtype.width(), layout.reach().1 * dtype.width()),
        };
        // SAFETY: arrays on the block touch only the elements that the caller vouches for.
        let block = unsafe { Block::foreign(first.wrapping_sub(before), before + after, keeper) };
        Ok(Self { buffer: Buffer::new(block, dtype).at(before), dtype, layout })
    }

    /// The array, for the length of a call.
    #[inline]
    pub fn pin(&self) -> Result<Array> {
        Array::new(&self.buffer, self.dtype, self.layout.clone())
    }
}

impl Array {
    /// A handle on the same elements.
    pub fn handle(&self) -> Result<ArrayHandle> {
        Ok(ArrayHandle { buffer: self.buffer()?, dtype: self.dtype, layout: self.layout.clone() })
    }

    /// A buffer whose offset is at the first element.
    pub fn buffer(&self) -> Result<Buffer> {
        if self.is_empty() {
            return Buffer::allocate(0, self.dtype, Fill::Any);
        }
        Ok(Buffer::from_pin(self.pinned()?, self.byte_offset()))
    }
}
