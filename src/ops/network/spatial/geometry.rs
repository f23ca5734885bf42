//! The parameters that ops with a window share, and the views that hide their layouts from the kernels.

use crate::array::Array;
use crate::error::{Result, ensure, fail};
use crate::iter;
use crate::kernels::spatial::{Padding, Slide, Window, Windows};
use crate::layout::Dims;
use crate::ops::choices;

choices! {
    /// Where the channels of images lie.
    ImageLayout {
        /// [image, channel, spatial…].
        ChannelsFirst "channels_first",
        /// [image, spatial…, channel].
        ChannelsLast "channels_last",
    }
    /// What lies around the input.
    PaddingMode {
        /// The pads that are listed.
        Explicit "explicit",
        /// Enough for one output for each stride. An odd remainder goes to the end.
        Same "same",
        /// As many outputs as `Same`, none of which sees a later input.
        Causal "causal",
        /// `Explicit`, but a pad may be negative, and a lone window may overhang the end by less than a stride.
        Loose "loose",
        /// `Same`, but if the windows leave inputs over, half of those are at the start.
        Centred "centred",
    }
}

/// How an op's images lie in its arrays.
#[derive(Clone, Copy)]
pub struct Form {
    /// The number of spatial axes.
    pub axes: usize,
    /// Whether the channels follow the spatial axes.
    pub channels_last: bool,
}

impl Form {
    /// For images with `shape`, which must have one to three spatial axes.
    pub fn of(shape: &[usize], layout: ImageLayout) -> Result<Self> {
        ensure!((3..=5).contains(&shape.len()), Shape, "x must have rank 3, 4 or 5, not shape {shape:?}");
        Ok(Self::new(shape.len() - 2, layout))
    }

    pub const fn new(axes: usize, layout: ImageLayout) -> Self {
        Self { axes, channels_last: matches!(layout, ImageLayout::ChannelsLast) }
    }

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

/// The value for `axis` of a list that has one for each of `axes` axes, or one for all.
pub fn for_axis(list: &[i64], name: &str, axis: usize, axes: usize) -> Result<i64> {
    match *list {
        [value] => Ok(value),
        _ if list.len() == axes => Ok(list[axis]),
        _ => fail!(Argument, "{name} must list one value, or one for each of {axes} axes, not {}", list.len()),
    }
}

/// The windows that `place` gives for each of `axes` axes, as depth, height and width.
pub fn windows(axes: usize, place: impl Fn(usize) -> Result<Window>) -> Result<Windows> {
    let mut windows = [Window::UNIT; 3];
    for (axis, window) in windows[3 - axes..].iter_mut().enumerate() {
        *window = place(axis)?;
    }
    Ok(windows)
}

/// How a kernel moves, as an op's parameters say.
#[derive(Clone, Copy)]
pub struct Sliding<'a> {
    pub strides: &'a [i64],
    pub padding: &'a [i64],
    pub mode: PaddingMode,
    pub dilations: &'a [i64],
}

impl Sliding<'_> {
    /// The slide of `kernel` taps along `axis` of `axes`.
    pub fn along(self, axis: usize, axes: usize, kernel: i64) -> Result<Slide> {
        let pads = match self.padding.len() == 2 * axes {
            true => [self.padding[2 * axis], self.padding[2 * axis + 1]],
            false => [for_axis(self.padding, "padding without pairs", axis, axes)?; 2],
        };
        let padding = match self.mode {
            PaddingMode::Explicit => Padding::Explicit(pads),
            PaddingMode::Loose => Padding::Loose(pads),
            _ if pads != [0; 2] => fail!(Argument, "this padding mode chooses the pads, but {pads:?} are given"),
            PaddingMode::Same => Padding::Same,
            PaddingMode::Centred => Padding::Centred,
            PaddingMode::Causal => Padding::Causal,
        };
        let stride = for_axis(self.strides, "strides", axis, axes)?;
        Ok(Slide { kernel, stride, dilation: for_axis(self.dilations, "dilations", axis, axes)?, padding })
    }

    /// The windows of `kernel` over images with the spatial `sizes`.
    pub fn over(self, kernel: &[i64], sizes: &[usize]) -> Result<Windows> {
        let axes = sizes.len();
        windows(axes, |axis| self.along(axis, axes, for_axis(kernel, "kernel", axis, axes)?)?.over(sizes[axis]))
    }
}
