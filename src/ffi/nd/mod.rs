//! The `nd_` array API. The header lists the modules' functions in this order.

pub mod status;

pub mod library;

pub mod array;

pub mod view;

pub mod print;

pub mod call;

pub mod exec;

pub mod file;

pub mod model;

pub mod exchange;

pub mod packed;

pub mod blas;

// rustfmt would give each of their many parameters a line of its own.
#[rustfmt::skip]
pub mod cblas1;

#[rustfmt::skip]
pub mod cblas2;

#[rustfmt::skip]
pub mod cblas3;

#[rustfmt::skip]
pub mod lapacke;
