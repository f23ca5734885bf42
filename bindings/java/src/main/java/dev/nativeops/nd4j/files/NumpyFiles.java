package dev.nativeops.nd4j.files;

import dev.nativeops.Internal;
import dev.nativeops.nd4j.arrays.NativeArray;
import dev.nativeops.nd4j.arrays.Strings;
import dev.nativeops.nd4j.memory.Heap;
import dev.nativeops.nd4j.memory.LeasedPointers;
import dev.nativeops.nd4j.memory.Loan;
import dev.nativeops.nd4j.memory.NativeBuffer;
import dev.nativeops.nd4j.memory.Pointers;
import dev.nativeops.nd4j.memory.Storage;
import dev.nativeops.nd4j.shapes.ShapeInfo;
import java.io.File;
import java.lang.ref.Reference;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.LongFunction;
import org.bytedeco.javacpp.LongPointer;
import org.bytedeco.javacpp.Pointer;
import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.api.memory.MemcpyDirection;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.api.ops.performance.PerformanceTracker;
import org.nd4j.linalg.api.shape.Shape;
import org.nd4j.linalg.api.shape.options.ArrayOptionsHelper;
import org.nd4j.linalg.cpu.nativecpu.buffer.BaseCpuDataBuffer;

/**
 * Reads and writes NumPy's files through the library's own readers. A loaded array keeps the memory it was read into.
 */
public final class NumpyFiles {
    /** The bit of a shapeInfo's extras that marks complex numbers. */
    private static final long COMPLEX = 512;
    /** C's {@code SIZE_MAX}. */
    private static final long UNKNOWN_SIZE = -1;

    private NumpyFiles() {}

    /** What a native function stores through its last argument. */
    private static long stored(Consumer<long[]> function) {
        long[] result = new long[1];
        function.accept(result);
        return result[0];
    }

    /** The bytes by which this JVM would name the file to the system. */
    private static byte[] path(File file) {
        String path = file.getAbsolutePath();
        if (path.indexOf('\0') >= 0) {
            throw new IllegalArgumentException("The path " + path.replace("\0", "\\0") + " holds a NUL");
        }
        return (path + '\0').getBytes(Charset.forName(System.getProperty("sun.jnu.encoding", "UTF-8")));
    }

    public static INDArray load(File file) {
        return take(file.getPath(), array -> Internal.nd_load(path(file), array));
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
        long archive = stored(result -> Internal.nd_archive_open(path(file), result));
        try {
            Map<String, INDArray> arrays = new LinkedHashMap<>();
            for (long next = 0, count = stored(result -> Internal.nd_archive_count(archive, result)); next < count; ) {
                long index = next++;
                long text = stored(result -> Internal.nd_archive_name(archive, index, result));
                String name = new String(Pointers.bytes(text, 0).getStringBytes(), StandardCharsets.UTF_8);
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
                return Strings.encoded(strings(array, length), Shape.shape(words), 'c');
            }
            Storage memory = new Storage(Heap.adopt(Internal.dbCreateView(buffer[0], 0, 0), length * type.width()));
            record(start, memory.bytes);
            ShapeInfo dense = ShapeInfo.dense(type, Shape.shape(words), Shape.order(words));
            return new NativeArray(new NativeBuffer(type, length, memory), dense);
        } finally {
            Internal.nd_free(array);
        }
    }

    private static List<byte[]> strings(long array, long count) {
        List<byte[]> strings = new ArrayList<>();
        long[] text = new long[1], length = new long[1];
        for (long index = 0; index < count; index++) {
            Internal.nd_string_at(array, index, text, length);
            byte[] bytes = new byte[Math.toIntExact(length[0])];
            if (bytes.length > 0) {
                Pointers.bytes(text[0], bytes.length).get(bytes);
            }
            strings.add(bytes);
        }
        return strings;
    }

    /** A whole file in memory, which goes when it is closed or unreachable. */
    public static Pointer encode(INDArray source) {
        long start = PerformanceTracker.getInstance().helperStartTransaction();
        Storage image = withArray(source, array -> {
            long size = stored(result -> Internal.nd_encode_npy(array, 0, 0, result));
            Storage memory = new Storage(Heap.allocate(size, DataType.UINT8, false));
            Loan.current().add(memory);
            Internal.nd_encode_npy(array, memory.address, size, new long[1]);
            return memory;
        });
        record(start, image.bytes);
        return LeasedPointers.owning(image);
    }

    /** Calls {@code work} with {@code source} as an {@code nd_array}, during a loan. */
    private static <T> T withArray(INDArray source, LongFunction<T> work) {
        return Loan.call(() -> {
            Pointer buffer = source.isEmpty() ? null : ((BaseCpuDataBuffer) source.data()).getOpaqueDataBuffer();
            long handle = buffer == null ? 0 : buffer.address();
            long array = stored(result -> Internal.nd_from_buffer(handle, source.shapeInfoJava().clone(), result));
            try {
                return work.apply(array);
            } finally {
                Internal.nd_free(array);
                Reference.reachabilityFence(buffer);
                Reference.reachabilityFence(source);
            }
        });
    }

    private static void record(long start, long bytes) {
        PerformanceTracker.getInstance().helperRegisterTransaction(0, start, bytes, MemcpyDirection.HOST_TO_HOST);
    }
}
