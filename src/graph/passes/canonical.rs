//! One spelling for each formula, so that later passes have fewer to know: composite ops become their parts.

use std::sync::Arc;

use crate::dtype::DType;
use crate::error::Result;
use crate::graph::net::{Ids, Node};
use crate::graph::{Id, Net};
use crate::layout::{Axes, Dims, resolve_axis};
use crate::ops::activation::affine::{BiasAdd, Dense};
use crate::ops::activation::rectifiers::{Elu, Gelu, GeluForm, LeakyRelu, Prelu};
use crate::ops::elementwise::activation::{ELU, ExactGELU, LeakyRELU, RELU, SigmoidGELU, TanhGELU};
use crate::ops::elementwise::arithmetic::{Add, Cube, Divide, Multiply, RSqrt, Reciprocal, Sqrt, Square, Subtract};
use crate::ops::index::gather::Take;
use crate::ops::inputs::is_absent;
use crate::ops::linalg::product::Matmul;
use crate::ops::network::batch_norm::BatchNorm;
use crate::ops::network::spatial::convolution::{Conv, Conv2d, DepthwiseConv, SeparableConv};
use crate::ops::pointwise::map::Map;

pub fn simplified(net: &mut Net, node: &Node) -> Result<Option<Id>> {
    let (inputs, x) = (&node.inputs, node.inputs[0]);
    if let Some(map) = node.typed::<Map>().filter(|map| map.dtype.is_float()) {
        return formula(net, map, inputs, node.outputs[0]);
    }
    if let (Some(&Take { axis: Some(axis), from_end }), Some(index)) =
        (node.typed(), inputs.get(1).and_then(|&id| net.number(id)))
    {
        let axis = resolve_axis(axis, net.rank(x))?;
        let size = net.shape(x)[axis] as f64;
        let index = if from_end && index < 0.0 { index + size } else { index };
        return (0.0..size).contains(&index).then(|| net.narrow(x, axis, index as usize, 1)).transpose();
    }
    let given: Vec<_> =
        inputs.iter().map(|&id| net.seen(id, 0).is_ok_and(|seen| !is_absent(&seen)).then_some(id)).collect();
    if given.iter().flatten().chain(&node.outputs).any(|&id| net.dtype(id) != DType::F32) {
        return Ok(None);
    }
    let optional = |index: usize| given.get(index).copied().flatten();
    let new = if let Some(&BiasAdd { axis }) = node.typed() {
        let bias = net.along(inputs[1], axis, net.rank(x))?;
        net.map(&Add::FORMULA, &[x, bias])?
    } else if let Some(&Dense { transposed, floor }) = node.typed() {
        let weights = if transposed { net.permute(inputs[1], &[1, 0])? } else { inputs[1] };
        let (product, bias) = (net.matmul(x, weights)?, net.along(inputs[2], 1, 2)?);
        let sum = net.map(&Add::FORMULA, &[product, bias])?;
        floor.map_or(Ok(sum), |floor| net.map_by(&RELU::FORMULA, sum, floor))?
    } else if let Some(Gelu { form }) = node.typed() {
        let formula = match form {
            GeluForm::Exact => &ExactGELU::FORMULA,
            GeluForm::Tanh => &TanhGELU::FORMULA,
            GeluForm::Sigmoid => &SigmoidGELU::FORMULA,
        };
        net.map(formula, &[x])?
    } else if let Some(&LeakyRelu { slope }) = node.typed() {
        net.map_by(&LeakyRELU::FORMULA, x, slope)?
    } else if let Some(&Elu { alpha }) = node.typed() {
        net.map_by(&ELU::FORMULA, x, alpha)?
    } else if node.typed::<Prelu>().is_some() {
        net.map(&LeakyRELU::FORMULA, inputs)?
    } else if let Some(norm) =
        node.typed::<BatchNorm>().filter(|_| inputs[1..].iter().all(|&id| net.as_constant(id).is_some()))
    {
        batch_norm(net, norm, [x, inputs[1], inputs[2]], [optional(3), optional(4)])?
    } else if let Some(matmul) = node.typed::<Matmul>() {
        return plain_product(net, matmul, [x, inputs[1]]);
    } else if let Some(op) = node.typed::<Conv2d>() {
        net.op(op.plain(), inputs)?
    } else if let Some(op) = node.typed::<SeparableConv>() {
        let mixed = net.op(DepthwiseConv::with(op.plain()), &inputs[..2])?;
        let pointwise = Conv { layout: op.layout, weight_layout: op.weight_layout, ..Conv::default() };
        net.with_optional(Arc::new(pointwise), &[Some(mixed), Some(inputs[2]), optional(3)])?[0]
    } else {
        return Ok(None);
    };
    Ok(Some(new))
}

fn formula(net: &mut Net, map: &Map, inputs: &[Id], output: Id) -> Result<Option<Id>> {
    let is_foreign = |net: &Net, id: Id| net.dtype(id) != map.dtype && net.as_constant(id).is_some();
    let converted = |&id: &Id| if is_foreign(net, id) { net.cast(id, map.dtype) } else { Ok(id) };
    let converted = inputs.iter().map(converted).collect::<Result<Ids>>()?;
    if converted.iter().any(|&id| net.dtype(id) != map.dtype) {
        return Ok(None);
    }
    let (x, number) = (converted[0], converted.get(1).and_then(|&id| net.number(id)));
    let root = |id: Id| net.formula::<1>(id, "Sqrt");
    let (formula, operands): (_, &[Id]) = match (map.formula.name, &converted[..], number) {
        ("Identity", ..) | ("Multiply" | "Divide" | "Pow", _, Some(1.0)) if net.len(x) == net.len(output) => {
            return Ok(Some(x));
        }
        ("Pow", _, Some(2.0)) => (&Square::FORMULA, &[x]),
        ("Pow", _, Some(3.0)) => (&Cube::FORMULA, &[x]),
        ("Pow", _, Some(0.5)) => (&Sqrt::FORMULA, &[x]),
        ("Pow", _, Some(-0.5)) => (&RSqrt::FORMULA, &[x]),
        ("Pow", _, Some(-1.0)) => (&Reciprocal::FORMULA, &[x]),
        ("Multiply", &[x, y], _) if x == y => (&Square::FORMULA, &[x]),
        ("Reciprocal", ..) | ("ReverseDivide", _, Some(1.0)) if root(x).is_some() => {
            (&RSqrt::FORMULA, &root(x).unwrap_or([x]))
        }
        ("Divide", &[x, y], _) if net.number(x) == Some(1.0) && root(y).is_some() => {
            (&RSqrt::FORMULA, &root(y).unwrap_or([y]))
        }
        ("ReverseSubtract", &[x, y], _) => (&Subtract::FORMULA, &[y, x]),
        ("ReverseDivide", &[x, y], _) => (&Divide::FORMULA, &[y, x]),
        _ if converted[..] == *inputs => return Ok(None),
        _ => return net.op(*map, &converted).map(Some),
    };
    net.map(formula, operands).map(Some)
}

/// `(x - mean) * factor + bias`, with a constant factor.
fn batch_norm(
    net: &mut Net,
    norm: &BatchNorm,
    [x, mean, variance]: [Id; 3],
    [gain, bias]: [Option<Id>; 2],
) -> Result<Id> {
    let shape: Dims = Axes::chosen(Some(&norm.axis), net.rank(x))?.others().reduce(&net.shape(x), true);
    let variance = net.cast(variance, DType::F64)?;
    let variance = net.map_by(&Add::FORMULA, variance, norm.epsilon)?;
    let mut factor = net.map(&RSqrt::FORMULA, &[variance]).and_then(|factor| net.reshape(factor, &shape))?;
    if let Some(gain) = gain {
        factor = net.reshape(gain, &shape).and_then(|gain| net.map(&Multiply::FORMULA, &[factor, gain]))?;
    }
    let (mean, factor) = (net.reshape(mean, &shape)?, net.cast(factor, DType::F32)?);
    let centred = net.map(&Subtract::FORMULA, &[x, mean])?;
    let scaled = net.map(&Multiply::FORMULA, &[centred, factor])?;
    bias.map_or(Ok(scaled), |bias| net.reshape(bias, &shape).and_then(|bias| net.map(&Add::FORMULA, &[scaled, bias])))
}

/// The product without options.
fn plain_product(net: &mut Net, op: &Matmul, [x, y]: [Id; 2]) -> Result<Option<Id>> {
    let is_plain = !(op.transpose_x1 || op.transpose_x2 || op.transpose_result) && op.alpha == 1.0;
    if is_plain || op.beta != 0.0 || op.alpha == 0.0 || net.rank(x).min(net.rank(y)) < 2 {
        return Ok(None);
    }
    let mut flipped = |id: Id, flips: bool| if flips { net.move_axis(id, -1, -2) } else { Ok(id) };
    let [x, y] = match op.transpose_result {
        true => [flipped(y, !op.transpose_x2)?, flipped(x, !op.transpose_x1)?],
        false => [flipped(x, op.transpose_x1)?, flipped(y, op.transpose_x2)?],
    };
    let product = net.matmul(x, y)?;
    if op.alpha == 1.0 { Ok(Some(product)) } else { net.map_by(&Multiply::FORMULA, product, op.alpha).map(Some) }
}
