//! A run of bytes and the knowledge of how to free it.

use std::any::Any;
use std::ptr::{self, NonNull};

use super::recycle::{self, Class};
use crate::error::{Result, error};
use crate::{os, stats};

/// Owned blocks start on a cache line.
const ALIGNMENT: usize = 64;

/// From this size on a block is worth huge pages.
const HUGE: usize = 4 << 20;
/// From this size on a block is worth adding up the counts of all threads, to note their peak.
const NOTED: usize = 64 << 10;

/// What a new block holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fill {
    /// Zeros. A large block gets them from the system, untouched.
    Zeros,
    /// Any bytes, for a caller who overwrites them all. They cost no pass over the memory, yet count as initialised.
    Any,
}

enum Owner {
    /// The address that `malloc` returned.
    Heap(*mut libc::c_void),
    /// Someone else's memory. Dropping the value, if any, tells them that we are done.
    Foreign(#[expect(dead_code, reason = "held for its destructor")] Option<Box<dyn Any + Send + Sync>>),
}

/// Memory for array elements.
pub struct Block {
    address: *mut u8,
    bytes: usize,
    owner: Owner,
}

// SAFETY: a block only hands out its address, and any thread may free it.
unsafe impl Send for Block {}
// SAFETY: as above.
unsafe impl Sync for Block {}

impl Block {
    /// A new block, or an error if there is no room. A block of no bytes has a null address.
    pub fn allocate(bytes: usize, fill: Fill) -> Result<Self> {
        if bytes == 0 {
            return Ok(Self { address: ptr::null_mut(), bytes, owner: Owner::Foreign(None) });
        }
        admit(bytes)?;
        let class = Class::of(bytes);
        let recycled = class.and_then(recycle::take);
        let start = recycled.map_or_else(|| from_heap(class.map_or(bytes, Class::bytes), fill), Ok)?;
        let address = start.cast::<u8>().map_addr(|address| address.next_multiple_of(ALIGNMENT));
        if recycled.is_some() && fill == Fill::Zeros {
            // SAFETY: a block of this class has room for that many bytes after it is aligned.
            unsafe { address.write_bytes(0, bytes) };
        }
        stats::LIVE_BUFFERS.add(1);
        stats::LIVE_BYTES.add(bytes);
        if bytes >= NOTED {
            stats::peak_bytes();
        }
        Ok(Self { address, bytes, owner: Owner::Heap(start) })
    }

    /// A block over memory that belongs to someone else. `keeper` is dropped with the block.
    ///
    /// # Safety
    /// `bytes` bytes at `address` stay readable and writable whenever an array over the block is used.
    pub unsafe fn foreign(address: *mut u8, bytes: usize, keeper: Option<Box<dyn Any + Send + Sync>>) -> Self {
        Self { address, bytes, owner: Owner::Foreign(keeper) }
    }

    /// The first byte.
    #[inline]
    pub fn address(&self) -> *mut u8 {
        self.address
    }

    /// The size in bytes.
    #[inline]
    pub fn bytes(&self) -> usize {
        self.bytes
    }

    /// The content, for filling a block from [`allocate`](Self::allocate) before it is shared.
    pub fn as_mut_slice(&mut self) -> &mut [u8] {
        if self.bytes == 0 {
            return &mut [];
        }
        assert!(matches!(self.owner, Owner::Heap(_)), "others may be using foreign memory");
        // SAFETY: the block owns that many initialised bytes, and no array can use them while it is borrowed uniquely.
        unsafe { std::slice::from_raw_parts_mut(self.address, self.bytes) }
    }

    /// The same content, to be read by any thread.
    pub fn sealed(mut self) -> Sealed {
        self.as_mut_slice();
        Sealed(self)
    }
}

/// A block of our own that no array can reach.
pub struct Sealed(Block);

impl AsRef<[u8]> for Sealed {
    fn as_ref(&self) -> &[u8] {
        // SAFETY: `as_mut_slice` has accepted the block, and nothing writes it any longer.
        if self.0.bytes == 0 { &[] } else { unsafe { std::slice::from_raw_parts(self.0.address, self.0.bytes) } }
    }
}

impl From<os::Mapping> for Block {
    fn from(mapping: os::Mapping) -> Self {
        // SAFETY: the block keeps the mapping, which is readable and writable.
        unsafe { Self::foreign(mapping.address(), mapping.bytes(), Some(Box::new(mapping))) }
    }
}

impl Drop for Block {
    fn drop(&mut self) {
        if let Owner::Heap(start) = self.owner {
            stats::LIVE_BUFFERS.subtract(1);
            stats::LIVE_BYTES.subtract(self.bytes);
            // SAFETY: `start` came from `from_heap` for this class, and this is its only owner.
            unsafe { recycle::give(start, Class::of(self.bytes)) };
        }
    }
}

/// Room for `bytes` that start at a multiple of [`ALIGNMENT`]. They are aligned by hand: `posix_memalign` is slow and
/// has no form that gives untouched zero pages.
fn from_heap(bytes: usize, fill: Fill) -> Result<*mut libc::c_void> {
    if cfg!(sanitized) {
        // No slack, so that the sanitizer sees the first byte out of bounds.
        let start = NonNull::new(os::allocate_aligned(bytes, ALIGNMENT)).ok_or_else(|| out_of_memory(bytes))?;
        // SAFETY: the block has that many bytes.
        unsafe { start.cast::<u8>().write_bytes(if fill == Fill::Zeros { 0 } else { 0xA5 }, bytes) };
        return Ok(start.as_ptr());
    }
    // SAFETY: plain allocations, of a size that `admit` has bounded.
    let attempt = || unsafe {
        NonNull::new(match fill {
            Fill::Zeros => libc::calloc(bytes + ALIGNMENT, 1),
            Fill::Any => libc::malloc(bytes + ALIGNMENT),
        })
    };
    let second_attempt = || {
        recycle::clear();
        attempt()
    };
    let start = attempt().or_else(second_attempt).ok_or_else(|| out_of_memory(bytes))?.as_ptr();
    if bytes >= HUGE {
        os::advise_huge_pages(start.cast(), bytes);
    }
    freeze(start);
    Ok(start)
}

/// Turns the uninitialised bytes of the new allocation at `start` into arbitrary ones, which it is sound to read and
/// to borrow. `calloc` would do that too, but with a pass over every block that the heap has used before.
#[inline(always)]
pub(crate) fn freeze(start: *mut libc::c_void) {
    // SAFETY: there is no instruction. The compiler must take it to store any bytes in the allocation, and those that
    // are there already are one such choice.
    unsafe { std::arch::asm!("/* {0} */", in(reg) start, options(nostack, preserves_flags)) };
}

fn out_of_memory(bytes: usize) -> crate::error::Error {
    error!(Memory, "cannot allocate {bytes} bytes: out of memory")
}

/// Refuses a request that could never be backed by memory, even where the system would pretend otherwise.
#[inline]
pub fn admit(bytes: usize) -> Result<()> {
    #[cfg(debug_assertions)]
    if super::fault::strikes(bytes) {
        return Err(out_of_memory(bytes));
    }
    if bytes < HUGE || bytes <= os::memory_limit() { Ok(()) } else { Err(out_of_memory(bytes)) }
}

/// A block that holds anything, for a caller who releases it with [`os::free_aligned`]. Never null, even for no bytes.
pub fn allocate_for_c(bytes: usize) -> Result<*mut libc::c_void> {
    admit(bytes)?;
    let address = os::allocate_aligned(bytes.max(1), ALIGNMENT);
    if address.is_null() {
        return Err(out_of_memory(bytes));
    }
    if bytes >= HUGE {
        os::advise_huge_pages(address.cast(), bytes);
    }
    Ok(address)
}

/// An empty vector with room for `capacity` values, or an error. For every size that a caller controls:
/// `Vec`'s own allocation aborts the process when it fails.
pub fn reserved<T>(capacity: usize) -> Result<Vec<T>> {
    let bytes = capacity.saturating_mul(size_of::<T>());
    admit(bytes)?;
    let mut values = Vec::new();
    values.try_reserve_exact(capacity).map_err(|_| out_of_memory(bytes))?;
    Ok(values)
}

/// `vec![value; len]`, or an error.
pub fn filled<T: Clone>(value: T, len: usize) -> Result<Vec<T>> {
    let mut values = reserved(len)?;
    values.resize(len, value);
    Ok(values)
}
