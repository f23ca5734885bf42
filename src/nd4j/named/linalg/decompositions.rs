//! Decompositions and linear systems. They take only floats.

use smallvec::smallvec;

use super::in_first_dtype;
use crate::array::Array;
use crate::dtype::DType;
use crate::error::{Result, ensure};
use crate::iter;
use crate::kernels::blas::flipped;
use crate::nd4j::Call;
use crate::nd4j::named::named;
use crate::ops::linalg::decomposition::{Cholesky, Det, Inv, LogAbsDet, Lu, Qr, QrMode, Sqrtm};
use crate::ops::linalg::spectral::{EigParts, Svd, Svdvals};
use crate::ops::linalg::systems::{LeastSquares, Solve, SolveTriangular};
use crate::ops::{Declaration, Declared, Operation, Outlines, dense_like};

named! {
    /// It is strict.
    "matrix_inverse": Inv .in_place() => |call| decompose(call, Inv { strict: true });
    /// i0: full_matrices. The outputs are S and, if i1, U and V, which is the transpose of Vh. i2 is ignored.
    "svd": Svd .ints(3) => |call| match call.ints[1] {
        0 => decompose(call, Svdvals {}),
        _ => decompose(call, ValuesFirst(Svd { full_matrices: call.ints[0] != 0 })),
    };
    "eig": EigParts .outputs(2) => |call| decompose(call, EigParts {});
    /// It checks the symmetry.
    "cholesky": Cholesky .in_place() => |call| decompose(call, Cholesky { upper: false, check_symmetry: true });
    /// i0: the code of the dtype (int32).
    "lu": Lu .outputs(2) => |call| decompose(call, Lu { dtype: call.coded_dtype_or(0, DType::I32)? });
    /// b0: the mode is complete. It keeps the signs.
    "qr": Qr .outputs(2) => |call| {
        let mode = if call.bool_or(0, false) { QrMode::Complete } else { QrMode::Reduced };
        decompose(call, Qr { mode, keep_signs: true })
    };
    "sqrtm": Sqrtm => |call| decompose(call, Sqrtm {});
    "matrix_determinant": Det => |call| decompose(call, Det {});
    "log_matrix_determinant": LogAbsDet => |call| decompose(call, LogAbsDet { definite: false });
    /// With definite.
    "logdet": LogAbsDet => |call| decompose(call, LogAbsDet { definite: true });

    /// Input 2, or else b0: transpose. It is strict. Both inputs are stacks with the same leading axes, and the result
    /// has the dtype of the first.
    "solve": Solve .inputs(2) => |call| solve(call, Solve { transpose: switch(call, 0, false)?, strict: true });
    /// Input 2, or else b0: lower (true). Input 3, or else b1: transpose. The inputs are as for `solve`.
    "triangular_solve": SolveTriangular .inputs(2)
        => |call| solve(call, SolveTriangular { lower: switch(call, 0, true)?, transpose: switch(call, 1, false)? });
    /// t0: ridge, which counts only if b0 (true). The inputs are as for `solve`.
    "lstsq": LeastSquares .synonyms(&["MatrixSolveLs"]) .inputs(2) => least_squares;
    /// As `lstsq`.
    "solve_ls": LeastSquares .inputs(2) => least_squares;
}

/// The leading axes of a floating stack.
fn batch(stack: &Array) -> Result<&[usize]> {
    ensure!(stack.dtype().is_float(), DType, "the input must be floating, but is {stack}");
    ensure!(stack.rank() >= 2, Shape, "the input must have at least two axes, but is {stack}");
    Ok(&stack.shape()[..stack.rank() - 2])
}

fn decompose(call: &Call<'_>, op: impl Operation) -> Result<Outlines> {
    batch(&call.inputs[0]).and_then(|_| call.run(op))
}

fn solve(call: &Call<'_>, op: impl Operation) -> Result<Outlines> {
    let (a, b) = (&call.inputs[0], &call.inputs[1]);
    ensure!(batch(a)? == batch(b)?, Shape, "the matrices {a} do not fit the right-hand sides {b}");
    in_first_dtype(call, op)
}

fn least_squares(call: &Call<'_>) -> Result<Outlines> {
    solve(call, LeastSquares { ridge: if call.bool_or(0, true) { call.float_or(0, 0.0) } else { 0.0 } })
}

/// Switch number `index`: an input after a and b, or a boolean argument. No shape depends on it.
fn switch(call: &Call<'_>, index: usize, default: bool) -> Result<bool> {
    let input = call.inputs.get(2 + index).filter(|_| call.runs());
    input.map_or(Ok(call.bool_or(index, default)), |input| Ok(iter::item::<f64>(input)? != 0.0))
}

/// [`Svd`] with the outputs S, U and V.
struct ValuesFirst(Svd);

impl Declared for ValuesFirst {
    fn declaration(&self) -> &Declaration {
        self.0.declaration()
    }
}

impl Operation for ValuesFirst {
    fn shapes(&self, inputs: &[Array]) -> Result<Outlines> {
        let own = self.0.shapes(inputs)?;
        Ok(smallvec![own[1].clone(), own[0].clone(), dense_like(&flipped(&own[2]), own[2].layout().order())?])
    }

    fn run(&self, inputs: &[Array], outputs: &[Array]) -> Result<()> {
        self.0.run(inputs, &[outputs[1].clone(), outputs[0].clone(), flipped(&outputs[2])])
    }
}
