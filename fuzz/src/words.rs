//! The shapeInfo decoder.

use nativeops::array::Array;
use nativeops::buffer::{Buffer, Fill};
use nativeops::layout::{Axes, Order, shape_info as codec};
use nativeops::{DType, Result};

use crate::exercise;
use crate::source::Source;

/// Words, a byte offset and axes. The decoders agree, and an array that is accepted lies inside its buffer.
pub fn shape_info(data: &[u8]) -> Result<()> {
    let mut source = Source(data);
    let words = source.list(80, Source::int);
    _ = codec::decode_stored(&words);
    let decoded = codec::decode(&words);
    // The quick decoder is given only as many words as the first one announces.
    let is_whole = words.first().is_some_and(|&rank| codec::word_count(rank).is_ok_and(|count| count == words.len()));
    if let Some(flat) = codec::decode_flat(&words).filter(|_| is_whole) {
        let (dtype, layout) = decoded.as_ref().expect("a flat array is an array");
        assert!(flat == (*dtype, layout.len()) && layout.is_dense(Order::C));
    }
    let (dtype, layout) = decoded?;
    let (again, same) = codec::decode(&codec::encode(dtype, &layout)).expect("our own words decode");
    assert!(again == dtype && same.same_shape(&layout) && (layout.is_empty() || same.same_addresses(&layout)));

    let buffer = Buffer::allocate(1024, DType::U8, Fill::Zeros)?.at(source.int() as usize);
    let array = Array::new(&buffer, dtype, layout)?;
    exercise(&array)?;
    let axes = Axes::parse(&source.list(4, Source::int), array.rank())?;
    exercise(&array.slice_along(axes, source.int() as usize)?)
}
