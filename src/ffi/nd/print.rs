//! Arrays as text.

use std::ffi::c_char;

use libc::FILE;

use super::array::{nd_array, pinned};
use super::status::nd_status;
use crate::error::ensure;
use crate::ffi::guard::status;
use crate::ffi::pointers::{list_mut, store};
use crate::io::print::format;

/// Writes the array and a newline to `stream`, as NumPy prints it: in nested brackets, with aligned columns and
/// at most 8 decimals. Of more than 1000 elements, only the first and last three along each axis are shown.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nd_print(array: *const nd_array, stream: *mut FILE) -> nd_status {
    // SAFETY: `array` is null or a live handle, and `stream` null or open. `fwrite` reads only `text`.
    status("nd_print", || unsafe {
        ensure!(!stream.is_null(), Argument, "stream is null");
        let text = format(&pinned(array, "array")?)? + "\n";
        match libc::fwrite(text.as_ptr().cast(), 1, text.len(), stream) == text.len() {
            true => Ok(()),
            false => Err(std::io::Error::last_os_error().into()),
        }
    })
}

/// Stores `nd_print`'s text without the newline, as `snprintf` would: at most `capacity` bytes, the final NUL
/// included, and never part of a UTF-8 character. `text` may be null if `capacity` is 0. `length`, if not null,
/// gets the number of bytes of the whole text without its NUL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nd_format(
    array: *const nd_array,
    text: *mut c_char,
    capacity: usize,
    length: *mut usize,
) -> nd_status {
    // SAFETY: `array` is null or a live handle, `text` null or `capacity` bytes, and `length` null or writable.
    status("nd_format", || unsafe {
        let whole = format(&pinned(array, "array")?)?;
        if capacity > 0 {
            let kept = (0..capacity.min(whole.len() + 1)).rfind(|&end| whole.is_char_boundary(end)).unwrap_or(0);
            let text = list_mut(text.cast::<u8>(), kept + 1, "text")?;
            text[..kept].copy_from_slice(&whole.as_bytes()[..kept]);
            text[kept] = 0;
        }
        if length.is_null() { Ok(()) } else { store(length, "length", whole.len()) }
    })
}
