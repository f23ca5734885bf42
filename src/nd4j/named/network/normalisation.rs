//! Normalisations. A `_bp` op takes the inputs of its forward op, and then dy.

use std::borrow::Cow;

use super::{announced, placed};
use crate::array::Array;
use crate::dtype::{DType, Scalar};
use crate::error::{Result, ensure};
use crate::iter;
use crate::layout::Axes;
use crate::nd4j::Call;
use crate::nd4j::named::named;
use crate::ops::inputs::is_absent;
use crate::ops::network::batch_norm::{BatchNorm, BatchNormGradient, BatchNormTraining};
use crate::ops::network::layer_norm::{LayerNorm, LayerNormGradient};
use crate::ops::network::operands::{expect_shape, result_dtype, sizes};
use crate::ops::network::response_norm::{ResponseNorm, ResponseNormGradient};
use crate::ops::{Outlines, like};

named! {
    /// t0: epsilon. i0 and i1 announce the gain and the bias. i2 onwards: axis, by default the last.
    "batchnorm": BatchNorm .inputs(3) .floats(1) .ints(2) => |call| {
        let inputs = placed(call, announced([true, true, true, call.ints[0] != 0, call.ints[1] != 0]))?;
        call.run_on(batch_norm(call)?, &floated(call, &inputs)?)
    };
    "batchnorm_bp": BatchNormGradient .inputs(4) .outputs(3) .floats(1) .ints(2) => batch_norm_gradient;
    /// For x of rank 4: NHWC, or NCHW if i0. Unless i1, a mean and a variance follow the gain and the bias; they are
    /// used as in `batch_norm`, and the last two outputs are zeros. t0 (0.001): epsilon, which is at least 1.001e-5.
    "fused_batch_norm": BatchNormTraining .inputs(3) .outputs(3) .ints(2) => fused_batch_norm;

    /// With an epsilon of 0, and neither gain nor bias. Input 1, or else the integers: axis.
    "standardize": LayerNorm .ints(-2) .in_place() => |call| {
        call.run_on(LayerNorm { epsilon: 0.0, axis: call.axes(1)?.into(), channel_axis: None }, &call.inputs[..1])
    };
    "standardize_bp": LayerNormGradient .inputs(2) .ints(-2) => |call| {
        let last = call.inputs.len() - 1;
        let axis = Call { inputs: &call.inputs[..last], ..*call }.axes(1)?.into();
        call.run_on(LayerNormGradient { epsilon: 0.0, axis, channel_axis: None }, &placed(call, [Some(0), Some(last)])?)
    };
    /// With an epsilon of 0. The integers: axis. The channel axis is 1, or the last if b0 is false.
    "layer_norm": LayerNorm .inputs(2) .ints(-1) => |call| call.run_on(layer_norm(call)?, &floated(call, call.inputs)?);
    "layer_norm_bp": LayerNormGradient .inputs(3) .outputs(-1) .ints(-1) => |call| {
        let LayerNorm { epsilon, axis, channel_axis } = layer_norm(call)?;
        let mut inputs = call.inputs.to_vec();
        inputs[1..].rotate_right(1);
        call.run_on(LayerNormGradient { epsilon, axis, channel_axis }, &inputs)
    };

    /// For x of rank 4. i0: radius. t0 to t2: bias, alpha and beta.
    "lrn": ResponseNorm .synonyms(&["local_response_normalization"]) .floats(3) .ints(1) .in_place()
        => |call| call.run(response_norm(call)?);
    "lrn_bp": ResponseNormGradient .inputs(2) .floats(3) .ints(1) .in_place() => |call| {
        let ResponseNorm { radius, bias, alpha, beta } = response_norm(call)?;
        call.run(ResponseNormGradient { radius, bias, alpha, beta })
    };
}

/// `inputs` with any integers after x as floats: ND4J takes those too.
fn floated<'a>(call: &Call<'_>, inputs: &'a [Array]) -> Result<Cow<'a, [Array]>> {
    let mut floated = Cow::Borrowed(inputs);
    for (index, input) in inputs.iter().enumerate().skip(1) {
        if input.dtype().is_real() && !input.dtype().is_float() && !is_absent(input) {
            let convert = if call.runs() { iter::cast } else { like };
            floated.to_mut()[index] = convert(input, DType::F64)?;
        }
    }
    Ok(floated)
}

fn batch_norm(call: &Call<'_>) -> Result<BatchNorm> {
    let axes = Axes::parse(if call.ints.len() > 2 { &call.ints[2..] } else { &[-1] }, call.inputs[0].rank())?;
    Ok(BatchNorm { epsilon: call.floats[0], axis: axes.into() })
}

fn batch_norm_gradient(call: &Call<'_>) -> Result<Outlines> {
    let [x, mean, variance, gain, bias, dy] = announced([true, true, true, call.ints[0] != 0, call.ints[1] != 0, true]);
    let inputs = placed(call, [x, mean, variance, dy, gain, bias])?;
    ensure!(dy == Some(call.inputs.len() - 1), Argument, "i0 and i1 announce fewer than {} inputs", call.inputs.len());
    let BatchNorm { epsilon, axis } = batch_norm(call)?;
    call.run_on(BatchNormGradient { epsilon, axis }, &inputs)
}

fn fused_batch_norm(call: &Call<'_>) -> Result<Outlines> {
    let (axis, training) = (if call.ints[0] != 0 { 1 } else { 3 }, call.ints[1] != 0);
    let channels = sizes::<4>(&call.inputs[0], "x")?[axis];
    let names = ["the scale", "the offset", "the mean", "the variance"];
    for (index, name) in (1..).zip(&names[..if training { 2 } else { 4 }]) {
        expect_shape(call.input(index)?, name, &[channels])?;
    }
    let (epsilon, axis) = (call.float_or(0, 1e-3).max(1.001e-5), [axis as i64].into());
    if training {
        return call.run(BatchNormTraining { epsilon, axis });
    }
    let zeros = (like(&call.inputs[1], result_dtype(&call.inputs[1], names[0], &[])?)?, Scalar::Int(0));
    let inputs = placed(call, [0, 3, 4, 1, 2].map(Some))?;
    call.run_with_constants(BatchNorm { epsilon, axis }, &floated(call, &inputs)?, &[zeros.clone(), zeros])
}

fn layer_norm(call: &Call<'_>) -> Result<LayerNorm> {
    let axis = Axes::parse(call.ints, call.inputs[0].rank())?.into();
    Ok(LayerNorm { epsilon: 0.0, axis, channel_axis: Some(if call.bool_or(0, true) { 1 } else { -1 }) })
}

fn response_norm(call: &Call<'_>) -> Result<ResponseNorm> {
    sizes::<4>(&call.inputs[0], "x")?;
    let radius = call.int_count(0, "the radius")?.unwrap_or(0);
    Ok(ResponseNorm { radius, bias: call.floats[0], alpha: call.floats[1], beta: call.floats[2] })
}
