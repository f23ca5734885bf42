package dev.nativeops.nd4j.arrays;

import dev.nativeops.nd4j.memory.TextBuffer;
import dev.nativeops.nd4j.shapes.ShapeInfo;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.stream.Collectors;
import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.api.shape.Shape;
import org.nd4j.linalg.cpu.nativecpu.buffer.Utf8Buffer;

/** Arrays of strings. Their text starts after one offset for each, so an array has all the strings of its buffer. */
public final class Strings {
    private Strings() {}

    public static INDArray array(Collection<String> strings, long[] shape, char order) {
        return encoded(
                strings.stream().map(text -> text.getBytes(StandardCharsets.UTF_8)).collect(Collectors.toList()),
                shape,
                order);
    }

    /** {@code strings} are in the order of memory. */
    public static NativeArray encoded(List<byte[]> strings, long[] shape, char order) {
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
                TextBuffer.copyOf(memory.flip(), strings.size()), ShapeInfo.dense(DataType.UTF8, shape, order));
    }

    /** The array that {@code info} describes from string number {@code offset} on. A part of the buffer is copied. */
    static NativeArray view(Utf8Buffer buffer, long offset, ShapeInfo info) {
        boolean whole = offset == 0 && Shape.length(info.words) == buffer.getNumWords();
        return whole ? new NativeArray(buffer, info) : gather(buffer, offset, info.words, Shape.order(info.words));
    }

    /** A dense copy in {@code order}. */
    static INDArray copy(INDArray array, char order) {
        return gather((Utf8Buffer) array.data(), 0, array.shapeInfoJava(), order == 'a' ? array.ordering() : order);
    }

    private static NativeArray gather(Utf8Buffer buffer, long offset, long[] shapeInfo, char order) {
        ByteBuffer memory = TextBuffer.memoryOf(buffer);
        long[] shape = Shape.shape(shapeInfo), strides = Shape.stride(shapeInfo);
        long count = buffer.getNumWords(), length = Shape.length(shapeInfo);
        int header = (int) (count + 1) * Long.BYTES;
        List<byte[]> strings = new ArrayList<>();
        for (long position = 0; position < length; position++) {
            long slot = offset, rest = position;
            for (int turn = 0; turn < shape.length; turn++) {
                int axis = order == 'f' ? turn : shape.length - 1 - turn;
                slot += rest % shape[axis] * strides[axis];
                rest /= shape[axis];
            }
            if (slot < 0 || slot >= count) {
                throw new IllegalArgumentException("Shape " + Arrays.toString(shape) + " with strides "
                        + Arrays.toString(strides) + " at offset " + offset + " reaches past " + count + " strings");
            }
            int place = (int) slot * Long.BYTES;
            strings.add(Arrays.copyOfRange(memory.array(),
                    header + (int) memory.getLong(place), header + (int) memory.getLong(place + Long.BYTES)));
        }
        return encoded(strings, shape, order);
    }
}
