//! The sort group.

use std::ffi::c_void;

use crate::dtype::DType;
use crate::ffi::guard::guard;
use crate::ffi::handles::CBool;
use crate::ffi::lists::converted;
use crate::ffi::pointers::{count, described, list, raw_array, raw_dense};
use crate::layout::Axes;
use crate::nd4j::sort as sorting;

/// Sorts all elements of `x` in place as one sequence: in memory order if `x` is dense, else in row-major order.
/// NaN counts as the greatest value.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sort(
    _extra_pointers: *mut *mut c_void,
    x: *mut c_void,
    x_shape_info: *const i64,
    _dx: *mut c_void,
    _dx_shape_info: *const i64,
    descending: CBool,
) {
    guard("sort", || {
        // SAFETY: `x_shape_info` is null or a shapeInfo, and `x` null or the array that it describes.
        let x = unsafe { raw_array(x, x_shape_info, "x") }?;
        sorting::sort(&x, Axes::all(x.rank()), descending != 0)
    });
}

/// `sort` for each TAD along the listed dimensions. The TAD pointers are not read, and may be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sortTad(
    _extra_pointers: *mut *mut c_void,
    x: *mut c_void,
    x_shape_info: *const i64,
    _dx: *mut c_void,
    _dx_shape_info: *const i64,
    dimension: *mut i32,
    dimension_length: i32,
    _tad_shape_info: *const i64,
    _tad_offsets: *const i64,
    descending: CBool,
) {
    // SAFETY: `x` is null or as `x_shape_info` describes, and `dimension` null or `dimension_length` numbers.
    guard("sortTad", || unsafe {
        let x = raw_array(x, x_shape_info, "x")?;
        let axes = converted(list(dimension, dimension_length, "dimension")?, i64::from)?;
        sorting::sort(&x, Axes::parse(&axes, x.rank())?, descending != 0)
    });
}

/// Sorts the `length` rows of `indices`, and moves the `length` values at `x` with them. Equal rows keep their order.
/// `shapeInfo` gives the values' dtype, and its rank is the length of a row.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sortCooIndices(
    _extra_pointers: *mut *mut c_void,
    indices: *mut i64,
    x: *mut c_void,
    length: i64,
    shape_info: *const i64,
) {
    // SAFETY: `shape_info` is null or a shapeInfo, `indices` null or `length` rows, and `x` null or `length` values.
    guard("sortCooIndices", || unsafe {
        let ((dtype, layout), length) = (described(shape_info)?, count(length, "length")?);
        let coordinates = raw_dense(indices.cast(), DType::I64, &[length, layout.rank()], "indices")?;
        sorting::sort_by_coordinates(&coordinates, &raw_dense(x, dtype, &[length], "x")?)
    });
}
