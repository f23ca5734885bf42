//! Everything that is specific to the operating system.

use std::ffi::OsStr;
use std::fs::{self, File};
use std::os::fd::AsRawFd;
use std::os::unix::ffi::OsStrExt;
use std::path::Path;
use std::ptr;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use crate::error::Result;

/// The path that a C caller spelt with these bytes.
pub fn path_from_bytes(bytes: &[u8]) -> &Path {
    Path::new(OsStr::from_bytes(bytes))
}

/// The most memory that this process could ever be given: RAM and swap, or its container's limit.
///
/// A system that overcommits grants more, and then kills the process when the pages are touched.
pub fn memory_limit() -> usize {
    static LIMIT: AtomicUsize = AtomicUsize::new(0);
    if LIMIT.load(Relaxed) == 0 {
        LIMIT.store(read_memory_limit().unwrap_or(isize::MAX as usize), Relaxed);
    }
    LIMIT.load(Relaxed)
}

fn read_memory_limit() -> Option<usize> {
    let info = fs::read_to_string("/proc/meminfo").ok()?;
    let field = |name: &str| {
        let line = info.lines().find_map(|line| line.strip_prefix(name))?;
        Some(line.split_whitespace().next()?.parse::<usize>().ok()? * 1024)
    };
    let container = ["/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes"]
        .iter()
        .find_map(|path| fs::read_to_string(path).ok()?.trim().parse::<usize>().ok());
    Some(field("MemTotal:")?.min(container.unwrap_or(usize::MAX)) + field("SwapTotal:").unwrap_or(0))
}

/// Asks for huge pages behind a large block, which makes its first touch several times cheaper.
pub fn advise_huge_pages(address: *mut u8, bytes: usize) {
    #[cfg(target_os = "linux")]
    {
        const PAGE: usize = 4096;
        let skip = address.align_offset(PAGE).min(bytes);
        // SAFETY: the advice changes no content, and the kernel checks the range. A refusal costs only speed.
        unsafe { libc::madvise(address.wrapping_add(skip).cast(), (bytes - skip) / PAGE * PAGE, libc::MADV_HUGEPAGE) };
    }
}

/// Has the C library give its free pages back to the system, where it does not do so by itself.
pub fn trim_heap() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    // SAFETY: it touches no block that is in use.
    unsafe {
        libc::malloc_trim(0);
    }
}

/// Has `handler` run in the child after every `fork`.
pub fn after_fork(handler: extern "C" fn()) {
    // SAFETY: the handler is code of this library, which is linked so that it is never unloaded.
    unsafe { libc::pthread_atfork(None, None, Some(handler)) };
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
pub struct Mapping {
    address: *mut u8,
    bytes: usize,
}

// SAFETY: a mapping belongs to the process, not to a thread, and this type only hands out its address.
unsafe impl Send for Mapping {}
// SAFETY: as above.
unsafe impl Sync for Mapping {}

impl Mapping {
    /// Maps the first `bytes` bytes of `file`, which must be at least that long.
    pub fn new(file: &File, bytes: usize, sharing: Sharing) -> Result<Self> {
        let length = file.metadata()?.len();
        crate::error::ensure!(bytes as u64 <= length, Io, "cannot map {bytes} bytes of a file of {length}");
        let flags = match sharing {
            Sharing::Shared => libc::MAP_SHARED,
            Sharing::Private => libc::MAP_PRIVATE | libc::MAP_NORESERVE,
        };
        let access = libc::PROT_READ | libc::PROT_WRITE;
        // SAFETY: the system chooses the address, so no existing memory is replaced.
        let address = unsafe { libc::mmap(ptr::null_mut(), bytes, access, flags, file.as_raw_fd(), 0) };
        if address == libc::MAP_FAILED {
            return Err(std::io::Error::last_os_error().into());
        }
        Ok(Self { address: address.cast(), bytes })
    }

    /// The first mapped byte.
    pub fn address(&self) -> *mut u8 {
        self.address
    }

    /// How many bytes are mapped.
    pub fn bytes(&self) -> usize {
        self.bytes
    }
}

impl Drop for Mapping {
    fn drop(&mut self) {
        // SAFETY: exactly the range that `new` mapped.
        unsafe { libc::munmap(self.address.cast(), self.bytes) };
    }
}

/// The number by which C code knows an open file.
pub fn descriptor(file: &File) -> i64 {
    file.as_raw_fd().into()
}

/// Fills `buffer` from `offset` on, without moving the file's own position.
pub fn read_exact_at(file: &File, buffer: &mut [u8], offset: u64) -> std::io::Result<()> {
    std::os::unix::fs::FileExt::read_exact_at(file, buffer, offset)
}

/// Gives `file` the group, owner and permissions of `model`, as far as this process and the file system allow.
pub fn copy_access(model: &fs::Metadata, file: &File) {
    use std::os::unix::fs::{MetadataExt, fchown};
    _ = fchown(file, None, Some(model.gid()));
    _ = fchown(file, Some(model.uid()), None);
    _ = file.set_permissions(model.permissions());
}
