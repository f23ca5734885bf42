//! One crossing for each op, for bindings whose calls into C are dear.

mod kind;
mod message;

use std::ffi::{c_char, c_void};

use kind::Kind;
use message::Message;

use super::status::{nd_dtype, nd_status};
use crate::buffer::{Buffer, Fill};
use crate::dtype::DType;
use crate::ffi::guard::status;
use crate::ffi::handles::{CBool, OpaqueDataBuffer};
use crate::ffi::lists::reserve;
use crate::ffi::pointers::{self, boxed, check, list, list_mut, store, text};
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
