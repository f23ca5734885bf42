package dev.nativeops.nd4j;

import dev.nativeops.Internal;
import java.lang.ref.Reference;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.bytedeco.javacpp.Pointer;
import org.nd4j.linalg.api.buffer.DataBuffer;
import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.api.shape.Shape;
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

    /** The memory of the operands, of which the first {@code entered} are held. */
    private Storage[] storages = new Storage[4];
    private int operands, entered;
    /** Bit {@code k} says that the op overwrites all of blank storage {@code k}, and then that it has claimed it. */
    private long overwritten;
    /** Operands of stock's classes, which the library holds by their handles. */
    private List<DataBuffer> foreign;
    private Pointer generator;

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

    /** The handle of a native generator, or null. */
    Call generator(Pointer handle) {
        generator = handle;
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
            case LONG: case UINT64: frame.cells.putLong(0, value.longValue()); break;
            default: throw new IllegalArgumentException("A scalar of " + type + " needs an array");
        }
        return cell(INPUTS, type);
    }

    static boolean takesScalar(DataType type) {
        return type == DataType.FLOAT || type == DataType.DOUBLE || type == DataType.INT32 || type == DataType.INT64
                || type == DataType.UINT64;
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
        boolean succeeded = false;
        try {
            enter();
            if (generator == null) {
                Internal.nd_packed_run(frame.address(0), size);
            } else {
                synchronized (generator) {
                    frame.set(GENERATOR_AT, generator.address());
                    Internal.nd_packed_run(frame.address(0), size);
                }
            }
            confirm();
            succeeded = true;
        } finally {
            leave(succeeded);
            frame.trim();
        }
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
        try {
            enter();
            do {
                frame.reserve(size, count);
                Internal.nd_packed_shapes(
                        frame.address(0), size, frame.address(size), frame.capacity() - size, frame.cellsAddress);
                count = Math.toIntExact(frame.cells.getLong(0));
            } while (count > frame.capacity() - size);
            confirm();
        } finally {
            leave(true);
        }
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
            boolean blank = role == OUTPUTS && storage.isBlank() && operands < Long.SIZE && covers(array, storage);
            overwritten |= blank ? 1L << operands : 0;
            if (operands == storages.length) {
                storages = Arrays.copyOf(storages, 2 * operands);
            }
            storages[operands++] = storage;
            return operand(role, storage.address, storage.bytes, buffer.byteOffset(), blank, words);
        } else if (data == null || array.isEmpty()) {
            return operand(role, 0, 0, 0, false, words);
        } else if (data instanceof BaseCpuDataBuffer) {
            foreign = foreign == null ? new ArrayList<>() : foreign;
            foreign.add(data);
            return operand(role, ((BaseCpuDataBuffer) data).getOpaqueDataBuffer().address(), HANDLE, 0, false, words);
        }
        throw new IllegalArgumentException("An op cannot read a " + data.getClass().getSimpleName());
    }

    private static boolean covers(INDArray array, Storage storage) {
        return array.length() * array.data().getElementSize() == storage.bytes
                && Shape.hasDefaultStridesForShape(array);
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

    private boolean overwrites(int operand) {
        return operand < Long.SIZE && (overwritten >> operand & 1) != 0;
    }

    private void enter() {
        confirm();
        for (; entered < operands; entered++) {
            if (!overwrites(entered)) {
                storages[entered].enter();
            } else if (!storages[entered].enterToOverwrite()) {
                overwritten &= ~(1L << entered);
            }
        }
    }

    private void confirm() {
        for (int index = 0; index < operands; index++) {
            storages[index].confirm();
        }
    }

    private void leave(boolean succeeded) {
        for (int index = 0; index < entered; index++) {
            if (!succeeded && overwrites(index)) {
                storages[index].blankAgain();
            }
            storages[index].leave();
        }
        Reference.reachabilityFence(foreign);
    }
}
