//! Decoding the output of a network into labels.

use crate::array::Array;
use crate::buffer::filled;
use crate::dtype::refused;
use crate::error::{Result, Within, ensure, fail};
use crate::iter::store;
use crate::kernels::beam::Search;
use crate::kernels::ctc::{IMPOSSIBLE, log_add};
use crate::layout::{Layout, Order};
use crate::ops::inputs::whole_numbers;
use crate::ops::{Operation, Outlines, declare};
use crate::{iter, runtime};

declare! {
    /// From log probabilities [batch, time, classes] and lengths [batch], the likeliest label sequences padded with
    /// zeros, their log probabilities and their lengths.
    CtcBeamSearch "ctc_beam_search(scores, lengths) -> labels, log_probabilities, label_lengths" {
        /// By default, the last class.
        blank: Option<usize> = None,
        /// That of the beam.
        width: i64 = 25,
        /// How many sequences each example gives.
        best: i64 = 1,
        /// Whether the scores are logits instead.
        logits: bool = false,
    }
}

impl Operation for CtcBeamSearch {
    fn shapes(&self, inputs: &[Array]) -> Result<Outlines> {
        let (scores, lengths) = (&inputs[0], &inputs[1]);
        let &[batch, time, classes @ (1..)] = scores.shape() else {
            fail!(Shape, "the scores need shape [batch, time, classes], but are {scores}");
        };
        if !scores.dtype().is_float() {
            return Err(refused(scores.dtype()));
        }
        ensure!(lengths.shape() == [batch], Shape, "the lengths need shape [{batch}], but are {lengths}");
        let Self { width, best, .. } = *self;
        let blank = self.blank.unwrap_or(0);
        ensure!(blank < classes, Argument, "the blank {blank} is not one of {classes} classes");
        ensure!((1..=width).contains(&best), Argument, "a beam of width {width} cannot give {best} sequences");
        let shape = [batch, best as usize, time];
        let outputs = [(lengths.dtype(), 3), (scores.dtype(), 2), (lengths.dtype(), 2)].into_iter();
        outputs.map(|(dtype, rank)| Ok(Array::outline(dtype, Layout::dense(&shape[..rank], Order::C)?))).collect()
    }

    fn run(&self, inputs: &[Array], outputs: &[Array]) -> Result<()> {
        let lengths = &whole_numbers(&inputs[1], "the lengths")?;
        let mut scores = iter::to_vec::<f64>(&inputs[0])?;
        let [time, classes] = [1, 2].map(|axis| inputs[0].shape()[axis]);
        iter::check_indices(lengths, time + 1).within("a length")?;
        ensure!(!scores.iter().any(|score| score.is_nan()), Argument, "a score is NaN");
        for step in scores.chunks_mut(classes).filter(|_| self.logits) {
            let total = step.iter().copied().fold(IMPOSSIBLE, log_add);
            step.iter_mut().for_each(|score| *score -= total);
        }
        // A search that finds too few sequences leaves the rest impossible.
        let mut found = filled((IMPOSSIBLE, Vec::new()), outputs[1].len())?;
        let [best, width] = [self.best, self.width].map(|count| count as usize);
        let blank = self.blank.unwrap_or(classes - 1);
        let cost = width.saturating_mul(time * classes).saturating_mul(16);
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

        let mut labels = filled(0, outputs[0].len())?;
        let (mut totals, mut counts) = (filled(0.0, found.len())?, filled(0, found.len())?);
        for (number, (total, sequence)) in found.iter().enumerate() {
            labels[number * time..].iter_mut().zip(sequence).for_each(|(slot, &label)| *slot = label as i64);
            (totals[number], counts[number]) = (*total, sequence.len() as i64);
        }
        store(&labels, &outputs[0])?;
        iter::copy(&Array::from_slice(&totals, outputs[1].shape())?, &outputs[1])?;
        store(&counts, &outputs[2])
    }
}
