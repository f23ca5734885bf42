//! Standardisation along axes, alone and with a gain and a bias.

use super::operands::{expect_shape, expect_vector, floating_dtype, gradients, result_dtype};
use crate::array::Array;
use crate::buffer::filled;
use crate::dtype::with_dtype;
use crate::error::{Result, ensure};
use crate::kernels::channels::Channels;
use crate::kernels::standardise::{standardise, standardise_affine, standardise_gradient};
use crate::layout::{Axes, resolve_axis};
use crate::math::Float;
use crate::ops::inputs::optional;
use crate::ops::{Ints, Operation, Outlines, declare, outline_like};
use crate::{iter, runtime};

declare! {
    /// (x − mean) / √(variance + epsilon) · gain + bias, with the moments of each slice that spans the axes. The gain
    /// and the bias have the shape of a slice. A slice that holds NaN or an infinity becomes NaN.
    LayerNorm "layer_norm(x, gain?, bias?)" .function(1) .overlap_safe() {
        /// Even if it is 0, a constant slice is standardised to 0.
        epsilon: f64 = 1e-5,
        axis: Ints = [-1].into(),
        /// With one, the gain and the bias are vectors along this axis of x.
        channel_axis: Option<i64> = None,
    }
    /// The gradients of `layer_norm`.
    LayerNormGradient "layer_norm_gradient(x, dy, gain?, bias?) -> dx, dgain?, dbias?" {
        epsilon: f64 = 1e-5,
        axis: Ints = [-1].into(),
        channel_axis: Option<i64> = None,
    }
}

impl Operation for LayerNorm {
    fn shapes(&self, inputs: &[Array]) -> Result<Outlines> {
        Norm::new(&inputs[0], &inputs[1..], self.epsilon, &self.axis, self.channel_axis)?;
        outline_like(&inputs[0], floating_dtype(inputs)?)
    }

    fn run(&self, inputs: &[Array], outputs: &[Array]) -> Result<()> {
        let norm = Norm::new(&inputs[0], &inputs[1..], self.epsilon, &self.axis, self.channel_axis)?;
        with_dtype!(floats, norm.x.dtype().compute(), T => norm.forward::<T>(&outputs[0]))
    }
}

impl Operation for LayerNormGradient {
    fn shapes(&self, inputs: &[Array]) -> Result<Outlines> {
        let x = &inputs[0];
        expect_shape(&inputs[1], "dy", x.shape())?;
        Norm::new(x, &inputs[2..], self.epsilon, &self.axis, self.channel_axis)?;
        gradients([x].into_iter().chain(&inputs[2..]), result_dtype(x, "x", inputs)?)
    }

    fn run(&self, inputs: &[Array], outputs: &[Array]) -> Result<()> {
        let norm = Norm::new(&inputs[0], &inputs[2..], self.epsilon, &self.axis, self.channel_axis)?;
        with_dtype!(floats, norm.x.dtype().compute(), T => norm.backward::<T>(&inputs[1], outputs))
    }
}

/// The cost of standardising an element.
const COST: usize = 8;

/// Sets each slice of `len` elements of `z` to that of `x`, standardised.
fn standardise_slices<T: Float>(x: &[T], len: usize, epsilon: f64, z: &mut [T]) -> Result<()> {
    runtime::split_mut(z, len, COST * len, |first, z| {
        for (x, z) in x[first * len..].chunks(len).zip(z.chunks_mut(len)) {
            z.copy_from_slice(x);
            standardise(z, epsilon);
        }
        Ok(())
    })
}

/// [`standardise_gradient`] for each slice of `len` elements.
fn to_input_gradient<T: Float>(x: &[T], len: usize, epsilon: f64, gradient: &mut [T]) -> Result<()> {
    runtime::split_mut(gradient, len, 2 * COST * len, |first, gradient| {
        x[first * len..]
            .chunks(len)
            .zip(gradient.chunks_mut(len))
            .for_each(|(x, dy)| standardise_gradient(x, epsilon, dy));
        Ok(())
    })
}

struct Norm<'a> {
    x: &'a Array,
    /// The kernels see every array with these last.
    axes: Axes,
    /// The elements of a slice.
    len: usize,
    epsilon: f64,
    channels: Channels,
    gain: Option<&'a Array>,
    bias: Option<&'a Array>,
}

impl<'a> Norm<'a> {
    /// `affine` holds the gain and the bias, as far as they are given.
    fn new(x: &'a Array, affine: &'a [Array], epsilon: f64, axis: &[i64], channel_axis: Option<i64>) -> Result<Self> {
        ensure!((0.0..f64::INFINITY).contains(&epsilon), Argument, "epsilon cannot be {epsilon}");
        let axes = Axes::chosen(Some(axis), x.rank())?;
        let len = axes.count(x.shape());
        let channels = match channel_axis.map(|axis| resolve_axis(axis, x.rank())).transpose()? {
            None => Channels { count: len, inner: 1 },
            Some(channel) => {
                let inner = axes.others().iter().chain(axes.iter()).rev().take_while(|&axis| axis != channel);
                Channels { count: x.shape()[channel], inner: inner.map(|axis| x.shape()[axis]).product() }
            }
        };
        let (gain, bias) = (optional(affine, 0), optional(affine, 1));
        for (array, name) in [(gain, "the gain"), (bias, "the bias")] {
            match (array, channel_axis) {
                (None, _) => {}
                (Some(array), None) => expect_shape(array, name, &axes.select(x.shape()))?,
                (Some(array), Some(_)) => expect_vector(array, name, channels.count)?,
            }
        }
        Ok(Self { x, axes, len, epsilon, channels, gain, bias })
    }

    fn is_plain(&self) -> bool {
        self.gain.is_none() && self.bias.is_none()
    }

    fn values<T: Float>(&self, parameter: Option<&Array>, default: T) -> Result<Vec<T>> {
        parameter.map_or_else(|| filled(default, self.channels.count), iter::to_vec)
    }

    fn forward<T: Float>(&self, y: &Array) -> Result<()> {
        let Self { axes, channels, len, epsilon, .. } = *self;
        if self.is_plain() {
            return iter::transform_slices(self.x, y, axes, COST, |slice: &mut [T]| {
                standardise(slice, epsilon);
                Ok(())
            });
        }
        let (gain, bias) = (self.values(self.gain, T::ONE)?, self.values(self.bias, T::ZERO)?);
        iter::write([&self.x.with_last(axes)], &y.with_last(axes), |[x], y| {
            if (channels.count, channels.inner) == (len, 1) {
                return runtime::split_mut(y, len, COST * len, |first, y| {
                    standardise_affine(&x[first * len..], &gain, &bias, epsilon, y);
                    Ok(())
                });
            }
            let mut z = filled(T::ZERO, x.len())?;
            standardise_slices(x, len, epsilon, &mut z)?;
            channels.map([&z], [&gain, &bias], y, |[z], [gain, bias]| z * gain + bias)
        })
    }

    fn backward<T: Float>(&self, dy: &Array, outputs: &[Array]) -> Result<()> {
        let Self { axes, channels, len, epsilon, .. } = *self;
        let [x, dy, dx] = [self.x, dy, &outputs[0]].map(|array| array.with_last(axes));
        if self.is_plain() {
            return iter::write([&x, &dy], &dx, |[x, dy], dx: &mut [T]| {
                dx.copy_from_slice(dy);
                to_input_gradient(x, len, epsilon, dx)
            });
        }
        let gain = self.values(self.gain, T::ONE)?;
        let mut sums = filled([0.0; 2], channels.count)?;
        iter::write([&x, &dy], &dx, |[x, dy], dx| {
            standardise_slices(x, len, epsilon, dx)?;
            channels.sum([dx, dy], &filled(0.0, channels.count)?, &mut sums, |z, dy, _| [z * dy, dy])?;
            channels.map([dy], [&gain], dx, |[dy], [gain]| dy * gain)?;
            to_input_gradient(x, len, epsilon, dx)
        })?;
        (usize::from(self.gain.is_none())..).zip(&outputs[1..]).try_for_each(|(k, output)| {
            iter::write([], output, |[]: [&[T]; 0], values: &mut [f64]| {
                values.iter_mut().zip(&sums).for_each(|(value, sums)| *value = sums[k]);
                Ok(())
            })
        })
    }
}
