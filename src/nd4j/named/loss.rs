//! Losses and their gradients.

pub const LISTS: &[&[super::NamedOp]] = &[];
