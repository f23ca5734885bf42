//! The custom-op group: named ops by hash.

use std::cell::Cell;
use std::ffi::{CString, c_char, c_void};
use std::ptr;

use once_cell::race::OnceBox;

use super::context::OpaqueContext;
use crate::array::Array;
use crate::error::{Result, Within, error};
use crate::ffi::guard::{attempt, cached_text, guard};
use crate::ffi::handles::CBool;
use crate::ffi::lists::{List, collected};
use crate::ffi::nd::exec::nd_args;
use crate::ffi::pointers::{borrow, boxed, described, list, raw_view, release};
use crate::layout::shape_info::{self, Words};
use crate::nd4j::{self, registry};
use crate::ops::{Goal, Outputs};

/// ND4J's status for a call that failed its checks. Java tells no failure from another.
const VALIDATION_FAILED: i32 = 20;

/// The shapeInfos of an op's outputs.
pub struct OpaqueShapeList(List<Words>);

/// Arrays from lists of addresses and shapeInfos. Without addresses they are outlines.
pub(super) unsafe fn arrays(
    data: *mut *mut c_void,
    shapes: *mut *mut c_void,
    count: i32,
    role: &str,
) -> Result<List<Array>> {
    // SAFETY: `shape` is null or a shapeInfo, and unless the array is empty, its slot in `data` is null or holds it.
    let array = |(index, &shape): (usize, &*mut c_void)| unsafe {
        let (dtype, layout) = described(shape.cast()).within(role)?;
        // Java leaves the slot of an empty array unwritten.
        if layout.is_empty() || data.is_null() {
            return Ok(Array::outline(dtype, layout));
        }
        let address = *borrow(data.wrapping_add(index), "the list of buffers")?;
        if address.is_null() { Ok(Array::outline(dtype, layout)) } else { raw_view(address, dtype, layout, role) }
    };
    // SAFETY: `shapes` is null or holds `count` addresses.
    collected(unsafe { list(shapes, count, "the list of shapes") }?.iter().enumerate().map(array))
}

unsafe fn shape_list(
    hash: i64,
    data: *mut *mut c_void,
    shapes: *mut *mut c_void,
    count: i32,
    args: nd_args,
) -> Result<*mut OpaqueShapeList> {
    let op = registry::by_hash(hash)?;
    // SAFETY: `shapes` lists `count` shapeInfos, and `data` is null or lists the arrays that they describe.
    let inputs = unsafe { arrays(data, shapes, count, "an input") }.within(op.name())?;
    // SAFETY: each list in `args` is null or as long as its count.
    let outlines = unsafe { args.submit(op, &inputs, &Cell::default(), Goal::Shapes) }?;
    let shapes = collected(outlines.iter().map(|output| Ok(shape_info::encode(output.dtype(), output.layout()))))?;
    Ok(boxed(OpaqueShapeList(shapes)))
}

/// The catalogue of named ops: a record `name:hash:inputs:outputs:inplace:tArgs:iArgs:;` for each name and synonym.
/// The library owns the text.
#[unsafe(no_mangle)]
pub extern "C" fn getAllCustomOps() -> *const c_char {
    static TEXT: OnceBox<CString> = OnceBox::new();
    cached_text("getAllCustomOps", &TEXT, registry::catalogue)
}

/// A line `family number name` for every op. Named ops are the family `custom`, numbered by their hash.
/// The library owns the text.
#[unsafe(no_mangle)]
pub extern "C" fn getAllOperations() -> *const c_char {
    static TEXT: OnceBox<CString> = OnceBox::new();
    cached_text("getAllOperations", &TEXT, registry::listing)
}

/// Runs the op with this hash on an `OpaqueContext`. Returns 0, or 20 and sets the error. Outputs that the context
/// lacks are computed and dropped.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn execCustomOp2(
    _extra_pointers: *mut *mut c_void,
    op_hash_code: i64,
    context: *mut c_void,
) -> i32 {
    // SAFETY: `context` is null or a live `OpaqueContext` that no other thread is using.
    let run =
        || unsafe { borrow(context.cast::<OpaqueContext>(), "the context") }?.execute(registry::by_hash(op_hash_code)?);
    attempt("execCustomOp2", run).map_or(VALIDATION_FAILED, |()| 0)
}

/// Runs the op with this hash on bare addresses and shapeInfos. Returns 0, or 20 and sets the error.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn execCustomOp(
    _extra_pointers: *mut *mut c_void,
    op_hash_code: i64,
    input_buffers: *mut *mut c_void,
    input_shapes: *mut *mut c_void,
    num_input: i32,
    output_buffers: *mut *mut c_void,
    output_shapes: *mut *mut c_void,
    num_outputs: i32,
    t_args: *mut f64,
    num_t_args: i32,
    i_args: *mut i64,
    num_i_args: i32,
    b_args: *mut CBool,
    num_b_args: i32,
    is_inplace: CBool,
) -> i32 {
    let args = nd_args {
        ints: i_args,
        int_count: num_i_args,
        floats: t_args,
        float_count: num_t_args,
        bools: b_args,
        bool_count: num_b_args,
        ..nd_args::default()
    };
    // SAFETY: each list is null or as long as its count, and each buffer holds what its shapeInfo describes.
    let run = || unsafe {
        let op = registry::by_hash(op_hash_code)?;
        let inputs = arrays(input_buffers, input_shapes, num_input, "an input").within(op.name())?;
        let outputs = arrays(output_buffers, output_shapes, num_outputs, "an output").within(op.name())?;
        let supplied = collected(outputs.into_iter().map(|output| Ok(Some(output))))?;
        let outputs = Outputs { supplied: &supplied, ..Outputs::default() };
        args.submit(op, &inputs, &Cell::default(), nd4j::goal(outputs, &inputs, is_inplace != 0))
    };
    attempt("execCustomOp", run).map_or(VALIDATION_FAILED, |_| 0)
}

/// `calculateOutputShapes2` without input data, boolean or dtype arguments. It fails for an op whose output shapes
/// depend on input values.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn calculateOutputShapes(
    _extra_pointers: *mut *mut c_void,
    hash: i64,
    input_shapes: *mut *mut c_void,
    num_input_shapes: i32,
    t_args: *mut f64,
    num_t_args: i32,
    i_args: *mut i64,
    num_i_args: i32,
) -> *mut OpaqueShapeList {
    let args =
        nd_args { ints: i_args, int_count: num_i_args, floats: t_args, float_count: num_t_args, ..nd_args::default() };
    // SAFETY: each list is null or as long as its count, and `input_shapes` holds shapeInfos.
    guard("calculateOutputShapes", || unsafe {
        shape_list(hash, ptr::null_mut(), input_shapes, num_input_shapes, args)
    })
}

/// The shapeInfos of the outputs that the op would give, or null. `inputBuffers` holds bare addresses; those of empty
/// inputs are not read. Free the list with `deleteShapeList`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn calculateOutputShapes2(
    _extra_pointers: *mut *mut c_void,
    hash: i64,
    input_buffers: *mut *mut c_void,
    input_shapes: *mut *mut c_void,
    num_input_shapes: i32,
    t_args: *mut f64,
    num_t_args: i32,
    i_args: *mut i64,
    num_i_args: i32,
    b_args: *mut CBool,
    num_b_args: i32,
    d_args: *mut i32,
    num_d_args: i32,
) -> *mut OpaqueShapeList {
    let args = nd_args {
        ints: i_args,
        int_count: num_i_args,
        floats: t_args,
        float_count: num_t_args,
        bools: b_args,
        bool_count: num_b_args,
        dtypes: d_args,
        dtype_count: num_d_args,
    };
    // SAFETY: each list is null or as long as its count, and each buffer holds what its shapeInfo describes.
    guard("calculateOutputShapes2", || unsafe { shape_list(hash, input_buffers, input_shapes, num_input_shapes, args) })
}

/// The number of shapeInfos in the list, or 0 on failure.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn getShapeListSize(list: *mut OpaqueShapeList) -> i64 {
    // SAFETY: `list` is null or a live handle.
    guard("getShapeListSize", || Ok(unsafe { borrow(list, "list") }?.0.len() as i64))
}

/// ShapeInfo number `i`, valid until the list is deleted, or null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn getShape(list: *mut OpaqueShapeList, i: i64) -> *const i64 {
    guard("getShape", || {
        // SAFETY: `list` is null or a live handle.
        let shapes = &unsafe { borrow(list, "list") }?.0;
        let shape = usize::try_from(i).ok().and_then(|i| shapes.get(i));
        shape
            .map(|words| words.as_ptr())
            .ok_or_else(|| error!(Argument, "index {i} is out of range for {} shapes", shapes.len()))
    })
}

/// Frees an `OpaqueShapeList`. Null is accepted.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn deleteShapeList(ptr: *mut c_void) {
    // SAFETY: `ptr` is null or a live `OpaqueShapeList` that is not used again.
    guard("deleteShapeList", || unsafe { release(ptr.cast::<OpaqueShapeList>()) });
}
