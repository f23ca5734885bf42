//! Chooses the kernel of each op, given how its inputs lie.

use std::ops::Range;
use std::sync::Arc;

use super::Kernel;
use super::layouts::{AxisOrder, order_of, row_major, with_last};
use crate::array::Array;
use crate::dtype::{DType, Scalar};
use crate::error::{Result, error};
use crate::graph::fused::{Fused, Product, Recurrence};
use crate::graph::net::{Node, Op};
use crate::graph::{Constant, Net};
use crate::iter;
use crate::kernels::inference::channelwise::{Channelwise, Combine};
use crate::kernels::inference::convolution::Convolution;
use crate::kernels::inference::lstm::LstmSteps;
use crate::kernels::inference::quantised::{integer_product, quantising_layer};
use crate::kernels::inference::winograd::{self, Winograd};
use crate::kernels::inference::{Finish, Geometry};
use crate::layout::Layout;
use crate::ops::OwnedOp;
use crate::ops::inputs::optional;
use crate::ops::linalg::quantised::IntegerMatmul;
use crate::ops::network::spatial::geometry::{Form, Sliding};
use crate::ops::network::spatial::pooling::{Pool, PoolKind};
use crate::ops::pointwise::map::Map;
use crate::ops::shape::pad::PadAxes;

/// The ops whose results lie best as their inputs do.
const FOLLOWERS: &[&str] = &[
    "map",
    "cast",
    "where",
    "concat",
    "pad_axes",
    "batch_norm",
    "pool",
    "upsample",
    "merge",
    "clip",
    "conv",
    "conv_transpose",
    "depthwise_conv",
];

/// An input that must lie densely in some order.
pub struct Needs {
    pub input: usize,
    pub order: AxisOrder,
}

pub struct Choice {
    pub kind: String,
    pub kernel: Kernel,
    pub needs: Vec<Needs>,
    /// That of the outputs, if not row-major.
    pub order: Option<AxisOrder>,
    pub overwrites: Range<usize>,
    /// The weights that the kernel has packed, and the bytes that it holds itself.
    pub constant: Option<Constant>,
    pub bytes: usize,
}

impl Choice {
    fn new(kind: &str, kernel: impl Fn(&[Array], &[Array]) -> Result<()> + Send + Sync + 'static) -> Self {
        let kernel = Box::new(kernel);
        Self { kind: kind.into(), kernel, needs: Vec::new(), order: None, overwrites: 0..0, constant: None, bytes: 0 }
    }
}

pub fn copy() -> Kernel {
    Box::new(|inputs, outputs| iter::copy(&inputs[0], &outputs[0]))
}

/// The order that `node` needs of its first input, if any.
pub fn wanted_order(net: &Net, node: &Node) -> Option<AxisOrder> {
    let Op::Fused(fused) = &node.op else { return None };
    let (Fused::Product(product), rank) = (&**fused, net.rank(node.inputs[0])) else { return None };
    Some(with_last(rank, rank - 1 - product.from_last))
}

/// The order of the largest input that varies, has the output's rank and is not broadcast.
fn leading_order(net: &Net, node: &Node, layouts: &[&Layout]) -> Option<AxisOrder> {
    let leads = |&(input, layout): &(_, &&Layout)| {
        net.as_constant(input).is_none() && layout.rank() == net.rank(node.outputs[0]) && layout.is_injective()
    };
    let candidates = node.inputs.iter().copied().zip(layouts).filter(leads);
    candidates.rev().max_by_key(|(_, layout)| layout.len()).map(|(_, layout)| order_of(layout))
}

/// `wanted` is the order that a reader of the result needs.
pub fn choose(net: &Net, node: &Node, layouts: &[&Layout], wanted: Option<&AxisOrder>) -> Result<Choice> {
    let fused = match &node.op {
        Op::Typed(op) => return typed(net, node, op, layouts, wanted),
        Op::Fused(fused) => &**fused,
        Op::View(_) => return Err(error!(Internal, "a view is no step")),
    };
    match fused {
        Fused::Product(product) => layer(net, node, product),
        Fused::Recurrence(recurrence) => steps_of(recurrence),
        Fused::Chain(chain) => {
            let chain = chain.clone();
            let choice = Choice::new("chain", move |inputs, outputs| chain.run(inputs, &outputs[0]));
            Ok(Choice { order: leading_order(net, node, layouts), ..choice })
        }
        Fused::Attention(attention) => {
            let (attention, queries, rank) = (attention.clone(), layouts[0], layouts[0].rank());
            let choice = Choice::new("attention", move |inputs, outputs| attention.run(inputs, &outputs[0]));
            let is_forward = queries.strides()[rank - 1] == 1 && queries.strides()[rank - 2] >= 0;
            // If the heads lie side by side in the queries, they do in the result, and joining them is a view.
            let order = order_of(queries).into_iter().filter(|&axis| axis != rank - 1).chain([rank - 1]).collect();
            let needs = Vec::from_iter((!is_forward).then(|| Needs { input: 0, order: row_major(rank) }));
            Ok(Choice { needs, order: Some(order), ..choice })
        }
    }
}

fn typed(
    net: &Net,
    node: &Node,
    op: &Arc<dyn OwnedOp>,
    layouts: &[&Layout],
    wanted: Option<&AxisOrder>,
) -> Result<Choice> {
    if let Some(pool) = op.downcast::<Pool>().filter(|_| net.dtype(node.inputs[0]) == DType::F32)
        && let Some(choice) = pooling(pool, layouts[0])?
    {
        return Ok(choice);
    }
    let constant = |place: usize| node.inputs.get(place).map_or(Some(None), |&id| net.as_constant(id).map(Some));
    if let (Some(IntegerMatmul {}), Some(Some(weights)), Some(zeros)) = (op.downcast(), constant(1), constant(3))
        && !weights.layout().is_empty()
    {
        let kept = weights.packed_bytes(zeros)?;
        let run = move |inputs: &[Array], outputs: &[Array]| {
            integer_product(&inputs[0], optional(inputs, 2), &kept, &outputs[0])
        };
        return Ok(Choice::new("integer product", run));
    }
    // Padding copies its input anyway, and may as well transpose it.
    let follows = FOLLOWERS.contains(&op.declaration().name());
    let order = wanted.filter(|_| op.downcast::<PadAxes>().is_some()).cloned();
    let order = order.or_else(|| leading_order(net, node, layouts).filter(|_| follows));
    let (overwrites, own) = (0..if op.downcast::<Map>().is_some() { node.inputs.len() } else { 0 }, op.clone());
    let choice = Choice::new(op.name(), move |inputs, outputs| {
        outputs.iter().filter(|_| own.reads_outputs()).try_for_each(|output| iter::fill(output, Scalar::Int(0)))?;
        own.run(inputs, outputs)
    });
    Ok(Choice { order, overwrites, ..choice })
}

/// The kernel for images whose channels lie last.
fn pooling(pool: &Pool, x: &Layout) -> Result<Option<Choice>> {
    let form = Form::of(x.shape(), pool.layout)?;
    let (images, channels, sizes) = form.split(x.shape(), "x")?;
    let strides = pool.strides.as_ref().unwrap_or(&pool.kernel);
    let sliding = Sliding { strides, padding: &pool.padding, mode: pool.padding_mode, dilations: &pool.dilations };
    let geometry = Geometry { images, windows: sliding.over(&pool.kernel, sizes)?, channels, filters: channels };
    let sees_input = geometry.is_modest()
        && geometry.windows.iter().all(|window| (0..window.output).all(|k| !window.taps_inside(k).is_empty()));
    let combine = match pool.kind {
        _ if channels < 4 || x.strides()[form.channel_axis()] != 1 || !sees_input => return Ok(None),
        PoolKind::Max | PoolKind::NanMax => Combine::Max,
        PoolKind::Mean => Combine::Mean,
        PoolKind::InnerMean => Combine::InnerMean,
        PoolKind::Norm => return Ok(None),
    };
    let (kernel, plain) =
        (Channelwise::new(geometry, combine, Finish::new(&[], &[]))?, Arc::new(pool.clone()) as Arc<dyn OwnedOp>);
    let choice = Choice::new("pool", move |inputs, outputs| match kernel.run(&inputs[0], None, &outputs[0])? {
        true => Ok(()),
        false => plain.run(inputs, outputs),
    });
    let order = with_last(x.rank(), form.channel_axis());
    Ok(Some(Choice { needs: vec![Needs { input: 0, order: order.clone() }], order: Some(order), ..choice }))
}

fn layer(net: &Net, node: &Node, product: &Product) -> Result<Choice> {
    let &Product { ref weights, geometry, from_last, .. } = product;
    let mut finish = Finish::new(&product.scale, &product.bias);
    (finish.clamp, finish.after) = (product.clamp.unwrap_or(finish.clamp), product.after.clone());
    let residual = 1..node.inputs.len();
    let mut choice = if let Some(zeros) = &product.quantises {
        let kept = weights.packed_bytes(zeros.as_ref())?;
        let run =
            move |inputs: &[Array], outputs: &[Array]| quantising_layer(&geometry, &kept, &finish, inputs, &outputs[0]);
        Choice { overwrites: residual, ..Choice::new("byte product", run) }
    } else if product.is_depthwise() {
        let by_tap = weights.array()?.with_last(crate::layout::Axes::one(0, weights.layout().rank())?);
        let kernel = Channelwise::new(geometry, Combine::Weighted(iter::to_vec(&by_tap)?), finish)?;
        let run =
            move |inputs: &[Array], outputs: &[Array]| kernel.run(&inputs[0], inputs.get(1), &outputs[0]).map(drop);
        Choice { overwrites: residual, bytes: 4 * by_tap.len(), ..Choice::new("depthwise", run) }
    } else if let Some(side) = winograd::best_side(&geometry, weights.layout().shape()[0]) {
        let plain = weights.packed()?;
        let transformed = weights.derived(side.to_le_bytes().into(), || winograd::transformed(&plain, side))?;
        let kernel = Winograd::new(geometry, side, [plain, transformed], finish)?;
        Choice::new("winograd", move |inputs, outputs| kernel.run(&inputs[0], inputs.get(1), &outputs[0]))
    } else {
        let kernel = Convolution::new(geometry, weights.packed()?, finish)?;
        let kind = if weights.layout().rank() == 3 { "product" } else { "convolution" };
        let run = move |inputs: &[Array], outputs: &[Array]| kernel.run(&inputs[0], inputs.get(1), &outputs[0]);
        Choice { overwrites: residual, ..Choice::new(kind, run) }
    };
    let parts = [
        (node.inputs.len() > 1, "+residual"),
        (product.clamp.is_some(), "+clamp"),
        (product.after.is_some(), "+function"),
    ];
    choice.kind.extend(parts.into_iter().filter(|part| part.0).map(|part| part.1));
    let order = |rank: usize| with_last(rank, rank - 1 - from_last);
    let needs =
        node.inputs.iter().enumerate().map(|(input, &id)| Needs { input, order: order(net.rank(id)) }).collect();
    let (constant, bytes) = (Some(weights.clone()), choice.bytes + 8 * geometry.filters);
    Ok(Choice { needs, order: Some(order(net.rank(node.outputs[0]))), constant, bytes, ..choice })
}

fn steps_of(Recurrence { weights, order, peepholes, backward }: &Recurrence) -> Result<Choice> {
    let kernel =
        LstmSteps { weights: weights.packed()?, order: *order, peepholes: peepholes.clone(), backward: *backward };
    let needs =
        [3, 2, 2].into_iter().enumerate().map(|(input, rank)| Needs { input, order: row_major(rank) }).collect();
    let choice = Choice::new("lstm steps", move |inputs, outputs| kernel.run(inputs, outputs));
    Ok(Choice { needs, constant: Some(weights.clone()), ..choice })
}
