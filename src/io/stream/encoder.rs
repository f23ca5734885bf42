//! Writing a stream.

use std::io::{Seek, Write};

use super::{Compression, Mode, record, strings};
use crate::array::Array;
use crate::dtype::DType;
use crate::error::{Result, ensure};
use crate::io::elements::stored_order;
use crate::iter;
use crate::layout::{Layout, Order, shape_info};

/// An array that a stream in some mode is known to hold, ready to be written.
pub struct Encoder {
    mode: Mode,
    compression: Option<Compression>,
    shape_info: Array,
    /// The view whose row-major order is the stored order.
    elements: Array,
}

impl Encoder {
    /// Chooses the shapeInfo under which `array` is stored.
    pub fn new(array: &Array, mode: Mode, compression: Option<Compression>) -> Result<Self> {
        let dtype = array.dtype();
        ensure!(!dtype.is_complex(), DType, "the array is {dtype}, and ND4J has no such type; save it as .npy");
        ensure!(dtype != DType::Utf8 || compression.is_none(), Unsupported, "strings cannot be compressed");
        let layout = stored_layout(array.layout(), mode)?;
        let mut words = shape_info::encode(dtype, &layout);
        if mode != Mode::MixedDataTypes {
            let held = matches!(dtype, DType::F16 | DType::F32 | DType::F64) && !array.is_empty();
            let name = mode.name();
            ensure!(held, Unsupported, "{name} holds float16, float32 or float64 arrays with elements, not {array}");
            shape_info::take_extras(&mut words);
        }
        let word_type = if mode.is_long() { DType::I64 } else { DType::I32 };
        Ok(Self {
            mode,
            compression: compression.filter(|_| !array.is_empty()),
            shape_info: iter::duplicate(&Array::from_slice(&words, &[words.len()])?, word_type, Order::C)?,
            elements: if layout.order() == Order::F { array.transposed() } else { array.clone() },
        })
    }

    /// Writes the stream. Stock leaves out the data record of the empty array of rank 0, but cannot read it without
    /// one.
    pub fn write(&self, output: &mut (impl Write + Seek + Send)) -> Result<()> {
        record::write(&self.shape_info, self.mode, output)?;
        match self.compression {
            _ if self.elements.dtype() == DType::Utf8 => strings::write(&self.elements, output),
            Some(compression) => compression.write(&self.elements, self.mode, output),
            None => record::write(&self.elements, self.mode, output),
        }
    }
}

/// A dense layout in the order that `layout` lies in. The 32-bit modes have rows in place of vectors and scalars.
fn stored_layout(layout: &Layout, mode: Mode) -> Result<Layout> {
    let (len, name) = (layout.len(), mode.name());
    ensure!(mode.is_long() || i32::try_from(len).is_ok(), Shape, "{len} elements do not fit the 32 bits of {name}");
    match layout.rank() {
        _ if layout.is_nothing() => Ok(Layout::nothing()),
        0 | 1 if !mode.is_long() => Layout::dense(&[1, len], Order::C),
        _ => Layout::dense(layout.shape(), stored_order(layout)),
    }
}
