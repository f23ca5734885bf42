//! NumPy's `.npy`: a header that is a Python dictionary, and then the elements as they lie in memory.

mod descr;
mod dictionary;
mod encoder;
mod header;
mod image;
mod strings;

use std::fs::File;

pub use descr::Item;
pub use encoder::Encoder;
pub use header::Header;
pub use image::Image;

use super::elements::swap_bytes;
use super::input::Input;
use crate::array::Array;
use crate::buffer::Buffer;
use crate::error::Result;
use crate::os::{Mapping, Sharing};

/// How every file starts.
pub const MAGIC: &[u8] = b"\x93NUMPY";

/// The name of the elements in errors.
const PAYLOAD: &str = "the payload";

/// The array at the start of `input`. Whatever follows it is ignored.
pub fn read(input: &mut Input<'_>) -> Result<Array> {
    let header = Header::read(input)?;
    read_payload(input, header)
}

/// [`read`], but over a private mapping of `file`, which `input` reads, if the payload can be used as it lies.
pub(super) fn map(input: &mut Input<'_>, file: &File) -> Result<Array> {
    let header = Header::read(input)?;
    let (start, bytes) = (input.position(), header.payload_bytes());
    match header.item() {
        Item::Number(dtype) if !header.is_swapped() && start.is_multiple_of(dtype.alignment()) && bytes > 0 => {
            input.require(bytes, PAYLOAD)?;
            let mapping = Mapping::new(file, start + bytes, Sharing::Private)?;
            Array::new(&Buffer::new(mapping.into(), dtype).at(start), dtype, header.layout().clone())
        }
        _ => read_payload(input, header),
    }
}

fn read_payload(input: &mut Input<'_>, header: Header) -> Result<Array> {
    let mut block = input.block(header.payload_bytes(), PAYLOAD)?;
    make_native(block.as_mut_slice(), &header)?;
    match header.item() {
        Item::Number(dtype) => Array::new(&Buffer::new(block, dtype), dtype, header.layout().clone()),
        text => strings::decode(block.as_mut_slice(), text, header.layout().clone()),
    }
}

/// Puts the payload that `header` describes in this machine's byte order.
fn make_native(payload: &mut [u8], header: &Header) -> Result<()> {
    if header.is_swapped() { swap_bytes(payload, header.item().word_bytes()) } else { Ok(()) }
}
