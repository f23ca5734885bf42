//! Sliding windows of images.

use crate::array::Array;
use crate::error::{Result, ensure};
use crate::iter;
use crate::layout::{Layout, Order, Span};
use crate::nd4j::Call;
use crate::nd4j::legacy::Op;
use crate::ops::{Outlines, outline};

pub const OPS: &[Op] = &[Op::new(
    "extract_image_patches",
    "Gives each position of a window the window's pixels as its channels. The integer arguments are the size, stride \
     and dilation, each down and across, and whether to pad with zeros so that every stride has a position.",
    |call| Patches::parse(call)?.outline(),
    |call, outputs| Patches::parse(call)?.run(&outputs[0]),
)
.ints(7)
.overlap_safe()];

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

struct Patches<'a> {
    images: &'a Array,
    slides: [Slide; 2],
}

impl<'a> Patches<'a> {
    fn parse(call: &Call<'a>) -> Result<Self> {
        let (images, window, same) = (&call.inputs[0], &call.ints[..6], call.ints[6] != 0);
        ensure!(images.rank() == 4, Shape, "the images need rank 4, but are {images}");
        let fits = window.iter().all(|value| (1..1 << 31).contains(value));
        ensure!(fits, Argument, "the sizes, strides and dilations {window:?} must be positive 32-bit integers");
        let slide = |axis: usize| {
            let [size, stride, dilation] = [0, 2, 4].map(|first| window[first + axis] as usize);
            let (len, extent) = (images.shape()[axis + 1], (size - 1) * dilation + 1);
            ensure!(same || extent <= len, Shape, "a window of {extent} does not fit axis {} of {images}", axis + 1);
            let positions = if same { len.div_ceil(stride) } else { (len - extent) / stride + 1 };
            let padding = (positions.saturating_sub(1) * stride + extent).saturating_sub(len);
            Ok(Slide { size, stride, dilation, positions, padding })
        };
        Ok(Self { images, slides: [slide(0)?, slide(1)?] })
    }

    fn outline(&self) -> Result<Outlines> {
        let ([down, across], shape) = (self.slides, self.images.shape());
        let depth = shape[3].saturating_mul(down.size * across.size);
        outline(self.images.dtype(), &[shape[0], down.positions, across.positions, depth], self.images.layout().order())
    }

    fn padded(&self) -> Result<Array> {
        let ([down, across], shape) = (self.slides.map(|slide| slide.padding), self.images.shape());
        if [down, across] == [0, 0] {
            return Ok(self.images.clone());
        }
        let padded =
            Array::zeros(self.images.dtype(), &[shape[0], shape[1] + down, shape[2] + across, shape[3]], Order::C)?;
        let core = padded.sliced(1, Span::run(down / 2, shape[1]))?.sliced(2, Span::run(across / 2, shape[2]))?;
        iter::copy(self.images, &core).map(|()| padded)
    }

    /// All windows together are one view, whose elements overlap.
    fn run(&self, output: &Array) -> Result<()> {
        if output.is_empty() {
            return Ok(());
        }
        let (images, [down, across]) = (self.padded()?, self.slides);
        let (sizes, strides) = (images.shape(), images.layout().strides());
        let step = |axis: usize, pixels: usize| strides[axis].saturating_mul(pixels as isize);
        let shape = [sizes[0], down.positions, across.positions, down.size, across.size, sizes[3]];
        let steps = [(0, 1), (1, down.stride), (2, across.stride), (1, down.dilation), (2, across.dilation), (3, 1)];
        let windows = images.view(Layout::new(&shape, &steps.map(|(axis, pixels)| step(axis, pixels)))?, 0)?;
        iter::write_as(output, &shape, |output| iter::copy(&windows, output))
    }
}
