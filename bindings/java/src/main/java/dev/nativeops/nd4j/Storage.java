package dev.nativeops.nd4j;

import org.bytedeco.javacpp.Pointer;
import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.api.memory.MemoryWorkspace;
import org.nd4j.linalg.api.memory.pointers.PagedPointer;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.api.shape.Shape;

/**
 * The memory that a buffer and its views share: a whole allocation, or a piece of a slab or of a workspace.
 *
 * <p>Outside workspaces stock's "uninitialised" arrays hold zeros, and programs rely on that. So do these, but a large
 * one starts <i>blank</i>: it gets its zeros when it is first used, unless that use is an op that overwrites it.
 */
final class Storage {
    /** Below this size, zeroing costs less than putting it off. */
    private static final long LEAST_BLANK = 16 << 10;

    /** Null for memory from a memory manager that is not ours. */
    final Allocation allocation;
    final long address;
    final long bytes;

    private final boolean whole;
    private volatile boolean blank;

    private Storage(Allocation allocation, long address, long bytes, boolean whole) {
        this.allocation = allocation;
        this.address = address;
        this.bytes = bytes;
        this.whole = whole;
    }

    Storage(Allocation allocation) {
        this(allocation, allocation.address, allocation.bytes, true);
    }

    static Storage allocate(DataType type, long length, boolean initialize, MemoryWorkspace workspace) {
        if (workspace != null) {
            long bytes = Math.multiplyExact(length, type.width());
            long address = workspace.alloc(bytes, type, initialize).address();
            return new Storage(WorkspaceMemory.holding(address), address, bytes, false);
        } else if (length <= Slab.LARGEST_PIECE / type.width() && Heap.COLLECTS) {
            return cut(Frame.current().slab, (int) length * type.width());
        }
        boolean zeroed = initialize || length < LEAST_BLANK / type.width();
        Storage storage = new Storage(Heap.allocate(length, type, zeroed));
        if (!zeroed) {
            storage.blank = true;
        }
        return storage;
    }

    static Storage cut(Slab slab, int bytes) {
        long address = slab.cut(bytes);
        return new Storage(slab.allocation(), address, bytes, false);
    }

    /** Whether it is all of its allocation, so that closing it frees that. */
    boolean isWhole() {
        return whole;
    }

    boolean isBlank() {
        return blank;
    }

    /** Leaves the zeros to the op whose output is {@code array}, if that covers all of this and it is still blank. */
    synchronized boolean claim(INDArray array) {
        boolean claimed = blank && array.length() * array.data().getElementSize() == bytes
                && Shape.hasDefaultStridesForShape(array);
        blank &= !claimed;
        return claimed;
    }

    /** Comes before every use of the memory. */
    void ensureUsable() {
        if (allocation != null && allocation.isClosed()) {
            throw new IllegalStateException(
                    whole ? NativeBuffer.RELEASED : "The workspace that held this array has freed its memory");
        } else if (blank) {
            zero();
        }
    }

    private synchronized void zero() {
        if (blank) {
            Pointer.memset(new PagedPointer(address), 0, bytes);
            blank = false;
        }
    }

    void close() {
        if (whole) {
            allocation.close();
        }
    }
}
