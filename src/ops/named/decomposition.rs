//! Inverses, singular values and eigenvalues.

use super::Op;
use crate::array::Array;
use crate::error::{Result, ensure};
use crate::kernels::decompose;
use crate::layout::Layout;
use crate::ops::{Call, Outlines};

pub const OPS: &[Op] = &[
    Op::new(
        "matrix_inverse",
        "The inverse of each square matrix in the last two axes. One that is singular to working precision is an error.",
        |call| square(call).and_then(|_| call.like_first(call.inputs[0].dtype())),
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
];

/// The leading axes of the input, and the size of its matrices.
fn matrices<'a>(call: &Call<'a>) -> Result<(&'a [usize], [usize; 2])> {
    let input = &call.inputs[0];
    ensure!(input.dtype().is_float(), DType, "the input must be floating, but is {input}");
    ensure!(input.rank() >= 2, Shape, "the input must have at least two axes, but is {input}");
    let (batch, size) = input.shape().split_at(input.rank() - 2);
    Ok((batch, [size[0], size[1]]))
}

/// The side of the input's matrices, which must be square.
fn square(call: &Call<'_>) -> Result<usize> {
    let (_, [m, n]) = matrices(call)?;
    ensure!(m == n, Shape, "the matrices must be square, but the input is {}", call.inputs[0]);
    Ok(n)
}

/// Outputs with the dtype and order of the input, whose shapes are `batch` followed by each of `tails`.
fn outlines(call: &Call<'_>, batch: &[usize], tails: &[&[usize]]) -> Result<Outlines> {
    let input = &call.inputs[0];
    let layout = |tail: &[usize]| Layout::dense(&[batch, tail].concat(), input.layout().order());
    tails.iter().map(|tail| Ok(Array::outline(input.dtype(), layout(tail)?))).collect()
}

fn svd_shapes(call: &Call<'_>) -> Result<Outlines> {
    let (batch, [m, n]) = matrices(call)?;
    let k = m.min(n);
    match (call.ints[0] != 0, call.ints[1] != 0) {
        (_, false) => outlines(call, batch, &[&[k]]),
        (false, true) => outlines(call, batch, &[&[k], &[m, k], &[n, k]]),
        (true, true) => outlines(call, batch, &[&[k], &[m, m], &[n, n]]),
    }
}

fn eig_shapes(call: &Call<'_>) -> Result<Outlines> {
    let n = square(call)?;
    ensure!(call.inputs[0].rank() == 2, Shape, "the input must be one matrix, but is {}", call.inputs[0]);
    outlines(call, &[], &[&[n, 2], &[n, n, 2]])
}
