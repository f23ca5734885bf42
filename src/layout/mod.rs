//! Shapes and strides: how logical indices map to element offsets. Nothing here touches array data.

mod axes;
mod broadcast;
mod extents;
pub mod intern;
pub mod shape_info;
pub mod tad;
mod views;

use smallvec::SmallVec;

pub use axes::{ALL_AXES, Axes, resolve_axis};
pub use broadcast::broadcast_shapes;
use extents::Extents;
pub use views::{Span, resolve_shape};

use crate::error::{Result, ensure, error};

/// The highest rank, as in ND4J.
pub const MAX_RANK: usize = 32;

/// The most elements, and the farthest offset, of any layout. It keeps every byte offset well within `isize`.
pub const MAX_ELEMENTS: usize = 1 << 56;

/// One value per axis.
pub type Dims<T = usize> = SmallVec<[T; 4]>;

/// Which axis varies fastest in memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Order {
    /// The last axis: row-major.
    C,
    /// The first axis: column-major.
    F,
}

impl Order {
    /// The order that ND4J spells `'c'` or `'f'`.
    #[inline]
    pub fn from_char(code: i64) -> Result<Self> {
        match code {
            99 => Ok(Self::C),
            102 => Ok(Self::F),
            _ => Err(error!(Argument, "order {code} is neither 'c' (99) nor 'f' (102)")),
        }
    }

    /// `'c'` or `'f'`.
    pub const fn char(self) -> u8 {
        match self {
            Self::C => b'c',
            Self::F => b'f',
        }
    }

    /// The axes of an array of this rank, fastest first.
    fn fastest_first(self, rank: usize) -> impl Iterator<Item = usize> {
        (0..rank).map(move |i| if self == Self::C { rank - 1 - i } else { i })
    }
}

/// Sizes and strides, in elements, whose count and reach are known not to overflow.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Layout {
    extents: Extents,
    len: usize,
    /// How far elements lie before the first one, and from it to just past the farthest.
    reach: (usize, usize),
    order: Order,
    dense_c: bool,
    /// False if the shapeInfo that this came from denied having an element-wise stride.
    admits_ews: bool,
}

impl Layout {
    /// A layout with the given strides. Its order is the one that they suggest.
    pub fn new(shape: &[usize], strides: &[isize]) -> Result<Self> {
        ensure!(shape.len() == strides.len(), Shape, "shape {shape:?} does not match strides {strides:?}");
        let mut layout = Self::stated(shape, strides, Order::C)?;
        if !layout.dense_c && layout.is_dense(Order::F) {
            layout.order = Order::F;
        }
        Ok(layout)
    }

    /// A layout whose order is given, whatever its strides are.
    fn stated(shape: &[usize], strides: &[isize], order: Order) -> Result<Self> {
        let mut layout = Self::scalar();
        layout.set(shape, strides, order).map(|()| layout)
    }

    /// Becomes the layout [`stated`](Self::stated), or fails and stays as it is. Every layout is checked here.
    #[inline(always)]
    fn set(&mut self, shape: &[usize], strides: &[isize], order: Order) -> Result<()> {
        // Most arrays are row-major, and then the count is all there is to work out.
        match row_major_len(shape, strides) {
            Some(len) => (self.len, self.reach, self.dense_c) = (len, (0, len), true),
            _ => self.measure(shape, strides)?,
        }
        (self.order, self.admits_ews) = (order, true);
        self.extents.set(shape, strides);
        Ok(())
    }

    #[inline(never)]
    fn measure(&mut self, shape: &[usize], strides: &[isize]) -> Result<()> {
        let mut count = 1usize;
        let mut before = 0usize;
        let mut after = 1usize;
        let (mut empty, mut dense_c) = (false, true);
        for (&size, &stride) in shape.iter().zip(strides).rev() {
            if size > 1 {
                dense_c &= stride as usize == count;
                count = count.saturating_mul(size);
                let span = stride.unsigned_abs().saturating_mul(size - 1);
                (before, after) = if stride < 0 {
                    (before.saturating_add(span), after)
                } else {
                    (before, after.saturating_add(span))
                };
            } else {
                empty |= size == 0;
            }
        }
        ensure!(shape.len() <= MAX_RANK, Shape, "rank {} is above the limit of {MAX_RANK}", shape.len());
        ensure!(count <= MAX_ELEMENTS, Memory, "the element count of shape {shape:?} overflows");
        ensure!(before.max(after) <= MAX_ELEMENTS, Memory, "strides {strides:?} overflow with shape {shape:?}");
        (self.len, self.reach) = if empty { (0, (0, 0)) } else { (count, (before, after)) };
        self.dense_c = dense_c || empty;
        Ok(())
    }

    /// Elements side by side in `order`.
    pub fn dense(shape: &[usize], order: Order) -> Result<Self> {
        let mut strides: Dims<isize> = Dims::from_elem(0, shape.len());
        let mut step = 1usize;
        for axis in order.fastest_first(shape.len()) {
            strides[axis] = step.min(MAX_ELEMENTS) as isize;
            step = step.saturating_mul(shape[axis].max(1));
        }
        Self::stated(shape, &strides, order)
    }

    /// Rank 0 with one element.
    #[inline]
    pub fn scalar() -> Self {
        Self { extents: Extents::NONE, len: 1, reach: (0, 1), order: Order::C, dense_c: true, admits_ews: true }
    }

    /// Rank 0 with no element: ND4J's `Nd4j.empty()`, which NumPy has no counterpart for.
    #[inline]
    pub fn nothing() -> Self {
        Self { len: 0, reach: (0, 0), ..Self::scalar() }
    }

    /// The size of each axis.
    #[inline]
    pub fn shape(&self) -> &[usize] {
        self.extents.shape()
    }

    /// The step along each axis, in elements.
    #[inline]
    pub fn strides(&self) -> &[isize] {
        self.extents.strides()
    }

    /// The number of axes.
    #[inline]
    pub fn rank(&self) -> usize {
        self.extents.rank()
    }

    /// The number of elements.
    #[inline]
    pub fn len(&self) -> usize {
        self.len
    }

    /// Whether there is no element.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// Whether this is [`Layout::nothing`].
    pub fn is_nothing(&self) -> bool {
        self.len == 0 && self.rank() == 0
    }

    /// The order flag. Addressing never uses it; results inherit it.
    #[inline]
    pub fn order(&self) -> Order {
        self.order
    }

    /// How many elements of storage the layout needs before its first element, and from that element on.
    #[inline]
    pub fn reach(&self) -> (usize, usize) {
        self.reach
    }

    /// Whether the elements lie side by side in `order`.
    #[inline]
    pub fn is_dense(&self, order: Order) -> bool {
        match order {
            Order::C => self.dense_c,
            Order::F => self.is_empty() || self.step(order) == Some(1),
        }
    }

    /// The constant step that visits all elements in `order`, if there is one.
    pub fn step(&self, order: Order) -> Option<isize> {
        let mut long = order.fastest_first(self.rank()).filter(|&axis| self.shape()[axis] != 1);
        let Some(first) = long.next() else { return Some(1) };
        long.try_fold(first, |inner, outer| {
            (self.strides()[inner].checked_mul(self.shape()[inner] as isize) == Some(self.strides()[outer]))
                .then_some(outer)
        })?;
        Some(self.strides()[first])
    }

    /// ND4J's element-wise stride: the positive [`step`](Self::step) in the layout's own order, else 0.
    /// It decides which element gets which random number, so a shapeInfo that states 0 is believed.
    pub fn ews(&self) -> isize {
        self.step(self.order).filter(|_| self.admits_ews).unwrap_or(0).max(0)
    }

    /// Whether no two indices reach the same element. May deny it for interleaved strides that no slicing makes.
    pub fn is_injective(&self) -> bool {
        if self.dense_c {
            return true;
        }
        let mut axes: Dims<(usize, usize)> = self.long_axes().map(|(size, step)| (step.unsigned_abs(), size)).collect();
        axes.sort_unstable();
        axes.iter().try_fold(0, |reach, &(step, size)| (step > reach).then_some(reach + step * (size - 1))).is_some()
    }

    /// Whether both layouts put every element at the same offset.
    #[inline(always)]
    pub fn same_addresses(&self, other: &Self) -> bool {
        self.same_shape(other) && ((self.dense_c && other.dense_c) || self.same_strides(other))
    }

    #[inline(never)]
    fn same_strides(&self, other: &Self) -> bool {
        self.long_axes().eq(other.long_axes())
    }

    /// Whether the sizes are equal.
    #[inline(always)]
    pub fn same_shape(&self, other: &Self) -> bool {
        self.len == other.len && self.extents.same_shape(&other.extents)
    }

    /// The offset of the element with row-major number `position`.
    pub fn offset_of(&self, mut position: usize) -> isize {
        let mut offset = 0;
        for (size, stride) in self.long_axes().rev() {
            offset += (position % size) as isize * stride;
            position /= size;
        }
        offset
    }

    /// Size and stride of each axis with more than one element.
    #[inline]
    fn long_axes(&self) -> impl DoubleEndedIterator<Item = (usize, isize)> {
        self.shape().iter().copied().zip(self.strides().iter().copied()).filter(|&(size, _)| size > 1)
    }
}

/// The number of elements, if they are dense and row-major, there are some, and the limits hold.
#[inline(always)]
fn row_major_len(shape: &[usize], strides: &[isize]) -> Option<usize> {
    let mut len = 1usize;
    for (&size, &stride) in shape.iter().zip(strides).rev() {
        len = len.checked_mul(size).filter(|_| stride as usize == len || size == 1)?;
    }
    (shape.len() <= MAX_RANK && (1..=MAX_ELEMENTS).contains(&len)).then_some(len)
}

/// Sizes as a caller gave them, checked not to be negative.
pub fn sizes(values: &[i64]) -> Result<Dims> {
    ensure!(values.iter().all(|&size| size >= 0), Shape, "shape {values:?} has a negative size");
    Ok(values.iter().map(|&size| size as usize).collect())
}
