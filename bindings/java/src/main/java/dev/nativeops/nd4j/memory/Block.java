package dev.nativeops.nd4j.memory;

import java.util.concurrent.atomic.AtomicIntegerFieldUpdater;

/**
 * A run of native memory, and the one rule of ownership: <b>memory is touched only under a hold, and is freed when the
 * last hold is dropped.</b>
 *
 * <p>A call holds a block from {@link Storage#enter} to {@link Storage#leave}. An object that can reach it, be that an
 * array's storage, a pointer or a NIO buffer, holds it through a {@link Lease}, which ends with the object. Closing
 * ends the storage's lease early and lets no new call in, so the holds that remain keep the memory as it is.
 */
abstract class Block {
    private static final AtomicIntegerFieldUpdater<Block> STATE =
            AtomicIntegerFieldUpdater.newUpdater(Block.class, "state");
    private static final int CLOSED = 1, HOLD = 2;

    final long address;
    final long bytes;

    private volatile int state;

    /** The first thing to do with a new block is to lease it. */
    Block(long address, long bytes) {
        this.address = address;
        this.bytes = bytes;
    }

    abstract void free();

    /** Takes a hold, unless the block is closed. */
    final boolean tryHold() {
        for (int seen = state; (seen & CLOSED) == 0; seen = state) {
            if (STATE.weakCompareAndSet(this, seen, seen + HOLD)) {
                return true;
            }
        }
        return false;
    }

    /** Takes the first hold, or one more for a caller that has one. */
    final void hold() {
        STATE.getAndAdd(this, HOLD);
    }

    final void drop() {
        if (STATE.addAndGet(this, -HOLD) < HOLD) {
            free();
        }
    }

    final void close() {
        STATE.accumulateAndGet(this, CLOSED, (seen, bit) -> seen | bit);
    }
}
