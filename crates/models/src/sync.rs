//! `loom`'s side of the library's `sync`.

use std::sync::OnceLock;

pub use loom::hint::spin_loop;
use loom::sync::atomic;
pub use loom::sync::atomic::{AtomicU64, AtomicUsize};
pub use loom::sync::{Condvar, Mutex, MutexGuard};

/// `loom`'s pointer cannot be made in a constant, so this one makes it on first use. That use must come before
/// the pointer is shared.
pub struct AtomicPtr<T> {
    first: *mut T,
    cell: OnceLock<atomic::AtomicPtr<T>>,
}

// SAFETY: it only holds an address, as the real one does.
unsafe impl<T> Send for AtomicPtr<T> {}
// SAFETY: as above.
unsafe impl<T> Sync for AtomicPtr<T> {}

impl<T> AtomicPtr<T> {
    pub const fn new(first: *mut T) -> Self {
        Self { first, cell: OnceLock::new() }
    }
}

impl<T> Default for AtomicPtr<T> {
    fn default() -> Self {
        Self { first: std::ptr::null_mut(), cell: atomic::AtomicPtr::default().into() }
    }
}

impl<T> std::ops::Deref for AtomicPtr<T> {
    type Target = atomic::AtomicPtr<T>;

    fn deref(&self) -> &Self::Target {
        self.cell.get_or_init(|| atomic::AtomicPtr::new(self.first))
    }
}

macro_rules! global {
    ($name:ident: $type:ty = $value:expr) => {
        loom::lazy_static! {
            static ref $name: $type = $value;
        }
    };
}

pub(crate) use global;
