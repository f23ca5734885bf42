//! Ops that join several arrays into one.

use super::Op;
use crate::array::Array;
use crate::dtype::DType;
use crate::error::{Result, ensure, fail};
use crate::iter::{self, Slices};
use crate::layout::{Dims, Order, Span, resolve_axis};
use crate::math::cast::converter;
use crate::ops::{Call, Outlines, outline};

pub const OPS: &[Op] = &[
    Op::new(
        "concat",
        "Joins the inputs along axis i0, or along the axis in the last input if b0. \
         Scalars count as vectors of length 1, and empty inputs add nothing.",
        |call| Concat::parse(call)?.outline(call),
        |call, outputs| Concat::parse(call)?.run(&outputs[0]),
    )
    .synonyms(&["ParallelConcat", "concat_v2", "concatv2"])
    .inputs(-1),
    Op::new(
        "stack",
        "Joins inputs of one shape along a new axis i0 (0), in the dtype of the first.",
        stack_shape,
        stack,
    )
    .synonyms(&["Pack", "pack"])
    .inputs(-1),
    Op::new(
        "flatten",
        "Joins the elements of all inputs into one vector, reading each in order i0: 99 is 'c', 102 is 'f'.",
        flatten_shape,
        flatten,
    )
    .inputs(-1)
    .ints(1),
];

/// The dtype that all inputs with elements have. If there is none, that of the first.
pub(super) fn common_dtype(inputs: &[Array]) -> Result<DType> {
    let mut filled = inputs.iter().filter(|input| !input.is_empty());
    let Some(first) = filled.next().or(inputs.first()) else { fail!(Argument, "there is no array to join") };
    ensure!(first.dtype() != DType::Utf8, DType, "dtype string is not supported");
    match filled.find(|input| input.dtype() != first.dtype()) {
        Some(other) => fail!(DType, "the inputs must have one dtype, but are {first} and {other}"),
        None => Ok(first.dtype()),
    }
}

struct Concat {
    /// The inputs that have a shape to contribute, scalars as vectors.
    parts: Vec<Array>,
    axis: usize,
    dtype: DType,
    shape: Dims,
}

impl Concat {
    fn parse(call: &Call<'_>) -> Result<Self> {
        let (inputs, axis) = match call.inputs {
            [inputs @ .., axis] if call.bool_or(0, false) => (inputs, iter::item(axis)?),
            inputs => (inputs, call.int(0)?),
        };
        let dtype = common_dtype(inputs)?;
        let mut parts = Vec::new();
        for input in inputs.iter().filter(|input| !input.layout().is_nothing()) {
            parts.push(if input.rank() == 0 { iter::reshape(input, &[1])? } else { input.clone() });
        }
        let Some(first) = parts.first() else {
            return Ok(Self { parts, axis: 0, dtype, shape: Dims::from_slice(&[0]) });
        };
        let axis = resolve_axis(axis, first.rank())?;
        let mut shape = Dims::from_slice(first.shape());
        for part in &parts[1..] {
            let fits = part.rank() == shape.len() && (0..shape.len()).all(|k| k == axis || part.shape()[k] == shape[k]);
            ensure!(fits, Shape, "cannot join shapes {:?} and {:?} along axis {axis}", first.shape(), part.shape());
            shape[axis] = shape[axis].saturating_add(part.shape()[axis]);
        }
        Ok(Self { parts, axis, dtype, shape })
    }

    fn outline(&self, call: &Call<'_>) -> Result<Outlines> {
        outline(self.dtype, &self.shape, call.inputs[0].layout().order())
    }

    fn run(&self, output: &Array) -> Result<()> {
        let mut start = 0;
        for part in self.parts.iter().filter(|part| !part.is_empty()) {
            let size = part.shape()[self.axis];
            iter::copy(part, &output.sliced(self.axis, Span::run(start, size))?)?;
            start += size;
        }
        Ok(())
    }
}

fn stack_axis(call: &Call<'_>) -> Result<usize> {
    resolve_axis(call.int_or(0, 0), call.inputs[0].rank() + 1)
}

fn stack_shape(call: &Call<'_>) -> Result<Outlines> {
    let (first, count, axis) = (&call.inputs[0], call.inputs.len(), stack_axis(call)?);
    for input in call.inputs {
        ensure!(input.layout().same_shape(first.layout()), Shape, "cannot stack {first} and {input}");
        converter(input.dtype(), first.dtype())?;
    }
    let mut shape = Dims::from_slice(first.shape());
    match count {
        1 if first.layout().is_nothing() => shape.push(0),
        _ if first.layout().is_nothing() => shape.extend([count, 0]),
        _ => shape.insert(axis, count),
    }
    outline(first.dtype(), &shape, first.layout().order())
}

fn stack(call: &Call<'_>, outputs: &[Array]) -> Result<()> {
    if outputs[0].is_empty() {
        return Ok(());
    }
    let slots = Slices::along(&outputs[0], stack_axis(call)?)?;
    call.inputs.iter().enumerate().try_for_each(|(index, input)| iter::copy(input, &slots.get(index)?))
}

fn flatten_shape(call: &Call<'_>) -> Result<Outlines> {
    Order::from_char(call.ints[0])?;
    let len = call.inputs.iter().map(Array::len).fold(0, usize::saturating_add);
    outline(common_dtype(call.inputs)?, &[len], Order::C)
}

fn flatten(call: &Call<'_>, outputs: &[Array]) -> Result<()> {
    let (order, mut start) = (Order::from_char(call.ints[0])?, 0);
    for input in call.inputs.iter().filter(|input| !input.is_empty()) {
        let input = if order == Order::C { input.clone() } else { input.transposed() };
        let part = outputs[0].sliced(0, Span::run(start, input.len()))?;
        iter::write_as(&part, input.shape(), |part| iter::copy(&input, part))?;
        start += input.len();
    }
    Ok(())
}
