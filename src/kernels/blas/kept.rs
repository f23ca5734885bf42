//! Weights that are packed once, for every [`PanelProduct`](super::PanelProduct) of a model.

use std::iter::once;

use super::{lanes, panel_width};
use crate::array::Array;
use crate::buffer::Fill;
use crate::dtype::DType;
use crate::error::{Result, ensure};
use crate::iter;
use crate::layout::{Dims, Layout, Order};

/// Some right factors of one shape, in float32. Each is cut in panels of [`panel_width`] columns. The last may be
/// narrower, and is padded with zeros to whole registers.
pub struct Kept {
    values: Array,
    first: *mut f32,
    /// The number of factors.
    pub groups: usize,
    /// The rows of each.
    pub depth: usize,
    /// The columns of each.
    pub columns: usize,
    /// The values of each, with their padding.
    group_len: usize,
}

// SAFETY: once it is made, it is only read.
unsafe impl Send for Kept {}
// SAFETY: as above.
unsafe impl Sync for Kept {}

impl Kept {
    fn unfilled(groups: usize, depth: usize, columns: usize) -> Result<Self> {
        let padded = columns.next_multiple_of(lanes::<f32>());
        let fill = if padded == columns { Fill::Any } else { Fill::Zeros };
        let values = Array::allocate(DType::F32, Layout::dense(&[groups, depth, padded], Order::C)?, fill)?;
        Ok(Self { first: values.address()?.cast(), values, groups, depth, columns, group_len: depth * padded })
    }

    /// Factors whose panels `fill` writes, given all of their values.
    pub fn made(
        groups: usize,
        depth: usize,
        columns: usize,
        fill: impl FnOnce(&mut [f32]) -> Result<()>,
    ) -> Result<Self> {
        let kept = Self::unfilled(groups, depth, columns)?;
        // SAFETY: the new values are dense, and nothing else has them.
        fill(unsafe { std::slice::from_raw_parts_mut(kept.first, kept.values.len()) })?;
        Ok(kept)
    }

    /// A copy of `source`, which is `[group, …, column]`. The axes between are the rows.
    pub fn of(source: &Array) -> Result<Self> {
        ensure!(source.rank() >= 3 && !source.is_empty(), Shape, "cannot pack {source}");
        let (groups, columns) = (source.shape()[0], source.shape()[source.rank() - 1]);
        let kept = Self::unfilled(groups, source.len() / groups / columns, columns)?;
        kept.beside(source, iter::copy)?;
        Ok(kept)
    }

    /// The inverse of [`of`](Self::of).
    pub fn unpack(&self, target: &Array) -> Result<()> {
        self.beside(target, |plain, packed| iter::copy(packed, plain))
    }

    /// Calls `work` with like views of `plain` and of the panels: first the whole ones, and then the last.
    fn beside(&self, plain: &Array, work: impl Fn(&Array, &Array) -> Result<()>) -> Result<()> {
        let (full, last) = (panel_width(), plain.rank() - 1);
        let (leading, steps) = (&plain.shape()[..last], plain.layout().strides());
        for (start, count, width) in [(0, self.columns / full, full), (self.columns / full, 1, self.columns % full)] {
            let shape: Dims = leading.iter().copied().chain([count, width]).collect();
            let theirs: Dims<isize> =
                steps[..last].iter().copied().chain([steps[last] * full as isize, steps[last]]).collect();
            let padded = width.next_multiple_of(lanes::<f32>());
            let rows = (1..last).map(|axis| leading[axis + 1..].iter().product::<usize>() * padded);
            let ours = once(self.group_len).chain(rows).chain([self.depth * full, 1]).map(|step| step as isize);
            work(
                &plain.view(Layout::new(&shape, &theirs)?, (start * full) as isize * steps[last])?,
                &self
                    .values
                    .view(Layout::new(&shape, &ours.collect::<Dims<_>>())?, (start * full * self.depth) as isize)?,
            )?;
        }
        Ok(())
    }

    /// The panel of factor number `group` that starts at `column`.
    #[inline]
    pub fn panel(&self, group: usize, column: usize) -> *const f32 {
        self.first.wrapping_add(group * self.group_len + column * self.depth)
    }

    /// All panels, one after another.
    pub fn values(&self) -> &[f32] {
        // SAFETY: they are dense, and nothing writes them any longer.
        unsafe { std::slice::from_raw_parts(self.first, self.values.len()) }
    }
}
