//! Ops on images.

pub mod crop;
