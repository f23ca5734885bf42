//! Losses with a value for each prediction.

use super::terms::{Gradients, Operands};
use crate::array::Array;
use crate::error::{Result, ensure};
use crate::iter;
use crate::ops::elementwise::Formula;
use crate::ops::elementwise::arithmetic::{Neg, SquaredSubtract};
use crate::ops::elementwise::gradients::SquaredDifferenceGradient;
use crate::ops::elementwise::losses::{
    AbsoluteError, AbsoluteErrorGradient, Hinge, HingeGradient, HingeLabelGradient, Huber, HuberGradient, LogLoss,
    LogLossGradient, LogLossLabelGradient, Poisson, PoissonGradient, PoissonLabelGradient, SigmoidEntropy,
    SigmoidEntropyGradient, SigmoidEntropyLabelGradient, WeightedSigmoidEntropy,
};
use crate::ops::steps::Steps;
use crate::ops::{Operation, Outlines, declare, outline_like};

declare! {
    /// The cross entropy of the targets and sigmoid(logits), with a weight for the positive term: one value, or one
    /// for each index of the last axis.
    WeightedSigmoidCrossEntropy "weighted_sigmoid_cross_entropy(logits, targets, weights)" .overlap_safe() {}
}

/// A loss, and its derivatives for the prediction and the label. Without the last, it depends on their difference.
type Formulas = &'static [&'static Formula];

pub(super) const ABSOLUTE: Formulas = &[&AbsoluteError::FORMULA, &AbsoluteErrorGradient::FORMULA];
pub(super) const SQUARED: Formulas = &[&SquaredSubtract::FORMULA, &SquaredDifferenceGradient::FORMULA];
pub(super) const HUBER: Formulas = &[&Huber::FORMULA, &HuberGradient::FORMULA];
pub(super) const HINGE: Formulas = &[&Hinge::FORMULA, &HingeGradient::FORMULA, &HingeLabelGradient::FORMULA];
pub(super) const LOG: Formulas = &[&LogLoss::FORMULA, &LogLossGradient::FORMULA, &LogLossLabelGradient::FORMULA];
pub(super) const POISSON: Formulas = &[&Poisson::FORMULA, &PoissonGradient::FORMULA, &PoissonLabelGradient::FORMULA];
pub(super) const SIGMOID: Formulas =
    &[&SigmoidEntropy::FORMULA, &SigmoidEntropyGradient::FORMULA, &SigmoidEntropyLabelGradient::FORMULA];

pub(super) fn values(
    formulas: Formulas,
    constant: f64,
    operands: &Operands<'_>,
    to: Option<Gradients<'_>>,
) -> Result<Array> {
    let (p, l) = (operands.predictions, operands.labels);
    let steps = operands.steps.with([constant]);
    let values = steps.map(formulas[0], &[p, l])?;
    if let Some(to) = to {
        steps.write(formulas[1], &[p, l, to.scale], to.predictions)?;
        match formulas.get(2) {
            Some(formula) => steps.write(formula, &[p, l, to.scale], to.labels)?,
            None => steps.write(&Neg::FORMULA, &[to.predictions], to.labels)?,
        }
    }
    Ok(values)
}

impl Operation for WeightedSigmoidCrossEntropy {
    fn shapes(&self, inputs: &[Array]) -> Result<Outlines> {
        let [logits, targets, weights] = [0, 1, 2].map(|index| &inputs[index]);
        ensure!(logits.shape() == targets.shape(), Shape, "the logits are {logits}, but the targets {targets}");
        let fits = weights.len() == 1 || logits.shape().last() == Some(&weights.len());
        ensure!(fits, Shape, "the weights {weights} do not fit the last axis of {logits}");
        Steps::floating(inputs).and_then(|_| outline_like(logits, logits.dtype().or_float()))
    }

    fn run(&self, inputs: &[Array], outputs: &[Array]) -> Result<()> {
        let operands = [&inputs[0], &inputs[1], &iter::reshape(&inputs[2], &[inputs[2].len()])?];
        Steps::floating(inputs)?.write(&WeightedSigmoidEntropy::FORMULA, &operands, &outputs[0])
    }
}
