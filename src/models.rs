//! Loads a model from a file of any dialect. The content tells the format, not the name.

#![forbid(unsafe_code)]

use std::path::Path;

use crate::error::{Result, Within, ensure, fail};
use crate::graph::Model;
use crate::io::Opened;
use crate::nd4j::{dl4j, samediff};
use crate::{onnx, os};

/// No FlatBuffer and no protocol buffer is larger.
const MAX_BYTES: u64 = 1 << 31;

/// The model in the file at `path`, with the values called `outputs` as its outputs; without any, with its own.
pub fn load(path: &Path, outputs: &[&str]) -> Result<Model> {
    let load = || {
        let file = Opened::new(path)?;
        let (lead, size) = (file.input().lead(16)?, file.bytes());
        ensure!(size > 0, Format, "the file is empty");
        if lead.starts_with(b"PK") {
            return dl4j::load(&file.zipped()?, outputs);
        }
        // A FlatBuffer starts with the offset of its root, which follows a short table of fields.
        let is_flat = matches!(lead[..], [first, 0, 0, 0, ..] if first % 4 == 0);
        if !is_flat && !onnx::is_recognised(&lead) {
            fail!(
                Format,
                "it starts with \"{}\", as no ONNX model, SameDiff graph or DL4J network does",
                lead.escape_ascii()
            );
        }
        ensure!(size <= MAX_BYTES, Unsupported, "{size} bytes are above the format's limit of {MAX_BYTES}");
        if !is_flat {
            return onnx::load(file, path.parent().unwrap_or(path), outputs);
        }
        let content = file.input().block(size as usize, "the model")?.sealed();
        samediff::Saved::read(&samediff::Source::new(content.as_ref()))?.model(outputs)
    };
    os::on_large_stack(load).and_then(|model| model).within(path.display())
}
