//! A product of bytes between the quantising of its input and the scaling of its result, as one dense layer.

use crate::dtype::DType;
use crate::error::Result;
use crate::graph::fused::{Fused, Product};
use crate::graph::net::Node;
use crate::graph::{Id, Net};
use crate::kernels::inference::Geometry;
use crate::ops::linalg::quantised::{IntegerMatmul, QuantiseToBytes};
use crate::ops::pointwise::conversion::Cast;

/// `float(integer_matmul(bytes, weights, zero, zeros)) * (scale * scales)`, where one op gives bytes, scale and zero.
fn matched(net: &Net, y: Id) -> Option<(Id, Product)> {
    net.either(y, "Multiply", |sums, factor| {
        let cast = net.producer(sums).filter(|node| node.typed::<Cast>().is_some() && net.uses(sums) == 1)?;
        let product = net.producer(cast.inputs[0]).filter(|node| node.typed::<IntegerMatmul>().is_some())?;
        let quantising = net.producer(product.inputs[0]).filter(|node| node.typed::<QuantiseToBytes>().is_some())?;
        let (x, shape, weights) = (quantising.inputs[0], net.shape(y), net.as_constant(product.inputs[1])?);
        let is_own = |own: Id, other: Id| net.resolved(own) == other;
        let fits =
            is_own(quantising.outputs[0], product.inputs[0]) && is_own(quantising.outputs[2], *product.inputs.get(2)?);
        let scale = net.either(factor, "Multiply", |scale, scales| {
            net.per_index(scales, &shape, shape.len() - 1).filter(|_| is_own(quantising.outputs[1], scale))
        })?;
        let zeros = product.inputs.get(3).map_or(Some(None), |&zeros| net.as_constant(zeros).cloned().map(Some))?;
        let &[channels, filters] = weights.layout().shape() else { return None };
        let geometry = Geometry::dense(net.len(x).checked_div(channels)?, channels, filters);
        let layer = Product { scale, quantises: Some(zeros), ..Product::new(weights.clone(), geometry, 0) };
        (fits && net.is_single(x) && net.dtype(y) == DType::F32 && net.shape(sums) == shape).then_some((x, layer))
    })
}

pub fn recognised(net: &mut Net, node: &Node) -> Result<Option<Id>> {
    let y = node.outputs[0];
    matched(net, y).map(|(x, layer)| net.fuse(Fused::Product(layer), &[x], &net.shape(y))).transpose()
}
