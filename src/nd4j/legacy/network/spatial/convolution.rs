//! Convolutions of every kind and rank.

use super::filter::{Filter, Kind};
use super::layer::{Layer, settings};
use crate::array::Array;
use crate::error::Result;
use crate::layout::{Dims, Layout, Order};
use crate::nd4j::Call;
use crate::nd4j::legacy::Op;
use crate::nd4j::legacy::network::operands::{expect_shape, gradients, result_dtype};
use crate::ops::{Outlines, outline};

/// An op that runs the [`Layer`] that `parse` gives.
macro_rules! forward {
    ($name:literal, $parse:expr, $summary:literal) => {
        Op::new(
            $name,
            $summary,
            |call| $parse(call, call.inputs)?.outline(call),
            |call, outputs| $parse(call, call.inputs)?.forward(call, &outputs[0]),
        )
        .inputs(2)
    };
}

/// The gradient of a `forward!` op. It has the same inputs, and dy at the index that `dy` gives for their number.
macro_rules! backward {
    ($name:literal, $parse:expr, $dy:expr, $summary:literal) => {
        Op::new(
            $name,
            $summary,
            |call| {
                let (inputs, dy) = without(call, $dy);
                expect_shape(&call.inputs[dy], "dy", $parse(call, &inputs)?.shape())?;
                gradients(&inputs, result_dtype(call, dy)?)
            },
            |call, outputs| {
                let (inputs, dy) = without(call, $dy);
                $parse(call, &inputs)?.backward(&call.inputs[dy], outputs)
            },
        )
        .inputs(3)
        .outputs(2)
    };
}

pub const OPS: &[Op] = &[
    forward!(
        "conv1d",
        Layer::dense::<1>,
        "`conv2d` along one axis. The integer arguments are kernel, stride, padding, dilation, mode, layout and format."
    )
    .ints(5),
    backward!("conv1d_bp", Layer::dense::<1>, last, "The gradients of `conv1d`'s inputs, from those and dy.").ints(5),
    forward!(
        "conv2d",
        Layer::dense::<2>,
        "Correlates x with floating weights and adds a bias, if there is one. The integer arguments are the kernel \
         (below 1: the weights'), stride, padding and dilation, each down and across; the mode (0 valid, 1 same, \
         2 causal); the layout (0 NCHW, 1 NHWC); and the weight format (0 HWIO, 1 OIHW, 2 OHWI). If b0, \
         x may have g times the weights' input channels, and then the channels form g groups."
    )
    .ints(9),
    backward!("conv2d_bp", Layer::dense::<2>, last, "The gradients of `conv2d`'s inputs, from those and dy.").ints(9),
    forward!("conv3dnew", Layer::dense::<3>, "`conv2d` with depth, height and width.").ints(13),
    backward!("conv3dnew_bp", Layer::dense::<3>, last, "The gradients of `conv3dnew`'s inputs, from those and dy.")
        .ints(13),
    forward!(
        "deconv2d",
        Layer::transposed::<2>,
        "The transpose of `conv2d`, with its arguments; the weights' input and output channels change places."
    )
    .ints(9),
    backward!("deconv2d_bp", Layer::transposed::<2>, last, "The gradients of `deconv2d`'s inputs, from those and dy.")
        .ints(9),
    forward!("deconv3d", Layer::transposed::<3>, "`deconv2d` with depth, height and width.").ints(13),
    backward!("deconv3d_bp", Layer::transposed::<3>, last, "The gradients of `deconv3d`'s inputs, from those and dy.")
        .ints(13),
    forward!(
        "depthwise_conv2d",
        Layer::depthwise,
        "`conv2d` of each channel on its own. The weights have a multiplier m for output channels, and channel c gives \
         channels c·m to c·m + m − 1."
    )
    .ints(9),
    backward!(
        "depthwise_conv2d_bp",
        Layer::depthwise,
        last,
        "The gradients of `depthwise_conv2d`'s inputs, from those and dy."
    )
    .ints(9),
    forward!(
        "pointwise_conv2d",
        Layer::pointwise,
        "`conv2d` with a kernel of one tap. i0 is the layout and i1 the weight format."
    ),
    forward!(
        "sconv2d",
        Layer::separable,
        "`depthwise_conv2d`, then `pointwise_conv2d` if input 2 has rank 4, then a bias if there is one."
    )
    .ints(9),
    backward!("sconv2d_bp", Layer::separable, |_| 1, "The gradients of `sconv2d`'s inputs, from x, dy and the others.")
        .ints(9),
    Op::new(
        "conv2d_input_bp",
        "The gradient of `conv2d`'s x, from the shape of x, the weights and dy.",
        |call| input_outline(call, 2),
        |call, outputs| input_gradient(call, 2, &outputs[0]),
    )
    .inputs(3)
    .ints(9),
    Op::new(
        "deconv2d_tf",
        "TensorFlow's transposed convolution: `conv2d_input_bp` in the dtype of the weights.",
        |call| input_outline(call, 1),
        |call, outputs| input_gradient(call, 1, &outputs[0]),
    )
    .inputs(3)
    .ints(9),
];

fn last(inputs: usize) -> usize {
    inputs - 1
}

/// The inputs other than the one whose index `place` gives for their number, and that index.
fn without(call: &Call<'_>, place: fn(usize) -> usize) -> (Vec<Array>, usize) {
    let (mut inputs, index) = (call.inputs.to_vec(), place(call.inputs.len()));
    inputs.remove(index);
    (inputs, index)
}

/// For inputs that are the shape of x, the weights and dy: that shape and the filter.
fn input_filter(call: &Call<'_>) -> Result<(Dims, Filter)> {
    let shape = call.input_shape(0)?;
    Layout::dense(&shape, Order::C)?;
    let filter = Filter::new(settings(call, Kind::Dense, 2)?, &shape, &call.inputs[1])?;
    expect_shape(&call.inputs[2], "dy", &filter.output)?;
    Ok((shape, filter))
}

/// Input number `typed` gives the dtype.
fn input_outline(call: &Call<'_>, typed: usize) -> Result<Outlines> {
    outline(result_dtype(call, typed)?, &input_filter(call)?.0, call.inputs[2].layout().order())
}

fn input_gradient(call: &Call<'_>, typed: usize, dx: &Array) -> Result<()> {
    input_filter(call)?.1.input_gradient(call.inputs[typed].dtype().compute(), &call.inputs[2], dx)
}
