//! Factorisations, stored as LAPACK stores them. LU, Cholesky and QR are recursions over our own level 3; the
//! iterative decompositions are faer's.

pub mod cholesky;
mod inverse_iteration;
pub mod lu;
pub mod qr;
pub mod spectral;

use super::blas::{self, Matrix, Real, Vector};
use crate::simd::dispatch;

/// The index of the pivot at which a matrix proved singular or not positive definite, if it did.
pub type Breakdown = Option<usize>;

/// From this length on, multiplying by a reciprocal saves enough time to be worth rounding twice.
const LONG: usize = 16;

/// Whether `test` holds for any element of `x`.
#[inline(always)]
pub fn any_in<T: Real>(x: Vector<'_, T>, test: impl Fn(T) -> bool) -> bool {
    // Without a short cut, so that it is vectorised.
    dispatch!(_simd => x.values().fold(false, |found, value| found | test(value)))
}

/// Whether `test` holds for any element of `a`.
#[inline(always)]
pub fn any<T: Real>(a: Matrix<'_, T>, test: impl Fn(T) -> bool) -> bool {
    let a = a.t_if(!a.prefers_columns());
    !a.is_empty() && (0..a.columns()).any(|j| any_in(a.column(j), &test))
}

/// The Frobenius norm.
pub fn norm<T: Real>(a: Matrix<'_, T>) -> T {
    (0..a.columns()).fold(T::zero(), |norm, j| norm.hypot(blas::nrm2(a.column(j))))
}

/// The first zero on the diagonal of `a`.
pub fn zero_pivot<T: Real>(a: Matrix<'_, T>) -> Breakdown {
    a.diagonal().values().position(|pivot| pivot.is_zero())
}

/// Divides `x` by `divisor`: through its reciprocal, unless that would leave the normal range.
fn divide<T: Real>(x: Vector<'_, T>, divisor: T) {
    match divisor.recip() {
        factor if factor.is_normal() && x.len() >= LONG => blas::scal(factor, x),
        _ => x.update(|value| value / divisor),
    }
}

/// Where a recursion cuts `n`: near the middle, at a multiple of the width of SIMD kernels.
fn halfway(n: usize) -> usize {
    (n / 2).next_multiple_of(8)
}
