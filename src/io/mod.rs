//! Files: NumPy's `.npy` and `.npz`, ND4J's streams, and `.safetensors`.
//!
//! A reader trusts no size in a file: it allocates only what the rest of the file can back. A writer checks its
//! arrays first, and then replaces its target in one step.

#![forbid(unsafe_code)]

mod archive;
mod cursor;
mod elements;
mod input;
pub mod npy;
mod npz;
mod opened;
pub mod print;
mod replace;
mod safetensors;
pub mod stream;
mod zipped;

use std::path::Path;

pub use archive::Archive;
pub use elements::swap_bytes;
pub use input::Input;
pub use opened::Opened;
pub use zipped::Zipped;

use crate::array::Array;
use crate::buffer::reserved;
use crate::error::{Result, Within, error};

/// The JSON in `text`, which may nest 128 deep.
pub fn json(text: &[u8]) -> Result<serde_json::Value> {
    /// The parser allocates infallibly, and at most so many bytes for each of the text's.
    const GROWTH: usize = 64;
    reserved::<[u8; GROWTH]>(text.len())?;
    serde_json::from_slice(text).map_err(|error| error!(Format, "it is no JSON: {error}"))
}

/// Saves `array` as a `.npy` file.
pub fn save_npy(path: &Path, array: &Array) -> Result<()> {
    let save = || {
        let encoder = npy::Encoder::new(array)?;
        replace::replace(path, |output| encoder.write(output))
    };
    save().within(path.display())
}

/// Saves named arrays as a `.npz` archive, deflated if `compress`.
pub fn save_npz(path: &Path, members: &[(&str, Array)], compress: bool) -> Result<()> {
    let save = || {
        let encoder = npz::Encoder::new(members, compress)?;
        replace::replace(path, |output| encoder.write(output))
    };
    save().within(path.display())
}

/// Saves `array` as `Nd4j.write` would in `mode`.
pub fn save_stream(
    path: &Path,
    array: &Array,
    mode: stream::Mode,
    compression: Option<stream::Compression>,
) -> Result<()> {
    let save = || {
        let encoder = stream::Encoder::new(array, mode, compression)?;
        replace::replace(path, |output| encoder.write(output))
    };
    save().within(path.display())
}
