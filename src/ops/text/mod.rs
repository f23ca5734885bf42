//! Ops on strings and on sequences of labels.

pub mod decode;
pub mod split;

pub const LISTS: &[&[&super::Declaration]] = &[decode::ALL, split::ALL];
