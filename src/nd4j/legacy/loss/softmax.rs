//! The cross entropy of labels and the softmax of logits.

use smallvec::smallvec;

use super::weighted::{Gradients, Loss, Operands, gradients_of, loss};
use crate::array::Array;
use crate::dtype::with_dtype;
use crate::error::{Result, ensure};
use crate::iter;
use crate::kernels::softmax::{log_sum_exp, softmax};
use crate::layout::Axes;
use crate::nd4j::Call;
use crate::nd4j::legacy::Op;
use crate::nd4j::legacy::class_axis;
use crate::ops::activation::softmax::normalise;
use crate::ops::elementwise::arithmetic::{Affine, Multiply, Neg};
use crate::ops::elementwise::losses::{SoftmaxEntropyGradient, Weighed};
use crate::ops::like;
use crate::ops::reduction::WEIGHED_SUM;
use crate::ops::steps::{SUM, Steps};
use crate::ops::{Outlines, outline};

const WEIGHTED: Loss = Loss {
    span: |call| Ok((Axes::one(-1, call.inputs[0].rank())?, call.inputs[0].rank() == 2)),
    values: |operands, to| cross_entropy(operands, operands.call.floats[0], to),
};

pub const OPS: &[Op] = &[
    loss!(
        "softmax_cross_entropy_loss",
        "As `mean_sqerr_loss`, for the cross entropy along the last axis of softmax(p) and the labels \
         l·(1 − t0) + t0 / classes. The values for a matrix are a column.",
        WEIGHTED
    )
    .floats(1),
    gradients_of!("softmax_cross_entropy_loss", WEIGHTED).floats(1),
    Op::new(
        "softmax_cross_entropy_loss_with_logits",
        "The cross entropy of softmax(logits) and labels along axis i0, by default the last.",
        |call| {
            let Operands { predictions, labels, axes, .. } = unweighted(call)?;
            outline(predictions.dtype().or_float(), &axes.reduce(labels.shape(), false), labels.layout().order())
        },
        |call, outputs| {
            let values = cross_entropy(&unweighted(call)?, 0.0, None)?;
            iter::copy(&iter::reshape(&values, outputs[0].shape())?, &outputs[0])
        },
    )
    .inputs(2),
    Op::new(
        "softmax_cross_entropy_loss_with_logits_grad",
        "The gradients of the sum of `softmax_cross_entropy_loss_with_logits` for the logits and the labels.",
        |call| {
            let dtype = unweighted(call)?.predictions.dtype().or_float();
            call.inputs[..2].iter().map(|input| like(input, dtype)).collect()
        },
        |call, outputs| {
            let operands = unweighted(call)?;
            let one = operands.steps.scalar(1.0)?;
            operands
                .differentiate(|operands, to| cross_entropy(operands, 0.0, to), &one, &outputs[0], &outputs[1])
                .map(drop)
        },
    )
    .inputs(2)
    .outputs(2),
    Op::new(
        "sparse_softmax_cross_entropy_loss_with_logits",
        "−ln softmax(logits) at each label, from integer labels and logits that have one more axis, of classes.",
        |call| sparse_shapes(call, 0),
        sparse::<false>,
    )
    .inputs(2),
    Op::new(
        "sparse_softmax_cross_entropy_loss_with_logits_grad",
        "The gradient of the sum of `sparse_softmax_cross_entropy_loss_with_logits` for the logits.",
        |call| sparse_shapes(call, 1),
        sparse::<true>,
    )
    .inputs(2),
];

fn unweighted<'a>(call: &'a Call<'a>) -> Result<Operands<'a>> {
    let (predictions, labels) = (&call.inputs[0], &call.inputs[1]);
    let fits = predictions.layout().same_shape(labels.layout()) && !labels.layout().is_nothing();
    ensure!(fits, Shape, "the logits are {predictions}, but the labels {labels}");
    Ok(Operands { call, predictions, labels, axes: class_axis(call)?, steps: Steps::floating(call.inputs)? })
}

fn cross_entropy(operands: &Operands<'_>, smoothing: f64, to: Option<Gradients<'_>>) -> Result<Array> {
    let &Operands { predictions: logits, labels, axes, steps, .. } = operands;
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

/// An output in the dtype of the logits, shaped like input number `index`.
fn sparse_shapes(call: &Call<'_>, index: usize) -> Result<Outlines> {
    let (labels, logits) = (&call.inputs[0], &call.inputs[1]);
    ensure!(logits.dtype().is_float(), DType, "the logits must be floating, but are {logits}");
    let fits = logits.shape().split_last().is_some_and(|(_, rows)| rows == labels.shape());
    ensure!(fits && !labels.layout().is_nothing(), Shape, "the labels {labels} do not fit the logits {logits}");
    Ok(smallvec![like(&call.inputs[index], logits.dtype())?])
}

fn sparse<const GRADIENT: bool>(call: &Call<'_>, outputs: &[Array]) -> Result<()> {
    let (labels, logits) = (call.input_ints(0)?, &call.inputs[1]);
    iter::check_indices(&labels, logits.shape()[logits.rank() - 1])?;
    with_dtype!(floats, logits.dtype().compute(), T => {
        iter::map_rows([logits], &outputs[0], labels.len(), 8, |row, [logits]: [&[T]; 1], z| {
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
