//! `P A = L U` with partial pivoting. Step `i` exchanges row `i` with row `pivots[i]`, counted from 0.

use super::{Breakdown, divide, halfway, zero_pivot};
use crate::buffer::filled;
use crate::error::Result;
use crate::kernels::blas::{self, Dense, Matrix, Real, Triangle, block};

/// The most columns that are factored one at a time.
const LEAF: usize = 16;

/// Replaces `a` with `L` and `U`, and gives the pivots: `getrf`. A singular matrix is factored to the end.
pub fn factor<T: Real>(a: Matrix<'_, T>) -> Result<(Vec<usize>, Breakdown)> {
    let mut pivots = filled(0, a.rows().min(a.columns()))?;
    a.by_columns(|a| {
        let (left, right) = (a.column_range(0..pivots.len()), a.column_range(pivots.len()..a.columns()));
        factor_tall(left, &mut pivots)?;
        eliminate(left, &pivots, right)
    })?;
    Ok((pivots, zero_pivot(a)))
}

fn factor_tall<T: Real>(a: Matrix<'_, T>, pivots: &mut [usize]) -> Result<()> {
    let (m, n) = (a.rows(), a.columns());
    if n <= LEAF {
        return factor_leaf(a, pivots);
    }
    let half = halfway(n);
    let (early, late) = pivots.split_at_mut(half);
    factor_tall(a.column_range(0..half), early)?;
    eliminate(a.column_range(0..half), early, a.column_range(half..n))?;
    factor_tall(a.block(half..m, half..n), late)?;
    exchange_rows(a.block(half..m, 0..half), late.iter().copied().enumerate());
    late.iter_mut().for_each(|pivot| *pivot += half);
    Ok(())
}

/// Crout's order: each step brings one column of `L` and one row of `U` up to date.
fn factor_leaf<T: Real>(a: Matrix<'_, T>, pivots: &mut [usize]) -> Result<()> {
    let (m, n) = (a.rows(), a.columns());
    for (j, pivot) in pivots.iter_mut().enumerate() {
        let column = a.column(j);
        blas::gemv(-T::one(), a.block(j..m, 0..j), column.part(0..j), T::one(), column.part(j..m))?;
        *pivot = j + blas::iamax(column.part(j..m));
        exchange_rows(a, [(j, *pivot)].into_iter());
        if !column.get(j).is_zero() {
            divide(column.part(j + 1..m), column.get(j));
        }
        let multipliers = a.row(j).part(0..j);
        for later in (j + 1..n).map(|k| a.column(k)) {
            later.set(j, multipliers.values().zip(later.values()).fold(later.get(j), |rest, (l, u)| rest - l * u));
        }
    }
    Ok(())
}

/// Does to the columns of `rest` what factoring did to those of `factored`.
fn eliminate<T: Real>(factored: Matrix<'_, T>, pivots: &[usize], rest: Matrix<'_, T>) -> Result<()> {
    let (m, k) = (factored.rows(), pivots.len());
    exchange_rows(rest, pivots.iter().copied().enumerate());
    unit_lower(factored.row_range(0..k)).solve(T::one(), rest.row_range(0..k))?;
    blas::gemm(-T::one(), factored.row_range(k..m), rest.row_range(0..k), T::one(), rest.row_range(k..m))
}

#[inline(always)]
fn exchange_rows<T: Real>(a: Matrix<'_, T>, pairs: impl Iterator<Item = (usize, usize)> + Clone) {
    if !a.prefers_columns() {
        return pairs.for_each(|(i, k)| blas::swap(a.row(i), a.row(k)));
    }
    for column in (0..a.columns()).map(|j| a.column(j)) {
        for (i, k) in pairs.clone() {
            let (upper, lower) = (column.get(i), column.get(k));
            column.set(i, lower);
            column.set(k, upper);
        }
    }
}

fn unit_lower<T: Real>(lu: Matrix<'_, T>) -> Triangle<'_, T> {
    Triangle { unit: true, ..Triangle::lower(lu) }
}

/// Replaces `b` with `A⁻¹ b`, or with `A⁻ᵀ b` if `transpose` holds: `getrs`.
pub fn solve<T: Real>(lu: Matrix<'_, T>, pivots: &[usize], transpose: bool, b: Matrix<'_, T>) -> Result<()> {
    let lower = unit_lower(lu);
    let upper = Triangle::upper(lu);
    let pairs = pivots.iter().copied().enumerate();
    if transpose {
        upper.t_if(true).solve(T::one(), b)?;
        lower.t_if(true).solve(T::one(), b)?;
        exchange_rows(b, pairs.rev());
        return Ok(());
    }
    exchange_rows(b, pairs);
    lower.solve(T::one(), b)?;
    upper.solve(T::one(), b)
}

/// Replaces the factors of a square matrix with its inverse `U⁻¹ L⁻¹ P`, unless it is singular: `getri`.
pub fn invert<T: Real>(lu: Matrix<'_, T>, pivots: &[usize]) -> Result<Breakdown> {
    if let Some(index) = zero_pivot(lu) {
        return Ok(Some(index));
    }
    let n = lu.rows();
    let room = Dense::unfilled(n, n)?;
    let inverse = room.view();
    inverse.set_identity();
    // L⁻¹ is triangular too, so each panel of it starts at the diagonal.
    let width = (n / 8).max(32).next_multiple_of(8);
    for columns in (0..n.div_ceil(width)).map(|panel| block(panel, width, n)) {
        unit_lower(lu).part(columns.start..n).solve(T::one(), inverse.block(columns.start..n, columns))?;
    }
    Triangle::upper(lu).solve(T::one(), inverse)?;
    exchange_rows(inverse.t(), pivots.iter().copied().enumerate().rev());
    lu.copy_from(inverse);
    Ok(None)
}

/// The first pivot that is no larger than the rounding error of the terms that were subtracted to give it.
/// Unlike a determinant or a condition number, this test does not depend on how rows and columns are scaled.
pub fn negligible_pivot<T: Real>(lu: Matrix<'_, T>) -> Breakdown {
    (0..lu.rows()).find(|&j| {
        let terms = (0..j).fold(T::zero(), |sum, k| sum + (lu.get(j, k) * lu.get(k, j)).abs());
        lu.get(j, j).abs() <= T::from_f64(4.0) * T::epsilon() * terms
    })
}
