//! Puts what follows a product into its epilogue: a scale and a bias for each filter, and so a batch norm; a residual;
//! a rectifier or other bounds; and any function of the result alone.

use super::chains::{chain_of, link};
use crate::error::Result;
use crate::graph::fused::{Fused, Product};
use crate::graph::net::{Node, Op};
use crate::graph::view::View;
use crate::graph::{Id, Net};
use crate::math::Cast;
use crate::ops::inputs::is_absent;
use crate::ops::pointwise::map::Clip;

pub fn absorbed(net: &mut Net, node: &Node) -> Result<Option<Id>> {
    let shape = net.shape(node.outputs[0]);
    for (place, &input) in node.inputs.iter().enumerate() {
        let Some((mut product, Node { mut inputs, label, .. })) = net.sole_product(input) else { continue };
        let is_linear = product.clamp.is_none() && product.after.is_none();
        let other = node.inputs.get(place ^ 1).copied();
        let is_absorbed = match net.floating_map(node).map(|map| map.formula.name) {
            _ if matches!(node.op, Op::View(View::Reshape)) => {
                product.from_last == 0 && inputs.len() == 1 && shape.last() == Some(&product.geometry.filters)
            }
            _ if shape != net.shape(input) || product.after.is_some() => false,
            Some(name @ ("Add" | "Subtract" | "Multiply" | "Divide")) if is_linear => {
                let values = other.and_then(|other| net.per_index(other, &shape, shape.len() - 1 - product.from_last));
                match (values, other) {
                    (Some(values), _) if inputs.len() == 1 || name == "Add" => {
                        affine(&mut product, name, place, &values)
                    }
                    (None, Some(residual)) if name == "Add" && inputs.len() == 1 && net.shape(residual) == shape => {
                        inputs.push(residual);
                        true
                    }
                    _ => false,
                }
            }
            _ => bounds(net, node).filter(|_| place == 0).is_some_and(|bounds| clamp(&mut product, bounds)),
        };
        if is_absorbed {
            net.label = label;
            return net.fuse(Fused::Product(product), &inputs, &shape).map(Some);
        }
    }
    Ok(None)
}

/// Applies the formula called `name` of the result, which is its input number `place`, and of `values`.
fn affine(product: &mut Product, name: &str, place: usize, values: &[f64]) -> bool {
    for ((scale, bias), &value) in product.scale.iter_mut().zip(&mut product.bias).zip(values) {
        (*scale, *bias) = match (name, place) {
            ("Add", _) => (*scale, *bias + value),
            ("Subtract", 0) => (*scale, *bias - value),
            ("Subtract", _) => (-*scale, value - *bias),
            ("Multiply", _) => (*scale * value, *bias * value),
            (_, 0) => (*scale / value, *bias / value),
            _ => return false,
        };
    }
    product.scale.iter().chain(&product.bias).all(|&value| (value as f32).is_finite())
}

/// The bounds that `node` brings its first input within, letting a NaN pass.
fn bounds(net: &Net, node: &Node) -> Option<[f64; 2]> {
    let number = |place: usize| net.number(*node.inputs.get(place)?);
    if node.typed::<Clip>().is_some() && net.is_single(node.outputs[0]) {
        let is_left_out =
            |place: usize| node.inputs.get(place).is_none_or(|&id| net.seen(id, 0).is_ok_and(|seen| is_absent(&seen)));
        let bound = |place: usize, none: f64| if is_left_out(place) { Some(none) } else { number(place) };
        return Some([bound(1, f64::NEG_INFINITY)?, bound(2, f64::INFINITY)?]);
    }
    let map = net.floating_map(node)?;
    Some(match map.formula.name {
        "Rectified" => [0.0, f64::INFINITY],
        "RELU" | "Maximum" => [number(1)?, f64::INFINITY],
        "RELU6" => [number(1)?, 6.0],
        "Minimum" => [f64::NEG_INFINITY, number(1)?],
        "HardTanh" => [-1.0, 1.0],
        "ClipByValue" => [0, 1].map(|place| f64::from_scalar(map.params.values[place])),
        _ => return None,
    })
}

fn clamp(product: &mut Product, [low, high]: [f64; 2]) -> bool {
    let [least, most] = product.clamp.unwrap_or([f32::NEG_INFINITY, f32::INFINITY]);
    let both = *product.clamp.insert([least.max(low as f32), most.min(high as f32)]);
    low <= high && both[0] <= both[1]
}

pub fn with_function(net: &mut Net, node: &Node) -> Result<Option<Id>> {
    let function = match &node.op {
        Op::Fused(fused) => {
            if let Fused::Chain(chain) = &**fused {
                Some((chain.clone(), node.inputs.clone()))
            } else {
                None
            }
        }
        _ => link(net, node).and_then(|_| chain_of(net, std::slice::from_ref(node))),
    };
    let Some((chain, inputs)) = function.filter(|(_, inputs)| inputs.len() == 1) else { return Ok(None) };
    let Some((product, earlier)) = net.sole_product(inputs[0]).filter(|(product, _)| product.after.is_none()) else {
        return Ok(None);
    };
    net.label = earlier.label;
    net.fuse(Fused::Product(Product { after: Some(chain), ..product }), &earlier.inputs, &net.shape(inputs[0]))
        .map(Some)
}
