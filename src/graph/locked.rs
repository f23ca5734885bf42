//! State that the threads of a model share.

use std::sync::{Mutex, PoisonError};

use crate::os::Unforked;

/// A value under a lock that no `fork` leaves held.
#[derive(Default)]
pub struct Locked<T>(Mutex<T>);

impl<T> Locked<T> {
    pub fn new(value: T) -> Self {
        Self(Mutex::new(value))
    }

    /// `work` is brief, and neither makes nor drops an array: those take locks of their own.
    pub fn with<R>(&self, work: impl FnOnce(&mut T) -> R) -> R {
        work(&mut Unforked::new(|| self.0.lock().unwrap_or_else(PoisonError::into_inner)))
    }
}
