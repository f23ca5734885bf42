//! Losses and their gradients.

pub mod ctc;
pub mod pointwise;
pub mod softmax;
pub mod vectors;
mod weighted;
