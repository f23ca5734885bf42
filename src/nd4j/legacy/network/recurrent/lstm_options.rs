//! The arguments of `lstmLayer` and its kin, and the views that hide their layouts and directions.

use super::activation::Activation;
use super::pass::{entry, one_step, part};
use crate::array::Array;
use crate::error::{Result, ensure};
use crate::kernels::recurrent::lstm::Gates;
use crate::layout::{Dims, Layout, Order};
use crate::nd4j::Call;
use crate::nd4j::legacy::network::operands::{expect_shape, gradients, result_dtype, sizes};
use crate::ops::Outlines;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Direction {
    Forward,
    Backward,
    Added,
    Joined,
    Stacked,
}

/// The permutations that make `[time, example, feature]` of each layout.
const LAYOUTS: [[i64; 3]; 4] = [[0, 1, 2], [1, 0, 2], [2, 0, 1], [0, 1, 2]];

/// The optional inputs, in their order.
pub const BIAS: usize = 0;
pub const LENGTHS: usize = 1;
pub const OUTPUT: usize = 2;
pub const MEMORY: usize = 3;
pub const PEEPHOLES: usize = 4;

/// A checked call.
pub struct Layer<'a> {
    pub call: Call<'a>,
    /// `None` for a single step, whose arrays lack the axis of time and perhaps that of the examples.
    layout: Option<[i64; 3]>,
    pub direction: Direction,
    /// The number of each optional input, which is also that of its gradient.
    pub places: [Option<usize>; 5],
    /// Whether every output, the last output and the last memory are wanted.
    wanted: [bool; 3],
    pub order: Gates,
    /// Whether the gates of every step are the last output, and the last input of the gradient.
    pub keeps_gates: bool,
    pub activations: [Activation; 3],
    pub units: usize,
}

impl<'a> Layer<'a> {
    pub fn sequence(call: &Call<'a>) -> Result<Self> {
        use Direction::*;
        let (layout, direction) = (call.ints[0], call.ints[1]);
        ensure!((0..4).contains(&layout), Argument, "layout {layout} is not between 0 and 3");
        ensure!((0..5).contains(&direction), Argument, "direction {direction} is not between 0 and 4");
        sizes::<3>(&call.inputs[0], "x")?;
        let (given, wanted) =
            ([0, 1, 2, 3, 4].map(|k| call.bool_or(k, false)), [5, 6, 7].map(|k| call.bool_or(k, false)));
        ensure!(wanted.contains(&true), Argument, "none of b5, b6 and b7 asks for an output");
        let direction = [Forward, Backward, Added, Joined, Stacked][direction as usize];
        let layer = Self::new(call, Some(LAYOUTS[layout as usize]), direction, given, wanted, &call.ints[2..])?;
        let Some(&[candidate_first, keeps_gates]) = call.bools.get(8..) else { return Ok(layer) };
        let is_plain = layer.directions() == 1 && !given[PEEPHOLES];
        ensure!(is_plain || !keeps_gates, Argument, "only one direction without peepholes can keep its gates");
        Ok(Self {
            order: if candidate_first { Gates::CandidateFirst } else { Gates::InputFirst },
            keeps_gates,
            ..layer
        })
    }

    pub fn step(call: &Call<'a>, with_memory: bool) -> Result<Self> {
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
        let layer = Self {
            call: *call,
            layout,
            direction,
            places,
            wanted,
            order: Gates::InputFirst,
            keeps_gates: false,
            activations,
            units,
        };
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

    pub fn directions(&self) -> usize {
        if matches!(self.direction, Direction::Forward | Direction::Backward) { 1 } else { 2 }
    }

    fn for_each_direction(&self, shape: &[usize]) -> Dims {
        [2].into_iter().filter(|_| self.directions() == 2).chain(shape.iter().copied()).collect()
    }

    /// One direction's share of a parameter or a state.
    pub fn share(&self, array: &Array, direction: usize) -> Result<Array> {
        if self.directions() == 2 { entry(array, direction) } else { Ok(array.clone()) }
    }

    /// One direction's share of an optional input, or of its gradient.
    pub fn optional(&self, arrays: &[Array], which: usize, direction: usize) -> Result<Option<Array>> {
        self.places[which].map(|place| self.share(&arrays[place], direction)).transpose()
    }

    /// The view `[time, example, feature]`.
    pub fn arranged(&self, sequence: &Array) -> Result<Array> {
        self.layout.map_or_else(|| one_step(sequence), |layout| sequence.permuted(&layout))
    }

    /// One direction's share of the outputs of all steps, arranged.
    pub fn sequence_share(&self, sequence: &Array, direction: usize) -> Result<Array> {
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
    pub fn result_shapes(&self) -> Result<impl Iterator<Item = Dims>> {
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

    pub fn outlines(&self) -> Result<Outlines> {
        let (dtype, order) = (result_dtype(&self.call, 0)?, self.call.inputs[0].layout().order());
        let gates =
            self.gates_shape()?.map(|shape| Ok(Array::outline(dtype.compute(), Layout::dense(&shape, Order::C)?)));
        self.result_shapes()?
            .map(|shape| Ok(Array::outline(dtype, Layout::dense(&shape, order)?)))
            .chain(gates)
            .collect()
    }

    /// `[time, example, gate]`, if they are kept.
    fn gates_shape(&self) -> Result<Option<[usize; 3]>> {
        let x = self.arranged(&self.call.inputs[0])?;
        Ok(self.keeps_gates.then(|| [x.shape()[0], x.shape()[1], 4 * self.units]))
    }

    /// The gates that the gradient is given.
    pub fn kept_gates(&self) -> Result<Option<&'a Array>> {
        let Some(shape) = self.gates_shape()? else { return Ok(None) };
        let gates = self.call.input(self.count() + self.result_shapes()?.count())?;
        expect_shape(gates, "the gates", &shape).map(|()| Some(gates))
    }

    /// The number of the forward op's inputs.
    pub fn count(&self) -> usize {
        3 + self.places.iter().flatten().count()
    }

    pub fn gradients(&self) -> Result<Outlines> {
        for (place, shape) in (self.count()..).zip(self.result_shapes()?) {
            let incoming = self.call.input(place)?;
            if incoming.rank() > 0 || incoming.is_empty() {
                expect_shape(incoming, &format!("input {place}"), &shape)?;
            }
        }
        self.kept_gates()?;
        gradients(&self.call.inputs[..self.count()], result_dtype(&self.call, 0)?)
    }

    /// `arrays`, one for each wanted result, in the places of the three.
    pub fn results<'b>(&self, arrays: &'b [Array]) -> [Option<&'b Array>; 3] {
        let mut arrays = arrays.iter();
        self.wanted.map(|wanted| if wanted { arrays.next() } else { None })
    }
}
