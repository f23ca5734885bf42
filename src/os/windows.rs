//! Files and memory on Windows.

use std::ffi::c_void;
use std::fs::{File, Metadata};
use std::io;
use std::os::windows::fs::FileExt;
use std::os::windows::io::AsRawHandle;
use std::path::Path;

use crate::error::{Result, error};

/// The path that a C caller spelt with these bytes, which are UTF-8.
pub fn path_from_bytes(bytes: &[u8]) -> Result<&Path> {
    let text = str::from_utf8(bytes).map_err(|_| error!(Argument, "\"{}\" is not UTF-8", bytes.escape_ascii()))?;
    Ok(Path::new(text))
}

/// There is no `fork`.
pub fn around_fork(_before: Option<extern "C" fn()>, _parent: Option<extern "C" fn()>, _child: extern "C" fn()) {}

/// Standard output.
pub fn standard_output() -> impl io::Write {
    io::stdout()
}

/// Standard error.
pub fn standard_error() -> impl io::Write {
    io::stderr().lock()
}

/// A directory cannot be synced here; the file system journals its names.
pub fn sync_directory(_directory: &Path) {}

/// Keeps `FreeLibrary` from unloading the code that our threads run.
pub fn stay_loaded() {
    const PIN: u32 = 1;
    const FROM_ADDRESS: u32 = 4;
    #[link(name = "kernel32")]
    unsafe extern "system" {
        fn GetModuleHandleExW(flags: u32, address: *const c_void, module: *mut *mut c_void) -> i32;
    }
    // SAFETY: the address lies in this library, and the handle goes to a temporary.
    unsafe { GetModuleHandleExW(PIN | FROM_ADDRESS, stay_loaded as *const c_void, &mut std::ptr::null_mut()) };
}

/// The `HANDLE` of an open file.
pub fn descriptor(file: &File) -> i64 {
    file.as_raw_handle().expose_provenance() as i64
}

/// Fills `buffer` from `offset` on, whatever the file's own position.
pub fn read_exact_at(file: &File, buffer: &mut [u8], offset: u64) -> io::Result<()> {
    let mut filled = 0;
    while filled < buffer.len() {
        match file.seek_read(&mut buffer[filled..], offset + filled as u64)? {
            0 => return Err(io::ErrorKind::UnexpectedEof.into()),
            count => filled += count,
        }
    }
    Ok(())
}

/// Gives `file` the read-only flag of `model`. It inherits its access list from the folder.
pub fn copy_access(model: &Metadata, file: &File) {
    _ = file.set_permissions(model.permissions());
}

/// `bytes` bytes at a multiple of `alignment`, for [`free_aligned`]; or null.
pub fn allocate_aligned(bytes: usize, alignment: usize) -> *mut c_void {
    assert!(alignment.is_power_of_two());
    // SAFETY: a plain allocation, with a valid alignment.
    unsafe { libc::aligned_malloc(bytes, alignment) }
}

/// Frees a block.
///
/// # Safety
/// `address` is null, or came from [`allocate_aligned`] and has no other owner.
pub unsafe fn free_aligned(address: *mut c_void) {
    // SAFETY: the counterpart of `aligned_malloc`.
    unsafe { libc::aligned_free(address) }
}

/// The system does not overcommit: it refuses what it cannot back.
pub fn read_memory_limit() -> Option<usize> {
    None
}

/// Large pages need a privilege that programs seldom have.
pub fn advise_huge_pages(_address: *mut u8, _bytes: usize) {}

/// The heap gives its free pages back by itself.
pub fn trim_heap() {}
