//! Memory on macOS.

use std::ffi::c_void;
use std::ptr;

unsafe extern "C" {
    fn malloc_zone_pressure_relief(zone: *mut c_void, goal: usize) -> usize;
}

/// Swap grows on demand here, so twice the RAM stands for both.
pub fn read_memory_limit() -> Option<usize> {
    // SAFETY: it only reads settings.
    let [pages, page] = [libc::_SC_PHYS_PAGES, libc::_SC_PAGESIZE].map(|name| unsafe { libc::sysconf(name) });
    usize::try_from(pages).ok()?.checked_mul(usize::try_from(page).ok()?)?.checked_mul(2)
}

/// The system takes no such advice.
pub fn advise_huge_pages(_address: *mut u8, _bytes: usize) {}

/// Has the C library give its free pages back to the system.
pub fn trim_heap() {
    // SAFETY: null means every zone, and 0 as much as can be freed. No block that is in use is touched.
    unsafe { malloc_zone_pressure_relief(ptr::null_mut(), 0) };
}
