//! Files, processes and aligned blocks on Linux and macOS.

use std::ffi::{OsStr, c_void};
use std::fs::{File, Metadata};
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

/// Has `handler` run in the child after every `fork`.
pub fn after_fork(handler: extern "C" fn()) {
    // SAFETY: the handler is code of this library, which is never unloaded.
    unsafe { libc::pthread_atfork(None, None, Some(handler)) };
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
