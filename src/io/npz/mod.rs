//! NumPy's `.npz`: a zip archive of `.npy` files.

mod directory;
mod encoder;

use std::io::ErrorKind;

pub use directory::Directory;
pub use encoder::Encoder;
use zip::result::ZipError;

use crate::buffer::reserved;
use crate::error::{Error, Result, ensure, error};

/// How an archive starts: with a member, or with the end record if it has none.
pub const SIGNATURES: [&[u8]; 2] = [b"PK\x03\x04", b"PK\x05\x06"];

/// What a member's name has beyond its array's.
const SUFFIX: &str = ".npy";

/// A member's entry in the directory, without its name.
pub(super) const ENTRY_BYTES: usize = 46;

/// The most members that an archive may have.
const MAX_MEMBERS: u64 = 1 << 24;

/// Fails unless `count` members are within the limit, and there is room to list them: `zip` allocates its list
/// infallibly, and so do our names.
pub(super) fn admit_members(count: u64) -> Result<()> {
    const BYTES_TO_LIST_ONE: usize = 1024;
    ensure!(count <= MAX_MEMBERS, Unsupported, "{count} members are above the limit of {MAX_MEMBERS}");
    reserved::<[u8; BYTES_TO_LIST_ONE]>(count as usize).map(drop)
}

impl From<ZipError> for Error {
    fn from(error: ZipError) -> Self {
        let error = if let ZipError::Io(error) = error { error } else { error.into() };
        match error.kind() {
            ErrorKind::Unsupported => error!(Unsupported, "{error}; members must be stored or deflated, unencrypted"),
            ErrorKind::InvalidData | ErrorKind::InvalidInput | ErrorKind::UnexpectedEof => {
                error!(Format, "the zip archive is truncated or corrupt ({error})")
            }
            _ => error.into(),
        }
    }
}
