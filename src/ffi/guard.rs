//! Keeps errors and panics from crossing the C boundary, and holds each thread's last error.

use std::cell::{Cell, RefCell};
use std::ffi::{CStr, CString, c_char};
use std::panic::{self, AssertUnwindSafe};
use std::ptr;

use once_cell::race::OnceBox;

use crate::error::{Error, Result, error};

thread_local! {
    static PENDING: Cell<bool> = const { Cell::new(false) };
    static MESSAGE: RefCell<Option<CString>> = const { RefCell::new(None) };
}

/// Whether this thread has an error whose message has not been read.
pub fn error_is_pending() -> bool {
    PENDING.get()
}

/// This thread's last message, valid until its next error. Reading it ends the pending state, as in ND4J.
pub fn take_message() -> *const c_char {
    PENDING.set(false);
    let message = MESSAGE.try_with(|message| message.borrow().as_deref().map(CStr::as_ptr));
    message.ok().flatten().unwrap_or(c"".as_ptr())
}

/// `text` as a C string, with any NUL in it spelt out.
pub fn c_string(text: &str) -> CString {
    CString::new(text.replace('\0', "\\0")).unwrap_or_default()
}

#[cold]
#[inline(never)]
fn report(function: &str, error: &Error) {
    PENDING.set(true);
    // A thread that is exiting has nowhere to keep the text.
    _ = MESSAGE.try_with(|message| message.replace(Some(c_string(&format!("{function}: {error}")))));
}

#[cold]
fn panic_error(payload: Box<dyn std::any::Any + Send>) -> Error {
    let text = payload.downcast_ref::<&str>().copied().or(payload.downcast_ref::<String>().map(String::as_str));
    error!(Internal, "internal error, please report it: {}", text.unwrap_or("unknown"))
}

/// Runs the body of the export `function`. An error or panic becomes the thread's last error, and is returned.
#[inline(always)]
pub fn attempt<T>(function: &str, body: impl FnOnce() -> Result<T>) -> Result<T> {
    let outcome = panic::catch_unwind(AssertUnwindSafe(body)).unwrap_or_else(|payload| Err(panic_error(payload)));
    outcome.inspect_err(|error| report(function, error))
}

/// [`attempt`] for an export that returns 0, false or null when it fails.
#[inline(always)]
pub fn guard<T: Fallback>(function: &str, body: impl FnOnce() -> Result<T>) -> T {
    attempt(function, body).unwrap_or(T::FALLBACK)
}

/// [`attempt`] for an export that returns an `nd_status`.
#[inline(always)]
pub fn status(function: &str, body: impl FnOnce() -> Result<()>) -> i32 {
    attempt(function, body).map_or_else(|error| error.kind() as i32, |()| 0)
}

/// The body of an export that returns a text which the library owns: `make` runs at first use, and `cache` keeps it.
pub fn cached_text(function: &str, cache: &'static OnceBox<CString>, make: impl FnOnce() -> String) -> *const c_char {
    attempt(function, || Ok(cache.get_or_init(|| Box::new(c_string(&make()))).as_ptr())).unwrap_or(c"".as_ptr())
}

/// What an export returns when it fails.
pub trait Fallback {
    const FALLBACK: Self;
}

macro_rules! fallbacks {
    ($($type:ty = $value:expr),*) => {
        $(impl Fallback for $type {
            const FALLBACK: Self = $value;
        })*
    };
}

fallbacks!(() = (), bool = false, i8 = 0, u8 = 0, i32 = 0, i64 = 0, usize = 0, f32 = 0.0, f64 = 0.0);

impl<T> Fallback for *mut T {
    const FALLBACK: Self = ptr::null_mut();
}

impl<T> Fallback for *const T {
    const FALLBACK: Self = ptr::null();
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_becomes_an_error() {
        assert_eq!(guard("probe", || -> Result<i32> { panic!("step {}", 3) }), 0);
        assert!(error_is_pending());
        // SAFETY: the message is a C string that lives until this thread's next error.
        let message = unsafe { CStr::from_ptr(take_message()) };
        assert_eq!(message, c"probe: internal error, please report it: step 3");
        assert!(!error_is_pending());
    }
}
