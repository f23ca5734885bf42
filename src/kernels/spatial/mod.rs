//! Convolution, pooling and their kin: everything that slides a window over images.
//!
//! Images are arrays of rank 5, `[image, channel, depth, height, width]`, with any strides; fewer spatial axes are
//! axes of size 1. Every kernel first copies planes into a [`Frame`](frame::Frame), where padding, stride and dilation
//! have turned into plain offsets.

pub mod columns;
pub mod convolution;
pub mod depthwise;
mod frame;
mod patches;
mod planes;
pub mod pointwise;
pub mod pooling;
mod taps;
pub mod upsampling;
mod weight_gradient;
mod window;
mod winograd;

pub use weight_gradient::weight_gradient;
pub use window::{Padding, Slide, Window, Windows};
