//! An n-dimensional array engine with a C ABI that does the job of ND4J's native layer.
//!
//! The modules are layers, listed here from the bottom up. Each imports only from those before it;
//! `docs/architecture.md` explains them and `tests/layers.rs` enforces the order.

pub mod error;

pub mod dtype;

pub mod os;

pub mod stats;

pub mod layout;

pub mod buffer;

pub mod array;

pub mod runtime;

pub mod simd;

pub mod math;

pub mod iter;

pub mod kernels;

pub mod ops;

pub mod io;

pub mod ffi;
