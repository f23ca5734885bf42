//! The principal square root of a matrix, in `f64`.

use std::slice;

use super::factors::asymmetry;
use super::{Singular, expect_finite, for_each_matrix, invert};
use crate::array::Array;
use crate::error::{Result, ensure, error};
use crate::kernels::blas::{self, Dense, Matrix};
use crate::kernels::lapack::{norm, spectral};

/// The iteration converges quadratically, once scaling has brought the eigenvalues near 1.
const MAX_STEPS: usize = 64;
/// It ends with a step that changes the root by less than this share. The error that is left is about its square.
const LAST_CHANGE: f64 = 1e-9;

/// Sets `output` to the square root of each matrix of `input`. One without a real principal root is an error.
pub fn square_root(input: &Array, output: &Array) -> Result<()> {
    let epsilon = if input.dtype().fits_single() { f32::EPSILON.into() } else { f64::EPSILON };
    for_each_matrix::<f64>(&[input], slice::from_ref(output), |a, results| {
        expect_finite(a[0])?;
        match asymmetry(a[0], 0.0) {
            None => by_eigenvalues(a[0], epsilon, results[0]),
            Some(_) => by_iteration(a[0], results[0]),
        }
    })
}

/// For a symmetric matrix, which may be singular. Its elements were rounded to `epsilon`.
fn by_eigenvalues(a: Matrix<'_, f64>, epsilon: f64, root: Matrix<'_, f64>) -> Result<()> {
    let n = a.rows();
    let (values, vectors) = (Dense::unfilled(n, 1)?, Dense::unfilled(n, n)?);
    let (values, vectors) = (values.view().column(0), vectors.view());
    spectral::symmetric_eigen(a, values, Some(vectors))?;
    let (least, greatest) = (values.get(0), values.get(n - 1));
    ensure!(least >= -epsilon * n as f64 * greatest, Argument, "it has no real root: an eigenvalue is {least}");
    values.values().enumerate().for_each(|(j, value)| vectors.column(j).rescale(value.max(0.0).sqrt().sqrt()));
    blas::gemm(1.0, vectors, vectors.t(), 0.0, root)
}

/// Denman and Beavers: `root` and its inverse each become their mean with the inverse of the other.
fn by_iteration(a: Matrix<'_, f64>, root: Matrix<'_, f64>) -> Result<()> {
    let (n, refusal) = (a.rows(), || error!(Argument, "it is singular or has a negative eigenvalue"));
    let held = [Dense::unfilled(n, n)?, Dense::unfilled(n, n)?, Dense::unfilled(n, n)?];
    let [dual, root_inverse, dual_inverse] = held.each_ref().map(Dense::view);
    root.copy_from(a);
    dual.set_identity();
    for _ in 0..MAX_STEPS {
        for (matrix, inverse) in [(root, root_inverse), (dual, dual_inverse)] {
            invert(matrix, Singular::Nearly, inverse).map_err(|_| refusal())?;
        }
        let scale = (norm(root_inverse) / norm(root) * (norm(dual_inverse) / norm(dual))).powf(0.25);
        for (matrix, inverse) in [(root, dual_inverse), (dual, root_inverse)] {
            matrix.rescale(scale / 2.0);
            (0..n).for_each(|j| blas::axpy(0.5 / scale, inverse.column(j), matrix.column(j)));
        }
        // What the step changed.
        (0..n).for_each(|j| blas::axpy(-1.0, root.column(j), dual_inverse.column(j)));
        if norm(dual_inverse) <= LAST_CHANGE * norm(root) {
            return Ok(());
        }
    }
    Err(refusal())
}
