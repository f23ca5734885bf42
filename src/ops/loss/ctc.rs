//! The loss of connectionist temporal classification.

use crate::array::Array;
use crate::dtype::DType;
use crate::error::{Result, Within, ensure, fail};
use crate::kernels::ctc::Alignment;
use crate::layout::Order;
use crate::ops::inputs::whole_numbers;
use crate::ops::{Operation, Outlines, declare, outline, outline_like};
use crate::{iter, runtime};

declare! {
    /// Minus the log-probability of each sequence of labels, from labels [batch, labels], log-probabilities
    /// [batch, frames, classes], and the numbers of labels and of frames in use.
    CtcLoss "ctc_loss(labels, log_probabilities, label_counts, frame_counts)" {
        /// The class that stands for no label.
        blank: i64 = 0,
    }
    /// The gradient of the sum of `ctc_loss` for the logits whose `log_softmax` it was given.
    CtcLossGradient "ctc_loss_gradient(labels, log_probabilities, label_counts, frame_counts)" { blank: i64 = 0 }
}

impl Operation for CtcLoss {
    fn shapes(&self, inputs: &[Array]) -> Result<Outlines> {
        sizes(inputs, self.blank).and_then(|[batch, ..]| outline(inputs[1].dtype(), &[batch], Order::C))
    }

    fn run(&self, inputs: &[Array], outputs: &[Array]) -> Result<()> {
        for_each_sequence(inputs, self.blank, &outputs[0], |alignment, loss| {
            alignment.loss().map(|value| loss[0] = value)
        })
    }
}

impl Operation for CtcLossGradient {
    fn shapes(&self, inputs: &[Array]) -> Result<Outlines> {
        sizes(inputs, self.blank).and_then(|_| outline_like(&inputs[1], inputs[1].dtype()))
    }

    fn run(&self, inputs: &[Array], outputs: &[Array]) -> Result<()> {
        for_each_sequence(inputs, self.blank, &outputs[0], |alignment, gradient| {
            let (used, padding) = gradient.split_at_mut(alignment.frames.len());
            padding.fill(0.0);
            alignment.gradient(used)
        })
    }
}

/// The numbers of sequences, labels, frames and classes.
fn sizes(inputs: &[Array], blank: i64) -> Result<[usize; 4]> {
    let [labels, frames, label_counts, frame_counts] = [0, 1, 2, 3].map(|index| &inputs[index]);
    ensure!(frames.dtype().is_float(), DType, "the log-probabilities must be floating, but are {frames}");
    match (labels.shape(), frames.shape(), label_counts.shape(), frame_counts.shape()) {
        (&[batch, labels], &[b, frames, classes], &[c], &[d]) if [b, c, d] == [batch; 3] => {
            let known = (-(classes as i64)..classes as i64).contains(&blank);
            ensure!(known, Argument, "the blank {blank} is not one of {classes} classes");
            Ok([batch, labels, frames, classes])
        }
        _ => fail!(Shape, "{labels}, {frames}, {label_counts} and {frame_counts} do not describe one batch"),
    }
}

/// Calls `work` with each sequence and its part of the output.
fn for_each_sequence(
    inputs: &[Array],
    blank: i64,
    output: &Array,
    work: impl Fn(Alignment<'_>, &mut [f64]) -> Result<()> + Sync,
) -> Result<()> {
    let [batch, most_labels, most_frames, classes] = sizes(inputs, blank)?;
    let labels = whole_numbers(&inputs[0], "the labels")?;
    let label_counts = whole_numbers(&inputs[2], "the numbers of labels")?;
    let frame_counts = whole_numbers(&inputs[3], "the numbers of frames")?;
    iter::check_indices(&label_counts, most_labels + 1).within("the numbers of labels")?;
    iter::check_indices(&frame_counts, most_frames + 1).within("the numbers of frames")?;
    let labels_of = |sequence: usize| &labels[sequence * most_labels..][..label_counts[sequence] as usize];
    (0..batch)
        .try_for_each(|k| iter::check_indices(labels_of(k), classes).within(format_args!("the labels of {k}")))?;

    let blank = blank.rem_euclid(classes as i64) as usize;
    let cost = most_frames.saturating_mul(200 * most_labels);
    // Computed aside, since an allocation can fail after some sequences are done.
    let result = Array::unfilled(DType::F64, output.shape())?;
    iter::write([&inputs[1]], &result, |[frames]: [&[f64]; 1], result: &mut [f64]| {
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
