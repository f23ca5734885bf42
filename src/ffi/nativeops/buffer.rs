//! The buffer group: handles on storage, owned or the caller's.

use std::ffi::c_void;
use std::ptr;

use crate::buffer::{Block, Buffer, Fill, byte_size};
use crate::dtype::DType;
use crate::error::{Result, ensure};
use crate::ffi::guard::guard;
use crate::ffi::handles::{CBool, OpaqueDataBuffer};
use crate::ffi::pointers::{borrow, boxed, count, optional, release};

unsafe fn buffer<'a>(handle: *mut OpaqueDataBuffer) -> Result<&'a Buffer> {
    // SAFETY: `handle` is null or a live buffer.
    Ok(&unsafe { borrow(handle, "dataBuffer") }?.0)
}

fn allocate(elements: i64, dtype: i32) -> Result<*mut OpaqueDataBuffer> {
    Ok(boxed(OpaqueDataBuffer(Buffer::allocate(count(elements, "elements")?, DType::from_code(dtype)?, Fill::Zeros)?)))
}

/// A null address holds nothing, whatever length comes with it: Java makes such buffers and sets the address later.
unsafe fn external(address: *mut c_void, elements: i64, dtype: DType) -> Result<Block> {
    let bytes = byte_size(count(elements, "elements")?, dtype)?;
    // SAFETY: `address` is null, which gets no bytes, or holds `elements` values whenever the block is used.
    Ok(unsafe { Block::foreign(address.cast(), if address.is_null() { 0 } else { bytes }, None) })
}

unsafe fn expand(handle: *mut OpaqueDataBuffer, elements: i64) -> Result<()> {
    // SAFETY: `handle` is null or a live buffer.
    let buffer = unsafe { buffer(handle) }?;
    buffer.expand(byte_size(count(elements, "elements")?, buffer.dtype())?)
}

/// New zero-filled storage for `elements` values, or null. With 0 elements the handle is valid and its address null.
/// Strings are counted in bytes. Free the handle with `deleteDataBuffer`.
#[unsafe(no_mangle)]
pub extern "C" fn allocateDataBuffer(elements: i64, data_type: i32, _allocate_both: CBool) -> *mut OpaqueDataBuffer {
    guard("allocateDataBuffer", || allocate(elements, data_type))
}

/// The same as `allocateDataBuffer`.
#[unsafe(no_mangle)]
pub extern "C" fn dbAllocateDataBuffer(elements: i64, data_type: i32, _allocate_both: CBool) -> *mut OpaqueDataBuffer {
    guard("dbAllocateDataBuffer", || allocate(elements, data_type))
}

/// A handle over the caller's memory, which the library never frees and touches only during calls that are given
/// the handle. Null on failure. Free the handle with `deleteDataBuffer`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dbCreateExternalDataBuffer(
    elements: i64,
    data_type: i32,
    primary: *mut c_void,
    _special: *mut c_void,
) -> *mut OpaqueDataBuffer {
    guard("dbCreateExternalDataBuffer", || {
        let dtype = DType::from_code(data_type)?;
        // SAFETY: `primary` is null, or holds `elements` values during every call that gets the handle.
        Ok(boxed(OpaqueDataBuffer(Buffer::new(unsafe { external(primary, elements, dtype) }?, dtype))))
    })
}

/// A new handle on the same storage, `offset` bytes from the start of the storage (not of `dataBuffer`), or null.
/// `length` is in bytes and is not kept. A view may lie past the end; an op that would reach there fails.
/// Free the handle with `deleteDataBuffer`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dbCreateView(
    data_buffer: *mut OpaqueDataBuffer,
    length: i64,
    offset: i64,
) -> *mut OpaqueDataBuffer {
    guard("dbCreateView", || {
        // SAFETY: `data_buffer` is null or a live handle.
        let buffer = unsafe { buffer(data_buffer) }?;
        count(length, "length")?;
        buffer.pin()?;
        Ok(boxed(OpaqueDataBuffer(buffer.at(count(offset, "offset")?))))
    })
}

/// The storage's current address plus the handle's offset, valid until the storage is expanded, closed or freed.
/// Null for storage of no bytes; null and an error if it is closed or the offset lies past its end.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dbPrimaryBuffer(data_buffer: *mut OpaqueDataBuffer) -> *mut c_void {
    guard("dbPrimaryBuffer", || {
        // SAFETY: `data_buffer` is null or a live handle.
        let buffer = unsafe { buffer(data_buffer) }?;
        let (pin, offset) = (buffer.pin()?, buffer.offset());
        let bytes = pin.block().bytes();
        ensure!(offset <= bytes, Shape, "the view at byte {offset} lies past its storage of {bytes} bytes");
        Ok(pin.block().address().wrapping_add(offset).cast())
    })
}

/// Frees owned storage, and points every handle that shares it at `numElements` values of the caller's memory.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dbSetPrimaryBuffer(
    data_buffer: *mut OpaqueDataBuffer,
    primary_buffer: *mut c_void,
    num_elements: i64,
) {
    // SAFETY: `data_buffer` is null or live, and `primary_buffer` null or `num_elements` values while it is in use.
    guard("dbSetPrimaryBuffer", || unsafe {
        let buffer = buffer(data_buffer)?;
        buffer.set_block(external(primary_buffer, num_elements, buffer.dtype())?)
    });
}

/// Grows the storage to `newLength` elements, keeping its content and zeroing the rest; it never shrinks. The address
/// changes for every handle, and the new memory is owned even if the old was external.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dbExpand(data_buffer: *mut OpaqueDataBuffer, new_length: i64) {
    // SAFETY: `data_buffer` is null or a live handle.
    guard("dbExpand", || unsafe { expand(data_buffer, new_length) });
}

/// The same as `dbExpand`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dbExpandBuffer(data_buffer: *mut OpaqueDataBuffer, elements: i64) {
    // SAFETY: `data_buffer` is null or a live handle.
    guard("dbExpandBuffer", || unsafe { expand(data_buffer, elements) });
}

/// Frees owned memory for every handle that shares it, as soon as no call is using it. The handles stay valid until
/// `deleteDataBuffer`, and using them is an error.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dbClose(data_buffer: *mut OpaqueDataBuffer) {
    // SAFETY: `data_buffer` is null or a live handle.
    guard("dbClose", || unsafe { buffer(data_buffer) }?.close());
}

/// Frees the handle, from any thread. Owned memory goes with its last user. Null is accepted.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn deleteDataBuffer(data_buffer: *mut OpaqueDataBuffer) {
    // SAFETY: `data_buffer` is null or a live handle that is not used again.
    guard("deleteDataBuffer", || unsafe { release(data_buffer) });
}

/// How many handles, context arrays and `nd_array`s share the storage; 0 for null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dbUseCount(data_buffer: *mut OpaqueDataBuffer) -> i32 {
    guard("dbUseCount", || {
        // SAFETY: `data_buffer` is null or a live handle.
        let handle = unsafe { optional(data_buffer, "dataBuffer") }?;
        Ok(handle.map_or(0, |handle| i32::try_from(handle.0.use_count()).unwrap_or(i32::MAX)))
    })
}

/// The device address: null, since there is no device.
#[unsafe(no_mangle)]
pub extern "C" fn dbSpecialBuffer(_data_buffer: *mut OpaqueDataBuffer) -> *mut c_void {
    ptr::null_mut()
}

/// Host memory is allocated with the buffer, so this only checks that the buffer is open.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dbAllocatePrimaryBuffer(data_buffer: *mut OpaqueDataBuffer) {
    // SAFETY: `data_buffer` is null or a live handle.
    guard("dbAllocatePrimaryBuffer", || unsafe { buffer(data_buffer) }?.pin().map(drop));
}

/// Where the data is current: 0, everywhere.
#[unsafe(no_mangle)]
pub extern "C" fn dbLocality(_data_buffer: *mut OpaqueDataBuffer) -> i32 {
    0
}

/// The device that holds the data: 0, the host.
#[unsafe(no_mangle)]
pub extern "C" fn dbDeviceId(_data_buffer: *mut OpaqueDataBuffer) -> i32 {
    0
}

/// No effect: the host is the only device.
#[unsafe(no_mangle)]
pub extern "C" fn dbSetDeviceId(_data_buffer: *mut OpaqueDataBuffer, _device_id: i32) {}

/// No effect: there is no device copy.
#[unsafe(no_mangle)]
pub extern "C" fn dbAllocateSpecialBuffer(_data_buffer: *mut OpaqueDataBuffer) {}

/// No effect: there is no device copy.
#[unsafe(no_mangle)]
pub extern "C" fn dbSetSpecialBuffer(
    _data_buffer: *mut OpaqueDataBuffer,
    _special_buffer: *mut c_void,
    _num_elements: i64,
) {
}

/// No effect: the only copy is always current.
#[unsafe(no_mangle)]
pub extern "C" fn dbSyncToSpecial(_data_buffer: *mut OpaqueDataBuffer) {}

/// No effect: the only copy is always current.
#[unsafe(no_mangle)]
pub extern "C" fn dbSyncToPrimary(_data_buffer: *mut OpaqueDataBuffer) {}

/// No effect: the only copy is always current.
#[unsafe(no_mangle)]
pub extern "C" fn dbTickHostRead(_data_buffer: *mut OpaqueDataBuffer) {}

/// No effect: the only copy is always current.
#[unsafe(no_mangle)]
pub extern "C" fn dbTickHostWrite(_data_buffer: *mut OpaqueDataBuffer) {}

/// No effect: the only copy is always current.
#[unsafe(no_mangle)]
pub extern "C" fn dbTickDeviceRead(_data_buffer: *mut OpaqueDataBuffer) {}

/// No effect: the only copy is always current.
#[unsafe(no_mangle)]
pub extern "C" fn dbTickDeviceWrite(_data_buffer: *mut OpaqueDataBuffer) {}
