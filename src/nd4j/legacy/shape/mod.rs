//! Ops that move data without computing on it, and ops that describe a shape. Most copy one view of their input, and a
//! gradient takes the same view of its output.

pub mod blocks;
pub mod join;
pub mod measure;
pub mod pad;
pub mod rearrange;
pub mod replicate;
pub mod reshape;
pub mod split;
