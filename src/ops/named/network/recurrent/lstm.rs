//! The LSTM layer with all of its options, and a single step of it.

use smallvec::SmallVec;

use super::activation::Activation;
use super::pass::{Pass, entry, lengths, one_step, part};
use crate::array::Array;
use crate::dtype::{DType, Scalar};
use crate::error::{Result, ensure};
use crate::iter::{self, Params};
use crate::kernels::recurrent::lstm::Lstm;
use crate::layout::{Axes, Dims, Layout, Order, Span};
use crate::ops::named::Op;
use crate::ops::named::network::operands::{add, expect_shape, gradients, result_dtype, sizes};
use crate::ops::reduction::{self, Job};
use crate::ops::{Call, Outlines};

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

#[derive(Clone, Copy, PartialEq, Eq)]
enum Direction {
    Forward,
    Backward,
    Added,
    Joined,
    Stacked,
}

/// The permutations that make `[time, example, feature]` of each layout.
const LAYOUTS: [[i64; 3]; 4] = [[0, 1, 2], [1, 0, 2], [2, 0, 1], [0, 1, 2]];

/// The optional inputs, in their order.
const BIAS: usize = 0;
const LENGTHS: usize = 1;
const OUTPUT: usize = 2;
const MEMORY: usize = 3;
const PEEPHOLES: usize = 4;

/// The greatest magnitude that a clipping argument allows: 0 is no limit.
pub(super) fn limit(clip: f64) -> f64 {
    if clip > 0.0 { clip } else { f64::INFINITY }
}

struct Layer<'a> {
    call: Call<'a>,
    /// `None` for a single step, whose arrays lack the axis of time and perhaps that of the examples.
    layout: Option<[i64; 3]>,
    direction: Direction,
    /// The number of each optional input, which is also that of its gradient.
    places: [Option<usize>; 5],
    /// Whether every output, the last output and the last memory are wanted.
    wanted: [bool; 3],
    activations: [Activation; 3],
    units: usize,
}

impl<'a> Layer<'a> {
    fn sequence(call: &Call<'a>) -> Result<Self> {
        use Direction::*;
        let (layout, direction) = (call.ints[0], call.ints[1]);
        ensure!((0..4).contains(&layout), Argument, "layout {layout} is not between 0 and 3");
        ensure!((0..5).contains(&direction), Argument, "direction {direction} is not between 0 and 4");
        sizes::<3>(&call.inputs[0], "x")?;
        let (given, wanted) =
            ([0, 1, 2, 3, 4].map(|k| call.bool_or(k, false)), [5, 6, 7].map(|k| call.bool_or(k, false)));
        ensure!(wanted.contains(&true), Argument, "none of b5, b6 and b7 asks for an output");
        let direction = [Forward, Backward, Added, Joined, Stacked][direction as usize];
        Self::new(call, Some(LAYOUTS[layout as usize]), direction, given, wanted, &call.ints[2..])
    }

    fn step(call: &Call<'a>, with_memory: bool) -> Result<Self> {
        let (x, given) = (call.input(0)?, [call.bool_or(0, false), false, true, true, call.bool_or(1, false)]);
        ensure!(matches!(x.rank(), 1 | 2), Shape, "x must have rank 1 or 2, but is {x}");
        call.int(2)?;
        Self::new(call, None, Direction::Forward, given, [false, true, with_memory], call.ints)
    }

    fn new(
        call: &Call<'a>,
        layout: Option<[i64; 3]>,
        direction: Direction,
        given: [bool; 5],
        wanted: [bool; 3],
        activations: &[i64],
    ) -> Result<Self> {
        let mut numbers = 3..;
        let places = given.map(|given| if given { numbers.next() } else { None });
        call.input(numbers.start - 1)?;
        let (clip, constants) = call.floats.split_first().unwrap_or((&0.0, &[]));
        ensure!(*clip >= 0.0, Argument, "the memory cannot be clipped to {clip}");
        let units = call.inputs[1].shape().last().map_or(0, |gates| gates / 4);
        let activations = Activation::parse(activations, constants)?;
        let layer = Self { call: *call, layout, direction, places, wanted, activations, units };
        layer.check().map(|()| layer)
    }

    fn check(&self) -> Result<()> {
        let (units, features) = (self.units, self.arranged(&self.call.inputs[0])?.shape()[2]);
        let state = self.state_shape()?;
        for (place, name, shape) in [
            (Some(1), "Wx", self.for_each_direction(&[features, 4 * units])),
            (Some(2), "Wr", self.for_each_direction(&[units, 4 * units])),
            (self.places[BIAS], "the bias", self.for_each_direction(&[4 * units])),
            (self.places[OUTPUT], "the first output", state.clone()),
            (self.places[MEMORY], "the first memory", state),
            (self.places[PEEPHOLES], "the peepholes", self.for_each_direction(&[3 * units])),
        ] {
            place.map_or(Ok(()), |place| expect_shape(&self.call.inputs[place], name, &shape))?;
        }
        Ok(())
    }

    fn directions(&self) -> usize {
        if matches!(self.direction, Direction::Forward | Direction::Backward) { 1 } else { 2 }
    }

    fn for_each_direction(&self, shape: &[usize]) -> Dims {
        [2].into_iter().filter(|_| self.directions() == 2).chain(shape.iter().copied()).collect()
    }

    /// One direction's share of a parameter or a state.
    fn share(&self, array: &Array, direction: usize) -> Result<Array> {
        if self.directions() == 2 { entry(array, direction) } else { Ok(array.clone()) }
    }

    /// One direction's share of an optional input, or of its gradient.
    fn optional(&self, arrays: &[Array], which: usize, direction: usize) -> Result<Option<Array>> {
        self.places[which].map(|place| self.share(&arrays[place], direction)).transpose()
    }

    /// The view `[time, example, feature]`.
    fn arranged(&self, sequence: &Array) -> Result<Array> {
        self.layout.map_or_else(|| one_step(sequence), |layout| sequence.permuted(&layout))
    }

    /// One direction's share of the outputs of all steps, arranged.
    fn sequence_share(&self, sequence: &Array, direction: usize) -> Result<Array> {
        match self.direction {
            Direction::Stacked => entry(&sequence.permuted(&[1, 0, 2, 3])?, direction),
            Direction::Joined => part(&self.arranged(sequence)?, direction * self.units..(direction + 1) * self.units),
            _ => self.arranged(sequence),
        }
    }

    fn state_shape(&self) -> Result<Dims> {
        let x = &self.call.inputs[0];
        Ok(self.for_each_direction(&[self.arranged(x)?.shape()[1], self.units][usize::from(x.rank() == 1)..]))
    }

    /// The shapes of the three results, if they are wanted.
    fn result_shapes(&self) -> Result<impl Iterator<Item = Dims>> {
        let x = &self.call.inputs[0];
        let (mut sequence, arranged) = (Dims::from_slice(x.shape()), self.arranged(x)?);
        match (self.layout, self.direction) {
            (None, _) => {}
            (_, Direction::Stacked) => {
                sequence = Dims::from_slice(&[arranged.shape()[0], 2, arranged.shape()[1], self.units])
            }
            (Some([.., features]), Direction::Joined) => sequence[features as usize] = 2 * self.units,
            (Some([.., features]), _) => sequence[features as usize] = self.units,
        }
        let shapes = [sequence, self.state_shape()?, self.state_shape()?];
        Ok(shapes.into_iter().zip(self.wanted).filter_map(|(shape, wanted)| wanted.then_some(shape)))
    }

    fn outlines(&self) -> Result<Outlines> {
        let (dtype, order) = (result_dtype(&self.call, 0)?, self.call.inputs[0].layout().order());
        self.result_shapes()?.map(|shape| Ok(Array::outline(dtype, Layout::dense(&shape, order)?))).collect()
    }

    /// The number of the forward op's inputs.
    fn count(&self) -> usize {
        3 + self.places.iter().flatten().count()
    }

    fn gradients(&self) -> Result<Outlines> {
        for (place, shape) in (self.count()..).zip(self.result_shapes()?) {
            let incoming = self.call.input(place)?;
            if incoming.rank() > 0 || incoming.is_empty() {
                expect_shape(incoming, &format!("input {place}"), &shape)?;
            }
        }
        gradients(&self.call.inputs[..self.count()], result_dtype(&self.call, 0)?)
    }

    /// `arrays`, one for each wanted result, in the places of the three.
    fn results<'b>(&self, arrays: &'b [Array]) -> [Option<&'b Array>; 3] {
        let mut arrays = arrays.iter();
        self.wanted.map(|wanted| if wanted { arrays.next() } else { None })
    }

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
        const { reduction::named("Dot") }.apply(&Job {
            inputs,
            axes,
            output,
            params: &Params::NONE,
            bias_corrected: false,
        })
    })
}
