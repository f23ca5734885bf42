//! Losses with a value for each prediction.

use super::weighted::{Gradients, Loss, Operands, gradients_of, loss};
use crate::array::Array;
use crate::error::{Result, ensure};
use crate::iter;
use crate::layout::Axes;
use crate::nd4j::Call;
use crate::nd4j::legacy::Op;
use crate::nd4j::legacy::floating;
use crate::ops::elementwise::Formula;
use crate::ops::elementwise::arithmetic::{Neg, SquaredSubtract};
use crate::ops::elementwise::gradients::SquaredDifferenceGradient;
use crate::ops::elementwise::losses::{
    AbsoluteError, AbsoluteErrorGradient, Hinge, HingeGradient, HingeLabelGradient, Huber, HuberGradient, LogLoss,
    LogLossGradient, LogLossLabelGradient, Poisson, PoissonGradient, PoissonLabelGradient, SigmoidEntropy,
    SigmoidEntropyGradient, SigmoidEntropyLabelGradient, WeightedSigmoidEntropy,
};
use crate::ops::steps::Steps;

/// A loss from its formula and its derivatives. Without a derivative for the label, it depends on the difference alone.
macro_rules! pointwise {
    ($value:ident, $prediction:ident $(, $label:ident)?) => {
        pointwise!(|call| call.float_or(0, 0.0); $value, $prediction $(, $label)?)
    };
    (|$call:ident| $constant:expr; $value:ident, $prediction:ident $(, $label:ident)?) => {
        Loss {
            span: |call| Ok((Axes::all(call.inputs[0].rank()).others(), true)),
            values: |operands @ Operands { call: $call, .. }, gradients| {
                let formulas = [&$value::FORMULA, &$prediction::FORMULA $(, &$label::FORMULA)?];
                values(&formulas, $constant, operands, gradients)
            },
        }
    };
}

const ABSOLUTE: Loss = pointwise!(AbsoluteError, AbsoluteErrorGradient);
const SQUARED: Loss = pointwise!(SquaredSubtract, SquaredDifferenceGradient);
const HUBER: Loss = pointwise!(Huber, HuberGradient);
const HINGE: Loss = pointwise!(Hinge, HingeGradient, HingeLabelGradient);
const LOG: Loss = pointwise!(LogLoss, LogLossGradient, LogLossLabelGradient);
const SIGMOID: Loss = pointwise!(SigmoidEntropy, SigmoidEntropyGradient, SigmoidEntropyLabelGradient);
const POISSON: Loss = pointwise!(|call| call.int_or(1, 0) as f64; Poisson, PoissonGradient, PoissonLabelGradient);

pub const OPS: &[Op] = &[
    loss!(
        "mean_sqerr_loss",
        "w·(p − l)², from predictions p, weights w and labels l. w is a scalar, or broadcasts and has the same rank. \
         i0: 0 gives every value, 1 their sum, 2 that over the sum of the weights, 3 over the number not 0.",
        SQUARED
    ),
    gradients_of!("mean_sqerr_loss", SQUARED),
    loss!("absolute_difference_loss", "As `mean_sqerr_loss`, for abs(p − l).", ABSOLUTE),
    gradients_of!("absolute_difference_loss", ABSOLUTE),
    loss!("huber_loss", "As `mean_sqerr_loss`, for (p − l)² / 2, which goes on linearly beyond an error of t0.", HUBER)
        .floats(1),
    gradients_of!("huber_loss", HUBER).floats(1),
    loss!("hinge_loss", "As `mean_sqerr_loss`, for max(0, 1 − (2l − 1)·p).", HINGE),
    gradients_of!("hinge_loss", HINGE),
    loss!("log_loss", "As `mean_sqerr_loss`, for −l·ln(p + t0) − (1 − l)·ln(1 − p + t0).", LOG).floats(1),
    gradients_of!("log_loss", LOG).floats(1),
    loss!(
        "sigm_cross_entropy_loss",
        "As `mean_sqerr_loss`, for the cross entropy of sigmoid(p) and the labels l·(1 − t0) + t0 / 2.",
        SIGMOID
    )
    .floats(1),
    gradients_of!("sigm_cross_entropy_loss", SIGMOID).floats(1),
    loss!("log_poisson_loss", "As `mean_sqerr_loss`, for eᵖ − l·p, plus Stirling's form of ln l! if i1.", POISSON)
        .in_place(),
    gradients_of!("log_poisson_loss", POISSON),
    Op::new(
        "weighted_cross_entropy_with_logits",
        "The cross entropy of targets and sigmoid(logits), from those and a weight for the positive term: one value, \
         or one for each index of the last axis. With an integer argument, as Java sends, the logits come first.",
        |call| weighted_operands(call).and_then(|_| floating(call)),
        |call, outputs| {
            let [logits, targets, weights] = weighted_operands(call)?;
            let inputs = [logits, targets, &iter::reshape(weights, &[weights.len()])?];
            Steps::floating(call.inputs)?.write(&WeightedSigmoidEntropy::FORMULA, &inputs, &outputs[0])
        },
    )
    .inputs(3)
    .in_place()
    .overlap_safe(),
];

fn values(formulas: &[&Formula], constant: f64, operands: &Operands<'_>, to: Option<Gradients<'_>>) -> Result<Array> {
    let (p, l, steps) = (operands.predictions, operands.labels, operands.steps.with([constant]));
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

/// The logits, targets and weights. Java's class puts the targets second for arrays, and third in a graph.
fn weighted_operands<'a>(call: &Call<'a>) -> Result<[&'a Array; 3]> {
    let [logits, targets, weights] = match call.ints {
        [] => [1, 0, 2],
        _ if call.inputs[2].shape() == call.inputs[0].shape() => [0, 2, 1],
        _ => [0, 1, 2],
    }
    .map(|index| &call.inputs[index]);
    ensure!(logits.shape() == targets.shape(), Shape, "the logits are {logits}, but the targets {targets}");
    let fits = weights.len() == 1 || logits.shape().last() == Some(&weights.len());
    ensure!(fits, Shape, "the weights {weights} do not fit the last axis of {logits}");
    Ok([logits, targets, weights])
}
