//! Attention with several heads, each on its own projection of the inputs.

use super::attention::Attention;
use super::operands::{expect_shape, gradients, multiply, result_dtype, sizes};
use crate::array::Array;
use crate::dtype::DType;
use crate::error::Result;
use crate::iter;
use crate::layout::{Axes, Layout, Order};
use crate::nd4j::Call;
use crate::nd4j::legacy::Op;

pub const OPS: &[Op] = &[
    Op::new(
        "multi_head_dot_product_attention",
        "`dot_product_attention` of q, k and v projected by Wq, Wk and Wv [heads, projected, features], with the heads \
         joined by Wo [heads·projected, out]. The inputs come in that order, and any mask last.",
        |call| {
            let heads = Heads::parse(call, 7)?;
            heads.attention.outlines(call, &heads.joined)
        },
        |call, outputs| Heads::parse(call, 7)?.forward(&outputs[0], outputs.get(1)),
    )
    .inputs(7)
    .outputs(-1)
    .ints(2),
    Op::new(
        "multi_head_dot_product_attention_bp",
        "The gradients of the seven arrays of `multi_head_dot_product_attention`, from those, dy and any mask.",
        |call| {
            expect_shape(&call.inputs[7], "dy", &Heads::parse(call, 8)?.joined)?;
            gradients(&call.inputs[..7], result_dtype(call, 2)?)
        },
        |call, outputs| Heads::parse(call, 8)?.backward(&call.inputs[7], outputs),
    )
    .inputs(8)
    .outputs(7)
    .ints(1),
];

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
    attention: Attention<'a>,
    /// The shape of the result.
    joined: [usize; 3],
}

impl<'a> Heads<'a> {
    fn parse(call: &Call<'a>, mask: usize) -> Result<Self> {
        let mut projected = [(); 3].map(|()| Array::default());
        for (index, [name, weights]) in [["q", "Wq"], ["k", "Wk"], ["v", "Wv"]].into_iter().enumerate() {
            let ([batch, features, time], w) = (sizes(&call.inputs[index], name)?, &call.inputs[3 + index]);
            let [heads, size, _] = sizes(w, weights)?;
            expect_shape(w, weights, &[heads, size, features])?;
            projected[index] = Array::outline(w.dtype(), Layout::dense(&[batch, heads, size, time], Order::C)?);
        }
        let ([_, out], q) = (sizes(&call.inputs[6], "Wo")?, call.inputs[0].shape());
        expect_shape(&call.inputs[6], "Wo", &[matrix_shape(&projected[2])[0], out])?;
        Ok(Self { inputs: call.inputs, attention: Attention::new(call, projected, mask)?, joined: [q[0], out, q[2]] })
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
        let (inputs, dtype, dy) = (self.project()?, self.attention.dtype, as_matrix(dy)?);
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
