package dev.nativeops.nd4j.arrays;

import dev.nativeops.Internal;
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
import java.util.List;
import java.util.function.Consumer;
import java.util.function.LongFunction;
import org.bytedeco.javacpp.Pointer;
import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.api.shape.Shape;
import org.nd4j.linalg.api.shape.options.ArrayOptionsHelper;
import org.nd4j.linalg.cpu.nativecpu.buffer.BaseCpuDataBuffer;

/** Passes arrays, paths and texts to the library's {@code nd_} functions, and takes their results. */
public final class Handles {
    private Handles() {}

    /** What a native function stores through its last argument. */
    public static long stored(Consumer<long[]> function) {
        long[] result = new long[1];
        function.accept(result);
        return result[0];
    }

    /** The bytes by which this JVM would name the file to the system. */
    public static byte[] path(File file) {
        String path = file.getAbsolutePath();
        if (path.indexOf('\0') >= 0) {
            throw new IllegalArgumentException("The path " + path.replace("\0", "\\0") + " holds a NUL");
        }
        // Names on Windows are UTF-16, which the library takes as UTF-8. Elsewhere they are Java's own bytes.
        String charset = File.separatorChar == '\\' ? "UTF-8" : System.getProperty("sun.jnu.encoding", "UTF-8");
        return (path + '\0').getBytes(Charset.forName(charset));
    }

    public static List<byte[]> strings(long array, long count) {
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

    /** Calls {@code work} with {@code source} as an {@code nd_array}, during a loan. */
    public static <T> T with(INDArray source, LongFunction<T> work) {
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

    /** The C string at this address. */
    public static String text(long address) {
        return new String(Pointers.bytes(address, 0).getStringBytes(), StandardCharsets.UTF_8);
    }

    /** Takes over an {@code OpaqueDataBuffer} that holds the dense array with this shapeInfo, and nothing else. */
    public static INDArray adopted(long buffer, long[] shapeInfo) {
        DataType type = ArrayOptionsHelper.dataType(shapeInfo);
        long length = Shape.isEmpty(shapeInfo) ? 0 : Shape.length(shapeInfo);
        Storage memory = Storage.adopt(buffer, length * type.width());
        ShapeInfo dense = length == 0 && Shape.rank(shapeInfo) == 0 ? ShapeInfo.of(shapeInfo)
                : ShapeInfo.dense(type, Shape.shape(shapeInfo), Shape.order(shapeInfo));
        return new NativeArray(new NativeBuffer(type, length, memory), dense);
    }
}
