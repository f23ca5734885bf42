//! TAD packs. A TAD (tensor along dimension) is the slice of an array that spans some axes; a pack is the
//! shapeInfo that all such slices share, and the offset of each. Only callers need packs: ops walk strides.

use std::cell::Cell;

use super::intern::{Entry, Interner};
use super::shape_info::{self, Words};
use super::{Axes, Dims, Layout, Order};
use crate::dtype::DType;
use crate::error::Result;
use crate::stats;

/// From the address of each pack's offsets to their number.
static COUNTS: Interner = Interner::new(&stats::TAD_COUNTS);

/// An interned pack. Its value is the slices' shapeInfo followed by their offsets.
#[derive(Clone, Copy, Debug)]
pub struct TadPack(pub Entry);

impl TadPack {
    /// The pack for the slices of the array `parent` (a shapeInfo) that span `axes`.
    pub fn new(parent: &[i64], axes: &[i64]) -> Result<Self> {
        static CACHE: Interner = Interner::new(&stats::TADS);
        let (dtype, layout) = shape_info::decode(parent)?;
        let axes = Axes::parse(axes, layout.rank())?;
        let mut key = Words::from_slice(parent);
        key.push(axes.bits() as i64);
        let words = || if axes.is_all() { Words::from_slice(parent) } else { slice_words(dtype, &layout, axes) };
        let fill = |value: &mut [i64]| {
            let words = words();
            let (head, offsets) = value.split_at_mut(words.len());
            head.copy_from_slice(&words);
            if !layout.is_empty() {
                fill_offsets(offsets, &layout, axes.others());
            }
        };
        let is_new = Cell::new(false);
        let value_len = || {
            is_new.set(true);
            Ok(words().len() + axes.others().count(layout.shape()))
        };
        let pack = Self(CACHE.get_or_insert(&key, value_len, fill)?);
        if is_new.get() {
            let offsets = pack.offsets();
            COUNTS.get_or_insert(
                &[offsets.as_ptr().addr() as i64],
                || Ok(1),
                |count| count[0] = offsets.len() as i64,
            )?;
        }
        Ok(pack)
    }

    /// The number of offsets at this address, if they are those of a pack. Some callers pass offsets alone.
    pub fn count_at(offsets: *const i64) -> Option<usize> {
        COUNTS.get(&[offsets.addr() as i64]).map(|entry| entry.value()[0] as usize)
    }

    fn split(self) -> (&'static [i64], &'static [i64]) {
        let value = self.0.value();
        value.split_at(shape_info::word_count(value[0]).expect("a checked rank"))
    }

    /// The shapeInfo of each slice.
    pub fn shape_info(self) -> &'static [i64] {
        self.split().0
    }

    /// Where each slice starts, in elements from the array's first one; the last other axis varies fastest.
    pub fn offsets(self) -> &'static [i64] {
        self.split().1
    }
}

fn slice_words(dtype: DType, parent: &Layout, axes: Axes) -> Words {
    let mut slice = parent.pick(axes.iter());
    if parent.is_empty() {
        slice = Layout::new(slice.shape(), &Dims::from_elem(0, slice.rank())).expect("a checked shape");
    }
    let (ews, order) = match (slice.step(Order::C), slice.step(Order::F)) {
        (Some(step), Some(_)) => (step, parent.order()),
        (Some(step), None) => (step, Order::C),
        (None, Some(step)) => (step, Order::F),
        (None, None) => (0, parent.order()),
    };
    let (shape, strides) = (bytemuck::cast_slice(slice.shape()), bytemuck::cast_slice(slice.strides()));
    let mut words = shape_info::assemble(dtype, shape, strides, 0, ews.max(0) as i64, order);
    // The extras of a slice are its dtype alone, even if it is empty.
    words[2 * shape.len() + 1] &= !shape_info::EMPTY;
    words
}

/// `offsets[0]` is 0. Each axis, from the fastest up, repeats what is there with its stride added.
fn fill_offsets(offsets: &mut [i64], layout: &Layout, axes: Axes) {
    let mut done = 1;
    for axis in axes.iter().rev() {
        let end = done * layout.shape()[axis];
        for i in done..end {
            offsets[i] = offsets[i - done] + layout.strides()[axis] as i64;
        }
        done = end;
    }
}
