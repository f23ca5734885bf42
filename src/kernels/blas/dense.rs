//! Matrices that own their memory, and copies between views.

use std::cell::Cell;
use std::marker::PhantomData;
use std::ops::Range;

use super::partition::block;
use super::tile::LINE_BYTES;
use super::{Field, Matrix, level1};
use crate::buffer::{Block, Fill, byte_size};
use crate::error::Result;
use crate::simd::prefetch;
use crate::simd::transpose::Lane;

/// A column-major temporary.
pub struct Dense<T> {
    memory: Block,
    shape: [usize; 2],
    /// Views write through `&self`.
    element: PhantomData<Cell<T>>,
}

impl<T: Field> Dense<T> {
    fn new(rows: usize, columns: usize, fill: Fill) -> Result<Self> {
        let memory = Block::allocate(byte_size(rows.saturating_mul(columns).max(1), T::DTYPE)?, fill)?;
        Ok(Self { memory, shape: [rows, columns], element: PhantomData })
    }

    /// A matrix that holds anything, for a result that is about to be written.
    pub fn unfilled(rows: usize, columns: usize) -> Result<Self> {
        Self::new(rows, columns, Fill::Any)
    }

    /// A matrix of zeros.
    pub fn zeros(rows: usize, columns: usize) -> Result<Self> {
        Self::new(rows, columns, Fill::Zeros)
    }

    /// A matrix with the values of `source`.
    pub fn copy_of(source: Matrix<'_, T>) -> Result<Self> {
        let copy = Self::unfilled(source.rows(), source.columns())?;
        copy.view().copy_from(source);
        Ok(copy)
    }

    /// The full matrix of which `lower` holds the lower triangle: Hermitian if `hermitian` holds, else symmetric.
    pub fn mirror_of(lower: Matrix<'_, T>, hermitian: bool) -> Result<Self> {
        let n = lower.rows();
        let full = Self::unfilled(n, n)?;
        let view = full.view();
        for strip in (0..n.div_ceil(SIDE)).map(|index| block(index, SIDE, n)) {
            for (i, j) in strip.clone().flat_map(|j| (j..strip.end).map(move |i| (i, j))) {
                let value = if hermitian && i == j { T::real(lower.get(i, j).re()) } else { lower.get(i, j) };
                view.set(j, i, value.conj_if(hermitian));
                view.set(i, j, value);
            }
            let source = lower.block(strip.end..n, strip.clone());
            view.block(strip.end..n, strip.clone()).copy_from(source);
            view.t().block(strip.end..n, strip).copy_from(source.conj_if(hermitian));
        }
        Ok(full)
    }

    /// The elements, one column after another.
    pub fn values(&mut self) -> &mut [T] {
        &mut bytemuck::cast_slice_mut(self.memory.as_mut_slice())[..self.shape[0] * self.shape[1]]
    }

    /// The elements.
    pub fn view(&self) -> Matrix<'_, T> {
        // SAFETY: the block holds that many elements, and at least one, for as long as it is borrowed.
        unsafe { Matrix::new(self.memory.address().cast(), self.shape, [1, self.shape[0] as isize]) }
    }
}

/// How many columns are transposed together.
const SIDE: usize = 16;
/// How much of a row is transposed at once: as many lines of the other matrix stay in the first-level cache.
const RUN: usize = 256;
/// How far a transposition asks for memory before it needs it.
const AHEAD_BYTES: usize = 4 << 10;

/// Copies as much of `from`, whose rows have unit step, into `to`, whose columns do, as squares of `L` cover.
/// Gives the rows and columns of that part.
fn transpose_squares<T: Field, L: Lane>(from: Matrix<'_, T>, to: Matrix<'_, T>) -> [usize; 2] {
    assert!(size_of::<T>() == size_of::<L>() && from.column_step() == 1 && to.row_step() == 1);
    let [m, n] = [to.rows(), to.columns()].map(|size| size / L::SIDE * L::SIDE);
    let [from_step, to_step] =
        [from.row_step(), to.column_step()].map(|step| step.wrapping_mul(size_of::<T>() as isize));
    // SAFETY: a square of each view.
    let square = |i: usize, j: usize| unsafe {
        L::transpose(from.address(i, j).cast(), from_step, to.address(i, j).cast(), to_step)
    };
    if from_step.unsigned_abs() >= to_step.unsigned_abs() {
        follow_rows::<T, L>(from.block(0..m, 0..n), square);
    } else {
        follow_rows::<T, L>(to.t().block(0..n, 0..m), |j, i| square(i, j));
    }
    [m, n]
}

/// Calls `visit` with the corner of each square of `matrix`, whose rows lie far apart. It follows a few rows at a
/// time, which is what caches and prefetchers can do, and asks for the next ones meanwhile.
#[inline(always)]
fn follow_rows<T: Field, L: Lane>(matrix: Matrix<'_, T>, visit: impl Fn(usize, usize)) {
    let line = LINE_BYTES / size_of::<T>();
    for columns in (0..matrix.columns().div_ceil(RUN)).map(|index| block(index, RUN, matrix.columns())) {
        let ahead = (AHEAD_BYTES / size_of::<T>() / columns.len()).clamp(L::SIDE, 4 * SIDE);
        for i in (0..matrix.rows()).step_by(L::SIDE) {
            for start in columns.clone().step_by(line) {
                (0..L::SIDE).for_each(|row| prefetch(matrix.address(i + ahead + row, start)));
                (start..columns.end.min(start + line)).step_by(L::SIDE).for_each(|j| visit(i, j));
            }
        }
    }
}

impl<T: Field> Matrix<'_, T> {
    /// Sets the elements to the values of `source`, which has the same shape.
    pub fn copy_from(self, source: Matrix<'_, T>) {
        assert!(self.rows() == source.rows() && self.columns() == source.columns());
        let (to, from) = if self.prefers_columns() { (self, source) } else { (self.t(), source.t()) };
        let (m, n) = (to.rows(), to.columns());
        let by_columns = |rows: Range<usize>, columns: Range<usize>| {
            for j in columns.filter(|_| !rows.is_empty()) {
                level1::copy(from.column(j).part(rows.clone()), to.column(j).part(rows.clone()));
            }
        };
        if from.prefers_columns() {
            return by_columns(0..m, 0..n);
        }
        let plain = from.column_step() == 1 && to.row_step() == 1 && !(T::COMPLEX && from.raw().conjugated);
        let [rows_done, columns_done] = match size_of::<T>() {
            4 if plain => transpose_squares::<T, u32>(from, to),
            8 if plain => transpose_squares::<T, u64>(from, to),
            _ => [0, 0],
        };
        by_columns(0..rows_done, columns_done..n);
        for start in (rows_done..m).step_by(SIDE) {
            for (i, j) in (0..n).flat_map(|j| (start..m.min(start + SIDE)).map(move |i| (i, j))) {
                to.set(i, j, from.get(i, j));
            }
        }
    }

    /// Multiplies every element by `beta`. If that is 0, they are not read.
    pub fn rescale(self, beta: T) {
        if !beta.is_one() && !self.is_empty() {
            let matrix = self.t_if(!self.prefers_columns());
            (0..matrix.columns()).for_each(|j| matrix.column(j).rescale(beta));
        }
    }

    /// Sets the diagonal to ones and the rest to zeros.
    pub fn set_identity(self) {
        self.rescale(T::zero());
        self.diagonal().update(|_| T::one());
    }

    /// Lets `work` change this matrix through one whose columns have unit step, which is a copy if need be.
    pub fn by_columns<R>(self, work: impl FnOnce(Matrix<'_, T>) -> Result<R>) -> Result<R> {
        if self.row_step() == 1 {
            return work(self);
        }
        let copy = Dense::copy_of(self)?;
        let result = work(copy.view())?;
        self.copy_from(copy.view());
        Ok(result)
    }
}
