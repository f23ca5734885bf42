//! The product of real matrices, in [`Tiles`]. It copies as little as it can, since in a skinny product copying a
//! factor costs as much as multiplying by it.

use std::mem::MaybeUninit;
use std::ops::Range;

use super::cut::{Cut, block};
use super::strips::{DEPTH, WIDTH_BYTES};
use super::tile::{Lines, Tiles, lanes};
use super::{Dense, Matrix, Real, Strips, cost, level1, overlap};
use crate::error::Result;
use crate::runtime::{self, settings};

/// How many rows of the left factor are multiplied at once, and about how many share one packing of the right.
const HEIGHT: usize = 48;
const BLOCK_HEIGHT: usize = 2048;
/// A factor that spans at most this many bytes is quick to read in any order.
const COMPACT: usize = 16 << 10;
/// Rows this many bytes apart are distant, and the processor prefetches along this many of them at once.
const DISTANT: usize = 256;
const STREAMS: usize = 32;
/// With at most this many rows, the right factor is not worth packing; with this many columns, the left.
const FEW_ROWS: usize = 48;
const FEW_COLUMNS: usize = 128;
/// With at most this many rows, the left factor is cheap to read again for each block of columns.
const SHORT_LEFT: usize = 256;
/// A product with at most this many results is shared out along its inner axis, in parts of at least this depth.
const FEW_RESULTS: usize = 64 * 64;
const PART_DEPTH: usize = 1024;
/// The most such parts.
const MAX_PARTS: usize = 16;

/// `c = alpha a b`, or `c += alpha a b` if `add` holds. No matrix is empty.
#[derive(Clone, Copy)]
pub struct Product<'a, T> {
    pub alpha: T,
    pub a: Matrix<'a, T>,
    pub b: Matrix<'a, T>,
    pub add: bool,
    pub c: Matrix<'a, T>,
}

/// How the factors are read. It follows from the whole product, so that no sum depends on how that is shared out.
#[derive(Clone, Copy)]
struct Plan {
    lanes: usize,
    copies_a: bool,
    packs_b: bool,
    /// How much of the inner axis is summed in registers.
    depth: usize,
}

impl<T: Real> Product<'_, T> {
    /// Computes the product, or its transpose if that is quicker.
    pub fn run(self) -> Result<()> {
        let (lanes, transposed) = (lanes::<T>(), Self { a: self.b.t(), b: self.a.t(), c: self.c.t(), ..self });
        let (plan, other) = (self.plan(lanes), transposed.plan(lanes));
        let (product, plan) =
            if transposed.cycles(other) < self.cycles(plan) { (transposed, other) } else { (self, plan) };
        match (self.a.columns() / PART_DEPTH).min(MAX_PARTS) {
            parts @ 2.. if self.c.rows() * self.c.columns() <= FEW_RESULTS => {
                product.in_parts(plan, 1 << parts.ilog2())
            }
            _ => product.in_blocks(plan),
        }
    }

    fn sizes(self) -> [usize; 3] {
        [self.a.rows(), self.a.columns(), self.b.columns()]
    }

    fn plan(self, lanes: usize) -> Plan {
        let [m, k, n] = self.sizes();
        // An axis of size 1 may have any step.
        let bytes = |step: isize| step.unsigned_abs().saturating_mul(size_of::<T>());
        let is_compact = |step: isize| bytes(step).saturating_mul(k) <= COMPACT;
        // Each step along the inner axis of such a factor is a stream of its own.
        let is_scattered = |step: isize| bytes(step) >= DISTANT && !is_compact(step);
        let (scattered_a, scattered_b) = (is_scattered(self.a.column_step()), is_scattered(self.b.row_step()));
        let copies_a = scattered_a && n > FEW_COLUMNS && k > STREAMS;
        let compact_b = is_compact(self.b.row_step());
        let packs_b =
            self.b.column_step() != 1 || n < lanes || (m > FEW_ROWS && !(compact_b && n.is_multiple_of(lanes)));
        let streams = (scattered_a && !copies_a) || (scattered_b && !packs_b);
        Plan { lanes, copies_a, packs_b, depth: k.min(if streams { STREAMS } else { DEPTH }) }
    }

    /// An estimate of the time, with registers along the rows of `b` and `c`.
    fn cycles(self, plan: Plan) -> f32 {
        let [m, k, n] = self.sizes().map(|size| size as f32);
        let registers = self.b.columns().div_ceil(plan.lanes) as f32;
        let moving = |is_moved: bool, matrix: Matrix<'_, T>| match matrix.column_step() {
            _ if !is_moved => 0.0,
            1 => 0.04 * size_of::<T>() as f32,
            _ => 0.12 * size_of::<T>() as f32,
        };
        m * (k + 4.0 * k / plan.depth as f32) * (0.5 * registers).max(0.65)
            + m * k * moving(plan.copies_a, self.a)
            + k * n * moving(plan.packs_b, self.b)
            + m * n * moving(!self.writes_c(plan), self.c)
    }

    /// Whether each row of `c` is a whole number of registers.
    fn writes_c(self, plan: Plan) -> bool {
        self.c.column_step() == 1 && self.c.columns().is_multiple_of(plan.lanes)
    }

    /// Sums the products of `parts` runs of the inner axis.
    fn in_parts(self, plan: Plan, parts: usize) -> Result<()> {
        let [m, k, n] = self.sizes();
        let (room, depth) = (Dense::unfilled(n, m * parts)?, k.div_ceil(parts));
        let sums = room.view().t();
        let work = |mut parts: Range<usize>| {
            parts.try_for_each(|part| {
                let (inner, c) = (block(part, depth, k), sums.row_range(part * m..(part + 1) * m));
                let (a, b) = (self.a.column_range(inner.clone()), self.b.row_range(inner));
                Product { alpha: self.alpha, a, b, add: false, c }.in_blocks(plan)
            })
        };
        // SAFETY: a part writes its own rows of `sums`.
        unsafe { overlap::split(sums, &[self.a, self.b], parts, cost::<T>(m, depth, n), work) }?;
        if !self.add {
            self.c.rescale(T::zero());
        }
        (0..m * parts).for_each(|row| level1::axpy(T::one(), sums.row(row), self.c.row(row % m)));
        Ok(())
    }

    /// Shares out blocks of `c`, which may follow the thread count.
    fn in_blocks(self, plan: Plan) -> Result<()> {
        let [m, k, n] = self.sizes();
        // Each block of columns reads all of `a` again, which costs more than the cache does once `a` is tall.
        let widest = WIDTH_BYTES / size_of::<T>() * if plan.packs_b && m <= SHORT_LEFT { 1 } else { 2 };
        let threads = if runtime::worth_splitting(2, cost::<T>(m, k, n) / 4) { settings::threads() } else { 1 };
        if threads == 1 && n <= widest && m <= BLOCK_HEIGHT {
            return self.block(plan);
        }
        // Each block packs its columns of `b`, so rows are cut only if they are many.
        let by_columns = m < 2 * n && n >= 4 * Lines::<T>::WIDTH;
        let across = n.div_ceil(widest).next_multiple_of(if by_columns { threads } else { 1 });
        let width = n.div_ceil(across).next_multiple_of(Lines::<T>::WIDTH);
        let across = n.div_ceil(width);
        let is_even = across.is_multiple_of(threads) || across > 4 * threads;
        let height = m.div_ceil(m.div_ceil(BLOCK_HEIGHT).next_multiple_of(if is_even { 1 } else { threads }));
        let down = m.div_ceil(height);
        let cost = if threads > 1 { cost::<T>(height, k, width) } else { 0 };
        let work = |mut blocks: Range<usize>| {
            blocks.try_for_each(|index| {
                let (rows, columns) = (block(index % down, height, m), block(index / down, width, n));
                let (a, b) = (self.a.row_range(rows.clone()), self.b.column_range(columns.clone()));
                Self { a, b, c: self.c.block(rows, columns), ..self }.block(plan)
            })
        };
        // SAFETY: an item writes its own block of `c`.
        unsafe { overlap::split(self.c, &[self.a, self.b], down * across, cost, work) }
    }

    /// Multiplies on this thread. Columns that fill no register are always packed.
    fn block(self, plan: Plan) -> Result<()> {
        let n = self.b.columns();
        let in_place = if plan.packs_b { 0 } else { n - n % plan.lanes };
        for (columns, packs_b) in [(0..in_place, false), (in_place..n, true)] {
            if !columns.is_empty() {
                let (b, c) = (self.b.column_range(columns.clone()), self.c.column_range(columns));
                Self { b, c, ..self }.in_slabs(Plan { packs_b, ..plan })?;
            }
        }
        Ok(())
    }

    /// Multiplies by one slab of the rows of `b` after another.
    fn in_slabs(self, plan: Plan) -> Result<()> {
        let ([m, k, n], depth) = (self.sizes(), plan.depth);
        let height = m.min(HEIGHT);
        let copy = plan.copies_a.then(|| Dense::unfilled(depth + Lines::<T>::WIDTH, height)).transpose()?;
        let mut packed = plan.packs_b.then(|| Strips::unfilled(depth, n)).transpose()?;
        let summed_rows = if k > depth { m } else { height };
        let mut sums = (!self.writes_c(plan)).then(|| Strips::unfilled(summed_rows, n)).transpose()?;
        let source = copy.as_ref().map_or(self.a, |copy| copy.view().t());
        let (mut down, mut across) = ([MaybeUninit::uninit(); HEIGHT], [MaybeUninit::uninit(); DEPTH]);
        let down = multiples(source.row_step(), &mut down[..height]);
        let across = multiples(source.column_step(), &mut across[..depth]);
        for inner in Cut::new(k, depth).parts() {
            let slab = self.b.row_range(inner.clone());
            let b = packed.as_mut().map_or(slab.lines(), |packed| {
                packed.load(0, slab);
                packed.lines(0, 0)
            });
            for rows in (0..m.div_ceil(HEIGHT)).map(|index| block(index, HEIGHT, m)) {
                let (mut a, c) = (self.a.block(rows.clone(), inner.clone()), self.c.row_range(rows.clone()));
                if plan.copies_a {
                    let copy = source.block(0..rows.len(), 0..inner.len());
                    copy.copy_from(a);
                    a = copy;
                }
                let top = if k > depth { rows.start } else { 0 };
                if let Some(sums) = sums.as_mut().filter(|_| self.add && inner.start == 0) {
                    sums.load(top, c);
                }
                let tiles = Tiles {
                    a: a.address(0, 0),
                    rows: &down[..rows.len()],
                    columns: &across[..inner.len()],
                    b,
                    c: sums.as_ref().map_or(c.lines(), |sums| sums.lines(top, 0)),
                    width: n,
                    alpha: self.alpha,
                    add: self.add || inner.start > 0,
                };
                // SAFETY: the offsets are those of `a`, and the rows of `b` and `c` are whole registers or strips.
                unsafe { tiles.run() };
                if let Some(sums) = sums.as_ref().filter(|_| inner.end == k) {
                    sums.store(top, c);
                }
            }
        }
        Ok(())
    }
}

/// Fills `room` with the multiples of `step`.
fn multiples(step: isize, room: &mut [MaybeUninit<usize>]) -> &[usize] {
    for (index, offset) in room.iter_mut().enumerate() {
        offset.write(index.wrapping_mul(step as usize));
    }
    // SAFETY: each has just been written.
    unsafe { std::slice::from_raw_parts(room.as_ptr().cast(), room.len()) }
}
