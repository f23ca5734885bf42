//! All that a layer applies to its sums.

use super::chain::{BLOCK, Chain};
use crate::kernels::blas::{Epilogue, WIDEST};

/// `after(clamp(sum * scale + bias + residual))`, with a scale and a bias for each filter.
#[derive(Clone, Debug)]
pub struct Finish {
    /// Both go on for a whole panel past the last filter.
    scale: Vec<f32>,
    bias: Vec<f32>,
    /// The least and the greatest result.
    pub clamp: [f32; 2],
    /// A function of one input.
    pub after: Option<Chain>,
}

impl Finish {
    /// `scale` and `bias` have a value for each filter.
    pub fn new(scale: &[f64], bias: &[f64]) -> Self {
        let padded = |values: &[f64]| values.iter().map(|&value| value as f32).chain([0.0; WIDEST]).collect();
        Self { scale: padded(scale), bias: padded(bias), clamp: Epilogue::NONE.clamp, after: None }
    }

    /// The epilogue from `filter` on.
    #[inline(always)]
    pub(super) fn epilogue(&self, filter: usize, residual: (*const f32, usize)) -> Epilogue<'_> {
        let scale = self.scale[filter..].first_chunk().expect("it is padded");
        let bias = self.bias[filter..].first_chunk().expect("it is padded");
        Epilogue { scale, bias, residual, clamp: self.clamp }
    }

    /// The values of room that [`apply_after`](Self::apply_after) needs.
    pub(super) fn room(&self) -> usize {
        self.after.as_ref().map_or(0, |chain| chain.room() + 2 * BLOCK)
    }

    /// Applies [`after`](Self::after) to `count` runs of `width` values, `step` apart.
    ///
    /// # Safety
    /// Those are valid elements, which no other thread is using.
    pub(super) unsafe fn apply_after(&self, first: *mut f32, [count, width, step]: [usize; 3], room: &mut [f32]) {
        let Some(chain) = &self.after else { return };
        let (before, room) = room.split_at_mut(BLOCK);
        let (after, room) = room.split_at_mut(BLOCK);
        for column in (0..width).step_by(BLOCK) {
            let len = (width - column).min(BLOCK);
            for top in (0..count).step_by(BLOCK / len) {
                let total = (count - top).min(BLOCK / len) * len;
                // SAFETY: a part of a run.
                let run = |row: usize| unsafe { std::slice::from_raw_parts_mut(first.add(row * step + column), len) };
                (top..).zip(before[..total].chunks_mut(len)).for_each(|(row, copy)| copy.copy_from_slice(run(row)));
                chain.apply(&[&before[..total]], &mut after[..total], room);
                (top..).zip(after[..total].chunks(len)).for_each(|(row, values)| run(row).copy_from_slice(values));
            }
        }
    }
}
