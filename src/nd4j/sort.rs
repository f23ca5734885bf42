//! Sorting in place, as ND4J does it.

use crate::array::Array;
use crate::buffer::reserved;
use crate::dtype::DType;
use crate::error::Result;
use crate::iter;
use crate::kernels::sort::Ranking;
use crate::layout::{Axes, Order};
use crate::ops::{index, real};

/// Sorts each slice of `array` that spans `axes`, as one sequence: in memory order if the slice is dense and
/// column-major, else in row-major order. NaN counts as the greatest value.
pub fn sort(array: &Array, axes: Axes, descending: bool) -> Result<()> {
    real(array)?;
    let slice = array.layout().pick(axes.iter());
    let rank = array.rank();
    let (array, axes) = match slice.is_dense(Order::F) && !slice.is_dense(Order::C) {
        true => (&array.transposed(), Axes::matching(rank, |axis| axes.contains(rank - 1 - axis))),
        false => (array, axes),
    };
    index::sort::sort(array, array, axes, Ranking::new(array.dtype(), descending))
}

/// Sorts the rows of the int64 matrix `coordinates`, and moves the elements of the vector `values` with them.
/// Equal rows keep their order.
pub fn sort_by_coordinates(coordinates: &Array, values: &Array) -> Result<()> {
    let mut order = reserved(values.len())?;
    order.extend(0..values.len() as i64);
    let rank = coordinates.shape()[1];
    iter::read(coordinates, |rows: &[i64]| {
        order.sort_unstable_by_key(|&row| (&rows[row as usize * rank..][..rank], row));
        Ok(())
    })?;
    let sorted = Array::unfilled(DType::I64, coordinates.shape())?;
    iter::gather(coordinates, 0, &order, &sorted)?;
    iter::gather(values, 0, &order, values)?;
    iter::copy(&sorted, coordinates)
}
