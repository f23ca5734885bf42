//! Random ops. Each is a function of its inputs and its seed.

pub mod distributions;
pub mod dropout;
pub mod selection;

use crate::error::{Result, ensure};
use crate::layout::{self, Dims, MAX_RANK};

pub const LISTS: &[&[&super::Declaration]] = &[distributions::ALL, dropout::ALL, selection::ALL];

/// The shape that a parameter lists.
fn listed_shape(sizes: &[i64]) -> Result<Dims> {
    ensure!(sizes.len() <= MAX_RANK, Shape, "rank {} is above the limit of {MAX_RANK}", sizes.len());
    layout::sizes(sizes)
}
