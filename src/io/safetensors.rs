//! Hugging Face's `.safetensors`: the size of a JSON header, that header, and the elements of each array.

use std::collections::HashMap;

use serde_json::Value;

use super::opened::Opened;
use crate::array::Array;
use crate::dtype::DType;
use crate::error::{Result, ensure, error, fail};
use crate::layout::{Dims, Layout, Order};

/// The format's own limit.
const MAX_HEADER_BYTES: u64 = 100_000_000;

const DTYPES: [(&str, DType); 14] = [
    ("BOOL", DType::Bool),
    ("U8", DType::U8),
    ("I8", DType::I8),
    ("U16", DType::U16),
    ("I16", DType::I16),
    ("U32", DType::U32),
    ("I32", DType::I32),
    ("U64", DType::U64),
    ("I64", DType::I64),
    ("F16", DType::F16),
    ("BF16", DType::BF16),
    ("F32", DType::F32),
    ("F64", DType::F64),
    ("C64", DType::C64),
];

/// Whether a file that starts with `lead` is one.
pub fn is_recognised(lead: &[u8]) -> bool {
    matches!(lead, [_, _, _, _, 0, 0, 0, 0, b'{', ..])
}

/// What the header says.
pub struct Header {
    /// Where the elements start.
    start: usize,
    arrays: Vec<(String, Value)>,
    by_name: HashMap<String, usize>,
}

impl Header {
    pub fn read(file: &Opened) -> Result<Self> {
        let input = &mut file.input();
        let bytes = u64::from_le_bytes(input.bytes("the size of the header")?);
        ensure!(
            bytes <= MAX_HEADER_BYTES,
            Format,
            "a header of {bytes} bytes is above the limit of {MAX_HEADER_BYTES}"
        );
        let Value::Object(entries) = input.json(bytes as usize, "the header")? else {
            fail!(Format, "the header is no JSON object");
        };
        let arrays: Vec<_> = entries.into_iter().filter(|(name, _)| name != "__metadata__").collect();
        let by_name = arrays.iter().enumerate().map(|(index, (name, _))| (name.clone(), index)).collect();
        Ok(Self { start: input.position(), arrays, by_name })
    }

    pub fn names(&self) -> Vec<String> {
        self.arrays.iter().map(|(name, _)| name.clone()).collect()
    }

    pub fn find(&self, name: &str) -> Option<usize> {
        self.by_name.get(name).copied()
    }

    /// Array number `index`, over a mapping of its own, so that no write reaches another array.
    pub fn map(&self, index: usize, file: &Opened) -> Result<Array> {
        let entry = &self.arrays[index].1;
        let list = |key: &str| {
            let sizes =
                entry[key].as_array().and_then(|list| list.iter().map(|size| Some(size.as_u64()? as usize)).collect());
            sizes.ok_or_else(|| error!(Format, "its {key} is no list of whole numbers"))
        };
        let (shape, span): (Dims, Dims) = (list("shape")?, list("data_offsets")?);
        let Some(&(_, dtype)) = DTYPES.iter().find(|(name, _)| entry["dtype"] == *name) else {
            fail!(Unsupported, "dtype {} is not supported", entry["dtype"]);
        };
        let layout = Layout::dense(&shape, Order::C)?;
        let bytes = layout.len() * dtype.width();
        let fits = span.len() == 2 && span[1].checked_sub(span[0]) == Some(bytes);
        ensure!(fits, Format, "the offsets {span:?} do not hold the {bytes} bytes of {dtype} {shape:?}");
        file.array(self.start.saturating_add(span[0]), dtype, layout)
    }
}
