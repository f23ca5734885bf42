package dev.nativeops.nd4j;

/** A run of native memory. If the backend owns it, it is freed when this object is closed or becomes unreachable. */
final class Allocation {
    /** Its {@code OpaqueDataBuffer}, or 0 if someone else owns the memory. */
    final long handle;
    final long address;
    final long bytes;

    Heap.Record record;
    private volatile boolean closed;

    Allocation(long handle, long address, long bytes) {
        this.handle = handle;
        this.address = address;
        this.bytes = bytes;
    }

    static Allocation foreign(long address, long bytes) {
        return new Allocation(0, address, bytes);
    }

    boolean isClosed() {
        return closed;
    }

    /** Frees the memory as soon as no op that was given the handle is running. */
    synchronized void close() {
        if (!closed) {
            closed = true;
            if (record != null) {
                record.close();
            }
        }
    }
}
