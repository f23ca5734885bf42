//! Local response normalisation.

use super::operands::{expect_shape, result_dtype, sizes};
use crate::array::Array;
use crate::buffer::filled;
use crate::dtype::{DType, with_dtype};
use crate::error::{Result, ensure};
use crate::layout::Axes;
use crate::math::Float;
use crate::nd4j::Call;
use crate::nd4j::legacy::Op;
use crate::ops::Outlines;
use crate::ops::steps::{NORM_MAX, Steps};
use crate::{iter, runtime};

pub const OPS: &[Op] = &[
    Op::new(
        "lrn",
        "x/(t0 + t1·s)^t2 for floating x of rank 4, where s sums the squares within i0 places along the last axis.",
        shapes,
        |call, outputs| with_dtype!(floats, working_dtype(call)?, T => forward::<T>(call, &outputs[0])),
    )
    .synonyms(&["local_response_normalization"])
    .floats(3)
    .ints(1)
    .in_place()
    .overlap_safe(),
    Op::new(
        "lrn_bp",
        "The gradient of `lrn`, from x and dy.",
        |call| expect_shape(&call.inputs[1], "dy", call.inputs[0].shape()).and_then(|()| shapes(call)),
        |call, outputs| with_dtype!(floats, working_dtype(call)?, T => backward::<T>(call, &outputs[0])),
    )
    .inputs(2)
    .floats(3)
    .ints(1)
    .in_place()
    .overlap_safe(),
];

fn shapes(call: &Call<'_>) -> Result<Outlines> {
    Response::<f64>::parse(call)?;
    call.like_first(result_dtype(call, 0)?)
}

/// `f64` if squares or their powers could leave the range of x's own type.
fn working_dtype(call: &Call<'_>) -> Result<DType> {
    let (x, steps) = (&call.inputs[0], Steps::of(call.inputs[0].dtype()));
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
    fn parse(call: &Call<'_>) -> Result<Self> {
        let ([.., channels], radius) = (sizes::<4>(&call.inputs[0], "x")?, call.ints[0]);
        ensure!(radius >= 0, Argument, "radius {radius} is negative");
        let [bias, alpha, beta] = [0, 1, 2].map(|index| T::of(call.floats[index]));
        Ok(Self { channels, radius: (radius as usize).min(channels), bias, alpha, beta })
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

fn forward<T: Float>(call: &Call<'_>, y: &Array) -> Result<()> {
    let response = Response::<T>::parse(call)?;
    let len = response.channels;
    iter::write([&call.inputs[0]], y, |[x]: [&[T]; 1], y| {
        runtime::split_mut(y, len, response.cost(), |first, y| {
            for (x, y) in x[first * len..].chunks(len).zip(y.chunks_mut(len)) {
                response.bases(x, y);
                y.iter_mut().zip(x).for_each(|(y, &x)| *y = x / y.pow(response.beta));
            }
            Ok(())
        })
    })
}

fn backward<T: Float>(call: &Call<'_>, dx: &Array) -> Result<()> {
    let response = Response::<T>::parse(call)?;
    let (len, factor) = (response.channels, T::of(2.0) * response.alpha * response.beta);
    iter::write([&call.inputs[0], &call.inputs[1]], dx, |[x, dy]: [&[T]; 2], dx| {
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
