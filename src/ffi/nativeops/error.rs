//! The error group: the last error of each thread, which Java polls.

use std::ffi::c_char;

use crate::ffi::guard;

/// 1 if a call on this thread has failed since the message was last read, else 0. Reading does not clear it, and
/// neither does a later success.
#[unsafe(no_mangle)]
pub extern "C" fn lastErrorCode() -> i32 {
    guard::error_is_pending().into()
}

/// The text of this thread's last error, or an empty string. Resets the code to 0 but keeps the text. Never null;
/// valid until this thread's next error.
#[unsafe(no_mangle)]
pub extern "C" fn lastErrorMessage() -> *const c_char {
    guard::take_message()
}
