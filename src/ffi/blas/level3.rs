//! CBLAS level 3. An upper triangle, or a factor on the right, is the plain case on the transposes.

use super::arguments::{Address, Arg, Factor, Int};
use super::{Checked, Ready};
use crate::array::{Array, ArrayHandle};
use crate::dtype::{Complex, Element};
use crate::error::Result;
use crate::ffi::nd::blas::{ND_CONJ_TRANS, ND_TRANS};
use crate::kernels::blas::{self, Field, Matrix, Triangle};
use crate::kernels::matmul::Product;
use crate::layout::Layout;
use crate::math::Cast;

/// `op(a)`, `op(b)` and `c`.
#[inline(always)]
unsafe fn factors<'a, T: Copy>(
    [layout, trans_a, trans_b, m, n, k]: [Int; 6],
    [(a, lda), (b, ldb), (c, ldc)]: [(Address, Int); 3],
) -> Checked<[Matrix<'a, T>; 3]> {
    let major = layout.major()?;
    let of_a = trans_a.transposition()?;
    let of_b = trans_b.transposition()?;
    let (m, n, k) = (m.size()?, n.size()?, k.size()?);
    // SAFETY: op(`a`) is `m` by `k`, op(`b`) is `k` by `n` and `c` is `m` by `n`, each with its leading dimension.
    unsafe {
        Ok([a.operand(major, of_a, [m, k], lda)?, b.operand(major, of_b, [k, n], ldb)?, c.matrix(major, [m, n], ldc)?])
    }
}

#[inline(always)]
pub unsafe fn gemm<T: Field>(
    layout: Int,
    trans_a: Int,
    trans_b: Int,
    m: Int,
    n: Int,
    k: Int,
    alpha: impl Factor<T>,
    a: Address,
    lda: Int,
    b: Address,
    ldb: Int,
    beta: impl Factor<T>,
    c: Address,
    ldc: Int,
) -> Checked<impl Ready> {
    // SAFETY: op(`a`) is `m` by `k`, op(`b`) is `k` by `n` and `c` is `m` by `n`, each with its leading dimension.
    let [a, b, c] = unsafe { factors([layout, trans_a, trans_b, m, n, k], [(a, lda), (b, ldb), (c, ldc)]) }?;
    // SAFETY: `alpha` and `beta` each give a `T`.
    let (alpha, beta) = unsafe { (alpha.get()?, beta.get()?) };
    Ok(move || blas::gemm(alpha, a, b, beta, c))
}

/// `count` matrices like `first`, `stride` apart.
unsafe fn stack<E: Element>(first: Matrix<'_, E>, count: usize, stride: i64) -> Result<Array> {
    let steps = [stride as isize, first.row_step(), first.column_step()];
    let layout = Layout::new(&[count, first.rows(), first.columns()], &steps)?;
    // SAFETY: the caller vouches for `count` matrices like `first`, `stride` elements apart.
    unsafe { ArrayHandle::wrap(first.address(0, 0).cast(), E::DTYPE, layout, None) }?.pin()
}

/// The product of stacks, which may hold a 16-bit type.
unsafe fn stacked<E: Element, T: Field>(
    alpha: T,
    matrices: [Matrix<'_, E>; 3],
    beta: T,
    count: usize,
    strides: [i64; 3],
) -> Result<()> {
    // SAFETY: each of `matrices` is the first of `count`, which lie its entry of `strides` apart.
    let [a, b, c] = [0, 1, 2].map(|index| unsafe { stack(matrices[index], count, strides[index]) });
    let [alpha, beta] = [alpha, beta].map(|factor| Complex::new(factor.re().cast(), factor.im().cast()));
    let conjugated = [0, 1].map(|index| matrices[index].raw().conjugated);
    Product { alpha, a: a?, b: b?, beta, conjugated }.write(&c?)
}

pub unsafe fn half_gemm<H: Element>(
    layout: Int,
    trans_a: Int,
    trans_b: Int,
    m: Int,
    n: Int,
    k: Int,
    alpha: Arg<f32>,
    a: Address,
    lda: Int,
    b: Address,
    ldb: Int,
    beta: Arg<f32>,
    c: Address,
    ldc: Int,
) -> Checked<impl Ready> {
    // SAFETY: op(`a`) is `m` by `k`, op(`b`) is `k` by `n` and `c` is `m` by `n`, each with its leading dimension.
    let matrices = unsafe { factors::<H>([layout, trans_a, trans_b, m, n, k], [(a, lda), (b, ldb), (c, ldc)]) }?;
    // SAFETY: a stack of one is the matrix itself.
    Ok(move || unsafe { stacked(alpha.value, matrices, beta.value, 1, [0; 3]) })
}

/// For elements `E` that compute in `T`.
pub unsafe fn gemm_batch_strided<E: Element, T: Field>(
    layout: Int,
    trans_a: Int,
    trans_b: Int,
    m: Int,
    n: Int,
    k: Int,
    alpha: impl Factor<T>,
    a: Address,
    lda: Int,
    stride_a: Arg<i64>,
    b: Address,
    ldb: Int,
    stride_b: Arg<i64>,
    beta: impl Factor<T>,
    c: Address,
    ldc: Int,
    stride_c: Arg<i64>,
    batch_size: Int,
) -> Checked<impl Ready> {
    // SAFETY: op(`a`) is `m` by `k`, op(`b`) is `k` by `n` and `c` is `m` by `n`, each with its leading dimension.
    let matrices = unsafe { factors::<E>([layout, trans_a, trans_b, m, n, k], [(a, lda), (b, ldb), (c, ldc)]) }?;
    // SAFETY: `alpha` and `beta` each give a `T`.
    let (alpha, beta, count) = unsafe { (alpha.get()?, beta.get()?, batch_size.size()?) };
    // SAFETY: `c` holds `batch_size` matrices, `stride_c` apart.
    let outputs = unsafe { stack(matrices[2], count, stride_c.value) }?;
    stride_c
        .must_be(outputs.is_empty() || outputs.layout().is_injective(), "large enough to keep the outputs apart")?;
    // SAFETY: `a`, `b` and `c` hold `batch_size` matrices each, their strides apart.
    Ok(move || unsafe {
        stacked(alpha, matrices, beta, count, [stride_a, stride_b, stride_c].map(|stride| stride.value))
    })
}

/// `hemm` if `HERMITIAN` holds, else `symm`.
pub unsafe fn symm<T: Field, const HERMITIAN: bool>(
    layout: Int,
    side: Int,
    uplo: Int,
    m: Int,
    n: Int,
    alpha: impl Factor<T>,
    a: Address,
    lda: Int,
    b: Address,
    ldb: Int,
    beta: impl Factor<T>,
    c: Address,
    ldc: Int,
) -> Checked<impl Ready> {
    let major = layout.major()?;
    let right = side.is_right()?;
    let upper = !uplo.is_lower()?;
    let shape = [m.size()?, n.size()?];
    // SAFETY: `a` holds a square matrix of order `m`, or on the right `n`, with leading dimension `lda`.
    let a = unsafe { a.matrix(major, [shape[usize::from(right)]; 2], lda) }?;
    // SAFETY: `alpha` and `beta` each give a `T`, and `b` and `c` hold `m` by `n` elements each.
    let (alpha, b, beta, c) =
        unsafe { (alpha.get()?, b.matrix(major, shape, ldb)?, beta.get()?, c.matrix(major, shape, ldc)?) };
    // The transpose of a Hermitian matrix is its conjugate.
    let lower = a.t_if(upper).conj_if(HERMITIAN && upper != right);
    Ok(move || blas::symm(HERMITIAN, alpha, lower, b.t_if(right), beta, c.t_if(right)))
}

unsafe fn rank_update<T: Field>(
    hermitian: bool,
    [layout, uplo, trans, n, k]: [Int; 5],
    alpha: impl Factor<T>,
    a: (Address, Int),
    b: Option<(Address, Int)>,
    beta: impl Factor<T>,
    (c, ldc): (Address, Int),
) -> Checked<impl Ready> {
    let major = layout.major()?;
    let upper = !uplo.is_lower()?;
    let op = trans.transposition()?;
    let (wrong, choices) = if hermitian { (ND_TRANS, "111 or 113") } else { (ND_CONJ_TRANS, "111 or 112") };
    trans.must_be(!T::COMPLEX || trans.value != wrong, choices)?;
    let n = n.size()?;
    let k = k.size()?;
    let mirrored = hermitian && upper;
    // SAFETY: this gets only `a` and `b`, each of which holds a matrix that is `n` by `k` after `op`.
    let operand = |(a, lda): (Address, Int)| unsafe { a.operand(major, op, [n, k], lda) }.map(|a| a.conj_if(mirrored));
    let (a, b) = (operand(a)?, b.map(operand).transpose()?);
    // SAFETY: `alpha` and `beta` each give a `T`, and `c` holds `n` by `n` elements.
    let (alpha, beta, c) = unsafe { (alpha.get()?.conj_if(mirrored), beta.get()?, c.matrix(major, [n, n], ldc)?) };
    Ok(move || blas::rank_update(hermitian, alpha, a, b, beta, c.t_if(upper)))
}

/// `herk` if `HERMITIAN` holds, else `syrk`.
pub unsafe fn syrk<T: Field, const HERMITIAN: bool>(
    layout: Int,
    uplo: Int,
    trans: Int,
    n: Int,
    k: Int,
    alpha: impl Factor<T>,
    a: Address,
    lda: Int,
    beta: impl Factor<T>,
    c: Address,
    ldc: Int,
) -> Checked<impl Ready> {
    // SAFETY: op(`a`) is `n` by `k`, `c` is `n` by `n`, and `alpha` and `beta` each give a `T`.
    unsafe { rank_update(HERMITIAN, [layout, uplo, trans, n, k], alpha, (a, lda), None, beta, (c, ldc)) }
}

/// `her2k` if `HERMITIAN` holds, else `syr2k`.
pub unsafe fn syr2k<T: Field, const HERMITIAN: bool>(
    layout: Int,
    uplo: Int,
    trans: Int,
    n: Int,
    k: Int,
    alpha: impl Factor<T>,
    a: Address,
    lda: Int,
    b: Address,
    ldb: Int,
    beta: impl Factor<T>,
    c: Address,
    ldc: Int,
) -> Checked<impl Ready> {
    // SAFETY: op(`a`) and op(`b`) are `n` by `k`, `c` is `n` by `n`, and `alpha` and `beta` each give a `T`.
    unsafe { rank_update(HERMITIAN, [layout, uplo, trans, n, k], alpha, (a, lda), Some((b, ldb)), beta, (c, ldc)) }
}

/// `trsm` if `SOLVE` holds, else `trmm`.
pub unsafe fn trxm<T: Field, const SOLVE: bool>(
    layout: Int,
    side: Int,
    uplo: Int,
    trans: Int,
    diag: Int,
    m: Int,
    n: Int,
    alpha: impl Factor<T>,
    a: Address,
    lda: Int,
    b: Address,
    ldb: Int,
) -> Checked<impl Ready> {
    let major = layout.major()?;
    let right = side.is_right()?;
    let lower = uplo.is_lower()?;
    let op = trans.transposition()?;
    let (unit, shape) = (diag.is_unit()?, [m.size()?, n.size()?]);
    // SAFETY: `a` holds a square matrix of order `m`, or on the right `n`, with leading dimension `lda`.
    let matrix = unsafe { a.matrix(major, [shape[usize::from(right)]; 2], lda) }?.conj_if(op.conjugated);
    // SAFETY: `alpha` gives a `T`, and `b` holds `m` by `n` elements with leading dimension `ldb`.
    let (alpha, b) = unsafe { (alpha.get()?, b.matrix(major, shape, ldb)?.t_if(right)) };
    let a = Triangle { matrix, lower, unit }.t_if(op.transposed != right);
    Ok(move || if SOLVE { a.solve(alpha, b) } else { a.multiply(alpha, b) })
}
