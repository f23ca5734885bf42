//! Convolutions. A `_bp` op takes the inputs of its forward op and dy, and its results have the dtype of dy.

use super::windows::{expect_images, layout, list, padding};
use crate::array::Array;
use crate::error::{Result, ensure, fail};
use crate::nd4j::Call;
use crate::nd4j::named::named;
use crate::ops::Outlines;
use crate::ops::network::spatial::convolution::*;
use crate::ops::network::spatial::filter::{Kind, WeightLayout};
use crate::ops::network::spatial::geometry::Form;

named! {
    /// As `conv2d`, along one axis: kernel, stride, padding, dilation, mode, layout and weight format.
    "conv1d": Conv .inputs(2) .ints(5) => |call| forward(call, Kind::Dense, 1);
    "conv1d_bp": ConvGradient .inputs(3) .outputs(2) .ints(5) => |call| backward(call, Kind::Dense, 1);
    /// The integers: the kernel (below 1: the weights'), strides, padding and dilations, each down and across; the mode
    /// (0 loose, 1 centred, which ND4J calls valid and same, or 2 causal); the layout (0 NCHW, 1 NHWC); and the weight
    /// format (0 HWIO, 1 OIHW, 2 OHWI). If b0, x may have g times the weights' input channels, and then the channels
    /// form g groups. The result has the floating dtype of the weights.
    "conv2d": Conv .inputs(2) .ints(9) => |call| forward(call, Kind::Dense, 2);
    "conv2d_bp": ConvGradient .inputs(3) .outputs(2) .ints(9) => |call| backward(call, Kind::Dense, 2);
    /// As `conv2d`, with depth, height and width.
    "conv3dnew": Conv .inputs(2) .ints(13) => |call| forward(call, Kind::Dense, 3);
    "conv3dnew_bp": ConvGradient .inputs(3) .outputs(2) .ints(13) => |call| backward(call, Kind::Dense, 3);
    /// As `conv2d`, without groups. The weights' input and output channels change places.
    "deconv2d": ConvTranspose .inputs(2) .ints(9) => |call| forward(call, Kind::Transposed, 2);
    "deconv2d_bp": ConvGradient .inputs(3) .outputs(2) .ints(9) => |call| backward(call, Kind::Transposed, 2);
    /// As `deconv2d`, with depth, height and width.
    "deconv3d": ConvTranspose .inputs(2) .ints(13) => |call| forward(call, Kind::Transposed, 3);
    "deconv3d_bp": ConvGradient .inputs(3) .outputs(2) .ints(13) => |call| backward(call, Kind::Transposed, 3);
    /// As `conv2d`, without groups.
    "depthwise_conv2d": DepthwiseConv .inputs(2) .ints(9) => |call| forward(call, Kind::Depthwise, 2);
    "depthwise_conv2d_bp": ConvGradient .inputs(3) .outputs(2) .ints(9) => |call| backward(call, Kind::Depthwise, 2);
    /// `conv2d` with a kernel of one tap. i0: the layout. i1: the weight format.
    "pointwise_conv2d": Conv .inputs(2) => |call| {
        let ints = &[1, 1, 1, 1, 0, 0, 1, 1, 1, call.int_or(0, 0), call.int_or(1, 0)];
        forward(&Call { ints, bools: &[], ..*call }, Kind::Dense, 2)
    };
    /// As `depthwise_conv2d`, which it is unless input 2 has rank 4.
    "sconv2d": SeparableConv .inputs(2) .ints(9) => |call| match call.inputs {
        [x, w, pointwise, ..] if pointwise.rank() == 4 => {
            call.run_on(SeparableConv::with(conv(call, 2, x.shape(), w, w)?), call.inputs)
        }
        _ => forward(call, Kind::Depthwise, 2),
    };
    /// dy is input 1.
    "sconv2d_bp": SeparableConvGradient .inputs(3) .outputs(2) .ints(9) => separable_gradient;
    /// As `conv2d`, without groups. Input 0: shape. The result has the dtype of dy.
    "conv2d_input_bp": ConvInputGradient .inputs(3) .ints(9) => |call| input_gradient(call, &call.inputs[2]);
    /// TensorFlow's transposed convolution: `conv2d_input_bp` in the dtype of the weights.
    "deconv2d_tf": ConvInputGradient .inputs(3) .ints(9) => |call| input_gradient(call, &call.inputs[1]);
}

/// The convolution along `axes` axes of an x with `shape`, in one group and in the dtype of `typed`.
fn conv(call: &Call<'_>, axes: usize, shape: &[usize], weights: &Array, typed: &Array) -> Result<Conv> {
    expect_images(shape, axes)?;
    ensure!(weights.rank() == axes + 2, Shape, "the weights must have rank {}, but are {weights}", axes + 2);
    let weight_layout = match call.int_or(4 * axes + 2, 0) {
        0 => WeightLayout::SpatialInOut,
        1 => WeightLayout::OutInSpatial,
        2 => WeightLayout::OutSpatialIn,
        other => fail!(Argument, "weight format {other} is none of 0, 1 and 2"),
    };
    let channel_axes = weight_layout.channel_axes(axes + 2);
    for (axis, &kernel) in (0..axes + 2).filter(|axis| !channel_axes.contains(axis)).zip(call.ints) {
        let fits = kernel < 1 || kernel == weights.shape()[axis] as i64;
        ensure!(fits, Shape, "kernel size {kernel} does not match the weights, {weights}");
    }
    ensure!(typed.dtype().is_float(), DType, "{typed} gives the result its dtype, and so must be floating");
    let (padding_mode, padding) = padding(call, axes)?;
    Ok(Conv {
        strides: list(call, axes, 1),
        padding,
        dilations: list(call, axes, 3),
        groups: 1,
        padding_mode,
        layout: layout(call.int_or(4 * axes + 1, 0) != 0),
        weight_layout,
        dtype: Some(typed.dtype()),
    })
}

/// [`conv`] of inputs 0 and 1, in as many groups as b0 allows.
fn grouped(call: &Call<'_>, kind: Kind, axes: usize, typed: &Array) -> Result<Conv> {
    let (shape, weights) = (call.inputs[0].shape(), &call.inputs[1]);
    let mut op = conv(call, axes, shape, weights, typed)?;
    if kind == Kind::Dense && call.bool_or(0, false) {
        let taken = weights.shape()[op.weight_layout.channel_axes(axes + 2)[1]];
        op.groups = (shape[Form::new(axes, op.layout).channel_axis()] / taken.max(1)).max(1);
    }
    Ok(op)
}

fn forward(call: &Call<'_>, kind: Kind, axes: usize) -> Result<Outlines> {
    let op = grouped(call, kind, axes, &call.inputs[1])?;
    match kind {
        Kind::Dense => call.run_on(op, call.inputs),
        Kind::Transposed => call.run_on(ConvTranspose::with(op), call.inputs),
        Kind::Depthwise => call.run_on(DepthwiseConv::with(op), call.inputs),
    }
}

fn backward(call: &Call<'_>, of: Kind, axes: usize) -> Result<Outlines> {
    let mut inputs = call.inputs.to_vec();
    inputs[2..].rotate_right(1);
    call.run_on(ConvGradient { of, ..ConvGradient::with(grouped(call, of, axes, &inputs[2])?) }, &inputs)
}

fn separable_gradient(call: &Call<'_>) -> Result<Outlines> {
    let op = conv(call, 2, call.inputs[0].shape(), &call.inputs[2], &call.inputs[1])?;
    let mut inputs = call.inputs.to_vec();
    if inputs.get(3).is_some_and(|pointwise| pointwise.rank() == 4) {
        inputs[1..4].rotate_left(1);
        return call.run_on(SeparableConvGradient::with(op), &inputs);
    }
    inputs.swap(1, 2);
    call.run_on(ConvGradient { of: Kind::Depthwise, ..ConvGradient::with(op) }, &inputs)
}

fn input_gradient(call: &Call<'_>, typed: &Array) -> Result<Outlines> {
    let shape = call.input_shape(0)?;
    let op = ConvInputGradient::with(conv(call, 2, &shape, &call.inputs[1], typed)?);
    call.run_on(ConvInputGradient { shape: shape.iter().map(|&size| size as i64).collect(), ..op }, &call.inputs[1..3])
}
