//! The env group: threads, flags and instruction sets.

use std::ffi::{c_char, c_void};
use std::sync::atomic::Ordering::Relaxed;

use crate::ffi::guard::guard;
use crate::ffi::handles::CBool;
use crate::ffi::nd::library::nd_build_info;
use crate::runtime::settings;
use crate::simd::{self, Level};

fn best_level() -> i32 {
    Level::available().last().map_or(0, |level| level.number())
}

/// Sets how many threads one call may use, as `nd_set_threads` does. Values below 1 are ignored.
#[unsafe(no_mangle)]
pub extern "C" fn setOmpNumThreads(threads: i32) {
    _ = settings::set_threads(threads.into());
}

/// How many threads one call may use, as `nd_threads` tells.
#[unsafe(no_mangle)]
pub extern "C" fn ompGetMaxThreads() -> i32 {
    guard("ompGetMaxThreads", || Ok(settings::threads() as i32))
}

/// The threads of the current parallel region: 1, since a caller is never inside one.
#[unsafe(no_mangle)]
pub extern "C" fn ompGetNumThreads() -> i32 {
    1
}

/// No effect: the size of the work decides how few threads it gets.
#[unsafe(no_mangle)]
pub extern "C" fn setOmpMinThreads(_threads: i32) {}

/// Sets the length from which the cheapest ops are split over threads (at first 32768); dearer ops split sooner.
/// Values below 1 are ignored.
#[unsafe(no_mangle)]
pub extern "C" fn setElementThreshold(value: i32) {
    settings::set_element_threshold(value.into());
}

/// Sets the fewest TADs that an op which works TAD by TAD splits over threads (at first 1). Values below 1 are ignored.
#[unsafe(no_mangle)]
pub extern "C" fn setTADThreshold(value: i32) {
    settings::set_slice_threshold(value.into());
}

/// Chooses the instruction set and the thread count now, rather than in the first op. Optional.
#[unsafe(no_mangle)]
pub extern "C" fn initializeDevicesAndFunctions() {
    guard("initializeDevicesAndFunctions", || {
        simd::level();
        settings::threads();
        Ok(())
    });
}

/// No effect: the library never calls the caller's BLAS.
#[unsafe(no_mangle)]
pub extern "C" fn initializeFunctions(_functions: *mut *mut c_void) {}

/// Sets the debug flag. With both it and the verbose flag, each op run by name or hash reports on standard error.
#[unsafe(no_mangle)]
pub extern "C" fn enableDebugMode(really_enable: CBool) {
    settings::DEBUG.store(really_enable != 0, Relaxed);
}

/// Sets the verbose flag; see `enableDebugMode`.
#[unsafe(no_mangle)]
pub extern "C" fn enableVerboseMode(really_enable: CBool) {
    settings::VERBOSE.store(really_enable != 0, Relaxed);
}

/// False, so that ND4J's Java keeps its own dtype checks.
#[unsafe(no_mangle)]
pub extern "C" fn isExperimentalEnabled() -> bool {
    false
}

/// True: only a GPU's BLAS has a version to match.
#[unsafe(no_mangle)]
pub extern "C" fn isBlasVersionMatches(_major: i32, _minor: i32, _build: i32) -> bool {
    true
}

/// The instruction set in use: 1 baseline, 2 AVX2, 3 AVX-512.
#[unsafe(no_mangle)]
pub extern "C" fn binaryLevel() -> i32 {
    guard("binaryLevel", || Ok(simd::level().number()))
}

/// The CPU's best instruction set, on the scale of `binaryLevel`.
#[unsafe(no_mangle)]
pub extern "C" fn optimalLevel() -> i32 {
    guard("optimalLevel", || Ok(best_level()))
}

/// True: the library runs on every CPU of its architecture.
#[unsafe(no_mangle)]
pub extern "C" fn isMinimalRequirementsMet() -> bool {
    true
}

/// Whether the best instruction set is in use, as it is unless `NATIVEOPS_SIMD` names a lower one.
#[unsafe(no_mangle)]
pub extern "C" fn isOptimalRequirementsMet() -> bool {
    guard("isOptimalRequirementsMet", || Ok(simd::level().number() == best_level()))
}

/// The text of `nd_build_info`. The library owns it.
#[unsafe(no_mangle)]
pub extern "C" fn buildInfo() -> *const c_char {
    nd_build_info()
}
