//! Files: NumPy's `.npy` and `.npz`, and ND4J's streams.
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
pub mod print;
mod replace;
pub mod stream;

use std::path::Path;

pub use archive::Archive;
pub use input::Input;

use crate::array::Array;
use crate::error::{Result, Within};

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
