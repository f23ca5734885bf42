//! The device group, answered as by a host that is its own only device.

use std::ffi::{c_char, c_void};
use std::ptr;

use crate::error::{Result, ensure, fail};
use crate::ffi::guard::guard;
use crate::ffi::handles::CBool;
use crate::ffi::pointers::{count, list_mut};

/// The streams and scratch memory of a device. The host has none.
pub struct OpaqueLaunchContext(#[expect(dead_code, reason = "only its address is used")] u8);

unsafe fn copy(target: *mut c_void, source: *mut c_void, size: i64) -> Result<i32> {
    let size = count(size, "size")?;
    if size > 0 {
        ensure!(!target.is_null() && !source.is_null(), Argument, "cannot copy from {source:p} to {target:p}");
        // SAFETY: neither is null, and the caller vouches for `size` bytes at each. They may overlap.
        unsafe { target.copy_from(source, size) };
    }
    Ok(1)
}

unsafe fn set(target: *mut c_void, value: i32, size: i64) -> Result<i32> {
    // SAFETY: `target` is null or `size` writable bytes.
    unsafe { list_mut(target.cast::<u8>(), size, "dst") }?.fill(value as u8);
    Ok(1)
}

/// The number of GPUs: 0.
#[unsafe(no_mangle)]
pub extern "C" fn getAvailableDevices() -> i32 {
    0
}

/// The current device: 0, the host.
#[unsafe(no_mangle)]
pub extern "C" fn getDevice() -> i32 {
    0
}

/// Returns 0. Any device but 0, the host, is an error.
#[unsafe(no_mangle)]
pub extern "C" fn setDevice(device_id: i32) -> i32 {
    guard("setDevice", || {
        ensure!(device_id == 0, Argument, "there is no device {device_id}");
        Ok(0)
    })
}

/// "CPU". The library owns the text.
#[unsafe(no_mangle)]
pub extern "C" fn getDeviceName(_device_id: i32) -> *const c_char {
    c"CPU".as_ptr()
}

/// 0: the host has no compute capability.
#[unsafe(no_mangle)]
pub extern "C" fn getDeviceMajor(_device_id: i32) -> i32 {
    0
}

/// 0: the host has no compute capability.
#[unsafe(no_mangle)]
pub extern "C" fn getDeviceMinor(_device_id: i32) -> i32 {
    0
}

/// 0: there is no device memory.
#[unsafe(no_mangle)]
pub extern "C" fn getDeviceFreeMemory(_device_id: i32) -> i64 {
    0
}

/// 0: there is no device memory.
#[unsafe(no_mangle)]
pub extern "C" fn getDeviceTotalMemory(_device_id: i32) -> i64 {
    0
}

/// 0: there is no device memory.
#[unsafe(no_mangle)]
pub extern "C" fn getDeviceFreeMemoryDefault() -> i64 {
    0
}

/// Null: there is no device memory.
#[unsafe(no_mangle)]
pub extern "C" fn mallocDevice(_memory_size: i64, _device_id: i32, _flags: i32) -> *mut c_void {
    ptr::null_mut()
}

/// Returns 0: there is no device memory to free.
#[unsafe(no_mangle)]
pub extern "C" fn freeDevice(_pointer: *mut c_void, _device_id: i32) -> i32 {
    0
}

/// Null: there is no constant memory.
#[unsafe(no_mangle)]
pub extern "C" fn getConstantSpace() -> *mut c_void {
    ptr::null_mut()
}

/// Copies `size` bytes of host memory before it returns. Returns 1, or 0 on failure.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn memcpySync(
    dst: *mut c_void,
    src: *mut c_void,
    size: i64,
    _flags: i32,
    _reserved: *mut c_void,
) -> i32 {
    // SAFETY: `src` is null or `size` readable bytes, and `dst` null or as many writable ones.
    guard("memcpySync", || unsafe { copy(dst, src, size) })
}

/// Copies `size` bytes of host memory before it returns. Returns 1, or 0 on failure.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn memcpyAsync(
    dst: *mut c_void,
    src: *mut c_void,
    size: i64,
    _flags: i32,
    _reserved: *mut c_void,
) -> i32 {
    // SAFETY: `src` is null or `size` readable bytes, and `dst` null or as many writable ones.
    guard("memcpyAsync", || unsafe { copy(dst, src, size) })
}

/// Returns 0 and sets the error: there is no constant memory to copy to.
#[unsafe(no_mangle)]
pub extern "C" fn memcpyConstantAsync(
    dst: i64,
    _src: *mut c_void,
    _size: i64,
    _flags: i32,
    _reserved: *mut c_void,
) -> i32 {
    guard("memcpyConstantAsync", || fail!(Unsupported, "there is no constant memory to hold offset {dst}"))
}

/// Fills `size` bytes of host memory before it returns. Returns 1, or 0 on failure.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn memsetSync(
    dst: *mut c_void,
    value: i32,
    size: i64,
    _flags: i32,
    _reserved: *mut c_void,
) -> i32 {
    // SAFETY: `dst` is null or `size` writable bytes.
    guard("memsetSync", || unsafe { set(dst, value, size) })
}

/// Fills `size` bytes of host memory before it returns. Returns 1, or 0 on failure.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn memsetAsync(
    dst: *mut c_void,
    value: i32,
    size: i64,
    _flags: i32,
    _reserved: *mut c_void,
) -> i32 {
    // SAFETY: `dst` is null or `size` writable bytes.
    guard("memsetAsync", || unsafe { set(dst, value, size) })
}

/// Null: every call on the host finishes before it returns, so it needs none.
#[unsafe(no_mangle)]
pub extern "C" fn createContext() -> *mut c_void {
    ptr::null_mut()
}

/// Null: every call on the host finishes before it returns, so it needs none.
#[unsafe(no_mangle)]
pub extern "C" fn createStream() -> *mut c_void {
    ptr::null_mut()
}

/// Null: every call on the host finishes before it returns, so it needs none.
#[unsafe(no_mangle)]
pub extern "C" fn createEvent() -> *mut c_void {
    ptr::null_mut()
}

/// Returns 0: no work is ever pending.
#[unsafe(no_mangle)]
pub extern "C" fn registerEvent(_event: *mut c_void, _stream: *mut c_void) -> i32 {
    0
}

/// Returns 0: no work is ever pending.
#[unsafe(no_mangle)]
pub extern "C" fn destroyEvent(_event: *mut c_void) -> i32 {
    0
}

/// Returns 0: no work is ever pending.
#[unsafe(no_mangle)]
pub extern "C" fn streamSynchronize(_stream: *mut c_void) -> i32 {
    0
}

/// Returns 0: no work is ever pending.
#[unsafe(no_mangle)]
pub extern "C" fn eventSynchronize(_event: *mut c_void) -> i32 {
    0
}

/// No effect: the host has no grid.
#[unsafe(no_mangle)]
pub extern "C" fn setGridLimit(_grid_size: i32) {}

/// No effect: there is no NEC vector engine.
#[unsafe(no_mangle)]
pub extern "C" fn setVedaDeviceLibFolder(_path: *const c_char) {}

/// No effect: one device has no peers.
#[unsafe(no_mangle)]
pub extern "C" fn enableP2P(_really_enable: CBool) {}

/// No effect: one device has no peers.
#[unsafe(no_mangle)]
pub extern "C" fn checkP2P() {}

/// True: the one device reaches all memory.
#[unsafe(no_mangle)]
pub extern "C" fn isP2PAvailable() -> bool {
    true
}

/// The process-wide launch context. The library owns it.
#[unsafe(no_mangle)]
pub extern "C" fn defaultLaunchContext() -> *mut OpaqueLaunchContext {
    static HOST: OpaqueLaunchContext = OpaqueLaunchContext(0);
    (&raw const HOST).cast_mut()
}

/// Null: only a GPU has one.
#[unsafe(no_mangle)]
pub extern "C" fn lcScalarPointer(_lc: *mut OpaqueLaunchContext) -> *mut c_void {
    ptr::null_mut()
}

/// Null: only a GPU has one.
#[unsafe(no_mangle)]
pub extern "C" fn lcReductionPointer(_lc: *mut OpaqueLaunchContext) -> *mut c_void {
    ptr::null_mut()
}

/// Null: only a GPU has one.
#[unsafe(no_mangle)]
pub extern "C" fn lcAllocationPointer(_lc: *mut OpaqueLaunchContext) -> *mut c_void {
    ptr::null_mut()
}

/// Null: only a GPU has one.
#[unsafe(no_mangle)]
pub extern "C" fn lcExecutionStream(_lc: *mut OpaqueLaunchContext) -> *mut c_void {
    ptr::null_mut()
}

/// Null: only a GPU has one.
#[unsafe(no_mangle)]
pub extern "C" fn lcCopyStream(_lc: *mut OpaqueLaunchContext) -> *mut c_void {
    ptr::null_mut()
}

/// Null: only a GPU has one.
#[unsafe(no_mangle)]
pub extern "C" fn lcBlasHandle(_lc: *mut OpaqueLaunchContext) -> *mut c_void {
    ptr::null_mut()
}

/// Null: only a GPU has one.
#[unsafe(no_mangle)]
pub extern "C" fn lcSolverHandle(_lc: *mut OpaqueLaunchContext) -> *mut c_void {
    ptr::null_mut()
}
