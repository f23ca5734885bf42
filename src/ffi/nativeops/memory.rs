//! The memory group.

use std::ffi::{c_char, c_void};
use std::fs::File;
use std::ptr;

use crate::error::{Result, Within};
use crate::ffi::guard::guard;
use crate::ffi::pointers::{boxed, count, list, path, release};
use crate::os::{self, Mapping, Sharing};
use crate::{buffer, stats};

/// A block of `memorySize` bytes that holds anything and starts at a multiple of 64, or null.
/// Free it with `freeHost`.
#[unsafe(no_mangle)]
pub extern "C" fn mallocHost(memory_size: i64, _flags: i32) -> *mut c_void {
    guard("mallocHost", || buffer::allocate_for_c(count(memory_size, "memorySize")?))
}

/// Frees a block from `mallocHost`, on any thread, and returns 1. Null is accepted.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn freeHost(pointer: *mut c_void) -> i32 {
    // SAFETY: `pointer` is null or a live block from `mallocHost`.
    unsafe { os::free_aligned(pointer) };
    1
}

/// The integer as a pointer.
#[unsafe(no_mangle)]
pub extern "C" fn pointerForAddress(address: i64) -> *mut c_void {
    ptr::with_exposed_provenance_mut(address as usize)
}

/// What `mmapFile` hands out. The caller sees only the words.
#[repr(C)]
struct MappedFile {
    words: [i64; 2],
    mapping: Mapping,
    file: File,
}

impl MappedFile {
    fn open(path: &std::path::Path, bytes: usize) -> Result<Self> {
        let file = File::options().read(true).write(true).open(path)?;
        let mapping = Mapping::new(&file, bytes, Sharing::Shared)?;
        Ok(Self { words: [mapping.address().expose_provenance() as i64, os::descriptor(&file)], mapping, file })
    }
}

/// Maps the first `length` bytes of a file that has that many, so that writes reach the file. Returns two words, the
/// address and the file descriptor; or null. Free them with `munmapFile`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mmapFile(
    _extra_pointers: *mut *mut c_void,
    file_name: *const c_char,
    length: i64,
) -> *mut i64 {
    guard("mmapFile", || {
        // SAFETY: `file_name` is null or a C string.
        let path = unsafe { path(file_name, "fileName") }?;
        Ok(boxed(MappedFile::open(path, count(length, "length")?).within(path.display())?).cast())
    })
}

/// Unmaps all that `mmapFile` mapped, closes the file and frees the two words. Null is accepted.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn munmapFile(_extra_pointers: *mut *mut c_void, ptr_map: *mut i64, _length: i64) {
    // SAFETY: `ptr_map` is null or came from `mmapFile`, and is not used again.
    guard("munmapFile", || unsafe { release::<MappedFile>(ptr_map.cast()) });
}

/// Frees an int32 array that the library returned. Null is accepted.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn deleteIntArray(pointer: *mut c_void) {
    // SAFETY: `pointer` is null or a live array from this library, which takes those from C's allocator.
    unsafe { libc::free(pointer) }
}

/// Frees an int64 array that the library returned, such as `getNpyArrayShape`'s. Null is accepted.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn deleteLongArray(pointer: *mut c_void) {
    // SAFETY: `pointer` is null or a live array from this library, which takes those from C's allocator.
    unsafe { libc::free(pointer) }
}

/// Frees a pointer array that the library returned. Null is accepted.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn deletePointerArray(pointer: *mut c_void) {
    // SAFETY: `pointer` is null or a live array from this library, which takes those from C's allocator.
    unsafe { libc::free(pointer) }
}

/// Reads `numBytesToRead` bytes at `buffer`, so that a memory checker reports a bad address here.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tryPointer(_extras: *mut c_void, buffer: *mut c_void, num_bytes_to_read: i32) {
    // SAFETY: `buffer` is null or `num_bytes_to_read` readable bytes.
    guard("tryPointer", || unsafe {
        list::<u8>(buffer.cast(), num_bytes_to_read, "buffer")?.iter().for_each(|byte| _ = ptr::read_volatile(byte));
        Ok(())
    });
}

/// The bytes that the cache of `constantBufferDouble` and `constantBufferLong` holds.
#[unsafe(no_mangle)]
pub extern "C" fn getCachedMemory(_device_id: i32) -> i64 {
    stats::CONSTANTS.bytes.get()
}
