//! Ops on strings.

pub const LISTS: &[&[super::NamedOp]] = &[];
