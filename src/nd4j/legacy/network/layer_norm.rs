//! Standardisation along axes, alone and with a gain and a bias.

use super::operands::{expect_shape, expect_vector, gradients, result_dtype};
use crate::array::Array;
use crate::buffer::filled;
use crate::dtype::with_dtype;
use crate::error::{Result, ensure};
use crate::kernels::channels::Channels;
use crate::kernels::standardise::{standardise, standardise_affine, standardise_gradient};
use crate::layout::{Axes, resolve_axis};
use crate::math::Float;
use crate::nd4j::Call;
use crate::nd4j::legacy::Op;
use crate::ops::Outlines;
use crate::{iter, runtime};

pub const OPS: &[Op] = &[
    Op::new(
        "standardize",
        "(x − mean)/deviation of floating x along the axes in input 1 or the integer arguments. A constant slice \
         gives 0.",
        |call| call.axes(1).and_then(|_| call.like_first(result_dtype(call, 0)?)),
        |call, outputs| standardised(&call.inputs[0], call.axes(1)?, &outputs[0]),
    )
    .ints(-2)
    .in_place()
    .overlap_safe(),
    Op::new(
        "standardize_bp",
        "The gradient of `standardize`, from its inputs and dy.",
        |call| without_dy(call)?.0.axes(1).and_then(|_| call.like_first(result_dtype(call, 0)?)),
        |call, outputs| {
            let ((forward, dy), x) = (without_dy(call)?, &call.inputs[0]);
            with_dtype!(floats, x.dtype().compute(), T => input_gradient::<T>(x, forward.axes(1)?, dy, &outputs[0]))
        },
    )
    .inputs(2)
    .ints(-2),
    Op::new(
        "layer_norm",
        "`standardize` along the axes in the integer arguments, times a gain, plus a bias if there is one. Both run \
         along axis 1, or along the last if b0 is false.",
        |call| Norm::parse(call).and_then(|_| call.like_first(result_dtype(call, 0)?)),
        |call, outputs| {
            with_dtype!(floats, call.inputs[0].dtype().compute(), T => Norm::parse(call)?.forward::<T>(&outputs[0]))
        },
    )
    .inputs(2)
    .ints(-1),
    Op::new(
        "layer_norm_bp",
        "The gradients of `layer_norm`'s inputs, from those and dy.",
        layer_gradients,
        |call, outputs| {
            let (forward, dy) = without_dy(call)?;
            let norm = Norm::parse(&forward)?;
            with_dtype!(floats, norm.x.dtype().compute(), T => norm.backward::<T>(dy, outputs))
        },
    )
    .inputs(3)
    .outputs(-1)
    .ints(-1),
];

/// The cost of standardising an element.
const COST: usize = 8;

/// The forward op's call, and dy.
fn without_dy<'a>(call: &Call<'a>) -> Result<(Call<'a>, &'a Array)> {
    let (inputs, dy) = call.inputs.split_at(call.inputs.len() - 1);
    expect_shape(&dy[0], "dy", inputs[0].shape())?;
    Ok((Call { inputs, ..*call }, &dy[0]))
}

fn standardised(x: &Array, axes: Axes, output: &Array) -> Result<()> {
    with_dtype!(floats, x.dtype().compute(), T => iter::transform_slices(x, output, axes, COST, |slice: &mut [T]| {
        standardise(slice);
        Ok(())
    }))
}

/// Sets each slice of `len` elements of `z` to that of `x`, standardised.
fn standardise_slices<T: Float>(x: &[T], len: usize, z: &mut [T]) -> Result<()> {
    runtime::split_mut(z, len, COST * len, |first, z| {
        for (x, z) in x[first * len..].chunks(len).zip(z.chunks_mut(len)) {
            z.copy_from_slice(x);
            standardise(z);
        }
        Ok(())
    })
}

/// [`standardise_gradient`] for each slice of `len` elements.
fn to_input_gradient<T: Float>(x: &[T], len: usize, gradient: &mut [T]) -> Result<()> {
    runtime::split_mut(gradient, len, 2 * COST * len, |first, gradient| {
        x[first * len..].chunks(len).zip(gradient.chunks_mut(len)).for_each(|(x, dy)| standardise_gradient(x, dy));
        Ok(())
    })
}

fn input_gradient<T: Float>(x: &Array, axes: Axes, dy: &Array, dx: &Array) -> Result<()> {
    let len = axes.count(x.shape());
    iter::write([&x.with_last(axes), &dy.with_last(axes)], &dx.with_last(axes), |[values, dy], dx: &mut [T]| {
        dx.copy_from_slice(dy);
        to_input_gradient(values, len, dx)
    })
}

fn layer_gradients(call: &Call<'_>) -> Result<Outlines> {
    let (forward, _) = without_dy(call)?;
    Norm::parse(&forward)?;
    gradients(forward.inputs, result_dtype(call, 0)?)
}

struct Norm<'a> {
    /// With `axes` last, which is how the kernels see every array.
    x: Array,
    axes: Axes,
    /// The elements of a slice.
    len: usize,
    channels: Channels,
    gain: &'a Array,
    bias: Option<&'a Array>,
}

impl<'a> Norm<'a> {
    fn parse(call: &Call<'a>) -> Result<Self> {
        let (x, gain, bias) = (&call.inputs[0], &call.inputs[1], call.inputs.get(2));
        ensure!(call.inputs.len() <= 3, Argument, "{} inputs besides dy were given, but it takes 3", call.inputs.len());
        let axes = Axes::parse(call.ints, x.rank())?;
        let channel = resolve_axis(if call.bool_or(0, true) { 1 } else { -1 }, x.rank())?;
        let count = x.shape()[channel];
        expect_vector(gain, "the gain", count)?;
        bias.iter().try_for_each(|bias| expect_vector(bias, "the bias", count))?;
        let inner = axes.others().iter().chain(axes.iter()).rev().take_while(|&axis| axis != channel);
        let channels = Channels { count, inner: inner.map(|axis| x.shape()[axis]).product() };
        Ok(Self { x: x.with_last(axes), axes, len: axes.count(x.shape()), channels, gain, bias })
    }

    fn forward<T: Float>(&self, y: &Array) -> Result<()> {
        let Self { channels, len, .. } = *self;
        let gain = iter::to_vec::<T>(self.gain)?;
        let bias = self.bias.map_or_else(|| filled(T::ZERO, gain.len()), iter::to_vec)?;
        iter::write([&self.x], &y.with_last(self.axes), |[x], y| {
            if (channels.count, channels.inner) == (len, 1) {
                return runtime::split_mut(y, len, COST * len, |first, y| {
                    standardise_affine(&x[first * len..], &gain, &bias, y);
                    Ok(())
                });
            }
            let mut z = filled(T::ZERO, x.len())?;
            standardise_slices(x, len, &mut z)?;
            channels.map([&z], [&gain, &bias], y, |[z], [gain, bias]| z * gain + bias)
        })
    }

    fn backward<T: Float>(&self, dy: &Array, outputs: &[Array]) -> Result<()> {
        let Self { channels, len, .. } = *self;
        let (gain, count) = (iter::to_vec::<T>(self.gain)?, channels.count);
        let mut sums = filled([0.0; 2], count)?;
        iter::write([&self.x, &dy.with_last(self.axes)], &outputs[0].with_last(self.axes), |[x, dy], dx| {
            standardise_slices(x, len, dx)?;
            channels.sum([dx, dy], &filled(0.0, count)?, &mut sums, |z, dy, _| [z * dy, dy])?;
            channels.map([dy], [&gain], dx, |[dy], [gain]| dy * gain)?;
            to_input_gradient(x, len, dx)
        })?;
        outputs[1..].iter().enumerate().try_for_each(|(k, output)| {
            iter::write([], output, |[]: [&[T]; 0], values: &mut [f64]| {
                values.iter_mut().zip(&sums).for_each(|(value, sums)| *value = sums[k]);
                Ok(())
            })
        })
    }
}
