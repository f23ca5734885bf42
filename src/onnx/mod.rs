//! ONNX as a dialect: its files, and its operators as typed ops.

#![forbid(unsafe_code)]
#![allow(missing_docs, reason = "this is no API")]

mod attributes;
mod call;
mod import;
mod operators;
mod outline;
mod proto;
mod tensor;

pub use import::load;
pub use operators::names as operators;

/// Whether a file that starts with `lead` may be a model: its first field is one that a model has.
pub fn is_recognised(lead: &[u8]) -> bool {
    matches!(lead, [0x08 | 0x12 | 0x1a | 0x22 | 0x28 | 0x32 | 0x3a | 0x42, _, ..])
}
