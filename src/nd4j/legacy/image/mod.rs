//! Ops on images. Unless an op says otherwise, the axes are examples, rows, columns and channels.

pub mod boxes;
pub mod colour;
pub mod crop;
mod filter;
pub mod patches;
pub mod resize;
