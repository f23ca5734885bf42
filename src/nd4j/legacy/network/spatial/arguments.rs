//! The integer arguments that ops with a window share, and the views that hide their layouts from the kernels.

use crate::array::Array;
use crate::error::{Result, ensure};
use crate::iter;
use crate::kernels::spatial::{Padding, Slide, Window, Windows};
use crate::layout::Dims;
use crate::nd4j::Call;

/// How an op's images lie in its arrays.
#[derive(Clone, Copy)]
pub struct Form {
    /// The number of spatial axes.
    pub axes: usize,
    /// Whether the channels follow the spatial axes.
    pub channels_last: bool,
}

impl Form {
    /// The axis of the channels.
    pub fn channel_axis(self) -> usize {
        if self.channels_last { self.axes + 1 } else { 1 }
    }

    /// The number of images, the number of channels and the spatial sizes of an array with `shape`.
    pub fn split<'a>(self, shape: &'a [usize], name: &str) -> Result<(usize, usize, &'a [usize])> {
        ensure!(shape.len() == self.axes + 2, Shape, "{name} must have rank {}, not shape {shape:?}", self.axes + 2);
        let first = if self.channels_last { 1 } else { 2 };
        Ok((shape[0], shape[self.channel_axis()], &shape[first..first + self.axes]))
    }

    /// The inverse of [`split`](Self::split), for depth, height and width.
    pub fn shape(self, images: usize, channels: usize, sizes: [usize; 3]) -> Dims {
        let mut shape: Dims = [images].into_iter().chain(sizes.into_iter().skip(3 - self.axes)).collect();
        shape.insert(self.channel_axis(), channels);
        shape
    }

    /// The view `[image, channel, depth, height, width]`.
    pub fn images(self, array: &Array) -> Result<Array> {
        self.view(array, [0, self.channel_axis()])
    }

    /// The view with the axes `leading`, followed by the others as depth, height and width.
    pub fn view(self, array: &Array, leading: [usize; 2]) -> Result<Array> {
        let order = leading.into_iter().chain((0..self.axes + 2).filter(|axis| !leading.contains(axis)));
        let permuted = array.permuted(&order.map(|axis| axis as i64).collect::<Dims<i64>>())?;
        let mut shape = Dims::from_slice(permuted.shape());
        shape.insert_many(2, std::iter::repeat_n(1, 3 - self.axes));
        // Axes of size 1 can be added to any view.
        iter::reshape(&permuted, &shape)
    }
}

/// Kernel sizes, strides, paddings and dilations, one of each for every spatial axis, and then the padding mode.
pub fn slides(call: &Call<'_>, axes: usize) -> Result<Dims<Slide>> {
    let (mode, int) = (call.int(4 * axes)?, |group: usize, axis: usize| call.ints[group * axes + axis]);
    (0..axes)
        .map(|axis| {
            let padding = Padding::from_mode(mode, int(2, axis))?;
            Ok(Slide { kernel: int(0, axis), stride: int(1, axis), dilation: int(3, axis), padding })
        })
        .collect()
}

/// What `place` makes of each slide and the size of its axis, as depth, height and width.
pub fn windows(slides: &[Slide], sizes: &[usize], place: impl Fn(Slide, usize) -> Result<Window>) -> Result<Windows> {
    let mut windows = [Window::UNIT; 3];
    for ((window, &slide), &size) in windows[3 - sizes.len()..].iter_mut().zip(slides).zip(sizes) {
        *window = place(slide, size)?;
    }
    Ok(windows)
}
