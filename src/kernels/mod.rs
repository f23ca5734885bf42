//! Loops over slices. A kernel knows its arithmetic and nothing of views, checks or names.

pub mod blas;
pub mod fold;
pub mod map;
pub mod matmul;
pub mod sort;
