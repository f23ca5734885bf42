//! Elementwise ops, and their gradients.

pub mod binary_gradients;
pub mod conversion;
pub mod functions;
pub mod map;
pub mod merge;
pub mod quantise;

pub const LISTS: &[&[&super::Declaration]] = &[conversion::ALL, functions::ALL, map::ALL, merge::ALL, quantise::ALL];
