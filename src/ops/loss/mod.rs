//! Losses and their gradients.

pub mod ctc;
pub mod pointwise;
pub mod softmax;
mod terms;
pub mod vectors;
pub mod weighted;

pub const LISTS: &[&[&super::Declaration]] = &[ctc::ALL, pointwise::ALL, softmax::ALL, vectors::ALL, weighted::ALL];
