//! One crossing for each op, for bindings whose calls into C are dear.

mod graph;
mod kind;
mod message;

use std::ffi::{c_char, c_void};

use kind::Kind;
use message::Message;

use super::array::{give, nd_array};
use super::model::{give_model, nd_model, reported};
use super::status::{nd_dtype, nd_status};
use crate::buffer::{Buffer, Fill};
use crate::dtype::DType;
use crate::error::ensure;
use crate::ffi::guard::status;
use crate::ffi::handles::{CBool, OpaqueDataBuffer};
use crate::ffi::lists::{collected, reserve};
use crate::ffi::pointers::{self, borrow, boxed, check, list, list_mut, store, text};
use crate::layout::shape_info;

/// A flag of a packed call: an output that is not given is the input with the same number.
pub const ND_PACKED_IN_PLACE: i64 = 1;
/// A flag of a packed call: an output need only have the right number of elements.
pub const ND_PACKED_ANY_SHAPE: i64 = 2;

/// Stores the number by which this process knows a kind of packed call. The kinds, and what they take:
///
/// - "custom": a named op, by its hash.
/// - A family of numbered ops as the op reference names it, such as "transform_same" or "reduce3". The integers are
///   axes, and the floats are the op's constants. A scalar op with axes has one scalar for each slice. The boolean
///   asks "summary_stats" for the bias-corrected form, and "reduce3" for all pairs of slices.
/// - "dot", "nrm2", "asum", "iamax" (the result is an output of one element), "axpy", "scal" (the float is alpha),
///   "copy", "swap", "rot" (the floats are c and s), as the `nd_blas_` functions; what they change is an output.
/// - "sort": sorts the output along the axes. The boolean asks for descending order.
/// - "pass", "enter" (the op is the number of its loop), "exit", "next_iteration", "merge", "switch": nodes for
///   `nd_packed_compile`, as SameDiff has them.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nd_packed_kind(name: *const c_char, kind: *mut i64) -> nd_status {
    // SAFETY: `name` is null or a C string, and `kind` null or writable.
    status("nd_packed_kind", || unsafe { store(kind, "kind", Kind::number(text(name, "name")?)?) })
}

/// Runs the call that `count` words describe:
///
/// - the kind, the op's number or hash, the flags, and the address of an `OpaqueRandomGenerator` or 0 for `nd_seed`'s;
/// - six lists, each its length and then its entries: inputs, outputs, integers, floats (as the bits of doubles),
///   booleans and dtypes.
///
/// An input or output is four words and then its shapeInfo. The first is the address of an `OpaqueDataBuffer` if the
/// second is -1, and otherwise of as many bytes as the second says. The third is the offset of the first element in
/// bytes. The fourth is 1 for an output that holds anything but stands for zeros, and otherwise 0.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nd_packed_run(words: *const i64, count: i64) -> nd_status {
    // SAFETY: `words` is null or holds `count` words, and the addresses among them are valid during the call.
    status("nd_packed_run", || unsafe { Message::with(list(words, count, "words")?, kind::run) })
}

/// Gives the shapeInfos of the outputs of a packed "custom" call, one after another. It stores their number of words
/// in `length`, and the words in `shapes` if its `capacity` suffices.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nd_packed_shapes(
    words: *const i64,
    count: i64,
    shapes: *mut i64,
    capacity: i64,
    length: *mut i64,
) -> nd_status {
    // SAFETY: `words` is as for `nd_packed_run`, `shapes` null or `capacity` words, and `length` null or writable.
    status("nd_packed_shapes", || unsafe {
        let outlines = Message::with(list(words, count, "words")?, kind::output_shapes)?;
        let mut found = shape_info::Words::new();
        for shape in outlines.iter().map(|output| shape_info::encode(output.dtype(), output.layout())) {
            reserve(&mut found, shape.len())?;
            found.extend_from_slice(&shape);
        }
        check(length, "length")?;
        if let Some(room) = list_mut(shapes, capacity, "shapes")?.get_mut(..found.len()) {
            room.copy_from_slice(&found);
        }
        store(length, "length", found.len() as i64)
    })
}

/// Allocates `elements` values, which are zeros if `zeroed` and otherwise anything. Stores the buffer, to be freed
/// with `deleteDataBuffer`, and the address of its memory.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nd_packed_allocate(
    elements: i64,
    dtype: nd_dtype,
    zeroed: CBool,
    buffer: *mut *mut OpaqueDataBuffer,
    address: *mut *mut c_void,
) -> nd_status {
    // SAFETY: `buffer` and `address` are null or writable.
    status("nd_packed_allocate", || unsafe {
        store(buffer, "buffer", std::ptr::null_mut())?;
        let fill = if zeroed != 0 { Fill::Zeros } else { Fill::Any };
        let new = Buffer::allocate(pointers::count(elements, "elements")?, DType::from_code(dtype)?, fill)?;
        store(address, "address", new.pin()?.block().address().cast())?;
        store(buffer, "buffer", boxed(OpaqueDataBuffer(new)))
    })
}

/// Makes a model of a SameDiff graph, whose values are known by numbers. The inputs of the packed call are constants,
/// which are copied. Its integers are three lists, each its length and then its entries: the values that those
/// constants are, those that the model takes, and those that it gives. After them come the nodes, each a kind, an op,
/// and seven lists: inputs, outputs, the dtypes of those, integers, floats, booleans and dtypes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nd_packed_compile(words: *const i64, count: i64, out: *mut *mut nd_model) -> nd_status {
    // SAFETY: `words` is as for `nd_packed_run`, and `out` null or writable.
    unsafe {
        give_model("nd_packed_compile", out, || {
            crate::os::on_large_stack(|| Message::with(list(words, count, "words")?, graph::compile))?
        })
    }
}

/// Runs a model on the inputs of a packed call, whose integers say which of the model's inputs each is. For each
/// output it stores the address of a new `OpaqueDataBuffer` and then a shapeInfo in `results`, whose `capacity` must
/// allow 69 words for each.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nd_packed_infer(
    model: *const nd_model,
    words: *const i64,
    count: i64,
    results: *mut i64,
    capacity: i64,
) -> nd_status {
    // SAFETY: `model` is null or live, `words` is as for `nd_packed_run`, and `results` null or `capacity` other words.
    status("nd_packed_infer", || unsafe {
        let (model, mut room) = (&borrow(model, "model")?.model, list_mut(results, capacity, "results")?);
        let needed = model.outputs.len() * (1 + shape_info::word_count(crate::layout::MAX_RANK as i64)?);
        ensure!(room.len() >= needed, Argument, "the results need {needed} words, not {capacity}");
        let outputs = Message::with(list(words, count, "words")?, |message| {
            graph::with_inputs(model, message, |inputs| model.run(inputs))
        })?;
        for handle in collected(outputs.into_iter().map(|output| graph::whole(output)?.handle()))? {
            let shape = shape_info::encode(handle.dtype, &handle.layout);
            let slots = room.split_off_mut(..=shape.len()).expect("the room was counted");
            slots[0] = boxed(OpaqueDataBuffer(handle.buffer)).expose_provenance() as i64;
            slots[1..].copy_from_slice(&shape);
        }
        Ok(())
    })
}

/// `nd_model_report` for the inputs that `nd_packed_infer` takes. The op of the call is the report.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nd_packed_report(
    model: *const nd_model,
    words: *const i64,
    count: i64,
    out: *mut *mut nd_array,
) -> nd_status {
    // SAFETY: `model` is null or live, `words` is as for `nd_packed_run`, and `out` null or writable.
    unsafe {
        give("nd_packed_report", out, || {
            let model = &borrow(model, "model")?.model;
            Message::with(list(words, count, "words")?, |message| {
                graph::with_inputs(model, message, |inputs| reported(model, inputs, message.op))
            })
        })
    }
}
