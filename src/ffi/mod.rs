//! The C surface. An export translates its arguments, calls safe Rust and reports; it holds no logic of its own.
//! Its doc comment becomes its entry in `include/nativeops.h`.
//!
//! Every export that takes a pointer has the same safety contract, stated once at the top of the header: the
//! pointer is null, or valid for what the function's entry says.

#![expect(non_camel_case_types, reason = "the names are C's")]

mod blas;
mod dlpack;
mod guard;
pub mod handles;
mod lists;
#[cfg(feature = "nativeops")]
mod nativeops;
pub mod nd;
mod pointers;

#[cfg(test)]
mod header_check;
