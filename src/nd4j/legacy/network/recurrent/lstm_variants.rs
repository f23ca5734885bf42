//! The LSTMs of TensorFlow: with a projection, and the "block" that shows its gates.

use super::activation::Activation;
use super::lstm::limit;
use super::pass::{Pass, one_step, part};
use crate::array::Array;
use crate::buffer::reserved;
use crate::error::{Result, ensure};
use crate::iter::{self, Params};
use crate::kernels::recurrent::lstm::{Gates, Lstm};
use crate::layout::{Dims, Layout, Order, Span};
use crate::nd4j::Call;
use crate::nd4j::legacy::Op;
use crate::nd4j::legacy::network::operands::{add, expect_shape, result_dtype, sizes};
use crate::ops::Outlines;
use crate::ops::elementwise::activation::Sigmoid;
use crate::ops::elementwise::transcendental::Tanh;

pub const OPS: &[Op] = &[
    Op::new(
        "lstmCell",
        "One LSTM step: the output and the memory from floating x, the previous output and memory, Wx and Wh for the \
         gates i, f, g and o, peepholes (used if i0), a projection (used if i1) and a bias. t0 and t1, unless they are \
         0, clip the memory and the projection; t2 is added to the forget gate.",
        projected_shapes::<2>,
        projected,
    )
    .inputs(8)
    .outputs(2)
    .floats(3)
    .ints(2),
    Op::new(
        "lstm",
        "`lstmCell` over x [time, example, feature], with the results of every step.",
        projected_shapes::<3>,
        projected,
    )
    .inputs(8)
    .outputs(2)
    .floats(3)
    .ints(2),
    Op::new(
        "lstmBlockCell",
        "One LSTM step from floating x, the previous memory and output, W [features + units, 4·units] for the gates i, \
         g, f and o, three peepholes (used if i0) and a bias. t0 is added to the forget gate, and a positive t1 clips \
         the memory. Gives i, the memory, f, o, g, the memory's tanh and the output.",
        |call| Block::step(call)?.outlines(),
        |call, outputs| Block::step(call)?.run(outputs),
    )
    .inputs(8)
    .outputs(7)
    .floats(2)
    .ints(1),
    Op::new(
        "lstmBlock",
        "`lstmBlockCell` over x in layout i1 (TNS, NST, NTS), with the results of every step. A number of steps, which \
         is not used, comes before or after x.",
        |call| Block::sequence(call)?.outlines(),
        |call, outputs| Block::sequence(call)?.run(outputs),
    )
    .inputs(9)
    .outputs(7)
    .floats(2)
    .ints(2),
];

fn add_to_forget_gate(pass: &Pass, units: usize, bias: f64) -> Result<()> {
    add(&Array::from_slice(&[bias], &[])?, &pass.gates(units..2 * units)?)
}

fn projected_shapes<const RANK: usize>(call: &Call<'_>) -> Result<Outlines> {
    let (x, [_, width], [_, units]) = (
        sizes::<RANK>(&call.inputs[0], "x")?,
        sizes(&call.inputs[1], "the output")?,
        sizes(&call.inputs[2], "the memory")?,
    );
    let (examples, features) = (x[RANK - 2], x[RANK - 1]);
    let expected: [(_, &[usize]); 7] = [
        ("the output", &[examples, width]),
        ("the memory", &[examples, units]),
        ("Wx", &[features, 4 * units]),
        ("Wh", &[width, 4 * units]),
        ("the peepholes", &[3 * units]),
        ("the projection", &[units, width]),
        ("the bias", &[4 * units]),
    ];
    expected.iter().zip(&call.inputs[1..]).try_for_each(|((name, shape), input)| expect_shape(input, name, shape))?;
    ensure!(call.ints[1] != 0 || width == units, Shape, "{units} units need a projection to give {width} outputs");
    let result = |(size, state): (usize, &Array)| {
        let layout = Layout::dense(&[&x[..RANK - 1], &[size]].concat(), state.layout().order())?;
        Ok(Array::outline(result_dtype(call, 0)?, layout))
    };
    [width, units].into_iter().zip(&call.inputs[1..]).map(result).collect()
}

fn projected(call: &Call<'_>, outputs: &[Array]) -> Result<()> {
    let (inputs, x) = (call.inputs, one_step(&call.inputs[0])?);
    let (width, units) = (inputs[1].shape()[1], inputs[2].shape()[1]);
    let mut pass = Pass::new(x.dtype().compute(), &x, [4 * units, width + units], false)?;
    pass.feed(0, &x, &inputs[3], Some(&inputs[7]))?;
    add_to_forget_gate(&pass, units, call.floats[2])?;
    pass.connect(&inputs[4])?;
    iter::copy(&inputs[1], &pass.first(0..width)?)?;
    iter::copy(&inputs[2], &pass.first(width..width + units)?)?;
    let peepholes = if call.ints[0] != 0 { iter::to_vec(&inputs[5])? } else { Vec::new() };
    let projection =
        if call.ints[1] != 0 { Some((iter::to_vec(&inputs[6])?, limit(call.floats[1].abs()))) } else { None };
    pass.unroll(&Lstm {
        order: Gates::InputFirst,
        activations: Activation::USUAL,
        peepholes,
        limit: limit(call.floats[0]),
        projection,
    })?;
    pass.emit(0, &one_step(&outputs[0])?)?;
    pass.emit(width, &one_step(&outputs[1])?)
}

struct Block<'a> {
    call: Call<'a>,
    x: &'a Array,
    /// The memory, the output, the weights, three peepholes and the bias.
    rest: &'a [Array],
    /// The permutation that makes `[time, example, feature]`, or `None` for a single step.
    layout: Option<[i64; 3]>,
    units: usize,
}

impl<'a> Block<'a> {
    fn step(call: &Call<'a>) -> Result<Self> {
        sizes::<2>(&call.inputs[0], "x")?;
        Self::new(call, &call.inputs[0], &call.inputs[1..], None)
    }

    fn sequence(call: &Call<'a>) -> Result<Self> {
        // SameDiff passes x first.
        let (x, layout) = (&call.inputs[usize::from(call.inputs[0].rank() != 3)], call.ints[1]);
        sizes::<3>(x, "x")?;
        ensure!((0..3).contains(&layout), Argument, "layout {layout} is not between 0 and 2");
        Self::new(call, x, &call.inputs[2..], Some([[0, 1, 2], [2, 0, 1], [1, 0, 2]][layout as usize]))
    }

    fn new(call: &Call<'a>, x: &'a Array, rest: &'a [Array], layout: Option<[i64; 3]>) -> Result<Self> {
        let [_, units] = sizes(&rest[0], "the memory")?;
        let block = Self { call: *call, x, rest, layout, units };
        let [_, examples, features] = sizes(&block.arranged(x)?, "x")?;
        expect_shape(&rest[0], "the memory", &[examples, units])?;
        expect_shape(&rest[1], "the output", &[examples, units])?;
        expect_shape(&rest[2], "W", &[features + units, 4 * units])?;
        expect_shape(&rest[6], "the bias", &[4 * units])?;
        block.peepholes().iter().try_for_each(|weights| expect_shape(weights, "a peephole", &[units]))?;
        Ok(block)
    }

    fn peepholes(&self) -> &[Array] {
        if self.call.ints[0] != 0 { &self.rest[3..6] } else { &[] }
    }

    fn arranged(&self, sequence: &Array) -> Result<Array> {
        self.layout.map_or_else(|| one_step(sequence), |layout| sequence.permuted(&layout))
    }

    fn outlines(&self) -> Result<Outlines> {
        let mut shape = Dims::from_slice(self.x.shape());
        shape[self.layout.map_or(1, |[.., features]| features as usize)] = self.units;
        let dtype = result_dtype(&Call { inputs: std::slice::from_ref(self.x), ..self.call }, 0)?;
        Ok(Outlines::from_elem(Array::outline(dtype, Layout::dense(&shape, Order::C)?), 7))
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
        let (x, units, weights) = (self.arranged(self.x)?, self.units, self.reordered(&self.rest[2])?);
        let (dtype, features, block) = (x.dtype().compute(), x.shape()[2], |k: usize| k * units..(k + 1) * units);
        let mut pass = Pass::new(dtype, &x, [4 * units, 2 * units], false)?;
        pass.feed(0, &x, &weights.sliced(0, Span::run(0, features))?, Some(&self.reordered(&self.rest[6])?))?;
        add_to_forget_gate(&pass, units, self.call.floats[0])?;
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
            limit: limit(self.call.floats[1]),
            projection: None,
        })?;
        for (formula, source, output) in [
            (&Sigmoid::FORMULA, pass.gates(block(0))?, 0),
            (&Sigmoid::FORMULA, pass.gates(block(1))?, 2),
            (&Sigmoid::FORMULA, pass.gates(block(3))?, 3),
            (&Tanh::FORMULA, pass.gates(block(2))?, 4),
            (&Tanh::FORMULA, pass.states(true, block(1))?, 5),
        ] {
            formula.apply(dtype, &Params::NONE, &[&source], &self.arranged(&outputs[output])?)?;
        }
        pass.emit(units, &self.arranged(&outputs[1])?)?;
        pass.emit(0, &self.arranged(&outputs[6])?)
    }
}
