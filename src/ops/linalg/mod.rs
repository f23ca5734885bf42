//! Linear algebra. Most ops take stacks of matrices, which lie in the last two axes. Those that solve or decompose
//! take real numbers, and compute integers in float64.

pub mod batched;
pub mod contraction;
pub mod cross;
pub mod decomposition;
pub mod norm;
pub mod product;
pub mod quantised;
pub mod spectral;
pub mod systems;

use super::Outlines;
use super::promotion::fractional;
use crate::array::Array;
use crate::error::{Result, ensure};
use crate::iter;
use crate::kernels::decompose::Singular;
use crate::layout::Layout;

pub const LISTS: &[&[&super::Declaration]] = &[
    batched::ALL,
    contraction::ALL,
    cross::ALL,
    decomposition::ALL,
    norm::ALL,
    product::ALL,
    quantised::ALL,
    spectral::ALL,
    systems::ALL,
];

/// The leading axes of a real stack, and the size of its matrices.
fn matrices(stack: &Array) -> Result<(&[usize], [usize; 2])> {
    ensure!(stack.dtype().is_real(), DType, "the input must be real, but is {stack}");
    ensure!(stack.rank() >= 2, Shape, "the input must have at least two axes, but is {stack}");
    let (batch, size) = stack.shape().split_at(stack.rank() - 2);
    Ok((batch, [size[0], size[1]]))
}

/// The side of the matrices of a real stack, which must be square.
fn side(stack: &Array) -> Result<usize> {
    let [m, n] = matrices(stack)?.1;
    ensure!(m == n, Shape, "the matrices must be square, but the input is {stack}");
    Ok(n)
}

/// Floating outputs in the order of `stack`, which have each of `shapes` in place of its matrices.
fn per_matrix(stack: &Array, shapes: &[&[usize]]) -> Result<Outlines> {
    let batch = matrices(stack)?.0;
    let layout = |shape: &[usize]| Layout::dense(&[batch, shape].concat(), stack.layout().order());
    shapes.iter().map(|shape| Ok(Array::outline(fractional(stack.dtype()), layout(shape)?))).collect()
}

/// `x`, or its values in float64 if they are integers.
fn floats(x: &Array) -> Result<Array> {
    iter::cast(x, fractional(x.dtype()))
}

fn singular(nearly: bool) -> Singular {
    if nearly { Singular::Nearly } else { Singular::Exactly }
}
