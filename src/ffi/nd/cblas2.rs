//! The exports of CBLAS level 2.

use std::ffi::c_void;

use super::blas::{nd_blas_diag, nd_blas_layout, nd_blas_transpose, nd_blas_uplo};
use crate::dtype::Complex;
use crate::ffi::blas::cblas;
use crate::ffi::blas::level2::*;

/// `y = alpha * op(A) x + beta * y` for an m by n matrix. If `beta` is 0, here and below, the output is not read.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nd_cblas_sgemv(
    layout: nd_blas_layout, trans: nd_blas_transpose, m: i32, n: i32, alpha: f32, a: *const f32, lda: i32,
    x: *const f32, incx: i32, beta: f32, y: *mut f32, incy: i32,
) {
    cblas!(cblas_sgemv: gemv::<f32>, layout, trans, m, n, alpha, a, lda, x, incx, beta, y, incy)
}

/// `nd_cblas_sgemv` for `double`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nd_cblas_dgemv(
    layout: nd_blas_layout, trans: nd_blas_transpose, m: i32, n: i32, alpha: f64, a: *const f64, lda: i32,
    x: *const f64, incx: i32, beta: f64, y: *mut f64, incy: i32,
) {
    cblas!(cblas_dgemv: gemv::<f64>, layout, trans, m, n, alpha, a, lda, x, incx, beta, y, incy)
}

/// `nd_cblas_sgemv` for complex `float`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nd_cblas_cgemv(
    layout: nd_blas_layout, trans: nd_blas_transpose, m: i32, n: i32, alpha: *const c_void, a: *const c_void, lda: i32,
    x: *const c_void, incx: i32, beta: *const c_void, y: *mut c_void, incy: i32,
) {
    cblas!(cblas_cgemv: gemv::<Complex<f32>>, layout, trans, m, n, alpha, a, lda, x, incx, beta, y, incy)
}

/// `nd_cblas_sgemv` for complex `double`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nd_cblas_zgemv(
    layout: nd_blas_layout, trans: nd_blas_transpose, m: i32, n: i32, alpha: *const c_void, a: *const c_void, lda: i32,
    x: *const c_void, incx: i32, beta: *const c_void, y: *mut c_void, incy: i32,
) {
    cblas!(cblas_zgemv: gemv::<Complex<f64>>, layout, trans, m, n, alpha, a, lda, x, incx, beta, y, incy)
}

/// `nd_cblas_sgemv` for a band with `kl` diagonals below the main one and `ku` above.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nd_cblas_sgbmv(
    layout: nd_blas_layout, trans: nd_blas_transpose, m: i32, n: i32, kl: i32, ku: i32, alpha: f32, a: *const f32,
    lda: i32, x: *const f32, incx: i32, beta: f32, y: *mut f32, incy: i32,
) {
    cblas!(cblas_sgbmv: gbmv::<f32>, layout, trans, m, n, kl, ku, alpha, a, lda, x, incx, beta, y, incy)
}

/// `nd_cblas_sgbmv` for `double`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nd_cblas_dgbmv(
    layout: nd_blas_layout, trans: nd_blas_transpose, m: i32, n: i32, kl: i32, ku: i32, alpha: f64, a: *const f64,
    lda: i32, x: *const f64, incx: i32, beta: f64, y: *mut f64, incy: i32,
) {
    cblas!(cblas_dgbmv: gbmv::<f64>, layout, trans, m, n, kl, ku, alpha, a, lda, x, incx, beta, y, incy)
}

/// `nd_cblas_sgbmv` for complex `float`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nd_cblas_cgbmv(
    layout: nd_blas_layout, trans: nd_blas_transpose, m: i32, n: i32, kl: i32, ku: i32, alpha: *const c_void,
    a: *const c_void, lda: i32, x: *const c_void, incx: i32, beta: *const c_void, y: *mut c_void, incy: i32,
) {
    cblas!(cblas_cgbmv: gbmv::<Complex<f32>>, layout, trans, m, n, kl, ku, alpha, a, lda, x, incx, beta, y, incy)
}

/// `nd_cblas_sgbmv` for complex `double`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nd_cblas_zgbmv(
    layout: nd_blas_layout, trans: nd_blas_transpose, m: i32, n: i32, kl: i32, ku: i32, alpha: *const c_void,
    a: *const c_void, lda: i32, x: *const c_void, incx: i32, beta: *const c_void, y: *mut c_void, incy: i32,
) {
    cblas!(cblas_zgbmv: gbmv::<Complex<f64>>, layout, trans, m, n, kl, ku, alpha, a, lda, x, incx, beta, y, incy)
}

/// `y = alpha * A x + beta * y` for a symmetric matrix.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nd_cblas_ssymv(
    layout: nd_blas_layout, uplo: nd_blas_uplo, n: i32, alpha: f32, a: *const f32, lda: i32, x: *const f32, incx: i32,
    beta: f32, y: *mut f32, incy: i32,
) {
    cblas!(cblas_ssymv: hemv::<f32>, layout, uplo, n, alpha, a, lda, x, incx, beta, y, incy)
}

/// `nd_cblas_ssymv` for `double`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nd_cblas_dsymv(
    layout: nd_blas_layout, uplo: nd_blas_uplo, n: i32, alpha: f64, a: *const f64, lda: i32, x: *const f64, incx: i32,
    beta: f64, y: *mut f64, incy: i32,
) {
    cblas!(cblas_dsymv: hemv::<f64>, layout, uplo, n, alpha, a, lda, x, incx, beta, y, incy)
}

/// `y = alpha * A x + beta * y` for a Hermitian matrix. For complex `float`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nd_cblas_chemv(
    layout: nd_blas_layout, uplo: nd_blas_uplo, n: i32, alpha: *const c_void, a: *const c_void, lda: i32,
    x: *const c_void, incx: i32, beta: *const c_void, y: *mut c_void, incy: i32,
) {
    cblas!(cblas_chemv: hemv::<Complex<f32>>, layout, uplo, n, alpha, a, lda, x, incx, beta, y, incy)
}

/// `nd_cblas_chemv` for complex `double`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nd_cblas_zhemv(
    layout: nd_blas_layout, uplo: nd_blas_uplo, n: i32, alpha: *const c_void, a: *const c_void, lda: i32,
    x: *const c_void, incx: i32, beta: *const c_void, y: *mut c_void, incy: i32,
) {
    cblas!(cblas_zhemv: hemv::<Complex<f64>>, layout, uplo, n, alpha, a, lda, x, incx, beta, y, incy)
}

/// `y = alpha * A x + beta * y` for a symmetric band with `k` diagonals on each side.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nd_cblas_ssbmv(
    layout: nd_blas_layout, uplo: nd_blas_uplo, n: i32, k: i32, alpha: f32, a: *const f32, lda: i32, x: *const f32,
    incx: i32, beta: f32, y: *mut f32, incy: i32,
) {
    cblas!(cblas_ssbmv: hbmv::<f32>, layout, uplo, n, k, alpha, a, lda, x, incx, beta, y, incy)
}

/// `nd_cblas_ssbmv` for `double`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nd_cblas_dsbmv(
    layout: nd_blas_layout, uplo: nd_blas_uplo, n: i32, k: i32, alpha: f64, a: *const f64, lda: i32, x: *const f64,
    incx: i32, beta: f64, y: *mut f64, incy: i32,
) {
    cblas!(cblas_dsbmv: hbmv::<f64>, layout, uplo, n, k, alpha, a, lda, x, incx, beta, y, incy)
}

/// `y = alpha * A x + beta * y` for a Hermitian band with `k` diagonals on each side. For complex `float`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nd_cblas_chbmv(
    layout: nd_blas_layout, uplo: nd_blas_uplo, n: i32, k: i32, alpha: *const c_void, a: *const c_void, lda: i32,
    x: *const c_void, incx: i32, beta: *const c_void, y: *mut c_void, incy: i32,
) {
    cblas!(cblas_chbmv: hbmv::<Complex<f32>>, layout, uplo, n, k, alpha, a, lda, x, incx, beta, y, incy)
}

/// `nd_cblas_chbmv` for complex `double`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nd_cblas_zhbmv(
    layout: nd_blas_layout, uplo: nd_blas_uplo, n: i32, k: i32, alpha: *const c_void, a: *const c_void, lda: i32,
    x: *const c_void, incx: i32, beta: *const c_void, y: *mut c_void, incy: i32,
) {
    cblas!(cblas_zhbmv: hbmv::<Complex<f64>>, layout, uplo, n, k, alpha, a, lda, x, incx, beta, y, incy)
}

/// `y = alpha * A x + beta * y` for a symmetric matrix in packed storage.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nd_cblas_sspmv(
    layout: nd_blas_layout, uplo: nd_blas_uplo, n: i32, alpha: f32, ap: *const f32, x: *const f32, incx: i32,
    beta: f32, y: *mut f32, incy: i32,
) {
    cblas!(cblas_sspmv: hpmv::<f32>, layout, uplo, n, alpha, ap, x, incx, beta, y, incy)
}

/// `nd_cblas_sspmv` for `double`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nd_cblas_dspmv(
    layout: nd_blas_layout, uplo: nd_blas_uplo, n: i32, alpha: f64, ap: *const f64, x: *const f64, incx: i32,
    beta: f64, y: *mut f64, incy: i32,
) {
    cblas!(cblas_dspmv: hpmv::<f64>, layout, uplo, n, alpha, ap, x, incx, beta, y, incy)
}

/// `y = alpha * A x + beta * y` for a Hermitian matrix in packed storage. For complex `float`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nd_cblas_chpmv(
    layout: nd_blas_layout, uplo: nd_blas_uplo, n: i32, alpha: *const c_void, ap: *const c_void, x: *const c_void,
    incx: i32, beta: *const c_void, y: *mut c_void, incy: i32,
) {
    cblas!(cblas_chpmv: hpmv::<Complex<f32>>, layout, uplo, n, alpha, ap, x, incx, beta, y, incy)
}

/// `nd_cblas_chpmv` for complex `double`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nd_cblas_zhpmv(
    layout: nd_blas_layout, uplo: nd_blas_uplo, n: i32, alpha: *const c_void, ap: *const c_void, x: *const c_void,
    incx: i32, beta: *const c_void, y: *mut c_void, incy: i32,
) {
    cblas!(cblas_zhpmv: hpmv::<Complex<f64>>, layout, uplo, n, alpha, ap, x, incx, beta, y, incy)
}

/// `x = op(A) x` for a triangular matrix.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nd_cblas_strmv(
    layout: nd_blas_layout, uplo: nd_blas_uplo, trans: nd_blas_transpose, diag: nd_blas_diag, n: i32, a: *const f32,
    lda: i32, x: *mut f32, incx: i32,
) {
    cblas!(cblas_strmv: trxv::<f32, false>, layout, uplo, trans, diag, n, a, lda, x, incx)
}

/// `nd_cblas_strmv` for `double`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nd_cblas_dtrmv(
    layout: nd_blas_layout, uplo: nd_blas_uplo, trans: nd_blas_transpose, diag: nd_blas_diag, n: i32, a: *const f64,
    lda: i32, x: *mut f64, incx: i32,
) {
    cblas!(cblas_dtrmv: trxv::<f64, false>, layout, uplo, trans, diag, n, a, lda, x, incx)
}

/// `nd_cblas_strmv` for complex `float`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nd_cblas_ctrmv(
    layout: nd_blas_layout, uplo: nd_blas_uplo, trans: nd_blas_transpose, diag: nd_blas_diag, n: i32, a: *const c_void,
    lda: i32, x: *mut c_void, incx: i32,
) {
    cblas!(cblas_ctrmv: trxv::<Complex<f32>, false>, layout, uplo, trans, diag, n, a, lda, x, incx)
}

/// `nd_cblas_strmv` for complex `double`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nd_cblas_ztrmv(
    layout: nd_blas_layout, uplo: nd_blas_uplo, trans: nd_blas_transpose, diag: nd_blas_diag, n: i32, a: *const c_void,
    lda: i32, x: *mut c_void, incx: i32,
) {
    cblas!(cblas_ztrmv: trxv::<Complex<f64>, false>, layout, uplo, trans, diag, n, a, lda, x, incx)
}

/// `x = op(A) x` for a triangular band with `k` more diagonals.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nd_cblas_stbmv(
    layout: nd_blas_layout, uplo: nd_blas_uplo, trans: nd_blas_transpose, diag: nd_blas_diag, n: i32, k: i32,
    a: *const f32, lda: i32, x: *mut f32, incx: i32,
) {
    cblas!(cblas_stbmv: tbxv::<f32, false>, layout, uplo, trans, diag, n, k, a, lda, x, incx)
}

/// `nd_cblas_stbmv` for `double`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nd_cblas_dtbmv(
    layout: nd_blas_layout, uplo: nd_blas_uplo, trans: nd_blas_transpose, diag: nd_blas_diag, n: i32, k: i32,
    a: *const f64, lda: i32, x: *mut f64, incx: i32,
) {
    cblas!(cblas_dtbmv: tbxv::<f64, false>, layout, uplo, trans, diag, n, k, a, lda, x, incx)
}

/// `nd_cblas_stbmv` for complex `float`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nd_cblas_ctbmv(
    layout: nd_blas_layout, uplo: nd_blas_uplo, trans: nd_blas_transpose, diag: nd_blas_diag, n: i32, k: i32,
    a: *const c_void, lda: i32, x: *mut c_void, incx: i32,
) {
    cblas!(cblas_ctbmv: tbxv::<Complex<f32>, false>, layout, uplo, trans, diag, n, k, a, lda, x, incx)
}

/// `nd_cblas_stbmv` for complex `double`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nd_cblas_ztbmv(
    layout: nd_blas_layout, uplo: nd_blas_uplo, trans: nd_blas_transpose, diag: nd_blas_diag, n: i32, k: i32,
    a: *const c_void, lda: i32, x: *mut c_void, incx: i32,
) {
    cblas!(cblas_ztbmv: tbxv::<Complex<f64>, false>, layout, uplo, trans, diag, n, k, a, lda, x, incx)
}

/// `x = op(A) x` for a triangular matrix in packed storage.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nd_cblas_stpmv(
    layout: nd_blas_layout, uplo: nd_blas_uplo, trans: nd_blas_transpose, diag: nd_blas_diag, n: i32, ap: *const f32,
    x: *mut f32, incx: i32,
) {
    cblas!(cblas_stpmv: tpxv::<f32, false>, layout, uplo, trans, diag, n, ap, x, incx)
}

/// `nd_cblas_stpmv` for `double`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nd_cblas_dtpmv(
    layout: nd_blas_layout, uplo: nd_blas_uplo, trans: nd_blas_transpose, diag: nd_blas_diag, n: i32, ap: *const f64,
    x: *mut f64, incx: i32,
) {
    cblas!(cblas_dtpmv: tpxv::<f64, false>, layout, uplo, trans, diag, n, ap, x, incx)
}

/// `nd_cblas_stpmv` for complex `float`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nd_cblas_ctpmv(
    layout: nd_blas_layout, uplo: nd_blas_uplo, trans: nd_blas_transpose, diag: nd_blas_diag, n: i32,
    ap: *const c_void, x: *mut c_void, incx: i32,
) {
    cblas!(cblas_ctpmv: tpxv::<Complex<f32>, false>, layout, uplo, trans, diag, n, ap, x, incx)
}

/// `nd_cblas_stpmv` for complex `double`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nd_cblas_ztpmv(
    layout: nd_blas_layout, uplo: nd_blas_uplo, trans: nd_blas_transpose, diag: nd_blas_diag, n: i32,
    ap: *const c_void, x: *mut c_void, incx: i32,
) {
    cblas!(cblas_ztpmv: tpxv::<Complex<f64>, false>, layout, uplo, trans, diag, n, ap, x, incx)
}

/// `x = inverse(op(A)) x` for a triangular matrix.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nd_cblas_strsv(
    layout: nd_blas_layout, uplo: nd_blas_uplo, trans: nd_blas_transpose, diag: nd_blas_diag, n: i32, a: *const f32,
    lda: i32, x: *mut f32, incx: i32,
) {
    cblas!(cblas_strsv: trxv::<f32, true>, layout, uplo, trans, diag, n, a, lda, x, incx)
}

/// `nd_cblas_strsv` for `double`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nd_cblas_dtrsv(
    layout: nd_blas_layout, uplo: nd_blas_uplo, trans: nd_blas_transpose, diag: nd_blas_diag, n: i32, a: *const f64,
    lda: i32, x: *mut f64, incx: i32,
) {
    cblas!(cblas_dtrsv: trxv::<f64, true>, layout, uplo, trans, diag, n, a, lda, x, incx)
}

/// `nd_cblas_strsv` for complex `float`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nd_cblas_ctrsv(
    layout: nd_blas_layout, uplo: nd_blas_uplo, trans: nd_blas_transpose, diag: nd_blas_diag, n: i32, a: *const c_void,
    lda: i32, x: *mut c_void, incx: i32,
) {
    cblas!(cblas_ctrsv: trxv::<Complex<f32>, true>, layout, uplo, trans, diag, n, a, lda, x, incx)
}

/// `nd_cblas_strsv` for complex `double`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nd_cblas_ztrsv(
    layout: nd_blas_layout, uplo: nd_blas_uplo, trans: nd_blas_transpose, diag: nd_blas_diag, n: i32, a: *const c_void,
    lda: i32, x: *mut c_void, incx: i32,
) {
    cblas!(cblas_ztrsv: trxv::<Complex<f64>, true>, layout, uplo, trans, diag, n, a, lda, x, incx)
}

/// `x = inverse(op(A)) x` for a triangular band with `k` more diagonals.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nd_cblas_stbsv(
    layout: nd_blas_layout, uplo: nd_blas_uplo, trans: nd_blas_transpose, diag: nd_blas_diag, n: i32, k: i32,
    a: *const f32, lda: i32, x: *mut f32, incx: i32,
) {
    cblas!(cblas_stbsv: tbxv::<f32, true>, layout, uplo, trans, diag, n, k, a, lda, x, incx)
}

/// `nd_cblas_stbsv` for `double`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nd_cblas_dtbsv(
    layout: nd_blas_layout, uplo: nd_blas_uplo, trans: nd_blas_transpose, diag: nd_blas_diag, n: i32, k: i32,
    a: *const f64, lda: i32, x: *mut f64, incx: i32,
) {
    cblas!(cblas_dtbsv: tbxv::<f64, true>, layout, uplo, trans, diag, n, k, a, lda, x, incx)
}

/// `nd_cblas_stbsv` for complex `float`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nd_cblas_ctbsv(
    layout: nd_blas_layout, uplo: nd_blas_uplo, trans: nd_blas_transpose, diag: nd_blas_diag, n: i32, k: i32,
    a: *const c_void, lda: i32, x: *mut c_void, incx: i32,
) {
    cblas!(cblas_ctbsv: tbxv::<Complex<f32>, true>, layout, uplo, trans, diag, n, k, a, lda, x, incx)
}

/// `nd_cblas_stbsv` for complex `double`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nd_cblas_ztbsv(
    layout: nd_blas_layout, uplo: nd_blas_uplo, trans: nd_blas_transpose, diag: nd_blas_diag, n: i32, k: i32,
    a: *const c_void, lda: i32, x: *mut c_void, incx: i32,
) {
    cblas!(cblas_ztbsv: tbxv::<Complex<f64>, true>, layout, uplo, trans, diag, n, k, a, lda, x, incx)
}

/// `x = inverse(op(A)) x` for a triangular matrix in packed storage.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nd_cblas_stpsv(
    layout: nd_blas_layout, uplo: nd_blas_uplo, trans: nd_blas_transpose, diag: nd_blas_diag, n: i32, ap: *const f32,
    x: *mut f32, incx: i32,
) {
    cblas!(cblas_stpsv: tpxv::<f32, true>, layout, uplo, trans, diag, n, ap, x, incx)
}

/// `nd_cblas_stpsv` for `double`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nd_cblas_dtpsv(
    layout: nd_blas_layout, uplo: nd_blas_uplo, trans: nd_blas_transpose, diag: nd_blas_diag, n: i32, ap: *const f64,
    x: *mut f64, incx: i32,
) {
    cblas!(cblas_dtpsv: tpxv::<f64, true>, layout, uplo, trans, diag, n, ap, x, incx)
}

/// `nd_cblas_stpsv` for complex `float`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nd_cblas_ctpsv(
    layout: nd_blas_layout, uplo: nd_blas_uplo, trans: nd_blas_transpose, diag: nd_blas_diag, n: i32,
    ap: *const c_void, x: *mut c_void, incx: i32,
) {
    cblas!(cblas_ctpsv: tpxv::<Complex<f32>, true>, layout, uplo, trans, diag, n, ap, x, incx)
}

/// `nd_cblas_stpsv` for complex `double`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nd_cblas_ztpsv(
    layout: nd_blas_layout, uplo: nd_blas_uplo, trans: nd_blas_transpose, diag: nd_blas_diag, n: i32,
    ap: *const c_void, x: *mut c_void, incx: i32,
) {
    cblas!(cblas_ztpsv: tpxv::<Complex<f64>, true>, layout, uplo, trans, diag, n, ap, x, incx)
}

/// `A += alpha * x y^T`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nd_cblas_sger(
    layout: nd_blas_layout, m: i32, n: i32, alpha: f32, x: *const f32, incx: i32, y: *const f32, incy: i32,
    a: *mut f32, lda: i32,
) {
    cblas!(cblas_sger: ger::<f32, false>, layout, m, n, alpha, x, incx, y, incy, a, lda)
}

/// `nd_cblas_sger` for `double`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nd_cblas_dger(
    layout: nd_blas_layout, m: i32, n: i32, alpha: f64, x: *const f64, incx: i32, y: *const f64, incy: i32,
    a: *mut f64, lda: i32,
) {
    cblas!(cblas_dger: ger::<f64, false>, layout, m, n, alpha, x, incx, y, incy, a, lda)
}

/// `nd_cblas_sger` for complex `float`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nd_cblas_cgeru(
    layout: nd_blas_layout, m: i32, n: i32, alpha: *const c_void, x: *const c_void, incx: i32, y: *const c_void,
    incy: i32, a: *mut c_void, lda: i32,
) {
    cblas!(cblas_cgeru: ger::<Complex<f32>, false>, layout, m, n, alpha, x, incx, y, incy, a, lda)
}

/// `nd_cblas_sger` for complex `double`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nd_cblas_zgeru(
    layout: nd_blas_layout, m: i32, n: i32, alpha: *const c_void, x: *const c_void, incx: i32, y: *const c_void,
    incy: i32, a: *mut c_void, lda: i32,
) {
    cblas!(cblas_zgeru: ger::<Complex<f64>, false>, layout, m, n, alpha, x, incx, y, incy, a, lda)
}

/// `A += alpha * x y^H`. For complex `float`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nd_cblas_cgerc(
    layout: nd_blas_layout, m: i32, n: i32, alpha: *const c_void, x: *const c_void, incx: i32, y: *const c_void,
    incy: i32, a: *mut c_void, lda: i32,
) {
    cblas!(cblas_cgerc: ger::<Complex<f32>, true>, layout, m, n, alpha, x, incx, y, incy, a, lda)
}

/// `nd_cblas_cgerc` for complex `double`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nd_cblas_zgerc(
    layout: nd_blas_layout, m: i32, n: i32, alpha: *const c_void, x: *const c_void, incx: i32, y: *const c_void,
    incy: i32, a: *mut c_void, lda: i32,
) {
    cblas!(cblas_zgerc: ger::<Complex<f64>, true>, layout, m, n, alpha, x, incx, y, incy, a, lda)
}

/// `A += alpha * x x^T` for a symmetric matrix.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nd_cblas_ssyr(
    layout: nd_blas_layout, uplo: nd_blas_uplo, n: i32, alpha: f32, x: *const f32, incx: i32, a: *mut f32, lda: i32,
) {
    cblas!(cblas_ssyr: her::<f32>, layout, uplo, n, alpha, x, incx, a, lda)
}

/// `nd_cblas_ssyr` for `double`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nd_cblas_dsyr(
    layout: nd_blas_layout, uplo: nd_blas_uplo, n: i32, alpha: f64, x: *const f64, incx: i32, a: *mut f64, lda: i32,
) {
    cblas!(cblas_dsyr: her::<f64>, layout, uplo, n, alpha, x, incx, a, lda)
}

/// `A += alpha * x x^H` for a Hermitian matrix. For complex `float`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nd_cblas_cher(
    layout: nd_blas_layout, uplo: nd_blas_uplo, n: i32, alpha: f32, x: *const c_void, incx: i32, a: *mut c_void,
    lda: i32,
) {
    cblas!(cblas_cher: her::<Complex<f32>>, layout, uplo, n, alpha, x, incx, a, lda)
}

/// `nd_cblas_cher` for complex `double`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nd_cblas_zher(
    layout: nd_blas_layout, uplo: nd_blas_uplo, n: i32, alpha: f64, x: *const c_void, incx: i32, a: *mut c_void,
    lda: i32,
) {
    cblas!(cblas_zher: her::<Complex<f64>>, layout, uplo, n, alpha, x, incx, a, lda)
}

/// `A += alpha * (x y^T + y x^T)` for a symmetric matrix.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nd_cblas_ssyr2(
    layout: nd_blas_layout, uplo: nd_blas_uplo, n: i32, alpha: f32, x: *const f32, incx: i32, y: *const f32, incy: i32,
    a: *mut f32, lda: i32,
) {
    cblas!(cblas_ssyr2: her2::<f32>, layout, uplo, n, alpha, x, incx, y, incy, a, lda)
}

/// `nd_cblas_ssyr2` for `double`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nd_cblas_dsyr2(
    layout: nd_blas_layout, uplo: nd_blas_uplo, n: i32, alpha: f64, x: *const f64, incx: i32, y: *const f64, incy: i32,
    a: *mut f64, lda: i32,
) {
    cblas!(cblas_dsyr2: her2::<f64>, layout, uplo, n, alpha, x, incx, y, incy, a, lda)
}

/// `A += alpha * x y^H + conj(alpha) * y x^H` for a Hermitian matrix. For complex `float`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nd_cblas_cher2(
    layout: nd_blas_layout, uplo: nd_blas_uplo, n: i32, alpha: *const c_void, x: *const c_void, incx: i32,
    y: *const c_void, incy: i32, a: *mut c_void, lda: i32,
) {
    cblas!(cblas_cher2: her2::<Complex<f32>>, layout, uplo, n, alpha, x, incx, y, incy, a, lda)
}

/// `nd_cblas_cher2` for complex `double`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nd_cblas_zher2(
    layout: nd_blas_layout, uplo: nd_blas_uplo, n: i32, alpha: *const c_void, x: *const c_void, incx: i32,
    y: *const c_void, incy: i32, a: *mut c_void, lda: i32,
) {
    cblas!(cblas_zher2: her2::<Complex<f64>>, layout, uplo, n, alpha, x, incx, y, incy, a, lda)
}

/// `A += alpha * x x^T` for a symmetric matrix in packed storage.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nd_cblas_sspr(
    layout: nd_blas_layout, uplo: nd_blas_uplo, n: i32, alpha: f32, x: *const f32, incx: i32, ap: *mut f32,
) {
    cblas!(cblas_sspr: hpr::<f32>, layout, uplo, n, alpha, x, incx, ap)
}

/// `nd_cblas_sspr` for `double`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nd_cblas_dspr(
    layout: nd_blas_layout, uplo: nd_blas_uplo, n: i32, alpha: f64, x: *const f64, incx: i32, ap: *mut f64,
) {
    cblas!(cblas_dspr: hpr::<f64>, layout, uplo, n, alpha, x, incx, ap)
}

/// `A += alpha * x x^H` for a Hermitian matrix in packed storage. For complex `float`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nd_cblas_chpr(
    layout: nd_blas_layout, uplo: nd_blas_uplo, n: i32, alpha: f32, x: *const c_void, incx: i32, ap: *mut c_void,
) {
    cblas!(cblas_chpr: hpr::<Complex<f32>>, layout, uplo, n, alpha, x, incx, ap)
}

/// `nd_cblas_chpr` for complex `double`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nd_cblas_zhpr(
    layout: nd_blas_layout, uplo: nd_blas_uplo, n: i32, alpha: f64, x: *const c_void, incx: i32, ap: *mut c_void,
) {
    cblas!(cblas_zhpr: hpr::<Complex<f64>>, layout, uplo, n, alpha, x, incx, ap)
}

/// `A += alpha * (x y^T + y x^T)` for a symmetric matrix in packed storage.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nd_cblas_sspr2(
    layout: nd_blas_layout, uplo: nd_blas_uplo, n: i32, alpha: f32, x: *const f32, incx: i32, y: *const f32, incy: i32,
    ap: *mut f32,
) {
    cblas!(cblas_sspr2: hpr2::<f32>, layout, uplo, n, alpha, x, incx, y, incy, ap)
}

/// `nd_cblas_sspr2` for `double`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nd_cblas_dspr2(
    layout: nd_blas_layout, uplo: nd_blas_uplo, n: i32, alpha: f64, x: *const f64, incx: i32, y: *const f64, incy: i32,
    ap: *mut f64,
) {
    cblas!(cblas_dspr2: hpr2::<f64>, layout, uplo, n, alpha, x, incx, y, incy, ap)
}

/// `A += alpha * x y^H + conj(alpha) * y x^H` for a Hermitian matrix in packed storage. For complex `float`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nd_cblas_chpr2(
    layout: nd_blas_layout, uplo: nd_blas_uplo, n: i32, alpha: *const c_void, x: *const c_void, incx: i32,
    y: *const c_void, incy: i32, ap: *mut c_void,
) {
    cblas!(cblas_chpr2: hpr2::<Complex<f32>>, layout, uplo, n, alpha, x, incx, y, incy, ap)
}

/// `nd_cblas_chpr2` for complex `double`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nd_cblas_zhpr2(
    layout: nd_blas_layout, uplo: nd_blas_uplo, n: i32, alpha: *const c_void, x: *const c_void, incx: i32,
    y: *const c_void, incy: i32, ap: *mut c_void,
) {
    cblas!(cblas_zhpr2: hpr2::<Complex<f64>>, layout, uplo, n, alpha, x, incx, y, incy, ap)
}
