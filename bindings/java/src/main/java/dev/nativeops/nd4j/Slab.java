package dev.nativeops.nd4j;

import org.nd4j.linalg.api.buffer.DataType;

/**
 * Cuts small buffers from one zeroed allocation after another, so that they cost no native call and no weak reference.
 * An allocation is freed with the last of its buffers, so its size bounds what one small array can hold on to.
 */
final class Slab {
    /** The most bytes of a buffer that is cut from a slab. */
    static final int LARGEST_PIECE = 1 << 10;

    private static final int BYTES = 8 << 10;
    private static final int ALIGNMENT = 32;

    private Allocation allocation;
    private int used = BYTES;

    /** The address of {@code bytes} zeros within {@link #allocation}. */
    long cut(int bytes) {
        if (bytes >= BYTES - used) {
            allocation = Heap.allocate(BYTES, DataType.UINT8, true);
            used = 0;
        }
        long address = allocation.address + used;
        used += (bytes + ALIGNMENT - 1) & -ALIGNMENT;
        return address;
    }

    Allocation allocation() {
        return allocation;
    }
}
