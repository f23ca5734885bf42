//! The LSTMs of TensorFlow: with a projection, and the "block" that shows its gates.

use super::activation::Activation;
use super::pass::{Pass, SequenceLayout, limit, one_step, part};
use crate::array::Array;
use crate::buffer::reserved;
use crate::error::{Result, ensure, fail};
use crate::iter::{self, Params};
use crate::kernels::recurrent::lstm::{Gates, Lstm};
use crate::layout::{Layout, Order, Span};
use crate::ops::elementwise::activation::Sigmoid;
use crate::ops::elementwise::transcendental::Tanh;
use crate::ops::network::operands::{add, expect_shape, result_dtype, sizes};
use crate::ops::{Operation, Outlines, declare};

declare! {
    /// The output and the memory of every step of an LSTM over floating x [time, example, feature], or of the single
    /// step [example, feature]. It starts from the output h and the memory c. wx and wh are for the gates i, f, g and
    /// o.
    ProjectedLstm "projected_lstm(x, h, c, wx, wh, peepholes, projection, bias) -> h, c" {
        use_peepholes: bool = true,
        /// Whether the output is multiplied by the projection.
        use_projection: bool = true,
        /// The greatest magnitude of the memory.
        clip: Option<f64> = None,
        /// That of the projected output.
        projection_clip: Option<f64> = None,
        /// Added to the forget gate.
        forget_bias: f64 = 0.0,
    }
    /// An LSTM over floating x that shows the gates of every step. It starts from the memory c and the output h.
    /// w [features + units, 4 · units] is for the gates i, g, f and o, of which all but g have a peephole.
    BlockLstm "block_lstm(x, c, h, w, peep_i, peep_f, peep_o, bias) -> i, c, f, o, g, tanh_c, h" {
        layout: SequenceLayout = SequenceLayout::TimeFirst,
        use_peepholes: bool = true,
        /// The greatest magnitude of the memory.
        clip: Option<f64> = None,
        /// Added to the forget gate.
        forget_bias: f64 = 0.0,
    }
}

fn add_to_forget_gate(pass: &Pass, units: usize, bias: f64) -> Result<()> {
    add(&Array::from_slice(&[bias], &[])?, &pass.gates(units..2 * units)?)
}

impl Operation for ProjectedLstm {
    fn shapes(&self, inputs: &[Array]) -> Result<Outlines> {
        let x = &inputs[0];
        let (&[examples, features] | &[_, examples, features]) = x.shape() else {
            fail!(Shape, "x must have rank 2 or 3, but is {x}")
        };
        let ([_, width], [_, units]) = (sizes(&inputs[1], "the output")?, sizes(&inputs[2], "the memory")?);
        limit(self.clip).and(limit(self.projection_clip))?;
        let expected: [(_, &[usize]); 7] = [
            ("the output", &[examples, width]),
            ("the memory", &[examples, units]),
            ("Wx", &[features, 4 * units]),
            ("Wh", &[width, 4 * units]),
            ("the peepholes", &[3 * units]),
            ("the projection", &[units, width]),
            ("the bias", &[4 * units]),
        ];
        expected.iter().zip(&inputs[1..]).try_for_each(|((name, shape), input)| expect_shape(input, name, shape))?;
        ensure!(
            self.use_projection || width == units,
            Shape,
            "{units} units need a projection to give {width} outputs"
        );
        let result = |(size, state): (usize, &Array)| {
            let layout = Layout::dense(&SequenceLayout::TimeFirst.resized(x, size), state.layout().order())?;
            Ok(Array::outline(result_dtype(x, "x", inputs)?, layout))
        };
        [width, units].into_iter().zip(&inputs[1..]).map(result).collect()
    }

    fn run(&self, inputs: &[Array], outputs: &[Array]) -> Result<()> {
        let x = one_step(&inputs[0])?;
        let (width, units) = (inputs[1].shape()[1], inputs[2].shape()[1]);
        let mut pass = Pass::new(x.dtype().compute(), &x, [4 * units, width + units], false)?;
        pass.feed(0, &x, &inputs[3], Some(&inputs[7]))?;
        add_to_forget_gate(&pass, units, self.forget_bias)?;
        pass.connect(&inputs[4])?;
        iter::copy(&inputs[1], &pass.first(0..width)?)?;
        iter::copy(&inputs[2], &pass.first(width..width + units)?)?;
        let peepholes = if self.use_peepholes { iter::to_vec(&inputs[5])? } else { Vec::new() };
        let projection =
            if self.use_projection { Some((iter::to_vec(&inputs[6])?, limit(self.projection_clip)?)) } else { None };
        pass.unroll(&Lstm {
            order: Gates::InputFirst,
            activations: Activation::USUAL,
            peepholes,
            limit: limit(self.clip)?,
            projection,
        })?;
        pass.emit(0, &one_step(&outputs[0])?)?;
        pass.emit(width, &one_step(&outputs[1])?)
    }
}

impl Operation for BlockLstm {
    fn shapes(&self, inputs: &[Array]) -> Result<Outlines> {
        let block = Block::new(self, inputs)?;
        let layout = Layout::dense(&self.layout.resized(&inputs[0], block.units), Order::C)?;
        Ok(Outlines::from_elem(Array::outline(result_dtype(&inputs[0], "x", &[])?, layout), 7))
    }

    fn run(&self, inputs: &[Array], outputs: &[Array]) -> Result<()> {
        Block::new(self, inputs)?.run(outputs)
    }
}

struct Block<'a> {
    op: &'a BlockLstm,
    /// As `[time, example, feature]`.
    x: Array,
    /// The memory, the output, the weights, three peepholes and the bias.
    rest: &'a [Array],
    units: usize,
}

impl<'a> Block<'a> {
    fn new(op: &'a BlockLstm, inputs: &'a [Array]) -> Result<Self> {
        let (x, rest) = (op.layout.arranged(&inputs[0])?, &inputs[1..]);
        let ([_, examples, features], [_, units]) = (sizes(&x, "x")?, sizes(&rest[0], "the memory")?);
        limit(op.clip)?;
        expect_shape(&rest[0], "the memory", &[examples, units])?;
        expect_shape(&rest[1], "the output", &[examples, units])?;
        expect_shape(&rest[2], "W", &[features + units, 4 * units])?;
        expect_shape(&rest[6], "the bias", &[4 * units])?;
        let block = Self { op, x, rest, units };
        block.peepholes().iter().try_for_each(|weights| expect_shape(weights, "a peephole", &[units]))?;
        Ok(block)
    }

    fn peepholes(&self) -> &[Array] {
        if self.op.use_peepholes { &self.rest[3..6] } else { &[] }
    }

    /// `array` with its gates in the cell's order.
    fn reordered(&self, array: &Array) -> Result<Array> {
        let (result, gate) = (Array::unfilled(array.dtype(), array.shape())?, |k| k * self.units..(k + 1) * self.units);
        for (to, from) in [0, 2, 1, 3].into_iter().enumerate() {
            iter::copy(&part(array, gate(from))?, &part(&result, gate(to))?)?;
        }
        Ok(result)
    }

    fn run(&self, outputs: &[Array]) -> Result<()> {
        let Self { ref x, units, .. } = *self;
        let (dtype, features) = (x.dtype().compute(), x.shape()[2]);
        let (weights, block) = (self.reordered(&self.rest[2])?, |k: usize| k * units..(k + 1) * units);
        let mut pass = Pass::new(dtype, x, [4 * units, 2 * units], false)?;
        pass.feed(0, x, &weights.sliced(0, Span::run(0, features))?, Some(&self.reordered(&self.rest[6])?))?;
        add_to_forget_gate(&pass, units, self.op.forget_bias)?;
        pass.connect(&weights.sliced(0, Span::run(features, units))?)?;
        iter::copy(&self.rest[1], &pass.first(block(0))?)?;
        iter::copy(&self.rest[0], &pass.first(block(1))?)?;
        let mut peepholes = reserved(self.peepholes().len() * units)?;
        for weights in self.peepholes() {
            peepholes.extend(iter::to_vec::<f64>(weights)?);
        }
        pass.unroll(&Lstm {
            order: Gates::InputFirst,
            activations: Activation::USUAL,
            peepholes,
            limit: limit(self.op.clip)?,
            projection: None,
        })?;
        for (formula, source, output) in [
            (&Sigmoid::FORMULA, pass.gates(block(0))?, 0),
            (&Sigmoid::FORMULA, pass.gates(block(1))?, 2),
            (&Sigmoid::FORMULA, pass.gates(block(3))?, 3),
            (&Tanh::FORMULA, pass.gates(block(2))?, 4),
            (&Tanh::FORMULA, pass.states(true, block(1))?, 5),
        ] {
            formula.apply(dtype, &Params::NONE, &[&source], &self.op.layout.arranged(&outputs[output])?)?;
        }
        pass.emit(units, &self.op.layout.arranged(&outputs[1])?)?;
        pass.emit(0, &self.op.layout.arranged(&outputs[6])?)
    }
}
