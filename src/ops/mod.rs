//! One descriptor for each op, the registries that find them, and the executor.

#![forbid(unsafe_code)]

mod call;
pub mod constant;
pub mod coordinates;
mod executor;
pub mod inspect;
pub mod named;
pub mod registry;
pub mod sort;

pub use call::{Call, Outlines, outline};
pub use executor::{Operation, Outputs, execute, output_shapes};
