//! A right factor that is packed once, by all threads, for many products.

use std::ops::Range;

use super::product::Product;
use super::{Field, Matrix, Panels, gemm};
use crate::error::Result;

/// A right factor, and its [`Panels`] if those pay.
pub struct Packed<'a, T: Field> {
    matrix: Matrix<'a, T>,
    panels: Option<Panels<T::Real>>,
}

impl<'a, T: Field> Packed<'a, T> {
    /// Prepares `matrix` for this many `products`, each with this many `rows`. It must not change meanwhile.
    pub fn new(matrix: Matrix<'a, T>, products: usize, rows: usize) -> Result<Self> {
        let pays = !T::COMPLEX && products > 1 && rows > 1 && matrix.rows() > 0 && matrix.columns() > 1;
        Ok(Self { matrix, panels: pays.then(|| Panels::of(matrix.as_real())).transpose()? })
    }

    /// [`gemm`] with these `columns` of the factor. The first is a multiple of [`Panels::WIDTH`].
    pub fn multiply(&self, alpha: T, a: Matrix<'_, T>, columns: Range<usize>, beta: T, c: Matrix<'_, T>) -> Result<()> {
        assert!(columns.start.is_multiple_of(Panels::<T::Real>::WIDTH));
        let b = self.matrix.column_range(columns.clone());
        let Some(panels) = self.panels.as_ref().filter(|_| !c.is_empty() && !alpha.is_zero()) else {
            return gemm(alpha, a, b, beta, c);
        };
        Product { packed: Some(panels.panel_view(0, columns.start)), ..Product::scaling(alpha, a, b, beta, c) }.run()
    }
}
