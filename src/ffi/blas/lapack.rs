//! LAPACKE. As there, an input with a NaN counts as a bad argument; for the iterative routines, so does an infinity.

use super::Checked;
use super::arguments::{Address, Int, Letter, Major};
use crate::buffer::{filled, reserved};
use crate::error::ErrorKind;
use crate::ffi::guard::attempt;
use crate::ffi::nd::blas::ND_LAPACK_MEMORY_ERROR;
use crate::kernels::blas::{self, Matrix, Real, Vector};
use crate::kernels::lapack::{Breakdown, any_in, cholesky, lu, qr, spectral};

/// Runs the body of the export `function`, and gives LAPACK's `info`.
pub fn info(function: &str, body: impl FnOnce() -> Checked<Breakdown>) -> i32 {
    let mut blamed = None;
    let outcome = attempt(function, || Ok(body().inspect_err(|refusal| blamed = refusal.position)?));
    match (outcome, blamed) {
        (Ok(breakdown), _) => breakdown.map_or(0, |index| index as i32 + 1),
        (Err(_), Some(position)) => -position,
        (Err(error), None) if error.kind() == ErrorKind::Memory => ND_LAPACK_MEMORY_ERROR,
        // The iteration did not converge.
        (Err(_), None) => 1,
    }
}

/// The values that an input must not hold.
#[derive(Clone, Copy)]
enum Bar {
    Nan,
    NonFinite,
}

impl Bar {
    fn check<'a, T: Real>(self, blamed: Address, mut parts: impl Iterator<Item = Vector<'a, T>>) -> Checked<()> {
        match self {
            Self::Nan if parts.any(|part| any_in(part, T::is_nan)) => Err(blamed.refuse("holds NaN")),
            Self::NonFinite if parts.any(|part| any_in(part, |value| !value.is_finite())) => {
                Err(blamed.refuse("holds NaN or an infinity"))
            }
            _ => Ok(()),
        }
    }

    fn check_all<T: Real>(self, blamed: Address, a: Matrix<'_, T>) -> Checked<()> {
        let a = a.t_if(!a.prefers_columns());
        self.check(blamed, (0..if a.is_empty() { 0 } else { a.columns() }).map(|j| a.column(j)))
    }

    fn check_lower<T: Real>(self, blamed: Address, a: Matrix<'_, T>) -> Checked<()> {
        match a.prefers_columns() {
            true => self.check(blamed, (0..a.columns()).map(|j| a.column(j).part(j..a.rows()))),
            false => self.check(blamed, (0..a.rows()).map(|i| a.row(i).part(0..a.columns().min(i + 1)))),
        }
    }

    /// A matrix that is read.
    unsafe fn matrix<'a, T: Real>(
        self,
        major: Major,
        [m, n]: [Int; 2],
        a: Address,
        lda: Int,
    ) -> Checked<Matrix<'a, T>> {
        // SAFETY: `a` holds `m` by `n` elements, with leading dimension `lda`.
        let matrix = unsafe { a.matrix(major, [m.size()?, n.size()?], lda) }?;
        self.check_all(a, matrix).map(|()| matrix)
    }

    /// A square matrix of which the triangle `uplo` is read, turned so that this is the lower one.
    unsafe fn lower<'a, T: Real>(
        self,
        major: Major,
        uplo: Letter,
        n: Int,
        a: Address,
        lda: Int,
    ) -> Checked<Matrix<'a, T>> {
        let upper = uplo.one_of("UL")? == 'U';
        // SAFETY: `a` holds `n` by `n` elements, with leading dimension `lda`.
        let matrix = unsafe { a.matrix(major, [n.size()?; 2], lda) }?.t_if(upper);
        self.check_lower(a, matrix).map(|()| matrix)
    }
}

/// LAPACK's `n` pivots, counted from 0.
unsafe fn read_pivots(ipiv: Address, n: usize) -> Checked<Vec<usize>> {
    // SAFETY: `ipiv` holds `n` integers.
    let (given, mut pivots) = (unsafe { ipiv.run::<i32>(n) }?, reserved(n)?);
    for pivot in (0..n).map(|i| given.stored(i)) {
        if !(1..=n as i32).contains(&pivot) {
            return Err(ipiv.refuse(format_args!("must hold rows from 1 to {n}, but holds {pivot}")));
        }
        pivots.push(pivot as usize - 1);
    }
    Ok(pivots)
}

/// [`lu::factor`] that also stores the pivots, counted from 1.
fn factor_lu<T: Real>(a: Matrix<'_, T>, ipiv: Vector<'_, i32>) -> Checked<(Vec<usize>, Breakdown)> {
    let (pivots, breakdown) = lu::factor(a)?;
    pivots.iter().enumerate().for_each(|(i, &pivot)| ipiv.set(i, pivot as i32 + 1));
    Ok((pivots, breakdown))
}

pub unsafe fn getrf<T: Real>(layout: Int, m: Int, n: Int, a: Address, lda: Int, ipiv: Address) -> Checked<Breakdown> {
    // SAFETY: `a` holds `m` by `n` elements, with leading dimension `lda`.
    let a = unsafe { Bar::Nan.matrix::<T>(layout.major()?, [m, n], a, lda) }?;
    // SAFETY: `ipiv` has room for min(m, n) integers.
    Ok(factor_lu(a, unsafe { ipiv.run(a.diagonal().len()) }?)?.1)
}

pub unsafe fn getrs<T: Real>(
    layout: Int,
    trans: Letter,
    n: Int,
    nrhs: Int,
    a: Address,
    lda: Int,
    ipiv: Address,
    b: Address,
    ldb: Int,
) -> Checked<Breakdown> {
    let (major, transpose) = (layout.major()?, trans.one_of("NTC")? != 'N');
    // SAFETY: `a` holds `n` by `n` elements, with leading dimension `lda`.
    let a = unsafe { Bar::Nan.matrix::<T>(major, [n, n], a, lda) }?;
    // SAFETY: `ipiv` holds `n` integers, and `b` holds `n` by `nrhs` elements with leading dimension `ldb`.
    let (pivots, b) = unsafe { (read_pivots(ipiv, a.rows())?, Bar::Nan.matrix(major, [n, nrhs], b, ldb)?) };
    lu::solve(a, &pivots, transpose, b)?;
    Ok(None)
}

pub unsafe fn getri<T: Real>(layout: Int, n: Int, a: Address, lda: Int, ipiv: Address) -> Checked<Breakdown> {
    // SAFETY: `a` holds `n` by `n` elements, with leading dimension `lda`.
    let a = unsafe { Bar::Nan.matrix::<T>(layout.major()?, [n, n], a, lda) }?;
    // SAFETY: `ipiv` holds `n` integers.
    Ok(lu::invert(a, &unsafe { read_pivots(ipiv, a.rows()) }?)?)
}

pub unsafe fn gesv<T: Real>(
    layout: Int,
    n: Int,
    nrhs: Int,
    a: Address,
    lda: Int,
    ipiv: Address,
    b: Address,
    ldb: Int,
) -> Checked<Breakdown> {
    // SAFETY: `a` holds `n` by `n` elements, with leading dimension `lda`.
    let a = unsafe { Bar::Nan.matrix::<T>(layout.major()?, [n, n], a, lda) }?;
    // SAFETY: `ipiv` has room for `n` integers, and `b` holds `n` by `nrhs` elements with leading dimension `ldb`.
    let (ipiv, b) = unsafe { (ipiv.run(a.rows())?, Bar::Nan.matrix(layout.major()?, [n, nrhs], b, ldb)?) };
    let (pivots, breakdown) = factor_lu(a, ipiv)?;
    if breakdown.is_none() {
        lu::solve(a, &pivots, false, b)?;
    }
    Ok(breakdown)
}

pub unsafe fn geqrf<T: Real>(layout: Int, m: Int, n: Int, a: Address, lda: Int, tau: Address) -> Checked<Breakdown> {
    // SAFETY: `a` holds `m` by `n` elements, with leading dimension `lda`.
    let a = unsafe { Bar::Nan.matrix::<T>(layout.major()?, [m, n], a, lda) }?;
    // SAFETY: `tau` has room for min(m, n) elements.
    let tau = unsafe { tau.run(a.diagonal().len()) }?;
    let mut taus = filled(T::zero(), tau.len())?;
    qr::factor(a, &mut taus)?;
    blas::copy(Vector::of(&mut taus), tau);
    Ok(None)
}

pub unsafe fn orgqr<T: Real>(
    layout: Int,
    m: Int,
    n: Int,
    k: Int,
    a: Address,
    lda: Int,
    tau: Address,
) -> Checked<Breakdown> {
    let major = layout.major()?;
    let shape = [m.size()?, n.size()?];
    let count = k.size()?;
    n.must_be(shape[1] <= shape[0], "at most m")?;
    k.must_be(count <= shape[1], "at most n")?;
    // SAFETY: `a` holds `m` by `n` elements with leading dimension `lda`, and `tau` holds `k`.
    let (matrix, given) = unsafe { (a.matrix::<T>(major, shape, lda)?, tau.run::<T>(count)?) };
    Bar::Nan.check_lower(a, matrix.column_range(0..count))?;
    Bar::Nan.check_all(tau, given.as_column())?;
    let mut taus = reserved(count)?;
    taus.extend(given.values());
    qr::expand(matrix, &taus)?;
    Ok(None)
}

pub unsafe fn gels<T: Real>(
    layout: Int,
    trans: Letter,
    m: Int,
    n: Int,
    nrhs: Int,
    a: Address,
    lda: Int,
    b: Address,
    ldb: Int,
) -> Checked<Breakdown> {
    let (major, transpose) = (layout.major()?, trans.one_of("NT")? == 'T');
    // SAFETY: `a` holds `m` by `n` elements, with leading dimension `lda`.
    let a = unsafe { Bar::Nan.matrix::<T>(major, [m, n], a, lda) }?;
    // SAFETY: `b` holds max(m, n) by `nrhs` elements, with leading dimension `ldb`.
    let sides = unsafe { b.matrix(major, [a.rows().max(a.columns()), nrhs.size()?], ldb) }?;
    Bar::Nan.check_all(b, sides.row_range(0..a.t_if(transpose).rows()))?;
    Ok(qr::least_squares(a, transpose, sides)?)
}

pub unsafe fn potrf<T: Real>(layout: Int, uplo: Letter, n: Int, a: Address, lda: Int) -> Checked<Breakdown> {
    // SAFETY: `a` holds `n` by `n` elements, with leading dimension `lda`.
    Ok(cholesky::factor(unsafe { Bar::Nan.lower::<T>(layout.major()?, uplo, n, a, lda) }?)?)
}

pub unsafe fn potrs<T: Real>(
    layout: Int,
    uplo: Letter,
    n: Int,
    nrhs: Int,
    a: Address,
    lda: Int,
    b: Address,
    ldb: Int,
) -> Checked<Breakdown> {
    // SAFETY: `a` holds `n` by `n` elements, with leading dimension `lda`.
    let lower = unsafe { Bar::Nan.lower::<T>(layout.major()?, uplo, n, a, lda) }?;
    // SAFETY: `b` holds `n` by `nrhs` elements, with leading dimension `ldb`.
    cholesky::solve(lower, unsafe { Bar::Nan.matrix(layout.major()?, [n, nrhs], b, ldb) }?)?;
    Ok(None)
}

/// Where `job` sends the left singular vectors of `a`, or with `right`, the right ones.
unsafe fn singular_vectors<'a, T: Real>(
    major: Major,
    job: char,
    right: bool,
    a: Matrix<'a, T>,
    (target, leading): (Address, Int),
) -> Checked<Option<Matrix<'a, T>>> {
    let (side, thin) = (a.t_if(right), a.diagonal().len());
    let count = match job {
        'A' => side.rows(),
        'S' => thin,
        'O' => return Ok(Some(side.column_range(0..thin))),
        _ => return Ok(None),
    };
    let shape = if right { [count, side.rows()] } else { [side.rows(), count] };
    // SAFETY: for the jobs 'A' and 'S', `target` has room for `shape`, with leading dimension `leading`.
    Ok(Some(unsafe { target.matrix(major, shape, leading) }?.t_if(right)))
}

unsafe fn svd<T: Real>(
    major: Major,
    [jobu, jobvt]: [char; 2],
    a: Matrix<'_, T>,
    s: Address,
    u: (Address, Int),
    vt: (Address, Int),
) -> Checked<Breakdown> {
    // SAFETY: `s` has room for one value for each element of the diagonal of `a`.
    let values = unsafe { s.run(a.diagonal().len()) }?;
    // SAFETY: `u` and `vt` have room for the vectors that their jobs ask for.
    let vectors =
        unsafe { [singular_vectors(major, jobu, false, a, u)?, singular_vectors(major, jobvt, true, a, vt)?] };
    spectral::svd(a, values, vectors)?;
    Ok(None)
}

pub unsafe fn gesvd<T: Real>(
    layout: Int,
    jobu: Letter,
    jobvt: Letter,
    m: Int,
    n: Int,
    a: Address,
    lda: Int,
    s: Address,
    u: Address,
    ldu: Int,
    vt: Address,
    ldvt: Int,
    superb: Address,
) -> Checked<Breakdown> {
    let (major, of_u) = (layout.major()?, jobu.one_of("ASON")?);
    let of_vt = jobvt.one_of(if of_u == 'O' { "ASN" } else { "ASON" })?;
    // SAFETY: `a` holds `m` by `n` elements, with leading dimension `lda`.
    let a = unsafe { Bar::NonFinite.matrix::<T>(major, [m, n], a, lda) }?;
    // SAFETY: `superb` is null or has room for min(m, n) - 1 elements.
    let unconverged =
        unsafe { superb.run::<T>(if superb.value.is_null() { 0 } else { a.diagonal().len().saturating_sub(1) }) }?;
    // SAFETY: `s` has room for min(m, n) values, and `u` and `vt` for the vectors that their jobs ask for.
    unsafe { svd(major, [of_u, of_vt], a, s, (u, ldu), (vt, ldvt)) }.inspect(|_| unconverged.rescale(T::zero()))
}

pub unsafe fn gesdd<T: Real>(
    layout: Int,
    jobz: Letter,
    m: Int,
    n: Int,
    a: Address,
    lda: Int,
    s: Address,
    u: Address,
    ldu: Int,
    vt: Address,
    ldvt: Int,
) -> Checked<Breakdown> {
    let (major, job) = (layout.major()?, jobz.one_of("ASON")?);
    // SAFETY: `a` holds `m` by `n` elements, with leading dimension `lda`.
    let a = unsafe { Bar::NonFinite.matrix::<T>(major, [m, n], a, lda) }?;
    let jobs = match job {
        'O' if a.rows() >= a.columns() => ['O', 'A'],
        'O' => ['A', 'O'],
        _ => [job; 2],
    };
    // SAFETY: `s` has room for min(m, n) values, and `u` and `vt` for the vectors that `jobz` asks for.
    unsafe { svd(major, jobs, a, s, (u, ldu), (vt, ldvt)) }
}

pub unsafe fn syev<T: Real>(
    layout: Int,
    jobz: Letter,
    uplo: Letter,
    n: Int,
    a: Address,
    lda: Int,
    w: Address,
) -> Checked<Breakdown> {
    let (major, wanted) = (layout.major()?, jobz.one_of("NV")? == 'V');
    // SAFETY: `a` holds `n` by `n` elements, with leading dimension `lda`.
    let lower = unsafe { Bar::NonFinite.lower::<T>(major, uplo, n, a, lda) }?;
    // SAFETY: `a` is that same matrix, and `w` has room for `n` values.
    let (vectors, values) = unsafe { (a.matrix(major, [lower.rows(); 2], lda)?, w.run(lower.rows())?) };
    spectral::symmetric_eigen(lower, values, wanted.then_some(vectors))?;
    Ok(None)
}

pub unsafe fn geev<T: Real>(
    layout: Int,
    jobvl: Letter,
    jobvr: Letter,
    n: Int,
    a: Address,
    lda: Int,
    wr: Address,
    wi: Address,
    vl: Address,
    ldvl: Int,
    vr: Address,
    ldvr: Int,
) -> Checked<Breakdown> {
    let major = layout.major()?;
    let left = jobvl.one_of("NV")? == 'V';
    let right = jobvr.one_of("NV")? == 'V';
    // SAFETY: `a` holds `n` by `n` elements, with leading dimension `lda`.
    let a = unsafe { Bar::NonFinite.matrix::<T>(major, [n, n], a, lda) }?;
    // SAFETY: `wr` and `wi` have room for `n` values each.
    let values = unsafe { [wr.run(a.rows())?, wi.run(a.rows())?] };
    // SAFETY: if its vectors are wanted, `v` has room for `n` by `n` elements, with leading dimension `ldv`.
    let side =
        |wanted: bool, v: Address, ldv| wanted.then(|| unsafe { v.matrix(major, [a.rows(); 2], ldv) }).transpose();
    spectral::eigen(a, values, [side(left, vl, ldvl)?, side(right, vr, ldvr)?])?;
    Ok(None)
}
