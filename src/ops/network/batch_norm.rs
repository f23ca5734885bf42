//! Batch normalisation.

use super::operands::{expect_shape, expect_vector, floating_dtype, gradients, result_dtype};
use crate::array::Array;
use crate::buffer::filled;
use crate::dtype::with_dtype;
use crate::error::Result;
use crate::iter;
use crate::kernels::channels::Channels;
use crate::layout::{Axes, Dims};
use crate::math::Float;
use crate::ops::inputs::optional;
use crate::ops::{Ints, Operation, Outlines, declare, like, outline_like};

declare! {
    /// (x − mean) / √(variance + epsilon) · gain + bias, where the last four have a value for each channel.
    BatchNorm "batch_norm(x, mean, variance, gain?, bias?)" .function(1) {
        epsilon: f64 = 1e-5,
        /// The axis of the channels. With several, the other inputs have the shape of x, with size 1 along the rest.
        axis: Ints = [1].into(),
    }
    /// The gradients of `batch_norm`. The mean and the variance count as functions of x, so their own gradients are 0.
    BatchNormGradient
    "batch_norm_gradient(x, mean, variance, dy, gain?, bias?) -> dx, dmean, dvariance, dgain?, dbias?" {
        epsilon: f64 = 1e-5,
        axis: Ints = [1].into(),
    }
    /// `batch_norm` with the batch's own moments. Also gives its mean and its unbiased variance, like the gain.
    BatchNormTraining "batch_norm_training(x, gain, bias) -> y, mean, variance" {
        epsilon: f64 = 1e-5,
        axis: Ints = [1].into(),
    }
}

impl Operation for BatchNorm {
    fn shapes(&self, inputs: &[Array]) -> Result<Outlines> {
        Norm::new(&inputs[0], &inputs[1..3], &inputs[3..], self.epsilon, &self.axis)?;
        outline_like(&inputs[0], floating_dtype(inputs)?)
    }

    fn run(&self, inputs: &[Array], outputs: &[Array]) -> Result<()> {
        let norm = Norm::new(&inputs[0], &inputs[1..3], &inputs[3..], self.epsilon, &self.axis)?;
        let (mean, variance) = (iter::to_vec(&inputs[1])?, iter::to_vec(&inputs[2])?);
        with_dtype!(floats, norm.x.dtype().compute(), T => norm.normalise::<T>(&mean, &variance, &outputs[0]))
    }
}

impl Operation for BatchNormGradient {
    fn shapes(&self, inputs: &[Array]) -> Result<Outlines> {
        let x = Norm::new(&inputs[0], &inputs[1..3], &inputs[4..], self.epsilon, &self.axis)?.x;
        expect_shape(&inputs[3], "dy", x.shape())?;
        gradients(inputs[..3].iter().chain(&inputs[4..]), result_dtype(x, "x", inputs)?)
    }

    fn run(&self, inputs: &[Array], outputs: &[Array]) -> Result<()> {
        let norm = Norm::new(&inputs[0], &inputs[1..3], &inputs[4..], self.epsilon, &self.axis)?;
        let (mean, variance) = (iter::to_vec(&inputs[1])?, iter::to_vec(&inputs[2])?);
        with_dtype!(floats, norm.x.dtype().compute(), T => norm.backward::<T>(&mean, &variance, &inputs[3], outputs))
    }
}

impl Operation for BatchNormTraining {
    fn shapes(&self, inputs: &[Array]) -> Result<Outlines> {
        let x = Norm::new(&inputs[0], &[], &inputs[1..], self.epsilon, &self.axis)?.x;
        let moment = like(&inputs[1], result_dtype(&inputs[1], "the gain", inputs)?)?;
        Ok([like(x, result_dtype(x, "x", &[])?)?, moment.clone(), moment].into_iter().collect())
    }

    fn run(&self, inputs: &[Array], outputs: &[Array]) -> Result<()> {
        let norm = Norm::new(&inputs[0], &[], &inputs[1..], self.epsilon, &self.axis)?;
        with_dtype!(floats, norm.x.dtype().compute(), T => {
            let ([mean, variance], samples) = (norm.measure::<T>()?, norm.samples());
            norm.normalise::<T>(&mean, &variance, &outputs[0])?;
            store(&mean, &outputs[1])?;
            store(&norm.channels.each(|c| variance[c] * samples / (samples - 1.0).max(1.0))?, &outputs[2])
        })
    }
}

struct Norm<'a> {
    x: &'a Array,
    /// The axes along which the parameters run.
    axes: Axes,
    /// The order in which the kernels walk x's axes.
    order: Dims<i64>,
    channels: Channels,
    epsilon: f64,
    gamma: Option<&'a Array>,
    beta: Option<&'a Array>,
}

impl<'a> Norm<'a> {
    /// `moments` holds the mean and the variance, and `affine` the gain and the bias, as far as they are given.
    fn new(x: &'a Array, moments: &[Array], affine: &'a [Array], epsilon: f64, axis: &[i64]) -> Result<Self> {
        let axes = Axes::chosen(Some(axis), x.rank())?;
        let (kept, count) = (axes.others().reduce(x.shape(), true), axes.count(x.shape()));
        let (gamma, beta) = (optional(affine, 0), optional(affine, 1));
        let names = ["the mean", "the variance", "the gain", "the bias"];
        for (name, input) in names.into_iter().zip([moments.first(), moments.get(1), gamma, beta]) {
            match input {
                None => {}
                Some(input) if axis.len() == 1 && input.shape() != &kept[..] => expect_vector(input, name, count)?,
                Some(input) => expect_shape(input, name, &kept)?,
            }
        }
        // The order of x's memory, if the channels lie together there as they do in the parameters.
        let mut order: Dims = (0..x.rank()).collect();
        order.sort_by_key(|&axis| std::cmp::Reverse(x.layout().strides()[axis].unsigned_abs()));
        let mut first = order.iter().position(|&axis| axes.contains(axis)).unwrap_or(0);
        if !axes.iter().zip(&order[first..]).all(|(axis, &placed)| axis == placed) {
            (order, first) = (axes.iter().chain(axes.others().iter()).collect(), 0);
        }
        let inner = order[first + axes.iter().count()..].iter().map(|&axis| x.shape()[axis]).product();
        let order = order.iter().map(|&axis| axis as i64).collect();
        Ok(Self { x, axes, order, channels: Channels { count, inner }, epsilon, gamma, beta })
    }

    /// The number of elements of one channel.
    fn samples(&self) -> f64 {
        self.axes.others().count(self.x.shape()) as f64
    }

    fn values(&self, parameter: Option<&Array>, default: f64) -> Result<Vec<f64>> {
        parameter.map_or_else(|| filled(default, self.channels.count), iter::to_vec)
    }

    fn normalise<T: Float>(&self, mean: &[f64], variance: &[f64], y: &Array) -> Result<()> {
        let channels = self.channels;
        let (gamma, beta) = (self.values(self.gamma, 1.0)?, self.values(self.beta, 0.0)?);
        let scale = channels.each::<T>(|c| gamma[c] / (variance[c] + self.epsilon).sqrt())?;
        let (mean, beta) = (channels.each(|c| mean[c])?, channels.each(|c| beta[c])?);
        iter::write([&self.x.permuted(&self.order)?], &y.permuted(&self.order)?, |x, y| {
            channels.map(x, [&mean, &scale, &beta], y, |[x], [mean, scale, beta]| (x - mean) * scale + beta)
        })
    }

    fn backward<T: Float>(&self, mean: &[f64], variance: &[f64], dy: &Array, outputs: &[Array]) -> Result<()> {
        let channels = self.channels;
        let (gamma, samples) = (self.values(self.gamma, 1.0)?, self.samples());
        let inverse = channels.each::<f64>(|c| 1.0 / (variance[c] + self.epsilon).sqrt())?;
        let mut sums = filled([0.0; 3], channels.count)?;
        let inputs = [&self.x.permuted(&self.order)?, &dy.permuted(&self.order)?];
        iter::write(inputs, &outputs[0].permuted(&self.order)?, |inputs: [&[T]; 2], dx| {
            channels.sum(inputs, mean, &mut sums, |x, dy, mean| [dy, dy * (x - mean), x - mean])?;
            let scale = channels.each(|c| gamma[c] * inverse[c])?;
            let (mean_dy, centre) =
                (channels.each(|c| sums[c][0] / samples)?, channels.each(|c| mean[c] + sums[c][2] / samples)?);
            let slope = channels.each(|c| sums[c][1] / samples * inverse[c] * inverse[c])?;
            channels.map(inputs, [&scale, &mean_dy, &centre, &slope], dx, |[x, dy], [scale, mean_dy, centre, slope]| {
                scale * (dy - mean_dy - slope * (x - centre))
            })
        })?;
        let zeros = channels.each(|_| 0.0)?;
        let d_gamma = self.gamma.map(|_| channels.each(|c| sums[c][1] * inverse[c])).transpose()?;
        let d_beta = self.beta.map(|_| channels.each(|c| sums[c][0])).transpose()?;
        let results = [&zeros, &zeros].into_iter().chain(&d_gamma).chain(&d_beta);
        results.zip(&outputs[1..]).try_for_each(|(values, output)| store(values, output))
    }

    /// The mean and the variance of each channel.
    fn measure<T: Float>(&self) -> Result<[Vec<f64>; 2]> {
        let (channels, samples) = (self.channels, self.samples());
        iter::read(&self.x.permuted(&self.order)?, |x: &[T]| {
            let mut sums = filled([0.0], channels.count)?;
            channels.sum([x, x], &channels.each(|_| 0.0)?, &mut sums, |x, _, _| [x])?;
            let mean = channels.each(|c| sums[c][0] / samples)?;
            channels.sum([x, x], &mean, &mut sums, |x, _, mean| [(x - mean) * (x - mean)])?;
            Ok([mean, channels.each(|c| sums[c][0] / samples)?])
        })
    }
}

fn store(values: &[f64], output: &Array) -> Result<()> {
    iter::copy(&Array::from_slice(values, output.shape())?, output)
}
