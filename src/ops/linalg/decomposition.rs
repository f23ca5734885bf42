//! Inverses, triangular factors and determinants.

use super::{floats, matrices, per_matrix, side, singular};
use crate::array::Array;
use crate::dtype::DType;
use crate::error::{Result, ensure};
use crate::kernels::blas::flipped;
use crate::kernels::decompose::factors::{self, Determinant};
use crate::kernels::decompose::{self, root};
use crate::ops::{Operation, Outlines, choices, declare, like};

choices! {
    /// Whether Q has the fewest columns that will do, or is square.
    QrMode { Reduced "reduced", Complete "complete" }
}

declare! {
    /// The inverse of each square matrix. A singular one is an error.
    Inv "inv(x)" .function(0) .overlap_safe() {
        /// Also refuses a matrix that is singular to working precision.
        strict: bool = false,
    }
    /// The principal square root of each matrix. None may have a negative eigenvalue, nor be singular unless it is
    /// symmetric.
    Sqrtm "sqrtm(x)" .overlap_safe() {}
    /// The lower triangular L with x = L Lᵀ, from the lower triangle of each matrix. One that is not positive definite
    /// is an error.
    Cholesky "cholesky(x)" .function(0) .overlap_safe() {
        /// Gives Lᵀ, from the upper triangle.
        upper: bool = false,
        /// Reads both triangles, and refuses a matrix that is not symmetric.
        check_symmetry: bool = false,
    }
    /// The triangles L, without its diagonal of ones, and U of each square matrix; and the rows of x that make up L U.
    Lu "lu(x) -> factors, rows" .overlap_safe() {
        /// That of the rows: int32 or int64.
        dtype: DType = DType::I64,
    }
    /// Q with orthonormal columns and the upper triangular R with x = Q R, for each matrix.
    Qr "qr(x) -> Q, R" .function(0) .overlap_safe() {
        mode: QrMode = QrMode::Reduced,
        /// Gives the diagonal of R the signs of that of x, except in the last row of x.
        keep_signs: bool = false,
    }
    /// The determinant of each square matrix.
    Det "det(x)" .function(0) .overlap_safe() {}
    /// The sign of `det`, and the logarithm of its magnitude. A singular matrix gives 0 and −∞.
    Slogdet "slogdet(x) -> sign, logabsdet" .function(0) .overlap_safe() {}
    /// The second result of `slogdet`.
    LogAbsDet "log_abs_det(x)" .overlap_safe() {
        /// Refuses a matrix that is not symmetric and positive definite.
        definite: bool = false,
    }
}

fn like_squares(x: &Array) -> Result<Outlines> {
    per_matrix(x, &[&[side(x)?; 2]])
}

impl Operation for Inv {
    fn shapes(&self, inputs: &[Array]) -> Result<Outlines> {
        like_squares(&inputs[0])
    }

    fn run(&self, inputs: &[Array], outputs: &[Array]) -> Result<()> {
        decompose::inverse(&floats(&inputs[0])?, singular(self.strict), &outputs[0])
    }
}

impl Operation for Sqrtm {
    fn shapes(&self, inputs: &[Array]) -> Result<Outlines> {
        like_squares(&inputs[0])
    }

    fn run(&self, inputs: &[Array], outputs: &[Array]) -> Result<()> {
        root::square_root(&floats(&inputs[0])?, &outputs[0])
    }
}

impl Operation for Cholesky {
    fn shapes(&self, inputs: &[Array]) -> Result<Outlines> {
        like_squares(&inputs[0])
    }

    fn run(&self, inputs: &[Array], outputs: &[Array]) -> Result<()> {
        let lower = |stack: &Array| if self.upper { flipped(stack) } else { stack.clone() };
        factors::cholesky(&lower(&floats(&inputs[0])?), self.check_symmetry, &lower(&outputs[0]))
    }
}

impl Operation for Lu {
    fn shapes(&self, inputs: &[Array]) -> Result<Outlines> {
        let n = side(&inputs[0])?;
        let is_index = matches!(self.dtype, DType::I32 | DType::I64);
        ensure!(is_index, DType, "the rows must be int32 or int64, not {}", self.dtype);
        let mut outputs = per_matrix(&inputs[0], &[&[n, n], &[n]])?;
        outputs[1] = like(&outputs[1], self.dtype)?;
        Ok(outputs)
    }

    fn run(&self, inputs: &[Array], outputs: &[Array]) -> Result<()> {
        factors::lu(&floats(&inputs[0])?, &outputs[0], &outputs[1])
    }
}

impl Operation for Qr {
    fn shapes(&self, inputs: &[Array]) -> Result<Outlines> {
        let [m, n] = matrices(&inputs[0])?.1;
        let k = if self.mode == QrMode::Complete { m } else { m.min(n) };
        per_matrix(&inputs[0], &[&[m, k], &[k, n]])
    }

    fn run(&self, inputs: &[Array], outputs: &[Array]) -> Result<()> {
        factors::qr(&floats(&inputs[0])?, self.keep_signs, outputs)
    }
}

/// `count` outputs with one value for each square matrix.
fn values_of_squares(x: &Array, count: usize) -> Result<Outlines> {
    side(x).and_then(|_| per_matrix(x, &[&[][..]; 2][..count]))
}

impl Operation for Det {
    fn shapes(&self, inputs: &[Array]) -> Result<Outlines> {
        values_of_squares(&inputs[0], 1)
    }

    fn run(&self, inputs: &[Array], outputs: &[Array]) -> Result<()> {
        factors::determinant(&floats(&inputs[0])?, Determinant::Plain, outputs)
    }
}

impl Operation for Slogdet {
    fn shapes(&self, inputs: &[Array]) -> Result<Outlines> {
        values_of_squares(&inputs[0], 2)
    }

    fn run(&self, inputs: &[Array], outputs: &[Array]) -> Result<()> {
        factors::determinant(&floats(&inputs[0])?, Determinant::Logarithm, &[outputs[1].clone(), outputs[0].clone()])
    }
}

impl Operation for LogAbsDet {
    fn shapes(&self, inputs: &[Array]) -> Result<Outlines> {
        values_of_squares(&inputs[0], 1)
    }

    fn run(&self, inputs: &[Array], outputs: &[Array]) -> Result<()> {
        let kind = if self.definite { Determinant::DefiniteLogarithm } else { Determinant::Logarithm };
        factors::determinant(&floats(&inputs[0])?, kind, outputs)
    }
}
