//! Separable resampling of images: each result is a weighted sum of rows, and then of pixels within that row.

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

/// Resamples row-major images of `[height, width, depth]` along their first two axes.
pub fn resample<T: Float>(
    images: &[T],
    [height, width, depth]: [usize; 3],
    [down, across]: &[Taps<T>; 2],
    results: &mut [T],
) -> Result<()> {
    let (line, result_line) = (width * depth, across.count() * depth);
    let cost = line * down.taps.len().div_ceil(down.count()) + 4 * depth * across.taps.len();
    runtime::split_mut(results, result_line, cost, |first, results| {
        let mut blended = filled(T::ZERO, line)?;
        dispatch!(_simd => for (result, number) in results.chunks_exact_mut(result_line).zip(first..) {
            blend(&images[number / down.count() * height * line..], down.of(number % down.count()), &mut blended);
            match depth {
                1 => blend_pixels::<T, 1>(&blended, across, result),
                3 => blend_pixels::<T, 3>(&blended, across, result),
                4 => blend_pixels::<T, 4>(&blended, across, result),
                _ => for (column, pixel) in result.chunks_exact_mut(depth).enumerate() {
                    blend(&blended, across.of(column), pixel);
                },
            }
        });
        Ok(())
    })
}

/// Sets `sum` to the weighted sum of runs of its length.
#[inline(always)]
fn blend<T: Float>(runs: &[T], taps: &[(usize, T)], sum: &mut [T]) {
    sum.fill(T::ZERO);
    for &(index, weight) in taps {
        let run = &runs[index * sum.len()..][..sum.len()];
        sum.iter_mut().zip(run).for_each(|(sum, &value)| *sum = *sum + weight * value);
    }
}

/// [`blend`] for each pixel of a row, with the channels in registers.
#[inline(always)]
fn blend_pixels<T: Float, const DEPTH: usize>(row: &[T], across: &Taps<T>, result: &mut [T]) {
    for (column, pixel) in result.as_chunks_mut::<DEPTH>().0.iter_mut().enumerate() {
        let mut sum = [T::ZERO; DEPTH];
        blend(row, across.of(column), &mut sum);
        *pixel = sum;
    }
}
