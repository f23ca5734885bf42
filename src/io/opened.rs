//! A file whose format another module knows.

use std::io::{Seek, SeekFrom};
use std::path::Path;

use super::cursor::Cursor;
use super::input::Input;
use super::zipped::Zipped;
use crate::array::Array;
use crate::buffer::{Buffer, byte_size};
use crate::dtype::DType;
use crate::error::{Result, ensure};
use crate::layout::Layout;
use crate::os::{Mapping, Sharing};

/// A smaller array is read, since a process may have only so many mappings.
const LEAST_MAPPED: usize = 256 << 10;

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

    /// The array with a dense `layout` at byte `start`, in this machine's byte order. If it is aligned, it lies in a
    /// private mapping of its own, of which only the pages in use are read.
    pub fn array(&self, start: usize, dtype: DType, layout: Layout) -> Result<Array> {
        let (size, bytes) = (self.bytes(), byte_size(layout.len(), dtype)?);
        let fits = start.checked_add(bytes).is_some_and(|end| end as u64 <= size);
        ensure!(fits, Format, "truncated: {bytes} bytes from {start} on are needed, but the file has {size}");
        if start.is_multiple_of(dtype.alignment()) && bytes >= LEAST_MAPPED {
            let mapping = Mapping::of_part(self.0.file(), start..start + bytes, Sharing::Private)?;
            return Array::new(&Buffer::new(mapping.into(), dtype), dtype, layout);
        }
        let mut cursor = self.0.clone();
        cursor.seek(SeekFrom::Start(start as u64))?;
        Array::new(&Buffer::new(Input::new(cursor, bytes as u64).block(bytes, "the array")?, dtype), dtype, layout)
    }
}
