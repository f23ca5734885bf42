//! Linear systems and least squares.

use std::slice;

use super::{Singular, expect_finite, factor_regular, for_each_matrix};
use crate::array::Array;
use crate::dtype::with_dtype;
use crate::error::{Result, fail};
use crate::kernels::blas::{self, Dense, Matrix, Real, Triangle};
use crate::kernels::lapack::{lu, qr, spectral, zero_pivot};

/// Evaluates `$solve` for each matrix of `$a`, `$b` and `$x`, under the same names.
macro_rules! for_each_system {
    ($a:ident, $b:ident, $x:ident => $solve:expr) => {
        with_dtype!(floats, $a.dtype().compute(), T => for_each_matrix::<T>(&[$a, $b], slice::from_ref($x), |given, x| {
            let ($a, $b, $x) = (given[0], given[1], x[0]);
            $solve
        }))
    };
}

/// Solves `a x = b`, or `aᵀ x = b`.
pub fn solve(a: &Array, transpose: bool, singular: Singular, b: &Array, x: &Array) -> Result<()> {
    for_each_system!(a, b, x => {
        let factors = Dense::copy_of(a)?;
        x.copy_from(b);
        lu::solve(factors.view(), &factor_regular(factors.view(), singular)?, transpose, x)
    })
}

/// [`solve`] for the `lower` or upper triangle of `a`.
pub fn solve_triangle(a: &Array, lower: bool, transpose: bool, b: &Array, x: &Array) -> Result<()> {
    for_each_system!(a, b, x => {
        if let Some(index) = zero_pivot(a) {
            fail!(Argument, "it is singular: pivot {index} is 0");
        }
        x.copy_from(b);
        Triangle { matrix: a, lower, unit: false }.t_if(transpose).solve(1.0, x)
    })
}

/// Finds the `x` of least norm that minimises `‖a x - b‖² + ridge ‖x‖²`.
pub fn least_squares(a: &Array, ridge: f64, b: &Array, x: &Array) -> Result<()> {
    for_each_system!(a, b, x => {
        expect_finite(a)?;
        if ridge == 0.0 && by_reflections(a, b, x)? { Ok(()) } else { by_singular_values(a, ridge as T, b, x) }
    })
}

/// The size below which one of `values` is rounding error, for a matrix `a`.
fn noise<T: Real>(a: Matrix<'_, T>, values: impl Iterator<Item = T>) -> T {
    values.fold(T::zero(), |most, value| most.max(value.abs()))
        * T::epsilon()
        * T::from_u64(a.rows().max(a.columns()) as u64)
}

/// The quick way. Gives false unless `a` has full rank.
fn by_reflections<T: Real>(a: Matrix<'_, T>, b: Matrix<'_, T>, x: Matrix<'_, T>) -> Result<bool> {
    let (factors, sides) = (Dense::copy_of(a)?, Dense::zeros(a.rows().max(a.columns()), b.columns())?);
    sides.view().row_range(0..b.rows()).copy_from(b);
    qr::least_squares(factors.view(), false, sides.view())?;
    x.copy_from(sides.view().row_range(0..x.rows()));
    let pivots = factors.view().diagonal();
    let noise = noise(a, pivots.values());
    Ok(pivots.values().all(|pivot| pivot.abs() > noise))
}

fn by_singular_values<T: Real>(a: Matrix<'_, T>, ridge: T, b: Matrix<'_, T>, x: Matrix<'_, T>) -> Result<()> {
    let k = a.rows().min(a.columns());
    let u = Dense::unfilled(a.rows(), k)?;
    let v = Dense::unfilled(a.columns(), k)?;
    let values = Dense::unfilled(k, 1)?;
    let (values, projected) = (values.view().column(0), Dense::unfilled(k, b.columns())?);
    spectral::svd(a, values, [Some(u.view()), Some(v.view())])?;
    blas::gemm(T::one(), u.view().t(), b, T::zero(), projected.view())?;
    let noise = noise(a, values.values());
    for (row, value) in values.values().enumerate() {
        projected.view().row(row).rescale(if value > noise { (value + ridge / value).recip() } else { T::zero() });
    }
    blas::gemm(T::one(), v.view(), projected.view(), T::zero(), x)
}
