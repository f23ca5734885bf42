package dev.nativeops.nd4j.shapes;

import dev.nativeops.nd4j.memory.NativeBuffer;
import dev.nativeops.nd4j.memory.Slabs;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReferenceArray;
import org.nd4j.linalg.api.buffer.DataBuffer;
import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.api.shape.Shape;
import org.nd4j.linalg.api.shape.options.ArrayOptionsHelper;
import org.nd4j.linalg.factory.Nd4j;

/**
 * A shapeInfo, as words and as a buffer. Recent ones are cached; unlike the library's own, they are freed when they
 * have left the cache and no array has them.
 */
public final class ShapeInfo {
    static final long EMPTY = 8;

    private static final int MAX_RANK = 32;
    /** The entries of each cache. A new one takes the place of the one with the same hash. */
    private static final int SLOTS = 1 << 13;
    private static final long[] NONE = {};

    private static final AtomicReferenceArray<ShapeInfo> CACHE = new AtomicReferenceArray<>(SLOTS);
    /** By shape, order and dtype, which saves working out strides. Entries are immutable, so races are harmless. */
    private static final ShapeInfo[] DENSE = new ShapeInfo[SLOTS];
    private static final AtomicLong CACHED_BYTES = new AtomicLong();
    /** Apart from the threads' slabs, so that the cache holds on to nothing else. */
    private static final Slabs SLABS = new Slabs();

    private static final long[] TYPE_BITS = new long[DataType.values().length];
    private static final long[][] SCALARS = new long[TYPE_BITS.length][];

    static {
        for (DataType type : DataType.values()) {
            if (type != DataType.UNKNOWN) {
                TYPE_BITS[type.ordinal()] = ArrayOptionsHelper.setOptionBit(0, type);
                SCALARS[type.ordinal()] = new long[] {0, bits(type), 1, 'c'};
            }
        }
    }

    public final long[] words;
    public final DataBuffer buffer;

    private ShapeInfo(long[] words) {
        this.words = words;
        synchronized (SLABS) {
            buffer = new NativeBuffer(DataType.INT64, words.length, SLABS.cut(words.length * Long.BYTES));
        }
        buffer.setData(words);
        buffer.setConstant(true);
    }

    public static long bits(DataType type) {
        return TYPE_BITS[type.ordinal()];
    }

    public static long[] scalarWords(DataType type) {
        return SCALARS[type.ordinal()];
    }

    static long cachedBytes() {
        return CACHED_BYTES.get();
    }

    public static ShapeInfo of(long[] shape, long[] strides, long ews, char order, DataType type, boolean empty) {
        return of(shape, strides, ews, order, bits(type) | (empty ? EMPTY : 0));
    }

    /** The arguments stay as they are, unless the array is empty or has rank 0. */
    public static ShapeInfo of(long[] shape, long[] strides, long ews, char order, long extras) {
        int rank = shape.length;
        if (rank > MAX_RANK || strides.length < rank) {
            throw new IllegalArgumentException("Shape " + Arrays.toString(shape) + " needs a stride for each axis and a"
                    + " rank of at most " + MAX_RANK + ", but has strides " + Arrays.toString(strides));
        }
        long[] words = new long[2 * rank + 4];
        boolean zero = false;
        words[0] = rank;
        for (int axis = 0; axis < rank; axis++) {
            words[1 + axis] = shape[axis];
            words[1 + rank + axis] = strides[axis];
            zero |= shape[axis] == 0;
        }
        words[2 * rank + 1] = extras;
        words[2 * rank + 2] = rank == 0 && (extras & EMPTY) != 0 ? 1 : ews;
        words[2 * rank + 3] = rank == 0 ? 'c' : order;
        if (zero) {
            Arrays.fill(words, 1 + rank, 2 * rank + 3, 0);
            words[2 * rank + 1] = bits(ArrayOptionsHelper.dataType(extras)) | EMPTY;
        }
        return of(words);
    }

    /** {@code words} may become part of the cache, and must not change afterwards. */
    public static ShapeInfo of(long[] words) {
        int slot = slot(words, 0);
        ShapeInfo cached = CACHE.get(slot);
        if (cached != null && Arrays.equals(cached.words, words)) {
            return cached;
        }
        ShapeInfo made = new ShapeInfo(words);
        ShapeInfo evicted = CACHE.getAndSet(slot, made);
        CACHED_BYTES.addAndGet(made.bytes() - (evicted == null ? 0 : evicted.bytes()));
        return made;
    }

    /** That of a new array. */
    public static ShapeInfo dense(DataType type, long[] shape, char order) {
        int slot = slot(shape, bits(type) + order);
        ShapeInfo cached = DENSE[slot];
        if (cached == null || !cached.describes(type, shape, order)) {
            long[] strides = shape.length == 0 ? NONE : Nd4j.getStrides(shape, order);
            cached = of(shape, strides, Shape.elementWiseStride(shape, strides, order == 'f'), order, type, false);
            DENSE[slot] = cached;
        }
        return cached;
    }

    private boolean describes(DataType type, long[] shape, char order) {
        int rank = shape.length;
        if (words[0] != rank || (words[2 * rank + 1] & ~EMPTY) != bits(type)) {
            return false;
        }
        for (int axis = 0; axis < rank; axis++) {
            if (words[1 + axis] != shape[axis]) {
                return false;
            }
        }
        return rank == 0 || words[2 * rank + 3] == order;
    }

    /** Its words, once on the Java heap and once in native memory. */
    private long bytes() {
        return 2L * Long.BYTES * words.length;
    }

    private static int slot(long[] values, long seed) {
        return (int) (hash(values, seed) >>> 51) & (SLOTS - 1);
    }

    /** A hash whose high bits are the good ones. */
    static long hash(long[] values, long seed) {
        long hash = seed * 0x9E3779B97F4A7C15L;
        for (long value : values) {
            hash = (Long.rotateLeft(hash, 23) + value) * 0x9E3779B97F4A7C15L;
        }
        return hash;
    }
}
