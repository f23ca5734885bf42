//! Linear algebra. Most ops take stacks of matrices, which lie in the last two axes.

pub mod axpy;
pub mod batched;
pub mod cross;
pub mod decomposition;
pub mod diagonal;
pub mod product;
pub mod systems;

use crate::array::Array;
use crate::error::{Result, ensure};

/// The leading axes of a stack, and the size of its matrices.
fn stacked(stack: &Array) -> Result<(&[usize], [usize; 2])> {
    ensure!(stack.rank() >= 2, Shape, "the input must have at least two axes, but is {stack}");
    let (batch, size) = stack.shape().split_at(stack.rank() - 2);
    Ok((batch, [size[0], size[1]]))
}

/// [`stacked`] for a stack that must be floating.
fn matrices(stack: &Array) -> Result<(&[usize], [usize; 2])> {
    ensure!(stack.dtype().is_float(), DType, "the input must be floating, but is {stack}");
    stacked(stack)
}

/// The leading axes of a floating stack, and the side of its matrices, which must be square.
fn squares(stack: &Array) -> Result<(&[usize], usize)> {
    let (batch, [m, n]) = matrices(stack)?;
    ensure!(m == n, Shape, "the matrices must be square, but the input is {stack}");
    Ok((batch, n))
}
