//! The TAD group: cached packs of an array's tensors along dimensions.

use std::ptr::{self, NonNull};

use crate::error::{Result, error};
use crate::ffi::guard::guard;
use crate::ffi::lists::converted;
use crate::ffi::pointers::{list, shape_words};
use crate::layout::intern::Entry;
use crate::layout::tad::TadPack;

/// A cached TAD pack: the shapeInfo of an array's tensors along some dimensions, and where each starts.
pub struct OpaqueTadPack(());

unsafe fn tads(pack: *mut OpaqueTadPack) -> Result<TadPack> {
    let pack = NonNull::new(pack).ok_or_else(|| error!(Argument, "pack is null"))?;
    // SAFETY: `pack` came from `tadOnlyShapeInfo`, and entries are never freed.
    Ok(TadPack(unsafe { Entry::from_raw(pack.cast()) }))
}

/// The pack of the sub-arrays that span the listed dimensions, or null. The list is a set, and negative numbers count
/// from the end. Numbers past the last dimension, such as 2147483647, are dropped; if none is left, the one sub-array
/// is the whole. Free the handle with `deleteTadPack`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tadOnlyShapeInfo(
    shape_info: *const i64,
    dimension: *mut i32,
    dimension_length: i32,
) -> *mut OpaqueTadPack {
    // SAFETY: `shape_info` is null or a shapeInfo, and `dimension` null or `dimension_length` numbers.
    guard("tadOnlyShapeInfo", || unsafe {
        let (words, listed) = (shape_words(shape_info)?, list(dimension, dimension_length, "dimension")?);
        let mut axes = converted(listed, i64::from)?;
        // To compare each row of a matrix with a vector, Java asks for the vector's pack along axis 1 too.
        axes.retain(|axis| *axis < words[0]);
        Ok(TadPack::new(words, &axes)?.0.into_raw().as_ptr().cast())
    })
}

/// The shapeInfo that all TADs of the pack share. It stays at this address for the life of the process.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn getPrimaryShapeInfo(pack: *mut OpaqueTadPack) -> *const i64 {
    // SAFETY: `pack` is null or came from `tadOnlyShapeInfo`.
    guard("getPrimaryShapeInfo", || Ok(unsafe { tads(pack) }?.shape_info().as_ptr()))
}

/// The start of each TAD, in elements from the array's first, with the last other dimension varying fastest.
/// The offsets stay at this address for the life of the process.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn getPrimaryOffsets(pack: *mut OpaqueTadPack) -> *const i64 {
    // SAFETY: `pack` is null or came from `tadOnlyShapeInfo`.
    guard("getPrimaryOffsets", || Ok(unsafe { tads(pack) }?.offsets().as_ptr()))
}

/// The number of TADs, or 0 on failure.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn getNumberOfTads(pack: *mut OpaqueTadPack) -> i64 {
    // SAFETY: `pack` is null or came from `tadOnlyShapeInfo`.
    guard("getNumberOfTads", || Ok(unsafe { tads(pack) }?.offsets().len() as i64))
}

/// The number of words of the TADs' shapeInfo, or 0 on failure.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn getShapeInfoLength(pack: *mut OpaqueTadPack) -> i32 {
    // SAFETY: `pack` is null or came from `tadOnlyShapeInfo`.
    guard("getShapeInfoLength", || Ok(unsafe { tads(pack) }?.shape_info().len() as i32))
}

/// The device copy: null, since there is no device.
#[unsafe(no_mangle)]
pub extern "C" fn getSpecialShapeInfo(_pack: *mut OpaqueTadPack) -> *const i64 {
    ptr::null()
}

/// The device copy: null, since there is no device.
#[unsafe(no_mangle)]
pub extern "C" fn getSpecialOffsets(_pack: *mut OpaqueTadPack) -> *const i64 {
    ptr::null()
}

/// Ends the use of the handle. The pack stays cached.
#[unsafe(no_mangle)]
pub extern "C" fn deleteTadPack(_pointer: *mut OpaqueTadPack) {}
