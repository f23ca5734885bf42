//! Each thread's working memory, which it keeps from one kernel to the next.

use std::cell::Cell;

use crate::buffer::{Block, Fill, byte_size};
use crate::dtype::DType;
use crate::error::Result;

/// A thread keeps no more than this.
const MOST_KEPT_BYTES: usize = 16 << 20;

thread_local! {
    static SPARE: Cell<Option<Block>> = const { Cell::new(None) };
}

/// Calls `work` with a slice of each length. They hold anything, and start on cache lines.
pub fn with_room<const N: usize>(lengths: [usize; N], work: impl FnOnce([&mut [f32]; N])) -> Result<()> {
    let padded = |len: usize| len.saturating_add(15) / 16 * 16;
    let bytes = byte_size(lengths.iter().fold(16, |total, &len| padded(len).saturating_add(total)), DType::F32)?;
    let spare = SPARE.try_with(Cell::take).ok().flatten().filter(|block| block.bytes() >= bytes);
    let mut block = spare.map_or_else(|| Block::allocate(bytes, Fill::Any), Ok)?;
    let mut rest: &mut [f32] = bytemuck::cast_slice_mut(&mut block.as_mut_slice()[..bytes]);
    work(lengths.map(|len| &mut rest.split_off_mut(..padded(len)).expect("it was counted")[..len]));
    if block.bytes() <= MOST_KEPT_BYTES {
        _ = SPARE.try_with(|spare| spare.set(Some(block)));
    }
    Ok(())
}
