//! Replacing a file so that readers see all of the old content or all of the new.

use std::fs::{self, File, OpenOptions};
use std::io::{BufWriter, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::process;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::cursor::ensure_regular;
use crate::error::Result;
use crate::os;

/// Lets `write` fill a new file beside `path`, syncs that and renames it to `path`. A link is followed, and an existing
/// file's permissions are honoured and kept. After an error nothing has changed.
pub fn replace(path: &Path, write: impl FnOnce(&mut BufWriter<File>) -> Result<()>) -> Result<()> {
    let existing = match fs::metadata(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => None,
        other => Some(other?),
    };
    if let Some(existing) = &existing {
        ensure_regular(existing)?;
        // A rename asks only the directory, and would replace a read-only file.
        OpenOptions::new().write(true).open(path)?;
    }
    let target = behind_links(path);
    let (file, draft) = Draft::beside(&target)?;
    if let Some(existing) = &existing {
        os::copy_access(existing, &file);
    }
    let mut output = BufWriter::with_capacity(1 << 16, file);
    write(&mut output)?;
    output.flush()?;
    // Otherwise a power cut could leave the new name on a file without its content.
    match output.get_ref().sync_all() {
        // The file system has no such operation.
        Err(error) if matches!(error.kind(), ErrorKind::InvalidInput | ErrorKind::Unsupported) => {}
        synced => synced?,
    }
    draft.rename(&target)?;
    os::sync_directory(&target.with_file_name("."));
    Ok(())
}

/// The name that a chain of links ends in. Unlike `fs::canonicalize`, it need not exist.
fn behind_links(path: &Path) -> PathBuf {
    const MOST_LINKS: usize = 64;
    let follow = |link: &PathBuf| Some(link.parent()?.join(fs::read_link(link).ok()?));
    std::iter::successors(Some(path.to_owned()), follow).take(MOST_LINKS).last().unwrap_or_default()
}

/// The name of a temporary file, which is removed unless it gets its final name.
struct Draft(Option<PathBuf>);

impl Draft {
    fn beside(target: &Path) -> Result<(File, Self)> {
        static SERIAL: AtomicU64 = AtomicU64::new(0);
        let directory = target.parent().unwrap_or(Path::new(""));
        loop {
            let path = directory.join(format!(".nativeops-{}-{}.tmp", process::id(), SERIAL.fetch_add(1, Relaxed)));
            match File::create_new(&path) {
                Err(error) if error.kind() == ErrorKind::AlreadyExists => {}
                file => return Ok((file?, Self(Some(path)))),
            }
        }
    }

    fn rename(mut self, target: &Path) -> Result<()> {
        self.0.iter().try_for_each(|path| fs::rename(path, target))?;
        self.0 = None;
        Ok(())
    }
}

impl Drop for Draft {
    fn drop(&mut self) {
        if let Some(path) = &self.0 {
            _ = fs::remove_file(path);
        }
    }
}
