//! BLAS on strided views. Each routine is written once, generic over the [`Field`].

mod field;
mod gemm;
mod stack;
mod view;

pub use field::{Field, Real};
pub use gemm::{cost, for_each_product, gemm};
pub use stack::Stack;
pub use view::{Matrix, Vector};
