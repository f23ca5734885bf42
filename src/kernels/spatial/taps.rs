//! Folds the taps of many neighbouring windows at once, in registers.

use crate::math::{Float, Number};
use crate::simd::{Simd, dispatch};

/// Sets each of `results` to `step` folded, from `start`, over the taps. Each is the offset of a value from the
/// result's own index, and something that `step` gets with that value.
#[inline(always)]
pub fn fold<T: Number, W: Copy>(
    values: &[T],
    taps: impl Iterator<Item = (usize, W)> + Clone,
    results: &mut [T],
    start: T,
    step: impl Fn(T, T, W) -> T,
) {
    /// The last block overlaps the one before it.
    #[inline(always)]
    fn blocks<T: Number, W: Copy, const N: usize>(
        values: &[T],
        taps: impl Iterator<Item = (usize, W)> + Clone,
        results: &mut [T],
        start: T,
        step: impl Fn(T, T, W) -> T,
    ) {
        let last = results.len() - N;
        for first in (0..results.len()).step_by(N).map(|first| first.min(last)) {
            let (mut block, values) = ([start; N], &values[first..]);
            for (tap, weight) in taps.clone() {
                for (result, &value) in block.iter_mut().zip(&values[tap..][..N]) {
                    *result = step(*result, value, weight);
                }
            }
            results[first..][..N].copy_from_slice(&block);
        }
    }
    match results.len() {
        64.. => blocks::<T, W, 64>(values, taps, results, start, step),
        8.. => blocks::<T, W, 8>(values, taps, results, start, step),
        _ => blocks::<T, W, 1>(values, taps, results, start, step),
    }
}

/// Sets each of `sums` to the sum of the `weights` times the values that lie `taps` after its own index.
pub fn correlate<T: Float>(values: &[T], taps: &[usize], weights: &[T], sums: &mut [T]) {
    #[inline(always)]
    fn run<S: Simd, T: Float>(_: S, values: &[T], taps: &[usize], weights: &[T], sums: &mut [T]) {
        let taps = taps.iter().copied().zip(weights.iter().copied());
        fold(
            values,
            taps,
            sums,
            T::ZERO,
            #[inline(always)]
            |sum, value, weight| value.mul_add::<S>(weight, sum),
        );
    }
    dispatch!(simd => run(simd, values, taps, weights, sums));
}
