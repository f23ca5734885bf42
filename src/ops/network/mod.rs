//! Layers of networks, and their gradients.

pub const LISTS: &[&[&super::Declaration]] = &[];
