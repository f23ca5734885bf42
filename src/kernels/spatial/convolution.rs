//! The convolution in which every output channel sees every input channel, and its two gradients.
//!
//! It is the product of the weights with a matrix that has a row for each window and a column for each tap of each
//! channel. That matrix is never built: it is [`Indexed`] in the frames of a few images.

use std::ops::Range;

use super::frame::Frame;
use super::planes::Planes;
use super::taps::correlate;
use super::{Window, Windows};
use crate::array::{Aliasing, Array};
use crate::buffer::{filled, reserved};
use crate::dtype::Scalar;
use crate::error::Result;
use crate::kernels::blas::{self, Cut, Indexed, Matrix, Real, Stack, Strips};
use crate::layout::Span;
use crate::math::Float;
use crate::{iter, runtime};

/// The most windows that are multiplied at once.
const BLOCK: usize = 256;
/// With at most this many output channels, registers hold neighbouring windows instead of channels.
const FEW_FILTERS: usize = 4;
/// The weight gradient is cut in about this many tasks.
const TASKS: usize = 16;

/// Sets `y` to the convolution of `x` with `weights`, `[output channel, input channel, depth, height, width]`.
/// The images hold `T`, and no array is empty.
pub fn forward<T: Float + Real>(windows: Windows, x: &Array, weights: &Array, y: &Array) -> Result<()> {
    let (patches, filters) = (Patches::new(windows, x)?, weights.shape()[0]);
    if filters <= FEW_FILTERS {
        return iter::read(weights, |weights: &[T]| patches.correlate(weights, y));
    }
    let weights = iter::reshape(&iter::cast(weights, T::DTYPE)?, &[filters, patches.taps.len()])?;
    let mut packed = Strips::unfilled(patches.taps.len(), filters)?;
    packed.load(0, Stack::<T>::new(&weights)?.matrix(0).t());
    let apart = x.aliasing(y) == Aliasing::Disjoint && y.layout().is_injective();
    iter::write_as(y, &patches.matrices(filters), |y| {
        let (y, cost) = (Stack::new(y)?, if apart { patches.cost(filters) } else { 0 });
        // SAFETY: a block writes only its own windows of `y`, which is apart from all else if there is a cost.
        unsafe {
            runtime::try_split_shared(patches.blocks(), cost, |blocks| patches.multiply(blocks, &packed, filters, &y))
        }
    })
}

/// Sets `dx` to the gradient that `dy` gives the input of [`forward`].
///
/// Inputs whose indices are equal modulo the stride meet the same taps, so each such class is a convolution of `dy`.
pub fn input_gradient<T: Float + Real>(windows: Windows, dy: &Array, weights: &Array, dx: &Array) -> Result<()> {
    let mut classes = vec![(windows, weights.permuted(&[1, 0, 2, 3, 4])?, dx.clone())];
    for (axis, window) in windows.into_iter().enumerate() {
        let mut finer = reserved(classes.len() * window.phases())?;
        for (mut windows, weights, dx) in classes {
            for (reversed, taps, inputs) in (0..window.phases()).filter_map(|phase| reverse(window, phase)) {
                windows[axis] = reversed;
                finer.push((windows, weights.sliced(2 + axis, taps)?, dx.sliced(2 + axis, inputs)?));
            }
        }
        classes = finer;
    }
    if classes.iter().map(|(.., dx)| dx.len()).sum::<usize>() < dx.len() {
        iter::fill(dx, Scalar::Int(0))?;
    }
    classes.iter().try_for_each(|(windows, weights, dx)| forward::<T>(*windows, dy, weights, dx))
}

/// The window over the outputs that gives the inputs of one phase, its taps, and those inputs, if there are any.
fn reverse(window: Window, phase: usize) -> Option<(Window, Span, Span)> {
    let (stride, step) = (window.stride as isize, window.phases());
    let (kernel, first) = ((window.kernel - phase).div_ceil(step), window.index(0, phase).rem_euclid(stride));
    let (last_tap, output) =
        (phase + (kernel - 1) * step, window.input.saturating_sub(first as usize).div_ceil(window.stride));
    let dilation = if kernel > 1 { step * window.dilation / window.stride } else { 1 };
    let before = (window.index(0, last_tap) - first) / stride;
    (output > 0).then_some((
        Window { input: window.output, output, kernel, stride: 1, dilation, before },
        Span { start: last_tap, count: kernel, step: -(step as isize) },
        Span { start: first as usize, count: output, step: stride },
    ))
}

/// Sets `dw`, row-major, to the gradient that `dy` gives the weights of [`forward`].
pub fn weight_gradient<T: Float + Real>(windows: Windows, x: &Array, dy: &Array, dw: &mut [T]) -> Result<()> {
    let (patches, filters) = (Patches::<T>::new(windows, x)?, dy.shape()[1]);
    let (dy, taps) = (iter::reshape(dy, &patches.matrices(filters))?, patches.frame.taps.len());
    // A task takes some of the channels through some of the blocks.
    let slabs = Cut::new(patches.channels, (BLOCK / taps).max(1));
    let shares = Cut::new(patches.blocks(), patches.blocks().div_ceil(TASKS.div_ceil(slabs.count)));
    let (dy, tasks, mut partial) =
        (Stack::new(&dy)?, shares.count * slabs.count, filled(T::ZERO, shares.count * dw.len())?);
    let totals = Matrix::by_rows(&mut partial, [shares.count * filters, patches.taps.len()]);
    let work = |tasks: Range<usize>| {
        let (mut frames, mut incoming) = (patches.frames()?, Strips::unfilled(BLOCK, filters)?);
        let mut sums = Strips::unfilled(slabs.size * taps, filters)?;
        for (share, channels) in tasks.map(|task| (task / slabs.count, slabs.part(task % slabs.count))) {
            let (blocks, columns) = (shares.part(share), channels.start * taps..channels.end * taps);
            for index in blocks.clone() {
                let windows = patches.enter(index, index == blocks.start, channels.clone(), &mut frames);
                patches.for_each_image(index, &dy, |row, dy| incoming.load(row, dy));
                let transposed = Indexed { values: &frames, rows: &patches.taps[columns.clone()], columns: windows };
                sums.multiply(transposed, &incoming, index > blocks.start);
            }
            sums.store(0, totals.block(share * filters..(share + 1) * filters, columns).t());
        }
        Ok(())
    };
    // SAFETY: a task writes only its own block of `totals`.
    unsafe { runtime::try_split_shared(tasks, patches.cost(filters).saturating_mul(patches.blocks()) / tasks, work) }?;
    dw.copy_from_slice(&partial[..dw.len()]);
    for terms in partial.chunks(dw.len()).skip(1) {
        dw.iter_mut().zip(terms).for_each(|(sum, &term)| *sum += term);
    }
    Ok(())
}

/// The windows of some images, in blocks: either all windows of a *group* of images, or a part of those of one.
struct Patches<'a, T> {
    frame: Frame,
    x: Planes<'a, T>,
    channels: usize,
    groups: Cut,
    parts: Cut,
    /// In the frames of a group, the offset of each window, and from there that of each tap of each channel.
    windows: Vec<usize>,
    taps: Vec<usize>,
}

impl<'a, T: Float + Real> Patches<'a, T> {
    fn new(windows: Windows, x: &'a Array) -> Result<Self> {
        let (frame, [images, channels]) = (Frame::new(windows, 1)?, [x.shape()[0], x.shape()[1]]);
        let (cells, taps) = (frame.output_cells()?, frame.patch(channels, 1)?);
        let (groups, parts) = (Cut::new(images, (BLOCK / cells.len()).max(1)), Cut::new(cells.len(), BLOCK));
        let mut windows = reserved(groups.size * cells.len())?;
        for image in 0..groups.size {
            windows.extend(cells.iter().map(|cell| image * channels * frame.len + cell));
        }
        Ok(Self { x: Planes::inputs(x, &frame)?, frame, channels, groups, parts, windows, taps })
    }

    fn blocks(&self) -> usize {
        self.groups.count * self.parts.count
    }

    /// The cost of one block.
    fn cost(&self, filters: usize) -> usize {
        blas::cost::<T>(self.groups.size * self.parts.size, self.taps.len(), filters + 8)
    }

    /// The shape of the outputs as a matrix for each image.
    fn matrices(&self, filters: usize) -> [usize; 3] {
        [self.groups.len, filters, self.parts.len]
    }

    /// Room for the frames of a group.
    fn frames(&self) -> Result<Vec<T>> {
        filled(T::ZERO, self.groups.size.saturating_mul(self.channels * self.frame.len))
    }

    /// Loads `channels` of `images` into `frames`.
    fn load(&self, images: Range<usize>, channels: Range<usize>, frames: &mut [T]) {
        for (image, frames) in images.zip(frames.chunks_mut(self.channels * self.frame.len)) {
            for channel in channels.clone() {
                self.x.load(image * self.channels + channel, &mut frames[channel * self.frame.len..]);
            }
        }
    }

    /// Gives the windows of a block, and loads its frames unless they are those of the block before and it is not
    /// `first`.
    fn enter(&self, index: usize, first: bool, channels: Range<usize>, frames: &mut [T]) -> &[usize] {
        let (images, part) = (self.groups.part(index / self.parts.count), self.parts.part(index % self.parts.count));
        if first || part.start == 0 {
            self.load(images.clone(), channels, frames);
        }
        &self.windows[part.start..][..images.len() * part.len()]
    }

    /// Calls `visit` with each image's first row in a block, and its part of `outputs` with a row for each window.
    fn for_each_image(&self, index: usize, outputs: &Stack<'_, T>, mut visit: impl FnMut(usize, Matrix<'_, T>)) {
        let part = self.parts.part(index % self.parts.count);
        for (place, image) in self.groups.part(index / self.parts.count).enumerate() {
            visit(place * part.len(), outputs.matrix(image).column_range(part.clone()).t());
        }
    }

    fn multiply(&self, blocks: Range<usize>, weights: &Strips<T>, filters: usize, y: &Stack<'_, T>) -> Result<()> {
        let (mut frames, mut sums) = (self.frames()?, Strips::unfilled(BLOCK, filters)?);
        for index in blocks.clone() {
            let windows = self.enter(index, index == blocks.start, 0..self.channels, &mut frames);
            sums.multiply(Indexed { values: &frames, rows: windows, columns: &self.taps }, weights, false);
            self.for_each_image(index, y, |row, y| sums.store(row, y));
        }
        Ok(())
    }

    fn correlate(&self, weights: &[T], y: &Array) -> Result<()> {
        let (y, filters) = (Planes::outputs(y, &self.frame)?, y.shape()[1]);
        runtime::try_split(self.groups.len, self.frame.span.saturating_mul(weights.len()), |images| {
            let (mut frames, mut sums) = (self.frames()?, filled(T::ZERO, self.frame.span)?);
            for image in images {
                self.load(image..image + 1, 0..self.channels, &mut frames);
                for (plane, weights) in (image * filters..).zip(weights.chunks(self.taps.len())) {
                    correlate(&frames, &self.taps, weights, &mut sums);
                    y.store(plane, &sums);
                }
            }
            Ok(())
        })
    }
}
