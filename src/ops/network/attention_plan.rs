//! The steps of an attention and of its gradient. Features come before time in every array.

use super::operands::{add, expect_shape, multiply};
use crate::array::Array;
use crate::dtype::{DType, with_dtype};
use crate::error::{Result, ensure};
use crate::iter::{self, Params};
use crate::kernels::blas::flipped;
use crate::kernels::softmax::gradient_from_softmax;
use crate::layout::{Axes, Dims, Layout, Order};
use crate::ops::Outlines;
use crate::ops::activation::softmax::normalise;
use crate::ops::elementwise::arithmetic::Affine;

/// What a mask of 0 takes off a score.
const MASKED: f64 = 1e9;

/// A checked attention.
pub struct Plan<'a> {
    /// The queries, the keys and the values.
    pub inputs: [Array; 3],
    mask: Option<&'a Array>,
    scale: f64,
    /// What it computes in.
    pub dtype: DType,
}

impl<'a> Plan<'a> {
    /// For inputs with the same leading axes.
    pub fn unchecked(inputs: [Array; 3], mask: Option<&'a Array>, scale: Option<f64>, dtype: DType) -> Self {
        let features = inputs[0].shape()[inputs[0].rank() - 2];
        let scale = scale.unwrap_or_else(|| 1.0 / (features.max(1) as f64).sqrt());
        Self { inputs, mask, scale, dtype: dtype.compute() }
    }

    pub fn new(inputs: [Array; 3], mask: Option<&'a Array>, scale: Option<f64>, dtype: DType) -> Result<Self> {
        let ([q, k, v], rank) = (&inputs, inputs[0].rank());
        let ranked = matches!(rank, 3 | 4) && k.rank() == rank && v.rank() == rank;
        ensure!(ranked, Shape, "q, k and v must all have rank 3 or all 4, but are {q}, {k} and {v}");
        let batch = &q.shape()[..rank - 2];
        let features = q.shape()[rank - 2];
        let keys = k.shape()[rank - 1];
        expect_shape(k, "k", &[batch, &[features, keys]].concat())?;
        expect_shape(v, "v", &[batch, &[v.shape()[rank - 2], keys]].concat())?;
        let mask = mask.filter(|mask| !mask.layout().is_nothing());
        if let Some(mask) = mask {
            let fits = mask.len() == batch[0] * keys && mask.shape().starts_with(&[batch[0], keys]);
            ensure!(fits, Shape, "the mask must have shape {:?}, but is {mask}", [batch[0], keys]);
        }
        Ok(Self::unchecked(inputs, mask, scale, dtype))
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
    pub fn outlines(&self, dtype: DType, result: &[usize], show_weights: bool) -> Result<Outlines> {
        let shapes = [self.shape(result), self.weights_shape()].into_iter().take(1 + usize::from(show_weights));
        shapes.map(|shape| Ok(Array::outline(dtype, Layout::dense(&shape, Order::C)?))).collect()
    }

    /// A new array `[…, query, key]`, in which the softmax follows memory.
    fn scores(&self) -> Result<Array> {
        let mut shape = self.weights_shape();
        let last = shape.len() - 1;
        shape.swap(last - 1, last);
        Array::unfilled(self.dtype, &shape)
    }

    /// The scaled products of queries and keys, laid out as [`scores`](Self::scores).
    pub fn products(&self) -> Result<Array> {
        let ([q, k, _], products) = (&self.inputs, self.scores()?);
        multiply(self.dtype, self.scale, &flipped(q), k, &products).map(|()| products)
    }

    /// The weights, laid out as [`scores`](Self::scores).
    pub fn weights(&self) -> Result<Array> {
        let weights = self.products()?;
        let last = weights.rank() - 1;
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
