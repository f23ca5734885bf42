//! NumPy's broadcasting: align from the right, and stretch axes of size 1.

use super::{Dims, Layout};
use crate::error::{Result, ensure, error};

/// The shape that both `a` and `b` broadcast to.
pub fn broadcast_shapes(a: &[usize], b: &[usize]) -> Result<Dims> {
    let (long, short) = if a.len() >= b.len() { (a, b) } else { (b, a) };
    let mut shape = Dims::from_slice(long);
    for (size, &other) in shape.iter_mut().rev().zip(short.iter().rev()) {
        ensure!(*size == other || *size == 1 || other == 1, Shape, "shapes {a:?} and {b:?} do not broadcast");
        if *size == 1 {
            *size = other;
        }
    }
    Ok(shape)
}

impl Layout {
    /// The strides that stretch this layout to `shape`. Surplus leading axes of size 1 are dropped.
    pub fn broadcast_strides(&self, shape: &[usize]) -> Result<Dims<isize>> {
        let refusal = || error!(Shape, "shape {:?} does not broadcast to {shape:?}", self.shape());
        ensure!(!self.is_nothing() || shape.contains(&0), Shape, "an empty array does not broadcast to {shape:?}");
        let mut strides = Dims::from_elem(0, shape.len());
        for (back, (&size, &stride)) in self.shape().iter().zip(self.strides()).rev().enumerate() {
            if size != 1 {
                let axis = shape.len().checked_sub(back + 1).filter(|&axis| shape[axis] == size).ok_or_else(refusal)?;
                strides[axis] = stride;
            }
        }
        Ok(strides)
    }

    /// This layout stretched to `shape`.
    pub fn broadcast(&self, shape: &[usize]) -> Result<Self> {
        Self::new(shape, &self.broadcast_strides(shape)?)
    }
}
