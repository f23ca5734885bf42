//! Biases and dense layers.

use crate::array::Array;
use crate::dtype::with_dtype;
use crate::error::{Result, ensure};
use crate::iter;
use crate::kernels::blas::Activation::{Identity, Rectifier};
use crate::kernels::matmul::{self, Product};
use crate::layout::{Axes, Dims, Order};
use crate::math::Number;
use crate::ops::elementwise::arithmetic::Add;
use crate::ops::gradient::{check_incoming, incoming};
use crate::ops::steps::{SUM, Steps};
use crate::ops::{Operation, Outlines, declare, floating, like_each, outline, outline_like};

declare! {
    /// x plus the vector `bias` along an axis, in the floating dtype of `bias`.
    BiasAdd "bias_add(x, bias)" .overlap_safe() { axis: i64 = -1 }
    /// The gradients of `bias_add`.
    BiasAddGradient "bias_add_gradient(x, bias, dy) -> dx, dbias" { axis: i64 = -1 }
    /// The matrix product x w, plus the row `bias`.
    Dense "dense(x, w, bias)" {
        /// Whether w is [outputs, inputs].
        transposed: bool = false,
        /// The least value of the result.
        floor: Option<f64> = None,
    }
    /// The gradients of `dense` without a floor.
    DenseGradient "dense_gradient(x, w, bias, dy) -> dx, dw, dbias" { transposed: bool = false }
}

fn check_bias(bias: &Array, channels: usize) -> Result<()> {
    let fits = bias.len() == channels && bias.shape().contains(&channels);
    ensure!(fits, Shape, "the bias must be a vector of {channels} values, but is {bias}");
    ensure!(bias.dtype().is_float(), DType, "the bias must be floating, but is {bias}");
    Ok(())
}

fn channel_axis(axis: i64, x: &Array, bias: &Array) -> Result<Axes> {
    let axis = Axes::one(axis, x.rank())?;
    check_bias(bias, axis.count(x.shape())).map(|()| axis)
}

impl Operation for BiasAdd {
    fn shapes(&self, inputs: &[Array]) -> Result<Outlines> {
        channel_axis(self.axis, &inputs[0], &inputs[1]).and_then(|_| outline_like(&inputs[0], inputs[1].dtype()))
    }

    fn run(&self, inputs: &[Array], outputs: &[Array]) -> Result<()> {
        let (x, bias) = (&inputs[0], &inputs[1]);
        let shape: Dims = channel_axis(self.axis, x, bias)?.others().reduce(x.shape(), true);
        Steps::floating(inputs)?.write(&Add::FORMULA, &[x, &iter::reshape(bias, &shape)?], &outputs[0])
    }
}

impl Operation for BiasAddGradient {
    fn shapes(&self, inputs: &[Array]) -> Result<Outlines> {
        channel_axis(self.axis, &inputs[0], &inputs[1])?;
        check_incoming(&inputs[2], inputs[0].shape()).and_then(|()| like_each(&inputs[..2]))
    }

    fn run(&self, inputs: &[Array], outputs: &[Array]) -> Result<()> {
        let dy = incoming(&inputs[2], inputs[0].shape())?;
        let others = channel_axis(self.axis, &inputs[0], &inputs[1])?.others();
        Steps::floating(inputs)?.write_reduced(SUM, &[&dy], others, &outputs[1])?;
        iter::copy(&dy, &outputs[0])
    }
}

/// The weights, or their gradient, as `[inputs, outputs]`.
fn oriented(weights: &Array, transposed: bool) -> Array {
    if transposed { weights.transposed() } else { weights.clone() }
}

fn dense_shape(inputs: &[Array], transposed: bool) -> Result<[usize; 2]> {
    let (x, w) = (&inputs[0], oriented(&inputs[1], transposed));
    floating(x)?;
    ensure!(x.rank() == 2 && w.rank() == 2 && x.shape()[1] == w.shape()[0], Shape, "cannot multiply {x} and {w}");
    check_bias(&inputs[2], w.shape()[1])?;
    Ok([x.shape()[0], w.shape()[1]])
}

impl Operation for Dense {
    fn shapes(&self, inputs: &[Array]) -> Result<Outlines> {
        outline(inputs[0].dtype(), &dense_shape(inputs, self.transposed)?, Order::C)
    }

    fn run(&self, inputs: &[Array], outputs: &[Array]) -> Result<()> {
        let (x, bias) = (&inputs[0], &inputs[2]);
        let w = iter::cast(&oriented(&inputs[1], self.transposed), x.dtype())?;
        iter::write_in(&outputs[0], x.dtype().compute(), |z| {
            with_dtype!(floats, z.dtype(), T => {
                matmul::dense([x, &w, bias], self.floor.map_or(Identity, |floor| Rectifier(T::of(floor))), z)
            })
        })
    }
}

impl Operation for DenseGradient {
    fn shapes(&self, inputs: &[Array]) -> Result<Outlines> {
        check_incoming(&inputs[3], &dense_shape(inputs, self.transposed)?).and_then(|()| like_each(&inputs[..3]))
    }

    fn run(&self, inputs: &[Array], outputs: &[Array]) -> Result<()> {
        let x = &inputs[0];
        let w = iter::cast(&oriented(&inputs[1], self.transposed), x.dtype())?;
        let dy = iter::cast(&incoming(&inputs[3], &dense_shape(inputs, self.transposed)?)?, x.dtype())?;
        Steps::of(x.dtype()).write_reduced(SUM, &[&dy], Axes::one(0, 2)?, &outputs[2])?;
        Product::new(dy.clone(), w.transposed()).write(&outputs[0])?;
        Product::new(x.transposed(), dy).write(&oriented(&outputs[1], self.transposed))
    }
}
