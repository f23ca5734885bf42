//! The system's OpenBLAS as the provider of [`gemm`], for builds with the feature `openblas`.

use cblas_sys::{CBLAS_TRANSPOSE, CblasColMajor, CblasConjTrans, CblasNoTrans, CblasTrans};
use openblas_src as _;

use super::{Field, Matrix};
use crate::dtype::DType;
use crate::error::Result;

/// How CBLAS describes `matrix` in a column-major call, if it can.
fn describe<T: Field>(matrix: Matrix<'_, T>) -> Option<(CBLAS_TRANSPOSE, i32)> {
    let leading = |matrix: Matrix<'_, T>| {
        let step = if matrix.columns() == 1 { matrix.rows() as isize } else { matrix.column_step() };
        let fits = (matrix.row_step() == 1 || matrix.rows() == 1) && step >= matrix.rows() as isize;
        i32::try_from(step).ok().filter(|_| fits && i32::try_from(matrix.columns()).is_ok())
    };
    if T::COMPLEX && matrix.raw().conjugated {
        return Some((CblasConjTrans, leading(matrix.t())?));
    }
    leading(matrix).map(|step| (CblasNoTrans, step)).or_else(|| Some((CblasTrans, leading(matrix.t())?)))
}

/// [`super::gemm`] on OpenBLAS. Views that CBLAS cannot describe go to the built-in one.
pub fn gemm<T: Field>(alpha: T, a: Matrix<'_, T>, b: Matrix<'_, T>, beta: T, c: Matrix<'_, T>) -> Result<()> {
    let (a, b, c) = if c.prefers_columns() { (a, b, c) } else { (b.t(), a.t(), c.t()) };
    let (false, Some((of_a, lda)), Some((of_b, ldb)), Some((CblasNoTrans, ldc))) = (
        a.is_empty() || b.is_empty() || alpha.is_zero() || !c.is_sole_output(&[a, b]),
        describe(a),
        describe(b),
        describe(c),
    ) else {
        return super::gemm(alpha, a, b, beta, c);
    };
    let [m, n, k] = [c.rows(), c.columns(), a.columns()].map(|size| size as i32);
    let [a, b, c] = [a, b, c].map(|matrix| matrix.address(0, 0));
    macro_rules! call {
        ($routine:ident, $alpha:expr, $beta:expr) => {
            cblas_sys::$routine(
                CblasColMajor,
                of_a,
                of_b,
                m,
                n,
                k,
                $alpha,
                a.cast(),
                lda,
                b.cast(),
                ldb,
                $beta,
                c.cast(),
                ldc,
            )
        };
    }
    // SAFETY: the descriptions reach the elements of the views, and each routine is that of the element type.
    unsafe {
        match T::DTYPE {
            DType::F32 => call!(cblas_sgemm, bytemuck::cast(alpha), bytemuck::cast(beta)),
            DType::F64 => call!(cblas_dgemm, bytemuck::cast(alpha), bytemuck::cast(beta)),
            DType::C64 => call!(cblas_cgemm, (&raw const alpha).cast(), (&raw const beta).cast()),
            _ => call!(cblas_zgemm, (&raw const alpha).cast(), (&raw const beta).cast()),
        }
    }
    Ok(())
}
