//! Writing an archive.

use std::collections::HashSet;
use std::io::{self, Seek, SeekFrom, Write};

use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipWriter};

use super::{ENTRY_BYTES, SUFFIX, admit_members};
use crate::array::Array;
use crate::error::{Result, Within, ensure};
use crate::io::cursor::sought;
use crate::io::npy;
use crate::os;

/// Members from this size on get 64-bit sizes. It leaves room for data that deflating makes larger.
const ZIP64_BYTES: usize = 1 << 31;

/// A member's entry in the directory, name included, must fit in 16 bits.
const MAX_NAME_BYTES: usize = u16::MAX as usize - ENTRY_BYTES - SUFFIX.len();

/// Named arrays that are known to fit in an archive.
pub struct Encoder<'a> {
    members: Vec<(&'a str, npy::Encoder<'a>)>,
    method: CompressionMethod,
}

impl<'a> Encoder<'a> {
    pub fn new(arrays: &'a [(&'a str, Array)], compress: bool) -> Result<Self> {
        admit_members(arrays.len() as u64)?;
        let (mut members, mut seen) = (Vec::new(), HashSet::new());
        for &(name, ref array) in arrays {
            let bytes = name.len();
            ensure!(
                bytes <= MAX_NAME_BYTES,
                Argument,
                "a name of {bytes} bytes is above the limit of {MAX_NAME_BYTES}"
            );
            ensure!(seen.insert(name), Argument, "the name \"{name}\" is given twice");
            members.push((name, npy::Encoder::new(array).within(format_args!("\"{name}\""))?));
        }
        Ok(Self { members, method: if compress { CompressionMethod::Deflated } else { CompressionMethod::Stored } })
    }

    /// Writes the archive, on a stack of its own: `zip` moves its deflater through frames of 70 KiB in all.
    pub fn write(&self, output: impl Write + Seek + Send) -> Result<()> {
        os::on_large_stack(|| self.write_members(output))?
    }

    #[inline(never)]
    fn write_members(&self, output: impl Write + Seek + Send) -> Result<()> {
        let mut zip = ZipWriter::new(FailsOnce { output: Some(output), position: 0, len: 0 });
        let options = SimpleFileOptions::default().compression_method(self.method);
        for (name, member) in &self.members {
            zip.start_file(format!("{name}{SUFFIX}"), options.large_file(member.bytes() >= ZIP64_BYTES))?;
            member.write(&mut zip)?;
        }
        zip.finish()?;
        Ok(())
    }
}

/// An output that reports its first error and discards all that follows. A `ZipWriter` that is dropped after an error
/// tries to finish the archive, and prints to the host's standard error if that fails too.
struct FailsOnce<W> {
    output: Option<W>,
    position: u64,
    len: u64,
}

impl<W> FailsOnce<W> {
    fn attempt(&mut self, action: impl FnOnce(&mut W) -> io::Result<()>) -> io::Result<()> {
        self.output.as_mut().map_or(Ok(()), action).inspect_err(|_| self.output = None)
    }
}

impl<W: Write> Write for FailsOnce<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.attempt(|output| output.write_all(bytes))?;
        self.position += bytes.len() as u64;
        self.len = self.len.max(self.position);
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.attempt(W::flush)
    }
}

impl<W: Seek> Seek for FailsOnce<W> {
    fn seek(&mut self, target: SeekFrom) -> io::Result<u64> {
        let position = sought(target, self.position, self.len)?;
        if position != self.position {
            self.attempt(|output| output.seek(SeekFrom::Start(position)).map(drop))?;
            self.position = position;
        }
        Ok(position)
    }
}
