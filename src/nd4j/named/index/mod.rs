//! Ops that pick, place, group or count by index.

mod group;
mod hash;
mod mask;
mod pick;
mod scatter;
mod slice;

pub const LISTS: &[&[super::NamedOp]] = &[group::OPS, hash::OPS, mask::OPS, pick::OPS, scatter::OPS, slice::OPS];
