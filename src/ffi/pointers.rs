//! Turns C's pointers and counts into references and slices. `name` is the parameter that an error blames.
//!
//! Each function here requires that its pointer is null or valid for what is asked of it, for the lifetime asked.

#![cfg_attr(not(feature = "nativeops"), expect(dead_code, reason = "some serve only NativeOps"))]

use std::ffi::{CStr, c_char, c_void};
use std::fmt::Display;
use std::io::{self, Read};
use std::path::Path;
use std::slice;

use super::handles::OpaqueDataBuffer;
use crate::array::{Array, ArrayHandle, Flat};
use crate::buffer::Pin;
use crate::dtype::DType;
use crate::error::{Error, Result, Within, ensure, error};
use crate::io::Input;
use crate::layout::{Layout, Order, shape_info};
use crate::os;

#[cold]
fn unusable(address: usize, name: &str) -> Error {
    match address {
        0 => error!(Argument, "{name} is null"),
        _ => error!(Argument, "{name} is not aligned: {address:#x}"),
    }
}

/// Fails for a pointer that is null or not aligned.
#[inline(always)]
pub fn check<T>(pointer: *const T, name: &str) -> Result<()> {
    if pointer.is_null() || !pointer.is_aligned() { Err(unusable(pointer.addr(), name)) } else { Ok(()) }
}

#[inline(always)]
pub unsafe fn borrow<'a, T>(pointer: *const T, name: &str) -> Result<&'a T> {
    // SAFETY: `check` refuses a null or misaligned pointer, and any other holds a `T` for `'a`.
    check(pointer, name).map(|()| unsafe { &*pointer })
}

#[inline(always)]
pub unsafe fn borrow_mut<'a, T>(pointer: *mut T, name: &str) -> Result<&'a mut T> {
    // SAFETY: `check` refuses a null or misaligned pointer, and any other holds a `T` that nothing else uses for `'a`.
    check(pointer, name).map(|()| unsafe { &mut *pointer })
}

/// [`borrow`] for a parameter that may be null.
#[inline(always)]
pub unsafe fn optional<'a, T>(pointer: *const T, name: &str) -> Result<Option<&'a T>> {
    // SAFETY: `pointer` is not null, so it holds a `T` for `'a`.
    if pointer.is_null() { Ok(None) } else { unsafe { borrow(pointer, name) }.map(Some) }
}

/// Stores `value` in an output parameter, which may hold anything.
pub unsafe fn store<T>(pointer: *mut T, name: &str, value: T) -> Result<()> {
    // SAFETY: `check` refuses a null or misaligned pointer, and any other is writable.
    check(pointer, name).map(|()| unsafe { pointer.write(value) })
}

/// A count or size, which cannot be negative.
#[inline(always)]
pub fn count(value: impl TryInto<usize> + Display + Copy, name: &str) -> Result<usize> {
    value.try_into().map_err(|_| error!(Argument, "{name} is negative: {value}"))
}

/// The length of a list at `pointer`, once both are known to make a slice.
pub fn slice_len<T>(pointer: *const T, len: impl TryInto<usize> + Display + Copy, name: &str) -> Result<usize> {
    let len = len.try_into().map_err(|_| error!(Argument, "the length of {name} is negative: {len}"))?;
    ensure!(len <= isize::MAX as usize / size_of::<T>(), Memory, "the length of {name} overflows: {len}");
    if len > 0 {
        check(pointer, name)?;
    }
    Ok(len)
}

/// `len` values. The pointer may be null if there are none.
pub unsafe fn list<'a, T>(pointer: *const T, len: impl TryInto<usize> + Display + Copy, name: &str) -> Result<&'a [T]> {
    let len = slice_len(pointer, len, name)?;
    // SAFETY: `slice_len` checked the pointer and the size, and the caller vouches for `len` values.
    Ok(if len == 0 { &[] } else { unsafe { slice::from_raw_parts(pointer, len) } })
}

/// [`list`] for writing.
pub unsafe fn list_mut<'a, T>(
    pointer: *mut T,
    len: impl TryInto<usize> + Display + Copy,
    name: &str,
) -> Result<&'a mut [T]> {
    let len = slice_len(pointer, len, name)?;
    // SAFETY: `slice_len` checked the pointer and the size, and the caller vouches that only this reaches the values.
    Ok(if len == 0 { &mut [] } else { unsafe { slice::from_raw_parts_mut(pointer, len) } })
}

/// The bytes of a C string.
pub unsafe fn bytes<'a>(pointer: *const c_char, name: &str) -> Result<&'a [u8]> {
    // SAFETY: `check` refuses null, and any other pointer is a C string that lives for `'a`.
    check(pointer, name).map(|()| unsafe { CStr::from_ptr(pointer) }.to_bytes())
}

/// A C string in UTF-8.
pub unsafe fn text<'a>(pointer: *const c_char, name: &str) -> Result<&'a str> {
    // SAFETY: `pointer` is null or a C string that lives for `'a`.
    let bytes = unsafe { bytes(pointer, name) }?;
    str::from_utf8(bytes).map_err(|_| error!(Argument, "{name} is not UTF-8: \"{}\"", bytes.escape_ascii()))
}

/// A C string that names a file.
pub unsafe fn path<'a>(pointer: *const c_char, name: &str) -> Result<&'a Path> {
    // SAFETY: `pointer` is null or a C string that lives for `'a`.
    unsafe { bytes(pointer, name) }.and_then(os::path_from_bytes)
}

/// The bytes from `start` on, of which a reader takes as many as it needs, and at most `limit`.
pub unsafe fn input<'a>(start: *const c_void, limit: u64, name: &str) -> Result<Input<'a>> {
    struct Bytes(*const u8);

    impl Read for Bytes {
        fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
            // SAFETY: `Input` stops at `limit`, the caller vouches for the bytes that are read, and `buffer` is ours.
            unsafe { self.0.copy_to_nonoverlapping(buffer.as_mut_ptr(), buffer.len()) };
            self.0 = self.0.wrapping_add(buffer.len());
            Ok(buffer.len())
        }
    }

    if limit > 0 {
        check(start.cast::<u8>(), name)?;
    }
    Ok(Input::new(Bytes(start.cast()), limit))
}

/// Hands `value` to C, which gives it back through [`release`].
pub fn boxed<T>(value: T) -> *mut T {
    Box::into_raw(Box::new(value))
}

/// Frees what [`boxed`] made. Null is accepted, as by `free`.
pub unsafe fn release<T>(pointer: *mut T) -> Result<()> {
    if !pointer.is_null() {
        // SAFETY: `pointer` came from `boxed` with this `T`, and is not used again.
        drop(unsafe { Box::from_raw(pointer) });
    }
    Ok(())
}

/// The words of a shapeInfo.
#[inline(always)]
pub unsafe fn shape_words<'a>(words: *const i64) -> Result<&'a [i64]> {
    // SAFETY: `words` is null or a shapeInfo, whose first word is its rank.
    let count = shape_info::word_count(*unsafe { borrow(words, "the shapeInfo") }?)?;
    // SAFETY: `borrow` checked the pointer, and a shapeInfo of that rank has `count` words.
    Ok(unsafe { slice::from_raw_parts(words, count) })
}

/// What a shapeInfo describes.
#[inline(always)]
pub unsafe fn described(words: *const i64) -> Result<(DType, Layout)> {
    // SAFETY: `words` is null or a shapeInfo.
    shape_info::decode(unsafe { shape_words(words) }?)
}

/// The array that a buffer and a shapeInfo make. An empty array needs no buffer.
pub unsafe fn buffer_array(buffer: *const OpaqueDataBuffer, words: *const i64, name: &str) -> Result<Array> {
    let mut array = Array::default();
    // SAFETY: `buffer` is null or a live handle, and `words` null or a shapeInfo.
    unsafe { load_array(&mut array, buffer, words, name) }.map(|()| array)
}

/// [`buffer_array`] without a move, for the calls whose every nanosecond counts.
#[inline(always)]
pub unsafe fn load_array(
    array: &mut Array,
    buffer: *const OpaqueDataBuffer,
    words: *const i64,
    name: &str,
) -> Result<()> {
    // SAFETY: `buffer` is null or a live handle.
    let memory = || unsafe { borrow(buffer, "the buffer") }.and_then(|buffer| Ok((buffer.0.pin()?, buffer.0.offset())));
    // SAFETY: `words` is null or a shapeInfo.
    unsafe { shape_words(words) }
        .and_then(
            #[inline(always)]
            |words| array.load(words, memory),
        )
        .within(name)
}

/// A buffer and a shapeInfo as a [`Flat`], if they make one. Its pin goes in `slot`.
#[inline(always)]
pub unsafe fn flat<'a>(
    buffer: *const OpaqueDataBuffer,
    words: *const i64,
    slot: &'a mut Option<Pin>,
) -> Option<Flat<'a>> {
    // SAFETY: `words` is null or a shapeInfo.
    let (dtype, len) = shape_info::decode_flat(unsafe { shape_words(words) }.ok()?)?;
    // SAFETY: `buffer` is null or a live handle.
    let buffer = &unsafe { borrow(buffer, "the buffer") }.ok()?.0;
    Flat::new(slot.insert(buffer.pin().ok()?), buffer.offset(), dtype, len)
}

/// The array that a bare address and a shapeInfo make. Its extent cannot be checked.
pub unsafe fn raw_array(data: *const c_void, words: *const i64, name: &str) -> Result<Array> {
    // SAFETY: `words` is null or a shapeInfo.
    let (dtype, layout) = unsafe { described(words) }.within(name)?;
    // SAFETY: `data` is null or holds the array that `words` describe.
    unsafe { raw_view(data, dtype, layout, name) }
}

/// The row-major array at a bare address.
pub unsafe fn raw_dense(data: *const c_void, dtype: DType, shape: &[usize], name: &str) -> Result<Array> {
    // SAFETY: `data` is null or holds as many elements of `dtype` as `shape` has.
    unsafe { raw_view(data, dtype, Layout::dense(shape, Order::C)?, name) }
}

/// The array with any layout at a bare address.
pub unsafe fn raw_view(data: *const c_void, dtype: DType, layout: Layout, name: &str) -> Result<Array> {
    // SAFETY: `data` is null, or holds every element of `layout` for as long as the array is used.
    unsafe { ArrayHandle::wrap(data.cast_mut().cast(), dtype, layout, None) }
        .and_then(|handle| handle.pin())
        .within(name)
}
