//! Files, processes and aligned blocks on Linux and macOS.

use std::ffi::{OsStr, c_int, c_void};
use std::fs::{File, Metadata};
use std::io::Write;
use std::os::fd::AsRawFd;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::{FileExt, MetadataExt, fchown};
use std::path::Path;
use std::{io, ptr};

use crate::error::Result;

/// The path that a C caller spelt with these bytes.
pub fn path_from_bytes(bytes: &[u8]) -> Result<&Path> {
    Ok(Path::new(OsStr::from_bytes(bytes)))
}

/// Has these run at every `fork`: before it, and after it in the parent and in the child.
pub fn around_fork(before: Option<extern "C" fn()>, parent: Option<extern "C" fn()>, child: extern "C" fn()) {
    // SAFETY: the handlers are code of this library, which is never unloaded.
    unsafe { libc::pthread_atfork(before.map(|run| run as _), parent.map(|run| run as _), Some(child)) };
}

/// A standard stream without Rust's lock, which the child of a `fork` could inherit in the locked state.
struct Unlocked(c_int);

impl Write for Unlocked {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        // SAFETY: that many bytes are readable, and the system checks the descriptor.
        match usize::try_from(unsafe { libc::write(self.0, bytes.as_ptr().cast(), bytes.len()) }) {
            Ok(count) => Ok(count),
            Err(_) => match io::Error::last_os_error() {
                // A daemon has closed its streams.
                error if error.raw_os_error() == Some(libc::EBADF) => Ok(bytes.len()),
                error => Err(error),
            },
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// Standard output, unbuffered.
pub fn standard_output() -> impl Write {
    Unlocked(libc::STDOUT_FILENO)
}

/// Standard error, unbuffered.
pub fn standard_error() -> impl Write {
    Unlocked(libc::STDERR_FILENO)
}

/// Puts the names in a directory on the disk, if this process may read it and its file system can.
pub fn sync_directory(directory: &Path) {
    _ = File::open(directory).and_then(|directory| directory.sync_all());
}

/// Nothing is left to do: Linux is told so when the library is linked, and macOS unloads none with thread-locals.
pub fn stay_loaded() {}

/// The number by which C code knows an open file.
pub fn descriptor(file: &File) -> i64 {
    file.as_raw_fd().into()
}

/// Fills `buffer` from `offset` on, whatever the file's own position.
pub fn read_exact_at(file: &File, buffer: &mut [u8], offset: u64) -> io::Result<()> {
    file.read_exact_at(buffer, offset)
}

/// Gives `file` the group, owner and permissions of `model`, as far as this process and the file system allow.
pub fn copy_access(model: &Metadata, file: &File) {
    _ = fchown(file, None, Some(model.gid()));
    _ = fchown(file, Some(model.uid()), None);
    _ = file.set_permissions(model.permissions());
}

/// `bytes` bytes at a multiple of `alignment`, for [`free_aligned`]; or null.
pub fn allocate_aligned(bytes: usize, alignment: usize) -> *mut c_void {
    let mut address = ptr::null_mut();
    // SAFETY: `address` is writable, and the function checks the alignment.
    if unsafe { libc::posix_memalign(&raw mut address, alignment, bytes) } == 0 { address } else { ptr::null_mut() }
}

/// Frees a block.
///
/// # Safety
/// `address` is null, or came from [`allocate_aligned`] and has no other owner.
pub unsafe fn free_aligned(address: *mut c_void) {
    // SAFETY: `posix_memalign` gives blocks for `free`.
    unsafe { libc::free(address) }
}
