//! ND4J as a dialect: its op numbers, hashes, counts and positional arguments, and the forms that its Java sends.
//! All of them end in the typed ops below, which know nothing of them.

#![forbid(unsafe_code)]
#![allow(missing_docs, reason = "this is no API")]

mod call;
mod conditions;
pub mod constant;
pub mod coordinates;
pub mod dl4j;
pub mod ensemble;
pub mod inspect;
pub mod named;
pub mod numbered;
pub mod registry;
pub mod samediff;
pub mod sort;
pub mod tads;

pub use call::{Call, Positional, goal, ordered, typed};
