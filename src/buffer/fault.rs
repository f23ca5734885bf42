//! Makes fallible allocations fail on purpose. Only builds with debug assertions have it.

use std::cell::Cell;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

/// 1 more than the number of allocations that succeed before one fails; 0 if none is to fail.
static COUNTDOWN: AtomicUsize = AtomicUsize::new(0);
static CEILING: AtomicUsize = AtomicUsize::new(usize::MAX);

thread_local! {
    static LAST: Cell<usize> = const { Cell::new(0) };
}

/// Runs `work`, in which allocation number `index` fails, on any thread. Also tells whether there were that many.
pub fn failing<R>(index: usize, work: impl FnOnce() -> R) -> (R, bool) {
    COUNTDOWN.store(index + 1, Relaxed);
    let result = work();
    (result, COUNTDOWN.swap(0, Relaxed) == 0)
}

/// Whether this thread has just asked for `bytes` fallibly. It tells an allocator which requests may be refused.
pub fn was_announced(bytes: usize) -> bool {
    LAST.take() == bytes
}

/// From now on, every allocation of more than `bytes` fails.
pub fn refuse_above(bytes: usize) {
    CEILING.store(bytes, Relaxed);
}

pub(super) fn strikes(bytes: usize) -> bool {
    LAST.set(bytes);
    bytes > CEILING.load(Relaxed) || COUNTDOWN.fetch_update(Relaxed, Relaxed, |left| left.checked_sub(1)) == Ok(1)
}
