//! Softmax and the normalisations.

use super::{axes_from, operators, widened};
use crate::error::{Result, ensure};
use crate::graph::Term;
use crate::onnx::call::Call;
use crate::ops::activation::softmax::{LogSoftmax, Softmax};
use crate::ops::elementwise::arithmetic::{Pow, RSqrt, SafeDivide, Square};
use crate::ops::elementwise::comparison::EqualTo;
use crate::ops::network::batch_norm::BatchNorm;
use crate::ops::network::layer_norm::LayerNorm;
use crate::ops::network::spatial::pooling::{Pool, PoolKind};
use crate::ops::reduction::{ARGMAX, MEAN, NORM, NORM1};

operators! {
    "Softmax" "axis" => |call| along(call, |x, axis| x.op(Softmax { axis }, &[]));
    "LogSoftmax" "axis" => |call| along(call, |x, axis| x.op(LogSoftmax { axis }, &[]));
    "Hardmax" "axis" => |call| along(call, |x, axis| {
        let places = x.scope.range(x.size(axis)?)?.along(axis, x.rank())?;
        x.reduce(ARGMAX, &[axis], true)?.zip(&EqualTo::FORMULA, places)?.cast(x.dtype())
    });
    "BatchNormalization" "epsilon momentum spatial training_mode" => |call| batch_norm(call);
    "LayerNormalization" "axis epsilon stash_type" => |call| layer_norm(call);
    "RMSNormalization" "axis epsilon stash_type" => |call| {
        let ([x, gain], epsilon) = (call.first()?, call.float("epsilon", 1e-5)?);
        let axes = axes_from(x, x.axis(call.int("axis", -1)?)?);
        widened(x, |x| x * inverse_root(x, &axes, epsilon)?)?.cast(gain.dtype())? * gain
    };
    "InstanceNormalization" "epsilon" => |call| groups(call, call.x()?.size(1)?);
    "GroupNormalization" "epsilon num_groups stash_type" => |call| groups(call, call.count("num_groups", None)?);
    "MeanVarianceNormalization" "axes" => |call| widened(call.x()?, |x| {
        let axes = call.ints("axes")?.unwrap_or(&[0, 2, 3]);
        let centred = (x - x.reduce(MEAN, axes, true)?)?;
        centred / (centred.map(&Square::FORMULA)?.reduce(MEAN, axes, true)?.zip(&Pow::FORMULA, 0.5)? + 1e-9)?
    });
    "LpNormalization" "axis p" => |call| {
        let (x, p) = (call.x()?, call.int("p", 2)?);
        ensure!(p == 1 || p == 2, Unsupported, "p must be 1 or 2, not {p}");
        x.zip(&SafeDivide::FORMULA, x.reduce(if p == 1 { NORM1 } else { NORM }, &[call.int("axis", -1)?], true)?)
    };
    "LRN" "alpha beta bias size" => |call| widened(call.x()?, |x| {
        let (size, rest) = (call.count("size", None)? as i64, x.matrix(2)?.size(1)?);
        let padding = [(size - 1) / 2, size / 2, 0, 0].into();
        let window = Pool { kernel: [size, 1].into(), strides: Some([1].into()), padding, kind: PoolKind::Mean,
            ..Pool::default() };
        let means = x.map(&Square::FORMULA)?.reshape(&[x.size(0)?, 1, x.size(1)?, rest])?.op(window, &[])?;
        let base = ((means.reshape(&x.shape())? * call.float("alpha", 1e-4)?)? + call.float("bias", 1.0)?)?;
        x / base.zip(&Pow::FORMULA, call.float("beta", 0.75)?)?
    });
}

/// Before opset 13, the axis and all after it count as one.
fn along<'a>(call: &Call<'a>, formula: impl Fn(Term<'a>, i64) -> Result<Term<'a>>) -> Result<Term<'a>> {
    let x = call.x()?;
    let axis = x.axis(call.int("axis", if call.node.opset < 13 { 1 } else { -1 })?)?;
    match call.node.opset < 13 && axis + 1 < x.rank() {
        true => formula(x.matrix(axis)?, 1)?.reshape(&x.shape()),
        false => formula(x, axis as i64),
    }
}

/// `1 / √(mean(x²) + epsilon)`.
fn inverse_root<'a>(x: Term<'a>, axes: &[i64], epsilon: f64) -> Result<Term<'a>> {
    (x.map(&Square::FORMULA)?.reduce(MEAN, axes, true)? + epsilon)?.map(&RSqrt::FORMULA)
}

fn standardised<'a>(call: &Call<'a>, x: Term<'a>, axes: &[i64]) -> Result<Term<'a>> {
    x.op(
        LayerNorm { epsilon: call.float("epsilon", 1e-5)?, axis: axes.iter().copied().collect(), channel_axis: None },
        &[],
    )
}

fn layer_norm<'a>(call: &Call<'a>) -> Result<Vec<Term<'a>>> {
    let [x, gain] = call.first()?;
    let axes = axes_from(x, x.axis(call.int("axis", -1)?)?);
    let scaled = (standardised(call, x, &axes)? * gain)?;
    let mut outputs = vec![call.optional(2).map_or(Ok(scaled), |bias| scaled + bias)?];
    if call.node.outputs > 1 {
        let x = x.cast(call.dtype("stash_type", crate::dtype::DType::F32)?)?;
        let mean = x.reduce(MEAN, &axes, true)?;
        outputs.extend([mean, inverse_root((x - mean)?, &axes, call.float("epsilon", 1e-5)?)?]);
    }
    Ok(outputs)
}

/// The gain and the bias have a value for each channel, or in opset 18 for each group.
fn groups<'a>(call: &Call<'a>, count: usize) -> Result<Term<'a>> {
    let [x, gain, bias] = call.first()?;
    let (images, size) = (x.size(0)?, x.matrix(1)?.size(1)?);
    let parts = |x: Term<'a>, count: usize| x.reshape(&[images, count, size / count.max(1)]);
    let y = parts(standardised(call, parts(x, count)?, &[2])?, gain.count())?;
    ((y * gain.along(1, 3)?)? + bias.along(1, 3)?)?.reshape(&x.shape())
}

fn batch_norm<'a>(call: &Call<'a>) -> Result<Vec<Term<'a>>> {
    let [given, gain, bias, mut mean, mut variance] = call.first()?;
    let (x, mut running) = (if given.rank() == 1 { given.expand(1)? } else { given }, Vec::new());
    if call.flag("training_mode", false)? {
        let (axes, momentum) = ([&[0], &axes_from(x, 2)[..]].concat(), call.float("momentum", 0.9)?);
        let own = x.reduce(MEAN, &axes, true)?;
        let own = [own.flat()?, (x - own)?.map(&Square::FORMULA)?.reduce(MEAN, &axes, false)?];
        for (old, new) in [mean, variance].into_iter().zip(own) {
            running.push(((old * momentum)? + (new * (1.0 - momentum))?)?);
        }
        [mean, variance] = own;
    }
    let axis = if call.flag("spatial", true)? { vec![1] } else { axes_from(x, 1) }.into_iter().collect();
    let parameters = [mean, variance, gain, bias].into_iter().map(|parameter| parameter.cast(x.dtype()).map(Some));
    let y =
        x.op(BatchNorm { epsilon: call.float("epsilon", 1e-5)?, axis }, &parameters.collect::<Result<Vec<_>>>()?)?;
    Ok([vec![y.reshape(&given.shape())?], running].concat())
}
