//! One descriptor for each op, the registries that find them, and the executor.

#![forbid(unsafe_code)]

mod call;
mod complex;
pub mod constant;
pub mod coordinates;
pub mod elementwise;
pub mod ensemble;
mod executor;
mod family;
pub mod inspect;
pub mod named;
pub mod numbered;
pub mod operators;
pub mod random;
pub mod reduction;
pub mod registry;
pub mod sort;
pub mod steps;
pub mod tads;

pub use call::{Call, Outlines, dense_like, outline, outline_of, outlines};
pub use executor::{Operation, Outputs, execute, output_shapes};
pub use family::{Extras, Family, Signature};
