//! The passes of an LSTM through its sequences, and back.

use std::ops::Range;

use super::activation::Activation;
use super::lstm::Direction;
use super::lstm_plan::{BIAS, GATES, INCOMING, LENGTHS, Layer, MEMORY, OUTPUT, PEEPHOLES};
use super::pass::{Pass, entry, lengths, part};
use crate::array::Array;
use crate::buffer::filled;
use crate::dtype::{DType, Scalar};
use crate::error::Result;
use crate::iter;
use crate::kernels::recurrent::lstm::{Gates, Lstm};
use crate::layout::{Axes, Order, Span};
use crate::ops::inputs::optional;
use crate::ops::network::operands::add;
use crate::ops::steps::{DOT, Steps};

/// A pass that no gradient needs takes about this many values at a time; but at least enough rows of x to repay the
/// packing of the weights.
const STRETCH_VALUES: usize = 1 << 18;
const STRETCH_ROWS: usize = 1024;

/// One direction on its way through `x`.
struct Sweep<'a> {
    x: &'a Array,
    /// Wx and Wr.
    weights: [Array; 2],
    bias: Option<Array>,
    cell: Lstm<Activation>,
    /// The steps that each example takes.
    active: Vec<Range<usize>>,
    reversed: bool,
    /// The output and the memory so far.
    state: Array,
}

impl Sweep<'_> {
    /// Zeroes the rows of `state` of the examples that take no step.
    fn clear_idle(&self, state: &Array) -> Result<()> {
        let mut idle = self.active.iter().enumerate().filter(|(_, steps)| steps.is_empty());
        idle.try_for_each(|(example, _)| iter::fill(&entry(state, example)?, Scalar::Int(0)))
    }

    /// Runs of steps that need little scratch each, in the order that they are taken.
    fn stretches(&self) -> impl Iterator<Item = Span> {
        let (&[steps, examples, features], reversed) =
            (self.x.shape().first_chunk().expect("x has rank 3"), self.reversed);
        let rows = (STRETCH_VALUES / (features + 3 * self.state.shape()[1]).max(1)).max(STRETCH_ROWS);
        let len = if examples == 0 { steps.max(1) } else { rows.div_ceil(examples) };
        let count = steps.div_ceil(len);
        let starts = (0..count).map(move |number| len * if reversed { count - 1 - number } else { number });
        starts.map(move |start| Span::run(start, len.min(steps - start)))
    }

    /// Takes the next `steps`. If their `gates` are known, that takes no product.
    fn advance(&self, steps: Span, gates: Option<&Array>) -> Result<Pass> {
        let (x, len) = (&self.x.sliced(0, steps)?, self.state.shape()[1]);
        let mut pass = Pass::new(self.state.dtype(), x, [2 * len, len], self.reversed)?;
        pass.restrict(self.active.iter().cloned(), steps.start);
        iter::copy(&self.state, &pass.first(0..len)?)?;
        if let Some(gates) = gates {
            iter::copy(gates, &pass.gates(0..2 * len)?)?;
            pass.unroll(&self.cell)?;
            pass.connect(&self.weights[1])?;
        } else {
            pass.feed(0, x, &self.weights[0], self.bias.as_ref())?;
            pass.connect(&self.weights[1])?;
            pass.unroll(&self.cell)?;
        }
        iter::copy(&pass.last(0..len)?, &self.state).map(|()| pass)
    }
}

impl Layer<'_> {
    fn dtype(&self) -> DType {
        self.inputs[0].dtype().compute()
    }

    /// What one direction needs for its passes over `x`.
    fn sweep<'s>(&self, x: &'s Array, direction: usize) -> Result<Sweep<'s>> {
        let (dtype, backward) = (self.dtype(), self.direction == Direction::Backward);
        let [steps, examples] = [x.shape()[0], x.shape()[1]];
        let (mut active, state) =
            (filled(0..steps, examples)?, Array::zeros(dtype, &[examples, 2 * self.units], Order::C)?);
        if let Some(given) = optional(self.inputs, LENGTHS) {
            for (range, len) in active.iter_mut().zip(lengths(given, examples, steps)?) {
                *range = if backward { steps - len as usize..steps } else { 0..len as usize };
            }
        }
        for (which, columns) in [(OUTPUT, 0..self.units), (MEMORY, self.units..2 * self.units)] {
            let first = self.optional(which, direction)?;
            first.map_or(Ok(()), |first| iter::copy(&first, &part(&state, columns)?))?;
        }
        let peepholes = self.optional(PEEPHOLES, direction)?.map_or(Ok(Vec::new()), |array| iter::to_vec(&array))?;
        let (limit, weights) = (self.limit, |k| iter::cast(&self.share(&self.inputs[k], direction)?, dtype));
        let sweep = Sweep {
            x,
            weights: [weights(1)?, weights(2)?],
            bias: self.optional(BIAS, direction)?,
            cell: Lstm { order: self.order, activations: self.activations, peepholes, limit, projection: None },
            active,
            reversed: backward || direction == 1,
            state,
        };
        sweep.clear_idle(&sweep.state).map(|()| sweep)
    }

    pub fn forward(&self, outputs: &[Array]) -> Result<()> {
        let gates = outputs.last().filter(|_| self.keeps_gates);
        match self.results(outputs) {
            // The sum of the directions is rounded once.
            [Some(sequence), output, memory] if self.direction == Direction::Added => {
                iter::write_in(sequence, self.dtype(), |sums| self.forward_to([Some(sums), output, memory], gates))
            }
            results => self.forward_to(results, gates),
        }
    }

    fn forward_to(&self, [sequence, output, memory]: [Option<&Array>; 3], gates: Option<&Array>) -> Result<()> {
        let x = self.x()?;
        for direction in 0..self.directions() {
            let sweep = self.sweep(&x, direction)?;
            for stretch in sweep.stretches() {
                let pass = sweep.advance(stretch, None)?;
                if let Some(gates) = gates {
                    iter::copy(&pass.gates(0..4 * self.units)?, &gates.sliced(0, stretch)?)?;
                }
                let Some(sequence) = sequence else { continue };
                let target = self.sequence_share(sequence, direction)?.sliced(0, stretch)?;
                if self.direction == Direction::Added && direction == 1 {
                    let own = Array::unfilled(self.dtype(), target.shape())?;
                    pass.emit(0, &own).and_then(|()| add(&own, &target))?;
                } else {
                    pass.emit(0, &target)?;
                }
            }
            for (state, columns) in [(output, 0..self.units), (memory, self.units..2 * self.units)] {
                state.map_or(Ok(()), |state| store(&part(&sweep.state, columns)?, &self.share(state, direction)?))?;
            }
        }
        Ok(())
    }

    pub fn backward(&self, outputs: &[Array]) -> Result<()> {
        let (inputs, units) = (self.inputs, self.units);
        let (x, shapes) = (self.x()?, self.result_shapes()?);
        let incoming = |k: usize| optional(inputs, INCOMING[k]).map(|dy| dy.broadcast(&shapes[k])).transpose();
        let [sequence, output, memory] = [incoming(0)?, incoming(1)?, incoming(2)?];
        let dx = Array::zeros(self.dtype(), x.shape(), Order::C)?;
        for direction in 0..self.directions() {
            let gradient = |place| self.gradient(outputs, place).map(|all| self.share(all, direction)).transpose();
            let sweep = self.sweep(&x, direction)?;
            let pass = sweep.advance(Span::run(0, x.shape()[0]), optional(inputs, GATES))?;
            let (carried, halves) = (pass.blank_state()?, [0..units, units..2 * units]);
            for (state, columns) in [output.as_ref(), memory.as_ref()].into_iter().zip(halves.clone()) {
                state.map_or(Ok(()), |state| iter::copy(&self.share(state, direction)?, &part(&carried, columns)?))?;
            }
            sweep.clear_idle(&carried)?;
            let sequence = sequence.as_ref().map(|sequence| self.sequence_share(sequence, direction)).transpose()?;
            pass.rewind(&sweep.cell, sequence.as_ref(), &carried, Some(&self.share(&outputs[2], direction)?))?;
            add(&pass.input_gradient(0, &self.share(&inputs[1], direction)?)?, &dx)?;
            let d_bias = gradient(BIAS)?;
            pass.weight_gradients(&x, &self.share(&outputs[1], direction)?, d_bias.as_ref())?;
            for (which, columns) in [OUTPUT, MEMORY].into_iter().zip(halves) {
                gradient(which)?.map_or(Ok(()), |first| store(&part(&carried, columns)?, &first))?;
            }
            gradient(PEEPHOLES)?.map_or(Ok(()), |sums| peephole_gradients(&pass, self.order, units, &sums))?;
        }
        self.gradient(outputs, LENGTHS).map_or(Ok(()), |output| iter::fill(output, Scalar::Int(0)))?;
        iter::copy(&dx, &self.layout.arranged(&outputs[0])?)
    }
}

/// Copies a state to an output, which lacks the axis of the examples if x does.
fn store(state: &Array, output: &Array) -> Result<()> {
    iter::copy(&iter::reshape(state, output.shape())?, output)
}

fn peephole_gradients(pass: &Pass, order: Gates, units: usize, sums: &Array) -> Result<()> {
    // The output gate sees the new memory, and the other two the previous one.
    let [input, forget, _, output] = order.named([0, 1, 2, 3]);
    [(input, false), (forget, false), (output, true)].into_iter().enumerate().try_for_each(|(place, (gate, after))| {
        let inputs = &[&pass.gates(gate * units..(gate + 1) * units)?, &pass.states(after, units..2 * units)?];
        let (axes, output) = (Axes::matching(3, |axis| axis < 2), &sums.sliced(0, Span::run(place * units, units))?);
        Steps::of(sums.dtype()).write_reduced(DOT, inputs, axes, output)
    })
}
