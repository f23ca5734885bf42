//! The sizes and strides of a layout, held without an allocation up to rank 4.

const INLINE: usize = 4;

/// Two lists of one length. Two `SmallVec`s would do, but setting, comparing and dropping them takes longer
/// than a small op's arithmetic.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Extents {
    rank: usize,
    /// Sizes and strides, padded with zeros; all zeros if they have spilled.
    inline: [[usize; INLINE]; 2],
    spilled: Option<Box<[usize]>>,
}

impl Extents {
    pub const NONE: Self = Self { rank: 0, inline: [[0; INLINE]; 2], spilled: None };

    /// `strides` is as long as `shape`.
    #[inline(always)]
    pub fn set(&mut self, shape: &[usize], strides: &[isize]) {
        let strides: &[usize] = bytemuck::cast_slice(&strides[..shape.len()]);
        if shape.len() > INLINE || self.rank > 0 {
            self.replace(shape, strides);
        }
        self.rank = shape.len();
        if shape.len() <= INLINE {
            // A loop of fixed length, since one up to the rank would become a call to `memcpy`.
            for axis in (0..INLINE).take_while(|&axis| axis < shape.len()) {
                (self.inline[0][axis], self.inline[1][axis]) = (shape[axis], strides[axis]);
            }
        }
    }

    #[cold]
    fn replace(&mut self, shape: &[usize], strides: &[usize]) {
        *self = Self { spilled: (shape.len() > INLINE).then(|| [shape, strides].concat().into()), ..Self::NONE };
    }

    #[inline(always)]
    pub fn rank(&self) -> usize {
        self.rank
    }

    #[inline(always)]
    fn list(&self, which: usize) -> &[usize] {
        match self.inline[which].get(..self.rank) {
            Some(inline) => inline,
            None => &self.spilled.as_deref().unwrap_or_default()[which * self.rank..][..self.rank],
        }
    }

    #[inline(always)]
    pub fn shape(&self) -> &[usize] {
        self.list(0)
    }

    #[inline(always)]
    pub fn strides(&self) -> &[isize] {
        bytemuck::cast_slice(self.list(1))
    }

    #[inline(always)]
    pub fn same_shape(&self, other: &Self) -> bool {
        let inline = (0..INLINE).all(|axis| self.inline[0][axis] == other.inline[0][axis]);
        self.rank == other.rank && inline && (self.rank <= INLINE || self.shape() == other.shape())
    }
}
