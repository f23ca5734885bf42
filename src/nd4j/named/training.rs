//! Updaters, embeddings and the compression of gradients.

pub const LISTS: &[&[super::NamedOp]] = &[];
