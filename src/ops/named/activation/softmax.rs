//! Softmax, its logarithm, and their gradients.

use super::{floating, gradient};
use crate::array::Array;
use crate::dtype::{DType, with_dtype};
use crate::error::Result;
use crate::iter;
use crate::kernels::softmax::{log_softmax, softmax, softmax_gradient};
use crate::layout::Axes;
use crate::ops::named::Op;
use crate::ops::named::gradient::incoming;
use crate::ops::{Call, Outlines};

pub const OPS: &[Op] = &[
    Op::new("softmax", "eˣ over its sum along axis i0, by default the last.", shapes, forward::<false>)
        .in_place()
        .overlap_safe(),
    Op::new("log_softmax", "The logarithm of `softmax`.", shapes, forward::<true>).in_place().overlap_safe(),
    Op::new("softmax_bp", "The gradient of `softmax`, from x and dy.", gradient_shapes, backward::<false>)
        .inputs(2)
        .in_place()
        .overlap_safe(),
    Op::new("log_softmax_bp", "The gradient of `log_softmax`, from x and dy.", gradient_shapes, backward::<true>)
        .inputs(2)
        .in_place()
        .overlap_safe(),
];

/// The axis i0 of input 0, by default the last.
pub fn class_axis(call: &Call<'_>) -> Result<Axes> {
    match (call.int_or(0, -1), call.inputs[0].rank()) {
        (0 | -1, 0) => Ok(Axes::all(0)),
        (axis, rank) => Axes::one(axis, rank),
    }
}

fn shapes(call: &Call<'_>) -> Result<Outlines> {
    class_axis(call).and_then(|_| floating(call))
}

fn gradient_shapes(call: &Call<'_>) -> Result<Outlines> {
    class_axis(call).and_then(|_| gradient(call))
}

/// Sets `output` to the softmax of `x` along `axis`, or if `LOG` to its logarithm, computed in `dtype`.
pub fn normalise<const LOG: bool>(dtype: DType, x: &Array, axis: Axes, output: &Array) -> Result<()> {
    with_dtype!(floats, dtype.compute(), T => iter::transform_slices(x, output, axis, 8, |slice: &mut [T]| {
        if LOG { log_softmax(slice) } else { softmax(slice) }
        Ok(())
    }))
}

fn forward<const LOG: bool>(call: &Call<'_>, outputs: &[Array]) -> Result<()> {
    normalise::<LOG>(call.inputs[0].dtype(), &call.inputs[0], class_axis(call)?, &outputs[0])
}

fn backward<const LOG: bool>(call: &Call<'_>, outputs: &[Array]) -> Result<()> {
    let (x, axis) = (&call.inputs[0], class_axis(call)?);
    if x.is_empty() {
        return Ok(());
    }
    let rows = axis.others().count(x.shape());
    let [x, dy, dx] = [x, &incoming(&call.inputs[1], x.shape())?, &outputs[0]].map(|array| array.with_last(axis));
    with_dtype!(floats, x.dtype().compute(), T => iter::map_rows([&x, &dy], &dx, rows, 12, |_, [x, dy], dx| {
        softmax_gradient::<T, LOG>(x, dy, dx);
    }))
}
