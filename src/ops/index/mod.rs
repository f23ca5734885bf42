//! Ops that pick, place, group or count by index. Every index is checked before anything is written.

pub mod gather;
pub mod histogram;
pub mod keys;
pub mod mask;
pub mod partition;
pub mod ranking;
pub mod rows;
pub mod scatter;
pub mod segment;
pub mod slice;
pub mod sort;
pub mod unique;

pub const LISTS: &[&[&super::Declaration]] = &[
    gather::ALL,
    histogram::ALL,
    mask::ALL,
    partition::ALL,
    ranking::ALL,
    scatter::ALL,
    segment::ALL,
    slice::ALL,
    sort::ALL,
    unique::ALL,
];
