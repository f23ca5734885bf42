//! The library as a whole: version, threads and counters.

use std::ffi::{CString, c_char};

use once_cell::race::OnceBox;

use super::status::nd_status;
use crate::ffi::guard::{cached_text, guard, status};
use crate::ffi::pointers::list_mut;
use crate::kernels::blas;
use crate::runtime::settings;
use crate::{buffer, simd, stats};

/// The library's version, such as "0.1.0". The library owns the text.
#[unsafe(no_mangle)]
pub extern "C" fn nd_version() -> *const c_char {
    concat!(env!("CARGO_PKG_VERSION"), "\0").as_ptr().cast()
}

/// The instruction set in use: "baseline", "avx2" or "avx512". The environment variable `NATIVEOPS_SIMD` can
/// name a lower one than the CPU has. The library owns the text.
#[unsafe(no_mangle)]
pub extern "C" fn nd_instruction_set() -> *const c_char {
    static NAME: OnceBox<CString> = OnceBox::new();
    cached_text("nd_instruction_set", &NAME, || simd::level().name().into())
}

/// One line about this build, for logs: version, instruction set and BLAS provider. The library owns the text.
#[unsafe(no_mangle)]
pub extern "C" fn nd_build_info() -> *const c_char {
    static INFO: OnceBox<CString> = OnceBox::new();
    cached_text("nd_build_info", &INFO, || {
        let (version, level) = (env!("CARGO_PKG_VERSION"), simd::level().name());
        format!("nativeops {version}, {} {level}, {} BLAS", std::env::consts::ARCH, blas::PROVIDER)
    })
}

/// How many threads one call may use, the caller's included. It starts as `SD_MASTER_THREADS`, else as
/// `OMP_NUM_THREADS`, else as the number of cores that the process's affinity mask and container quota allow. It is
/// never above `nd_total_threads`.
#[unsafe(no_mangle)]
pub extern "C" fn nd_threads() -> i32 {
    guard("nd_threads", || Ok(settings::threads() as i32))
}

/// Sets `nd_threads` and `nd_total_threads` for the whole process, to at most 1024. Results do not depend on them.
#[unsafe(no_mangle)]
pub extern "C" fn nd_set_threads(threads: i32) -> nd_status {
    status("nd_set_threads", || settings::set_threads(threads.into()))
}

/// Workers help only while fewer threads than this are busy in all calls together. It starts as `SD_MAX_THREADS`, else
/// as `OMP_NUM_THREADS`, else as the number of cores.
#[unsafe(no_mangle)]
pub extern "C" fn nd_total_threads() -> i32 {
    guard("nd_total_threads", || Ok(settings::total_threads() as i32))
}

/// Sets `nd_total_threads`, to at most 1024, and lowers `nd_threads` to it.
#[unsafe(no_mangle)]
pub extern "C" fn nd_set_total_threads(threads: i32) -> nd_status {
    status("nd_set_total_threads", || settings::set_total_threads(threads.into()))
}

/// Gives the memory that no array uses back to the system. Otherwise the library keeps up to 128 MiB of freed blocks,
/// each of at most 64 MiB, for the next arrays.
#[unsafe(no_mangle)]
pub extern "C" fn nd_trim_memory() {
    guard("nd_trim_memory", || {
        buffer::trim();
        Ok(())
    });
}

/// Process-wide counters. Later versions only add fields at the end.
#[repr(C)]
pub struct nd_counters {
    /// Blocks of array memory that the library owns now.
    pub live_buffers: i64,
    /// Bytes in those blocks.
    pub live_bytes: i64,
    /// Bytes copied so far into temporary arrays and grown buffers: copies that no caller asked for.
    pub bytes_copied: i64,
    /// Requests for a shapeInfo that was cached already.
    pub shape_hits: i64,
    /// Requests that added a shapeInfo.
    pub shape_misses: i64,
    /// Bytes of cached shapeInfos, which are never freed.
    pub shape_bytes: i64,
    /// Requests for a TAD pack that was cached already.
    pub tad_hits: i64,
    /// Requests that added a TAD pack.
    pub tad_misses: i64,
    /// Bytes of cached TAD packs, which are never freed.
    pub tad_bytes: i64,
    /// The most live bytes so far. They are noted here, and whenever a block of 64 KiB or more is allocated.
    pub peak_bytes: i64,
    /// Bytes of freed blocks that are kept for the next arrays.
    pub cached_bytes: i64,
}

/// Fills `counters`. `size` is `sizeof *counters`, so that a program keeps working when the struct grows.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nd_stats(counters: *mut nd_counters, size: usize) -> nd_status {
    let now = nd_counters {
        live_buffers: stats::LIVE_BUFFERS.get(),
        live_bytes: stats::LIVE_BYTES.get(),
        bytes_copied: stats::BYTES_COPIED.get(),
        shape_hits: stats::SHAPES.hits.get(),
        shape_misses: stats::SHAPES.misses.get(),
        shape_bytes: stats::SHAPES.bytes.get(),
        tad_hits: stats::TADS.hits.get(),
        tad_misses: stats::TADS.misses.get(),
        tad_bytes: stats::TADS.bytes.get() + stats::TAD_COUNTS.bytes.get(),
        peak_bytes: stats::peak_bytes(),
        cached_bytes: crate::buffer::cached_bytes() as i64,
    };
    // SAFETY: `counters` is null or `size` writable bytes, and the copy is no longer than that or than `now`.
    status("nd_stats", || unsafe {
        let target = list_mut(counters.cast::<u8>(), size, "counters")?;
        target.fill(0);
        target.as_mut_ptr().copy_from((&raw const now).cast(), size.min(size_of::<nd_counters>()));
        Ok(())
    })
}
