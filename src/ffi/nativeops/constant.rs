//! The constant group: lists of values that are cached for the life of the process.

use std::ffi::c_void;
use std::ptr::{self, NonNull};

use crate::dtype::{DType, Element};
use crate::error::{Result, error};
use crate::ffi::guard::guard;
use crate::ffi::pointers::list;
use crate::layout::intern::Entry;
use crate::nd4j::constant::Constant;

/// Cached constant values.
pub struct OpaqueConstantDataBuffer(());

unsafe fn intern<T: Element>(dtype: i32, data: *const T, length: i32) -> Result<*mut OpaqueConstantDataBuffer> {
    // SAFETY: `data` is null or holds `length` values.
    let constant = Constant::new(unsafe { list(data, length, "data") }?, DType::from_code(dtype)?)?;
    Ok(constant.0.into_raw().as_ptr().cast())
}

unsafe fn constant(dbf: *mut OpaqueConstantDataBuffer) -> Result<Constant> {
    let dbf = NonNull::new(dbf).ok_or_else(|| error!(Argument, "dbf is null"))?;
    // SAFETY: `dbf` came from `intern`, and entries are never freed.
    Ok(Constant(unsafe { Entry::from_raw(dbf.cast()) }))
}

/// The cached copy of `length` values, converted to `dtype`; or null. Free the handle with `deleteConstantDataBuffer`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn constantBufferDouble(
    dtype: i32,
    data: *mut f64,
    length: i32,
) -> *mut OpaqueConstantDataBuffer {
    // SAFETY: `data` is null or holds `length` values.
    guard("constantBufferDouble", || unsafe { intern(dtype, data, length) })
}

/// `constantBufferDouble` for integers.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn constantBufferLong(
    dtype: i32,
    data: *const i64,
    length: i32,
) -> *mut OpaqueConstantDataBuffer {
    // SAFETY: `data` is null or holds `length` values.
    guard("constantBufferLong", || unsafe { intern(dtype, data, length) })
}

/// The values, or null on failure. They are read-only, and stay at this address for the life of the process.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn getConstantDataBufferPrimary(dbf: *mut OpaqueConstantDataBuffer) -> *mut c_void {
    // SAFETY: `dbf` is null or came from `constantBufferDouble` or `constantBufferLong`.
    guard("getConstantDataBufferPrimary", || Ok(unsafe { constant(dbf) }?.address().cast_mut().cast()))
}

/// The device copy: null, since there is no device.
#[unsafe(no_mangle)]
pub extern "C" fn getConstantDataBufferSpecial(_dbf: *mut OpaqueConstantDataBuffer) -> *mut c_void {
    ptr::null_mut()
}

/// The number of values, or 0 on failure.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn getConstantDataBufferLength(dbf: *mut OpaqueConstantDataBuffer) -> i64 {
    // SAFETY: `dbf` is null or came from `constantBufferDouble` or `constantBufferLong`.
    guard("getConstantDataBufferLength", || Ok(unsafe { constant(dbf) }?.count() as i64))
}

/// Ends the use of the handle. The values stay cached.
#[unsafe(no_mangle)]
pub extern "C" fn deleteConstantDataBuffer(_state: *mut OpaqueConstantDataBuffer) {}
