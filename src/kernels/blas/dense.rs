//! Matrices that own their memory, and copies between views.

use std::marker::PhantomData;

use super::view::block;
use super::{Field, Matrix, level1};
use crate::buffer::{Block, Fill, byte_size};
use crate::error::Result;

/// A column-major temporary.
pub struct Dense<T> {
    memory: Block,
    shape: [usize; 2],
    element: PhantomData<T>,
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

    /// The elements.
    pub fn view(&self) -> Matrix<'_, T> {
        // SAFETY: the block holds that many elements, and at least one, for as long as it is borrowed.
        unsafe { Matrix::new(self.memory.address().cast(), self.shape, [1, self.shape[0] as isize]) }
    }
}

/// How many columns are transposed together.
const SIDE: usize = 16;

impl<T: Field> Matrix<'_, T> {
    /// Sets the elements to the values of `source`, which has the same shape.
    pub fn copy_from(self, source: Matrix<'_, T>) {
        assert!(self.rows() == source.rows() && self.columns() == source.columns());
        let (to, from) = if self.prefers_columns() { (self, source) } else { (self.t(), source.t()) };
        let height = if from.prefers_columns() { to.rows().max(1) } else { SIDE };
        for rows in (0..to.rows().div_ceil(height)).map(|index| block(index, height, to.rows())) {
            for j in 0..to.columns() {
                level1::copy(from.column(j).part(rows.clone()), to.column(j).part(rows.clone()));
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
