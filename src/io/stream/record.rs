//! Records: a mode, a count, a type and the elements. Numbers are big-endian, and a text has a 16-bit length.

use std::io::Write;

use crate::array::Array;
use crate::buffer::{Block, Buffer, Fill, byte_size};
use crate::dtype::DType;
use crate::error::{Result, ensure, error, fail};
use crate::io::elements::{in_pieces, swap_bytes};
use crate::io::input::Input;
use crate::layout::{Layout, Order};

/// Java's `AllocationMode`, which has come to stand for the version of a record.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    /// From 1.0.0-beta4: each array has its own dtype.
    MixedDataTypes,
    /// From mid-2018 to 1.0.0-beta3: 64-bit counts and shapes.
    LongShape,
    /// Older: 32-bit counts and shapes.
    JavaCpp,
    /// Laid out as [`Mode::JavaCpp`].
    Heap,
    /// Laid out as [`Mode::JavaCpp`].
    Direct,
}

impl Mode {
    const ALL: [Self; 5] = [Self::MixedDataTypes, Self::LongShape, Self::JavaCpp, Self::Heap, Self::Direct];

    /// The mode that Java calls `name`.
    pub fn named(name: &str) -> Result<Self> {
        let known = Self::ALL.into_iter().find(|mode| mode.name() == name);
        known.ok_or_else(|| error!(Argument, "the mode \"{name:.40}\" is none of {:?}", Self::ALL.map(Self::name)))
    }

    pub(super) fn name(self) -> &'static str {
        match self {
            Self::MixedDataTypes => "MIXED_DATA_TYPES",
            Self::LongShape => "LONG_SHAPE",
            Self::JavaCpp => "JAVACPP",
            Self::Heap => "HEAP",
            Self::Direct => "DIRECT",
        }
    }

    /// How a stream can start. It has no magic but its mode.
    pub(in crate::io) fn signatures() -> [Vec<u8>; 5] {
        Self::ALL.map(|mode| text(mode.name()))
    }

    /// Whether counts and shapes have 64 bits.
    pub(super) fn is_long(self) -> bool {
        matches!(self, Self::MixedDataTypes | Self::LongShape)
    }
}

/// Java's `DataType`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Content {
    Elements(DType),
    Compressed,
}

/// Java's names, in the order of its ordinals.
const CONTENTS: [(&str, Content); 15] = [
    ("DOUBLE", Content::Elements(DType::F64)),
    ("FLOAT", Content::Elements(DType::F32)),
    ("HALF", Content::Elements(DType::F16)),
    ("LONG", Content::Elements(DType::I64)),
    ("INT", Content::Elements(DType::I32)),
    ("SHORT", Content::Elements(DType::I16)),
    ("UBYTE", Content::Elements(DType::U8)),
    ("BYTE", Content::Elements(DType::I8)),
    ("BOOL", Content::Elements(DType::Bool)),
    ("UTF8", Content::Elements(DType::Utf8)),
    ("COMPRESSED", Content::Compressed),
    ("BFLOAT16", Content::Elements(DType::BF16)),
    ("UINT16", Content::Elements(DType::U16)),
    ("UINT32", Content::Elements(DType::U32)),
    ("UINT64", Content::Elements(DType::U64)),
];

impl Content {
    pub fn with_ordinal(ordinal: i32) -> Option<Self> {
        Some(CONTENTS.get(usize::try_from(ordinal).ok()?)?.1)
    }

    pub fn ordinal(self) -> Result<usize> {
        let known = CONTENTS.iter().position(|&(_, content)| content == self);
        known.ok_or_else(|| error!(DType, "ND4J has no such type as {self:?}"))
    }

    pub fn name(self) -> Result<&'static str> {
        Ok(CONTENTS[self.ordinal()?].0)
    }
}

/// All of a record but its elements.
pub struct Head {
    pub mode: Mode,
    pub count: usize,
    pub content: Content,
}

impl Head {
    pub fn read(input: &mut Input<'_>) -> Result<Self> {
        let mode = Mode::named(&read_text(input, "the mode")?).map_err(|error| error!(Format, "{error}"))?;
        let count = match mode.is_long() {
            true => read_size(input, "the count")?,
            false => size(i32::from_be_bytes(input.bytes("the count")?).into(), "the count")?,
        };
        let name = read_text(input, "the type")?;
        match CONTENTS.iter().find(|&&(known, _)| known == name) {
            Some(&(_, content)) => Ok(Self { mode, count, content }),
            None => fail!(Format, "the type \"{name:.40}\" is unknown"),
        }
    }

    pub fn encode(&self) -> Result<Vec<u8>> {
        let (mode, count) = (self.mode.name(), self.count);
        let count = match i32::try_from(count) {
            _ if self.mode.is_long() => (count as i64).to_be_bytes().to_vec(),
            Ok(count) => count.to_be_bytes().to_vec(),
            Err(_) => fail!(Shape, "the count {count} does not fit the 32 bits of a {mode} record"),
        };
        Ok([text(mode), count, text(self.content.name()?)].concat())
    }
}

pub fn text(text: &str) -> Vec<u8> {
    [&(text.len() as u16).to_be_bytes(), text.as_bytes()].concat()
}

pub fn read_text(input: &mut Input<'_>, what: &str) -> Result<String> {
    let length = u16::from_be_bytes(input.bytes(what)?);
    Ok(String::from_utf8_lossy(input.block(length.into(), what)?.as_mut_slice()).into_owned())
}

pub fn read_size(input: &mut Input<'_>, what: &str) -> Result<usize> {
    size(i64::from_be_bytes(input.bytes(what)?), what)
}

fn size(value: i64, what: &str) -> Result<usize> {
    usize::try_from(value).map_err(|_| error!(Format, "{what} is negative: {value}"))
}

/// The order of the bytes of an element.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Endian {
    /// As Java writes numbers.
    Big,
    /// As in the memory of the machines that ND4J runs on, which compressed records hold.
    Little,
}

impl Endian {
    /// Converts between this order and the machine's.
    fn convert(self, bytes: &mut [u8], dtype: DType) -> Result<()> {
        if (self == Self::Big) == cfg!(target_endian = "big") { Ok(()) } else { swap_bytes(bytes, dtype.width()) }
    }
}

/// The next `count` elements, as a vector.
pub fn read_elements(input: &mut Input<'_>, dtype: DType, count: usize, endian: Endian) -> Result<Array> {
    ensure!(dtype != DType::Utf8, Unsupported, "it holds compressed strings; decompress them in Java");
    let mut block = input.block(byte_size(count, dtype)?, "the payload")?;
    endian.convert(block.as_mut_slice(), dtype)?;
    Array::new(&Buffer::new(block, dtype), dtype, Layout::dense(&[count], Order::C)?)
}

/// Writes the elements of `array` in row-major order.
pub fn write_elements(array: &Array, endian: Endian, output: &mut (dyn Write + Send)) -> Result<()> {
    let dtype = array.dtype();
    in_pieces(array, &mut |piece| {
        let mut block = Block::allocate(piece.len(), Fill::Any)?;
        let bytes = block.as_mut_slice();
        bytes.copy_from_slice(piece);
        endian.convert(bytes, dtype)?;
        if dtype == DType::Bool {
            bytes.iter_mut().for_each(|byte| *byte = u8::from(*byte != 0));
        }
        Ok(output.write_all(bytes)?)
    })
}

/// Writes a whole record of the elements of `array` in row-major order.
pub fn write(array: &Array, mode: Mode, output: &mut (dyn Write + Send)) -> Result<()> {
    output.write_all(&Head { mode, count: array.len(), content: Content::Elements(array.dtype()) }.encode()?)?;
    write_elements(array, Endian::Big, output)
}
