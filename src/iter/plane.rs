//! Moving a two-dimensional tile between any strides and dtypes.

use std::slice;

use super::scratch::{CAPACITY, Scratch};
use crate::dtype::DType;
use crate::math::cast::converter;
use crate::simd::transpose::{Lane, with_lane};

/// Where a tile's elements are. Steps are in bytes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Plane {
    pub start: *mut u8,
    pub dtype: DType,
    pub row_step: isize,
    pub column_step: isize,
}

// SAFETY: a plane is only an address; the drivers give threads disjoint tiles to write.
unsafe impl Sync for Plane {}

impl Plane {
    /// Rows of `columns` elements, one after another.
    pub fn packed(start: *mut u8, dtype: DType, columns: usize) -> Self {
        Self { start, dtype, row_step: (columns * dtype.width()) as isize, column_step: dtype.width() as isize }
    }

    pub fn shifted(self, bytes: isize) -> Self {
        Self { start: self.start.wrapping_offset(bytes), ..self }
    }

    pub fn row(self, row: usize) -> *mut u8 {
        self.start.wrapping_offset(row as isize * self.row_step)
    }

    fn at(self, row: usize, column: usize) -> *mut u8 {
        self.row(row).wrapping_offset(column as isize * self.column_step)
    }

    fn flipped(self) -> Self {
        Self { row_step: self.column_step, column_step: self.row_step, ..self }
    }

    /// Whether each row is a slice.
    pub fn has_runs(self) -> bool {
        self.column_step == self.dtype.width() as isize
    }

    /// Whether the whole tile is one slice.
    pub fn is_packed(self, rows: usize, columns: usize) -> bool {
        (self.has_runs() || columns == 1) && (rows == 1 || self.row_step == (columns * self.dtype.width()) as isize)
    }
}

/// Rows shorter than this are not worth a call each.
pub const SHORT: usize = 16;

/// Copies a tile, converting it if the dtypes differ.
///
/// # Safety
/// Both planes are valid and aligned for `rows` by `columns` elements, and do not overlap each other or the spare
/// blocks. The caller has checked that there is a converter for the dtypes.
pub unsafe fn transfer(from: Plane, to: Plane, rows: usize, columns: usize, scratch: &Scratch) {
    if from.dtype == to.dtype {
        // SAFETY: as the caller promises.
        return unsafe { rearrange(from, to, rows, columns) };
    }
    let convert = converter(from.dtype, to.dtype).expect("checked by the caller");
    let [source, target] = [(from, 0), (to, 1)].map(|(plane, spare)| {
        if plane.is_packed(rows, columns) || (plane.has_runs() && columns >= SHORT) {
            return plane;
        }
        assert!(rows * columns <= CAPACITY);
        Plane::packed(scratch.spare()[spare], plane.dtype, columns)
    });
    let whole = source.is_packed(rows, columns) && target.is_packed(rows, columns);
    let (runs, len) = if whole { (1, rows * columns) } else { (rows, columns) };
    // SAFETY: `source` and `target` are the caller's planes or spare blocks that hold the tile, and have such runs.
    unsafe {
        if source != from {
            rearrange(from, source, rows, columns);
        }
        for run in 0..runs {
            let source = slice::from_raw_parts(source.row(run), len * from.dtype.width());
            convert(source, slice::from_raw_parts_mut(target.row(run), len * to.dtype.width()));
        }
        if target != to {
            rearrange(target, to, rows, columns);
        }
    }
}

/// Copies a tile between planes of one dtype.
///
/// # Safety
/// As for [`transfer`].
pub unsafe fn rearrange(from: Plane, to: Plane, rows: usize, columns: usize) {
    // SAFETY: as the caller promises; `T` has the width and alignment of the elements.
    unsafe { with_lane!(to.dtype, T => rearrange_as::<T>(from, to, rows, columns)) }
}

/// # Safety
/// As for [`transfer`], and `T` has the width of the elements.
unsafe fn rearrange_as<T: Lane>(from: Plane, to: Plane, rows: usize, columns: usize) {
    // SAFETY: every access below is to an element of the tile.
    unsafe {
        if from.is_packed(rows, columns) && to.is_packed(rows, columns) {
            to.start.copy_from_nonoverlapping(from.start, rows * columns * size_of::<T>());
        } else if to.has_runs() && from.has_runs() && columns >= SHORT / 2 {
            (0..rows).for_each(|row| to.row(row).copy_from_nonoverlapping(from.row(row), columns * size_of::<T>()));
        } else if to.has_runs() && from.column_step == 0 && columns >= SHORT / 2 {
            for row in 0..rows {
                slice::from_raw_parts_mut(to.row(row).cast::<T>(), columns).fill(from.row(row).cast::<T>().read());
            }
        } else if to.has_runs() && from.flipped().has_runs() {
            transpose::<T>(from, to, rows, columns);
        } else if from.has_runs() && to.flipped().has_runs() {
            transpose::<T>(from.flipped(), to.flipped(), columns, rows);
        } else {
            one_by_one::<T>(from, to, rows, columns);
        }
    }
}

/// # Safety
/// As for [`rearrange_as`]; the rows of `to` and the columns of `from` are slices.
unsafe fn transpose<T: Lane>(from: Plane, to: Plane, rows: usize, columns: usize) {
    let (full_rows, full_columns) = (rows - rows % T::SIDE, columns - columns % T::SIDE);
    let corner = |plane: Plane, row, column| Plane { start: plane.at(row, column), ..plane };
    // SAFETY: the squares and the two strips that are left partition the tile.
    unsafe {
        for row in (0..full_rows).step_by(T::SIDE) {
            for column in (0..full_columns).step_by(T::SIDE) {
                T::transpose(from.at(row, column), from.column_step, to.at(row, column), to.row_step);
            }
        }
        one_by_one::<T>(corner(from, 0, full_columns), corner(to, 0, full_columns), full_rows, columns - full_columns);
        one_by_one::<T>(corner(from, full_rows, 0), corner(to, full_rows, 0), rows - full_rows, columns);
    }
}

/// # Safety
/// As for [`rearrange_as`].
unsafe fn one_by_one<T: Copy>(mut from: Plane, mut to: Plane, mut rows: usize, mut columns: usize) {
    if columns < SHORT / 2 && rows > columns {
        (from, to, rows, columns) = (from.flipped(), to.flipped(), columns, rows);
    }
    for row in 0..rows {
        for column in 0..columns {
            // SAFETY: an element of the tile.
            unsafe { to.at(row, column).cast::<T>().write(from.at(row, column).cast::<T>().read()) };
        }
    }
}
