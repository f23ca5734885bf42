//! The product of a matrix that exists only as two lists of offsets with one that is packed.
//!
//! The left factor is read an element at a time, wherever it lies, so a convolution never copies its overlapping
//! patches. Each sum runs in the order of the inner axis.

use std::ops::Range;

use super::lanes::Lanes;
use super::view::block;
use super::{Dense, Matrix, Real};
use crate::error::Result;
use crate::simd::{Simd, dispatch};

/// How many rows of a strip are multiplied at once. They stay in the first-level cache.
const DEPTH: usize = 256;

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
    rows: usize,
    columns: usize,
}

// SAFETY: it is written only through `&mut self`.
unsafe impl<T: Sync> Sync for Strips<T> {}

impl<T: Real> Strips<T> {
    const WIDTH: usize = 64 / size_of::<T>();

    /// A matrix of zeros.
    pub fn zeros(rows: usize, columns: usize) -> Result<Self> {
        Ok(Self {
            lines: Dense::zeros(Self::WIDTH, rows.saturating_mul(columns.div_ceil(Self::WIDTH)))?,
            rows,
            columns,
        })
    }

    /// The columns of each strip, and its elements.
    fn strips(&self) -> impl Iterator<Item = (Range<usize>, Matrix<'_, T>)> {
        (0..self.columns.div_ceil(Self::WIDTH)).map(|index| {
            let columns = block(index, Self::WIDTH, self.columns);
            (columns.clone(), self.lines.view().t().block(index * self.rows..(index + 1) * self.rows, 0..columns.len()))
        })
    }

    /// Sets the rows from `first` on to `source`.
    pub fn load(&mut self, first: usize, source: Matrix<'_, T>) {
        for (columns, strip) in self.strips() {
            strip.row_range(first..first + source.rows()).copy_from(source.column_range(columns));
        }
    }

    /// Sets `target` to the rows from `first` on.
    pub fn store(&self, first: usize, target: Matrix<'_, T>) {
        for (columns, strip) in self.strips() {
            target.column_range(columns).copy_from(strip.row_range(first..first + target.rows()));
        }
    }

    /// Sets the first rows to `a` times the first rows of `b`, or adds that to them if `add` holds. `a` is not empty.
    pub fn multiply(&mut self, a: Indexed<'_, T>, b: &Self, add: bool) {
        let farthest = |offsets: &[usize]| offsets.iter().copied().max().expect("an offset");
        assert!(farthest(a.rows).saturating_add(farthest(a.columns)) < a.values.len());
        assert!(a.rows.len() <= self.rows && a.columns.len() <= b.rows && b.columns == self.columns);
        let depth = a.columns.len().div_ceil(a.columns.len().div_ceil(DEPTH));
        for (slab, columns) in a.columns.chunks(depth).enumerate() {
            for ((live, b), (_, c)) in b.strips().zip(self.strips()) {
                let (a, b, c, add) =
                    (Indexed { columns, ..a }, b.address(slab * depth, 0), c.address(0, 0), add || slab > 0);
                // SAFETY: the offsets and the rows were checked above, and every line of a strip is whole.
                dispatch!(simd => unsafe { strip(simd, a, b, c, live.len(), add) });
            }
        }
    }
}

/// One strip, of which `live` columns count, in the tiles that suit the registers that those take.
///
/// # Safety
/// Every element of `a` is in its slice. `b` has a line for each of its columns, and `c` one for each of its rows.
#[inline(always)]
unsafe fn strip<S: Simd, T: Real>(simd: S, a: Indexed<'_, T>, b: *const T, c: *mut T, live: usize, add: bool) {
    let registers = Strips::<T>::WIDTH / Lanes::<S, T>::LEN;
    // SAFETY: as the caller promises; no tile is wider than a line.
    unsafe {
        match live.div_ceil(Lanes::<S, T>::LEN).min(registers) {
            3.. => tiles::<S, T, 3, 4>(simd, a, b, c, add),
            2 => tiles::<S, T, 6, 2>(simd, a, b, c, add),
            _ => tiles::<S, T, 8, 1>(simd, a, b, c, add),
        }
    }
}

/// # Safety
/// As for [`strip`], and `REGISTERS` fit in a line.
#[inline(always)]
unsafe fn tiles<S: Simd, T: Real, const ROWS: usize, const REGISTERS: usize>(
    simd: S,
    a: Indexed<'_, T>,
    b: *const T,
    c: *mut T,
    add: bool,
) {
    let (width, len, zero) = (Strips::<T>::WIDTH, Lanes::<S, T>::LEN, Lanes::splat(simd, T::zero()));
    // SAFETY: as the caller promises.
    unsafe {
        for (tile, rows) in a.rows.chunks(ROWS).enumerate() {
            // A last tile that is too short repeats its first row.
            let mut starts = [a.values.as_ptr().add(rows[0]); ROWS];
            starts.iter_mut().zip(rows).for_each(|(start, &row)| *start = a.values.as_ptr().add(row));
            let (mut sums, mut line) = ([[zero; REGISTERS]; ROWS], b);
            for &column in a.columns {
                let mut factors = [zero; REGISTERS];
                for (register, factor) in factors.iter_mut().enumerate() {
                    *factor = Lanes::load(simd, line.add(register * len));
                }
                for row in 0..ROWS {
                    let value = Lanes::splat(simd, starts[row].add(column).read());
                    for register in 0..REGISTERS {
                        sums[row][register] = value.mul_add(factors[register], sums[row][register]);
                    }
                }
                line = line.add(width);
            }
            for (row, sums) in sums.into_iter().enumerate().filter(|&(row, _)| row < rows.len()) {
                for (register, sum) in sums.into_iter().enumerate() {
                    let place = c.add((tile * ROWS + row) * width + register * len);
                    if add { sum.plus(Lanes::load(simd, place)) } else { sum }.store(place);
                }
            }
        }
    }
}
