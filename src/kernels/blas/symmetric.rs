//! Level 3 with a symmetric or Hermitian operand or result. Each routine takes the lower triangle; the upper one is
//! that of the transpose.

use std::ops::Range;

use super::cut::block;
use super::gemm::cost;
use super::{Dense, Field, Matrix, gemm, overlap};
use crate::error::Result;

/// The side of the diagonal blocks, which are computed in full.
const LEAF: usize = 48;

/// `c = alpha a b + beta c`, where `lower` is a triangle of `a`: `symm` and `hemm`.
pub fn symm<T: Field>(
    hermitian: bool,
    alpha: T,
    lower: Matrix<'_, T>,
    b: Matrix<'_, T>,
    beta: T,
    c: Matrix<'_, T>,
) -> Result<()> {
    if alpha.is_zero() || c.is_empty() {
        c.rescale(beta);
        return Ok(());
    }
    gemm(alpha, Dense::mirror_of(lower, hermitian)?.view(), b, beta, c)
}

/// [`gemm`] that reads and writes only the lower triangle of the square `c`.
pub fn gemm_lower<T: Field>(alpha: T, a: Matrix<'_, T>, b: Matrix<'_, T>, beta: T, c: Matrix<'_, T>) -> Result<()> {
    let n = c.rows();
    let diagonal = |leaves: Range<usize>| {
        let room = Dense::unfilled(LEAF.min(n), LEAF.min(n))?;
        for span in leaves.map(|leaf| block(leaf, LEAF, n)) {
            let len = span.len();
            let (product, c) = (room.view().block(0..len, 0..len), c.block(span.clone(), span.clone()));
            gemm(alpha, a.row_range(span.clone()), b.column_range(span), T::zero(), product)?;
            for j in 0..len {
                let column = c.column(j).part(j..len);
                column.rescale(beta);
                super::axpy(T::one(), product.column(j).part(j..len), column);
            }
        }
        Ok(())
    };
    // SAFETY: a leaf writes its own block of `c`.
    unsafe { overlap::split(c, &[a, b], n.div_ceil(LEAF), cost::<T>(LEAF, a.columns(), LEAF), diagonal) }?;
    // Below the diagonal blocks the triangle is made of squares that double in size.
    for side in (0..).map(|level| LEAF << level).take_while(|&side| side < n) {
        let count = (n - side).div_ceil(2 * side);
        let cost = overlap::shared_cost(c, &[a, b], count, cost::<T>(side, a.columns(), side));
        let square = |pair: usize| {
            let (columns, rows) = (block(2 * pair, side, n), block(2 * pair + 1, side, n));
            gemm(alpha, a.row_range(rows.clone()), b.column_range(columns.clone()), beta, c.block(rows, columns))
        };
        // SAFETY: a square is a block of `c`, which is apart from all else if there is a cost.
        unsafe { super::for_each_product(count, cost, square) }?;
    }
    Ok(())
}

/// `c = alpha a aᵀ + beta c`, or with `b`, `c = alpha a bᵀ + alpha b aᵀ + beta c`: `syrk` and `syr2k`. If `hermitian`
/// holds, the transposes and the second `alpha` are conjugated, and the diagonal is real: `herk` and `her2k`.
pub fn rank_update<T: Field>(
    hermitian: bool,
    alpha: T,
    a: Matrix<'_, T>,
    b: Option<Matrix<'_, T>>,
    beta: T,
    lower: Matrix<'_, T>,
) -> Result<()> {
    if (alpha.is_zero() || a.is_empty()) && beta.is_one() {
        return Ok(());
    }
    // The imaginary parts of a Hermitian diagonal may hold anything beforehand, and are rounding errors afterwards.
    let settle_diagonal = || hermitian.then(|| lower.diagonal().make_real());
    settle_diagonal();
    gemm_lower(alpha, a, b.unwrap_or(a).t().conj_if(hermitian), beta, lower)?;
    if let Some(b) = b {
        gemm_lower(alpha.conj_if(hermitian), b, a.t().conj_if(hermitian), T::one(), lower)?;
    }
    settle_diagonal();
    Ok(())
}
