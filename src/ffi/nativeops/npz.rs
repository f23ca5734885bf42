//! The numpy group's functions on array records, and on the maps of them that archives give.

use std::ffi::{CString, c_char, c_void};
use std::sync::Arc;

use super::npy::{element_size, ensure_nd4j_type, parse_native};
use crate::error::{Result, Within, error};
use crate::ffi::guard::{c_string, guard};
use crate::ffi::pointers::{self, borrow, boxed, count, list_mut, release};
use crate::io::Archive;
use crate::io::npy::{Header, Image};

/// The size of the buffer that Java gives for a name.
const NAME_BUFFER: usize = 255;

struct Record {
    header: Header,
    payload: *mut c_void,
    /// Keeps the payload alive, unless it lies in the caller's image.
    _image: Option<Arc<Image>>,
}

/// Each array's name, and its image or the reason that it was refused.
struct Map(Vec<(CString, Result<Arc<Image>>)>);

unsafe fn record<'a>(record: *mut c_void) -> Result<&'a Record> {
    // SAFETY: `record` is null or a live `Record`.
    unsafe { borrow(record.cast(), "the record") }
}

unsafe fn entry<'a>(map: *mut c_void, index: i32) -> Result<&'a (CString, Result<Arc<Image>>)> {
    // SAFETY: `map` is null or a live `Map`.
    let Map(entries) = unsafe { borrow(map.cast(), "map") }?;
    let found = entries.get(count(index, "index")?);
    found.ok_or_else(|| error!(Argument, "index {index} is out of range for {} arrays", entries.len()))
}

/// Loads the arrays of a .npz archive, in its order and in this machine's byte order, or gives null. An array that
/// is refused keeps its entry, and `getNpyArrayFromMap` tells why. Free the map with `deleteNPArrayMap`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mapFromNpzFile(path: *const c_char) -> *mut c_void {
    guard("mapFromNpzFile", || {
        // SAFETY: `path` is null or a C string.
        let archive = Archive::open(unsafe { pointers::path(path, "path") }?)?;
        let load = |(index, name): (usize, &String)| {
            let image = archive.image(index).and_then(|image| {
                ensure_nd4j_type(&image.header).within(format_args!("\"{name}\"")).map(|()| Arc::new(image))
            });
            (c_string(name), image)
        };
        Ok(boxed(Map(archive.names().iter().enumerate().map(load).collect())).cast())
    })
}

/// The number of entries, or 0 on failure.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn getNumNpyArraysInMap(map: *mut c_void) -> i32 {
    // SAFETY: `map` is null or a live `Map`.
    guard("getNumNpyArraysInMap", || Ok(unsafe { borrow(map.cast::<Map>(), "map") }?.0.len() as i32))
}

/// The name of an entry, in UTF-8 and without ".npy", or null. The map owns it. `buffer`, unless null, gets as many
/// whole characters as fit in 254 bytes, and a NUL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn getNpyArrayNameFromMap(map: *mut c_void, index: i32, buffer: *mut c_char) -> *const c_char {
    guard("getNpyArrayNameFromMap", || {
        // SAFETY: `map` is null or a live `Map`.
        let (name, _) = unsafe { entry(map, index) }?;
        if !buffer.is_null() {
            let front = &name.as_bytes()[..name.count_bytes().min(NAME_BUFFER - 1)];
            let whole = front.utf8_chunks().next().map_or("", |chunk| chunk.valid());
            let copy = c_string(whole).into_bytes_with_nul();
            // SAFETY: `buffer` has `NAME_BUFFER` writable bytes, and `copy` is no longer.
            unsafe { list_mut(buffer.cast(), copy.len(), "buffer") }?.copy_from_slice(&copy);
        }
        Ok(name.as_ptr())
    })
}

/// A new record of an entry, or null if the array was refused. Its payload lives until the map and all such records
/// are freed. Free it with `deleteNPArrayStruct`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn getNpyArrayFromMap(map: *mut c_void, index: i32) -> *mut c_void {
    guard("getNpyArrayFromMap", || {
        // SAFETY: `map` is null or a live `Map`.
        let image = unsafe { entry(map, index) }?.1.clone()?;
        let payload = image.block.address().wrapping_add(image.start).cast();
        Ok(boxed(Record { header: image.header.clone(), payload, _image: Some(image) }).cast())
    })
}

/// Frees a map. Null is accepted.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn deleteNPArrayMap(pointer: *mut c_void) {
    // SAFETY: `pointer` is null or a live `Map` that is not used again.
    guard("deleteNPArrayMap", || unsafe { release(pointer.cast::<Map>()) });
}

/// A new record that points into the caller's image, or null. Free it with `deleteNPArrayStruct`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn loadNpyFromHeader(data: *mut c_void) -> *mut c_void {
    guard("loadNpyFromHeader", || {
        // SAFETY: `data` is null or starts with a whole .npy header.
        let (header, payload) = unsafe { parse_native(data) }?;
        Ok(boxed(Record { header, payload, _image: None }).cast())
    })
}

/// The address of a record's payload, or null. Strings lie there as in the file, at a fixed width.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn getNpyArrayData(np_array: *mut c_void) -> *mut c_void {
    // SAFETY: `np_array` is null or a live `Record`.
    guard("getNpyArrayData", || Ok(unsafe { record(np_array) }?.payload))
}

/// The same as `getNpyArrayData`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dataPointForNumpyStruct(npy_array_struct: *mut c_void) -> *mut c_void {
    // SAFETY: `npy_array_struct` is null or a live `Record`.
    guard("dataPointForNumpyStruct", || Ok(unsafe { record(npy_array_struct) }?.payload))
}

/// A new array of a record's sizes, not a shapeInfo; or null. Free it with `deleteLongArray`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn getNpyArrayShape(np_array: *mut c_void) -> *mut i64 {
    guard("getNpyArrayShape", || {
        // SAFETY: `np_array` is null or a live `Record`.
        let shape = unsafe { record(np_array) }?.header.layout().shape();
        // SAFETY: a plain allocation.
        let sizes = unsafe { libc::calloc(shape.len().max(1), size_of::<i64>()) }.cast::<i64>();
        // SAFETY: `sizes` is null, or new and large enough for `shape`.
        unsafe { list_mut(sizes, shape.len(), "the new array") }?.copy_from_slice(bytemuck::cast_slice(shape));
        Ok(sizes)
    })
}

/// The rank of a record, or 0 on failure.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn getNpyArrayRank(np_array: *mut c_void) -> i32 {
    // SAFETY: `np_array` is null or a live `Record`.
    guard("getNpyArrayRank", || Ok(unsafe { record(np_array) }?.header.layout().rank() as i32))
}

/// The order of a record, 'c' or 'f', or 0 on failure.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn getNpyArrayOrder(np_array: *mut c_void) -> c_char {
    // SAFETY: `np_array` is null or a live `Record`.
    guard("getNpyArrayOrder", || Ok(unsafe { record(np_array) }?.header.layout().order().char() as c_char))
}

/// The size in bytes of one element of a record, or 0 on failure.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn getNpyArrayElemSize(np_array: *mut c_void) -> i32 {
    // SAFETY: `np_array` is null or a live `Record`.
    guard("getNpyArrayElemSize", || element_size(&unsafe { record(np_array) }?.header))
}

/// Frees a record. Null is accepted.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn deleteNPArrayStruct(pointer: *mut c_void) {
    // SAFETY: `pointer` is null or a live `Record` that is not used again.
    guard("deleteNPArrayStruct", || unsafe { release(pointer.cast::<Record>()) });
}
