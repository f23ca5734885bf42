//! String arrays as ND4J stores them: `n + 1` int64 byte offsets, then the bytes without terminators.
//! The bytes are UTF-8 by convention only, since Java can store anything there.

use super::Array;
use crate::buffer::{Block, Buffer, Fill, reserved};
use crate::dtype::DType;
use crate::error::{Result, ensure, error, fail};
use crate::layout::{Layout, Order};

pub(super) fn header_bytes(count: usize) -> usize {
    8 * (count + 1)
}

/// The size of the array of `count` strings at `start`.
///
/// # Safety
/// The header is readable.
pub(super) unsafe fn total_bytes(start: *const u8, count: usize) -> Result<usize> {
    // SAFETY: the last word of the header.
    let end = unsafe { start.cast::<i64>().add(count).read_unaligned() };
    let total = usize::try_from(end).ok().and_then(|end| end.checked_add(header_bytes(count)));
    total.ok_or_else(|| error!(Format, "a string array cannot end at offset {end}"))
}

impl Array {
    /// A new string array with a dense `layout`. `strings` are in memory order.
    pub fn from_strings<S: AsRef<[u8]>>(strings: &[S], layout: Layout) -> Result<Self> {
        ensure!(
            layout.len() == strings.len(),
            Shape,
            "{} strings do not fill shape {:?}",
            strings.len(),
            layout.shape()
        );
        let header = header_bytes(strings.len());
        let bytes = strings.iter().fold(header, |bytes, string| bytes.saturating_add(string.as_ref().len()));
        let mut block = Block::allocate(bytes, Fill::Zeros)?;
        let (offsets, text) = block.as_mut_slice().split_at_mut(header);
        let mut end = 0;
        for (string, offset) in strings.iter().map(S::as_ref).zip(offsets.chunks_exact_mut(8).skip(1)) {
            text[end..][..string.len()].copy_from_slice(string);
            end += string.len();
            offset.copy_from_slice(&(end as i64).to_ne_bytes());
        }
        Self::new(&Buffer::new(block, DType::Utf8), DType::Utf8, layout)
    }

    /// Stores the strings of `source` here, in row-major order. The storage grows if they need more room; this array
    /// then still holds the old memory, and only its buffer reaches the new.
    pub fn set_strings(&self, source: &Self) -> Result<()> {
        ensure!(self.dtype == DType::Utf8, DType, "a {} array holds no strings", self.dtype);
        ensure!(source.layout.same_shape(&self.layout), Shape, "{source} does not fill {self}");
        if self.is_empty() {
            return Ok(());
        }
        let image = match [Order::C, Order::F].map(|order| self.layout.is_dense(order)) {
            [true, _] => source.strings_as(self.layout.clone())?,
            [_, true] => source.transposed().strings_as(self.layout.clone())?,
            _ => fail!(Shape, "strings cannot be stored with strides {:?}", self.layout.strides()),
        };
        let (bytes, buffer) = (image.pinned()?.block().bytes(), self.buffer()?);
        buffer.expand(buffer.offset() + bytes)?;
        let pin = buffer.pin()?;
        ensure!(pin.block().bytes() >= buffer.offset() + bytes, Argument, "the buffer was replaced meanwhile");
        // SAFETY: the pinned block has that many bytes from the offset on, and the image is a new block of that size.
        unsafe { pin.block().address().add(buffer.offset()).copy_from_nonoverlapping(image.first.as_ptr(), bytes) };
        Ok(())
    }

    /// A new array with a dense `layout`, in whose memory these strings lie in row-major order.
    pub fn strings_as(&self, layout: Layout) -> Result<Self> {
        self.read_strings(|strings| Self::from_strings(strings, layout))
    }

    /// The string with row-major number `position`, where it lies.
    ///
    /// # Safety
    /// Nothing writes this array's strings or their offsets while the result is borrowed.
    pub unsafe fn string_in_place(&self, position: usize) -> Result<&[u8]> {
        ensure!(self.dtype == DType::Utf8, DType, "a {} array holds no strings", self.dtype);
        ensure!(position < self.len(), Argument, "index {position} is out of range for {} strings", self.len());
        let available = self.pinned()?.block().bytes() - self.byte_offset();
        // SAFETY: the pinned block holds these bytes, and nothing writes them.
        let bytes = unsafe { std::slice::from_raw_parts(self.first.as_ptr(), available) };
        let (offsets, text) = bytes.split_at(header_bytes(self.len()));
        let offset = |slot: usize| usize::try_from(i64::from_ne_bytes(*offsets.as_chunks().0.get(slot)?)).ok();
        let string = usize::try_from(self.layout.offset_of(position))
            .ok()
            .and_then(|slot| text.get(offset(slot)?..offset(slot + 1)?));
        string.ok_or_else(|| {
            error!(Format, "the offsets of string {position} lie outside its storage of {available} bytes")
        })
    }

    /// A copy of the string with row-major number `position`.
    pub fn string(&self, position: usize) -> Result<Vec<u8>> {
        // SAFETY: it is only copied.
        copied(unsafe { self.string_in_place(position) }?)
    }

    /// Copies of all strings, in row-major order.
    pub fn strings(&self) -> Result<Vec<Vec<u8>>> {
        self.read_strings(|strings| {
            let mut copies = reserved(strings.len())?;
            strings.iter().try_for_each(|string| copied(string).map(|copy| copies.push(copy)))?;
            Ok(copies)
        })
    }

    /// Calls `work` with all strings in row-major order. It is `Send` so that it captures no array to write them with.
    pub fn read_strings<R>(&self, work: impl FnOnce(&[&[u8]]) -> Result<R> + Send) -> Result<R> {
        Self::read_all_strings(std::slice::from_ref(self), work)
    }

    /// [`read_strings`](Self::read_strings) for the strings of one array after another.
    pub fn read_all_strings<R>(arrays: &[Self], work: impl FnOnce(&[&[u8]]) -> Result<R> + Send) -> Result<R> {
        for array in arrays {
            ensure!(array.dtype == DType::Utf8, DType, "a {} array holds no strings", array.dtype);
        }
        let mut strings = reserved(arrays.iter().map(Self::len).fold(0, usize::saturating_add))?;
        for array in arrays {
            for position in 0..array.len() {
                // SAFETY: only `work` sees the strings, and it reaches no array that exists now.
                strings.push(unsafe { array.string_in_place(position) }?);
            }
        }
        work(&strings)
    }
}

fn copied(string: &[u8]) -> Result<Vec<u8>> {
    let mut copy = reserved(string.len())?;
    copy.extend_from_slice(string);
    Ok(copy)
}
