//! Ops that make arrays from a few numbers.

pub const LISTS: &[&[&super::Declaration]] = &[];
