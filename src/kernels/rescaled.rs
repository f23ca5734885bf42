//! Norms and their kin for values whose powers overflow or underflow, though the result need not.
//!
//! The plain sums come first, under a [`Watched`] reduction. Only if that raises its alarm are the functions here run,
//! which divide by a unit near the greatest magnitude.

use std::sync::atomic::{AtomicBool, Ordering};

use super::extreme::Extreme;
use super::fold::Reduction;
use super::sum::sums;
use crate::iter::Tile;
use crate::math::{Cast, Float, Number};
use crate::simd::{self, Simd};

/// No power of a moderate value is above this, or below its reciprocal.
const MODERATE_POWER: f64 = 1e240;

/// Whether a sum of powers has neither overflowed, nor lost digits to underflow. Others can be added to it safely.
#[inline(always)]
pub fn is_sound(sum: f64) -> bool {
    (1e-250..=1e250).contains(&sum)
}

/// A reduction of powers that raises an alarm if they may have left the range of `f64`.
///
/// The elements are looked at only where a state is in doubt. Zeros, NaN and infinities raise no alarm.
pub struct Watched<'a, R, F> {
    reduction: R,
    is_sound: F,
    /// Magnitudes above this and below its reciprocal are extreme.
    bound: f64,
    alarm: &'a AtomicBool,
}

impl<'a, R: Reduction, F: Fn(&R::State) -> bool> Watched<'a, R, F> {
    /// Watches `reduction`, which raises its elements to `exponent`, and trusts the states that are `is_sound`.
    pub fn new(reduction: R, exponent: f64, is_sound: F, alarm: &'a AtomicBool) -> Self {
        let bound = if exponent == 2.0 { 1e120 } else { MODERATE_POWER.powf(exponent.abs().recip()) };
        Self { reduction, is_sound, bound, alarm }
    }

    #[inline(always)]
    fn inspect(&self, x: &[R::Input], y: &[R::Input]) {
        let (high, low) = (self.bound, self.bound.recip());
        let mut extreme = false;
        for values in [x, y].into_iter().take(if std::ptr::eq(x, y) { 1 } else { 2 }) {
            for value in values {
                let size = value.cast::<f64>().abs();
                extreme |= ((size > high) & (size < f64::INFINITY)) | ((size < low) & (size > 0.0));
            }
        }
        if extreme {
            self.alarm.store(true, Ordering::Relaxed);
        }
    }
}

impl<R: Reduction, F: Fn(&R::State) -> bool + Sync> Reduction for Watched<'_, R, F> {
    type Input = R::Input;
    type State = R::State;
    type Output = R::Output;

    fn cost(&self) -> usize {
        self.reduction.cost()
    }

    fn start(&self) -> R::State {
        self.reduction.start()
    }

    fn merge(&self, a: R::State, b: R::State) -> R::State {
        self.reduction.merge(a, b)
    }

    fn finish(&self, state: R::State, count: usize) -> R::Output {
        self.reduction.finish(state, count)
    }

    #[inline(always)]
    fn along<S: Simd>(&self, simd: S, state: R::State, x: &[R::Input], y: &[R::Input], tile: &Tile) -> R::State {
        let state = self.reduction.along(simd, state, x, y, tile);
        if !(self.is_sound)(&state) {
            self.inspect(x, y);
        }
        state
    }

    #[inline(always)]
    fn across<S: Simd>(&self, simd: S, states: &mut [R::State], tile: &Tile) {
        self.reduction.across(simd, states, tile);
        let doubtful = |state: &R::State| !(self.is_sound)(state);
        if states.iter().fold(false, |any, state| any | doubtful(state)) {
            let first = states.iter().position(doubtful).unwrap_or_default();
            let columns = first..states.iter().rposition(doubtful).unwrap_or_default() + 1;
            for row in 0..tile.rows() {
                let (x, y) = tile.row(row);
                self.inspect(&x[columns.clone()], &y[columns.clone()]);
            }
        }
    }
}

/// The greatest power of two that is not above the magnitude `size`, but at least the least normal number.
/// It is 1 if `size` is not finite. Dividing by it is exact.
#[inline(always)]
pub fn unit_of<T: Float>(size: T) -> T {
    let power = T::from_bits((size.to_bits() >> T::FRACTION).larger(T::Bits::ONE) << T::FRACTION);
    if size.is_finite() { power } else { T::ONE }
}

/// The unit of the greatest magnitude of `values`.
pub fn unit<T: Float>(values: &[T]) -> f64 {
    unit_of(Extreme::<T, true, true>::of(values)).cast()
}

fn sum(x: &[f64], y: &[f64], term: impl Fn(f64, f64) -> f64) -> f64 {
    sums(simd::baseline(), x, y, |x, y| [term(x, y)])[0]
}

/// The mean of `term` of `x`, where that is a value or its magnitude.
pub fn mean(x: &[f64], term: fn(f64) -> f64) -> f64 {
    let unit = unit(x);
    sum(x, x, |x, _| term(x / unit)) / x.len() as f64 * unit
}

/// The Euclidean norm.
pub fn norm(x: &[f64]) -> f64 {
    let unit = unit(x);
    sum(x, x, |x, _| (x / unit).powi(2)).sqrt() * unit
}

/// The norm with exponent `p`. The unit is the magnitude with the greatest power, since no other keeps that near 1.
pub fn p_norm(x: &[f64], p: f64) -> f64 {
    let size = if p > 0.0 { Extreme::<_, true, true>::of(x) } else { Extreme::<_, false, true>::of(x) };
    let unit = if size > 0.0 && size.is_finite() { size } else { 1.0 };
    sum(x, x, |x, _| (x.abs() / unit).powf(p)).powf(p.recip()) * unit
}

/// The Euclidean distance.
pub fn distance(x: &[f64], y: &[f64]) -> f64 {
    let unit = unit_of(x.iter().zip(y).fold(0.0, |most, (x, y)| (x - y).abs().larger(most)));
    sum(x, y, |x, y| ((x - y) / unit).powi(2)).sqrt() * unit
}

/// The cosine of the angle between `x` and `y`.
pub fn cosine(x: &[f64], y: &[f64]) -> f64 {
    let (x_unit, y_unit) = (unit(x), unit(y));
    let [xy, xx, yy] = sums(simd::baseline(), x, y, |x, y| {
        let (x, y) = (x / x_unit, y / y_unit);
        [x * y, x * x, y * y]
    });
    xy / (xx.sqrt() * yy.sqrt())
}

/// Jaccard's distance.
pub fn jaccard(x: &[f64], y: &[f64]) -> f64 {
    let unit = unit(x).max(unit(y));
    1.0 - sum(x, y, |x, y| x.smaller(y) / unit) / sum(x, y, |x, y| x.larger(y) / unit)
}

/// A unit for `x`, which is not empty; and in that unit, the mean and the sum of the squared deviations from it.
pub fn moments<T: Float>(x: &[T]) -> [f64; 3] {
    let (simd, unit) = (simd::baseline(), unit(x));
    // Measured from the first element, a constant slice has exactly no deviation.
    let origin = x[0].cast::<f64>() / unit;
    let mean = origin + sums(simd, x, x, |x, _| [x / unit - origin])[0] / x.len() as f64;
    [unit, mean, sums(simd, x, x, |x, _| [(x / unit - mean).powi(2)])[0]]
}
