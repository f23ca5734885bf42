//! The exec group: elementwise ops.

use std::ffi::c_void;

use super::exec_args::{axes, exec};
use crate::error::fail;
use crate::ffi::guard::guard;
use crate::ffi::handles::OpaqueDataBuffer;

/// z = op(x), where z has the dtype of x, as `extraParams` does. In every exec function `opNum` numbers the op within
/// its family (see `getAllOperations`), `extraParams` holds the constants that the op needs or is null, an empty
/// array needs no buffer, and a failure sets the error. Elements pair by row-major position in their own shapes; a
/// shorter x fills the start of z.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn execTransformSame(
    _extra_pointers: *mut *mut c_void,
    op_num: i32,
    x: *mut OpaqueDataBuffer,
    x_shape: *const i64,
    _device_x_shape: *const i64,
    z: *mut OpaqueDataBuffer,
    z_shape: *const i64,
    _device_z_shape: *const i64,
    extra_params: *mut c_void,
) {
    exec!(quickly "execTransformSame", TransformSame op_num, x(x, x_shape) => z(z, z_shape), extra_params);
}

/// z = op(x) for a floating z, whose dtype x is converted to and `extraParams` has.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn execTransformFloat(
    _extra_pointers: *mut *mut c_void,
    op_num: i32,
    x: *mut OpaqueDataBuffer,
    x_shape: *const i64,
    _device_x_shape: *const i64,
    z: *mut OpaqueDataBuffer,
    z_shape: *const i64,
    _device_z_shape: *const i64,
    extra_params: *mut c_void,
) {
    exec!(quickly "execTransformFloat", TransformFloat op_num, x(x, x_shape) => z(z, z_shape), extra_params);
}

/// z = op(x) for a floating x, whose dtype z and `extraParams` have.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn execTransformStrict(
    _extra_pointers: *mut *mut c_void,
    op_num: i32,
    x: *mut OpaqueDataBuffer,
    x_shape: *const i64,
    _device_x_shape: *const i64,
    z: *mut OpaqueDataBuffer,
    z_shape: *const i64,
    _device_z_shape: *const i64,
    extra_params: *mut c_void,
) {
    exec!(quickly "execTransformStrict", TransformStrict op_num, x(x, x_shape) => z(z, z_shape), extra_params);
}

/// z = op(x) for a bool z. `extraParams` has the dtype of x.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn execTransformBool(
    _extra_pointers: *mut *mut c_void,
    op_num: i32,
    x: *mut OpaqueDataBuffer,
    x_shape: *const i64,
    _device_x_shape: *const i64,
    z: *mut OpaqueDataBuffer,
    z_shape: *const i64,
    _device_z_shape: *const i64,
    extra_params: *mut c_void,
) {
    exec!(quickly "execTransformBool", TransformBool op_num, x(x, x_shape) => z(z, z_shape), extra_params);
}

/// z = x, converted between any two dtypes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn execTransformAny(
    _extra_pointers: *mut *mut c_void,
    op_num: i32,
    x: *mut OpaqueDataBuffer,
    x_shape: *const i64,
    _device_x_shape: *const i64,
    z: *mut OpaqueDataBuffer,
    z_shape: *const i64,
    _device_z_shape: *const i64,
    extra_params: *mut c_void,
) {
    exec!(quickly "execTransformAny", TransformAny op_num, x(x, x_shape) => z(z, z_shape), extra_params);
}

/// z = op(x, y), computed in the dtype of x. An operand whose length is not that of z is broadcast to it.
/// `extraParams` has the dtype of z.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn execPairwiseTransform(
    _extra_pointers: *mut *mut c_void,
    op_num: i32,
    x: *mut OpaqueDataBuffer,
    x_shape: *const i64,
    _device_x_shape: *const i64,
    y: *mut OpaqueDataBuffer,
    y_shape: *const i64,
    _device_y_shape: *const i64,
    z: *mut OpaqueDataBuffer,
    z_shape: *const i64,
    _device_z_shape: *const i64,
    extra_params: *mut c_void,
) {
    exec!(quickly "execPairwiseTransform", Pairwise op_num, x(x, x_shape), y(y, y_shape) => z(z, z_shape), extra_params);
}

/// `execPairwiseTransform` for a bool z. y and `extraParams` have the dtype of x.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn execPairwiseTransformBool(
    _extra_pointers: *mut *mut c_void,
    op_num: i32,
    x: *mut OpaqueDataBuffer,
    x_shape: *const i64,
    _device_x_shape: *const i64,
    y: *mut OpaqueDataBuffer,
    y_shape: *const i64,
    _device_y_shape: *const i64,
    z: *mut OpaqueDataBuffer,
    z_shape: *const i64,
    _device_z_shape: *const i64,
    extra_params: *mut c_void,
) {
    exec!(quickly "execPairwiseTransformBool", PairwiseBool op_num, x(x, x_shape), y(y, y_shape) => z(z, z_shape), extra_params);
}

/// z = op(x, y) for a y of one element. All three and `extraParams` have one dtype.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn execScalar(
    _extra_pointers: *mut *mut c_void,
    op_num: i32,
    x: *mut OpaqueDataBuffer,
    x_shape: *const i64,
    _device_x_shape: *const i64,
    z: *mut OpaqueDataBuffer,
    z_shape: *const i64,
    _device_z_shape: *const i64,
    y: *mut OpaqueDataBuffer,
    y_shape: *const i64,
    _device_y_shape: *const i64,
    extra_params: *mut c_void,
) {
    exec!(quickly "execScalar", Scalar op_num, x(x, x_shape), y(y, y_shape) => z(z, z_shape), extra_params);
}

/// `execScalar` for a bool z.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn execScalarBool(
    _extra_pointers: *mut *mut c_void,
    op_num: i32,
    x: *mut OpaqueDataBuffer,
    x_shape: *const i64,
    _device_x_shape: *const i64,
    z: *mut OpaqueDataBuffer,
    z_shape: *const i64,
    _device_z_shape: *const i64,
    y: *mut OpaqueDataBuffer,
    y_shape: *const i64,
    _device_y_shape: *const i64,
    extra_params: *mut c_void,
) {
    exec!(quickly "execScalarBool", ScalarBool op_num, x(x, x_shape), y(y, y_shape) => z(z, z_shape), extra_params);
}

/// `execScalar` where TAD k along the dimensions uses element k of y. The TAD pointers are ignored and may be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn execScalarTad(
    _extra_pointers: *mut *mut c_void,
    op_num: i32,
    x: *mut OpaqueDataBuffer,
    x_shape: *const i64,
    _device_x_shape: *const i64,
    z: *mut OpaqueDataBuffer,
    z_shape: *const i64,
    _device_z_shape: *const i64,
    y: *mut OpaqueDataBuffer,
    y_shape: *const i64,
    _device_y_shape: *const i64,
    extra_params: *mut c_void,
    dimensions: *mut OpaqueDataBuffer,
    dimensions_shape: *const i64,
    _device_dimensions_shape: *const i64,
    _tad_shape_info: *const i64,
    _tad_offsets: *const i64,
    _tad_shape_info_z: *const i64,
    _tad_offsets_z: *const i64,
) {
    exec!("execScalarTad", Scalar op_num, x(x, x_shape), y(y, y_shape) => z(z, z_shape), extra_params,
        axes: Some(&axes(dimensions, dimensions_shape)?));
}

/// `execScalarTad` for a bool z. `extraParams` has the dtype of x.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn execScalarBoolTad(
    _extra_pointers: *mut *mut c_void,
    op_num: i32,
    x: *mut OpaqueDataBuffer,
    x_shape: *const i64,
    _device_x_shape: *const i64,
    z: *mut OpaqueDataBuffer,
    z_shape: *const i64,
    _device_z_shape: *const i64,
    y: *mut OpaqueDataBuffer,
    y_shape: *const i64,
    _device_y_shape: *const i64,
    extra_params: *mut c_void,
    dimensions: *mut OpaqueDataBuffer,
    dimensions_shape: *const i64,
    _device_dimensions_shape: *const i64,
    _tad_shape_info: *const i64,
    _tad_offsets: *const i64,
    _tad_shape_info_z: *const i64,
    _tad_offsets_z: *const i64,
) {
    exec!("execScalarBoolTad", ScalarBool op_num, x(x, x_shape), y(y, y_shape) => z(z, z_shape), extra_params,
        axes: Some(&axes(dimensions, dimensions_shape)?));
}

/// z = op(x, y), where every TAD of x along the dimensions meets the whole of y. It is computed in the dtype of x.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn execBroadcast(
    _extra_pointers: *mut *mut c_void,
    op_num: i32,
    x: *mut OpaqueDataBuffer,
    x_shape: *const i64,
    _device_x_shape: *const i64,
    y: *mut OpaqueDataBuffer,
    y_shape: *const i64,
    _device_y_shape: *const i64,
    z: *mut OpaqueDataBuffer,
    z_shape: *const i64,
    _device_z_shape: *const i64,
    dimensions: *mut OpaqueDataBuffer,
    dimensions_shape: *const i64,
    _device_dimensions_shape: *const i64,
) {
    exec!("execBroadcast", Broadcast op_num, x(x, x_shape), y(y, y_shape) => z(z, z_shape), std::ptr::null_mut(),
        axes: Some(&axes(dimensions, dimensions_shape)?));
}

/// `execBroadcast` for a bool z. `extraParams` has the dtype of x.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn execBroadcastBool(
    _extra_pointers: *mut *mut c_void,
    op_num: i32,
    x: *mut OpaqueDataBuffer,
    x_shape: *const i64,
    _device_x_shape: *const i64,
    y: *mut OpaqueDataBuffer,
    y_shape: *const i64,
    _device_y_shape: *const i64,
    z: *mut OpaqueDataBuffer,
    z_shape: *const i64,
    _device_z_shape: *const i64,
    extra_params: *mut c_void,
    dimensions: *mut OpaqueDataBuffer,
    dimensions_shape: *const i64,
    _device_dimensions_shape: *const i64,
) {
    exec!("execBroadcastBool", BroadcastBool op_num, x(x, x_shape), y(y, y_shape) => z(z, z_shape), extra_params,
        axes: Some(&axes(dimensions, dimensions_shape)?));
}

/// Sets the error: ND4J has no aggregate ops left, and its own function does nothing.
#[unsafe(no_mangle)]
pub extern "C" fn execAggregate(
    _extras: *mut *mut c_void,
    op_num: i32,
    _arguments: *mut *mut c_void,
    _num_arguments: i32,
    _shapes: *mut *mut c_void,
    _num_shapes: i32,
    _index_arguments: *mut i32,
    _num_index_arguments: i32,
    _int_arrays: *mut *mut c_void,
    _num_int_arrays: i32,
    _real_arguments: *mut c_void,
    _num_real_arguments: i32,
    _data_type: i32,
) {
    refuse_aggregate("execAggregate", op_num);
}

/// Sets the error, as `execAggregate` does.
#[unsafe(no_mangle)]
pub extern "C" fn execAggregateBatch(
    _extras: *mut *mut c_void,
    _num_aggregates: i32,
    op_num: i32,
    _max_args: i32,
    _max_shapes: i32,
    _max_int_arrays: i32,
    _max_int_array_size: i32,
    _max_idx: i32,
    _max_reals: i32,
    _ptr_to_arguments: *mut c_void,
    _data_type: i32,
) {
    refuse_aggregate("execAggregateBatch", op_num);
}

fn refuse_aggregate(function: &str, number: i32) {
    guard(function, || fail!(Unsupported, "aggregate op {number} is not built: ND4J has no aggregate ops"))
}
