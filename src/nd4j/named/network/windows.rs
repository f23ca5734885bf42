//! Pooling, upsampling, columns and dilation; and the integer arguments that ops with a window share.

use crate::dtype::DType;
use crate::error::{Result, ensure, fail};
use crate::nd4j::Call;
use crate::nd4j::named::named;
use crate::ops::network::operands::expect_shape;
use crate::ops::network::spatial::columns::{Col2im, Im2col};
use crate::ops::network::spatial::dilation::Dilation2d;
use crate::ops::network::spatial::geometry::{ImageLayout, PaddingMode};
use crate::ops::network::spatial::pooling::PoolKind::{self, InnerMean, Mean, NanMax, Norm};
use crate::ops::network::spatial::pooling::{MaxPoolPositions, Pool, PoolGradient};
use crate::ops::network::spatial::upsampling::{Upsample, UpsampleGradient};
use crate::ops::{Ints, Operation, Outlines, outline_like};

named! {
    /// With nanmax. The first nine integers are those of `conv2d`, and i10 is its layout.
    "maxpool2d": Pool .synonyms(&["MaxPool", "MaxPool2D", "maxpool"]) .ints(9)
        => |call| call.run(pool(call, NanMax, 2)?);
    "maxpool2d_bp": PoolGradient .synonyms(&["MaxPool2D_bp", "MaxPool_bp"]) .inputs(2) .ints(10)
        => |call| pool_gradient(call, NanMax, 2);
    /// As `maxpool2d`, with inner_mean if i9 is 0, and mean if it is 1.
    "avgpool2d": Pool .synonyms(&["AvgPool", "AvgPool2D", "avgpool"]) .ints(10)
        => |call| call.run(pool(call, Mean, 2)?);
    "avgpool2d_bp": PoolGradient .inputs(2) .ints(10) => |call| pool_gradient(call, Mean, 2);
    /// As `maxpool2d`, with norm. i9: exponent.
    "pnormpool2d": Pool .synonyms(&["PnormPool", "PnormPool2D", "pnormpool"]) .ints(10)
        => |call| call.run(pool(call, Norm, 2)?);
    /// As `pnormpool2d`. t0 is not used.
    "pnormpool2d_bp": PoolGradient .inputs(2) .floats(1) .ints(10) => |call| pool_gradient(call, Norm, 2);
    /// As `maxpool2d`, with depth, height and width.
    "maxpool3dnew": Pool .ints(14) => |call| call.run(pool(call, NanMax, 3)?);
    "maxpool3dnew_bp": PoolGradient .inputs(2) .ints(14) => |call| pool_gradient(call, NanMax, 3);
    /// As `avgpool2d`, with depth, height and width.
    "avgpool3dnew": Pool .ints(14) => |call| call.run(pool(call, Mean, 3)?);
    "avgpool3dnew_bp": PoolGradient .inputs(2) .ints(14) => |call| pool_gradient(call, Mean, 3);
    /// As `maxpool2d`. d0: dtype.
    "max_pool_with_argmax": MaxPoolPositions .outputs(2) .ints(9) => |call| {
        let op = MaxPoolPositions::with(pool(call, NanMax, 2)?);
        call.run(MaxPoolPositions { dtype: call.dtype_or(DType::I64), ..op })
    };

    /// i0 and i1: factors, down and across. i2: 0 (the default) for NHWC, or 1 for NCHW.
    "upsampling2d": Upsample .synonyms(&["upsampling"]) .ints(2) => |call| upsample(call, 2);
    /// The last integer is the layout.
    "upsampling2d_bp": UpsampleGradient .synonyms(&["upsampling_bp"]) .inputs(2) => |call| upsample_gradient(call, 2);
    /// As `upsampling2d`, with depth, height and width.
    "upsampling3d": Upsample .ints(3) => |call| upsample(call, 3);
    /// The last integer is the layout.
    "upsampling3d_bp": UpsampleGradient .inputs(2) => |call| upsample_gradient(call, 3);

    /// The integers are those of `conv2d`, but the mode sets only the number of windows. t0: fill.
    "im2col": Im2col .ints(9) => |call| call.run(columns(call)?);
    /// The gradient of `im2col`, from x and dy, in the dtype of x.
    "im2col_bp": Col2im .inputs(2) .ints(9) => columns_gradient;
    /// The integers: strides, front, size and dilations, each down and across, and one that is not used.
    "col2im": Col2im .ints(9) => |call| {
        let [strides, front, size, dilations] = [0, 1, 2, 3].map(|group| list(call, 2, group));
        call.run(Col2im { size, strides, front, dilations, dtype: None })
    };
    /// i0: 1 for same padding. Four dilations and four strides, of which the middle two count, follow it or are inputs
    /// 2 and 3.
    "dilation2d": Dilation2d .inputs(2) .ints(1) => dilation;
}

pub fn expect_images(shape: &[usize], axes: usize) -> Result<()> {
    ensure!(shape.len() == axes + 2, Shape, "x must have rank {}, not shape {shape:?}", axes + 2);
    Ok(())
}

pub fn layout(channels_last: bool) -> ImageLayout {
    if channels_last { ImageLayout::ChannelsLast } else { ImageLayout::ChannelsFirst }
}

/// The integers come in groups of one for each axis: usually kernel sizes, strides, pads and dilations.
pub fn list(call: &Call<'_>, axes: usize, group: usize) -> Ints {
    call.ints[group * axes..][..axes].into()
}

/// The mode follows the four groups. Only mode 0 uses the pads.
pub fn padding(call: &Call<'_>, axes: usize) -> Result<(PaddingMode, Ints)> {
    match call.ints[4 * axes] {
        0 => Ok((PaddingMode::Loose, list(call, axes, 2))),
        1 => Ok((PaddingMode::Centred, [0].into())),
        2 => Ok((PaddingMode::Causal, [0].into())),
        mode => fail!(Argument, "padding mode {mode} is none of 0 (valid), 1 (same) and 2 (causal)"),
    }
}

fn pool(call: &Call<'_>, kind: PoolKind, axes: usize) -> Result<Pool> {
    expect_images(call.inputs[0].shape(), axes)?;
    let (kind, exponent) = match (kind, call.int_or(4 * axes + 1, 0)) {
        (Norm, exponent) => (Norm, exponent as f64),
        (Mean, 0) => (InnerMean, 1.0),
        (Mean, divisor @ (..0 | 2..)) => {
            fail!(Argument, "divisor {divisor} is neither 0 (without padding) nor 1 (with it)")
        }
        _ => (kind, 1.0),
    };
    let (padding_mode, padding) = padding(call, axes)?;
    Ok(Pool {
        kernel: list(call, axes, 0),
        strides: Some(list(call, axes, 1)),
        padding,
        dilations: list(call, axes, 3),
        padding_mode,
        layout: layout(call.int_or(4 * axes + 2, 0) != 0),
        kind,
        exponent,
    })
}

fn pool_gradient(call: &Call<'_>, kind: PoolKind, axes: usize) -> Result<Outlines> {
    let pool = pool(call, kind, axes)?;
    call.run(PoolGradient { kind: pool.kind, exponent: pool.exponent, ..PoolGradient::with(pool) })
}

fn upsample(call: &Call<'_>, axes: usize) -> Result<Outlines> {
    expect_images(call.inputs[0].shape(), axes)?;
    call.run(Upsample { factors: list(call, axes, 0), layout: layout(call.int_or(axes, 0) == 0) })
}

fn upsample_gradient(call: &Call<'_>, axes: usize) -> Result<Outlines> {
    expect_images(call.inputs[0].shape(), axes)?;
    call.run(UpsampleGradient { layout: layout(call.ints.last().is_none_or(|&flag| flag == 0)) })
}

fn columns(call: &Call<'_>) -> Result<Im2col> {
    let (padding_mode, padding) = padding(call, 2)?;
    let [kernel, strides, front, dilations] = [0, 1, 2, 3].map(|group| list(call, 2, group));
    Ok(Im2col { kernel, strides, padding, dilations, padding_mode, front: Some(front), fill: call.float_or(0, 0.0) })
}

fn columns_gradient(call: &Call<'_>) -> Result<Outlines> {
    let x = &call.inputs[0];
    expect_shape(&call.inputs[1], "dy", columns(call)?.shapes(&call.inputs[..1])?[0].shape())?;
    let [strides, front, dilations] = [1, 2, 3].map(|group| list(call, 2, group));
    let size = x.shape()[2..].iter().map(|&size| size as i64).collect();
    let op = Col2im { size, strides, front, dilations, dtype: Some(x.dtype()) };
    call.run_as(op, &call.inputs[1..2], |_| outline_like(x, x.dtype()))
}

fn dilation(call: &Call<'_>) -> Result<Outlines> {
    let steps = match call.inputs.len() {
        2 => call.ints[1..].to_vec(),
        _ => [call.input_list(2)?, call.input_list(3)?].concat(),
    };
    ensure!(steps.len() == 8, Argument, "{steps:?} is not four rates and four strides");
    let padding_mode = if call.ints[0] == 1 { PaddingMode::Same } else { PaddingMode::Explicit };
    call.run(Dilation2d {
        strides: steps[5..7].into(),
        padding: [0].into(),
        dilations: steps[1..3].into(),
        padding_mode,
    })
}
