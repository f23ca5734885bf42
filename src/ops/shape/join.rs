//! Ops that join several arrays into one.

use super::sizes_of;
use crate::array::Array;
use crate::dtype::DType;
use crate::error::{Result, ensure, fail};
use crate::iter::{self, Slices};
use crate::layout::{Dims, Order, Span, resolve_axis};
use crate::math::cast::{check_conversion, converter};
use crate::ops::gradient::{check_incoming, incoming};
use crate::ops::{Operation, Outlines, declare, like, outline, promotion};

declare! {
    /// Joins arrays along an axis. They agree in their other axes.
    Concat "concat(arrays..)" .function(1) .moves(0..usize::MAX) .promotes(0..usize::MAX) {
        axis: i64 = 0,
        /// By default, the one that they promote to.
        dtype: Option<DType> = None,
        /// Whether arrays of rank 0 count as vectors.
        scalars: bool = false,
    }
    /// The gradients of `concat`, from its inputs and then dy. Arrays of rank 0 count as vectors.
    ConcatGradient "concat_gradient(first, rest..) -> gradients.." { axis: i64 = 0 }
    /// Joins arrays of one shape along a new axis.
    Stack "stack(arrays..)" .function(1) .moves(0..usize::MAX) .promotes(0..usize::MAX) {
        axis: i64 = 0,
        /// By default, the one that they promote to.
        dtype: Option<DType> = None,
    }
    /// Joins the elements of arrays of one dtype into a vector.
    ConcatFlat "concat_flat(arrays..)" {
        /// Reads each in column-major order.
        column_major: bool = false,
    }
}

/// The dtype that all inputs with elements have. If there is none, that of the first.
pub fn shared_dtype(inputs: &[Array]) -> Result<DType> {
    let mut filled = inputs.iter().filter(|input| !input.is_empty());
    let Some(first) = filled.next().or(inputs.first()) else { fail!(Argument, "there is no array to join") };
    ensure!(first.dtype() != DType::Utf8, DType, "dtype string is not supported");
    match filled.find(|input| input.dtype() != first.dtype()) {
        Some(other) => fail!(DType, "the inputs must have one dtype, but are {first} and {other}"),
        None => Ok(first.dtype()),
    }
}

/// The axis along which `arrays` are joined, and the shape that they make. Scalars count as vectors.
fn joint(arrays: &[Array], axis: i64) -> Result<(usize, Dims)> {
    let shaped = arrays.iter().filter(|array| !array.layout().is_nothing());
    let mut parts = shaped.map(|array| if array.rank() == 0 { &[1] } else { array.shape() });
    let Some(first) = parts.next() else { return Ok((0, Dims::from_slice(&[0]))) };
    let axis = resolve_axis(axis, first.len())?;
    let mut shape = Dims::from_slice(first);
    for part in parts {
        let fits = part.len() == shape.len() && (0..shape.len()).all(|k| k == axis || part[k] == shape[k]);
        ensure!(fits, Shape, "cannot join shapes {first:?} and {part:?} along axis {axis}");
        shape[axis] = shape[axis].saturating_add(part[axis]);
    }
    Ok((axis, shape))
}

/// Calls `copy` with each of `parts` that has elements, and the view of `whole` where it lies.
fn pair(parts: &[Array], whole: &Array, axis: usize, copy: fn(&Array, &Array) -> Result<()>) -> Result<()> {
    let mut start = 0;
    for part in parts.iter().filter(|part| !part.is_empty()) {
        let count = part.shape().get(axis).copied().unwrap_or(1);
        copy(part, &whole.sliced(axis, Span::run(start, count))?)?;
        start += count;
    }
    Ok(())
}

impl Operation for Concat {
    fn shapes(&self, inputs: &[Array]) -> Result<Outlines> {
        let dtype = self.dtype.map_or_else(|| promotion::common(inputs), Ok)?;
        for input in inputs {
            ensure!(self.scalars || input.rank() > 0, Shape, "{input} has no axis to join along");
            if !input.is_empty() {
                check_conversion(input.dtype(), dtype)?;
            }
        }
        outline(dtype, &joint(inputs, self.axis)?.1, inputs[0].layout().order())
    }

    fn run(&self, inputs: &[Array], outputs: &[Array]) -> Result<()> {
        pair(inputs, &outputs[0], joint(inputs, self.axis)?.0, iter::copy)
    }
}

impl Operation for ConcatGradient {
    fn shapes(&self, inputs: &[Array]) -> Result<Outlines> {
        let (arrays, dy) = inputs.split_at(inputs.len() - 1);
        check_incoming(&dy[0], &joint(arrays, self.axis)?.1)?;
        arrays.iter().map(|array| like(array, array.dtype())).collect()
    }

    fn run(&self, inputs: &[Array], outputs: &[Array]) -> Result<()> {
        let (axis, shape) = joint(&inputs[..outputs.len()], self.axis)?;
        pair(outputs, &incoming(&inputs[outputs.len()], &shape)?, axis, |part, place| iter::copy(place, part))
    }
}

impl Operation for Stack {
    fn shapes(&self, inputs: &[Array]) -> Result<Outlines> {
        let first = &inputs[0];
        let axis = resolve_axis(self.axis, first.rank() + 1)?;
        let dtype = self.dtype.map_or_else(|| promotion::common(inputs), Ok)?;
        for input in inputs {
            ensure!(input.layout().same_shape(first.layout()), Shape, "cannot stack {first} and {input}");
            converter(input.dtype(), dtype)?;
        }
        let mut shape = Dims::from_slice(sizes_of(first));
        shape.insert(axis, inputs.len());
        outline(dtype, &shape, first.layout().order())
    }

    fn run(&self, inputs: &[Array], outputs: &[Array]) -> Result<()> {
        if outputs[0].is_empty() {
            return Ok(());
        }
        let slots = Slices::along(&outputs[0], resolve_axis(self.axis, outputs[0].rank())?)?;
        inputs.iter().enumerate().try_for_each(|(index, input)| iter::copy(input, &slots.get(index)?))
    }
}

impl Operation for ConcatFlat {
    fn shapes(&self, inputs: &[Array]) -> Result<Outlines> {
        outline(shared_dtype(inputs)?, &[inputs.iter().map(Array::len).fold(0, usize::saturating_add)], Order::C)
    }

    fn run(&self, inputs: &[Array], outputs: &[Array]) -> Result<()> {
        let mut start = 0;
        for input in inputs.iter().filter(|input| !input.is_empty()) {
            let input = if self.column_major { input.transposed() } else { input.clone() };
            let part = outputs[0].sliced(0, Span::run(start, input.len()))?;
            iter::write_as(&part, input.shape(), |part| iter::copy(&input, part))?;
            start += input.len();
        }
        Ok(())
    }
}
