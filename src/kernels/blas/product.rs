//! The product of real matrices, in [`Tiles`]. It copies as little as it can, since in a skinny product copying a
//! factor costs as much as multiplying by it.

use std::mem::MaybeUninit;
use std::ops::Range;

use super::grid::{Axis, Overheads, grid};
use super::partition::{Partition, block};
use super::tile::{Activation, Addend, Columns, PanelView, Tiles, lanes};
use super::{Dense, Field, Matrix, Panels, Real, cost, level1, overlap};
use crate::error::Result;
use crate::runtime;
use crate::simd::second_cache_bytes;

/// How many rows of the left factor are multiplied at once, and about how many share one packing of the right.
const HEIGHT: usize = 48;
const BLOCK_HEIGHT: usize = 2048;
/// The most rows of the right factor that are multiplied at once.
const DEPTH: usize = 512;
/// A factor that spans at most this many bytes is quick to read in any order.
const COMPACT: usize = 16 << 10;
/// Rows this many bytes apart are distant, and the processor prefetches along this many of them at once.
const DISTANT: usize = 256;
const STREAMS: usize = 32;
const PAGE: usize = 4 << 10;
/// With at most this many rows, the right factor is not worth packing, and with four times as many if it has at most
/// this many bytes. With this many columns, the left is not.
const FEW_ROWS: usize = 12;
const SMALL: usize = 128 << 10;
const FEW_COLUMNS: usize = 128;
/// A product with at most this many results is shared out along its inner axis, in parts of at least this depth.
const FEW_RESULTS: usize = 64 * 64;
const PART_DEPTH: usize = 1024;
/// The most such parts.
const MAX_PARTS: usize = 64;
/// If more blocks than this would pack the same columns, and the right factor has at most this many bytes, threads
/// pack it once and share it.
const FEW_BLOCKS: usize = 2;
const SHARED: usize = 32 << 20;

/// `c = activation(alpha a b + addend)`. No matrix is empty, and the addend is `c` itself or apart from it.
#[derive(Clone, Copy)]
pub struct Product<'a, T> {
    pub alpha: T,
    pub a: Matrix<'a, T>,
    pub b: Matrix<'a, T>,
    /// The panels of `b`, if it has been packed.
    pub packed: Option<PanelView<T>>,
    pub addend: Option<Matrix<'a, T>>,
    pub activation: Activation<T>,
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

impl<'a, T: Real> Product<'a, T> {
    /// The plain product.
    pub fn new(a: Matrix<'a, T>, b: Matrix<'a, T>, c: Matrix<'a, T>) -> Self {
        assert!(a.rows() == c.rows() && a.columns() == b.rows() && b.columns() == c.columns());
        Self { alpha: T::one(), a, b, packed: None, addend: None, activation: Activation::Identity, c }
    }

    /// Scales `c`, and gives the product that then makes it `alpha a b + beta c`. `F` is not complex.
    pub fn scaling<F: Field<Real = T>>(
        alpha: F,
        a: Matrix<'a, F>,
        b: Matrix<'a, F>,
        beta: F,
        c: Matrix<'a, F>,
    ) -> Self {
        let product = Self { alpha: alpha.re(), ..Self::new(a.as_real(), b.as_real(), c.as_real()) };
        if beta.is_zero() {
            return product;
        }
        c.rescale(beta);
        Self { addend: Some(product.c), ..product }
    }

    /// Computes the product, or its transpose if that is quicker.
    pub fn run(self) -> Result<()> {
        let (lanes, addend) = (lanes::<T>(), self.addend.map(Matrix::t));
        let transposed = Self { a: self.b.t(), b: self.a.t(), addend, c: self.c.t(), ..self };
        let (plan, other) = (self.plan(lanes), transposed.plan(lanes));
        let transposes = self.packed.is_none() && transposed.cycles(other) < self.cycles(plan);
        let (product, plan) = if transposes { (transposed, other) } else { (self, plan) };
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
        let few_rows = FEW_ROWS * if k * n * size_of::<T>() <= SMALL { 4 } else { 1 };
        let packs_b = self.packed.is_some()
            || (self.b.column_step() != 1 || n < lanes)
            || (m > few_rows && !(compact_b && n.is_multiple_of(lanes)));
        let streams = (scattered_a && !copies_a) || (scattered_b && !packs_b);
        Plan {
            lanes,
            copies_a,
            packs_b,
            depth: k.min(if streams {
                STREAMS
            } else if copies_a {
                DEPTH / 2
            } else {
                DEPTH
            }),
        }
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
            + m * n * moving(!self.writes_c(), self.c)
    }

    /// Whether tiles can be stored in `c` itself.
    fn writes_c(self) -> bool {
        self.c.column_step() == 1 && self.addend.is_none_or(|addend| matches!(addend.column_step(), 0 | 1))
    }

    /// The product of some rows and columns.
    fn part(self, rows: Range<usize>, columns: Range<usize>) -> Self {
        let (a, b) = (self.a.row_range(rows.clone()), self.b.column_range(columns.clone()));
        let addend = self.addend.map(|addend| addend.block(rows.clone(), columns.clone()));
        let packed = self.packed.map(|packed| packed.from(0, columns.start));
        Self { a, b, packed, addend, c: self.c.block(rows, columns), ..self }
    }

    /// Sums the products of `parts` runs of the inner axis.
    fn in_parts(self, plan: Plan, parts: usize) -> Result<()> {
        let [m, k, n] = self.sizes();
        let (room, depth) = (Dense::unfilled(n, m * parts)?, k.div_ceil(parts));
        let sums = room.view().t();
        let work = |mut parts: Range<usize>| {
            parts.try_for_each(|part| {
                let (inner, c) = (block(part, depth, k), sums.row_range(part * m..(part + 1) * m));
                let packed = self.packed.map(|packed| packed.from(inner.start, 0));
                let (a, b) = (self.a.column_range(inner.clone()), self.b.row_range(inner));
                Product { alpha: self.alpha, packed, ..Product::new(a, b, c) }.in_blocks(plan)
            })
        };
        // With fewer parts than threads, each part is shared out instead.
        let each = cost::<T>(m, depth, n);
        let each = if 2 * parts > runtime::threads_for(each) { each } else { 0 };
        // SAFETY: a part writes its own rows of `sums`.
        unsafe { overlap::split(sums, &[self.a, self.b], parts, each, work) }?;
        match self.addend {
            None => self.c.rescale(T::zero()),
            Some(addend) if addend.address(0, 0) != self.c.address(0, 0) => self.c.copy_from(addend),
            Some(_) => {}
        }
        (0..m * parts).for_each(|row| level1::axpy(T::one(), sums.row(row), self.c.row(row % m)));
        self.activation.apply(self.c);
        Ok(())
    }

    /// Shares out blocks of `c`, which may follow the thread count.
    fn in_blocks(self, plan: Plan) -> Result<()> {
        let [m, k, n] = self.sizes();
        // A slab of `b` takes half of the second-level cache. Copying `a` again costs more than outgrowing that.
        let slab_bytes = if plan.copies_a { 2 << 20 } else { second_cache_bytes() / 2 };
        let widest = slab_bytes / plan.depth.max(DEPTH / 4) / size_of::<T>();
        let threads = runtime::threads_for(cost::<T>(m, k, n) / 2);
        if threads == 1 && n <= widest && m <= BLOCK_HEIGHT {
            return self.block(plan);
        }
        let moving = |is_moved: bool, step: isize| plan.lanes * if is_moved && step != 1 { 2 } else { 1 };
        let cut = |packs_b: bool| {
            let rows = Axis { len: m, unit: 2, most: BLOCK_HEIGHT };
            let columns = Axis { len: n, unit: PanelView::<T>::WIDTH, most: widest };
            let left = moving(plan.copies_a, self.a.column_step()) / 2;
            let right = if packs_b { moving(true, self.b.column_step()) } else { plan.lanes / 2 };
            grid([rows, columns], Overheads { left, right }, 1, threads)
        };
        let packs_b = plan.packs_b && self.packed.is_none();
        if packs_b && threads > FEW_BLOCKS && k * n <= SHARED / size_of::<T>() && cut(false)[0].count > FEW_BLOCKS {
            let panels = Panels::of(self.b)?;
            return Product { packed: Some(panels.panel_view(0, 0)), ..self }.in_blocks(plan);
        }
        let [down, across] = cut(packs_b);
        let packing = if packs_b { plan.lanes / 2 } else { 0 };
        let cost = if threads > 1 { cost::<T>(down.size + packing, k, across.size) } else { 0 };
        let work = |mut blocks: Range<usize>| {
            blocks.try_for_each(|index| {
                self.part(down.part(index % down.count), across.part(index / down.count)).block(plan)
            })
        };
        // SAFETY: an item writes its own block of `c`, and reads the same block of the addend.
        unsafe { overlap::split(self.c, &[self.a, self.b], down.count * across.count, cost, work) }
    }

    /// Multiplies on this thread. Columns that fill no register are always packed.
    fn block(self, plan: Plan) -> Result<()> {
        let n = self.b.columns();
        let in_place = if plan.packs_b { 0 } else { n - n % plan.lanes };
        for (columns, packs_b) in [(0..in_place, false), (in_place..n, true)] {
            if !columns.is_empty() {
                self.part(0..self.c.rows(), columns).in_slabs(Plan { packs_b, ..plan })?;
            }
        }
        Ok(())
    }

    /// Multiplies by one slab of the rows of `b` after another.
    fn in_slabs(self, plan: Plan) -> Result<()> {
        let ([m, k, n], depth) = (self.sizes(), plan.depth);
        let height = m.min(HEIGHT);
        let copy = plan.copies_a.then(|| Dense::unfilled(depth + PanelView::<T>::WIDTH, height)).transpose()?;
        let mut room = (plan.packs_b && self.packed.is_none()).then(|| Panels::unfilled(depth, n)).transpose()?;
        let summed_rows = if k > depth { m } else { height };
        let mut sums = (!self.writes_c()).then(|| Panels::unfilled(summed_rows, n)).transpose()?;
        let source = copy.as_ref().map_or(self.a, |copy| copy.view().t());
        let (mut down, mut across) = ([MaybeUninit::uninit(); HEIGHT], [MaybeUninit::uninit(); DEPTH]);
        let down = multiples(source.row_step(), &mut down[..height]);
        // Rows that are whole pages apart share their sets of the first-level cache, which has no room for more.
        let streams =
            !plan.copies_a && m > HEIGHT && !(source.row_step().unsigned_abs() * size_of::<T>()).is_multiple_of(PAGE);
        // That loop is not unrolled, so the processor sees one stream in a right factor that is read in place.
        let across = (source.column_step() != 1 || (!plan.packs_b && k > depth))
            .then(|| multiples(source.column_step(), &mut across[..depth]));
        for inner in Partition::new(k, depth).parts() {
            let slab = self.b.row_range(inner.clone());
            let b = match (self.packed, &mut room) {
                (Some(packed), _) => packed.from(inner.start, 0),
                (None, Some(room)) => {
                    room.load(0, slab);
                    room.panel_view(0, 0)
                }
                (None, None) => slab.panel_view(),
            };
            for rows in (0..m.div_ceil(HEIGHT)).map(|index| block(index, HEIGHT, m)) {
                let (mut a, c) = (self.a.block(rows.clone(), inner.clone()), self.c.row_range(rows.clone()));
                if plan.copies_a {
                    let copy = source.block(0..rows.len(), 0..inner.len());
                    copy.copy_from(a);
                    a = copy;
                }
                let top = if k > depth { rows.start } else { 0 };
                let target = sums.as_ref().map_or(c.panel_view(), |sums| sums.panel_view(top, 0));
                let addend = match (self.addend.map(|addend| addend.row_range(rows.clone())), &mut sums) {
                    _ if inner.start > 0 => Addend::Matrix(target),
                    (None, _) => Addend::None,
                    (Some(bias), _) if bias.column_step() == 0 => Addend::Column(bias.address(0, 0), bias.row_step()),
                    (Some(addend), Some(sums)) if addend.column_step() != 1 => {
                        sums.load(top, addend);
                        Addend::Matrix(target)
                    }
                    (Some(addend), _) => Addend::Matrix(addend.panel_view()),
                };
                let tiles = Tiles {
                    a: a.address(0, 0),
                    rows: &down[..rows.len()],
                    columns: across.map_or(Columns::Adjacent(inner.len()), |all| Columns::Listed(&all[..inner.len()])),
                    streams,
                    b,
                    c: target,
                    width: n,
                    alpha: self.alpha,
                    addend,
                    activation: if inner.end == k { self.activation } else { Activation::Identity },
                };
                // SAFETY: the offsets are those of `a`, and the rows of `b` are whole registers or panels.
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
