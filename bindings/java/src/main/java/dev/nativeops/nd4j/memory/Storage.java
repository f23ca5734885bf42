package dev.nativeops.nd4j.memory;

import dev.nativeops.Internal;
import java.lang.ref.Reference;
import org.bytedeco.javacpp.Pointer;
import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.api.memory.MemoryWorkspace;
import org.nd4j.linalg.api.memory.pointers.PagedPointer;

/**
 * The memory that a buffer and its views share: a whole {@link Block}, or a piece of a slab or of a workspace. Every
 * use of it lies between {@link #enter} and {@link #leave}.
 *
 * <p>Outside workspaces stock's "uninitialised" arrays hold zeros, and programs rely on that. So do these, but a large
 * one starts <i>blank</i>: it gets its zeros when it is first used, unless that use is an op that overwrites it.
 */
public class Storage {
    /** Below this size, zeroing costs less than putting it off. */
    private static final long LEAST_BLANK = 16 << 10;

    final Block block;
    public final long address;
    public final long bytes;

    /** The storage that has the lease: this one, unless it is a piece. */
    private final Storage whole;
    private final Lease lease;
    /** False if nothing can close the block, so that the lease serves as the hold of each call. */
    private final boolean counts;
    private volatile boolean blank;
    /** See {@link #watch}. */
    private volatile Object token;
    private volatile boolean exposed;

    /** Becomes the owner of a new block. */
    public Storage(Block block) {
        this.block = block;
        address = block.address;
        bytes = block.bytes;
        whole = this;
        lease = Lease.owning(this, block);
        counts = true;
    }

    Storage(Storage whole, long offset, long bytes, boolean closable) {
        block = whole.block;
        address = whole.address + offset;
        this.bytes = bytes;
        this.whole = whole;
        lease = null;
        counts = closable;
    }

    static Storage allocate(DataType type, long length, boolean initialize, MemoryWorkspace workspace) {
        if (workspace != null) {
            return WorkspaceMemory.allocate(workspace, type, length, initialize);
        } else if (length <= Slabs.LARGEST_PIECE / type.width() && Lease.COLLECTS) {
            return ThreadState.current().slabs.cut((int) length * type.width());
        }
        boolean zeroed = initialize || length < LEAST_BLANK / type.width();
        Storage storage = new Storage(Heap.allocate(length, type, zeroed));
        if (!zeroed) {
            storage.blank = true;
        }
        return storage;
    }

    /** Takes over an {@code OpaqueDataBuffer}. A small one is cheaper to copy into a slab than to lease. */
    public static Storage adopt(long handle, long bytes) {
        if (bytes == 0 || bytes > Slabs.LARGEST_PIECE) {
            return new Storage(Heap.adopt(handle, bytes));
        }
        try {
            Storage piece = allocate(DataType.INT8, bytes, false, null);
            Pointer source = Pointers.bytes(Internal.dbPrimaryBuffer(handle), bytes);
            Pointer.memcpy(Pointers.bytes(piece.address, bytes), source, bytes);
            return piece;
        } finally {
            Internal.deleteDataBuffer(handle);
        }
    }

    /** A piece of this storage, which must never be closed. */
    final Storage piece(long offset, long length) {
        return new Storage(this, offset, length, false);
    }

    /** Holds the memory, or throws if it is gone. */
    public final void enter() {
        enterToRead();
        touch();
    }

    /** {@link #enter} for a call that surely writes nothing. It ends with {@link #leaveUnchanged}. */
    public final void enterToRead() {
        hold();
        if (blank) {
            zero();
        }
    }

    /**
     * {@link #enter} for an op that overwrites all of it. True if that op gets it blank; should the op fail, it has to
     * {@link #blankAgain}.
     */
    public final boolean enterToOverwrite() {
        hold();
        touch();
        synchronized (this) {
            boolean claimed = blank;
            blank = false;
            return claimed;
        }
    }

    public final void blankAgain() {
        blank = true;
    }

    public final boolean isBlank() {
        return blank;
    }

    private void hold() {
        if (counts && !block.tryHold()) {
            throw new IllegalStateException(
                    whole == this ? NativeBuffer.RELEASED : "The workspace that held this array has freed its memory");
        }
    }

    /**
     * An object that stays the same for as long as nothing may have written the memory. Null once a pointer or an
     * address has been given out, since writes through those are not seen.
     */
    public final Object watch() {
        Object seen = token;
        if (seen == null) {
            synchronized (this) {
                seen = token;
                token = seen = seen == null ? new Object() : seen;
            }
        }
        return exposed ? null : seen;
    }

    private void touch() {
        if (token != null) {
            token = null;
        }
    }

    final void expose() {
        exposed = true;
    }

    public final void leave() {
        touch();
        leaveUnchanged();
    }

    public final void leaveUnchanged() {
        if (counts) {
            block.drop();
        }
        Reference.reachabilityFence(whole);
    }

    /** Throws if a workspace has given the memory to another array. A read is good if this passes after it. */
    public void confirm() {}

    /** Makes {@code holder} keep the memory for as long as it is reachable. */
    final Lease lendTo(Object holder) {
        expose();
        enter();
        try {
            return new Lease(holder, block);
        } finally {
            leave();
        }
    }

    private synchronized void zero() {
        if (blank) {
            Pointer.memset(new PagedPointer(address), 0, bytes);
            blank = false;
        }
    }

    /** Frees the memory as soon as nothing else holds it. A piece goes with its block. */
    final void close() {
        if (lease != null) {
            block.close();
            lease.end();
        }
    }
}
