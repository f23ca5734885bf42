//! Random ops.

pub const LISTS: &[&[super::NamedOp]] = &[];
