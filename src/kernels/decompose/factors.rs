//! Triangular factors, and the determinants that follow from them.

use std::slice;

use super::{as_columns, for_each_matrix, is_finite};
use crate::array::Array;
use crate::buffer::filled;
use crate::dtype::with_dtype;
use crate::error::{Result, fail};
use crate::iter;
use crate::kernels::blas::{self, Dense, Matrix, Real};
use crate::kernels::lapack::{cholesky, lu, qr};

/// What [`determinant`] gives.
#[derive(Clone, Copy, PartialEq)]
pub enum Determinant {
    /// The value.
    Plain,
    /// The logarithm of the magnitude, and the sign if there is a second output.
    Logarithm,
    /// The logarithm, for a matrix that must be symmetric and positive definite.
    DefiniteLogarithm,
}

fn clear_below_diagonal<T: Real>(a: Matrix<'_, T>) {
    for j in 0..a.columns().min(a.rows()) {
        a.column(j).part(j + 1..a.rows()).rescale(T::zero());
    }
}

/// An element above the diagonal that differs from its mirror image by more than `tolerance` times the diagonal.
pub(super) fn asymmetry<T: Real>(a: Matrix<'_, T>, tolerance: T) -> Option<[usize; 2]> {
    let size = |k| a.get(k, k).abs();
    let mut pairs = (0..a.rows()).flat_map(|j| (0..j).map(move |i| [i, j]));
    pairs.find(|&[i, j]| (a.get(i, j) - a.get(j, i)).abs() > tolerance * (size(i) + size(j)))
}

/// Unless it `checks_symmetry`, it reads only the lower triangle.
fn lower_factor<T: Real>(a: Matrix<'_, T>, checks_symmetry: bool, lower: Matrix<'_, T>) -> Result<()> {
    if checks_symmetry && let Some([i, j]) = asymmetry(a, T::epsilon().sqrt()) {
        fail!(Argument, "it is not symmetric: element [{i}, {j}] is {}, and its mirror {}", a.get(i, j), a.get(j, i));
    }
    lower.copy_from(a);
    clear_below_diagonal(lower.t());
    if !is_finite(if checks_symmetry { a } else { lower }) {
        (0..a.rows()).for_each(|j| (j..a.rows()).for_each(|i| lower.set(i, j, T::nan())));
    } else if let Some(index) = cholesky::factor(lower)? {
        fail!(Argument, "it is not positive definite: pivot {index} is not above 0");
    }
    Ok(())
}

/// Sets `output` to the lower Cholesky factor of each matrix of `input`.
pub fn cholesky(input: &Array, checks_symmetry: bool, output: &Array) -> Result<()> {
    with_dtype!(floats, input.dtype().compute(), T => {
        for_each_matrix::<T>(&[input], slice::from_ref(output), |a, results| lower_factor(a[0], checks_symmetry, results[0]))
    })
}

/// Sets `factors` to `L` and `U` of each square matrix of `input`, and `rows` to the order of its rows in `L U`.
pub fn lu(input: &Array, factors: &Array, rows: &Array) -> Result<()> {
    let outputs = [factors.clone(), as_columns(rows)?];
    with_dtype!(floats, input.dtype().compute(), T => for_each_matrix::<T>(&[input], &outputs, |a, results| {
        results[0].copy_from(a[0]);
        let ((pivots, _), rows) = (lu::factor(results[0])?, results[1]);
        (0..rows.rows()).for_each(|row| rows.set(row, 0, row as T));
        pivots.iter().enumerate().for_each(|(row, &pivot)| blas::swap(rows.row(row), rows.row(pivot)));
        Ok(())
    }))
}

/// Sets `outputs` to the determinant of each matrix of `input`.
pub fn determinant(input: &Array, kind: Determinant, outputs: &[Array]) -> Result<()> {
    let outputs = outputs.iter().map(|output| iter::reshape(output, &[output.shape(), &[1, 1]].concat()));
    let outputs = outputs.collect::<Result<Vec<_>>>()?;
    with_dtype!(floats, input.dtype().compute(), T => for_each_matrix::<T>(&[input], &outputs, |a, results| {
        results.iter().zip(determinant_of(a[0], kind)?).for_each(|(result, value)| result.set(0, 0, value as T));
        Ok(())
    }))
}

/// The value of this `kind`, and the sign.
fn determinant_of<T: Real>(a: Matrix<'_, T>, kind: Determinant) -> Result<[f64; 2]> {
    let factors = Dense::copy_of(a)?;
    let pivots = || factors.view().diagonal().values().map(|pivot| pivot.cast::<f64>());
    let logarithm = || pivots().map(|pivot| pivot.abs().ln()).fold(0.0, |sum, term| sum + term);
    if kind == Determinant::DefiniteLogarithm {
        return lower_factor(a, true, factors.view()).map(|()| [2.0 * logarithm(), 1.0]);
    }
    let (rows, zero) = lu::factor(factors.view())?;
    let signed = || pivots().enumerate().map(|(row, pivot)| if rows[row] == row { pivot } else { -pivot });
    let sign = if zero.is_some() { 0.0 } else { signed().map(f64::signum).product() };
    if kind == Determinant::Logarithm {
        return Ok([logarithm(), sign]);
    }
    // The exponents are summed apart, so that only a result that is out of range overflows.
    let (mut fraction, mut exponent) = (1.0, 0);
    for pivot in signed() {
        let (product, power) = libm::frexp(fraction * pivot);
        (fraction, exponent) = (product, exponent + power);
    }
    Ok([libm::ldexp(fraction, exponent), sign])
}

/// Sets `outputs` to `Q` and `R` of each matrix of `input`. `Q` is square, or has the least number of columns.
pub fn qr(input: &Array, keeps_signs: bool, outputs: &[Array]) -> Result<()> {
    with_dtype!(floats, input.dtype().compute(), T => {
        for_each_matrix::<T>(&[input], outputs, |a, results| orthogonalise(a[0], keeps_signs, results[0], results[1]))
    })
}

fn orthogonalise<T: Real>(a: Matrix<'_, T>, keeps_signs: bool, q: Matrix<'_, T>, r: Matrix<'_, T>) -> Result<()> {
    let (m, k) = (a.rows(), a.rows().min(a.columns()));
    let (factors, mut taus) = (Dense::copy_of(a)?, filled(T::zero(), k)?);
    qr::factor(factors.view(), &mut taus)?;
    q.column_range(0..k).copy_from(factors.view().column_range(0..k));
    qr::expand(q, &taus)?;
    r.copy_from(factors.view().row_range(0..r.rows()));
    clear_below_diagonal(r);
    if !keeps_signs {
        return Ok(());
    }
    // The diagonal of R follows that of `a`, except in the last row, which leaves Q m - 1 reflections.
    let mut reflections = taus.iter().filter(|tau| !tau.is_zero()).count();
    for j in 0..k {
        let positive = |matrix: Matrix<'_, T>| matrix.get(j, j) > T::zero();
        if if j + 1 < m { positive(a) != positive(r) } else { reflections % 2 != j % 2 } {
            blas::scal(-T::one(), q.column(j));
            blas::scal(-T::one(), r.row(j).part(j..r.columns()));
            reflections += 1;
        }
    }
    Ok(())
}
