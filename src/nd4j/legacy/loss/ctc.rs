//! The loss of connectionist temporal classification.

use crate::array::Array;
use crate::dtype::DType;
use crate::error::{Result, Within, ensure, fail};
use crate::kernels::ctc::Alignment;
use crate::layout::Order;
use crate::nd4j::Call;
use crate::nd4j::legacy::Op;
use crate::ops::{outline, outline_of};
use crate::{iter, runtime};

pub const OPS: &[Op] = &[
    Op::new(
        "ctc_loss",
        "Minus the log-probability of each sequence of labels, from labels [batch, labels], log-probabilities \
         [batch, frames, classes], and the numbers of labels and of frames in use. i0 (0) is the blank class.",
        |call| sizes(call).and_then(|[batch, ..]| outline(call.inputs[1].dtype(), &[batch], Order::C)),
        |call, outputs| {
            for_each_sequence(call, &outputs[0], |alignment, loss| alignment.loss().map(|value| loss[0] = value))
        },
    )
    .inputs(4)
    .ints(1)
    .relaxed(),
    Op::new(
        "ctc_loss_grad",
        "The gradient of the sum of `ctc_loss` for the logits whose `log_softmax` it was given.",
        |call| sizes(call).and_then(|_| outline_of(&call.inputs[1], call.inputs[1].layout().order())),
        |call, outputs| {
            for_each_sequence(call, &outputs[0], |alignment, gradient| {
                let (used, padding) = gradient.split_at_mut(alignment.frames.len());
                padding.fill(0.0);
                alignment.gradient(used)
            })
        },
    )
    .inputs(4)
    .ints(1)
    .relaxed(),
];

/// The numbers of sequences, labels, frames and classes.
fn sizes(call: &Call<'_>) -> Result<[usize; 4]> {
    call.expect_inputs(4)?;
    let [labels, frames, label_counts, frame_counts] = [0, 1, 2, 3].map(|index| &call.inputs[index]);
    ensure!(frames.dtype().is_float(), DType, "the log-probabilities must be floating, but are {frames}");
    match (labels.shape(), frames.shape(), label_counts.shape(), frame_counts.shape()) {
        (&[batch, labels], &[b, frames, classes], &[c], &[d]) if [b, c, d] == [batch; 3] => {
            let blank = call.int_or(0, 0);
            let known = (-(classes as i64)..classes as i64).contains(&blank);
            ensure!(known, Argument, "the blank {blank} is not one of {classes} classes");
            Ok([batch, labels, frames, classes])
        }
        _ => fail!(Shape, "{labels}, {frames}, {label_counts} and {frame_counts} do not describe one batch"),
    }
}

/// Calls `work` with each sequence and its part of the output.
fn for_each_sequence(
    call: &Call<'_>,
    output: &Array,
    work: impl Fn(Alignment<'_>, &mut [f64]) -> Result<()> + Sync,
) -> Result<()> {
    let [batch, most_labels, most_frames, classes] = sizes(call)?;
    let (labels, label_counts, frame_counts) = (call.input_ints(0)?, call.input_ints(2)?, call.input_ints(3)?);
    iter::check_indices(&label_counts, most_labels + 1).within("the numbers of labels")?;
    iter::check_indices(&frame_counts, most_frames + 1).within("the numbers of frames")?;
    let labels_of = |sequence: usize| &labels[sequence * most_labels..][..label_counts[sequence] as usize];
    (0..batch)
        .try_for_each(|k| iter::check_indices(labels_of(k), classes).within(format_args!("the labels of {k}")))?;

    let (blank, cost) =
        (call.int_or(0, 0).rem_euclid(classes as i64) as usize, most_frames.saturating_mul(200 * most_labels));
    // Computed aside, since an allocation can fail after some sequences are done.
    let result = Array::unfilled(DType::F64, output.shape())?;
    iter::write([&call.inputs[1]], &result, |[frames]: [&[f64]; 1], result: &mut [f64]| {
        let len = result.len() / batch;
        runtime::split_mut(result, len, cost, |first, parts| {
            (first..).zip(parts.chunks_mut(len)).try_for_each(|(k, part)| {
                let frames = &frames[k * most_frames * classes..][..frame_counts[k] as usize * classes];
                work(Alignment { frames, classes, labels: labels_of(k), blank }, part)
            })
        })
    })?;
    iter::copy(&result, output)
}
