//! Ops that make arrays from a few numbers.

pub mod constant;
pub mod indicator;
pub mod sequence;

pub const LISTS: &[&[&super::Declaration]] = &[constant::ALL, indicator::ALL, sequence::ALL];
