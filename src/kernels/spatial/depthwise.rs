//! Kernels that keep the channels apart. The weights are `[multiplier, channel, tap]`, row-major, and output channel
//! `c * multiplier + j` comes from input channel `c`.

use std::ops::Range;

use super::Windows;
use super::frame::Frame;
use super::planes::Planes;
use super::pooling::{greater, weakest};
use super::taps::{correlate, fold};
use crate::array::Array;
use crate::buffer::{filled, reserved};
use crate::error::Result;
use crate::kernels::blas::{Partition, Real, Vector, short};
use crate::math::Float;
use crate::runtime;
use crate::simd::dispatch;

/// The most terms of a weight's gradient that are summed in the images' own precision.
const RUN: usize = 4096;

/// A depthwise convolution that has outputs. Its images hold the type that each method is called with.
pub struct Depthwise {
    frame: Frame,
    images: usize,
    channels: usize,
    multiplier: usize,
}

impl Depthwise {
    /// The convolution of `images` with `channels`, each of which gives `multiplier` output channels.
    pub fn new(windows: Windows, images: usize, channels: usize, multiplier: usize) -> Result<Self> {
        Ok(Self { frame: Frame::new(windows, 1)?, images, channels, multiplier })
    }

    /// The cost of one input plane.
    fn cost(&self) -> usize {
        self.frame.span.saturating_mul(self.frame.taps.len() + 4).saturating_mul(self.multiplier)
    }

    /// Each output plane that comes from input plane `plane`, with its weights.
    fn filters<'a, T>(&'a self, plane: usize, weights: &'a [T]) -> impl Iterator<Item = (usize, &'a [T])> {
        let filters = weights.chunks_exact(self.frame.taps.len()).skip(plane % self.channels).step_by(self.channels);
        (plane * self.multiplier..(plane + 1) * self.multiplier).zip(filters)
    }

    /// Sets `y` to what `filter` makes of each frame of `x` and the weights of one output channel.
    fn sweep<T: Float>(
        &self,
        [x, y]: [&Array; 2],
        weights: &[T],
        padding: T,
        filter: impl Fn(&[T], &[T], &mut [T]) + Sync,
    ) -> Result<()> {
        let (x, y) = (Planes::inputs(x, &self.frame)?, Planes::outputs(y, &self.frame)?);
        let work = |planes: Range<usize>| {
            let (mut inputs, mut outputs) = (filled(padding, self.frame.len)?, filled(T::ZERO, self.frame.span)?);
            for plane in planes {
                x.load(plane, &mut inputs);
                for (target, weights) in self.filters(plane, weights) {
                    filter(&inputs, weights, &mut outputs);
                    y.store(target, &outputs);
                }
            }
            Ok(())
        };
        // SAFETY: an item stores only the planes that come from its own.
        unsafe { y.split(&[&x], x.count(), self.cost(), work) }
    }

    /// Sets `y` to the convolution of `x`.
    pub fn forward<T: Float>(&self, x: &Array, weights: &[T], y: &Array) -> Result<()> {
        self.sweep([x, y], weights, T::ZERO, |inputs, weights, sums| correlate(inputs, &self.frame.taps, weights, sums))
    }

    /// Sets `y` to the greatest sum of an input and its weight in each window: the dilation of morphology.
    pub fn dilate<T: Float>(&self, x: &Array, weights: &[T], y: &Array) -> Result<()> {
        let blanks = self.frame.blanks()?;
        self.sweep([x, y], weights, weakest(), |inputs, weights, outputs| {
            let taps = self.frame.taps.iter().copied().zip(weights);
            fold(inputs, taps, outputs, weakest(), |best, value, &weight| greater(best, value + weight));
            blanks.iter().for_each(|&blank| outputs[blank] = T::LOWEST);
        })
    }

    /// Sets `dx` to the gradient that `dy` gives the input. Each phase of its frame is a correlation of `dy` with the
    /// taps in that phase, reversed.
    pub fn input_gradient<T: Float>(&self, dy: &Array, weights: &[T], dx: &Array) -> Result<()> {
        let (dy, dx) = (Planes::outputs(dy, &self.frame)?, Planes::gradients(dx, &self.frame)?);
        let (taps, phase_len) = (&self.frame.taps, self.frame.phase_len());
        // Each grid of `dy` follows this many zeros.
        let reach = phase_len - self.frame.span;
        let mut order = reserved(taps.len() * self.multiplier)?;
        order.extend((0..taps.len() * self.multiplier).map(|index| (index / taps.len(), index % taps.len())));
        order.sort_unstable_by_key(|&(filter, tap)| (taps[tap] / phase_len, filter, tap));
        let (mut offsets, mut counts) = (reserved(order.len())?, filled(0, self.frame.len / phase_len)?);
        for &(filter, tap) in &order {
            offsets.push(filter * phase_len + reach - taps[tap] % phase_len);
            counts[taps[tap] / phase_len] += 1;
        }
        let work = |planes: Range<usize>| {
            let (mut gradients, mut own) = (filled(T::ZERO, self.frame.len)?, reserved(order.len())?);
            let mut incoming = filled(T::ZERO, phase_len.saturating_mul(self.multiplier).saturating_add(reach))?;
            for plane in planes {
                for filter in 0..self.multiplier {
                    dy.load(plane * self.multiplier + filter, &mut incoming[filter * phase_len + reach..]);
                }
                let weights = &weights[plane % self.channels * taps.len()..];
                own.clear();
                own.extend(order.iter().map(|&(filter, tap)| weights[filter * self.channels * taps.len() + tap]));
                let mut first = 0;
                for (gradients, &count) in gradients.chunks_mut(phase_len).zip(&counts) {
                    correlate(&incoming, &offsets[first..][..count], &own[first..], gradients);
                    first += count;
                }
                dx.store(plane, &gradients);
            }
            Ok(())
        };
        // SAFETY: an item stores only its own plane.
        unsafe { dx.split(&[&dy], dx.count(), self.cost(), work) }
    }

    /// Sets `dw` to the gradient that `dy` gives the weights.
    pub fn weight_gradient<T: Float + Real>(&self, x: &Array, dy: &Array, dw: &mut [T]) -> Result<()> {
        let (x, dy) = (Planes::inputs(x, &self.frame)?, Planes::outputs(dy, &self.frame)?);
        let taps = self.frame.taps.len();
        let work = |first: usize, dw: &mut [T]| {
            let (mut inputs, mut incoming) = (filled(T::ZERO, self.frame.len)?, filled(T::ZERO, self.frame.span)?);
            let mut totals = filled(0.0, taps)?;
            for (filter, dw) in (first..).zip(dw.chunks_mut(taps)) {
                for plane in (0..self.images).map(|image| image * self.channels + filter % self.channels) {
                    x.load(plane, &mut inputs);
                    dy.load(plane * self.multiplier + filter / self.channels, &mut incoming);
                    let (inputs, incoming) = (Vector::of(&mut inputs), Vector::of(&mut incoming));
                    dispatch!(simd => for run in Partition::new(self.frame.span, RUN).parts() {
                        for (total, tap) in totals.iter_mut().zip(&self.frame.taps) {
                            let values = inputs.part(tap + run.start..tap + run.end);
                            *total += short::dot(simd, values, incoming.part(run.clone())).cast::<f64>();
                        }
                    });
                }
                dw.iter_mut().zip(&mut totals).for_each(|(dw, total)| *dw = T::of(std::mem::take(total)));
            }
            Ok(())
        };
        // SAFETY: `x` and `dy` are only read.
        unsafe {
            runtime::split_mut_shared(dw, taps, (self.cost() / self.multiplier).saturating_mul(self.images), work)
        }
    }
}
