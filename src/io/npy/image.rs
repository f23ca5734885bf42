//! Whole files in memory, which is how NativeOps passes NumPy arrays.

use super::{Encoder, Header, PAYLOAD, make_native};
use crate::array::Array;
use crate::buffer::{Block, Fill};
use crate::error::Result;
use crate::io::input::Input;

/// A version 1.0 file whose payload is aligned and in this machine's byte order.
pub struct Image {
    /// What the payload holds.
    pub header: Header,
    /// The file.
    pub block: Block,
    /// Where in it the payload starts.
    pub start: usize,
}

impl Image {
    /// The file at the start of `input`.
    pub(in crate::io) fn read(input: &mut Input<'_>) -> Result<Self> {
        let header = Header::read(input)?;
        input.require(header.payload_bytes(), PAYLOAD)?;
        let header_bytes = header.encode()?;
        let start = header_bytes.len();
        let mut block = Block::allocate(start + header.payload_bytes(), Fill::Any)?;
        let (front, payload) = block.as_mut_slice().split_at_mut(start);
        front.copy_from_slice(&header_bytes);
        input.fill(payload, PAYLOAD)?;
        make_native(payload, &header)?;
        Ok(Self { header: header.into_native(), block, start })
    }

    /// The file that saving `array` would write.
    pub fn of(array: &Array) -> Result<Self> {
        let encoder = Encoder::new(array)?;
        let mut block = Block::allocate(encoder.bytes(), Fill::Any)?;
        encoder.write(&mut block.as_mut_slice())?;
        Ok(Self { start: encoder.header_bytes.len(), header: encoder.header, block })
    }
}
