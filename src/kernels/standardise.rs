//! Brings one slice to mean 0 and deviation 1. A constant slice gives 0, and one with NaN or an infinity NaN.
//! `epsilon` is added to the variance.

use super::rescaled::{self, is_sound};
use super::sum::{deviations, sums};
use crate::math::Float;
use crate::simd::{Simd, dispatch};

/// The moments of a slice, whose element `x` stands for `(x * shrink - mean) * scale`.
#[derive(Clone, Copy)]
struct Moments {
    /// 1, unless the squares of the elements themselves would overflow or underflow.
    shrink: f64,
    mean: f64,
    /// The reciprocal of the population's deviation, or 0 if there is none.
    scale: f64,
}

impl Moments {
    #[inline(always)]
    fn of<S: Simd, T: Float>(simd: S, x: &[T], epsilon: f64) -> Self {
        // Measured from the first element, a constant slice has exactly no deviation.
        let (count, origin) = (x.len() as f64, x[0].cast::<f64>());
        let [unit, mean, squares] = if size_of::<T>() < size_of::<f64>() {
            // The digits that cancel are digits that `T` does not have.
            let [sum, squares] = sums(simd, x, x, |x, _| deviations(x, origin));
            [1.0, origin + sum / count, squares - sum * sum / count]
        } else {
            let mean = origin + sums(simd, x, x, |x, _| [x - origin])[0] / count;
            let [squares] = sums(simd, x, x, |x, _| [(x - mean) * (x - mean)]);
            if is_sound(squares + count * epsilon) { [1.0, mean, squares] } else { rescaled::moments(x) }
        };
        let squares = squares + count * epsilon / unit / unit;
        Self { shrink: unit.recip(), mean, scale: if squares == 0.0 { 0.0 } else { (count / squares).sqrt() } }
    }

    #[inline(always)]
    fn standardised(self, x: f64) -> f64 {
        (x * self.shrink - self.mean) * self.scale
    }

    /// [`standardised`](Self::standardised) in `T`, unless the moments are too extreme for that.
    #[inline(always)]
    fn in_own_type<T: Float>(self) -> Option<impl Fn(T) -> T> {
        // The mean is subtracted in two parts, so it loses no digit.
        let (high, factor) = (T::of(self.mean), T::of(self.scale));
        let low = T::of(self.mean - high.cast::<f64>());
        (self.shrink == 1.0 && (1e-25..1e25).contains(&self.scale)).then_some(
            #[inline(always)]
            move |x: T| (x - high - low) * factor,
        )
    }
}

/// Standardises `values`, which is not empty.
pub fn standardise<T: Float>(values: &mut [T], epsilon: f64) {
    dispatch!(simd => {
        let moments = Moments::of(simd, values, epsilon);
        let quick = moments.in_own_type::<T>();
        for value in values.iter_mut() {
            *value = match &quick {
                Some(quick) => quick(*value),
                None => T::of(moments.standardised(value.cast())),
            };
        }
    });
}

/// Sets each slice of `y` to that of `x`, standardised, times `gain` plus `bias`. Those two are one slice long.
pub fn standardise_affine<T: Float>(x: &[T], gain: &[T], bias: &[T], epsilon: f64, y: &mut [T]) {
    dispatch!(simd => {
        for (x, y) in x.chunks_exact(gain.len()).zip(y.chunks_exact_mut(gain.len())) {
            let moments = Moments::of(simd, x, epsilon);
            let elements = y.iter_mut().zip(x).zip(gain.iter().zip(bias));
            if let Some(quick) = moments.in_own_type::<T>() {
                for ((y, &x), (&gain, &bias)) in elements {
                    *y = quick(x) * gain + bias;
                }
            } else {
                for ((y, &x), (&gain, &bias)) in elements {
                    *y = T::of(moments.standardised(x.cast())) * gain + bias;
                }
            }
        }
    });
}

/// Turns `gradient` from that of the standardised `x`, which is not empty, into that of `x`.
pub fn standardise_gradient<T: Float>(x: &[T], epsilon: f64, gradient: &mut [T]) {
    dispatch!(simd => {
        let (Moments { shrink, mean, scale }, count) = (Moments::of(simd, x, epsilon), x.len() as f64);
        // As a constant, this costs the narrower type nothing.
        let shrink = T::choose(1.0, shrink);
        let [total, moment] = sums(simd, x, gradient, |x, dy| [dy, dy * (x * shrink - mean)]);
        let (mean_dy, slope) = (total / count, moment / count * scale * scale);
        for (dy, x) in gradient.iter_mut().zip(x) {
            *dy = T::of(scale * (dy.cast::<f64>() - mean_dy - slope * (x.cast::<f64>() * shrink - mean)) * shrink);
        }
    });
}
