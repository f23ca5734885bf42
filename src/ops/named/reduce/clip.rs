//! Scaling arrays down to a greatest Euclidean norm.

use crate::array::Array;
use crate::dtype::DType;
use crate::error::{Result, ensure};
use crate::iter;
use crate::kernels::rescaled;
use crate::layout::{Axes, Layout};
use crate::ops::elementwise::arithmetic::{Divide, Multiply, Subtract};
use crate::ops::elementwise::gradients::{RadialShare, RadialShareInUnits, ScaledDifference};
use crate::ops::elementwise::selection::{ClippedInUnits, ClippingFactor};
use crate::ops::named::Op;
use crate::ops::named::activation::{floating, gradient};
use crate::ops::named::gradient::{incoming, like_each};
use crate::ops::steps::{DOT, NORM, NORM_MAX, Steps};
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

/// The axes, and the greatest norm of a slice.
fn limited<const AVERAGE: bool>(call: &Call<'_>, index: usize) -> Result<(Axes, f64)> {
    let (axes, limit) = parse(call, index)?;
    Ok((axes, if AVERAGE { limit * axes.count(call.inputs[0].shape()) as f64 } else { limit }))
}

/// Over a moderate norm, this is still a normal `f32`.
const LEAST_PLAIN_LIMIT: f64 = 1e-12;

/// Whether the plain factor `limit / norm` and its products fit, for norms and other sums in `measures`.
fn is_plain(steps: Steps, limit: f64, measures: &[&Array]) -> Result<bool> {
    Ok((limit >= LEAST_PLAIN_LIMIT || limit == 0.0) && steps.are_moderate(measures)?)
}

fn clip<const AVERAGE: bool>(call: &Call<'_>, outputs: &[Array]) -> Result<()> {
    let (x, (axes, limit)) = (&call.inputs[0], limited::<AVERAGE>(call, 1)?);
    let steps = Steps::of(x.dtype()).with([limit]);
    let norms = steps.reduce(NORM, &[x], axes)?;
    if is_plain(steps, limit, &[&norms])? {
        return steps.write(&Multiply::FORMULA, &[x, &steps.map(&ClippingFactor::FORMULA, &[&norms])?], &outputs[0]);
    }
    let steps = Steps::of(DType::F64).with([limit]);
    let [units, scaled] = steps.in_units(x, axes)?;
    steps.write(&ClippedInUnits::FORMULA, &[x, &units, &steps.reduce(NORM, &[&scaled], axes)?], &outputs[0])
}

/// A slice that is clipped loses the part of its gradient that points along it.
fn backward<const AVERAGE: bool>(call: &Call<'_>, outputs: &[Array]) -> Result<()> {
    let (x, (axes, limit)) = (&call.inputs[0], limited::<AVERAGE>(call, 2)?);
    if x.is_empty() {
        return Ok(());
    }
    let (dy, steps) = (&incoming(&call.inputs[1], x.shape())?, Steps::of(x.dtype()).with([limit]));
    let (norms, products) = (steps.reduce(NORM, &[x], axes)?, steps.reduce(DOT, &[x, dy], axes)?);
    if is_plain(steps, limit, &[&norms, &products])? {
        let radial = steps.map(&Multiply::FORMULA, &[x, &steps.map(&RadialShare::FORMULA, &[&norms, &products])?])?;
        let factors = steps.map(&ClippingFactor::FORMULA, &[&norms])?;
        return steps.write(&ScaledDifference::FORMULA, &[dy, &radial, &factors], &outputs[0]);
    }
    let steps = Steps::of(DType::F64).with([limit]);
    let [units, x] = &steps.in_units(x, axes)?;
    let (norms, products) = (&steps.reduce(NORM, &[x], axes)?, &steps.reduce(DOT, &[x, dy], axes)?);
    let shares = steps.map(&RadialShareInUnits::FORMULA, &[units, norms, products])?;
    let rest = steps.map(&Subtract::FORMULA, &[dy, &steps.map(&Multiply::FORMULA, &[x, &shares])?])?;
    steps.write(&ClippedInUnits::FORMULA, &[&rest, units, norms], &outputs[0])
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

/// The Euclidean norm of the `part`s of all inputs together.
fn joint_norm(steps: Steps, inputs: &[Array], part: impl Fn(&Array) -> Result<Array>) -> Result<f64> {
    let norms = inputs.iter().map(|input| steps.total(NORM, &[&part(input)?])).collect::<Result<Vec<_>>>()?;
    Ok(rescaled::norm(&norms))
}

fn clip_jointly(call: &Call<'_>, outputs: &[Array]) -> Result<()> {
    let (limit, mut pairs) = (call.floats[0], call.inputs.iter().zip(outputs));
    let steps = Steps::floating(call.inputs)?.with([limit]);
    let norm = steps.scalar(joint_norm(steps, call.inputs, |x| Ok(x.clone()))?)?;
    if is_plain(steps, limit, &[&norm])? {
        let factor = steps.map(&ClippingFactor::FORMULA, &[&norm])?;
        pairs.try_for_each(|(x, z)| steps.write(&Multiply::FORMULA, &[x, &factor], z))?;
    } else {
        let steps = Steps::of(DType::F64).with([limit]);
        let sizes = call.inputs.iter().map(|x| steps.total(NORM_MAX, &[x])).collect::<Result<Vec<_>>>()?;
        let unit = &steps.scalar(rescaled::unit(&sizes))?;
        let in_units = |x: &Array| steps.map(&Divide::FORMULA, &[&iter::reshape(x, &[x.len()])?, unit]);
        let norm = &steps.scalar(joint_norm(steps, call.inputs, in_units)?)?;
        pairs.try_for_each(|(x, z)| steps.write(&ClippedInUnits::FORMULA, &[x, unit, norm], z))?;
    }
    iter::copy(&norm, &outputs[call.inputs.len()])
}
