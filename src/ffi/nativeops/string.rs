//! The string group: single strings, which have nothing to do with string arrays.

use std::ffi::{c_char, c_void};

use crate::buffer::reserved;
use crate::ffi::guard::guard;
use crate::ffi::pointers::{borrow, boxed, list, release};

/// The bytes, then a NUL.
type Text = Vec<u8>;

/// A new string with a copy of `length` bytes, or null. Free it with `deleteUtf8String`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn createUtf8String(
    _extra_pointers: *mut *mut c_void,
    string: *const c_char,
    length: i32,
) -> *mut c_void {
    guard("createUtf8String", || {
        // SAFETY: `string` is null or holds `length` bytes.
        let bytes = unsafe { list(string.cast(), length, "string") }?;
        let mut text: Text = reserved(bytes.len() + 1)?;
        text.extend_from_slice(bytes);
        text.push(0);
        Ok(boxed(text).cast())
    })
}

/// The number of bytes of a string, or 0 on failure.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn getUtf8StringLength(_extra_pointers: *mut *mut c_void, ptr: *mut c_void) -> i64 {
    // SAFETY: `ptr` is null or a live string from `createUtf8String`.
    guard("getUtf8StringLength", || Ok(unsafe { borrow::<Text>(ptr.cast(), "ptr") }?.len() as i64 - 1))
}

/// The bytes of a string, followed by a NUL; or null. The string owns them.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn getUtf8StringBuffer(_extra_pointers: *mut *mut c_void, ptr: *mut c_void) -> *mut c_char {
    // SAFETY: `ptr` is null or a live string from `createUtf8String`.
    guard("getUtf8StringBuffer", || Ok(unsafe { borrow::<Text>(ptr.cast(), "ptr") }?.as_ptr().cast_mut().cast()))
}

/// Frees a string. Null is accepted.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn deleteUtf8String(_extra_pointers: *mut *mut c_void, ptr: *mut c_void) {
    // SAFETY: `ptr` is null or came from `createUtf8String`, and is not used again.
    guard("deleteUtf8String", || unsafe { release::<Text>(ptr.cast()) });
}
