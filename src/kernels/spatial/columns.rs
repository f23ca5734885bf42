//! Images as columns: `[image, channel, tap down, tap across, line, column]` holds the input under each tap of each
//! window.

use std::ops::Range;

use super::Windows;
use super::frame::Frame;
use super::planes::Planes;
use crate::array::Array;
use crate::buffer::filled;
use crate::dtype::Element;
use crate::error::Result;
use crate::layout::Order;
use crate::math::Float;
use crate::{iter, runtime};

/// The shape in which each tap of each channel of `columns` is one plane of outputs.
fn as_planes(columns: &Array) -> [usize; 5] {
    let shape = columns.shape();
    [shape[0], shape[1] * shape[2] * shape[3], 1, shape[4], shape[5]]
}

/// Sets `columns`, which is not empty, to those of `x`. Both hold `T`.
pub fn unfold<T: Element>(x: &Array, padding: T, windows: Windows, columns: &Array) -> Result<()> {
    let frame = &Frame::new(windows, 1)?;
    let patches = columns.permuted(&[0, 4, 5, 1, 2, 3])?;
    if patches.layout().is_dense(Order::C) {
        return iter::write_beside(&patches, [x], |patches, [x]| {
            unfold_patches(&Planes::inputs(x, frame)?, padding, frame, x.shape()[1], patches)
        });
    }
    let inputs = Planes::inputs(x, frame)?;
    iter::write_as(columns, &as_planes(columns), |columns| {
        let (outputs, taps) = (Planes::outputs(columns, frame)?, frame.taps.len());
        let work = |planes: Range<usize>| {
            let mut cells = filled(padding, frame.len)?;
            for plane in planes {
                inputs.load(plane, &mut cells);
                (plane * taps..).zip(frame.under_taps(&cells)).for_each(|(plane, tap)| outputs.store(plane, tap));
            }
            Ok(())
        };
        // SAFETY: an item stores only the taps of its own plane.
        unsafe { outputs.split(&[&inputs], inputs.count(), frame.span.saturating_mul(taps), work) }
    })
}

/// For columns in which all that one window sees lies together, as DL4J has them.
fn unfold_patches<T: Element>(
    inputs: &Planes<'_, T>,
    padding: T,
    frame: &Frame,
    channels: usize,
    patches: &mut [T],
) -> Result<()> {
    let (windows, across) = (frame.output_cells()?, frame.windows[2]);
    // Neighbouring taps are copied together if their cells are neighbours too.
    let (run, copy): (usize, CopyPatch<T>) = match (across.kernel, across.stride, across.dilation) {
        (3, 1, 1) => (3, copy_patch::<T, 3>),
        (5, 1, 1) => (5, copy_patch::<T, 5>),
        (7, 1, 1) => (7, copy_patch::<T, 7>),
        _ => (1, copy_patch::<T, 1>),
    };
    let patch = channels * frame.taps.len();
    let starts = frame.patch(channels, run)?;
    let work = |first: usize, patches: &mut [T]| {
        let mut frames = filled(padding, channels.saturating_mul(frame.len))?;
        for (image, patches) in (first..).zip(patches.chunks_mut(windows.len() * patch)) {
            for (plane, cells) in (image * channels..).zip(frames.chunks_mut(frame.len)) {
                inputs.load(plane, cells);
            }
            patches.chunks_mut(patch).zip(&windows).for_each(|(patch, &cell)| copy(&frames[cell..], &starts, patch));
        }
        Ok(())
    };
    // SAFETY: the inputs are only read.
    unsafe { runtime::split_mut_shared(patches, windows.len() * patch, windows.len() * patch, work) }
}

type CopyPatch<T> = fn(&[T], &[usize], &mut [T]);

fn copy_patch<T: Copy, const RUN: usize>(cells: &[T], starts: &[usize], patch: &mut [T]) {
    for (run, &start) in patch.as_chunks_mut::<RUN>().0.iter_mut().zip(starts) {
        run.copy_from_slice(&cells[start..start + RUN]);
    }
}

/// Sets each element of `x` to the sum of the elements of `columns`, which is not empty, that stand for it.
/// Both hold `T`.
pub fn fold<T: Float>(columns: &Array, windows: Windows, x: &Array) -> Result<()> {
    let (frame, columns) = (&Frame::new(windows, 1)?, iter::reshape(columns, &as_planes(columns))?);
    let terms = Planes::outputs(&columns, frame)?;
    let sums = Planes::gradients(x, frame)?;
    let taps = frame.taps.len();
    // The planes are visited in the order of the columns' memory.
    let ([images, channels], steps) = ([x.shape()[0], x.shape()[1]], columns.layout().strides());
    let by_channel = steps[0].unsigned_abs() < steps[1].unsigned_abs();
    let work = |planes: Range<usize>| {
        let mut cells = filled(T::ZERO, frame.len)?;
        for plane in planes.map(|number| if by_channel { number % images * channels + number / images } else { number })
        {
            cells.fill(T::ZERO);
            (plane * taps..).zip(&frame.taps).for_each(|(plane, &tap)| terms.add(plane, &mut cells[tap..]));
            sums.store(plane, &cells);
        }
        Ok(())
    };
    // SAFETY: an item stores only its own plane: either order visits each once.
    unsafe { sums.split(&[&terms], sums.count(), frame.span.saturating_mul(taps), work) }
}
