//! The driver for slices that are picked by a list: gather, scatter and swaps.

use std::ops::Range;

use super::copy::cast;
use super::walk::{Axis, Cursor, Nest, points, simplify};
use crate::array::{Aliasing, Array};
use crate::buffer::{filled, reserved};
use crate::error::{Result, ensure, fail};
use crate::layout::{Axes, Dims, Layout};
use crate::math::cast::check_conversion;
use crate::simd::transpose::{Lane, with_lane};
use crate::{runtime, stats};

/// A sequence of equally laid out slices, each known to lie inside one array.
pub struct Slices<'a> {
    array: &'a Array,
    layout: Layout,
    count: usize,
    /// Slice `i` starts `scale * list[i]` elements from the array's first, or `scale * i` without a list.
    list: Option<&'a [i64]>,
    scale: isize,
    /// Whether the slices are those of an axis, which differ in every element if they differ in their index.
    of_axis: bool,
}

/// Fails unless every index is in `0..size`.
pub fn check_indices(indices: &[i64], size: usize) -> Result<()> {
    // A loop without an exit vectorises. The sign bit is set if an index is negative or above the last.
    let last = size as i64 - 1;
    if indices.iter().fold(0, |signs, &index| signs | index | last.wrapping_sub(index)) >= 0 {
        return Ok(());
    }
    let place = indices.iter().position(|index| !(0..=last).contains(index)).unwrap_or_default();
    fail!(Argument, "index {} (at position {place}) is out of range for size {size}", indices[place])
}

/// Whether no entry of `list`, which is not empty, comes twice. False if that takes more than `words` words to find.
fn all_differ(list: &[i64], words: usize) -> Result<bool> {
    let (low, high) = list.iter().fold((i64::MAX, i64::MIN), |(low, high), &entry| (low.min(entry), high.max(entry)));
    let needed = (high - low) as usize / 64 + 1;
    if needed > words {
        return Ok(false);
    }
    let mut seen = filled(0u64, needed)?;
    Ok(list.iter().map(|entry| (entry - low) as usize).all(|place| {
        let (word, bit) = (&mut seen[place / 64], 1 << (place % 64));
        std::mem::replace(word, *word | bit) & bit == 0
    }))
}

impl<'a> Slices<'a> {
    /// One slice for each index of `axis`, without that axis.
    pub fn along(array: &'a Array, axis: usize) -> Result<Self> {
        array.address()?;
        let others = Axes::one(axis as i64, array.rank())?.others();
        let (shape, strides) = (array.shape(), array.layout().strides());
        let layout = Layout::new(&others.select(shape), &others.select(strides))?;
        Ok(Self { array, layout, count: shape[axis], list: None, scale: strides[axis], of_axis: true })
    }

    /// The slices at these `indices` of `axis`.
    pub fn picked(array: &'a Array, axis: usize, indices: &'a [i64]) -> Result<Self> {
        let all = Self::along(array, axis)?;
        check_indices(indices, all.count)?;
        Ok(Self { count: indices.len(), list: Some(indices), ..all })
    }

    /// The slices with `layout` that start at `offsets` from the array's first element: a TAD pack.
    pub fn at_offsets(array: &'a Array, layout: Layout, offsets: &'a [i64]) -> Result<Self> {
        array.address()?;
        let ((before, after), (lead, span)) = (array.layout().reach(), layout.reach());
        let inside = lead as i64 - before as i64..=after as i64 - span as i64;
        if let Some(offset) = offsets.iter().find(|offset| !layout.is_empty() && !inside.contains(offset)) {
            fail!(Shape, "a slice of shape {:?} at offset {offset} lies outside the {array} array", layout.shape());
        }
        Ok(Self { array, layout, count: offsets.len(), list: Some(offsets), scale: 1, of_axis: false })
    }

    /// Lets `work` change a dense copy of the slices with `layout` at `offsets`, which has each of them once, along its
    /// first axis. `work` also gets the place there of each offset. If it fails, `array` stays as it was.
    pub fn update(
        array: &Array,
        layout: Layout,
        offsets: &[i64],
        work: impl FnOnce(&Array, &[i64]) -> Result<()>,
    ) -> Result<()> {
        array.address_for_writing()?;
        let (mut distinct, mut places) = (reserved(offsets.len())?, reserved(offsets.len())?);
        distinct.extend_from_slice(offsets);
        distinct.sort_unstable();
        distinct.dedup();
        places.extend(offsets.iter().map(|offset| distinct.partition_point(|other| other < offset) as i64));
        let copy = Array::unfilled(array.dtype(), &[&[distinct.len()], layout.shape()].concat())?;
        stats::BYTES_COPIED.add(2 * copy.len() * copy.dtype().width());
        let (originals, copies) = (Slices::at_offsets(array, layout, &distinct)?, Slices::along(&copy, 0)?);
        originals.copy_to(&copies)?;
        work(&copy, &places)?;
        copies.copy_to(&originals)
    }

    /// The number of slices.
    pub fn count(&self) -> usize {
        self.count
    }

    /// Slice number `index`.
    pub fn get(&self, index: usize) -> Result<Array> {
        check_indices(&[index as i64], self.count)?;
        self.array.view(self.layout.clone(), self.start(index))
    }

    #[inline(always)]
    fn start(&self, index: usize) -> isize {
        self.list.map_or(index as isize, |list| list[index] as isize).wrapping_mul(self.scale)
    }

    /// Whether no element is reached twice, given that the array has none twice and that there is one. It may be false
    /// where the answer would cost more than threads save.
    fn are_distinct(&self) -> Result<bool> {
        let Some(list) = self.list else { return Ok(true) };
        let gap = list.iter().zip(&list[1..]).fold(i64::MAX, |gap, (start, next)| gap.min(next - start));
        if self.of_axis || self.layout.len() == 1 {
            return if gap > 0 { Ok(true) } else { all_differ(list, list.len().saturating_mul(self.layout.len())) };
        }
        if gap <= 0 {
            return Ok(false);
        }
        // Rising offsets are one more axis. The step of each axis must pass all that the shorter ones reach.
        let axes = self.layout.shape().iter().zip(self.layout.strides()).filter(|(size, _)| **size > 1);
        let mut axes: Dims<_> =
            axes.map(|(size, step)| (step.unsigned_abs(), step.unsigned_abs() * (size - 1))).collect();
        axes.push((gap as usize, (list[list.len() - 1] - list[0]) as usize));
        axes.sort_unstable();
        Ok(axes.iter().try_fold(0, |reach, &(step, span)| (step > reach).then_some(reach + span)).is_some())
    }

    /// Sets each of `targets` to its counterpart here, converted to its dtype. Targets that may share an element are
    /// set by one thread.
    pub fn copy_to(&self, targets: &Slices<'_>) -> Result<()> {
        let count = self.count;
        let shape = self.layout.shape();
        let dtype = targets.array.dtype();
        ensure!(
            count == targets.count && self.layout.same_shape(&targets.layout),
            Shape,
            "{count} slices of shape {shape:?} do not fill {} of shape {:?}",
            targets.count,
            targets.layout.shape()
        );
        check_conversion(self.array.dtype(), dtype)?;
        targets.array.address_for_writing()?;
        if count == 0 || self.layout.is_empty() {
            return Ok(());
        }
        if self.array.dtype() != dtype || self.array.aliasing(targets.array) != Aliasing::Disjoint {
            let staged = Array::unfilled(self.array.dtype(), &[&[count], shape].concat())?;
            self.copy_to(&Slices::along(&staged, 0)?)?;
            return Slices::along(&cast(&staged, dtype)?, 0)?.copy_to(targets);
        }
        // The list is the innermost loop if neighbouring targets are closer than the elements of one.
        let mut nest = targets.nest(self);
        let gap = targets.start(1.min(count - 1)).abs_diff(targets.start(0));
        let run = if count > 1 && gap < nest[0].steps[0].unsigned_abs() { Axis::UNIT } else { nest.remove(0) };
        let cost = 2 + run.size * dtype.width().div_ceil(4);
        let items = points(&nest) * count;
        let cost = if runtime::worth_splitting(items, cost) && targets.are_distinct()? { cost } else { 0 };
        // SAFETY: checked slices of disjoint arrays of one dtype. An item writes only its own run of a target, and with
        // a cost no two runs share an element.
        unsafe {
            runtime::try_split_shared(
                items,
                cost,
                |items| with_lane!(dtype, T => self.copy_runs::<T>(targets, &nest, run, items)),
            )
        }
    }

    /// Copies runs. An item is one point of `outer` in one slice; the slices vary fastest.
    ///
    /// # Safety
    /// `T` is the lane of both arrays, which are disjoint; `outer` and `run` make up their [`nest`](Self::nest).
    unsafe fn copy_runs<T: Lane>(
        &self,
        targets: &Slices<'_>,
        outer: &[Axis],
        run: Axis,
        items: Range<usize>,
    ) -> Result<()> {
        let (to, from) = (targets.array.address()?.cast::<T>(), self.array.address()?.cast::<T>());
        let [to_step, from_step, ..] = run.steps;
        let mut cursor = Cursor::new(outer, items.start / self.count);
        let (mut first, mut left) = (items.start % self.count, items.len());
        while left > 0 {
            let slices = first..self.count.min(first + left);
            (first, left) = (0, left - slices.len());
            let (to, from) = (to.wrapping_offset(cursor.offsets[0]), from.wrapping_offset(cursor.offsets[1]));
            let pairs = slices.map(|i| (to.wrapping_offset(targets.start(i)), from.wrapping_offset(self.start(i))));
            // SAFETY: every access is to an element of a checked slice.
            unsafe {
                match (run.size, to_step, from_step) {
                    (1, ..) => pairs.for_each(|(to, from)| to.write(from.read())),
                    (size, 1, 1) => pairs.for_each(|(to, from)| to.copy_from_nonoverlapping(from, size)),
                    (size, ..) => pairs.for_each(|(to, from)| {
                        (0..size as isize)
                            .for_each(|k| to.offset(k * to_step).write(from.offset(k * from_step).read()));
                    }),
                }
            }
            cursor.advance();
        }
        Ok(())
    }

    /// The loops over one slice, in its memory order. Operand 0 is this, and operand 1 is `other`.
    fn nest(&self, other: &Slices<'_>) -> Nest {
        let shape = self.layout.shape();
        let mine = self.layout.strides();
        let theirs = other.layout.strides();
        let mut nest = (0..shape.len()).map(|k| Axis { size: shape[k], steps: [mine[k], theirs[k], 0, 0] }).collect();
        simplify(&mut nest, 1, |axis| axis.steps[0].unsigned_abs());
        nest
    }

    /// Exchanges the slices of each pair, one pair after another.
    pub fn swap(&self, pairs: &[[i64; 2]]) -> Result<()> {
        check_indices(pairs.as_flattened(), self.count)?;
        let first = self.array.address_for_writing()?;
        if self.layout.is_empty() {
            return Ok(());
        }
        let mut outer = self.nest(self);
        let run = outer.remove(0);
        let mut cursor = Cursor::new(&outer, 0);
        for _ in 0..points(&outer) {
            for pair in pairs {
                let starts = pair.map(|index| self.start(index as usize) + cursor.offsets[0]);
                // SAFETY: the same run of two checked slices.
                with_lane!(self.array.dtype(), T => unsafe { swap_runs::<T>(first.cast(), starts, run) });
            }
            cursor.advance();
        }
        Ok(())
    }
}

/// # Safety
/// Both runs, which begin `starts` elements from `first`, are valid.
#[inline(always)]
unsafe fn swap_runs<T>(first: *mut T, starts: [isize; 2], run: Axis) {
    // SAFETY: as the caller promises; the first branch has checked that the runs are apart.
    unsafe {
        let ([a, b], step) = (starts.map(|start| first.offset(start)), run.steps[0]);
        if step == 1 && starts[0].abs_diff(starts[1]) >= run.size {
            std::ptr::swap_nonoverlapping(a, b, run.size);
        } else {
            (0..run.size as isize).for_each(|k| a.offset(k * step).swap(b.offset(k * step)));
        }
    }
}

/// Sets index `i` of `target`'s `axis` to index `indices[i]` of `source`'s.
pub fn gather(source: &Array, axis: usize, indices: &[i64], target: &Array) -> Result<()> {
    Slices::picked(source, axis, indices)?.copy_to(&Slices::along(target, axis)?)
}

/// Sets index `indices[i]` of `target`'s `axis` to index `i` of `source`'s.
pub fn scatter(source: &Array, axis: usize, indices: &[i64], target: &Array) -> Result<()> {
    Slices::along(source, axis)?.copy_to(&Slices::picked(target, axis, indices)?)
}
