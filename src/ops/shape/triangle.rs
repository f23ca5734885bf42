//! Triangles and bands of the matrices in the last two axes. Diagonal k is where column − row = k.

use super::diagonal::stacked;
use crate::array::Array;
use crate::dtype::{DType, Scalar};
use crate::error::{Result, fail};
use crate::iter;
use crate::layout::{Layout, Order, Span};
use crate::ops::gradient::{check_incoming, incoming};
use crate::ops::index::mask::select;
use crate::ops::steps::Steps;
use crate::ops::{Operation, Outlines, declare, outline, outline_like};

declare! {
    /// Keeps the elements of each matrix where column − row ≤ k, and zeroes the rest. A vector stands for the square
    /// matrix with it in every row.
    Tril "tril(x)" .function(1) .overlap_safe() { k: i64 = 0 }
    /// As `tril`, but keeps those where column − row ≥ k.
    Triu "triu(x)" .function(1) .overlap_safe() { k: i64 = 0 }
    /// The gradient of `triu`.
    TriuGradient "triu_gradient(x, dy)" { k: i64 = 0 }
    /// Keeps the elements of each matrix where column − row is from first to last, and zeroes the rest.
    Band "band(x)" .overlap_safe() { first: i64, last: i64 }
    /// A matrix that is 1 where column − row ≤ k, else 0.
    Tri "tri()" { n_rows: usize, n_cols: usize, k: i64 = 0, dtype: DType = DType::F64 }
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
    iter::fill(&band.sliced(0, Span::run(start, end.saturating_sub(start)))?, Scalar::Int(1))?;
    band.view(Layout::new(shape, &[-1, 1])?, last_row as isize)
}

/// Sets `output` to `x` within a [`band`], and to 0 outside it.
fn keep_band(x: &Array, first: i64, last: i64, output: &Array) -> Result<()> {
    let zero = Array::zeros(x.dtype(), &[], Order::C)?;
    select(x.dtype(), [&band(output, DType::Bool, first, last)?, x, &zero], output)
}

fn triangle_outline(x: &Array) -> Result<Outlines> {
    match *x.shape() {
        [] => fail!(Shape, "{x} has no rows"),
        [len] => outline(x.dtype(), &[len, len], Order::C),
        _ => outline_like(x, x.dtype()),
    }
}

impl Operation for Tril {
    fn shapes(&self, inputs: &[Array]) -> Result<Outlines> {
        triangle_outline(&inputs[0])
    }

    fn run(&self, inputs: &[Array], outputs: &[Array]) -> Result<()> {
        keep_band(&inputs[0], i64::MIN, self.k, &outputs[0])
    }
}

impl Operation for Triu {
    fn shapes(&self, inputs: &[Array]) -> Result<Outlines> {
        triangle_outline(&inputs[0])
    }

    fn run(&self, inputs: &[Array], outputs: &[Array]) -> Result<()> {
        keep_band(&inputs[0], self.k, i64::MAX, &outputs[0])
    }
}

impl Operation for TriuGradient {
    fn shapes(&self, inputs: &[Array]) -> Result<Outlines> {
        check_incoming(&inputs[1], triangle_outline(&inputs[0])?[0].shape())?;
        outline_like(&inputs[0], inputs[0].dtype())
    }

    fn run(&self, inputs: &[Array], outputs: &[Array]) -> Result<()> {
        let (dy, dx) = (incoming(&inputs[1], triangle_outline(&inputs[0])?[0].shape())?, &outputs[0]);
        let kept = if dx.rank() == 1 { &Array::unfilled(dy.dtype(), dy.shape())? } else { dx };
        keep_band(&dy, self.k, i64::MAX, kept)?;
        Steps::of(dy.dtype()).sum_to(kept, dx)
    }
}

impl Operation for Band {
    fn shapes(&self, inputs: &[Array]) -> Result<Outlines> {
        stacked(&inputs[0]).and_then(|_| triangle_outline(&inputs[0]))
    }

    fn run(&self, inputs: &[Array], outputs: &[Array]) -> Result<()> {
        keep_band(&inputs[0], self.first, self.last, &outputs[0])
    }
}

impl Operation for Tri {
    fn shapes(&self, _: &[Array]) -> Result<Outlines> {
        outline(self.dtype, &[self.n_rows, self.n_cols], Order::C)
    }

    fn run(&self, _: &[Array], outputs: &[Array]) -> Result<()> {
        iter::copy(&band(&outputs[0], outputs[0].dtype(), i64::MIN, self.k)?, &outputs[0])
    }
}
