//! Elementwise ops, and their gradients.

pub mod binary;
pub mod binary_gradients;
pub mod conversion;
pub mod merge;
pub mod quantise;
pub mod special;
pub mod unary;
