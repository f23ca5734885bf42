//! From rows of coordinates to the offsets that a layout gives them, and back.

use crate::buffer::reserved;
use crate::error::{Result, ensure, fail};
use crate::layout::{Dims, Layout};

/// What becomes of a coordinate that is out of range.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Overflow {
    /// It is an error.
    Refuse,
    /// It is taken modulo the size.
    Wrap,
    /// It becomes the nearest index.
    Clip,
}

impl Overflow {
    /// The treatment with ND4J's number `mode`.
    pub fn from_mode(mode: i32) -> Result<Self> {
        match mode {
            0 => Ok(Self::Refuse),
            1 => Ok(Self::Wrap),
            2 => Ok(Self::Clip),
            _ => fail!(Argument, "mode {mode} is not 0 (fail), 1 (wrap) or 2 (clip)"),
        }
    }
}

/// The offset of each of the `count` rows of `coordinates`.
pub fn ravel(layout: &Layout, coordinates: &[i64], count: usize, overflow: Overflow) -> Result<Vec<i64>> {
    let (shape, mut offsets) = (layout.shape(), reserved(count)?);
    for row in (0..count).map(|row| &coordinates[row * shape.len()..][..shape.len()]) {
        let mut offset = 0;
        for ((&coordinate, &size), &stride) in row.iter().zip(shape).zip(layout.strides()) {
            let index = match overflow {
                _ if (0..size as i64).contains(&coordinate) => coordinate,
                Overflow::Wrap if size > 0 => coordinate.rem_euclid(size as i64),
                Overflow::Clip if size > 0 => coordinate.clamp(0, size as i64 - 1),
                _ => fail!(Argument, "the coordinates {row:?} are out of range for shape {shape:?}"),
            };
            offset += index * stride as i64;
        }
        offsets.push(offset);
    }
    Ok(offsets)
}

/// The row of coordinates of each of `offsets`.
pub fn unravel(layout: &Layout, offsets: &[i64]) -> Result<Vec<i64>> {
    let (shape, strides) = (layout.shape(), layout.strides());
    let mut axes: Dims = (0..shape.len()).filter(|&axis| shape[axis] > 1 && !layout.is_empty()).collect();
    let invertible = layout.is_injective() && axes.iter().all(|&axis| strides[axis] > 0);
    ensure!(invertible, Shape, "offsets cannot be unravelled with shape {shape:?} and strides {strides:?}");
    axes.sort_unstable_by_key(|&axis| -strides[axis]);
    let mut coordinates = reserved(offsets.len().saturating_mul(shape.len()))?;
    for &offset in offsets {
        let (mut row, mut rest) = (Dims::from_elem(0, shape.len()), offset.max(0));
        for &axis in &axes {
            row[axis] = (rest / strides[axis] as i64).min(shape[axis] as i64 - 1);
            rest -= row[axis] * strides[axis] as i64;
        }
        let found = offset >= 0 && rest == 0 && !layout.is_empty();
        ensure!(found, Argument, "no element of shape {shape:?} with strides {strides:?} is at offset {offset}");
        coordinates.extend(row);
    }
    Ok(coordinates)
}
