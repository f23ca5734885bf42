//! The general matrix-vector product.

use std::array;

use super::level1::{self, axpys, cost, dots};
use super::view::block;
use super::{Dense, Field, Matrix, Vector};
use crate::error::Result;
use crate::runtime::{self, settings};
use crate::simd::{Simd, dispatch};

/// Threads get whole multiples of this many rows, so that where their shares end changes no bit.
const ROWS: usize = 32;
/// How much of `y` stays in the first-level cache while the columns go by.
const STRIP_BYTES: usize = 16 << 10;

/// `y = alpha a x + beta y`. If `beta` is 0, `y` is not read; if `alpha` is 0, `a` and `x` are not.
pub fn gemv<T: Field>(alpha: T, a: Matrix<'_, T>, x: Vector<'_, T>, beta: T, y: Vector<'_, T>) -> Result<()> {
    assert!(a.rows() == y.len() && a.columns() == x.len());
    if a.is_empty() || alpha.is_zero() {
        y.rescale(beta);
    } else if a.rows() == 1 {
        combine(alpha * level1::dot(a.row(0), x), beta, y, 0);
    } else if a.prefers_columns() {
        let gathered = gather(y, !beta.is_zero())?;
        let sums = gathered.as_ref().map_or(y, |sums| sums.view().column(0));
        for_strips(a, sums, |a, sums| {
            sums.rescale(beta);
            dispatch!(simd => add_columns(simd, alpha, a, x, sums));
        });
        if gathered.is_some() {
            level1::copy(sums, y);
        }
    } else {
        let gathered = gather(x, true)?;
        let x = gathered.as_ref().map_or(x, |x| x.view().column(0));
        for_strips(a, y, |a, y| dispatch!(simd => dot_rows(simd, alpha, a, x, beta, y)));
    }
    Ok(())
}

/// Room with unit step for a vector that has another, with its values if they are wanted.
fn gather<T: Field>(vector: Vector<'_, T>, values: bool) -> Result<Option<Dense<T>>> {
    match vector.step() {
        1 => Ok(None),
        _ if values => Dense::copy_of(vector.as_column()).map(Some),
        _ => Dense::unfilled(vector.len(), 1).map(Some),
    }
}

/// Calls `work` on strips of the rows of `a` and `y`. They are as tall as can be, because memory streams best so.
#[inline(always)]
fn for_strips<T: Field>(a: Matrix<'_, T>, y: Vector<'_, T>, work: impl Fn(Matrix<'_, T>, Vector<'_, T>) + Sync) {
    let threads = if runtime::worth_splitting(a.rows(), cost::<T>(a.columns())) { settings::threads() } else { 1 };
    let strips = (a.rows() * size_of::<T>()).div_ceil(STRIP_BYTES).next_multiple_of(threads);
    let height = a.rows().div_ceil(strips).next_multiple_of(ROWS);
    runtime::split(a.rows().div_ceil(height), cost::<T>(height.saturating_mul(a.columns())), |strips| {
        for rows in strips.map(|strip| block(strip, height, a.rows())) {
            work(a.row_range(rows.clone()), y.part(rows));
        }
    });
}

/// `y[index] = product + beta y[index]`.
#[inline(always)]
fn combine<T: Field>(product: T, beta: T, y: Vector<'_, T>, index: usize) {
    y.set(index, if beta.is_zero() { product } else { product + beta * y.get(index) });
}

/// `y += alpha a x`, several columns at a time. `y` has unit step.
#[inline(always)]
fn add_columns<S: Simd, T: Field>(simd: S, alpha: T, a: Matrix<'_, T>, x: Vector<'_, T>, y: Vector<'_, T>) {
    const GROUP: usize = 4;
    let grouped = if a.row_step() == 1 { a.columns() / GROUP * GROUP } else { 0 };
    for j in (0..grouped).step_by(GROUP) {
        axpys::<S, T, GROUP>(simd, array::from_fn(|k| alpha * x.get(j + k)), array::from_fn(|k| a.column(j + k)), y);
    }
    for j in grouped..a.columns() {
        level1::axpy(alpha * x.get(j), a.column(j), y);
    }
}

/// `y = alpha a x + beta y`, several rows at a time. `x` has unit step.
#[inline(always)]
fn dot_rows<S: Simd, T: Field>(simd: S, alpha: T, a: Matrix<'_, T>, x: Vector<'_, T>, beta: T, y: Vector<'_, T>) {
    const GROUP: usize = 4;
    let grouped = if a.column_step() == 1 { a.rows() / GROUP * GROUP } else { 0 };
    for i in (0..grouped).step_by(GROUP) {
        let products = dots::<S, T, GROUP, 2>(simd, array::from_fn(|k| a.row(i + k)), x);
        for (k, product) in products.into_iter().enumerate() {
            combine(alpha * product, beta, y, i + k);
        }
    }
    for i in grouped..a.rows() {
        combine(alpha * level1::dot(a.row(i), x), beta, y, i);
    }
}
