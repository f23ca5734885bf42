//! Dividing a length into blocks.

use std::ops::Range;

/// Block number `index` of those of length `size` that cover `0..len`.
#[inline(always)]
pub fn block(index: usize, size: usize, len: usize) -> Range<usize> {
    (index * size).min(len)..((index + 1) * size).min(len)
}

/// The fewest parts of about equal size, at most a limit, that cover a length.
#[derive(Clone, Copy)]
pub struct Partition {
    /// The length.
    pub len: usize,
    /// The size of every part but the last.
    pub size: usize,
    /// The number of parts.
    pub count: usize,
}

impl Partition {
    /// Neither `len` nor `limit` is 0.
    #[inline]
    pub fn new(len: usize, limit: usize) -> Self {
        let size = len.div_ceil(len.div_ceil(limit));
        Self { len, size, count: len.div_ceil(size) }
    }

    /// Part number `index`.
    #[inline]
    pub fn part(self, index: usize) -> Range<usize> {
        block(index, self.size, self.len)
    }

    /// Every part, in order.
    #[inline]
    pub fn parts(self) -> impl Iterator<Item = Range<usize>> {
        (0..self.count).map(move |index| self.part(index))
    }
}
