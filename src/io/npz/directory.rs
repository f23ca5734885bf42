//! Reading an archive.

use std::collections::HashMap;
use std::io::{Read, Seek, SeekFrom};

use zip::read::{ArchiveOffset, Config};
use zip::{CompressionMethod, ZipArchive};

use super::{ENTRY_BYTES, SUFFIX, admit_members};
use crate::error::{ErrorKind, Result, ensure};
use crate::io::cursor::Cursor;
use crate::io::input::{DEFLATE_RATIO, Input};
use crate::io::npy::MAGIC;
use crate::os;

/// The members of an archive that are arrays.
pub struct Directory {
    zip: ZipArchive<Cursor>,
    file_bytes: u64,
    /// Each array's name and its index among all members.
    arrays: Vec<(String, usize)>,
    by_name: HashMap<String, usize>,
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

impl Directory {
    /// Lists the archive that starts at `start`.
    pub fn read(start: Cursor) -> Result<Self> {
        let file_bytes = start.len();
        check_claims(start.clone())?;
        // Left to search for the start, the reader could take an archive inside a cut one for the whole.
        let zip = ZipArchive::with_config(Config { archive_offset: ArchiveOffset::Known(0) }, start)?;
        let mut directory = Self { zip, file_bytes, arrays: Vec::new(), by_name: HashMap::new() };
        for (entry, name) in directory.zip.file_names().enumerate() {
            let name = name?;
            let stem = name.strip_suffix(SUFFIX);
            if directory.is_array(entry, stem.is_some()) {
                let name = stem.unwrap_or(&name);
                directory.by_name.insert(name.to_owned(), directory.arrays.len());
                directory.arrays.push((name.to_owned(), entry));
            }
        }
        Ok(directory)
    }

    /// The content decides, as in NumPy. A member that is named like an array but cannot be read counts too, so that
    /// its damage is reported and not passed over.
    fn is_array(&self, entry: usize, named_so: bool) -> bool {
        let sniff = |input: &mut Input<'_>| {
            let is_array = input.lead(MAGIC.len())? == MAGIC;
            if named_so && !is_array {
                input.verify()?;
            }
            Ok(is_array)
        };
        self.entry(entry, sniff).unwrap_or(named_so)
    }

    pub fn names(&self) -> Vec<String> {
        self.arrays.iter().map(|(name, _)| name.clone()).collect()
    }

    /// The index of the array called `name`, with or without the suffix.
    pub fn find(&self, name: &str) -> Option<usize> {
        self.by_name.get(name).or_else(|| self.by_name.get(name.strip_suffix(SUFFIX)?)).copied()
    }

    /// Calls `read` at the start of array number `index`, and checks the member's CRC.
    pub fn member<T>(&self, index: usize, read: impl FnOnce(&mut Input<'_>) -> Result<T>) -> Result<T> {
        self.entry(self.arrays[index].1, |input| match read(input) {
            Err(error) if error.kind() != ErrorKind::Format => Err(error),
            // A wrong CRC is the better explanation of malformed content.
            outcome => input.verify().and(outcome),
        })
    }

    fn entry<T>(&self, entry: usize, read: impl FnOnce(&mut Input<'_>) -> Result<T>) -> Result<T> {
        let mut zip = self.zip.clone();
        // The clones share where each member's data starts, which the first to look stores under a lock.
        let member = os::without_fork(|| zip.by_index(entry))?;
        let ratio = if member.compression() == CompressionMethod::Stored { 1 } else { DEFLATE_RATIO };
        let backed = member.compressed_size().min(self.file_bytes).saturating_mul(ratio);
        let limit = member.size().min(backed);
        read(&mut Input::new(member, limit))
    }
}
