package dev.nativeops.nd4j.memory;

import org.nd4j.linalg.api.buffer.DataType;

/**
 * Cuts small buffers from zeroed blocks, so that most cost no native call and no lease. A slab is freed with the last
 * of its buffers, so each range of sizes has slabs of its own, which bounds what one kept array holds on to.
 */
public final class Slabs {
    /** The most bytes of a buffer that is cut from a slab. */
    static final int LARGEST_PIECE = 1 << 10;

    private static final int[] LARGEST_PIECES = {8, 32, 128, 256, LARGEST_PIECE};
    private static final int[] SLAB_BYTES = {256, 1 << 10, 2 << 10, 4 << 10, 8 << 10};
    private static final int ALIGNMENT = 32;

    private final Storage[] slabs = new Storage[SLAB_BYTES.length];
    private final int[] used = SLAB_BYTES.clone();

    /** Storage for {@code bytes} zeros. */
    public Storage cut(int bytes) {
        int range = 0;
        while (bytes > LARGEST_PIECES[range]) {
            range++;
        }
        int alignment = Math.min(ALIGNMENT, LARGEST_PIECES[range]);
        int size = (Math.max(bytes, 1) + alignment - 1) & -alignment;
        if (size > SLAB_BYTES[range] - used[range]) {
            slabs[range] = new Storage(Heap.allocate(SLAB_BYTES[range], DataType.UINT8, true));
            used[range] = 0;
        }
        Storage piece = slabs[range].piece(used[range], bytes);
        used[range] += size;
        return piece;
    }
}
