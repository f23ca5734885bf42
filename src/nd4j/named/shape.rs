//! Ops that move elements to new places.

pub const LISTS: &[&[super::NamedOp]] = &[];
