//! Singular values and eigenvalues. faer iterates; scaling, balancing and LAPACK's conventions are added here.
//!
//! Inputs must be finite. They are copied first, so an output may be the input.

use nativeops_faer::Failure;
use num_complex::Complex;

use super::inverse_iteration::Hessenberg;
use super::{any, divide, norm};
use crate::buffer::filled;
use crate::error::{Error, Result, error};
use crate::kernels::blas::{self, Dense, Givens, Matrix, Real, Vector, faer};

/// The left and the right vectors of a decomposition, each if it is wanted.
pub type Sides<'a, T> = [Option<Matrix<'a, T>>; 2];

/// Runs one of faer's decompositions of `a`.
fn iterate<T: Real>(a: Matrix<'_, T>, work: impl FnOnce() -> std::result::Result<(), Failure>) -> Result<()> {
    faer::run([a.rows().max(a.columns()); 3], work)?.map_err(explain)
}

fn explain(failure: Failure) -> Error {
    match failure {
        Failure::Memory(bytes) => error!(Memory, "cannot allocate {bytes} bytes: out of memory"),
        Failure::Convergence => error!(Argument, "the iteration did not converge"),
    }
}

/// Divides `a` by the power of two that brings its largest element near 1, so that no square overflows or vanishes.
/// Gives that power.
fn normalise<T: Real>(a: Matrix<'_, T>) -> T {
    let columns = || (0..a.columns()).map(|j| a.column(j));
    let largest = columns().fold(T::zero(), |largest, column| largest.max(column.get(blas::iamax(column)).abs()));
    if largest.is_zero() {
        return T::one();
    }
    let scale = T::from_f64(libm::scalbn(1.0, libm::ilogb(largest.cast())));
    columns().for_each(|column| divide(column, scale));
    scale
}

/// Lets `decompose` fill `values` and column-major stand-ins for `outputs`, which are set only if all is finite.
fn staged<T: Real, const N: usize>(
    outputs: [Option<Matrix<'_, T>>; N],
    values: Vector<'_, T>,
    decompose: impl FnOnce([Option<Matrix<'_, T>>; N], &mut [T]) -> Result<T>,
) -> Result<()> {
    let mut rooms = [const { None }; N];
    for (room, output) in rooms.iter_mut().zip(outputs) {
        *room = output.map(|output| Dense::zeros(output.rows(), output.columns())).transpose()?;
    }
    let results = rooms.each_ref().map(|room| room.as_ref().map(Dense::view));
    let mut found = filled(T::zero(), values.len())?;
    let scale = decompose(results, &mut found)?;
    let lost = |value: T| !value.is_finite();
    if found.iter().copied().any(lost) || results.into_iter().flatten().any(|result| any(result, lost)) {
        return Err(explain(Failure::Convergence));
    }
    found.into_iter().enumerate().for_each(|(i, value)| values.set(i, value * scale));
    outputs.into_iter().flatten().zip(results.into_iter().flatten()).for_each(|(to, from)| to.copy_from(from));
    Ok(())
}

/// `a = u diag(values) vᵀ`, with the values descending. `u` and `v` are square, or have a column for each value.
pub fn svd<T: Real>(a: Matrix<'_, T>, values: Vector<'_, T>, vectors: Sides<'_, T>) -> Result<()> {
    if a.is_empty() {
        vectors.into_iter().flatten().for_each(Matrix::set_identity);
        return Ok(());
    }
    staged(vectors, values, |vectors, values| {
        let copy = Dense::copy_of(a)?;
        let scale = normalise(copy.view());
        let sides = vectors.map(|side| side.map(Matrix::raw));
        // SAFETY: each view is a temporary of its own.
        iterate(copy.view(), || unsafe { T::svd(copy.view().raw(), values, sides) })?;
        Ok(scale)
    })
}

/// The ascending eigenvalues and the orthonormal eigenvectors of the symmetric matrix with this lower triangle.
pub fn symmetric_eigen<T: Real>(
    lower: Matrix<'_, T>,
    values: Vector<'_, T>,
    vectors: Option<Matrix<'_, T>>,
) -> Result<()> {
    if lower.is_empty() {
        return Ok(());
    }
    staged([vectors], values, |[vectors], values| {
        let copy = Dense::mirror_of(lower, false)?;
        let scale = normalise(copy.view());
        // SAFETY: each view is a temporary of its own.
        iterate(copy.view(), || unsafe { T::symmetric_eigen(copy.view().raw(), values, vectors.map(Matrix::raw)) })?;
        Ok(scale)
    })
}

/// The real and imaginary parts of the eigenvalues, and the eigenvectors: `geev`.
///
/// A conjugate pair is adjacent, with the positive imaginary part first, and its two columns hold the real and the
/// imaginary part of that one's vector. Each vector has norm 1, and its largest element is real.
pub fn eigen<T: Real>(a: Matrix<'_, T>, parts: [Vector<'_, T>; 2], vectors: Sides<'_, T>) -> Result<()> {
    let n = a.rows();
    if n == 0 {
        return Ok(());
    }
    let mut both = filled(T::zero(), 2 * n)?;
    let both = Vector::of(&mut both);
    staged(vectors, both, |vectors, values| {
        let copy = Dense::copy_of(a)?;
        let weights = balance(copy.view())?;
        let scale = normalise(copy.view());
        let (re, im) = values.split_at_mut(n);
        let sides = vectors.map(|side| side.map(Matrix::raw));
        // SAFETY: each view is a temporary of its own.
        iterate(copy.view(), || unsafe { T::eigen(copy.view().raw(), [re, im], sides) })?;
        for (side, is_left) in vectors.into_iter().zip([true, false]) {
            let Some(side) = side else { continue };
            for (i, &weight) in weights.iter().enumerate() {
                side.row(i).rescale(if is_left { weight.recip() } else { weight });
            }
            each_vector(side, im).for_each(|(_, vector)| standardise(vector));
            // A left vector is a right one of the transpose, for the conjugate eigenvalue.
            copy.view().copy_from(a.t_if(is_left));
            let ratio = scale / normalise(copy.view());
            let value = |j: usize| Complex::new(re[j] * ratio, if is_left { -im[j] } else { im[j] } * ratio);
            repair(copy.view(), value, side, im)?;
        }
        Ok(scale)
    })?;
    blas::copy(both.part(0..n), parts[0]);
    blas::copy(both.part(n..2 * n), parts[1]);
    Ok(())
}

/// Replaces `a` with `D⁻¹ a D`, whose rows are about as long as its columns, and gives the diagonal of `D`. That keeps
/// the eigenvalues, exactly because `D` holds powers of two, and shrinks their rounding errors.
fn balance<T: Real>(a: Matrix<'_, T>) -> Result<Vec<T>> {
    let mut weights = filled(T::one(), a.rows())?;
    let limit = T::max_value().sqrt() / T::from_f64(4.0);
    let mut improved = true;
    while std::mem::take(&mut improved) {
        for (i, weight) in weights.iter_mut().enumerate() {
            let [down, across] = [a.column(i), a.row(i)].map(blas::nrm2);
            let factor = ((across.log2() - down.log2()) / T::from_f64(2.0)).round().exp2();
            let shrinks = down * factor + across / factor < T::from_f64(0.95) * (down + across);
            if shrinks && (limit.recip()..limit).contains(&(*weight * factor)) {
                let diagonal = a.get(i, i);
                a.column(i).rescale(factor);
                a.row(i).rescale(factor.recip());
                a.set(i, i, diagonal);
                (*weight, improved) = (*weight * factor, true);
            }
        }
    }
    Ok(weights)
}

/// The number and the one or two columns of each eigenvector. `im` holds the imaginary parts of the eigenvalues.
fn each_vector<'a, T: Real>(vectors: Matrix<'a, T>, im: &[T]) -> impl Iterator<Item = (usize, Matrix<'a, T>)> {
    let firsts = im.iter().enumerate().filter(|&(_, &part)| part >= T::zero());
    firsts.map(move |(j, part)| (j, vectors.column_range(j..j + if part.is_zero() { 1 } else { 2 })))
}

/// Checks the right eigenvectors of `a`, whose largest element is near 1, and computes the poor ones anew.
fn repair<T: Real>(
    a: Matrix<'_, T>,
    value: impl Fn(usize) -> Complex<T>,
    vectors: Matrix<'_, T>,
    im: &[T],
) -> Result<()> {
    let (size, room) = (norm(a), Dense::unfilled(a.rows(), a.rows())?);
    let images = room.view();
    // Turns the image of vector `j` into its residual, and judges that.
    let is_within = |tolerance: T, j: usize, vector: Matrix<'_, T>| {
        let (residual, Complex { re, im }) = (images.column_range(j..j + vector.columns()), value(j));
        (0..vector.columns()).for_each(|part| blas::axpy(-re, vector.column(part), residual.column(part)));
        if vector.columns() == 2 {
            blas::axpy(im, vector.column(1), residual.column(0));
            blas::axpy(-im, vector.column(0), residual.column(1));
        }
        norm(residual) <= tolerance * size && norm(vector) > T::from_f64(0.5)
    };
    blas::gemm(T::one(), a, vectors, T::zero(), images)?;
    let tolerance = T::from_f64(16.0 + a.rows() as f64) * T::epsilon();
    let mut poor = each_vector(vectors, im).filter(|&(j, vector)| !is_within(tolerance, j, vector)).peekable();
    if poor.peek().is_none() {
        return Ok(());
    }
    let form = Hessenberg::new(a)?;
    poor.try_for_each(|(j, vector)| {
        form.vector(Complex::new(value(j).re.cast(), value(j).im.cast()), j, vector)?;
        standardise(vector);
        blas::gemm(T::one(), a, vector, T::zero(), images.column_range(j..j + vector.columns()))?;
        // faer does not say when its iteration has failed, but a value without a vector does.
        if is_within(tolerance.sqrt(), j, vector) { Ok(()) } else { Err(explain(Failure::Convergence)) }
    })
}

/// Gives an eigenvector norm 1 and a real largest element.
fn standardise<T: Real>(vector: Matrix<'_, T>) {
    let length = norm(vector);
    (0..vector.columns()).for_each(|j| divide(vector.column(j), length));
    if vector.columns() == 2 {
        let (x, y) = (vector.column(0), vector.column(1));
        let size = |i: usize| x.get(i).powi(2) + y.get(i).powi(2);
        let largest = (1..x.len()).fold(0, |best, i| if size(i) > size(best) { i } else { best });
        let Givens { c, s, .. } = Givens::new(x.get(largest), y.get(largest));
        blas::rot(x, y, c, s);
        y.set(largest, T::zero());
    }
}
