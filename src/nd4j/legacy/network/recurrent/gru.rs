//! Gated recurrent units: a layer whose reset gate applies after the recurrent product, and a cell where it applies
//! before.

use super::pass::{Pass, part};
use crate::array::Array;
use crate::dtype::{DType, with_dtype};
use crate::error::Result;
use crate::iter::{self, Params};
use crate::kernels::recurrent::gru::Gru;
use crate::layout::{Layout, Span};
use crate::math::Number;
use crate::nd4j::Call;
use crate::nd4j::legacy::Op;
use crate::nd4j::legacy::network::operands::{add, expect_shape, gradients, multiply, result_dtype, sizes, sum_along};
use crate::ops::elementwise::Formula;
use crate::ops::elementwise::activation::Sigmoid;
use crate::ops::elementwise::transcendental::Tanh;
use crate::ops::{Outlines, outline};

pub const OPS: &[Op] = &[
    Op::new(
        "gru",
        "The outputs of a GRU over x [time, example, feature], from the floating first output h, and Wx, Wh and a bias \
         for the gates r, u and c. r scales h·Wh's share of c, and h becomes u·h + (1 − u)·c.",
        |call| outline(result_dtype(call, 1)?, &layer_shape(call)?, call.inputs[1].layout().order()),
        |call, outputs| unrolled(call, 1)?.emit(0, &outputs[0]),
    )
    .inputs(5),
    Op::new(
        "gru_bp",
        "The gradients of `gru`'s inputs, from those and dy.",
        |call| {
            expect_shape(&call.inputs[5], "dy", &layer_shape(call)?)?;
            gradients(&call.inputs[..5], result_dtype(call, 5)?)
        },
        layer_gradients,
    )
    .inputs(6)
    .outputs(5),
    Op::new(
        "gruCell",
        "r, u, c and the new h of one GRU step, from floating x, h, the weights of [x, h] for r and u, those of \
         [x, r·h] for c, and their two biases.",
        |call| {
            let layout = Layout::dense(&cell_shape(call)?, call.inputs[1].layout().order())?;
            Ok(Outlines::from_elem(Array::outline(result_dtype(call, 0)?, layout), 4))
        },
        |call, outputs| Cell::run(call)?.results()?.iter().zip(outputs).try_for_each(|(from, to)| iter::copy(from, to)),
    )
    .inputs(6)
    .outputs(4),
    Op::new(
        "gruCell_bp",
        "The gradients of `gruCell`'s inputs, from those and the gradients of its four outputs.",
        |call| {
            let shape = cell_shape(call)?;
            call.inputs[6..].iter().try_for_each(|dy| expect_shape(dy, "an output's gradient", &shape))?;
            gradients(&call.inputs[..6], result_dtype(call, 0)?)
        },
        |call, outputs| Cell::run(call)?.backward(call, outputs),
    )
    .inputs(10)
    .outputs(6),
];

fn layer_shape(call: &Call<'_>) -> Result<[usize; 3]> {
    let ([steps, examples, features], [_, units]) = (sizes(&call.inputs[0], "x")?, sizes(&call.inputs[1], "h")?);
    expect_shape(&call.inputs[1], "h", &[examples, units])?;
    expect_shape(&call.inputs[2], "Wx", &[features, 3 * units])?;
    expect_shape(&call.inputs[3], "Wh", &[units, 3 * units])?;
    expect_shape(&call.inputs[4], "the bias", &[3 * units])?;
    Ok([steps, examples, units])
}

/// Input number `typed` gives the dtype.
fn unrolled(call: &Call<'_>, typed: usize) -> Result<Pass> {
    let (inputs, units) = (call.inputs, call.inputs[1].shape()[1]);
    let mut pass = Pass::new(inputs[typed].dtype().compute(), &inputs[0], [3 * units, 2 * units], false)?;
    pass.feed(0, &inputs[0], &inputs[2], Some(&inputs[4]))?;
    pass.connect(&inputs[3])?;
    iter::copy(&inputs[1], &pass.first(0..units)?)?;
    pass.unroll(&Gru).map(|()| pass)
}

fn layer_gradients(call: &Call<'_>, outputs: &[Array]) -> Result<()> {
    let pass = unrolled(call, 5)?;
    let carried = pass.blank_state()?;
    pass.rewind(&Gru, Some(&call.inputs[5]), &carried, Some(&outputs[3]))?;
    iter::copy(&pass.input_gradient(0, &call.inputs[2])?, &outputs[0])?;
    iter::copy(&part(&carried, 0..outputs[1].shape()[1])?, &outputs[1])?;
    pass.weight_gradients(&call.inputs[0], &outputs[2], Some(&outputs[4]))
}

fn cell_shape(call: &Call<'_>) -> Result<[usize; 2]> {
    let ([examples, features], [_, units]) = (sizes(&call.inputs[0], "x")?, sizes(&call.inputs[1], "h")?);
    expect_shape(&call.inputs[1], "h", &[examples, units])?;
    expect_shape(&call.inputs[2], "the weights for r and u", &[features + units, 2 * units])?;
    expect_shape(&call.inputs[3], "the weights for c", &[features + units, units])?;
    expect_shape(&call.inputs[4], "the bias for r and u", &[2 * units])?;
    expect_shape(&call.inputs[5], "the bias for c", &[units])?;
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
    fn run(call: &Call<'_>) -> Result<Self> {
        let (x, h, dtype) = (&call.inputs[0], &call.inputs[1], call.inputs[0].dtype().compute());
        let ([examples, units], features) = (cell_shape(call)?, x.shape()[1]);
        let layer = |outputs| {
            Result::Ok([
                Array::unfilled(dtype, &[examples, features + units])?,
                Array::unfilled(dtype, &[examples, outputs])?,
            ])
        };
        let cell = Self { dtype, gating: layer(2 * units)?, proposing: layer(units)?, features, units };
        let affine = |[input, output]: &[Array; 2], number: usize, formula: &Formula| {
            iter::copy(x, &part(input, 0..features)?)?;
            multiply(dtype, 1.0, input, &call.inputs[2 + number], output)?;
            add(&call.inputs[4 + number], output)?;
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
        let ([r, u], h, c) = (&self.halves(&self.gating[1])?, &self.state(&self.gating[0])?, &self.proposing[1]);
        let output = Array::unfilled(self.dtype, c.shape())?;
        each!(self.dtype, &output, |u, h, c| u * h + (T::ONE - u) * c)?;
        Ok([r.clone(), u.clone(), c.clone(), output])
    }

    fn backward(&self, call: &Call<'_>, outputs: &[Array]) -> Result<()> {
        let (dtype, like) = (self.dtype, |array: &Array| Array::unfilled(self.dtype, array.shape()));
        // Takes the gradient of what a layer's activation is applied to, and gives that of the layer's input.
        let through = |[input, _]: &[Array; 2], number: usize, gradient: &Array| {
            multiply(dtype, 1.0, &input.transposed(), gradient, &outputs[2 + number])?;
            sum_along(gradient, 1, &outputs[4 + number])?;
            let result = like(input)?;
            multiply(dtype, 1.0, gradient, &call.inputs[2 + number].transposed(), &result).map(|()| result)
        };
        let ([r, u], h, c) = (&self.halves(&self.gating[1])?, &call.inputs[1], &self.proposing[1]);
        let ([dr, du, dc, dh], candidate, gates) =
            ([6, 7, 8, 9].map(|k| &call.inputs[k]), like(c)?, like(&self.gating[1])?);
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
