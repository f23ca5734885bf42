//! Loops over slices. A kernel knows its arithmetic and nothing of views, checks or names.

pub mod beam;
pub mod bitmap;
pub mod blas;
pub mod channels;
pub mod colour;
pub mod complex;
pub mod count;
pub mod decompose;
pub mod embedding;
pub mod extreme;
pub mod fold;
pub mod lapack;
pub mod map;
pub mod matmul;
pub mod narrow;
pub mod random;
pub mod resample;
pub mod rows;
pub mod scan;
pub mod softmax;
pub mod sort;
pub mod spatial;
pub mod standardise;
pub mod sum;
pub mod threshold;
pub mod vectors;
