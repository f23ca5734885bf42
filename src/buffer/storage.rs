//! Shared storage whose block can be closed, grown or replaced while other threads are using it.
//!
//! Handles keep a storage alive. A call *pins* it, which also keeps the block that was current at that moment:
//! a replaced block is retired, and freed when the last pin goes. Handles, pins and the mark "something is
//! retired" share one word, so a call costs two atomic operations for each array and takes no lock.

use std::ptr::{self, NonNull};
use std::sync::PoisonError;
use std::sync::atomic::Ordering::SeqCst;

use super::Block;
use crate::dtype::DType;
use crate::error::{Error, Result, error};
use crate::os::Unforked;
use crate::sync::{AtomicPtr, AtomicU64, Mutex, MutexGuard};

const PIN: u64 = 1;
const HANDLE: u64 = 1 << 32;
const RETIRED: u64 = 1 << 63;
const PINS: u64 = HANDLE - 1;

struct Shared {
    state: AtomicU64,
    /// From `Box::into_raw`; null once closed.
    current: AtomicPtr<Block>,
    /// Former values of `current`, which pins may still point to. The lock also orders replacements.
    retired: Mutex<Vec<Retired>>,
    dtype: DType,
}

struct Retired(*mut Block);

impl Drop for Retired {
    fn drop(&mut self) {
        if !self.0.is_null() {
            // SAFETY: the pointer came from `Box::into_raw`, and is dropped only when no pin can hold it.
            drop(unsafe { Box::from_raw(self.0) });
        }
    }
}

impl Shared {
    fn lock(&self) -> Unforked<MutexGuard<'_, Vec<Retired>>> {
        Unforked::new(|| self.retired.lock().unwrap_or_else(PoisonError::into_inner))
    }
}

impl Drop for Shared {
    fn drop(&mut self) {
        drop(Retired(self.current.load(SeqCst)));
    }
}

/// A counted handle on a storage. Its methods may run on several threads at once, but it is neither `Send` nor `Sync`,
/// since the arrays that it leads to could then race for their elements.
pub struct Storage(NonNull<Shared>);

impl Storage {
    /// A storage of `dtype` elements in `block`.
    pub fn new(block: Block, dtype: DType) -> Self {
        let current = AtomicPtr::new(Box::into_raw(Box::new(block)));
        let shared = Shared { state: AtomicU64::new(HANDLE), current, retired: Mutex::default(), dtype };
        Self(NonNull::from(Box::leak(Box::new(shared))))
    }

    #[inline]
    fn shared(&self) -> &Shared {
        // SAFETY: this handle is counted in the state, so the storage is alive.
        unsafe { self.0.as_ref() }
    }

    /// The dtype that the storage counts its elements in. Arrays may read it as another.
    pub fn dtype(&self) -> DType {
        self.shared().dtype
    }

    /// How many handles share the storage.
    pub fn handles(&self) -> usize {
        ((self.shared().state.load(SeqCst) & !RETIRED) / HANDLE) as usize
    }

    /// Holds the current block, or fails if the storage is closed.
    #[inline(always)]
    pub fn pin(&self) -> Result<Pin> {
        self.shared().state.fetch_add(PIN, SeqCst);
        match self.shared().current.load(SeqCst) {
            block if block.is_null() => Err(self.refuse()),
            block => Ok(Pin { shared: Some(self.0), block }),
        }
    }

    /// Takes back the pin that found the storage closed.
    #[cold]
    fn refuse(&self) -> Error {
        drop(Pin { shared: Some(self.0), block: ptr::null() });
        error!(Argument, "the buffer is closed")
    }

    /// Lets `change` choose a successor for the current block (`None` while closed): `Some(None)` closes the
    /// storage, and `None` leaves it as it is. The old block is freed as soon as no call holds it.
    pub fn replace(&self, change: impl FnOnce(Option<&Block>) -> Result<Option<Option<Block>>>) -> Result<()> {
        let shared = self.shared();
        let mut retired = shared.lock();
        // SAFETY: only a holder of the lock replaces the block, so it is still current.
        let Some(next) = change(unsafe { shared.current.load(SeqCst).as_ref() })? else { return Ok(()) };
        let next = next.map_or(ptr::null_mut(), |block| Box::into_raw(Box::new(block)));
        retired.push(Retired(shared.current.swap(next, SeqCst)));
        shared.state.fetch_or(RETIRED, SeqCst);
        drop(retired);
        self.sweep();
        Ok(())
    }

    /// Frees the retired blocks if nothing is pinned. Later pins can only see the current block.
    fn sweep(&self) {
        let shared = self.shared();
        let mut retired = shared.lock();
        if shared.state.load(SeqCst) & PINS == 0 {
            shared.state.fetch_and(!RETIRED, SeqCst);
            let blocks = std::mem::take(&mut **retired);
            // A foreign block's release callback may call back into the library.
            drop(retired);
            drop(blocks);
        }
    }
}

impl Clone for Storage {
    fn clone(&self) -> Self {
        self.shared().state.fetch_add(HANDLE, SeqCst);
        Self(self.0)
    }
}

impl Drop for Storage {
    fn drop(&mut self) {
        if self.shared().state.fetch_sub(HANDLE, SeqCst) & !RETIRED == HANDLE {
            // SAFETY: that was the last handle, and there is no pin.
            drop(unsafe { Box::from_raw(self.0.as_ptr()) });
        }
    }
}

/// Keeps a storage and one of its blocks alive.
pub struct Pin {
    /// `None` for a borrowed block.
    shared: Option<NonNull<Shared>>,
    block: *const Block,
}

impl Pin {
    /// A pin on a block that belongs to no storage. It costs no allocation and no atomic operation.
    ///
    /// # Safety
    /// `block` stays in its place for as long as this pin, a clone of it or a storage from it lives.
    #[inline(always)]
    pub unsafe fn borrowed(block: &Block) -> Self {
        Self { shared: None, block }
    }

    #[inline]
    fn state(&self) -> Option<&AtomicU64> {
        // SAFETY: this pin is counted in the state, so the storage is alive.
        self.shared.map(|shared| unsafe { &shared.as_ref().state })
    }

    /// The pinned block.
    #[inline]
    pub fn block(&self) -> &Block {
        // SAFETY: `pin` returns no null block, and no block is freed while there is a pin.
        unsafe { &*self.block }
    }

    /// A new handle on the pinned storage.
    pub fn storage(&self) -> Storage {
        self.counted(HANDLE).unwrap_or_else(|| {
            // SAFETY: whoever lent the block vouched for its memory.
            Storage::new(unsafe { Block::foreign(self.block().address(), self.block().bytes(), None) }, DType::U8)
        })
    }

    /// The storage, as a handle that `change` has added to its state.
    fn counted(&self, change: u64) -> Option<Storage> {
        self.state()?.fetch_add(change, SeqCst);
        self.shared.map(Storage)
    }

    /// Becomes a handle for long enough to free retired blocks, and then perhaps the storage.
    #[cold]
    fn release_last(&self) {
        if let Some(storage) = self.counted(HANDLE - PIN) {
            storage.sweep();
        }
    }
}

impl Clone for Pin {
    #[inline]
    fn clone(&self) -> Self {
        if let Some(state) = self.state() {
            state.fetch_add(PIN, SeqCst);
        }
        Self { shared: self.shared, block: self.block }
    }
}

impl Drop for Pin {
    #[inline]
    fn drop(&mut self) {
        // With a handle left and nothing retired there is nothing to free.
        let plain = |state: u64| (state & RETIRED == 0 && state >= HANDLE).then(|| state - PIN);
        if self.state().is_some_and(|state| state.fetch_update(SeqCst, SeqCst, plain).is_err()) {
            self.release_last();
        }
    }
}

#[cfg(all(test, not(loom)))]
mod tests {
    use std::sync::Arc;

    use super::*;

    /// A block that holds a count on `token` until it is freed.
    fn tracked(token: &Arc<()>) -> Block {
        // SAFETY: there are no bytes to use.
        unsafe { Block::foreign(ptr::null_mut(), 0, Some(Box::new(token.clone()))) }
    }

    #[test]
    fn a_closed_block_lives_until_its_last_pin_goes() {
        let token = Arc::new(());
        let storage = Storage::new(tracked(&token), DType::U8);
        let pins = [storage.pin().unwrap(), storage.pin().unwrap()];
        storage.replace(|_| Ok(Some(None))).unwrap();
        assert!(storage.pin().is_err());
        assert_eq!(Arc::strong_count(&token), 2);
        drop(pins);
        assert_eq!(Arc::strong_count(&token), 1);
    }

    #[test]
    fn a_pin_outlives_the_last_handle() {
        let token = Arc::new(());
        let pin = Storage::new(tracked(&token), DType::U8).pin().unwrap();
        assert_eq!(Arc::strong_count(&token), 2);
        drop(pin);
        assert_eq!(Arc::strong_count(&token), 1);
    }

    #[test]
    fn replacing_under_racing_pins_frees_every_old_block() {
        let token = Arc::new(());
        let storage = Storage::new(tracked(&token), DType::U8);
        struct Lent<'a>(&'a Storage);
        // SAFETY: the blocks have no elements to race for.
        unsafe impl Send for Lent<'_> {}
        let pin_often = |lent: Lent<'_>| (0..50_000).for_each(|_| assert_eq!(lent.0.pin().unwrap().block().bytes(), 0));
        std::thread::scope(|scope| {
            for lent in [(); 3].map(|()| Lent(&storage)) {
                scope.spawn(move || pin_often(lent));
            }
            (0..5_000).for_each(|_| storage.replace(|_| Ok(Some(Some(tracked(&token))))).unwrap());
        });
        assert_eq!((Arc::strong_count(&token), storage.handles()), (2, 1));
    }
}
