//! Scaling arrays down to a greatest Euclidean norm.

use crate::array::Array;
use crate::error::{Result, ensure};
use crate::iter;
use crate::layout::{Axes, Layout};
use crate::ops::elementwise::arithmetic::Multiply;
use crate::ops::elementwise::gradients::{RadialShare, ScaledDifference};
use crate::ops::elementwise::selection::ClippingFactor;
use crate::ops::named::Op;
use crate::ops::named::activation::{floating, gradient};
use crate::ops::named::gradient::{incoming, like_each};
use crate::ops::steps::{DOT, NORM, SQUARED_NORM, Steps};
use crate::ops::{Call, Outlines};

pub const OPS: &[Op] = &[
    Op::new(
        "clipbynorm",
        "Scales each slice along the axes in the integer arguments (all) down to a Euclidean norm of at most t0. \
         The limit and the axes may be inputs 1 and 2.",
        shapes,
        clip::<false>,
    )
    .floats(1)
    .relaxed()
    .in_place()
    .overlap_safe(),
    Op::new("clipbyavgnorm", "As `clipbynorm`, for the norm over the number of elements.", shapes, clip::<true>)
        .inputs(-1)
        .floats(-2)
        .in_place()
        .overlap_safe(),
    Op::new("clipbynorm_bp", "The gradient of `clipbynorm`, from x and dy.", gradient_shapes, backward::<false>)
        .inputs(2)
        .floats(1),
    Op::new("clipbyavgnorm_bp", "The gradient of `clipbyavgnorm`, from x and dy.", gradient_shapes, backward::<true>)
        .inputs(-2)
        .floats(-1),
    Op::new(
        "clip_by_global_norm",
        "Scales all inputs alike, down to a joint Euclidean norm of at most t0. The last output is the norm they had.",
        global_shapes,
        clip_jointly,
    )
    .outputs(2)
    .floats(1)
    .in_place(),
];

/// The axes and the limit: from the inputs after and at `index` if they are there, else from the arguments.
fn parse(call: &Call<'_>, index: usize) -> Result<(Axes, f64)> {
    let limit = match call.floats.first() {
        Some(&limit) if index >= call.inputs.len() => limit,
        _ => iter::item(call.input(index)?)?,
    };
    ensure!(limit >= 0.0, Argument, "the greatest norm cannot be {limit}");
    Ok((call.axes(index + 1)?, limit))
}

fn shapes(call: &Call<'_>) -> Result<Outlines> {
    parse(call, 1).and_then(|_| floating(call))
}

fn gradient_shapes(call: &Call<'_>) -> Result<Outlines> {
    call.input(1).and_then(|_| parse(call, 2)).and_then(|_| gradient(call))
}

/// The axes, steps whose constant is the greatest norm of a slice, and the norms.
fn measure<const AVERAGE: bool>(call: &Call<'_>, index: usize) -> Result<(Axes, Steps, Array)> {
    let (x, (axes, limit)) = (&call.inputs[0], parse(call, index)?);
    let steps = Steps::of(x.dtype()).with([if AVERAGE { limit * axes.count(x.shape()) as f64 } else { limit }]);
    Ok((axes, steps, steps.reduce(NORM, &[x], axes)?))
}

fn clip<const AVERAGE: bool>(call: &Call<'_>, outputs: &[Array]) -> Result<()> {
    let (_, steps, norms) = measure::<AVERAGE>(call, 1)?;
    steps.write(&Multiply::FORMULA, &[&call.inputs[0], &steps.map(&ClippingFactor::FORMULA, &[&norms])?], &outputs[0])
}

/// A slice that is clipped loses the part of its gradient that points along it.
fn backward<const AVERAGE: bool>(call: &Call<'_>, outputs: &[Array]) -> Result<()> {
    let x = &call.inputs[0];
    if x.is_empty() {
        return Ok(());
    }
    let (dy, (axes, steps, norms)) = (incoming(&call.inputs[1], x.shape())?, measure::<AVERAGE>(call, 2)?);
    let share = steps.map(&RadialShare::FORMULA, &[&norms, &steps.reduce(DOT, &[x, &dy], axes)?])?;
    let (radial, factors) =
        (steps.map(&Multiply::FORMULA, &[x, &share])?, steps.map(&ClippingFactor::FORMULA, &[&norms])?);
    steps.write(&ScaledDifference::FORMULA, &[&dy, &radial, &factors], &outputs[0])
}

fn global_shapes(call: &Call<'_>) -> Result<Outlines> {
    parse(call, call.inputs.len())?;
    for input in call.inputs {
        ensure!(input.dtype().is_float(), DType, "an input must be floating, but is {input}");
    }
    let mut outputs = like_each(call.inputs)?;
    outputs.push(Array::outline(call.inputs[0].dtype(), Layout::scalar()));
    Ok(outputs)
}

fn clip_jointly(call: &Call<'_>, outputs: &[Array]) -> Result<()> {
    let steps = Steps::floating(call.inputs)?.with([call.floats[0]]);
    let squares: f64 = call.inputs.iter().map(|input| steps.total(SQUARED_NORM, &[input])).sum::<Result<_>>()?;
    let norm = steps.scalar(squares.sqrt())?;
    let factor = steps.map(&ClippingFactor::FORMULA, &[&norm])?;
    call.inputs.iter().zip(outputs).try_for_each(|(x, z)| steps.write(&Multiply::FORMULA, &[x, &factor], z))?;
    iter::copy(&norm, &outputs[call.inputs.len()])
}
