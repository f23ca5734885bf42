//! Marking maxima.

use crate::array::Array;
use crate::dtype::{DType, Scalar, refused};
use crate::error::Result;
use crate::iter::{self, Params, Slices};
use crate::layout::{Axes, Layout};
use crate::ops::named::Op;
use crate::ops::reduction::{Job, extreme_position};
use crate::ops::{Call, Outlines};

pub const OPS: &[Op] = &[Op::new(
    "ismax",
    "1 where `argmax` points in each slice along the axes in the integer arguments, and 0 elsewhere. None means all.",
    shapes,
    ismax,
)
.synonyms(&["IsMax"])
.ints(-2)
.in_place()
.overlap_safe()];

fn shapes(call: &Call<'_>) -> Result<Outlines> {
    let x = &call.inputs[0];
    Axes::parse(call.ints, x.rank())?;
    if x.dtype().is_real() { call.like_first(x.dtype()) } else { Err(refused(x.dtype())) }
}

fn ismax(call: &Call<'_>, outputs: &[Array]) -> Result<()> {
    mark_extremes::<true, false>(&call.inputs[0], Axes::parse(call.ints, call.inputs[0].rank())?, &outputs[0])
}

/// Sets `output` to 1 at the first greatest (`MAX`) or least element or magnitude of each slice, and to 0 elsewhere.
pub(super) fn mark_extremes<const MAX: bool, const MAGNITUDE: bool>(
    x: &Array,
    axes: Axes,
    output: &Array,
) -> Result<()> {
    if x.is_empty() {
        return Ok(());
    }
    let found = Array::unfilled(DType::I64, &axes.others().select(x.shape()))?;
    let job = Job { inputs: &[x], axes, output: &found, params: &Params::NONE, bias_corrected: false };
    extreme_position::<MAX, MAGNITUDE>(&job, true)?;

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
