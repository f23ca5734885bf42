//! Losses and their gradients. A `_grad` op takes the arguments of its loss.

use super::named;
use crate::array::Array;
use crate::error::{Result, fail};
use crate::nd4j::Call;
use crate::ops::loss::ctc::{CtcLoss, CtcLossGradient};
use crate::ops::loss::pointwise::WeightedSigmoidCrossEntropy;
use crate::ops::loss::softmax::*;
use crate::ops::loss::vectors::HalfSquaredNorm;
use crate::ops::loss::weighted::{Loss, Total, WeightedLoss, WeightedLossGradient};
use crate::ops::{Outlines, execute_outlined, floating, output_shapes};

pub const LISTS: &[&[super::NamedOp]] = &[OPS];

named! {
    /// Of squared. i0: total (0 values, 1 sum, 2 mean_by_weight, 3 mean_by_count).
    "mean_sqerr_loss": WeightedLoss .inputs(3) .ints(1) => |call| call.run(loss(Loss::Squared, call)?);
    "mean_sqerr_loss_grad": WeightedLossGradient .inputs(3) .outputs(3) .ints(1)
        => |call| gradient(Loss::Squared, call);
    /// As `mean_sqerr_loss`, of absolute.
    "absolute_difference_loss": WeightedLoss .inputs(3) .ints(1) => |call| call.run(loss(Loss::Absolute, call)?);
    "absolute_difference_loss_grad": WeightedLossGradient .inputs(3) .outputs(3) .ints(1)
        => |call| gradient(Loss::Absolute, call);
    /// As `mean_sqerr_loss`, of huber. t0: delta.
    "huber_loss": WeightedLoss .inputs(3) .ints(1) .floats(1) => |call| call.run(loss(Loss::Huber, call)?);
    "huber_loss_grad": WeightedLossGradient .inputs(3) .outputs(3) .ints(1) .floats(1)
        => |call| gradient(Loss::Huber, call);
    /// As `mean_sqerr_loss`, of hinge.
    "hinge_loss": WeightedLoss .inputs(3) .ints(1) => |call| call.run(loss(Loss::Hinge, call)?);
    "hinge_loss_grad": WeightedLossGradient .inputs(3) .outputs(3) .ints(1) => |call| gradient(Loss::Hinge, call);
    /// As `mean_sqerr_loss`, of log. t0: epsilon.
    "log_loss": WeightedLoss .inputs(3) .ints(1) .floats(1) => |call| call.run(loss(Loss::Log, call)?);
    "log_loss_grad": WeightedLossGradient .inputs(3) .outputs(3) .ints(1) .floats(1)
        => |call| gradient(Loss::Log, call);
    /// As `mean_sqerr_loss`, of poisson. i1: full.
    "log_poisson_loss": WeightedLoss .inputs(3) .ints(1) .in_place() => |call| call.run(loss(Loss::Poisson, call)?);
    "log_poisson_loss_grad": WeightedLossGradient .inputs(3) .outputs(3) .ints(1)
        => |call| gradient(Loss::Poisson, call);
    /// As `mean_sqerr_loss`, of sigmoid_entropy. t0: smoothing.
    "sigm_cross_entropy_loss": WeightedLoss .inputs(3) .ints(1) .floats(1)
        => |call| call.run(loss(Loss::SigmoidEntropy, call)?);
    "sigm_cross_entropy_loss_grad": WeightedLossGradient .inputs(3) .outputs(3) .ints(1) .floats(1)
        => |call| gradient(Loss::SigmoidEntropy, call);
    /// As `mean_sqerr_loss`, of softmax_entropy along the last axis. t0: smoothing.
    "softmax_cross_entropy_loss": WeightedLoss .inputs(3) .ints(1) .floats(1)
        => |call| call.run(loss(Loss::SoftmaxEntropy, call)?);
    "softmax_cross_entropy_loss_grad": WeightedLossGradient .inputs(3) .outputs(3) .ints(1) .floats(1)
        => |call| gradient(Loss::SoftmaxEntropy, call);
    /// As `mean_sqerr_loss`, of cosine. i1: axis.
    "cosine_distance_loss": WeightedLoss .inputs(3) .ints(2) => |call| call.run(loss(Loss::Cosine, call)?);
    "cosine_distance_loss_grad": WeightedLossGradient .inputs(3) .outputs(3) .ints(2)
        => |call| gradient(Loss::Cosine, call);
    /// As `mean_sqerr_loss`, of pairwise.
    "mean_pairwssqerr_loss": WeightedLoss .inputs(3) .ints(1) => |call| call.run(loss(Loss::Pairwise, call)?);
    "mean_pairwssqerr_loss_grad": WeightedLossGradient .inputs(3) .outputs(3) .ints(1)
        => |call| gradient(Loss::Pairwise, call);

    /// The inputs are the targets, logits and weights. With an integer argument, as Java sends, the logits come first.
    "weighted_cross_entropy_with_logits": WeightedSigmoidCrossEntropy .inputs(3) .in_place() => weighted_entropy;
    /// i0: axis.
    "softmax_cross_entropy_loss_with_logits": SoftCrossEntropy .inputs(2)
        => |call| call.run(SoftCrossEntropy { axis: call.int_or(0, -1) });
    "softmax_cross_entropy_loss_with_logits_grad": SoftCrossEntropyGradient .inputs(2) .outputs(2)
        => |call| call.run(SoftCrossEntropyGradient { axis: call.int_or(0, -1) });
    /// The labels come first, the classes are the last axis, and there is no reduction.
    "sparse_softmax_cross_entropy_loss_with_logits": CrossEntropy .inputs(2)
        => |call| call.run_on(CrossEntropy { reduction: LossReduction::Each, axis: Some(-1) }, &swapped(call));
    "sparse_softmax_cross_entropy_loss_with_logits_grad": CrossEntropyGradient .inputs(2)
        => |call| call.run_on(CrossEntropyGradient { axis: Some(-1) }, &swapped(call));
    "l2_loss": HalfSquaredNorm => |call| call.run(HalfSquaredNorm {});
    /// i0 (0): blank.
    "ctc_loss": CtcLoss .inputs(4) .ints(1) .relaxed() => |call| call.run(CtcLoss { blank: blank(call)? });
    "ctc_loss_grad": CtcLossGradient .inputs(4) .ints(1) .relaxed()
        => |call| call.run(CtcLossGradient { blank: blank(call)? });
}

fn loss(of: Loss, call: &Call<'_>) -> Result<WeightedLoss> {
    let total = match call.ints[0] {
        0 => Total::Values,
        1 => Total::Sum,
        2 => Total::MeanByWeight,
        3 => Total::MeanByCount,
        other => fail!(Argument, "the reduction mode must be 0 to 3, not {other}"),
    };
    let axis = if of == Loss::Cosine { call.ints[1] } else { -1 };
    // No loss reads more than one of these.
    let [delta, epsilon, smoothing] = [call.float_or(0, 0.0); 3];
    Ok(WeightedLoss { of, total, axis, delta, epsilon, smoothing, full: call.int_or(1, 0) != 0 })
}

fn gradient(of: Loss, call: &Call<'_>) -> Result<Outlines> {
    let WeightedLoss { of, total, axis, delta, epsilon, smoothing, full } = loss(of, call)?;
    call.run(WeightedLossGradient { of, total, axis, delta, epsilon, smoothing, full })
}

/// Java's class puts the targets second for arrays, and third in a graph. The result is like input 0.
fn weighted_entropy(call: &Call<'_>) -> Result<Outlines> {
    let places = match call.ints {
        [] => [1, 0, 2],
        _ if call.inputs[2].shape() == call.inputs[0].shape() => [0, 2, 1],
        _ => [0, 1, 2],
    };
    let (op, inputs) = (WeightedSigmoidCrossEntropy {}, places.map(|index| call.inputs[index].clone()));
    output_shapes(&op, &inputs)?;
    execute_outlined(&op, &inputs, floating(&call.inputs[0])?, call.goal)
}

fn swapped(call: &Call<'_>) -> [Array; 2] {
    [call.inputs[1].clone(), call.inputs[0].clone()]
}

fn blank(call: &Call<'_>) -> Result<i64> {
    call.expect_inputs(4).map(|()| call.int_or(0, 0))
}
