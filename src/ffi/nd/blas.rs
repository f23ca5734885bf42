//! The constants of BLAS and LAPACK, and BLAS on arrays.

use super::array::{nd_array, pinned};
use super::status::nd_status;
use crate::array::Array;
use crate::dtype::Complex;
use crate::error::Result;
use crate::ffi::blas::Argument;
use crate::ffi::guard::{error_is_pending, status};
use crate::ffi::pointers::{borrow, store};
use crate::kernels::matmul::Product;
use crate::kernels::vectors;

/// `ND_ROW_MAJOR` or `ND_COL_MAJOR`. This and the next four types take the values of cblas.h's enums, and of
/// `LAPACK_ROW_MAJOR` and `LAPACK_COL_MAJOR`, so those can be passed too.
///
/// The `nd_cblas_` and `nd_lapacke_` functions have the standard signatures and meanings. Complex numbers are passed
/// by address. As in the standard, and unlike elsewhere in this library, an output must not overlap an input.
/// A bad argument changes no output and sets the thread's last error, which `nd_has_error` tells of.
pub type nd_blas_layout = i32;
/// `ND_NO_TRANS`, `ND_TRANS` or `ND_CONJ_TRANS`: what op(A) does to A.
pub type nd_blas_transpose = i32;
/// `ND_UPPER` or `ND_LOWER`: the triangle that is used.
pub type nd_blas_uplo = i32;
/// `ND_NON_UNIT` or `ND_UNIT`.
pub type nd_blas_diag = i32;
/// `ND_LEFT` or `ND_RIGHT`: the side on which A multiplies.
pub type nd_blas_side = i32;

/// The elements of a row are adjacent.
pub const ND_ROW_MAJOR: nd_blas_layout = 101;
/// The elements of a column are adjacent.
pub const ND_COL_MAJOR: nd_blas_layout = 102;
/// The matrix as it is.
pub const ND_NO_TRANS: nd_blas_transpose = 111;
/// Its transpose.
pub const ND_TRANS: nd_blas_transpose = 112;
/// The conjugate of its transpose.
pub const ND_CONJ_TRANS: nd_blas_transpose = 113;
/// The upper triangle.
pub const ND_UPPER: nd_blas_uplo = 121;
/// The lower triangle.
pub const ND_LOWER: nd_blas_uplo = 122;
/// The diagonal is read.
pub const ND_NON_UNIT: nd_blas_diag = 131;
/// The diagonal counts as ones, and is not read.
pub const ND_UNIT: nd_blas_diag = 132;
/// A is the left factor.
pub const ND_LEFT: nd_blas_side = 141;
/// A is the right factor.
pub const ND_RIGHT: nd_blas_side = 142;
/// What an `nd_lapacke_` function returns if it has no room for its temporaries. Otherwise it returns LAPACK's
/// `info`: 0, or minus the position of a bad argument, or the positive number that its entry explains. An input that
/// holds NaN is a bad argument, and so is one with an infinity for `gesvd`, `gesdd`, `syev` and `geev`.
pub const ND_LAPACK_MEMORY_ERROR: i32 = -1010;

/// A factor or a result of the `nd_blas_` functions. With real arrays `im` is 0.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct nd_complex {
    /// The real part.
    pub re: f64,
    /// The imaginary part.
    pub im: f64,
}

impl From<nd_complex> for Complex<f64> {
    fn from(nd_complex { re, im }: nd_complex) -> Self {
        Self { re, im }
    }
}

/// Whether a call on this thread has failed since `nd_last_error` was last called. The `nd_cblas_` functions
/// return no status, so this is how they report a bad argument.
#[unsafe(no_mangle)]
pub extern "C" fn nd_has_error() -> bool {
    error_is_pending()
}

unsafe fn dot(x: *const nd_array, y: *const nd_array, conjugate: bool, result: *mut nd_complex) -> Result<()> {
    // SAFETY: `x` and `y` are null or live handles.
    let Complex { re, im } = unsafe { vectors::dot(&pinned(x, "x")?, &pinned(y, "y")?, conjugate) }?;
    // SAFETY: `result` is null or writable.
    unsafe { store(result, "result", nd_complex { re, im }) }
}

/// Stores the sum of `x[i] * y[i]`.
///
/// Like all level-1 `nd_blas_` functions, this takes arrays of one floating or complex dtype and equal length, with
/// any shapes and strides, and pairs their elements in row-major order. The 16-bit types compute in `float`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nd_blas_dot(x: *const nd_array, y: *const nd_array, result: *mut nd_complex) -> nd_status {
    // SAFETY: `x` and `y` are null or live handles, and `result` null or writable.
    status("nd_blas_dot", || unsafe { dot(x, y, false, result) })
}

/// Stores the sum of `conj(x[i]) * y[i]`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nd_blas_dotc(x: *const nd_array, y: *const nd_array, result: *mut nd_complex) -> nd_status {
    // SAFETY: `x` and `y` are null or live handles, and `result` null or writable.
    status("nd_blas_dotc", || unsafe { dot(x, y, true, result) })
}

/// Stores the Euclidean norm of `x`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nd_blas_nrm2(x: *const nd_array, result: *mut f64) -> nd_status {
    // SAFETY: `x` is null or a live handle, and `result` null or writable.
    status("nd_blas_nrm2", || unsafe { store(result, "result", vectors::nrm2(&pinned(x, "x")?)?) })
}

/// Stores the sum of `|re| + |im|` over `x`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nd_blas_asum(x: *const nd_array, result: *mut f64) -> nd_status {
    // SAFETY: `x` is null or a live handle, and `result` null or writable.
    status("nd_blas_asum", || unsafe { store(result, "result", vectors::asum(&pinned(x, "x")?)?) })
}

/// Stores the row-major position, from 0, of the first element with the greatest `|re| + |im|`. An empty `x` is an
/// error.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nd_blas_iamax(x: *const nd_array, result: *mut i64) -> nd_status {
    // SAFETY: `x` is null or a live handle, and `result` null or writable.
    status("nd_blas_iamax", || unsafe { store(result, "result", vectors::iamax(&pinned(x, "x")?)? as i64) })
}

/// `y += alpha * x`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nd_blas_axpy(alpha: nd_complex, x: *const nd_array, y: *mut nd_array) -> nd_status {
    // SAFETY: `x` and `y` are null or live handles.
    status("nd_blas_axpy", || unsafe { vectors::axpy(alpha.into(), &pinned(x, "x")?, &pinned(y, "y")?) })
}

/// `x *= alpha`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nd_blas_scal(alpha: nd_complex, x: *mut nd_array) -> nd_status {
    // SAFETY: `x` is null or a live handle.
    status("nd_blas_scal", || unsafe { vectors::scal(alpha.into(), &pinned(x, "x")?) })
}

/// `y = x`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nd_blas_copy(x: *const nd_array, y: *mut nd_array) -> nd_status {
    // SAFETY: `x` and `y` are null or live handles.
    status("nd_blas_copy", || unsafe { vectors::copy(&pinned(x, "x")?, &pinned(y, "y")?) })
}

/// Exchanges the elements of `x` and `y`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nd_blas_swap(x: *mut nd_array, y: *mut nd_array) -> nd_status {
    // SAFETY: `x` and `y` are null or live handles.
    status("nd_blas_swap", || unsafe { vectors::swap(&pinned(x, "x")?, &pinned(y, "y")?) })
}

/// `(x, y) = (c * x + s * y, c * y - s * x)`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nd_blas_rot(x: *mut nd_array, y: *mut nd_array, c: f64, s: f64) -> nd_status {
    // SAFETY: `x` and `y` are null or live handles.
    status("nd_blas_rot", || unsafe { vectors::rot(&pinned(x, "x")?, &pinned(y, "y")?, c, s) })
}

/// Applies the modified Givens transformation in `param`, five numbers from `nd_cblas_drotmg`, to `x` and `y`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nd_blas_rotm(x: *mut nd_array, y: *mut nd_array, param: *const f64) -> nd_status {
    // SAFETY: `x` and `y` are null or live handles, and `param` null or five numbers.
    status("nd_blas_rotm", || unsafe {
        vectors::rotm(&pinned(x, "x")?, &pinned(y, "y")?, *borrow(param.cast(), "param")?)
    })
}

/// op of the matrix `a`, and whether that stands for its conjugate. `trans` is the argument after `position`.
unsafe fn operand(a: *const nd_array, name: &str, trans: i32, mut position: i32) -> Result<(Array, bool)> {
    // SAFETY: `a` is null or a live handle.
    let (op, a) = (trans.labelled("a transposition", &mut position).transposition()?, unsafe { pinned(a, name) }?);
    Ok((if op.transposed { a.transposed() } else { a }, op.conjugated))
}

/// `y = alpha * op(a) x + beta * y`, for a matrix and two vectors of any strides. Dtypes are as for `nd_blas_gemm`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nd_blas_gemv(
    trans: nd_blas_transpose,
    alpha: nd_complex,
    a: *const nd_array,
    x: *const nd_array,
    beta: nd_complex,
    y: *mut nd_array,
) -> nd_status {
    // SAFETY: `a`, `x` and `y` are null or live handles.
    status("nd_blas_gemv", || unsafe {
        let (a, conjugate) = operand(a, "a", trans, 0)?;
        Product { alpha: alpha.into(), a, b: pinned(x, "x")?, beta: beta.into(), conjugated: [conjugate, false] }
            .gemv(&pinned(y, "y")?)
    })
}

/// `c = alpha * op(a) op(b) + beta * c`, for matrices of any strides. `a` and `b` have one numeric dtype, and the
/// result is converted to that of `c`, which may overlap them. If `beta` is 0, `c` is not read.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nd_blas_gemm(
    trans_a: nd_blas_transpose,
    trans_b: nd_blas_transpose,
    alpha: nd_complex,
    a: *const nd_array,
    b: *const nd_array,
    beta: nd_complex,
    c: *mut nd_array,
) -> nd_status {
    // SAFETY: `a`, `b` and `c` are null or live handles.
    status("nd_blas_gemm", || unsafe {
        let ((a, of_a), (b, of_b)) = (operand(a, "a", trans_a, 0)?, operand(b, "b", trans_b, 1)?);
        Product { alpha: alpha.into(), a, b, beta: beta.into(), conjugated: [of_a, of_b] }.gemm(&pinned(c, "c")?)
    })
}
