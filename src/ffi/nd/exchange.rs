//! Passing arrays to and from other libraries through DLPack.

use std::ptr;

use super::array::{give, nd_array, pinned};
use super::status::nd_status;
use crate::ffi::dlpack::{self, DLManagedTensor, DLManagedTensorVersioned, Imported, Managed};
use crate::ffi::guard::status;
use crate::ffi::pointers::store;

unsafe fn export<M: Managed>(function: &str, array: *const nd_array, out: *mut *mut M) -> nd_status {
    // SAFETY: `array` is null or a live handle, and `out` null or writable.
    status(function, || unsafe {
        store(out, "out", ptr::null_mut())?;
        store(out, "out", dlpack::export(pinned(array, "array")?)?)
    })
}

unsafe fn import<M: Managed>(function: &str, tensor: *mut M, out: *mut *mut nd_array) -> nd_status {
    // SAFETY: `tensor` is null or the caller's to give away, and `out` null or writable.
    unsafe {
        let imported = Imported::new(tensor);
        give(function, out, || imported?.into_array())
    }
}

/// A DLPack tensor on the array's memory, without a copy. It keeps that memory alive until its deleter is called, so
/// the array may be freed first. A broadcast view is marked read-only. Strings are refused. `dlpack.h` has the struct.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nd_to_dlpack(array: *const nd_array, out: *mut *mut DLManagedTensorVersioned) -> nd_status {
    // SAFETY: the contract is the same.
    unsafe { export("nd_to_dlpack", array, out) }
}

/// An array on the memory of a DLPack tensor on the CPU, without a copy unless the tensor is marked read-only. The
/// tensor's deleter is called exactly once: when the array and its views are freed, or before this function returns.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nd_from_dlpack(tensor: *mut DLManagedTensorVersioned, out: *mut *mut nd_array) -> nd_status {
    // SAFETY: the contract is the same.
    unsafe { import("nd_from_dlpack", tensor, out) }
}

/// `nd_to_dlpack` for the struct that DLPack had before version 1.0.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nd_to_dlpack_legacy(array: *const nd_array, out: *mut *mut DLManagedTensor) -> nd_status {
    // SAFETY: the contract is the same.
    unsafe { export("nd_to_dlpack_legacy", array, out) }
}

/// `nd_from_dlpack` for the struct that DLPack had before version 1.0.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nd_from_dlpack_legacy(tensor: *mut DLManagedTensor, out: *mut *mut nd_array) -> nd_status {
    // SAFETY: the contract is the same.
    unsafe { import("nd_from_dlpack_legacy", tensor, out) }
}
