//! Ops that turn each index or length into a row of flags.

use crate::array::Array;
use crate::buffer::reserved;
use crate::dtype::{Bool, DType, Scalar};
use crate::error::{Result, ensure};
use crate::iter::{self, scalar};
use crate::layout::{Dims, Order, resolve_axis};
use crate::nd4j::Call;
use crate::nd4j::legacy::Op;
use crate::ops::{Outlines, outline};

pub const OPS: &[Op] = &[
    Op::new(
        "onehot",
        "Adds an axis at i0 (-1) of size i1, which holds t0 (1) at each index of the input and t1 (0) elsewhere; an \
         index out of range marks nothing. Inputs 1 to 3 may stand for i1, t0 and t1. Dtype d0 (float32).",
        |call| OneHot::parse(call).and_then(|onehot| outline(call.dtype_or(DType::F32), &onehot.shape, Order::C)),
        |call, outputs| OneHot::parse(call)?.run(&call.input_ints(0)?, &outputs[0]),
    )
    .floats(-2)
    .ints(-2)
    .overlap_safe(),
    Op::new(
        "sequence_mask",
        "For each length, a row that is true below it. Rows are as long as input 1, or else i0, or the greatest length \
         if that is more. The dtype is the next integer argument's code, else d0, else bool.",
        sequence_mask_shape,
        sequence_mask,
    )
    .overlap_safe(),
];

struct OneHot {
    shape: Dims,
    axis: usize,
    on: Scalar,
    off: Scalar,
}

impl OneHot {
    fn parse(call: &Call<'_>) -> Result<Self> {
        let indices = &call.inputs[0];
        let depth = if call.ints.len() < 2 && call.inputs.len() > 1 { call.input_int(1) } else { call.int(1) }?;
        ensure!(depth > 0, Argument, "the depth {depth} must be positive");
        let mut shape = Dims::from_slice(if indices.layout().is_nothing() { &[0] } else { indices.shape() });
        let axis = resolve_axis(call.int_or(0, -1), shape.len() + 1)?;
        shape.insert(axis, depth as usize);
        let value =
            |k: usize, default| call.inputs.get(2 + k).map_or(Ok(Scalar::Float(call.float_or(k, default))), scalar);
        Ok(Self { shape, axis, on: value(0, 1.0)?, off: value(1, 0.0)? })
    }

    fn run(&self, indices: &[i64], output: &Array) -> Result<()> {
        let (depth, inner) =
            (self.shape[self.axis] as i64, self.shape[self.axis + 1..].iter().product::<usize>() as i64);
        let marked = (0..).zip(indices).filter(|(_, index)| (0..depth).contains(index));
        let mut positions = reserved(indices.len())?;
        positions.extend(marked.map(|(place, index)| (place / inner * depth + index) * inner + place % inner));
        let on = Array::unfilled(output.dtype(), &[])?;
        iter::fill(&on, self.on)?;
        iter::write_as(output, &[output.len()], |flat| {
            iter::fill(flat, self.off)?;
            iter::scatter(&on.broadcast(&[positions.len()])?, 0, &positions, flat)
        })
    }
}

fn sequence_mask_shape(call: &Call<'_>) -> Result<Outlines> {
    let (least, code) = match call.inputs.len() {
        1 => (call.int_or(0, 0), call.ints.get(1)),
        _ => (call.input_int(1)?, call.ints.first()),
    };
    let dtype = code.map_or(Ok(call.dtype_or(DType::Bool)), |&code| DType::from_code(code))?;
    let (lengths, width) = (&call.inputs[0], call.input_ints(0)?.into_iter().fold(least.max(0), i64::max));
    let shape = if lengths.layout().is_nothing() { &[0] } else { lengths.shape() };
    outline(dtype, &[shape, &[width as usize]].concat(), lengths.layout().order())
}

fn sequence_mask(call: &Call<'_>, outputs: &[Array]) -> Result<()> {
    iter::write([&call.inputs[0]], &outputs[0], |[lengths]: [&[i64]; 1], mask: &mut [Bool]| {
        let width = mask.len() / lengths.len();
        for (row, &length) in mask.chunks_mut(width).zip(lengths) {
            let (inside, outside) = row.split_at_mut(length.clamp(0, width as i64) as usize);
            inside.fill(true.into());
            outside.fill(false.into());
        }
        Ok(())
    })
}
