//! The cross entropy of labels and the softmax of logits.

use super::terms::{Gradients, Operands};
use crate::array::Array;
use crate::dtype::{Scalar, with_dtype};
use crate::error::{Result, ensure};
use crate::iter;
use crate::kernels::softmax::{log_sum_exp, softmax};
use crate::layout::{Axes, Order};
use crate::ops::activation::softmax::{class_axis, normalise};
use crate::ops::elementwise::arithmetic::{Affine, Multiply, Neg};
use crate::ops::elementwise::losses::{SoftmaxEntropyGradient, Weighed};
use crate::ops::inputs::whole_numbers;
use crate::ops::reduction::WEIGHED_SUM;
use crate::ops::steps::{MEAN, SUM, Steps};
use crate::ops::{Operation, Outlines, choices, declare, like, outline, outline_like};

choices! {
    /// What becomes of the losses of the examples.
    LossReduction { Mean "mean", Sum "sum", Each "none" }
}

declare! {
    /// −ln softmax(logits) at each label. The labels are numbers of classes, and lack the axis of the classes.
    CrossEntropy "cross_entropy(logits, labels)" .function(0) {
        reduction: LossReduction = LossReduction::Mean,
        /// That of the classes: by default 1, or 0 for a vector.
        axis: Option<i64> = None,
    }
    /// The gradient of the sum of `cross_entropy` for the logits.
    CrossEntropyGradient "cross_entropy_gradient(logits, labels)" { axis: Option<i64> = None }
    /// The cross entropy of softmax(logits) and probabilities along an axis. Integers give float32.
    SoftCrossEntropy "soft_cross_entropy(logits, labels)" { axis: i64 = -1 }
    /// The gradients of the sum of `soft_cross_entropy`.
    SoftCrossEntropyGradient "soft_cross_entropy_gradient(logits, labels) -> dlogits, dlabels" { axis: i64 = -1 }
}

fn unweighted(inputs: &[Array], axis: i64) -> Result<Operands<'_>> {
    let (predictions, labels) = (&inputs[0], &inputs[1]);
    let fits = predictions.layout().same_shape(labels.layout()) && !labels.layout().is_nothing();
    ensure!(fits, Shape, "the logits are {predictions}, but the labels {labels}");
    Ok(Operands { predictions, labels, axes: class_axis(axis, predictions)?, steps: Steps::floating(inputs)? })
}

impl Operation for SoftCrossEntropy {
    fn shapes(&self, inputs: &[Array]) -> Result<Outlines> {
        let Operands { predictions, labels, axes, .. } = unweighted(inputs, self.axis)?;
        outline(predictions.dtype().or_float(), &axes.reduce(labels.shape(), false), labels.layout().order())
    }

    fn run(&self, inputs: &[Array], outputs: &[Array]) -> Result<()> {
        let values = cross_entropy(&unweighted(inputs, self.axis)?, 0.0, None)?;
        iter::copy(&iter::reshape(&values, outputs[0].shape())?, &outputs[0])
    }
}

impl Operation for SoftCrossEntropyGradient {
    fn shapes(&self, inputs: &[Array]) -> Result<Outlines> {
        let dtype = unweighted(inputs, self.axis)?.predictions.dtype().or_float();
        inputs.iter().map(|input| like(input, dtype)).collect()
    }

    fn run(&self, inputs: &[Array], outputs: &[Array]) -> Result<()> {
        let operands = unweighted(inputs, self.axis)?;
        let one = operands.steps.scalar(1.0)?;
        operands.differentiate(&|to| cross_entropy(&operands, 0.0, to), &one, &outputs[0], &outputs[1]).map(drop)
    }
}

pub(super) fn cross_entropy(operands: &Operands<'_>, smoothing: f64, to: Option<Gradients<'_>>) -> Result<Array> {
    let &Operands { predictions: logits, labels, axes, steps } = operands;
    let smoother = steps.with([1.0 - smoothing, smoothing / axes.count(labels.shape()) as f64]);
    let labels = if smoothing == 0.0 { labels } else { &smoother.map(&Affine::FORMULA, &[labels])? };
    let logarithms = Array::unfilled(steps.dtype, logits.shape())?;
    normalise::<true>(steps.dtype, logits, axes, &logarithms)?;
    let values = steps.map(&Neg::FORMULA, &[&steps.reduce(WEIGHED_SUM, &[&logarithms, labels], axes)?])?;
    if let Some(to) = to {
        let (totals, slope) = (steps.reduce(SUM, &[labels], axes)?, steps.with([smoothing - 1.0]));
        steps.write(&Weighed::FORMULA, &[&logarithms, &slope.map(&Affine::FORMULA, &[to.scale])?], to.labels)?;
        steps.write(&SoftmaxEntropyGradient::FORMULA, &[&logarithms, labels, &totals], to.predictions)?;
        steps.write(&Multiply::FORMULA, &[to.predictions, to.scale], to.predictions)?;
    }
    Ok(values)
}

/// The axis of the classes, if the labels fit the logits.
fn classes(inputs: &[Array], axis: Option<i64>) -> Result<Axes> {
    let (logits, labels) = (&inputs[0], &inputs[1]);
    ensure!(logits.dtype().is_float(), DType, "the logits must be floating, but are {logits}");
    let axis = Axes::one(axis.unwrap_or((logits.rank() > 1).into()), logits.rank())?;
    let fits = axis.reduce(logits.shape(), false)[..] == *labels.shape() && !labels.layout().is_nothing();
    ensure!(fits, Shape, "the labels {labels} do not fit the logits {logits}");
    Ok(axis)
}

impl Operation for CrossEntropy {
    fn shapes(&self, inputs: &[Array]) -> Result<Outlines> {
        classes(inputs, self.axis)?;
        match self.reduction {
            LossReduction::Each => outline_like(&inputs[1], inputs[0].dtype()),
            _ => outline(inputs[0].dtype(), &[], Order::C),
        }
    }

    fn run(&self, inputs: &[Array], outputs: &[Array]) -> Result<()> {
        let (logits, labels) = (&inputs[0].with_last(classes(inputs, self.axis)?), &inputs[1]);
        let reducer = match self.reduction {
            LossReduction::Each => return by_rows::<false>(logits, labels, &outputs[0]),
            LossReduction::Mean => MEAN,
            LossReduction::Sum => SUM,
        };
        let steps = Steps::of(logits.dtype());
        let values = Array::unfilled(steps.dtype, labels.shape())?;
        by_rows::<false>(logits, labels, &values)?;
        iter::fill(&outputs[0], Scalar::Float(steps.total(reducer, &[&values])?))
    }
}

impl Operation for CrossEntropyGradient {
    fn shapes(&self, inputs: &[Array]) -> Result<Outlines> {
        classes(inputs, self.axis).and_then(|_| outline_like(&inputs[0], inputs[0].dtype()))
    }

    fn run(&self, inputs: &[Array], outputs: &[Array]) -> Result<()> {
        let axis = classes(inputs, self.axis)?;
        by_rows::<true>(&inputs[0].with_last(axis), &inputs[1], &outputs[0].with_last(axis))
    }
}

/// The loss of each row of `logits`, or its gradient.
fn by_rows<const GRADIENT: bool>(logits: &Array, labels: &Array, output: &Array) -> Result<()> {
    let labels = whole_numbers(labels, "the labels")?;
    iter::check_indices(&labels, logits.shape()[logits.rank() - 1])?;
    with_dtype!(floats, logits.dtype().compute(), T => {
        iter::map_rows([logits], output, labels.len(), 8, |row, [logits]: [&[T]; 1], z| {
            let label = labels[row] as usize;
            if GRADIENT {
                z.copy_from_slice(logits);
                softmax(z);
                z[label] -= 1.0;
            } else {
                let [greatest, rest] = log_sum_exp(logits);
                z[0] = greatest - logits[label] + rest;
            }
        })
    })
}
