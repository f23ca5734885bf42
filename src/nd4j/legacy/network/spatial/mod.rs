//! The layers that slide a window over images.

mod arguments;
pub mod columns;
pub mod convolution;
pub mod dilation;
mod filter;
mod layer;
pub mod pooling;
pub mod upsampling;
