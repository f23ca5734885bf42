//! Linear algebra. Most ops take stacks of matrices, which lie in the last two axes.

pub const LISTS: &[&[&super::Declaration]] = &[];
