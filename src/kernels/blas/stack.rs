//! Arrays as stacks of matrices: the last two axes are rows and columns, and the others number the matrices.

use std::marker::PhantomData;

use super::{Field, Matrix};
use crate::array::Array;
use crate::error::Result;
use crate::layout::{Axes, Layout};

/// The stack with each matrix transposed.
pub fn flipped(stack: &Array) -> Array {
    stack.with_last(Axes::matching(stack.rank(), |axis| axis + 2 == stack.rank()))
}

/// The matrices of an array.
pub struct Stack<'a, T> {
    array: &'a Array,
    batch: Layout,
    element: PhantomData<T>,
}

impl<'a, T: Field> Stack<'a, T> {
    /// The matrices of `array`, which holds `T` and has at least two axes.
    pub fn new(array: &'a Array) -> Result<Self> {
        assert!(array.dtype() == T::DTYPE && array.rank() >= 2);
        array.address()?;
        let axes = array.rank() - 2;
        let batch = Layout::new(&array.shape()[..axes], &array.layout().strides()[..axes])?;
        Ok(Self { array, batch, element: PhantomData })
    }

    /// The number of matrices.
    pub fn count(&self) -> usize {
        self.batch.len()
    }

    /// Matrix number `index`, counted row-major.
    pub fn matrix(&self, index: usize) -> Matrix<'a, T> {
        assert!(index < self.count());
        let first = self.array.address().expect("checked on construction").cast::<T>();
        let shape = *self.array.shape().last_chunk().expect("two axes");
        // An empty array has no memory, whatever its strides say.
        let (offset, steps) = match self.array.is_empty() {
            true => (0, [0, 0]),
            false => (self.batch.offset_of(index), *self.array.layout().strides().last_chunk().expect("two axes")),
        };
        // SAFETY: elements of a checked array that stays borrowed.
        unsafe { Matrix::new(first.wrapping_offset(offset), shape, steps) }
    }
}
