//! Inverses, roots, factors, determinants, singular values and eigenvalues.

use super::{matrices, squares};
use crate::array::Array;
use crate::dtype::DType;
use crate::error::{Result, ensure};
use crate::kernels::decompose::factors::{self, Determinant};
use crate::kernels::decompose::{self, root};
use crate::layout::Layout;
use crate::nd4j::Call;
use crate::nd4j::legacy::Op;
use crate::ops::Outlines;

macro_rules! determinant {
    ($name:literal, $summary:literal, $kind:ident) => {
        Op::new(
            $name,
            $summary,
            |call| outlines(call, squares(&call.inputs[0])?.0, &[&[]]),
            |call, outputs| factors::determinant(&call.inputs[0], Determinant::$kind, &outputs[0]),
        )
        .overlap_safe()
    };
}

pub const OPS: &[Op] = &[
    Op::new(
        "matrix_inverse",
        "The inverse of each square matrix in the last two axes. One that is singular to working precision is an error.",
        like_squares,
        |call, outputs| decompose::inverse(&call.inputs[0], &outputs[0]),
    )
    .in_place()
    .overlap_safe(),
    Op::new(
        "svd",
        "The singular values s of each matrix in the last two axes, descending; if i1, also u and v with \
         x = u diag(s) vᵀ, which are square if i0. i2 is ignored.",
        svd_shapes,
        |call, outputs| decompose::svd(&call.inputs[0], &outputs[0], &outputs[1..]),
    )
    .ints(3)
    .overlap_safe(),
    Op::new(
        "eig",
        "The eigenvalues [n, 2] of a square matrix, and its eigenvectors [n, n, 2] as columns of norm 1. \
         The last axis holds real and imaginary parts.",
        eig_shapes,
        |call, outputs| decompose::eigen(&call.inputs[0], &outputs[0], &outputs[1]),
    )
    .outputs(2)
    .overlap_safe(),
    Op::new(
        "cholesky",
        "The lower triangular l with x = l lᵀ, for each matrix, which must be symmetric and positive definite.",
        like_squares,
        |call, outputs| factors::cholesky(&call.inputs[0], &outputs[0]),
    )
    .in_place()
    .overlap_safe(),
    Op::new(
        "lu",
        "The triangles l, without its diagonal of ones, and u of each square matrix; and the rows of x that make up \
         l u, in the dtype with code i0 (int32).",
        lu_shapes,
        |call, outputs| factors::lu(&call.inputs[0], &outputs[0], &outputs[1]),
    )
    .outputs(2)
    .overlap_safe(),
    Op::new(
        "qr",
        "q with orthonormal columns and the upper triangular r with x = q r, for each matrix. q is square if b0.",
        |call| {
            let (batch, [m, n]) = matrices(&call.inputs[0])?;
            let k = if call.bool_or(0, false) { m } else { m.min(n) };
            outlines(call, batch, &[&[m, k], &[k, n]])
        },
        |call, outputs| factors::qr(&call.inputs[0], outputs),
    )
    .outputs(2)
    .overlap_safe(),
    Op::new(
        "sqrtm",
        "The principal square root of each matrix. None may have a negative eigenvalue, nor be singular unless it is \
         symmetric.",
        like_squares,
        |call, outputs| root::square_root(&call.inputs[0], &outputs[0]),
    )
    .overlap_safe(),
    determinant!("matrix_determinant", "The determinant of each square matrix.", Plain),
    determinant!("log_matrix_determinant", "ln abs(`matrix_determinant`).", Logarithm),
    determinant!("logdet", "`log_matrix_determinant` of symmetric, positive definite matrices.", DefiniteLogarithm),
];

fn like_squares(call: &Call<'_>) -> Result<Outlines> {
    squares(&call.inputs[0]).and_then(|_| call.like_first(call.inputs[0].dtype()))
}

/// Outputs with the dtype and order of the input, whose shapes are `batch` followed by each of `tails`.
fn outlines(call: &Call<'_>, batch: &[usize], tails: &[&[usize]]) -> Result<Outlines> {
    let input = &call.inputs[0];
    let layout = |tail: &[usize]| Layout::dense(&[batch, tail].concat(), input.layout().order());
    tails.iter().map(|tail| Ok(Array::outline(input.dtype(), layout(tail)?))).collect()
}

fn svd_shapes(call: &Call<'_>) -> Result<Outlines> {
    let (batch, [m, n]) = matrices(&call.inputs[0])?;
    let k = m.min(n);
    match (call.ints[0] != 0, call.ints[1] != 0) {
        (_, false) => outlines(call, batch, &[&[k]]),
        (false, true) => outlines(call, batch, &[&[k], &[m, k], &[n, k]]),
        (true, true) => outlines(call, batch, &[&[k], &[m, m], &[n, n]]),
    }
}

fn eig_shapes(call: &Call<'_>) -> Result<Outlines> {
    let (_, n) = squares(&call.inputs[0])?;
    ensure!(call.inputs[0].rank() == 2, Shape, "the input must be one matrix, but is {}", call.inputs[0]);
    outlines(call, &[], &[&[n, 2], &[n, n, 2]])
}

fn lu_shapes(call: &Call<'_>) -> Result<Outlines> {
    let ((batch, n), dtype) = (squares(&call.inputs[0])?, call.coded_dtype_or(0, DType::I32)?);
    ensure!(matches!(dtype, DType::I32 | DType::I64), DType, "the rows must be int32 or int64, not {dtype}");
    let mut outputs = outlines(call, batch, &[&[n, n], &[n]])?;
    outputs[1] = Array::outline(dtype, outputs[1].layout().clone());
    Ok(outputs)
}
