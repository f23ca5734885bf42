//! What gradient ops share: the gradient that comes in.

use crate::array::Array;
use crate::dtype::refused;
use crate::error::{Result, ensure};
use crate::iter;
use crate::layout::{Layout, Order};
use crate::ops::{Outlines, floating};

/// Fails unless `dy` has an element for each of a result of `shape`, or broadcasts to it.
pub fn check_incoming(dy: &Array, shape: &[usize]) -> Result<()> {
    if !dy.dtype().is_real() {
        return Err(refused(dy.dtype()));
    }
    let fits = dy.len() == Layout::dense(shape, Order::C)?.len() || dy.layout().broadcast_strides(shape).is_ok();
    ensure!(fits, Shape, "the result has shape {shape:?}, but its gradient is {dy}");
    Ok(())
}

/// The `dy` that [`check_incoming`] accepted, with `shape`.
pub fn incoming(dy: &Array, shape: &[usize]) -> Result<Array> {
    match dy.len() == shape.iter().product::<usize>() {
        true if dy.shape() == shape => Ok(dy.clone()),
        true => iter::reshape(dy, shape),
        false => dy.broadcast(shape),
    }
}

/// The outline of the gradient for a floating `x`, of an op whose result has the shape of `x`.
pub fn outline_for(x: &Array, dy: &Array) -> Result<Outlines> {
    if !(x.is_empty() && dy.is_empty()) {
        check_incoming(dy, x.shape())?;
    }
    floating(x)
}
