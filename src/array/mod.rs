//! Checked views of memory. Extent, alignment and aliasing are settled here, so that the layers above can
//! trust every [`Array`].

mod flat;
mod handle;
mod strings;
mod views;

use std::fmt;
use std::num::NonZero;
use std::ptr::NonNull;

pub use flat::Flat;
pub use handle::ArrayHandle;

use crate::buffer::{Block, Buffer, Fill, Pin, byte_size};
use crate::dtype::{DType, Element};
use crate::error::{Result, ensure, error};
use crate::layout::{Layout, Order, shape_info};

/// The address of an array without memory. It is aligned for every dtype.
const NOWHERE: NonNull<u8> = NonNull::<u128>::dangling().cast();

/// A dtype and a layout over pinned memory, every element of which lies inside that memory.
///
/// Clones and views share their elements, and ops write through shared references. So an array is neither `Send` nor
/// `Sync`, and nor is a buffer: whoever takes one to another thread vouches that no element is raced for.
#[derive(Clone)]
pub struct Array {
    /// The element at index 0 of every axis. Aligned and not null, even if there is no element.
    first: NonNull<u8>,
    dtype: DType,
    layout: Layout,
    /// `None` if the array is empty or an outline.
    pin: Option<Pin>,
}

/// How the memory of two arrays relates.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Aliasing {
    /// They share no byte.
    Disjoint,
    /// They are the same elements at the same indices, so an elementwise op can run in place.
    Identical,
    /// They may share bytes in any other way. Interleaved views count too.
    Overlapping,
}

impl Array {
    /// The array that starts at `buffer`'s offset. Fails if the buffer is closed or too short.
    pub fn new(buffer: &Buffer, dtype: DType, layout: Layout) -> Result<Self> {
        let mut array = Self::outline(dtype, layout);
        if !array.is_empty() {
            array.attach(buffer.pin()?, buffer.offset())?;
        }
        Ok(array)
    }

    /// Becomes the array that a shapeInfo describes, where it stands; see [`shape_info::decode_into`]. Unless that is
    /// empty, `memory` gives its block and the byte offset of its first element. After an error this is an outline.
    #[inline(always)]
    pub fn load(&mut self, words: &[i64], memory: impl FnOnce() -> Result<(Pin, usize)>) -> Result<()> {
        (self.pin, self.first) = (None, NOWHERE);
        self.dtype = shape_info::decode_into(words, &mut self.layout)?;
        if self.is_empty() { Ok(()) } else { memory().and_then(|(pin, offset)| self.attach(pin, offset)) }
    }

    #[inline(always)]
    fn attach(&mut self, pin: Pin, offset: usize) -> Result<()> {
        let located = locate(self.pin.insert(pin).block(), offset, self.dtype, &self.layout);
        self.first = located.inspect_err(|_| self.pin = None)?;
        Ok(())
    }

    /// An array with a dtype and a layout but no memory, for computing shapes. Reading it is an error,
    /// unless it is empty.
    #[inline]
    pub fn outline(dtype: DType, layout: Layout) -> Self {
        Self { first: NOWHERE, dtype, layout, pin: None }
    }

    /// An outline that is known by `label`, as are its views from the same first element.
    pub fn labelled(dtype: DType, layout: Layout, label: usize) -> Self {
        let first = NOWHERE.map_addr(|address| address.saturating_mul(NonZero::<usize>::MIN.saturating_add(label + 1)));
        Self { first, dtype, layout, pin: None }
    }

    /// That of a [`labelled`](Self::labelled) outline.
    pub fn label(&self) -> Option<usize> {
        (self.first.addr().get() / NOWHERE.addr().get()).checked_sub(2).filter(|_| self.pin.is_none())
    }

    /// A new array with a dense `layout`.
    pub fn allocate(dtype: DType, layout: Layout, fill: Fill) -> Result<Self> {
        let buffer = match dtype {
            DType::Utf8 => Buffer::allocate(strings::header_bytes(layout.len()), dtype, Fill::Zeros)?,
            _ => Buffer::allocate(layout.len(), dtype, fill)?,
        };
        Self::new(&buffer, dtype, layout)
    }

    /// A new array of zeros, or of empty strings.
    pub fn zeros(dtype: DType, shape: &[usize], order: Order) -> Result<Self> {
        Self::allocate(dtype, Layout::dense(shape, order)?, Fill::Zeros)
    }

    /// A new row-major array that holds anything, for a result that is about to be written.
    pub fn unfilled(dtype: DType, shape: &[usize]) -> Result<Self> {
        Self::allocate(dtype, Layout::dense(shape, Order::C)?, Fill::Any)
    }

    /// A new row-major array with a copy of `values`.
    pub fn from_slice<T: Element>(values: &[T], shape: &[usize]) -> Result<Self> {
        let layout = Layout::dense(shape, Order::C)?;
        ensure!(layout.len() == values.len(), Shape, "{} values do not fill shape {shape:?}", values.len());
        let mut block = Block::allocate(byte_size(values.len(), T::DTYPE)?, Fill::Any)?;
        block.as_mut_slice().copy_from_slice(bytemuck::cast_slice(values));
        Self::new(&Buffer::new(block, T::DTYPE), T::DTYPE, layout)
    }

    /// The element type.
    #[inline]
    pub fn dtype(&self) -> DType {
        self.dtype
    }

    /// Sizes, strides and order.
    #[inline]
    pub fn layout(&self) -> &Layout {
        &self.layout
    }

    /// The size of each axis.
    #[inline]
    pub fn shape(&self) -> &[usize] {
        self.layout.shape()
    }

    /// The number of axes.
    #[inline]
    pub fn rank(&self) -> usize {
        self.layout.rank()
    }

    /// The number of elements.
    #[inline]
    pub fn len(&self) -> usize {
        self.layout.len()
    }

    /// Whether there is no element.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.layout.is_empty()
    }

    /// The address of the first element, from which the layout's strides reach all others.
    /// Fails for an outline and for strings, whose elements have no fixed width.
    #[inline(always)]
    pub fn address(&self) -> Result<*mut u8> {
        ensure!(self.dtype != DType::Utf8, DType, "dtype string is not supported");
        if !self.is_empty() {
            self.pinned()?;
        }
        Ok(self.first.as_ptr())
    }

    #[inline(always)]
    fn pinned(&self) -> Result<&Pin> {
        self.pin
            .as_ref()
            .ok_or_else(|| error!(Argument, "the values of the {self} array are needed, but were not given"))
    }

    /// The addresses from the lowest byte of the array to just past the highest.
    #[inline(always)]
    fn extent(&self) -> (usize, usize) {
        let ((before, after), width) = (self.layout.reach(), self.dtype.width());
        let first = self.first.addr().get();
        (first.wrapping_sub(before * width), first.wrapping_add(after * width))
    }

    /// Calls `work` with views of `arrays` from which no other view or buffer reaches past their own extents.
    pub fn with_confined<const N: usize>(
        arrays: [&Self; N],
        work: impl FnOnce([&Self; N]) -> Result<()> + Send,
    ) -> Result<()> {
        let mut blocks = [const { None }; N];
        for (block, array) in blocks.iter_mut().zip(arrays).filter(|(_, array)| !array.is_empty()) {
            let (first, (start, end)) = (array.address()?, array.extent());
            // SAFETY: the extent lies in the block that the array pins until this returns.
            *block = Some(unsafe { Block::foreign(first.with_addr(start), end - start, None) });
        }
        let views: [Self; N] = std::array::from_fn(|k| {
            let Self { first, dtype, ref layout, .. } = *arrays[k];
            // SAFETY: the blocks outlive the views, and `work`, being `Send`, captures no place to keep a pin in.
            let pin = blocks[k].as_ref().map(|block| unsafe { Pin::borrowed(block) });
            Self { first, dtype, layout: layout.clone(), pin }
        });
        work(views.each_ref())
    }

    /// How this array's memory relates to `other`'s.
    #[inline(always)]
    pub fn aliasing(&self, other: &Self) -> Aliasing {
        let ((start, end), (other_start, other_end)) = (self.extent(), other.extent());
        if end <= other_start || other_end <= start || self.is_empty() || other.is_empty() {
            Aliasing::Disjoint
        } else if self.first == other.first
            && self.dtype.width() == other.dtype.width()
            && self.layout.same_addresses(&other.layout)
        {
            Aliasing::Identical
        } else {
            Aliasing::Overlapping
        }
    }

    /// [`address`](Self::address) for writing: also fails if two indices reach the same element.
    #[inline]
    pub fn address_for_writing(&self) -> Result<*mut u8> {
        let (shape, strides) = (self.shape(), self.layout.strides());
        ensure!(
            self.layout.is_injective(),
            Shape,
            "an output with shape {shape:?} and strides {strides:?} overlaps itself"
        );
        self.address()
    }
}

/// The address `offset` bytes into `block`, once a non-empty `layout` is known to fit there.
#[inline(always)]
fn locate(block: &Block, offset: usize, dtype: DType, layout: &Layout) -> Result<NonNull<u8>> {
    let (before, after, alignment) = match dtype {
        DType::Utf8 => (0, strings::header_bytes(layout.len()), 1),
        _ => (layout.reach().0 * dtype.width(), layout.reach().1 * dtype.width(), dtype.alignment()),
    };
    let first = block.address().wrapping_add(offset);
    match NonNull::new(first) {
        Some(_) if before > offset || offset.saturating_add(after) > block.bytes() => {
            Err(misfit(block, offset, dtype, layout))
        }
        Some(first) if first.addr().get() & (alignment - 1) == 0 => Ok(first),
        Some(_) => Err(error!(Argument, "the address {first:p} is not aligned for {dtype}")),
        None => Err(misfit(block, offset, dtype, layout)),
    }
}

#[cold]
fn misfit(block: &Block, offset: usize, dtype: DType, layout: &Layout) -> crate::error::Error {
    let shape = layout.shape();
    let strides = layout.strides();
    let bytes = block.bytes();
    error!(
        Shape,
        "a {dtype} view with shape {shape:?} and strides {strides:?} at byte {offset} \
         reaches past its storage of {bytes} bytes"
    )
}

/// The array without a shape or an element, as `Nd4j.empty()` gives it.
impl Default for Array {
    #[inline]
    fn default() -> Self {
        Self::outline(DType::F32, Layout::nothing())
    }
}

/// The dtype and shape, as messages quote them: `float32 [2, 3]`.
impl fmt::Display for Array {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {:?}{}", self.dtype, self.shape(), if self.layout.is_nothing() { " (empty)" } else { "" })
    }
}

impl fmt::Debug for Array {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Array({self}, strides {:?})", self.layout.strides())
    }
}
