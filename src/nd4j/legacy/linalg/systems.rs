//! Linear systems and least squares.

use super::{matrices, squares};
use crate::array::Array;
use crate::error::{Result, ensure};
use crate::iter;
use crate::kernels::decompose::systems;
use crate::nd4j::Call;
use crate::nd4j::legacy::Op;
use crate::ops::{Outlines, outline};

pub const OPS: &[Op] = &[
    Op::new(
        "solve",
        "x with a x = b, for each square matrix of a. b0, or input 2, transposes a. A singular matrix is an error.",
        square_shapes,
        |call, outputs| systems::solve(&call.inputs[0], switch(call, 0, false)?, &call.inputs[1], &outputs[0]),
    )
    .inputs(2)
    .overlap_safe(),
    Op::new(
        "triangular_solve",
        "As `solve`, for the lower triangle of a if b0 (true), else the upper. b1 transposes it. \
         The two may be inputs 2 and 3.",
        square_shapes,
        |call, outputs| {
            let (lower, transpose) = (switch(call, 0, true)?, switch(call, 1, false)?);
            systems::solve_triangle(&call.inputs[0], lower, transpose, &call.inputs[1], &outputs[0])
        },
    )
    .inputs(2)
    .overlap_safe(),
    Op::new(
        "lstsq",
        "The x of least norm that minimises ‖a x − b‖² + t0 ‖x‖², for each matrix of a. t0 (0) counts only if b0 (true).",
        shapes,
        least_squares,
    )
    .synonyms(&["MatrixSolveLs"])
    .inputs(2)
    .overlap_safe(),
    Op::new("solve_ls", "As `lstsq`.", shapes, least_squares).inputs(2).overlap_safe(),
];

/// Switch number `index`: an input after a and b, or a boolean argument.
fn switch(call: &Call<'_>, index: usize, default: bool) -> Result<bool> {
    call.inputs.get(2 + index).map_or(Ok(call.bool_or(index, default)), |input| Ok(iter::item::<f64>(input)? != 0.0))
}

fn shapes(call: &Call<'_>) -> Result<Outlines> {
    let (a, b) = (&call.inputs[0], &call.inputs[1]);
    let ((batch, [m, n]), (leading, [rows, columns])) = (matrices(a)?, matrices(b)?);
    ensure!(batch == leading && m == rows, Shape, "the matrices {a} do not fit the right-hand sides {b}");
    outline(a.dtype(), &[batch, &[n, columns]].concat(), b.layout().order())
}

fn square_shapes(call: &Call<'_>) -> Result<Outlines> {
    squares(&call.inputs[0]).and_then(|_| shapes(call))
}

fn least_squares(call: &Call<'_>, outputs: &[Array]) -> Result<()> {
    let ridge = if call.bool_or(0, true) { call.float_or(0, 0.0) } else { 0.0 };
    ensure!(ridge >= 0.0, Argument, "the regulariser cannot be {ridge}");
    systems::least_squares(&call.inputs[0], ridge, &call.inputs[1], &outputs[0])
}
