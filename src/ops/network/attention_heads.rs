//! Attention with several heads, each on its own projection of the inputs.

use super::attention_plan::Plan;
use super::operands::{expect_shape, gradients, multiply, result_dtype, sizes};
use crate::array::Array;
use crate::dtype::DType;
use crate::error::Result;
use crate::iter;
use crate::layout::{Axes, Layout, Order};
use crate::ops::{Operation, Outlines, declare};

declare! {
    /// `padded_attention` of q, k and v [batch, features, length] projected by wq, wk and wv [heads, projected,
    /// features], with the heads joined by wo [heads · projected, out].
    MultiHeadAttention "multi_head_attention(q, k, v, wq, wk, wv, wo, present?) -> y, weights?" {
        scale: Option<f64> = None,
        show_weights: bool = false,
    }
    /// The gradients of `multi_head_attention`.
    MultiHeadAttentionGradient
    "multi_head_attention_gradient(q, k, v, wq, wk, wv, wo, dy, present?) -> dq, dk, dv, dwq, dwk, dwv, dwo" {
        scale: Option<f64> = None,
    }
}

impl Operation for MultiHeadAttention {
    fn shapes(&self, inputs: &[Array]) -> Result<Outlines> {
        let heads = Heads::new(inputs, 7, self.scale)?;
        heads.attention.outlines(inputs[2].dtype(), &heads.joined, self.show_weights)
    }

    fn run(&self, inputs: &[Array], outputs: &[Array]) -> Result<()> {
        Heads::new(inputs, 7, self.scale)?.forward(&outputs[0], outputs.get(1))
    }
}

impl Operation for MultiHeadAttentionGradient {
    fn shapes(&self, inputs: &[Array]) -> Result<Outlines> {
        expect_shape(&inputs[7], "dy", &Heads::new(inputs, 8, self.scale)?.joined)?;
        gradients(&inputs[..7], inputs[2].dtype())
    }

    fn run(&self, inputs: &[Array], outputs: &[Array]) -> Result<()> {
        Heads::new(inputs, 8, self.scale)?.backward(&inputs[7], outputs)
    }
}

/// `[batch, features…, time]` with the features first: the axes of a matrix with a column for each step of each
/// example.
fn by_feature(array: &Array) -> Array {
    array.with_last(Axes::matching(array.rank(), |axis| axis == 0 || axis + 1 == array.rank()))
}

/// The rows and columns of that matrix.
fn matrix_shape(array: &Array) -> [usize; 2] {
    let (shape, last) = (array.shape(), array.rank() - 1);
    [shape[1..last].iter().product(), shape[0] * shape[last]]
}

fn as_matrix(array: &Array) -> Result<Array> {
    iter::reshape(&by_feature(array), &matrix_shape(array))
}

/// A new array `[batch, head, feature, time]` that is such a matrix without a copy.
fn new_heads(dtype: DType, shape: &[usize]) -> Result<Array> {
    Array::unfilled(dtype, &[shape[1], shape[2], shape[0], shape[3]])?.permuted(&[2, 0, 1, 3])
}

struct Heads<'a> {
    /// q, k and v, and the weights for them and for the result.
    inputs: &'a [Array],
    /// Its inputs are outlines until they are projected.
    attention: Plan<'a>,
    /// The shape of the result.
    joined: [usize; 3],
}

impl<'a> Heads<'a> {
    /// Input number `mask` is the mask, if it is there.
    fn new(inputs: &'a [Array], mask: usize, scale: Option<f64>) -> Result<Self> {
        let mut projected = [(); 3].map(|()| Array::default());
        for (index, [name, weights]) in [["q", "Wq"], ["k", "Wk"], ["v", "Wv"]].into_iter().enumerate() {
            let ([batch, features, time], w) = (sizes(&inputs[index], name)?, &inputs[3 + index]);
            let [heads, size, _] = sizes(w, weights)?;
            expect_shape(w, weights, &[heads, size, features])?;
            projected[index] = Array::outline(w.dtype(), Layout::dense(&[batch, heads, size, time], Order::C)?);
        }
        let ([_, out], q) = (sizes(&inputs[6], "Wo")?, inputs[0].shape());
        expect_shape(&inputs[6], "Wo", &[matrix_shape(&projected[2])[0], out])?;
        let attention = Plan::new(projected, inputs.get(mask), scale, result_dtype(&inputs[2], "v", inputs)?)?;
        Ok(Self { inputs, attention, joined: [q[0], out, q[2]] })
    }

    /// The weights for input `index`, as `[heads·projected, features]`.
    fn projection(&self, index: usize) -> Result<Array> {
        let weights = &self.inputs[3 + index];
        iter::reshape(weights, &[weights.shape()[0] * weights.shape()[1], weights.shape()[2]])
    }

    /// Sets `y` to `weights` times each step of `x`.
    fn transform(&self, weights: &Array, x: &Array, y: &Array) -> Result<()> {
        iter::write_as(&by_feature(y), &matrix_shape(y), |y| multiply(self.attention.dtype, 1.0, weights, x, y))
    }

    /// Projects the inputs. Gives them as matrices.
    fn project(&mut self) -> Result<[Array; 3]> {
        let inputs = [as_matrix(&self.inputs[0])?, as_matrix(&self.inputs[1])?, as_matrix(&self.inputs[2])?];
        for (index, input) in inputs.iter().enumerate() {
            let projected = new_heads(self.attention.dtype, self.attention.inputs[index].shape())?;
            self.transform(&self.projection(index)?, input, &projected)?;
            self.attention.inputs[index] = projected;
        }
        Ok(inputs)
    }

    /// A new array for the results of the heads.
    fn results(&self) -> Result<Array> {
        new_heads(self.attention.dtype, &self.attention.shape(self.attention.inputs[2].shape()))
    }

    fn forward(mut self, y: &Array, shown: Option<&Array>) -> Result<()> {
        self.project()?;
        let results = self.results()?;
        self.attention.forward(&results, shown)?;
        self.transform(&self.inputs[6].transposed(), &as_matrix(&results)?, y)
    }

    fn backward(mut self, dy: &Array, outputs: &[Array]) -> Result<()> {
        let inputs = self.project()?;
        let dtype = self.attention.dtype;
        let dy = as_matrix(dy)?;
        let (weights, results) = (self.attention.weights()?, self.results()?);
        self.attention.attend(&weights, &results)?;
        multiply(dtype, 1.0, &as_matrix(&results)?, &dy.transposed(), &outputs[6])?;
        // From here on it holds their gradient.
        self.transform(&self.inputs[6], &dy, &results)?;
        let projected = self.attention.inputs.iter().map(|input| new_heads(dtype, input.shape()));
        let projected = projected.collect::<Result<Vec<_>>>()?;
        self.attention.backward(&weights, &results, &projected)?;
        for (index, (input, gradient)) in inputs.iter().zip(&projected).enumerate() {
            let (weights, gradient) = (self.projection(index)?, as_matrix(gradient)?);
            self.transform(&weights.transposed(), &gradient, &outputs[index])?;
            iter::write_as(&outputs[3 + index], weights.shape(), |dw| {
                multiply(dtype, 1.0, &gradient, &input.transposed(), dw)
            })?;
        }
        Ok(())
    }
}
