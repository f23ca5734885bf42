//! Matrices that are packed for [`Tiles`], and their product with a matrix that exists only as two lists of offsets,
//! so that a convolution never copies its overlapping patches.

use std::ops::Range;

use super::cut::{Cut, block};
use super::tile::{Lines, Tiles};
use super::{Dense, Matrix, Real};
use crate::error::Result;
use crate::simd::dispatch;

/// How many rows of the right factor are multiplied at once.
pub const DEPTH: usize = 256;
/// How many bytes of each of those rows are. Together they stay in the second-level cache.
pub const WIDTH_BYTES: usize = 1024;

/// The matrix whose element `(i, k)` is `values[rows[i] + columns[k]]`.
#[derive(Clone, Copy)]
pub struct Indexed<'a, T> {
    /// What the offsets count in.
    pub values: &'a [T],
    /// The offset of each row.
    pub rows: &'a [usize],
    /// The offset of each column.
    pub columns: &'a [usize],
}

/// A matrix cut in strips of columns whose rows are one cache line each.
pub struct Strips<T> {
    /// A column for each row of each strip.
    lines: Dense<T>,
    /// The lines of a strip. An odd number spreads the strips over the cache.
    height: usize,
    columns: usize,
}

// SAFETY: it is written only through `&mut self`.
unsafe impl<T: Sync> Sync for Strips<T> {}

impl<T: Real> Strips<T> {
    const WIDTH: usize = Lines::<T>::WIDTH;

    /// A matrix that holds anything.
    pub fn unfilled(rows: usize, columns: usize) -> Result<Self> {
        let height = rows | 1;
        Ok(Self {
            lines: Dense::unfilled(Self::WIDTH, height.saturating_mul(columns.div_ceil(Self::WIDTH)))?,
            height,
            columns,
        })
    }

    /// The elements from `row` and `column` on, where a strip starts.
    pub(super) fn lines(&self, row: usize, column: usize) -> Lines<T> {
        let first = self.lines.view().address(0, column / Self::WIDTH * self.height + row);
        Lines { first, row_step: Self::WIDTH as isize, strip_step: (self.height * Self::WIDTH) as isize }
    }

    /// The part of `matrix` that falls in each strip from `first` on, beside the whole lines that `rows` have there.
    fn parts<'a>(
        &self,
        rows: Range<usize>,
        matrix: Matrix<'a, T>,
        first: usize,
    ) -> impl Iterator<Item = (Matrix<'a, T>, Matrix<'_, T>)> {
        assert!(rows.end <= self.height && matrix.columns() <= self.columns);
        (first..matrix.columns().div_ceil(Self::WIDTH)).map(move |strip| {
            let lines =
                self.lines.view().t().row_range(strip * self.height + rows.start..strip * self.height + rows.end);
            (matrix.column_range(block(strip, Self::WIDTH, matrix.columns())), lines)
        })
    }

    /// Sets the rows from `first` on to `source`. The rest of its last strip gets zeros, which are quick to multiply.
    pub fn load(&mut self, first: usize, source: Matrix<'_, T>) {
        let whole = if source.column_step() == 1 { source.columns() / Self::WIDTH } else { 0 };
        let (parts, target) = (self.parts(first..first + source.rows(), source, whole), self.lines(first, 0));
        // SAFETY: `parts` has checked that the source fits.
        unsafe { copy_lines(source.lines(), target, source.rows(), whole) };
        for (part, lines) in parts {
            if part.columns() < Self::WIDTH {
                // SAFETY: the lines of a strip are adjacent.
                unsafe { lines.address(0, 0).write_bytes(0, lines.rows() * Self::WIDTH) };
            }
            lines.column_range(0..part.columns()).copy_from(part);
        }
    }

    /// Sets `target` to the rows from `first` on.
    pub fn store(&self, first: usize, target: Matrix<'_, T>) {
        let whole = if target.column_step() == 1 { target.columns() / Self::WIDTH } else { 0 };
        let parts = self.parts(first..first + target.rows(), target, whole);
        // SAFETY: `parts` has checked that the target fits.
        unsafe { copy_lines(self.lines(first, 0), target.lines(), target.rows(), whole) };
        parts.for_each(|(part, lines)| part.copy_from(lines.column_range(0..part.columns())));
    }

    /// Sets the first rows to `a` times the first rows of `b`, or adds that to them if `add` holds. `a` is not empty.
    pub fn multiply(&mut self, a: Indexed<'_, T>, b: &Self, add: bool) {
        let farthest = |offsets: &[usize]| offsets.iter().copied().max().expect("an offset");
        assert!(farthest(a.rows).saturating_add(farthest(a.columns)) < a.values.len());
        assert!(a.rows.len() <= self.height && a.columns.len() <= b.height && b.columns == self.columns);
        let (depth, widest) = (Cut::new(a.columns.len(), DEPTH).size, WIDTH_BYTES / size_of::<T>());
        for left in (0..self.columns).step_by(widest) {
            for (slab, columns) in a.columns.chunks(depth).enumerate() {
                let tiles = Tiles {
                    a: a.values.as_ptr(),
                    rows: a.rows,
                    columns,
                    b: b.lines(slab * depth, left),
                    c: self.lines(0, left),
                    width: widest.min(self.columns - left),
                    alpha: T::one(),
                    add: add || slab > 0,
                };
                // SAFETY: the offsets and the rows were checked above, and every line of a strip is whole.
                unsafe { tiles.run() };
            }
        }
    }
}

impl<T: Real> Matrix<'_, T> {
    /// The same elements, provided that the rows have unit step.
    pub(super) fn lines(self) -> Lines<T> {
        Lines { first: self.address(0, 0), row_step: self.row_step(), strip_step: Lines::<T>::WIDTH as isize }
    }
}

/// # Safety
/// Both have that many rows and whole strips, and they do not overlap.
unsafe fn copy_lines<T>(from: Lines<T>, to: Lines<T>, rows: usize, strips: usize) {
    let width = Lines::<T>::WIDTH;
    dispatch!(_simd => {
        for row in 0..if strips > 0 { rows } else { 0 } {
            for column in (0..strips).map(|strip| strip * width) {
                // SAFETY: a line of each.
                unsafe { to.address(row, column).copy_from_nonoverlapping(from.address(row, column), width) };
            }
        }
    });
}
