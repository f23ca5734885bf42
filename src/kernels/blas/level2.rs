//! Level 2 apart from `gemv`. Full, band and packed storage all keep the wanted part of each column in one run, so
//! every routine is a single loop of level-1 calls over those runs.

use std::marker::PhantomData;
use std::ops::Range;

use super::level1::{axpy, dot};
use super::{Field, Vector};
use crate::runtime;

/// Where the columns of a [`Band`] lie.
#[derive(Clone, Copy)]
pub enum Storage {
    /// As in a full matrix with this leading dimension.
    Full(usize),
    /// This far apart, with the diagonals as rows.
    Diagonals(usize),
    /// A triangle, with nothing between its columns.
    Packed,
}

/// The elements of a column-major matrix that lie near enough to its diagonal, or their transpose or conjugates.
/// A triangle is a band with no diagonal on one side.
#[derive(Clone, Copy)]
pub struct Band<'a, T> {
    first: *mut T,
    storage: Storage,
    rows: usize,
    columns: usize,
    below: usize,
    above: usize,
    transposed: bool,
    conjugated: bool,
    memory: PhantomData<&'a ()>,
}

impl<'a, T: Field> Band<'a, T> {
    /// The band with this many diagonals below and above the main one.
    ///
    /// # Safety
    /// Its elements are as for [`Vector::new`]. If it is used as an output, they are distinct and in no other view.
    pub unsafe fn new(
        first: *mut T,
        storage: Storage,
        [rows, columns]: [usize; 2],
        [below, above]: [usize; 2],
    ) -> Self {
        Self { first, storage, rows, columns, below, above, transposed: false, conjugated: false, memory: PhantomData }
    }

    /// The transpose if `transpose` holds.
    pub fn t_if(self, transpose: bool) -> Self {
        Self { transposed: self.transposed != transpose, ..self }
    }

    /// The conjugate if `conjugate` holds.
    pub fn conj_if(self, conjugate: bool) -> Self {
        Self { conjugated: self.conjugated != conjugate, ..self }
    }

    /// The rows that stored column `j` has, and its elements in them.
    #[inline(always)]
    fn column(self, j: usize) -> (Range<usize>, Vector<'a, T>) {
        assert!(j < self.columns);
        let rows = j.saturating_sub(self.above).min(self.rows)..(j + self.below + 1).min(self.rows);
        let offset = match self.storage {
            Storage::Full(step) => j * step + rows.start,
            Storage::Diagonals(step) => j * step + self.above.saturating_sub(j),
            Storage::Packed if self.below == 0 => j * (j + 1) / 2,
            Storage::Packed => j * (2 * self.rows + 1 - j) / 2,
        };
        // SAFETY: elements of the band.
        let values = unsafe { Vector::new(self.first.wrapping_add(offset), rows.len(), 1) };
        (rows, values.conj_if(self.conjugated))
    }

    /// [`column`](Self::column) of a triangle without the diagonal element, and that element as a vector.
    #[inline(always)]
    fn split_column(self, j: usize) -> (Range<usize>, Vector<'a, T>, Vector<'a, T>) {
        let (rows, values) = self.column(j);
        let last = rows.len() - 1;
        match self.below {
            0 => (rows.start..j, values.part(0..last), values.part(last..last + 1)),
            _ => (j + 1..rows.end, values.part(1..last + 1), values.part(0..1)),
        }
    }

    /// The columns of a triangle in the order of substitution if `solving` holds, else in the opposite one.
    fn sweep(self, solving: bool) -> impl Iterator<Item = usize> {
        let lower = (self.below > 0) != self.transposed;
        (0..self.columns).map(move |j| if lower == solving { j } else { self.columns - 1 - j })
    }

    /// `y = alpha A x + beta y`: `gbmv`.
    pub fn multiply(self, alpha: T, x: Vector<'_, T>, beta: T, y: Vector<'_, T>) {
        y.rescale(beta);
        for j in (0..self.columns).filter(|_| !alpha.is_zero()) {
            let (rows, values) = self.column(j);
            match self.transposed {
                true => y.set(j, y.get(j) + alpha * dot(values, x.part(rows))),
                false => axpy(alpha * x.get(j), values, y.part(rows)),
            }
        }
    }

    /// `y = alpha A x + beta y` for the Hermitian (if real, symmetric) matrix with this triangle: `symv`, `hbmv`, ….
    pub fn multiply_hermitian(self, alpha: T, x: Vector<'_, T>, beta: T, y: Vector<'_, T>) {
        y.rescale(beta);
        for j in (0..self.columns).filter(|_| !alpha.is_zero()) {
            let (rows, values, diagonal) = self.conj_if(self.transposed).split_column(j);
            axpy(alpha * x.get(j), values, y.part(rows.clone()));
            let product = x.get(j).scaled(diagonal.get(0).re()) + dot(values.conj_if(true), x.part(rows));
            y.set(j, y.get(j) + alpha * product);
        }
    }

    /// `x = A x` for a triangle, whose diagonal counts as ones if `unit` holds: `trmv`, `tbmv` and `tpmv`.
    pub fn multiply_triangular(self, unit: bool, x: Vector<'_, T>) {
        for j in self.sweep(false) {
            let (rows, values, diagonal) = self.split_column(j);
            let own = if unit { x.get(j) } else { x.get(j) * diagonal.get(0) };
            if self.transposed {
                x.set(j, own + dot(values, x.part(rows)));
            } else {
                axpy(x.get(j), values, x.part(rows));
                x.set(j, own);
            }
        }
    }

    /// `x = A⁻¹ x` for a triangle: `trsv`, `tbsv` and `tpsv`.
    pub fn solve_triangular(self, unit: bool, x: Vector<'_, T>) {
        for j in self.sweep(true) {
            let (rows, values, diagonal) = self.split_column(j);
            let divided = |value: T| if unit { value } else { value.over(diagonal.get(0)) };
            if self.transposed {
                x.set(j, divided(x.get(j) - dot(values, x.part(rows))));
            } else {
                x.set(j, divided(x.get(j)));
                axpy(-x.get(j), values, x.part(rows));
            }
        }
    }

    /// `A += Σ alpha x yᵀ` over `terms`, within the band: `ger`, `syr`, `hpr2`, …. If `hermitian` holds, the
    /// diagonal becomes real.
    pub fn add_outer(self, terms: &[(T, Vector<'_, T>, Vector<'_, T>)], hermitian: bool) {
        if terms.iter().all(|(alpha, ..)| alpha.is_zero()) {
            return;
        }
        let update = |columns: Range<usize>| {
            for j in columns {
                let (rows, values) = self.column(j);
                for &(alpha, x, y) in terms {
                    let (down, across) = if self.transposed { (y, x) } else { (x, y) };
                    axpy(alpha * across.get(j), down.part(rows.clone()), values);
                }
                if hermitian {
                    self.split_column(j).2.make_real();
                }
            }
        };
        // SAFETY: an item writes one column of the band, which no other view reaches.
        unsafe { runtime::split_shared(self.columns, super::level1::cost::<T>(self.rows), update) };
    }
}
