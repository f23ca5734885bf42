//! Per-thread blocks in which operands are converted and rearranged.

use std::cell::Cell;

use crate::buffer::{freeze, reserved};
use crate::error::Result;

/// The most elements of a staged tile.
pub const CAPACITY: usize = 4096;

/// One block for each operand, and two for conversions.
const BLOCKS: usize = super::walk::OPERANDS + 2;

/// Room for the widest element. The extra lines keep the blocks in different cache sets.
const LINES: usize = CAPACITY * 16 / size_of::<Line>() + 11;

#[repr(align(64))]
struct Line(#[expect(dead_code, reason = "only its size matters")] [u8; 64]);

thread_local! {
    static IDLE: Cell<Vec<Line>> = const { Cell::new(Vec::new()) };
}

/// The calling thread's blocks, until dropped. They are on the heap because a JVM's threads have little stack to spare.
pub struct Scratch {
    memory: Vec<Line>,
    start: *mut Line,
}

impl Scratch {
    pub fn take() -> Result<Self> {
        let mut memory = IDLE.try_with(Cell::take).unwrap_or_default();
        if memory.capacity() == 0 {
            memory = reserved(BLOCKS * LINES)?;
            // A kernel borrows a block before it has written it.
            freeze(memory.as_mut_ptr().cast());
        }
        Ok(Self { start: memory.as_mut_ptr(), memory })
    }

    /// The block of an operand.
    pub fn block(&self, operand: usize) -> *mut u8 {
        assert!(operand < BLOCKS);
        self.start.wrapping_add(operand * LINES).cast()
    }

    /// The two blocks that belong to no operand.
    pub fn spare(&self) -> [*mut u8; 2] {
        [self.block(BLOCKS - 2), self.block(BLOCKS - 1)]
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        // While the thread is exiting there is nowhere to put the memory, and it is freed instead.
        _ = IDLE.try_with(|idle| idle.set(std::mem::take(&mut self.memory)));
    }
}
