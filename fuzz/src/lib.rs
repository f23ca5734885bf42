//! What must hold for any bytes. Each target is a function that panics at a fault, and else gives the library's
//! answer. `make fuzz` drives them with libFuzzer, and the tests with `mutate`.

mod call;
mod files;
mod models;
mod source;
mod words;

pub use call::{op, typed};
pub use files::{npy, npz, safetensors, stream};
pub use models::{dl4j, onnx, samediff};
use nativeops::array::Array;
use nativeops::{DType, ErrorKind, Result, buffer, io, iter, stats};
pub use words::shape_info;

/// A function of arbitrary bytes.
pub type Target = fn(&[u8]) -> Result<()>;

/// Every target, by name.
pub const TARGETS: [(&str, Target); 10] = [
    ("npy", npy),
    ("npz", npz),
    ("stream", stream),
    ("shape_info", shape_info),
    ("op", op),
    ("typed", typed),
    ("safetensors", safetensors),
    ("onnx", onnx),
    ("samediff", samediff),
    ("dl4j", dl4j),
];

/// The largest allocation that is granted. It keeps honest work short, and makes running out of memory common.
const CEILING: usize = 1 << 20;

/// Runs `target`, checks that it leaks no array, and tells whether the library accepted the input.
pub fn check(target: Target, data: &[u8]) -> bool {
    buffer::fault::refuse_above(CEILING);
    let live = stats::LIVE_BYTES.get();
    let outcome = target(data);
    assert_eq!(stats::LIVE_BYTES.get(), live, "an array leaked");
    if let Err(error) = &outcome {
        assert!(error.kind() != ErrorKind::Internal && !error.to_string().is_empty(), "{error:?}");
    }
    outcome.is_ok()
}

/// The elements in row-major order. Reading them lets a sanitizer see one that lies out of bounds.
fn content(array: &Array) -> Result<Vec<u8>> {
    match array.dtype() {
        DType::Utf8 => Ok(array.strings()?.join(&0)),
        _ => iter::read_bytes(array, |bytes| Ok(bytes.to_vec())),
    }
}

/// Uses an array as a program would that has just been given it.
fn exercise(array: &Array) -> Result<()> {
    content(array)?;
    io::print::format(array).map(drop)
}
