//! CBLAS level 2. A row-major matrix is the transpose of a column-major one, in every kind of storage.
//! The Hermitian routines serve as the symmetric ones of the real types.

use super::arguments::{Address, Factor, Int, Major};
use super::{Checked, Ready, ready};
use crate::kernels::blas::{self, Band, Field, Storage, Vector};

/// The arguments that say where a matrix is.
#[derive(Clone, Copy)]
enum Stored {
    Full { a: Address, lda: Int },
    Banded { k: Int, a: Address, lda: Int },
    Packed { ap: Address },
}

/// The band of this shape with `[below, above]` diagonals.
unsafe fn band<'a, T: Field>(
    major: Major,
    mut shape: [usize; 2],
    mut sides: [usize; 2],
    stored: Stored,
) -> Checked<Band<'a, T>> {
    if major == Major::Row {
        shape.reverse();
        sides.reverse();
    }
    let (address, storage) = match stored {
        Stored::Full { a, lda } => (a, Storage::Full(lda.at_least(shape[0].max(1))?)),
        Stored::Banded { a, lda, .. } => (a, Storage::Diagonals(lda.at_least(sides[0] + sides[1] + 1)?)),
        Stored::Packed { ap } => (ap, Storage::Packed),
    };
    // SAFETY: `first` checks the address, which holds a band of `shape` and `sides` in this `storage`.
    Ok(unsafe { Band::new(address.first(shape.contains(&0))?, storage, shape, sides) }.t_if(major == Major::Row))
}

unsafe fn triangle<'a, T: Field>(layout: Int, uplo: Int, n: Int, stored: Stored) -> Checked<Band<'a, T>> {
    let major = layout.major()?;
    let lower = uplo.is_lower()?;
    let n = n.size()?;
    let width = if let Stored::Banded { k, .. } = stored { k.size()? } else { n };
    // SAFETY: `stored` holds the triangle `uplo` of an `n` by `n` matrix.
    unsafe { band(major, [n, n], if lower { [width, 0] } else { [0, width] }, stored) }
}

#[inline(always)]
unsafe fn vector<'a, T: Field>(len: usize, (x, increment): (Address, Int)) -> Checked<Vector<'a, T>> {
    // SAFETY: `x` holds `len` elements, `increment` apart.
    unsafe { x.vector(len, increment.nonzero()?) }
}

#[inline(always)]
pub unsafe fn gemv<T: Field>(
    layout: Int,
    trans: Int,
    m: Int,
    n: Int,
    alpha: impl Factor<T>,
    a: Address,
    lda: Int,
    x: Address,
    incx: Int,
    beta: impl Factor<T>,
    y: Address,
    incy: Int,
) -> Checked<impl Ready> {
    let (major, op) = (layout.major()?, trans.transposition()?);
    // SAFETY: `a` holds `m` by `n` elements, with leading dimension `lda`.
    let a = unsafe { a.matrix(major, [m.size()?, n.size()?], lda) }?.t_if(op.transposed).conj_if(op.conjugated);
    // SAFETY: `x` holds an element for each column of op(A), and `y` one for each row.
    let (x, y) = unsafe { (vector(a.columns(), (x, incx))?, vector(a.rows(), (y, incy))?) };
    // SAFETY: `alpha` and `beta` each give a `T`.
    let (alpha, beta) = unsafe { (alpha.get()?, beta.get()?) };
    // The standard leaves `y` alone if the matrix is empty, whatever `beta` is.
    Ok(move || if a.is_empty() { Ok(()) } else { blas::gemv(alpha, a, x, beta, y) })
}

pub unsafe fn gbmv<T: Field>(
    layout: Int,
    trans: Int,
    m: Int,
    n: Int,
    kl: Int,
    ku: Int,
    alpha: impl Factor<T>,
    a: Address,
    lda: Int,
    x: Address,
    incx: Int,
    beta: impl Factor<T>,
    y: Address,
    incy: Int,
) -> Checked<impl Ready> {
    let major = layout.major()?;
    let op = trans.transposition()?;
    let m = m.size()?;
    let n = n.size()?;
    // SAFETY: `a` holds the `kl + ku + 1` diagonals of an `m` by `n` matrix, with leading dimension `lda`.
    let a = unsafe { band(major, [m, n], [kl.size()?, ku.size()?], Stored::Banded { k: kl, a, lda }) }?;
    let (m, n) = if op.transposed { (n, m) } else { (m, n) };
    // SAFETY: `alpha` and `beta` each give a `T`, `x` holds `n` elements, and `y` holds `m`.
    let (alpha, x, beta, y) = unsafe { (alpha.get()?, vector(n, (x, incx))?, beta.get()?, vector(m, (y, incy))?) };
    ready(move || {
        if m > 0 && n > 0 {
            a.t_if(op.transposed).conj_if(op.conjugated).multiply(alpha, x, beta, y)
        }
    })
}

unsafe fn hermitian_product<T: Field>(
    [layout, uplo, n]: [Int; 3],
    alpha: impl Factor<T>,
    a: Stored,
    x: (Address, Int),
    beta: impl Factor<T>,
    y: (Address, Int),
) -> Checked<impl Ready> {
    // SAFETY: `a` holds the triangle `uplo` of an `n` by `n` matrix.
    let (a, n) = (unsafe { triangle(layout, uplo, n, a) }?, n.size()?);
    // SAFETY: `alpha` and `beta` each give a `T`, and `x` and `y` hold `n` elements each.
    let (alpha, x, beta, y) = unsafe { (alpha.get()?, vector(n, x)?, beta.get()?, vector(n, y)?) };
    ready(move || a.multiply_hermitian(alpha, x, beta, y))
}

pub unsafe fn hemv<T: Field>(
    layout: Int,
    uplo: Int,
    n: Int,
    alpha: impl Factor<T>,
    a: Address,
    lda: Int,
    x: Address,
    incx: Int,
    beta: impl Factor<T>,
    y: Address,
    incy: Int,
) -> Checked<impl Ready> {
    // SAFETY: `a` holds `n` by `n` elements, `x` and `y` hold `n` each, and `alpha` and `beta` each give a `T`.
    unsafe { hermitian_product([layout, uplo, n], alpha, Stored::Full { a, lda }, (x, incx), beta, (y, incy)) }
}

pub unsafe fn hbmv<T: Field>(
    layout: Int,
    uplo: Int,
    n: Int,
    k: Int,
    alpha: impl Factor<T>,
    a: Address,
    lda: Int,
    x: Address,
    incx: Int,
    beta: impl Factor<T>,
    y: Address,
    incy: Int,
) -> Checked<impl Ready> {
    // SAFETY: `a` holds `k + 1` diagonals of order `n`, `x` and `y` `n` elements, and each factor gives a `T`.
    unsafe { hermitian_product([layout, uplo, n], alpha, Stored::Banded { k, a, lda }, (x, incx), beta, (y, incy)) }
}

pub unsafe fn hpmv<T: Field>(
    layout: Int,
    uplo: Int,
    n: Int,
    alpha: impl Factor<T>,
    ap: Address,
    x: Address,
    incx: Int,
    beta: impl Factor<T>,
    y: Address,
    incy: Int,
) -> Checked<impl Ready> {
    // SAFETY: `ap` holds n(n + 1)/2 elements, `x` and `y` hold `n` each, and `alpha` and `beta` each give a `T`.
    unsafe { hermitian_product([layout, uplo, n], alpha, Stored::Packed { ap }, (x, incx), beta, (y, incy)) }
}

unsafe fn triangular<T: Field>(
    solve: bool,
    [layout, uplo, trans, diag, n]: [Int; 5],
    a: Stored,
    x: (Address, Int),
) -> Checked<impl Ready> {
    // SAFETY: `a` holds the triangle `uplo` of an `n` by `n` matrix.
    let (a, op, unit) = (unsafe { triangle::<T>(layout, uplo, n, a) }?, trans.transposition()?, diag.is_unit()?);
    // SAFETY: `x` holds `n` elements.
    let (a, x) = (a.t_if(op.transposed).conj_if(op.conjugated), unsafe { vector(n.size()?, x) }?);
    ready(move || if solve { a.solve_triangular(unit, x) } else { a.multiply_triangular(unit, x) })
}

/// `trsv` if `SOLVE` holds, else `trmv`.
pub unsafe fn trxv<T: Field, const SOLVE: bool>(
    layout: Int,
    uplo: Int,
    trans: Int,
    diag: Int,
    n: Int,
    a: Address,
    lda: Int,
    x: Address,
    incx: Int,
) -> Checked<impl Ready> {
    // SAFETY: `a` holds `n` by `n` elements with leading dimension `lda`, and `x` holds `n`, `incx` apart.
    unsafe { triangular::<T>(SOLVE, [layout, uplo, trans, diag, n], Stored::Full { a, lda }, (x, incx)) }
}

/// `tbsv` if `SOLVE` holds, else `tbmv`.
pub unsafe fn tbxv<T: Field, const SOLVE: bool>(
    layout: Int,
    uplo: Int,
    trans: Int,
    diag: Int,
    n: Int,
    k: Int,
    a: Address,
    lda: Int,
    x: Address,
    incx: Int,
) -> Checked<impl Ready> {
    // SAFETY: `a` holds `k + 1` diagonals of order `n`, and `x` holds `n` elements, `incx` apart.
    unsafe { triangular::<T>(SOLVE, [layout, uplo, trans, diag, n], Stored::Banded { k, a, lda }, (x, incx)) }
}

/// `tpsv` if `SOLVE` holds, else `tpmv`.
pub unsafe fn tpxv<T: Field, const SOLVE: bool>(
    layout: Int,
    uplo: Int,
    trans: Int,
    diag: Int,
    n: Int,
    ap: Address,
    x: Address,
    incx: Int,
) -> Checked<impl Ready> {
    // SAFETY: `ap` holds n(n + 1)/2 elements, and `x` holds `n`, `incx` apart.
    unsafe { triangular::<T>(SOLVE, [layout, uplo, trans, diag, n], Stored::Packed { ap }, (x, incx)) }
}

pub unsafe fn ger<T: Field, const CONJUGATE: bool>(
    layout: Int,
    m: Int,
    n: Int,
    alpha: impl Factor<T>,
    x: Address,
    incx: Int,
    y: Address,
    incy: Int,
    a: Address,
    lda: Int,
) -> Checked<impl Ready> {
    let major = layout.major()?;
    let m = m.size()?;
    let n = n.size()?;
    // SAFETY: `alpha` gives a `T`, `x` holds `m` elements, and `y` holds `n`.
    let (alpha, x, y) = unsafe { (alpha.get()?, vector(m, (x, incx))?, vector(n, (y, incy))?) };
    // SAFETY: `a` holds `m` by `n` elements, with leading dimension `lda`.
    let a = unsafe { band(major, [m, n], [m, n], Stored::Full { a, lda }) }?;
    ready(move || a.add_outer(&[(alpha, x, y.conj_if(CONJUGATE))], false))
}

/// `A += alpha x xᴴ`, or with `y`, `A += alpha x yᴴ + conj(alpha) y xᴴ`.
unsafe fn hermitian_update<T: Field>(
    [layout, uplo, n]: [Int; 3],
    alpha: impl Factor<T>,
    x: (Address, Int),
    y: Option<(Address, Int)>,
    a: Stored,
) -> Checked<impl Ready> {
    // SAFETY: `a` holds the triangle `uplo` of an `n` by `n` matrix.
    let (a, n) = (unsafe { triangle(layout, uplo, n, a) }?, n.size()?);
    // SAFETY: `alpha` gives a `T`, and `x` and any `y` hold `n` elements each.
    let (alpha, x, y) = unsafe { (alpha.get()?, vector(n, x)?, y.map(|y| vector(n, y)).transpose()?) };
    ready(move || match y {
        None => a.add_outer(&[(alpha, x, x.conj_if(true))], true),
        Some(y) => a.add_outer(&[(alpha, x, y.conj_if(true)), (alpha.conj_if(true), y, x.conj_if(true))], true),
    })
}

pub unsafe fn her<T: Field>(
    layout: Int,
    uplo: Int,
    n: Int,
    alpha: impl Factor<T>,
    x: Address,
    incx: Int,
    a: Address,
    lda: Int,
) -> Checked<impl Ready> {
    // SAFETY: `alpha` gives a `T`, `x` holds `n` elements, and `a` holds `n` by `n`.
    unsafe { hermitian_update([layout, uplo, n], alpha, (x, incx), None, Stored::Full { a, lda }) }
}

pub unsafe fn hpr<T: Field>(
    layout: Int,
    uplo: Int,
    n: Int,
    alpha: impl Factor<T>,
    x: Address,
    incx: Int,
    ap: Address,
) -> Checked<impl Ready> {
    // SAFETY: `alpha` gives a `T`, `x` holds `n` elements, and `ap` holds n(n + 1)/2.
    unsafe { hermitian_update([layout, uplo, n], alpha, (x, incx), None, Stored::Packed { ap }) }
}

pub unsafe fn her2<T: Field>(
    layout: Int,
    uplo: Int,
    n: Int,
    alpha: impl Factor<T>,
    x: Address,
    incx: Int,
    y: Address,
    incy: Int,
    a: Address,
    lda: Int,
) -> Checked<impl Ready> {
    // SAFETY: `alpha` gives a `T`, `x` and `y` hold `n` elements each, and `a` holds `n` by `n`.
    unsafe { hermitian_update([layout, uplo, n], alpha, (x, incx), Some((y, incy)), Stored::Full { a, lda }) }
}

pub unsafe fn hpr2<T: Field>(
    layout: Int,
    uplo: Int,
    n: Int,
    alpha: impl Factor<T>,
    x: Address,
    incx: Int,
    y: Address,
    incy: Int,
    ap: Address,
) -> Checked<impl Ready> {
    // SAFETY: `alpha` gives a `T`, `x` and `y` hold `n` elements each, and `ap` holds n(n + 1)/2.
    unsafe { hermitian_update([layout, uplo, n], alpha, (x, incx), Some((y, incy)), Stored::Packed { ap }) }
}
