//! Loading and saving.

use std::ffi::{CString, c_char, c_void};
use std::ptr;

use super::array::{give, nd_array, pinned};
use super::status::nd_status;
use crate::array::Aliasing;
use crate::buffer::reserved;
use crate::dtype::DType;
use crate::error::{Within, error};
use crate::ffi::guard::{c_string, guard, status};
use crate::ffi::handles::CBool;
use crate::ffi::pointers::{
    self, borrow, boxed, check, list, list_mut, optional, raw_dense, release, slice_len, store, text,
};
use crate::io::stream::{Compression, Mode};
use crate::io::{self, Archive, npy};

/// Loads a .npy file, a .npz that holds one array, or what Java's `Nd4j.write` wrote. The content tells the format,
/// not the name. The array keeps the file's order, and gets this machine's byte order.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nd_load(path: *const c_char, out: *mut *mut nd_array) -> nd_status {
    // SAFETY: `path` is null or a C string, and `out` null or writable.
    unsafe {
        give("nd_load", out, || {
            let archive = Archive::open(pointers::path(path, "path")?)?;
            archive.load(archive.only()?)
        })
    }
}

/// `nd_load` that maps a .npy file into memory, so that only the pages in use are read. Writes to the array never
/// reach the file. The file may be deleted or saved over, but must not be shortened in place while the array lives.
/// What cannot be used as it lies (swapped, misaligned, strings, another format) is read instead.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nd_load_mapped(path: *const c_char, out: *mut *mut nd_array) -> nd_status {
    // SAFETY: `path` is null or a C string, and `out` null or writable.
    unsafe {
        give("nd_load_mapped", out, || {
            let archive = Archive::open(pointers::path(path, "path")?)?;
            archive.map(archive.only()?)
        })
    }
}

/// Saves any view as a .npy file at exactly `path`. An existing file is replaced atomically, and is untouched after
/// an error. Strings become NumPy's `U` type, or `S` if any is not UTF-8. NumPy has no bfloat16: cast it first.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nd_save(path: *const c_char, array: *const nd_array) -> nd_status {
    // SAFETY: `path` is null or a C string, and `array` null or a live handle.
    status("nd_save", || unsafe { io::save_npy(pointers::path(path, "path")?, &pinned(array, "array")?) })
}

/// Loads a .npy file from the `size` bytes at `bytes`, which are copied. `SIZE_MAX` trusts the file's own header.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nd_decode_npy(bytes: *const c_void, size: usize, out: *mut *mut nd_array) -> nd_status {
    // SAFETY: `bytes` is null, `size` bytes or a whole .npy file, and `out` null or writable.
    unsafe { give("nd_decode_npy", out, || npy::read(&mut pointers::input(bytes, size as u64, "bytes")?)) }
}

/// Stores in `size` how many bytes `nd_save` would write, and writes them to `bytes` if its `capacity` suffices.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nd_encode_npy(
    array: *const nd_array,
    bytes: *mut c_void,
    capacity: usize,
    size: *mut usize,
) -> nd_status {
    // SAFETY: `array` is null or live, `size` null or writable, and `bytes` null or `capacity` writable bytes.
    // Those are borrowed only if they lie apart from the array, or once it has been read.
    status("nd_encode_npy", || unsafe {
        let array = pinned(array, "array")?;
        let encoder = npy::Encoder::new(&array)?;
        let (bytes, length) = (bytes.cast::<u8>(), encoder.bytes());
        check(size, "size")?;
        if length <= slice_len(bytes, capacity, "bytes")? {
            let target = raw_dense(bytes.cast(), DType::U8, &[length], "bytes")?;
            // The layout of a string array does not tell how far its text reaches.
            if array.dtype() != DType::Utf8 && array.aliasing(&target) == Aliasing::Disjoint {
                encoder.write(&mut list_mut(bytes, length, "bytes")?)?;
            } else {
                let mut file: Vec<u8> = reserved(length)?;
                encoder.write(&mut file)?;
                list_mut(bytes, length, "bytes")?.copy_from_slice(&file);
            }
        }
        store(size, "size", length)
    })
}

/// `nd_save` for a .npz archive of `count` arrays, deflated if `compress`. The names are distinct and in UTF-8.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nd_save_npz(
    path: *const c_char,
    count: i64,
    names: *const *const c_char,
    arrays: *const *const nd_array,
    compress: CBool,
) -> nd_status {
    // SAFETY: `path` is null or a C string, `names` null or `count` C strings, and `arrays` null or as many handles.
    status("nd_save_npz", || unsafe {
        let (names, arrays) = (list(names, count, "names")?, list(arrays, count, "arrays")?);
        let mut members = reserved(names.len())?;
        for (&name, &array) in names.iter().zip(arrays) {
            let name = text(name, "a name")?;
            members.push((name, pinned(array, "the array").within(format_args!("\"{name}\""))?));
        }
        io::save_npz(pointers::path(path, "path")?, &members, compress != 0)
    })
}

/// How `nd_save_nd4j` writes. Zero the struct and set what differs.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct nd_stream_options {
    /// Null for "MIXED_DATA_TYPES", which ND4J reads from 1.0.0-beta4 on. For older releases "LONG_SHAPE", "JAVACPP",
    /// "HEAP" or "DIRECT", which hold float16, float32 and float64.
    pub mode: *const c_char,
    /// Null, "GZIP" or "NOOP"; or, for floats and at a loss, "FLOAT16", "FLOAT8", "INT16", "INT8", "UINT8" or
    /// "THRESHOLD".
    pub compression: *const c_char,
    /// The magnitude that "THRESHOLD" stores for each element that reaches it. The others become 0.
    pub threshold: f32,
}

/// `nd_save` in the format of Java's `Nd4j.write`, for `Nd4j.read` and `Nd4j.readBinary`. `options` may be null.
/// It holds bfloat16 and uncompressed strings, but no complex numbers.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nd_save_nd4j(
    path: *const c_char,
    array: *const nd_array,
    options: *const nd_stream_options,
) -> nd_status {
    // SAFETY: `path` and the names in `options` are null or C strings, and `array` and `options` null or live.
    status("nd_save_nd4j", || unsafe {
        let options = optional(options, "options")?.copied().unwrap_or_default();
        let given = |name: *const c_char, what| (!name.is_null()).then(|| text(name, what)).transpose();
        let mode = given(options.mode, "mode")?.map_or(Ok(Mode::MixedDataTypes), Mode::named)?;
        let compression = given(options.compression, "compression")?;
        let compression = compression.map(|name| Compression::named(name, options.threshold)).transpose()?;
        io::save_stream(pointers::path(path, "path")?, &pinned(array, "array")?, mode, compression)
    })
}

/// An open file of named arrays. Many threads may load from it at once. Closed with `nd_archive_close`.
pub struct nd_archive {
    archive: Archive,
    names: Vec<CString>,
}

/// Opens any file that `nd_load` knows. Members of a .npz that are not arrays are left out. A lone array is named
/// after its file, without directory and extension. `*out` is null after an error.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nd_archive_open(path: *const c_char, out: *mut *mut nd_archive) -> nd_status {
    // SAFETY: `path` is null or a C string, and `out` null or writable.
    status("nd_archive_open", || unsafe {
        store(out, "out", ptr::null_mut())?;
        let archive = Archive::open(pointers::path(path, "path")?)?;
        let names = archive.names().iter().map(|name| c_string(name)).collect();
        store(out, "out", boxed(nd_archive { archive, names }))
    })
}

/// Stores the number of arrays, counting those that will be refused when they are loaded.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nd_archive_count(archive: *const nd_archive, count: *mut i64) -> nd_status {
    // SAFETY: `archive` is null or a live handle, and `count` null or writable.
    status("nd_archive_count", || unsafe { store(count, "count", borrow(archive, "archive")?.names.len() as i64) })
}

/// Stores the name of array number `index`, in UTF-8 and without ".npy". It is valid until the archive is closed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nd_archive_name(
    archive: *const nd_archive,
    index: i64,
    name: *mut *const c_char,
) -> nd_status {
    // SAFETY: `archive` is null or a live handle, and `name` null or writable.
    status("nd_archive_name", || unsafe {
        let names = &borrow(archive, "archive")?.names;
        let found = names.get(pointers::count(index, "index")?);
        let found =
            found.ok_or_else(|| error!(Argument, "index {index} is out of range for {} arrays", names.len()))?;
        store(name, "name", found.as_ptr())
    })
}

/// Loads array number `index`. If it is refused, the others can still be loaded.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nd_archive_load_at(
    archive: *const nd_archive,
    index: i64,
    out: *mut *mut nd_array,
) -> nd_status {
    // SAFETY: `archive` is null or a live handle, and `out` null or writable.
    unsafe {
        give("nd_archive_load_at", out, || borrow(archive, "archive")?.archive.load(pointers::count(index, "index")?))
    }
}

/// Loads the array called `name`. If it is refused, the others can still be loaded.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nd_archive_load(
    archive: *const nd_archive,
    name: *const c_char,
    out: *mut *mut nd_array,
) -> nd_status {
    // SAFETY: `archive` is null or a live handle, `name` null or a C string, and `out` null or writable.
    unsafe {
        give("nd_archive_load", out, || {
            let archive = &borrow(archive, "archive")?.archive;
            archive.load(archive.find(text(name, "name")?)?)
        })
    }
}

/// Closes an archive. Arrays that were loaded from it stay valid. Null is accepted.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nd_archive_close(archive: *mut nd_archive) {
    // SAFETY: `archive` is null or a live handle that is not used again.
    guard("nd_archive_close", || unsafe { release(archive) });
}
