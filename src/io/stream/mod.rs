//! What ND4J's `Nd4j.write` writes: a record with the shapeInfo, then one with the data, which may be compressed.

mod compression;
mod encoder;
mod record;
mod strings;

pub use compression::Compression;
pub use encoder::Encoder;
pub use record::Mode;
use record::{Content, Endian, Head};

use super::input::Input;
use crate::array::Array;
use crate::dtype::DType;
use crate::error::{Result, Within, ensure, error, fail};
use crate::iter;
use crate::layout::{Layout, MAX_RANK, shape_info};

/// What the first record says.
struct Shape {
    /// Streams before 1.0.0-beta4 leave the dtype to the data record.
    dtype: Option<DType>,
    layout: Layout,
    /// The place of the first element in the data record.
    offset: isize,
}

impl Shape {
    fn read(input: &mut Input<'_>) -> Result<Self> {
        let head = Head::read(input)?;
        let Content::Elements(word_type @ (DType::I32 | DType::I64)) = head.content else {
            fail!(Format, "the first record is {}, not the LONG or INT of a shapeInfo", head.content.name()?);
        };
        let most = shape_info::word_count(MAX_RANK as i64)?;
        ensure!(head.count <= most, Format, "the first record has {} words, too many for a shapeInfo", head.count);
        let mut words = iter::to_vec::<i64>(&record::read_elements(input, word_type, head.count, Endian::Big)?)?;
        let offset = if word_type == DType::I32 { shape_info::take_extras(&mut words) } else { 0 };
        let (dtype, layout) = shape_info::decode_stored(&words).map_err(|error| error!(Format, "{error}"))?;
        Ok(Self { dtype, layout, offset: offset as isize })
    }

    /// Fails unless the array's elements are distinct ones among `count` stored elements.
    fn ensure_within(&self, count: usize) -> Result<()> {
        let (layout, (before, after)) = (&self.layout, self.layout.reach());
        let inside = usize::try_from(self.offset).is_ok_and(|offset| before <= offset && offset + after <= count);
        let (shape, strides) = (layout.shape(), layout.strides());
        let fits = inside && layout.len() <= count;
        ensure!(fits, Format, "shape {shape:?} with strides {strides:?} does not fit the {count} stored elements");
        Ok(())
    }
}

/// The array at the start of `input`. Whatever follows it is ignored.
pub fn read(input: &mut Input<'_>) -> Result<Array> {
    let shape = Shape::read(input).within("the shape record")?;
    if let Some(dtype) = shape.dtype.filter(|_| shape.layout.is_nothing()) {
        // Stock writes no data record for this array.
        return Ok(Array::outline(dtype, shape.layout));
    }
    read_data(input, &shape).within("the data record")?.view(shape.layout, shape.offset)
}

/// The stored elements, as a vector.
fn read_data(input: &mut Input<'_>, shape: &Shape) -> Result<Array> {
    let head = Head::read(input)?;
    let data = match head.content {
        Content::Elements(DType::Utf8) => strings::read(input, head.count, shape.layout.len())?,
        Content::Elements(dtype) => {
            shape.ensure_within(head.count)?;
            record::read_elements(input, dtype, head.count, Endian::Big)?
        }
        Content::Compressed => compression::read(input, head.mode, shape)?,
    };
    // When the dtype was a global setting, the shapeInfo's bits were not kept in step with it.
    if let Some(stated) = shape.dtype.filter(|_| head.mode == Mode::MixedDataTypes) {
        ensure!(stated == data.dtype(), Format, "it holds {}, but the shapeInfo says {stated}", data.dtype());
    }
    Ok(data)
}
