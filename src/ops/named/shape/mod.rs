//! Ops that move data without computing on it, and ops that describe a shape. Most copy one view of their input, and a
//! gradient takes the same view of its output.

pub mod blocks;
pub mod join;
pub mod measure;
pub mod pad;
pub mod rearrange;
pub mod replicate;
pub mod reshape;
pub mod split;

use crate::array::Array;
use crate::error::{Result, ensure};

/// Fails unless `dy` is the gradient of a result of `shape`. Axes of size 1 may come and go.
pub fn check_gradient(dy: &Array, shape: &[usize]) -> Result<()> {
    let long = |size: &&usize| **size != 1;
    let fits = match dy.is_empty() {
        true => shape.contains(&0),
        false => dy.shape().iter().filter(long).eq(shape.iter().filter(long)),
    };
    ensure!(fits, Shape, "dy must have shape {shape:?}, but is {dy}");
    Ok(())
}
