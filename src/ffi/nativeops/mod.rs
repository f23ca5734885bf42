//! ND4J's NativeOps, one file for each group of functions. The header lists them in this order.
//!
//! Parameters that only a GPU uses, and the `extraPointers` that carry nothing, are accepted and ignored.

mod error;

mod buffer;

mod memory;

mod shape;

mod constant;

mod tad;

mod npy;

mod npz;

mod convert;

mod array;

mod sort;

mod string;

mod exec_args;

mod exec_map;

mod exec_reduce;

mod context;

mod custom_op;

mod random;

mod env;

mod device;

mod graph;
