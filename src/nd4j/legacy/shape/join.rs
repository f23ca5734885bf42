//! Ops that join several arrays into one.

use crate::array::Array;
use crate::dtype::DType;
use crate::error::{Result, ensure, fail};
use crate::iter::{self, Slices};
use crate::layout::{Dims, Order, Span, resolve_axis};
use crate::math::cast::converter;
use crate::nd4j::Call;
use crate::nd4j::legacy::Op;
use crate::ops::gradient::{check_incoming, incoming};
use crate::ops::{Outlines, outline};

pub const OPS: &[Op] = &[
    Op::new(
        "concat",
        "Joins the inputs along axis i0, or along the axis in the last input if b0. \
         Scalars count as vectors of length 1, and empty inputs add nothing.",
        |call| Concat::parse(call)?.outline(call),
        |call, outputs| Concat::parse(call)?.run(&outputs[0]),
    )
    .moves(0..usize::MAX)
    .synonyms(&["ParallelConcat", "concat_v2", "concatv2"])
    .inputs(-1),
    Op::new(
        "concat_bp",
        "Takes the inputs of `concat` with dy before the axis, if that is one of them. Gives each its part of dy.",
        |call| ConcatGradient::parse(call).and_then(|gradient| call.like_inputs(gradient.inputs)),
        |call, outputs| ConcatGradient::parse(call)?.run(outputs),
    )
    .inputs(-1)
    .outputs(-1),
    Op::new(
        "stack",
        "Joins inputs of one shape along a new axis i0 (0), in the dtype of the first.",
        stack_shape,
        stack,
    )
    .moves(0..usize::MAX)
    .synonyms(&["Pack", "pack"])
    .inputs(-1),
    Op::new(
        "parallel_stack",
        "`stack` along a new first axis.",
        |call| stack_shape(&Call { ints: &[], ..*call }),
        |call, outputs| stack(&Call { ints: &[], ..*call }, outputs),
    )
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
pub fn common_dtype(inputs: &[Array]) -> Result<DType> {
    let mut filled = inputs.iter().filter(|input| !input.is_empty());
    let Some(first) = filled.next().or(inputs.first()) else { fail!(Argument, "there is no array to join") };
    ensure!(first.dtype() != DType::Utf8, DType, "dtype string is not supported");
    match filled.find(|input| input.dtype() != first.dtype()) {
        Some(other) => fail!(DType, "the inputs must have one dtype, but are {first} and {other}"),
        None => Ok(first.dtype()),
    }
}

fn inputs_and_axis<'a>(call: &Call<'a>) -> Result<(&'a [Array], i64)> {
    match call.inputs {
        [inputs @ .., axis] if call.bool_or(0, false) => Ok((inputs, iter::item(axis)?)),
        inputs => Ok((inputs, call.int(0)?)),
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
        inputs_and_axis(call).and_then(|(inputs, axis)| Self::new(inputs, axis))
    }

    fn new(inputs: &[Array], axis: i64) -> Result<Self> {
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
        self.places(output).try_for_each(|(part, place)| iter::copy(part, &place?))
    }

    /// Each part that has elements, and the view of `whole` where it lies.
    fn places(&self, whole: &Array) -> impl Iterator<Item = (&Array, Result<Array>)> {
        self.parts.iter().filter(|part| !part.is_empty()).scan(0, |start, part| {
            let span = Span::run(*start, part.shape()[self.axis]);
            *start += span.count;
            Some((part, whole.sliced(self.axis, span)))
        })
    }
}

struct ConcatGradient<'a> {
    forward: Concat,
    /// How many arrays were joined.
    inputs: usize,
    dy: &'a Array,
}

impl<'a> ConcatGradient<'a> {
    fn parse(call: &Call<'a>) -> Result<Self> {
        let ([inputs @ .., dy], axis) = inputs_and_axis(call)? else { fail!(Argument, "dy is missing") };
        let forward = Concat::new(inputs, axis)?;
        check_incoming(dy, &forward.shape)?;
        Ok(Self { forward, inputs: inputs.len(), dy })
    }

    fn run(&self, outputs: &[Array]) -> Result<()> {
        let dy = incoming(self.dy, &self.forward.shape)?;
        let outputs = outputs.iter().filter(|output| !output.is_empty());
        self.forward.places(&dy).zip(outputs).try_for_each(|((_, place), output)| iter::copy(&place?, output))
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

/// The result of `stack`, in a new array.
pub fn stacked(call: &Call<'_>) -> Result<Array> {
    let wanted = &stack_shape(call)?[0];
    let outputs = [Array::unfilled(wanted.dtype(), wanted.shape())?];
    stack(call, &outputs).map(|()| outputs[0].clone())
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
