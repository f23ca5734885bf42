//! A bounded cache of freed heap blocks. The first touch of fresh pages often costs more than the op that fills them,
//! and `free` gives pages back to the system whenever a garbage collector releases many blocks at once.
//!
//! The lock is only ever tried: a thread that finds it taken, as the child of a `fork` may for ever, uses the heap.

use std::ffi::c_void;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use crate::sync::{Mutex, global};

/// The heap itself is quick for smaller blocks.
const SMALLEST: usize = 1 << 10;
/// A larger block goes back to the system at once.
const LARGEST: usize = 64 << 20;
/// The most bytes that the cache holds.
const CAPACITY: usize = 128 << 20;

/// Sizes are rounded up to one of this many steps between two powers of two.
const STEPS: usize = 8;
const CLASSES: usize = (LARGEST / SMALLEST).ilog2() as usize * STEPS + 1;

/// A size that blocks are rounded up to.
#[derive(Clone, Copy)]
pub struct Class(usize);

impl Class {
    /// The class of a block of `bytes`, if such blocks are cached. A sanitizer must see every block freed.
    #[inline]
    pub fn of(bytes: usize) -> Option<Self> {
        ((SMALLEST..=LARGEST).contains(&bytes) && !cfg!(sanitized)).then(|| {
            let doublings = (bytes / SMALLEST).ilog2() as usize;
            let floor = SMALLEST << doublings;
            Self(doublings * STEPS + (bytes - floor).div_ceil(floor / STEPS))
        })
    }

    /// How many bytes its blocks have room for.
    #[inline]
    pub fn bytes(self) -> usize {
        (SMALLEST << (self.0 / STEPS)) / STEPS * (STEPS + self.0 % STEPS)
    }
}

/// What `malloc` returned. Dropping it frees it.
struct Idle(*mut c_void);

// SAFETY: any thread may free a block.
unsafe impl Send for Idle {}

impl Drop for Idle {
    fn drop(&mut self) {
        // SAFETY: the block came from `malloc` or `calloc`, and this is its only owner.
        unsafe { libc::free(self.0) };
    }
}

struct Cache {
    classes: [Vec<Idle>; CLASSES],
    bytes: usize,
    /// The class that gave up a block last. Classes take turns, so that none holds on to sizes that are out of use.
    victim: usize,
}

global!(CACHE: Mutex<Cache> = Mutex::new(Cache { classes: [const { Vec::new() }; CLASSES], bytes: 0, victim: 0 }));

impl Cache {
    fn pop(&mut self, class: Class) -> Option<Idle> {
        self.classes[class.0].pop().inspect(|_| self.bytes -= class.bytes())
    }

    fn shrink_to(&mut self, bytes: usize) {
        while self.bytes > bytes {
            self.victim = (self.victim + 1) % CLASSES;
            self.pop(Class(self.victim));
        }
    }
}

/// The block of `class` that was freed last, and so is the likeliest to be in the processor's cache.
#[inline]
pub fn take(class: Class) -> Option<*mut c_void> {
    Some(std::mem::ManuallyDrop::new(CACHE.try_lock().ok()?.pop(class)?).0)
}

/// Keeps `block`, or else frees it.
///
/// # Safety
/// `block` came from `malloc` or `calloc` for `class`, and has no other owner.
#[inline]
pub unsafe fn give(block: *mut c_void, class: Option<Class>) {
    let block = Idle(block);
    if let Some(class) = class
        && let Ok(mut cache) = CACHE.try_lock()
        && cache.classes[class.0].try_reserve(1).is_ok()
    {
        cache.shrink_to(CAPACITY - class.bytes());
        cache.bytes += class.bytes();
        cache.classes[class.0].push(block);
    }
}

/// The bytes of the cached blocks. If another thread is using the cache, those of the last call.
pub fn cached_bytes() -> usize {
    static LAST: AtomicUsize = AtomicUsize::new(0);
    if let Ok(cache) = CACHE.try_lock() {
        LAST.store(cache.bytes, Relaxed);
    }
    LAST.load(Relaxed)
}

/// Frees the cached blocks.
pub fn clear() {
    if let Ok(mut cache) = CACHE.try_lock() {
        cache.shrink_to(0);
    }
}

#[cfg(all(test, not(loom)))]
mod tests {
    use super::*;

    #[test]
    fn a_class_has_room_for_its_blocks_and_at_most_an_eighth_more() {
        for bytes in (SMALLEST..5000).chain((12..=26).flat_map(|bits| [(1 << bits) - 1, 1 << bits])) {
            let class = Class::of(bytes).unwrap();
            assert!(class.0 < CLASSES && (bytes..=bytes + bytes / 8).contains(&class.bytes()), "{bytes}");
        }
        assert!(Class::of(SMALLEST - 1).is_none() && Class::of(LARGEST + 1).is_none());
    }
}
