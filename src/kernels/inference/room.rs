//! Each thread's working memory, which it keeps from one kernel to the next.

use std::cell::Cell;

use crate::buffer::filled;
use crate::error::Result;

/// A thread keeps no more floats than this.
const MOST_KEPT: usize = 1 << 20;
/// The floats of a cache line.
const LINE: usize = 16;

thread_local! {
    static SPARE: Cell<Vec<f32>> = const { Cell::new(Vec::new()) };
}

/// Calls `work` with a slice of each length. They hold anything, and start on cache lines.
pub fn with_room<const N: usize>(lengths: [usize; N], work: impl FnOnce([&mut [f32]; N])) -> Result<()> {
    let padded = |len: usize| len.saturating_add(LINE - 1) / LINE * LINE;
    let total = lengths.iter().fold(2 * LINE, |total, &len| padded(len).saturating_add(total));
    let spare = SPARE.try_with(Cell::take).ok().filter(|spare| spare.len() >= total);
    let mut all = spare.map_or_else(|| filled(0.0, total), Ok)?;
    let start = all.as_ptr().align_offset(LINE * size_of::<f32>());
    let mut rest = &mut all[start..];
    work(lengths.map(|len| &mut rest.split_off_mut(..padded(len)).expect("it was counted")[..len]));
    if all.len() <= MOST_KEPT {
        _ = SPARE.try_with(|spare| spare.set(all));
    }
    Ok(())
}
