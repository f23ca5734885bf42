//! Resampling along one axis: each result is a weighted sum of a few indices of it.

use crate::buffer::{filled, reserved};
use crate::error::Result;
use crate::math::Float;
use crate::runtime;
use crate::simd::dispatch;

/// For each index of a resampled axis, the indices that it is made from and their weights.
pub struct Taps<T> {
    taps: Vec<(usize, T)>,
    /// Where the taps of each index start, and where the last end.
    starts: Vec<usize>,
}

impl<T: Float> Taps<T> {
    /// `each` gives at most `most` taps for an index below `count`. Their weights are scaled to a sum of 1, and
    /// those of 0 are dropped, so that an infinity spreads no further than it must.
    pub fn new<I>(count: usize, most: usize, each: impl Fn(usize) -> I) -> Result<Self>
    where
        I: Iterator<Item = (usize, f64)> + Clone,
    {
        let (mut taps, mut starts) = (reserved(count.saturating_mul(most))?, reserved(count + 1)?);
        starts.push(0);
        for index in 0..count {
            let own = each(index).filter(|&(_, weight)| weight != 0.0);
            let total: f64 = own.clone().map(|(_, weight)| weight).sum();
            taps.extend(own.map(|(source, weight)| (source, T::of(weight / total))));
            starts.push(taps.len());
        }
        Ok(Self { taps, starts })
    }

    fn count(&self) -> usize {
        self.starts.len() - 1
    }

    #[inline(always)]
    fn of(&self, index: usize) -> &[(usize, T)] {
        &self.taps[self.starts[index]..self.starts[index + 1]]
    }
}

/// Resamples the middle axis of row-major `values` of shape `[any, size, depth]`.
pub fn resample<T: Float>(values: &[T], [size, depth]: [usize; 2], taps: &Taps<T>, results: &mut [T]) -> Result<()> {
    let (line, count) = (size * depth, taps.count());
    let each_line: fn(&[T], &Taps<T>, &mut [T]) = match depth {
        1 => blend_pixels::<T, 1, 1>,
        3 => blend_pixels::<T, 3, 4>,
        4 => blend_pixels::<T, 4, 4>,
        _ => {
            return runtime::split_mut(results, depth, depth * taps.taps.len().div_ceil(count), |first, results| {
                dispatch!(_simd => for (number, result) in results.chunks_exact_mut(depth).enumerate() {
                    blend(&values[(first + number) / count * line..], taps.of((first + number) % count), result);
                });
                Ok(())
            });
        }
    };
    runtime::split_mut(results, count * depth, 8 * taps.taps.len(), |first, results| {
        let mut padded = filled(T::ZERO, line + 1)?;
        for (result, values) in results.chunks_exact_mut(count * depth).zip(values[first * line..].chunks(line)) {
            padded[..line].copy_from_slice(values);
            each_line(&padded, taps, result);
        }
        Ok(())
    })
}

/// Sets `sum` to the weighted sum of runs of its length.
#[inline(always)]
fn blend<T: Float>(runs: &[T], taps: &[(usize, T)], sum: &mut [T]) {
    let len = sum.len();
    sum.fill(T::ZERO);
    for &(index, weight) in taps {
        let run = &runs[index * len..][..len];
        for k in 0..len {
            sum[k] = sum[k] + weight * run[k];
        }
    }
}

/// [`blend`] for each pixel of a row, with its channels in one register. That has `LANES` values, so `row` has that
/// many from its last pixel on.
fn blend_pixels<T: Float, const DEPTH: usize, const LANES: usize>(row: &[T], across: &Taps<T>, result: &mut [T]) {
    for (column, pixel) in result.as_chunks_mut::<DEPTH>().0.iter_mut().enumerate() {
        let mut sum = [T::ZERO; LANES];
        for &(index, weight) in across.of(column) {
            let channels = &row[index * DEPTH..][..LANES];
            for k in 0..LANES {
                sum[k] = sum[k] + weight * channels[k];
            }
        }
        pixel.copy_from_slice(&sum[..DEPTH]);
    }
}
