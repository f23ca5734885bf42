//! The steps of Barnes-Hut t-SNE and of nearest-neighbour trees.

pub const LISTS: &[&[super::NamedOp]] = &[];
