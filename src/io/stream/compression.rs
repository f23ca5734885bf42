//! Compressed records. In place of elements they have the algorithm, the sizes after and before compression, the
//! number of elements, from 1.0.0-beta4 the ordinal of the dtype, and the payload.

use std::io::{Seek, SeekFrom, Write};

use flate2::read::GzDecoder;
use flate2::write::GzEncoder;

use super::Shape;
use super::record::{self, Content, Endian, Head, Mode};
use crate::array::Array;
use crate::buffer::{byte_size, filled};
use crate::dtype::DType;
use crate::error::{Result, ensure, error, fail};
use crate::io::input::{DEFLATE_RATIO, Input};
use crate::iter;
use crate::kernels::narrow::{self, Narrow};
use crate::kernels::threshold;
use crate::layout::Order;

/// One of ND4J's compressors.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Compression {
    name: &'static str,
    algorithm: Algorithm,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Algorithm {
    /// A whole record, gzipped.
    Gzip,
    /// The elements as they lie in memory.
    Noop,
    /// The elements, converted.
    Narrow(Narrow),
    /// A [`threshold`] code.
    Threshold(f32),
}

impl Compression {
    /// The compressor that Java calls `name`. Only THRESHOLD uses `threshold`, and only when it writes.
    pub fn named(name: &str, threshold: f32) -> Result<Self> {
        let plain = |dtype| Algorithm::Narrow(Narrow::Plain(dtype));
        let all = [
            ("GZIP", Algorithm::Gzip),
            ("NOOP", Algorithm::Noop),
            ("FLOAT16", plain(DType::F16)),
            ("FLOAT8", Algorithm::Narrow(Narrow::Float8)),
            ("INT16", plain(DType::I16)),
            ("INT8", plain(DType::I8)),
            ("UINT8", plain(DType::U8)),
            ("THRESHOLD", Algorithm::Threshold(threshold)),
        ];
        match all.into_iter().find(|&(known, _)| known == name) {
            Some((name, algorithm)) => Ok(Self { name, algorithm }),
            None => fail!(Unsupported, "the compression \"{name:.40}\" is none of {:?}", all.map(|(name, _)| name)),
        }
    }

    /// Fails unless this compressor takes `dtype`.
    fn ensure_takes(self, dtype: DType) -> Result<()> {
        let lossless = matches!(self.algorithm, Algorithm::Gzip | Algorithm::Noop);
        ensure!(lossless || dtype.is_float(), DType, "{} compresses floats, not {dtype}", self.name);
        Ok(())
    }

    /// Writes a compressed record of the elements of `array` in row-major order, for a stream in `mode`.
    pub(super) fn write(self, array: &Array, mode: Mode, output: &mut (impl Write + Seek + Send)) -> Result<()> {
        self.ensure_takes(array.dtype())?;
        // The front states the size of the payload, so it is written again when that is known.
        let start = output.stream_position()?;
        output.write_all(&self.front(array, mode, 0)?)?;
        let payload = output.stream_position()?;
        self.write_payload(array, mode, output)?;
        let bytes = output.stream_position()? - payload;
        output.seek(SeekFrom::Start(start))?;
        Ok(output.write_all(&self.front(array, mode, bytes as usize)?)?)
    }

    /// All that comes before a payload of `bytes` bytes.
    fn front(self, array: &Array, mode: Mode, bytes: usize) -> Result<Vec<u8>> {
        let typed = mode == Mode::MixedDataTypes;
        let head = Head { mode: if typed { mode } else { Mode::JavaCpp }, count: bytes, content: Content::Compressed };
        let mut front = [head.encode()?, record::text(self.name)].concat();
        for size in [bytes, array.len() * array.dtype().width(), array.len()] {
            front.extend((size as i64).to_be_bytes());
        }
        if typed {
            front.extend((Content::Elements(array.dtype()).ordinal()? as i32).to_be_bytes());
        }
        Ok(front)
    }

    fn write_payload(self, array: &Array, mode: Mode, output: &mut (dyn Write + Send)) -> Result<()> {
        let payload = match self.algorithm {
            Algorithm::Gzip => {
                let mut gzip = GzEncoder::new(output, flate2::Compression::default());
                record::write(array, mode, &mut gzip)?;
                return Ok(gzip.try_finish()?);
            }
            Algorithm::Noop => array.clone(),
            Algorithm::Narrow(to) => {
                let narrowed = Array::unfilled(to.storage(), array.shape())?;
                narrow::convert(array, Narrow::Plain(array.dtype()), &narrowed, to).map(|()| narrowed)?
            }
            Algorithm::Threshold(threshold) => threshold_code(array, threshold)?,
        };
        record::write_elements(&payload, Endian::Little, output)
    }
}

fn threshold_code(array: &Array, level: f32) -> Result<Array> {
    ensure!(level > 0.0 && level.is_finite(), Argument, "THRESHOLD needs a positive threshold, not {level}");
    // Encoding changes its source.
    let values = iter::temporary(array, array.dtype(), Order::C)?;
    let entries = threshold::count(&values, values.len(), level)?;
    let mut code = filled(0, threshold::HEADER_WORDS + entries)?;
    code[..threshold::HEADER_WORDS].copy_from_slice(&threshold::header(entries, values.len(), level)?);
    threshold::encode(&values, &mut code)?;
    Array::from_slice(&code, &[code.len()])
}

/// The elements of the compressed record in `mode` whose head has been read, as a vector.
pub(super) fn read(input: &mut Input<'_>, mode: Mode, shape: &Shape) -> Result<Array> {
    let compression = Compression::named(&record::read_text(input, "the algorithm")?, 0.0)?;
    let bytes = record::read_size(input, "the compressed size")?;
    let original_bytes = record::read_size(input, "the original size")?;
    let count = record::read_size(input, "the element count")?;
    let dtype = read_dtype(input, mode, shape, original_bytes, count)?;
    let agree = byte_size(count, dtype)? == original_bytes;
    ensure!(agree, Format, "{count} {dtype} elements do not make the original size of {original_bytes} bytes");
    shape.ensure_within(count)?;
    compression.ensure_takes(dtype)?;
    let ensure_payload = |wanted: usize| {
        ensure!(bytes == wanted, Format, "the {} payload has {bytes} bytes instead of {wanted}", compression.name);
        Ok(())
    };
    match compression.algorithm {
        Algorithm::Gzip => read_gzip(input, bytes, count),
        // ND4J states 0 for the size of this payload.
        Algorithm::Noop => record::read_elements(input, dtype, count, Endian::Little),
        Algorithm::Narrow(from) => {
            ensure_payload(byte_size(count, from.storage())?)?;
            let stored = record::read_elements(input, from.storage(), count, Endian::Little)?;
            let values = Array::unfilled(dtype, &[count])?;
            narrow::convert(&stored, from, &values, Narrow::Plain(dtype)).map(|()| values)
        }
        Algorithm::Threshold(_) => {
            ensure_payload(bytes.next_multiple_of(4))?;
            iter::read(&record::read_elements(input, DType::I32, bytes / 4, Endian::Little)?, |code: &[i32]| {
                // Nothing in a sparse code backs the count, so at least all that state it must agree.
                let agree = code.get(1).is_some_and(|&len| usize::try_from(len) == Ok(count));
                ensure!(agree, Format, "the threshold code is not one of {count} elements");
                let values = Array::zeros(dtype, &[count], Order::C)?;
                threshold::decode(code, &values).map(|()| values)
            })
        }
    }
}

/// The dtype before compression. An older record does not state it, but arrays were floating then.
fn read_dtype(input: &mut Input<'_>, mode: Mode, shape: &Shape, bytes: usize, count: usize) -> Result<DType> {
    if mode == Mode::MixedDataTypes {
        let ordinal = i32::from_be_bytes(input.bytes("the original type")?);
        return match Content::with_ordinal(ordinal) {
            Some(Content::Elements(dtype)) => Ok(dtype),
            _ => fail!(Format, "the original type has the unknown ordinal {ordinal}"),
        };
    }
    let mut candidates = shape.dtype.into_iter().chain([DType::F32, DType::F64, DType::F16]);
    let fitting = candidates.find(|dtype| count.checked_mul(dtype.width()) == Some(bytes));
    fitting.ok_or_else(|| error!(Format, "no floating type has {count} elements in {bytes} bytes"))
}

fn read_gzip(input: &mut Input<'_>, bytes: usize, count: usize) -> Result<Array> {
    let mut payload = input.block(bytes, "the payload")?;
    let limit = (bytes as u64).saturating_mul(DEFLATE_RATIO);
    let mut inflated = Input::new(GzDecoder::new(&*payload.as_mut_slice()), limit);
    match Head::read(&mut inflated)? {
        Head { content: Content::Elements(dtype), count: inner, .. } if inner == count => {
            let values = record::read_elements(&mut inflated, dtype, count, Endian::Big)?;
            inflated.verify().map(|()| values)
        }
        _ => fail!(Format, "the GZIP payload is not a record of {count} elements"),
    }
}
