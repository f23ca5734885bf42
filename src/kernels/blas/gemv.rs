//! The general matrix-vector product.

use std::ops::Range;

use super::level1::{self, axpys, cost, dots, share_out};
use super::partition::block;
use super::{Dense, Field, Matrix, Vector, overlap};
use crate::error::Result;
use crate::runtime;
use crate::simd::{Simd, dispatch};

/// How many rows share each load of `x`.
const ROWS: usize = 8;
/// How much of `y` stays in cache while the columns go by.
const STRIP_BYTES: usize = 32 << 10;
/// The least of a matrix, and the fewest columns, that are worth a partial sum of their own.
const PART_BYTES: usize = 128 << 10;
const PART_COLUMNS: usize = 96;
/// The most partial sums.
const MAX_PARTS: usize = 64;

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
        sums.rescale(beta);
        by_columns(alpha, a, x, sums)?;
        if gathered.is_some() {
            level1::copy(sums, y);
        }
    } else {
        let gathered = gather(x, true)?;
        let x = gathered.as_ref().map_or(x, |x| x.view().column(0));
        let count = a.rows().div_ceil(ROWS);
        let cost = overlap::shared_cost(y.as_column(), &[a, x.as_column()], count, cost::<T>(ROWS * a.columns()));
        let work = |groups: Range<usize>| {
            let rows = groups.start * ROWS..(groups.end * ROWS).min(a.rows());
            dispatch!(simd => dot_rows(simd, alpha, a.row_range(rows.clone()), x, beta, y.part(rows)));
        };
        // SAFETY: a group writes its own part of `y`, which is apart from all else if there is a cost.
        unsafe { share_out(count, cost, work) };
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

/// `y += alpha a x`. Threads take strips of a tall matrix. Of any other they take runs of columns, which stream
/// from memory better than thin strips would, and sum them apart.
fn by_columns<T: Field>(alpha: T, a: Matrix<'_, T>, x: Vector<'_, T>, y: Vector<'_, T>) -> Result<()> {
    let m = a.rows();
    let n = a.columns();
    let column_bytes = a.rows() * size_of::<T>();
    let add =
        |a: Matrix<'_, T>, x: Vector<'_, T>, y: Vector<'_, T>| dispatch!(simd => add_columns(simd, alpha, a, x, y));
    let pieces = column_bytes.saturating_mul(n) / PART_BYTES;
    // No sum depends on the strips.
    let threads = runtime::threads_for(cost::<T>(m.saturating_mul(n)));
    if pieces < 2 {
        add(a, x, y);
    } else if column_bytes > STRIP_BYTES || n < 2 * PART_COLUMNS {
        let strips = column_bytes.div_ceil(STRIP_BYTES).next_multiple_of(threads);
        let height = m.div_ceil(strips).next_multiple_of(16);
        let work = |strips: Range<usize>| {
            for rows in strips.map(|strip| block(strip, height, m)) {
                add(a.row_range(rows.clone()), x, y.part(rows));
            }
            Ok(())
        };
        // SAFETY: a strip writes its own part of `y`.
        unsafe {
            overlap::split(y.as_column(), &[a, x.as_column()], strips, cost::<T>(height.saturating_mul(n)), work)
        }?;
    } else {
        let parts = 1 << pieces.min(n / PART_COLUMNS).min(MAX_PARTS).ilog2();
        // Each partial sum has cache lines of its own.
        let (room, width) = (Dense::unfilled(m.next_multiple_of(32), parts)?, n.div_ceil(parts).next_multiple_of(8));
        let sums = room.view().row_range(0..m);
        let strips = threads.div_ceil(parts);
        let height = m.div_ceil(strips).next_multiple_of(32);
        let work = |items: Range<usize>| {
            for (part, rows) in items.map(|item| (item / strips, block(item % strips, height, m))) {
                let (sum, columns) = (sums.column(part).part(rows.clone()), block(part, width, n));
                sum.rescale(T::zero());
                add(a.block(rows, columns.clone()), x.part(columns), sum);
            }
            Ok(())
        };
        // SAFETY: an item writes its own part of a column of `sums`.
        unsafe { overlap::split(sums, &[a, x.as_column()], parts * strips, cost::<T>(height * width), work) }?;
        (0..parts).for_each(|part| level1::axpy(T::one(), sums.column(part), y));
    }
    Ok(())
}

/// `y[index] = product + beta y[index]`.
#[inline(always)]
fn combine<T: Field>(product: T, beta: T, y: Vector<'_, T>, index: usize) {
    y.set(index, if beta.is_zero() { product } else { product + beta * y.get(index) });
}

/// `y += alpha a x`, several columns at a time. `y` has unit step.
#[inline(always)]
fn add_columns<S: Simd, T: Field>(simd: S, alpha: T, a: Matrix<'_, T>, x: Vector<'_, T>, y: Vector<'_, T>) {
    if a.row_step() != 1 {
        return (0..a.columns()).for_each(|j| level1::axpy(alpha * x.get(j), a.column(j), y));
    }
    let done = add_groups::<S, T, 8>(simd, alpha, a, x, y, 0);
    let done = add_groups::<S, T, 3>(simd, alpha, a, x, y, done);
    add_groups::<S, T, 1>(simd, alpha, a, x, y, done);
}

/// Adds whole groups of `N` columns from `start` on, and gives the first column that is left.
#[inline(always)]
fn add_groups<S: Simd, T: Field, const N: usize>(
    simd: S,
    alpha: T,
    a: Matrix<'_, T>,
    x: Vector<'_, T>,
    y: Vector<'_, T>,
    mut start: usize,
) -> usize {
    while start + N <= a.columns() {
        let (mut alphas, mut columns) = ([alpha; N], [y; N]);
        for k in 0..N {
            (alphas[k], columns[k]) = (alpha * x.get(start + k), a.column(start + k));
        }
        axpys(simd, alphas, columns, y);
        start += N;
    }
    start
}

/// `y = alpha a x + beta y`, several rows at a time. `x` has unit step.
#[inline(always)]
fn dot_rows<S: Simd, T: Field>(simd: S, alpha: T, a: Matrix<'_, T>, x: Vector<'_, T>, beta: T, y: Vector<'_, T>) {
    let grouped = if a.column_step() == 1 { a.rows() / ROWS * ROWS } else { 0 };
    for i in (0..grouped).step_by(ROWS) {
        let mut rows = [x; ROWS];
        rows.iter_mut().enumerate().for_each(|(k, row)| *row = a.row(i + k));
        let products = dots::<S, T, ROWS, 1>(simd, rows, x);
        for (k, product) in products.into_iter().enumerate() {
            combine(alpha * product, beta, y, i + k);
        }
    }
    for i in grouped..a.rows() {
        combine(alpha * level1::dot(a.row(i), x), beta, y, i);
    }
}
