//! The innermost loop of real matrix products: a tile of sums in registers.
//!
//! The left factor is read an element at a time, wherever it lies, and the right factor a register at a time. Each sum
//! runs in the order of the inner axis, so its bits do not depend on the tile that it falls in.

use super::Real;
use super::lanes::Lanes;
use crate::simd::{Simd, dispatch};

/// The size of a cache line, and of the widest register.
pub const LINE_BYTES: usize = 64;

/// A matrix whose rows are cut in runs of [`LINE_BYTES`]. The runs of the same columns form a *strip*.
#[derive(Clone, Copy)]
pub struct Lines<T> {
    /// The element in row 0 and column 0.
    pub first: *mut T,
    /// From one row to the next.
    pub row_step: isize,
    /// From one strip to the next.
    pub strip_step: isize,
}

impl<T> Lines<T> {
    /// The columns of a strip.
    pub const WIDTH: usize = LINE_BYTES / size_of::<T>();

    /// Where an element is or would be.
    #[inline(always)]
    pub fn address(&self, row: usize, column: usize) -> *mut T {
        let (strip, lane) = ((column / Self::WIDTH) as isize, column % Self::WIDTH);
        self.first.wrapping_offset(row as isize * self.row_step + strip * self.strip_step).wrapping_add(lane)
    }
}

/// How many values a register holds at the level in use.
pub fn lanes<T: Real>() -> usize {
    fn of<S: Simd, T: Real>(_: S) -> usize {
        Lanes::<S, T>::LEN
    }
    dispatch!(simd => of::<_, T>(simd))
}

/// `c = alpha a b`, or `c += alpha a b` if `add` holds.
pub struct Tiles<'a, T> {
    /// Element `(i, k)` of the left factor is at `a + rows[i] + columns[k]`. The sum may wrap.
    pub a: *const T,
    /// The offset of each row.
    pub rows: &'a [usize],
    /// The offset of each column.
    pub columns: &'a [usize],
    /// The right factor.
    pub b: Lines<T>,
    /// The result.
    pub c: Lines<T>,
    /// The columns of `b` and `c`.
    pub width: usize,
    /// The factor of the product.
    pub alpha: T,
    /// Whether `c` is read.
    pub add: bool,
}

impl<T: Real> Tiles<'_, T> {
    /// Computes the product.
    ///
    /// # Safety
    /// The three matrices are valid memory, `b` and `c` up to the next multiple of [`lanes`] columns.
    #[inline(never)]
    pub unsafe fn run(&self) {
        // SAFETY: as the caller promises.
        dispatch!(simd => unsafe { self.all(simd) });
    }

    /// A few rows of `a` stay in the first-level cache while all of `b` goes by.
    #[inline(always)]
    unsafe fn all<S: Simd>(&self, simd: S) {
        let (mut row, narrow) = (0, self.width <= Lanes::<S, T>::LEN);
        while row < self.rows.len() {
            // SAFETY: as for `run`.
            row += unsafe {
                match self.rows.len() - row {
                    7.. if narrow => self.tile::<S, 8, 1>(simd, row, 0),
                    1 | 2 => self.across::<S, 2>(simd, row),
                    3 | 4 | 7 | 8 => self.across::<S, 4>(simd, row),
                    _ => self.across::<S, 6>(simd, row),
                }
            };
        }
    }

    /// Computes `ROWS` rows, and gives that number. CPUs with the widest registers have twice as many of them.
    #[inline(always)]
    unsafe fn across<S: Simd, const ROWS: usize>(&self, simd: S, row: usize) -> usize {
        let len = Lanes::<S, T>::LEN;
        let (widest, mut column) = (len == Lines::<T>::WIDTH, 0);
        while column < self.width {
            let registers = match (self.width - column).div_ceil(len) {
                5 | 6 if widest => 3,
                left => left.min(if widest { 4 } else { 2 }),
            };
            // SAFETY: as for `run`.
            unsafe {
                match registers {
                    4 if widest => self.tile::<S, ROWS, 4>(simd, row, column),
                    3 if widest => self.tile::<S, ROWS, 3>(simd, row, column),
                    2 => self.tile::<S, ROWS, 2>(simd, row, column),
                    _ => self.tile::<S, ROWS, 1>(simd, row, column),
                }
            };
            column += registers * len;
        }
        ROWS
    }

    /// Computes the tile whose corner is at `top` and `left`, and gives `ROWS`.
    #[inline(always)]
    unsafe fn tile<S: Simd, const ROWS: usize, const REGISTERS: usize>(
        &self,
        simd: S,
        top: usize,
        left: usize,
    ) -> usize {
        let (len, zero, rows) = (Lanes::<S, T>::LEN, Lanes::splat(simd, T::zero()), &self.rows[top..]);
        // A tile with too few rows repeats its last.
        let mut starts = [self.a; ROWS];
        for (row, start) in starts.iter_mut().enumerate() {
            *start = self.a.wrapping_add(rows[row.min(rows.len() - 1)]);
        }
        // Tiles start at a strip, or lie within one.
        let mut b = Lines { first: self.b.address(0, left), ..self.b };
        let mut sums = [[zero; REGISTERS]; ROWS];
        for &column in self.columns {
            let mut factors = [zero; REGISTERS];
            for (register, factor) in factors.iter_mut().enumerate() {
                // SAFETY: a register of `b`.
                *factor = unsafe { Lanes::load(simd, b.address(0, register * len)) };
            }
            for row in 0..ROWS {
                // SAFETY: an element of `a`.
                let value = Lanes::splat(simd, unsafe { starts[row].wrapping_add(column).read() });
                for register in 0..REGISTERS {
                    sums[row][register] = value.mul_add(factors[register], sums[row][register]);
                }
            }
            b.first = b.address(1, 0);
        }
        let (c, alpha, add) =
            (Lines { first: self.c.address(top, left), ..self.c }, Lanes::splat(simd, self.alpha), self.add);
        #[expect(clippy::needless_range_loop, reason = "constant indices keep the sums in registers")]
        for row in 0..ROWS {
            for register in 0..REGISTERS {
                if row < rows.len() {
                    let place = c.address(row, register * len);
                    // SAFETY: a register of `c`.
                    unsafe {
                        sums[row][register]
                            .mul_add(alpha, if add { Lanes::load(simd, place) } else { zero })
                            .store(place)
                    };
                }
            }
        }
        ROWS
    }
}
