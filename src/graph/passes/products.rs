//! Products and convolutions whose weights are constants, and can be packed once.

use super::attention::factors;
use crate::error::Result;
use crate::graph::fused::{Fused, Product};
use crate::graph::net::Node;
use crate::graph::{Id, Net};
use crate::iter;
use crate::kernels::inference::{Geometry, winograd};
use crate::layout::Dims;
use crate::ops::inputs::is_absent;
use crate::ops::network::spatial::convolution::{Conv, DepthwiseConv};
use crate::ops::network::spatial::geometry::{Form, Sliding};
use crate::ops::shape::pad::{Border, PadAxes};

/// A group with fewer filters than this would leave most lanes of a register idle.
const FEWEST_FILTERS: usize = 4;

pub fn with_constant_weights(net: &mut Net, node: &Node) -> Result<Option<Id>> {
    if let Some([x, weights]) = factors(net, node) {
        return dense(net, x, weights, node.outputs[0]);
    }
    match (node.typed::<Conv>(), node.typed::<DepthwiseConv>()) {
        (Some(op), _) => convolution(net, node, op, false),
        (_, Some(op)) => convolution(net, node, &op.plain(), true),
        _ => Ok(None),
    }
}

fn dense(net: &mut Net, x: Id, weights: Id, y: Id) -> Result<Option<Id>> {
    let shape = net.shape(weights);
    let [channels, filters] = [shape[shape.len() - 2], shape[shape.len() - 1]];
    if net.as_constant(weights).is_none()
        || net.len(weights) != channels * filters
        || !Geometry::dense(1, channels, filters).is_modest()
    {
        return Ok(None);
    }
    let weights = net.reshape(weights, &[1, channels, filters])?;
    let constant = net.as_constant(weights).expect("a view of a constant").clone();
    let product = Product::new(constant, Geometry::dense(net.len(x) / channels, channels, filters), 0);
    net.fuse(Fused::Product(product), &[x], &net.shape(y)).map(Some)
}

fn convolution(net: &mut Net, node: &Node, op: &Conv, is_depthwise: bool) -> Result<Option<Id>> {
    let (mut x, weights, shape) = (node.inputs[0], node.inputs[1], net.shape(node.outputs[0]));
    let bias = node.inputs.get(2).copied().filter(|&id| net.seen(id, 0).is_ok_and(|seen| !is_absent(&seen)));
    let are_constant = [Some(weights), bias].iter().flatten().all(|&id| net.as_constant(id).is_some());
    if !are_constant || ![x, weights, node.outputs[0]].iter().all(|&id| net.is_single(id) && net.len(id) > 0) {
        return Ok(None);
    }
    let (input, rank) = (net.shape(x), shape.len());
    let form = Form::of(&input, op.layout)?;
    let ((images, channels, sizes), filters) = (form.split(&input, "x")?, shape[form.channel_axis()]);
    let groups = if is_depthwise { channels } else { op.groups };
    if groups > 1 && filters / groups < FEWEST_FILTERS && !(groups == channels && groups == filters) {
        return Ok(None);
    }

    // [filter, channel, taps…], or for a depthwise layer [channel, multiplier, taps…], and then with the groups apart.
    let [outer, inner] = op.weight_layout.channel_axes(rank);
    let leading = if is_depthwise { [inner, outer] } else { [outer, inner] };
    let order: Dims<i64> =
        leading.into_iter().chain((0..rank).filter(|axis| !leading.contains(axis))).map(|axis| axis as i64).collect();
    let arranged = net.permute(weights, &order)?;
    let taps = net.shape(arranged)[2..].to_vec();
    let grouped = net.reshape(arranged, &[&[groups, filters / groups, channels / groups], &taps[..]].concat())?;
    let order: Dims<i64> = [0].into_iter().chain(3..=rank as i64).chain([2, 1]).collect();
    let weights = net.permute(grouped, &order)?;

    let sliding =
        Sliding { strides: &op.strides, padding: &op.padding, mode: op.padding_mode, dilations: &op.dilations };
    let windows = sliding.over(&taps.iter().map(|&size| size as i64).collect::<Dims<_>>(), sizes)?;
    let mut geometry = Geometry { images, windows, channels, filters };
    if !geometry.is_modest() {
        return Ok(None);
    }
    if let Some((unpadded, widths)) = zero_padded(net, x, form) {
        for (window, [before, after]) in geometry.windows[3 - form.axes..].iter_mut().zip(widths) {
            (window.input, window.before) = (window.input - before - after, window.before + before as isize);
        }
        x = unpadded;
    }
    let constant = net.as_constant(weights).expect("a view of a constant").clone();
    let mut product = Product::new(constant, geometry, rank - 1 - form.channel_axis());
    if let Some(bias) = bias {
        product.bias = iter::to_vec(&net.known(bias)?)?;
    }
    // Only the kernels of depthwise layers and of Winograd's method know of padding.
    if !product.is_depthwise() && winograd::best_side(&geometry, groups).is_none() && geometry.overhang() != [[0; 2]; 3]
    {
        let mut widths = geometry.overhang()[3 - form.axes..].to_vec();
        widths.insert(0, [0; 2]);
        widths.insert(form.channel_axis(), [0; 2]);
        let widths = widths.as_flattened().iter().map(|&width| width as i64).collect();
        (x, product.geometry) = (net.op(PadAxes { widths, ..PadAxes::default() }, &[x])?, geometry.padded());
    }
    net.fuse(Fused::Product(product), &[x], &shape).map(Some)
}

/// What `x` is padded from, with zeros and along its spatial axes alone, and by how much.
fn zero_padded(net: &Net, x: Id, form: Form) -> Option<(Id, Vec<[usize; 2]>)> {
    let node = net.producer(x)?;
    let pad = node
        .typed::<PadAxes>()
        .filter(|pad| pad.border == Border::Constant && pad.widths.iter().all(|&width| width >= 0))?;
    let value = node.inputs.get(1).map_or(Some(pad.value), |&id| net.number(id));
    let mut widths: Vec<_> = pad.widths.chunks(2).map(|pair| [pair[0] as usize, pair[1] as usize]).collect();
    let others = [widths.remove(form.channel_axis()), widths.remove(0)];
    (value == Some(0.0) && others == [[0; 2]; 2] && net.len(node.inputs[0]) > 0).then_some((node.inputs[0], widths))
}
