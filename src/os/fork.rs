//! Keeps `fork` from copying a lock that another thread holds: in the child, nobody would ever release it.

use std::marker::PhantomData;
use std::ops::{Deref, DerefMut};
use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::thread;
use std::time::Duration;

/// How many threads hold off `fork`, and how many are in it.
static HOLDERS: AtomicUsize = AtomicUsize::new(0);
static FORKS: AtomicUsize = AtomicUsize::new(0);

/// A value, such as a lock's guard, that is made and dropped with no `fork` in between: a `fork` waits for it.
/// A thread may have only one at a time, and only briefly.
pub struct Unforked<T> {
    value: T,
    /// Dropped after the value.
    _hold: Hold,
}

impl<T> Unforked<T> {
    /// Waits for any `fork` that is under way, and then calls `make`.
    pub fn new(make: impl FnOnce() -> T) -> Self {
        let hold = Hold::new();
        Self { value: make(), _hold: hold }
    }
}

impl<T> Deref for Unforked<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.value
    }
}

impl<T> DerefMut for Unforked<T> {
    fn deref_mut(&mut self) -> &mut T {
        &mut self.value
    }
}

/// Runs `work`, which takes a lock that we cannot reach, as [`Unforked`] makes a value.
pub fn without_fork<R>(work: impl FnOnce() -> R) -> R {
    Unforked::new(work).value
}

struct Hold(PhantomData<*const ()>);

impl Hold {
    fn new() -> Self {
        static REGISTERED: AtomicBool = AtomicBool::new(false);
        // Threads that meet here each register the handlers, which bear running twice.
        if !REGISTERED.load(SeqCst) {
            super::around_fork(Some(before), Some(in_parent), in_child);
            REGISTERED.store(true, SeqCst);
        }
        loop {
            // Each side counts itself before it looks at the other, so at least one sees the other.
            HOLDERS.fetch_add(1, SeqCst);
            if FORKS.load(SeqCst) == 0 {
                return Self(PhantomData);
            }
            HOLDERS.fetch_sub(1, SeqCst);
            await_zero(&FORKS);
        }
    }
}

impl Drop for Hold {
    fn drop(&mut self) {
        HOLDERS.fetch_sub(1, SeqCst);
    }
}

fn await_zero(count: &AtomicUsize) {
    while count.load(SeqCst) != 0 {
        thread::sleep(Duration::from_micros(20));
    }
}

extern "C" fn before() {
    FORKS.fetch_add(1, SeqCst);
    await_zero(&HOLDERS);
}

extern "C" fn in_parent() {
    FORKS.fetch_sub(1, SeqCst);
}

/// Threads that were counted in passing do not exist here.
extern "C" fn in_child() {
    HOLDERS.store(0, SeqCst);
    FORKS.store(0, SeqCst);
}
