//! Simple recurrent units.

use std::ops::Range;

use super::pass::{Pass, one_step, part};
use crate::array::Array;
use crate::dtype::{DType, Scalar};
use crate::error::{Result, ensure};
use crate::iter::{self, Params};
use crate::kernels::blas::flipped;
use crate::kernels::recurrent::sru::Sru;
use crate::layout::{Layout, Order, Span};
use crate::nd4j::Call;
use crate::nd4j::legacy::Op;
use crate::nd4j::legacy::network::operands::{
    add, expect_shape, expect_vector, gradients, multiply, result_dtype, sizes, sum_along,
};
use crate::ops::Outlines;
use crate::ops::elementwise::arithmetic::Multiply;

pub const OPS: &[Op] = &[
    Op::new(
        "sruCell",
        "One step from floating x, the memory c, W [n, 3n] for z, f and r, and the biases of f and r: \
         c becomes f·c + (1 − f)·z, and h is r·tanh(c) + (1 − r)·x. Gives h and c.",
        |call| Layer::parse(call, Form::Step, 4)?.outlines(),
        |call, outputs| Layer::parse(call, Form::Step, 4)?.forward(outputs),
    )
    .inputs(4)
    .outputs(2),
    Op::new(
        "sru",
        "`sruCell` over x [example, feature, time], from x, Wᵀ, the biases, the first c, and perhaps a mask \
         [example, feature] for x. Gives every h and c.",
        |call| Layer::parse(call, Form::Forward, 4)?.outlines(),
        |call, outputs| Layer::parse(call, Form::Forward, 4)?.forward(outputs),
    )
    .inputs(5)
    .outputs(2)
    .relaxed(),
    Op::new(
        "sru_bp",
        "The gradients of `sru`'s x, weights (for each example), biases and first c, from those, every c, the \
         gradients of the last c and of every h, and any mask.",
        |call| Layer::parse(call, Form::Forward, 7)?.gradients(),
        |call, outputs| Layer::parse(call, Form::Forward, 7)?.backward(outputs),
    )
    .inputs(8)
    .outputs(4)
    .in_place()
    .relaxed(),
    Op::new(
        "sru_bi",
        "`sru` over x [time, example, feature], whose second half of features runs backward. W [n, 3n] has z, f and r \
         of each feature side by side, and the mask applies to tanh(c) too.",
        |call| Layer::parse(call, Form::Both, 4)?.outlines(),
        |call, outputs| Layer::parse(call, Form::Both, 4)?.forward(outputs),
    )
    .inputs(5)
    .outputs(2)
    .in_place()
    .relaxed(),
    Op::new(
        "sru_bi_bp",
        "`sru_bp` for `sru_bi`, with the weights' gradient for each step.",
        |call| Layer::parse(call, Form::Both, 7)?.gradients(),
        |call, outputs| Layer::parse(call, Form::Both, 7)?.backward(outputs),
    )
    .inputs(8)
    .outputs(4)
    .in_place()
    .relaxed(),
];

#[derive(Clone, Copy, PartialEq, Eq)]
enum Form {
    Step,
    Forward,
    Both,
}

struct Layer<'a> {
    call: Call<'a>,
    form: Form,
    weights: &'a Array,
    bias: &'a Array,
    first: &'a Array,
    mask: Option<&'a Array>,
    dtype: DType,
    /// The steps, the examples and the features.
    sizes: [usize; 3],
}

impl<'a> Layer<'a> {
    /// Input number `mask` is the mask, if it is there.
    fn parse(call: &Call<'a>, form: Form, mask: usize) -> Result<Self> {
        call.input(mask - 1)?;
        let (x, rank) = (&call.inputs[0], if form == Form::Step { 2 } else { 3 });
        ensure!(x.rank() == rank, Shape, "x must have rank {rank}, but is {x}");
        let [weights, bias, first] = if form == Form::Step { [2, 3, 1] } else { [1, 2, 3] }.map(|k| &call.inputs[k]);
        let (mask, dtype) = (call.inputs.get(mask), result_dtype(call, 0)?.compute());
        let sizes @ [_, examples, units] = sizes(&arranged(form, x)?, "x")?;
        ensure!(form != Form::Both || units % 2 == 0, Shape, "{units} features cannot be halved");
        expect_shape(weights, "W", &if form == Form::Forward { [3 * units, units] } else { [units, 3 * units] })?;
        expect_vector(bias, "the bias", 2 * units)?;
        expect_shape(first, "the first c", &[examples, units])?;
        mask.map_or(Ok(()), |mask| expect_shape(mask, "the mask", &[examples, units]))?;
        Ok(Self { call: *call, form, weights, bias, first, mask, dtype, sizes })
    }

    fn outlines(&self) -> Result<Outlines> {
        gradients([&self.call.inputs[0]; 2], self.call.inputs[0].dtype())
    }

    fn gradients(&self) -> Result<Outlines> {
        let (x, [steps, examples, units]) = (&self.call.inputs[0], self.sizes);
        expect_shape(&self.call.inputs[4], "every c", x.shape())?;
        expect_shape(&self.call.inputs[5], "the last c's gradient", &[examples, units])?;
        expect_shape(&self.call.inputs[6], "h's gradient", x.shape())?;
        let shapes: [&[usize]; 4] = match self.form {
            Form::Both => [x.shape(), &[steps, units, 3 * units], &[2 * units], &[examples, units]],
            _ => [x.shape(), &[examples, 3 * units, units], &[1, 2 * units], &[examples, units]],
        };
        shapes.iter().map(|shape| Ok(Array::outline(x.dtype(), Layout::dense(shape, x.layout().order())?))).collect()
    }

    /// The features of each direction.
    fn directions(&self) -> impl Iterator<Item = Range<usize>> {
        let (count, units) = (1 + usize::from(self.form == Form::Both), self.sizes[2]);
        (0..count).map(move |direction| direction * units / count..(direction + 1) * units / count)
    }

    /// The view `[…, feature, unit]` of the weights, or of their gradients, for one gate of some units.
    fn gate_weights(&self, weights: &Array, gate: usize, units: Range<usize>) -> Result<Array> {
        let (last, start) = (weights.rank() - 1, gate * self.sizes[2] + units.start);
        match self.form {
            Form::Step => weights.sliced(last, Span::run(start, units.len())),
            Form::Forward => flipped(weights).sliced(last, Span::run(start, units.len())),
            Form::Both => weights.sliced(last, Span { start: 3 * units.start + gate, count: units.len(), step: 3 }),
        }
    }

    /// The part of the biases, or of their gradient, for gate 1 or 2 of some units.
    fn gate_bias(&self, bias: &Array, gate: usize, units: Range<usize>) -> Result<Array> {
        let start = (gate - 1) * self.sizes[2];
        part(&iter::reshape(bias, &[bias.len()])?, start + units.start..start + units.end)
    }

    /// Sets `output` to `sequence` times the mask.
    fn mask_into(&self, sequence: &Array, output: &Array) -> Result<()> {
        match self.mask {
            Some(mask) => Multiply::FORMULA.apply(self.dtype, &Params::NONE, &[sequence, mask], output),
            None => iter::copy(sequence, output),
        }
    }

    fn masked_input(&self) -> Result<Array> {
        let x = Array::unfilled(self.dtype, &self.sizes)?;
        self.mask_into(&arranged(self.form, &self.call.inputs[0])?, &x).map(|()| x)
    }

    fn unrolled(&self, x: &Array, units: Range<usize>) -> Result<Pass> {
        let (len, block) = (units.len(), |k: usize| k * units.len()..(k + 1) * units.len());
        let pass = Pass::new(self.dtype, x, [5 * len, 2 * len], units.start > 0)?;
        for gate in 0..3 {
            let bias = (gate > 0).then(|| self.gate_bias(self.bias, gate, units.clone())).transpose()?;
            pass.feed(gate * len, x, &self.gate_weights(self.weights, gate, units.clone())?, bias.as_ref())?;
        }
        iter::copy(&part(x, units.clone())?, &pass.gates(block(3))?)?;
        match self.mask.filter(|_| self.form == Form::Both) {
            Some(mask) => iter::copy(&part(mask, units.clone())?, &pass.gates(block(4))?)?,
            None => iter::fill(&pass.gates(block(4))?, Scalar::Int(1))?,
        }
        iter::copy(&part(self.first, units.clone())?, &pass.first(block(1))?)?;
        pass.unroll(&Sru).map(|()| pass)
    }

    fn forward(&self, outputs: &[Array]) -> Result<()> {
        let x = self.masked_input()?;
        self.directions().try_for_each(|units| {
            let pass = self.unrolled(&x, units.clone())?;
            pass.emit(0, &part(&arranged(self.form, &outputs[0])?, units.clone())?)?;
            pass.emit(units.len(), &part(&arranged(self.form, &outputs[1])?, units)?)
        })
    }

    fn backward(&self, outputs: &[Array]) -> Result<()> {
        let (x, dx) = (self.masked_input()?, Array::zeros(self.dtype, &self.sizes, Order::C)?);
        // The weights' gradient is summed along the second axis of this view alone.
        let stacked =
            |sequence: &Array| sequence.permuted(if self.form == Form::Both { &[0, 1, 2] } else { &[1, 0, 2] });
        for units in self.directions() {
            let (pass, block) = (self.unrolled(&x, units.clone())?, |k: usize| k * units.len()..(k + 1) * units.len());
            let (carried, dh) =
                (pass.blank_state()?, part(&arranged(self.form, &self.call.inputs[6])?, units.clone())?);
            iter::copy(&part(&self.call.inputs[5], units.clone())?, &part(&carried, block(1))?)?;
            pass.rewind(&Sru, Some(&dh), &carried, None)?;
            iter::copy(&part(&carried, block(1))?, &part(&outputs[3], units.clone())?)?;
            add(&pass.gates(block(3))?, &part(&dx, units.clone())?)?;
            for gate in 0..3 {
                let (gates, weights) =
                    (pass.gates(block(gate))?, self.gate_weights(self.weights, gate, units.clone())?);
                add(&pass.input_gradient(gate * units.len(), &weights)?, &dx)?;
                let d_weights = self.gate_weights(&outputs[1], gate, units.clone())?;
                multiply(self.dtype, 1.0, &flipped(&stacked(&x)?), &stacked(&gates)?, &d_weights)?;
                if gate > 0 {
                    sum_along(&gates, 2, &self.gate_bias(&outputs[2], gate, units.clone())?)?;
                }
            }
        }
        self.mask_into(&dx, &arranged(self.form, &outputs[0])?)
    }
}

/// The view `[time, example, feature]`.
fn arranged(form: Form, sequence: &Array) -> Result<Array> {
    if form == Form::Forward { sequence.permuted(&[2, 0, 1]) } else { one_step(sequence) }
}
