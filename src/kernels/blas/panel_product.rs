//! The product of some rows with one panel of a [`Kept`](super::Kept) factor: the inner loop of a planned model.
//!
//! A row is a few runs of elements, as a window of an image is. The panel is read as one stream, and what follows it is
//! fetched meanwhile, since a model's weights come from memory. Each sum runs in the order of the inner axis, whatever
//! the slabs and tiles.

use std::ops::Range;

use smallvec::SmallVec;

#[cfg(target_arch = "x86_64")]
use super::x86;
use super::{Lanes, TILE_ROWS, lanes};
use crate::simd::{Simd, dispatch, prefetch};

/// The most columns of a panel, at any level.
pub const WIDEST: usize = 64;
/// The most rows of one product.
pub const MOST_ROWS: usize = 192;
/// The most bytes of a panel that all rows go through before the next ones.
const SLAB_BYTES: usize = 64 << 10;

/// The registers in a row of a tile. CPUs with the widest registers have twice as many of them.
const fn registers(lanes: usize) -> usize {
    if lanes == 16 || cfg!(target_arch = "aarch64") { 4 } else { 2 }
}

/// The columns of a whole panel at the level in use.
pub fn panel_width() -> usize {
    let lanes = lanes::<f32>();
    lanes * registers(lanes)
}

/// Adjacent elements of a row of the left factor.
#[derive(Clone, Copy, Debug)]
pub struct Run {
    /// From the start of the row.
    pub offset: usize,
    /// How many.
    pub len: usize,
}

/// The inner axis of a product.
#[derive(Clone, Debug)]
pub struct Depth {
    runs: SmallVec<[Run; 4]>,
    /// The runs of each slab, and their total length.
    slabs: SmallVec<[(Range<usize>, usize); 4]>,
}

impl Depth {
    /// `runs`, one after another. They are not all empty.
    pub fn new(runs: impl Iterator<Item = Run> + Clone) -> Self {
        let total: usize = runs.clone().map(|run| run.len).sum();
        let size = total.div_ceil(total.div_ceil(SLAB_BYTES / 4 / panel_width())).next_multiple_of(16);
        let mut depth = Self { runs: SmallVec::new(), slabs: SmallVec::new() };
        for mut run in runs {
            while run.len > 0 {
                if depth.slabs.last().is_none_or(|slab| slab.1 == size) {
                    depth.slabs.push((depth.runs.len()..depth.runs.len(), 0));
                }
                let (listed, filled) = depth.slabs.last_mut().expect("there is one");
                let len = run.len.min(size - *filled);
                match depth.runs[listed.start..].last_mut() {
                    Some(last) if last.offset + last.len == run.offset => last.len += len,
                    _ => depth.runs.push(Run { offset: run.offset, len }),
                }
                (listed.end, *filled) = (depth.runs.len(), *filled + len);
                run = Run { offset: run.offset + len, len: run.len - len };
            }
        }
        depth
    }

    /// One run from the start of each row.
    pub fn adjacent(len: usize) -> Self {
        Self::new([Run { offset: 0, len }].into_iter())
    }
}

/// What becomes of a sum: `sum * scale + bias + residual`, brought within `clamp`. A NaN stays one.
#[derive(Clone, Copy)]
pub struct Epilogue<'a> {
    /// A factor for each column.
    pub scale: &'a [f32; WIDEST],
    /// A term for each column.
    pub bias: &'a [f32; WIDEST],
    /// Null, or a matrix with the given step between rows. It may be the result itself.
    pub residual: (*const f32, usize),
    /// The least and the greatest result.
    pub clamp: [f32; 2],
}

impl Epilogue<'_> {
    /// It leaves the sums as they are.
    pub const NONE: Self = Self {
        scale: &[1.0; WIDEST],
        bias: &[-0.0; WIDEST],
        residual: (std::ptr::null(), 0),
        clamp: [f32::NEG_INFINITY, f32::INFINITY],
    };
}

/// Where a tile reads its right factor, and what it fetches meanwhile.
pub struct Stream {
    pub b: *const f32,
    pub ahead: *const f32,
    /// By how many bytes `ahead` moves in two steps along the inner axis.
    pub rate: usize,
}

/// `c = epilogue(a b)`.
pub struct PanelProduct<'a> {
    /// Row `i` of the left factor starts at `a + rows[i]`.
    pub a: *const f32,
    /// At most [`MOST_ROWS`].
    pub rows: &'a [usize],
    /// Where the elements of a row lie.
    pub depth: &'a Depth,
    /// The panel, whose rows are adjacent and padded to whole registers.
    pub b: *const f32,
    /// The panel that is needed next, or null if the factor is in the cache.
    pub next: *const f32,
    /// Its columns: at most [`panel_width`].
    pub width: usize,
    /// The result, and the step between its rows.
    pub c: (*mut f32, usize),
    /// What is applied to the sums.
    pub epilogue: Epilogue<'a>,
}

/// What the tiles of one slab share.
struct Slab<'a> {
    runs: &'a [Run],
    b: *const f32,
    /// The sums of the slabs so far, a tile after another.
    partial: *mut f32,
    is_first: bool,
    is_last: bool,
}

impl PanelProduct<'_> {
    /// The values of room that [`run`](Self::run) needs.
    pub const ROOM: usize = (MOST_ROWS + TILE_ROWS) * WIDEST;

    /// Computes the product.
    ///
    /// # Safety
    /// The matrices are valid memory.
    #[inline(never)]
    pub unsafe fn run(&self, room: &mut [f32]) {
        assert!(self.rows.len() <= MOST_ROWS && room.len() >= Self::ROOM);
        // SAFETY: as the caller promises.
        dispatch!(simd => unsafe { self.slabs(simd, room.as_mut_ptr()) });
    }

    #[inline(always)]
    unsafe fn slabs<S: Simd>(&self, simd: S, partial: *mut f32) {
        let (len, tiles) = (Lanes::<S, f32>::LEN, self.rows.len().div_ceil(TILE_ROWS));
        let used = self.width.div_ceil(len);
        let fetches = !self.next.is_null() && tiles > 1;
        let rate = if fetches { (2 * used * len * size_of::<f32>()).div_ceil(tiles).min(64) } else { 0 };
        let mut b = self.b;
        for (index, (runs, rows)) in self.depth.slabs.iter().enumerate() {
            let is_last = index + 1 == self.depth.slabs.len();
            let slab = &Slab { runs: &self.depth.runs[runs.clone()], b, partial, is_first: index == 0, is_last };
            b = b.wrapping_add(rows * used * len);
            let ahead = if !fetches {
                slab.b
            } else if is_last {
                self.next
            } else {
                b
            };
            let stream = &mut Stream { b, ahead, rate };
            // SAFETY: as for `run`.
            unsafe {
                match used {
                    4 if const { registers(Lanes::<S, f32>::LEN) == 4 } => self.down::<S, 4>(simd, slab, stream),
                    3 if const { registers(Lanes::<S, f32>::LEN) == 4 } => self.down::<S, 3>(simd, slab, stream),
                    2 => self.down::<S, 2>(simd, slab, stream),
                    _ => self.down::<S, 1>(simd, slab, stream),
                }
            }
        }
    }

    /// Takes every row through one slab. Seven or eight rows at the end are quicker as four and the rest.
    #[inline(always)]
    unsafe fn down<S: Simd, const REGISTERS: usize>(&self, simd: S, slab: &Slab<'_>, stream: &mut Stream) {
        let count = self.rows.len();
        let whole = match count % TILE_ROWS {
            1 | 2 if count > TILE_ROWS => (count / TILE_ROWS - 1) * TILE_ROWS,
            0 | 5 => count,
            rest => count - rest,
        };
        // SAFETY: as for `run`.
        unsafe {
            self.tiles::<S, TILE_ROWS, REGISTERS>(simd, 0..whole, slab, stream);
            match count - whole {
                0 => {}
                1 => self.tiles::<S, 1, REGISTERS>(simd, whole..count, slab, stream),
                _ => self.tiles::<S, 4, REGISTERS>(simd, whole..count, slab, stream),
            }
        }
    }

    /// Each shape of tile is a function of its own, so that no value of its caller competes for registers.
    #[inline(never)]
    unsafe fn tiles<S: Simd, const ROWS: usize, const REGISTERS: usize>(
        &self,
        simd: S,
        rows: Range<usize>,
        slab: &Slab<'_>,
        stream: &mut Stream,
    ) {
        simd.vectorize(
            #[inline(always)]
            move || {
                let mut top = rows.start;
                while top < rows.end {
                    stream.b = slab.b;
                    // SAFETY: as for `run`.
                    unsafe { self.tile::<S, ROWS, REGISTERS>(simd, top, (rows.end - top).min(ROWS), slab, stream) };
                    top += ROWS;
                }
            },
        );
    }

    /// A tile with fewer than `ROWS` rows repeats its last.
    #[inline(always)]
    unsafe fn tile<S: Simd, const ROWS: usize, const REGISTERS: usize>(
        &self,
        simd: S,
        top: usize,
        count: usize,
        slab: &Slab<'_>,
        stream: &mut Stream,
    ) {
        let (len, offsets) = (Lanes::<S, f32>::LEN, &self.rows[top..top + count]);
        let mut starts = [self.a; TILE_ROWS];
        for (row, start) in starts.iter_mut().enumerate().take(ROWS) {
            *start = self.a.wrapping_add(offsets[row.min(count - 1)]);
        }
        let Epilogue { scale, bias, residual: (residual, residual_step), clamp } = self.epilogue;
        let (c, c_step) = (self.c.0.wrapping_add(top * self.c.1), self.c.1);
        let (has_residual, residual) = (!residual.is_null(), residual.wrapping_add(top * residual_step));
        let partial = slab.partial.wrapping_add(top * REGISTERS * len);
        let mut sums = [[Lanes::splat(simd, 0.0); REGISTERS]; ROWS];
        macro_rules! each {
            (|$row:ident, $register:ident| $body:expr) => {
                for $row in 0..ROWS {
                    for $register in 0..REGISTERS {
                        $body;
                    }
                }
            };
        }
        // SAFETY: the room holds the sums of every row and of one more tile. The caller vouches for the matrices.
        unsafe {
            if !slab.is_first {
                each!(|row, j| sums[row][j] = Lanes::load(simd, partial.add((row * REGISTERS + j) * len)));
            }
            if slab.is_last && has_residual {
                each!(|row, j| prefetch(residual.wrapping_add(row * residual_step + j * len)));
            }
            accumulate(simd, &mut sums, starts, slab.runs, stream);
            if !slab.is_last {
                each!(|row, j| sums[row][j].store(partial.add((row * REGISTERS + j) * len)));
                return;
            }
            each!(|row, j| {
                let (scale, bias) = (Lanes::of(simd, &scale[j * len..]), Lanes::of(simd, &bias[j * len..]));
                sums[row][j] = sums[row][j].mul_add(scale, bias)
            });
            if count < ROWS || self.width < REGISTERS * len {
                let mut copy = [[Lanes::splat(simd, 0.0); REGISTERS]; ROWS];
                each!(|row, j| copy[row][j] = sums[row][j]);
                return self.store_edge(simd, top, &copy.as_flattened()[..count * REGISTERS], REGISTERS);
            }
            if has_residual {
                each!(|row, j| {
                    sums[row][j] = sums[row][j].plus(Lanes::load(simd, residual.add(row * residual_step + j * len)))
                });
            }
            let (low, high) = (Lanes::splat(simd, clamp[0]), Lanes::splat(simd, clamp[1]));
            each!(|row, j| high.smaller(low.larger(sums[row][j])).store(c.add(row * c_step + j * len)));
        }
    }

    /// Finishes a tile that lacks some rows or columns. A row has this many `registers`.
    #[inline(never)]
    unsafe fn store_edge<S: Simd>(&self, simd: S, top: usize, sums: &[Lanes<S, f32>], registers: usize) {
        simd.vectorize(
            #[inline(always)]
            || {
                let Epilogue { residual: (residual, step), clamp, .. } = self.epilogue;
                let (low, high) = (Lanes::splat(simd, clamp[0]), Lanes::splat(simd, clamp[1]));
                for (row, sums) in (top..).zip(sums.chunks(registers)) {
                    for (column, &sum) in (0..self.width).step_by(Lanes::<S, f32>::LEN).zip(sums) {
                        let count = self.width - column;
                        // SAFETY: that many elements of the residual and of `c`, or a register if that has fewer.
                        unsafe {
                            let sum = match residual.is_null() {
                                true => sum,
                                false => sum.plus(Lanes::load_first(simd, residual.add(row * step + column), count)),
                            };
                            high.smaller(low.larger(sum)).store_first(self.c.0.add(row * self.c.1 + column), count);
                        }
                    }
                }
            },
        );
    }
}

#[inline(always)]
unsafe fn accumulate<S: Simd, const ROWS: usize, const REGISTERS: usize>(
    simd: S,
    sums: &mut [[Lanes<S, f32>; REGISTERS]; ROWS],
    starts: [*const f32; TILE_ROWS],
    runs: &[Run],
    stream: &mut Stream,
) {
    let len = Lanes::<S, f32>::LEN;
    #[cfg(target_arch = "x86_64")]
    if const { Lanes::<S, f32>::LEN >= 8 } {
        // SAFETY: as for `PanelProduct::run`.
        return unsafe { x86::accumulate(simd, sums, starts, runs, stream) };
    }
    for run in runs {
        for index in run.offset..run.offset + run.len {
            let mut factors = [Lanes::splat(simd, 0.0); REGISTERS];
            for (register, factor) in factors.iter_mut().enumerate() {
                // SAFETY: a register of the panel.
                *factor = unsafe { Lanes::load(simd, stream.b.add(register * len)) };
            }
            for row in 0..ROWS {
                // SAFETY: an element of the left factor.
                let value = Lanes::splat(simd, unsafe { starts[row].add(index).read() });
                for register in 0..REGISTERS {
                    sums[row][register] = value.mul_add(factors[register], sums[row][register]);
                }
            }
            prefetch(stream.ahead);
            stream.b = stream.b.wrapping_add(REGISTERS * len);
            stream.ahead = stream.ahead.wrapping_byte_add(stream.rate.div_ceil(2));
        }
    }
}
