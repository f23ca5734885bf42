//! The graph group: ND4J's native graph executor, which SameDiff does not use. It is not built, and each of these
//! functions says so. None can have made a handle, so those that free one accept only null.

use std::ffi::{c_char, c_void};

use crate::error::{Result, error};
use crate::ffi::guard::{Fallback, attempt, guard};

/// The result of `executeFlatGraph`. None exists.
pub struct OpaqueResultWrapper(#[expect(dead_code, reason = "never built")] u8);

/// The results of `executeStoredGraph`. None exists.
pub struct OpaqueVariablesSet(#[expect(dead_code, reason = "never built")] u8);

/// One of those results. None exists.
pub struct OpaqueVariable(#[expect(dead_code, reason = "never built")] u8);

/// ND4J's status for bad input.
const BAD_INPUT: i32 = 1;

fn not_built<T>() -> Result<T> {
    Err(error!(Unsupported, "the native graph executor is not built; SameDiff runs graphs without it"))
}

fn refuse<T: Fallback>(function: &str) -> T {
    guard(function, not_built)
}

fn refuse_with_status(function: &str) -> i32 {
    attempt(function, not_built).unwrap_or(BAD_INPUT)
}

fn free(function: &str, handle: *mut c_void) {
    if !handle.is_null() {
        refuse(function)
    }
}

/// Not built: sets the error and returns null.
#[unsafe(no_mangle)]
pub extern "C" fn executeFlatGraph(
    _extra_pointers: *mut *mut c_void,
    _flat_buffer_pointer: *mut c_void,
) -> *mut OpaqueResultWrapper {
    refuse("executeFlatGraph")
}

/// Not built: sets the error and returns 0.
#[unsafe(no_mangle)]
pub extern "C" fn getResultWrapperSize(_ptr: *mut OpaqueResultWrapper) -> i64 {
    refuse("getResultWrapperSize")
}

/// Not built: sets the error and returns null.
#[unsafe(no_mangle)]
pub extern "C" fn getResultWrapperPointer(_ptr: *mut OpaqueResultWrapper) -> *mut c_void {
    refuse("getResultWrapperPointer")
}

/// Not built: sets the error, unless `ptr` is null.
#[unsafe(no_mangle)]
pub extern "C" fn deleteResultWrapper(ptr: *mut c_void) {
    free("deleteResultWrapper", ptr);
}

/// Not built: sets the error and returns 1.
#[unsafe(no_mangle)]
pub extern "C" fn registerGraph(
    _extra_pointers: *mut *mut c_void,
    _graph_id: i64,
    _flat_buffer_pointer: *mut c_void,
) -> i32 {
    refuse_with_status("registerGraph")
}

/// Not built: sets the error and returns 1.
#[unsafe(no_mangle)]
pub extern "C" fn unregisterGraph(_extra_pointers: *mut *mut c_void, _graph_id: i64) -> i32 {
    refuse_with_status("unregisterGraph")
}

/// Not built: sets the error and returns null.
#[unsafe(no_mangle)]
pub extern "C" fn executeStoredGraph(
    _extra_pointers: *mut *mut c_void,
    _graph_id: i64,
    _input_buffers: *mut *mut c_void,
    _input_shapes: *mut *mut c_void,
    _input_indices: *mut i32,
    _num_inputs: i32,
) -> *mut OpaqueVariablesSet {
    refuse("executeStoredGraph")
}

/// Not built: sets the error and returns 0.
#[unsafe(no_mangle)]
pub extern "C" fn getVariablesSetSize(_set: *mut OpaqueVariablesSet) -> i64 {
    refuse("getVariablesSetSize")
}

/// Not built: sets the error and returns 1.
#[unsafe(no_mangle)]
pub extern "C" fn getVariablesSetStatus(_set: *mut OpaqueVariablesSet) -> i32 {
    refuse_with_status("getVariablesSetStatus")
}

/// Not built: sets the error, unless `pointer` is null.
#[unsafe(no_mangle)]
pub extern "C" fn deleteVariablesSet(pointer: *mut OpaqueVariablesSet) {
    free("deleteVariablesSet", pointer.cast());
}

/// Not built: sets the error and returns null.
#[unsafe(no_mangle)]
pub extern "C" fn getVariable(_set: *mut OpaqueVariablesSet, _i: i64) -> *mut OpaqueVariable {
    refuse("getVariable")
}

/// Not built: sets the error and returns 0.
#[unsafe(no_mangle)]
pub extern "C" fn getVariableId(_variable: *mut OpaqueVariable) -> i32 {
    refuse("getVariableId")
}

/// Not built: sets the error and returns 0.
#[unsafe(no_mangle)]
pub extern "C" fn getVariableIndex(_variable: *mut OpaqueVariable) -> i32 {
    refuse("getVariableIndex")
}

/// Not built: sets the error and returns null.
#[unsafe(no_mangle)]
pub extern "C" fn getVariableName(_variable: *mut OpaqueVariable) -> *const c_char {
    refuse("getVariableName")
}

/// Not built: sets the error and returns null.
#[unsafe(no_mangle)]
pub extern "C" fn getVariableShape(_variable: *mut OpaqueVariable) -> *const i64 {
    refuse("getVariableShape")
}

/// Not built: sets the error and returns null.
#[unsafe(no_mangle)]
pub extern "C" fn getVariableBuffer(_variable: *mut OpaqueVariable) -> *mut c_void {
    refuse("getVariableBuffer")
}

/// Not built: sets the error and returns null.
#[unsafe(no_mangle)]
pub extern "C" fn getGraphState(_id: i64) -> *mut c_void {
    refuse("getGraphState")
}

/// Not built: sets the error, unless `state` is null.
#[unsafe(no_mangle)]
pub extern "C" fn deleteGraphState(state: *mut c_void) {
    free("deleteGraphState", state);
}

/// Not built: sets the error and returns 1.
#[unsafe(no_mangle)]
pub extern "C" fn execCustomOpWithScope(
    _extra_pointers: *mut *mut c_void,
    _state: *mut c_void,
    _op_hash: i64,
    _scopes: *mut i64,
    _num_scopes: i32,
    _input_buffers: *mut *mut c_void,
    _input_shapes: *mut *mut c_void,
    _num_inputs: i32,
    _output_buffers: *mut *mut c_void,
    _output_shapes: *mut *mut c_void,
    _num_outputs: i32,
) -> i32 {
    refuse_with_status("execCustomOpWithScope")
}
