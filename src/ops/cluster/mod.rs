//! The steps of Barnes-Hut t-SNE and of nearest-neighbour trees.

pub mod barnes_hut;
pub mod boxes;

use crate::array::Array;
use crate::error::{Result, ensure};

pub const LISTS: &[&[&super::Declaration]] = &[barnes_hut::ALL, boxes::ALL];

fn same_lengths(inputs: &[Array]) -> Result<()> {
    let [a, b, c] = [0, 1, 2].map(|index| &inputs[index]);
    ensure!(a.len() == b.len() && a.len() == c.len(), Shape, "{a}, {b} and {c} differ in length");
    Ok(())
}
