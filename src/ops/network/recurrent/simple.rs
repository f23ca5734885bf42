//! Plain recurrent layers, in one direction or both.

use super::pass::{Pass, SequenceLayout, lengths, part};
use crate::array::Array;
use crate::error::Result;
use crate::iter;
use crate::kernels::recurrent::simple::Simple;
use crate::layout::Layout;
use crate::ops::inputs::optional;
use crate::ops::network::operands::{add, expect_shape, result_dtype, sizes};
use crate::ops::{Operation, Outlines, declare};

declare! {
    /// h becomes tanh(x wx + h wh + both halves of the bias) at each step of floating x, from the first h or zeros.
    /// Gives every h, or 0 past an example's length, and the last.
    Rnn "rnn(x, wx, wh, bias, h?, lengths?) -> sequence, h" { layout: SequenceLayout = SequenceLayout::TimeFirst }
    /// `rnn` forward and backward, each with its own weights and first h.
    BidirectionalRnn
    "bidirectional_rnn(x, wx, wh, bias, wx2, wh2, bias2, h?, h2?, lengths?) -> sequence, sequence2?, h, h2" {
        layout: SequenceLayout = SequenceLayout::TimeFirst,
        /// Whether the two sequences are one output, joined along the features.
        joined: bool = true,
    }
}

impl Operation for Rnn {
    fn shapes(&self, inputs: &[Array]) -> Result<Outlines> {
        Layer::new(inputs, 1, self.layout, true)?.outlines()
    }

    fn run(&self, inputs: &[Array], outputs: &[Array]) -> Result<()> {
        Layer::new(inputs, 1, self.layout, true)?.run(outputs)
    }
}

impl Operation for BidirectionalRnn {
    fn shapes(&self, inputs: &[Array]) -> Result<Outlines> {
        Layer::new(inputs, 2, self.layout, self.joined)?.outlines()
    }

    fn run(&self, inputs: &[Array], outputs: &[Array]) -> Result<()> {
        Layer::new(inputs, 2, self.layout, self.joined)?.run(outputs)
    }
}

struct Layer<'a> {
    inputs: &'a [Array],
    /// As `[time, example, feature]`.
    x: Array,
    layout: SequenceLayout,
    /// Whether the directions share one output.
    joined: bool,
    /// The number of units in each direction.
    units: Vec<usize>,
    /// The optional inputs: the first state of each direction, and the lengths.
    rest: &'a [Array],
}

impl<'a> Layer<'a> {
    fn new(inputs: &'a [Array], directions: usize, layout: SequenceLayout, joined: bool) -> Result<Self> {
        let (x, (weights, rest)) = (layout.arranged(&inputs[0])?, inputs[1..].split_at(3 * directions));
        let [_, examples, features] = sizes(&x, "x")?;
        let mut units = Vec::new();
        for (direction, weights) in weights.chunks(3).enumerate() {
            let [_, size] = sizes(&weights[0], "Wx")?;
            expect_shape(&weights[0], "Wx", &[features, size])?;
            expect_shape(&weights[1], "Wh", &[size, size])?;
            expect_shape(&weights[2], "the bias", &[2 * size])?;
            optional(rest, direction).map_or(Ok(()), |h| expect_shape(h, "the first h", &[examples, size]))?;
            units.push(size);
        }
        Ok(Self { inputs, x, layout, joined, units, rest })
    }

    fn outlines(&self) -> Result<Outlines> {
        let (x, dtype) = (&self.inputs[0], result_dtype(&self.x, "x", self.inputs)?);
        let widths = if self.joined { vec![self.units.iter().sum()] } else { self.units.clone() };
        let sequences = widths.into_iter().map(|width| self.layout.resized(x, width));
        let shapes = sequences.chain(self.units.iter().map(|&units| [self.x.shape()[1], units][..].into()));
        shapes.map(|shape| Ok(Array::outline(dtype, Layout::dense(&shape, x.layout().order())?))).collect()
    }

    fn run(&self, outputs: &[Array]) -> Result<()> {
        let (inputs, x) = (self.inputs, &self.x);
        let given = optional(self.rest, self.units.len());
        let lengths = given.map(|given| lengths(given, x.shape()[1], usize::MAX)).transpose()?;
        let (sequences, last) = outputs.split_at(outputs.len() - self.units.len());
        for (direction, (&units, weights)) in self.units.iter().zip(inputs[1..].chunks(3)).enumerate() {
            let mut pass = Pass::new(x.dtype().compute(), x, [units; 2], direction == 1)?;
            lengths.iter().for_each(|lengths| pass.restrict(lengths.iter().map(|&len| 0..len as usize), 0));
            pass.feed(0, x, &weights[0], Some(&part(&weights[2], 0..units)?))?;
            add(&part(&weights[2], units..2 * units)?, &pass.gates(0..units)?)?;
            pass.connect(&weights[1])?;
            optional(self.rest, direction).map_or(Ok(()), |first| iter::copy(first, &pass.first(0..units)?))?;
            pass.unroll(&Simple)?;
            let (sequence, start) = if self.joined { (0, direction * self.units[0]) } else { (direction, 0) };
            pass.emit(0, &part(&self.layout.arranged(&sequences[sequence])?, start..start + units)?)?;
            iter::copy(&pass.last(0..units)?, &last[direction])?;
        }
        Ok(())
    }
}
