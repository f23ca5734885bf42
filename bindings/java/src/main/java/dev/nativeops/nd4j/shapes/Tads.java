package dev.nativeops.nd4j.shapes;

import dev.nativeops.nd4j.memory.NativeBuffer;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.stream.IntStream;
import org.nd4j.common.primitives.Pair;
import org.nd4j.linalg.api.buffer.DataBuffer;
import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.api.shape.options.ArrayOptionsHelper;
import org.nd4j.linalg.cache.TADManager;

/** The sub-arrays that span some axes of an array: ND4J's "tensors along dimension". */
public final class Tads {
    private static final int SLOTS = 1 << 8;
    /** A longer table of offsets is made anew for each caller, which bounds the cache. */
    private static final long MOST_CACHED_OFFSETS = 1 << 13;
    private static final AtomicReferenceArray<Tads> CACHE = new AtomicReferenceArray<>(SLOTS);

    /** The shapeInfo of each of them. */
    public final ShapeInfo shape;
    public final long count;

    private final long[] parent;
    /** Bit {@code k} says that they span axis {@code k}. */
    private final long axes;
    private volatile DataBuffer offsets;

    private Tads(long[] parent, long axes) {
        this.parent = parent;
        this.axes = axes;
        long product = 1;
        for (int axis = 0; axis < rank(); axis++) {
            product *= spans(axis) ? 1 : size(axis);
        }
        count = product;
        shape = Long.bitCount(axes) == rank() ? ShapeInfo.of(parent) : describe();
    }

    public static Tads of(INDArray array, long axes) {
        long[] parent = array.shapeInfoJava();
        int slot = (int) (ShapeInfo.hash(parent, axes) >>> 56) & (SLOTS - 1);
        Tads cached = CACHE.get(slot);
        if (cached == null || cached.axes != axes || !Arrays.equals(cached.parent, parent)) {
            cached = new Tads(parent, axes);
            CACHE.set(slot, cached);
        }
        return cached;
    }

    /**
     * The bits of the axes in {@code list}. None, or {@code Integer.MAX_VALUE}, means all; -1 if one does not exist.
     */
    public static long axes(int rank, int[] list) {
        if (list == null || list.length == 0 || rank == 0 || list[0] == Integer.MAX_VALUE) {
            return (1L << rank) - 1;
        }
        long axes = 0;
        for (int axis : list) {
            axes |= axis < -rank || axis >= rank ? -1 : 1L << (axis < 0 ? axis + rank : axis);
        }
        return axes;
    }

    private int rank() { return (int) parent[0]; }
    private long size(int axis) { return parent[1 + axis]; }
    private long stride(int axis) { return parent[1 + rank() + axis]; }
    private boolean spans(int axis) { return (axes >> axis & 1) != 0; }

    /** In elements from the parent's first. They are numbered with the last axis fastest. */
    public long offset(long index) {
        long offset = 0;
        for (int axis = rank() - 1; axis >= 0 && index > 0; axis--) {
            if (!spans(axis)) {
                offset += index % size(axis) * stride(axis);
                index /= size(axis);
            }
        }
        return offset;
    }

    private ShapeInfo describe() {
        int[] spanned = IntStream.range(0, rank()).filter(this::spans).toArray();
        int[] moving = Arrays.stream(spanned).filter(axis -> size(axis) != 1).toArray();
        boolean rowMajor = true, columnMajor = true;
        for (int k = 1; k < moving.length; k++) {
            rowMajor &= stride(moving[k - 1]) == stride(moving[k]) * size(moving[k]);
            columnMajor &= stride(moving[k]) == stride(moving[k - 1]) * size(moving[k - 1]);
        }
        char order = (char) parent[2 * rank() + 3];
        long ews = moving.length == 0 ? 1 : 0;
        if (moving.length > 0 && (rowMajor || columnMajor)) {
            ews = stride(moving[rowMajor ? moving.length - 1 : 0]);
            order = moving.length == 1 ? order : rowMajor ? 'c' : 'f';
        }
        DataType type = ArrayOptionsHelper.dataType(parent);
        long[] sizes = Arrays.stream(spanned).mapToLong(this::size).toArray();
        return ShapeInfo.of(sizes, Arrays.stream(spanned).mapToLong(this::stride).toArray(), ews, order, type, false);
    }

    private DataBuffer offsets() {
        DataBuffer table = offsets;
        if (table == null) {
            table = NativeBuffer.allocate(DataType.INT64, count, true, null);
            for (long index = 0; index < count; index++) {
                table.put(index, offset(index));
            }
            table.setConstant(true);
            offsets = count <= MOST_CACHED_OFFSETS ? table : null;
        }
        return table;
    }

    /** The executioner's {@code getTADManager()}. */
    public static final class Manager implements TADManager {
        @Override
        public Pair<DataBuffer, DataBuffer> getTADOnlyShapeInfo(INDArray array, int... dimensions) {
            // ND4J's Java sends axes past the rank, which stock ignores.
            int[] known = dimensions == null ? null : Arrays.stream(dimensions)
                    .filter(axis -> axis >= -array.rank() && axis < array.rank())
                    .toArray();
            Tads tads = of(array, axes(array.rank(), known));
            return new Pair<>(tads.shape.buffer, tads.offsets());
        }

        @Override
        public void purgeBuffers() {
            for (int slot = 0; slot < SLOTS; slot++) {
                CACHE.set(slot, null);
            }
        }

        @Override
        public long getCachedBytes() {
            long words = 0;
            for (int slot = 0; slot < SLOTS; slot++) {
                Tads tads = CACHE.get(slot);
                words += tads == null ? 0 : tads.shape.words.length + (tads.offsets == null ? 0 : tads.count);
            }
            return words * Long.BYTES;
        }
    }
}
