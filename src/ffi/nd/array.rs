//! Making, inspecting and freeing arrays.

use std::ffi::{c_char, c_void};
use std::ptr;

use super::status::{nd_dtype, nd_status};
use crate::array::{Array, ArrayHandle};
use crate::dtype::{DType, Scalar};
use crate::error::{Result, Within, ensure};
use crate::ffi::guard::{guard, status};
use crate::ffi::handles::OpaqueDataBuffer;
use crate::ffi::pointers::{borrow, boxed, buffer_array, bytes, check, count, list, release, store};
use crate::layout::{self, Layout, Order, shape_info};
use crate::{buffer, iter};

/// An n-dimensional array: a dtype, a shape and strides over shared memory. Every array that a function
/// gives you, views included, is freed with `nd_free`; the memory goes with its last user.
pub struct nd_array {
    pub(in crate::ffi) handle: ArrayHandle,
    /// See `nd_literal`.
    pub(in crate::ffi) is_literal: bool,
}

impl nd_array {
    pub(in crate::ffi) fn new(handle: ArrayHandle) -> Self {
        Self { handle, is_literal: false }
    }
}

/// The array behind a handle, for the length of a call.
pub(in crate::ffi) unsafe fn pinned(array: *const nd_array, name: &str) -> Result<Array> {
    // SAFETY: `array` is null or a live handle.
    unsafe { borrow(array, name) }?.handle.pin().within(name)
}

/// The body of an export that gives a new handle through `out`, and null if it fails.
pub(in crate::ffi) unsafe fn give(
    function: &str,
    out: *mut *mut nd_array,
    make: impl FnOnce() -> Result<Array>,
) -> nd_status {
    // SAFETY: `out` is null or writable.
    unsafe { give_handle(function, out, || make()?.handle()) }
}

unsafe fn give_handle(
    function: &str,
    out: *mut *mut nd_array,
    make: impl FnOnce() -> Result<ArrayHandle>,
) -> nd_status {
    // SAFETY: `out` is null or writable.
    status(function, || unsafe {
        store(out, "out", ptr::null_mut())?;
        store(out, "out", boxed(nd_array::new(make()?)))
    })
}

/// A list with one entry for each of `rank` axes.
pub(in crate::ffi) unsafe fn per_axis<'a>(rank: i32, values: *const i64, name: &str) -> Result<&'a [i64]> {
    shape_info::word_count(rank.into())?;
    // SAFETY: `values` is null or holds `rank` words.
    unsafe { list(values, rank, name) }
}

unsafe fn row_major(rank: i32, shape: *const i64) -> Result<Layout> {
    // SAFETY: `shape` is null or holds `rank` sizes.
    Layout::dense(&layout::sizes(unsafe { per_axis(rank, shape, "shape") }?)?, Order::C)
}

/// A new row-major array of zeros. `shape` has `rank` sizes, and may be null for rank 0.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nd_zeros(dtype: nd_dtype, rank: i32, shape: *const i64, out: *mut *mut nd_array) -> nd_status {
    // SAFETY: `shape` is null or holds `rank` sizes, and `out` is null or writable.
    unsafe {
        give("nd_zeros", out, || {
            Array::allocate(DType::from_code(dtype)?, row_major(rank, shape)?, buffer::Fill::Zeros)
        })
    }
}

/// A new row-major array with `value`, converted to `dtype`, in every element. Rank 0 makes a scalar.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nd_full(
    dtype: nd_dtype,
    rank: i32,
    shape: *const i64,
    value: f64,
    out: *mut *mut nd_array,
) -> nd_status {
    // SAFETY: `shape` is null or holds `rank` sizes, and `out` is null or writable.
    unsafe {
        give("nd_full", out, || {
            let array = Array::allocate(DType::from_code(dtype)?, row_major(rank, shape)?, buffer::Fill::Any)?;
            iter::fill(&array, Scalar::Float(value)).map(|()| array)
        })
    }
}

/// A new array with a copy of the row-major elements at `data`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nd_from_data(
    data: *const c_void,
    dtype: nd_dtype,
    rank: i32,
    shape: *const i64,
    out: *mut *mut nd_array,
) -> nd_status {
    // SAFETY: `shape` is null or `rank` sizes, `data` null or that many elements, and `out` null or writable.
    unsafe {
        give("nd_from_data", out, || {
            let source =
                ArrayHandle::wrap(data.cast_mut().cast(), DType::from_code(dtype)?, row_major(rank, shape)?, None)?;
            iter::duplicate(&source.pin()?, source.dtype, Order::C)
        })
    }
}

/// A new array of rank 0 with the element at `value`, which stands for a literal of the caller's language. As in
/// NumPy 2, beside another array it takes that one's dtype, unless it is of a higher kind: so `x * 2.0` keeps float32.
/// An integer that the other dtype cannot hold is an error, except in comparisons and floating functions.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nd_literal(value: *const c_void, dtype: nd_dtype, out: *mut *mut nd_array) -> nd_status {
    // SAFETY: `value` is null or one element, and `out` null or writable.
    status("nd_literal", || unsafe {
        store(out, "out", ptr::null_mut())?;
        let dtype = DType::from_code(dtype)?;
        ensure!(dtype != DType::Utf8, DType, "a literal cannot be a string");
        let source = ArrayHandle::wrap(value.cast_mut().cast(), dtype, Layout::scalar(), None)?;
        let handle = iter::duplicate(&source.pin()?, dtype, Order::C)?.handle()?;
        store(out, "out", boxed(nd_array { handle, is_literal: true }))
    })
}

/// A new string array with copies of `strings`, which are in row-major order. `lengths` gives their lengths in
/// bytes; if it is null, each ends at its NUL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nd_from_strings(
    strings: *const *const c_char,
    lengths: *const i64,
    rank: i32,
    shape: *const i64,
    out: *mut *mut nd_array,
) -> nd_status {
    // SAFETY: `shape` has `rank` sizes, `strings` and any `lengths` an entry for each element, and `out` is writable.
    unsafe {
        give("nd_from_strings", out, || {
            let layout = row_major(rank, shape)?;
            let mut texts = buffer::reserved(layout.len())?;
            let lengths = (!lengths.is_null()).then(|| list(lengths, layout.len(), "lengths")).transpose()?;
            for (index, &string) in list(strings, layout.len(), "strings")?.iter().enumerate() {
                texts.push(match lengths {
                    None => bytes(string, "a string")?,
                    Some(lengths) => list(string.cast(), lengths[index], "a string")?,
                });
            }
            Array::from_strings(&texts, layout)
        })
    }
}

/// Called with its context when the library has finished with wrapped memory, on whichever thread frees the
/// last array that uses it.
pub type nd_release = Option<unsafe extern "C" fn(context: *mut c_void)>;

struct Releaser(unsafe extern "C" fn(*mut c_void), *mut c_void);

// SAFETY: the caller of `nd_wrap` agrees to be called back on any thread.
unsafe impl Send for Releaser {}
// SAFETY: a shared reference gives no access to the function or its context.
unsafe impl Sync for Releaser {}

impl Drop for Releaser {
    fn drop(&mut self) {
        // SAFETY: the caller of `nd_wrap` gave this function for this context, and it is called only here.
        unsafe { (self.0)(self.1) }
    }
}

/// An array over the caller's memory, without a copy. `data` is the element at index 0 of every axis, aligned for
/// its type. `strides` are in elements and may be negative; null means row-major.
///
/// The memory must outlive the array and its views. `release`, if not null, is called with `context` exactly once:
/// when the last of them is freed, or before this function returns an error.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nd_wrap(
    data: *mut c_void,
    dtype: nd_dtype,
    rank: i32,
    shape: *const i64,
    strides: *const i64,
    release: nd_release,
    context: *mut c_void,
    out: *mut *mut nd_array,
) -> nd_status {
    let keeper = release.map(|release| Box::new(Releaser(release, context)) as _);
    // SAFETY: `shape` and any `strides` hold `rank` words, `data` outlives the array, and `out` is null or writable.
    unsafe {
        give_handle("nd_wrap", out, || {
            let mut layout = row_major(rank, shape)?;
            if !strides.is_null() {
                layout = Layout::new(layout.shape(), bytemuck::cast_slice(per_axis(rank, strides, "strides")?))?;
            }
            let handle = ArrayHandle::wrap(data.cast(), DType::from_code(dtype)?, layout, keeper)?;
            handle.pin().map(|_| handle)
        })
    }
}

/// An array that shares the storage of a NativeOps buffer, as `shape_info` describes it. It holds its own reference,
/// so the buffer may be deleted first.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nd_from_buffer(
    buffer: *mut OpaqueDataBuffer,
    shape_info: *const i64,
    out: *mut *mut nd_array,
) -> nd_status {
    // SAFETY: `buffer` is null or a live handle, `shape_info` null or a shapeInfo, and `out` null or writable.
    unsafe { give("nd_from_buffer", out, || buffer_array(buffer, shape_info, "buffer")) }
}

/// The buffer and shapeInfo by which the NativeOps functions take this array. The array owns the buffer: do not
/// delete it. The shapeInfo is cached for the life of the process.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nd_as_buffer(
    array: *const nd_array,
    buffer: *mut *mut OpaqueDataBuffer,
    shape_info: *mut *const i64,
) -> nd_status {
    // SAFETY: `array` is null or a live handle, and `buffer` and `shape_info` null or writable.
    status("nd_as_buffer", || unsafe {
        let handle = &borrow(array, "array")?.handle;
        let words = shape_info::intern(&shape_info::encode(handle.dtype, &handle.layout))?;
        check(buffer, "buffer").and_then(|()| check(shape_info, "shape_info"))?;
        store(buffer, "buffer", OpaqueDataBuffer::borrowed(&handle.buffer))?;
        store(shape_info, "shape_info", words.as_ptr())
    })
}

/// Frees an array. Null is accepted.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nd_free(array: *mut nd_array) {
    // SAFETY: `array` is null or a live handle that is not used again.
    guard("nd_free", || unsafe { release(array) });
}

/// What `nd_describe` tells. The pointers are valid until the array is freed.
#[repr(C)]
pub struct nd_info {
    /// The element type.
    pub dtype: nd_dtype,
    /// The number of axes.
    pub rank: i32,
    /// The number of elements.
    pub length: i64,
    /// The size of each axis.
    pub shape: *const i64,
    /// The step along each axis, in elements.
    pub strides: *const i64,
    /// The element at index 0 of every axis. Null for strings and for empty arrays.
    pub data: *mut c_void,
}

/// Tells an array's dtype, shape, strides and address.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nd_describe(array: *const nd_array, info: *mut nd_info) -> nd_status {
    // SAFETY: `array` is null or a live handle, and `info` null or writable.
    status("nd_describe", || unsafe {
        let (ArrayHandle { dtype, layout, .. }, pinned) = (&borrow(array, "array")?.handle, pinned(array, "array")?);
        let described = nd_info {
            dtype: dtype.code(),
            rank: layout.rank() as i32,
            length: layout.len() as i64,
            shape: layout.shape().as_ptr().cast(),
            strides: layout.strides().as_ptr().cast(),
            data: pinned.address().ok().filter(|_| !layout.is_empty()).unwrap_or(ptr::null_mut()).cast(),
        };
        store(info, "info", described)
    })
}

/// Copies the elements of any view, in row-major order and converted to `dtype`, to `values`, which has room for
/// `capacity` elements.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nd_read(
    array: *const nd_array,
    dtype: nd_dtype,
    values: *mut c_void,
    capacity: i64,
) -> nd_status {
    // SAFETY: `array` is null or a live handle, and `values` null or room for `capacity` elements.
    status("nd_read", || unsafe {
        let (array, dtype) = (pinned(array, "array")?, DType::from_code(dtype)?);
        ensure!(array.len() <= count(capacity, "capacity")?, Shape, "{array} does not fit in {capacity} elements");
        ensure!(dtype != DType::Utf8, DType, "strings are read with nd_string_at");
        if array.is_empty() {
            return Ok(());
        }
        iter::copy(
            &array,
            &ArrayHandle::wrap(values.cast(), dtype, Layout::dense(array.shape(), Order::C)?, None)?.pin()?,
        )
    })
}

/// The string with row-major number `index`: its bytes, which have no terminating NUL and are valid until the array
/// is freed, and their count.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nd_string_at(
    array: *const nd_array,
    index: i64,
    text: *mut *const c_char,
    length: *mut i64,
) -> nd_status {
    // SAFETY: `array` is null or a live handle, and `text` and `length` null or writable. No string is written here.
    status("nd_string_at", || unsafe {
        let array = pinned(array, "array")?;
        let string = array.string_in_place(count(index, "index")?)?;
        check(text, "text").and_then(|()| check(length, "length"))?;
        store(text, "text", string.as_ptr().cast())?;
        store(length, "length", string.len() as i64)
    })
}
