//! Brings one slice to mean 0 and deviation 1. Where that is undefined, as for a constant slice, results are 0.

use super::sum::sums;
use crate::math::Float;
use crate::simd::{Simd, dispatch};

/// The mean, and the reciprocal of the population's deviation.
#[inline(always)]
fn moments<S: Simd, T: Float>(simd: S, x: &[T]) -> [f64; 2] {
    // Measured from the first element, a constant slice has exactly no deviation.
    let (count, origin) = (x.len() as f64, x[0].cast::<f64>());
    let mean = origin + sums(simd, x, x, |x, _| [x - origin])[0] / count;
    let [squares] = sums(simd, x, x, |x, _| [(x - mean) * (x - mean)]);
    [mean, (count / squares).sqrt()]
}

#[inline(always)]
fn defined<T: Float>(value: f64) -> T {
    if value.is_nan() { T::ZERO } else { T::of(value) }
}

/// Standardises `values`, which is not empty.
pub fn standardise<T: Float>(values: &mut [T]) {
    dispatch!(simd => {
        let [mean, scale] = moments(simd, values);
        for value in values.iter_mut() {
            *value = defined((value.cast::<f64>() - mean) * scale);
        }
    });
}

/// Turns `gradient` from that of the standardised `x`, which is not empty, into that of `x`.
pub fn standardise_gradient<T: Float>(x: &[T], gradient: &mut [T]) {
    dispatch!(simd => {
        let ([mean, scale], count) = (moments(simd, x), x.len() as f64);
        let [total, moment] = sums(simd, x, gradient, |x, dy| [dy, dy * (x - mean)]);
        let (mean_dy, slope) = (total / count, moment / count * scale * scale);
        for (dy, x) in gradient.iter_mut().zip(x) {
            *dy = defined(scale * (dy.cast::<f64>() - mean_dy - slope * (x.cast::<f64>() - mean)));
        }
    });
}
