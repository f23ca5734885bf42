//! A file whose format another module knows.

use std::io::{Read, Seek, SeekFrom};
use std::ops::Range;
use std::path::Path;

use super::cursor::Cursor;
use super::input::Input;
use super::zipped::Zipped;
use crate::array::Array;
use crate::buffer::{Block, Buffer, Fill, byte_size};
use crate::dtype::DType;
use crate::error::{Result, ensure};
use crate::layout::Layout;
use crate::os::{Mapping, Sharing};
use crate::runtime;

/// A smaller array is read, since a process may have only so many mappings.
const LEAST_MAPPED: usize = 256 << 10;
/// The bytes that one thread reads at once.
const RUN: usize = 1 << 20;

/// An open regular file.
pub struct Opened(pub(super) Cursor);

impl Opened {
    /// Opens the file at `path`.
    pub fn new(path: &Path) -> Result<Self> {
        Cursor::open(path).map(Self)
    }

    /// Its size.
    pub fn bytes(&self) -> u64 {
        self.0.len()
    }

    /// All of it, from the start.
    pub fn input(&self) -> Input<'static> {
        Input::new(self.0.clone(), self.0.len())
    }

    /// It as a zip archive.
    pub fn zipped(&self) -> Result<Zipped> {
        Zipped::open(self.0.clone())
    }

    /// All of it, with a position of its own.
    pub fn reader(&self) -> impl Read + Seek + use<> {
        self.0.clone()
    }

    /// The bytes of an array that starts at byte `start`, if the file has them.
    fn span(&self, start: usize, dtype: DType, layout: &Layout) -> Result<Range<usize>> {
        let (size, bytes) = (self.bytes(), byte_size(layout.len(), dtype)?);
        let fits = start.checked_add(bytes).is_some_and(|end| end as u64 <= size);
        ensure!(fits, Format, "truncated: {bytes} bytes from {start} on are needed, but the file has {size}");
        Ok(start..start + bytes)
    }

    /// The array with a dense `layout` at byte `start`, in this machine's byte order.
    pub fn copied(&self, start: usize, dtype: DType, layout: Layout) -> Result<Array> {
        let mut block = Block::allocate(self.span(start, dtype, &layout)?.len(), Fill::Any)?;
        runtime::split_mut(block.as_mut_slice(), RUN, RUN, |first, part| {
            let mut reader = self.reader();
            reader.seek(SeekFrom::Start((start + first * RUN) as u64))?;
            Ok(reader.read_exact(part)?)
        })?;
        Array::new(&Buffer::new(block, dtype), dtype, layout)
    }

    /// The same array. If it is aligned, it lies in a private mapping of its own, of which only the pages in use are
    /// read.
    pub fn array(&self, start: usize, dtype: DType, layout: Layout) -> Result<Array> {
        let span = self.span(start, dtype, &layout)?;
        if !start.is_multiple_of(dtype.alignment()) || span.len() < LEAST_MAPPED {
            return self.copied(start, dtype, layout);
        }
        let mapping = Mapping::of_part(self.0.file(), span, Sharing::Private)?;
        Array::new(&Buffer::new(mapping.into(), dtype), dtype, layout)
    }
}
