//! Random ops.

pub const LISTS: &[&[&super::Declaration]] = &[];
