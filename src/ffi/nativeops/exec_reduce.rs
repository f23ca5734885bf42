//! The exec group: reductions.

use std::ffi::c_void;

use super::exec_args::{axes, exec};
use crate::ffi::handles::{CBool, OpaqueDataBuffer};
use crate::ops::Family;
use crate::ops::numbered::{self, Pairing};

/// Reduces all of x to a floating z, whose dtype `extraParams` has.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn execReduceFloat(
    _extra_pointers: *mut *mut c_void,
    op_num: i32,
    x: *mut OpaqueDataBuffer,
    x_shape: *const i64,
    _device_x_shape: *const i64,
    extra_params: *mut c_void,
    z: *mut OpaqueDataBuffer,
    z_shape: *const i64,
    _device_z_shape: *const i64,
) {
    exec!("execReduceFloat", x(x, x_shape), z(z, z_shape); extras(extra_params) => {
        numbered::reduce(Family::ReduceFloat, op_num, x, &[], z, extras, false)
    });
}

/// `execReduceFloat` for each TAD along the dimensions. In every reduction, the result for TAD k goes to row-major
/// element k of z, whatever its shape; and the dimensions are a set of any integer dtype, where negative numbers
/// count from the end and {2147483647} means all.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn execReduceFloat2(
    _extra_pointers: *mut *mut c_void,
    op_num: i32,
    x: *mut OpaqueDataBuffer,
    x_shape: *const i64,
    _device_x_shape: *const i64,
    extra_params: *mut c_void,
    z: *mut OpaqueDataBuffer,
    z_shape: *const i64,
    _device_z_shape: *const i64,
    dimensions: *mut OpaqueDataBuffer,
    dimensions_shape: *const i64,
    _device_dimensions_shape: *const i64,
) {
    exec!("execReduceFloat2", x(x, x_shape), z(z, z_shape); extras(extra_params) => {
        numbered::reduce(Family::ReduceFloat, op_num, x, &axes(dimensions, dimensions_shape)?, z, extras, false)
    });
}

/// Reduces all of x to a z of the same dtype.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn execReduceSame(
    _extra_pointers: *mut *mut c_void,
    op_num: i32,
    x: *mut OpaqueDataBuffer,
    x_shape: *const i64,
    _device_x_shape: *const i64,
    extra_params: *mut c_void,
    z: *mut OpaqueDataBuffer,
    z_shape: *const i64,
    _device_z_shape: *const i64,
) {
    exec!("execReduceSame", x(x, x_shape), z(z, z_shape); extras(extra_params) => {
        numbered::reduce(Family::ReduceSame, op_num, x, &[], z, extras, false)
    });
}

/// `execReduceSame` for each TAD along the dimensions.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn execReduceSame2(
    _extra_pointers: *mut *mut c_void,
    op_num: i32,
    x: *mut OpaqueDataBuffer,
    x_shape: *const i64,
    _device_x_shape: *const i64,
    extra_params: *mut c_void,
    z: *mut OpaqueDataBuffer,
    z_shape: *const i64,
    _device_z_shape: *const i64,
    dimensions: *mut OpaqueDataBuffer,
    dimensions_shape: *const i64,
    _device_dimensions_shape: *const i64,
) {
    exec!("execReduceSame2", x(x, x_shape), z(z, z_shape); extras(extra_params) => {
        numbered::reduce(Family::ReduceSame, op_num, x, &axes(dimensions, dimensions_shape)?, z, extras, false)
    });
}

/// Reduces all of x to a bool z.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn execReduceBool(
    _extra_pointers: *mut *mut c_void,
    op_num: i32,
    x: *mut OpaqueDataBuffer,
    x_shape: *const i64,
    _device_x_shape: *const i64,
    extra_params: *mut c_void,
    z: *mut OpaqueDataBuffer,
    z_shape: *const i64,
    _device_z_shape: *const i64,
) {
    exec!("execReduceBool", x(x, x_shape), z(z, z_shape); extras(extra_params) => {
        numbered::reduce(Family::ReduceBool, op_num, x, &[], z, extras, false)
    });
}

/// `execReduceBool` for each TAD along the dimensions.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn execReduceBool2(
    _extra_pointers: *mut *mut c_void,
    op_num: i32,
    x: *mut OpaqueDataBuffer,
    x_shape: *const i64,
    _device_x_shape: *const i64,
    extra_params: *mut c_void,
    z: *mut OpaqueDataBuffer,
    z_shape: *const i64,
    _device_z_shape: *const i64,
    dimensions: *mut OpaqueDataBuffer,
    dimensions_shape: *const i64,
    _device_dimensions_shape: *const i64,
) {
    exec!("execReduceBool2", x(x, x_shape), z(z, z_shape); extras(extra_params) => {
        numbered::reduce(Family::ReduceBool, op_num, x, &axes(dimensions, dimensions_shape)?, z, extras, false)
    });
}

/// Reduces all of x to an int64 z. `extraParams` has the dtype of x.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn execReduceLong(
    _extra_pointers: *mut *mut c_void,
    op_num: i32,
    x: *mut OpaqueDataBuffer,
    x_shape: *const i64,
    _device_x_shape: *const i64,
    extra_params: *mut c_void,
    z: *mut OpaqueDataBuffer,
    z_shape: *const i64,
    _device_z_shape: *const i64,
) {
    exec!("execReduceLong", x(x, x_shape), z(z, z_shape); extras(extra_params) => {
        numbered::reduce(Family::ReduceLong, op_num, x, &[], z, extras, false)
    });
}

/// `execReduceLong` for each TAD along the dimensions.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn execReduceLong2(
    _extra_pointers: *mut *mut c_void,
    op_num: i32,
    x: *mut OpaqueDataBuffer,
    x_shape: *const i64,
    _device_x_shape: *const i64,
    extra_params: *mut c_void,
    z: *mut OpaqueDataBuffer,
    z_shape: *const i64,
    _device_z_shape: *const i64,
    dimensions: *mut OpaqueDataBuffer,
    dimensions_shape: *const i64,
    _device_dimensions_shape: *const i64,
) {
    exec!("execReduceLong2", x(x, x_shape), z(z, z_shape); extras(extra_params) => {
        numbered::reduce(Family::ReduceLong, op_num, x, &axes(dimensions, dimensions_shape)?, z, extras, false)
    });
}

/// Finds a row-major position in all of x, as int64 or int32. `extraParams` has the dtype of x.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn execIndexReduceScalar(
    _extra_pointers: *mut *mut c_void,
    op_num: i32,
    x: *mut OpaqueDataBuffer,
    x_shape: *const i64,
    _device_x_shape: *const i64,
    extra_params: *mut c_void,
    z: *mut OpaqueDataBuffer,
    z_shape: *const i64,
    _device_z_shape: *const i64,
) {
    exec!("execIndexReduceScalar", x(x, x_shape), z(z, z_shape); extras(extra_params) => {
        numbered::reduce(Family::IndexReduce, op_num, x, &[], z, extras, false)
    });
}

/// `execIndexReduceScalar` for each TAD along the dimensions.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn execIndexReduce(
    _extra_pointers: *mut *mut c_void,
    op_num: i32,
    x: *mut OpaqueDataBuffer,
    x_shape: *const i64,
    _device_x_shape: *const i64,
    extra_params: *mut c_void,
    z: *mut OpaqueDataBuffer,
    z_shape: *const i64,
    _device_z_shape: *const i64,
    dimensions: *mut OpaqueDataBuffer,
    dimensions_shape: *const i64,
    _device_dimensions_shape: *const i64,
) {
    exec!("execIndexReduce", x(x, x_shape), z(z, z_shape); extras(extra_params) => {
        numbered::reduce(Family::IndexReduce, op_num, x, &axes(dimensions, dimensions_shape)?, z, extras, false)
    });
}

/// The variance (op 0) or standard deviation (op 1) of all of x, to a floating z. `biasCorrected` divides by n - 1.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn execSummaryStatsScalar(
    _extra_pointers: *mut *mut c_void,
    op_num: i32,
    x: *mut OpaqueDataBuffer,
    x_shape: *const i64,
    _device_x_shape: *const i64,
    extra_params: *mut c_void,
    z: *mut OpaqueDataBuffer,
    z_shape: *const i64,
    _device_z_shape: *const i64,
    bias_corrected: CBool,
) {
    exec!("execSummaryStatsScalar", x(x, x_shape), z(z, z_shape); extras(extra_params) => {
        numbered::reduce(Family::SummaryStats, op_num, x, &[], z, extras, bias_corrected != 0)
    });
}

/// The same as `execSummaryStatsScalar`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn execSummaryStats(
    _extra_pointers: *mut *mut c_void,
    op_num: i32,
    x: *mut OpaqueDataBuffer,
    x_shape: *const i64,
    _device_x_shape: *const i64,
    extra_params: *mut c_void,
    z: *mut OpaqueDataBuffer,
    z_shape: *const i64,
    _device_z_shape: *const i64,
    bias_corrected: CBool,
) {
    exec!("execSummaryStats", x(x, x_shape), z(z, z_shape); extras(extra_params) => {
        numbered::reduce(Family::SummaryStats, op_num, x, &[], z, extras, bias_corrected != 0)
    });
}

/// `execSummaryStatsScalar` for each TAD along the dimensions. The TAD pointers are ignored and may be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn execSummaryStatsTad(
    _extra_pointers: *mut *mut c_void,
    op_num: i32,
    x: *mut OpaqueDataBuffer,
    x_shape: *const i64,
    _device_x_shape: *const i64,
    extra_params: *mut c_void,
    z: *mut OpaqueDataBuffer,
    z_shape: *const i64,
    _device_z_shape: *const i64,
    dimensions: *mut OpaqueDataBuffer,
    dimensions_shape: *const i64,
    _device_dimensions_shape: *const i64,
    bias_corrected: CBool,
    _tad_shape_info: *const i64,
    _tad_offsets: *const i64,
) {
    exec!("execSummaryStatsTad", x(x, x_shape), z(z, z_shape); extras(extra_params) => {
        let axes = axes(dimensions, dimensions_shape)?;
        numbered::reduce(Family::SummaryStats, op_num, x, &axes, z, extras, bias_corrected != 0)
    });
}

/// Reduces x and y, which have the same length, to a floating z, whose dtype `extraParams` has. Op 4 takes its
/// tolerance from the third constant here, and from the first along dimensions.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn execReduce3Scalar(
    _extra_pointers: *mut *mut c_void,
    op_num: i32,
    x: *mut OpaqueDataBuffer,
    x_shape: *const i64,
    _device_x_shape: *const i64,
    extra_params: *mut c_void,
    y: *mut OpaqueDataBuffer,
    y_shape: *const i64,
    _device_y_shape: *const i64,
    z: *mut OpaqueDataBuffer,
    z_shape: *const i64,
    _device_z_shape: *const i64,
) {
    exec!("execReduce3Scalar", x(x, x_shape), y(y, y_shape), z(z, z_shape); extras(extra_params) => {
        numbered::reduce_pair(op_num, x, y, Pairing::Whole, z, extras)
    });
}

/// The same as `execReduce3Scalar`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn execReduce3(
    _extra_pointers: *mut *mut c_void,
    op_num: i32,
    x: *mut OpaqueDataBuffer,
    x_shape: *const i64,
    _device_x_shape: *const i64,
    extra_params: *mut c_void,
    y: *mut OpaqueDataBuffer,
    y_shape: *const i64,
    _device_y_shape: *const i64,
    z: *mut OpaqueDataBuffer,
    z_shape: *const i64,
    _device_z_shape: *const i64,
) {
    exec!("execReduce3", x(x, x_shape), y(y, y_shape), z(z, z_shape); extras(extra_params) => {
        numbered::reduce_pair(op_num, x, y, Pairing::Whole, z, extras)
    });
}

/// `execReduce3Scalar` for TAD k of both arrays; or, if their lengths differ, for the shorter array and each TAD of
/// the longer. The TAD pointers are ignored and may be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn execReduce3Tad(
    _extra_pointers: *mut *mut c_void,
    op_num: i32,
    x: *mut OpaqueDataBuffer,
    x_shape: *const i64,
    _device_x_shape: *const i64,
    extra_params: *mut c_void,
    y: *mut OpaqueDataBuffer,
    y_shape: *const i64,
    _device_y_shape: *const i64,
    z: *mut OpaqueDataBuffer,
    z_shape: *const i64,
    _device_z_shape: *const i64,
    dimensions: *mut OpaqueDataBuffer,
    dimensions_shape: *const i64,
    _device_dimensions_shape: *const i64,
    _tad_only_shape_info: *const i64,
    _tad_offsets: *const i64,
    _y_tad_only_shape_info: *const i64,
    _y_tad_offsets: *const i64,
) {
    exec!("execReduce3Tad", x(x, x_shape), y(y, y_shape), z(z, z_shape); extras(extra_params) => {
        numbered::reduce_pair(op_num, x, y, Pairing::Slices(&axes(dimensions, dimensions_shape)?), z, extras)
    });
}

/// `execReduce3Scalar` for every TAD of x and every TAD of y: z is [TADs of x, TADs of y]. The TAD pointers are
/// ignored and may be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn execReduce3All(
    _extra_pointers: *mut *mut c_void,
    op_num: i32,
    x: *mut OpaqueDataBuffer,
    x_shape: *const i64,
    _device_x_shape: *const i64,
    extra_params: *mut c_void,
    y: *mut OpaqueDataBuffer,
    y_shape: *const i64,
    _device_y_shape: *const i64,
    z: *mut OpaqueDataBuffer,
    z_shape: *const i64,
    _device_z_shape: *const i64,
    dimensions: *mut OpaqueDataBuffer,
    dimensions_shape: *const i64,
    _device_dimensions_shape: *const i64,
    _x_tad_shape: *const i64,
    _x_offsets: *const i64,
    _y_tad_shape: *const i64,
    _y_offsets: *const i64,
) {
    exec!("execReduce3All", x(x, x_shape), y(y, y_shape), z(z, z_shape); extras(extra_params) => {
        numbered::reduce_pair(op_num, x, y, Pairing::AllPairs(&axes(dimensions, dimensions_shape)?), z, extras)
    });
}
