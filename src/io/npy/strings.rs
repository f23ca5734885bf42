//! NumPy's strings of fixed width, to and from this library's strings of any length.

use std::io::Write;

use super::Item;
use crate::array::Array;
use crate::buffer::{Fill, filled, reserved};
use crate::dtype::DType;
use crate::error::{Result, fail};
use crate::layout::Layout;

/// How much is padded and written at a time.
const BATCH_BYTES: usize = 1 << 16;

/// The string array in `payload`, which is in this machine's byte order and is used as scratch space.
pub fn decode(payload: &mut [u8], item: Item, layout: Layout) -> Result<Array> {
    if payload.is_empty() {
        return Array::allocate(DType::Utf8, layout, Fill::Zeros);
    }
    let mut strings = reserved(layout.len())?;
    for element in payload.chunks_exact_mut(item.bytes()) {
        let used = element.iter().rposition(|&byte| byte != 0).map_or(0, |last| last + 1);
        let length = match item {
            Item::Chars(_) => narrow(&mut element[..used.next_multiple_of(4)])?,
            _ => used,
        };
        strings.push(&element[..length]);
    }
    Array::from_strings(&strings, layout)
}

/// Turns UTF-32 into UTF-8, which is never longer, in place. Gives the new length.
fn narrow(text: &mut [u8]) -> Result<usize> {
    let mut length = 0;
    for index in 0..text.len() / 4 {
        let point = u32::from_ne_bytes(text.as_chunks().0[index]);
        let rest = &mut text[length..];
        length += match (char::from_u32(point), point) {
            (Some(character), _) => character.encode_utf8(rest).len(),
            // Python's stand-ins for bytes that were not UTF-8, as in file names: its "surrogateescape".
            (None, 0xDC80..=0xDCFF) => (&mut *rest).write(&[point as u8])?,
            // Any other lone surrogate gets the bytes that UTF-8 would give it: Python's "surrogatepass".
            (None, 0xD800..=0xDFFF) => {
                (&mut *rest).write(&[0xED, 0x80 | (point >> 6) as u8 & 0x3F, 0x80 | point as u8 & 0x3F])?
            }
            _ => fail!(Format, "a string holds {point:#x}, which is not a Unicode code point"),
        };
    }
    Ok(length)
}

/// The narrowest item that holds all of `strings`: text if they are all UTF-8, else bytes.
pub fn item_for(strings: &[&[u8]]) -> Item {
    let chars = strings.iter().try_fold(1, |most, string| Some(str::from_utf8(string).ok()?.chars().count().max(most)));
    chars.map_or_else(|| Item::Bytes(strings.iter().map(|string| string.len()).fold(1, usize::max)), Item::Chars)
}

/// Writes `strings` as elements of `item`, which [`item_for`] chose.
pub fn encode(strings: &[&[u8]], item: Item, output: &mut dyn Write) -> Result<()> {
    let per_batch = (BATCH_BYTES / item.bytes()).max(1);
    let mut batch = filled(0, per_batch.min(strings.len()) * item.bytes())?;
    for strings in strings.chunks(per_batch) {
        batch.fill(0);
        for (string, element) in strings.iter().zip(batch.chunks_exact_mut(item.bytes())) {
            if let Item::Chars(_) = item {
                for (character, slot) in String::from_utf8_lossy(string).chars().zip(element.as_chunks_mut().0) {
                    *slot = u32::from(character).to_ne_bytes();
                }
            } else {
                element[..string.len()].copy_from_slice(string);
            }
        }
        output.write_all(&batch[..strings.len() * item.bytes()])?;
    }
    Ok(())
}
