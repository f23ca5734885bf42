//! Ops that turn each index or length into a row of flags.

use crate::array::Array;
use crate::buffer::reserved;
use crate::dtype::{Bool, DType, Scalar};
use crate::error::Result;
use crate::iter;
use crate::layout::{Dims, Order, resolve_axis};
use crate::ops::inputs::whole_numbers;
use crate::ops::shape::sizes_of;
use crate::ops::{Operation, Outlines, declare, outline};

declare! {
    /// For each index, a row that is on at that index and off elsewhere. An index out of range marks nothing.
    OneHot "one_hot(indices)" .function(1) .overlap_safe() {
        /// The length of a row.
        depth: usize,
        /// The axis of the result that the rows lie along.
        axis: i64 = -1,
        dtype: DType = DType::F32,
        on: Scalar = Scalar::Int(1),
        off: Scalar = Scalar::Int(0),
    }
    /// For each length, a row that is true below it.
    SequenceMask "sequence_mask(lengths)" .overlap_safe() {
        /// The length of a row, unless the greatest of the lengths is more.
        width: usize = 0,
        dtype: DType = DType::Bool,
    }
}

impl Operation for OneHot {
    fn shapes(&self, inputs: &[Array]) -> Result<Outlines> {
        let mut shape = Dims::from_slice(sizes_of(&inputs[0]));
        shape.insert(resolve_axis(self.axis, shape.len() + 1)?, self.depth);
        outline(self.dtype, &shape, Order::C)
    }

    fn run(&self, inputs: &[Array], outputs: &[Array]) -> Result<()> {
        let (indices, output) = (whole_numbers(&inputs[0], "the indices")?, &outputs[0]);
        let depth = self.depth as i64;
        let inner = output.shape()[resolve_axis(self.axis, output.rank())? + 1..].iter().product::<usize>() as i64;
        let marked = (0..).zip(&indices).filter(|(_, index)| (0..depth).contains(index));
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

impl Operation for SequenceMask {
    fn shapes(&self, inputs: &[Array]) -> Result<Outlines> {
        let lengths = &inputs[0];
        let longest = whole_numbers(lengths, "the lengths")?.into_iter().fold(0, i64::max) as usize;
        outline(self.dtype, &[sizes_of(lengths), &[longest.max(self.width)]].concat(), lengths.layout().order())
    }

    fn run(&self, inputs: &[Array], outputs: &[Array]) -> Result<()> {
        iter::write([&inputs[0]], &outputs[0], |[lengths]: [&[i64]; 1], mask: &mut [Bool]| {
            let width = mask.len() / lengths.len();
            for (row, &length) in mask.chunks_mut(width).zip(lengths) {
                let (inside, outside) = row.split_at_mut(length.clamp(0, width as i64) as usize);
                inside.fill(true.into());
                outside.fill(false.into());
            }
            Ok(())
        })
    }
}
