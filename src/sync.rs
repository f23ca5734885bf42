//! What the lock-free code synchronises with. `crates/models` compiles that code against `loom`'s versions instead.

pub use std::hint::spin_loop;
pub use std::sync::atomic::{AtomicPtr, AtomicU64, AtomicUsize};
pub use std::sync::{Condvar, Mutex, MutexGuard};

/// Declares a `static` of these types. A model makes it anew for each run.
macro_rules! global {
    ($name:ident: $type:ty = $value:expr) => {
        static $name: $type = $value;
    };
}

pub(crate) use global;
