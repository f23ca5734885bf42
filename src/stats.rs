//! Process-wide counters, which `nd_stats` reports.

use std::sync::atomic::{AtomicI64, Ordering::Relaxed};

const STRIPES: usize = 16;

#[repr(align(64))]
struct Stripe(AtomicI64);

/// A counter that threads update without fighting over one cache line.
pub struct Counter([Stripe; STRIPES]);

impl Counter {
    const fn new() -> Self {
        Self([const { Stripe(AtomicI64::new(0)) }; STRIPES])
    }

    #[inline]
    fn stripe(&self) -> &AtomicI64 {
        // Threads have separate stacks, so the address of a local tells them apart without thread-local storage.
        let local = 0u8;
        let stack = (&raw const local).addr() as u64 >> 18;
        &self.0[(stack.wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 32) as usize % STRIPES].0
    }

    /// Raises the count.
    #[inline]
    pub fn add(&self, amount: usize) {
        self.stripe().fetch_add(amount as i64, Relaxed);
    }

    /// Lowers the count.
    #[inline]
    pub fn subtract(&self, amount: usize) {
        self.stripe().fetch_sub(amount as i64, Relaxed);
    }

    /// The count. Exact while no other thread changes it.
    pub fn get(&self) -> i64 {
        self.0.iter().map(|stripe| stripe.0.load(Relaxed)).sum()
    }
}

/// The traffic and size of one cache.
pub struct CacheCounters {
    /// Lookups that found their entry.
    pub hits: Counter,
    /// Lookups that added their entry.
    pub misses: Counter,
    /// Bytes that the entries hold.
    pub bytes: Counter,
}

impl CacheCounters {
    /// Counters at zero.
    pub(crate) const fn new() -> Self {
        Self { hits: Counter::new(), misses: Counter::new(), bytes: Counter::new() }
    }
}

/// The cache of shapeInfos.
pub static SHAPES: CacheCounters = CacheCounters::new();
/// The cache of TAD packs.
pub static TADS: CacheCounters = CacheCounters::new();
/// The index from TAD offsets to their number. Its bytes belong to that cache, but its lookups do not.
pub static TAD_COUNTS: CacheCounters = CacheCounters::new();
/// The cache of constant values.
pub static CONSTANTS: CacheCounters = CacheCounters::new();
/// Blocks of array memory that the library owns.
pub static LIVE_BUFFERS: Counter = Counter::new();
/// Bytes in those blocks.
pub static LIVE_BYTES: Counter = Counter::new();
/// Bytes copied into temporary arrays and grown storage: copies that no caller asked for.
pub static BYTES_COPIED: Counter = Counter::new();

/// The most that [`LIVE_BYTES`] has been at any call of this.
pub fn peak_bytes() -> i64 {
    static PEAK: AtomicI64 = AtomicI64::new(0);
    let live = LIVE_BYTES.get();
    PEAK.fetch_max(live, Relaxed).max(live)
}
