//! Ops that pick, place, group or count by index. Every index is checked before anything is written.

pub const LISTS: &[&[&super::Declaration]] = &[];
