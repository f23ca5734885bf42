//! Dot-product attention. Features come before time in every array.

use super::operands::{add, expect_shape, gradients, multiply, result_dtype};
use crate::array::Array;
use crate::dtype::{DType, with_dtype};
use crate::error::{Result, ensure};
use crate::iter::{self, Params};
use crate::kernels::blas::flipped;
use crate::kernels::softmax::gradient_from_softmax;
use crate::layout::{Axes, Dims, Layout, Order};
use crate::nd4j::Call;
use crate::nd4j::legacy::Op;
use crate::ops::Outlines;
use crate::ops::activation::softmax::normalise;
use crate::ops::elementwise::arithmetic::Affine;

pub const OPS: &[Op] = &[
    Op::new(
        "dot_product_attention",
        "v·W for q [batch, f, tq], k [batch, f, tk] and floating v [batch, g, tk], which may have heads after the \
         batch. W, a second output if i1, is the softmax over tk of kᵀq, over √f if i0, where input 3 [batch, tk] is \
         not 0.",
        |call| Attention::parse(call, 3)?.outlines(call, call.inputs[2].shape()),
        |call, outputs| Attention::parse(call, 3)?.forward(&outputs[0], outputs.get(1)),
    )
    .inputs(3)
    .outputs(-1)
    .ints(2),
    Op::new(
        "dot_product_attention_bp",
        "The gradients of q, k and v of `dot_product_attention`, from those, dy and any mask.",
        |call| {
            expect_shape(&call.inputs[3], "dy", &Attention::parse(call, 4)?.shape(call.inputs[2].shape()))?;
            gradients(&call.inputs[..3], result_dtype(call, 2)?)
        },
        |call, outputs| {
            let attention = Attention::parse(call, 4)?;
            attention.backward(&attention.weights()?, &call.inputs[3], outputs)
        },
    )
    .inputs(4)
    .outputs(3)
    .ints(1),
];

/// What a mask of 0 takes off a score.
const MASKED: f64 = 1e9;

/// A checked attention.
pub(super) struct Attention<'a> {
    /// The queries, the keys and the values.
    pub inputs: [Array; 3],
    mask: Option<&'a Array>,
    scale: f64,
    /// What it computes in.
    pub dtype: DType,
}

impl<'a> Attention<'a> {
    /// Input number `mask` is the mask, if it is there.
    fn parse(call: &Call<'a>, mask: usize) -> Result<Self> {
        Self::new(call, [0, 1, 2].map(|index| call.inputs[index].clone()), mask)
    }

    pub fn new(call: &Call<'a>, inputs: [Array; 3], mask: usize) -> Result<Self> {
        let ([q, k, v], rank) = (&inputs, inputs[0].rank());
        let ranked = matches!(rank, 3 | 4) && k.rank() == rank && v.rank() == rank;
        ensure!(ranked, Shape, "q, k and v must all have rank 3 or all 4, but are {q}, {k} and {v}");
        let (batch, features, keys) = (&q.shape()[..rank - 2], q.shape()[rank - 2], k.shape()[rank - 1]);
        expect_shape(k, "k", &[batch, &[features, keys]].concat())?;
        expect_shape(v, "v", &[batch, &[v.shape()[rank - 2], keys]].concat())?;
        let mask = call.inputs.get(mask).filter(|mask| !mask.layout().is_nothing());
        if let Some(mask) = mask {
            let fits = mask.len() == batch[0] * keys && mask.shape().starts_with(&[batch[0], keys]);
            ensure!(fits, Shape, "the mask must have shape {:?}, but is {mask}", [batch[0], keys]);
        }
        let scale = if call.ints[0] != 0 { 1.0 / (features.max(1) as f64).sqrt() } else { 1.0 };
        Ok(Self { inputs, mask, scale, dtype: result_dtype(call, 2)?.compute() })
    }

    /// `shape` with as many steps as there are queries.
    pub fn shape(&self, shape: &[usize]) -> Dims {
        let queries = self.inputs[0].shape().iter().next_back();
        shape[..shape.len() - 1].iter().chain(queries).copied().collect()
    }

    /// The shape of the weights as an output: `[…, key, query]`.
    fn weights_shape(&self) -> Dims {
        self.shape(flipped(&self.inputs[1]).shape())
    }

    /// The result has the leading sizes of `result`.
    pub fn outlines(&self, call: &Call<'_>, result: &[usize]) -> Result<Outlines> {
        let shapes = [self.shape(result), self.weights_shape()].into_iter().take(1 + usize::from(call.ints[1] != 0));
        shapes.map(|shape| Ok(Array::outline(call.inputs[2].dtype(), Layout::dense(&shape, Order::C)?))).collect()
    }

    /// A new array `[…, query, key]`, in which the softmax follows memory.
    fn scores(&self) -> Result<Array> {
        let mut shape = self.weights_shape();
        let last = shape.len() - 1;
        shape.swap(last - 1, last);
        Array::unfilled(self.dtype, &shape)
    }

    /// The weights, laid out as [`scores`](Self::scores).
    pub fn weights(&self) -> Result<Array> {
        let ([q, k, _], weights) = (&self.inputs, self.scores()?);
        let last = weights.rank() - 1;
        multiply(self.dtype, self.scale, &flipped(q), k, &weights)?;
        if let Some(mask) = self.mask {
            let shape = Axes::matching(last + 1, |axis| axis != 0 && axis != last).reduce(weights.shape(), true);
            let (penalties, params) = (Array::unfilled(self.dtype, &shape)?, Params::new([MASKED, -MASKED]));
            Affine::FORMULA.apply(self.dtype, &params, &[&iter::reshape(mask, &shape)?], &penalties)?;
            add(&penalties, &weights)?;
        }
        normalise::<false>(self.dtype, &weights, Axes::one(-1, last + 1)?, &weights)?;
        Ok(weights)
    }

    pub fn attend(&self, weights: &Array, y: &Array) -> Result<()> {
        multiply(self.dtype, 1.0, &self.inputs[2], &flipped(weights), y)
    }

    pub fn forward(&self, y: &Array, shown: Option<&Array>) -> Result<()> {
        let weights = self.weights()?;
        self.attend(&weights, y)?;
        shown.map_or(Ok(()), |shown| iter::copy(&flipped(&weights), shown))
    }

    /// `outputs` starts with the gradients of q, k and v.
    pub fn backward(&self, weights: &Array, dy: &Array, outputs: &[Array]) -> Result<()> {
        let ([q, k, v], incoming, scores) = (&self.inputs, self.scores()?, self.scores()?);
        multiply(self.dtype, 1.0, &flipped(dy), v, &incoming)?;
        let rows = scores.shape()[..scores.rank() - 1].iter().product();
        with_dtype!(floats, self.dtype, T => {
            iter::map_rows([weights, &incoming], &scores, rows, 4, |_, [weights, dy], dx| {
                dx.copy_from_slice(weights);
                gradient_from_softmax::<T, false>(dy, dx);
            })
        })?;
        multiply(self.dtype, self.scale, k, &flipped(&scores), &outputs[0])?;
        multiply(self.dtype, self.scale, q, &scores, &outputs[1])?;
        multiply(self.dtype, 1.0, dy, weights, &outputs[2])
    }
}
