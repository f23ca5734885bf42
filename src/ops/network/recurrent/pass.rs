//! One run of a cell through a batch of sequences, which are seen as `[time, example, feature]`.

use std::ops::Range;

use crate::array::Array;
use crate::buffer::filled;
use crate::dtype::{DType, Scalar, with_dtype};
use crate::error::{Result, ensure};
use crate::iter;
use crate::kernels::blas::Activation::Identity;
use crate::kernels::matmul;
use crate::kernels::recurrent::{Cell, Differentiable, Tape};
use crate::layout::{Axes, Dims, Order, Span};
use crate::ops::choices;
use crate::ops::inputs::whole_numbers;
use crate::ops::network::operands::{expect_vector, multiply, sizes, sum_along};

choices! {
    /// The axes of a batch of sequences.
    SequenceLayout {
        /// [time, example, feature].
        TimeFirst "time_first",
        /// [example, time, feature].
        BatchFirst "batch_first",
        /// [example, feature, time].
        TimeLast "time_last",
        /// A single step: [example, feature], or just [feature].
        Step "step",
    }
}

impl SequenceLayout {
    /// The view `[time, example, feature]`, or a refusal of the rank.
    pub fn arranged(self, x: &Array) -> Result<Array> {
        let order = match self {
            Self::TimeFirst => [0, 1, 2],
            Self::BatchFirst => [1, 0, 2],
            Self::TimeLast => [2, 0, 1],
            Self::Step => {
                ensure!(matches!(x.rank(), 1 | 2), Shape, "x must have rank 1 or 2, but is {x}");
                return one_step(x);
            }
        };
        sizes::<3>(x, "x").and_then(|_| x.permuted(&order))
    }

    /// The shape of `x`, which has this layout, with another number of features.
    pub fn resized(self, x: &Array, features: usize) -> Dims {
        let mut shape = Dims::from_slice(x.shape());
        shape[if self == Self::TimeLast { 1 } else { x.rank() - 1 }] = features;
        shape
    }
}

/// The greatest magnitude that a `clip` parameter allows.
pub fn limit(clip: Option<f64>) -> Result<f64> {
    let limit = clip.unwrap_or(f64::INFINITY);
    ensure!(limit >= 0.0, Argument, "nothing can be clipped to {limit}");
    Ok(limit)
}

/// The view of `columns` of the last axis.
pub fn part(array: &Array, columns: Range<usize>) -> Result<Array> {
    array.sliced(array.rank() - 1, Span::run(columns.start, columns.len()))
}

/// The view of `index` of the first axis, without that axis.
pub fn entry(array: &Array, index: usize) -> Result<Array> {
    array.slice_along(Axes::matching(array.rank(), |axis| axis > 0), index)
}

/// A single step, `[example, feature]` or just `[feature]`, as a sequence.
pub fn one_step(array: &Array) -> Result<Array> {
    let mut shape = Dims::from_slice(array.shape());
    shape.insert_many(0, std::iter::repeat_n(1, 3usize.saturating_sub(array.rank())));
    iter::reshape(array, &shape)
}

/// A sequence with a row for each step of each example.
fn as_rows(sequence: &Array) -> Result<Array> {
    iter::reshape(sequence, &rows_shape(sequence))
}

fn rows_shape(sequence: &Array) -> [usize; 2] {
    [sequence.shape()[0] * sequence.shape()[1], sequence.shape()[2]]
}

/// The length of each of `examples` sequences. None may exceed `limit`.
pub fn lengths(input: &Array, examples: usize, limit: usize) -> Result<Vec<i64>> {
    expect_vector(input, "the lengths", examples)?;
    let lengths = whole_numbers(input, "the lengths")?;
    for &len in &lengths {
        ensure!(usize::try_from(len).is_ok_and(|len| len <= limit), Argument, "sequence length {len} is out of range");
    }
    Ok(lengths)
}

/// A [`Tape`], and the steps from an op's arrays to it and back.
pub struct Pass {
    tape: Tape,
    /// What it computes in.
    dtype: DType,
}

impl Pass {
    /// A pass over `x` with this many gates, from a state of this many zeros. Every example takes every step.
    pub fn new(dtype: DType, x: &Array, [gates, state]: [usize; 2], reversed: bool) -> Result<Self> {
        let [steps, examples] = [x.shape()[0], x.shape()[1]];
        let gates = Array::unfilled(dtype, &[steps, examples, gates])?;
        let states = Array::unfilled(dtype, &[steps + 1, examples, state])?;
        let pass =
            Self { tape: Tape { reversed, active: filled(0..steps, examples)?, gates, states, weights: None }, dtype };
        iter::fill(&pass.first(0..state)?, Scalar::Int(0))?;
        Ok(pass)
    }

    fn steps(&self) -> usize {
        self.tape.gates.shape()[0]
    }

    /// Lets each example take only the steps in its range. Those count from the start of a sequence in which this pass
    /// starts at step `start`.
    pub fn restrict(&mut self, ranges: impl Iterator<Item = Range<usize>>, start: usize) {
        let steps = self.steps();
        let own = |step: usize| step.saturating_sub(start).min(steps);
        self.tape.active.iter_mut().zip(ranges).for_each(|(active, range)| *active = own(range.start)..own(range.end));
    }

    /// Some of the gates, or after [`rewind`](Self::rewind) their gradients.
    pub fn gates(&self, columns: Range<usize>) -> Result<Array> {
        part(&self.tape.gates, columns)
    }

    /// Sets the gates from `start` on to `x weights + bias`.
    pub fn feed(&self, start: usize, x: &Array, weights: &Array, bias: Option<&Array>) -> Result<()> {
        let gates = as_rows(&self.gates(start..start + weights.shape()[1])?)?;
        let Some(bias) = bias else { return multiply(self.dtype, 1.0, &as_rows(x)?, weights, &gates) };
        with_dtype!(floats, self.dtype, T => matmul::dense::<T>([&as_rows(x)?, weights, bias], Identity, &gates))
    }

    /// Gives the previous output a share of the gates.
    pub fn connect(&mut self, weights: &Array) -> Result<()> {
        self.tape.weights = Some(iter::cast(weights, self.dtype)?);
        Ok(())
    }

    /// Part of the state before the first step.
    pub fn first(&self, columns: Range<usize>) -> Result<Array> {
        part(&entry(&self.tape.states, if self.tape.reversed { self.steps() } else { 0 })?, columns)
    }

    /// Part of the state after the last step.
    pub fn last(&self, columns: Range<usize>) -> Result<Array> {
        part(&entry(&self.tape.states, if self.tape.reversed { 0 } else { self.steps() })?, columns)
    }

    /// Part of the states after each step, or before it.
    pub fn states(&self, after: bool, columns: Range<usize>) -> Result<Array> {
        part(&self.tape.states.sliced(0, Span::run(usize::from(after != self.tape.reversed), self.steps()))?, columns)
    }

    /// Takes the steps.
    pub fn unroll(&self, cell: &impl Cell) -> Result<()> {
        if self.tape.gates.is_empty() {
            let first = self.first(0..self.tape.states.shape()[2])?;
            return iter::copy(&first, &self.tape.states);
        }
        with_dtype!(floats, self.dtype, T => self.tape.unroll::<T>(cell))
    }

    /// Sets `sequence` to the part of the state from `start` on after each step, or to 0 where no step is taken.
    pub fn emit(&self, start: usize, sequence: &Array) -> Result<()> {
        iter::copy(&self.states(true, start..start + sequence.shape()[2])?, sequence)?;
        for (example, active) in self.tape.active.iter().enumerate() {
            for idle in [0..active.start, active.end..self.steps()].into_iter().filter(|idle| !idle.is_empty()) {
                let steps = sequence.sliced(0, Span::run(idle.start, idle.len()))?;
                iter::fill(&steps.sliced(1, Span::run(example, 1))?, Scalar::Int(0))?;
            }
        }
        Ok(())
    }

    /// A state of zeros, for the gradient that [`rewind`](Self::rewind) carries.
    pub fn blank_state(&self) -> Result<Array> {
        Array::zeros(self.dtype, &self.tape.states.shape()[1..], Order::C)
    }

    /// Goes back through the steps; see [`Tape::rewind`]. Sets `d_weights` to the gradient of what was connected.
    pub fn rewind(
        &self,
        cell: &impl Differentiable,
        incoming: Option<&Array>,
        carried: &Array,
        d_weights: Option<&Array>,
    ) -> Result<()> {
        let (sums, none) = (
            Array::zeros(self.dtype, d_weights.map_or(&[0], Array::shape), Order::C)?,
            Array::unfilled(self.dtype, &[0])?,
        );
        with_dtype!(floats, self.dtype, T => self.tape.rewind::<T>(cell, incoming.unwrap_or(&none), carried, &sums))?;
        d_weights.map_or(Ok(()), |d_weights| iter::copy(&sums, d_weights))
    }

    /// The gradient of [`feed`](Self::feed)'s `x`, as a new array.
    pub fn input_gradient(&self, start: usize, weights: &Array) -> Result<Array> {
        let gates = self.gates(start..start + weights.shape()[1])?;
        let dx = Array::unfilled(self.dtype, &[gates.shape()[0], gates.shape()[1], weights.shape()[0]])?;
        multiply(self.dtype, 1.0, &as_rows(&gates)?, &weights.transposed(), &as_rows(&dx)?).map(|()| dx)
    }

    /// Sets the gradients of [`feed`](Self::feed)'s weights and bias.
    pub fn weight_gradients(&self, x: &Array, d_weights: &Array, d_bias: Option<&Array>) -> Result<()> {
        let gates = as_rows(&self.gates(0..d_weights.shape()[1])?)?;
        multiply(self.dtype, 1.0, &as_rows(x)?.transposed(), &gates, d_weights)?;
        d_bias.map_or(Ok(()), |d_bias| sum_along(&gates, 1, d_bias))
    }
}
