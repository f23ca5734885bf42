//! The storage, and the cache of blocks.

#[path = "../../../src/buffer/recycle.rs"]
mod recycle;
#[path = "../../../src/buffer/storage.rs"]
mod storage;

use std::sync::Arc;

use loom::cell::UnsafeCell;
use loom::thread;
use nativeops::buffer::Block;
use storage::{Pin, Storage};

use crate::dtype::DType;

/// Stands for the memory of a block. `loom` fails the test at a use that is not ordered before the freeing.
struct Memory(UnsafeCell<bool>);

// SAFETY: every access is checked.
unsafe impl Sync for Memory {}

struct Keeper(Arc<Memory>);

impl Drop for Keeper {
    fn drop(&mut self) {
        // SAFETY: the access is checked before it is made.
        assert!(self.0.0.with_mut(|alive| unsafe { alive.replace(false) }), "freed twice");
    }
}

impl Memory {
    fn block() -> (Arc<Self>, Block) {
        let memory = Arc::new(Self(UnsafeCell::new(true)));
        let address = Arc::as_ptr(&memory).cast_mut().cast();
        // SAFETY: there are no bytes to use.
        (memory.clone(), unsafe { Block::foreign(address, 0, Some(Box::new(Keeper(memory)))) })
    }

    fn is_alive(&self) -> bool {
        // SAFETY: the access is checked before it is made.
        self.0.with(|alive| unsafe { *alive })
    }
}

fn use_block(pin: &Pin) {
    // SAFETY: the test holds the `Memory` that the block points to.
    assert!(unsafe { &*pin.block().address().cast::<Memory>() }.is_alive());
}

/// A storage whose pointer has had its first use.
fn storage(block: Block) -> Storage {
    let storage = Storage::new(block, DType::U8);
    drop(storage.pin());
    storage
}

#[test]
fn a_block_outlives_the_calls_on_it_while_it_is_replaced_and_closed() {
    crate::model(|| {
        let ((first, block), (second, successor)) = (Memory::block(), Memory::block());
        let storage = storage(block);
        let users = [storage.clone(), storage.clone()]
            .map(|storage| thread::spawn(move || _ = storage.pin().map(|pin| use_block(&pin))));
        storage.replace(|_| Ok(Some(Some(successor)))).unwrap();
        storage.replace(|_| Ok(Some(None))).unwrap();
        users.into_iter().for_each(|user| user.join().unwrap());
        assert!(!first.is_alive() && !second.is_alive());
    });
}

#[test]
fn the_last_of_handles_and_pins_frees_the_block() {
    crate::model(|| {
        let (memory, block) = Memory::block();
        let storage = storage(block);
        let users = [(); 2].map(|()| storage.pin().unwrap()).map(|pin| thread::spawn(move || use_block(&pin)));
        drop(storage);
        users.into_iter().for_each(|user| user.join().unwrap());
        assert!(!memory.is_alive());
    });
}

#[test]
fn a_cached_block_goes_to_one_thread() {
    crate::model(|| {
        let class = recycle::Class::of(4096).unwrap();
        // SAFETY: a block from `malloc` for the class, which is given away.
        let give = move || unsafe { recycle::give(libc::malloc(class.bytes()), Some(class)) };
        give();
        let takers = [(); 2].map(|()| thread::spawn(move || recycle::take(class)));
        give();
        let [a, b] = takers.map(|taker| taker.join().unwrap());
        recycle::clear();
        assert!((a.is_none() || a != b) && recycle::take(class).is_none());
        // SAFETY: taken blocks are the taker's.
        [a, b].into_iter().flatten().for_each(|block| unsafe { libc::free(block) });
    });
}
