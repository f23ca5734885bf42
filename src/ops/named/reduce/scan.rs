//! Running sums and products, and their gradients.

use std::num::Wrapping;

use crate::array::Array;
use crate::dtype::{DType, Scalar, with_dtype};
use crate::error::Result;
use crate::iter;
use crate::kernels::scan::Scan;
use crate::layout::{Axes, Order};
use crate::ops::named::Op;
use crate::ops::named::activation::floating;
use crate::ops::named::gradient::{check_incoming, incoming, like_each};
use crate::ops::named::pointwise::unary::real;
use crate::ops::{Call, Outlines};

pub const OPS: &[Op] = &[
    Op::new(
        "cumsum",
        "Running sums in row-major order along the axes in input 1 or from i2 on; none means all. \
         i0 leaves each element out of its own sum, and i1 starts at the end.",
        shapes,
        forward::<false>,
    )
    .ints(2)
    .in_place()
    .overlap_safe(),
    Op::new("cumprod", "As `cumsum`, for products.", shapes, forward::<true>).ints(2).in_place().overlap_safe(),
    Op::new(
        "cumsum_bp",
        "The gradient of `cumsum`, from its inputs and dy. Axes that are an input get a second output of ones.",
        gradient_shapes,
        |call, outputs| {
            backward(call, outputs, |scan, axes, dy| {
                run::<false>(Scan { reverse: !scan.reverse, ..scan }, axes, dy, &outputs[0])
            })
        },
    )
    .inputs(2)
    .outputs(-1)
    .ints(2)
    .in_place(),
    Op::new("cumprod_bp", "As `cumsum_bp`, for `cumprod`.", gradient_shapes, product_gradient).inputs(2).ints(2),
];

fn parse(call: &Call<'_>) -> Result<(Scan, Axes)> {
    let scan = Scan { exclusive: call.ints[0] == 1, reverse: call.ints[1] == 1 };
    Ok((scan, Call { ints: &call.ints[2..], ..*call }.axes(1)?))
}

fn shapes(call: &Call<'_>) -> Result<Outlines> {
    parse(call).and_then(|_| real(call))
}

fn forward<const PRODUCT: bool>(call: &Call<'_>, outputs: &[Array]) -> Result<()> {
    let (scan, axes) = parse(call)?;
    run::<PRODUCT>(scan, axes, &call.inputs[0], &outputs[0])
}

fn run<const PRODUCT: bool>(scan: Scan, axes: Axes, x: &Array, z: &Array) -> Result<()> {
    if x.is_empty() {
        return Ok(());
    }
    let len = axes.count(x.shape());
    // Along one axis, whole rows of the axes that lie closer in memory are added at once.
    let (x, z, columns) = match axes.iter().next().filter(|_| axes.iter().count() == 1) {
        Some(axis) if x.layout().order() == Order::F => {
            (x.transposed(), z.transposed(), x.shape()[..axis].iter().product())
        }
        Some(axis) => (x.clone(), z.clone(), x.shape()[axis + 1..].iter().product()),
        None => (x.with_last(axes), z.with_last(axes), 1),
    };
    let matrices = x.len() / (len * columns);
    let dtype = if x.dtype().is_float() { x.dtype().compute() } else { DType::I64 };
    with_dtype!([F32 f32, F64 f64, I64 Wrapping<i64>], dtype, T => {
        iter::map_rows([&x], &z, matrices, 4, |_, [x], z| scan.run::<T, PRODUCT>(x, z, columns))
    })
}

/// The forward inputs, and dy: the last input, or the one before the axes, where Java's classes put it.
fn split<'a>(call: &Call<'a>) -> (Vec<Array>, &'a Array) {
    let mut inputs = call.inputs.to_vec();
    let dy = if inputs.len() > 2 && inputs[2].dtype().is_float() { 2 } else { 1 };
    inputs.remove(dy);
    (inputs, &call.inputs[dy])
}

fn gradient_shapes(call: &Call<'_>) -> Result<Outlines> {
    let (inputs, dy) = split(call);
    parse(&Call { inputs: &inputs, ..*call }).and_then(|_| floating(call))?;
    if !inputs[0].is_empty() {
        check_incoming(dy, inputs[0].shape())?;
    }
    like_each(&inputs)
}

fn backward(call: &Call<'_>, outputs: &[Array], work: impl FnOnce(Scan, Axes, &Array) -> Result<()>) -> Result<()> {
    let (inputs, dy) = split(call);
    let (scan, axes) = parse(&Call { inputs: &inputs, ..*call })?;
    if !inputs[0].is_empty() {
        work(scan, axes, &incoming(dy, inputs[0].shape())?)?;
    }
    outputs[1..].iter().try_for_each(|output| iter::fill(output, Scalar::Int(1)))
}

fn product_gradient(call: &Call<'_>, outputs: &[Array]) -> Result<()> {
    backward(call, outputs, |scan, axes, dy| {
        let [x, dy, dx] = [&call.inputs[0], dy, &outputs[0]].map(|array| array.with_last(axes));
        let rows = axes.others().count(call.inputs[0].shape());
        with_dtype!(floats, x.dtype().compute(), T => {
            iter::map_rows([&x, &dy], &dx, rows, 12, |_, [x, dy], dx| scan.product_gradient::<T>(x, dy, dx))
        })
    })
}
