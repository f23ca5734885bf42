//! Simple recurrent units.

use std::ops::Range;

use super::pass::{Pass, one_step, part};
use crate::array::Array;
use crate::dtype::{DType, Scalar};
use crate::error::{Result, ensure};
use crate::iter::{self, Params};
use crate::kernels::blas::flipped;
use crate::kernels::recurrent::sru;
use crate::layout::{Layout, Order, Span};
use crate::ops::elementwise::arithmetic::Multiply;
use crate::ops::inputs::optional;
use crate::ops::network::operands::{
    add, expect_shape, expect_vector, gradients, multiply, result_dtype, sizes, sum_along,
};
use crate::ops::{Operation, Outlines, choices, declare};

choices! {
    /// The layouts of a simple recurrent unit with n features.
    SruForm {
        /// x [example, feature, time], and w [3n, n].
        Forward "forward",
        /// One step: x [example, feature], and w [n, 3n].
        Step "step",
        /// x [time, example, feature], whose second half of features runs backward. w [n, 3n] has z, f and r of each
        /// feature side by side, and the mask applies to tanh(c) too.
        Both "both",
    }
}

declare! {
    /// Every h and c of a simple recurrent unit over floating x, from weights for z, f and r, the biases of f and r,
    /// the first memory, and a mask [example, feature] for x. c becomes f·c + (1 − f)·z, and h is r·tanh(c) + (1 −
    /// r)·x.
    Sru "sru(x, w, bias, c, mask?) -> h, c" { form: SruForm = SruForm::Forward }
    /// The gradients of `sru` over a sequence, from every c and the gradients of the last c and of every h. The weights
    /// have one for each example, or with both directions for each step.
    SruGradient "sru_gradient(x, w, bias, c, every_c, dc, dh, mask?) -> dx, dw, dbias, dc" {
        form: SruForm = SruForm::Forward,
    }
}

impl Operation for Sru {
    fn shapes(&self, inputs: &[Array]) -> Result<Outlines> {
        Layer::new(inputs, self.form, 4).and_then(|_| gradients([&inputs[0]; 2], inputs[0].dtype()))
    }

    fn run(&self, inputs: &[Array], outputs: &[Array]) -> Result<()> {
        Layer::new(inputs, self.form, 4)?.forward(outputs)
    }
}

impl Operation for SruGradient {
    fn shapes(&self, inputs: &[Array]) -> Result<Outlines> {
        ensure!(self.form != SruForm::Step, Unsupported, "a single step has no gradient");
        Layer::new(inputs, self.form, 7)?.gradients()
    }

    fn run(&self, inputs: &[Array], outputs: &[Array]) -> Result<()> {
        Layer::new(inputs, self.form, 7)?.backward(outputs)
    }
}

struct Layer<'a> {
    inputs: &'a [Array],
    form: SruForm,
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
    fn new(inputs: &'a [Array], form: SruForm, mask: usize) -> Result<Self> {
        let (x, rank) = (&inputs[0], if form == SruForm::Step { 2 } else { 3 });
        ensure!(x.rank() == rank, Shape, "x must have rank {rank}, but is {x}");
        let [weights, bias, first] = [1, 2, 3].map(|k| &inputs[k]);
        let (mask, dtype) = (optional(inputs, mask), result_dtype(x, "x", inputs)?.compute());
        let sizes @ [_, examples, units] = sizes(&arranged(form, x)?, "x")?;
        ensure!(form != SruForm::Both || units % 2 == 0, Shape, "{units} features cannot be halved");
        expect_shape(weights, "W", &if form == SruForm::Forward { [3 * units, units] } else { [units, 3 * units] })?;
        expect_vector(bias, "the bias", 2 * units)?;
        expect_shape(first, "the first c", &[examples, units])?;
        mask.map_or(Ok(()), |mask| expect_shape(mask, "the mask", &[examples, units]))?;
        Ok(Self { inputs, form, weights, bias, first, mask, dtype, sizes })
    }

    fn gradients(&self) -> Result<Outlines> {
        let (x, [steps, examples, units]) = (&self.inputs[0], self.sizes);
        expect_shape(&self.inputs[4], "every c", x.shape())?;
        expect_shape(&self.inputs[5], "the last c's gradient", &[examples, units])?;
        expect_shape(&self.inputs[6], "h's gradient", x.shape())?;
        let shapes: [&[usize]; 4] = match self.form {
            SruForm::Both => [x.shape(), &[steps, units, 3 * units], &[2 * units], &[examples, units]],
            _ => [x.shape(), &[examples, 3 * units, units], &[1, 2 * units], &[examples, units]],
        };
        shapes.iter().map(|shape| Ok(Array::outline(x.dtype(), Layout::dense(shape, x.layout().order())?))).collect()
    }

    /// The features of each direction.
    fn directions(&self) -> impl Iterator<Item = Range<usize>> {
        let (count, units) = (1 + usize::from(self.form == SruForm::Both), self.sizes[2]);
        (0..count).map(move |direction| direction * units / count..(direction + 1) * units / count)
    }

    /// The view `[…, feature, unit]` of the weights, or of their gradients, for one gate of some units.
    fn gate_weights(&self, weights: &Array, gate: usize, units: Range<usize>) -> Result<Array> {
        let (last, start) = (weights.rank() - 1, gate * self.sizes[2] + units.start);
        match self.form {
            SruForm::Step => weights.sliced(last, Span::run(start, units.len())),
            SruForm::Forward => flipped(weights).sliced(last, Span::run(start, units.len())),
            SruForm::Both => weights.sliced(last, Span { start: 3 * units.start + gate, count: units.len(), step: 3 }),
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
        self.mask_into(&arranged(self.form, &self.inputs[0])?, &x).map(|()| x)
    }

    fn unrolled(&self, x: &Array, units: Range<usize>) -> Result<Pass> {
        let (len, block) = (units.len(), |k: usize| k * units.len()..(k + 1) * units.len());
        let pass = Pass::new(self.dtype, x, [5 * len, 2 * len], units.start > 0)?;
        for gate in 0..3 {
            let bias = (gate > 0).then(|| self.gate_bias(self.bias, gate, units.clone())).transpose()?;
            pass.feed(gate * len, x, &self.gate_weights(self.weights, gate, units.clone())?, bias.as_ref())?;
        }
        iter::copy(&part(x, units.clone())?, &pass.gates(block(3))?)?;
        match self.mask.filter(|_| self.form == SruForm::Both) {
            Some(mask) => iter::copy(&part(mask, units.clone())?, &pass.gates(block(4))?)?,
            None => iter::fill(&pass.gates(block(4))?, Scalar::Int(1))?,
        }
        iter::copy(&part(self.first, units.clone())?, &pass.first(block(1))?)?;
        pass.unroll(&sru::Sru).map(|()| pass)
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
            |sequence: &Array| sequence.permuted(if self.form == SruForm::Both { &[0, 1, 2] } else { &[1, 0, 2] });
        for units in self.directions() {
            let (pass, block) = (self.unrolled(&x, units.clone())?, |k: usize| k * units.len()..(k + 1) * units.len());
            let (carried, dh) = (pass.blank_state()?, part(&arranged(self.form, &self.inputs[6])?, units.clone())?);
            iter::copy(&part(&self.inputs[5], units.clone())?, &part(&carried, block(1))?)?;
            pass.rewind(&sru::Sru, Some(&dh), &carried, None)?;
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
fn arranged(form: SruForm, sequence: &Array) -> Result<Array> {
    if form == SruForm::Forward { sequence.permuted(&[2, 0, 1]) } else { one_step(sequence) }
}
