//! Losses of products and squares along axes.

use super::weighted::{Gradients, Loss, Operands, gradients_of, loss};
use crate::array::Array;
use crate::dtype::Scalar;
use crate::error::{Result, ensure};
use crate::iter;
use crate::layout::{Axes, Order};
use crate::nd4j::legacy::Op;
use crate::ops::elementwise::arithmetic::{Affine, Multiply, Neg, OneMinus, Subtract};
use crate::ops::outline;
use crate::ops::steps::{DOT, MEAN, SQUARED_NORM, Steps};

const COSINE: Loss = Loss { span: |call| Ok((Axes::one(call.ints[1], call.inputs[0].rank())?, true)), values: cosine };

const PAIRWISE: Loss = Loss {
    span: |call| {
        ensure!(call.inputs[0].rank() > 0, Shape, "the predictions must have an axis, but are {}", call.inputs[0]);
        Ok((Axes::one(0, call.inputs[0].rank())?.others(), true))
    },
    values: pairwise,
};

pub const OPS: &[Op] = &[
    loss!(
        "cosine_distance_loss",
        "As `mean_sqerr_loss`, for 1 − Σ p·l along axis i1, which stays with size 1. Of weights along that axis, \
         each value gets the mean of its own.",
        COSINE
    )
    .ints(2),
    gradients_of!("cosine_distance_loss", COSINE).ints(2),
    loss!(
        "mean_pairwssqerr_loss",
        "As `mean_sqerr_loss`, with one value for each index of axis 0: twice the mean, over all pairs of its \
         elements, of the squared difference of their errors.",
        PAIRWISE
    ),
    gradients_of!("mean_pairwssqerr_loss", PAIRWISE),
    Op::new(
        "l2_loss",
        "Half the sum of squares.",
        |call| Steps::floating(call.inputs).and_then(|_| outline(call.inputs[0].dtype().or_float(), &[], Order::C)),
        |call, outputs| {
            let squares = Steps::floating(call.inputs)?.total(SQUARED_NORM, &[&call.inputs[0]])?;
            iter::fill(&outputs[0], Scalar::Float(squares / 2.0))
        },
    ),
];

fn cosine(
    &Operands { predictions, labels, axes, steps, .. }: &Operands<'_>,
    to: Option<Gradients<'_>>,
) -> Result<Array> {
    if let Some(to) = to {
        let scale = steps.map(&Neg::FORMULA, &[to.scale])?;
        steps.write(&Multiply::FORMULA, &[labels, &scale], to.predictions)?;
        steps.write(&Multiply::FORMULA, &[predictions, &scale], to.labels)?;
    }
    steps.map(&OneMinus::FORMULA, &[&steps.reduce(DOT, &[predictions, labels], axes)?])
}

/// Four times the corrected variance of the errors, and 0 where there is no pair.
fn pairwise(
    &Operands { predictions, labels, axes, steps, .. }: &Operands<'_>,
    to: Option<Gradients<'_>>,
) -> Result<Array> {
    let errors = steps.map(&Subtract::FORMULA, &[predictions, labels])?;
    steps.write(&Subtract::FORMULA, &[&errors, &steps.reduce(MEAN, &[&errors], axes)?], &errors)?;
    let factor = match axes.count(labels.shape()) {
        0 | 1 => 0.0,
        count => 4.0 / (count - 1) as f64,
    };
    if let Some(to) = to {
        let scale = steps.with([2.0 * factor]).map(&Affine::FORMULA, &[to.scale])?;
        steps.write(&Multiply::FORMULA, &[&errors, &scale], to.predictions)?;
        steps.write(&Neg::FORMULA, &[to.predictions], to.labels)?;
    }
    steps.with([factor]).map(&Affine::FORMULA, &[&steps.reduce(SQUARED_NORM, &[&errors], axes)?])
}
