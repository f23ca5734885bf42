//! The shape group: cached shapeInfos, and offsets to and from coordinates.

use std::ffi::{c_char, c_void};
use std::ptr;

use crate::dtype::DType;
use crate::error::Result;
use crate::ffi::guard::guard;
use crate::ffi::handles::CBool;
use crate::ffi::pointers::{borrow, count, described, list, list_mut, shape_words};
use crate::layout::{Order, shape_info};
use crate::nd4j::coordinates::{self, Overflow};

/// A cached shapeInfo. The handle is the address of the words themselves.
pub struct OpaqueConstantShapeBuffer(#[expect(dead_code, reason = "only its address is used")] i64);

unsafe fn intern(
    rank: i32,
    shape: *mut i64,
    strides: *mut i64,
    dtype: i32,
    order: c_char,
    ews: i64,
    extras: i64,
) -> Result<*mut OpaqueConstantShapeBuffer> {
    shape_info::word_count(rank.into())?;
    // SAFETY: `shape` and `strides` are null or hold `rank` words each.
    let (shape, strides) = unsafe { (list(shape, rank, "shape")?, list(strides, rank, "strides")?) };
    let mut words = shape_info::assemble(DType::from_code(dtype)?, shape, strides, extras, ews, Order::C);
    // Java reads its own letter back. Interning checks it.
    if let Some(last) = words.last_mut().filter(|_| rank > 0) {
        *last = order.into();
    }
    Ok(shape_info::intern(&words)?.as_ptr().cast_mut().cast())
}

/// `shapeBufferEx` with extras 8 if `empty`, else 0.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn shapeBuffer(
    rank: i32,
    shape: *mut i64,
    strides: *mut i64,
    dtype: i32,
    order: c_char,
    ews: i64,
    empty: CBool,
) -> *mut OpaqueConstantShapeBuffer {
    let extras = if empty != 0 { shape_info::EMPTY } else { 0 };
    // SAFETY: `shape` and `strides` are null or hold `rank` words each.
    guard("shapeBuffer", || unsafe { intern(rank, shape, strides, dtype, order, ews, extras) })
}

/// The cached shapeInfo with these words, or null: rank, sizes, strides in elements, `extras` with the dtype's bits,
/// `ews` and `order` ('c', 'f', or 'a' for either). A size of 0 sets the empty flag (8) and zeroes strides and `ews`.
/// Free the handle with `deleteConstantShapeBuffer`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn shapeBufferEx(
    rank: i32,
    shape: *mut i64,
    strides: *mut i64,
    dtype: i32,
    order: c_char,
    ews: i64,
    extras: i64,
) -> *mut OpaqueConstantShapeBuffer {
    // SAFETY: `shape` and `strides` are null or hold `rank` words each.
    guard("shapeBufferEx", || unsafe { intern(rank, shape, strides, dtype, order, ews, extras) })
}

/// The words of the shapeInfo. They are read-only, and stay at this address for the life of the process.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn getConstantShapeBufferPrimary(dbf: *mut OpaqueConstantShapeBuffer) -> *mut c_void {
    // SAFETY: `dbf` is null or the address of a cached shapeInfo, which is never freed.
    guard("getConstantShapeBufferPrimary", || unsafe { borrow(dbf, "dbf") }.map(|_| dbf.cast()))
}

/// The device copy: null, since there is no device.
#[unsafe(no_mangle)]
pub extern "C" fn getConstantShapeBufferSpecial(_dbf: *mut OpaqueConstantShapeBuffer) -> *mut c_void {
    ptr::null_mut()
}

/// Ends the use of the handle. The shapeInfo stays cached.
#[unsafe(no_mangle)]
pub extern "C" fn deleteConstantShapeBuffer(_state: *mut OpaqueConstantShapeBuffer) {}

/// The number of words of a shapeInfo, 2 * rank + 4, or 0 on failure.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lengthForShapeBufferPointer(buffer: *mut c_void) -> i32 {
    // SAFETY: `buffer` is null or a shapeInfo.
    guard("lengthForShapeBufferPointer", || Ok(unsafe { shape_words(buffer.cast()) }?.len() as i32))
}

/// Stores in `flatIndices` the offset that the strides of `shapeInfo` give each of the `length` rows of `indices`.
/// A coordinate out of range is an error in `mode` 0, wraps round in mode 1, and is clipped in mode 2.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ravelMultiIndex(
    _extra_pointers: *mut *mut c_void,
    indices: *mut i64,
    flat_indices: *mut i64,
    length: i64,
    shape_info: *mut i64,
    mode: i32,
) {
    // SAFETY: `indices` holds `length` rows for `shape_info`, and is read before `flat_indices` gets as many offsets.
    guard("ravelMultiIndex", || unsafe {
        let (layout, length) = (described(shape_info)?.1, count(length, "length")?);
        let rows = list(indices, length.saturating_mul(layout.rank()), "indices")?;
        let offsets = coordinates::ravel(&layout, rows, length, Overflow::from_mode(mode)?)?;
        list_mut(flat_indices, length, "flatIndices").map(|target| target.copy_from_slice(&offsets))
    });
}

/// The inverse of `ravelMultiIndex`: stores in `indices` a row for each of the `length` offsets in `flatIndices`.
/// An offset at which no element lies is an error.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn unravelIndex(
    _extra_pointers: *mut *mut c_void,
    indices: *mut i64,
    flat_indices: *mut i64,
    length: i64,
    shape_info: *mut i64,
) {
    // SAFETY: `flat_indices` holds `length` offsets, and is read before `indices` gets as many rows for `shape_info`.
    guard("unravelIndex", || unsafe {
        let rows = coordinates::unravel(&described(shape_info)?.1, list(flat_indices, length, "flatIndices")?)?;
        list_mut(indices, rows.len(), "indices").map(|target| target.copy_from_slice(&rows))
    });
}
