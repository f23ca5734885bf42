//! `A = L Lᵀ`. Only the lower triangle is read and written; `Uᵀ U` is the same on the transpose.

use super::{Breakdown, halfway};
use crate::error::Result;
use crate::kernels::blas::{self, Matrix, Real, Triangle};

/// The side of the blocks that are factored one element at a time.
const LEAF: usize = 16;

/// Replaces the lower triangle of `a` with `L`: `potrf`. Stops at the first pivot that is not positive.
pub fn factor<T: Real>(a: Matrix<'_, T>) -> Result<Breakdown> {
    let n = a.rows();
    if n <= LEAF {
        return Ok(factor_leaf(a));
    }
    let half = halfway(n);
    let (corner, below, rest) = (a.block(0..half, 0..half), a.block(half..n, 0..half), a.block(half..n, half..n));
    if let Some(index) = factor(corner)? {
        return Ok(Some(index));
    }
    Triangle::lower(corner).solve(T::one(), below.t())?;
    blas::gemm_lower(-T::one(), below, below.t(), T::one(), rest)?;
    Ok(factor(rest)?.map(|index| half + index))
}

fn factor_leaf<T: Real>(a: Matrix<'_, T>) -> Breakdown {
    for j in 0..a.rows() {
        let reduced = |i: usize| (0..j).fold(a.get(i, j), |rest, k| rest - a.get(i, k) * a.get(j, k));
        let pivot = reduced(j);
        if pivot <= T::zero() || pivot.is_nan() {
            a.set(j, j, pivot);
            return Some(j);
        }
        let root = pivot.sqrt();
        a.set(j, j, root);
        (j + 1..a.rows()).for_each(|i| a.set(i, j, reduced(i) / root));
    }
    None
}

/// Replaces `b` with `A⁻¹ b`: `potrs`.
pub fn solve<T: Real>(lower: Matrix<'_, T>, b: Matrix<'_, T>) -> Result<()> {
    Triangle::lower(lower).solve(T::one(), b)?;
    Triangle::upper(lower.t()).solve(T::one(), b)
}
