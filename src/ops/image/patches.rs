//! Sliding windows of images.

use super::{pair, sizes};
use crate::array::Array;
use crate::error::{Result, ensure};
use crate::iter;
use crate::layout::{Layout, Order, Span};
use crate::ops::{Ints, Operation, Outlines, declare, outline};

declare! {
    /// Gives each position of a window the window's pixels as its channels. Each list has a value down and one across.
    ImagePatches "image_patches(images)" .overlap_safe() {
        size: Ints,
        stride: Ints = [1, 1].into(),
        dilation: Ints = [1, 1].into(),
        /// Pads with zeros, so that every stride has a position.
        pad: bool = false,
    }
}

/// The window along one axis.
#[derive(Clone, Copy)]
struct Slide {
    size: usize,
    stride: usize,
    dilation: usize,
    positions: usize,
    /// How many zeros it needs, of which half, rounded down, come first.
    padding: usize,
}

impl ImagePatches {
    fn slides(&self, images: &Array) -> Result<[Slide; 2]> {
        let shape = sizes(images)?;
        let window = [pair(&self.size, "size")?, pair(&self.stride, "stride")?, pair(&self.dilation, "dilation")?];
        let fits = window.as_flattened().iter().all(|value| (1..1 << 31).contains(value));
        ensure!(fits, Argument, "the sizes, strides and dilations {window:?} must be positive 32-bit integers");
        let slide = |axis: usize| {
            let [size, stride, dilation] = window.map(|values| values[axis] as usize);
            let (len, extent) = (shape[axis + 1], (size - 1) * dilation + 1);
            let fits = self.pad || extent <= len;
            ensure!(fits, Shape, "a window of {extent} does not fit axis {} of {images}", axis + 1);
            let positions = if self.pad { len.div_ceil(stride) } else { (len - extent) / stride + 1 };
            let padding = (positions.saturating_sub(1) * stride + extent).saturating_sub(len);
            Ok(Slide { size, stride, dilation, positions, padding })
        };
        Ok([slide(0)?, slide(1)?])
    }
}

fn padded(images: &Array, [down, across]: [usize; 2]) -> Result<Array> {
    if [down, across] == [0, 0] {
        return Ok(images.clone());
    }
    let [count, height, width, depth] = sizes(images)?;
    let padded = Array::zeros(images.dtype(), &[count, height + down, width + across, depth], Order::C)?;
    let core = padded.sliced(1, Span::run(down / 2, height))?.sliced(2, Span::run(across / 2, width))?;
    iter::copy(images, &core).map(|()| padded)
}

impl Operation for ImagePatches {
    fn shapes(&self, inputs: &[Array]) -> Result<Outlines> {
        let images = &inputs[0];
        let [down, across] = self.slides(images)?;
        let depth = images.shape()[3].saturating_mul(down.size * across.size);
        outline(images.dtype(), &[images.shape()[0], down.positions, across.positions, depth], images.layout().order())
    }

    /// All windows together are one view, whose elements overlap.
    fn run(&self, inputs: &[Array], outputs: &[Array]) -> Result<()> {
        if outputs[0].is_empty() {
            return Ok(());
        }
        let [down, across] = self.slides(&inputs[0])?;
        let images = padded(&inputs[0], [down.padding, across.padding])?;
        let (sizes, strides) = (images.shape(), images.layout().strides());
        let step = |axis: usize, pixels: usize| strides[axis].saturating_mul(pixels as isize);
        let shape = [sizes[0], down.positions, across.positions, down.size, across.size, sizes[3]];
        let steps = [(0, 1), (1, down.stride), (2, across.stride), (1, down.dilation), (2, across.dilation), (3, 1)];
        let windows = images.view(Layout::new(&shape, &steps.map(|(axis, pixels)| step(axis, pixels)))?, 0)?;
        iter::write_as(&outputs[0], &shape, |output| iter::copy(&windows, output))
    }
}
