//! What gradient ops share: the gradient that comes in, and outputs that are shaped like inputs.

use crate::array::Array;
use crate::dtype::{DType, refused};
use crate::error::{Result, ensure};
use crate::iter;
use crate::layout::{Layout, Order};
use crate::ops::{Outlines, dense_like};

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
    match dy.len() == shape.iter().product() {
        true if dy.shape() == shape => Ok(dy.clone()),
        true => iter::reshape(dy, shape),
        false => dy.broadcast(shape),
    }
}

/// An output with the shape and order of `array`, in `dtype`.
pub fn like(array: &Array, dtype: DType) -> Result<Array> {
    Ok(Array::outline(dtype, dense_like(array, array.layout().order())?.layout().clone()))
}

/// An output like each of `inputs`, which must be real.
pub fn like_each(inputs: &[Array]) -> Result<Outlines> {
    inputs.iter().map(|x| if x.dtype().is_real() { like(x, x.dtype()) } else { Err(refused(x.dtype())) }).collect()
}
