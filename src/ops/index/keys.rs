//! Integers that order as the elements of an array do. Both zeros are one key, as are all NaNs, which are the greatest.

use super::rows::locate;
use crate::array::Array;
use crate::buffer::reserved;
use crate::dtype::{DType, Element, refused};
use crate::error::Result;
use crate::iter::{self, Slices};
use crate::layout::Span;

/// The most keys that [`scan`] holds at once.
const BLOCK: usize = 1 << 15;

/// The key of each element, in row-major order.
pub fn keys(array: &Array) -> Result<Vec<u64>> {
    const SIGN: u64 = 1 << 63;
    fn of_float(value: f64) -> u64 {
        let bits = (value + 0.0).to_bits();
        if value.is_nan() { u64::MAX } else { bits ^ ((bits as i64 >> 63) as u64 | SIGN) }
    }
    fn mapped<T: Element>(array: &Array, key: impl Fn(T) -> u64 + Sync) -> Result<Vec<u64>> {
        let mut keys = reserved(array.len())?;
        iter::read(array, |values: &[T]| {
            keys.extend(values.iter().map(|&value| key(value)));
            Ok(keys)
        })
    }
    match array.dtype() {
        DType::F64 => mapped(array, of_float),
        DType::U64 => iter::to_vec(array),
        dtype if dtype.is_float() => mapped(array, |value: f32| of_float(value.into())),
        dtype if dtype.is_real() => mapped(array, |value: i64| value as u64 ^ SIGN),
        dtype => Err(refused(dtype)),
    }
}

/// Walks the rows along the last axis of `x` in row-major order, a block at a time: whole rows, or a part of a long
/// one. `visit` gets the row and the column of the block's first key, and the keys.
pub fn scan(x: &Array, mut visit: impl FnMut(usize, usize, &[u64]) -> Result<()>) -> Result<()> {
    if x.is_empty() {
        return Ok(());
    }
    let (last, width) = (x.rank() - 1, x.shape()[x.rank() - 1]);
    if x.len() <= BLOCK {
        return visit(0, 0, &keys(x)?);
    }
    let (rows, height) = (x.len() / width, (BLOCK / width).max(1));
    for top in (0..rows).step_by(height) {
        for left in (0..width).step_by(BLOCK) {
            let mut offsets: Vec<i64> = (top..rows.min(top + height)).map(|row| row as i64).collect();
            let band = x.sliced(last, Span::run(left, BLOCK.min(width - left)))?;
            let row = locate(&band, last, &mut offsets);
            let block = Array::unfilled(x.dtype(), &[offsets.len(), row.len()])?;
            Slices::at_offsets(&band, row, &offsets)?.copy_to(&Slices::along(&block, 0)?)?;
            visit(top, left, &keys(&block)?)?;
        }
    }
    Ok(())
}
