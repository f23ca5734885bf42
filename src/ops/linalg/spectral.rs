//! Singular values and eigenvalues. NaN and infinities are errors.

use super::{floats, matrices, per_matrix, side};
use crate::array::Array;
use crate::error::{Result, ensure};
use crate::kernels::blas::flipped;
use crate::kernels::decompose;
use crate::ops::{Operation, Outlines, declare};

declare! {
    /// x = U diag(S) Vh for each matrix, with S descending.
    Svd "svd(x) -> U, S, Vh" .function(0) .overlap_safe() {
        /// Makes U and Vh square. If not, they have a column and a row for each of S.
        full_matrices: bool = true,
    }
    /// The S of `svd`.
    Svdvals "svdvals(x)" .function(0) .overlap_safe() {}
    /// The ascending eigenvalues of each symmetric matrix, and its eigenvectors as orthonormal columns. Only the lower
    /// triangle is read.
    Eigh "eigh(x) -> eigenvalues, eigenvectors" .function(0) .overlap_safe() {}
    /// The eigenvalues of `eigh`.
    Eigvalsh "eigvalsh(x)" .function(0) .overlap_safe() {}
    /// The eigenvalues [n, 2] of a square matrix, and its eigenvectors [n, n, 2] as columns of norm 1. The last axis
    /// holds real and imaginary parts.
    EigParts "eig_parts(x) -> eigenvalues, eigenvectors" .overlap_safe() {}
}

impl Operation for Svd {
    fn shapes(&self, inputs: &[Array]) -> Result<Outlines> {
        let [m, n] = matrices(&inputs[0])?.1;
        let k = m.min(n);
        let [columns, rows] = if self.full_matrices { [m, n] } else { [k, k] };
        per_matrix(&inputs[0], &[&[m, columns], &[k], &[rows, n]])
    }

    fn run(&self, inputs: &[Array], outputs: &[Array]) -> Result<()> {
        decompose::svd(&floats(&inputs[0])?, &outputs[1], &[outputs[0].clone(), flipped(&outputs[2])])
    }
}

impl Operation for Svdvals {
    fn shapes(&self, inputs: &[Array]) -> Result<Outlines> {
        let [m, n] = matrices(&inputs[0])?.1;
        per_matrix(&inputs[0], &[&[m.min(n)]])
    }

    fn run(&self, inputs: &[Array], outputs: &[Array]) -> Result<()> {
        decompose::svd(&floats(&inputs[0])?, &outputs[0], &[])
    }
}

impl Operation for Eigh {
    fn shapes(&self, inputs: &[Array]) -> Result<Outlines> {
        side(&inputs[0]).and_then(|n| per_matrix(&inputs[0], &[&[n], &[n, n]]))
    }

    fn run(&self, inputs: &[Array], outputs: &[Array]) -> Result<()> {
        decompose::symmetric_eigen(&floats(&inputs[0])?, &outputs[0], Some(&outputs[1]))
    }
}

impl Operation for Eigvalsh {
    fn shapes(&self, inputs: &[Array]) -> Result<Outlines> {
        per_matrix(&inputs[0], &[&[side(&inputs[0])?]])
    }

    fn run(&self, inputs: &[Array], outputs: &[Array]) -> Result<()> {
        decompose::symmetric_eigen(&floats(&inputs[0])?, &outputs[0], None)
    }
}

impl Operation for EigParts {
    fn shapes(&self, inputs: &[Array]) -> Result<Outlines> {
        let n = side(&inputs[0])?;
        ensure!(inputs[0].rank() == 2, Shape, "the input must be one matrix, but is {}", inputs[0]);
        per_matrix(&inputs[0], &[&[n, 2], &[n, n, 2]])
    }

    fn run(&self, inputs: &[Array], outputs: &[Array]) -> Result<()> {
        decompose::eigen(&floats(&inputs[0])?, &outputs[0], &outputs[1])
    }
}
