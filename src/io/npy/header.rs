//! All that comes before the payload: magic, version, the length of the text, and the text.

use super::MAGIC;
use super::descr::Item;
use super::dictionary::Dictionary;
use crate::error::{Result, ensure, fail};
use crate::io::elements::stored_order;
use crate::io::input::Input;
use crate::layout::{Layout, Order};

/// A header is padded to a multiple of this, which aligns the payload.
const ALIGNMENT: usize = 64;

/// The longest text that is read. NumPy's own default is 10,000 bytes.
const MAX_TEXT_BYTES: usize = 16 << 20;

/// What a payload holds. Its size is known not to overflow.
#[derive(Clone, Debug)]
pub struct Header {
    item: Item,
    swapped: bool,
    layout: Layout,
}

impl Header {
    fn new(item: Item, swapped: bool, shape: &[usize], order: Order) -> Result<Self> {
        let layout = Layout::dense(shape, order)?;
        let fits = layout.len().checked_mul(item.bytes()).is_some_and(|bytes| bytes <= isize::MAX as usize);
        ensure!(fits, Memory, "the size of shape {shape:?} overflows with elements of {} bytes", item.bytes());
        Ok(Self { item, swapped, layout })
    }

    /// The header for saving an array with `layout`. ND4J's empty array of rank 0 gets the shape `(0,)`.
    pub fn for_array(item: Item, layout: &Layout) -> Result<Self> {
        Self::new(item, false, if layout.is_nothing() { &[0] } else { layout.shape() }, stored_order(layout))
    }

    /// Reads a header, and leaves `input` at the payload.
    pub fn read(input: &mut Input<'_>) -> Result<Self> {
        let magic: [u8; MAGIC.len()] = input.bytes("the magic")?;
        ensure!(magic == MAGIC, Format, "\"{}\" is not the magic of a .npy file", magic.escape_ascii());
        let length = match input.bytes("the version")? {
            [1, 0] => usize::from(u16::from_le_bytes(input.bytes("the header's length")?)),
            [2 | 3, 0] => u32::from_le_bytes(input.bytes("the header's length")?) as usize,
            [major, minor] => fail!(Unsupported, "format version {major}.{minor} is not 1.0, 2.0 or 3.0"),
        };
        input.require(length, "the header")?;
        ensure!(length <= MAX_TEXT_BYTES, Format, "a header of {length} bytes is above the limit of {MAX_TEXT_BYTES}");
        let mut text = input.block(length, "the header")?;
        let Dictionary { descr, fortran_order, shape } = Dictionary::parse(text.as_mut_slice())?;
        let (item, swapped) = Item::parse(descr)?;
        Self::new(item, swapped, &shape, if fortran_order { Order::F } else { Order::C })
    }

    /// The header as a file has it, for a payload in this machine's byte order. Version 1.0 holds any rank.
    pub fn encode(&self) -> Result<Vec<u8>> {
        let sizes: Vec<_> = self.layout.shape().iter().map(usize::to_string).collect();
        let text = format!(
            "{{'descr': '{}', 'fortran_order': {}, 'shape': ({}{}), }}",
            self.item.descr()?,
            if self.layout.order() == Order::F { "True" } else { "False" },
            sizes.join(", "),
            if sizes.len() == 1 { "," } else { "" },
        );
        let before = MAGIC.len() + 4;
        let length = (before + text.len() + 1).next_multiple_of(ALIGNMENT) - before;
        let padded = format!("{text:0$}\n", length - 1);
        Ok([MAGIC, &[1, 0], &(length as u16).to_le_bytes(), padded.as_bytes()].concat())
    }

    /// What each element is.
    pub fn item(&self) -> Item {
        self.item
    }

    /// Whether the payload is in the other byte order than this machine's.
    pub fn is_swapped(&self) -> bool {
        self.swapped
    }

    /// The shape and order of the payload.
    pub fn layout(&self) -> &Layout {
        &self.layout
    }

    /// The size of the payload.
    pub fn payload_bytes(&self) -> usize {
        self.layout.len() * self.item.bytes()
    }

    /// This header once the payload is in this machine's byte order.
    pub(super) fn into_native(self) -> Self {
        Self { swapped: false, ..self }
    }
}
