//! Strided vectors and matrices.
//!
//! A view is like a slice of `Cell`s: routines write through copies of it, so it is neither `Send` nor `Sync`.
//! Elements are reached only through pointers, every index is checked, and a routine uses several threads only once
//! `overlap` has shown its output to be apart. So views that overlap give wrong numbers at worst.

use std::marker::PhantomData;
use std::ops::Range;

use nativeops_faer::View;

use super::Field;

/// Evenly spaced elements.
#[derive(Clone, Copy)]
pub struct Vector<'a, T> {
    first: *mut T,
    len: usize,
    step: isize,
    conjugated: bool,
    memory: PhantomData<&'a ()>,
}

/// Evenly spaced rows and columns.
#[derive(Clone, Copy)]
pub struct Matrix<'a, T> {
    view: View<T>,
    memory: PhantomData<&'a ()>,
}

impl<'a, T: Copy> Vector<'a, T> {
    /// `len` elements from `first` on, `step` apart.
    ///
    /// # Safety
    /// They are readable for `'a`, and writable if the view is used as an output. No other thread writes them
    /// meanwhile, nor reads those that are written.
    #[inline(always)]
    pub unsafe fn new(first: *mut T, len: usize, step: isize) -> Self {
        Self { first, len, step: if len > 1 { step } else { 1 }, conjugated: false, memory: PhantomData }
    }

    /// All of `values`.
    pub fn of(values: &'a mut [T]) -> Self {
        // SAFETY: the slice stays borrowed.
        unsafe { Self::new(values.as_mut_ptr(), values.len(), 1) }
    }

    /// The number of elements.
    #[inline(always)]
    pub fn len(self) -> usize {
        self.len
    }

    /// Whether there is no element.
    #[inline(always)]
    pub fn is_empty(self) -> bool {
        self.len == 0
    }

    /// The distance from one element to the next.
    #[inline(always)]
    pub fn step(self) -> isize {
        self.step
    }

    /// Where element `index` is or would be.
    #[inline(always)]
    pub fn address(self, index: usize) -> *mut T {
        self.first.wrapping_offset(index as isize * self.step)
    }

    /// The elements in `range`.
    #[inline(always)]
    pub fn part(self, range: Range<usize>) -> Self {
        assert!(range.start <= range.end && range.end <= self.len);
        Self { first: self.address(range.start), len: range.len(), ..self }
    }

    /// Element `index` as it is stored.
    #[inline(always)]
    pub fn stored(self, index: usize) -> T {
        assert!(index < self.len);
        // SAFETY: an element of the view.
        unsafe { self.address(index).read() }
    }

    /// Stores `value` as element `index`.
    #[inline(always)]
    pub fn set(self, index: usize, value: T) {
        assert!(index < self.len);
        // SAFETY: an element of the view.
        unsafe { self.address(index).write(value) }
    }

    /// Sets the elements to those of `even` and `odd` in turn.
    #[inline(always)]
    pub fn interleave(self, even: &[T], odd: &[T]) {
        let pairs = self.len / 2;
        for (pair, (&even, &odd)) in even[..pairs].iter().zip(&odd[..pairs]).enumerate() {
            // SAFETY: two elements of the view.
            unsafe {
                self.address(2 * pair).write(even);
                self.address(2 * pair + 1).write(odd);
            }
        }
        if self.len > 2 * pairs {
            self.set(2 * pairs, even[pairs]);
        }
    }

    /// The matrix whose only column this is.
    #[inline(always)]
    pub fn as_column(self) -> Matrix<'a, T> {
        // SAFETY: the same elements.
        unsafe { Matrix::new(self.first, [self.len, 1], [self.step, 0]) }.conj_if(self.conjugated)
    }
}

impl<'a, T: Field> Vector<'a, T> {
    /// The input that stands for the conjugates of this one's values if `conjugate` holds.
    #[inline(always)]
    pub fn conj_if(self, conjugate: bool) -> Self {
        Self { conjugated: self.conjugated != conjugate, ..self }
    }

    /// Whether the values are the conjugates of what is stored.
    #[inline(always)]
    pub fn is_conjugated(self) -> bool {
        T::COMPLEX && self.conjugated
    }

    /// The value of element `index`.
    #[inline(always)]
    pub fn get(self, index: usize) -> T {
        self.stored(index).conj_if(self.conjugated)
    }

    /// The values, first to last.
    #[inline(always)]
    pub fn values(self) -> impl Iterator<Item = T> {
        (0..self.len).map(move |index| self.get(index))
    }

    /// Replaces each value with `change` of it.
    #[inline(always)]
    pub fn update(self, change: impl Fn(T) -> T) {
        (0..self.len).for_each(|index| self.set(index, change(self.get(index))));
    }

    /// Multiplies every element by `beta`. If that is 0, they are not read.
    #[inline(always)]
    pub fn rescale(self, beta: T) {
        if beta.is_zero() {
            (0..self.len).for_each(|index| self.set(index, T::zero()));
        } else if !beta.is_one() {
            self.update(|value| beta * value);
        }
    }

    /// Sets the imaginary parts to 0.
    pub fn make_real(self) {
        self.update(|value| T::real(value.re()));
    }
}

impl<'a, T: Copy> Matrix<'a, T> {
    /// The matrix at `first` with this many rows and columns, and these steps from one of them to the next.
    ///
    /// # Safety
    /// `first` is aligned and not null. The elements are as for [`Vector::new`].
    #[inline(always)]
    pub unsafe fn new(first: *mut T, [rows, columns]: [usize; 2], [row_step, column_step]: [isize; 2]) -> Self {
        Self { view: View { first, rows, columns, row_step, column_step, conjugated: false }, memory: PhantomData }
    }

    /// The row-major matrix at the start of `values`.
    pub fn by_rows(values: &'a mut [T], [rows, columns]: [usize; 2]) -> Self {
        assert!(rows.saturating_mul(columns) <= values.len());
        // SAFETY: that many elements of a slice that stays borrowed.
        unsafe { Self::new(values.as_mut_ptr(), [rows, columns], [columns as isize, 1]) }
    }

    /// The number of rows.
    #[inline(always)]
    pub fn rows(self) -> usize {
        self.view.rows
    }

    /// The number of columns.
    #[inline(always)]
    pub fn columns(self) -> usize {
        self.view.columns
    }

    /// Whether there is no element.
    #[inline(always)]
    pub fn is_empty(self) -> bool {
        self.rows() == 0 || self.columns() == 0
    }

    /// The distance from one row to the next.
    #[inline(always)]
    pub fn row_step(self) -> isize {
        self.view.row_step
    }

    /// The distance from one column to the next.
    #[inline(always)]
    pub fn column_step(self) -> isize {
        self.view.column_step
    }

    /// Whether walking down the columns suits the memory at least as well as walking along the rows.
    #[inline(always)]
    pub fn prefers_columns(self) -> bool {
        self.columns() == 1 || (self.rows() > 1 && self.row_step().unsigned_abs() <= self.column_step().unsigned_abs())
    }

    /// Where an element is or would be.
    #[inline(always)]
    pub fn address(self, row: usize, column: usize) -> *mut T {
        self.view.first.wrapping_offset(row as isize * self.row_step() + column as isize * self.column_step())
    }

    /// The view as faer's entry points take it.
    #[inline(always)]
    pub fn raw(self) -> View<T> {
        self.view
    }

    /// The transpose.
    #[inline(always)]
    pub fn t(self) -> Self {
        let View { rows, columns, row_step, column_step, .. } = self.view;
        let view = View { rows: columns, columns: rows, row_step: column_step, column_step: row_step, ..self.view };
        Self { view, ..self }
    }

    /// The transpose if `transpose` holds.
    #[inline(always)]
    pub fn t_if(self, transpose: bool) -> Self {
        if transpose { self.t() } else { self }
    }

    /// The input that stands for the conjugates of this one's values if `conjugate` holds.
    #[inline(always)]
    pub fn conj_if(self, conjugate: bool) -> Self {
        Self { view: View { conjugated: self.view.conjugated != conjugate, ..self.view }, ..self }
    }

    /// The rows in reverse order.
    #[inline(always)]
    pub fn flipped(self) -> Self {
        let first = self.address(self.rows().saturating_sub(1), 0);
        Self { view: View { first, row_step: -self.row_step(), ..self.view }, ..self }
    }

    /// The block where `rows` and `columns` cross.
    #[inline(always)]
    pub fn block(self, rows: Range<usize>, columns: Range<usize>) -> Self {
        assert!(rows.start <= rows.end && rows.end <= self.rows());
        assert!(columns.start <= columns.end && columns.end <= self.columns());
        let first = self.address(rows.start, columns.start);
        Self { view: View { first, rows: rows.len(), columns: columns.len(), ..self.view }, ..self }
    }

    /// The rows in `range`.
    #[inline(always)]
    pub fn row_range(self, range: Range<usize>) -> Self {
        self.block(range, 0..self.columns())
    }

    /// The columns in `range`.
    #[inline(always)]
    pub fn column_range(self, range: Range<usize>) -> Self {
        self.block(0..self.rows(), range)
    }

    /// Column `index`.
    #[inline(always)]
    pub fn column(self, index: usize) -> Vector<'a, T> {
        assert!(index < self.columns());
        // SAFETY: elements of this view.
        let column = unsafe { Vector::new(self.address(0, index), self.rows(), self.row_step()) };
        Vector { conjugated: self.view.conjugated, ..column }
    }

    /// Row `index`.
    #[inline(always)]
    pub fn row(self, index: usize) -> Vector<'a, T> {
        self.t().column(index)
    }

    /// The main diagonal.
    pub fn diagonal(self) -> Vector<'a, T> {
        let (len, step) = (self.rows().min(self.columns()), self.row_step().wrapping_add(self.column_step()));
        // SAFETY: elements of this view.
        Vector { conjugated: self.view.conjugated, ..unsafe { Vector::new(self.address(0, 0), len, step) } }
    }

    /// Stores `value` as an element.
    #[inline(always)]
    pub fn set(self, row: usize, column: usize, value: T) {
        self.column(column).set(row, value);
    }
}

impl<'a, T: Field> Matrix<'a, T> {
    /// This matrix, which is not complex, with a type that says so.
    pub fn as_real(self) -> Matrix<'a, T::Real> {
        assert!(!T::COMPLEX);
        let (shape, steps) = ([self.rows(), self.columns()], [self.row_step(), self.column_step()]);
        // SAFETY: the same elements, and the same type.
        unsafe { Matrix::new(self.view.first.cast(), shape, steps) }
    }

    /// The value of an element.
    #[inline(always)]
    pub fn get(self, row: usize, column: usize) -> T {
        self.column(column).get(row)
    }
}
