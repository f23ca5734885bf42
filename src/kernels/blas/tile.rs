//! The micro-kernel of real matrix products: a tile of sums in registers.
//!
//! The left factor is read an element at a time, wherever it lies, and the right factor a register at a time. Each sum
//! runs in the order of the inner axis, so its bits do not depend on the tile that it falls in.

use super::lanes::Lanes;
#[cfg(target_arch = "x86_64")]
use super::x86;
use super::{Matrix, Real};
use crate::simd::{Simd, dispatch};

/// The size of a cache line, and of the widest register.
pub const LINE_BYTES: usize = 64;
/// The rows of a whole tile.
pub const TILE_ROWS: usize = 6;

/// A matrix whose rows are cut in runs of [`LINE_BYTES`]. The runs of the same columns form a *panel*.
#[derive(Clone, Copy)]
pub struct PanelView<T> {
    /// The element in row 0 and column 0.
    pub first: *mut T,
    /// From one row to the next.
    pub row_step: isize,
    /// From one panel to the next.
    pub panel_step: isize,
}

impl<T> PanelView<T> {
    /// The columns of a panel.
    pub const WIDTH: usize = LINE_BYTES / size_of::<T>();

    /// Where an element is or would be.
    #[inline(always)]
    pub fn address(&self, row: usize, column: usize) -> *mut T {
        let (panel, lane) = ((column / Self::WIDTH) as isize, column % Self::WIDTH);
        self.first.wrapping_offset(row as isize * self.row_step + panel * self.panel_step).wrapping_add(lane)
    }

    /// The part from an element on. That starts a panel, or the part ends within its panel.
    #[inline(always)]
    pub fn from(&self, row: usize, column: usize) -> Self {
        Self { first: self.address(row, column), row_step: self.row_step, panel_step: self.panel_step }
    }
}

/// How many values a register holds at the level in use.
pub fn lanes<T: Real>() -> usize {
    fn of<S: Simd, T: Real>(_: S) -> usize {
        Lanes::<S, T>::LEN
    }
    dispatch!(simd => of::<_, T>(simd))
}

/// The offsets of the left factor's columns.
#[derive(Clone, Copy)]
pub enum Columns<'a> {
    /// This many, from 0 on.
    Adjacent(usize),
    /// Any.
    Listed(&'a [usize]),
}

impl Columns<'_> {
    #[inline(always)]
    fn len(self) -> usize {
        match self {
            Self::Adjacent(count) => count,
            Self::Listed(offsets) => offsets.len(),
        }
    }

    #[inline(always)]
    fn get(self, index: usize) -> usize {
        if let Self::Listed(offsets) = self { offsets[index] } else { index }
    }
}

/// What is added to the product while it is in registers.
#[derive(Clone, Copy)]
pub enum Addend<T> {
    /// Nothing.
    None,
    /// A matrix: the result itself, a residual, or with a row step of 0 a bias for each column.
    Matrix(PanelView<T>),
    /// A bias for each row: the first, and the step to the next.
    Column(*const T, isize),
}

/// What becomes of each result before it is stored. A NaN stays one.
#[derive(Clone, Copy)]
pub enum Activation<T> {
    /// Nothing.
    Identity,
    /// It is raised to this if it is less.
    Rectifier(T),
}

impl<T: Real> Activation<T> {
    /// Applies it to results that did not come from tiles.
    pub(super) fn apply(self, results: Matrix<'_, T>) {
        if let Self::Rectifier(floor) = self {
            let results = results.t_if(!results.prefers_columns());
            (0..results.columns()).for_each(|j| results.column(j).update(|x| if floor > x { floor } else { x }));
        }
    }
}

/// `c = activation(alpha a b + addend)`.
pub struct Tiles<'a, T> {
    /// Element `(i, k)` of the left factor is at `a + rows[i] + columns[k]`. The sum may wrap.
    pub a: *const T,
    /// The offset of each row.
    pub rows: &'a [usize],
    /// The offset of each column.
    pub columns: Columns<'a>,
    /// Whether evenly spaced rows follow these, and are likely to be far from the core.
    #[cfg_attr(not(target_arch = "x86_64"), expect(dead_code, reason = "only the x86 kernels fetch ahead"))]
    pub streams: bool,
    /// The right factor.
    pub b: PanelView<T>,
    /// The result.
    pub c: PanelView<T>,
    /// The columns of `b` and `c`.
    pub width: usize,
    /// The factor of the product.
    pub alpha: T,
    /// What is added to it.
    pub addend: Addend<T>,
    /// What is applied to the sum.
    pub activation: Activation<T>,
}

impl<T: Real> Tiles<'_, T> {
    /// Computes the product.
    ///
    /// # Safety
    /// The matrices are valid memory, `b` up to the next multiple of [`lanes`] columns.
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
                    7.. if narrow => self.tiles::<S, 8, 1>(simd, row, 0, 1),
                    1 | 2 => self.across::<S, 2>(simd, row),
                    3 | 4 | 7 | 8 => self.across::<S, 4>(simd, row),
                    _ => self.across::<S, TILE_ROWS>(simd, row),
                }
            };
        }
    }

    /// Computes `ROWS` rows, and gives that number. CPUs with the widest registers have twice as many of them.
    #[inline(always)]
    unsafe fn across<S: Simd, const ROWS: usize>(&self, simd: S, row: usize) -> usize {
        let len = Lanes::<S, T>::LEN;
        let (many, mut column) = (len == PanelView::<T>::WIDTH || cfg!(target_arch = "aarch64"), 0);
        while column < self.width {
            let (registers, count) = match ((self.width - column).div_ceil(len), if many { 4 } else { 2 }) {
                (5 | 6, _) if len == PanelView::<T>::WIDTH => (3, 1),
                (left @ 7.., _) if len == PanelView::<T>::WIDTH => (4, (left - 3) / 4),
                (left, most) if left >= most => (most, left / most),
                (left, _) => (left, 1),
            };
            // SAFETY: as for `run`.
            unsafe {
                match registers {
                    4 if many => self.tiles::<S, ROWS, 4>(simd, row, column, count),
                    3 if many => self.tiles::<S, ROWS, 3>(simd, row, column, count),
                    2 => self.tiles::<S, ROWS, 2>(simd, row, column, count),
                    _ => self.tiles::<S, ROWS, 1>(simd, row, column, count),
                }
            };
            column += count * registers * len;
        }
        ROWS
    }

    /// Computes `count` tiles side by side, from the corner at `top` and `left` on, and gives `ROWS`. Each shape of
    /// tile is a function of its own, so that no value of its caller competes for registers.
    #[inline(never)]
    unsafe fn tiles<S: Simd, const ROWS: usize, const REGISTERS: usize>(
        &self,
        simd: S,
        top: usize,
        left: usize,
        count: usize,
    ) -> usize {
        simd.vectorize(
            #[inline(always)]
            move || {
                // A tile with too few rows repeats its last.
                let (mut starts, rows) = ([self.a; ROWS], &self.rows[top..]);
                for (row, start) in starts.iter_mut().enumerate() {
                    *start = self.a.wrapping_add(rows[row.min(rows.len() - 1)]);
                }
                for left in (0..count).map(|tile| left + tile * REGISTERS * Lanes::<S, T>::LEN) {
                    // SAFETY: as for `run`.
                    unsafe { self.finish(simd, top, left, self.sums::<S, ROWS, REGISTERS>(simd, starts, left)) };
                }
            },
        );
        ROWS
    }

    #[inline(always)]
    unsafe fn sums<S: Simd, const ROWS: usize, const REGISTERS: usize>(
        &self,
        simd: S,
        starts: [*const T; ROWS],
        left: usize,
    ) -> [[Lanes<S, T>; REGISTERS]; ROWS] {
        let (len, zero) = (Lanes::<S, T>::LEN, Lanes::splat(simd, T::zero()));
        let (mut b, mut sums) = (self.b.from(0, left), [[zero; REGISTERS]; ROWS]);
        #[cfg(target_arch = "x86_64")]
        if size_of::<T>() * len >= 32 && ROWS <= TILE_ROWS {
            // Each tile asks for one half of the next tile's rows.
            let next = if self.streams { starts[1].addr().wrapping_sub(starts[0].addr()) } else { 0 };
            let half = ROWS + left / (REGISTERS * len) % 2 * (TILE_ROWS / 2);
            let ahead = (starts[0].wrapping_byte_add(next.wrapping_mul(half)), next);
            let starts = std::array::from_fn(|row| starts[row % ROWS]);
            // SAFETY: as for `run`.
            return unsafe { x86::sums(simd, x86::Operands { starts, columns: self.columns, b, ahead }) };
        }
        for index in 0..self.columns.len() {
            let (column, mut factors) = (self.columns.get(index), [zero; REGISTERS]);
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
        sums
    }

    /// The epilogue: scales the sums, adds the addend, applies the activation and stores them.
    #[inline(always)]
    unsafe fn finish<S: Simd, const ROWS: usize, const REGISTERS: usize>(
        &self,
        simd: S,
        top: usize,
        left: usize,
        sums: [[Lanes<S, T>; REGISTERS]; ROWS],
    ) {
        let (len, zero) = (Lanes::<S, T>::LEN, Lanes::splat(simd, T::zero()));
        let is_whole = top + ROWS <= self.rows.len() && left + REGISTERS * len <= self.width;
        if !is_whole || !matches!(self.activation, Activation::Identity) {
            // A copy, so that the sums of the other tiles never leave their registers.
            let mut copy = [[zero; REGISTERS]; ROWS];
            for (row, register) in (0..ROWS * REGISTERS).map(|index| (index / REGISTERS, index % REGISTERS)) {
                copy[row][register] = sums[row][register];
            }
            // SAFETY: as for `run`.
            return unsafe { self.finish_any(simd, [top, left], copy.as_flattened(), REGISTERS) };
        }
        let (alpha, c) = (Lanes::splat(simd, self.alpha), self.c.from(top, left));
        macro_rules! store {
            (|$row:ident, $column:ident| $addend:expr) => {
                for $row in 0..ROWS {
                    for register in 0..REGISTERS {
                        let $column = register * len;
                        // SAFETY: a register of the addend and of `c`.
                        unsafe { sums[$row][register].mul_add(alpha, $addend).store(c.address($row, $column)) };
                    }
                }
            };
        }
        match self.addend {
            Addend::None => store!(|row, column| zero),
            Addend::Matrix(lines) => {
                let lines = lines.from(top, left);
                store!(|row, column| Lanes::load(simd, lines.address(row, column)));
            }
            Addend::Column(first, step) => {
                store!(|row, column| Lanes::splat(simd, first.offset((top + row) as isize * step).read()));
            }
        }
    }

    /// [`finish`](Self::finish) for a tile at an edge or with an activation. A row has this many `registers`.
    #[inline(never)]
    unsafe fn finish_any<S: Simd>(&self, simd: S, [top, left]: [usize; 2], sums: &[Lanes<S, T>], registers: usize) {
        simd.vectorize(
            #[inline(always)]
            || {
                let (len, alpha) = (Lanes::<S, T>::LEN, Lanes::splat(simd, self.alpha));
                for (row, sums) in (top..self.rows.len()).zip(sums.chunks(registers)) {
                    for (column, sum) in (left..self.width).step_by(len).zip(sums) {
                        let count = self.width - column;
                        // SAFETY: that many elements of the addend and of `c`, or a register if that has fewer.
                        unsafe {
                            let addend = match self.addend {
                                Addend::None => Lanes::splat(simd, T::zero()),
                                Addend::Matrix(lines) => Lanes::load_first(simd, lines.address(row, column), count),
                                Addend::Column(first, step) => {
                                    Lanes::splat(simd, first.offset(row as isize * step).read())
                                }
                            };
                            let result = match self.activation {
                                Activation::Identity => sum.mul_add(alpha, addend),
                                Activation::Rectifier(floor) => {
                                    Lanes::splat(simd, floor).larger(sum.mul_add(alpha, addend))
                                }
                            };
                            result.store_first(self.c.address(row, column), count);
                        }
                    }
                }
            },
        );
    }
}
