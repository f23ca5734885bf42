//! Status and dtype codes.

use std::ffi::c_char;

use crate::dtype::DType;
use crate::error::ErrorKind;
use crate::ffi::guard::{self, status};
use crate::ffi::pointers::store;

/// `ND_OK` or one of the `ND_ERROR_` codes. After an error, `nd_last_error` says what went wrong.
pub type nd_status = i32;

/// The call succeeded.
pub const ND_OK: nd_status = 0;
/// A null or closed handle, an unknown op, or a value out of range.
pub const ND_ERROR_ARGUMENT: nd_status = 1;
/// Shapes that do not fit together, or a view that does not fit its storage.
pub const ND_ERROR_SHAPE: nd_status = 2;
/// A dtype that is unknown, or that the call does not take.
pub const ND_ERROR_DTYPE: nd_status = 3;
/// A valid request that this library does not serve.
pub const ND_ERROR_UNSUPPORTED: nd_status = 4;
/// A size that overflows or exceeds memory.
pub const ND_ERROR_MEMORY: nd_status = 5;
/// The operating system refused a file operation.
pub const ND_ERROR_IO: nd_status = 6;
/// A file whose content is malformed.
pub const ND_ERROR_FORMAT: nd_status = 7;
/// A bug in this library.
pub const ND_ERROR_INTERNAL: nd_status = 8;

const _: () =
    assert!(ErrorKind::Argument as i32 == ND_ERROR_ARGUMENT && ErrorKind::Internal as i32 == ND_ERROR_INTERNAL);

/// An element type. The codes are ND4J's, so the NativeOps functions take them too.
pub type nd_dtype = i32;

/// One byte; any value but 0 is true.
pub const ND_BOOL: nd_dtype = 1;
/// IEEE 754 half precision.
pub const ND_FLOAT16: nd_dtype = 3;
/// `float`.
pub const ND_FLOAT32: nd_dtype = 5;
/// `double`.
pub const ND_FLOAT64: nd_dtype = 6;
/// `int8_t`.
pub const ND_INT8: nd_dtype = 7;
/// `int16_t`.
pub const ND_INT16: nd_dtype = 8;
/// `int32_t`.
pub const ND_INT32: nd_dtype = 9;
/// `int64_t`.
pub const ND_INT64: nd_dtype = 10;
/// `uint8_t`.
pub const ND_UINT8: nd_dtype = 11;
/// `uint16_t`.
pub const ND_UINT16: nd_dtype = 12;
/// `uint32_t`.
pub const ND_UINT32: nd_dtype = 13;
/// `uint64_t`.
pub const ND_UINT64: nd_dtype = 14;
/// The upper half of a `float`.
pub const ND_BFLOAT16: nd_dtype = 17;
/// Strings of any length; see `nd_from_strings` and `nd_string_at`.
pub const ND_STRING: nd_dtype = 50;
/// Two `float`s, the real part and then the imaginary, as in C's `float _Complex`. ND4J has no such type.
pub const ND_COMPLEX64: nd_dtype = 60;
/// Two `double`s, as in C's `double _Complex`. ND4J has no such type.
pub const ND_COMPLEX128: nd_dtype = 61;

/// The highest rank of an array.
pub const ND_MAX_RANK: i32 = 32;

/// The message of the calling thread's last error, or an empty string. Never null, and valid until that
/// thread's next error.
#[unsafe(no_mangle)]
pub extern "C" fn nd_last_error() -> *const c_char {
    guard::take_message()
}

/// NumPy's name for a dtype, such as "float32", or "unknown". The library owns the text.
#[unsafe(no_mangle)]
pub extern "C" fn nd_dtype_name(dtype: nd_dtype) -> *const c_char {
    DType::from_code(dtype).map_or(c"unknown", DType::c_name).as_ptr()
}

/// Stores the number of bytes of one element. String storage is counted in bytes, so strings give 1.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nd_dtype_size(dtype: nd_dtype, size: *mut usize) -> nd_status {
    // SAFETY: `size` is null or writable.
    status("nd_dtype_size", || unsafe { store(size, "size", DType::from_code(dtype)?.width()) })
}
