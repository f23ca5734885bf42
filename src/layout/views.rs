//! Layouts that reach the same elements, or some of them, in another arrangement.

use super::{Axes, Dims, Layout, Order, resolve_axis};
use crate::error::{Result, ensure, error};

/// Evenly spaced indices along one axis.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Span {
    /// The first index.
    pub start: usize,
    /// How many indices there are.
    pub count: usize,
    /// The distance from one to the next.
    pub step: isize,
}

impl Span {
    /// `count` consecutive indices.
    pub fn run(start: usize, count: usize) -> Self {
        Self { start, count, step: 1 }
    }

    /// Python's `start:stop:step` on an axis of `size`: negative bounds count from the end, and bounds beyond
    /// either end are clipped.
    pub fn python(start: i64, stop: i64, step: i64, size: usize) -> Result<Self> {
        ensure!(step != 0, Argument, "a slice cannot have step 0");
        let size = size as i64;
        let (low, high) = if step > 0 { (0, size) } else { (-1, size - 1) };
        let clip = |bound: i64| if bound < 0 { bound + size } else { bound }.clamp(low, high);
        let distance = (clip(stop) - clip(start)) * step.signum();
        let count = (distance.max(0) as u64).div_ceil(step.unsigned_abs()) as usize;
        Ok(Self { start: if count == 0 { 0 } else { clip(start) as usize }, count, step: step as isize })
    }
}

/// The sizes that `wanted` gives `len` elements. One of them may be -1, which stands for what is left.
pub fn resolve_shape(wanted: &[i64], len: usize) -> Result<Dims> {
    let refusal = || error!(Shape, "cannot reshape {len} elements to {wanted:?}");
    let free = wanted.iter().position(|&size| size == -1);
    let mut shape = Dims::new();
    for (axis, &size) in wanted.iter().enumerate() {
        shape.push(if Some(axis) == free { 1 } else { usize::try_from(size).map_err(|_| refusal())? });
    }
    let count = |shape: &[usize]| shape.iter().fold(1usize, |count, &size| count.saturating_mul(size));
    if let (Some(axis), Some(rest)) = (free, len.checked_div(count(&shape))) {
        shape[axis] = rest;
    }
    if count(&shape) == len { Ok(shape) } else { Err(refusal()) }
}

impl Layout {
    /// The layout of the given axes alone, in the given order.
    #[must_use]
    pub fn pick(&self, axes: impl Iterator<Item = usize>) -> Self {
        let (shape, strides): (Dims, Dims<isize>) = axes.map(|axis| (self.shape()[axis], self.strides()[axis])).unzip();
        Self::new(&shape, &strides).expect("part of a checked layout")
    }

    /// The layout whose axis `i` is this one's axis `axes[i]`.
    pub fn permuted(&self, axes: &[i64]) -> Result<Self> {
        let resolved = axes.iter().map(|&axis| resolve_axis(axis, self.rank())).collect::<Result<Dims>>()?;
        let complete = axes.len() == self.rank() && (0..self.rank()).all(|axis| resolved.contains(&axis));
        ensure!(complete, Argument, "{axes:?} is not a permutation of {} axes", self.rank());
        Ok(self.reordered(resolved.into_iter()))
    }

    fn reordered(&self, axes: impl Iterator<Item = usize>) -> Self {
        if self.rank() == 0 { self.clone() } else { self.pick(axes) }
    }

    /// The layout with its axes in reverse order.
    #[must_use]
    pub fn transposed(&self) -> Self {
        self.reordered((0..self.rank()).rev())
    }

    /// The layout with `axes` moved behind the others, so that each slice along them is a run of row-major positions.
    #[must_use]
    pub fn with_last(&self, axes: Axes) -> Self {
        self.reordered(axes.others().iter().chain(axes.iter()))
    }

    /// The part that `span` selects along `axis`, and the offset of its first element.
    pub fn sliced(&self, axis: usize, span: Span) -> Result<(Self, isize)> {
        let axis = resolve_axis(axis as i64, self.rank())?;
        let (size, stride) = (self.shape()[axis], self.strides()[axis]);
        let last = span.start as i128 + (span.count as i128 - 1) * span.step as i128;
        let inside = span.count == 0 || (span.start < size && (0..size as i128).contains(&last));
        ensure!(inside, Argument, "indices {} to {last} are out of range for axis {axis} of size {size}", span.start);
        let (mut shape, mut strides) = (Dims::from_slice(self.shape()), Dims::from_slice(self.strides()));
        shape[axis] = span.count;
        if span.count > 1 {
            strides[axis] *= span.step;
        }
        let layout = Self::new(&shape, &strides)?;
        let offset = if layout.is_empty() { 0 } else { span.start as isize * stride };
        Ok((layout, offset))
    }

    /// Slice number `index` of those that span `axes`, and the offset of its first element.
    /// Slices are numbered row-major over the other axes.
    pub fn slice_along(&self, axes: Axes, index: usize) -> Result<(Self, isize)> {
        let others = self.pick(axes.others().iter());
        ensure!(index < others.len, Argument, "index {index} is out of range for {} slices", others.len);
        Ok((self.reordered(axes.iter()), if self.is_empty() { 0 } else { others.offset_of(index) }))
    }

    /// The layout of shape `shape` that visits the same elements in the same row-major order,
    /// or `None` if no strides can.
    pub fn reshaped(&self, shape: &[usize]) -> Result<Option<Self>> {
        let dense = Self::dense(shape, Order::C)?;
        ensure!(dense.len == self.len, Shape, "cannot reshape {:?} ({} elements) to {shape:?}", self.shape(), self.len);
        if self.dense_c {
            return Ok(Some(dense));
        }
        // From the fastest axis up, each new axis takes its size out of the current run of evenly spaced
        // elements. A run grows by old axes for as long as they continue it.
        let mut old = self.long_axes().rev();
        let mut strides = Dims::from_slice(dense.strides());
        let (mut run, mut step) = (1, 1);
        for (axis, &size) in shape.iter().enumerate().rev() {
            while run % size != 0 {
                match old.next() {
                    Some((next, stride)) if run == 1 => (run, step) = (next, stride),
                    Some((next, stride)) if stride == step * run as isize => run *= next,
                    _ => return Ok(None),
                }
            }
            strides[axis] = step;
            (run, step) = (run / size, step * size as isize);
        }
        Self::new(shape, &strides).map(Some)
    }
}
