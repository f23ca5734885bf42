//! Batch normalisation.

use super::operands::{expect_shape, expect_vector, gradients, result_dtype, sizes};
use crate::array::Array;
use crate::buffer::filled;
use crate::dtype::with_dtype;
use crate::error::{Result, ensure};
use crate::iter;
use crate::kernels::channels::Channels;
use crate::layout::{Axes, Dims};
use crate::math::Float;
use crate::nd4j::Call;
use crate::nd4j::legacy::Op;
use crate::ops::Outlines;
use crate::ops::like;

pub const OPS: &[Op] = &[
    Op::new(
        "batchnorm",
        "gamma·(x − mean)/√(variance + t0) + beta for floating x, mean, variance, gamma if i0 and beta if i1. Those \
         run along the axes i2 and onwards, by default the last.",
        |call| Norm::parse(call, 0).and_then(|_| call.like_first(result_dtype(call, 0)?)),
        |call, outputs| {
            with_dtype!(floats, call.inputs[0].dtype().compute(), T => Norm::parse(call, 0)?.forward::<T>(&outputs[0]))
        },
    )
    .inputs(3)
    .floats(1)
    .ints(2),
    Op::new(
        "batchnorm_bp",
        "The gradients of `batchnorm`'s inputs, from those and dy. The mean and the variance count as functions of x, \
         so their own gradients are 0.",
        |call| {
            let (inputs, dy) = call.inputs.split_at(call.inputs.len() - 1);
            expect_shape(&dy[0], "dy", Norm::parse(call, 1)?.x.shape())?;
            gradients(inputs, result_dtype(call, 0)?)
        },
        |call, outputs| {
            let (norm, dy) = (Norm::parse(call, 1)?, &call.inputs[call.inputs.len() - 1]);
            with_dtype!(floats, norm.x.dtype().compute(), T => norm.backward::<T>(dy, outputs))
        },
    )
    .inputs(4)
    .outputs(3)
    .floats(1)
    .ints(2),
    Op::new(
        "fused_batch_norm",
        "`batchnorm` of floating x (NHWC, or NCHW if i0), a scale, an offset and, unless i1 asks for the batch's own, \
         a mean and a variance; t0 (0.001) is at least 1.001e-5. Also gives the batch's mean and unbiased variance, or \
         zeros.",
        fused_shapes,
        |call, outputs| with_dtype!(floats, call.inputs[0].dtype().compute(), T => fused::<T>(call, outputs)),
    )
    .inputs(3)
    .outputs(3)
    .ints(2),
];

struct Norm<'a> {
    x: &'a Array,
    /// The axes along which the parameters run.
    axes: Axes,
    /// The order in which the kernels walk x's axes.
    order: Dims<i64>,
    channels: Channels,
    epsilon: f64,
    /// The mean and the variance.
    moments: [Option<&'a Array>; 2],
    gamma: Option<&'a Array>,
    beta: Option<&'a Array>,
}

impl<'a> Norm<'a> {
    /// Without parameters.
    fn new(x: &'a Array, axes: Axes, epsilon: f64) -> Self {
        // The order of x's memory, if the channels lie together there as they do in the parameters.
        let mut order: Dims = (0..x.rank()).collect();
        order.sort_by_key(|&axis| std::cmp::Reverse(x.layout().strides()[axis].unsigned_abs()));
        let mut first = order.iter().position(|&axis| axes.contains(axis)).unwrap_or(0);
        if !axes.iter().zip(&order[first..]).all(|(axis, &placed)| axis == placed) {
            (order, first) = (axes.iter().chain(axes.others().iter()).collect(), 0);
        }
        let inner = order[first + axes.iter().count()..].iter().map(|&axis| x.shape()[axis]).product();
        let (channels, order) =
            (Channels { count: axes.count(x.shape()), inner }, order.iter().map(|&axis| axis as i64));
        Self { x, axes, order: order.collect(), channels, epsilon, moments: [None; 2], gamma: None, beta: None }
    }

    /// `extra` inputs follow the parameters.
    fn parse(call: &Call<'a>, extra: usize) -> Result<Self> {
        let (x, scaled, shifted) = (&call.inputs[0], call.ints[0] != 0, call.ints[1] != 0);
        let count = 3 + usize::from(scaled) + usize::from(shifted);
        call.input(count + extra - 1)?;
        let axes = Axes::parse(if call.ints.len() > 2 { &call.ints[2..] } else { &[-1] }, x.rank())?;
        let (kept, len) = (axes.others().reduce(x.shape(), true), axes.count(x.shape()));
        for (name, input) in ["the mean", "the variance", "input 3", "input 4"].iter().zip(&call.inputs[1..count]) {
            match axes.iter().count() {
                1 if input.shape() != &kept[..] => expect_vector(input, name, len)?,
                _ => expect_shape(input, name, &kept)?,
            }
        }
        ensure!(
            extra == 0 || call.inputs.len() == count + extra,
            Argument,
            "i0 and i1 announce {} inputs",
            count + extra
        );
        let (gamma, beta) = (scaled.then(|| &call.inputs[3]), shifted.then(|| &call.inputs[count - 1]));
        Ok(Self {
            moments: [call.inputs.get(1), call.inputs.get(2)],
            gamma,
            beta,
            ..Self::new(x, axes, call.floats[0])
        })
    }

    /// The number of elements of one channel.
    fn samples(&self) -> f64 {
        self.axes.others().count(self.x.shape()) as f64
    }

    fn values(&self, parameter: Option<&Array>, default: f64) -> Result<Vec<f64>> {
        parameter.map_or_else(|| filled(default, self.channels.count), iter::to_vec)
    }

    fn forward<T: Float>(&self, y: &Array) -> Result<()> {
        self.normalise::<T>(&self.values(self.moments[0], 0.0)?, &self.values(self.moments[1], 1.0)?, y)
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

    fn backward<T: Float>(&self, dy: &Array, outputs: &[Array]) -> Result<()> {
        let channels = self.channels;
        let (mean, variance) = (self.values(self.moments[0], 0.0)?, self.values(self.moments[1], 1.0)?);
        let (gamma, samples) = (self.values(self.gamma, 1.0)?, self.samples());
        let inverse = channels.each::<f64>(|c| 1.0 / (variance[c] + self.epsilon).sqrt())?;
        let mut sums = filled([0.0; 3], channels.count)?;
        let inputs = [&self.x.permuted(&self.order)?, &dy.permuted(&self.order)?];
        iter::write(inputs, &outputs[0].permuted(&self.order)?, |inputs: [&[T]; 2], dx| {
            channels.sum(inputs, &mean, &mut sums, |x, dy, mean| [dy, dy * (x - mean), x - mean])?;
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

fn fused_norm<'a>(call: &Call<'a>) -> Result<Norm<'a>> {
    let (x, axis, training) = (&call.inputs[0], if call.ints[0] != 0 { 1 } else { 3 }, call.ints[1] != 0);
    let channels = sizes::<4>(x, "x")?[axis];
    for (index, name) in
        (1..).zip(&["the scale", "the offset", "the mean", "the variance"][..if training { 2 } else { 4 }])
    {
        expect_shape(call.input(index)?, name, &[channels])?;
    }
    let norm = Norm::new(x, Axes::one(axis as i64, 4)?, call.float_or(0, 1e-3).max(1.001e-5));
    let moments = [3, 4].map(|index| call.inputs.get(index).filter(|_| !training));
    Ok(Norm { moments, gamma: call.inputs.get(1), beta: call.inputs.get(2), ..norm })
}

fn fused_shapes(call: &Call<'_>) -> Result<Outlines> {
    let (x, scale) = (fused_norm(call)?.x, &call.inputs[1]);
    let moment = like(scale, result_dtype(call, 1)?)?;
    Ok([like(x, result_dtype(call, 0)?)?, moment.clone(), moment].into_iter().collect())
}

fn fused<T: Float>(call: &Call<'_>, outputs: &[Array]) -> Result<()> {
    let norm = fused_norm(call)?;
    if norm.moments[0].is_some() {
        norm.forward::<T>(&outputs[0])?;
        return outputs[1..].iter().try_for_each(|moment| store(&norm.channels.each(|_| 0.0)?, moment));
    }
    let ([mean, variance], samples) = (norm.measure::<T>()?, norm.samples());
    norm.normalise::<T>(&mean, &variance, &outputs[0])?;
    store(&mean, &outputs[1])?;
    store(&norm.channels.each(|c| variance[c] * samples / (samples - 1.0).max(1.0))?, &outputs[2])
}
