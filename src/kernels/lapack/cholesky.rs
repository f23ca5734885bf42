//! `A = L Lᵀ`. Only the lower triangle is read and written; `Uᵀ U` is the same on the transpose.

use super::{Breakdown, divide, halfway};
use crate::error::Result;
use crate::kernels::blas::{self, Matrix, Real, Triangle};

/// The side of the blocks that are factored one column at a time.
const LEAF: usize = 128;

/// Replaces the lower triangle of `a` with `L`: `potrf`. Stops at the first pivot that is not positive.
pub fn factor<T: Real>(a: Matrix<'_, T>) -> Result<Breakdown> {
    let n = a.rows();
    if n <= LEAF {
        return factor_leaf(a);
    }
    let half = halfway(n);
    let corner = a.block(0..half, 0..half);
    let below = a.block(half..n, 0..half);
    let rest = a.block(half..n, half..n);
    if let Some(index) = factor(corner)? {
        return Ok(Some(index));
    }
    Triangle::lower(corner).solve(T::one(), below.t())?;
    blas::gemm_lower(-T::one(), below, below.t(), T::one(), rest)?;
    Ok(factor(rest)?.map(|index| half + index))
}

fn factor_leaf<T: Real>(a: Matrix<'_, T>) -> Result<Breakdown> {
    let n = a.rows();
    for j in 0..n {
        let column = a.column(j).part(j..n);
        blas::gemv(-T::one(), a.block(j..n, 0..j), a.row(j).part(0..j), T::one(), column)?;
        let pivot = column.get(0);
        if pivot <= T::zero() || pivot.is_nan() {
            return Ok(Some(j));
        }
        column.set(0, pivot.sqrt());
        divide(column.part(1..n - j), pivot.sqrt());
    }
    Ok(None)
}

/// Replaces `b` with `A⁻¹ b`: `potrs`.
pub fn solve<T: Real>(lower: Matrix<'_, T>, b: Matrix<'_, T>) -> Result<()> {
    Triangle::lower(lower).solve(T::one(), b)?;
    Triangle::upper(lower.t()).solve(T::one(), b)
}
