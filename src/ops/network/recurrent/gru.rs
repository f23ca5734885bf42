//! Gated recurrent units: a layer whose reset gate applies after the recurrent product, and a cell where it applies
//! before.

use super::pass::{Pass, part};
use crate::array::Array;
use crate::dtype::{DType, with_dtype};
use crate::error::Result;
use crate::iter::{self, Params};
use crate::kernels::recurrent::gru;
use crate::layout::{Layout, Span};
use crate::math::Number;
use crate::ops::elementwise::Formula;
use crate::ops::elementwise::activation::Sigmoid;
use crate::ops::elementwise::transcendental::Tanh;
use crate::ops::network::operands::{add, expect_shape, gradients, multiply, result_dtype, sizes, sum_along};
use crate::ops::{Operation, Outlines, declare, outline};

declare! {
    /// The outputs of a GRU over x [time, example, feature], from the floating first output h. The weights and the bias
    /// are for the gates r, u and c. r scales h wh's share of c, and h becomes u · h + (1 − u) · c.
    Gru "gru(x, h, wx, wh, bias)" {}
    /// The gradients of `gru`.
    GruGradient "gru_gradient(x, h, wx, wh, bias, dy) -> dx, dh, dwx, dwh, dbias" {}
    /// One GRU step from floating x, with the weights of [x, h] for r and u, those of [x, r · h] for c, and two biases.
    GruCell "gru_cell(x, h, w_ru, w_c, bias_ru, bias_c) -> r, u, c, h" {}
    /// The gradients of `gru_cell`.
    GruCellGradient
    "gru_cell_gradient(x, h, w_ru, w_c, bias_ru, bias_c, dr, du, dc, dh) -> dx, dh, dw_ru, dw_c, dbias_ru, dbias_c" {}
}

impl Operation for Gru {
    fn shapes(&self, inputs: &[Array]) -> Result<Outlines> {
        outline(result_dtype(&inputs[1], "h", inputs)?, &layer_shape(inputs)?, inputs[1].layout().order())
    }

    fn run(&self, inputs: &[Array], outputs: &[Array]) -> Result<()> {
        unrolled(inputs, inputs[1].dtype())?.emit(0, &outputs[0])
    }
}

impl Operation for GruGradient {
    fn shapes(&self, inputs: &[Array]) -> Result<Outlines> {
        expect_shape(&inputs[5], "dy", &layer_shape(inputs)?)?;
        gradients(&inputs[..5], result_dtype(&inputs[5], "dy", inputs)?)
    }

    fn run(&self, inputs: &[Array], outputs: &[Array]) -> Result<()> {
        let pass = unrolled(inputs, inputs[5].dtype())?;
        let carried = pass.blank_state()?;
        pass.rewind(&gru::Gru, Some(&inputs[5]), &carried, Some(&outputs[3]))?;
        iter::copy(&pass.input_gradient(0, &inputs[2])?, &outputs[0])?;
        iter::copy(&part(&carried, 0..outputs[1].shape()[1])?, &outputs[1])?;
        pass.weight_gradients(&inputs[0], &outputs[2], Some(&outputs[4]))
    }
}

impl Operation for GruCell {
    fn shapes(&self, inputs: &[Array]) -> Result<Outlines> {
        let layout = Layout::dense(&cell_shape(inputs)?, inputs[1].layout().order())?;
        Ok(Outlines::from_elem(Array::outline(result_dtype(&inputs[0], "x", inputs)?, layout), 4))
    }

    fn run(&self, inputs: &[Array], outputs: &[Array]) -> Result<()> {
        Cell::run(inputs)?.results()?.iter().zip(outputs).try_for_each(|(from, to)| iter::copy(from, to))
    }
}

impl Operation for GruCellGradient {
    fn shapes(&self, inputs: &[Array]) -> Result<Outlines> {
        let shape = cell_shape(inputs)?;
        inputs[6..].iter().try_for_each(|dy| expect_shape(dy, "an output's gradient", &shape))?;
        gradients(&inputs[..6], result_dtype(&inputs[0], "x", inputs)?)
    }

    fn run(&self, inputs: &[Array], outputs: &[Array]) -> Result<()> {
        Cell::run(inputs)?.backward(inputs, outputs)
    }
}

fn layer_shape(inputs: &[Array]) -> Result<[usize; 3]> {
    let ([steps, examples, features], [_, units]) = (sizes(&inputs[0], "x")?, sizes(&inputs[1], "h")?);
    expect_shape(&inputs[1], "h", &[examples, units])?;
    expect_shape(&inputs[2], "Wx", &[features, 3 * units])?;
    expect_shape(&inputs[3], "Wh", &[units, 3 * units])?;
    expect_shape(&inputs[4], "the bias", &[3 * units])?;
    Ok([steps, examples, units])
}

fn unrolled(inputs: &[Array], dtype: DType) -> Result<Pass> {
    let units = inputs[1].shape()[1];
    let mut pass = Pass::new(dtype.compute(), &inputs[0], [3 * units, 2 * units], false)?;
    pass.feed(0, &inputs[0], &inputs[2], Some(&inputs[4]))?;
    pass.connect(&inputs[3])?;
    iter::copy(&inputs[1], &pass.first(0..units)?)?;
    pass.unroll(&gru::Gru).map(|()| pass)
}

fn cell_shape(inputs: &[Array]) -> Result<[usize; 2]> {
    let ([examples, features], [_, units]) = (sizes(&inputs[0], "x")?, sizes(&inputs[1], "h")?);
    expect_shape(&inputs[1], "h", &[examples, units])?;
    expect_shape(&inputs[2], "the weights for r and u", &[features + units, 2 * units])?;
    expect_shape(&inputs[3], "the weights for c", &[features + units, units])?;
    expect_shape(&inputs[4], "the bias for r and u", &[2 * units])?;
    expect_shape(&inputs[5], "the bias for c", &[units])?;
    Ok([examples, units])
}

/// Sets `output` to an expression of the elements of arrays with its shape, computed in `dtype`.
macro_rules! each {
    ($dtype:expr, $output:expr, |$($input:ident),+| $value:expr) => {
        with_dtype!(floats, $dtype, T => {
            iter::write([$($input),+], $output, |[$($input),+]: [&[T]; _], output: &mut [T]| {
                for (k, output) in output.iter_mut().enumerate() {
                    $(let $input = $input[k];)+
                    *output = $value;
                }
                Ok(())
            })
        })
    };
}

/// One step of `gruCell`, as two affine layers.
struct Cell {
    dtype: DType,
    /// `[x, h]`, and the `[r, u]` that it gives.
    gating: [Array; 2],
    /// `[x, r h]`, and the `c` that it gives.
    proposing: [Array; 2],
    features: usize,
    units: usize,
}

impl Cell {
    fn run(inputs: &[Array]) -> Result<Self> {
        let (x, h) = (&inputs[0], &inputs[1]);
        let dtype = x.dtype().compute();
        let ([examples, units], features) = (cell_shape(inputs)?, x.shape()[1]);
        let layer = |outputs| {
            Result::Ok([
                Array::unfilled(dtype, &[examples, features + units])?,
                Array::unfilled(dtype, &[examples, outputs])?,
            ])
        };
        let cell = Self { dtype, gating: layer(2 * units)?, proposing: layer(units)?, features, units };
        let affine = |[input, output]: &[Array; 2], number: usize, formula: &Formula| {
            iter::copy(x, &part(input, 0..features)?)?;
            multiply(dtype, 1.0, input, &inputs[2 + number], output)?;
            add(&inputs[4 + number], output)?;
            formula.apply(dtype, &Params::NONE, &[output], output)
        };
        iter::copy(h, &cell.state(&cell.gating[0])?)?;
        affine(&cell.gating, 0, &Sigmoid::FORMULA)?;
        let [r, _] = &cell.halves(&cell.gating[1])?;
        each!(dtype, &cell.state(&cell.proposing[0])?, |r, h| r * h)?;
        affine(&cell.proposing, 1, &Tanh::FORMULA)?;
        Ok(cell)
    }

    /// The part of a layer's input that follows x.
    fn state(&self, input: &Array) -> Result<Array> {
        input.sliced(1, Span::run(self.features, self.units))
    }

    fn halves(&self, gates: &Array) -> Result<[Array; 2]> {
        Ok([part(gates, 0..self.units)?, part(gates, self.units..2 * self.units)?])
    }

    fn results(&self) -> Result<[Array; 4]> {
        let [r, u] = &self.halves(&self.gating[1])?;
        let (h, c) = (&self.state(&self.gating[0])?, &self.proposing[1]);
        let output = Array::unfilled(self.dtype, c.shape())?;
        each!(self.dtype, &output, |u, h, c| u * h + (T::ONE - u) * c)?;
        Ok([r.clone(), u.clone(), c.clone(), output])
    }

    fn backward(&self, inputs: &[Array], outputs: &[Array]) -> Result<()> {
        let (dtype, like) = (self.dtype, |array: &Array| Array::unfilled(self.dtype, array.shape()));
        // Takes the gradient of what a layer's activation is applied to, and gives that of the layer's input.
        let through = |[input, _]: &[Array; 2], number: usize, gradient: &Array| {
            multiply(dtype, 1.0, &input.transposed(), gradient, &outputs[2 + number])?;
            sum_along(gradient, 1, &outputs[4 + number])?;
            let result = like(input)?;
            multiply(dtype, 1.0, gradient, &inputs[2 + number].transposed(), &result).map(|()| result)
        };
        let [r, u] = &self.halves(&self.gating[1])?;
        let (h, c) = (&inputs[1], &self.proposing[1]);
        let [dr, du, dc, dh] = [6, 7, 8, 9].map(|k| &inputs[k]);
        let (candidate, gates) = (like(c)?, like(&self.gating[1])?);
        each!(dtype, &candidate, |u, c, dc, dh| (dc + dh * (T::ONE - u)) * (T::ONE - c * c))?;
        let second = through(&self.proposing, 1, &candidate)?;
        let (reset, [to_r, to_u]) = (&self.state(&second)?, self.halves(&gates)?);
        each!(dtype, &to_r, |r, h, dr, reset| (dr + reset * h) * r * (T::ONE - r))?;
        each!(dtype, &to_u, |u, h, c, du, dh| (du + dh * (h - c)) * u * (T::ONE - u))?;
        let first = through(&self.gating, 0, &gates)?;
        let (gated, [a, b]) =
            (&self.state(&first)?, &[part(&first, 0..self.features)?, part(&second, 0..self.features)?]);
        each!(dtype, &outputs[0], |a, b| a + b)?;
        each!(dtype, &outputs[1], |r, u, dh, reset, gated| dh * u + reset * r + gated)
    }
}
