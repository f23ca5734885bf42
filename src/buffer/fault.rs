//! Makes fallible allocations fail on purpose. Only builds with debug assertions have it.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

/// 1 more than the number of allocations that succeed before one fails; 0 if none is to fail.
static COUNTDOWN: AtomicUsize = AtomicUsize::new(0);
static CEILING: AtomicUsize = AtomicUsize::new(usize::MAX);
static LARGEST: AtomicUsize = AtomicUsize::new(0);

/// Runs `work`, in which allocation number `index` fails, on any thread. Also tells whether there were that many.
pub fn failing<R>(index: usize, work: impl FnOnce() -> R) -> (R, bool) {
    LARGEST.store(0, Relaxed);
    COUNTDOWN.store(index + 1, Relaxed);
    let result = work();
    (result, COUNTDOWN.swap(0, Relaxed) == 0)
}

/// The bytes of the largest fallible allocation in the last call of [`failing`].
pub fn largest_granted() -> usize {
    LARGEST.load(Relaxed)
}

/// From now on, every allocation of more than `bytes` fails.
pub fn refuse_above(bytes: usize) {
    CEILING.store(bytes, Relaxed);
}

pub(super) fn strikes(bytes: usize) -> bool {
    let count_down = |left: usize| left.checked_sub(1);
    let strikes = bytes > CEILING.load(Relaxed) || COUNTDOWN.fetch_update(Relaxed, Relaxed, count_down) == Ok(1);
    if !strikes && bytes > LARGEST.load(Relaxed) {
        LARGEST.fetch_max(bytes, Relaxed);
    }
    strikes
}
