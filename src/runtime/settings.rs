//! Process-wide settings. Each can change at any time; a call that is under way keeps what it read.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};

use crate::error::{Result, ensure};

/// The highest thread count. Larger requests are lowered to it.
pub const MAX_THREADS: usize = 1024;

static THREADS: AtomicUsize = AtomicUsize::new(0);
static TOTAL_THREADS: AtomicUsize = AtomicUsize::new(0);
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

/// Workers help only while fewer threads than this are busy in all calls together. It is at least [`threads`].
pub fn total_threads() -> usize {
    threads().max(TOTAL_THREADS.load(Relaxed))
}

/// Takes both counts from the environment, unless they have been set.
#[cold]
fn first_threads() -> usize {
    let cores = || std::thread::available_parallelism().map_or(1, usize::from);
    let both = variable("OMP_NUM_THREADS").unwrap_or_else(cores);
    let total = variable("SD_MAX_THREADS").unwrap_or(both).min(MAX_THREADS);
    let threads = variable("SD_MASTER_THREADS").unwrap_or(both).min(total);
    _ = TOTAL_THREADS.compare_exchange(0, total, Relaxed, Relaxed);
    THREADS.compare_exchange(0, threads, Relaxed, Relaxed).err().unwrap_or(threads)
}

/// The count in an environment variable, if it holds one.
fn variable(name: &str) -> Option<usize> {
    // OpenMP allows a list, with one count for each level of nesting.
    std::env::var(name).ok()?.split(',').next()?.trim().parse().ok().filter(|&count| count > 0)
}

fn thread_count(threads: i64) -> Result<usize> {
    ensure!(threads > 0, Argument, "the thread count must be at least 1, not {threads}");
    Ok((threads as usize).min(MAX_THREADS))
}

/// Sets [`threads`] and [`total_threads`].
pub fn set_threads(threads: i64) -> Result<()> {
    let threads = thread_count(threads)?;
    TOTAL_THREADS.store(threads, Relaxed);
    THREADS.store(threads, Relaxed);
    Ok(())
}

/// Sets [`total_threads`], and lowers [`threads`] to it.
pub fn set_total_threads(total: i64) -> Result<()> {
    let total = thread_count(total)?;
    THREADS.store(threads().min(total), Relaxed);
    TOTAL_THREADS.store(total, Relaxed);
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
