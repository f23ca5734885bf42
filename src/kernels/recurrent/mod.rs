//! Recurrent layers: one loop over time, and the cells that it runs.
//!
//! The products with the inputs of all steps are made beforehand, as *gates* `[time, example, gate]`. The loop adds one
//! matrix product for each step, and records every *state* in `[time + 1, example, state]`. A state starts with the
//! cell's output.

pub mod gru;
pub mod lstm;
pub mod simple;
pub mod sru;

use std::ops::Range;

use super::blas::{self, Matrix, Real, Stack};
use crate::array::Array;
use crate::buffer::filled;
use crate::error::Result;
use crate::iter;
use crate::math::Float;

/// One step of one example.
pub struct Step<'a, T> {
    /// The input's share of the gates. The cell may replace it by what its gradient needs.
    pub gates: &'a mut [T],
    /// The previous output's share of the gates.
    pub recurrent: &'a [T],
    /// The previous state.
    pub before: &'a [T],
    /// The new state, to be written.
    pub after: &'a mut [T],
    /// Scratch, three times as long as the gates.
    pub room: &'a mut [T],
}

/// The way back through a [`Step`].
pub struct Retreat<'a, T> {
    /// What the step left there, to be replaced by the gradient of the input's share.
    pub gates: &'a mut [T],
    /// The gradient of the previous output's share, to be written.
    pub recurrent: &'a mut [T],
    /// The previous state.
    pub before: &'a [T],
    /// The new state.
    pub after: &'a [T],
    /// The gradient of the new state, to be replaced by what the previous one gets other than through the gates.
    pub carried: &'a mut [T],
    /// Scratch, three times as long as the gates.
    pub room: &'a mut [T],
}

/// The arithmetic of a step.
pub trait Cell: Sync {
    /// Takes a step.
    fn step<T: Float>(&self, step: Step<'_, T>);
}

/// A [`Cell`] with a gradient.
pub trait Differentiable: Cell {
    /// Takes a step back.
    fn retreat<T: Float>(&self, retreat: Retreat<'_, T>);
}

/// The arrays of one run through time. All hold the type that the methods are called with.
pub struct Tape {
    /// Whether it runs from the last step to the first.
    pub reversed: bool,
    /// The steps that each example takes. It keeps its state through the others.
    pub active: Vec<Range<usize>>,
    /// `[time, example, gate]`.
    pub gates: Array,
    /// `[time + 1, example, state]`: step `t` leads from state `t` to `t + 1`, or the other way if it is `reversed`.
    pub states: Array,
    /// `[output, gate]`, if the previous output has a share of the gates.
    pub weights: Option<Array>,
}

/// Equal parts of `values`.
#[inline(always)]
fn parts<T, const N: usize>(values: &[T]) -> [&[T]; N] {
    let len = values.len() / N;
    std::array::from_fn(|k| &values[k * len..][..len])
}

/// The first `N` runs of `len` values.
#[inline(always)]
fn parts_mut<T, const N: usize>(mut values: &mut [T], len: usize) -> [&mut [T]; N] {
    std::array::from_fn(|_| values.split_off_mut(..len).expect("room for every part"))
}

impl Tape {
    fn course(&self) -> Course<'_> {
        let shape = self.gates.shape();
        let sizes = [shape[0], shape[1], shape[2], self.states.shape()[2]];
        Course { reversed: self.reversed, active: &self.active, sizes, has_weights: self.weights.is_some() }
    }

    /// Fills in the states that follow from the first.
    pub fn unroll<T: Float + Real>(&self, cell: &impl Cell) -> Result<()> {
        self.course().unroll::<T>(cell, [&self.gates, &self.states, self.weights.as_ref().unwrap_or(&Array::default())])
    }

    /// Replaces the gates of an unrolled tape by their gradient, and `carried`, the gradient of the last state, by that
    /// of the first. `incoming`, `[time, example, output]` or empty, is the gradient of each step's output.
    /// Adds the gradient of the weights to `d_weights`.
    pub fn rewind<T: Float + Real>(
        &self,
        cell: &impl Differentiable,
        incoming: &Array,
        carried: &Array,
        d_weights: &Array,
    ) -> Result<()> {
        let (course, none) = (self.course(), Array::default());
        let others = [carried, d_weights, &self.gates, &self.states, self.weights.as_ref().unwrap_or(&none)];
        iter::read_beside(incoming, others, |incoming: &[T], [carried, others @ ..]| {
            iter::update_beside(carried, others, |carried, [d_weights, tape @ ..]| match d_weights.is_empty() {
                true => course.rewind(cell, tape, incoming, carried, &mut []),
                false => iter::update_beside(d_weights, tape, |sums, tape| {
                    course.rewind(cell, tape, incoming, carried, sums)
                }),
            })
        })
    }
}

/// A [`Tape`] without its arrays. Its methods take those as `tape`: the gates, the states and the weights.
struct Course<'a> {
    reversed: bool,
    active: &'a [Range<usize>],
    /// The steps, the examples, and the lengths of the gates and of a state.
    sizes: [usize; 4],
    has_weights: bool,
}

impl Course<'_> {
    /// Step number `count` in the order of the run.
    fn time(&self, count: usize) -> usize {
        if self.reversed { self.sizes[0] - 1 - count } else { count }
    }

    /// The states before and after step `time`.
    fn around<'a, T>(&self, states: &'a mut [T], time: usize) -> [&'a mut [T]; 2] {
        let [_, examples, _, len] = self.sizes;
        let [first, second] = parts_mut(&mut states[time * examples * len..], examples * len);
        if self.reversed { [second, first] } else { [first, second] }
    }

    fn with_slices<T: Float + Real>(
        &self,
        [gates, others @ ..]: [&Array; 3],
        work: impl FnOnce(&mut [T], &mut [T], Option<Matrix<'_, T>>) -> Result<()> + Send,
    ) -> Result<()> {
        iter::update_beside(gates, others, |gates, [states, weights]| {
            iter::update_beside(states, [weights], |states, [weights]| {
                let weights = self.has_weights.then(|| Stack::new(weights)).transpose()?;
                work(gates, states, weights.map(|weights| weights.matrix(0)))
            })
        })
    }

    fn unroll<T: Float + Real>(&self, cell: &impl Cell, tape: [&Array; 3]) -> Result<()> {
        let [steps, examples, width, len] = self.sizes;
        self.with_slices::<T>(tape, |gates, states, weights| {
            let (mut recurrent, mut room) = (filled(T::ZERO, examples * width)?, filled(T::ZERO, 3 * width)?);
            for time in (0..steps).map(|count| self.time(count)) {
                let [before, after] = self.around(states, time);
                if let Some(weights) = weights {
                    let outputs = Matrix::by_rows(before, [examples, len]).column_range(0..weights.rows());
                    blas::gemm(T::ONE, outputs, weights, T::ZERO, Matrix::by_rows(&mut recurrent, [examples, width]))?;
                }
                let gates = gates[time * examples * width..].chunks_mut(width).zip(recurrent.chunks(width));
                let states = before.chunks(len).zip(after.chunks_mut(len));
                for (((gates, recurrent), (before, after)), active) in gates.zip(states).zip(self.active) {
                    match active.contains(&time) {
                        true => cell.step(Step { gates, recurrent, before, after, room: &mut room }),
                        false => after.copy_from_slice(before),
                    }
                }
            }
            Ok(())
        })
    }

    fn rewind<T: Float + Real>(
        &self,
        cell: &impl Differentiable,
        tape: [&Array; 3],
        incoming: &[T],
        carried: &mut [T],
        d_weights: &mut [T],
    ) -> Result<()> {
        let [steps, examples, width, len] = self.sizes;
        self.with_slices::<T>(tape, |gates, states, weights| {
            let (mut recurrent, mut room) = (filled(T::ZERO, examples * width)?, filled(T::ZERO, 3 * width)?);
            let outputs = incoming.len() / (steps * examples);
            for time in (0..steps).rev().map(|count| self.time(count)) {
                let [before, after] = self.around(states, time);
                let rows = gates[time * examples * width..].chunks_mut(width).zip(recurrent.chunks_mut(width));
                for (example, ((gates, recurrent), carried)) in rows.zip(carried.chunks_mut(len)).enumerate() {
                    if !self.active[example].contains(&time) {
                        gates.fill(T::ZERO);
                        recurrent.fill(T::ZERO);
                        continue;
                    }
                    let incoming = &incoming[(time * examples + example) * outputs..][..outputs];
                    carried.iter_mut().zip(incoming).for_each(|(sum, &term)| *sum += term);
                    let [before, after] = [&*before, &*after].map(|states| &states[example * len..][..len]);
                    cell.retreat(Retreat { gates, recurrent, before, after, carried, room: &mut room });
                }
                if let Some(weights) = weights {
                    let outputs = |states| Matrix::by_rows(states, [examples, len]).column_range(0..weights.rows());
                    let recurrent = Matrix::by_rows(&mut recurrent, [examples, width]);
                    let d_weights = Matrix::by_rows(d_weights, [weights.rows(), width]);
                    blas::gemm(T::ONE, outputs(before).t(), recurrent, T::ONE, d_weights)?;
                    blas::gemm(T::ONE, recurrent, weights.t(), T::ONE, outputs(carried))?;
                }
            }
            Ok(())
        })
    }
}
