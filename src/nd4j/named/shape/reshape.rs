//! Ops that give the same elements, in the same row-major order, another shape.

use crate::error::{Result, ensure};
use crate::layout::{Axes, Dims, Order, resolve_axis, resolve_shape};
use crate::nd4j::Call;
use crate::nd4j::named::named;
use crate::ops::pointwise::conversion::Copies;
use crate::ops::shape::rearrange::Reshape;
use crate::ops::{Outlines, execute_outlined, outline};

named! {
    /// Input 1, or else the integers: shape. A leading -99 or -102 makes the result row-major (the default) or
    /// column-major, but elements are always taken in row-major order.
    "reshape": Reshape .ints(-2) => reshape;
    /// To the shape of input 1.
    "reshapeas": Reshape .synonyms(&["reshape_as"]) .inputs(2)
        => |call| with_shape(call, call.inputs[1].shape(), call.inputs[1].layout().order());
    /// Input 1: shape.
    "set_shape": Reshape .inputs(2) .in_place()
        => |call| in_same_order(call, &resolve_shape(&call.input_list(1)?, call.inputs[0].len())?);
    /// Adds an axis of size 1 at position i0, or else input 1.
    "expand_dims": Reshape .ints(-2) => expand_dims;
    /// Drops the axes of size 1 among those in the integers or input 1; by default among all.
    "squeeze": Reshape .ints(-2) => squeeze;
    /// To a matrix whose rows are the axes before i0, and whose columns are the rest.
    "flatten_2d": Reshape .ints(-2) => flatten_2d;
}

fn with_shape(call: &Call<'_>, shape: &[usize], order: Order) -> Result<Outlines> {
    let input = &call.inputs[0];
    let outlines = outline(input.dtype(), shape, order)?;
    ensure!(outlines[0].len() == input.len(), Shape, "cannot reshape {input} to {shape:?}");
    let op = Reshape { shape: shape.iter().map(|&size| size as i64).collect() };
    execute_outlined(&op, &call.inputs[..1], outlines, call.goal)
}

fn in_same_order(call: &Call<'_>, shape: &[usize]) -> Result<Outlines> {
    with_shape(call, shape, call.inputs[0].layout().order())
}

/// The order that a list of sizes starts with, as a negated letter, and the rest of the list.
pub fn leading_order(list: &[i64]) -> (Option<Order>, &[i64]) {
    match list {
        [-99, rest @ ..] => (Some(Order::C), rest),
        [-102, rest @ ..] => (Some(Order::F), rest),
        _ => (None, list),
    }
}

fn reshape(call: &Call<'_>) -> Result<Outlines> {
    let (input, listed) = (&call.inputs[0], call.input_or_ints(1)?);
    let (order, wanted) = leading_order(&listed);
    let mut shape = resolve_shape(wanted, input.len())?;
    // Beside a size of 0 any size would do for -1. It gets what the sizes that are not 0 leave.
    if let Some(free) = wanted.iter().position(|&size| size == -1).filter(|_| wanted.contains(&0)) {
        let count = |shape: &[usize]| shape.iter().fold(1, |count: usize, &size| count.saturating_mul(size.max(1)));
        shape[free] = count(input.shape()) / count(&shape);
    }
    with_shape(call, &shape, leading_order(call.ints).0.or(order).unwrap_or(Order::C))
}

fn expand_dims(call: &Call<'_>) -> Result<Outlines> {
    let input = &call.inputs[0];
    if input.rank() == 0 {
        return in_same_order(call, &[input.len()]);
    }
    let axis = call.int(0).or_else(|_| call.input_int(1))?;
    let mut shape = Dims::from_slice(input.shape());
    shape.insert(resolve_axis(axis, input.rank() + 1)?, 1);
    in_same_order(call, &shape)
}

fn squeeze(call: &Call<'_>) -> Result<Outlines> {
    let input = &call.inputs[0];
    if input.layout().is_nothing() {
        return call.run_on(Copies {}, &call.inputs[..1]);
    }
    let listed = if call.ints.is_empty() { call.axes(1)? } else { Axes::parse(call.ints, input.rank())? };
    let kept = Axes::matching(input.rank(), |axis| input.shape()[axis] != 1 || !listed.contains(axis));
    in_same_order(call, &kept.select(input.shape()))
}

fn flatten_2d(call: &Call<'_>) -> Result<Outlines> {
    let (shape, axis) = (call.inputs[0].shape(), call.int(0)?);
    let axis = if axis == shape.len() as i64 { shape.len() } else { resolve_axis(axis, shape.len())? };
    in_same_order(call, &[shape[..axis].iter().product(), shape[axis..].iter().product()])
}
