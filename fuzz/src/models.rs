//! The importers. A model that loads is run too.

use nativeops::array::Array;
use nativeops::graph::{Model, Port, Size};
use nativeops::layout::Order;
use nativeops::nd4j::samediff::{Saved, Source};
use nativeops::{DType, ErrorKind, Result};

use crate::content;
use crate::files::in_file;

/// An ONNX file.
pub fn onnx(data: &[u8]) -> Result<()> {
    tried(&in_file(data, |path| nativeops::models::load(path, &[]))?, data)
}

/// A SameDiff file.
pub fn samediff(data: &[u8]) -> Result<()> {
    tried(&Saved::read(&Source::new(data))?.model(&[])?, data)
}

/// The number of a network's parameters in two bytes, and its configuration. Bytes that are no text stand for digits.
pub fn dl4j(data: &[u8]) -> Result<()> {
    let (count, text) = data.split_first_chunk().unwrap_or((&[0; 2], &[]));
    let text: Vec<_> = text.iter().map(|&byte| if byte.is_ascii_graphic() { byte } else { b'0' + byte % 10 }).collect();
    let parameters = Array::zeros(DType::F32, &[u16::from_le_bytes(*count).into()], Order::C)?;
    tried(&nativeops::nd4j::dl4j::network(&text, Some(parameters))?, data)
}

/// Runs it on zeros, unless it has a loop, which need not end. Only an internal error of the run counts.
fn tried(model: &Model, data: &[u8]) -> Result<()> {
    let zeros = |port: &Port| {
        let size = |size: &Size| if let Size::Fixed(size) = *size { size } else { 6 };
        let shape: Vec<_> = port.shape.iter().flatten().map(size).collect();
        Array::zeros(port.dtype.unwrap_or(DType::F32), &shape, Order::C).ok().filter(|_| !port.is_optional)
    };
    if data.windows(4).any(|word| matches!(word, b"Loop" | b"next")) {
        return Ok(());
    }
    let outputs = model.run(&model.inputs.iter().map(zeros).collect::<Vec<_>>());
    match outputs.and_then(|outputs| outputs.iter().try_for_each(|output| content(output).map(drop))) {
        Err(error) if error.kind() == ErrorKind::Internal => Err(error),
        _ => Ok(()),
    }
}
