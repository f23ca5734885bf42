//! `(x - mean(x)) / sqrt(variance(x) + epsilon) * gain + bias` over the last axes, as one op.

use std::sync::Arc;

use crate::error::Result;
use crate::graph::net::Node;
use crate::graph::{Id, Net};
use crate::ops::network::layer_norm::LayerNorm;
use crate::ops::reduce::Reduce;

pub fn recognised(net: &mut Net, node: &Node) -> Result<Option<Id>> {
    let y = node.outputs[0];
    if net.floating_map(node).is_none() {
        return Ok(None);
    }
    let found = standardised(net, y).or_else(|| distributed(net, y)).or_else(|| with_parameter(net, y));
    let Some(Norm { x, axes, epsilon, parameters }) = found.filter(|norm| net.len(norm.x) == net.len(y)) else {
        return Ok(None);
    };
    let (shape, mut inputs) = (net.shape(x), [Some(x), None, None]);
    for (input, parameter) in inputs[1..].iter_mut().zip(parameters) {
        *input = parameter.map(|parameter| net.reshape(parameter, &shape[shape.len() - axes..])).transpose()?;
    }
    let op = LayerNorm { epsilon, axis: (-(axes as i64)..0).collect(), channel_axis: None };
    Ok(Some(net.with_optional(Arc::new(op), &inputs)?[0]))
}

struct Norm {
    x: Id,
    /// How many of the last axes it spans.
    axes: usize,
    epsilon: f64,
    /// The gain and the bias.
    parameters: [Option<Id>; 2],
}

/// `x` and the number of last axes, where `id` is that `moment` of `x` with those axes kept.
fn moment(net: &Net, id: Id, moment: u8) -> Option<(Id, usize)> {
    let node = net.producer(net.unshaped(id))?;
    let op = node.typed::<Reduce>().filter(|op| op.reducer.moment == moment && !(moment == 2 && op.bias_corrected))?;
    let (x, count) = (node.inputs[0], op.axes.iter().count());
    let are_last = count > 0 && op.axes.iter().next() == Some(net.rank(x) - count);
    let is_kept = net.shape(id) == op.axes.reduce(&net.shape(x), true);
    (are_last && is_kept && net.dtype(id) == net.dtype(x)).then_some((x, count))
}

/// The same for `x - mean(x)`.
fn centred(net: &Net, id: Id) -> Option<(Id, usize)> {
    let [x, mean] = net.formula(id, "Subtract")?;
    moment(net, mean, 1).filter(|&(of, _)| of == x)
}

/// `variance(x) + epsilon`.
fn widened_variance(net: &Net, id: Id) -> Option<Norm> {
    let (variance, epsilon) = net.either(id, "Add", |variance, epsilon| Some((variance, net.number(epsilon)?)))?;
    let mean_square = || {
        let (squares, axes) = moment(net, variance, 1)?;
        let direct =
            || net.either(squares, "SquaredSubtract", |x, mean| moment(net, mean, 1).filter(|&(of, _)| of == x));
        net.formula(squares, "Square").and_then(|[id]| centred(net, id)).or_else(direct).filter(|found| found.1 == axes)
    };
    let (x, axes) = moment(net, variance, 2).or_else(mean_square)?;
    (epsilon > 0.0 && epsilon.is_finite()).then_some(Norm { x, axes, epsilon, parameters: [None; 2] })
}

fn inverse_deviation(net: &Net, id: Id) -> Option<Norm> {
    net.formula(id, "RSqrt").and_then(|[sum]| widened_variance(net, sum))
}

fn standardised(net: &Net, y: Id) -> Option<Norm> {
    let agreeing = |top: Id, norm: Norm| (centred(net, top)? == (norm.x, norm.axes)).then_some(norm);
    let divided = || {
        let [top, deviation] = net.formula(y, "Divide")?;
        agreeing(top, net.formula(deviation, "Sqrt").and_then(|[sum]| widened_variance(net, sum))?)
    };
    net.either(y, "Multiply", |top, factor| agreeing(top, inverse_deviation(net, factor)?)).or_else(divided)
}

/// Whether `id` has a value for each element of a slice, and the same for all slices.
fn is_parameter(net: &Net, id: Id, norm: &Norm) -> bool {
    let (shape, own) = (net.shape(norm.x), net.shape(id));
    let slice = &shape[shape.len() - norm.axes..];
    own.ends_with(slice) && net.len(id) == slice.iter().product::<usize>()
}

/// TensorFlow's `x * factor + (bias - mean * factor)`, where `factor` is `gain / deviation`.
fn distributed(net: &Net, y: Id) -> Option<Norm> {
    net.either(y, "Add", |scaled, shift| {
        let [bias, product] = net.formula(shift, "Subtract")?;
        net.either(scaled, "Multiply", |x, factor| {
            let (norm, gain) =
                net.either(factor, "Multiply", |inverse, gain| Some((inverse_deviation(net, inverse)?, gain)))?;
            let mean =
                net.either(product, "Multiply", |mean, other| moment(net, mean, 1).filter(|_| other == factor))?;
            let fits =
                x == norm.x && mean == (x, norm.axes) && [gain, bias].iter().all(|&id| is_parameter(net, id, &norm));
            fits.then_some(Norm { parameters: [Some(gain), Some(bias)], ..norm })
        })
    })
}

/// A layer norm times a gain, or plus a bias.
fn with_parameter(net: &Net, y: Id) -> Option<Norm> {
    let extended = |place: usize, inner: Id, parameter: Id| {
        let node = net.producer(inner).filter(|node| net.uses(inner) == 1 && node.inputs.len() <= 1 + place)?;
        let op = node.typed::<LayerNorm>().filter(|op| op.channel_axis.is_none())?;
        let (x, axes) = (node.inputs[0], op.axis.len());
        let rank = net.rank(x) as i64;
        let are_last = op.axis.iter().map(|axis| axis.rem_euclid(rank.max(1))).eq(rank - axes as i64..rank);
        let mut norm = Norm { x, axes, epsilon: op.epsilon, parameters: [node.inputs.get(1).copied(), None] };
        norm.parameters[place] = Some(parameter);
        (are_last && axes > 0 && norm.parameters.iter().flatten().all(|&id| is_parameter(net, id, &norm)))
            .then_some(norm)
    };
    net.either(y, "Multiply", |inner, gain| extended(0, inner, gain))
        .or_else(|| net.either(y, "Add", |inner, bias| extended(1, inner, bias)))
}
