//! The context group: the arrays and arguments of one call of a named op, set one by one.

use std::convert::identity;
use std::ffi::c_void;

use smallvec::SmallVec;

use crate::array::{Array, ArrayHandle};
use crate::buffer::{Buffer, Fill};
use crate::dtype::DType;
use crate::error::{Error, Result, Within, ensure, error};
use crate::ffi::guard::guard;
use crate::ffi::handles::{CBool, OpaqueDataBuffer, OpaqueRandomGenerator};
use crate::ffi::lists::{List, collected, converted, reserve};
use crate::ffi::pointers::{borrow, borrow_mut, boxed, count, described, list, release};
use crate::nd4j::registry::Entry;
use crate::nd4j::{self, Call, Positional};
use crate::ops::Outputs;

/// The most inputs, and the most outputs, of one call.
const MAX_ARRAYS: usize = 1 << 24;

/// Collects the arrays and arguments for `execCustomOp2`. One thread uses it at a time.
#[derive(Default)]
pub struct OpaqueContext {
    inputs: Slots,
    outputs: Slots,
    ints: List<i64>,
    floats: List<f64>,
    bools: List<bool>,
    /// Checked when the op runs: Java looks for errors only then.
    dtypes: List<i32>,
    in_place: bool,
    any_shape: bool,
    generator: OpaqueRandomGenerator,
}

/// A slot keeps the error of a refused array, so that the op fails too instead of running without it.
#[derive(Default)]
struct Slots(SmallVec<[Option<Result<ArrayHandle>>; 2]>);

impl Slots {
    fn set(&mut self, index: i32, array: Result<ArrayHandle>) -> Result<()> {
        let index = count(index, "index")?;
        ensure!(index < MAX_ARRAYS, Argument, "index {index} is above the limit of {MAX_ARRAYS} arrays");
        if let Some(gap) = index.checked_sub(self.0.len()) {
            reserve(&mut self.0, gap + 1)?;
            self.0.resize(index + 1, None);
        }
        self.0[index].insert(array).as_ref().map(drop).map_err(Error::clone)
    }

    fn pin(&self, role: &str) -> Result<List<Option<Array>>> {
        let pin = |slot: &Result<ArrayHandle>| slot.as_ref().map_err(Error::clone)?.pin();
        let slots = self.0.iter().enumerate();
        collected(slots.map(|(index, slot)| slot.as_ref().map(pin).transpose().within(format_args!("{role} {index}"))))
    }
}

impl OpaqueContext {
    pub(super) fn execute(&self, op: Entry) -> Result<()> {
        let gather = || {
            let missing = |index| error!(Argument, "input {index} was never set");
            let inputs = self.inputs.pin("input")?.into_iter().enumerate();
            let inputs = collected(inputs.map(|(index, input)| input.ok_or_else(|| missing(index))))?;
            let dtypes = self.dtypes.iter().map(|&code| DType::from_code(code));
            Ok((inputs, self.outputs.pin("output")?, collected(dtypes)?))
        };
        let (inputs, supplied, dtypes) = &gather().within(op.name())?;
        let lists = Positional { ints: &self.ints, floats: &self.floats, bools: &self.bools, dtypes };
        let outputs = Outputs { supplied, any_shape: self.any_shape, ..Outputs::default() };
        op.submit(&Call::new(inputs, lists, &self.generator.0, nd4j::goal(outputs, inputs, self.in_place))).map(drop)
    }
}

/// The body of an export that changes a context.
unsafe fn change(function: &str, context: *mut OpaqueContext, edit: impl FnOnce(&mut OpaqueContext) -> Result<()>) {
    // SAFETY: `context` is null or a live context that no other thread is using.
    guard(function, || edit(unsafe { borrow_mut(context, "the context") }?));
}

unsafe fn from_buffer(buffer: *mut OpaqueDataBuffer, shape_info: *mut c_void) -> Result<ArrayHandle> {
    // SAFETY: `shape_info` is null or a shapeInfo.
    let (dtype, layout) = unsafe { described(shape_info.cast()) }?;
    let buffer = match buffer.is_null() && layout.is_empty() {
        true => Buffer::allocate(0, dtype, Fill::Any)?,
        // SAFETY: `buffer` is null or a live handle.
        false => unsafe { borrow(buffer, "the buffer") }?.0.clone(),
    };
    Ok(ArrayHandle { buffer, dtype, layout })
}

unsafe fn from_address(data: *mut c_void, shape_info: *mut c_void) -> Result<ArrayHandle> {
    // SAFETY: `shape_info` is null or a shapeInfo.
    let (dtype, layout) = unsafe { described(shape_info.cast()) }?;
    // SAFETY: `data` is null, or holds the array that was described until the op has run.
    unsafe { ArrayHandle::wrap(data.cast(), dtype, layout, None) }
}

/// A new context. Free it with `deleteGraphContext`.
#[unsafe(no_mangle)]
pub extern "C" fn createGraphContext(_node_id: i32) -> *mut OpaqueContext {
    guard("createGraphContext", || Ok(boxed(OpaqueContext::default())))
}

/// The context's own generator, which its random ops draw from and advance. Borrowed: do not delete it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn getGraphContextRandomGenerator(ptr: *mut OpaqueContext) -> *mut OpaqueRandomGenerator {
    // SAFETY: `ptr` is null or a live context, and is dereferenced only once `borrow` has checked it.
    guard("getGraphContextRandomGenerator", || unsafe { borrow(ptr, "the context").map(|_| &raw mut (*ptr).generator) })
}

/// When true, an output that is not set is the input with the same index.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn markGraphContextInplace(ptr: *mut OpaqueContext, really_inplace: CBool) {
    // SAFETY: `ptr` is null or a live context that no other thread is using.
    unsafe {
        change("markGraphContextInplace", ptr, |context| {
            context.in_place = really_inplace != 0;
            Ok(())
        });
    }
}

/// When true, an output need only have the right number of elements, not the right shape.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ctxShapeFunctionOverride(ptr: *mut OpaqueContext, really_override: CBool) {
    // SAFETY: `ptr` is null or a live context that no other thread is using.
    unsafe {
        change("ctxShapeFunctionOverride", ptr, |context| {
            context.any_shape = really_override != 0;
            Ok(())
        });
    }
}

/// Sets or replaces input `index`. The context copies the shapeInfo and shares the storage. An empty array needs no
/// buffer.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn setGraphContextInputBuffer(
    ptr: *mut OpaqueContext,
    index: i32,
    databuffer: *mut OpaqueDataBuffer,
    shape_info: *mut c_void,
    _special_shape_info: *mut c_void,
) {
    // SAFETY: `ptr` and `databuffer` are null or live handles, and `shape_info` null or a shapeInfo.
    unsafe {
        change("setGraphContextInputBuffer", ptr, |context| {
            context.inputs.set(index, from_buffer(databuffer, shape_info))
        })
    }
}

/// Sets or replaces output `index`, as `setGraphContextInputBuffer` does an input.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn setGraphContextOutputBuffer(
    ptr: *mut OpaqueContext,
    index: i32,
    databuffer: *mut OpaqueDataBuffer,
    shape_info: *mut c_void,
    _special_shape_info: *mut c_void,
) {
    // SAFETY: `ptr` and `databuffer` are null or live handles, and `shape_info` null or a shapeInfo.
    unsafe {
        change("setGraphContextOutputBuffer", ptr, |context| {
            context.outputs.set(index, from_buffer(databuffer, shape_info))
        })
    }
}

/// Sets or replaces input `index` from a bare address, which must stay valid until the op has run.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn setGraphContextInputArray(
    ptr: *mut OpaqueContext,
    index: i32,
    buffer: *mut c_void,
    shape_info: *mut c_void,
    _special_buffer: *mut c_void,
    _special_shape_info: *mut c_void,
) {
    // SAFETY: `ptr` is null or a live context, and `buffer` null or as `shape_info` describes until the op has run.
    unsafe {
        change("setGraphContextInputArray", ptr, |context| context.inputs.set(index, from_address(buffer, shape_info)))
    }
}

/// Sets or replaces output `index` from a bare address, which must stay valid until the op has run.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn setGraphContextOutputArray(
    ptr: *mut OpaqueContext,
    index: i32,
    buffer: *mut c_void,
    shape_info: *mut c_void,
    _special_buffer: *mut c_void,
    _special_shape_info: *mut c_void,
) {
    // SAFETY: `ptr` is null or a live context, and `buffer` null or as `shape_info` describes until the op has run.
    unsafe {
        change("setGraphContextOutputArray", ptr, |context| {
            context.outputs.set(index, from_address(buffer, shape_info))
        })
    }
}

/// Copies and replaces the floating arguments.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn setGraphContextTArguments(
    ptr: *mut OpaqueContext,
    arguments: *mut f64,
    number_of_arguments: i32,
) {
    // SAFETY: `ptr` is null or a live context, and `arguments` null or `number_of_arguments` values.
    unsafe {
        change("setGraphContextTArguments", ptr, |context| {
            context.floats = converted(list(arguments, number_of_arguments, "arguments")?, identity)?;
            Ok(())
        });
    }
}

/// Copies and replaces the integer arguments.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn setGraphContextIArguments(
    ptr: *mut OpaqueContext,
    arguments: *mut i64,
    number_of_arguments: i32,
) {
    // SAFETY: `ptr` is null or a live context, and `arguments` null or `number_of_arguments` values.
    unsafe {
        change("setGraphContextIArguments", ptr, |context| {
            context.ints = converted(list(arguments, number_of_arguments, "arguments")?, identity)?;
            Ok(())
        });
    }
}

/// Copies and replaces the dtype arguments.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn setGraphContextDArguments(
    ptr: *mut OpaqueContext,
    arguments: *mut i32,
    number_of_arguments: i32,
) {
    // SAFETY: `ptr` is null or a live context, and `arguments` null or `number_of_arguments` values.
    unsafe {
        change("setGraphContextDArguments", ptr, |context| {
            context.dtypes = converted(list(arguments, number_of_arguments, "arguments")?, identity)?;
            Ok(())
        });
    }
}

/// Copies and replaces the boolean arguments.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn setGraphContextBArguments(
    ptr: *mut OpaqueContext,
    arguments: *mut CBool,
    number_of_arguments: i32,
) {
    // SAFETY: `ptr` is null or a live context, and `arguments` null or `number_of_arguments` values.
    unsafe {
        change("setGraphContextBArguments", ptr, |context| {
            context.bools = converted(list(arguments, number_of_arguments, "arguments")?, |byte| byte != 0)?;
            Ok(())
        });
    }
}

/// Drops the inputs and outputs. Arguments, flags and the generator stay.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ctxPurge(ptr: *mut OpaqueContext) {
    // SAFETY: `ptr` is null or a live context that no other thread is using.
    unsafe {
        change("ctxPurge", ptr, |context| {
            context.inputs.0.clear();
            context.outputs.0.clear();
            Ok(())
        });
    }
}

/// No effect: there are no vendor kernels to allow or forbid.
#[unsafe(no_mangle)]
pub extern "C" fn ctxAllowHelpers(_ptr: *mut OpaqueContext, _really_allow: CBool) {}

/// No effect: the mode only chooses between vendor kernels.
#[unsafe(no_mangle)]
pub extern "C" fn ctxSetExecutionMode(_ptr: *mut OpaqueContext, _exec_mode: i32) {}

/// No effect: there is no device.
#[unsafe(no_mangle)]
pub extern "C" fn setGraphContextCudaContext(
    _ptr: *mut OpaqueContext,
    _stream: *mut c_void,
    _reduction_pointer: *mut c_void,
    _allocation_pointer: *mut c_void,
) {
}

/// Frees the context, from any thread. Null is accepted.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn deleteGraphContext(ptr: *mut OpaqueContext) {
    // SAFETY: `ptr` is null or a live handle that is not used again.
    guard("deleteGraphContext", || unsafe { release(ptr) });
}
