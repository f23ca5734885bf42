//! The exec group: reductions.

use std::ffi::c_void;

use super::exec_args::{axes, exec};
use crate::ffi::handles::{CBool, OpaqueDataBuffer};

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
    exec!("execReduceFloat", ReduceFloat op_num, x(x, x_shape) => z(z, z_shape), extra_params);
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
    exec!("execReduceFloat2", ReduceFloat op_num, x(x, x_shape) => z(z, z_shape), extra_params,
        axes: Some(&axes(dimensions, dimensions_shape)?));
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
    exec!("execReduceSame", ReduceSame op_num, x(x, x_shape) => z(z, z_shape), extra_params);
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
    exec!("execReduceSame2", ReduceSame op_num, x(x, x_shape) => z(z, z_shape), extra_params,
        axes: Some(&axes(dimensions, dimensions_shape)?));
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
    exec!("execReduceBool", ReduceBool op_num, x(x, x_shape) => z(z, z_shape), extra_params);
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
    exec!("execReduceBool2", ReduceBool op_num, x(x, x_shape) => z(z, z_shape), extra_params,
        axes: Some(&axes(dimensions, dimensions_shape)?));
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
    exec!("execReduceLong", ReduceLong op_num, x(x, x_shape) => z(z, z_shape), extra_params);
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
    exec!("execReduceLong2", ReduceLong op_num, x(x, x_shape) => z(z, z_shape), extra_params,
        axes: Some(&axes(dimensions, dimensions_shape)?));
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
    exec!("execIndexReduceScalar", IndexReduce op_num, x(x, x_shape) => z(z, z_shape), extra_params);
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
    exec!("execIndexReduce", IndexReduce op_num, x(x, x_shape) => z(z, z_shape), extra_params,
        axes: Some(&axes(dimensions, dimensions_shape)?));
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
    exec!("execSummaryStatsScalar", SummaryStats op_num, x(x, x_shape) => z(z, z_shape), extra_params,
        option: bias_corrected != 0);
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
    exec!("execSummaryStats", SummaryStats op_num, x(x, x_shape) => z(z, z_shape), extra_params,
        option: bias_corrected != 0);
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
    exec!("execSummaryStatsTad", SummaryStats op_num, x(x, x_shape) => z(z, z_shape), extra_params,
        axes: Some(&axes(dimensions, dimensions_shape)?), option: bias_corrected != 0);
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
    exec!("execReduce3Scalar", Reduce3 op_num, x(x, x_shape), y(y, y_shape) => z(z, z_shape), extra_params);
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
    exec!("execReduce3", Reduce3 op_num, x(x, x_shape), y(y, y_shape) => z(z, z_shape), extra_params);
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
    exec!("execReduce3Tad", Reduce3 op_num, x(x, x_shape), y(y, y_shape) => z(z, z_shape), extra_params,
        axes: Some(&axes(dimensions, dimensions_shape)?));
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
    exec!("execReduce3All", Reduce3 op_num, x(x, x_shape), y(y, y_shape) => z(z, z_shape), extra_params,
        axes: Some(&axes(dimensions, dimensions_shape)?), option: true);
}
