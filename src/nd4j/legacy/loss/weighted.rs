//! What the losses of `(predictions, weights, labels)` share: the weights, and the four ways to reduce.

use crate::array::Array;
use crate::dtype::Scalar;
use crate::error::{Result, ensure, fail};
use crate::iter;
use crate::layout::{Axes, Dims, Order};
use crate::math::Number;
use crate::nd4j::Call;
use crate::ops::elementwise::arithmetic::Affine;
use crate::ops::elementwise::losses::Weighed;
use crate::ops::like;
use crate::ops::reduction::{self, Reducer, WEIGHED_SUM};
use crate::ops::steps::{MEAN, SUM, Steps};
use crate::ops::{Outlines, outline};

const COUNT_NONZERO: &Reducer = reduction::COUNT_NONZERO;

/// The op for a [`Loss`].
macro_rules! loss {
    ($name:literal, $summary:expr, $loss:expr) => {
        Op::new($name, $summary, |call| $loss.shapes(call), |call, outputs| $loss.run(call, &outputs[0]))
            .inputs(3)
            .ints(1)
    };
}

/// The op for the gradients of a [`Loss`].
macro_rules! gradients_of {
    ($name:literal, $loss:expr) => {
        Op::new(
            concat!($name, "_grad"),
            concat!("The gradients of `", $name, "` for its three inputs. With i0 = 0, those of its sum."),
            |call| $loss.gradient_shapes(call),
            |call, outputs| $loss.run_gradients(call, outputs),
        )
        .inputs(3)
        .outputs(3)
        .ints(1)
    };
}

pub(super) use {gradients_of, loss};

/// What an unweighted loss is computed from.
pub struct Operands<'a> {
    pub call: &'a Call<'a>,
    pub predictions: &'a Array,
    pub labels: &'a Array,
    /// The axes that one value of the loss spans.
    pub axes: Axes,
    pub steps: Steps,
}

/// Gives the unweighted values of a loss, with the axes kept, and writes the gradients if they are wanted.
type Values = fn(&Operands<'_>, Option<Gradients<'_>>) -> Result<Array>;

impl Operands<'_> {
    /// Calls `values` for the gradients. It may read that of the predictions back.
    pub fn differentiate(&self, values: Values, scale: &Array, predictions: &Array, labels: &Array) -> Result<Array> {
        if predictions.dtype() == self.steps.dtype {
            return values(self, Some(Gradients { scale, predictions, labels }));
        }
        let exact = Array::unfilled(self.steps.dtype, predictions.shape())?;
        let values = self.differentiate(values, scale, &exact, labels)?;
        iter::copy(&exact, predictions).map(|()| values)
    }
}

/// Where the gradients of the sum of `scale` times the loss go.
pub struct Gradients<'a> {
    /// Broadcasts to the predictions, and is constant along the axes of the loss.
    pub scale: &'a Array,
    pub predictions: &'a Array,
    pub labels: &'a Array,
}

/// All there is to say about a weighted loss.
pub struct Loss {
    /// The axes that one value spans, and whether the result keeps them.
    pub span: fn(&Call<'_>) -> Result<(Axes, bool)>,
    pub values: Values,
}

/// i0: ND4J's `LossReduce`.
#[derive(Clone, Copy, PartialEq)]
enum Mode {
    Unreduced,
    Sum,
    MeanByWeight,
    MeanByNonzeroWeights,
}

/// One call of a loss.
struct Weighted<'a> {
    operands: Operands<'a>,
    mode: Mode,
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

impl Loss {
    fn parse<'a>(&self, call: &'a Call<'a>) -> Result<Weighted<'a>> {
        let [predictions, weights, labels] = [0, 1, 2].map(|index| &call.inputs[index]);
        let mode = match call.ints[0] {
            0 => Mode::Unreduced,
            1 => Mode::Sum,
            2 => Mode::MeanByWeight,
            3 => Mode::MeanByNonzeroWeights,
            other => fail!(Argument, "the reduction mode must be 0 to 3, not {other}"),
        };
        let fits = predictions.layout().same_shape(labels.layout()) && !labels.layout().is_nothing();
        ensure!(fits, Shape, "the predictions are {predictions}, but the labels {labels}");
        let (axes, keeps) = (self.span)(call)?;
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
        let operands = Operands { call, predictions, labels, axes, steps: Steps::floating(call.inputs)? };
        Ok(Weighted { operands, mode, shape, kept, given: weights, spread, weight_shape })
    }

    pub fn shapes(&self, call: &Call<'_>) -> Result<Outlines> {
        let (Weighted { mode, shape, .. }, predictions) = (self.parse(call)?, &call.inputs[0]);
        match mode {
            Mode::Unreduced => outline(predictions.dtype().or_float(), &shape, predictions.layout().order()),
            _ => outline(predictions.dtype().or_float(), &[], Order::C),
        }
    }

    pub fn gradient_shapes(&self, call: &Call<'_>) -> Result<Outlines> {
        self.parse(call)?;
        call.inputs[..3].iter().map(|input| like(input, call.inputs[0].dtype().or_float())).collect()
    }

    pub fn run(&self, call: &Call<'_>, output: &Array) -> Result<()> {
        let loss = self.parse(call)?;
        let (values, weights, steps) = ((self.values)(&loss.operands, None)?, loss.weights()?, loss.operands.steps);
        if loss.mode == Mode::Unreduced {
            return iter::write_as(output, &loss.kept, |z| steps.write(&Weighed::FORMULA, &[&values, &weights], z));
        }
        let total = match loss.factor(&weights)? {
            0.0 => 0.0,
            factor => factor * loss.weighted_sum(&values, &weights)?,
        };
        iter::fill(output, Scalar::Float(total))
    }

    pub fn run_gradients(&self, call: &Call<'_>, outputs: &[Array]) -> Result<()> {
        let loss = self.parse(call)?;
        let (weights, steps) = (loss.weights()?, loss.operands.steps);
        let factor = loss.factor(&weights)?;
        if factor == 0.0 {
            return outputs.iter().try_for_each(|output| iter::fill(output, Scalar::Int(0)));
        }
        let scale = &steps.with([factor, 0.0]).map(&Affine::FORMULA, &[&weights])?;
        let values = loss.operands.differentiate(self.values, scale, &outputs[0], &outputs[2])?;
        // A weight that is in the divisor too gains only by how far its loss is above the mean.
        let shift = match loss.mode {
            Mode::MeanByWeight if weights.len() == 1 => return iter::fill(&outputs[1], Scalar::Int(0)),
            Mode::MeanByWeight => -factor * factor * loss.weighted_sum(&values, &weights)?,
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
        let reducer = match self.mode {
            Mode::Unreduced | Mode::Sum => return Ok(1.0),
            Mode::MeanByWeight => SUM,
            Mode::MeanByNonzeroWeights => COUNT_NONZERO,
        };
        let repeats = self.kept.iter().product::<usize>() / weights.len().max(1);
        let divisor = self.operands.steps.total(reducer, &[self.given])? * repeats as f64 / self.spread as f64;
        Ok(if divisor == 0.0 { 0.0 } else { 1.0 / divisor })
    }
}
