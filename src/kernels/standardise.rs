//! Brings one slice to mean 0 and deviation 1. Where that is undefined, as for a constant slice, results are 0.

use super::sum::{deviations, sums};
use crate::math::Float;
use crate::simd::{Simd, dispatch};

/// The mean, and the reciprocal of the population's deviation.
#[inline(always)]
fn moments<S: Simd, T: Float>(simd: S, x: &[T]) -> [f64; 2] {
    // Measured from the first element, a constant slice has exactly no deviation.
    let (count, origin) = (x.len() as f64, x[0].cast::<f64>());
    let (shift, squares) = if size_of::<T>() < size_of::<f64>() {
        // The digits that cancel are digits that `T` does not have.
        let [sum, squares] = sums(simd, x, x, |x, _| deviations(x, origin));
        (sum / count, squares - sum * sum / count)
    } else {
        let shift = sums(simd, x, x, |x, _| [x - origin])[0] / count;
        let mean = origin + shift;
        (shift, sums(simd, x, x, |x, _| [(x - mean) * (x - mean)])[0])
    };
    [origin + shift, (count / squares).sqrt()]
}

#[inline(always)]
fn defined<T: Float>(value: f64) -> T {
    if value.is_nan() { T::ZERO } else { T::of(value) }
}

/// The function that standardises an element, unless the moments are too extreme for it to compute in `T`.
#[inline(always)]
fn in_own_type<T: Float>([mean, scale]: [f64; 2]) -> Option<impl Fn(T) -> T> {
    // The mean is subtracted in two parts, so it loses no digit.
    let (high, factor) = (T::of(mean), T::of(scale));
    let low = T::of(mean - high.cast::<f64>());
    (1e-25..1e25).contains(&scale).then_some(
        #[inline(always)]
        move |x: T| (x - high - low) * factor,
    )
}

/// Standardises `values`, which is not empty.
pub fn standardise<T: Float>(values: &mut [T]) {
    dispatch!(simd => {
        let [mean, scale] = moments(simd, values);
        let quick = in_own_type::<T>([mean, scale]);
        for value in values.iter_mut() {
            *value = match &quick {
                Some(quick) => quick(*value),
                None => defined((value.cast::<f64>() - mean) * scale),
            };
        }
    });
}

/// Sets each slice of `y` to that of `x`, standardised, times `gain` plus `bias`. Those two are one slice long.
pub fn standardise_affine<T: Float>(x: &[T], gain: &[T], bias: &[T], y: &mut [T]) {
    dispatch!(simd => {
        for (x, y) in x.chunks_exact(gain.len()).zip(y.chunks_exact_mut(gain.len())) {
            let [mean, scale] = moments(simd, x);
            let elements = y.iter_mut().zip(x).zip(gain.iter().zip(bias));
            if let Some(quick) = in_own_type::<T>([mean, scale]) {
                for ((y, &x), (&gain, &bias)) in elements {
                    *y = quick(x) * gain + bias;
                }
            } else {
                for ((y, &x), (&gain, &bias)) in elements {
                    *y = defined::<T>((x.cast::<f64>() - mean) * scale) * gain + bias;
                }
            }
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
