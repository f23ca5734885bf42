//! Reading a zip archive.

use std::io::{Read, Seek, SeekFrom};

use zip::read::{ArchiveOffset, Config};
use zip::{CompressionMethod, ZipArchive};

use super::cursor::Cursor;
use super::input::{DEFLATE_RATIO, Input};
use super::npz::{ENTRY_BYTES, admit_members};
use crate::error::{ErrorKind, Result, Within, ensure};
use crate::os;

/// An open archive. Any number of threads may read its members at once.
pub struct Zipped {
    zip: ZipArchive<Cursor>,
    file_bytes: u64,
}

/// Checks the number of members that each end record claims, before `zip` believes one. A classic record cannot claim
/// more than 65,535. A ZIP64 one is found through the locator that stands before the classic one.
fn check_claims(mut file: Cursor) -> Result<()> {
    /// The locator, the classic record, and the longest comment.
    const TAIL_BYTES: u64 = 20 + 22 + (1 << 16);
    let word = |bytes: &[u8], at: usize| u64::from_le_bytes(bytemuck::pod_read_unaligned(&bytes[at..at + 8]));
    let mut tail = Vec::new();
    file.seek(SeekFrom::Start(file.len().saturating_sub(TAIL_BYTES)))?;
    file.read_to_end(&mut tail)?;
    for locator in tail.windows(24).filter(|bytes| bytes.starts_with(b"PK\x06\x07") && bytes.ends_with(b"PK\x05\x06")) {
        let mut record = [0; 40];
        file.seek(SeekFrom::Start(word(locator, 8)))?;
        if file.read_exact(&mut record).is_ok() && record.starts_with(b"PK\x06\x06") {
            let (count, bytes) = (word(&record, 24).max(word(&record, 32)), file.len());
            let fits = count <= bytes / ENTRY_BYTES as u64;
            ensure!(fits, Format, "{bytes} bytes cannot hold the {count} members it claims");
            admit_members(count)?;
        }
    }
    Ok(())
}

impl Zipped {
    /// Lists the archive that starts at `start`.
    pub(super) fn open(start: Cursor) -> Result<Self> {
        let file_bytes = start.len();
        check_claims(start.clone())?;
        // Left to search for the start, the reader could take an archive inside a cut one for the whole.
        Ok(Self {
            zip: ZipArchive::with_config(Config { archive_offset: ArchiveOffset::Known(0) }, start)?,
            file_bytes,
        })
    }

    /// The name of each member.
    pub(super) fn names(&self) -> Result<Vec<String>> {
        self.zip.file_names().map(|name| Ok(name?.into())).collect()
    }

    /// [`member`](Self::member) by name, if there is one.
    pub fn named<T>(&self, name: &str, read: impl FnOnce(&mut Input<'_>) -> Result<T>) -> Result<Option<T>> {
        self.zip.index_for_name(name).map(|index| self.member(index, read).within(name)).transpose()
    }

    /// Calls `read` at the start of member number `index`, and checks its CRC.
    pub(super) fn member<T>(&self, index: usize, read: impl FnOnce(&mut Input<'_>) -> Result<T>) -> Result<T> {
        self.unchecked(index, |input| match read(input) {
            Err(error) if error.kind() != ErrorKind::Format => Err(error),
            // A wrong CRC is the better explanation of malformed content.
            outcome => input.verify().and(outcome),
        })
    }

    /// The same without the check.
    pub(super) fn unchecked<T>(&self, index: usize, read: impl FnOnce(&mut Input<'_>) -> Result<T>) -> Result<T> {
        let mut zip = self.zip.clone();
        // The clones share where each member's data starts, which the first to look stores under a lock.
        let member = os::without_fork(|| zip.by_index(index))?;
        let ratio = if member.compression() == CompressionMethod::Stored { 1 } else { DEFLATE_RATIO };
        let backed = member.compressed_size().min(self.file_bytes).saturating_mul(ratio);
        let limit = member.size().min(backed);
        read(&mut Input::new(member, limit))
    }
}
