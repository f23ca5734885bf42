//! Ops on images and bounding boxes.

pub const LISTS: &[&[super::NamedOp]] = &[];
