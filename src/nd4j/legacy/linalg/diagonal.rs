//! Diagonals and triangles.

use super::stacked;
use crate::array::Array;
use crate::dtype::{DType, Scalar};
use crate::error::{Result, ensure, fail};
use crate::iter;
use crate::layout::{self, Axes, Dims, Layout, Order, Span};
use crate::nd4j::Call;
use crate::nd4j::legacy::Op;
use crate::nd4j::legacy::mask::select;
use crate::ops::gradient::{check_incoming, incoming};
use crate::ops::steps::{SUM, Steps};
use crate::ops::{Outlines, outline, outline_of};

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
        |call, outputs| iter::copy(&band(&outputs[0], outputs[0].dtype(), i64::MIN, call.int_or(2, 0))?, &outputs[0]),
    )
    .inputs(-2)
    .ints(1),
    Op::new(
        "triu",
        "Keeps the elements of each matrix where column - row >= i0 (0), and zeroes the rest. \
         A vector stands for the square matrix with it in every row.",
        triu_shape,
        |call, outputs| keep_band(&call.inputs[0], call.int_or(0, 0), i64::MAX, &outputs[0]),
    )
    .overlap_safe(),
    Op::new(
        "triu_bp",
        "The gradient of `triu`, from x and dy.",
        |call| check_incoming(&call.inputs[1], triu_shape(call)?[0].shape()).and_then(|()| call.like_inputs(1)),
        triu_gradient,
    )
    .inputs(2),
    Op::new(
        "matrix_band_part",
        "Keeps i0 diagonals below the main one of each matrix and i1 above it, and zeroes the rest. A negative count \
         keeps all. The counts may be inputs 1 and 2.",
        |call| stacked(&call.inputs[0]).and_then(|_| call.like_inputs(1)),
        band_part,
    )
    .synonyms(&["band_part"])
    .in_place()
    .overlap_safe(),
    Op::new(
        "matrix_diag",
        "For each vector in the last axis, the square matrix of zeros with it on the diagonal.",
        |call| {
            let x = &call.inputs[0];
            ensure!(x.rank() > 0, Shape, "{x} has no axis");
            outline(x.dtype(), &[x.shape(), &x.shape()[x.rank() - 1..]].concat(), x.layout().order())
        },
        |call, outputs| {
            iter::fill(&outputs[0], Scalar::Int(0))?;
            iter::copy(&call.inputs[0], &diagonals(&outputs[0])?)
        },
    ),
    Op::new(
        "matrix_diag_part",
        "The diagonal of each matrix.",
        |call| outline_of(&diagonals(&call.inputs[0])?, call.inputs[0].layout().order()),
        |call, outputs| iter::copy(&diagonals(&call.inputs[0])?, &outputs[0]),
    )
    .overlap_safe(),
    Op::new(
        "matrix_set_diag",
        "x with the diagonal of each matrix replaced by a vector of input 1.",
        |call| {
            let (x, values) = (&call.inputs[0], &call.inputs[1]);
            ensure!(diagonals(x)?.shape() == values.shape(), Shape, "{values} does not fit the diagonals of {x}");
            call.like_inputs(1)
        },
        |call, outputs| {
            let values = iter::cast(&call.inputs[1], outputs[0].dtype())?;
            iter::copy(&call.inputs[0], &outputs[0])?;
            iter::copy(&values, &diagonals(&outputs[0])?)
        },
    )
    .synonyms(&["MatrixSetDiag"])
    .inputs(2),
    Op::new(
        "trace",
        "The sum of the diagonal of each matrix.",
        |call| outline(call.inputs[0].dtype(), stacked(&call.inputs[0])?.0, call.inputs[0].layout().order()),
        |call, outputs| {
            let x = diagonals(&call.inputs[0])?;
            Steps::of(x.dtype()).write_reduced(SUM, &[&x], Axes::one(-1, x.rank())?, &outputs[0])
        },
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

/// The view of the diagonal of each matrix.
fn diagonals(stack: &Array) -> Result<Array> {
    let (batch, [m, n]) = stacked(stack)?;
    let mut strides = Dims::from_slice(&stack.layout().strides()[..=batch.len()]);
    strides[batch.len()] = strides[batch.len()].wrapping_add(stack.layout().strides()[batch.len() + 1]);
    stack.view(Layout::new(&[batch, &[m.min(n)]].concat(), &strides)?, 0)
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

/// For the matrices of `array`: 1 where column - row is from `first` to `last`, else 0. Each row is the one above it
/// moved right by one, so all are views of one vector.
fn band(array: &Array, dtype: DType, first: i64, last: i64) -> Result<Array> {
    let shape = &array.shape()[array.rank() - 2..];
    if array.is_empty() {
        return Ok(Array::outline(dtype, array.layout().clone()));
    }
    let (last_row, len) = (shape[0] - 1, shape[0] + shape[1] - 1);
    let band = Array::zeros(dtype, &[len], Order::C)?;
    let place = |offset: i64| offset.saturating_add(last_row as i64).clamp(0, len as i64) as usize;
    let (start, end) = (place(first), place(last.saturating_add(1)));
    iter::fill(&band.sliced(0, Span::run(start, end - start))?, Scalar::Int(1))?;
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

/// Sets `output` to `input` within a [`band`], and to 0 outside it.
fn keep_band(input: &Array, first: i64, last: i64, output: &Array) -> Result<()> {
    select(&band(output, DType::Bool, first, last)?, input, &Array::zeros(input.dtype(), &[], Order::C)?, output)
}

fn triu_gradient(call: &Call<'_>, outputs: &[Array]) -> Result<()> {
    let (dy, dx) = (incoming(&call.inputs[1], triu_shape(call)?[0].shape())?, &outputs[0]);
    let kept = if dx.rank() == 1 { &Array::unfilled(dy.dtype(), dy.shape())? } else { dx };
    keep_band(&dy, call.int_or(0, 0), i64::MAX, kept)?;
    Steps::of(dy.dtype()).sum_to(kept, dx)
}

fn band_part(call: &Call<'_>, outputs: &[Array]) -> Result<()> {
    let count = |index: usize| {
        let count = if call.inputs.len() > 1 { call.input_int(1 + index) } else { call.int(index) };
        count.map(|count| if count < 0 { i64::MAX } else { count })
    };
    keep_band(&call.inputs[0], -count(0)?, count(1)?, &outputs[0])
}
