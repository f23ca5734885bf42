//! Level 3 with a triangular operand on the left; one on the right is the same routine on the transposes.
//! The triangle is halved recursively, so that nearly all the work is in [`gemm`].

use std::ops::Range;

use super::gemm::cost;
use super::lanes::Lanes;
use super::view::block;
use super::{Field, Matrix, gemm};
use crate::error::Result;
use crate::runtime;
use crate::simd::{Simd, dispatch};

/// The side of the triangles that are not halved.
const LEAF: usize = 8;
/// How many columns go through a leaf at once. A multiple of every register's length.
const BATCH: usize = 32;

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
        let panels = if cost::<T>(m, m, n) < 1 << 19 { 1 } else { n.div_ceil(256).next_multiple_of(2) };
        let width = n.div_ceil(panels).next_multiple_of(BATCH);
        runtime::try_split(n.div_ceil(width), cost::<T>(m, m / 2, width), |panels| {
            panels.map(|panel| b.column_range(block(panel, width, n))).try_for_each(|b| {
                b.rescale(alpha);
                self.halve(action, b)
            })
        })
    }

    fn halve(self, action: Action, b: Matrix<'_, T>) -> Result<()> {
        let m = b.rows();
        if m <= LEAF {
            self.leaf(action, b);
            return Ok(());
        }
        // The rows of `late` depend on those of `early`, and not the other way round.
        let half = (m / 2).next_multiple_of(LEAF);
        let (early, late) = if self.lower { (0..half, half..m) } else { (half..m, 0..half) };
        let recurse = |span: &Range<usize>| self.part(span.clone()).halve(action, b.row_range(span.clone()));
        let (first, sign, last) = match action {
            Action::Solve => (&early, -T::one(), &late),
            Action::Multiply => (&late, T::one(), &early),
        };
        recurse(first)?;
        let coupling = self.matrix.block(late.clone(), early.clone());
        gemm(sign, coupling, b.row_range(early.clone()), T::one(), b.row_range(late.clone()))?;
        recurse(last)
    }

    /// Works on rows of `b` that are gathered in the order of a lower triangle, vectorised across the columns.
    fn leaf(self, action: Action, b: Matrix<'_, T>) {
        let m = b.rows();
        let (a, b) = if self.lower { (self.matrix, b) } else { (self.matrix.flipped().t().flipped().t(), b.flipped()) };
        let mut weights = [[T::zero(); LEAF]; LEAF];
        for (i, row) in weights.iter_mut().enumerate().take(m) {
            for (j, weight) in row.iter_mut().enumerate().take(i) {
                *weight = if action == Action::Solve { -a.get(i, j) } else { a.get(i, j) };
            }
            row[i] = if self.unit { T::one() } else { a.get(i, i) };
        }
        let mut rows = [[T::zero(); BATCH]; LEAF];
        dispatch!(simd => for index in 0..b.columns().div_ceil(BATCH) {
            let b = b.column_range(block(index, BATCH, b.columns()));
            for (i, row) in rows.iter_mut().enumerate().take(m) {
                row.iter_mut().zip(b.row(i).values()).for_each(|(slot, value)| *slot = value);
            }
            substitute(simd, action, &weights[..m], &mut rows);
            for (i, row) in rows.iter().enumerate().take(m) {
                let target = b.row(i);
                (0..target.len()).zip(row).for_each(|(j, &value)| target.set(j, value));
            }
        });
    }
}

/// Multiplies `rows` by the lower triangle `weights`, or solves with it; then its off-diagonal entries are negated.
#[inline(always)]
fn substitute<S: Simd, T: Field>(simd: S, action: Action, weights: &[[T; LEAF]], rows: &mut [[T; BATCH]; LEAF]) {
    for turn in 0..weights.len() {
        let i = if action == Action::Solve { turn } else { weights.len() - 1 - turn };
        let diagonal = weights[i][i];
        if action == Action::Multiply && !diagonal.is_one() {
            rows[i].iter_mut().for_each(|value| *value *= diagonal);
        }
        for lane in (0..BATCH).step_by(Lanes::<S, T>::LEN) {
            // SAFETY: a row is a whole number of registers.
            unsafe {
                let mut sum = Lanes::load(simd, rows[i].as_ptr().add(lane));
                for (row, &weight) in rows[..i].iter().zip(&weights[i]) {
                    sum = Lanes::load(simd, row.as_ptr().add(lane)).mul_add(Lanes::splat(simd, weight), sum);
                }
                sum.store(rows[i].as_mut_ptr().add(lane));
            }
        }
        if action == Action::Solve && !diagonal.is_one() {
            rows[i].iter_mut().for_each(|value| *value = value.over(diagonal));
        }
    }
}
