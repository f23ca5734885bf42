//! Biases and dense layers.

use super::floating;
use crate::array::Array;
use crate::dtype::with_dtype;
use crate::error::{Result, ensure};
use crate::iter;
use crate::kernels::blas::Activation::{Identity, Rectifier};
use crate::kernels::matmul::{self, Product};
use crate::layout::{Axes, Dims, Order};
use crate::math::Number;
use crate::ops::elementwise::arithmetic::Add;
use crate::ops::named::Op;
use crate::ops::named::gradient::{check_incoming, incoming, like_each};
use crate::ops::steps::{SUM, Steps};
use crate::ops::{Call, Outlines, outline};

pub const OPS: &[Op] = &[
    Op::new(
        "biasadd",
        "x plus the vector bias along axis 1 if b0, else along the last axis, in the floating dtype of bias.",
        |call| channel_axis(call).and_then(|_| call.like_first(call.inputs[1].dtype())),
        bias_add,
    )
    .synonyms(&["bias_add"])
    .inputs(2)
    .in_place()
    .overlap_safe(),
    Op::new(
        "biasadd_bp",
        "The gradients of `biasadd` for x and bias, from x, bias and dy.",
        |call| {
            channel_axis(call)?;
            check_incoming(&call.inputs[2], call.inputs[0].shape())?;
            like_each(&call.inputs[..2])
        },
        bias_gradients,
    )
    .synonyms(&["BiasAddGrad"])
    .inputs(3)
    .outputs(2),
    Op::new("xw_plus_b", "The matrix product x w plus the row b. w is transposed if i0.", dense_shapes, dense::<false>)
        .inputs(3),
    Op::new(
        "xw_plus_b_bp",
        "The gradients of `xw_plus_b` for x, w and b, from those and dy.",
        |call| check_incoming(&call.inputs[3], &dense_shape(call)?).and_then(|()| like_each(&call.inputs[..3])),
        dense_gradients,
    )
    .inputs(4)
    .outputs(3),
    Op::new("relu_layer", "The greater of `xw_plus_b` and t0 (0).", dense_shapes, dense::<true>).inputs(3),
];

fn check_bias(bias: &Array, channels: usize) -> Result<()> {
    let fits = bias.len() == channels && bias.shape().contains(&channels);
    ensure!(fits, Shape, "the bias must be a vector of {channels} values, but is {bias}");
    ensure!(bias.dtype().is_float(), DType, "the bias must be floating, but is {bias}");
    Ok(())
}

fn channel_axis(call: &Call<'_>) -> Result<Axes> {
    let x = &call.inputs[0];
    let axis = Axes::one(if call.bool_or(0, false) { 1 } else { -1 }, x.rank())?;
    check_bias(&call.inputs[1], axis.count(x.shape()))?;
    Ok(axis)
}

fn bias_add(call: &Call<'_>, outputs: &[Array]) -> Result<()> {
    let x = &call.inputs[0];
    let shape: Dims = channel_axis(call)?.others().reduce(x.shape(), true);
    Steps::floating(call.inputs)?.write(&Add::FORMULA, &[x, &iter::reshape(&call.inputs[1], &shape)?], &outputs[0])
}

fn bias_gradients(call: &Call<'_>, outputs: &[Array]) -> Result<()> {
    let dy = incoming(&call.inputs[2], call.inputs[0].shape())?;
    Steps::floating(call.inputs)?.write_reduced(SUM, &[&dy], channel_axis(call)?.others(), &outputs[1])?;
    iter::copy(&dy, &outputs[0])
}

/// The weights, or their gradient, as `[inputs, outputs]`.
fn oriented(call: &Call<'_>, weights: &Array) -> Array {
    if call.int_or(0, 0) == 1 { weights.transposed() } else { weights.clone() }
}

fn dense_shape(call: &Call<'_>) -> Result<[usize; 2]> {
    let (x, w) = (&call.inputs[0], oriented(call, &call.inputs[1]));
    floating(call)?;
    ensure!(x.rank() == 2 && w.rank() == 2 && x.shape()[1] == w.shape()[0], Shape, "cannot multiply {x} and {w}");
    check_bias(&call.inputs[2], w.shape()[1])?;
    Ok([x.shape()[0], w.shape()[1]])
}

fn dense_shapes(call: &Call<'_>) -> Result<Outlines> {
    outline(call.inputs[0].dtype(), &dense_shape(call)?, Order::F)
}

fn dense<const RECTIFIED: bool>(call: &Call<'_>, outputs: &[Array]) -> Result<()> {
    let (x, bias) = (&call.inputs[0], &call.inputs[2]);
    let w = iter::cast(&oriented(call, &call.inputs[1]), x.dtype())?;
    let (dtype, floor) = (x.dtype().compute(), call.float_or(0, 0.0));
    iter::write_in(&outputs[0], dtype, |z| {
        with_dtype!(floats, dtype, T => {
            matmul::dense([x, &w, bias], if RECTIFIED { Rectifier(T::of(floor)) } else { Identity }, z)
        })
    })
}

fn dense_gradients(call: &Call<'_>, outputs: &[Array]) -> Result<()> {
    let x = &call.inputs[0];
    let w = iter::cast(&oriented(call, &call.inputs[1]), x.dtype())?;
    let dy = iter::cast(&incoming(&call.inputs[3], &dense_shape(call)?)?, x.dtype())?;
    Steps::of(x.dtype()).write_reduced(SUM, &[&dy], Axes::one(0, 2)?, &outputs[2])?;
    Product::new(dy.clone(), w.transposed()).write(&outputs[0])?;
    Product::new(x.transposed(), dy).write(&oriented(call, &outputs[1]))
}
