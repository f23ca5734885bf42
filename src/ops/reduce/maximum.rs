//! Marking maxima.

use super::spanned;
use crate::array::Array;
use crate::dtype::{DType, Scalar};
use crate::error::Result;
use crate::iter::{self, Slices};
use crate::layout::{Axes, Layout};
use crate::ops::reduction::{LEADING_ARGMAX, Reducer};
use crate::ops::steps::Steps;
use crate::ops::{Ints, Operation, Outlines, declare, real};

declare! {
    /// 1 at the first greatest element of each slice, and 0 elsewhere. A NaN wins only as the first element.
    MarkMax "mark_max(x)" .overlap_safe() { axis: Option<Ints> = None }
}

impl Operation for MarkMax {
    fn shapes(&self, inputs: &[Array]) -> Result<Outlines> {
        spanned(&self.axis, &inputs[0]).and_then(|_| real(&inputs[0]))
    }

    fn run(&self, inputs: &[Array], outputs: &[Array]) -> Result<()> {
        mark(LEADING_ARGMAX, &inputs[0], spanned(&self.axis, &inputs[0])?, &outputs[0])
    }
}

/// Sets `output` to 1 at the `position` that a reducer finds in each slice, and to 0 elsewhere.
pub(super) fn mark(position: &Reducer, x: &Array, axes: Axes, output: &Array) -> Result<()> {
    if x.is_empty() {
        return Ok(());
    }
    let found = Steps::of(DType::I64).reduce(position, &[x], axes)?;
    let (within, between) = (output.layout().pick(axes.iter()), output.layout().pick(axes.others().iter()));
    let mut offsets = iter::to_vec::<i64>(&found)?;
    for (slice, offset) in offsets.iter_mut().enumerate() {
        *offset = (between.offset_of(slice) + within.offset_of(*offset as usize)) as i64;
    }
    let ones = Array::from_slice(&[1u8], &[])?;
    let ones = iter::cast(&ones, output.dtype())?.broadcast(&[offsets.len()])?;
    iter::fill(output, Scalar::Int(0))?;
    Slices::along(&ones, 0)?.copy_to(&Slices::at_offsets(output, Layout::scalar(), &offsets)?)
}
