//! Matrices that are packed for [`Tiles`], and their product with a matrix that exists only as two lists of offsets,
//! so that a convolution never copies its overlapping patches.

use std::ops::Range;
use std::slice;

use super::partition::block;
use super::tile::{Activation, Addend, Columns, PanelView, Tiles, lanes};
use super::{Dense, Matrix, Real, Vector};
use crate::error::Result;
use crate::runtime;
use crate::simd::{dispatch, prefetch};

/// How many rows of the right factor are multiplied at once.
pub const DEPTH: usize = 256;

/// What [`Panels::multiply`] adds its product to.
#[derive(Clone, Copy)]
pub enum Start<'a, T> {
    /// Zeros.
    Zeros,
    /// What the panels hold.
    Own,
    /// This row, in each row.
    Bias(&'a [T]),
}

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

/// A matrix cut in panels of columns whose rows are one cache line each.
pub struct Panels<T> {
    /// A column for each row of each panel.
    lines: Dense<T>,
    /// The lines of a panel. An odd number spreads the panels over the cache.
    height: usize,
    columns: usize,
}

// SAFETY: once it is made, it is written only through `&mut self`.
unsafe impl<T: Sync> Sync for Panels<T> {}

impl<T: Real> Panels<T> {
    /// The columns of a panel.
    pub const WIDTH: usize = PanelView::<T>::WIDTH;

    /// A matrix that holds anything.
    pub fn unfilled(rows: usize, columns: usize) -> Result<Self> {
        let height = rows | 1;
        Ok(Self {
            lines: Dense::unfilled(Self::WIDTH, height.saturating_mul(columns.div_ceil(Self::WIDTH)))?,
            height,
            columns,
        })
    }

    /// All of `source`, which is not empty, packed on several threads.
    pub fn of(source: Matrix<'_, T>) -> Result<Self> {
        let packed = Self::unfilled(source.rows(), source.columns())?;
        // A piece follows the source's memory.
        let [height, width] = if source.column_step() == 1 { [32, 16 * Self::WIDTH] } else { [2 * DEPTH, Self::WIDTH] };
        let (down, across) = (source.rows().div_ceil(height), source.columns().div_ceil(width));
        let work = |pieces: Range<usize>| {
            for piece in pieces {
                let rows = block(piece % down, height, source.rows());
                let columns = block(piece / down, width, source.columns());
                // SAFETY: nothing else has this piece of the new panels.
                unsafe { packed.load_at([rows.start, columns.start], source.block(rows, columns)) };
            }
        };
        let cost = source.rows() * source.columns() / (down * across) * size_of::<T>() / 2;
        // SAFETY: an item writes only its own piece.
        unsafe { runtime::split_shared(down * across, cost, work) };
        Ok(packed)
    }

    /// The elements from `row` and `column` on, where a panel starts.
    #[inline(always)]
    pub(super) fn panel_view(&self, row: usize, column: usize) -> PanelView<T> {
        let first = self.lines.view().address(0, column / Self::WIDTH * self.height + row);
        PanelView { first, row_step: Self::WIDTH as isize, panel_step: (self.height * Self::WIDTH) as isize }
    }

    /// The rest of the panel that has `column`, from that column of its first row on.
    #[inline(always)]
    pub fn panel(&self, column: usize) -> &[T] {
        assert!(column < self.columns);
        // SAFETY: a part of the lines, which are written only through `&mut self`.
        unsafe { slice::from_raw_parts(self.panel_view(0, 0).address(0, column), self.panel_len(column)) }
    }

    /// [`panel`](Self::panel), to be written.
    #[inline(always)]
    pub fn panel_mut(&mut self, column: usize) -> &mut [T] {
        assert!(column < self.columns);
        // SAFETY: a part of the lines, which are borrowed uniquely.
        unsafe { slice::from_raw_parts_mut(self.panel_view(0, 0).address(0, column), self.panel_len(column)) }
    }

    #[inline(always)]
    fn panel_len(&self, column: usize) -> usize {
        self.height * Self::WIDTH - column % Self::WIDTH
    }

    /// With the corner of `matrix` at `top` and `left`: its part in each panel but the first `skipped`, beside the
    /// whole lines that it has there.
    fn parts<'a>(
        &self,
        [top, left]: [usize; 2],
        matrix: Matrix<'a, T>,
        skipped: usize,
    ) -> impl Iterator<Item = (Matrix<'a, T>, Matrix<'_, T>)> {
        assert!(top + matrix.rows() <= self.height && left + matrix.columns() <= self.columns);
        (skipped..matrix.columns().div_ceil(Self::WIDTH)).map(move |panel| {
            let first = (left / Self::WIDTH + panel) * self.height + top;
            let lines = self.lines.view().t().row_range(first..first + matrix.rows());
            (matrix.column_range(block(panel, Self::WIDTH, matrix.columns())), lines)
        })
    }

    /// Sets the rows from `first` on to `source`. The rest of its last panel gets zeros, which are quick to multiply.
    pub fn load(&mut self, first: usize, source: Matrix<'_, T>) {
        // SAFETY: the panels are borrowed uniquely.
        unsafe { self.load_at([first, 0], source) }
    }

    /// [`load`](Self::load) at a `corner` where a panel starts.
    ///
    /// # Safety
    /// Nothing else uses those lines meanwhile.
    unsafe fn load_at(&self, corner: [usize; 2], source: Matrix<'_, T>) {
        let whole = if source.column_step() == 1 { source.columns() / Self::WIDTH } else { 0 };
        let (parts, target) = (self.parts(corner, source, whole), self.panel_view(corner[0], corner[1]));
        // SAFETY: `parts` has checked that the source fits.
        unsafe { copy_lines(source.panel_view(), target, source.rows(), whole) };
        for (part, lines) in parts {
            if part.columns() < Self::WIDTH {
                // SAFETY: the lines of a panel are adjacent.
                unsafe { lines.address(0, 0).write_bytes(0, lines.rows() * Self::WIDTH) };
            }
            lines.column_range(0..part.columns()).copy_from(part);
        }
    }

    /// Sets `target` to the rows from `first` on.
    pub fn store(&self, first: usize, target: Matrix<'_, T>) {
        let whole = if target.column_step() == 1 { target.columns() / Self::WIDTH } else { 0 };
        let parts = self.parts([first, 0], target, whole);
        // SAFETY: `parts` has checked that the target fits.
        unsafe { copy_lines(self.panel_view(first, 0), target.panel_view(), target.rows(), whole) };
        parts.for_each(|(part, lines)| part.copy_from(lines.column_range(0..part.columns())));
    }

    /// Sets the first rows to the matrix whose row `i` is `source` moved by `offsets[i]`.
    ///
    /// # Safety
    /// Those are valid elements.
    pub unsafe fn gather(&mut self, source: Vector<'_, T>, offsets: &[isize]) {
        assert!(offsets.len() <= self.height && source.len() <= self.columns);
        let step = offsets.get(1).map_or(0, |second| second - offsets[0]);
        if offsets.windows(2).all(|pair| pair[1] - pair[0] == step) {
            let (corner, shape) = (source.address(0).wrapping_offset(offsets[0]), [offsets.len(), source.len()]);
            // SAFETY: the same elements.
            return self.load(0, unsafe { Matrix::new(corner, shape, [step, source.step()]) });
        }
        for column in (0..source.len()).step_by(Self::WIDTH) {
            let (count, lines) = (Self::WIDTH.min(source.len() - column), self.panel_view(0, column));
            for (row, &offset) in offsets.iter().enumerate() {
                let (from, to) = (source.address(column).wrapping_offset(offset), lines.address(row, 0));
                // SAFETY: elements that the caller vouches for, and a line of the panels.
                unsafe {
                    let copy = |lane: usize| to.add(lane).write(from.offset(lane as isize * source.step()).read());
                    if count < Self::WIDTH {
                        to.write_bytes(0, Self::WIDTH);
                        (0..count).for_each(copy);
                    } else if source.step() == 1 {
                        to.copy_from_nonoverlapping(from, Self::WIDTH);
                    } else {
                        (0..Self::WIDTH).for_each(copy);
                    }
                }
            }
        }
    }

    /// Sets the first `width` columns of the rows from `top` on to `start` plus `a` times the rows of `b` from
    /// `b_top` on. `a` is not empty.
    pub fn multiply(
        &mut self,
        a: Indexed<'_, T>,
        b: &Self,
        [top, b_top]: [usize; 2],
        width: usize,
        start: Start<'_, T>,
    ) {
        let last = a.values.len().checked_sub(a.columns.iter().max().expect("an offset").saturating_add(1));
        // An offset beyond the last sets the sign bit of one of the two. Unlike a maximum, this is vectorised.
        let beyond = |last: usize| a.rows.iter().fold(0, |bits, &row| bits | row | last.wrapping_sub(row));
        assert!(last.is_some_and(|last| beyond(last) as isize >= 0));
        assert!(
            top + a.rows.len() <= self.height
                && b_top + a.columns.len() <= b.height
                && width <= b.columns.min(self.columns)
        );
        let c = self.panel_view(top, 0);
        let addend = match start {
            Start::Zeros => Addend::None,
            Start::Own => Addend::Matrix(c),
            Start::Bias(bias) => {
                let first = bias[..width].as_ptr().cast_mut();
                Addend::Matrix(PanelView { first, row_step: 0, panel_step: Self::WIDTH as isize })
            }
        };
        // Panels are whole, and a whole register is quicker to store than a part of one.
        let width = match start {
            Start::Bias(bias) => width.next_multiple_of(lanes::<T>()).min(bias.len()),
            _ => width.next_multiple_of(lanes::<T>()),
        };
        let tiles = Tiles {
            a: a.values.as_ptr(),
            rows: a.rows,
            columns: Columns::Listed(a.columns),
            streams: false,
            b: b.panel_view(b_top, 0),
            c,
            width,
            alpha: T::one(),
            addend,
            activation: Activation::Identity,
        };
        // SAFETY: the offsets and the sizes were checked above, and every line of a panel is whole.
        unsafe { tiles.run() };
    }
}

impl<T: Real> Matrix<'_, T> {
    /// The same elements, provided that the rows have unit step.
    pub(super) fn panel_view(self) -> PanelView<T> {
        PanelView { first: self.address(0, 0), row_step: self.row_step(), panel_step: PanelView::<T>::WIDTH as isize }
    }
}

/// # Safety
/// Both have that many rows and whole panels, and they do not overlap.
unsafe fn copy_lines<T>(from: PanelView<T>, to: PanelView<T>, rows: usize, panels: usize) {
    let width = PanelView::<T>::WIDTH;
    dispatch!(_simd => {
        // The rows of a factor are short runs far apart, which no prefetcher foresees.
        let ahead = (64 / panels.max(1)).max(2);
        for row in 0..if panels > 0 { rows } else { 0 } {
            for column in (0..panels).map(|panel| panel * width) {
                prefetch(from.address(row + ahead, column));
                // SAFETY: a line of each.
                unsafe { to.address(row, column).copy_from_nonoverlapping(from.address(row, column), width) };
            }
        }
    });
}
