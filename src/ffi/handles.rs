//! The types that both the `nd_` and the NativeOps functions use.

use std::cell::Cell;

use crate::buffer::Buffer;
use crate::math::random::Generator;

/// A C `bool` as it arrives: a byte that may hold any value. The header spells it `bool`.
pub type CBool = u8;

/// A counted reference to a storage, plus a byte offset into it. Freed with `deleteDataBuffer`.
#[repr(transparent)]
pub struct OpaqueDataBuffer(pub(crate) Buffer);

impl OpaqueDataBuffer {
    /// A handle on `buffer` that C may use but not delete.
    pub(crate) fn borrowed(buffer: &Buffer) -> *mut Self {
        std::ptr::from_ref(buffer).cast_mut().cast()
    }
}

/// A random generator. One thread uses it at a time.
#[derive(Default)]
pub struct OpaqueRandomGenerator(pub(crate) Cell<Generator>);
