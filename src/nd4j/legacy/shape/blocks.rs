//! Ops that move the positions within blocks of the spatial axes to the channels or to the batch, and back.

use crate::array::Array;
use crate::dtype::Scalar;
use crate::error::{Result, ensure, error};
use crate::iter;
use crate::layout::{self, Dims, Order, Span};
use crate::nd4j::Call;
use crate::nd4j::legacy::Op;
use crate::ops::{Outlines, outline};

pub const OPS: &[Op] = &[
    Op::new(
        "space_to_depth",
        "Moves each block of i0 by i0 pixels into the channels, which come last if i1 is 1, else second. \
         Channel c of pixel (y, x) of a block becomes channel (y·i0 + x)·channels + c.",
        |call| Depth::parse(call)?.deep_outline(&call.inputs[0]),
        |call, outputs| Depth::parse(call)?.pair(&call.inputs[0], &outputs[0], iter::copy),
    )
    .ints(2)
    .overlap_safe(),
    Op::new(
        "depth_to_space",
        "The reverse of `space_to_depth`.",
        |call| Depth::parse(call)?.wide_outline(&call.inputs[0]),
        |call, outputs| Depth::parse(call)?.pair(&outputs[0], &call.inputs[0], |wide, deep| iter::copy(deep, wide)),
    )
    .ints(2)
    .overlap_safe(),
    Op::new(
        "space_to_batch_nd",
        "(x, blocks [m], paddings [m, 2]). Pads axes 1 to m with zeros and divides them by the block sizes. \
         Example n at position p of a block becomes example p·examples + n.",
        |call| Batch::listed(call)?.batch_outline(),
        |call, outputs| Batch::listed(call)?.to_batch(&outputs[0]),
    )
    .inputs(3),
    Op::new(
        "batch_to_space_nd",
        "(x, blocks [m], crops [m, 2]): the reverse of `space_to_batch_nd`.",
        |call| Batch::listed(call)?.space_outline(),
        |call, outputs| Batch::listed(call)?.to_space(&outputs[0]),
    )
    .inputs(3),
    Op::new(
        "space_to_batch",
        "(x, paddings [2, 2]): `space_to_batch_nd` with blocks of i0 by i0.",
        |call| Batch::square(call)?.batch_outline(),
        |call, outputs| Batch::square(call)?.to_batch(&outputs[0]),
    )
    .inputs(2)
    .ints(1),
    Op::new(
        "batch_to_space",
        "(x, crops [2, 2]): the reverse of `space_to_batch`.",
        |call| Batch::square(call)?.space_outline(),
        |call, outputs| Batch::square(call)?.to_space(&outputs[0]),
    )
    .inputs(2)
    .ints(1),
];

fn block_sizes(sizes: &[i64]) -> Result<Dims> {
    ensure!(sizes.iter().all(|&size| size > 0), Argument, "the block sizes {sizes:?} must be positive");
    layout::sizes(sizes)
}

/// `size` over `divisor`, which must leave nothing over.
fn divided(what: &str, size: usize, divisor: usize) -> Result<usize> {
    ensure!(size.is_multiple_of(divisor), Shape, "the {what} {size} is not a multiple of {divisor}");
    Ok(size / divisor)
}

struct Depth {
    block: usize,
    /// The axes of the examples, rows, columns and channels.
    axes: [i64; 4],
}

impl Depth {
    fn parse(call: &Call<'_>) -> Result<Self> {
        ensure!(call.inputs[0].rank() == 4, Shape, "the images need rank 4, but are {}", call.inputs[0]);
        let axes = if call.ints[1] == 1 { [0, 1, 2, 3] } else { [0, 2, 3, 1] };
        Ok(Self { block: block_sizes(&call.ints[..1])?[0], axes })
    }

    fn sizes(&self, images: &Array) -> [usize; 4] {
        self.axes.map(|axis| images.shape()[axis as usize])
    }

    fn outline(&self, input: &Array, sizes: [usize; 4]) -> Result<Outlines> {
        let mut shape = [0; 4];
        self.axes.into_iter().zip(sizes).for_each(|(axis, size)| shape[axis as usize] = size);
        outline(input.dtype(), &shape, Order::C)
    }

    fn deep_outline(&self, wide: &Array) -> Result<Outlines> {
        let ([count, height, width, depth], block) = (self.sizes(wide), self.block);
        let depth = depth.saturating_mul(block).saturating_mul(block);
        self.outline(wide, [count, divided("height", height, block)?, divided("width", width, block)?, depth])
    }

    fn wide_outline(&self, deep: &Array) -> Result<Outlines> {
        let ([count, height, width, depth], block) = (self.sizes(deep), self.block);
        let depth = divided("depth", depth, block.saturating_mul(block))?;
        self.outline(deep, [count, height.saturating_mul(block), width.saturating_mul(block), depth])
    }

    /// Calls `copy` with views of both arrays that have the same element at each index.
    fn pair(&self, wide: &Array, deep: &Array, copy: fn(&Array, &Array) -> Result<()>) -> Result<()> {
        if wide.is_empty() {
            return Ok(());
        }
        let ([count, rows, columns, _], [.., depth], block) = (self.sizes(deep), self.sizes(wide), self.block);
        // Dividing an axis always gives a view.
        let wide = iter::reshape(&wide.permuted(&self.axes)?, &[count, rows, block, columns, block, depth])?;
        let deep = iter::reshape(&deep.permuted(&self.axes)?, &[count, rows, columns, block, block, depth])?;
        copy(&wide.permuted(&[0, 1, 3, 2, 4, 5])?, &deep)
    }
}

struct Batch<'a> {
    input: &'a Array,
    blocks: Dims,
    /// For each spatial axis, what is padded or cropped before and after it.
    margins: Dims<[usize; 2]>,
}

impl<'a> Batch<'a> {
    fn listed(call: &Call<'a>) -> Result<Self> {
        Self::new(call, &call.input_list(1)?, 2)
    }

    fn square(call: &Call<'a>) -> Result<Self> {
        Self::new(call, &[call.ints[0]; 2], 1)
    }

    fn new(call: &Call<'a>, blocks: &[i64], margins_at: usize) -> Result<Self> {
        let (input, margins, spatial) = (&call.inputs[0], &call.inputs[margins_at], blocks.len());
        ensure!(input.rank() > spatial, Shape, "{input} lacks {spatial} axes after the first");
        let fits = margins.shape() == [spatial, 2];
        ensure!(fits, Shape, "input {margins_at} needs shape [{spatial}, 2], but is {margins}");
        let margins = call.input_shape(margins_at)?.as_chunks().0.into();
        Ok(Self { input, blocks: block_sizes(blocks)?, margins })
    }

    fn positions(&self) -> usize {
        self.blocks.iter().fold(1, |positions, &block| positions.saturating_mul(block))
    }

    fn batch_outline(&self) -> Result<Outlines> {
        let mut shape = Dims::from_slice(self.input.shape());
        shape[0] = shape[0].saturating_mul(self.positions());
        for ((size, &block), [before, after]) in shape[1..].iter_mut().zip(&self.blocks).zip(&self.margins) {
            *size = divided("padded size", size.saturating_add(before + after), block)?;
        }
        outline(self.input.dtype(), &shape, Order::C)
    }

    fn space_outline(&self) -> Result<Outlines> {
        let mut shape = Dims::from_slice(self.input.shape());
        shape[0] = divided("batch size", shape[0], self.positions())?;
        for ((size, &block), crops) in shape[1..].iter_mut().zip(&self.blocks).zip(&self.margins) {
            let whole = size.saturating_mul(block);
            let cropped = whole.checked_sub(crops[0] + crops[1]);
            *size = cropped.ok_or_else(|| error!(Shape, "cannot crop {crops:?} from a size of {whole}"))?;
        }
        outline(self.input.dtype(), &shape, Order::C)
    }

    fn to_batch(&self, output: &Array) -> Result<()> {
        if self.margins.as_flattened().iter().any(|&margin| margin > 0) {
            self.input.address()?;
            iter::fill(output, Scalar::Int(0))?;
        }
        self.pairs(self.input, output, iter::copy)
    }

    fn to_space(&self, output: &Array) -> Result<()> {
        self.pairs(output, self.input, |space, batch| iter::copy(batch, space))
    }

    /// For each position in a block, calls `copy` with the elements of `space` that have it and their part of `batch`.
    fn pairs(&self, space: &Array, batch: &Array, copy: fn(&Array, &Array) -> Result<()>) -> Result<()> {
        if space.is_empty() {
            return Ok(());
        }
        let examples = space.shape()[0];
        (0..self.positions()).try_for_each(|position| {
            let (mut space, mut batch) = (space.clone(), batch.sliced(0, Span::run(position * examples, examples))?);
            let mut rest = position;
            for (axis, (&block, &[before, _])) in self.blocks.iter().zip(&self.margins).enumerate().rev() {
                // Index k of the batch is index k·block + offset - before of the space.
                let (axis, offset) = (axis + 1, rest % block);
                let skipped = before.saturating_sub(offset).div_ceil(block);
                let start = skipped * block + offset - before;
                let count = space.shape()[axis].saturating_sub(start).div_ceil(block);
                space = space.sliced(axis, Span { start, count, step: block as isize })?;
                batch = batch.sliced(axis, Span::run(skipped, count))?;
                rest /= block;
            }
            copy(&space, &batch)
        })
    }
}
