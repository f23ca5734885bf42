//! One descriptor for each op, the registries that find them, and the executor.

#![forbid(unsafe_code)]

mod call;
mod executor;
pub mod named;
pub mod registry;

pub use call::{Call, Outlines, outline};
pub use executor::{Operation, Outputs, execute, output_shapes};
