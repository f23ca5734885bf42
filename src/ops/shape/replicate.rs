//! Ops that repeat their input.

use crate::array::Array;
use crate::buffer::reserved;
use crate::dtype::Scalar;
use crate::error::{Result, ensure};
use crate::iter;
use crate::layout::{self, Axes, Dims, Layout, MAX_RANK, Order, resolve_axis};
use crate::ops::index::gather::check_integers;
use crate::ops::steps::{SUM, Steps};
use crate::ops::{Ints, Operation, Outlines, choices, declare, outline, outline_like, outline_of};

choices! {
    /// Whether the first two arrays of a grid run along its columns and rows, or along its rows and columns.
    Indexing { Cartesian "xy", Matrix "ij" }
}

declare! {
    /// Lays copies of x side by side.
    Tile "tile(x)" .function(1) .moves(0..1) .overlap_safe() {
        /// How many along each of the last axes. If x has fewer axes, it gets leading ones of size 1.
        repetitions: Ints,
    }
    /// The gradient of `tile`: the sum of the tiles of dy.
    TileGradient "tile_gradient(x, dy)" { repetitions: Ints }
    /// Stretches x to a shape.
    BroadcastTo "broadcast_to(x)" .moves(0..1) .overlap_safe() { shape: Ints }
    /// Repeats each index of an axis. `repeats` is one integer for all of them, or a vector with one for each.
    Repeat "repeat(x, repeats)" .function(1) .overlap_safe() {
        /// Without one, x counts as a vector in row-major order.
        axis: Option<i64> = None,
    }
    /// `repeat` with the counts as a parameter.
    RepeatBy "repeat_by(x)" .overlap_safe() { counts: Ints, axis: Option<i64> = None }
    /// Spreads the elements of each array along its own axis of a grid.
    Meshgrid "meshgrid(arrays..) -> grids.." { indexing: Indexing = Indexing::Cartesian }
}

/// Sets `output`, in row-major order, to the view of `input` with these sizes and strides.
fn spread(input: &Array, axes: impl Iterator<Item = (usize, isize)>, output: &Array) -> Result<()> {
    if output.is_empty() {
        return Ok(());
    }
    let (shape, strides): (Dims, Dims<isize>) = axes.filter(|&(size, _)| size > 1).unzip();
    input.address()?;
    let view = input.view(Layout::new(&shape, &strides)?, 0)?;
    iter::write_as(output, &shape, |output| iter::copy(&view, output))
}

fn sizes_and_strides(array: &Array) -> impl Iterator<Item = (usize, isize)> {
    array.shape().iter().copied().zip(array.layout().strides().iter().copied())
}

/// For each axis of a tiling of `x`: the number of copies, and the size and stride of one.
fn tiling(x: &Array, repetitions: &[i64]) -> impl Iterator<Item = (usize, (usize, isize))> {
    let rank = x.rank().max(repetitions.len());
    let counts = std::iter::repeat_n(1, rank - repetitions.len()).chain(repetitions.iter().map(|&n| n as usize));
    counts.zip(std::iter::repeat_n((1, 0), rank - x.rank()).chain(sizes_and_strides(x)))
}

fn tiled_outline(x: &Array, repetitions: &[i64]) -> Result<Outlines> {
    let rank = repetitions.len();
    ensure!(rank <= MAX_RANK, Shape, "rank {rank} is above the limit of {MAX_RANK}");
    ensure!(repetitions.iter().all(|&count| count >= 0), Argument, "one of the counts {repetitions:?} is negative");
    if x.layout().is_nothing() {
        return outline_like(x, x.dtype());
    }
    let shape: Dims = tiling(x, repetitions).map(|(count, (size, _))| size.saturating_mul(count)).collect();
    outline(x.dtype(), &shape, x.layout().order())
}

impl Operation for Tile {
    fn shapes(&self, inputs: &[Array]) -> Result<Outlines> {
        tiled_outline(&inputs[0], &self.repetitions)
    }

    fn run(&self, inputs: &[Array], outputs: &[Array]) -> Result<()> {
        let axes = tiling(&inputs[0], &self.repetitions).flat_map(|(count, axis)| [(count, 0), axis]);
        spread(&inputs[0], axes, &outputs[0])
    }
}

impl Operation for TileGradient {
    fn shapes(&self, inputs: &[Array]) -> Result<Outlines> {
        let (dy, result) = (&inputs[1], &tiled_outline(&inputs[0], &self.repetitions)?[0]);
        ensure!(dy.len() == result.len(), Shape, "the result has shape {:?}, but its gradient is {dy}", result.shape());
        outline_like(&inputs[0], inputs[0].dtype())
    }

    fn run(&self, inputs: &[Array], outputs: &[Array]) -> Result<()> {
        let dy = &inputs[1];
        if dy.is_empty() {
            return iter::fill(&outputs[0], Scalar::Int(0));
        }
        let axes = tiling(&inputs[0], &self.repetitions).flat_map(|(count, (size, _))| [(count, true), (size, false)]);
        let (shape, summed): (Dims, Dims<bool>) = axes.filter(|&(size, _)| size > 1).unzip();
        let (tiles, axes) = (&iter::reshape(dy, &shape)?, Axes::matching(shape.len(), |axis| summed[axis]));
        Steps::of(tiles.dtype()).write_reduced(SUM, &[tiles], axes, &outputs[0])
    }
}

impl Operation for BroadcastTo {
    fn shapes(&self, inputs: &[Array]) -> Result<Outlines> {
        let (x, shape) = (&inputs[0], layout::sizes(&self.shape)?);
        ensure!(x.rank() <= shape.len(), Shape, "{x} has more axes than shape {shape:?}");
        outline_of(&x.broadcast(&shape)?, x.layout().order())
    }

    fn run(&self, inputs: &[Array], outputs: &[Array]) -> Result<()> {
        iter::copy(&inputs[0], &outputs[0])
    }
}

impl Repeat {
    fn by(&self, repeats: &Array) -> Result<RepeatBy> {
        check_integers(repeats, "repeats")?;
        ensure!(repeats.rank() <= 1, Shape, "repeats must be one integer or a vector, but is {repeats}");
        Ok(RepeatBy { counts: iter::to_vec(repeats)?.into(), axis: self.axis })
    }
}

impl Operation for Repeat {
    fn shapes(&self, inputs: &[Array]) -> Result<Outlines> {
        self.by(&inputs[1])?.shapes(inputs)
    }

    fn run(&self, inputs: &[Array], outputs: &[Array]) -> Result<()> {
        self.by(&inputs[1])?.run(inputs, outputs)
    }
}

impl Operation for RepeatBy {
    fn shapes(&self, inputs: &[Array]) -> Result<Outlines> {
        let x = &inputs[0];
        let mut shape = if self.axis.is_some() { Dims::from_slice(x.shape()) } else { Dims::from_elem(x.len(), 1) };
        let axis = resolve_axis(self.axis.unwrap_or(0), shape.len())?;
        let (given, size) = (self.counts.len(), shape[axis]);
        ensure!(given == 1 || given == size, Shape, "axis {axis} of {shape:?} needs 1 or {size} counts, not {given}");
        let least = self.counts.iter().copied().min().unwrap_or(0);
        ensure!(least >= 0, Argument, "the count {least} is negative");
        shape[axis] = match *self.counts {
            [count] => size.saturating_mul(count as usize),
            _ => self.counts.iter().fold(0, |total, &count| total.saturating_add(count as usize)),
        };
        outline(x.dtype(), &shape, if self.axis.is_some() { x.layout().order() } else { Order::C })
    }

    fn run(&self, inputs: &[Array], outputs: &[Array]) -> Result<()> {
        let output = &outputs[0];
        if output.is_empty() {
            return Ok(());
        }
        let x = if self.axis.is_some() { &inputs[0] } else { &iter::reshape(&inputs[0], &[inputs[0].len()])? };
        let axis = resolve_axis(self.axis.unwrap_or(0), x.rank())?;
        if let [count] = *self.counts {
            let mut axes: Dims<_> = sizes_and_strides(x).collect();
            axes.insert(axis + 1, (count as usize, 0));
            return spread(x, axes.into_iter(), output);
        }
        let mut indices = reserved(output.shape()[axis])?;
        indices.extend((0..).zip(&*self.counts).flat_map(|(index, &count)| std::iter::repeat_n(index, count as usize)));
        iter::gather(x, axis, &indices, output)
    }
}

impl Meshgrid {
    /// The axis of the grid along which array number `index` of `count` runs, and also the reverse.
    fn axis(&self, index: usize, count: usize) -> usize {
        if index < 2 && count > 1 && self.indexing == Indexing::Cartesian { 1 - index } else { index }
    }
}

impl Operation for Meshgrid {
    fn shapes(&self, inputs: &[Array]) -> Result<Outlines> {
        let shape: Dims = (0..inputs.len()).map(|axis| inputs[self.axis(axis, inputs.len())].len()).collect();
        let grid = Layout::dense(&shape, inputs[0].layout().order())?;
        Ok(inputs.iter().map(|input| Array::outline(input.dtype(), grid.clone())).collect())
    }

    fn run(&self, inputs: &[Array], outputs: &[Array]) -> Result<()> {
        inputs.iter().try_for_each(|input| input.address().map(drop))?;
        for (index, (input, output)) in inputs.iter().zip(outputs).enumerate() {
            let mut shape = Dims::from_elem(1, output.rank());
            shape[self.axis(index, inputs.len())] = input.len();
            iter::copy(&iter::reshape(input, &shape)?, output)?;
        }
        Ok(())
    }
}
