//! Activation functions and their gradients.

use super::Op;
use crate::array::Array;
use crate::dtype::with_dtype;
use crate::error::{Result, ensure};
use crate::iter::{self, Params};
use crate::kernels::softmax::softmax;
use crate::layout::Axes;
use crate::ops::elementwise::activation::{ELU, ELUGradient};
use crate::ops::{Call, Outlines};

pub const OPS: &[Op] = &[
    Op::new(
        "identity",
        "A copy of x.",
        |call| call.like_first(call.inputs[0].dtype()),
        |call, outputs| iter::copy(&call.inputs[0], &outputs[0]),
    )
    .synonyms(&["linear"])
    .in_place()
    .overlap_safe(),
    Op::new("elu", "x where x ≥ 0, else t0·(eˣ − 1). t0 defaults to 1.", floating, elu)
        .floats(-2)
        .in_place()
        .overlap_safe(),
    Op::new("elu_bp", "The gradient of `elu`, from x and dy.", gradient, elu_gradient)
        .inputs(2)
        .floats(-2)
        .in_place()
        .overlap_safe(),
    Op::new(
        "softmax",
        "eˣ over its sum along axis i0, by default the last.",
        |call| softmax_axis(call).and_then(|_| floating(call)),
        run_softmax,
    )
    .in_place()
    .overlap_safe(),
];

/// An output like input 0, which must be floating.
fn floating(call: &Call<'_>) -> Result<Outlines> {
    let dtype = call.inputs[0].dtype();
    ensure!(dtype.is_float(), DType, "x must be floating, not {dtype}");
    call.like_first(dtype)
}

/// [`floating`] for `(x, dy)`, where `dy` is one value, or one for each element of `x` in row-major order.
fn gradient(call: &Call<'_>) -> Result<Outlines> {
    let (x, dy) = (&call.inputs[0], &call.inputs[1]);
    ensure!(dy.len() == x.len() || dy.len() == 1, Shape, "x is {x}, but its gradient {dy}");
    floating(call)
}

/// The `dy` that [`gradient`] accepted, in a shape that broadcasts to `x`.
fn incoming(call: &Call<'_>) -> Result<Array> {
    let (x, dy) = (&call.inputs[0], &call.inputs[1]);
    if dy.len() == 1 || dy.is_empty() { Ok(dy.clone()) } else { iter::reshape(dy, x.shape()) }
}

fn elu(call: &Call<'_>, outputs: &[Array]) -> Result<()> {
    let (x, alpha) = (&call.inputs[0], Array::from_slice(&[call.float_or(0, 1.0)], &[])?);
    ELU::FORMULA.apply(x.dtype(), &Params::NONE, &[x, &alpha], &outputs[0])
}

fn elu_gradient(call: &Call<'_>, outputs: &[Array]) -> Result<()> {
    let (x, dy) = (&call.inputs[0], &incoming(call)?);
    ELUGradient::FORMULA.apply(x.dtype(), &Params::new([call.float_or(0, 1.0)]), &[x, dy], &outputs[0])
}

fn softmax_axis(call: &Call<'_>) -> Result<Axes> {
    match (call.int_or(0, -1), call.inputs[0].rank()) {
        (0 | -1, 0) => Ok(Axes::all(0)),
        (axis, rank) => Axes::one(axis, rank),
    }
}

fn run_softmax(call: &Call<'_>, outputs: &[Array]) -> Result<()> {
    let (x, axis) = (&call.inputs[0], softmax_axis(call)?);
    with_dtype!(floats, x.dtype().compute(), T => iter::transform_slices(x, &outputs[0], axis, 8, |slice: &mut [T]| {
        softmax(slice);
        Ok(())
    }))
}
