package dev.nativeops.nd4j.memory;

import java.lang.invoke.VarHandle;
import java.util.Map;
import java.util.concurrent.ConcurrentSkipListMap;
import org.bytedeco.javacpp.Pointer;
import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.api.memory.MemoryWorkspace;
import org.nd4j.linalg.api.memory.pointers.PagedPointer;

/**
 * A block that a workspace cuts its arrays from. The workspace frees or reuses it while arrays may still point there.
 *
 * <p>A large block is closed when it is freed; a small one goes with its last array, since programs that read such
 * arrays happen to work on stock. The workspace fills the block from its start in one <i>lap</i> after another, and an
 * array is whole until a later lap reaches it.
 */
public final class WorkspaceMemory {
    private static final long LARGE = 1 << 20;
    private static final ConcurrentSkipListMap<Long, WorkspaceMemory> BLOCKS = new ConcurrentSkipListMap<>();

    private final Storage whole;
    private final boolean closable;
    /** The bytes of all earlier laps. */
    private long lapStart;
    /** Where the last array ends, counted through all laps. */
    private volatile long position;
    /** The last lap that has ended. */
    private volatile Lap ended;

    private WorkspaceMemory(Block block, boolean closable) {
        whole = new Storage(block);
        this.closable = closable;
    }

    /** A lap that has ended, and the last one before it that went further. */
    private static final class Lap {
        final long start, reach;
        final Lap further;

        Lap(long start, long reach, Lap earlier) {
            while (earlier != null && earlier.reach <= reach) {
                earlier = earlier.further;
            }
            this.start = start;
            this.reach = reach;
            further = earlier;
        }
    }

    private final class Piece extends Storage {
        private final long start;

        Piece(long offset, long bytes) {
            super(whole, offset, bytes, closable);
            start = lapStart + offset;
        }

        @Override
        public void confirm() {
            VarHandle.acquireFence();
            if (position - start > whole.bytes && isOverwritten()) {
                throw new IllegalStateException("The workspace that held this array has given its memory to another;"
                        + " detach() an array that is needed after its scope");
            }
        }

        private boolean isOverwritten() {
            long reach = Math.floorMod(position - 1, whole.bytes) + 1;
            for (Lap lap = ended; lap != null && lap.start > start; lap = lap.further) {
                reach = Math.max(reach, lap.reach);
            }
            return reach > address - whole.address;
        }
    }

    static void register(Block block) {
        BLOCKS.put(block.address, new WorkspaceMemory(block, block.bytes >= LARGE || !Lease.COLLECTS));
    }

    /** A mapped file is closed whatever its size. {@code unmap} runs when nothing holds it any longer. */
    public static void registerMapping(long address, long bytes, Runnable unmap) {
        BLOCKS.put(address, new WorkspaceMemory(unowned(address, bytes, unmap), true));
    }

    private static Block unowned(long address, long bytes, Runnable free) {
        return new Block(address, bytes) {
            @Override
            void free() {
                free.run();
            }
        };
    }

    /** Gives up the block at {@code address}. False if there is none. */
    public static boolean release(long address) {
        WorkspaceMemory memory = BLOCKS.remove(address);
        if (memory != null && memory.closable) {
            memory.whole.close();
        }
        return memory != null;
    }

    static Storage allocate(MemoryWorkspace workspace, DataType type, long length, boolean initialize) {
        long bytes = Math.multiplyExact(length, type.width());
        // The zeros come after the arrays that lay there have lost their claim.
        long address = workspace.alloc(bytes, type, false).address();
        Map.Entry<Long, WorkspaceMemory> below = BLOCKS.floorEntry(address);
        Storage storage = below != null && address - below.getKey() < below.getValue().whole.bytes
                ? below.getValue().cut(address - below.getKey(), bytes)
                // Another memory manager has made it, and frees it.
                : new Storage(unowned(address, bytes, () -> {}));
        if (initialize) {
            Pointer.memset(new PagedPointer(address), 0, bytes);
        }
        return storage;
    }

    private Storage cut(long offset, long bytes) {
        if (offset < position - lapStart) {
            ended = new Lap(lapStart, position - lapStart, ended);
            lapStart += whole.bytes;
        }
        position = lapStart + offset + bytes;
        return new Piece(offset, bytes);
    }
}
