//! Elementwise ops, and their gradients.

mod binary;
mod others;

pub const LISTS: &[&[super::NamedOp]] = &[binary::OPS, others::OPS];
