package dev.nativeops.nd4j;

import java.util.Map;
import java.util.concurrent.ConcurrentSkipListMap;

/**
 * The blocks that workspaces cut their arrays from. A workspace frees them while arrays may still point there, so each
 * array knows its block. A large one is freed at once, and using its arrays is an error; a small one goes with its last
 * array, since programs that read such arrays happen to work on stock.
 */
final class WorkspaceMemory {
    private static final long LARGE = 1 << 20;
    private static final ConcurrentSkipListMap<Long, Allocation> BLOCKS = new ConcurrentSkipListMap<>();

    private WorkspaceMemory() {}

    static void register(Allocation block) {
        BLOCKS.put(block.address, block);
    }

    /** The block that holds {@code address}, or null if another memory manager made it. */
    static Allocation holding(long address) {
        Map.Entry<Long, Allocation> below = BLOCKS.floorEntry(address);
        return below != null && address - below.getKey() < below.getValue().bytes ? below.getValue() : null;
    }

    /** Gives up the block at {@code address}. False if there is none. */
    static boolean release(long address) {
        Allocation block = BLOCKS.remove(address);
        if (block != null && (block.bytes >= LARGE || block.handle == 0 || !Heap.COLLECTS)) {
            block.close();
        }
        return block != null;
    }
}
