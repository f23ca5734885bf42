//! Writing an array.

use std::io::Write;

use super::{Header, Item, strings};
use crate::array::Array;
use crate::dtype::DType;
use crate::error::Result;
use crate::io::elements::in_pieces;
use crate::layout::Order;

/// An array that NumPy is known to have a type for, ready to be written.
pub struct Encoder<'a> {
    array: &'a Array,
    pub(super) header: Header,
    pub(super) header_bytes: Vec<u8>,
}

impl<'a> Encoder<'a> {
    /// Chooses the type and order in which `array` is saved.
    pub fn new(array: &'a Array) -> Result<Self> {
        let item = match array.dtype() {
            DType::Utf8 => array.read_strings(|all| Ok(strings::item_for(all)))?,
            dtype => Item::Number(dtype),
        };
        let header = Header::for_array(item, array.layout())?;
        Ok(Self { array, header_bytes: header.encode()?, header })
    }

    /// The size of the file.
    pub fn bytes(&self) -> usize {
        self.header_bytes.len() + self.header.payload_bytes()
    }

    /// Writes the file.
    pub fn write(&self, output: &mut (dyn Write + Send)) -> Result<()> {
        output.write_all(&self.header_bytes)?;
        let row_major = match self.header.layout().order() {
            Order::C => self.array.clone(),
            Order::F => self.array.transposed(),
        };
        match self.header.item() {
            Item::Number(_) => in_pieces(&row_major, &mut |piece| Ok(output.write_all(piece)?)),
            text => row_major.read_strings(|all| strings::encode(all, text, output)),
        }
    }
}
