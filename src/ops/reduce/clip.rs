//! Scaling arrays down to a greatest Euclidean norm.

use super::spanned;
use crate::array::Array;
use crate::dtype::DType;
use crate::error::{Result, ensure};
use crate::iter;
use crate::kernels::rescaled;
use crate::layout::Layout;
use crate::ops::elementwise::arithmetic::{Divide, Multiply, Subtract};
use crate::ops::elementwise::gradients::{RadialShare, RadialShareInUnits, ScaledDifference};
use crate::ops::elementwise::selection::{ClippedInUnits, ClippingFactor};
use crate::ops::gradient::{incoming, outline_for};
use crate::ops::steps::{DOT, NORM, NORM_MAX, Steps};
use crate::ops::{Ints, Operation, Outlines, declare, floating, like_each};

declare! {
    /// Scales each slice down to a Euclidean norm of at most `limit`.
    ClipByNorm "clip_by_norm(x)" .overlap_safe() { limit: f64, axis: Option<Ints> = None }
    /// The gradient of `clip_by_norm`. A slice that is clipped loses the part of dy that points along it.
    ClipByNormGradient "clip_by_norm_gradient(x, dy)" { limit: f64, axis: Option<Ints> = None }
    /// Scales all arrays alike, down to a joint Euclidean norm of at most `limit`. The last output is the norm they
    /// had.
    ClipByGlobalNorm "clip_by_global_norm(arrays..) -> results.." { limit: f64 }
}

fn check_limit(limit: f64) -> Result<()> {
    ensure!(limit >= 0.0, Argument, "the greatest norm cannot be {limit}");
    Ok(())
}

/// Over a moderate norm, this is still a normal `f32`.
const LEAST_PLAIN_LIMIT: f64 = 1e-12;

/// Whether the plain factor `limit / norm` and its products fit, for norms and other sums in `measures`.
fn is_plain(steps: Steps, limit: f64, measures: &[&Array]) -> Result<bool> {
    Ok((limit >= LEAST_PLAIN_LIMIT || limit == 0.0) && steps.are_moderate(measures)?)
}

impl Operation for ClipByNorm {
    fn shapes(&self, inputs: &[Array]) -> Result<Outlines> {
        check_limit(self.limit).and_then(|()| spanned(&self.axis, &inputs[0])).and_then(|_| floating(&inputs[0]))
    }

    fn run(&self, inputs: &[Array], outputs: &[Array]) -> Result<()> {
        let x = &inputs[0];
        let axes = spanned(&self.axis, x)?;
        let steps = Steps::of(x.dtype()).with([self.limit]);
        let norms = steps.reduce(NORM, &[x], axes)?;
        if is_plain(steps, self.limit, &[&norms])? {
            return steps.write(
                &Multiply::FORMULA,
                &[x, &steps.map(&ClippingFactor::FORMULA, &[&norms])?],
                &outputs[0],
            );
        }
        let steps = Steps::of(DType::F64).with([self.limit]);
        let [units, scaled] = steps.in_units(x, axes)?;
        steps.write(&ClippedInUnits::FORMULA, &[x, &units, &steps.reduce(NORM, &[&scaled], axes)?], &outputs[0])
    }
}

impl Operation for ClipByNormGradient {
    fn shapes(&self, inputs: &[Array]) -> Result<Outlines> {
        check_limit(self.limit).and_then(|()| spanned(&self.axis, &inputs[0]))?;
        outline_for(&inputs[0], &inputs[1])
    }

    fn run(&self, inputs: &[Array], outputs: &[Array]) -> Result<()> {
        let x = &inputs[0];
        let axes = spanned(&self.axis, x)?;
        if x.is_empty() {
            return Ok(());
        }
        let (dy, steps) = (&incoming(&inputs[1], x.shape())?, Steps::of(x.dtype()).with([self.limit]));
        let (norms, products) = (steps.reduce(NORM, &[x], axes)?, steps.reduce(DOT, &[x, dy], axes)?);
        if is_plain(steps, self.limit, &[&norms, &products])? {
            let radial =
                steps.map(&Multiply::FORMULA, &[x, &steps.map(&RadialShare::FORMULA, &[&norms, &products])?])?;
            let factors = steps.map(&ClippingFactor::FORMULA, &[&norms])?;
            return steps.write(&ScaledDifference::FORMULA, &[dy, &radial, &factors], &outputs[0]);
        }
        let steps = Steps::of(DType::F64).with([self.limit]);
        let [units, x] = &steps.in_units(x, axes)?;
        let (norms, products) = (&steps.reduce(NORM, &[x], axes)?, &steps.reduce(DOT, &[x, dy], axes)?);
        let shares = steps.map(&RadialShareInUnits::FORMULA, &[units, norms, products])?;
        let rest = steps.map(&Subtract::FORMULA, &[dy, &steps.map(&Multiply::FORMULA, &[x, &shares])?])?;
        steps.write(&ClippedInUnits::FORMULA, &[&rest, units, norms], &outputs[0])
    }
}

/// The Euclidean norm of the `part`s of all inputs together.
fn joint_norm(steps: Steps, inputs: &[Array], part: impl Fn(&Array) -> Result<Array>) -> Result<f64> {
    let norms = inputs.iter().map(|input| steps.total(NORM, &[&part(input)?])).collect::<Result<Vec<_>>>()?;
    Ok(rescaled::norm(&norms))
}

impl Operation for ClipByGlobalNorm {
    fn shapes(&self, inputs: &[Array]) -> Result<Outlines> {
        check_limit(self.limit)?;
        for input in inputs {
            ensure!(input.dtype().is_float(), DType, "an input must be floating, but is {input}");
        }
        let mut outputs = like_each(inputs)?;
        outputs.push(Array::outline(inputs[0].dtype(), Layout::scalar()));
        Ok(outputs)
    }

    fn run(&self, inputs: &[Array], outputs: &[Array]) -> Result<()> {
        let mut pairs = inputs.iter().zip(outputs);
        let steps = Steps::floating(inputs)?.with([self.limit]);
        let norm = steps.scalar(joint_norm(steps, inputs, |x| Ok(x.clone()))?)?;
        if is_plain(steps, self.limit, &[&norm])? {
            let factor = steps.map(&ClippingFactor::FORMULA, &[&norm])?;
            pairs.try_for_each(|(x, z)| steps.write(&Multiply::FORMULA, &[x, &factor], z))?;
        } else {
            let steps = Steps::of(DType::F64).with([self.limit]);
            let sizes = inputs.iter().map(|x| steps.total(NORM_MAX, &[x])).collect::<Result<Vec<_>>>()?;
            let unit = &steps.scalar(rescaled::unit(&sizes))?;
            let in_units = |x: &Array| steps.map(&Divide::FORMULA, &[&iter::reshape(x, &[x.len()])?, unit]);
            let norm = &steps.scalar(joint_norm(steps, inputs, in_units)?)?;
            pairs.try_for_each(|(x, z)| steps.write(&ClippedInUnits::FORMULA, &[x, unit, norm], z))?;
        }
        iter::copy(&norm, &outputs[inputs.len()])
    }
}
