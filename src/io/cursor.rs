//! Reading one open file from many places at once.

use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom};
use std::path::Path;
use std::sync::Arc;

use crate::error::{Result, ensure};
use crate::{os, runtime};

/// Reads are shared out over threads in runs of this many bytes: a huge page, so that no two threads fault in one.
const RUN: usize = 2 << 20;

/// A position in a regular file. Clones share the file and move on their own.
#[derive(Clone)]
pub struct Cursor {
    file: Arc<File>,
    position: u64,
    len: u64,
}

impl Cursor {
    /// The start of the file at `path`.
    pub fn open(path: &Path) -> Result<Self> {
        // Asked before opening, which would wait for a pipe's writer.
        ensure_regular(&fs::metadata(path)?)?;
        let file = File::open(path)?;
        Ok(Self { len: file.metadata()?.len(), file: Arc::new(file), position: 0 })
    }

    pub fn file(&self) -> &File {
        &self.file
    }

    /// The size that the file had when it was opened.
    pub fn len(&self) -> u64 {
        self.len
    }
}

/// Refuses a directory, a pipe or a device.
pub fn ensure_regular(metadata: &fs::Metadata) -> Result<()> {
    ensure!(!metadata.is_dir(), Io, "it is a directory");
    ensure!(metadata.is_file(), Io, "it is not a regular file");
    Ok(())
}

impl Read for Cursor {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.len.saturating_sub(self.position).min(buffer.len() as u64) as usize;
        runtime::split_mut(&mut buffer[..count], RUN, RUN, |first, part| {
            Ok(os::read_exact_at(&self.file, part, self.position + (first * RUN) as u64)?)
        })
        .map_err(io::Error::other)?;
        self.position += count as u64;
        Ok(count)
    }
}

impl Seek for Cursor {
    fn seek(&mut self, target: SeekFrom) -> io::Result<u64> {
        self.position = sought(target, self.position, self.len)?;
        Ok(self.position)
    }
}

/// Where a seek leads from `position` in a file of `len` bytes.
pub fn sought(target: SeekFrom, position: u64, len: u64) -> io::Result<u64> {
    let position = match target {
        SeekFrom::Start(position) => Some(position),
        SeekFrom::Current(step) => position.checked_add_signed(step),
        SeekFrom::End(step) => len.checked_add_signed(step),
    };
    position.ok_or_else(|| io::Error::new(io::ErrorKind::InvalidInput, "an offset lies outside the file"))
}
