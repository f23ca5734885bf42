//! Reads a model's file but for the elements of its large initializers. Those are then read straight into their arrays,
//! so that loading never holds a weight twice.

use std::io::{BufReader, Read, Seek};

use bytes::Bytes;

use crate::error::{Error, Result, ensure, error, fail};
use crate::io::Opened;

/// The tags that lead from a model to its graph, to an initializer of that, and to its raw elements.
const PATH: [u64; 3] = [7, 5, 9];
/// The tag of a tensor's `span`, which stands in for those elements: their offset in the file, and their size.
const SPAN: u64 = 1 << 20;
/// A message of fewer bytes stays as it is.
const LARGE: u64 = 16 << 10;

pub fn read(file: &Opened) -> Result<Bytes> {
    let mut copier = Copier { reader: BufReader::new(file.reader()), position: 0, copy: Vec::new() };
    copier.fields(file.bytes(), &PATH).map(|()| copier.copy.into())
}

fn corrupt() -> Error {
    error!(Format, "the model is truncated or corrupt")
}

struct Copier<R> {
    reader: BufReader<R>,
    position: u64,
    copy: Vec<u8>,
}

impl<R: Read + Seek> Copier<R> {
    fn varint(&mut self) -> Result<u64> {
        let (mut value, mut byte) = (0, [0]);
        for shift in (0..64).step_by(7) {
            self.reader.read_exact(&mut byte).map_err(|_| corrupt())?;
            (self.position, value) = (self.position + 1, value | u64::from(byte[0] & 127) << shift);
            if byte[0] < 128 {
                return Ok(value);
            }
        }
        Err(corrupt())
    }

    /// The next `count` bytes of the copy.
    fn room(&mut self, count: usize) -> Result<std::ops::Range<usize>> {
        let start = self.copy.len();
        ensure!(self.copy.try_reserve(count).is_ok(), Memory, "cannot allocate {count} bytes: out of memory");
        self.copy.resize(start + count, 0);
        Ok(start..start + count)
    }

    /// Appends a varint of at least `width` bytes, and gives their places.
    fn put(&mut self, value: u64, width: u32) -> Result<std::ops::Range<usize>> {
        let places = self.room((u64::BITS - value.leading_zeros()).div_ceil(7).max(width) as usize)?;
        spell(value, &mut self.copy[places.clone()]);
        Ok(places)
    }

    /// Copies a message that reaches to `end`.
    fn fields(&mut self, end: u64, path: &[u64]) -> Result<()> {
        while self.position < end {
            let key = self.varint()?;
            let (number, len) = match key & 7 {
                0 => (Some(self.varint()?), 0),
                1 => (None, 8),
                2 => self.varint().map(|len| (Some(len), len))?,
                5 => (None, 4),
                kind => fail!(Format, "the model is corrupt: there is no kind of field {kind}"),
            };
            let stop = self.position.checked_add(len).filter(|&stop| stop <= end).ok_or_else(corrupt)?;
            if key >> 3 != path[0] || len < LARGE {
                [key].into_iter().chain(number).try_for_each(|value| self.put(value, 1).map(drop))?;
                let places = self.room(len as usize)?;
                self.reader.read_exact(&mut self.copy[places])?;
            } else if path.len() == 1 {
                [SPAN << 3, self.position, SPAN << 3, len]
                    .into_iter()
                    .try_for_each(|word| self.put(word, 1).map(drop))?;
                self.reader.seek_relative(len as i64)?;
            } else {
                let places = self.put(key, 1).and_then(|_| self.put(0, 5))?;
                self.fields(stop, &path[1..])?;
                spell((self.copy.len() - places.end) as u64, &mut self.copy[places]);
            }
            self.position = stop;
        }
        Ok(())
    }
}

/// Writes `value` as a varint that fills `bytes`.
fn spell(value: u64, bytes: &mut [u8]) {
    let last = bytes.len() - 1;
    for (place, byte) in bytes.iter_mut().enumerate() {
        *byte = (value >> (7 * place)) as u8 & 127 | if place < last { 128 } else { 0 };
    }
}
