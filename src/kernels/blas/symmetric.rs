//! Level 3 with a symmetric or Hermitian operand or result. Each routine takes the lower triangle; the upper one is
//! that of the transpose.

use std::ops::Range;

use super::gemm::cost;
use super::partition::{Partition, block};
use super::{Dense, Field, Matrix, Packed, gemm, overlap};
use crate::error::Result;

/// The rows of a band of the result. Its square on the diagonal is computed in full.
const BAND: usize = 48;
/// The most rows of the right factor that are packed at once.
const SLAB: usize = 512;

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
    // Bands follow the result's memory: those of a column-major one are bands of the upper triangle of its transpose.
    let upper = c.prefers_columns();
    let (a, b, c) = if upper { (b.t(), a.t(), c.t()) } else { (a, b, c) };
    let (n, k) = (c.rows(), if alpha.is_zero() { 0 } else { a.columns() });
    let (bands, slabs) = (n.div_ceil(BAND), Partition::new(k.max(1), if n > BAND { SLAB } else { usize::MAX }));
    slabs.parts().map(|inner| inner.start..inner.end.min(k)).try_for_each(|inner| {
        let beta = if inner.start == 0 { beta } else { T::one() };
        let (a, b) = (a.column_range(inner.clone()), b.row_range(inner));
        let packed = Packed::new(b, bands, BAND)?;
        let work = |items: Range<usize>| {
            let room = Dense::unfilled(BAND.min(n), BAND.min(n))?;
            // Long and short bands alternate, so that each run of items has about the same work.
            for band in items.map(|item| if item % 2 == 0 { item / 2 } else { bands - 1 - item / 2 }) {
                let span = block(band, BAND, n);
                let a = a.row_range(span.clone());
                let c = c.row_range(span.clone());
                let len = span.len();
                let beside = if upper { span.end..n } else { 0..span.start };
                if !beside.is_empty() {
                    packed.multiply(alpha, a, beside.clone(), beta, c.column_range(beside))?;
                }
                let (square, c) = (room.view().t().block(0..len, 0..len), c.column_range(span.clone()));
                packed.multiply(alpha, a, span, T::zero(), square)?;
                for (i, kept) in (0..len).map(|i| (i, if upper { i..len } else { 0..i + 1 })) {
                    let row = c.row(i).part(kept.clone());
                    row.rescale(beta);
                    super::axpy(T::one(), square.row(i).part(kept), row);
                }
            }
            Ok(())
        };
        // SAFETY: a band writes its own rows of `c`.
        unsafe { overlap::split(c, &[a, b], bands, cost::<T>(BAND, a.columns(), n / 2), work) }
    })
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
