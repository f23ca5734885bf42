//! The LSTM layer with all of its options, and a single step of it.

use smallvec::SmallVec;

use super::activation::Activation;
use super::lstm_options::{BIAS, Direction, LENGTHS, Layer, MEMORY, OUTPUT, PEEPHOLES};
use super::pass::{Pass, lengths, part};
use crate::array::Array;
use crate::dtype::{DType, Scalar};
use crate::error::Result;
use crate::iter;
use crate::kernels::recurrent::lstm::Lstm;
use crate::layout::{Axes, Order, Span};
use crate::ops::named::Op;
use crate::ops::named::network::operands::add;
use crate::ops::steps::{DOT, Steps};

pub const OPS: &[Op] = &[
    Op::new(
        "lstmLayer",
        "An LSTM over floating x, with weights Wx and Wr for the gates i, f, g and o. b0 to b4 announce more inputs: a \
         bias, lengths, the first output, the first memory and peepholes. b5 to b7 ask for every output, the last one \
         and the last memory. i0 is the layout (TNS, NTS, NST, TNS), i1 the direction (forward, backward, or both: \
         added, joined, stacked as T2NS), and i2 to i4 are the activations of gates, candidate and memory, numbered as \
         `LSTMActivations`. t0, unless it is 0, clips the memory; the activations' constants follow.",
        |call| Layer::sequence(call)?.outlines(),
        |call, outputs| Layer::sequence(call)?.forward(outputs),
    )
    .inputs(3)
    .floats(1)
    .ints(5),
    Op::new(
        "lstmLayer_bp",
        "The gradients of `lstmLayer`'s inputs, from those and the gradient of each output, which may be a scalar.",
        |call| Layer::sequence(call)?.gradients(),
        |call, outputs| Layer::sequence(call)?.backward(outputs),
    )
    .inputs(4)
    .floats(1)
    .ints(5),
    Op::new(
        "lstmLayerCell",
        "One step of `lstmLayer`: the output and the memory from x, Wx, Wr, a bias if b0, the previous output and \
         memory, and peepholes if b1. The integer arguments are the activations.",
        |call| Layer::step(call, true)?.outlines(),
        |call, outputs| Layer::step(call, true)?.forward(outputs),
    )
    .inputs(5)
    .outputs(2)
    .floats(1)
    .ints(3),
    Op::new(
        "lstmLayerCellBp",
        "The gradients of `lstmLayerCell`'s inputs, from those and the gradient of its first output.",
        |call| Layer::step(call, false)?.gradients(),
        |call, outputs| Layer::step(call, false)?.backward(outputs),
    )
    .inputs(7)
    .outputs(5)
    .floats(1)
    .ints(3)
    .relaxed(),
];

/// The greatest magnitude that a clipping argument allows: 0 is no limit.
pub(super) fn limit(clip: f64) -> f64 {
    if clip > 0.0 { clip } else { f64::INFINITY }
}

impl Layer<'_> {
    fn dtype(&self) -> DType {
        self.call.inputs[0].dtype().compute()
    }

    fn unrolled(&self, x: &Array, direction: usize) -> Result<(Pass, Lstm<Activation>)> {
        let (inputs, units, backward) = (self.call.inputs, self.units, self.direction == Direction::Backward);
        let mut pass = Pass::new(self.dtype(), x, [4 * units, 2 * units], backward || direction == 1)?;
        if let Some(place) = self.places[LENGTHS] {
            pass.shorten(&lengths(&self.call, place, x.shape()[1], x.shape()[0])?, !backward)?;
        }
        pass.feed(0, x, &self.share(&inputs[1], direction)?, self.optional(inputs, BIAS, direction)?.as_ref())?;
        pass.connect(&self.share(&inputs[2], direction)?)?;
        for (which, columns) in [(OUTPUT, 0..units), (MEMORY, units..2 * units)] {
            let first = self.optional(inputs, which, direction)?;
            first.map_or(Ok(()), |first| iter::copy(&first, &pass.first(columns)?))?;
        }
        pass.clear_idle(&pass.first(0..2 * units)?)?;
        let peepholes =
            self.optional(inputs, PEEPHOLES, direction)?.map_or(Ok(Vec::new()), |array| iter::to_vec(&array))?;
        let cell = Lstm {
            activations: self.activations,
            peepholes,
            limit: limit(self.call.float_or(0, 0.0)),
            projection: None,
        };
        pass.unroll(&cell).map(|()| (pass, cell))
    }

    fn forward(&self, outputs: &[Array]) -> Result<()> {
        let (x, [sequence, output, memory]) = (self.arranged(&self.call.inputs[0])?, self.results(outputs));
        let mut ahead = None;
        for direction in 0..self.directions() {
            let (pass, _) = self.unrolled(&x, direction)?;
            if let Some(sequence) = sequence {
                let target = self.sequence_share(sequence, direction)?;
                if self.direction == Direction::Added {
                    let own = Array::unfilled(self.dtype(), target.shape())?;
                    pass.emit(0, &own)?;
                    ahead
                        .replace(own.clone())
                        .map_or(Ok(()), |ahead| add(&ahead, &own).and_then(|()| iter::copy(&own, &target)))?;
                } else {
                    pass.emit(0, &target)?;
                }
            }
            for (state, columns) in [(output, 0..self.units), (memory, self.units..2 * self.units)] {
                state.map_or(Ok(()), |state| store(&pass.last(columns)?, &self.share(state, direction)?))?;
            }
        }
        Ok(())
    }

    fn backward(&self, outputs: &[Array]) -> Result<()> {
        let (inputs, units) = (self.call.inputs, self.units);
        let incoming = inputs[self.count()..].iter().zip(self.result_shapes()?).map(|(dy, shape)| dy.broadcast(&shape));
        let incoming = incoming.collect::<Result<SmallVec<[Array; 3]>>>()?;
        let (x, [sequence, output, memory]) = (self.arranged(&inputs[0])?, self.results(&incoming));
        let dx = Array::zeros(self.dtype(), x.shape(), Order::C)?;
        for direction in 0..self.directions() {
            let (pass, cell) = self.unrolled(&x, direction)?;
            let (carried, halves) = (pass.blank_state()?, [0..units, units..2 * units]);
            for (state, columns) in [output, memory].into_iter().zip(halves.clone()) {
                state.map_or(Ok(()), |state| iter::copy(&self.share(state, direction)?, &part(&carried, columns)?))?;
            }
            pass.clear_idle(&carried)?;
            let sequence = sequence.map(|sequence| self.sequence_share(sequence, direction)).transpose()?;
            pass.rewind(&cell, sequence.as_ref(), &carried, Some(&self.share(&outputs[2], direction)?))?;
            add(&pass.input_gradient(0, &self.share(&inputs[1], direction)?)?, &dx)?;
            let d_bias = self.optional(outputs, BIAS, direction)?;
            pass.weight_gradients(&x, &self.share(&outputs[1], direction)?, d_bias.as_ref())?;
            for (which, columns) in [OUTPUT, MEMORY].into_iter().zip(halves) {
                self.optional(outputs, which, direction)?
                    .map_or(Ok(()), |first| store(&part(&carried, columns)?, &first))?;
            }
            self.optional(outputs, PEEPHOLES, direction)?
                .map_or(Ok(()), |sums| peephole_gradients(&pass, units, &sums))?;
        }
        self.places[LENGTHS].map_or(Ok(()), |place| iter::fill(&outputs[place], Scalar::Int(0)))?;
        iter::copy(&dx, &self.arranged(&outputs[0])?)
    }
}

/// Copies a state to an output, which lacks the axis of the examples if x does.
fn store(state: &Array, output: &Array) -> Result<()> {
    iter::copy(&iter::reshape(state, output.shape())?, output)
}

fn peephole_gradients(pass: &Pass, units: usize, sums: &Array) -> Result<()> {
    // The output gate sees the new memory, and the other two the previous one.
    [(0, false), (1, false), (3, true)].into_iter().enumerate().try_for_each(|(place, (gate, after))| {
        let inputs = &[&pass.gates(gate * units..(gate + 1) * units)?, &pass.states(after, units..2 * units)?];
        let (axes, output) = (Axes::matching(3, |axis| axis < 2), &sums.sliced(0, Span::run(place * units, units))?);
        Steps::of(sums.dtype()).write_reduced(DOT, inputs, axes, output)
    })
}
