//! The gradient of a convolution's weights: the transposed [`Patches`] times the gradient of the outputs.

use std::ops::Range;

use super::Windows;
use super::frame::Frame;
use super::patches::{BLOCK, FILTER_BYTES, Patches};
use crate::array::Array;
use crate::buffer::{filled, reserved};
use crate::error::Result;
use crate::kernels::blas::{self, Axis, Dense, Indexed, Matrix, Overheads, Panels, Partition, Real, Stack, Start};
use crate::math::Float;
use crate::{iter, runtime};

/// The windows are shared out too until there are this many tasks, as long as a share keeps this many blocks.
const TASKS: usize = 64;
const SHARE: usize = 4;
/// Below this many tasks, a share may be one block.
const FEW_TASKS: usize = 16;

/// Sets `dw`, row-major, to the gradient that `dy` gives the weights of a convolution of `x`.
pub fn weight_gradient<T: Float + Real>(windows: Windows, x: &Array, dy: &Array, dw: &mut [T]) -> Result<()> {
    let patches = Patches::<T>::new(Frame::following(x, windows)?, x)?;
    let ([images, filters], frame) = ([dy.shape()[0], dy.shape()[1]], &patches.frame);
    let (cells, plane_taps) = (patches.cells(), frame.depth * frame.taps.len());
    // A block is all windows of a group of images, or a part of those of one.
    let (groups, parts) = (Partition::new(images, (BLOCK / cells).max(1)), Partition::new(cells, BLOCK));
    let blocks = groups.count * parts.count;
    // A task takes a slab of the channels and some filters through a share of the blocks.
    let channels = Axis { len: patches.planes(), unit: 1, most: (BLOCK / plane_taps).max(1) };
    let columns = Axis { len: filters, unit: Panels::<T>::WIDTH, most: FILTER_BYTES / size_of::<T>() };
    let pieces = channels.len.div_ceil(channels.most) * columns.len.div_ceil(columns.most);
    let shares = TASKS.div_ceil(pieces).min((blocks / SHARE).max(FEW_TASKS.div_ceil(pieces)));
    let shares = Partition::new(blocks, blocks.div_ceil(shares));
    // Sums depend on the shares alone, so the rest of the cut follows the threads.
    let cost = blas::cost::<T>(images * cells, patches.taps.len(), filters + 8);
    let overheads = Overheads { left: blas::lanes::<T>(), right: (3 * blas::lanes::<T>()).div_ceil(plane_taps) };
    let [slabs, across] = blas::grid([channels, columns], overheads, shares.count, runtime::threads_for(cost));

    let mut partial = Dense::unfilled(if shares.count > 1 { dw.len() } else { 0 }, shares.count)?;
    let room = if shares.count > 1 { partial.values() } else { &mut *dw };
    let totals = Matrix::by_rows(room, [shares.count * filters, patches.taps.len()]);
    let (dy, slab_len) = (iter::reshape(dy, &[images, filters, cells])?, slabs.size * frame.len);
    let dy = Stack::new(&dy)?;
    let work = |tasks: Range<usize>| {
        let (mut frames, mut loaded) = (filled(T::ZERO, groups.size.saturating_mul(slab_len))?, None);
        let mut windows = reserved(groups.size * parts.size)?;
        let mut incoming = Panels::unfilled(groups.size * parts.size, across.size)?;
        let mut sums = Panels::unfilled(slabs.size * plane_taps, across.size)?;
        for task in tasks {
            let (columns, share) = (across.part(task % across.count), task / across.count % shares.count);
            let (planes, blocks) = (slabs.part(task / across.count / shares.count), shares.part(share));
            let taps = planes.start * plane_taps..patches.taps.len().min(planes.end * plane_taps);
            for index in blocks.clone() {
                let (images, part) = (groups.part(index / parts.count), parts.part(index % parts.count));
                if loaded.replace((images.start, planes.start)) != Some((images.start, planes.start)) {
                    let rooms = images.clone().zip(frames.chunks_mut(slab_len));
                    rooms.for_each(|(image, frames)| patches.load(image, planes.clone(), frames));
                }
                for (place, image) in images.clone().enumerate() {
                    incoming.load(place * part.len(), dy.matrix(image).block(columns.clone(), part.clone()).t());
                }
                patches.locate(part.start..part.start + images.len() * part.len(), slab_len, &mut windows);
                let transposed = Indexed { values: &frames, rows: &patches.taps[..taps.len()], columns: &windows };
                let start = if index > blocks.start { Start::Own } else { Start::Zeros };
                sums.multiply(transposed, &incoming, [0, 0], columns.len(), start);
            }
            sums.store(0, totals.row_range(share * filters..(share + 1) * filters).block(columns, taps).t());
        }
        Ok(())
    };
    let cost = blas::cost::<T>(shares.size * groups.size * parts.size, slabs.size * plane_taps, across.size + 8);
    // SAFETY: a task writes only its own block of `totals`.
    unsafe { runtime::try_split_shared(slabs.count * across.count * shares.count, cost, work) }?;
    if shares.count == 1 {
        return Ok(());
    }
    let (len, partial) = (dw.len(), &*partial.values());
    runtime::split_mut(dw, BLOCK, BLOCK * shares.count, |first, sums| {
        let mut terms = partial.chunks(len).map(|terms| &terms[first * BLOCK..]);
        sums.copy_from_slice(&terms.next().expect("a share")[..sums.len()]);
        terms.for_each(|terms| sums.iter_mut().zip(terms).for_each(|(sum, &term)| *sum += term));
        Ok(())
    })
}
