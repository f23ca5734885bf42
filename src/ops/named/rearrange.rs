//! Ops whose result is a copy of one view of the input.

use super::Op;
use crate::array::Array;
use crate::error::Result;
use crate::iter;
use crate::layout::{Axes, Span};
use crate::ops::{Call, outline};

pub const OPS: &[Op] = &[
    Op::new(
        "reverse",
        "Reverses the axes in input 1 or the integer arguments. With none it is a copy.",
        |call| reversed(call).and_then(|view| call.like_first(view.dtype())),
        |call, outputs| iter::copy(&reversed(call)?, &outputs[0]),
    )
    .synonyms(&["reverse_v2"])
    .ints(-2)
    .in_place()
    .overlap_safe(),
    Op::new(
        "squeeze",
        "Drops the axes of size 1 among those in the integer arguments or input 1; by default among all.",
        |call| match squeezed(call)? {
            view if view.layout().is_nothing() => call.like_first(view.dtype()),
            view => outline(view.dtype(), view.shape(), call.inputs[0].layout().order()),
        },
        |call, outputs| iter::copy(&squeezed(call)?, &outputs[0]),
    )
    .ints(-2)
    .overlap_safe(),
];

fn reversed(call: &Call<'_>) -> Result<Array> {
    let (mut view, listed) = (call.inputs[0].clone(), call.input_or_ints(1)?);
    if listed.is_empty() || view.layout().is_nothing() {
        return Ok(view);
    }
    for axis in Axes::parse(&listed, view.rank())?.iter() {
        let count = view.shape()[axis];
        view = view.sliced(axis, Span { start: count.saturating_sub(1), count, step: -1 })?;
    }
    Ok(view)
}

fn squeezed(call: &Call<'_>) -> Result<Array> {
    let input = &call.inputs[0];
    if input.layout().is_nothing() {
        return Ok(input.clone());
    }
    let listed = if call.ints.is_empty() { call.axes(1)? } else { Axes::parse(call.ints, input.rank())? };
    let kept = Axes::matching(input.rank(), |axis| input.shape()[axis] != 1 || !listed.contains(axis));
    iter::reshape(input, &kept.select(input.shape()))
}
