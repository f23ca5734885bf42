//! Owned and foreign storage, and fallible allocation.

mod block;
#[cfg(debug_assertions)]
pub mod fault;
mod recycle;
mod storage;

pub(crate) use block::freeze;
pub use block::{Block, Fill, Sealed, admit, allocate_for_c, filled, reserved};
pub use recycle::cached_bytes;
pub use storage::Pin;
use storage::Storage;

use crate::dtype::DType;
use crate::error::{Result, error};
use crate::stats;

/// A counted reference to a storage, and a byte offset into it: ND4J's `OpaqueDataBuffer`.
#[derive(Clone)]
pub struct Buffer {
    storage: Storage,
    offset: usize,
}

/// Gives the memory that no array uses back to the system.
pub fn trim() {
    recycle::clear();
    crate::os::trim_heap();
}

/// The size of `elements` values of `dtype`.
pub fn byte_size(elements: usize, dtype: DType) -> Result<usize> {
    let bytes = elements.checked_mul(dtype.width()).filter(|&bytes| bytes <= isize::MAX as usize);
    bytes.ok_or_else(|| error!(Memory, "the size of {elements} {dtype} elements overflows"))
}

impl Buffer {
    /// A buffer at the start of `block`.
    pub fn new(block: Block, dtype: DType) -> Self {
        Self { storage: Storage::new(block, dtype), offset: 0 }
    }

    /// A buffer over new storage.
    pub fn allocate(elements: usize, dtype: DType, fill: Fill) -> Result<Self> {
        Ok(Self::new(Block::allocate(byte_size(elements, dtype)?, fill)?, dtype))
    }

    /// A buffer on the storage that `pin` holds, `offset` bytes from its start.
    pub fn from_pin(pin: &Pin, offset: usize) -> Self {
        Self { storage: pin.storage(), offset }
    }

    /// Another buffer on the same storage, `offset` bytes from the start of the storage (not of this buffer).
    /// The offset may lie past the end: only using the buffer is then an error.
    #[must_use]
    pub fn at(&self, offset: usize) -> Self {
        Self { storage: self.storage.clone(), offset }
    }

    /// Bytes from the start of the storage.
    #[inline]
    pub fn offset(&self) -> usize {
        self.offset
    }

    /// The dtype that the storage counts its elements in.
    pub fn dtype(&self) -> DType {
        self.storage.dtype()
    }

    /// How many buffers share the storage.
    pub fn use_count(&self) -> usize {
        self.storage.handles()
    }

    /// Holds the storage's memory in place, or fails if it is closed.
    #[inline(always)]
    pub fn pin(&self) -> Result<Pin> {
        self.storage.pin()
    }

    /// Lets go of the memory, for every buffer that shares it, as soon as no call is using it.
    pub fn close(&self) -> Result<()> {
        self.storage.replace(|current| Ok(current.map(|_| None)))
    }

    /// Points every buffer that shares the storage at `block`.
    pub fn set_block(&self, block: Block) -> Result<()> {
        self.storage.replace(|_| Ok(Some(Some(block))))
    }

    /// Grows the storage to `bytes`, keeping its content and zeroing the rest. It never shrinks.
    pub fn expand(&self, bytes: usize) -> Result<()> {
        self.storage.replace(|current| {
            let old = current.ok_or_else(|| error!(Argument, "the buffer is closed"))?;
            if bytes <= old.bytes() {
                return Ok(None);
            }
            let new = Block::allocate(bytes, Fill::Zeros)?;
            if old.bytes() > 0 {
                // SAFETY: both blocks hold at least that many bytes, and the new one is not shared yet.
                unsafe { new.address().copy_from_nonoverlapping(old.address(), old.bytes()) };
                stats::BYTES_COPIED.add(old.bytes());
            }
            Ok(Some(Some(new)))
        })
    }
}
