//! The layers that treat each example, step or pixel alone.

use super::activations::Activation;
use super::config::Config;
use super::layer::{self, Layer, Parameters, Signal, biased, layer, plain};
use crate::dtype::DType;
use crate::error::{Result, ensure};
use crate::graph::Term;
use crate::layout::{self, Order};
use crate::ops::elementwise::activation::LeakyRELU;
use crate::ops::elementwise::arithmetic::Square;
use crate::ops::elementwise::transcendental::Exp;
use crate::ops::index::gather::Take;
use crate::ops::network::batch_norm::BatchNorm;
use crate::ops::network::layer_norm::LayerNorm;

pub fn of(kind: &str, config: Config<'_>, parameters: &mut Parameters) -> Result<Option<Layer>> {
    Ok(Some(match kind {
        "DenseLayer" | "OutputLayer" | "CenterLossOutputLayer" | "AutoEncoder" | "RnnOutputLayer" => {
            dense(kind, config, parameters)?
        }
        "EmbeddingLayer" | "EmbeddingSequenceLayer" => embedding(kind == "EmbeddingSequenceLayer", config, parameters)?,
        "BatchNormalization" => batch_norm(config, parameters)?,
        "FrozenLayer" => layer::of(config.get("layer")?, parameters)?,
        "FrozenLayerWithBackprop" => layer::of(config.get("underlying")?, parameters)?,
        "DropoutLayer" => layer(|signal| if signal.x.rank() == 2 { masked(signal, signal.x) } else { Ok(signal) }),
        "MaskLayer" => layer(|signal| masked(signal, signal.x)),
        "ActivationLayer" => {
            let activation = Activation::of(config)?;
            plain(move |x| activation.apply(x))
        }
        "LossLayer" => {
            let activation = Activation::of(config)?;
            layer(move |signal| masked(signal, activation.apply(signal.x)?))
        }
        "RnnLossLayer" | "CnnLossLayer" | "Cnn3DLossLayer" => {
            let (activation, axis) = (Activation::of(config)?, config.channel_axis());
            layer(move |signal| Ok(Signal { x: activation.along(signal.x, axis)?, mask: None, ..signal }))
        }
        "ElementWiseMultiplicationLayer" => {
            let (activation, weights) = (Activation::of(config)?, parameters.vector(config.size("nin")?)?);
            let bias = Some(parameters.vector(config.size("nout")?)?);
            layer(move |signal| {
                let [x, weights] = signal.beside(&weights)?;
                masked(signal, activation.apply(biased((x * weights)?, &bias, 1)?)?)
            })
        }
        "PReLULayer" => {
            let mut shape = layout::sizes(&config.ints("inputShape")?)?;
            for axis in config.optional("sharedAxes").map_or(Ok(Default::default()), |_| config.ints("sharedAxes"))? {
                ensure!((1..=shape.len() as i64).contains(&axis), Format, "axis {axis} cannot be shared");
                shape[axis as usize - 1] = 1;
            }
            let slopes = parameters.take(&shape, Order::F)?;
            plain(move |x| x.zip(&LeakyRELU::FORMULA, x.scope.constant(&slopes)?))
        }
        _ => return Ok(None),
    }))
}

/// `y` times the layer's mask: one for each example, for each step of channels-first series, or for each element.
fn masked<'a>(signal: Signal<'a>, y: Term<'a>) -> Result<Signal<'a>> {
    let Some(mask) = signal.own_mask() else { return Ok(signal.with(y)) };
    let mask = if y.rank() == 3 { mask.expand(1)? } else { mask };
    Ok(signal.with((y * mask.broadcast(&y.shape())?)?))
}

fn dense(kind: &str, config: Config<'_>, parameters: &mut Parameters) -> Result<Layer> {
    let (inputs, units, activation) = (config.size("nin")?, config.size("nout")?, Activation::of(config)?);
    let (weights, bias) = (parameters.take(&[inputs, units], Order::F)?, parameters.bias(config, units)?);
    let gain = config.flag("hasLayerNorm").then(|| parameters.vector(units)).transpose()?;
    match kind {
        "CenterLossOutputLayer" => drop(parameters.skip(&[inputs, units], Order::C)?),
        "AutoEncoder" => drop(parameters.skip(&[inputs], Order::C)?),
        _ => {}
    }
    let (is_series, heeds_mask, axis) = (kind == "RnnOutputLayer", kind != "AutoEncoder", config.channel_axis());
    Ok(layer(move |signal| {
        let [x, weights] = signal.beside(&weights)?;
        let x = if is_series { x.sizes::<3>().and_then(|_| x.move_axis(axis, -1)) } else { x.sizes::<2>().map(|_| x) }?;
        let mut y = x.matmul(weights)?;
        if let Some(gain) = &gain {
            y = y.op(LayerNorm::default(), &[Some(x.scope.constant(gain)?)])?;
        }
        let y = activation.apply(biased(y, &bias, -1)?)?;
        match is_series {
            true => Ok(Signal { x: y.move_axis(-1, axis)?, mask: None, ..signal }),
            false if heeds_mask => masked(signal, y),
            false => Ok(signal.with(y)),
        }
    }))
}

fn embedding(is_series: bool, config: Config<'_>, parameters: &mut Parameters) -> Result<Layer> {
    let (units, activation, axis) = (config.size("nout")?, Activation::of(config)?, config.channel_axis());
    let table = parameters.skip(&[config.size("nin")?, units], Order::F)?;
    let (table, bias) = (parameters.copy(&table, Order::C)?, parameters.bias(config, units)?);
    Ok(layer(move |signal| {
        let x = signal.x;
        let indices = if is_series { x.matrix(1)? } else { x.flat()? }.cast(DType::I64)?;
        let rows = x.scope.constant(&table)?.op(Take { axis: Some(0), from_end: false }, &[Some(indices)])?;
        let y = biased(rows, &bias, -1)?;
        if !is_series {
            return masked(signal, activation.apply(y)?);
        }
        let y = activation.apply(y.move_axis(-1, axis)?)?;
        Ok(signal.with(signal.own_mask().map_or(Ok(y), |mask| y * mask.expand(axis)?)?))
    }))
}

fn batch_norm(config: Config<'_>, parameters: &mut Parameters) -> Result<Layer> {
    let (units, epsilon, axis) = (config.size("nout")?, config.number("eps")?, config.channel_axis());
    let mut learned = || (!config.flag("lockGammaBeta")).then(|| parameters.vector(units)).transpose();
    let (gain, bias) = (learned()?, learned()?);
    let (mean, spread, is_logarithm) = (parameters.vector(units)?, parameters.vector(units)?, config.flag("useLogStd"));
    // DL4J applies neither of a locked pair unless both differ from their defaults.
    let locked = Some([config.number("gamma")?, config.number("beta")?])
        .filter(|&[g, b]| gain.is_none() && g != 1.0 && b != 0.0);
    Ok(layer(move |signal| {
        let ([x, mean], scope) = (signal.beside(&mean)?, signal.x.scope);
        let mut variance = scope.constant(&spread)?;
        if is_logarithm {
            let deviation = (variance.cast(DType::F64)? * std::f64::consts::LN_10)?.map(&Exp::FORMULA)?;
            variance = deviation.map(&Square::FORMULA)?.cast(x.dtype())?;
        }
        let [gain, bias] = [&gain, &bias].map(|given| given.as_ref().map(|given| scope.constant(given)).transpose());
        let y = x.op(BatchNorm { epsilon, axis: [axis].into() }, &[Some(mean), Some(variance), gain?, bias?])?;
        Ok(signal.with(locked.map_or(Ok(y), |[gain, bias]| (y * gain)? + bias)?))
    }))
}
