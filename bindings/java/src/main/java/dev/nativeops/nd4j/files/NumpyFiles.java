package dev.nativeops.nd4j.files;

import static dev.nativeops.nd4j.arrays.Handles.stored;

import dev.nativeops.Internal;
import dev.nativeops.nd4j.arrays.Handles;
import dev.nativeops.nd4j.arrays.Strings;
import dev.nativeops.nd4j.memory.Heap;
import dev.nativeops.nd4j.memory.LeasedPointers;
import dev.nativeops.nd4j.memory.Loan;
import dev.nativeops.nd4j.memory.Pointers;
import dev.nativeops.nd4j.memory.Storage;
import java.io.File;
import java.lang.ref.Reference;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Consumer;
import org.bytedeco.javacpp.LongPointer;
import org.bytedeco.javacpp.Pointer;
import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.api.memory.MemcpyDirection;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.api.ops.performance.PerformanceTracker;
import org.nd4j.linalg.api.shape.Shape;
import org.nd4j.linalg.api.shape.options.ArrayOptionsHelper;

/**
 * Reads and writes NumPy's files through the library's own readers. A loaded array keeps the memory it was read into.
 */
public final class NumpyFiles {
    /** The bit of a shapeInfo's extras that marks complex numbers. */
    private static final long COMPLEX = 512;
    /** C's {@code SIZE_MAX}. */
    private static final long UNKNOWN_SIZE = -1;

    private NumpyFiles() {}

    public static INDArray load(File file) {
        return take(file.getPath(), array -> Internal.nd_load(Handles.path(file), array));
    }

    /** A pointer without a limit is trusted to hold as much as its header says. */
    public static INDArray decode(Pointer image) {
        int width = image.getClass() == Pointer.class ? 1 : image.sizeof();
        long size = image.limit() > 0 || image.isNull() ? (image.limit() - image.position()) * width : UNKNOWN_SIZE;
        long start = image.address() + image.position() * width;
        INDArray array = take("The image", result -> Internal.nd_decode_npy(start, size, result));
        Reference.reachabilityFence(image);
        return array;
    }

    public static Map<String, INDArray> loadArchive(File file) {
        long archive = stored(result -> Internal.nd_archive_open(Handles.path(file), result));
        try {
            Map<String, INDArray> arrays = new LinkedHashMap<>();
            for (long next = 0, count = stored(result -> Internal.nd_archive_count(archive, result)); next < count; ) {
                long index = next++;
                long text = stored(result -> Internal.nd_archive_name(archive, index, result));
                String name = Handles.text(text);
                arrays.put(name,
                        take(file + ": \"" + name + "\"", array -> Internal.nd_archive_load_at(archive, index, array)));
            }
            return arrays;
        } finally {
            Internal.nd_archive_close(archive);
        }
    }

    /** The {@code nd_array} that {@code read} gives, as ND4J's. */
    private static INDArray take(String subject, Consumer<long[]> read) {
        long start = PerformanceTracker.getInstance().helperStartTransaction();
        long array = stored(read);
        try {
            long[] buffer = new long[1];
            long address = stored(shapeInfo -> Internal.nd_as_buffer(array, buffer, shapeInfo));
            LongPointer shapeInfo = (LongPointer) Pointers.typed(DataType.INT64, address, 0);
            long[] words = new long[Shape.shapeInfoLength((int) shapeInfo.get())];
            shapeInfo.get(words);
            if ((Shape.extras(words) & COMPLEX) != 0) {
                throw new IllegalArgumentException(subject + " holds complex numbers, and ND4J has no such type");
            }
            DataType type = ArrayOptionsHelper.dataType(words);
            long length = Shape.isEmpty(words) ? 0 : Shape.length(words);
            if (type == DataType.UTF8) {
                return Strings.encoded(Handles.strings(array, length), Shape.shape(words), 'c');
            }
            INDArray loaded = Handles.adopted(Internal.dbCreateView(buffer[0], 0, 0), words);
            record(start, length * type.width());
            return loaded;
        } finally {
            Internal.nd_free(array);
        }
    }

    /** A whole file in memory, which goes when it is closed or unreachable. */
    public static Pointer encode(INDArray source) {
        long start = PerformanceTracker.getInstance().helperStartTransaction();
        Storage image = Handles.with(source, array -> {
            long size = stored(result -> Internal.nd_encode_npy(array, 0, 0, result));
            Storage memory = new Storage(Heap.allocate(size, DataType.UINT8, false));
            Loan.current().add(memory);
            Internal.nd_encode_npy(array, memory.address, size, new long[1]);
            return memory;
        });
        record(start, image.bytes);
        return LeasedPointers.owning(image);
    }

    private static void record(long start, long bytes) {
        PerformanceTracker.getInstance().helperRegisterTransaction(0, start, bytes, MemcpyDirection.HOST_TO_HOST);
    }
}
