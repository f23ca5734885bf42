//! An LSTM checked against its inputs, and the views that hide its layouts and directions.

use super::activation::Activation;
use super::lstm::Direction;
use super::pass::{SequenceLayout, entry, part};
use crate::array::Array;
use crate::error::{Result, ensure};
use crate::kernels::recurrent::lstm::Gates;
use crate::layout::{Dims, Layout, Order};
use crate::ops::Outlines;
use crate::ops::inputs::{is_absent, optional};
use crate::ops::network::operands::{expect_shape, gradients, result_dtype};

/// The places of the optional inputs.
pub const BIAS: usize = 3;
pub const LENGTHS: usize = 4;
pub const OUTPUT: usize = 5;
pub const MEMORY: usize = 6;
pub const PEEPHOLES: usize = 7;
/// Those that only the gradient has.
pub const INCOMING: [usize; 3] = [8, 9, 10];
pub const GATES: usize = 11;

pub struct Layer<'a> {
    pub inputs: &'a [Array],
    pub layout: SequenceLayout,
    pub direction: Direction,
    /// Whether every output, the last output and the last memory are wanted.
    pub wanted: [bool; 3],
    pub order: Gates,
    /// Whether the gates of every step are the last output, or an input of the gradient.
    pub keeps_gates: bool,
    pub activations: [Activation; 3],
    /// The greatest magnitude of the memory.
    pub limit: f64,
    pub units: usize,
}

impl Layer<'_> {
    pub fn checked(self) -> Result<Self> {
        ensure!(self.wanted.contains(&true), Argument, "nothing asks for an output");
        let goes_forward = self.layout != SequenceLayout::Step || self.direction == Direction::Forward;
        ensure!(goes_forward, Argument, "a single step must go forward");
        let is_plain = self.directions() == 1 && optional(self.inputs, PEEPHOLES).is_none();
        ensure!(is_plain || !self.keeps_gates, Argument, "only one direction without peepholes can keep its gates");
        let (units, features) = (self.units, self.x()?.shape()[2]);
        let state = self.state_shape()?;
        expect_shape(&self.inputs[1], "Wx", &self.for_each_direction(&[features, 4 * units]))?;
        expect_shape(&self.inputs[2], "Wr", &self.for_each_direction(&[units, 4 * units]))?;
        for (place, name, shape) in [
            (BIAS, "the bias", self.for_each_direction(&[4 * units])),
            (OUTPUT, "the first output", state.clone()),
            (MEMORY, "the first memory", state),
            (PEEPHOLES, "the peepholes", self.for_each_direction(&[3 * units])),
        ] {
            optional(self.inputs, place).map_or(Ok(()), |input| expect_shape(input, name, &shape))?;
        }
        Ok(self)
    }

    /// As `[time, example, feature]`.
    pub fn x(&self) -> Result<Array> {
        self.layout.arranged(&self.inputs[0])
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

    /// One direction's share of an optional input.
    pub fn optional(&self, place: usize, direction: usize) -> Result<Option<Array>> {
        optional(self.inputs, place).map(|input| self.share(input, direction)).transpose()
    }

    /// The gradient of an optional input, among the `outputs`.
    pub fn gradient<'b>(&self, outputs: &'b [Array], place: usize) -> Option<&'b Array> {
        optional(self.inputs, place)?;
        outputs.get(self.inputs[..place].iter().filter(|input| !is_absent(input)).count())
    }

    /// One direction's share of the outputs of all steps, arranged.
    pub fn sequence_share(&self, sequence: &Array, direction: usize) -> Result<Array> {
        let columns = direction * self.units..(direction + 1) * self.units;
        match self.direction {
            Direction::Stacked => entry(&sequence.permuted(&[1, 0, 2, 3])?, direction),
            Direction::Joined => part(&self.layout.arranged(sequence)?, columns),
            _ => self.layout.arranged(sequence),
        }
    }

    fn state_shape(&self) -> Result<Dims> {
        Ok(self.for_each_direction(&[self.x()?.shape()[1], self.units][usize::from(self.inputs[0].rank() == 1)..]))
    }

    /// The shapes of the three results.
    pub fn result_shapes(&self) -> Result<[Dims; 3]> {
        let (x, state) = (self.x()?, self.state_shape()?);
        let sequence = match self.direction {
            Direction::Stacked => Dims::from_slice(&[x.shape()[0], 2, x.shape()[1], self.units]),
            Direction::Joined => self.layout.resized(&self.inputs[0], 2 * self.units),
            _ => self.layout.resized(&self.inputs[0], self.units),
        };
        Ok([sequence, state.clone(), state])
    }

    fn gates_shape(&self) -> Result<[usize; 3]> {
        self.x().map(|x| [x.shape()[0], x.shape()[1], 4 * self.units])
    }

    pub fn outlines(&self) -> Result<Outlines> {
        let (dtype, order) = (result_dtype(&self.inputs[0], "x", self.inputs)?, self.inputs[0].layout().order());
        let mut outlines = Outlines::new();
        for (shape, _) in self.result_shapes()?.iter().zip(self.wanted).filter(|&(_, wanted)| wanted) {
            outlines.push(Array::outline(dtype, Layout::dense(shape, order)?));
        }
        if self.keeps_gates {
            outlines.push(Array::outline(dtype.compute(), Layout::dense(&self.gates_shape()?, Order::C)?));
        }
        Ok(outlines)
    }

    pub fn gradients(&self) -> Result<Outlines> {
        let names = ["the sequence's gradient", "the last output's gradient", "the last memory's gradient"];
        for ((place, name), shape) in INCOMING.into_iter().zip(names).zip(self.result_shapes()?) {
            let incoming = optional(self.inputs, place).filter(|dy| dy.rank() > 0 || dy.is_empty());
            incoming.map_or(Ok(()), |dy| expect_shape(dy, name, &shape))?;
        }
        optional(self.inputs, GATES).map_or(Ok(()), |gates| expect_shape(gates, "the gates", &self.gates_shape()?))?;
        gradients(&self.inputs[..=PEEPHOLES], result_dtype(&self.inputs[0], "x", self.inputs)?)
    }

    /// `arrays`, one for each wanted result, in the places of the three.
    pub fn results<'b>(&self, arrays: &'b [Array]) -> [Option<&'b Array>; 3] {
        let mut arrays = arrays.iter();
        self.wanted.map(|wanted| if wanted { arrays.next() } else { None })
    }
}
