//! Bytes from a file that may lie about its sizes.

use std::io::{self, Read};

use crate::buffer::{Block, Fill};
use crate::error::{Error, Result, Within, ensure, error};

/// No byte of deflated data stands for more bytes than this.
pub const DEFLATE_RATIO: u64 = 1032;

/// A reader, and a bound on what it can still give. Each method's `what` names the part being read, for errors.
pub struct Input<'a> {
    reader: Box<dyn Read + 'a>,
    position: u64,
    limit: u64,
}

impl<'a> Input<'a> {
    /// An input that holds at most `limit` bytes.
    pub fn new(reader: impl Read + 'a, limit: u64) -> Self {
        Self { reader: Box::new(reader), position: 0, limit }
    }

    /// How many bytes have been read.
    pub fn position(&self) -> usize {
        self.position as usize
    }

    /// Fails unless `bytes` more bytes can be there.
    pub(super) fn require(&self, bytes: usize, what: &str) -> Result<()> {
        let left = self.limit - self.position;
        ensure!(bytes as u64 <= left, Format, "truncated: {what} needs {bytes} bytes, but at most {left} are left");
        Ok(())
    }

    /// Reads exactly enough to fill `buffer`.
    pub(super) fn fill(&mut self, buffer: &mut [u8], what: &str) -> Result<()> {
        self.require(buffer.len(), what)?;
        self.reader.read_exact(buffer).map_err(|error| read_error(error, what))?;
        self.position += buffer.len() as u64;
        Ok(())
    }

    /// The next `N` bytes.
    pub fn bytes<const N: usize>(&mut self, what: &str) -> Result<[u8; N]> {
        let mut bytes = [0; N];
        self.fill(&mut bytes, what).map(|()| bytes)
    }

    /// The next `bytes` bytes in a new block.
    pub fn block(&mut self, bytes: usize, what: &str) -> Result<Block> {
        self.require(bytes, what)?;
        let mut block = Block::allocate(bytes, Fill::Any)?;
        self.fill(block.as_mut_slice(), what).map(|()| block)
    }

    /// The most bytes that can be left.
    pub fn left(&self) -> u64 {
        self.limit - self.position
    }

    /// The JSON in the next `bytes` bytes.
    pub fn json(&mut self, bytes: usize, what: &str) -> Result<serde_json::Value> {
        super::json(self.block(bytes, what)?.as_mut_slice()).within(what)
    }

    /// The next `most` bytes, or all that are left: enough to recognise a format.
    pub fn lead(&mut self, most: usize) -> Result<Vec<u8>> {
        let mut lead = vec![0; (self.limit - self.position).min(most as u64) as usize];
        self.fill(&mut lead, "the signature").map(|()| lead)
    }

    /// Reads to the end, where a zip or gzip reader compares its checksum.
    pub(super) fn verify(&mut self) -> Result<()> {
        io::copy(&mut self.reader, &mut io::sink()).map(drop).map_err(|error| read_error(error, "the data"))
    }
}

fn read_error(error: io::Error, what: &str) -> Error {
    match error.kind() {
        io::ErrorKind::UnexpectedEof => error!(Format, "truncated: {what} ends early"),
        io::ErrorKind::InvalidData | io::ErrorKind::InvalidInput => {
            error!(Format, "{what} is corrupt: it does not inflate, or does not match its CRC ({error})")
        }
        _ => error.into(),
    }
}
