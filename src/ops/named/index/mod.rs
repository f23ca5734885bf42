//! Ops that pick, place, group or count by index. Every index is checked before anything is written.

pub mod gather;
pub mod histogram;
mod keys;
pub mod partition;
pub mod ranking;
pub mod rows;
pub mod scatter;
pub mod segment;
pub mod slice;
pub mod unique;

use crate::array::Array;
use crate::error::Result;
use crate::iter;

/// Sets `output` to `values`, in row-major order.
pub fn store(values: &[i64], output: &Array) -> Result<()> {
    iter::write([], output, |[]: [&[i64]; 0], target: &mut [i64]| {
        target.copy_from_slice(values);
        Ok(())
    })
}
