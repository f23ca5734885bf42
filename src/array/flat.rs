//! Arrays whose shape does not matter.

use std::marker::PhantomData;

use super::Array;
use crate::buffer::Pin;
use crate::dtype::DType;
use crate::layout::Order;

/// Aligned elements that lie side by side in memory that is pinned: all that a small elementwise op needs to know
/// of an operand, and several times cheaper to establish than an [`Array`].
#[derive(Clone, Copy)]
pub struct Flat<'a> {
    first: *mut u8,
    len: usize,
    dtype: DType,
    pin: PhantomData<&'a Pin>,
}

impl<'a> Flat<'a> {
    /// `len` elements from byte `offset` of the pinned block on, if they fit there.
    #[inline(always)]
    pub fn new(pin: &'a Pin, offset: usize, dtype: DType, len: usize) -> Option<Self> {
        let (first, room) = (pin.block().address().wrapping_add(offset), pin.block().bytes().checked_sub(offset)?);
        let fits = dtype != DType::Utf8 && (1..=room).contains(&len.checked_mul(dtype.width())?);
        (fits && first.addr() & (dtype.alignment() - 1) == 0).then_some(Self { first, len, dtype, pin: PhantomData })
    }

    /// The first element.
    #[inline(always)]
    pub fn address(self) -> *mut u8 {
        self.first
    }

    /// The number of elements, which is at least 1.
    #[inline(always)]
    pub fn count(self) -> usize {
        self.len
    }

    /// The element type.
    #[inline(always)]
    pub fn dtype(self) -> DType {
        self.dtype
    }

    /// Whether the two share no byte.
    #[inline(always)]
    pub fn is_apart_from(self, other: Self) -> bool {
        let end = |flat: Self| flat.first.wrapping_add(flat.len * flat.dtype.width());
        end(self) <= other.first || end(other) <= self.first
    }
}

impl Array {
    /// The elements in memory order, if there are some and they are dense in either order.
    #[inline(always)]
    pub fn flat(&self) -> Option<Flat<'_>> {
        let dense = self.layout.is_dense(Order::C) || self.layout.is_dense(Order::F);
        let flat = Flat { first: self.first.as_ptr(), len: self.len(), dtype: self.dtype, pin: PhantomData };
        (dense && self.pin.is_some() && self.dtype != DType::Utf8).then_some(flat)
    }
}
