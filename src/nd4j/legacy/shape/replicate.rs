//! Ops that repeat their input.

use super::join::common_dtype;
use crate::array::Array;
use crate::buffer::reserved;
use crate::dtype::Scalar;
use crate::error::{Result, ensure};
use crate::iter;
use crate::layout::{self, Axes, Dims, Layout, resolve_axis};
use crate::nd4j::Call;
use crate::nd4j::legacy::Op;
use crate::ops::steps::{SUM, Steps};
use crate::ops::{Outlines, outline, outline_of};

pub const OPS: &[Op] = &[
    Op::new(
        "tile",
        "Lays copies of the input side by side. The integer arguments, or else input 1, give a count for each axis.",
        |call| Tile::parse(call)?.outline(),
        |call, outputs| Tile::parse(call)?.run(&outputs[0]),
    )
    .moves(0..1)
    .ints(-2)
    .overlap_safe(),
    Op::new(
        "tile_bp",
        "(x, [counts], dy) gives the sum of the tiles of dy.",
        |call| Tile::parse(call)?.gradient_outline(call),
        |call, outputs| Tile::parse(call)?.sum(call, &outputs[0]),
    )
    .inputs(2)
    .ints(-2),
    Op::new(
        "tile_to_shape",
        "Lays copies of the input side by side until they fill the shape in the integer arguments.",
        |call| Tile::to_shape(call)?.outline(),
        |call, outputs| Tile::to_shape(call)?.run(&outputs[0]),
    )
    .ints(-1)
    .overlap_safe(),
    Op::new(
        "tile_to_shape_bp",
        "(x, dy) gives the sum of the tiles of dy.",
        |call| Tile::to_shape(call)?.gradient_outline(call),
        |call, outputs| Tile::to_shape(call)?.sum(call, &outputs[0]),
    )
    .inputs(2)
    .ints(-1)
    .in_place(),
    Op::new("broadcast_to", "Stretches input 0 to the shape in input 1.", broadcast_shape, |call, outputs| {
        iter::copy(&call.inputs[0], &outputs[0])
    })
    .moves(0..1)
    .inputs(2)
    .overlap_safe(),
    Op::new(
        "repeat",
        "Repeats each index of the axis in the last integer argument. \
         Those before it are one count for all indices, or one for each.",
        |call| Repeat::parse(call)?.outline(),
        |call, outputs| Repeat::parse(call)?.run(&outputs[0]),
    )
    .ints(-1)
    .in_place()
    .overlap_safe(),
    Op::new(
        "meshgrid",
        "Spreads each input along its own axis of a grid. Unless i0 is 0, the first two axes are swapped.",
        meshgrid_shapes,
        meshgrid,
    )
    .inputs(-1)
    .outputs(-1),
];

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

fn broadcast_shape(call: &Call<'_>) -> Result<Outlines> {
    let (input, shape) = (&call.inputs[0], call.input_shape(1)?);
    ensure!(input.rank() <= shape.len(), Shape, "{input} has more axes than shape {shape:?}");
    outline_of(&input.broadcast(&shape)?, input.layout().order())
}

struct Tile {
    input: Array,
    counts: Dims,
}

impl Tile {
    fn parse(call: &Call<'_>) -> Result<Self> {
        let input = &call.inputs[0];
        let counts = if call.ints.len() == input.rank() { call.ints.to_vec() } else { call.input_or_ints(1)? };
        ensure!(counts.len() == input.rank(), Shape, "{input} needs one count for each axis, not {counts:?}");
        ensure!(counts.iter().all(|&count| count > 0), Argument, "the counts {counts:?} must be positive");
        Ok(Self { input: input.clone(), counts: counts.iter().map(|&count| count as usize).collect() })
    }

    fn to_shape(call: &Call<'_>) -> Result<Self> {
        let (input, shape) = (&call.inputs[0], layout::sizes(call.ints)?);
        let mut sizes = Dims::from_elem(1, shape.len().saturating_sub(input.rank()));
        sizes.extend_from_slice(input.shape());
        let fits =
            sizes.len() == shape.len() && shape.iter().zip(&sizes).all(|(whole, &size)| whole.is_multiple_of(size));
        ensure!(fits, Shape, "copies of {input} do not fill shape {shape:?}");
        let counts = shape.iter().zip(&sizes).map(|(whole, &size)| whole / size.max(1)).collect();
        Ok(Self { input: iter::reshape(input, &sizes)?, counts })
    }

    fn shape(&self) -> Dims {
        self.input.shape().iter().zip(&self.counts).map(|(size, &count)| size.saturating_mul(count)).collect()
    }

    fn outline(&self) -> Result<Outlines> {
        let input = &self.input;
        if input.layout().is_nothing() {
            return Ok([Array::outline(input.dtype(), Layout::nothing())].into());
        }
        outline(input.dtype(), &self.shape(), input.layout().order())
    }

    fn run(&self, output: &Array) -> Result<()> {
        let axes = self.counts.iter().zip(sizes_and_strides(&self.input)).flat_map(|(&count, axis)| [(count, 0), axis]);
        spread(&self.input, axes, output)
    }

    fn gradient_outline(&self, call: &Call<'_>) -> Result<Outlines> {
        let (dy, result) = (&call.inputs[call.inputs.len() - 1], &self.outline()?[0]);
        ensure!(dy.len() == result.len(), Shape, "the result has shape {:?}, but its gradient is {dy}", result.shape());
        call.like_inputs(1)
    }

    /// Sums the tiles of the last input.
    fn sum(&self, call: &Call<'_>, output: &Array) -> Result<()> {
        let dy = &call.inputs[call.inputs.len() - 1];
        if dy.is_empty() {
            return iter::fill(output, Scalar::Int(0));
        }
        let axes =
            self.counts.iter().zip(self.input.shape()).flat_map(|(&count, &size)| [(count, true), (size, false)]);
        let (shape, summed): (Dims, Dims<bool>) = axes.filter(|&(size, _)| size > 1).unzip();
        let (tiles, axes) = (&iter::reshape(dy, &shape)?, Axes::matching(shape.len(), |axis| summed[axis]));
        Steps::of(tiles.dtype()).write_reduced(SUM, &[tiles], axes, output)
    }
}

struct Repeat<'a> {
    input: &'a Array,
    axis: usize,
    counts: &'a [i64],
}

impl<'a> Repeat<'a> {
    fn parse(call: &Call<'a>) -> Result<Self> {
        let (input, (counts, axis)) = (&call.inputs[0], call.ints.split_at(call.ints.len() - 1));
        let axis = resolve_axis(axis[0], input.rank())?;
        let (given, size) = (counts.len(), input.shape()[axis]);
        ensure!(given == 1 || given == size, Shape, "axis {axis} of {input} needs 1 or {size} counts, not {given}");
        let least = counts.iter().copied().min().unwrap_or(0);
        ensure!(least >= 0, Argument, "the count {least} is negative");
        Ok(Self { input, axis, counts })
    }

    fn outline(&self) -> Result<Outlines> {
        let mut shape = Dims::from_slice(self.input.shape());
        shape[self.axis] = match *self.counts {
            [count] => shape[self.axis].saturating_mul(count as usize),
            _ => self.counts.iter().fold(0, |total, &count| total.saturating_add(count as usize)),
        };
        outline(self.input.dtype(), &shape, self.input.layout().order())
    }

    fn run(&self, output: &Array) -> Result<()> {
        if let [count] = *self.counts {
            let mut axes: Dims<_> = sizes_and_strides(self.input).collect();
            axes.insert(self.axis + 1, (count as usize, 0));
            return spread(self.input, axes.into_iter(), output);
        }
        if output.is_empty() {
            return Ok(());
        }
        let mut indices = reserved(output.shape()[self.axis])?;
        indices.extend((0..).zip(self.counts).flat_map(|(index, &count)| std::iter::repeat_n(index, count as usize)));
        iter::gather(self.input, self.axis, &indices, output)
    }
}

/// The axis of the grid along which input number `index` runs, and also the reverse.
fn grid_axis(call: &Call<'_>, index: usize) -> usize {
    if index < 2 && call.inputs.len() > 1 && call.int_or(0, 1) != 0 { 1 - index } else { index }
}

fn meshgrid_shapes(call: &Call<'_>) -> Result<Outlines> {
    let shape: Dims = (0..call.inputs.len()).map(|axis| call.inputs[grid_axis(call, axis)].len()).collect();
    let grid = Array::outline(common_dtype(call.inputs)?, Layout::dense(&shape, call.inputs[0].layout().order())?);
    Ok(Outlines::from_elem(grid, shape.len()))
}

fn meshgrid(call: &Call<'_>, outputs: &[Array]) -> Result<()> {
    for (index, (input, output)) in call.inputs.iter().zip(outputs).enumerate() {
        let mut shape = Dims::from_elem(1, output.rank());
        shape[grid_axis(call, index)] = input.len();
        iter::copy(&iter::reshape(input, &shape)?, output)?;
    }
    Ok(())
}
