//! The layers that slide a window over images.

pub mod columns;
pub mod convolution;
pub mod dilation;
pub mod filter;
pub mod geometry;
pub mod layer;
pub mod pooling;
pub mod pooling_plan;
pub mod upsampling;
