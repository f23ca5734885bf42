//! Sorting in place.

use crate::array::Array;
use crate::buffer::reserved;
use crate::dtype::{DType, refused};
use crate::error::Result;
use crate::iter;
use crate::kernels::sort::{COST, Key, Ranking};
use crate::layout::{Axes, Order};

/// Sorts each slice of `array` that spans `axes`, as one sequence: in memory order if the slice is dense and
/// column-major, else in row-major order. NaN counts as the greatest value.
pub fn sort(array: &Array, axes: Axes, descending: bool) -> Result<()> {
    if !array.dtype().is_real() {
        return Err(refused(array.dtype()));
    }
    if array.is_empty() {
        return Ok(());
    }
    let (rank, slice) = (array.rank(), array.slice_along(axes, 0)?);
    let (array, axes) = match slice.layout().is_dense(Order::F) && !slice.layout().is_dense(Order::C) {
        true => (array.transposed(), Axes::matching(rank, |axis| axes.contains(rank - 1 - axis))),
        false => (array.clone(), axes),
    };
    let ranking = Ranking::new(array.dtype(), descending);
    match array.dtype().width() {
        1 => sort_as::<u8>(&array, axes, ranking),
        2 => sort_as::<u16>(&array, axes, ranking),
        4 => sort_as::<u32>(&array, axes, ranking),
        _ => sort_as::<u64>(&array, axes, ranking),
    }
}

fn sort_as<K: Key>(array: &Array, axes: Axes, ranking: Ranking) -> Result<()> {
    let (bits, alone) = (array.reinterpreted(K::DTYPE)?, axes.others().count(array.shape()) == 1);
    iter::transform_slices(&bits, &bits, axes, COST, |slice: &mut [K]| ranking.sort(slice, alone))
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
