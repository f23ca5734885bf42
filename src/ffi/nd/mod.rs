//! The `nd_` array API. The header lists the modules' functions in this order.

pub mod status;

pub mod library;

pub mod array;

pub mod view;

pub mod print;

pub mod exec;

pub mod file;
