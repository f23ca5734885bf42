//! Copies of a box of evenly spaced indices.

use crate::array::Array;
use crate::dtype::Scalar;
use crate::error::{Result, ensure};
use crate::iter;
use crate::layout::{self, Dims, Layout, Order, Span};
use crate::math::cast::converter;
use crate::ops::gradient::{check_incoming, incoming};
use crate::ops::shape::sizes_of;
use crate::ops::{Ints, Operation, Outlines, declare, outline, outline_like};

declare! {
    /// Along each axis of x, the indices start + k · step for each k below the count.
    Slice "slice(x)" .moves(0..1) .overlap_safe() {
        starts: Ints,
        counts: Ints,
        steps: Ints,
        /// The shape of the result, if it is not the counts. It has as many elements.
        shape: Option<Ints> = None,
    }
    /// The gradient of `slice`: zeros like x, with dy at the elements that were picked.
    SliceGradient "slice_gradient(x, dy)" { starts: Ints, counts: Ints, steps: Ints, shape: Option<Ints> = None }
}

/// The view of `x` that the starts, counts and steps select, and the shape of the result.
fn selected(x: &Array, [starts, counts, steps]: [&[i64]; 3], shape: Option<&[i64]>) -> Result<(Array, Dims)> {
    let rank = sizes_of(x).len();
    let fits = [starts, counts, steps].iter().all(|list| list.len() == rank);
    ensure!(fits, Shape, "{x} needs a start, a count and a step for each axis");
    let mut view = if rank == x.rank() { x.clone() } else { iter::reshape(x, &[0])? };
    for axis in 0..rank {
        let [start, count, step] = [starts, counts, steps].map(|list| list[axis]);
        let is_valid = start >= 0 && count >= 0 && step != 0;
        ensure!(is_valid, Argument, "axis {axis} cannot have start {start}, count {count} and step {step}");
        view = view.sliced(axis, Span { start: start as usize, count: count as usize, step: step as isize })?;
    }
    Ok((view, layout::sizes(shape.unwrap_or(counts))?))
}

fn checked_shape((view, shape): (Array, Dims)) -> Result<Dims> {
    ensure!(Layout::dense(&shape, Order::C)?.len() == view.len(), Shape, "cannot reshape {view} to {shape:?}");
    Ok(shape)
}

impl Slice {
    fn of(&self, x: &Array) -> Result<(Array, Dims)> {
        selected(x, [&self.starts, &self.counts, &self.steps], self.shape.as_deref())
    }
}

impl Operation for Slice {
    fn shapes(&self, inputs: &[Array]) -> Result<Outlines> {
        outline(inputs[0].dtype(), &checked_shape(self.of(&inputs[0])?)?, Order::C)
    }

    fn run(&self, inputs: &[Array], outputs: &[Array]) -> Result<()> {
        let (view, shape) = self.of(&inputs[0])?;
        iter::copy(&iter::reshape(&view, &shape)?, &outputs[0])
    }
}

impl SliceGradient {
    fn of(&self, x: &Array) -> Result<(Array, Dims)> {
        selected(x, [&self.starts, &self.counts, &self.steps], self.shape.as_deref())
    }
}

impl Operation for SliceGradient {
    fn shapes(&self, inputs: &[Array]) -> Result<Outlines> {
        let outlines = outline_like(&inputs[0], inputs[0].dtype())?;
        check_incoming(&inputs[1], &checked_shape(self.of(&outlines[0])?)?).map(|()| outlines)
    }

    fn run(&self, inputs: &[Array], outputs: &[Array]) -> Result<()> {
        converter(inputs[1].dtype(), outputs[0].dtype())?;
        let (picked, shape) = self.of(&outputs[0])?;
        let dy = iter::reshape(&incoming(&inputs[1], &shape)?, picked.shape())?;
        iter::fill(&outputs[0], Scalar::Int(0))?;
        iter::copy(&dy, &picked)
    }
}
