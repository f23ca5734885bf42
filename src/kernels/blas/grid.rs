//! Cutting a product into blocks for threads. No sum depends on the cut, so it may follow their number and the caches.

use super::cut::Cut;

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
    fn cut(self, parts: usize) -> Cut {
        let size = self.len.div_ceil(parts.max(self.len.div_ceil(self.most))).next_multiple_of(self.unit);
        Cut { len: self.len, size: size.min(self.len), count: self.len.div_ceil(size) }
    }
}

/// The blocks of rows and of columns with which `threads` finish soonest.
pub fn grid(rows: Axis, columns: Axis, overheads: Overheads, threads: usize) -> [Cut; 2] {
    let fewest = [rows.cut(1), columns.cut(1)];
    let time = |&[down, across]: &[Cut; 2]| {
        let each = down.size * (across.size + overheads.left) + across.size * overheads.right;
        (down.count * across.count).div_ceil(threads).saturating_mul(each)
    };
    // For each number of blocks down, the fewest across that give each thread as many.
    let candidates = (fewest[0].count..fewest[0].count + threads).map(|parts| {
        let down = rows.cut(parts);
        [down, columns.cut((down.count * fewest[1].count).next_multiple_of(threads).div_ceil(down.count))]
    });
    candidates.min_by_key(time).unwrap_or(fewest)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Rows and columns of the products in ResNet-50 and in an encoder, for one example.
    const LAYERS: [[usize; 2]; 8] =
        [[64, 3136], [256, 3136], [128, 784], [256, 196], [512, 49], [2048, 49], [128, 384], [128, 1536]];

    #[test]
    fn blocks_cover_the_result_and_keep_sixteen_threads_busy() {
        for [m, n] in LAYERS {
            let (rows, columns) = (Axis { len: m, unit: 6, most: 2048 }, Axis { len: n, unit: 16, most: 256 });
            let [down, across] = grid(rows, columns, Overheads { left: 4, right: 8 }, 16);
            assert_eq!([down, across].map(|cut| cut.parts().map(|part| part.len()).sum::<usize>()), [m, n]);
            let longest = (down.count * across.count).div_ceil(16) * down.size * across.size;
            assert!(10 * m * n >= 7 * 16 * longest, "{m} by {n}");
        }
    }
}
