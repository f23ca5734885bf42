//! Maps and sums in which each channel of an array has its own constants.

use super::sum::sums;
use crate::buffer::reserved;
use crate::error::Result;
use crate::math::Float;
use crate::runtime;
use crate::simd::dispatch;

/// A row-major array seen as `[anything, channel, inner]`.
#[derive(Clone, Copy, Debug)]
pub struct Channels {
    /// The number of channels.
    pub count: usize,
    /// How many neighbouring elements belong to one channel.
    pub inner: usize,
}

impl Channels {
    /// A value for each channel.
    pub fn each<T: Float>(self, value: impl Fn(usize) -> f64) -> Result<Vec<T>> {
        let mut values = reserved(self.count)?;
        values.extend((0..self.count).map(|channel| T::of(value(channel))));
        Ok(values)
    }

    /// Sets each element of `output` to `formula` of those of `inputs` and of its channel's `constants`.
    pub fn map<T: Float, const N: usize, const K: usize>(
        self,
        inputs: [&[T]; N],
        constants: [&[T]; K],
        output: &mut [T],
        formula: impl Fn([T; N], [T; K]) -> T + Sync,
    ) -> Result<()> {
        // A run is one channel, or all of them if each has a single element.
        let run = if self.inner == 1 { self.count } else { self.inner };
        runtime::split_mut(output, run, run * (N + 1), |first, output| {
            dispatch!(_simd => for (number, output) in (first..).zip(output.chunks_mut(run)) {
                let inputs = parts(inputs, number * run, output.len());
                if self.inner == 1 {
                    let constants = parts(constants, 0, output.len());
                    for (i, output) in output.iter_mut().enumerate() {
                        *output = formula(at(inputs, i), at(constants, i));
                    }
                } else {
                    let constants = at(constants, number % self.count);
                    for (i, output) in output.iter_mut().enumerate() {
                        *output = formula(at(inputs, i), constants);
                    }
                }
            });
            Ok(())
        })
    }

    /// Sets `totals` to each channel's sums of `terms` of an element of `x`, one of `y`, and its `constants`.
    pub fn sum<T: Float, const K: usize>(
        self,
        [x, y]: [&[T]; 2],
        constants: &[f64],
        totals: &mut [[f64; K]],
        terms: impl Fn(f64, f64, f64) -> [f64; K] + Sync,
    ) -> Result<()> {
        totals.fill([0.0; K]);
        if x.is_empty() {
            return Ok(());
        }
        let (inner, period) = (self.inner, self.count * self.inner);
        let add = |totals: &mut [f64; K], terms: [f64; K]| (0..K).for_each(|k| totals[k] += terms[k]);
        runtime::split_mut(totals, 1, 2 * K * x.len() / self.count, |first, totals| {
            dispatch!(simd => for (x, y) in x.chunks(period).zip(y.chunks(period)) {
                let (x, y) = (&x[first * inner..], &y[first * inner..]);
                let channels = totals.iter_mut().zip(&constants[first..]);
                if inner == 1 {
                    for ((totals, &constant), (x, y)) in channels.zip(x.iter().zip(y)) {
                        add(totals, terms(x.cast(), y.cast(), constant));
                    }
                } else {
                    for ((totals, &constant), (x, y)) in channels.zip(x.chunks(inner).zip(y.chunks(inner))) {
                        add(totals, sums(simd, x, y, |x, y| terms(x, y, constant)));
                    }
                }
            });
            Ok(())
        })
    }
}

/// The same part of each slice. `array::map` would be a call, which hides the lengths from the vectoriser.
#[inline(always)]
fn parts<T, const N: usize>(mut slices: [&[T]; N], start: usize, len: usize) -> [&[T]; N] {
    for slice in &mut slices {
        *slice = &slice[start..][..len];
    }
    slices
}

/// Element `index` of each slice.
#[inline(always)]
fn at<T: Float, const N: usize>(slices: [&[T]; N], index: usize) -> [T; N] {
    let mut values = [T::ZERO; N];
    for k in 0..N {
        values[k] = slices[k][index];
    }
    values
}
