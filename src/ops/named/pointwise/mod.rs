//! Elementwise ops beyond the arithmetic of two arrays.

pub mod binary_gradients;
pub mod conversion;
pub mod merge;
pub mod unary;
