//! An append-only map from words to words, whose entries never move.
//!
//! ND4J keeps the address of a shapeInfo or TAD pack for as long as it likes and never reports the last use, so
//! nothing can be evicted. That allows a hash trie without locks: each entry is one allocation with four child
//! links, chosen by successive bit pairs of the key's hash, and is published with one compare-and-swap.
//! A lookup only reads, and `fork` cannot leave a lock held.

use std::alloc::{self, Layout};
use std::ptr::{self, NonNull};
use std::slice;
use std::sync::atomic::Ordering;

use crate::error::{Result, error};
use crate::os;
use crate::stats::CacheCounters;
use crate::sync::AtomicPtr;

/// The head of an entry. The key and then the value follow it in the same allocation.
#[repr(C)]
struct Node {
    children: [AtomicPtr<Node>; 4],
    key_len: usize,
    value_len: usize,
}

/// An entry of an [`Interner`], valid for the life of the process.
#[derive(Clone, Copy, Debug)]
pub struct Entry(NonNull<Node>);

impl Entry {
    fn node(self) -> &'static Node {
        // SAFETY: a published node is initialised and never freed.
        unsafe { self.0.as_ref() }
    }

    fn words(self) -> &'static [i64] {
        // SAFETY: the words follow the head in the same allocation, and do not change once it is published.
        unsafe { slice::from_raw_parts(self.0.as_ptr().add(1).cast(), self.node().key_len + self.node().value_len) }
    }

    /// The words that the entry was looked up by.
    pub fn key(self) -> &'static [i64] {
        &self.words()[..self.node().key_len]
    }

    /// The words that were stored under the key.
    pub fn value(self) -> &'static [i64] {
        &self.words()[self.node().key_len..]
    }

    /// The entry's address, to serve as a C handle that needs no freeing.
    pub fn into_raw(self) -> NonNull<()> {
        self.0.cast()
    }

    /// The entry behind a handle.
    ///
    /// # Safety
    /// `raw` came from [`Entry::into_raw`].
    pub unsafe fn from_raw(raw: NonNull<()>) -> Self {
        Self(raw.cast())
    }
}

/// The map. Meant to be a `static`: it never frees its entries.
pub struct Interner {
    roots: [AtomicPtr<Node>; 256],
    counters: &'static CacheCounters,
}

impl Interner {
    /// An empty map that reports to `counters`.
    pub const fn new(counters: &'static CacheCounters) -> Self {
        Self { roots: [const { AtomicPtr::new(ptr::null_mut()) }; 256], counters }
    }

    /// The entry for `key`, if there is one.
    pub fn get(&self, key: &[i64]) -> Option<Entry> {
        self.get_or_insert(key, || Err(error!(Argument, "no entry")), |_| ()).ok()
    }

    /// The entry for `key`. On a miss, `value_len` checks the key and gives the length of its value,
    /// and `fill` writes that value.
    pub fn get_or_insert(
        &self,
        key: &[i64],
        value_len: impl Fn() -> Result<usize>,
        fill: impl Fn(&mut [i64]),
    ) -> Result<Entry> {
        let mut path = hash(key);
        let mut link = &self.roots[path as usize % self.roots.len()];
        let mut draft = None;
        loop {
            if let Some(entry) = NonNull::new(link.load(Ordering::Acquire)).map(Entry) {
                if entry.key() == key {
                    self.counters.hits.add(1);
                    return Ok(entry);
                }
                link = &entry.node().children[(path >> 62) as usize];
                path = path.rotate_left(2);
                continue;
            }
            let new = match draft.take() {
                Some(new) => new,
                None => Draft::new(key, value_len()?, &fill)?,
            };
            if link.compare_exchange(ptr::null_mut(), new.node.as_ptr(), Ordering::Release, Ordering::Relaxed).is_ok() {
                self.counters.misses.add(1);
                self.counters.bytes.add(new.layout.size());
                return Ok(Entry(std::mem::ManuallyDrop::new(new).node));
            }
            draft = Some(new);
        }
    }
}

/// An entry that is not published yet, and is freed if another thread publishes the same key first.
struct Draft {
    node: NonNull<Node>,
    layout: Layout,
}

impl Draft {
    fn new(key: &[i64], value_len: usize, fill: impl Fn(&mut [i64])) -> Result<Self> {
        let bytes = key.len().saturating_add(value_len).saturating_mul(8).saturating_add(size_of::<Node>());
        let refusal = || error!(Memory, "cannot allocate {bytes} bytes: out of memory");
        let layout = Layout::from_size_align(bytes, align_of::<Node>()).ok().filter(|_| bytes <= os::memory_limit());
        let layout = layout.ok_or_else(refusal)?;
        // SAFETY: the size includes the head, so it is not zero.
        let node = NonNull::new(unsafe { alloc::alloc_zeroed(layout) }).ok_or_else(refusal)?.cast::<Node>();
        let draft = Self { node, layout };
        // SAFETY: the allocation is ours alone, zeroed, and holds the head and all the words.
        let words = unsafe {
            node.write(Node { children: Default::default(), key_len: key.len(), value_len });
            slice::from_raw_parts_mut(node.as_ptr().add(1).cast::<i64>(), key.len() + value_len)
        };
        words[..key.len()].copy_from_slice(key);
        fill(&mut words[key.len()..]);
        Ok(draft)
    }
}

impl Drop for Draft {
    fn drop(&mut self) {
        // SAFETY: allocated in `new` with this layout, and never published.
        unsafe { alloc::dealloc(self.node.as_ptr().cast(), self.layout) };
    }
}

/// Multiplies and folds, so that every bit of every word reaches both ends of the hash.
pub(super) fn hash(key: &[i64]) -> u64 {
    key.iter().fold(0x243F_6A88_85A3_08D3, |hash, &word| {
        let product = u128::from(hash ^ word as u64) * 0x9E37_79B9_7F4A_7C15;
        product as u64 ^ (product >> 64) as u64
    })
}

#[cfg(all(test, not(loom)))]
mod tests {
    use super::*;

    #[test]
    fn racing_threads_agree_on_every_entry() {
        static COUNTERS: CacheCounters = CacheCounters::new();
        static MAP: Interner = Interner::new(&COUNTERS);
        let visit = || -> Vec<usize> {
            let entry = |key: i64| MAP.get_or_insert(&[key, 7], || Ok(1), |value| value[0] = key * key).unwrap();
            (0..20_000)
                .map(|key| (key, entry(key)))
                .inspect(|&(key, entry)| assert_eq!((entry.key(), entry.value()), (&[key, 7][..], &[key * key][..])))
                .map(|(_, entry)| entry.into_raw().addr().get())
                .collect()
        };
        let seen = std::thread::scope(|scope| [(); 4].map(|()| scope.spawn(visit)).map(|t| t.join().unwrap()));
        assert!(seen.iter().all(|addresses| *addresses == seen[0]));
        assert_eq!((COUNTERS.misses.get(), COUNTERS.hits.get()), (20_000, 60_000));
        assert_eq!(COUNTERS.bytes.get(), 20_000 * (48 + 3 * 8));
    }
}
