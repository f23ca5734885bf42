//! Ops that make an array from a few numbers.

pub mod constant;
pub mod indicator;
pub mod sequence;
