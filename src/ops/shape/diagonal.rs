//! Diagonals. Those of a stack are of the matrices in its last two axes.

use crate::array::Array;
use crate::dtype::Scalar;
use crate::error::{Result, ensure, error};
use crate::iter;
use crate::layout::{Axes, Dims, Layout};
use crate::ops::steps::{SUM, Steps};
use crate::ops::{Operation, Outlines, declare, outline, outline_like, outline_of};

declare! {
    /// For each vector in the last axis, the square matrix of zeros with it on the diagonal.
    DiagEmbed "diag_embed(x)" {
        /// Takes all of x as one diagonal instead, of an array with its shape twice over.
        whole: bool = false,
    }
    /// The diagonal of each matrix.
    DiagExtract "diag_extract(x)" .overlap_safe() {
        /// Takes the one diagonal of an array whose shape is two equal halves instead.
        whole: bool = false,
    }
    /// x, with the diagonal of each matrix replaced by a vector of the values.
    DiagReplace "diag_replace(x, values)" {}
    /// The sum of the diagonal of each matrix, in the dtype of x.
    DiagSum "diag_sum(x)" .overlap_safe() {}
}

/// The leading axes of a stack, and the size of its matrices.
pub fn stacked(stack: &Array) -> Result<(&[usize], [usize; 2])> {
    let split = stack.shape().split_last_chunk().map(|(batch, &size)| (batch, size));
    split.ok_or_else(|| error!(Shape, "the input must have at least two axes, but is {stack}"))
}

/// The view of the elements whose index is the same in both halves of the axes.
fn diagonal(array: &Array) -> Result<Array> {
    let half = array.rank() / 2;
    let ((rows, columns), (down, across)) = (array.shape().split_at(half), array.layout().strides().split_at(half));
    ensure!(half > 0 && rows == columns, Shape, "{array} is not square");
    let strides: Dims<isize> = down.iter().zip(across).map(|(down, across)| down.wrapping_add(*across)).collect();
    array.view(Layout::new(rows, &strides)?, 0)
}

/// The view of the diagonal of each matrix.
pub fn diagonals(stack: &Array) -> Result<Array> {
    let (batch, [m, n]) = stacked(stack)?;
    let mut strides = Dims::from_slice(&stack.layout().strides()[..=batch.len()]);
    strides[batch.len()] = strides[batch.len()].wrapping_add(stack.layout().strides()[batch.len() + 1]);
    stack.view(Layout::new(&[batch, &[m.min(n)]].concat(), &strides)?, 0)
}

fn view(array: &Array, whole: bool) -> Result<Array> {
    if whole { diagonal(array) } else { diagonals(array) }
}

impl Operation for DiagEmbed {
    fn shapes(&self, inputs: &[Array]) -> Result<Outlines> {
        let x = &inputs[0];
        ensure!(x.rank() > 0, Shape, "{x} has no axis");
        let again = &x.shape()[if self.whole { 0 } else { x.rank() - 1 }..];
        outline(x.dtype(), &[x.shape(), again].concat(), x.layout().order())
    }

    fn run(&self, inputs: &[Array], outputs: &[Array]) -> Result<()> {
        let target = view(&outputs[0], self.whole)?;
        iter::fill(&outputs[0], Scalar::Int(0))?;
        iter::copy(&inputs[0], &target)
    }
}

impl Operation for DiagExtract {
    fn shapes(&self, inputs: &[Array]) -> Result<Outlines> {
        outline_of(&view(&inputs[0], self.whole)?, inputs[0].layout().order())
    }

    fn run(&self, inputs: &[Array], outputs: &[Array]) -> Result<()> {
        iter::copy(&view(&inputs[0], self.whole)?, &outputs[0])
    }
}

impl Operation for DiagReplace {
    fn shapes(&self, inputs: &[Array]) -> Result<Outlines> {
        let (x, values) = (&inputs[0], &inputs[1]);
        ensure!(diagonals(x)?.shape() == values.shape(), Shape, "{values} does not fit the diagonals of {x}");
        outline_like(x, x.dtype())
    }

    fn run(&self, inputs: &[Array], outputs: &[Array]) -> Result<()> {
        let values = iter::cast(&inputs[1], outputs[0].dtype())?;
        iter::copy(&inputs[0], &outputs[0])?;
        iter::copy(&values, &diagonals(&outputs[0])?)
    }
}

impl Operation for DiagSum {
    fn shapes(&self, inputs: &[Array]) -> Result<Outlines> {
        outline(inputs[0].dtype(), stacked(&inputs[0])?.0, inputs[0].layout().order())
    }

    fn run(&self, inputs: &[Array], outputs: &[Array]) -> Result<()> {
        let x = diagonals(&inputs[0])?;
        Steps::of(x.dtype()).write_reduced(SUM, &[&x], Axes::one(-1, x.rank())?, &outputs[0])
    }
}
