//! Ops that pick, place, group or count by index. Every index is checked before anything is written.

pub mod gather;
pub mod histogram;
mod keys;
pub mod partition;
pub mod ranking;
pub mod rows;
pub mod scatter;
pub mod segment;
pub mod slice;
pub mod unique;

pub use crate::iter::store;
