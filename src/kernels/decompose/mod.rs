//! Inverses and decompositions of floating arrays, matrix by matrix. Results are computed aside, in `f32` for the
//! 16-bit types, so an error leaves the outputs untouched.

pub mod factors;
pub mod root;
pub mod systems;

use std::ops::Range;

use super::blas::{self, Dense, Matrix, Real, Stack};
use super::lapack::{any, lu, spectral};
use crate::array::Array;
use crate::dtype::{DType, with_dtype};
use crate::error::{Result, Within, ensure, fail};
use crate::layout::{Axes, Dims};
use crate::{iter, runtime};

/// Calls `work` with matching matrices of `inputs`, which it only reads, and of stand-ins for `outputs`.
fn for_each_matrix<T: Real>(
    inputs: &[&Array],
    outputs: &[Array],
    work: impl Fn(&[Matrix<'_, T>], &[Matrix<'_, T>]) -> Result<()> + Sync,
) -> Result<()> {
    if outputs.iter().all(Array::is_empty) {
        return Ok(());
    }
    let inputs = inputs.iter().map(|input| iter::cast(input, T::DTYPE)).collect::<Result<Vec<_>>>()?;
    let results = outputs.iter().map(|output| by_columns(T::DTYPE, output.shape())).collect::<Result<Vec<_>>>()?;
    let stacks = inputs.iter().chain(&results).map(Stack::new).collect::<Result<Vec<_>>>()?;
    let [m, n] = *inputs[0].shape().last_chunk().expect("a stack has two axes");
    let decompose = |indices: Range<usize>| {
        for index in indices {
            let matrices: Dims<_> = stacks.iter().map(|stack| stack.matrix(index)).collect();
            let (given, targets) = matrices.split_at(inputs.len());
            work(given, targets).within(format_args!("matrix {index}"))?;
        }
        Ok(())
    };
    let cost = blas::cost::<T>(m + 8, 8 * m.min(n), n + 8);
    // SAFETY: an item writes only its own matrices of `results`, which are new arrays.
    unsafe { runtime::try_split_shared(stacks[0].count(), cost, decompose) }?;
    results.iter().zip(outputs).try_for_each(|(result, output)| iter::copy(result, output))
}

fn is_finite<T: Real>(a: Matrix<'_, T>) -> bool {
    !any(a, |value: T| !value.is_finite())
}

/// For the methods that iterate, which would not end. Elimination and reflection pass NaN on instead.
fn expect_finite<T: Real>(a: Matrix<'_, T>) -> Result<()> {
    ensure!(is_finite(a), Argument, "it holds NaN or an infinity");
    Ok(())
}

/// A new stack of column-major matrices.
fn by_columns(dtype: DType, shape: &[usize]) -> Result<Array> {
    let mut stored = Dims::from_slice(shape);
    stored.swap(shape.len() - 2, shape.len() - 1);
    Ok(blas::flipped(&Array::unfilled(dtype, &stored)?))
}

/// A stack of vectors as one of columns.
fn as_columns(vectors: &Array) -> Result<Array> {
    iter::reshape(vectors, &[vectors.shape(), &[1]].concat())
}

/// Which matrices count as singular, and so are an error.
#[derive(Clone, Copy)]
pub enum Singular {
    /// Those with a pivot of 0.
    Exactly,
    /// Also those with a pivot that is only rounding error.
    Nearly,
}

/// Sets `output` to the inverse of each matrix of `input`.
pub fn inverse(input: &Array, singular: Singular, output: &Array) -> Result<()> {
    with_dtype!(floats, input.dtype().compute(), T => {
        for_each_matrix::<T>(&[input], std::slice::from_ref(output), |a, results| invert(a[0], singular, results[0]))
    })
}

fn invert<T: Real>(a: Matrix<'_, T>, singular: Singular, inverse: Matrix<'_, T>) -> Result<()> {
    inverse.copy_from(a);
    lu::invert(inverse, &factor_regular(inverse, singular)?).map(drop)
}

/// Replaces `a` with its LU factors and gives the pivots, unless it is singular.
fn factor_regular<T: Real>(a: Matrix<'_, T>, singular: Singular) -> Result<Vec<usize>> {
    let (pivots, zero) = lu::factor(a)?;
    let breakdown = match singular {
        Singular::Exactly => zero,
        Singular::Nearly => lu::negligible_pivot(a).filter(|_| is_finite(a)),
    };
    let Some(index) = breakdown else { return Ok(pivots) };
    fail!(Argument, "it is singular: pivot {index} is {}", a.get(index, index))
}

/// Sets `values` to the singular values of each matrix of `input`, and `vectors`, which is empty or `[u, v]`.
pub fn svd(input: &Array, values: &Array, vectors: &[Array]) -> Result<()> {
    let mut outputs = vec![as_columns(values)?];
    outputs.extend_from_slice(vectors);
    with_dtype!(floats, input.dtype().compute(), T => for_each_matrix::<T>(&[input], &outputs, |a, results| {
        expect_finite(a[0])?;
        spectral::svd(a[0], results[0].column(0), [results.get(1).copied(), results.get(2).copied()])
    }))
}

/// Sets `values`, and `vectors` if given, for the symmetric matrices whose lower triangles `input` holds.
pub fn symmetric_eigen(input: &Array, values: &Array, vectors: Option<&Array>) -> Result<()> {
    let outputs: Vec<_> = [as_columns(values)?].into_iter().chain(vectors.cloned()).collect();
    with_dtype!(floats, input.dtype().compute(), T => for_each_matrix::<T>(&[input], &outputs, |a, results| {
        if !is_finite(a[0]) {
            expect_finite(Dense::mirror_of(a[0], false)?.view())?;
        }
        spectral::symmetric_eigen(a[0], results[0].column(0), results.get(1).copied())
    }))
}

/// Sets `values`, `[n, 2]`, and `vectors`, `[n, n, 2]`, to the real and imaginary parts of the eigenvalues and the
/// eigenvectors of the matrix `input`.
pub fn eigen(input: &Array, values: &Array, vectors: &Array) -> Result<()> {
    let part = |index| vectors.slice_along(Axes::matching(3, |axis| axis < 2), index);
    let outputs = [values.clone(), part(0)?, part(1)?];
    with_dtype!(floats, input.dtype().compute(), T => for_each_matrix::<T>(&[input], &outputs, |a, results| {
        complex_eigen(a[0], results[0], results[1], results[2])
    }))
}

fn complex_eigen<T: Real>(a: Matrix<'_, T>, values: Matrix<'_, T>, re: Matrix<'_, T>, im: Matrix<'_, T>) -> Result<()> {
    expect_finite(a)?;
    spectral::eigen(a, [values.column(0), values.column(1)], [None, Some(re)])?;
    im.rescale(T::zero());
    for j in (0..a.rows()).filter(|&j| values.get(j, 1) > T::zero()) {
        blas::axpy(T::one(), re.column(j + 1), im.column(j));
        blas::axpy(-T::one(), re.column(j + 1), im.column(j + 1));
        blas::copy(re.column(j), re.column(j + 1));
    }
    Ok(())
}
