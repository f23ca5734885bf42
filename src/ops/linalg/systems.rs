//! Linear systems and least squares. The right-hand sides are columns, unless they have rank 1 and so are one vector.
//! The leading axes broadcast.

use super::{matrices, side, singular};
use crate::array::Array;
use crate::dtype::DType;
use crate::error::{Result, ensure};
use crate::iter;
use crate::kernels::decompose::systems;
use crate::layout::broadcast_shapes;
use crate::ops::promotion::{common, fractional};
use crate::ops::{Operation, Outlines, declare, outline};

declare! {
    /// x with x1 x = x2, for each square matrix of x1. A singular one is an error. x2 is a vector only if its rank
    /// is 1, and the leading axes broadcast.
    Solve "solve(x1, x2)" .function(0) .promotes(0..2) .overlap_safe() {
        /// Solves x1ᵀ x = x2.
        transpose: bool = false,
        /// Also refuses a matrix that is singular to working precision.
        strict: bool = false,
    }
    /// As `solve`, for one triangle of a.
    SolveTriangular "solve_triangular(a, b)" .promotes(0..2) .overlap_safe() {
        lower: bool = false,
        transpose: bool = false,
    }
    /// The x of least norm that minimises ‖a x − b‖² + ridge·‖x‖², for each matrix of a.
    LeastSquares "least_squares(a, b)" .promotes(0..2) .overlap_safe() { ridge: f64 = 0.0 }
}

fn dtype(inputs: &[Array]) -> Result<DType> {
    common(inputs).map(fractional)
}

fn as_columns(sides: &Array) -> Result<Array> {
    if sides.rank() == 1 { iter::reshape(sides, &[sides.len(), 1]) } else { Ok(sides.clone()) }
}

fn shapes(inputs: &[Array]) -> Result<Outlines> {
    let (a, b) = (&inputs[0], &inputs[1]);
    let sides = as_columns(b)?;
    let (batch, [m, n]) = matrices(a)?;
    let (leading, [rows, columns]) = matrices(&sides)?;
    ensure!(m == rows, Shape, "the matrices {a} do not fit the right-hand sides {b}");
    let mut shape = broadcast_shapes(batch, leading)?;
    shape.extend_from_slice(&[n, columns][..b.rank().min(2)]);
    outline(dtype(inputs)?, &shape, b.layout().order())
}

/// a, b and x as stacks with the same leading axes.
fn stacks(inputs: &[Array], x: &Array) -> Result<[Array; 3]> {
    let x = if inputs[1].rank() == 1 { iter::reshape(x, &[x.shape(), &[1]].concat())? } else { x.clone() };
    let stretched = |stack: &Array| {
        let stack = iter::cast(stack, dtype(inputs)?.compute())?;
        let (batch, size) = matrices(&stack)?;
        let leading = &x.shape()[..x.rank() - 2];
        if batch == leading { Ok(stack) } else { stack.broadcast(&[leading, &size].concat()) }
    };
    Ok([stretched(&inputs[0])?, stretched(&as_columns(&inputs[1])?)?, x])
}

impl Operation for Solve {
    fn shapes(&self, inputs: &[Array]) -> Result<Outlines> {
        side(&inputs[0]).and_then(|_| shapes(inputs))
    }

    fn run(&self, inputs: &[Array], outputs: &[Array]) -> Result<()> {
        let [a, b, x] = &stacks(inputs, &outputs[0])?;
        systems::solve(a, self.transpose, singular(self.strict), b, x)
    }
}

impl Operation for SolveTriangular {
    fn shapes(&self, inputs: &[Array]) -> Result<Outlines> {
        side(&inputs[0]).and_then(|_| shapes(inputs))
    }

    fn run(&self, inputs: &[Array], outputs: &[Array]) -> Result<()> {
        let [a, b, x] = &stacks(inputs, &outputs[0])?;
        systems::solve_triangle(a, self.lower, self.transpose, b, x)
    }
}

impl Operation for LeastSquares {
    fn shapes(&self, inputs: &[Array]) -> Result<Outlines> {
        ensure!(self.ridge >= 0.0, Argument, "the regulariser cannot be {}", self.ridge);
        shapes(inputs)
    }

    fn run(&self, inputs: &[Array], outputs: &[Array]) -> Result<()> {
        let [a, b, x] = &stacks(inputs, &outputs[0])?;
        systems::least_squares(a, self.ridge, b, x)
    }
}
