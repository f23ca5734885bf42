//! Dense layers and convolutions as products whose rows are the windows, read where they lie.

use std::ops::Range;
use std::sync::Arc;

use super::room::with_room;
use super::{Finish, Geometry, Operands};
use crate::array::Array;
use crate::error::{Result, ensure};
use crate::kernels::blas::{self, Depth, Kept, MOST_ROWS, PanelProduct, Run, TILE_ROWS, block, panel_width};
use crate::runtime;
use crate::simd::second_cache_bytes;

/// Fewer rows than this do not hide the fetching of their weights.
const FEWEST_ROWS: usize = 48;

/// A layer whose windows all lie inside its input.
pub struct Convolution {
    geometry: Geometry,
    /// For each group, a row for each tap and channel.
    weights: Arc<Kept>,
    depth: Depth,
    finish: Finish,
}

/// How a product is dealt into items, each a block of rows by one panel. Neighbouring items go to one thread.
#[derive(Clone, Copy)]
pub(super) struct Items {
    pub height: usize,
    down: usize,
    /// The panels that a block of rows goes through before the next block starts.
    stretch: usize,
    pub count: usize,
}

impl Items {
    /// With at most `most` rows in a block. Threads share out whichever factor is larger, and all read the other.
    pub fn new(rows: usize, most: usize, panels: usize, threads: usize) -> Self {
        let mut down = rows.div_ceil(most);
        let is_even = |items: usize| 10 * items >= 9 * items.next_multiple_of(threads);
        while !is_even(down * panels) && rows >= (down + 1) * 2 * TILE_ROWS {
            down += 1;
        }
        let height = rows.div_ceil(down).next_multiple_of(TILE_ROWS);
        let by_columns = panels * panel_width() > rows && panels.is_multiple_of(threads);
        let down = rows.div_ceil(height);
        Self { height, down, stretch: if by_columns { panels / threads } else { panels }, count: down * panels }
    }

    /// The block of rows and the panel of an item.
    pub fn get(self, item: usize) -> (usize, usize) {
        let (band, within) = (item / self.stretch, item % self.stretch);
        (band % self.down, band / self.down * self.stretch + within)
    }
}

impl Convolution {
    /// Fails unless the weights fit.
    pub fn new(geometry: Geometry, weights: Arc<Kept>, finish: Finish) -> Result<Self> {
        let (len, [depth, height, width]) = (geometry.channels / weights.groups, geometry.windows);
        let fits = weights.depth == geometry.taps() * len && weights.groups * weights.columns == geometry.filters;
        ensure!(fits && geometry.overhang() == [[0; 2]; 3], Internal, "the weights do not fit {geometry:?}");
        let runs = (0..geometry.taps()).map(move |tap| {
            let [d, h, w] =
                [tap / width.kernel / height.kernel, tap / width.kernel % height.kernel, tap % width.kernel];
            let pixel = (d * depth.dilation * height.input + h * height.dilation) * width.input + w * width.dilation;
            Run { offset: pixel * geometry.channels, len }
        });
        Ok(Self { geometry, depth: Depth::new(runs), weights, finish })
    }

    /// The bytes of input that one more window needs.
    fn row_bytes(&self) -> usize {
        let fresh = self.geometry.windows.iter().map(|window| window.stride.min(window.kernel)).product::<usize>();
        fresh * self.geometry.channels / self.weights.groups * size_of::<f32>()
    }

    /// Sets `offsets` to the starts of the windows from number `first` on.
    fn locate(&self, first: usize, offsets: &mut [usize]) {
        let ([depth, height, width], channels) = (self.geometry.windows, self.geometry.channels);
        let mut done = 0;
        while done < offsets.len() {
            let (line, w) = ((first + done) / width.output, (first + done) % width.output);
            let (plane, h) = (line / height.output, line % height.output);
            let plane = plane / depth.output * depth.input + depth.index(plane % depth.output, 0) as usize;
            let start = (plane * height.input + height.index(h, 0) as usize) * width.input + width.index(w, 0) as usize;
            let count = (width.output - w).min(offsets.len() - done);
            for (k, offset) in offsets[done..done + count].iter_mut().enumerate() {
                *offset = (start + k * width.stride) * channels;
            }
            done += count;
        }
    }

    /// Sets `y`, which may be the residual.
    pub fn run(&self, x: &Array, residual: Option<&Array>, y: &Array) -> Result<()> {
        let operands @ Operands { x, y, .. } = self.geometry.operands(x, residual, y)?;
        let (weights, rows, filters) = (&*self.weights, self.geometry.outputs(), self.geometry.filters);
        let (full, channels) = (panel_width(), self.geometry.channels / weights.groups);
        let across = weights.columns.div_ceil(full);
        // Reading a weight takes as long as a few products with it.
        let cost = blas::cost::<f32>(rows + TILE_ROWS, weights.depth + 8, filters);
        let most = (second_cache_bytes() / 2 / self.row_bytes()).clamp(FEWEST_ROWS, MOST_ROWS) / TILE_ROWS * TILE_ROWS;
        let items = Items::new(rows, most, weights.groups * across, runtime::threads_for(cost));
        let work = |range: Range<usize>| {
            with_room([PanelProduct::ROOM.max(self.finish.room())], |[room]| {
                let (mut offsets, mut located) = ([0; MOST_ROWS], usize::MAX);
                for item in range {
                    let ((band, panel), next) = (items.get(item), items.get((item + 1) % items.count).1);
                    let span = block(band, items.height, rows);
                    if std::mem::replace(&mut located, band) != band {
                        self.locate(span.start, &mut offsets[..span.len()]);
                    }
                    let (group, columns) = (panel / across, block(panel % across, full, weights.columns));
                    let filter = group * weights.columns + columns.start;
                    let corner = span.start * filters + filter;
                    let product = PanelProduct {
                        a: x.wrapping_add(group * channels),
                        rows: &offsets[..span.len()],
                        depth: &self.depth,
                        b: weights.panel(group, columns.start),
                        next: weights.panel(next / across, next % across * full),
                        width: columns.len(),
                        c: (y.wrapping_add(corner), filters),
                        epilogue: self.finish.epilogue(filter, (operands.residual_at(corner), filters)),
                    };
                    // SAFETY: the windows lie inside the input, and the block of `y` is this item's own.
                    unsafe {
                        product.run(room);
                        self.finish.apply_after(product.c.0, [span.len(), columns.len(), filters], room);
                    }
                }
            })
        };
        // SAFETY: an item writes its own block of `y`, and reads the same block of the residual.
        unsafe { runtime::try_split_shared(items.count, cost / items.count, work) }
    }
}
