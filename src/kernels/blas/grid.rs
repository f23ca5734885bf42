//! Cutting a product into blocks for threads. No sum depends on the cut, so it may follow their number and the caches.

use super::partition::Partition;

/// What a block of a product costs beyond its multiplications, each in the time of one multiplication.
#[derive(Clone, Copy)]
pub struct Overheads {
    /// Reading an element of the left factor for a new block of columns.
    pub left: usize,
    /// Reading, and perhaps packing, an element of the right factor for a new block of rows.
    pub right: usize,
}

/// One axis of the result.
#[derive(Clone, Copy)]
pub struct Axis {
    /// Its size.
    pub len: usize,
    /// Blocks are multiples of this.
    pub unit: usize,
    /// The most that a block may have, rounded up to a unit.
    pub most: usize,
}

impl Axis {
    /// At most `parts` blocks, unless they would be too large.
    fn partition(self, parts: usize) -> Partition {
        let size = self.len.div_ceil(parts.max(self.len.div_ceil(self.most))).next_multiple_of(self.unit);
        Partition { len: self.len, size: size.min(self.len), count: self.len.div_ceil(size) }
    }
}

/// The blocks of rows and of columns with which `threads` finish this many `products` soonest.
pub fn grid([rows, columns]: [Axis; 2], overheads: Overheads, products: usize, threads: usize) -> [Partition; 2] {
    let fewest = [rows.partition(1), columns.partition(1)];
    let time = |&[down, across]: &[Partition; 2]| {
        let each = down.size * (across.size + overheads.left) + across.size * overheads.right;
        (products * down.count * across.count).div_ceil(threads).saturating_mul(each)
    };
    // For each number of blocks down, the most across that give no thread more blocks than the fewest would.
    let candidates = (fewest[0].count..fewest[0].count + threads).map(|parts| {
        let down = rows.partition(parts);
        let bands = products * down.count;
        [down, columns.partition((bands * fewest[1].count).next_multiple_of(threads) / bands)]
    });
    candidates.min_by_key(time).unwrap_or(fewest)
}
