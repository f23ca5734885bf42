//! Cutting strings at a delimiter.

use crate::array::Array;
use crate::buffer::reserved;
use crate::dtype::DType;
use crate::error::{Result, ensure};
use crate::iter::store;
use crate::layout::{Layout, Order};
use crate::ops::shape::vectors;
use crate::ops::{Operation, Outlines, declare};

declare! {
    /// The vector of all pieces of the strings between occurrences of the delimiter.
    SplitStrings "split_strings(strings, delimiter) -> coordinates?, pieces" {
        /// Puts an int64 vector first, which holds the coordinates of each piece's string and its number there.
        coordinates: bool = false,
    }
}

impl Operation for SplitStrings {
    fn shapes(&self, inputs: &[Array]) -> Result<Outlines> {
        let count = Pieces::read(inputs, |pieces| Ok(pieces.count))?;
        let coordinates = self.coordinates.then_some((DType::I64, count * (inputs[0].rank() + 1)));
        vectors(coordinates.into_iter().chain([(DType::Utf8, count)]))
    }

    fn run(&self, inputs: &[Array], outputs: &[Array]) -> Result<()> {
        if !self.coordinates {
            return outputs[0].set_strings(&Pieces::read(inputs, |pieces| pieces.values())?);
        }
        let shape = inputs[0].shape();
        let (coordinates, values) = Pieces::read(inputs, |pieces| Ok((pieces.coordinates(shape)?, pieces.values()?)))?;
        outputs[1].set_strings(&values)?;
        store(&coordinates, &outputs[0])
    }
}

struct Pieces<'a> {
    strings: &'a [&'a [u8]],
    delimiter: &'a [u8],
    count: usize,
}

impl Pieces<'_> {
    fn read<R>(inputs: &[Array], work: impl FnOnce(&Pieces<'_>) -> Result<R> + Send) -> Result<R> {
        let delimiter = inputs[1].string(0);
        inputs[0].read_strings(|strings| {
            let delimiter = &delimiter?;
            ensure!(!delimiter.is_empty(), Argument, "the delimiter is empty");
            let count = strings.iter().map(|string| split(string, delimiter).count()).sum();
            work(&Pieces { strings, delimiter, count })
        })
    }

    fn values(&self) -> Result<Array> {
        let mut pieces = reserved(self.count)?;
        pieces.extend(self.strings.iter().flat_map(|string| split(string, self.delimiter)));
        Array::from_strings(&pieces, Layout::dense(&[self.count], Order::C)?)
    }

    /// `shape` is that of the strings.
    fn coordinates(&self, shape: &[usize]) -> Result<Vec<i64>> {
        let (mut coordinates, layout) = (reserved(self.count * (shape.len() + 1))?, Layout::dense(shape, Order::C)?);
        for (position, string) in self.strings.iter().enumerate() {
            let index = |axis: usize| position / layout.strides()[axis] as usize % shape[axis];
            for number in 0..split(string, self.delimiter).count() {
                coordinates.extend((0..shape.len()).map(index).chain([number]).map(|value| value as i64));
            }
        }
        Ok(coordinates)
    }
}

/// Strings are bytes, and need not be UTF-8.
fn split<'a>(string: &'a [u8], delimiter: &[u8]) -> impl Iterator<Item = &'a [u8]> {
    let mut rest = Some(string);
    std::iter::from_fn(move || {
        let text = rest?;
        let end = text.windows(delimiter.len()).position(|window| window == delimiter);
        rest = end.map(|end| &text[end + delimiter.len()..]);
        Some(&text[..end.unwrap_or(text.len())])
    })
}
