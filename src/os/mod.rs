//! Everything that is specific to the operating system or the processor. `unix` and `windows` offer the same
//! functions; `linux` and `macos` hold what those two Unixes do differently.

#[cfg(target_os = "linux")]
mod cgroup;
mod float_mode;
mod fork;
#[cfg(target_os = "linux")]
mod linux;
#[cfg(target_os = "macos")]
mod macos;
mod stack;
#[cfg(unix)]
mod unix;
#[cfg(windows)]
mod windows;

use std::fmt;
use std::fs::File;
use std::io::Write;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

pub use float_mode::FloatMode;
pub use fork::{Unforked, without_fork};
#[cfg(target_os = "linux")]
use linux as memory;
#[cfg(target_os = "macos")]
use macos as memory;
pub use memory::{advise_huge_pages, trim_heap};
pub use stack::on_large_stack;
pub use system::{
    allocate_aligned, around_fork, copy_access, descriptor, free_aligned, path_from_bytes, read_exact_at,
    standard_output, stay_loaded, sync_directory,
};
#[cfg(unix)]
use unix as system;
#[cfg(windows)]
use {windows as memory, windows as system};

use crate::error::{Result, ensure};

/// The most memory that this process could ever be given: RAM and swap, or its container's limit.
///
/// A system that overcommits grants more, and then kills the process when the pages are touched.
pub fn memory_limit() -> usize {
    static LIMIT: AtomicUsize = AtomicUsize::new(0);
    if LIMIT.load(Relaxed) == 0 {
        LIMIT.store(memory::read_memory_limit().unwrap_or(isize::MAX as usize), Relaxed);
    }
    LIMIT.load(Relaxed)
}

/// Writes a line to standard error, in one piece. Unlike `eprintln!`, it does not panic at a closed pipe.
pub fn report(message: fmt::Arguments<'_>) {
    _ = system::standard_error().write_all(format!("nativeops: {message}\n").as_bytes());
}

/// Whether writes to a [`Mapping`] reach the file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sharing {
    /// Writes go to the file, which must be open for writing.
    Shared,
    /// Writes stay in this process.
    Private,
}

/// The start of a file, mapped for reading and writing until dropped.
#[derive(Debug)]
pub struct Mapping(memmap2::MmapRaw);

impl Mapping {
    /// Maps the first `bytes` bytes of `file`, which must be at least that long.
    pub fn new(file: &File, bytes: usize, sharing: Sharing) -> Result<Self> {
        Self::of_part(file, 0..bytes, sharing)
    }

    /// Maps these bytes of it.
    pub fn of_part(file: &File, part: std::ops::Range<usize>, sharing: Sharing) -> Result<Self> {
        let (length, bytes) = (file.metadata()?.len(), part.len());
        ensure!(bytes > 0 && part.end as u64 <= length, Io, "cannot map {bytes} bytes of a file of {length}");
        let mut options = memmap2::MmapOptions::new();
        options.offset(part.start as u64).len(bytes);
        Ok(Self(match sharing {
            Sharing::Shared => options.map_raw(file)?,
            // SAFETY: the mapping becomes a raw one at once, so no slice claims that its bytes stay the same.
            Sharing::Private => unsafe { options.no_reserve_swap().map_copy(file) }?.into(),
        }))
    }

    /// The first mapped byte.
    pub fn address(&self) -> *mut u8 {
        self.0.as_mut_ptr()
    }

    /// How many bytes are mapped.
    pub fn bytes(&self) -> usize {
        self.0.len()
    }
}
