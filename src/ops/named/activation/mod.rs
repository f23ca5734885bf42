//! Activation functions, the affine layers before them, and their gradients.

pub mod affine;
pub mod functions;
pub mod rectifiers;
pub mod softmax;

use super::gradient::check_incoming;
use crate::error::{Result, ensure};
use crate::ops::{Call, Outlines};

/// An output like input 0, which must be floating.
pub(super) fn floating(call: &Call<'_>) -> Result<Outlines> {
    let dtype = call.inputs[0].dtype();
    ensure!(dtype.is_float(), DType, "x must be floating, not {dtype}");
    call.like_first(dtype)
}

/// [`floating`] for `(x, dy)`, where the forward result has the shape of `x`.
pub(super) fn gradient(call: &Call<'_>) -> Result<Outlines> {
    let (x, dy) = (&call.inputs[0], &call.inputs[1]);
    if !(x.is_empty() && dy.is_empty()) {
        check_incoming(dy, x.shape())?;
    }
    floating(call)
}
