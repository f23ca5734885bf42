//! Local response normalisation.

use super::operands::{expect_shape, floating_dtype, result_dtype};
use crate::array::Array;
use crate::buffer::filled;
use crate::dtype::{DType, with_dtype};
use crate::error::{Result, fail};
use crate::layout::Axes;
use crate::math::Float;
use crate::ops::steps::{NORM_MAX, Steps};
use crate::ops::{Operation, Outlines, declare, outline_like};
use crate::{iter, runtime};

declare! {
    /// x / (bias + alpha · s)^beta, where s sums the squares within `radius` places along the last axis.
    ResponseNorm "response_norm(x)" .overlap_safe() { radius: usize, bias: f64 = 1.0, alpha: f64, beta: f64 }
    /// The gradient of `response_norm`.
    ResponseNormGradient "response_norm_gradient(x, dy)" .overlap_safe() {
        radius: usize,
        bias: f64 = 1.0,
        alpha: f64,
        beta: f64,
    }
}

impl Operation for ResponseNorm {
    fn shapes(&self, inputs: &[Array]) -> Result<Outlines> {
        channels(&inputs[0]).and_then(|_| outline_like(&inputs[0], floating_dtype(inputs)?))
    }

    fn run(&self, inputs: &[Array], outputs: &[Array]) -> Result<()> {
        with_dtype!(floats, working_dtype(&inputs[0])?, T => forward::<T>(self, &inputs[0], &outputs[0]))
    }
}

impl Operation for ResponseNormGradient {
    fn shapes(&self, inputs: &[Array]) -> Result<Outlines> {
        let x = &inputs[0];
        expect_shape(&inputs[1], "dy", x.shape())?;
        channels(x).and_then(|_| outline_like(x, result_dtype(x, "x", inputs)?))
    }

    fn run(&self, inputs: &[Array], outputs: &[Array]) -> Result<()> {
        let Self { radius, bias, alpha, beta } = *self;
        let op = &ResponseNorm { radius, bias, alpha, beta };
        with_dtype!(floats, working_dtype(&inputs[0])?, T => backward::<T>(op, &inputs[0], &inputs[1], &outputs[0]))
    }
}

fn channels(x: &Array) -> Result<usize> {
    let Some(&channels) = x.shape().last() else { fail!(Shape, "x must have an axis, but is {x}") };
    Ok(channels)
}

/// `f64` if squares or their powers could leave the range of x's own type.
fn working_dtype(x: &Array) -> Result<DType> {
    let steps = Steps::of(x.dtype());
    let greatest = steps.reduce(NORM_MAX, &[x], Axes::all(x.rank()))?;
    Ok(if steps.are_moderate(&[&greatest])? { steps.dtype } else { DType::F64 })
}

struct Response<T> {
    channels: usize,
    radius: usize,
    bias: T,
    alpha: T,
    beta: T,
}

impl<T: Float> Response<T> {
    fn new(op: &ResponseNorm, x: &Array) -> Result<Self> {
        let [bias, alpha, beta] = [op.bias, op.alpha, op.beta].map(T::of);
        channels(x).map(|channels| Self { channels, radius: op.radius.min(channels), bias, alpha, beta })
    }

    /// Sets each of `sums` to the sum of `term` of the `values` around it.
    fn sum_around(&self, values: &[T], term: impl Fn(T) -> T, sums: &mut [T]) {
        let add =
            |sums: &mut [T], values: &[T]| sums.iter_mut().zip(values).for_each(|(sum, &x)| *sum = *sum + term(x));
        sums.fill(T::ZERO);
        add(sums, values);
        for distance in 1..=self.radius {
            add(sums, &values[distance..]);
            add(&mut sums[distance..], values);
        }
    }

    /// Sets `bases` to what is raised to the power beta.
    fn bases(&self, x: &[T], bases: &mut [T]) {
        self.sum_around(x, |x| x * x, bases);
        bases.iter_mut().for_each(|sum| *sum = self.bias + self.alpha * *sum);
    }

    fn cost(&self) -> usize {
        self.channels.saturating_mul(40 + 2 * self.radius)
    }
}

fn forward<T: Float>(op: &ResponseNorm, x: &Array, y: &Array) -> Result<()> {
    let response = Response::<T>::new(op, x)?;
    let len = response.channels;
    iter::write([x], y, |[x]: [&[T]; 1], y| {
        runtime::split_mut(y, len, response.cost(), |first, y| {
            for (x, y) in x[first * len..].chunks(len).zip(y.chunks_mut(len)) {
                response.bases(x, y);
                y.iter_mut().zip(x).for_each(|(y, &x)| *y = x / y.pow(response.beta));
            }
            Ok(())
        })
    })
}

fn backward<T: Float>(op: &ResponseNorm, x: &Array, dy: &Array, dx: &Array) -> Result<()> {
    let response = Response::<T>::new(op, x)?;
    let (len, factor) = (response.channels, T::of(2.0) * response.alpha * response.beta);
    iter::write([x, dy], dx, |[x, dy]: [&[T]; 2], dx| {
        runtime::split_mut(dx, len, 2 * response.cost(), |first, dx| {
            let (mut terms, mut sums) = (filled(T::ZERO, len)?, filled(T::ZERO, len)?);
            let inputs = x[first * len..].chunks(len).zip(dy[first * len..].chunks(len));
            for ((x, dy), dx) in inputs.zip(dx.chunks_mut(len)) {
                response.bases(x, &mut terms);
                for i in 0..len {
                    dx[i] = dy[i] / terms[i].pow(response.beta);
                    terms[i] = dx[i] * x[i] / terms[i];
                }
                response.sum_around(&terms, |term| term, &mut sums);
                (0..len).for_each(|i| dx[i] = dx[i] - factor * x[i] * sums[i]);
            }
            Ok(())
        })
    })
}
