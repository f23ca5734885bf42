//! Diagonals and triangles.

use super::Op;
use super::mask::select;
use crate::array::Array;
use crate::dtype::{DType, Scalar};
use crate::error::{Result, ensure, fail};
use crate::iter;
use crate::layout::{self, Dims, Layout, Order, Span};
use crate::ops::{Call, Outlines, outline};

pub const OPS: &[Op] = &[
    Op::new(
        "diag",
        "Zeros with the input on the diagonal. A vector, row or column gives a matrix; any other shape is doubled.",
        diag_shape,
        diag,
    )
    .synonyms(&["MatrixDiag"]),
    Op::new(
        "diag_part",
        "The diagonal of a square matrix, or of any array whose shape is two equal halves.",
        |call| {
            diagonal(&call.inputs[0])
                .and_then(|view| outline(view.dtype(), view.shape(), call.inputs[0].layout().order()))
        },
        |call, outputs| iter::copy(&diagonal(&call.inputs[0])?, &outputs[0]),
    )
    .synonyms(&["DiagPart"])
    .overlap_safe(),
    Op::new(
        "tri",
        "A matrix of i0 rows and i1 (i0) columns in dtype d0 (float32): 1 where column - row <= i2 (0), else 0.",
        |call| {
            outline(call.dtype_or(DType::F32), &layout::sizes(&[call.ints[0], call.int_or(1, call.ints[0])])?, Order::C)
        },
        |call, outputs| iter::copy(&lower_triangle(&outputs[0], outputs[0].dtype(), call.int_or(2, 0))?, &outputs[0]),
    )
    .inputs(-2)
    .ints(1),
    Op::new(
        "triu",
        "Keeps the elements of each matrix where column - row >= i0 (0), and zeroes the rest. \
         A vector stands for the square matrix with it in every row.",
        triu_shape,
        triu,
    )
    .overlap_safe(),
];

/// The view of the elements whose index is the same in both halves of the axes.
fn diagonal(array: &Array) -> Result<Array> {
    let half = array.rank() / 2;
    let ((rows, columns), (down, across)) = (array.shape().split_at(half), array.layout().strides().split_at(half));
    ensure!(half > 0 && rows == columns, Shape, "{array} is not square");
    let strides: Dims<isize> = down.iter().zip(across).map(|(down, across)| down.wrapping_add(*across)).collect();
    array.view(Layout::new(rows, &strides)?, 0)
}

fn diag_shape(call: &Call<'_>) -> Result<Outlines> {
    let input = &call.inputs[0];
    let is_vector = matches!(input.shape(), [] | [_] | [1, _] | [_, 1]);
    let shape = if is_vector { vec![input.len(); 2] } else { input.shape().repeat(2) };
    outline(input.dtype(), &shape, input.layout().order())
}

fn diag(call: &Call<'_>, outputs: &[Array]) -> Result<()> {
    let target = diagonal(&outputs[0])?;
    let values = iter::cast(&iter::reshape(&call.inputs[0], target.shape())?, target.dtype())?;
    iter::fill(&outputs[0], Scalar::Int(0))?;
    iter::copy(&values, &target)
}

/// For the matrices of `array`: 1 where column - row <= `offset`, else 0. Each row is the one above it moved
/// right by one, so all are views of one vector.
fn lower_triangle(array: &Array, dtype: DType, offset: i64) -> Result<Array> {
    let shape = &array.shape()[array.rank() - 2..];
    if array.is_empty() {
        return Ok(Array::outline(dtype, array.layout().clone()));
    }
    let (last_row, len) = (shape[0] - 1, shape[0] + shape[1] - 1);
    let band = Array::zeros(dtype, &[len], Order::C)?;
    let ones = offset.saturating_add(shape[0] as i64).clamp(0, len as i64);
    iter::fill(&band.sliced(0, Span::run(0, ones as usize))?, Scalar::Int(1))?;
    band.view(Layout::new(shape, &[-1, 1])?, last_row as isize)
}

fn triu_shape(call: &Call<'_>) -> Result<Outlines> {
    let input = &call.inputs[0];
    match *input.shape() {
        [] => fail!(Shape, "{input} has no rows"),
        [len] => outline(input.dtype(), &[len, len], Order::C),
        _ => call.like_first(input.dtype()),
    }
}

fn triu(call: &Call<'_>, outputs: &[Array]) -> Result<()> {
    let (input, output) = (&call.inputs[0], &outputs[0]);
    let below = lower_triangle(output, DType::Bool, call.int_or(0, 0).saturating_sub(1))?;
    select(&below, &Array::zeros(input.dtype(), &[], Order::C)?, input, output)
}
