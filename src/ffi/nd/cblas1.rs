//! The exports of CBLAS level 1.

use std::ffi::c_void;

use crate::dtype::{Complex, bf16, f16};
use crate::ffi::blas::cblas;
use crate::ffi::blas::level1::*;

/// The sum of `x[i] * y[i]`. With a negative increment, here and below, a vector runs backwards to the address given. A
/// function with a result gives 0 for a bad argument.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nd_cblas_sdot(n: i32, x: *const f32, incx: i32, y: *const f32, incy: i32) -> f32 {
    cblas!(cblas_sdot: dot::<f32>, n, x, incx, y, incy)
}

/// `nd_cblas_sdot` for `double`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nd_cblas_ddot(n: i32, x: *const f64, incx: i32, y: *const f64, incy: i32) -> f64 {
    cblas!(cblas_ddot: dot::<f64>, n, x, incx, y, incy)
}

/// Stores the sum of `x[i] * y[i]`. For complex `float`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nd_cblas_cdotu_sub(
    n: i32, x: *const c_void, incx: i32, y: *const c_void, incy: i32, result: *mut c_void,
) {
    cblas!(cblas_cdotu_sub: dot_sub::<Complex<f32>, false>, n, x, incx, y, incy, result)
}

/// `nd_cblas_cdotu_sub` for complex `double`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nd_cblas_zdotu_sub(
    n: i32, x: *const c_void, incx: i32, y: *const c_void, incy: i32, result: *mut c_void,
) {
    cblas!(cblas_zdotu_sub: dot_sub::<Complex<f64>, false>, n, x, incx, y, incy, result)
}

/// Stores the sum of `conj(x[i]) * y[i]`. For complex `float`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nd_cblas_cdotc_sub(
    n: i32, x: *const c_void, incx: i32, y: *const c_void, incy: i32, result: *mut c_void,
) {
    cblas!(cblas_cdotc_sub: dot_sub::<Complex<f32>, true>, n, x, incx, y, incy, result)
}

/// `nd_cblas_cdotc_sub` for complex `double`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nd_cblas_zdotc_sub(
    n: i32, x: *const c_void, incx: i32, y: *const c_void, incy: i32, result: *mut c_void,
) {
    cblas!(cblas_zdotc_sub: dot_sub::<Complex<f64>, true>, n, x, incx, y, incy, result)
}

/// The dot product of `float` vectors, computed in `double`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nd_cblas_dsdot(n: i32, x: *const f32, incx: i32, y: *const f32, incy: i32) -> f64 {
    cblas!(cblas_dsdot: dsdot, n, x, incx, y, incy)
}

/// `alpha` plus the dot product, computed in `double`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nd_cblas_sdsdot(
    n: i32, alpha: f32, x: *const f32, incx: i32, y: *const f32, incy: i32,
) -> f32 {
    cblas!(cblas_sdsdot: sdsdot, n, alpha, x, incx, y, incy)
}

/// The Euclidean norm, without overflow or underflow on the way.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nd_cblas_snrm2(n: i32, x: *const f32, incx: i32) -> f32 {
    cblas!(cblas_snrm2: nrm2::<f32>, n, x, incx)
}

/// `nd_cblas_snrm2` for `double`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nd_cblas_dnrm2(n: i32, x: *const f64, incx: i32) -> f64 {
    cblas!(cblas_dnrm2: nrm2::<f64>, n, x, incx)
}

/// `nd_cblas_snrm2` for complex `float`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nd_cblas_scnrm2(n: i32, x: *const c_void, incx: i32) -> f32 {
    cblas!(cblas_scnrm2: nrm2::<Complex<f32>>, n, x, incx)
}

/// `nd_cblas_snrm2` for complex `double`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nd_cblas_dznrm2(n: i32, x: *const c_void, incx: i32) -> f64 {
    cblas!(cblas_dznrm2: nrm2::<Complex<f64>>, n, x, incx)
}

/// The sum of `|re| + |im|`. `incx` is positive.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nd_cblas_sasum(n: i32, x: *const f32, incx: i32) -> f32 {
    cblas!(cblas_sasum: asum::<f32>, n, x, incx)
}

/// `nd_cblas_sasum` for `double`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nd_cblas_dasum(n: i32, x: *const f64, incx: i32) -> f64 {
    cblas!(cblas_dasum: asum::<f64>, n, x, incx)
}

/// `nd_cblas_sasum` for complex `float`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nd_cblas_scasum(n: i32, x: *const c_void, incx: i32) -> f32 {
    cblas!(cblas_scasum: asum::<Complex<f32>>, n, x, incx)
}

/// `nd_cblas_sasum` for complex `double`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nd_cblas_dzasum(n: i32, x: *const c_void, incx: i32) -> f64 {
    cblas!(cblas_dzasum: asum::<Complex<f64>>, n, x, incx)
}

/// The first index, from 0, with the greatest `|re| + |im|`. `incx` is positive.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nd_cblas_isamax(n: i32, x: *const f32, incx: i32) -> usize {
    cblas!(cblas_isamax: iamax::<f32>, n, x, incx)
}

/// `nd_cblas_isamax` for `double`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nd_cblas_idamax(n: i32, x: *const f64, incx: i32) -> usize {
    cblas!(cblas_idamax: iamax::<f64>, n, x, incx)
}

/// `nd_cblas_isamax` for complex `float`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nd_cblas_icamax(n: i32, x: *const c_void, incx: i32) -> usize {
    cblas!(cblas_icamax: iamax::<Complex<f32>>, n, x, incx)
}

/// `nd_cblas_isamax` for complex `double`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nd_cblas_izamax(n: i32, x: *const c_void, incx: i32) -> usize {
    cblas!(cblas_izamax: iamax::<Complex<f64>>, n, x, incx)
}

/// `|re| + |im|` of one number. For complex `float`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nd_cblas_scabs1(z: *const c_void) -> f32 {
    cblas!(built_in cblas_scabs1: abs1::<Complex<f32>>, z)
}

/// `nd_cblas_scabs1` for complex `double`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nd_cblas_dcabs1(z: *const c_void) -> f64 {
    cblas!(built_in cblas_dcabs1: abs1::<Complex<f64>>, z)
}

/// Exchanges `x` and `y`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nd_cblas_sswap(n: i32, x: *mut f32, incx: i32, y: *mut f32, incy: i32) {
    cblas!(cblas_sswap: swap::<f32>, n, x, incx, y, incy)
}

/// `nd_cblas_sswap` for `double`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nd_cblas_dswap(n: i32, x: *mut f64, incx: i32, y: *mut f64, incy: i32) {
    cblas!(cblas_dswap: swap::<f64>, n, x, incx, y, incy)
}

/// `nd_cblas_sswap` for complex `float`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nd_cblas_cswap(n: i32, x: *mut c_void, incx: i32, y: *mut c_void, incy: i32) {
    cblas!(cblas_cswap: swap::<Complex<f32>>, n, x, incx, y, incy)
}

/// `nd_cblas_sswap` for complex `double`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nd_cblas_zswap(n: i32, x: *mut c_void, incx: i32, y: *mut c_void, incy: i32) {
    cblas!(cblas_zswap: swap::<Complex<f64>>, n, x, incx, y, incy)
}

/// `y = x`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nd_cblas_scopy(n: i32, x: *const f32, incx: i32, y: *mut f32, incy: i32) {
    cblas!(cblas_scopy: copy::<f32>, n, x, incx, y, incy)
}

/// `nd_cblas_scopy` for `double`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nd_cblas_dcopy(n: i32, x: *const f64, incx: i32, y: *mut f64, incy: i32) {
    cblas!(cblas_dcopy: copy::<f64>, n, x, incx, y, incy)
}

/// `nd_cblas_scopy` for complex `float`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nd_cblas_ccopy(n: i32, x: *const c_void, incx: i32, y: *mut c_void, incy: i32) {
    cblas!(cblas_ccopy: copy::<Complex<f32>>, n, x, incx, y, incy)
}

/// `nd_cblas_scopy` for complex `double`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nd_cblas_zcopy(n: i32, x: *const c_void, incx: i32, y: *mut c_void, incy: i32) {
    cblas!(cblas_zcopy: copy::<Complex<f64>>, n, x, incx, y, incy)
}

/// `y += alpha * x`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nd_cblas_saxpy(n: i32, alpha: f32, x: *const f32, incx: i32, y: *mut f32, incy: i32) {
    cblas!(cblas_saxpy: axpy::<f32>, n, alpha, x, incx, y, incy)
}

/// `nd_cblas_saxpy` for `double`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nd_cblas_daxpy(n: i32, alpha: f64, x: *const f64, incx: i32, y: *mut f64, incy: i32) {
    cblas!(cblas_daxpy: axpy::<f64>, n, alpha, x, incx, y, incy)
}

/// `nd_cblas_saxpy` for complex `float`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nd_cblas_caxpy(
    n: i32, alpha: *const c_void, x: *const c_void, incx: i32, y: *mut c_void, incy: i32,
) {
    cblas!(cblas_caxpy: axpy::<Complex<f32>>, n, alpha, x, incx, y, incy)
}

/// `nd_cblas_saxpy` for complex `double`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nd_cblas_zaxpy(
    n: i32, alpha: *const c_void, x: *const c_void, incx: i32, y: *mut c_void, incy: i32,
) {
    cblas!(cblas_zaxpy: axpy::<Complex<f64>>, n, alpha, x, incx, y, incy)
}

/// `x *= alpha`. `incx` is positive.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nd_cblas_sscal(n: i32, alpha: f32, x: *mut f32, incx: i32) {
    cblas!(cblas_sscal: scal::<f32>, n, alpha, x, incx)
}

/// `nd_cblas_sscal` for `double`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nd_cblas_dscal(n: i32, alpha: f64, x: *mut f64, incx: i32) {
    cblas!(cblas_dscal: scal::<f64>, n, alpha, x, incx)
}

/// `nd_cblas_sscal` for complex `float`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nd_cblas_cscal(n: i32, alpha: *const c_void, x: *mut c_void, incx: i32) {
    cblas!(cblas_cscal: scal::<Complex<f32>>, n, alpha, x, incx)
}

/// `nd_cblas_sscal` for complex `double`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nd_cblas_zscal(n: i32, alpha: *const c_void, x: *mut c_void, incx: i32) {
    cblas!(cblas_zscal: scal::<Complex<f64>>, n, alpha, x, incx)
}

/// `x *= alpha` with a real `alpha`. For complex `float`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nd_cblas_csscal(n: i32, alpha: f32, x: *mut c_void, incx: i32) {
    cblas!(cblas_csscal: scal::<Complex<f32>>, n, alpha, x, incx)
}

/// `nd_cblas_csscal` for complex `double`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nd_cblas_zdscal(n: i32, alpha: f64, x: *mut c_void, incx: i32) {
    cblas!(cblas_zdscal: scal::<Complex<f64>>, n, alpha, x, incx)
}

/// `(x, y) = (c * x + s * y, c * y - s * x)`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nd_cblas_srot(n: i32, x: *mut f32, incx: i32, y: *mut f32, incy: i32, c: f32, s: f32) {
    cblas!(cblas_srot: rot::<f32>, n, x, incx, y, incy, c, s)
}

/// `nd_cblas_srot` for `double`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nd_cblas_drot(n: i32, x: *mut f64, incx: i32, y: *mut f64, incy: i32, c: f64, s: f64) {
    cblas!(cblas_drot: rot::<f64>, n, x, incx, y, incy, c, s)
}

/// `nd_cblas_srot` for complex `float`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nd_cblas_csrot(n: i32, x: *mut c_void, incx: i32, y: *mut c_void, incy: i32, c: f32, s: f32) {
    cblas!(built_in cblas_csrot: rot::<Complex<f32>>, n, x, incx, y, incy, c, s)
}

/// `nd_cblas_srot` for complex `double`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nd_cblas_zdrot(n: i32, x: *mut c_void, incx: i32, y: *mut c_void, incy: i32, c: f64, s: f64) {
    cblas!(built_in cblas_zdrot: rot::<Complex<f64>>, n, x, incx, y, incy, c, s)
}

/// Stores the rotation that takes `(a, b)` to `(r, 0)`. `a` becomes r, and a real `b` the number that encodes the
/// rotation.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nd_cblas_srotg(a: *mut f32, b: *mut f32, c: *mut f32, s: *mut f32) {
    cblas!(cblas_srotg: rotg::<f32>, a, b, c, s)
}

/// `nd_cblas_srotg` for `double`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nd_cblas_drotg(a: *mut f64, b: *mut f64, c: *mut f64, s: *mut f64) {
    cblas!(cblas_drotg: rotg::<f64>, a, b, c, s)
}

/// `nd_cblas_srotg` for complex `float`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nd_cblas_crotg(a: *mut c_void, b: *mut c_void, c: *mut f32, s: *mut c_void) {
    cblas!(built_in cblas_crotg: rotg::<Complex<f32>>, a, b, c, s)
}

/// `nd_cblas_srotg` for complex `double`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nd_cblas_zrotg(a: *mut c_void, b: *mut c_void, c: *mut f64, s: *mut c_void) {
    cblas!(built_in cblas_zrotg: rotg::<Complex<f64>>, a, b, c, s)
}

/// Applies the modified Givens transformation in the five numbers of `param`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nd_cblas_srotm(n: i32, x: *mut f32, incx: i32, y: *mut f32, incy: i32, param: *const f32) {
    cblas!(cblas_srotm: rotm::<f32>, n, x, incx, y, incy, param)
}

/// `nd_cblas_srotm` for `double`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nd_cblas_drotm(n: i32, x: *mut f64, incx: i32, y: *mut f64, incy: i32, param: *const f64) {
    cblas!(cblas_drotm: rotm::<f64>, n, x, incx, y, incy, param)
}

/// Stores the modified Givens transformation that zeroes the second element of `(sqrt(d1) * b1, sqrt(d2) * b2)`, and
/// updates `d1`, `d2` and `b1`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nd_cblas_srotmg(d1: *mut f32, d2: *mut f32, b1: *mut f32, b2: f32, param: *mut f32) {
    cblas!(cblas_srotmg: rotmg::<f32>, d1, d2, b1, b2, param)
}

/// `nd_cblas_srotmg` for `double`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nd_cblas_drotmg(d1: *mut f64, d2: *mut f64, b1: *mut f64, b2: f64, param: *mut f64) {
    cblas!(cblas_drotmg: rotmg::<f64>, d1, d2, b1, b2, param)
}

/// `nd_cblas_sdot` on 16-bit elements, summed in `float` or wider. For IEEE half precision.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nd_cblas_hdot(n: i32, x: *const u16, incx: i32, y: *const u16, incy: i32) -> f32 {
    cblas!(built_in cblas_hdot: half_dot::<f16>, n, x, incx, y, incy)
}

/// `nd_cblas_hdot` for bfloat16.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nd_cblas_bdot(n: i32, x: *const u16, incx: i32, y: *const u16, incy: i32) -> f32 {
    cblas!(built_in cblas_bdot: half_dot::<bf16>, n, x, incx, y, incy)
}

/// `nd_cblas_snrm2` on 16-bit elements, summed in `double`. For IEEE half precision.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nd_cblas_hnrm2(n: i32, x: *const u16, incx: i32) -> f32 {
    cblas!(built_in cblas_hnrm2: half_nrm2::<f16>, n, x, incx)
}

/// `nd_cblas_hnrm2` for bfloat16.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nd_cblas_bnrm2(n: i32, x: *const u16, incx: i32) -> f32 {
    cblas!(built_in cblas_bnrm2: half_nrm2::<bf16>, n, x, incx)
}

/// `nd_cblas_sasum` on 16-bit elements, summed in `float` or wider. For IEEE half precision.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nd_cblas_hasum(n: i32, x: *const u16, incx: i32) -> f32 {
    cblas!(built_in cblas_hasum: half_asum::<f16>, n, x, incx)
}

/// `nd_cblas_hasum` for bfloat16.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nd_cblas_basum(n: i32, x: *const u16, incx: i32) -> f32 {
    cblas!(built_in cblas_basum: half_asum::<bf16>, n, x, incx)
}

/// `nd_cblas_saxpy` on 16-bit elements, computed in `float`. For IEEE half precision.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nd_cblas_haxpy(n: i32, alpha: f32, x: *const u16, incx: i32, y: *mut u16, incy: i32) {
    cblas!(built_in cblas_haxpy: half_axpy::<f16>, n, alpha, x, incx, y, incy)
}

/// `nd_cblas_haxpy` for bfloat16.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nd_cblas_baxpy(n: i32, alpha: f32, x: *const u16, incx: i32, y: *mut u16, incy: i32) {
    cblas!(built_in cblas_baxpy: half_axpy::<bf16>, n, alpha, x, incx, y, incy)
}

/// `nd_cblas_sscal` on 16-bit elements, computed in `float`. For IEEE half precision.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nd_cblas_hscal(n: i32, alpha: f32, x: *mut u16, incx: i32) {
    cblas!(built_in cblas_hscal: half_scal::<f16>, n, alpha, x, incx)
}

/// `nd_cblas_hscal` for bfloat16.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nd_cblas_bscal(n: i32, alpha: f32, x: *mut u16, incx: i32) {
    cblas!(built_in cblas_bscal: half_scal::<bf16>, n, alpha, x, incx)
}
