//! Losses of products and squares along axes.

use super::terms::{Gradients, Operands};
use crate::array::Array;
use crate::dtype::Scalar;
use crate::error::Result;
use crate::iter;
use crate::layout::Order;
use crate::ops::elementwise::arithmetic::{Affine, Multiply, Neg, OneMinus, Subtract};
use crate::ops::steps::{DOT, MEAN, SQUARED_NORM, Steps};
use crate::ops::{Operation, Outlines, declare, outline};

declare! {
    /// Half the sum of squares. Integers give float32.
    HalfSquaredNorm "half_squared_norm(x)" {}
}

impl Operation for HalfSquaredNorm {
    fn shapes(&self, inputs: &[Array]) -> Result<Outlines> {
        Steps::floating(inputs).and_then(|_| outline(inputs[0].dtype().or_float(), &[], Order::C))
    }

    fn run(&self, inputs: &[Array], outputs: &[Array]) -> Result<()> {
        let squares = Steps::floating(inputs)?.total(SQUARED_NORM, &[&inputs[0]])?;
        iter::fill(&outputs[0], Scalar::Float(squares / 2.0))
    }
}

pub(super) fn cosine(
    &Operands { predictions, labels, axes, steps }: &Operands<'_>,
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
pub(super) fn pairwise(
    &Operands { predictions, labels, axes, steps }: &Operands<'_>,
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
