//! The record of an array of strings: an offset for each and one for the end, and then their bytes. Its count is that
//! of all these bytes. Stock writes the same count, and then nothing.

use std::io::Write;

use super::record::{Content, Head, Mode};
use crate::array::Array;
use crate::buffer::reserved;
use crate::dtype::DType;
use crate::error::{Result, Within, error};
use crate::io::input::Input;
use crate::layout::{Layout, Order};

const WORD: usize = size_of::<u64>();

/// The `count` strings in the next `bytes` bytes, as a vector.
pub fn read(input: &mut Input<'_>, bytes: usize, count: usize) -> Result<Array> {
    parse(input, bytes, count).within("the text of the strings, which stock ND4J does not write")
}

fn parse(input: &mut Input<'_>, bytes: usize, count: usize) -> Result<Array> {
    let misfit = || error!(Format, "its offsets do not cut {bytes} bytes into {count} strings");
    let mut block = input.block(bytes, "the payload")?;
    let (offsets, text) = block.as_mut_slice().split_at_checked((count + 1) * WORD).ok_or_else(misfit)?;
    let offset = |index: usize| u64::from_be_bytes(offsets.as_chunks().0[index]) as usize;
    if (offset(0), offset(count)) != (0, text.len()) {
        return Err(misfit());
    }
    let mut strings = reserved(count)?;
    for index in 0..count {
        strings.push(text.get(offset(index)..offset(index + 1)).ok_or_else(misfit)?);
    }
    Array::from_strings(&strings, Layout::dense(&[count], Order::C)?)
}

/// Writes a whole record of the strings of `array` in row-major order.
pub fn write(array: &Array, output: &mut (dyn Write + Send)) -> Result<()> {
    array.read_strings(|strings| write_all(strings, output))
}

fn write_all(strings: &[&[u8]], output: &mut dyn Write) -> Result<()> {
    let count = strings.iter().fold(WORD, |bytes, string| bytes + WORD + string.len());
    output.write_all(&Head { mode: Mode::MixedDataTypes, count, content: Content::Elements(DType::Utf8) }.encode()?)?;
    let mut offset = 0u64;
    for string in strings {
        output.write_all(&offset.to_be_bytes())?;
        offset += string.len() as u64;
    }
    output.write_all(&offset.to_be_bytes())?;
    Ok(strings.iter().try_for_each(|string| output.write_all(string))?)
}
