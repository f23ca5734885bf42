//! The rectifiers with a learned slope, and with both signs.

use super::floating;
use crate::array::Array;
use crate::error::{Result, ensure, fail};
use crate::iter;
use crate::layout::{Dims, Span};
use crate::ops::elementwise::activation::{LeakyRELU, RELU};
use crate::ops::elementwise::arithmetic::Neg;
use crate::ops::elementwise::gradients::{CRELUGradient, PRELUGradient, PRELUSlopeGradient};
use crate::ops::named::Op;
use crate::ops::named::gradient::{check_incoming, incoming, like_each};
use crate::ops::steps::Steps;
use crate::ops::{Call, outline};

pub const OPS: &[Op] = &[
    Op::new(
        "prelu",
        "x where x ≥ 0, else alpha·x. alpha has the shape of x without axis 0, and with 1 at the axes in the integer \
         arguments; 0 names the last axis, and −1 the one before.",
        |call| slope_shape(call).and_then(|_| floating(call)),
        prelu,
    )
    .inputs(2)
    .in_place()
    .overlap_safe(),
    Op::new(
        "prelu_bp",
        "The gradients of `prelu` for x and alpha, from x, alpha and dy.",
        |call| {
            slope_shape(call).and_then(|_| floating(call))?;
            check_incoming(&call.inputs[2], call.inputs[0].shape())?;
            like_each(&call.inputs[..2])
        },
        prelu_gradients,
    )
    .inputs(3)
    .outputs(2)
    .in_place(),
    Op::new(
        "crelu",
        "`relu` of x and of −x, joined along the last axis.",
        |call| outline(call.inputs[0].dtype(), &doubled_shape(call)?, call.inputs[0].layout().order()),
        crelu,
    ),
    Op::new(
        "crelu_bp",
        "The gradient of `crelu`, from x and dy.",
        |call| check_incoming(&call.inputs[1], &doubled_shape(call)?).and_then(|()| floating(call)),
        crelu_gradient,
    )
    .inputs(2),
];

/// The shape in which alpha broadcasts to x.
fn slope_shape(call: &Call<'_>) -> Result<Dims> {
    let (x, alpha) = (&call.inputs[0], &call.inputs[1]);
    ensure!(x.rank() > 1, Shape, "x must have at least two axes, but is {x}");
    let (mut shape, last) = (Dims::from_slice(&x.shape()[1..]), x.rank() as i64 - 1);
    for &shared in call.ints {
        let axis = if shared <= 0 { shared + last } else { shared };
        ensure!((1..=last).contains(&axis), Argument, "axis {shared} of {x} cannot be shared");
        shape[axis as usize - 1] = 1;
    }
    ensure!(alpha.len() == shape.iter().product(), Shape, "alpha must have shape {shape:?}, but is {alpha}");
    Ok(shape)
}

fn prelu(call: &Call<'_>, outputs: &[Array]) -> Result<()> {
    let (x, alpha) = (&call.inputs[0], iter::reshape(&call.inputs[1], &slope_shape(call)?)?);
    Steps::of(x.dtype()).write(&LeakyRELU::FORMULA, &[x, &alpha], &outputs[0])
}

fn prelu_gradients(call: &Call<'_>, outputs: &[Array]) -> Result<()> {
    let (x, shape, steps) = (&call.inputs[0], slope_shape(call)?, Steps::floating(call.inputs)?);
    let (alpha, dy) = (iter::reshape(&call.inputs[1], &shape)?, incoming(&call.inputs[2], x.shape())?);
    iter::write_as(&outputs[1], &shape, |target| steps.write_summed(&PRELUSlopeGradient::FORMULA, &[x, &dy], target))?;
    steps.write(&PRELUGradient::FORMULA, &[x, &alpha, &dy], &outputs[0])
}

fn doubled_shape(call: &Call<'_>) -> Result<Dims> {
    floating(call)?;
    let mut shape = Dims::from_slice(call.inputs[0].shape());
    let Some(last) = shape.last_mut() else { fail!(Shape, "x must have an axis, but is {}", call.inputs[0]) };
    *last = last.saturating_mul(2);
    Ok(shape)
}

/// The two halves of the last axis.
fn halves(array: &Array) -> Result<[Array; 2]> {
    let (last, half) = (array.rank() - 1, array.shape()[array.rank() - 1] / 2);
    Ok([array.sliced(last, Span::run(0, half))?, array.sliced(last, Span::run(half, half))?])
}

fn crelu(call: &Call<'_>, outputs: &[Array]) -> Result<()> {
    let (x, [upper, lower], steps) = (&call.inputs[0], halves(&outputs[0])?, Steps::floating(call.inputs)?);
    let zero = steps.scalar(0.0)?;
    steps.write(&RELU::FORMULA, &[x, &zero], &upper)?;
    iter::write_in(&lower, x.dtype(), |lower| {
        steps.write(&Neg::FORMULA, &[x], lower)?;
        steps.write(&RELU::FORMULA, &[lower, &zero], lower)
    })
}

fn crelu_gradient(call: &Call<'_>, outputs: &[Array]) -> Result<()> {
    let [upper, lower] = halves(&incoming(&call.inputs[1], &doubled_shape(call)?)?)?;
    Steps::floating(call.inputs)?.write(&CRELUGradient::FORMULA, &[&call.inputs[0], &upper, &lower], &outputs[0])
}
