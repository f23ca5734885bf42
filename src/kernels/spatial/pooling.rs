//! Pooling and its gradients. A cell holds several channels if those are contiguous, so the loops follow memory.

use std::ops::Range;

use super::frame::Frame;
use super::planes::Planes;
use super::{Windows, taps};
use crate::array::Array;
use crate::buffer::filled;
use crate::error::Result;
use crate::math::{Float, Number};
use crate::simd::dispatch;

/// What becomes of the inputs in a window.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Pooling {
    /// The greatest. Padding never wins, nor NaN over a number, and the gradient goes to the first of equals.
    Max,
    /// The mean, in which padding counts as zeros or not at all.
    Mean {
        /// Whether it counts.
        with_padding: bool,
    },
    /// The norm with this exponent.
    Norm(f64),
}

fn cost(frame: &Frame) -> usize {
    frame.span.saturating_mul(frame.taps.len()).saturating_add(4 * frame.len)
}

/// Fills the grid of outputs from a frame.
type Reduce<'a, T> = dyn Fn(&[T], &mut [T]) + Sync + 'a;

/// Sets `y` to what `reduce` makes of the frame of each plane of `x`.
fn sweep<T: Number>(x: &Array, y: &Array, frame: &Frame, padding: T, reduce: &Reduce<'_, T>) -> Result<()> {
    let (x, y) = (Planes::inputs(x, frame)?, Planes::outputs(y, frame)?);
    let work = |planes: Range<usize>| {
        let (mut inputs, mut outputs) = (filled(padding, frame.len)?, filled(T::ZERO, frame.span)?);
        for plane in planes {
            x.load(plane, &mut inputs);
            reduce(&inputs, &mut outputs);
            y.store(plane, &outputs);
        }
        Ok(())
    };
    // SAFETY: an item stores only its own plane.
    unsafe { y.split(&[&x], y.count(), cost(frame), work) }
}

/// Sets each output to `step` folded over its taps.
#[inline(always)]
fn fold<T: Number>(frame: &Frame, inputs: &[T], outputs: &mut [T], start: T, step: impl Fn(T, T) -> T) {
    taps::fold(inputs, frame.taps.iter().map(|&tap| (tap, ())), outputs, start, |result, value, ()| {
        step(result, value)
    });
}

/// What every value is greater than: NaN, or the least integer. Padding holds it.
pub(super) fn weakest<T: Number>() -> T {
    if T::IS_FLOAT { T::of(f64::NAN) } else { T::LOWEST }
}

#[inline(always)]
pub(super) fn greater<T: Number>(best: T, value: T) -> T {
    // A comparison of floats would compile to masked stores, which are slow.
    match T::IS_FLOAT {
        true => best.map(|best| best.max(value.cast()), |best| best.max(value.cast())),
        false => value.larger(best),
    }
}

fn maxima<T: Number>(frame: &Frame, inputs: &[T], outputs: &mut [T]) {
    dispatch!(_simd => fold(frame, inputs, outputs, weakest(), greater));
}

/// [`maximum`] in which NaN wins. A window of nothing but padding gives −∞.
pub fn maximum_or_nan<T: Float>(x: &Array, y: &Array, windows: Windows) -> Result<()> {
    let (frame, least) = (&Frame::following(x, windows)?, T::of(f64::NEG_INFINITY));
    sweep(x, y, frame, least, &|inputs, outputs| {
        dispatch!(_simd => fold(frame, inputs, outputs, least, |best, value| {
            if best.is_nan() | value.is_nan() { T::of(f64::NAN) } else { greater(best, value) }
        }));
    })
}

fn sums<T: Float>(frame: &Frame, inputs: &[T], outputs: &mut [T]) {
    dispatch!(_simd => fold(frame, inputs, outputs, T::ZERO, |sum, value| sum + value));
}

fn norms<T: Float>(frame: &Frame, exponent: T, inputs: &[T], outputs: &mut [T]) {
    fold(frame, inputs, outputs, T::ZERO, |sum, value| sum + value.abs().pow(exponent));
    // Below this, powers that have underflowed could count.
    let least = T::of(T::choose(1e-30, 1e-290));
    for (cell, output) in outputs.iter_mut().enumerate() {
        let sizes = frame.taps.iter().map(|&tap| inputs[cell + tap].abs());
        let unit = match *output < least || output.is_infinite() {
            true => sizes.clone().fold(T::ZERO, T::larger),
            false => T::ZERO,
        };
        *output = match unit > T::ZERO && unit.is_finite() {
            true => unit * sizes.fold(T::ZERO, |sum, size| sum + (size / unit).pow(exponent)).pow(T::ONE / exponent),
            false => output.pow(T::ONE / exponent),
        };
    }
}

/// What each output's sum is divided by.
fn divisors<T: Float>(frame: &Frame, with_padding: bool) -> Result<Vec<T>> {
    let mut divisors = filled(T::of(frame.taps.len() as f64), frame.span)?;
    let [deep, down, across] = frame.windows;
    for line in frame.outputs().filter(|_| !with_padding) {
        let lines = deep.taps_inside(line.index[0]).len() * down.taps_inside(line.index[1]).len();
        for (column, cell) in divisors.chunks_mut(frame.depth).skip(line.cell).take(line.len).enumerate() {
            cell.fill(T::of((lines * across.taps_inside(column).len()).max(1) as f64));
        }
    }
    Ok(divisors)
}

fn divide<T: Float>(values: &mut [T], divisors: &[T]) {
    values.iter_mut().zip(divisors).for_each(|(value, &divisor)| *value = *value / divisor);
}

/// [`Pooling::Max`], which integers have too.
pub fn maximum<T: Number>(x: &Array, y: &Array, windows: Windows) -> Result<()> {
    let frame = &Frame::following(x, windows)?;
    let blanks = frame.blanks()?;
    sweep(x, y, frame, weakest::<T>(), &|inputs, outputs| {
        maxima(frame, inputs, outputs);
        blanks.iter().for_each(|&blank| outputs[blank..][..frame.depth].fill(T::LOWEST));
    })
}

/// Sets `y`, which is not empty, to the sum of each window of `x`.
pub fn sum<T: Float>(x: &Array, y: &Array, windows: Windows) -> Result<()> {
    let frame = &Frame::following(x, windows)?;
    sweep::<T>(x, y, frame, T::ZERO, &|inputs, outputs| sums(frame, inputs, outputs))
}

impl Pooling {
    /// Sets `y`, which is not empty, to the pooled `x`. Both hold `T`.
    pub fn forward<T: Float>(self, x: &Array, y: &Array, windows: Windows) -> Result<()> {
        match self {
            Self::Max => maximum::<T>(x, y, windows),
            Self::Mean { with_padding } => {
                let frame = &Frame::following(x, windows)?;
                let divisors = divisors(frame, with_padding)?;
                sweep(x, y, frame, T::ZERO, &|inputs, outputs| {
                    sums(frame, inputs, outputs);
                    divide(outputs, &divisors);
                })
            }
            Self::Norm(exponent) => {
                let frame = &Frame::following(x, windows)?;
                sweep(x, y, frame, T::ZERO, &|inputs, outputs| norms(frame, T::of(exponent), inputs, outputs))
            }
        }
    }

    /// Sets `dx` to the gradient that `dy`, which is not empty, gives `x`. All hold `T`.
    pub fn backward<T: Float>(self, x: &Array, dy: &Array, dx: &Array, windows: Windows) -> Result<()> {
        let frame = &Frame::following(x, windows)?;
        let (padding, divisors) = match self {
            Self::Max => (weakest(), Vec::new()),
            Self::Mean { with_padding } => (T::ZERO, divisors(frame, with_padding)?),
            Self::Norm(_) => (T::ZERO, Vec::new()),
        };
        let x = Planes::inputs(x, frame)?;
        let dy = Planes::outputs(dy, frame)?;
        let dx = Planes::gradients(dx, frame)?;
        let work = |planes: Range<usize>| {
            let (mut inputs, mut gradients) = (filled(padding, frame.len)?, filled(T::ZERO, frame.len)?);
            // The idle cells of `incoming` stay 0.
            let (mut outputs, mut incoming) = (filled(T::ZERO, frame.span)?, filled(T::ZERO, frame.span)?);
            for plane in planes {
                dy.load(plane, &mut incoming);
                gradients.fill(T::ZERO);
                match self {
                    Self::Max => {
                        x.load(plane, &mut inputs);
                        maxima(frame, &inputs, &mut outputs);
                        dispatch!(_simd => spread(frame, &inputs, &outputs, &mut incoming, &mut gradients, |x, y, dy| {
                            [if x == y { dy } else { T::ZERO }, if x == y { T::ZERO } else { dy }]
                        }));
                    }
                    Self::Mean { .. } => {
                        divide(&mut incoming, &divisors);
                        dispatch!(_simd => {
                            spread(frame, &inputs, &outputs, &mut incoming, &mut gradients, |_, _, dy| [dy, dy]);
                        });
                    }
                    Self::Norm(exponent) => {
                        x.load(plane, &mut inputs);
                        norms(frame, T::of(exponent), &inputs, &mut outputs);
                        // Scaling x leaves the gradient as it is, and no norm is above the sum of its window.
                        if outputs.iter().any(|norm| norm.is_infinite()) {
                            let unit = T::of(frame.taps.len().next_power_of_two() as f64);
                            inputs.iter_mut().for_each(|x| *x = *x / unit);
                            norms(frame, T::of(exponent), &inputs, &mut outputs);
                        }
                        spread(frame, &inputs, &outputs, &mut incoming, &mut gradients, |x, y, dy| {
                            let slope = || (x.abs() / y).pow(T::of(exponent - 1.0)).copysign(x);
                            [if x == T::ZERO || dy == T::ZERO { T::ZERO } else { dy * slope() }, dy]
                        });
                    }
                }
                dx.store(plane, &gradients);
            }
            Ok(())
        };
        // SAFETY: an item stores only its own plane.
        unsafe { dx.split(&[&x, &dy], dy.count(), cost(frame).saturating_mul(3), work) }
    }
}

/// Hands the incoming gradient of each window to one tap after another. From an input, its window's output and that
/// gradient, `share` gives what the input gets and what the next tap is offered.
#[inline(always)]
fn spread<T: Float>(
    frame: &Frame,
    inputs: &[T],
    outputs: &[T],
    incoming: &mut [T],
    gradients: &mut [T],
    share: impl Fn(T, T, T) -> [T; 2],
) {
    for (&tap, inputs) in frame.taps.iter().zip(frame.under_taps(inputs)) {
        for (((dx, dy), &x), &y) in gradients[tap..].iter_mut().zip(&mut *incoming).zip(inputs).zip(outputs) {
            let [taken, left] = share(x, y, *dy);
            (*dx, *dy) = (*dx + taken, left);
        }
    }
}
