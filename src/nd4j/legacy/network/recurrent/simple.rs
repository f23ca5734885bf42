//! Plain recurrent layers, in one direction or both.

use super::pass::{Pass, lengths, part};
use crate::array::Array;
use crate::error::{Result, ensure};
use crate::iter;
use crate::kernels::recurrent::simple::Simple;
use crate::layout::Layout;
use crate::nd4j::Call;
use crate::nd4j::legacy::Op;
use crate::nd4j::legacy::network::operands::{add, expect_shape, result_dtype, sizes};
use crate::ops::Outlines;

pub const OPS: &[Op] = &[
    Op::new(
        "static_rnn",
        "h = tanh(x·Wx + h·Wh + both halves of a bias) over floating x [time, example, feature]. A first h and the \
         sequences' lengths may follow. Gives every h, or 0 past a length, and the last.",
        |call| Layer::parse(call, 1, false)?.outlines(),
        |call, outputs| Layer::parse(call, 1, false)?.run(outputs),
    )
    .inputs(4)
    .outputs(2),
    Op::new(
        "dynamic_rnn",
        "`static_rnn` with the examples before the time, unless i0 is 1.",
        |call| Layer::parse(call, 1, true)?.outlines(),
        |call, outputs| Layer::parse(call, 1, true)?.run(outputs),
    )
    .inputs(4)
    .outputs(2),
    Op::new(
        "static_bidirectional_rnn",
        "`static_rnn` forward and backward, each with its weights and bias, and perhaps both first h and the lengths. \
         Gives every h of both joined, and the last of each.",
        |call| Layer::parse(call, 2, false)?.outlines(),
        |call, outputs| Layer::parse(call, 2, false)?.run(outputs),
    )
    .inputs(7)
    .outputs(3),
    Op::new(
        "dynamic_bidirectional_rnn",
        "`static_bidirectional_rnn` in the layout of `dynamic_rnn`, with an output for every h of each direction.",
        |call| Layer::parse(call, 2, true)?.outlines(),
        |call, outputs| Layer::parse(call, 2, true)?.run(outputs),
    )
    .inputs(7)
    .outputs(4),
];

struct Layer<'a> {
    call: Call<'a>,
    /// The permutation that makes `[time, example, feature]`.
    layout: [i64; 3],
    /// Whether the directions share one output.
    joined: bool,
    /// The number of units in each direction.
    units: Vec<usize>,
    /// The first state of each direction, or none.
    first: &'a [Array],
    /// The number of the input with the lengths.
    lengths: Option<usize>,
}

impl<'a> Layer<'a> {
    fn parse(call: &Call<'a>, directions: usize, dynamic: bool) -> Result<Self> {
        let layout = if dynamic && call.int_or(0, 0) == 0 { [1, 0, 2] } else { [0, 1, 2] };
        let (x, (weights, rest)) = (sizes::<3>(&call.inputs[0], "x")?, call.inputs[1..].split_at(3 * directions));
        let has_first = rest.len() >= directions && rest[0].rank() == 2;
        let (first, rest) = rest.split_at(if has_first { directions } else { 0 });
        ensure!(rest.len() <= 1, Argument, "{} inputs follow the weights and any first states", rest.len());
        let mut units = Vec::new();
        for (direction, weights) in weights.chunks(3).enumerate() {
            let [_, size] = sizes(&weights[0], "Wx")?;
            expect_shape(&weights[0], "Wx", &[x[2], size])?;
            expect_shape(&weights[1], "Wh", &[size, size])?;
            expect_shape(&weights[2], "the bias", &[2 * size])?;
            first.get(direction).map_or(Ok(()), |h| expect_shape(h, "the first h", &[x[layout[1] as usize], size]))?;
            units.push(size);
        }
        let lengths = rest.first().map(|_| call.inputs.len() - 1);
        Ok(Self { call: *call, layout, joined: !dynamic, units, first, lengths })
    }

    fn outlines(&self) -> Result<Outlines> {
        let (x, dtype) = (&self.call.inputs[0], result_dtype(&self.call, 0)?);
        let widths = if self.joined { vec![self.units.iter().sum()] } else { self.units.clone() };
        let sequences = widths.into_iter().map(|width| vec![x.shape()[0], x.shape()[1], width]);
        let shapes = sequences.chain(self.units.iter().map(|&units| vec![x.shape()[self.layout[1] as usize], units]));
        shapes.map(|shape| Ok(Array::outline(dtype, Layout::dense(&shape, x.layout().order())?))).collect()
    }

    fn run(&self, outputs: &[Array]) -> Result<()> {
        let (inputs, x) = (self.call.inputs, self.call.inputs[0].permuted(&self.layout)?);
        let lengths = self.lengths.map(|place| lengths(&self.call, place, x.shape()[1], usize::MAX)).transpose()?;
        let (sequences, last) = outputs.split_at(outputs.len() - self.units.len());
        for (direction, (&units, weights)) in self.units.iter().zip(inputs[1..].chunks(3)).enumerate() {
            let mut pass = Pass::new(x.dtype().compute(), &x, [units; 2], direction == 1)?;
            lengths.iter().for_each(|lengths| pass.restrict(lengths.iter().map(|&len| 0..len as usize), 0));
            pass.feed(0, &x, &weights[0], Some(&part(&weights[2], 0..units)?))?;
            add(&part(&weights[2], units..2 * units)?, &pass.gates(0..units)?)?;
            pass.connect(&weights[1])?;
            self.first.get(direction).map_or(Ok(()), |first| iter::copy(first, &pass.first(0..units)?))?;
            pass.unroll(&Simple)?;
            let (sequence, start) = if self.joined { (0, direction * self.units[0]) } else { (direction, 0) };
            pass.emit(0, &part(&sequences[sequence].permuted(&self.layout)?, start..start + units)?)?;
            iter::copy(&pass.last(0..units)?, &last[direction])?;
        }
        Ok(())
    }
}
