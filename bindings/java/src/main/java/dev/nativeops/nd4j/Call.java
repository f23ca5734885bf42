package dev.nativeops.nd4j;

import dev.nativeops.Internal;
import java.lang.ref.Reference;
import java.util.ArrayList;
import java.util.List;
import org.nd4j.linalg.api.buffer.DataBuffer;
import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.cpu.nativecpu.buffer.BaseCpuDataBuffer;

/**
 * One crossing into the library, packed as {@code nd_packed_run} reads it. Inputs, outputs, integers, floats, booleans
 * and dtypes are added in that order. It writes into the thread's frame, so no other op may run until this one has.
 */
final class Call {
    static final int IN_PLACE = 1;
    static final int ANY_SHAPE = 2;

    private static final int INPUTS = 0, OUTPUTS = 1, INTS = 2, FLOATS = 3, BOOLS = 4, DTYPES = 5;
    private static final int FLAGS_AT = 2, GENERATOR_AT = 3, HEAD = 4;
    /** In place of an operand's size: its address is that of an {@code OpaqueDataBuffer}. */
    private static final long HANDLE = -1;

    private final Frame frame = Frame.current();
    private int size = HEAD + 1;
    /** The list that is being written, where its length goes, and that length. */
    private int list = INPUTS, lengthAt = HEAD, length;

    /** What must stay reachable until the call returns. */
    private Object first, second, third;
    private List<Object> others;

    Call(Kind kind, long op) {
        frame.set(0, kind.number);
        frame.set(1, op);
        frame.set(FLAGS_AT, 0);
        frame.set(GENERATOR_AT, 0);
    }

    Call(Kind routine) {
        this(routine, 0);
    }

    Call flags(int flags) {
        frame.set(FLAGS_AT, flags);
        return this;
    }

    Call generator(long address) {
        frame.set(GENERATOR_AT, address);
        return this;
    }

    Call input(INDArray array) {
        return operand(INPUTS, array);
    }

    Call output(INDArray array) {
        return operand(OUTPUTS, array);
    }

    /** Adds an input of one element, without an array. See {@link #takesScalar}. */
    Call scalar(DataType type, Number value) {
        switch (type) {
            case FLOAT: frame.cells.putFloat(0, value.floatValue()); break;
            case DOUBLE: frame.cells.putDouble(0, value.doubleValue()); break;
            case INT: frame.cells.putInt(0, value.intValue()); break;
            case LONG: frame.cells.putLong(0, value.longValue()); break;
            default: throw new IllegalArgumentException("A scalar of " + type + " needs an array");
        }
        return cell(INPUTS, type);
    }

    static boolean takesScalar(DataType type) {
        return type == DataType.FLOAT || type == DataType.DOUBLE || type == DataType.INT32 || type == DataType.INT64;
    }

    Call ints(int... values) {
        open(INTS, values.length, values.length);
        for (int value : values) {
            put(value);
        }
        return this;
    }

    Call ints(long[] values) {
        open(INTS, values.length, values.length);
        for (long value : values) {
            put(value);
        }
        return this;
    }

    Call floats(double... values) {
        open(FLOATS, values.length, values.length);
        for (double value : values) {
            put(Double.doubleToRawLongBits(value));
        }
        return this;
    }

    Call bools(boolean... values) {
        open(BOOLS, values.length, values.length);
        for (boolean value : values) {
            put(value ? 1 : 0);
        }
        return this;
    }

    Call dtypes(DataType... values) {
        open(DTYPES, values.length, values.length);
        for (DataType value : values) {
            put(value.toInt());
        }
        return this;
    }

    void run() {
        finish();
        Internal.nd_packed_run(frame.address(0), size);
        fence();
    }

    /** Runs a routine whose only output is one number, and returns that. */
    double number() {
        cell(OUTPUTS, DataType.DOUBLE).run();
        return frame.cells.getDouble(0);
    }

    /** The shapeInfos of a named op's outputs. */
    List<long[]> outputShapes() {
        finish();
        int count = 0;
        do {
            frame.reserve(size, count);
            Internal.nd_packed_shapes(
                    frame.address(0), size, frame.address(size), frame.capacity() - size, frame.cellsAddress);
            count = Math.toIntExact(frame.cells.getLong(0));
        } while (count > frame.capacity() - size);
        fence();
        List<long[]> shapes = new ArrayList<>(2);
        for (int at = size; at < size + count; ) {
            long[] words = new long[2 * (int) frame.get(at) + 4];
            for (int index = 0; index < words.length; index++) {
                words[index] = frame.get(at++);
            }
            shapes.add(words);
        }
        return shapes;
    }

    private Call cell(int role, DataType type) {
        return operand(role, frame.cellsAddress, Long.BYTES, 0, false, ShapeInfo.scalarWords(type));
    }

    private Call operand(int role, INDArray array) {
        DataBuffer data = array.data();
        long[] words = array.shapeInfoJava();
        if (data instanceof NativeBuffer) {
            NativeBuffer buffer = (NativeBuffer) data;
            Storage storage = buffer.storage();
            boolean blank = role == OUTPUTS && storage.isBlank() && storage.claim(array);
            storage.ensureUsable();
            keep(storage.allocation);
            return storage.isWhole()
                    ? operand(role, storage.allocation.handle, HANDLE, buffer.byteOffset(), blank, words)
                    : operand(role, storage.address, storage.bytes, buffer.byteOffset(), blank, words);
        } else if (data == null || array.isEmpty()) {
            return operand(role, 0, 0, 0, false, words);
        } else if (data instanceof BaseCpuDataBuffer) {
            keep(data);
            return operand(role, ((BaseCpuDataBuffer) data).getOpaqueDataBuffer().address(), HANDLE, 0, false, words);
        }
        throw new IllegalArgumentException("An op cannot read a " + data.getClass().getSimpleName());
    }

    private Call operand(int role, long address, long bytes, long offset, boolean blank, long[] words) {
        open(role, 1, 4 + words.length);
        put(address);
        put(bytes);
        put(offset);
        put(blank ? 1 : 0);
        for (long word : words) {
            put(word);
        }
        return this;
    }

    /** Counts {@code entries} more in list number {@code next}, and makes room for their words. */
    private void open(int next, int entries, int words) {
        assert next >= list;
        frame.reserve(size, words + DTYPES);
        for (; list < next; list++) {
            frame.set(lengthAt, length);
            lengthAt = size++;
            length = 0;
        }
        length += entries;
    }

    private void put(long word) {
        frame.set(size++, word);
    }

    private void finish() {
        open(DTYPES, 0, 0);
        frame.set(lengthAt, length);
    }

    private void keep(Object owner) {
        if (first == null) {
            first = owner;
        } else if (second == null) {
            second = owner;
        } else if (third == null) {
            third = owner;
        } else {
            others = others == null ? new ArrayList<>() : others;
            others.add(owner);
        }
    }

    private void fence() {
        Reference.reachabilityFence(first);
        Reference.reachabilityFence(second);
        Reference.reachabilityFence(third);
        Reference.reachabilityFence(others);
    }
}
