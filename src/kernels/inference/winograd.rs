//! 3×3 convolutions by Winograd's F(2×2, 3×3) and F(4×4, 3×3), which need 16 and 36 products where the plain sum needs
//! 36 and 144. `N` is the side of a tile of inputs: 4 or 6.
//!
//! The larger one interpolates at 0, ±5/8, ±3/2 and ∞, whose rounding errors are a third of those at the integers.

use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use super::convolution::Convolution;
use super::room::with_room;
use super::{Finish, Geometry, Operands};
use crate::array::{Aliasing, Array};
use crate::dtype::DType;
use crate::error::{Result, ensure};
use crate::kernels::blas::{self, Depth, Epilogue, Kept, Lanes, PanelProduct, TILE_ROWS, block, panel_width};
use crate::kernels::spatial::Window;
use crate::layout::{Order, Span};
use crate::simd::{Simd, dispatch, second_cache_bytes};
use crate::{iter, runtime};

const NEAR: f64 = 0.625;
const FAR: f64 = 1.5;
/// The bounds on the tiles that are transformed at once.
const FEWEST_TILES: usize = 24;
const MOST_TILES: usize = 72;
/// With fewer rows than this, a product takes the time of reading its weights.
const BOUND_BY_MEMORY: usize = 32;

/// The side of the tiles with which a layer is quickest, unless that is the plain sum.
pub fn best_side(geometry: &Geometry, groups: usize) -> Option<usize> {
    let [depth, height, width] = geometry.windows;
    let is_plain = |window: Window| (window.kernel, window.stride, window.dilation) == (3, 1, 1);
    let is_wide = |channels: usize| channels >= 32 && channels.is_multiple_of(16);
    let fits = depth == Window::UNIT && is_plain(height) && is_plain(width) && groups == 1;
    if !(fits && is_wide(geometry.channels) && is_wide(geometry.filters)) {
        return None;
    }
    // Transforming a value costs as much as about this many products with it.
    let (products, transforms) = (geometry.channels * geometry.filters, 16 * (geometry.channels + geometry.filters));
    let time = |side: usize| {
        let tiles = geometry.images * height.output.div_ceil(side - 2) * width.output.div_ceil(side - 2);
        side * side * (tiles.max(BOUND_BY_MEMORY) * products + tiles * transforms)
    };
    let plain = 9 * geometry.outputs().max(BOUND_BY_MEMORY) * products;
    [4, 6].into_iter().min_by_key(|&side| time(side)).filter(|&side| 5 * time(side) < 4 * plain)
}

/// The weights of the layer with the packed weights `plain`: a row for each place in a tile and each channel.
pub fn transformed(plain: &Kept, side: usize) -> Result<Kept> {
    let at = |point: f64, divisor: f64| [1.0, point, point * point].map(|power| (power / divisor) as f32);
    let (near, far) = (NEAR * NEAR, FAR * FAR);
    let (by_near, by_far) = (2.0 * near * (near - far), 2.0 * far * (far - near));
    let rows: &[[f32; 3]] = match side {
        4 => &[at(0.0, 1.0), at(1.0, 2.0), at(-1.0, 2.0), [0.0, 0.0, 1.0]],
        _ => &[
            at(0.0, near * far),
            at(NEAR, by_near),
            at(-NEAR, by_near),
            at(FAR, by_far),
            at(-FAR, by_far),
            [0.0, 0.0, 1.0],
        ],
    };
    let (channels, places, full) = (plain.depth / 9, side * side, panel_width());
    Kept::made(1, places * channels, plain.columns, |values| {
        for (panel, taps) in values.chunks_mut(places * channels * full).zip(plain.values().chunks(plain.depth * full))
        {
            let len = taps.len() / 9;
            runtime::split_mut(panel, len, 4 * len, |first, planes| {
                for (place, plane) in (first..).zip(planes.chunks_mut(len)) {
                    let factors: [f32; 9] =
                        std::array::from_fn(|tap| rows[place / side][tap / 3] * rows[place % side][tap % 3]);
                    let taps: [&[f32]; 9] = std::array::from_fn(|tap| &taps[tap * len..][..len]);
                    dispatch!(_simd => for (k, value) in plane[..len].iter_mut().enumerate() {
                        *value = (0..9).fold(0.0, |sum, tap| sum + factors[tap] * taps[tap][k]);
                    });
                }
                Ok(())
            })?;
        }
        Ok(())
    })
}

/// `Bᵀ d`.
#[inline(always)]
fn spread<S: Simd, const N: usize>(simd: S, d: [Lanes<S, f32>; N]) -> [Lanes<S, f32>; N] {
    let mut v = d;
    if N == 4 {
        (v[0], v[1], v[2], v[3]) = (d[0].minus(d[2]), d[1].plus(d[2]), d[2].minus(d[1]), d[1].minus(d[3]));
        return v;
    }
    let both = Lanes::splat(simd, (NEAR * NEAR * FAR * FAR) as f32);
    let sum = Lanes::splat(simd, -(NEAR * NEAR + FAR * FAR) as f32);
    v[0] = d[0].mul_add(both, d[2].mul_add(sum, d[N - 2]));
    v[N - 1] = d[1].mul_add(both, d[3].mul_add(sum, d[N - 1]));
    for (place, own, other) in [(1, NEAR, FAR), (3, FAR, NEAR)] {
        let square = Lanes::splat(simd, -(other * other) as f32);
        let (even, odd) = (d[2].mul_add(square, d[N - 2]), d[1].mul_add(square, d[3]));
        v[place] = odd.mul_add(Lanes::splat(simd, own as f32), even);
        v[place + 1] = odd.mul_add(Lanes::splat(simd, -own as f32), even);
    }
    v
}

/// `Aᵀ m`, in the first `N - 2` places.
#[inline(always)]
fn gather<S: Simd, const N: usize>(simd: S, m: [Lanes<S, f32>; N]) -> [Lanes<S, f32>; N] {
    let (mut y, sum, difference) = (m, m[1].plus(m[2]), m[1].minus(m[2]));
    if N == 4 {
        (y[0], y[1]) = (m[0].plus(sum), difference.minus(m[3]));
        return y;
    }
    let (far_sum, far_difference) = (m[3].plus(m[N - 2]), m[3].minus(m[N - 2]));
    macro_rules! of {
        ($value:expr) => {
            Lanes::splat(simd, $value as f32)
        };
    }
    y[0] = m[0].plus(sum).plus(far_sum);
    y[1] = difference.mul_add(of!(NEAR), far_difference.times(of!(FAR)));
    y[2] = sum.mul_add(of!(NEAR * NEAR), far_sum.times(of!(FAR * FAR)));
    y[3] = difference.mul_add(of!(NEAR * NEAR * NEAR), far_difference.mul_add(of!(FAR * FAR * FAR), m[N - 1]));
    y
}

/// A layer for which [`best_side`] gives a side.
pub struct Winograd {
    geometry: Geometry,
    side: usize,
    weights: Arc<Kept>,
    depth: Depth,
    finish: Finish,
    /// A pixel of padding.
    zeros: Vec<f32>,
    /// For inputs that are not finite, which a tile would spread to windows that do not see them.
    plain: Convolution,
}

impl Winograd {
    /// `weights` are the plain ones, and those [`transformed`] for `side`.
    pub fn new(geometry: Geometry, side: usize, [plain, weights]: [Arc<Kept>; 2], finish: Finish) -> Result<Self> {
        let fits = weights.depth == side * side * geometry.channels && weights.columns == geometry.filters;
        ensure!(fits && best_side(&geometry, plain.groups) == Some(side), Internal, "no tiles fit {geometry:?}");
        Ok(Self {
            plain: Convolution::new(geometry.padded(), plain, finish.clone())?,
            depth: Depth::adjacent(geometry.channels),
            zeros: vec![0.0; geometry.channels],
            geometry,
            side,
            weights,
            finish,
        })
    }

    /// The tiles of an image, down and across.
    fn tiles(&self) -> [usize; 2] {
        [1, 2].map(|axis| self.geometry.windows[axis].output.div_ceil(self.side - 2))
    }

    /// The image of a tile, and the row and the column of its first output.
    fn corner(&self, tile: usize) -> [usize; 3] {
        let [down, across] = self.tiles();
        [tile / across / down, tile / across % down * (self.side - 2), tile % across * (self.side - 2)]
    }

    /// Sets `y`, which is apart from the residual.
    pub fn run(&self, x: &Array, residual: Option<&Array>, y: &Array) -> Result<()> {
        ensure!(
            residual.is_none_or(|residual| residual.aliasing(y) == Aliasing::Disjoint),
            Internal,
            "operands overlap"
        );
        let operands = self.geometry.operands(x, residual, y)?;
        let Geometry { images, channels, filters, .. } = self.geometry;
        let (tiles, places) = (images * self.tiles()[0] * self.tiles()[1], self.side * self.side);
        let (full, cost) = (panel_width(), blas::cost::<f32>(tiles, places * channels, filters));
        let (panels, threads) = (filters.div_ceil(full), runtime::threads_for(cost));
        let most = (second_cache_bytes() / 2 / (places * channels * size_of::<f32>())).clamp(FEWEST_TILES, MOST_TILES);
        // Threads that share a block of tiles each transform it, but read only their own weights.
        let by_columns = filters > tiles && panels.is_multiple_of(threads);
        let parts = if by_columns { threads } else { 1 };
        let down = if by_columns { tiles.div_ceil(MOST_TILES) } else { tiles.div_ceil(most).next_multiple_of(threads) };
        let height = tiles.div_ceil(down).next_multiple_of(if down > threads { TILE_ROWS } else { 1 });
        let down = tiles.div_ceil(height);
        // Planes that are whole pages apart would share their sets of the cache.
        let steps = [height * channels + 16, height * full + 16];
        let is_finite = AtomicBool::new(true);
        let work = |items: Range<usize>| {
            let lengths = [places * steps[0], places * steps[1], PanelProduct::ROOM.max(self.finish.room())];
            with_room(lengths, |[spread, sums, room]| {
                for item in items {
                    let (tiles, panels) =
                        (block(item % down, height, tiles), block(item / down, panels / parts, panels));
                    let planes = [(spread.as_mut_ptr(), steps[0]), (sums.as_mut_ptr(), steps[1])];
                    // SAFETY: the planes have room for `height` tiles, and those outputs are this item's own.
                    if !unsafe { self.compute(operands, tiles, panels, planes, room) } {
                        is_finite.store(false, Ordering::Relaxed);
                    }
                }
            })
        };
        // SAFETY: an item writes the outputs of its own tiles and panels.
        unsafe { runtime::try_split_shared(down * parts, cost / (down * parts), work) }?;
        if is_finite.into_inner() { Ok(()) } else { self.plain.run(&self.padded(x)?, residual, y) }
    }

    fn padded(&self, x: &Array) -> Result<Array> {
        let shape = |Geometry { images, windows, channels, .. }| [images, windows[1].input, windows[2].input, channels];
        let (inner, [_, [top, _], [left, _]]) = (shape(self.geometry), self.geometry.overhang());
        let padded = Array::zeros(DType::F32, &shape(self.geometry.padded()), Order::C)?;
        let middle = padded.sliced(1, Span::run(top, inner[1]))?.sliced(2, Span::run(left, inner[2]))?;
        iter::copy(&x.as_dense(DType::F32, &inner)?, &middle).map(|()| padded)
    }

    /// Gives whether every sum was finite.
    unsafe fn compute(
        &self,
        operands: Operands,
        tiles: Range<usize>,
        panels: Range<usize>,
        [spread, sums]: [(*mut f32, usize); 2],
        room: &mut [f32],
    ) -> bool {
        let Geometry { channels, filters, .. } = self.geometry;
        let (full, mut is_finite) = (panel_width(), true);
        let rows: [usize; MOST_TILES] = std::array::from_fn(|row| row * channels);
        // SAFETY: as in `run`.
        unsafe {
            for (row, tile) in tiles.clone().enumerate() {
                let target = (spread.0.add(row * channels), spread.1);
                dispatch!(simd => match self.side {
                    4 => self.spread_tile::<_, 4>(simd, operands.x, tile, target),
                    _ => self.spread_tile::<_, 6>(simd, operands.x, tile, target),
                });
            }
            for columns in panels.map(|panel| block(panel, full, filters)) {
                for place in 0..self.side * self.side {
                    let b = self.weights.panel(0, columns.start).add(place * channels * columns.len());
                    let product = PanelProduct {
                        a: spread.0.add(place * spread.1),
                        rows: &rows[..tiles.len()],
                        depth: &self.depth,
                        b,
                        next: b.wrapping_add(channels * columns.len()),
                        width: columns.len(),
                        c: (sums.0.add(place * sums.1), full),
                        epilogue: Epilogue::NONE,
                    };
                    product.run(room);
                }
                for (row, tile) in tiles.clone().enumerate() {
                    let source = (sums.0.add(row * full).cast_const(), sums.1);
                    is_finite &= dispatch!(simd => match self.side {
                        4 => self.gather_tile::<_, 4>(simd, operands, tile, columns.clone(), source, room),
                        _ => self.gather_tile::<_, 6>(simd, operands, tile, columns.clone(), source, room),
                    });
                }
            }
        }
        is_finite
    }

    #[inline(always)]
    unsafe fn spread_tile<S: Simd, const N: usize>(
        &self,
        simd: S,
        x: *const f32,
        tile: usize,
        target: (*mut f32, usize),
    ) {
        let ([image, top, left], [_, height, width]) = (self.corner(tile), self.geometry.windows);
        let mut pixels = [[self.zeros.as_ptr(); N]; N];
        for (i, j) in (0..N * N).map(|place| (place / N, place % N)) {
            let (row, column) = (height.index(top, i) as usize, width.index(left, j) as usize);
            if row < height.input && column < width.input {
                pixels[i][j] =
                    x.wrapping_add(((image * height.input + row) * width.input + column) * self.geometry.channels);
            }
        }
        let zero = Lanes::splat(simd, 0.0);
        for channel in (0..self.geometry.channels).step_by(Lanes::<S, f32>::LEN) {
            let (mut columns, mut line) = ([[zero; N]; N], [zero; N]);
            // SAFETY: a register of each pixel, and of each plane.
            unsafe {
                for j in 0..N {
                    for i in 0..N {
                        line[i] = Lanes::load(simd, pixels[i][j].add(channel));
                    }
                    columns[j] = spread(simd, line);
                }
                for i in 0..N {
                    for j in 0..N {
                        line[j] = columns[j][i];
                    }
                    for (j, value) in spread(simd, line).into_iter().enumerate() {
                        value.store(target.0.add((i * N + j) * target.1 + channel));
                    }
                }
            }
        }
    }

    #[inline(always)]
    unsafe fn gather_tile<S: Simd, const N: usize>(
        &self,
        simd: S,
        operands: Operands,
        tile: usize,
        filters: Range<usize>,
        source: (*const f32, usize),
        room: &mut [f32],
    ) -> bool {
        let ([image, top, left], [_, height, width]) = (self.corner(tile), self.geometry.windows);
        let (rows, count) = ((height.output - top).min(N - 2), (width.output - left).min(N - 2));
        let step = self.geometry.filters;
        let corner = ((image * height.output + top) * width.output + left) * step + filters.start;
        let Epilogue { scale, bias, clamp, .. } = self.finish.epilogue(filters.start, Epilogue::NONE.residual);
        let (low, high) = (Lanes::splat(simd, clamp[0]), Lanes::splat(simd, clamp[1]));
        let zero = Lanes::splat(simd, 0.0);
        let mut poison = zero;
        // SAFETY: a register of each plane, and of each output of the tile that lies in the image.
        unsafe {
            for filter in (0..filters.len()).step_by(Lanes::<S, f32>::LEN) {
                let (scale, bias) = (Lanes::of(simd, &scale[filter..]), Lanes::of(simd, &bias[filter..]));
                let (mut columns, mut line) = ([[zero; N]; N], [zero; N]);
                for j in 0..N {
                    for i in 0..N {
                        line[i] = Lanes::load(simd, source.0.add((i * N + j) * source.1 + filter));
                    }
                    columns[j] = gather(simd, line);
                }
                for i in (0..N - 2).filter(|&i| i < rows) {
                    for j in 0..N {
                        line[j] = columns[j][i];
                    }
                    let sums = gather(simd, line);
                    poison = sums[0].plus(sums[1]).plus(sums[N - 4]).plus(sums[N - 3]).mul_add(zero, poison);
                    for j in (0..N - 2).filter(|&j| j < count) {
                        let (at, mut value) =
                            (corner + (i * width.output + j) * step + filter, sums[j].mul_add(scale, bias));
                        if !operands.residual.is_null() {
                            value = value.plus(Lanes::load(simd, operands.residual.add(at)));
                        }
                        high.smaller(low.larger(value)).store(operands.y.add(at));
                    }
                }
            }
            for i in 0..if self.finish.after.is_some() { rows } else { 0 } {
                self.finish.apply_after(
                    operands.y.add(corner + i * width.output * step),
                    [count, filters.len(), step],
                    room,
                );
            }
        }
        poison.sum() == 0.0
    }
}
