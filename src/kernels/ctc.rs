//! Connectionist temporal classification of one sequence, with probabilities as their logarithms.

use crate::buffer::filled;
use crate::error::Result;

/// The probability 0.
pub const IMPOSSIBLE: f64 = f64::NEG_INFINITY;

/// The sum of two probabilities.
pub fn log_add(a: f64, b: f64) -> f64 {
    let (least, most) = if a < b { (a, b) } else { (b, a) };
    if least == IMPOSSIBLE { most } else { most + (least - most).exp().ln_1p() }
}

/// One sequence. Its states are the labels, with a blank before, between and after them.
pub struct Alignment<'a> {
    /// A row of `classes` log-probabilities for each frame.
    pub frames: &'a [f64],
    /// The number of classes.
    pub classes: usize,
    /// The classes to emit.
    pub labels: &'a [i64],
    /// The class that stands for no label.
    pub blank: usize,
}

impl Alignment<'_> {
    fn states(&self) -> usize {
        2 * self.labels.len() + 1
    }

    fn class(&self, state: usize) -> usize {
        if state.is_multiple_of(2) { self.blank } else { self.labels[state / 2] as usize }
    }

    /// Walks the frames from the first, or from the last with the states mirrored. `visit` gets each frame's number
    /// and the probability of arriving in each state there, before the frame emits. Gives that of all paths.
    fn sweep(&self, backwards: bool, mut visit: impl FnMut(usize, &[f64])) -> Result<f64> {
        let (states, count) = (self.states(), self.frames.len() / self.classes);
        let class = |state| self.class(if backwards { states - 1 - state } else { state });
        let mut paths = filled(IMPOSSIBLE, states)?;
        paths[0] = 0.0;
        for frame in (0..count).map(|step| if backwards { count - 1 - step } else { step }) {
            for state in (1..states).rev() {
                let skipping =
                    if state > 1 && class(state) != class(state - 2) { paths[state - 2] } else { IMPOSSIBLE };
                paths[state] = log_add(log_add(paths[state], paths[state - 1]), skipping);
            }
            visit(frame, &paths);
            for (state, path) in paths.iter_mut().enumerate() {
                *path += self.frames[frame * self.classes + class(state)];
            }
        }
        Ok(paths.iter().rev().take(2).copied().fold(IMPOSSIBLE, log_add))
    }

    /// Minus the log-probability of the labels.
    pub fn loss(&self) -> Result<f64> {
        Ok(-self.sweep(false, |_, _| {})?)
    }

    /// Sets `gradient`, which is laid out as the frames are, to that of the loss for the logits before the softmax.
    /// It is 0 if the labels cannot be emitted.
    pub fn gradient(&self, gradient: &mut [f64]) -> Result<()> {
        let states = self.states();
        let mut arrivals = filled(0.0, (self.frames.len() / self.classes).saturating_mul(states))?;
        let total = self.sweep(false, |frame, paths| arrivals[frame * states..][..states].copy_from_slice(paths))?;
        if total == IMPOSSIBLE {
            gradient.fill(0.0);
            return Ok(());
        }
        gradient.iter_mut().zip(self.frames).for_each(|(gradient, value)| *gradient = value.exp());
        self.sweep(true, |frame, departures| {
            for (state, departure) in departures.iter().rev().enumerate() {
                let index = frame * self.classes + self.class(state);
                gradient[index] -= (arrivals[frame * states + state] + self.frames[index] + departure - total).exp();
            }
        })
        .map(drop)
    }
}
