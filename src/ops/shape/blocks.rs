//! Ops that move the positions within blocks of the spatial axes to the channels or to the batch, and back.

use crate::array::Array;
use crate::dtype::Scalar;
use crate::error::{Result, ensure, error};
use crate::iter;
use crate::layout::{self, Dims, Order, Span};
use crate::ops::{Ints, Operation, Outlines, declare, outline};

declare! {
    /// Moves each square block of pixels into the channels. Channel c of pixel (y, x) of a block becomes channel
    /// (y · block + x) · channels + c.
    SpaceToDepth "space_to_depth(images)" .overlap_safe() {
        /// The side of a block.
        block: i64,
        /// If not, the channels are the second axis.
        channels_last: bool = false,
        /// Moves them back instead.
        inverse: bool = false,
    }
    /// Pads the axes from 1 on with zeros and divides them by the block sizes. Example n at position p of a block
    /// becomes example p · examples + n.
    SpaceToBatch "space_to_batch(x)" {
        blocks: Ints,
        /// For each of those axes, what is padded before it and after it.
        margins: Ints,
        /// Moves them back instead, and crops the margins.
        inverse: bool = false,
    }
}

fn block_sizes(sizes: &[i64]) -> Result<Dims> {
    ensure!(sizes.iter().all(|&size| size > 0), Argument, "the block sizes {sizes:?} must be positive");
    layout::sizes(sizes)
}

/// `size` over `divisor`, which must leave nothing over.
fn divided(what: &str, size: usize, divisor: usize) -> Result<usize> {
    ensure!(size.is_multiple_of(divisor), Shape, "the {what} {size} is not a multiple of {divisor}");
    Ok(size / divisor)
}

impl SpaceToDepth {
    /// The axes of the examples, rows, columns and channels.
    fn axes(&self) -> [i64; 4] {
        if self.channels_last { [0, 1, 2, 3] } else { [0, 2, 3, 1] }
    }

    fn sizes(&self, images: &Array) -> [usize; 4] {
        self.axes().map(|axis| images.shape()[axis as usize])
    }
}

impl Operation for SpaceToDepth {
    fn shapes(&self, inputs: &[Array]) -> Result<Outlines> {
        let images = &inputs[0];
        ensure!(images.rank() == 4, Shape, "the images need rank 4, but are {images}");
        let block = block_sizes(&[self.block])?[0];
        let area = block.saturating_mul(block);
        let [count, height, width, depth] = self.sizes(images);
        let sizes = match self.inverse {
            true => [count, height.saturating_mul(block), width.saturating_mul(block), divided("depth", depth, area)?],
            false => {
                [count, divided("height", height, block)?, divided("width", width, block)?, depth.saturating_mul(area)]
            }
        };
        let mut shape = [0; 4];
        self.axes().into_iter().zip(sizes).for_each(|(axis, size)| shape[axis as usize] = size);
        outline(images.dtype(), &shape, Order::C)
    }

    fn run(&self, inputs: &[Array], outputs: &[Array]) -> Result<()> {
        let [wide, deep] = if self.inverse { [&outputs[0], &inputs[0]] } else { [&inputs[0], &outputs[0]] };
        if wide.is_empty() {
            return Ok(());
        }
        let [count, rows, columns, _] = self.sizes(deep);
        let (depth, block) = (self.sizes(wide)[3], self.block as usize);
        // Dividing an axis always gives a view.
        let wide = iter::reshape(&wide.permuted(&self.axes())?, &[count, rows, block, columns, block, depth])?;
        let deep = iter::reshape(&deep.permuted(&self.axes())?, &[count, rows, columns, block, block, depth])?;
        let wide = wide.permuted(&[0, 1, 3, 2, 4, 5])?;
        if self.inverse { iter::copy(&deep, &wide) } else { iter::copy(&wide, &deep) }
    }
}

impl SpaceToBatch {
    fn positions(&self) -> usize {
        self.blocks.iter().fold(1, |positions, &block| positions.saturating_mul(block as usize))
    }

    /// The block size and the margins of each spatial axis.
    fn axes(&self) -> impl DoubleEndedIterator<Item = (usize, [usize; 2])> + ExactSizeIterator {
        let margins = self.margins.as_chunks::<2>().0.iter().map(|pair| pair.map(|margin| margin as usize));
        self.blocks.iter().map(|&block| block as usize).zip(margins)
    }
}

impl Operation for SpaceToBatch {
    fn shapes(&self, inputs: &[Array]) -> Result<Outlines> {
        let (x, spatial) = (&inputs[0], self.blocks.len());
        ensure!(x.rank() > spatial, Shape, "{x} lacks {spatial} axes after the first");
        let given = self.margins.len();
        ensure!(given == 2 * spatial, Shape, "{spatial} axes need two margins each, not {given} in all");
        layout::sizes(&self.margins).and_then(|_| block_sizes(&self.blocks))?;
        let mut shape = Dims::from_slice(x.shape());
        shape[0] = match self.inverse {
            true => divided("batch size", shape[0], self.positions())?,
            false => shape[0].saturating_mul(self.positions()),
        };
        for (size, (block, margins)) in shape[1..].iter_mut().zip(self.axes()) {
            *size = if self.inverse {
                let whole = size.saturating_mul(block);
                let cropped = whole.checked_sub(margins[0] + margins[1]);
                cropped.ok_or_else(|| error!(Shape, "cannot crop {margins:?} from a size of {whole}"))?
            } else {
                divided("padded size", size.saturating_add(margins[0] + margins[1]), block)?
            };
        }
        outline(x.dtype(), &shape, Order::C)
    }

    /// For each position in a block, copies between the elements of the space that have it and their part of the batch.
    fn run(&self, inputs: &[Array], outputs: &[Array]) -> Result<()> {
        let [space, batch] = if self.inverse { [&outputs[0], &inputs[0]] } else { [&inputs[0], &outputs[0]] };
        if !self.inverse && self.margins.iter().any(|&margin| margin > 0) {
            space.address()?;
            iter::fill(batch, Scalar::Int(0))?;
        }
        if space.is_empty() {
            return Ok(());
        }
        let examples = space.shape()[0];
        (0..self.positions()).try_for_each(|position| {
            let (mut space, mut batch) = (space.clone(), batch.sliced(0, Span::run(position * examples, examples))?);
            let mut rest = position;
            for (axis, (block, [before, _])) in self.axes().enumerate().rev() {
                // Index k of the batch is index k·block + offset - before of the space.
                let (axis, offset) = (axis + 1, rest % block);
                let skipped = before.saturating_sub(offset).div_ceil(block);
                let start = skipped * block + offset - before;
                let count = space.shape()[axis].saturating_sub(start).div_ceil(block);
                space = space.sliced(axis, Span { start, count, step: block as isize })?;
                batch = batch.sliced(axis, Span::run(skipped, count))?;
                rest /= block;
            }
            if self.inverse { iter::copy(&batch, &space) } else { iter::copy(&space, &batch) }
        })
    }
}
