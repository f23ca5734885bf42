//! The readers.

use std::path::Path;
use std::{env, fs, process};

use nativeops::Result;
use nativeops::io::{Archive, Input, npy as format};

use crate::{content, exercise};

fn decode(data: &[u8]) -> Result<nativeops::array::Array> {
    format::read(&mut Input::new(data, data.len() as u64))
}

/// A `.npy` file. What loads from memory loads from a file, and survives saving.
pub fn npy(data: &[u8]) -> Result<()> {
    let array = decode(data)?;
    let mut saved = Vec::new();
    format::Encoder::new(&array)?.write(&mut saved)?;
    let again = decode(&saved)?;
    assert_eq!((again.dtype(), again.shape(), content(&again)?), (array.dtype(), array.shape(), content(&array)?));
    load(data)
}

/// A `.npz` archive.
pub fn npz(data: &[u8]) -> Result<()> {
    load(&[b"PK", data.get(2..).unwrap_or_default()].concat())
}

/// An ND4J stream, which starts with the high byte of a short length.
pub fn stream(data: &[u8]) -> Result<()> {
    load(&[&[0], data.get(1..).unwrap_or_default()].concat())
}

/// A `.safetensors` archive.
pub fn safetensors(data: &[u8]) -> Result<()> {
    load(data)
}

/// What `open` makes of a file that holds `data`.
pub fn in_file<T>(data: &[u8], open: impl FnOnce(&Path) -> Result<T>) -> Result<T> {
    let path = env::temp_dir().join(format!("nativeops-fuzz-{}", process::id()));
    fs::write(&path, data).expect("the temporary folder is writable");
    let opened = open(&path);
    fs::remove_file(&path).expect("the file is ours");
    opened
}

/// Reads every array of a file in each way. One that is refused does not stop the others.
fn load(data: &[u8]) -> Result<()> {
    let archive = in_file(data, Archive::open)?;
    let read = |(index, name): (usize, &String)| {
        archive.find(name).expect("a listed name is found");
        _ = archive.image(index);
        let (loaded, mapped) = (archive.load(index)?, archive.map(index)?);
        assert_eq!(content(&loaded)?, content(&mapped)?);
        exercise(&loaded)
    };
    archive.names().iter().enumerate().map(read).fold(Ok(()), Result::and)
}
