//! The 3×3 convolution by Winograd's F(2×2, 3×3): a *tile* of four outputs takes 16 multiplications for each channel
//! in place of 36. Its factors are 1 and ½, so it is about as accurate as the plain sum, and each output depends on
//! its own window alone.
//!
//! Tiles are the windows of a kernel of 4 with stride 2, so in that [`Frame`] neighbouring tiles are neighbouring
//! cells. Registers hold tiles throughout, and each of the 16 *points* of a tile is one matrix product.

use std::array;
use std::ops::Range;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use super::frame::Frame;
use super::patches::Patches;
use super::{Window, Windows};
use crate::array::Array;
use crate::buffer::{filled, reserved};
use crate::error::Result;
use crate::kernels::blas::{
    self, Axis, DEPTH, Dense, Indexed, Lanes, Matrix, Overheads, Panels, Partition, Real, Stack, Start,
};
use crate::math::Float;
use crate::simd::{Simd, dispatch};
use crate::{iter, runtime};

const POINTS: usize = 16;
/// The most bytes of tiles, and the most filters, in a task. Its points stay in the second-level cache.
const TILE_BYTES: usize = 256;
const FILTERS: usize = 48;
/// With fewer channels or filters, the transforms cost what they save.
const FEWEST_CHANNELS: usize = 32;
/// An image with fewer tiles wastes too much of its last register.
const FEWEST_TILES: usize = 36;
/// Beyond this many pairs of a channel and a filter, their transforms leave the caches, and need this many tiles.
const CACHED_PAIRS: usize = 1 << 17;
const MANY_TILES: usize = 192;

/// Whether the method serves, and pays for, these windows over `images` with `channels` and `filters`.
pub fn suits([deep, down, across]: Windows, [images, channels, filters]: [usize; 3]) -> bool {
    let is_plain = |window: Window| (window.kernel, window.stride, window.dilation) == (3, 1, 1);
    let tiles = down.output.div_ceil(2).saturating_mul(across.output.div_ceil(2));
    (deep == Window::UNIT && is_plain(down) && is_plain(across))
        && (channels.min(filters) >= FEWEST_CHANNELS && tiles >= FEWEST_TILES && across.output >= 8)
        && (channels * filters <= CACHED_PAIRS || images.saturating_mul(tiles) >= MANY_TILES)
}

/// [`forward`](super::convolution::forward) for a `y` that overlaps nothing. Gives false if an output is not finite:
/// the transforms turn an infinity into NaN, so then the plain sum has to say which it is.
pub fn forward<T: Float + Real>(
    windows: Windows,
    x: &Array,
    weights: &Array,
    bias: Option<&[T]>,
    y: &Array,
) -> Result<bool> {
    let tiled = |window: Window| Window { output: window.output.div_ceil(2), kernel: 4, stride: 2, ..window };
    let patches = Patches::<T>::new(Frame::new([windows[0], tiled(windows[1]), tiled(windows[2])], 1)?, x)?;
    let (frame, [images, channels, filters]) = (&patches.frame, [x.shape()[0], x.shape()[1], y.shape()[1]]);
    let (mut points, pitch) = (transformed_weights::<T>(weights)?, weights_pitch::<T>(channels));
    let (points, mut offsets) = (&*points.values(), reserved(filters + channels)?);
    offsets.extend((0..filters).map(|filter| filter * pitch).chain(0..channels));
    let (rows, columns) = offsets.split_at(filters);

    let threads = runtime::threads_for(blas::cost::<T>(POINTS * filters, channels, images * frame.span));
    let waves = patches.waves(images, threads);
    let [down, across] = blas::grid(
        [
            Axis { len: filters, unit: blas::TILE_ROWS, most: FILTERS },
            Axis { len: frame.span, unit: Panels::<T>::WIDTH, most: TILE_BYTES / size_of::<T>() },
        ],
        Overheads { left: blas::lanes::<T>(), right: blas::lanes::<T>() },
        waves.size,
        threads,
    );
    // The last register of an image reaches past its frames.
    let mut frames = Dense::unfilled(waves.size * patches.image_len() + Panels::<T>::WIDTH, 1)?;
    let (sizes, finite) = ([windows[1].output, windows[2].output], AtomicBool::new(true));
    // An odd distance spreads the points of a channel over the cache.
    let (channel_rows, filter_rows) = (channels | 1, down.size | 1);
    iter::write_as(y, &[images, filters, sizes[0] * sizes[1]], |y| {
        let y = Stack::<T>::new(y)?;
        waves.parts().try_for_each(|wave| {
            let (loaded, slack) = frames.values().split_at_mut(wave.len() * patches.image_len());
            // Only the last wave is shorter, so this spoils no frame that is used again.
            slack[..Panels::<T>::WIDTH].fill(T::ZERO);
            patches.load_all(wave.start, loaded)?;
            let frames = &*frames.values();
            let work = |tasks: Range<usize>| {
                let mut inputs = Panels::unfilled(POINTS * channel_rows, across.size)?;
                let mut sums = Panels::unfilled(POINTS * filter_rows, across.size)?;
                let mut outputs = filled(T::ZERO, 4 * across.size.next_multiple_of(Panels::<T>::WIDTH))?;
                for task in tasks.clone() {
                    let (block, filters) = (task / down.count, down.part(task % down.count));
                    let (image, tiles) = (block / across.count, across.part(block % across.count));
                    if task == tasks.start || filters.start == 0 {
                        let frames = &frames[image * patches.image_len() + tiles.start..];
                        dispatch!(simd => transform_inputs(simd, frame, frames, channels, tiles.len(), &mut inputs));
                    }
                    for point in 0..POINTS {
                        for slab in Partition::new(channels, DEPTH).parts() {
                            let (values, rows) = (&points[point * channels..], &rows[filters.clone()]);
                            let a = Indexed { values, rows, columns: &columns[slab.clone()] };
                            let start = if slab.start == 0 { Start::Zeros } else { Start::Own };
                            let tops = [point * filter_rows, point * channel_rows + slab.start];
                            sums.multiply(a, &inputs, tops, tiles.len(), start);
                        }
                    }
                    for (row, filter) in filters.enumerate() {
                        let (rows, bias) = ([row, filter_rows], bias.map_or(T::ZERO, |bias| bias[filter]));
                        if !dispatch!(simd => transform_sums(simd, &sums, rows, tiles.len(), bias, &mut outputs)) {
                            finite.store(false, Relaxed);
                        }
                        let plane = y.matrix(wave.start + image).row(filter);
                        store(frame, &outputs, tiles.clone(), sizes, plane);
                    }
                }
                Ok(())
            };
            let cost = if threads > 1 { blas::cost::<T>(POINTS * down.size, channels, across.size) } else { 0 };
            // SAFETY: a task writes only its own tiles of its own filters.
            unsafe { runtime::try_split_shared(wave.len() * across.count * down.count, cost, work) }
        })
    })?;
    Ok(finite.into_inner())
}

/// The values from one filter's points to the next's. One line more keeps them in different sets of the cache.
fn weights_pitch<T: Real>(channels: usize) -> usize {
    POINTS * channels + Panels::<T>::WIDTH
}

/// Applies `transform` down the columns of a square, and then along the rows of the result.
#[inline(always)]
fn both_ways<V: Copy, const M: usize, const N: usize>(
    square: [[V; M]; M],
    transform: impl Fn([V; M]) -> [V; N],
) -> [[V; N]; N] {
    let (mut half, mut whole) = ([[square[0][0]; M]; N], [[square[0][0]; N]; N]);
    for j in 0..M {
        let mut column = square[0];
        for i in 0..M {
            column[i] = square[i][j];
        }
        let column = transform(column);
        for i in 0..N {
            half[i][j] = column[i];
        }
    }
    for i in 0..N {
        whole[i] = transform(half[i]);
    }
    whole
}

/// For each filter, each point of each channel.
fn transformed_weights<T: Float + Real>(weights: &Array) -> Result<Dense<T>> {
    let [filters, channels] = [weights.shape()[0], weights.shape()[1]];
    let (weights, pitch) = (iter::reshape(weights, &[filters, channels, 9])?, weights_pitch::<T>(channels));
    let (weights, mut points) = (Stack::<T>::new(&weights)?, Dense::<T>::unfilled(pitch, filters)?);
    let first = points.values().as_mut_ptr();
    let work = |filters: Range<usize>| {
        let mut taps = filled(T::ZERO, 9 * channels)?;
        for filter in filters {
            Matrix::by_rows(&mut taps, [9, channels]).t().copy_from(weights.matrix(filter));
            // SAFETY: the room of this filter alone.
            let points = unsafe { std::slice::from_raw_parts_mut(first.add(filter * pitch), POINTS * channels) };
            dispatch!(simd => transform_taps(simd, &taps, points));
        }
        Ok(())
    };
    // SAFETY: an item writes only its own filter's points.
    unsafe { runtime::try_split_shared(filters, 2 * POINTS * channels, work) }?;
    Ok(points)
}

#[inline(always)]
fn transform_taps<S: Simd, T: Float + Real>(simd: S, taps: &[T], points: &mut [T]) {
    let (channels, len, half) = (taps.len() / 9, Lanes::<S, T>::LEN, Lanes::splat(simd, T::of(0.5)));
    // The last register overlaps the one before it.
    for channel in (0..channels).step_by(len).map(|channel| channel.min(channels - len)) {
        let mut square = [[half; 3]; 3];
        for (tap, value) in square.as_flattened_mut().iter_mut().enumerate() {
            *value = Lanes::of(simd, &taps[tap * channels + channel..]);
        }
        let square = both_ways(
            square,
            #[inline(always)]
            |[a, b, c]| [a, a.plus(c).plus(b).times(half), a.plus(c).minus(b).times(half), c],
        );
        for (point, value) in square.as_flattened().iter().enumerate() {
            value.put(&mut points[point * channels + channel..]);
        }
    }
}

/// Sets `points` to those of the first `tiles` in the frames of each channel.
#[inline(always)]
fn transform_inputs<S: Simd, T: Real>(
    simd: S,
    frame: &Frame,
    frames: &[T],
    channels: usize,
    tiles: usize,
    points: &mut Panels<T>,
) {
    let taps: [usize; POINTS] = array::from_fn(|tap| frame.taps[tap]);
    for channel in 0..channels {
        for tile in (0..tiles).step_by(Lanes::<S, T>::LEN) {
            let (mut square, cells) = ([[Lanes::splat(simd, T::zero()); 4]; 4], &frames[channel * frame.len + tile..]);
            for (value, tap) in square.as_flattened_mut().iter_mut().zip(taps) {
                *value = Lanes::of(simd, &cells[tap..]);
            }
            let square = both_ways(
                square,
                #[inline(always)]
                |[a, b, c, d]| [a.minus(c), b.plus(c), c.minus(b), b.minus(d)],
            );
            let panel = points.panel_mut(tile);
            for (point, value) in square.as_flattened().iter().enumerate() {
                value.put(&mut panel[(point * (channels | 1) + channel) * Panels::<T>::WIDTH..]);
            }
        }
    }
}

/// Sets the quarters of `outputs` to the four outputs of the first `tiles`, whose points are in every `step`th row of
/// `sums` from `row` on. Gives whether all are finite.
#[inline(always)]
fn transform_sums<S: Simd, T: Real>(
    simd: S,
    sums: &Panels<T>,
    [row, step]: [usize; 2],
    tiles: usize,
    bias: T,
    outputs: &mut [T],
) -> bool {
    let quarter = outputs.len() / 4;
    let zero = Lanes::splat(simd, T::zero());
    let bias = Lanes::splat(simd, bias);
    let mut probe = zero;
    for tile in (0..tiles).step_by(Lanes::<S, T>::LEN) {
        let (mut square, panel) = ([[zero; 4]; 4], sums.panel(tile));
        for (point, value) in square.as_flattened_mut().iter_mut().enumerate() {
            *value = Lanes::of(simd, &panel[(point * step + row) * Panels::<T>::WIDTH..]);
        }
        let square = both_ways(
            square,
            #[inline(always)]
            |[a, b, c, d]| [a.plus(b).plus(c), b.minus(c).minus(d)],
        );
        for (output, value) in square.as_flattened().iter().enumerate() {
            probe = value.mul_add(zero, probe);
            value.plus(bias).put(&mut outputs[output * quarter + tile..]);
        }
    }
    probe.sum().is_zero()
}

/// Puts the `outputs` of `tiles` in their places in a `plane` of these sizes.
fn store<T: Real>(frame: &Frame, outputs: &[T], tiles: Range<usize>, sizes: [usize; 2], plane: blas::Vector<'_, T>) {
    let ([height, width], quarter) = (sizes, outputs.len() / 4);
    let pitch = frame.windows[2].output + 1;
    for line in tiles.start / pitch..tiles.end.div_ceil(pitch) {
        let (start, end) = (tiles.start.max(line * pitch), tiles.end.min((line + 1) * pitch - 1));
        let columns = 2 * (start - line * pitch)..width.min(2 * (end - line * pitch));
        for down in (0..2).filter(|down| 2 * line + down < height && !columns.is_empty()) {
            let (even, odd) = outputs[2 * down * quarter + start - tiles.start..].split_at(quarter);
            let first = (2 * line + down) * width;
            plane.part(first + columns.start..first + columns.end).interleave(even, odd);
        }
    }
}
