//! Decoding the output of a network into labels.

use crate::array::Array;
use crate::buffer::filled;
use crate::dtype::{DType, refused};
use crate::error::{Result, Within, ensure, fail};
use crate::iter::store;
use crate::kernels::beam::Search;
use crate::kernels::ctc::{IMPOSSIBLE, log_add};
use crate::layout::{Layout, Order};
use crate::nd4j::Call;
use crate::nd4j::legacy::Op;
use crate::ops::Outlines;
use crate::{iter, runtime};

pub const OPS: &[Op] = &[Op::new(
    "ctc_beam",
    "(log probabilities [batch, time, classes], lengths [batch]); b0 takes logits instead. A beam search of \
     width i1 (25) with blank i0 (the last class) gives the i2 (1) likeliest label sequences padded with zeros, their \
     log probabilities and their lengths.",
    |call| Decoder::parse(call)?.outlines(call.inputs[1].dtype()),
    |call, outputs| Decoder::parse(call)?.run(&call.input_ints(1)?, outputs),
)
.inputs(2)
.outputs(3)
.ints(-2)];

struct Decoder<'a> {
    scores: &'a Array,
    /// Examples, time steps and classes.
    shape: [usize; 3],
    blank: usize,
    width: usize,
    best: usize,
    normalises: bool,
}

impl<'a> Decoder<'a> {
    fn parse(call: &Call<'a>) -> Result<Self> {
        let (scores, lengths) = (&call.inputs[0], &call.inputs[1]);
        let &[batch, time, classes @ (1..)] = scores.shape() else {
            fail!(Shape, "the scores need shape [batch, time, classes], but are {scores}");
        };
        if !scores.dtype().is_float() {
            return Err(refused(scores.dtype()));
        }
        ensure!(lengths.shape() == [batch], Shape, "the lengths need shape [{batch}], but are {lengths}");
        let (blank, width, best) = (call.int_or(0, -1), call.int_or(1, 25), call.int_or(2, 1));
        ensure!(blank < classes as i64, Argument, "the blank {blank} is not one of {classes} classes");
        ensure!((1..=width).contains(&best), Argument, "a beam of width {width} cannot give {best} sequences");
        Ok(Self {
            scores,
            shape: [batch, time, classes],
            blank: usize::try_from(blank).unwrap_or(classes - 1),
            width: width as usize,
            best: best as usize,
            normalises: call.bool_or(0, false),
        })
    }

    fn outlines(&self, labels: DType) -> Result<Outlines> {
        let shape = [self.shape[0], self.best, self.shape[1]];
        let outputs = [(labels, 3), (self.scores.dtype(), 2), (labels, 2)].into_iter();
        outputs.map(|(dtype, rank)| Ok(Array::outline(dtype, Layout::dense(&shape[..rank], Order::C)?))).collect()
    }

    fn run(&self, lengths: &[i64], outputs: &[Array]) -> Result<()> {
        let ([_, time, classes], mut scores) = (self.shape, iter::to_vec::<f64>(self.scores)?);
        iter::check_indices(lengths, time + 1).within("a length")?;
        ensure!(!scores.iter().any(|score| score.is_nan()), Argument, "a score is NaN");
        for step in scores.chunks_mut(classes).filter(|_| self.normalises) {
            let total = step.iter().copied().fold(IMPOSSIBLE, log_add);
            step.iter_mut().for_each(|score| *score -= total);
        }
        // A search that finds too few sequences leaves the rest impossible.
        let mut found = filled((IMPOSSIBLE, Vec::new()), outputs[1].len())?;
        let cost = self.width.saturating_mul(time * classes).saturating_mul(16);
        let Self { best, width, blank, .. } = *self;
        runtime::split_mut(&mut found, best, cost, |first, found| {
            found.chunks_mut(best).zip(first..).try_for_each(|(found, example)| {
                let mut search = Search::new(width, blank);
                let mut steps = scores[example * time * classes..].chunks(classes).take(lengths[example] as usize);
                steps.try_for_each(|step| search.step(step))?;
                found
                    .iter_mut()
                    .zip(search.results())
                    .try_for_each(|(slot, result)| result.map(|result| *slot = result))
            })
        })?;

        let (mut labels, mut totals, mut counts) =
            (filled(0, outputs[0].len())?, filled(0.0, found.len())?, filled(0, found.len())?);
        for (number, (total, sequence)) in found.iter().enumerate() {
            labels[number * time..].iter_mut().zip(sequence).for_each(|(slot, &label)| *slot = label as i64);
            (totals[number], counts[number]) = (*total, sequence.len() as i64);
        }
        store(&labels, &outputs[0])?;
        iter::copy(&Array::from_slice(&totals, outputs[1].shape())?, &outputs[1])?;
        store(&counts, &outputs[2])
    }
}
