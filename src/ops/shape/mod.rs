//! Ops that move elements to new places. Most copy one view of their input, and a gradient takes the same view of its
//! output.

pub mod blocks;
pub mod diagonal;
pub mod join;
pub mod pad;
pub mod rearrange;
pub mod replicate;
pub mod split;
pub mod triangle;

use super::{Declaration, Outlines};
use crate::array::Array;
use crate::dtype::DType;
use crate::error::Result;
use crate::layout::{Layout, Order};

pub const LISTS: &[&[&Declaration]] =
    &[blocks::ALL, diagonal::ALL, join::ALL, pad::ALL, rearrange::ALL, replicate::ALL, split::ALL, triangle::ALL];

/// The shape of `array`. One with neither axes nor an element counts as an empty vector.
pub fn sizes_of(array: &Array) -> &[usize] {
    if array.layout().is_nothing() { &[0] } else { array.shape() }
}

/// The outlines of vectors with these dtypes and lengths.
pub fn vectors(each: impl IntoIterator<Item = (DType, usize)>) -> Result<Outlines> {
    each.into_iter().map(|(dtype, len)| Ok(Array::outline(dtype, Layout::dense(&[len], Order::C)?))).collect()
}
