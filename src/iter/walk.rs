//! Loop nests over several operands at once.

use smallvec::SmallVec;

/// The most operands of one nest.
pub const OPERANDS: usize = 4;

/// One value per operand.
pub type Steps = [isize; OPERANDS];

/// One loop of a nest.
#[derive(Clone, Copy, Debug)]
pub struct Axis {
    pub size: usize,
    pub steps: Steps,
}

impl Axis {
    pub const UNIT: Self = Self { size: 1, steps: [0; OPERANDS] };

    /// The loop over blocks of `block` indices.
    pub fn in_blocks(self, block: usize) -> Self {
        Self { size: self.size.div_ceil(block), steps: self.steps.map(|step| step.wrapping_mul(block as isize)) }
    }

    /// The length of block number `index`.
    pub fn block_len(self, block: usize, index: usize) -> usize {
        block.min(self.size - index * block)
    }

    /// A block length of at most `limit` that leaves no sliver at the end. Long blocks are whole vectors.
    pub fn even_block(self, limit: usize) -> usize {
        if self.size <= limit {
            return self.size;
        }
        self.size.div_ceil(self.size.div_ceil(limit)).next_multiple_of(16).min(limit)
    }
}

/// Loops, innermost first.
pub type Nest = SmallVec<[Axis; 4]>;

/// Orders the loops by ascending `key` and joins those that continue one another for every operand.
/// At least `least` loops remain, padded with loops of one step.
pub fn simplify(nest: &mut Nest, least: usize, key: impl Fn(&Axis) -> usize) {
    nest.retain(|axis| axis.size != 1);
    if nest.len() > 1 {
        nest.sort_by_key(key);
        nest.dedup_by(|outer, inner| {
            let continues = inner.steps.map(|step| step.wrapping_mul(inner.size as isize)) == outer.steps;
            inner.size *= if continues { outer.size } else { 1 };
            continues
        });
    }
    while nest.len() < least {
        nest.push(Axis::UNIT);
    }
}

/// The number of points of a nest.
pub fn points(nest: &[Axis]) -> usize {
    nest.iter().map(|axis| axis.size).product()
}

/// A point of a nest, and each operand's offset there.
pub struct Cursor<'a> {
    nest: &'a [Axis],
    pub index: SmallVec<[usize; 4]>,
    pub offsets: Steps,
}

impl<'a> Cursor<'a> {
    /// The cursor at point number `position`.
    pub fn new(nest: &'a [Axis], mut position: usize) -> Self {
        let mut cursor = Self { nest, index: SmallVec::from_elem(0, nest.len()), offsets: [0; OPERANDS] };
        for (level, axis) in nest.iter().enumerate() {
            if position == 0 {
                break;
            }
            cursor.index[level] = position % axis.size;
            cursor.shift(axis, cursor.index[level] as isize);
            position /= axis.size;
        }
        cursor
    }

    #[inline]
    fn shift(&mut self, axis: &Axis, count: isize) {
        for (offset, step) in self.offsets.iter_mut().zip(axis.steps) {
            *offset += step * count;
        }
    }

    /// Moves to the next point; from the last, to the first.
    #[inline]
    pub fn advance(&mut self) {
        for (level, axis) in self.nest.iter().enumerate() {
            if self.index[level] + 1 < axis.size {
                self.index[level] += 1;
                return self.shift(axis, 1);
            }
            self.index[level] = 0;
            self.shift(axis, 1 - axis.size as isize);
        }
    }
}
