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

use super::blas::{self, Dense, Matrix, Packed, Partition, Real, Stack};
use crate::array::Array;
use crate::error::Result;
use crate::math::Float;
use crate::{iter, runtime};

/// What a cell costs for each gate; see [`runtime::worth_splitting`].
const COST: usize = 6;
/// The gradient of the weights is summed over about this many steps of examples at once.
const SUMMED_ROWS: usize = 256;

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
            let packed = weights.map(|weights| Packed::new(weights, steps, examples)).transpose()?;
            let mut recurrent = Dense::zeros(width, examples)?;
            for time in (0..steps).map(|count| self.time(count)) {
                let [before, after] = self.around(states, time);
                if let Some((weights, packed)) = weights.zip(packed.as_ref()) {
                    let outputs = Matrix::by_rows(before, [examples, len]).column_range(0..weights.rows());
                    packed.multiply(T::ONE, outputs, 0..width, T::ZERO, recurrent.view().t())?;
                }
                let (gates, recurrent) =
                    (&mut gates[time * examples * width..][..examples * width], &*recurrent.values());
                runtime::split_rows([gates, after], examples, COST * width, |examples, [gates, after]| {
                    let mut room = Dense::unfilled(width, 3)?;
                    for ((example, gates), after) in examples.zip(gates.chunks_mut(width)).zip(after.chunks_mut(len)) {
                        let (recurrent, before) =
                            (&recurrent[example * width..][..width], &before[example * len..][..len]);
                        match self.active[example].contains(&time) {
                            true => cell.step(Step { gates, recurrent, before, after, room: room.values() }),
                            false => after.copy_from_slice(before),
                        }
                    }
                    Ok(())
                })?;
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
        if steps == 0 || examples == 0 {
            return Ok(());
        }
        let (block, outputs) = (examples * width, incoming.len() / steps);
        self.with_slices::<T>(tape, |gates, states, weights| {
            let packed = weights.map(|weights| Packed::new(weights.t(), steps, examples)).transpose()?;
            let stretches = Partition::new(steps, SUMMED_ROWS.div_ceil(examples));
            let mut recurrent = Dense::unfilled(width, stretches.size * examples)?;
            for counts in (0..stretches.count).rev().map(|index| stretches.part(index)) {
                let earliest = self.time(counts.start).min(self.time(counts.end - 1));
                for time in counts.clone().rev().map(|count| self.time(count)) {
                    let shares = &mut recurrent.values()[(time - earliest) * block..][..block];
                    let tables = [&mut gates[time * block..][..block], shares, carried];
                    self.retreat(
                        cell,
                        time,
                        tables,
                        self.around(states, time),
                        &incoming[time * outputs..][..outputs],
                    )?;
                    if let Some((weights, packed)) = weights.zip(packed.as_ref()) {
                        let (shares, units) = (Matrix::by_rows(shares, [examples, width]), 0..weights.rows());
                        let carried = Matrix::by_rows(carried, [examples, len]).column_range(units.clone());
                        packed.multiply(T::ONE, shares, units, T::ONE, carried)?;
                    }
                }
                if let Some(weights) = weights {
                    let (first, rows) = (earliest + usize::from(self.reversed), counts.len() * examples);
                    let before = Matrix::by_rows(&mut states[first * examples * len..], [rows, len]);
                    let (outputs, shares) = (before.column_range(0..weights.rows()), recurrent.view().t());
                    let d_weights = Matrix::by_rows(d_weights, [weights.rows(), width]);
                    blas::gemm(T::ONE, outputs.t(), shares.row_range(0..rows), T::ONE, d_weights)?;
                }
            }
            Ok(())
        })
    }

    /// Takes step `time` of each example back. The `tables` are a [`Retreat`]'s `gates`, `recurrent` and `carried`.
    fn retreat<T: Float + Real>(
        &self,
        cell: &impl Differentiable,
        time: usize,
        tables: [&mut [T]; 3],
        states: [&mut [T]; 2],
        incoming: &[T],
    ) -> Result<()> {
        let [_, examples, width, len] = self.sizes;
        let outputs = incoming.len() / examples;
        runtime::split_rows(tables, examples, 2 * COST * width, |examples, [gates, recurrent, carried]| {
            let mut room = Dense::unfilled(width, 3)?;
            let rows = gates.chunks_mut(width).zip(recurrent.chunks_mut(width)).zip(carried.chunks_mut(len));
            for (example, ((gates, recurrent), carried)) in examples.zip(rows) {
                if !self.active[example].contains(&time) {
                    gates.fill(T::ZERO);
                    recurrent.fill(T::ZERO);
                    continue;
                }
                carried.iter_mut().zip(&incoming[example * outputs..][..outputs]).for_each(|(sum, &term)| *sum += term);
                let [before, after] = states.each_ref().map(|states| &states[example * len..][..len]);
                cell.retreat(Retreat { gates, recurrent, before, after, carried, room: room.values() });
            }
            Ok(())
        })
    }
}
