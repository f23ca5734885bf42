//! Dtypes, and the arrays that a model holds or keeps in files beside it.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::path::{Component, Path, PathBuf};

use super::proto::Tensor;
use crate::array::Array;
use crate::buffer::{Buffer, byte_size};
use crate::dtype::{DType, Element};
use crate::error::{Result, Within, ensure, error, fail};
use crate::io::{Input, Opened};
use crate::iter;
use crate::layout::{self, Layout, Order};

pub fn dtype(code: impl Into<i64>) -> Result<DType> {
    use DType::*;
    Ok(match code.into() {
        code @ 1..=7 => [F32, U8, I8, U16, I16, I32, I64][code as usize - 1],
        code @ 9..=13 => [Bool, F16, F64, U32, U64][code as usize - 9],
        16 => BF16,
        8 => fail!(Unsupported, "strings are not supported"),
        14 | 15 => fail!(Unsupported, "complex numbers are not supported"),
        code @ 17..=26 => fail!(Unsupported, "dtype {code}, a float of 8 bits or a type of fewer, is not supported"),
        code => fail!(Format, "there is no dtype {code}"),
    })
}

/// Reads the tensors of one model.
pub struct Tensors {
    model: Opened,
    folder: PathBuf,
    files: HashMap<String, Opened>,
}

impl Tensors {
    pub fn new(model: Opened, folder: &Path) -> Self {
        Self { model, folder: folder.to_owned(), files: HashMap::new() }
    }

    pub fn read(&mut self, tensor: &Tensor) -> Result<Array> {
        let (dtype, layout) = (dtype(tensor.dtype)?, Layout::dense(&layout::sizes(&tensor.shape)?, Order::C)?);
        if tensor.location == 1 {
            return self.external(tensor, dtype, layout);
        }
        let bytes = byte_size(layout.len(), dtype)?;
        let held = tensor.raw.as_ref().map(|raw| raw.len() as u64).or(tensor.span.last().copied());
        let is_whole = held.is_none_or(|held| held == bytes as u64);
        ensure!(is_whole, Format, "{dtype} {:?} needs {bytes} bytes, not {}", layout.shape(), held.unwrap_or(0));
        match (&tensor.raw, dtype) {
            (Some(raw), _) => {
                let block = Input::new(&raw[..], bytes as u64).block(bytes, "its elements")?;
                Array::new(&Buffer::new(block, dtype), dtype, layout)
            }
            _ if held.is_some() => self.model.copied(tensor.span[0] as usize, dtype, layout),
            (_, DType::F32) => listed(&tensor.floats, dtype, &layout),
            (_, DType::F64) => listed(&tensor.doubles, dtype, &layout),
            (_, DType::I64) => listed(&tensor.longs, dtype, &layout),
            (_, DType::U32 | DType::U64) => listed(&tensor.unsigned, dtype, &layout),
            (_, DType::F16 | DType::BF16) => listed(&tensor.ints, DType::U16, &layout)?.reinterpreted(dtype),
            _ => listed(&tensor.ints, dtype, &layout),
        }
    }

    fn external(&mut self, tensor: &Tensor, dtype: DType, layout: Layout) -> Result<Array> {
        let entry = |key: &str| tensor.external.iter().find(|entry| entry.key == key).map(|entry| &entry.value);
        let number = |key: &str| {
            entry(key)
                .map(|text| text.parse::<usize>().map_err(|_| error!(Format, "its {key} is no whole number")))
                .transpose()
        };
        let location = entry("location").ok_or_else(|| error!(Format, "its external data has no location"))?;
        let bytes = byte_size(layout.len(), dtype)?;
        ensure!(
            number("length")?.is_none_or(|length| length == bytes),
            Format,
            "its length is not {bytes}, which its shape needs"
        );
        let file = match self.files.entry(location.clone()) {
            Entry::Occupied(file) => file.into_mut(),
            Entry::Vacant(slot) => slot.insert(beside(&self.folder, Path::new(location)).within(location)?),
        };
        let array = file.array(number("offset")?.unwrap_or(0), dtype, layout).within(location);
        // Some exporters write a file for each tensor, and a process may have only so many open.
        if self.files.len() > 16 {
            self.files.clear();
        }
        array
    }
}

/// The file at `location`, which must lie within the model's `folder`. So must what any link on the way leads to,
/// unless the folder is one of Hugging Face's cache, whose files are all links to the blobs of their repository.
fn beside(folder: &Path, location: &Path) -> Result<Opened> {
    let folder = Path::new(".").join(folder).canonicalize()?;
    let is_below = location.components().all(|part| matches!(part, Component::Normal(_) | Component::CurDir));
    let refusal = || error!(Format, "external data must lie within the model's folder");
    let file = if is_below { folder.join(location).canonicalize()? } else { return Err(refusal()) };
    let repository = folder.ancestors().find(|folder| folder.ends_with("snapshots")).and_then(Path::parent);
    let is_blob = repository.is_some_and(|repository| file.parent() == Some(&repository.join("blobs")));
    if file.starts_with(&folder) || is_blob { Opened::new(&file) } else { Err(refusal()) }
}

fn listed<T: Element>(values: &[T], dtype: DType, layout: &Layout) -> Result<Array> {
    ensure!(values.len() == layout.len(), Format, "{} values do not fill shape {:?}", values.len(), layout.shape());
    iter::cast(&Array::from_slice(values, layout.shape())?, dtype)
}
