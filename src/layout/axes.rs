//! Axis numbers and sets of them.

use super::Dims;
use crate::error::{Result, ensure};

/// The lone axis number that ND4J sends to mean "all axes": Java's `Integer.MAX_VALUE`.
pub const ALL_AXES: i64 = i32::MAX as i64;

/// The axis that `axis` names in an array of rank `rank`. Negative numbers count from the end.
pub fn resolve_axis(axis: i64, rank: usize) -> Result<usize> {
    let signed = rank as i64;
    ensure!((-signed..signed).contains(&axis), Argument, "axis {axis} is out of range for rank {rank}");
    Ok(axis.rem_euclid(signed) as usize)
}

/// A set of the axes of an array of known rank.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Axes {
    bits: u64,
    rank: usize,
}

impl Axes {
    /// Every axis.
    #[inline]
    pub fn all(rank: usize) -> Self {
        Self { bits: (1 << rank) - 1, rank }
    }

    /// The axes for which `chosen` holds.
    pub fn matching(rank: usize, chosen: impl Fn(usize) -> bool) -> Self {
        Self { bits: (0..rank).filter(|&axis| chosen(axis)).map(|axis| 1 << axis).sum(), rank }
    }

    /// One axis; negative numbers count from the end.
    pub fn one(axis: i64, rank: usize) -> Result<Self> {
        Ok(Self { bits: 1 << resolve_axis(axis, rank)?, rank })
    }

    /// The set that `list` names, each axis once; or without a list, every axis.
    pub fn chosen(list: Option<&[i64]>, rank: usize) -> Result<Self> {
        let Some(list) = list else { return Ok(Self::all(rank)) };
        let mut bits = 0;
        for &axis in list {
            let bit = Self::one(axis, rank)?.bits;
            ensure!(bits & bit == 0, Argument, "axis {axis} is given twice");
            bits |= bit;
        }
        Ok(Self { bits, rank })
    }

    /// The set that an ND4J axis list names. Order and repeats do not matter. An empty list and
    /// [`ALL_AXES`] mean every axis, and so do 0 and -1 for rank 0.
    pub fn parse(list: &[i64], rank: usize) -> Result<Self> {
        if matches!((list, rank), ([] | [ALL_AXES], _) | ([0 | -1], 0)) {
            return Ok(Self::all(rank));
        }
        let bits = list.iter().try_fold(0, |bits, &axis| resolve_axis(axis, rank).map(|axis| bits | 1 << axis))?;
        Ok(Self { bits, rank })
    }

    /// The axes that are not in this set.
    #[must_use]
    pub fn others(self) -> Self {
        Self { bits: Self::all(self.rank).bits & !self.bits, rank: self.rank }
    }

    /// Whether `axis` is in the set.
    #[inline]
    pub fn contains(self, axis: usize) -> bool {
        self.bits >> axis & 1 == 1
    }

    /// Whether every axis is in the set.
    #[inline]
    pub fn is_all(self) -> bool {
        self == Self::all(self.rank)
    }

    /// The axes in ascending order.
    pub fn iter(self) -> impl DoubleEndedIterator<Item = usize> {
        (0..self.rank).filter(move |&axis| self.contains(axis))
    }

    /// The entries of `values` that belong to these axes.
    pub fn select<T: Copy>(self, values: &[T]) -> Dims<T> {
        self.iter().map(|axis| values[axis]).collect()
    }

    /// The number of elements that these axes of `shape` span.
    pub fn count(self, shape: &[usize]) -> usize {
        self.iter().map(|axis| shape[axis]).product()
    }

    /// What is left of `shape` after reducing these axes: without them, or with 1 in their place.
    pub fn reduce(self, shape: &[usize], keep_dims: bool) -> Dims {
        if !keep_dims {
            return self.others().select(shape);
        }
        shape.iter().enumerate().map(|(axis, &size)| if self.contains(axis) { 1 } else { size }).collect()
    }

    /// The set as a bit mask, axis 0 lowest.
    pub(super) fn bits(self) -> u64 {
        self.bits
    }
}
