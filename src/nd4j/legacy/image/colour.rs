//! Colour spaces, and adjustments of colour.

use crate::array::Array;
use crate::dtype::{DType, refused, with_dtype};
use crate::error::{Result, ensure, error};
use crate::iter;
use crate::kernels::colour::Change;
use crate::layout::Axes;
use crate::nd4j::Call;
use crate::nd4j::legacy::Op;
use crate::ops::elementwise::arithmetic::{Affine, Axpy};
use crate::ops::steps::{MEAN, Steps};
use crate::ops::{Outlines, outline};

// TensorFlow's coefficients.
const RGB_TO_YIQ: [[f64; 3]; 3] =
    [[0.299, 0.587, 0.114], [0.595_900_59, -0.274_556_67, -0.321_343_92], [0.2115, -0.522_736_17, 0.311_199_55]];
const YIQ_TO_RGB: [[f64; 3]; 3] =
    [[1.0, 0.955_986_34, 0.620_824_8], [1.0, -0.272_012_83, -0.647_204_24], [1.0, -1.106_740_21, 1.704_230_49]];
const RGB_TO_YUV: [[f64; 3]; 3] =
    [[0.299, 0.587, 0.114], [-0.147_141_19, -0.288_869_1, 0.436_010_35], [0.614_975_38, -0.514_965_12, -0.100_010_26]];
const YUV_TO_RGB: [[f64; 3]; 3] =
    [[1.0, 0.0, 1.139_883_03], [1.0, -0.394_642_334, -0.580_621_85], [1.0, 2.032_061_85, 0.0]];
const GREY: [f64; 3] = [0.2989, 0.587, 0.114];

macro_rules! per_pixel {
    ($name:literal, $summary:literal, $change:expr) => {{
        const CHANGE: fn(&Call<'_>) -> Result<Change> = $change;
        Op::new(
            $name,
            $summary,
            |call| pixel_shapes(call, CHANGE(call)?),
            |call, outputs| change_pixels(call, CHANGE(call)?, &outputs[0]),
        )
        .overlap_safe()
    }};
}

pub const OPS: &[Op] = &[
    per_pixel!(
        "rgb_to_hsv",
        "From red, green and blue along axis i0 (-1) to hue (in turns), saturation and value.",
        |_| Ok(Change::ToHsv)
    )
    .in_place(),
    per_pixel!("hsv_to_rgb", "The reverse of `rgb_to_hsv`.", |_| Ok(Change::FromHsv)).in_place(),
    per_pixel!("rgb_to_yiq", "From red, green and blue along axis i0 (-1) to YIQ.", |_| Ok(Change::Mix(&RGB_TO_YIQ)))
        .in_place(),
    per_pixel!("yiq_to_rgb", "The reverse of `rgb_to_yiq`.", |_| Ok(Change::Mix(&YIQ_TO_RGB))).in_place(),
    per_pixel!("rgb_to_yuv", "From red, green and blue along axis i0 (-1) to YUV.", |_| Ok(Change::Mix(&RGB_TO_YUV)))
        .in_place(),
    per_pixel!("yuv_to_rgb", "The reverse of `rgb_to_yuv`.", |_| Ok(Change::Mix(&YUV_TO_RGB))).in_place(),
    per_pixel!("rgb_to_grs", "From red, green and blue along axis i0 (-1) to one grey channel.", |_| Ok(Change::Grey(
        GREY
    ))),
    per_pixel!(
        "adjust_hue",
        "Turns the hue of red, green and blue along axis i0 (-1) by input 1, or else t0, which is between -1 and 1.",
        |call| turn(call).map(Change::Hue)
    )
    .in_place(),
    per_pixel!(
        "adjust_saturation",
        "Multiplies the saturation of red, green and blue along axis i0 (-1) by input 1, or else t0, up to 1.",
        |call| amount(call).map(Change::Saturation)
    )
    .in_place(),
    Op::new(
        "adjust_contrast_v2",
        "Multiplies each float's distance from the mean of its image and channel by input 1, or else t0.",
        contrast_shape,
        |call, outputs| contrast(call, call.inputs[0].rank() - 3, &outputs[0]),
    )
    .in_place()
    .overlap_safe(),
    Op::new(
        "adjust_contrast",
        "As `adjust_contrast_v2`, with one mean for each channel of all images.",
        contrast_shape,
        |call, outputs| contrast(call, 0, &outputs[0]),
    )
    .in_place()
    .overlap_safe(),
];

fn amount(call: &Call<'_>) -> Result<f64> {
    match call.inputs.get(1) {
        Some(amount) => iter::item(amount),
        None => {
            call.floats.first().copied().ok_or_else(|| error!(Argument, "the amount is missing: give input 1 or t0"))
        }
    }
}

fn turn(call: &Call<'_>) -> Result<f64> {
    let turn = amount(call)?;
    ensure!(turn.abs() <= 1.0, Argument, "the turn {turn} is not between -1 and 1");
    Ok(turn)
}

fn channel_axis(call: &Call<'_>) -> Result<Axes> {
    Axes::one(call.int_or(0, -1), call.inputs[0].rank())
}

fn pixel_shapes(call: &Call<'_>, change: Change) -> Result<Outlines> {
    let (images, axis) = (&call.inputs[0], channel_axis(call)?);
    ensure!(axis.count(images.shape()) == 3, Shape, "axis {} of {images} needs 3 channels", call.int_or(0, -1));
    match change {
        _ if !images.dtype().is_float() && !images.dtype().is_integer() => Err(refused(images.dtype())),
        Change::Grey(_) => outline(images.dtype(), &axis.reduce(images.shape(), true), images.layout().order()),
        Change::Mix(_) | Change::ToHsv | Change::FromHsv if !images.dtype().is_float() => Err(refused(images.dtype())),
        _ => call.like_inputs(1),
    }
}

fn change_pixels(call: &Call<'_>, change: Change, output: &Array) -> Result<()> {
    let (images, axis) = (&call.inputs[0], channel_axis(call)?);
    let (images, output) = (&images.with_last(axis), &output.with_last(axis));
    with_dtype!(floats, if images.dtype().fits_single() { DType::F32 } else { DType::F64 }, T => {
        iter::write([images], output, |[pixels], results| change.apply::<T>(pixels, results))
    })
}

fn contrast_shape(call: &Call<'_>) -> Result<Outlines> {
    let images = &call.inputs[0];
    ensure!(images.rank() >= 3, Shape, "the images need rank 3 or more, but are {images}");
    if !images.dtype().is_float() {
        return Err(refused(images.dtype()));
    }
    amount(call).and_then(|_| call.like_inputs(1))
}

/// The mean is over the axes from `first` on, without the last.
fn contrast(call: &Call<'_>, first: usize, output: &Array) -> Result<()> {
    let (images, factor) = (&call.inputs[0], amount(call)?);
    let (rank, steps) = (images.rank(), Steps::of(images.dtype()));
    // Channels are few, so the passes over the images work on whole rows of pixels.
    let row = &steps.reduce(MEAN, &[images], Axes::matching(rank, |axis| (first..rank - 2).contains(&axis)))?;
    let means = &steps.reduce(MEAN, &[row], Axes::one(-2, rank)?)?;
    steps.with([1.0 - factor, 0.0]).write(&Affine::FORMULA, &[means], row)?;
    steps.with([factor]).write(&Axpy::FORMULA, &[images, row], output)
}
