//! The losses of predictions, weights and labels.

use super::terms::{Gradients, Operands};
use super::{pointwise, softmax, vectors};
use crate::array::Array;
use crate::dtype::Scalar;
use crate::error::{Result, ensure};
use crate::iter;
use crate::layout::{Axes, Dims, Order};
use crate::math::Number;
use crate::ops::elementwise::arithmetic::Affine;
use crate::ops::elementwise::losses::Weighed;
use crate::ops::reduction::{COUNT_NONZERO, WEIGHED_SUM};
use crate::ops::steps::{MEAN, SUM, Steps};
use crate::ops::{Operation, Outlines, choices, declare, like, outline};

choices! {
    /// A function of predictions p and labels l.
    Loss {
        Squared "squared", Absolute "absolute", Huber "huber", Hinge "hinge", Log "log", Poisson "poisson",
        SigmoidEntropy "sigmoid_entropy", SoftmaxEntropy "softmax_entropy", Cosine "cosine", Pairwise "pairwise",
    }
    /// What becomes of the weighted values.
    Total { Values "values", Sum "sum", MeanByWeight "mean_by_weight", MeanByCount "mean_by_count" }
}

declare! {
    /// The weights times a loss of predictions p and labels l. The weights are one value, or broadcast and have the
    /// same rank. Of those along the axes that a value spans, it gets the mean. Integers give float32.
    WeightedLoss "weighted_loss(predictions, weights, labels)" {
        /// squared: (p − l)². absolute: abs(p − l). huber: (p − l)² / 2, which goes on linearly beyond an error of
        /// delta. hinge: max(0, 1 − (2l − 1)·p). log: −l·ln(p + epsilon) − (1 − l)·ln(1 − p + epsilon). poisson:
        /// eᵖ − l·p. sigmoid_entropy: the cross entropy of sigmoid(p) and l. softmax_entropy: that of softmax(p) and l
        /// along the axis, whose values for a matrix are a column. cosine: 1 − Σ p·l along the axis, which stays with
        /// size 1. pairwise: for each index of axis 0, twice the mean, over all pairs of its elements, of the squared
        /// difference of their errors.
        of: Loss,
        /// Every value, their sum, that over the sum of the weights, or over the number of weights that are not 0.
        total: Total = Total::Values,
        axis: i64 = -1,
        delta: f64 = 1.0,
        epsilon: f64 = 0.0,
        /// The entropies take l·(1 − smoothing) + smoothing / classes for l. A sigmoid has two classes.
        smoothing: f64 = 0.0,
        /// Adds Stirling's form of ln l! to poisson.
        full: bool = false,
    }
    /// The gradients of `weighted_loss`, or of the sum of its values.
    WeightedLossGradient "weighted_loss_gradient(predictions, weights, labels) -> dpredictions, dweights, dlabels" {
        of: Loss,
        total: Total = Total::Values,
        axis: i64 = -1,
        delta: f64 = 1.0,
        epsilon: f64 = 0.0,
        smoothing: f64 = 0.0,
        full: bool = false,
    }
}

/// One call of a loss.
struct Weighted<'a> {
    operands: Operands<'a>,
    total: Total,
    /// The shape of the unreduced result, and the same with the axes kept.
    shape: Dims,
    kept: Dims,
    /// The weights as they were given.
    given: &'a Array,
    /// How many of them belong to each value, which gets their mean: 1, unless they run along its axes.
    spread: usize,
    /// The shape in which those means broadcast to `kept`.
    weight_shape: Dims,
}

impl WeightedLoss {
    /// The axes that one value spans, and whether the result keeps them.
    fn span(&self, predictions: &Array) -> Result<(Axes, bool)> {
        let rank = predictions.rank();
        Ok(match self.of {
            Loss::SoftmaxEntropy => (Axes::one(self.axis, rank)?, rank == 2),
            Loss::Cosine => (Axes::one(self.axis, rank)?, true),
            Loss::Pairwise => {
                ensure!(rank > 0, Shape, "the predictions must have an axis, but are {predictions}");
                (Axes::one(0, rank)?.others(), true)
            }
            _ => (Axes::all(rank).others(), true),
        })
    }

    fn values(&self, operands: &Operands<'_>, to: Option<Gradients<'_>>) -> Result<Array> {
        let (formulas, constant) = match self.of {
            Loss::SoftmaxEntropy => return softmax::cross_entropy(operands, self.smoothing, to),
            Loss::Cosine => return vectors::cosine(operands, to),
            Loss::Pairwise => return vectors::pairwise(operands, to),
            Loss::Squared => (pointwise::SQUARED, 0.0),
            Loss::Absolute => (pointwise::ABSOLUTE, 0.0),
            Loss::Huber => (pointwise::HUBER, self.delta),
            Loss::Hinge => (pointwise::HINGE, 0.0),
            Loss::Log => (pointwise::LOG, self.epsilon),
            Loss::Poisson => (pointwise::POISSON, self.full.into()),
            Loss::SigmoidEntropy => (pointwise::SIGMOID, self.smoothing),
        };
        pointwise::values(formulas, constant, operands, to)
    }

    fn applied<'a>(&self, inputs: &'a [Array]) -> Result<Weighted<'a>> {
        let [predictions, weights, labels] = [0, 1, 2].map(|index| &inputs[index]);
        let fits = predictions.layout().same_shape(labels.layout()) && !labels.layout().is_nothing();
        ensure!(fits, Shape, "the predictions are {predictions}, but the labels {labels}");
        let (axes, keeps) = self.span(predictions)?;
        let (shape, kept) = (axes.reduce(labels.shape(), keeps), axes.reduce(labels.shape(), true));

        let stretches = |shape: &[usize], full: &[usize]| {
            shape.len() == full.len() && shape.iter().zip(full).all(|(&size, &full)| size == 1 || size == full)
        };
        let is_spread = stretches(weights.shape(), labels.shape()) && !weights.is_empty();
        let spread = if is_spread { axes.count(weights.shape()) } else { 1 };
        let mut weight_shape = match weights.len() == spread {
            true => Dims::new(),
            false if is_spread => axes.reduce(weights.shape(), true),
            false => Dims::from_slice(weights.shape()),
        };
        if weight_shape.len() == axes.others().iter().count() {
            axes.iter().for_each(|axis| weight_shape.insert(axis, 1));
        }
        let fits = weights.len() == spread || (stretches(&weight_shape, &kept) && weights.rank() > 0);
        ensure!(fits, Shape, "the weights {weights} do not fit a loss of shape {shape:?}");
        let operands = Operands { predictions, labels, axes, steps: Steps::floating(inputs)? };
        Ok(Weighted { operands, total: self.total, shape, kept, given: weights, spread, weight_shape })
    }
}

impl Operation for WeightedLoss {
    fn shapes(&self, inputs: &[Array]) -> Result<Outlines> {
        let (shape, predictions) = (self.applied(inputs)?.shape, &inputs[0]);
        match self.total {
            Total::Values => outline(predictions.dtype().or_float(), &shape, predictions.layout().order()),
            _ => outline(predictions.dtype().or_float(), &[], Order::C),
        }
    }

    fn run(&self, inputs: &[Array], outputs: &[Array]) -> Result<()> {
        let loss = self.applied(inputs)?;
        let (values, weights) = (self.values(&loss.operands, None)?, loss.weights()?);
        let (steps, output) = (loss.operands.steps, &outputs[0]);
        if self.total == Total::Values {
            return iter::write_as(output, &loss.kept, |z| steps.write(&Weighed::FORMULA, &[&values, &weights], z));
        }
        let total = match loss.factor(&weights)? {
            0.0 => 0.0,
            factor => factor * loss.weighted_sum(&values, &weights)?,
        };
        iter::fill(output, Scalar::Float(total))
    }
}

impl WeightedLossGradient {
    fn forward(&self) -> WeightedLoss {
        let &Self { of, total, axis, delta, epsilon, smoothing, full } = self;
        WeightedLoss { of, total, axis, delta, epsilon, smoothing, full }
    }
}

impl Operation for WeightedLossGradient {
    fn shapes(&self, inputs: &[Array]) -> Result<Outlines> {
        self.forward().applied(inputs)?;
        inputs.iter().map(|input| like(input, inputs[0].dtype().or_float())).collect()
    }

    fn run(&self, inputs: &[Array], outputs: &[Array]) -> Result<()> {
        let forward = self.forward();
        let loss = forward.applied(inputs)?;
        let (weights, steps) = (loss.weights()?, loss.operands.steps);
        let factor = loss.factor(&weights)?;
        if factor == 0.0 {
            return outputs.iter().try_for_each(|output| iter::fill(output, Scalar::Int(0)));
        }
        let scale = &steps.with([factor, 0.0]).map(&Affine::FORMULA, &[&weights])?;
        let values =
            loss.operands.differentiate(&|to| forward.values(&loss.operands, to), scale, &outputs[0], &outputs[2])?;
        // A weight that is in the divisor too gains only by how far its loss is above the mean.
        let shift = match self.total {
            Total::MeanByWeight if weights.len() == 1 => return iter::fill(&outputs[1], Scalar::Int(0)),
            Total::MeanByWeight => -factor * factor * loss.weighted_sum(&values, &weights)?,
            _ => 0.0,
        };
        let slopes = steps.with([factor, shift].map(|constant| constant / loss.spread as f64));
        let write = |target: &Array| slopes.write_summed(&Affine::FORMULA, &[&values], target);
        if loss.spread == 1 {
            return iter::write_as(&outputs[1], &loss.weight_shape, write);
        }
        let shares = Array::unfilled(steps.dtype, &loss.weight_shape)?;
        write(&shares).and_then(|()| iter::copy(&shares, &outputs[1]))
    }
}

impl Weighted<'_> {
    fn weights(&self) -> Result<Array> {
        let Operands { steps, axes, .. } = self.operands;
        let means = if self.spread == 1 { self.given } else { &steps.reduce(MEAN, &[self.given], axes)? };
        iter::reshape(means, &self.weight_shape)
    }

    fn weighted_sum(&self, values: &Array, weights: &Array) -> Result<f64> {
        match weights.len() {
            1 => Ok(iter::item::<f64>(weights)?.weighing(self.operands.steps.total(SUM, &[values])?)),
            _ => self.operands.steps.total(WEIGHED_SUM, &[values, &weights.broadcast(&self.kept)?]),
        }
    }

    /// What the weighted sum is multiplied by. A mean without any weight is 0.
    fn factor(&self, weights: &Array) -> Result<f64> {
        let reducer = match self.total {
            Total::Values | Total::Sum => return Ok(1.0),
            Total::MeanByWeight => SUM,
            Total::MeanByCount => COUNT_NONZERO,
        };
        let repeats = self.kept.iter().product::<usize>() / weights.len().max(1);
        let divisor = self.operands.steps.total(reducer, &[self.given])? * repeats as f64 / self.spread as f64;
        Ok(if divisor == 0.0 { 0.0 } else { 1.0 / divisor })
    }
}
