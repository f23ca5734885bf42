#![doc = include_str!("../docs/rust.md")]

// The modules are layers, listed here from the bottom up. Each imports only from those before it;
// `docs/architecture.md` explains them and `tests/layers.rs` enforces the order. The hidden ones are public for the
// tests and the fuzz targets, and are no API.

mod sync;

#[doc(hidden)]
pub mod error;

#[doc(hidden)]
pub mod dtype;

#[doc(hidden)]
pub mod os;

#[doc(hidden)]
pub mod stats;

#[doc(hidden)]
pub mod layout;

#[doc(hidden)]
pub mod buffer;

#[doc(hidden)]
pub mod array;

#[doc(hidden)]
pub mod runtime;

#[doc(hidden)]
pub mod simd;

#[doc(hidden)]
pub mod math;

#[doc(hidden)]
pub mod iter;

#[doc(hidden)]
pub mod kernels;

#[doc(hidden)]
pub mod ops;

#[doc(hidden)]
pub mod io;

#[doc(hidden)]
pub mod graph;

#[doc(hidden)]
pub mod nd4j;

#[doc(hidden)]
pub mod onnx;

#[doc(hidden)]
pub mod models;

#[doc(hidden)]
pub mod ffi;

mod api;

pub use api::functions::*;
pub use api::{AxisList, Model, NdArray, Op, Operand, Value, load_all, op_names, run, save_npz, set_threads};
#[doc(inline)]
pub use dtype::{Complex, DType, bf16, f16};
#[doc(inline)]
pub use error::{Error, ErrorKind, Result};
#[doc(inline)]
pub use graph::{Port, Report, Size};
