//! The safe Rust API. Its arrays never change, so threads may share them freely.

#![deny(unsafe_code)]

mod array;
mod call;
mod files;
#[rustfmt::skip]
pub mod functions;
mod model;
mod op;
mod operators;

pub use array::{NdArray, Value};
pub use call::{AxisList, Operand, run};
pub use files::{load_all, save_npz};
pub use model::Model;
pub use op::{Op, op_names};

use crate::error::Result;
use crate::runtime::settings;

/// Sets how many threads one op may use, for the whole process. Results do not depend on it.
///
/// ```
/// nativeops::set_threads(2)?;
/// assert!(nativeops::set_threads(0).is_err());
/// # nativeops::Result::Ok(())
/// ```
pub fn set_threads(threads: usize) -> Result<()> {
    settings::set_threads(threads.try_into().unwrap_or(i64::MAX))
}
