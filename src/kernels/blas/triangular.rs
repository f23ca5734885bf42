//! Level 3 with a triangular operand on the left; one on the right is the same routine on the transposes.
//! The triangle is halved recursively, so that nearly all the work is in [`gemm`].

use std::ops::Range;

use num_traits::{Float, One};

use super::gemm::cost;
use super::lanes::Lanes;
use super::partition::block;
use super::{Dense, Field, Matrix, gemm, overlap};
use crate::error::Result;
use crate::simd::{Simd, dispatch};

/// The side of the triangles that are not halved.
const LEAF: usize = 32;
/// How much of each row of `b` goes through a leaf at once: eight of the widest registers.
const BATCH_BYTES: usize = 512;
/// From this [`cost`] on, `b` is cut in panels of at most this many columns.
const PANEL_COST: usize = 1 << 19;
const PANEL_COLUMNS: usize = 256;
/// A panel whose rows have at most this many bytes is worked on in a copy.
const SHORT_ROW_BYTES: usize = 1024;

/// One triangle of a square matrix. The other is never read.
#[derive(Clone, Copy)]
pub struct Triangle<'a, T> {
    /// The square.
    pub matrix: Matrix<'a, T>,
    /// Whether the triangle is the lower one.
    pub lower: bool,
    /// Whether the diagonal counts as ones, and is not read.
    pub unit: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Action {
    Multiply,
    Solve,
}

impl<'a, T: Field> Triangle<'a, T> {
    /// The lower triangle of `matrix`, with its diagonal.
    pub fn lower(matrix: Matrix<'a, T>) -> Self {
        Self { matrix, lower: true, unit: false }
    }

    /// The upper triangle of `matrix`, with its diagonal.
    pub fn upper(matrix: Matrix<'a, T>) -> Self {
        Self { matrix, lower: false, unit: false }
    }

    /// The transpose if `transpose` holds.
    pub fn t_if(self, transpose: bool) -> Self {
        Self { matrix: self.matrix.t_if(transpose), lower: self.lower != transpose, ..self }
    }

    /// The part of the triangle in the rows and columns of `span`.
    pub fn part(self, span: Range<usize>) -> Self {
        Self { matrix: self.matrix.block(span.clone(), span), ..self }
    }

    /// `b = alpha A b`: `trmm`.
    pub fn multiply(self, alpha: T, b: Matrix<'_, T>) -> Result<()> {
        self.on_panels(Action::Multiply, alpha, b)
    }

    /// `b = alpha A⁻¹ b`: `trsm`.
    pub fn solve(self, alpha: T, b: Matrix<'_, T>) -> Result<()> {
        self.on_panels(Action::Solve, alpha, b)
    }

    /// The columns of `b` are independent, so threads take panels of them.
    fn on_panels(self, action: Action, alpha: T, b: Matrix<'_, T>) -> Result<()> {
        let (m, n) = (b.rows(), b.columns());
        assert!(self.matrix.rows() == m && self.matrix.columns() == m);
        if alpha.is_zero() || b.is_empty() {
            b.rescale(alpha);
            return Ok(());
        }
        let panels = if cost::<T>(m, m, n) < PANEL_COST { 1 } else { n.div_ceil(PANEL_COLUMNS).next_multiple_of(2) };
        let width = n.div_ceil(panels).next_multiple_of(64);
        let work = |panels: Range<usize>| {
            let room = Dense::unfilled(BATCH_BYTES / size_of::<T>() + LEAF, LEAF.min(m))?;
            panels.map(|panel| b.column_range(block(panel, width, n))).try_for_each(|b| {
                let work = |b: Matrix<'_, T>| {
                    b.rescale(alpha);
                    self.halve(action, b, room.view().t())
                };
                // The pieces of short rows share cache lines and prefetches with the next thread's.
                if width >= n || b.prefers_columns() || width * size_of::<T>() > SHORT_ROW_BYTES {
                    return work(b);
                }
                let apart = Dense::copy_of(b.t())?;
                work(apart.view().t()).map(|()| b.copy_from(apart.view().t()))
            })
        };
        // SAFETY: a panel writes its own columns of `b`.
        unsafe { overlap::split(b, &[self.matrix], n.div_ceil(width), cost::<T>(m, m / 2, width), work) }
    }

    /// `room` has a row for each row of a leaf, with space for a batch of `b` and for the triangle.
    fn halve(self, action: Action, b: Matrix<'_, T>, room: Matrix<'_, T>) -> Result<()> {
        let m = b.rows();
        if m <= LEAF {
            self.leaf(action, b, room.row_range(0..m));
            return Ok(());
        }
        // The rows of `late` depend on those of `early`, and not the other way round.
        let half = (m / 2).next_multiple_of(LEAF / 2);
        let (early, late) = if self.lower { (0..half, half..m) } else { (half..m, 0..half) };
        let recurse = |span: &Range<usize>| self.part(span.clone()).halve(action, b.row_range(span.clone()), room);
        let (first, sign, last) = match action {
            Action::Solve => (&early, -T::one(), &late),
            Action::Multiply => (&late, T::one(), &early),
        };
        recurse(first)?;
        let coupling = self.matrix.block(late.clone(), early.clone());
        gemm(sign, coupling, b.row_range(early.clone()), T::one(), b.row_range(late.clone()))?;
        recurse(last)
    }

    /// Copies batches of the columns of `b` to where rows are adjacent, and works on whole rows there.
    fn leaf(self, action: Action, b: Matrix<'_, T>, room: Matrix<'_, T>) {
        let (m, batch) = (b.rows(), BATCH_BYTES / size_of::<T>());
        // With its rows and columns reversed, an upper triangle is a lower one.
        let a = if self.lower { self.matrix } else { self.matrix.flipped().t().flipped().t() };
        let (rows, weights) = (room.column_range(0..batch), room.column_range(batch..batch + m));
        let sign = if action == Action::Solve { -T::Real::one() } else { T::Real::one() };
        for i in 0..m {
            let (from, to) = (a.row(i).part(0..i), weights.row(i).part(0..i));
            (0..i).for_each(|j| to.set(j, from.get(j).scaled(sign)));
            weights.set(i, i, if self.unit { T::one() } else { a.get(i, i) });
        }
        let ordered = if self.lower { rows } else { rows.flipped() };
        for b in (0..b.columns().div_ceil(batch)).map(|index| b.column_range(block(index, batch, b.columns()))) {
            let n = b.columns();
            // The last registers reach past the batch, and stray subnormal numbers would slow them down.
            rows.column_range(n..n.next_multiple_of(batch / 4)).rescale(T::zero());
            rows.column_range(0..n).copy_from(b);
            dispatch!(simd => {
                let done = substitute::<_, T, 8>(simd, action, weights, ordered, 0..n.next_multiple_of(batch / 4));
                substitute::<_, T, 2>(simd, action, weights, ordered, done..n.next_multiple_of(batch / 4));
            });
            b.copy_from(rows.column_range(0..n));
        }
    }
}

/// Multiplies `rows` by the lower triangle `weights`, or solves with it; then its off-diagonal entries are negated.
/// Takes `columns` in runs of `N` registers, and gives the first one that is left.
#[inline(always)]
fn substitute<S: Simd, T: Field, const N: usize>(
    simd: S,
    action: Action,
    weights: Matrix<'_, T>,
    rows: Matrix<'_, T>,
    mut columns: Range<usize>,
) -> usize {
    assert!(rows.column_step() == 1 && columns.end <= rows.columns());
    let (m, lanes, zero) = (rows.rows(), Lanes::<S, T>::LEN, Lanes::splat(simd, T::zero()));
    while columns.len() >= N * lanes {
        let rows = rows.column_range(columns.start..columns.start + N * lanes);
        for turn in 0..m {
            let i = if action == Action::Solve { turn } else { m - 1 - turn };
            let (row, weights) = (rows.row(i), weights.row(i).part(0..i + 1));
            let (diagonal, mut sums) = (weights.get(i), [zero; N]);
            let (own, after) = match action {
                Action::Multiply => (diagonal, T::one()),
                Action::Solve => (T::one(), T::one().over(diagonal)),
            };
            for (register, sum) in sums.iter_mut().enumerate() {
                // SAFETY: each row is `N` registers.
                *sum = unsafe { Lanes::load(simd, row.address(0).add(register * lanes)) }
                    .mul_add(Lanes::splat(simd, own), zero);
            }
            for k in 0..i {
                let weight = Lanes::splat(simd, weights.stored(k));
                for (register, sum) in sums.iter_mut().enumerate() {
                    // SAFETY: as above.
                    *sum = unsafe { Lanes::load(simd, rows.address(k, 0).add(register * lanes)) }.mul_add(weight, *sum);
                }
            }
            // A reciprocal outside the normal range would lose what a division keeps.
            let exact = after.abs1().is_normal();
            let factor = Lanes::splat(simd, if exact { after } else { T::one() });
            for (register, sum) in sums.into_iter().enumerate() {
                // SAFETY: as above.
                unsafe { sum.mul_add(factor, zero).store(row.address(0).add(register * lanes)) };
            }
            if !exact {
                row.update(|value| value.over(diagonal));
            }
        }
        columns.start += N * lanes;
    }
    columns.start
}
