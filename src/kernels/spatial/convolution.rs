//! The convolution in which every output channel sees every input channel of its group, and the gradient of its input.
//!
//! It is the product of the [`Patches`] with the weights. Threads first copy a *wave* of images into frames, and then
//! share out blocks of windows and of filters, so that one small image with many channels keeps them all busy.

use std::ops::Range;

use super::frame::Frame;
use super::patches::{BLOCK, FILTER_BYTES, Patches};
use super::planes::Planes;
use super::taps::correlate;
use super::{Window, Windows, winograd};
use crate::array::{Aliasing, Array};
use crate::buffer::reserved;
use crate::dtype::Scalar;
use crate::error::Result;
use crate::kernels::blas::{
    self, Axis, DEPTH, Dense, Indexed, Overheads, Panels, Partition, Real, Stack, Start, Vector,
};
use crate::layout::{Layout, Span};
use crate::math::Float;
use crate::{iter, runtime};

/// With at most this many output channels in a group, registers hold neighbouring windows instead of channels, and an
/// item has at most this many windows.
const FEW_FILTERS: usize = 4;
const RUN: usize = 1024;

/// Sets `y` to the convolution of `x` with `weights`, `[output channel, input channel, depth, height, width]`, plus
/// a `bias` for each output channel. If `x` has a multiple of the weights' input channels, the channels form that many
/// groups. The images hold `T`, and no array is empty.
pub fn forward<T: Float + Real>(
    windows: Windows,
    x: &Array,
    weights: &Array,
    bias: Option<&[T]>,
    y: &Array,
) -> Result<()> {
    let ([images, filters], weights) = ([x.shape()[0], weights.shape()[0]], &iter::cast(weights, T::DTYPE)?);
    let groups = x.shape()[1] / weights.shape()[1];
    if filters / groups <= FEW_FILTERS {
        return iter::read_beside(weights, [x, y], |weights: &[T], [x, y]| {
            correlate_planes(&Patches::new(Frame::new(windows, 1)?, x)?, weights, bias, y)
        });
    }
    let apart = weights.aliasing(y) == Aliasing::Disjoint && y.layout().is_injective();
    let is_tiled =
        apart && x.aliasing(y) == Aliasing::Disjoint && winograd::suits(windows, [images, x.shape()[1], filters]);
    if is_tiled && groups == 1 && winograd::forward(windows, x, weights, bias, y)? {
        return Ok(());
    }
    let (patches, filter) = (Patches::<T>::new(Frame::following(x, windows)?, x)?, Weights::new(weights)?);
    let (cells, depth) = (patches.cells(), patches.taps.len() / groups);
    // A second thread has to fetch the frames from the first one's cache, so it takes more work to repay it.
    let threads = if apart { runtime::threads_for(blas::cost::<T>(images * cells, depth, filters + 8) / 6) } else { 1 };
    let waves = patches.waves(images, threads);
    // Weights that few windows meet are packed by the task that needs them, and never leave its cache.
    let keeps = waves.count > 1 || images * cells > 2 * BLOCK;
    let [down, across] = blas::grid(
        [
            Axis { len: waves.size * cells, unit: blas::TILE_ROWS, most: BLOCK },
            Axis { len: filters / groups, unit: Panels::<T>::WIDTH, most: FILTER_BYTES / size_of::<T>() },
        ],
        Overheads { left: blas::lanes::<T>() / 2, right: blas::lanes::<T>() * if keeps { 1 } else { 3 } },
        groups,
        threads,
    );
    let (slabs, parts) = (Partition::new(depth, DEPTH), groups * across.count);
    let kept = keeps.then(|| filter.packed(slabs, across, groups)).transpose()?;
    let mut frames = Dense::unfilled(patches.image_len(), waves.size)?;
    iter::write_as(y, &[images, filters, cells], |y| {
        let y = Stack::new(y)?;
        waves.parts().try_for_each(|wave| {
            let frames = &mut frames.values()[..wave.len() * patches.image_len()];
            patches.load_all(wave.start, frames)?;
            let (frames, rows) = (&*frames, wave.len() * cells);
            let work = |tasks: Range<usize>| {
                let mut sums = Panels::unfilled(down.size, across.size)?;
                let mut offsets = reserved(down.size)?;
                let mut own = if keeps { None } else { Some(Panels::unfilled(slabs.size, across.size)?) };
                for (block, part) in tasks.map(|task| (task / parts, task % parts)) {
                    let (windows, columns) = (blas::block(block, down.size, rows), in_groups(across, part));
                    patches.locate(windows.clone(), patches.image_len(), &mut offsets);
                    let own_taps = &patches.taps[part / across.count * depth..];
                    for (slab, taps) in slabs.parts().enumerate() {
                        let b = match (&kept, &mut own) {
                            (Some(kept), _) => &kept[part * slabs.count + slab],
                            (None, own) => filter.pack(taps.clone(), columns.clone(), own.as_mut().expect("room")),
                        };
                        let start = match bias {
                            _ if slab > 0 => Start::Own,
                            Some(bias) => Start::Bias(&bias[columns.start..]),
                            None => Start::Zeros,
                        };
                        let a = Indexed { values: frames, rows: &offsets, columns: &own_taps[taps] };
                        sums.multiply(a, b, [0, 0], columns.len(), start);
                    }
                    for (row, image, cells) in patches.by_image(windows) {
                        sums.store(row, y.matrix(wave.start + image).block(columns.clone(), cells).t());
                    }
                }
                Ok(())
            };
            let cost = if threads > 1 { blas::cost::<T>(down.size, depth, across.size + 8) } else { 0 };
            // SAFETY: a task writes only its own block of `y`, which is apart from the weights if there is a cost.
            unsafe { runtime::try_split_shared(rows.div_ceil(down.size) * parts, cost, work) }
        })
    })
}

/// Part number `index` of the filters, when those of each group are cut alike.
fn in_groups(filters: Partition, index: usize) -> Range<usize> {
    let (first, part) = (index / filters.count * filters.len, filters.part(index % filters.count));
    first + part.start..first + part.end
}

/// Weights with any strides, as a matrix with a row for each tap of each channel and a column for each filter.
struct Weights<'a, T> {
    /// The first weight of each filter.
    corners: Vector<'a, T>,
    offsets: Vec<isize>,
}

impl<'a, T: Real> Weights<'a, T> {
    fn new(weights: &'a Array) -> Result<Self> {
        assert_eq!(weights.dtype(), T::DTYPE);
        let (shape, strides) = (weights.shape(), weights.layout().strides());
        let taps = Layout::new(&shape[2..], &strides[2..])?;
        let mut offsets = reserved(shape[1] * taps.len())?;
        offsets.extend((0..taps.len()).map(|tap| taps.offset_of(tap)));
        for index in 0..(shape[1] - 1) * taps.len() {
            offsets.push(offsets[index] + strides[1]);
        }
        // SAFETY: elements of a checked array that stays borrowed.
        Ok(Self { corners: unsafe { Vector::new(weights.address()?.cast(), shape[0], strides[0]) }, offsets })
    }

    fn pack<'s>(&self, taps: Range<usize>, filters: Range<usize>, room: &'s mut Panels<T>) -> &'s Panels<T> {
        // SAFETY: each offset leads from the first weight of a filter to another.
        unsafe { room.gather(self.corners.part(filters), &self.offsets[taps]) };
        room
    }

    /// Each slab of each block of filters.
    fn packed(&self, slabs: Partition, filters: Partition, groups: usize) -> Result<Vec<Panels<T>>> {
        let count = slabs.count * filters.count * groups;
        let mut packed = reserved(count)?;
        for _ in 0..count {
            packed.push(Panels::unfilled(slabs.size, filters.size)?);
        }
        let rooms = packed.as_mut_ptr();
        let work = |items: Range<usize>| {
            for item in items {
                // SAFETY: this item's own room.
                self.pack(slabs.part(item % slabs.count), in_groups(filters, item / slabs.count), unsafe {
                    &mut *rooms.add(item)
                });
            }
        };
        // SAFETY: an item writes only its own room.
        unsafe { runtime::split_shared(count, 4 * slabs.size * filters.size, work) };
        Ok(packed)
    }
}

fn correlate_planes<T: Float + Real>(
    patches: &Patches<'_, T>,
    weights: &[T],
    bias: Option<&[T]>,
    y: &Array,
) -> Result<()> {
    let (frame, [images, filters]) = (&patches.frame, [y.shape()[0], y.shape()[1]]);
    let (y, depth) = (Planes::outputs(y, frame)?, weights.len() / filters);
    let (in_group, runs) = (filters / (patches.taps.len() / depth), Partition::new(frame.span, RUN));
    let waves = patches.waves(images, runtime::threads_for((images * frame.span).saturating_mul(weights.len())));
    let mut frames = Dense::unfilled(patches.image_len(), waves.size)?;
    let pitch = runs.count * runs.size;
    let mut sums = Dense::unfilled(pitch, waves.size * filters)?;
    waves.parts().try_for_each(|wave| {
        let (frames, planes) = (&mut frames.values()[..wave.len() * patches.image_len()], wave.len() * filters);
        let sums = &mut sums.values()[..planes * pitch];
        patches.load_all(wave.start, frames)?;
        let (taps, image_len) = (&patches.taps, patches.image_len());
        runtime::split_mut(sums, runs.size, runs.size.saturating_mul(depth) / 2, |first, sums| {
            for (item, sums) in (first..).zip(sums.chunks_mut(runs.size)) {
                let (plane, run) = (item / runs.count, runs.part(item % runs.count));
                let (filter, sums) = (plane % filters, &mut sums[..run.len()]);
                let (values, taps) =
                    (&frames[plane / filters * image_len + run.start..], &taps[filter / in_group * depth..]);
                correlate(values, &taps[..depth], &weights[filter * depth..][..depth], sums);
                bias.iter().for_each(|bias| sums.iter_mut().for_each(|sum| *sum += bias[filter]));
            }
            Ok(())
        })?;
        let store = |planes: Range<usize>| {
            planes.for_each(|plane| y.store(wave.start * filters + plane, &sums[plane * pitch..]));
            Ok(())
        };
        // SAFETY: an item stores only its own plane.
        unsafe { y.split(&[], planes, frame.span, store) }
    })
}

/// Sets `dx` to the gradient that `dy` gives the input of [`forward`].
///
/// Inputs whose indices are equal modulo the stride meet the same taps, so each such class is a convolution of `dy`.
pub fn input_gradient<T: Float + Real>(windows: Windows, dy: &Array, weights: &Array, dx: &Array) -> Result<()> {
    let (&[filters, channels, deep, high, wide], all) = (weights.shape().first_chunk().expect("rank 5"), dx.shape()[1]);
    let in_group = filters / (all / channels);
    let by_group = iter::reshape(weights, &[all / channels, in_group, channels, deep, high, wide])?;
    let exchanged = iter::reshape(&by_group.permuted(&[0, 2, 1, 3, 4, 5])?, &[all, in_group, deep, high, wide])?;
    let mut classes = vec![(windows, exchanged, dx.clone())];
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
    classes.iter().try_for_each(|(windows, weights, dx)| forward::<T>(*windows, dy, weights, None, dx))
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
