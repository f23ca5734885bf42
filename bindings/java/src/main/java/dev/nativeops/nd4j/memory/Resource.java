package dev.nativeops.nd4j.memory;

/** An object of the library that lives by the rule of a {@link Block}, and whose bytes are counted. */
public final class Resource {
    private final Block block;
    private final Lease lease;

    /** Runs {@code free} at once if the bytes pass a limit. */
    public Resource(long handle, long bytes, Runnable free) {
        block = Heap.counted(handle, bytes, free);
        lease = Lease.owning(this, block);
    }

    /** Holds it and gives its handle, or gives 0 if it is closed. */
    public long enter() {
        return block.tryHold() ? block.address : 0;
    }

    public void leave() {
        block.drop();
    }

    public void close() {
        block.close();
        lease.end();
    }
}
