//! The exports of CBLAS level 3.

use std::ffi::c_void;

use super::blas::{nd_blas_diag, nd_blas_layout, nd_blas_side, nd_blas_transpose, nd_blas_uplo};
use crate::dtype::{Complex, bf16, f16};
use crate::ffi::blas::cblas;
use crate::ffi::blas::level3::*;

/// `C = alpha * op(A) op(B) + beta * C`, where op(A) is m by k and op(B) is k by n.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nd_cblas_sgemm(
    layout: nd_blas_layout, trans_a: nd_blas_transpose, trans_b: nd_blas_transpose, m: i32, n: i32, k: i32, alpha: f32,
    a: *const f32, lda: i32, b: *const f32, ldb: i32, beta: f32, c: *mut f32, ldc: i32,
) {
    cblas!(cblas_sgemm: gemm::<f32>, layout, trans_a, trans_b, m, n, k, alpha, a, lda, b, ldb, beta, c, ldc)
}

/// `nd_cblas_sgemm` for `double`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nd_cblas_dgemm(
    layout: nd_blas_layout, trans_a: nd_blas_transpose, trans_b: nd_blas_transpose, m: i32, n: i32, k: i32, alpha: f64,
    a: *const f64, lda: i32, b: *const f64, ldb: i32, beta: f64, c: *mut f64, ldc: i32,
) {
    cblas!(cblas_dgemm: gemm::<f64>, layout, trans_a, trans_b, m, n, k, alpha, a, lda, b, ldb, beta, c, ldc)
}

/// `nd_cblas_sgemm` for complex `float`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nd_cblas_cgemm(
    layout: nd_blas_layout, trans_a: nd_blas_transpose, trans_b: nd_blas_transpose, m: i32, n: i32, k: i32,
    alpha: *const c_void, a: *const c_void, lda: i32, b: *const c_void, ldb: i32, beta: *const c_void, c: *mut c_void,
    ldc: i32,
) {
    cblas!(cblas_cgemm: gemm::<Complex<f32>>, layout, trans_a, trans_b, m, n, k, alpha, a, lda, b, ldb, beta, c, ldc)
}

/// `nd_cblas_sgemm` for complex `double`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nd_cblas_zgemm(
    layout: nd_blas_layout, trans_a: nd_blas_transpose, trans_b: nd_blas_transpose, m: i32, n: i32, k: i32,
    alpha: *const c_void, a: *const c_void, lda: i32, b: *const c_void, ldb: i32, beta: *const c_void, c: *mut c_void,
    ldc: i32,
) {
    cblas!(cblas_zgemm: gemm::<Complex<f64>>, layout, trans_a, trans_b, m, n, k, alpha, a, lda, b, ldb, beta, c, ldc)
}

/// `nd_cblas_sgemm` on 16-bit elements, summed in `float`. For IEEE half precision.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nd_cblas_hgemm(
    layout: nd_blas_layout, trans_a: nd_blas_transpose, trans_b: nd_blas_transpose, m: i32, n: i32, k: i32, alpha: f32,
    a: *const u16, lda: i32, b: *const u16, ldb: i32, beta: f32, c: *mut u16, ldc: i32,
) {
    cblas!(built_in cblas_hgemm: half_gemm::<f16>,
        layout, trans_a, trans_b, m, n, k, alpha, a, lda, b, ldb, beta, c, ldc)
}

/// `nd_cblas_hgemm` for bfloat16.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nd_cblas_bgemm(
    layout: nd_blas_layout, trans_a: nd_blas_transpose, trans_b: nd_blas_transpose, m: i32, n: i32, k: i32, alpha: f32,
    a: *const u16, lda: i32, b: *const u16, ldb: i32, beta: f32, c: *mut u16, ldc: i32,
) {
    cblas!(built_in cblas_bgemm: half_gemm::<bf16>,
        layout, trans_a, trans_b, m, n, k, alpha, a, lda, b, ldb, beta, c, ldc)
}

/// `nd_cblas_sgemm` on `batch_size` triples of matrices, which lie the given strides apart, counted in elements. An
/// input with stride 0 is shared.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nd_cblas_sgemm_batch_strided(
    layout: nd_blas_layout, trans_a: nd_blas_transpose, trans_b: nd_blas_transpose, m: i32, n: i32, k: i32, alpha: f32,
    a: *const f32, lda: i32, stride_a: i64, b: *const f32, ldb: i32, stride_b: i64, beta: f32, c: *mut f32, ldc: i32,
    stride_c: i64, batch_size: i32,
) {
    cblas!(built_in cblas_sgemm_batch_strided: gemm_batch_strided::<f32, f32>,
        layout, trans_a, trans_b, m, n, k, alpha, a, lda, stride_a, b, ldb, stride_b, beta, c, ldc, stride_c,
        batch_size)
}

/// `nd_cblas_sgemm_batch_strided` for `double`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nd_cblas_dgemm_batch_strided(
    layout: nd_blas_layout, trans_a: nd_blas_transpose, trans_b: nd_blas_transpose, m: i32, n: i32, k: i32, alpha: f64,
    a: *const f64, lda: i32, stride_a: i64, b: *const f64, ldb: i32, stride_b: i64, beta: f64, c: *mut f64, ldc: i32,
    stride_c: i64, batch_size: i32,
) {
    cblas!(built_in cblas_dgemm_batch_strided: gemm_batch_strided::<f64, f64>,
        layout, trans_a, trans_b, m, n, k, alpha, a, lda, stride_a, b, ldb, stride_b, beta, c, ldc, stride_c,
        batch_size)
}

/// `nd_cblas_sgemm_batch_strided` for complex `float`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nd_cblas_cgemm_batch_strided(
    layout: nd_blas_layout, trans_a: nd_blas_transpose, trans_b: nd_blas_transpose, m: i32, n: i32, k: i32,
    alpha: *const c_void, a: *const c_void, lda: i32, stride_a: i64, b: *const c_void, ldb: i32, stride_b: i64,
    beta: *const c_void, c: *mut c_void, ldc: i32, stride_c: i64, batch_size: i32,
) {
    cblas!(built_in cblas_cgemm_batch_strided: gemm_batch_strided::<Complex<f32>, Complex<f32>>,
        layout, trans_a, trans_b, m, n, k, alpha, a, lda, stride_a, b, ldb, stride_b, beta, c, ldc, stride_c,
        batch_size)
}

/// `nd_cblas_sgemm_batch_strided` for complex `double`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nd_cblas_zgemm_batch_strided(
    layout: nd_blas_layout, trans_a: nd_blas_transpose, trans_b: nd_blas_transpose, m: i32, n: i32, k: i32,
    alpha: *const c_void, a: *const c_void, lda: i32, stride_a: i64, b: *const c_void, ldb: i32, stride_b: i64,
    beta: *const c_void, c: *mut c_void, ldc: i32, stride_c: i64, batch_size: i32,
) {
    cblas!(built_in cblas_zgemm_batch_strided: gemm_batch_strided::<Complex<f64>, Complex<f64>>,
        layout, trans_a, trans_b, m, n, k, alpha, a, lda, stride_a, b, ldb, stride_b, beta, c, ldc, stride_c,
        batch_size)
}

/// `nd_cblas_sgemm_batch_strided` for IEEE half precision.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nd_cblas_hgemm_batch_strided(
    layout: nd_blas_layout, trans_a: nd_blas_transpose, trans_b: nd_blas_transpose, m: i32, n: i32, k: i32, alpha: f32,
    a: *const u16, lda: i32, stride_a: i64, b: *const u16, ldb: i32, stride_b: i64, beta: f32, c: *mut u16, ldc: i32,
    stride_c: i64, batch_size: i32,
) {
    cblas!(built_in cblas_hgemm_batch_strided: gemm_batch_strided::<f16, f32>,
        layout, trans_a, trans_b, m, n, k, alpha, a, lda, stride_a, b, ldb, stride_b, beta, c, ldc, stride_c,
        batch_size)
}

/// `nd_cblas_sgemm_batch_strided` for bfloat16.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nd_cblas_bgemm_batch_strided(
    layout: nd_blas_layout, trans_a: nd_blas_transpose, trans_b: nd_blas_transpose, m: i32, n: i32, k: i32, alpha: f32,
    a: *const u16, lda: i32, stride_a: i64, b: *const u16, ldb: i32, stride_b: i64, beta: f32, c: *mut u16, ldc: i32,
    stride_c: i64, batch_size: i32,
) {
    cblas!(built_in cblas_bgemm_batch_strided: gemm_batch_strided::<bf16, f32>,
        layout, trans_a, trans_b, m, n, k, alpha, a, lda, stride_a, b, ldb, stride_b, beta, c, ldc, stride_c,
        batch_size)
}

/// `C = alpha * A B + beta * C`, or with `B A`, for a symmetric A. C is m by n.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nd_cblas_ssymm(
    layout: nd_blas_layout, side: nd_blas_side, uplo: nd_blas_uplo, m: i32, n: i32, alpha: f32, a: *const f32,
    lda: i32, b: *const f32, ldb: i32, beta: f32, c: *mut f32, ldc: i32,
) {
    cblas!(cblas_ssymm: symm::<f32, false>, layout, side, uplo, m, n, alpha, a, lda, b, ldb, beta, c, ldc)
}

/// `nd_cblas_ssymm` for `double`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nd_cblas_dsymm(
    layout: nd_blas_layout, side: nd_blas_side, uplo: nd_blas_uplo, m: i32, n: i32, alpha: f64, a: *const f64,
    lda: i32, b: *const f64, ldb: i32, beta: f64, c: *mut f64, ldc: i32,
) {
    cblas!(cblas_dsymm: symm::<f64, false>, layout, side, uplo, m, n, alpha, a, lda, b, ldb, beta, c, ldc)
}

/// `nd_cblas_ssymm` for complex `float`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nd_cblas_csymm(
    layout: nd_blas_layout, side: nd_blas_side, uplo: nd_blas_uplo, m: i32, n: i32, alpha: *const c_void,
    a: *const c_void, lda: i32, b: *const c_void, ldb: i32, beta: *const c_void, c: *mut c_void, ldc: i32,
) {
    cblas!(cblas_csymm: symm::<Complex<f32>, false>, layout, side, uplo, m, n, alpha, a, lda, b, ldb, beta, c, ldc)
}

/// `nd_cblas_ssymm` for complex `double`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nd_cblas_zsymm(
    layout: nd_blas_layout, side: nd_blas_side, uplo: nd_blas_uplo, m: i32, n: i32, alpha: *const c_void,
    a: *const c_void, lda: i32, b: *const c_void, ldb: i32, beta: *const c_void, c: *mut c_void, ldc: i32,
) {
    cblas!(cblas_zsymm: symm::<Complex<f64>, false>, layout, side, uplo, m, n, alpha, a, lda, b, ldb, beta, c, ldc)
}

/// `nd_cblas_ssymm` with a Hermitian A. For complex `float`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nd_cblas_chemm(
    layout: nd_blas_layout, side: nd_blas_side, uplo: nd_blas_uplo, m: i32, n: i32, alpha: *const c_void,
    a: *const c_void, lda: i32, b: *const c_void, ldb: i32, beta: *const c_void, c: *mut c_void, ldc: i32,
) {
    cblas!(cblas_chemm: symm::<Complex<f32>, true>, layout, side, uplo, m, n, alpha, a, lda, b, ldb, beta, c, ldc)
}

/// `nd_cblas_chemm` for complex `double`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nd_cblas_zhemm(
    layout: nd_blas_layout, side: nd_blas_side, uplo: nd_blas_uplo, m: i32, n: i32, alpha: *const c_void,
    a: *const c_void, lda: i32, b: *const c_void, ldb: i32, beta: *const c_void, c: *mut c_void, ldc: i32,
) {
    cblas!(cblas_zhemm: symm::<Complex<f64>, true>, layout, side, uplo, m, n, alpha, a, lda, b, ldb, beta, c, ldc)
}

/// `C = alpha * op(A) op(A)^T + beta * C` in one triangle of C, where op(A) is n by k.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nd_cblas_ssyrk(
    layout: nd_blas_layout, uplo: nd_blas_uplo, trans: nd_blas_transpose, n: i32, k: i32, alpha: f32, a: *const f32,
    lda: i32, beta: f32, c: *mut f32, ldc: i32,
) {
    cblas!(cblas_ssyrk: syrk::<f32, false>, layout, uplo, trans, n, k, alpha, a, lda, beta, c, ldc)
}

/// `nd_cblas_ssyrk` for `double`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nd_cblas_dsyrk(
    layout: nd_blas_layout, uplo: nd_blas_uplo, trans: nd_blas_transpose, n: i32, k: i32, alpha: f64, a: *const f64,
    lda: i32, beta: f64, c: *mut f64, ldc: i32,
) {
    cblas!(cblas_dsyrk: syrk::<f64, false>, layout, uplo, trans, n, k, alpha, a, lda, beta, c, ldc)
}

/// `nd_cblas_ssyrk` for complex `float`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nd_cblas_csyrk(
    layout: nd_blas_layout, uplo: nd_blas_uplo, trans: nd_blas_transpose, n: i32, k: i32, alpha: *const c_void,
    a: *const c_void, lda: i32, beta: *const c_void, c: *mut c_void, ldc: i32,
) {
    cblas!(cblas_csyrk: syrk::<Complex<f32>, false>, layout, uplo, trans, n, k, alpha, a, lda, beta, c, ldc)
}

/// `nd_cblas_ssyrk` for complex `double`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nd_cblas_zsyrk(
    layout: nd_blas_layout, uplo: nd_blas_uplo, trans: nd_blas_transpose, n: i32, k: i32, alpha: *const c_void,
    a: *const c_void, lda: i32, beta: *const c_void, c: *mut c_void, ldc: i32,
) {
    cblas!(cblas_zsyrk: syrk::<Complex<f64>, false>, layout, uplo, trans, n, k, alpha, a, lda, beta, c, ldc)
}

/// `C = alpha * op(A) op(A)^H + beta * C` in one triangle of C. For complex `float`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nd_cblas_cherk(
    layout: nd_blas_layout, uplo: nd_blas_uplo, trans: nd_blas_transpose, n: i32, k: i32, alpha: f32, a: *const c_void,
    lda: i32, beta: f32, c: *mut c_void, ldc: i32,
) {
    cblas!(cblas_cherk: syrk::<Complex<f32>, true>, layout, uplo, trans, n, k, alpha, a, lda, beta, c, ldc)
}

/// `nd_cblas_cherk` for complex `double`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nd_cblas_zherk(
    layout: nd_blas_layout, uplo: nd_blas_uplo, trans: nd_blas_transpose, n: i32, k: i32, alpha: f64, a: *const c_void,
    lda: i32, beta: f64, c: *mut c_void, ldc: i32,
) {
    cblas!(cblas_zherk: syrk::<Complex<f64>, true>, layout, uplo, trans, n, k, alpha, a, lda, beta, c, ldc)
}

/// `C = alpha * (op(A) op(B)^T + op(B) op(A)^T) + beta * C` in one triangle of C.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nd_cblas_ssyr2k(
    layout: nd_blas_layout, uplo: nd_blas_uplo, trans: nd_blas_transpose, n: i32, k: i32, alpha: f32, a: *const f32,
    lda: i32, b: *const f32, ldb: i32, beta: f32, c: *mut f32, ldc: i32,
) {
    cblas!(cblas_ssyr2k: syr2k::<f32, false>, layout, uplo, trans, n, k, alpha, a, lda, b, ldb, beta, c, ldc)
}

/// `nd_cblas_ssyr2k` for `double`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nd_cblas_dsyr2k(
    layout: nd_blas_layout, uplo: nd_blas_uplo, trans: nd_blas_transpose, n: i32, k: i32, alpha: f64, a: *const f64,
    lda: i32, b: *const f64, ldb: i32, beta: f64, c: *mut f64, ldc: i32,
) {
    cblas!(cblas_dsyr2k: syr2k::<f64, false>, layout, uplo, trans, n, k, alpha, a, lda, b, ldb, beta, c, ldc)
}

/// `nd_cblas_ssyr2k` for complex `float`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nd_cblas_csyr2k(
    layout: nd_blas_layout, uplo: nd_blas_uplo, trans: nd_blas_transpose, n: i32, k: i32, alpha: *const c_void,
    a: *const c_void, lda: i32, b: *const c_void, ldb: i32, beta: *const c_void, c: *mut c_void, ldc: i32,
) {
    cblas!(cblas_csyr2k: syr2k::<Complex<f32>, false>, layout, uplo, trans, n, k, alpha, a, lda, b, ldb, beta, c, ldc)
}

/// `nd_cblas_ssyr2k` for complex `double`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nd_cblas_zsyr2k(
    layout: nd_blas_layout, uplo: nd_blas_uplo, trans: nd_blas_transpose, n: i32, k: i32, alpha: *const c_void,
    a: *const c_void, lda: i32, b: *const c_void, ldb: i32, beta: *const c_void, c: *mut c_void, ldc: i32,
) {
    cblas!(cblas_zsyr2k: syr2k::<Complex<f64>, false>, layout, uplo, trans, n, k, alpha, a, lda, b, ldb, beta, c, ldc)
}

/// `C = alpha * op(A) op(B)^H + conj(alpha) * op(B) op(A)^H + beta * C` in one triangle of C. For complex `float`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nd_cblas_cher2k(
    layout: nd_blas_layout, uplo: nd_blas_uplo, trans: nd_blas_transpose, n: i32, k: i32, alpha: *const c_void,
    a: *const c_void, lda: i32, b: *const c_void, ldb: i32, beta: f32, c: *mut c_void, ldc: i32,
) {
    cblas!(cblas_cher2k: syr2k::<Complex<f32>, true>, layout, uplo, trans, n, k, alpha, a, lda, b, ldb, beta, c, ldc)
}

/// `nd_cblas_cher2k` for complex `double`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nd_cblas_zher2k(
    layout: nd_blas_layout, uplo: nd_blas_uplo, trans: nd_blas_transpose, n: i32, k: i32, alpha: *const c_void,
    a: *const c_void, lda: i32, b: *const c_void, ldb: i32, beta: f64, c: *mut c_void, ldc: i32,
) {
    cblas!(cblas_zher2k: syr2k::<Complex<f64>, true>, layout, uplo, trans, n, k, alpha, a, lda, b, ldb, beta, c, ldc)
}

/// `B = alpha * op(A) B`, or with `B op(A)`, for a triangular A. B is m by n.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nd_cblas_strmm(
    layout: nd_blas_layout, side: nd_blas_side, uplo: nd_blas_uplo, trans: nd_blas_transpose, diag: nd_blas_diag,
    m: i32, n: i32, alpha: f32, a: *const f32, lda: i32, b: *mut f32, ldb: i32,
) {
    cblas!(cblas_strmm: trxm::<f32, false>, layout, side, uplo, trans, diag, m, n, alpha, a, lda, b, ldb)
}

/// `nd_cblas_strmm` for `double`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nd_cblas_dtrmm(
    layout: nd_blas_layout, side: nd_blas_side, uplo: nd_blas_uplo, trans: nd_blas_transpose, diag: nd_blas_diag,
    m: i32, n: i32, alpha: f64, a: *const f64, lda: i32, b: *mut f64, ldb: i32,
) {
    cblas!(cblas_dtrmm: trxm::<f64, false>, layout, side, uplo, trans, diag, m, n, alpha, a, lda, b, ldb)
}

/// `nd_cblas_strmm` for complex `float`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nd_cblas_ctrmm(
    layout: nd_blas_layout, side: nd_blas_side, uplo: nd_blas_uplo, trans: nd_blas_transpose, diag: nd_blas_diag,
    m: i32, n: i32, alpha: *const c_void, a: *const c_void, lda: i32, b: *mut c_void, ldb: i32,
) {
    cblas!(cblas_ctrmm: trxm::<Complex<f32>, false>, layout, side, uplo, trans, diag, m, n, alpha, a, lda, b, ldb)
}

/// `nd_cblas_strmm` for complex `double`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nd_cblas_ztrmm(
    layout: nd_blas_layout, side: nd_blas_side, uplo: nd_blas_uplo, trans: nd_blas_transpose, diag: nd_blas_diag,
    m: i32, n: i32, alpha: *const c_void, a: *const c_void, lda: i32, b: *mut c_void, ldb: i32,
) {
    cblas!(cblas_ztrmm: trxm::<Complex<f64>, false>, layout, side, uplo, trans, diag, m, n, alpha, a, lda, b, ldb)
}

/// `nd_cblas_strmm` with the inverse of op(A).
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nd_cblas_strsm(
    layout: nd_blas_layout, side: nd_blas_side, uplo: nd_blas_uplo, trans: nd_blas_transpose, diag: nd_blas_diag,
    m: i32, n: i32, alpha: f32, a: *const f32, lda: i32, b: *mut f32, ldb: i32,
) {
    cblas!(cblas_strsm: trxm::<f32, true>, layout, side, uplo, trans, diag, m, n, alpha, a, lda, b, ldb)
}

/// `nd_cblas_strsm` for `double`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nd_cblas_dtrsm(
    layout: nd_blas_layout, side: nd_blas_side, uplo: nd_blas_uplo, trans: nd_blas_transpose, diag: nd_blas_diag,
    m: i32, n: i32, alpha: f64, a: *const f64, lda: i32, b: *mut f64, ldb: i32,
) {
    cblas!(cblas_dtrsm: trxm::<f64, true>, layout, side, uplo, trans, diag, m, n, alpha, a, lda, b, ldb)
}

/// `nd_cblas_strsm` for complex `float`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nd_cblas_ctrsm(
    layout: nd_blas_layout, side: nd_blas_side, uplo: nd_blas_uplo, trans: nd_blas_transpose, diag: nd_blas_diag,
    m: i32, n: i32, alpha: *const c_void, a: *const c_void, lda: i32, b: *mut c_void, ldb: i32,
) {
    cblas!(cblas_ctrsm: trxm::<Complex<f32>, true>, layout, side, uplo, trans, diag, m, n, alpha, a, lda, b, ldb)
}

/// `nd_cblas_strsm` for complex `double`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nd_cblas_ztrsm(
    layout: nd_blas_layout, side: nd_blas_side, uplo: nd_blas_uplo, trans: nd_blas_transpose, diag: nd_blas_diag,
    m: i32, n: i32, alpha: *const c_void, a: *const c_void, lda: i32, b: *mut c_void, ldb: i32,
) {
    cblas!(cblas_ztrsm: trxm::<Complex<f64>, true>, layout, side, uplo, trans, diag, m, n, alpha, a, lda, b, ldb)
}
