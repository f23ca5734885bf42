//! Picking by index.

use super::rows::{Rows, gather_at};
use crate::array::Array;
use crate::buffer::filled;
use crate::error::{Result, ensure};
use crate::iter::{self, Slices, store};
use crate::layout::{Dims, Layout, Order, broadcast_shapes, resolve_axis};
use crate::ops::inputs::whole_numbers;
use crate::ops::shape::sizes_of;
use crate::ops::{Operation, Outlines, declare, outline, outline_like};

declare! {
    /// The slices of x at these integer indices of an axis. Their shape takes the place of that axis.
    Take "take(x, indices)" .function(1) .moves(0..1) {
        /// Without one, x counts as a vector in row-major order.
        axis: Option<i64> = None,
        /// Whether a negative index counts from the end. If not, it is out of range.
        from_end: bool = true,
    }
    /// From each run of x along an axis, the elements that the same run of the indices names. The other axes
    /// broadcast, and negative indices count from the end.
    TakeAlongAxis "take_along_axis(x, indices)" .function(1) .moves(0..1) { axis: i64 = -1 }
    /// The slices of x whose leading coordinates are the last axis of `coordinates`.
    GatherNd "gather_nd(x, coordinates)" .moves(0..1) .overlap_safe() {}
    /// For a vector that holds each index once, the position of each index.
    InvertPermutation "invert_permutation(indices)" {}
}

/// Fails unless `array` holds integers, or nothing. Errors call it `name`.
pub fn check_integers(array: &Array, name: &str) -> Result<()> {
    ensure!(array.dtype().is_integer() || array.is_empty(), DType, "{name} must hold integers, but is {array}");
    Ok(())
}

/// The `indices` of an axis of `size`, counted from its start.
fn positions(indices: &Array, size: usize, from_end: bool) -> Result<Vec<i64>> {
    let mut positions = iter::to_vec::<i64>(indices)?;
    if from_end && !indices.dtype().is_unsigned() {
        let size = size as i64;
        positions.iter_mut().for_each(|index| *index += if (-size..0).contains(index) { size } else { 0 });
    }
    iter::check_indices(&positions, size).map(|()| positions)
}

/// The shape of `x` with `sizes` in place of an `axis`.
fn shape_with(x: &Array, axis: usize, sizes: &[usize]) -> Dims {
    x.shape()[..axis].iter().chain(sizes).chain(&x.shape()[axis + 1..]).copied().collect()
}

impl Operation for Take {
    fn shapes(&self, inputs: &[Array]) -> Result<Outlines> {
        let (x, indices) = (&inputs[0], &inputs[1]);
        check_integers(indices, "indices")?;
        let shape = match self.axis {
            Some(axis) => shape_with(x, resolve_axis(axis, x.rank())?, sizes_of(indices)),
            None => sizes_of(indices).into(),
        };
        outline(x.dtype(), &shape, x.layout().order())
    }

    fn run(&self, inputs: &[Array], outputs: &[Array]) -> Result<()> {
        let (x, indices) = (&inputs[0], &inputs[1]);
        let Some(axis) = self.axis else {
            return gather_at(x, x.rank(), positions(indices, x.len(), self.from_end)?, &outputs[0]);
        };
        let axis = resolve_axis(axis, x.rank())?;
        let shape = shape_with(x, axis, &[indices.len()]);
        let gather = |indices: &[i64], [x, output]: [&Array; 2]| {
            iter::write_as(output, &shape, |output| iter::gather(x, axis, indices, output))
        };
        match self.from_end {
            true => gather(&positions(indices, x.shape()[axis], true)?, [x, &outputs[0]]),
            false => iter::read_beside(indices, [x, &outputs[0]], gather),
        }
    }
}

impl Operation for TakeAlongAxis {
    fn shapes(&self, inputs: &[Array]) -> Result<Outlines> {
        let (x, indices) = (&inputs[0], &inputs[1]);
        check_integers(indices, "indices")?;
        ensure!(x.rank() == indices.rank(), Shape, "{x} and its indices, {indices}, differ in rank");
        let others = shape_with(x, resolve_axis(self.axis, x.rank())?, &[1]);
        outline(x.dtype(), &broadcast_shapes(&others, indices.shape())?, Order::C)
    }

    fn run(&self, inputs: &[Array], outputs: &[Array]) -> Result<()> {
        let (x, output) = (&inputs[0], &outputs[0]);
        if output.is_empty() {
            return Ok(());
        }
        let axis = resolve_axis(self.axis, x.rank())?;
        let mut offsets = positions(&inputs[1].broadcast(output.shape())?, x.shape()[axis], true)?;
        // Where each element would come from if its index were 0.
        let starts = Layout::new(&shape_with(x, axis, &[1]), x.layout().strides())?.broadcast(output.shape())?;
        let (width, step) = (output.shape()[x.rank() - 1], starts.strides()[x.rank() - 1] as i64);
        let stride = x.layout().strides()[axis] as i64;
        for (row, offsets) in offsets.chunks_mut(width).enumerate() {
            let start = starts.offset_of(row * width) as i64;
            (0..).zip(offsets).for_each(|(column, offset)| *offset = start + column * step + *offset * stride);
        }
        iter::write_as(output, &[output.len()], |flat| {
            Slices::at_offsets(x, Layout::scalar(), &offsets)?.copy_to(&Slices::along(flat, 0)?)
        })
    }
}

impl Operation for GatherNd {
    fn shapes(&self, inputs: &[Array]) -> Result<Outlines> {
        outline(inputs[0].dtype(), &Rows::at_coordinates(&inputs[1], inputs[0].shape())?.picked, Order::C)
    }

    fn run(&self, inputs: &[Array], outputs: &[Array]) -> Result<()> {
        Rows::at_coordinates(&inputs[1], inputs[0].shape())?.gather(&inputs[0], &outputs[0])
    }
}

impl Operation for InvertPermutation {
    fn shapes(&self, inputs: &[Array]) -> Result<Outlines> {
        outline_like(&inputs[0], inputs[0].dtype())
    }

    fn run(&self, inputs: &[Array], outputs: &[Array]) -> Result<()> {
        let indices = whole_numbers(&inputs[0], "the indices")?;
        iter::check_indices(&indices, indices.len())?;
        let mut positions = filled(-1i64, indices.len())?;
        for (position, index) in (0..).zip(indices) {
            ensure!(
                std::mem::replace(&mut positions[index as usize], position) < 0,
                Argument,
                "index {index} comes twice"
            );
        }
        store(&positions, &outputs[0])
    }
}
