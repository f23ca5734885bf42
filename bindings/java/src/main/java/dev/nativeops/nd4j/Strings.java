package dev.nativeops.nd4j;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.Collection;
import java.util.List;
import java.util.stream.Collectors;
import org.bytedeco.javacpp.BytePointer;
import org.bytedeco.javacpp.LongPointer;
import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.cpu.nativecpu.buffer.Utf8Buffer;

/** Arrays of strings: one offset for each and one for the end, and then their bytes in UTF-8. */
final class Strings {
    private Strings() {}

    /** The output of an op, which starts as empty strings. */
    static final class Buffer extends Utf8Buffer {
        private static final long serialVersionUID = 1;

        Buffer(long count) {
            super(count, true);
        }

        /** Takes note of what an op has written. */
        void refresh() {
            long text = new LongPointer(ptrDataBuffer.primaryBuffer()).get(numWords);
            length = (numWords + 1) * Long.BYTES + text;
            underlyingLength = length;
            pointer = null;
            actualizePointerAndIndexer();
        }

        /** Java's serialisation writes stock's class, so that stock can read it. */
        private Object writeReplace() {
            byte[] bytes = new byte[Math.toIntExact(length)];
            ((BytePointer) pointer()).get(bytes);
            return new Utf8Buffer(bytes, numWords);
        }
    }

    static INDArray array(Collection<String> strings, long[] shape, char order) {
        return encoded(
                strings.stream().map(text -> text.getBytes(StandardCharsets.UTF_8)).collect(Collectors.toList()),
                shape,
                order);
    }

    static INDArray encoded(List<byte[]> strings, long[] shape, char order) {
        long text = strings.stream().mapToLong(bytes -> bytes.length).sum();
        ByteBuffer memory = ByteBuffer.allocate(Math.toIntExact((strings.size() + 1L) * Long.BYTES + text));
        memory.order(ByteOrder.nativeOrder());
        long offset = 0;
        for (byte[] bytes : strings) {
            memory.putLong(offset);
            offset += bytes.length;
        }
        memory.putLong(offset);
        strings.forEach(memory::put);
        return new NativeArray(
                new Utf8Buffer(memory.array(), strings.size()), ShapeInfo.dense(DataType.UTF8, shape, order));
    }
}
