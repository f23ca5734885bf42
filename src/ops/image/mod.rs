//! Ops on images. Unless an op says otherwise, the axes are examples, rows, columns and channels.

pub mod boxes;
pub mod colour;
pub mod crop;
pub mod filter;
pub mod patches;
pub mod resize;

use crate::array::Array;
use crate::error::{Result, ensure};

pub const LISTS: &[&[&super::Declaration]] = &[boxes::ALL, colour::ALL, crop::ALL, patches::ALL, resize::ALL];

/// The numbers of images, rows, columns and channels.
fn sizes(images: &Array) -> Result<[usize; 4]> {
    ensure!(images.rank() == 4, Shape, "the images need rank 4, but are {images}");
    Ok([0, 1, 2, 3].map(|axis| images.shape()[axis]))
}

/// The parameter `name`, which has a value for the rows and one for the columns.
fn pair(values: &[i64], name: &str) -> Result<[i64; 2]> {
    ensure!(values.len() == 2, Shape, "the {name} must be a height and a width, not {} values", values.len());
    Ok([values[0], values[1]])
}
