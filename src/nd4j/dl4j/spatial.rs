//! The layers of series, images and volumes.

use super::activations::Activation;
use super::config::Config;
use super::layer::{Layer, Parameters, Signal, biased, layer, plain};
use crate::error::{Result, ensure, error, fail};
use crate::graph::Term;
use crate::layout::{self, Dims, Order};
use crate::ops::Ints;
use crate::ops::activation::softmax::Softmax;
use crate::ops::elementwise::activation::Sigmoid;
use crate::ops::elementwise::arithmetic::{Abs, Pow};
use crate::ops::elementwise::comparison::NotEqualTo;
use crate::ops::elementwise::transcendental::Exp;
use crate::ops::network::response_norm::ResponseNorm;
use crate::ops::network::spatial::columns::Im2col;
use crate::ops::network::spatial::convolution::{Conv, ConvTranspose, DepthwiseConv};
use crate::ops::network::spatial::filter::WeightLayout;
use crate::ops::network::spatial::geometry::{ImageLayout, PaddingMode};
use crate::ops::network::spatial::pooling::{Pool, PoolKind};
use crate::ops::network::spatial::upsampling::Upsample;
use crate::ops::reduction::{MEAN, NAN_MAX, SUM};
use crate::ops::shape::blocks::{SpaceToBatch, SpaceToDepth};

pub fn of(kind: &str, config: Config<'_>, parameters: &mut Parameters) -> Result<Option<Layer>> {
    let axes = if kind.contains("1D") {
        1
    } else if kind.contains("3D") {
        3
    } else {
        2
    };
    let (axis, layout) = (config.channel_axis(), image_layout(config));
    Ok(Some(match kind {
        "ConvolutionLayer"
        | "Convolution2D"
        | "Convolution1DLayer"
        | "Convolution1D"
        | "Convolution3D"
        | "Deconvolution2D"
        | "Deconvolution3D"
        | "DepthwiseConvolution2D"
        | "SeparableConvolution2D" => convolution(kind, axes, config, parameters)?,
        "SubsamplingLayer" | "Pooling2D" | "Subsampling1DLayer" | "Pooling1D" | "Subsampling3DLayer" => {
            pooling(axes, config)?
        }
        "LocallyConnected1D" | "LocallyConnected2D" => locally_connected(axes, config, parameters)?,
        "GlobalPoolingLayer" => global_pooling(config)?,
        "Yolo2OutputLayer" => yolo(config)?,
        "Upsampling1D" | "Upsampling2D" | "Upsampling3D" => {
            let op = Upsample { factors: list(config, "size", axes)?, layout };
            plain(move |x| x.op(op.clone(), &[]))
        }
        "ZeroPadding1DLayer" | "ZeroPaddingLayer" | "ZeroPadding3DLayer" | "Cropping1D" | "Cropping2D"
        | "Cropping3D" => {
            let (key, sign) = if kind.starts_with("Zero") { ("padding", 1) } else { ("cropping", -1) };
            let widths: Vec<_> =
                config.first(key, 2 * axes)?.chunks(2).map(|pair| [sign * pair[0], sign * pair[1]]).collect();
            plain(move |x| x.pad(if axis == 1 { 2 } else { 1 }, &widths, 0.0))
        }
        "SpaceToDepthLayer" => {
            let op = SpaceToDepth { block: config.int("blockSize")?, channels_last: axis != 1, inverse: false };
            plain(move |x| x.op(op.clone(), &[]))
        }
        "SpaceToBatchLayer" => {
            let op = SpaceToBatch {
                blocks: list(config, "blocks", 2)?,
                margins: list(config, "padding", 4)?,
                inverse: false,
            };
            plain(move |x| x.move_axis(axis, -1)?.op(op.clone(), &[])?.move_axis(-1, axis))
        }
        "LocalResponseNormalization" => {
            let [size, bias, alpha, beta] = ["n", "k", "alpha", "beta"].map(|key| config.number(key));
            let op = ResponseNorm { radius: size? as usize / 2, bias: bias?, alpha: alpha?, beta: beta? };
            plain(move |x| x.move_axis(axis, -1)?.op(op.clone(), &[])?.move_axis(-1, axis))
        }
        _ => return Ok(None),
    }))
}

fn list(config: Config<'_>, key: &str, count: usize) -> Result<Ints> {
    Ok(config.first(key, count)?.into_iter().collect())
}

fn image_layout(config: Config<'_>) -> ImageLayout {
    if config.channels_last() { ImageLayout::ChannelsLast } else { ImageLayout::ChannelsFirst }
}

/// The pooling with a layer's windows.
fn windows(config: Config<'_>, axes: usize) -> Result<Pool> {
    let (padding_mode, padding) = match config.word("convolutionMode")? {
        "Same" => (PaddingMode::Centred, [0].into()),
        "Causal" => (PaddingMode::Causal, [0].into()),
        _ => (PaddingMode::Explicit, list(config, "padding", axes)?),
    };
    let (kernel, strides, dilations) =
        (list(config, "kernelSize", axes)?, list(config, "stride", axes)?, list(config, "dilation", axes)?);
    Ok(Pool {
        kernel,
        strides: Some(strides),
        padding,
        dilations,
        padding_mode,
        layout: image_layout(config),
        ..Pool::default()
    })
}

/// `y`, and a mask that keeps each window that held a kept place.
fn slid<'a>(signal: Signal<'a>, y: Term<'a>, windows: &Pool) -> Result<Signal<'a>> {
    let reduced = |mask: Term<'a>| {
        let pool = Pool { kind: PoolKind::Max, layout: ImageLayout::ChannelsFirst, ..windows.clone() };
        match (y.rank(), &mask.shape()[..]) {
            (3, [_, _]) => mask.expand(1)?.op(pool, &[])?.pick(1, 0),
            (4, &[images, channels, height, width]) if height * width > 1 => {
                let spatial = if windows.layout == ImageLayout::ChannelsLast { 1 } else { 2 };
                let [all_rows, all_columns] = [0, 1].map(|axis| signal.x.shape()[spatial + axis]);
                let mut whole = mask.broadcast(&[images, channels, all_rows, all_columns])?.op(pool, &[])?;
                for (axis, _) in (2..).zip([height, width]).filter(|&(_, size)| size == 1) {
                    whole = whole.reduce(NAN_MAX, &[axis], true)?;
                }
                Ok(whole)
            }
            _ => Ok(mask),
        }
    };
    Ok(Signal { x: y, mask: signal.mask.map(reduced).transpose()?, ..signal })
}

fn convolution(kind: &str, axes: usize, config: Config<'_>, parameters: &mut Parameters) -> Result<Layer> {
    let (channels, filters, activation) = (config.size("nin")?, config.size("nout")?, Activation::of(config)?);
    let windows = windows(config, axes)?;
    let Pool { padding, dilations, padding_mode, layout, .. } = windows.clone();
    let mut op = Conv {
        strides: windows.strides.clone().unwrap_or_default(),
        padding,
        dilations,
        padding_mode,
        layout,
        ..Conv::default()
    };
    let (kernel, bias) = (layout::sizes(&windows.kernel)?, parameters.bias(config, filters)?);
    let multiplier = || config.size("depthMultiplier");
    let (pair, is_leading) = match kind {
        "Deconvolution2D" => ([channels, filters], true),
        "Deconvolution3D" => ([filters, channels], false),
        "DepthwiseConvolution2D" => ([channels, multiplier()?], false),
        "Convolution1DLayer" | "Convolution1D" => ([channels, filters], false),
        "SeparableConvolution2D" => ([multiplier()?, channels], true),
        _ => ([filters, channels], true),
    };
    op.weight_layout = if is_leading { WeightLayout::OutInSpatial } else { WeightLayout::SpatialInOut };
    let weights =
        parameters.take(&if is_leading { [&pair, &kernel[..]] } else { [&kernel[..], &pair] }.concat(), Order::C)?;
    let (is_transposed, is_separable) = (kind.starts_with("Deconv"), kind.starts_with("Separable"));
    let pointwise =
        is_separable.then(|| parameters.take(&[filters, channels * pair[0], 1, 1], Order::C)).transpose()?;
    let is_depthwise = kind.starts_with("Depthwise");
    Ok(layer(move |signal| {
        let ([x, weights], scope) = (signal.beside(&weights)?, signal.x.scope);
        let bias = bias.as_ref().map(|bias| scope.constant(bias)).transpose()?;
        let y = match &pointwise {
            Some(pointwise) => {
                let mixed = x.op(DepthwiseConv::with(op.clone()), &[Some(weights)])?;
                mixed.op(Conv { layout, ..Conv::default() }, &[Some(scope.constant(pointwise)?), bias])?
            }
            None if is_transposed => {
                return Ok(
                    signal.with(activation.apply(x.op(ConvTranspose::with(op.clone()), &[Some(weights), bias])?)?)
                );
            }
            None if is_depthwise => x.op(DepthwiseConv::with(op.clone()), &[Some(weights), bias])?,
            None => x.op(op.clone(), &[Some(weights), bias])?,
        };
        slid(signal, activation.apply(y)?, &windows)
    }))
}

fn pooling(axes: usize, config: Config<'_>) -> Result<Layer> {
    let mut op = windows(config, axes)?;
    op.kind = match config.word("poolingType")? {
        "MAX" => PoolKind::NanMax,
        "AVG" if config.flag("avgPoolIncludePadInDivisor") => PoolKind::Mean,
        "AVG" => PoolKind::InnerMean,
        "PNORM" => PoolKind::Norm,
        other => fail!(Unsupported, "pooling of kind {other} is not supported"),
    };
    if op.kind == PoolKind::Norm {
        op.exponent = config.number("pnorm")?;
    }
    Ok(layer(move |signal| slid(signal, signal.x.op(op.clone(), &[])?, &op)))
}

fn global_pooling(config: Config<'_>) -> Result<Layer> {
    let (kind, exponent) = (config.word("poolingType")?.to_owned(), config.number("pnorm")?);
    ensure!(["MAX", "AVG", "SUM", "PNORM"].contains(&&*kind), Unsupported, "pooling of kind {kind} is not supported");
    let given = config.optional("poolingDimensions").map(|_| config.ints("poolingDimensions")).transpose()?;
    let collapses = config.flag("collapseDimensions");
    Ok(layer(move |signal| {
        let (mut x, mask) = (signal.x, signal.own_mask());
        let axes = given.clone().filter(|_| mask.is_none()).unwrap_or_else(|| (2..x.rank() as i64).collect());
        let mask = mask
            .map(|mask| if x.rank() == 3 { mask.expand(1) } else { Ok(mask) }?.broadcast(&x.shape()))
            .transpose()?;
        if let Some(mask) = mask {
            x = if kind == "MAX" { x.when(mask.zip(&NotEqualTo::FORMULA, 0.0)?, f64::NEG_INFINITY) } else { x * mask }?;
        }
        let y = match (&*kind, mask) {
            ("MAX", _) => x.reduce(NAN_MAX, &axes, false),
            ("SUM", _) => x.reduce(SUM, &axes, false),
            ("AVG", None) => x.reduce(MEAN, &axes, false),
            ("AVG", Some(mask)) => x.reduce(SUM, &axes, false)? / mask.reduce(SUM, &axes, false)?,
            _ => x
                .map(&Abs::FORMULA)?
                .zip(&Pow::FORMULA, exponent)?
                .reduce(SUM, &axes, false)?
                .zip(&Pow::FORMULA, 1.0 / exponent),
        }?;
        let kept: Dims = y.shape().into_iter().chain(std::iter::repeat(1)).take(x.rank()).collect();
        Ok(Signal { x: if collapses { y } else { y.reshape(&kept)? }, mask: None, ..signal })
    }))
}

fn locally_connected(axes: usize, config: Config<'_>, parameters: &mut Parameters) -> Result<Layer> {
    let pair = |key: &str, filler: i64| {
        config.first(key, axes).map(|sizes| [sizes[0], sizes.get(1).copied().unwrap_or(filler)])
    };
    let (before, output) = (pair("padding", 0)?, layout::sizes(&pair("outputSize", 1)?)?);
    let after =
        if config.word("cm")? == "Same" { pair(if axes == 1 { "paddingR" } else { "paddingBr" }, 0)? } else { before };
    let op = Im2col { kernel: pair("kernel", 1)?.into(), strides: pair("stride", 1)?.into(), ..Im2col::default() };
    let (features, units, places) = (config.size("featureDim")?, config.size("nout")?, output[0] * output[1]);
    let weights = parameters.take(&[places, features, units], Order::C)?;
    let (bias, activation, axis) = (parameters.bias(config, units)?, Activation::of(config)?, config.channel_axis());
    Ok(layer(move |signal| {
        let [x, weights] = signal.beside(&weights)?;
        let (x, images) = (if axes == 1 { x.expand(-1)? } else { x.move_axis(axis, 1)? }, x.size(0)?);
        let patches = x.pad(2, &[[before[0], after[0]], [before[1], after[1]]], 0.0)?.op(op.clone(), &[])?;
        // DL4J lists the patches by columns, but their results by rows, and saved models were trained with that.
        let patches = patches.narrow(4, 0, output[0])?.narrow(5, 0, output[1])?.permute(&[5, 4, 0, 1, 2, 3])?;
        let y = patches.reshape(&[places, images, features])?.matmul(weights)?;
        let y = y.reshape(&[&output[..axes], &[images, units]].concat())?.move_axis(-2, 0)?;
        Ok(signal.with(activation.apply(biased(y, &bias, -1)?.move_axis(-1, axis)?)?))
    }))
}

/// For each box: its centre, its size as a multiple of its prior, its confidence, and its classes.
fn yolo(config: Config<'_>) -> Result<Layer> {
    let number = |value: Config<'_>| value.0.as_f64().ok_or_else(|| error!(Format, "a prior is no number"));
    let priors = config.get("boundingBoxes")?.get("data")?.list()?.map(number).collect::<Result<Vec<_>>>()?;
    let (boxes, axis) = (priors.len() / 2, config.channel_axis());
    Ok(plain(move |x| {
        let [images, height, width, channels] = x.move_axis(axis, -1)?.sizes()?;
        let each = channels.checked_div(boxes).unwrap_or(0);
        let all = x.move_axis(axis, -1)?.reshape(&[images, height, width, boxes, each])?;
        let parts = [
            all.narrow(-1, 0, 2)?.map(&Sigmoid::FORMULA)?,
            (all.narrow(-1, 2, 2)?.map(&Exp::FORMULA)? * x.scope.table(&[boxes, 2], |index| priors[index])?)?,
            all.narrow(-1, 4, 1)?.map(&Sigmoid::FORMULA)?,
            all.narrow(-1, 5, each.saturating_sub(5))?.op(Softmax::default(), &[])?,
        ];
        x.scope.concat(&parts, -1)?.reshape(&[images, height, width, channels])?.move_axis(-1, axis)
    }))
}
