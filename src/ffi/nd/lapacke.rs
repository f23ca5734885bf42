//! The exports of LAPACKE.

use std::ffi::c_char;

use super::blas::nd_blas_layout;
use crate::ffi::blas::lapack::*;
use crate::ffi::blas::lapacke;

/// Factors `A = P L U` in place. Step i exchanges row i with row `ipiv[i]`, counted from 1. Returns i > 0 if U(i, i) is
/// 0; the factors are complete even so.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nd_lapacke_sgetrf(
    layout: nd_blas_layout, m: i32, n: i32, a: *mut f32, lda: i32, ipiv: *mut i32,
) -> i32 {
    lapacke!(lapacke_sgetrf: getrf::<f32>, layout, m, n, a, lda, ipiv)
}

/// `nd_lapacke_sgetrf` for `double`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nd_lapacke_dgetrf(
    layout: nd_blas_layout, m: i32, n: i32, a: *mut f64, lda: i32, ipiv: *mut i32,
) -> i32 {
    lapacke!(lapacke_dgetrf: getrf::<f64>, layout, m, n, a, lda, ipiv)
}

/// Solves `op(A) X = B` in place with the factors from `nd_lapacke_sgetrf`. `trans` is 'N', 'T' or 'C'.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nd_lapacke_sgetrs(
    layout: nd_blas_layout, trans: c_char, n: i32, nrhs: i32, a: *const f32, lda: i32, ipiv: *const i32, b: *mut f32,
    ldb: i32,
) -> i32 {
    lapacke!(lapacke_sgetrs: getrs::<f32>, layout, trans, n, nrhs, a, lda, ipiv, b, ldb)
}

/// `nd_lapacke_sgetrs` for `double`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nd_lapacke_dgetrs(
    layout: nd_blas_layout, trans: c_char, n: i32, nrhs: i32, a: *const f64, lda: i32, ipiv: *const i32, b: *mut f64,
    ldb: i32,
) -> i32 {
    lapacke!(lapacke_dgetrs: getrs::<f64>, layout, trans, n, nrhs, a, lda, ipiv, b, ldb)
}

/// Replaces the factors from `nd_lapacke_sgetrf` with the inverse. Returns i > 0 if U(i, i) is 0, and then changes
/// nothing.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nd_lapacke_sgetri(
    layout: nd_blas_layout, n: i32, a: *mut f32, lda: i32, ipiv: *const i32,
) -> i32 {
    lapacke!(lapacke_sgetri: getri::<f32>, layout, n, a, lda, ipiv)
}

/// `nd_lapacke_sgetri` for `double`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nd_lapacke_dgetri(
    layout: nd_blas_layout, n: i32, a: *mut f64, lda: i32, ipiv: *const i32,
) -> i32 {
    lapacke!(lapacke_dgetri: getri::<f64>, layout, n, a, lda, ipiv)
}

/// Factors A and solves `A X = B`, both in place. Returns i > 0 if U(i, i) is 0, and then leaves B.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nd_lapacke_sgesv(
    layout: nd_blas_layout, n: i32, nrhs: i32, a: *mut f32, lda: i32, ipiv: *mut i32, b: *mut f32, ldb: i32,
) -> i32 {
    lapacke!(lapacke_sgesv: gesv::<f32>, layout, n, nrhs, a, lda, ipiv, b, ldb)
}

/// `nd_lapacke_sgesv` for `double`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nd_lapacke_dgesv(
    layout: nd_blas_layout, n: i32, nrhs: i32, a: *mut f64, lda: i32, ipiv: *mut i32, b: *mut f64, ldb: i32,
) -> i32 {
    lapacke!(lapacke_dgesv: gesv::<f64>, layout, n, nrhs, a, lda, ipiv, b, ldb)
}

/// Factors `A = Q R` in place: R above, and the vectors of min(m, n) reflectors below, with their factors in `tau`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nd_lapacke_sgeqrf(
    layout: nd_blas_layout, m: i32, n: i32, a: *mut f32, lda: i32, tau: *mut f32,
) -> i32 {
    lapacke!(lapacke_sgeqrf: geqrf::<f32>, layout, m, n, a, lda, tau)
}

/// `nd_lapacke_sgeqrf` for `double`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nd_lapacke_dgeqrf(
    layout: nd_blas_layout, m: i32, n: i32, a: *mut f64, lda: i32, tau: *mut f64,
) -> i32 {
    lapacke!(lapacke_dgeqrf: geqrf::<f64>, layout, m, n, a, lda, tau)
}

/// Replaces the first k reflectors from `nd_lapacke_sgeqrf` with the first n columns of their product.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nd_lapacke_sorgqr(
    layout: nd_blas_layout, m: i32, n: i32, k: i32, a: *mut f32, lda: i32, tau: *const f32,
) -> i32 {
    lapacke!(lapacke_sorgqr: orgqr::<f32>, layout, m, n, k, a, lda, tau)
}

/// `nd_lapacke_sorgqr` for `double`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nd_lapacke_dorgqr(
    layout: nd_blas_layout, m: i32, n: i32, k: i32, a: *mut f64, lda: i32, tau: *const f64,
) -> i32 {
    lapacke!(lapacke_dorgqr: orgqr::<f64>, layout, m, n, k, a, lda, tau)
}

/// Factors `A = L L^T` ('L') or `A = U^T U` ('U') in that triangle. Returns i > 0 if the leading minor of order i is
/// not positive.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nd_lapacke_spotrf(layout: nd_blas_layout, uplo: c_char, n: i32, a: *mut f32, lda: i32) -> i32 {
    lapacke!(lapacke_spotrf: potrf::<f32>, layout, uplo, n, a, lda)
}

/// `nd_lapacke_spotrf` for `double`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nd_lapacke_dpotrf(layout: nd_blas_layout, uplo: c_char, n: i32, a: *mut f64, lda: i32) -> i32 {
    lapacke!(lapacke_dpotrf: potrf::<f64>, layout, uplo, n, a, lda)
}

/// Solves `A X = B` in place with the factor from `nd_lapacke_spotrf`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nd_lapacke_spotrs(
    layout: nd_blas_layout, uplo: c_char, n: i32, nrhs: i32, a: *const f32, lda: i32, b: *mut f32, ldb: i32,
) -> i32 {
    lapacke!(lapacke_spotrs: potrs::<f32>, layout, uplo, n, nrhs, a, lda, b, ldb)
}

/// `nd_lapacke_spotrs` for `double`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nd_lapacke_dpotrs(
    layout: nd_blas_layout, uplo: c_char, n: i32, nrhs: i32, a: *const f64, lda: i32, b: *mut f64, ldb: i32,
) -> i32 {
    lapacke!(lapacke_dpotrs: potrs::<f64>, layout, uplo, n, nrhs, a, lda, b, ldb)
}

/// `A = U diag(s) V^T`, with s descending. A job asks for all vectors ('A'), the first min(m, n) ('S'), those over A
/// ('O'), or none ('N'). `superb` is null or gets min(m, n) - 1 zeros. Returns 1 if the iteration fails.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nd_lapacke_sgesvd(
    layout: nd_blas_layout, jobu: c_char, jobvt: c_char, m: i32, n: i32, a: *mut f32, lda: i32, s: *mut f32,
    u: *mut f32, ldu: i32, vt: *mut f32, ldvt: i32, superb: *mut f32,
) -> i32 {
    lapacke!(lapacke_sgesvd: gesvd::<f32>, layout, jobu, jobvt, m, n, a, lda, s, u, ldu, vt, ldvt, superb)
}

/// `nd_lapacke_sgesvd` for `double`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nd_lapacke_dgesvd(
    layout: nd_blas_layout, jobu: c_char, jobvt: c_char, m: i32, n: i32, a: *mut f64, lda: i32, s: *mut f64,
    u: *mut f64, ldu: i32, vt: *mut f64, ldvt: i32, superb: *mut f64,
) -> i32 {
    lapacke!(lapacke_dgesvd: gesvd::<f64>, layout, jobu, jobvt, m, n, a, lda, s, u, ldu, vt, ldvt, superb)
}

/// `nd_lapacke_sgesvd` with one job for both sides. With 'O', U goes over A if m >= n, and V^T otherwise.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nd_lapacke_sgesdd(
    layout: nd_blas_layout, jobz: c_char, m: i32, n: i32, a: *mut f32, lda: i32, s: *mut f32, u: *mut f32, ldu: i32,
    vt: *mut f32, ldvt: i32,
) -> i32 {
    lapacke!(lapacke_sgesdd: gesdd::<f32>, layout, jobz, m, n, a, lda, s, u, ldu, vt, ldvt)
}

/// `nd_lapacke_sgesdd` for `double`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nd_lapacke_dgesdd(
    layout: nd_blas_layout, jobz: c_char, m: i32, n: i32, a: *mut f64, lda: i32, s: *mut f64, u: *mut f64, ldu: i32,
    vt: *mut f64, ldvt: i32,
) -> i32 {
    lapacke!(lapacke_dgesdd: gesdd::<f64>, layout, jobz, m, n, a, lda, s, u, ldu, vt, ldvt)
}

/// The ascending eigenvalues of a symmetric matrix. With `jobz` 'V', not 'N', its eigenvectors replace A as columns.
/// Returns 1 if the iteration fails.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nd_lapacke_ssyev(
    layout: nd_blas_layout, jobz: c_char, uplo: c_char, n: i32, a: *mut f32, lda: i32, w: *mut f32,
) -> i32 {
    lapacke!(lapacke_ssyev: syev::<f32>, layout, jobz, uplo, n, a, lda, w)
}

/// `nd_lapacke_ssyev` for `double`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nd_lapacke_dsyev(
    layout: nd_blas_layout, jobz: c_char, uplo: c_char, n: i32, a: *mut f64, lda: i32, w: *mut f64,
) -> i32 {
    lapacke!(lapacke_dsyev: syev::<f64>, layout, jobz, uplo, n, a, lda, w)
}

/// The eigenvalues `wr + i wi`, and with jobs 'V', not 'N', the left and right eigenvectors as columns of norm 1. The
/// two columns of a conjugate pair hold the real and imaginary parts of its first vector. Returns 1 if the iteration
/// fails.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nd_lapacke_sgeev(
    layout: nd_blas_layout, jobvl: c_char, jobvr: c_char, n: i32, a: *mut f32, lda: i32, wr: *mut f32, wi: *mut f32,
    vl: *mut f32, ldvl: i32, vr: *mut f32, ldvr: i32,
) -> i32 {
    lapacke!(lapacke_sgeev: geev::<f32>, layout, jobvl, jobvr, n, a, lda, wr, wi, vl, ldvl, vr, ldvr)
}

/// `nd_lapacke_sgeev` for `double`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nd_lapacke_dgeev(
    layout: nd_blas_layout, jobvl: c_char, jobvr: c_char, n: i32, a: *mut f64, lda: i32, wr: *mut f64, wi: *mut f64,
    vl: *mut f64, ldvl: i32, vr: *mut f64, ldvr: i32,
) -> i32 {
    lapacke!(lapacke_dgeev: geev::<f64>, layout, jobvl, jobvr, n, a, lda, wr, wi, vl, ldvl, vr, ldvr)
}

/// Solves `op(A) X = B` in place, by least squares or with the least norm, and leaves A factored. `trans` is 'N' or
/// 'T', and B has max(m, n) rows. Returns i > 0 if diagonal element i of the triangular factor is 0.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nd_lapacke_sgels(
    layout: nd_blas_layout, trans: c_char, m: i32, n: i32, nrhs: i32, a: *mut f32, lda: i32, b: *mut f32, ldb: i32,
) -> i32 {
    lapacke!(lapacke_sgels: gels::<f32>, layout, trans, m, n, nrhs, a, lda, b, ldb)
}

/// `nd_lapacke_sgels` for `double`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nd_lapacke_dgels(
    layout: nd_blas_layout, trans: c_char, m: i32, n: i32, nrhs: i32, a: *mut f64, lda: i32, b: *mut f64, ldb: i32,
) -> i32 {
    lapacke!(lapacke_dgels: gels::<f64>, layout, trans, m, n, nrhs, a, lda, b, ldb)
}
