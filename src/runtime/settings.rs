//! Process-wide settings. Each can change at any time; a call that is under way keeps what it read.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};

use crate::error::{Result, ensure};

/// The highest thread count. Larger requests are lowered to it.
pub const MAX_THREADS: usize = 1024;

static THREADS: AtomicUsize = AtomicUsize::new(0);
static ELEMENT_THRESHOLD: AtomicUsize = AtomicUsize::new(32_768);
static SLICE_THRESHOLD: AtomicUsize = AtomicUsize::new(1);

/// ND4J's debug flag: with [`VERBOSE`], every op reports its operands on standard error.
pub static DEBUG: AtomicBool = AtomicBool::new(false);
/// ND4J's verbose flag.
pub static VERBOSE: AtomicBool = AtomicBool::new(false);

/// How many threads one call may use, the caller's included.
#[inline]
pub fn threads() -> usize {
    match THREADS.load(Relaxed) {
        0 => first_threads(),
        threads => threads,
    }
}

/// `OMP_NUM_THREADS`, else the cores that the affinity mask and the container's quota allow.
#[cold]
fn first_threads() -> usize {
    // OpenMP allows a list, with one count for each level of nesting.
    let asked = std::env::var("OMP_NUM_THREADS").ok().and_then(|list| list.split(',').next()?.trim().parse().ok());
    let cores = || std::thread::available_parallelism().map_or(1, usize::from);
    let threads = asked.filter(|&threads| threads > 0).unwrap_or_else(cores).min(MAX_THREADS);
    THREADS.compare_exchange(0, threads, Relaxed, Relaxed).err().unwrap_or(threads)
}

/// Sets [`threads`].
pub fn set_threads(threads: i64) -> Result<()> {
    ensure!(threads > 0, Argument, "the thread count must be at least 1, not {threads}");
    THREADS.store((threads as usize).min(MAX_THREADS), Relaxed);
    Ok(())
}

/// The length from which the cheapest elementwise op is split over threads. Dearer ops split sooner.
#[inline]
pub fn element_threshold() -> usize {
    ELEMENT_THRESHOLD.load(Relaxed)
}

/// Sets [`element_threshold`]. As in ND4J, values below 1 are ignored.
pub fn set_element_threshold(elements: i64) {
    if elements > 0 {
        ELEMENT_THRESHOLD.store(elements as usize, Relaxed);
    }
}

/// The fewest slices (TADs) that an op which works slice by slice splits over threads.
pub fn slice_threshold() -> usize {
    SLICE_THRESHOLD.load(Relaxed)
}

/// Sets [`slice_threshold`]. As in ND4J, values below 1 are ignored.
pub fn set_slice_threshold(slices: i64) {
    if slices > 0 {
        SLICE_THRESHOLD.store(slices as usize, Relaxed);
    }
}

/// Whether ops report their operands.
#[inline]
pub fn tracing() -> bool {
    DEBUG.load(Relaxed) && VERBOSE.load(Relaxed)
}
