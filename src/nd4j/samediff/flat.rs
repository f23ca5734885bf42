//! The tables of a FlatBuffer that may be corrupt, and ND4J's arrays among them. Fields are known by their numbers.

use std::cell::Cell;

use bytemuck::Pod;
use flatbuffers::{
    FlatBufferBuilder, InvalidFlatbuffer, Verifier, VerifierOptions, WIPOffset, field_index_to_field_offset,
};

use crate::array::Array;
use crate::buffer::{Block, Buffer, Fill, reserved};
use crate::dtype::DType;
use crate::error::{Result, ensure, error};
use crate::layout::{Layout, Order, shape_info};
use crate::{io, iter};

/// Gives the first so many bytes of a buffer whose size nobody has told.
pub type Prefix<'a> = &'a dyn Fn(usize) -> &'a [u8];

/// A buffer, and how much more may be read from it: tables can share their parts, which makes few bytes seem many.
pub struct Source<'a> {
    bytes: Cell<&'a [u8]>,
    more: Option<Prefix<'a>>,
    budget: Cell<usize>,
}

impl<'a> Source<'a> {
    pub fn new(bytes: &'a [u8]) -> Self {
        Self { bytes: bytes.into(), more: None, budget: (4 * bytes.len() + (1 << 16)).into() }
    }

    /// A buffer that is trusted to hold all that it points to.
    pub fn unbounded(prefix: Prefix<'a>) -> Self {
        Self { bytes: Cell::new(&[]), more: Some(prefix), budget: usize::MAX.into() }
    }

    fn checked<T>(
        &self,
        read: impl Fn(&mut Verifier<'_, '_>) -> std::result::Result<T, InvalidFlatbuffer>,
    ) -> Result<T> {
        let options = VerifierOptions { max_apparent_size: usize::MAX, ..VerifierOptions::default() };
        loop {
            let fault = match read(&mut Verifier::new(&options, self.bytes.get())) {
                Ok(value) => return Ok(value),
                Err(fault) => fault,
            };
            let end = match fault {
                InvalidFlatbuffer::RangeOutOfBounds { ref range, .. } => range.end,
                InvalidFlatbuffer::SignedOffsetOutOfBounds { soffset, position, .. } => {
                    position.saturating_add_signed(4 - soffset as isize)
                }
                _ => 0,
            };
            let more = self.more.filter(|_| end > self.bytes.get().len());
            self.bytes
                .set(more.ok_or_else(|| {
                    error!(Format, "the graph is truncated or corrupt ({})", fault.to_string().trim())
                })?(end));
        }
    }

    fn span(&self, start: usize, len: usize) -> Result<&'a [u8]> {
        self.checked(|verifier| verifier.range_in_buffer(start, len))?;
        let left = self.budget.get().checked_sub(len);
        self.budget.set(left.ok_or_else(|| error!(Format, "the graph claims more data than it holds"))?);
        Ok(&self.bytes.get()[start..start + len])
    }

    /// Where the offset at `position` points.
    fn follow(&self, position: usize) -> Result<usize> {
        Ok(position + u32::from_le_bytes(bytemuck::pod_read_unaligned(self.span(position, 4)?)) as usize)
    }

    /// The start and the bytes of the vector that the offset at `position` points to.
    fn vector(&self, position: usize, width: usize) -> Result<(usize, &'a [u8])> {
        let start = self.follow(position)?;
        let len = self.follow(start)? - start;
        Ok((start + 4, self.span(start + 4, len * width)?))
    }

    fn text(&self, position: usize) -> Result<String> {
        Ok(String::from_utf8_lossy(self.vector(position, 1)?.1).into_owned())
    }

    pub(super) fn root(&'a self) -> Result<Table<'a>> {
        Ok(Table { source: self, position: self.follow(0)? })
    }
}

#[derive(Clone, Copy)]
pub(super) struct Table<'a> {
    source: &'a Source<'a>,
    position: usize,
}

impl<'a> Table<'a> {
    fn field(self, field: u16) -> Result<Option<usize>> {
        self.source.checked(|verifier| verifier.visit_table(self.position)?.deref(field_index_to_field_offset(field)))
    }

    pub fn number<T: Pod>(self, field: u16) -> Result<T> {
        let read = |position| Ok(bytemuck::pod_read_unaligned(self.source.span(position, size_of::<T>())?));
        self.field(field)?.map_or(Ok(T::zeroed()), read)
    }

    fn vector(self, field: u16, width: usize) -> Result<(usize, &'a [u8])> {
        self.field(field)?.map_or(Ok((0, &[])), |position| self.source.vector(position, width))
    }

    pub fn numbers<T: Pod>(self, field: u16) -> Result<Vec<T>> {
        let bytes = self.vector(field, size_of::<T>())?.1;
        let mut values = reserved(bytes.len() / size_of::<T>())?;
        values.extend(bytes.chunks_exact(size_of::<T>()).map(bytemuck::pod_read_unaligned::<T>));
        Ok(values)
    }

    pub fn text(self, field: u16) -> Result<String> {
        self.field(field)?.map_or(Ok(String::new()), |position| self.source.text(position))
    }

    pub fn table(self, field: u16) -> Result<Option<Self>> {
        self.field(field)?.map(|position| Ok(Self { position: self.source.follow(position)?, ..self })).transpose()
    }

    fn offsets(self, field: u16) -> Result<impl ExactSizeIterator<Item = usize>> {
        let (start, bytes) = self.vector(field, 4)?;
        let (count, most) = (bytes.len() / 4, 4 * crate::graph::MAX_NODES);
        ensure!(count <= most, Unsupported, "a list of {count} entries is above the limit of {most}");
        Ok((0..count).map(move |index| start + 4 * index))
    }

    pub fn tables(self, field: u16) -> Result<Vec<Self>> {
        self.offsets(field)?.map(|position| Ok(Self { position: self.source.follow(position)?, ..self })).collect()
    }

    pub fn texts(self, field: u16) -> Result<Vec<String>> {
        self.offsets(field)?.map(|position| self.source.text(position)).collect()
    }

    /// It as a `FlatArray`: a shapeInfo, bytes, a dtype and a byte order.
    pub fn array(self) -> Result<Array> {
        let (_, layout) = shape_info::decode_stored(&self.numbers(0)?).map_err(|error| error!(Format, "{error}"))?;
        let (dtype, bytes) = (DType::from_code(self.number::<i8>(2)?)?, self.vector(1, 1)?.1);
        if layout.is_empty() {
            return Ok(Array::outline(dtype, layout));
        }
        ensure!(layout.len() <= bytes.len(), Format, "{} bytes cannot hold shape {:?}", bytes.len(), layout.shape());
        let mut block = Block::allocate(bytes.len() / dtype.width() * dtype.width(), Fill::Any)?;
        let len = block.bytes();
        block.as_mut_slice().copy_from_slice(&bytes[..len]);
        if self.number::<u8>(3)? == BIG_ENDIAN {
            io::swap_bytes(block.as_mut_slice(), dtype.width())?;
        }
        Array::new(&Buffer::new(block, dtype), dtype, layout).map_err(|error| error!(Format, "{error}"))
    }
}

const BIG_ENDIAN: u8 = 1;

/// A `FlatResult` with these arrays, each with its id and name.
pub fn result(id: i64, variables: &[([i32; 2], &str, Array)]) -> Result<Vec<u8>> {
    let size = |(_, name, array): &(_, &str, Array)| 1024 + name.len() + array.len() * array.dtype().width();
    let bytes = variables.iter().map(size).fold(1024, usize::saturating_add);
    ensure!(bytes < 1 << 31, Unsupported, "the results take {bytes} bytes, but a FlatBuffer holds 2 GiB");
    let mut builder = FlatBufferBuilder::from_vec(crate::buffer::filled(0, bytes)?);
    let (slot, mut written) = (field_index_to_field_offset, Vec::new());
    for (pair, name, array) in variables {
        let dense = if array.is_empty() { array.layout().clone() } else { Layout::dense(array.shape(), Order::C)? };
        let (shape, name) =
            (builder.create_vector(&shape_info::encode(array.dtype(), &dense)), builder.create_string(name));
        let elements = match array.is_empty() {
            true => builder.create_vector::<u8>(&[]),
            false => iter::read_bytes(array, |bytes| Ok(builder.create_vector(bytes)))?,
        };
        let (code, start) = (array.dtype().code() as i8, builder.start_table());
        builder.push_slot_always(slot(0), shape);
        builder.push_slot_always(slot(1), elements);
        builder.push_slot_always(slot(2), code);
        let (array, start) = (builder.end_table(start), builder.start_table());
        (0..).zip(pair).for_each(|(field, &part)| builder.push_slot_always(slot(field), part));
        let (pair, start) = (builder.end_table(start), builder.start_table());
        builder.push_slot_always(slot(0), pair);
        builder.push_slot_always(slot(1), name);
        builder.push_slot_always(slot(2), code);
        builder.push_slot_always(slot(4), array);
        written.push(builder.end_table(start));
    }
    let variables = builder.create_vector::<WIPOffset<_>>(&written);
    let start = builder.start_table();
    builder.push_slot_always(slot(0), id);
    builder.push_slot_always(slot(1), variables);
    let root = builder.end_table(start);
    builder.finish_minimal(root);
    let (mut bytes, start) = builder.collapse();
    bytes.drain(..start);
    Ok(bytes)
}
