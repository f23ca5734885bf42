package dev.nativeops.nd4j.execution;

import dev.nativeops.Internal;
import dev.nativeops.nd4j.memory.NativeBuffer;
import dev.nativeops.nd4j.memory.Storage;
import dev.nativeops.nd4j.memory.ThreadState;
import dev.nativeops.nd4j.shapes.ShapeInfo;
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
 * and dtypes are added in that order. It writes into the thread's state, so no other op may run until this one has.
 */
public final class PackedCall {
    static final int IN_PLACE = 1;
    static final int ANY_SHAPE = 2;

    private static final int INPUTS = 0, OUTPUTS = 1, INTS = 2, FLOATS = 3, BOOLS = 4, DTYPES = 5;
    private static final int FLAGS_AT = 2, GENERATOR_AT = 3, HEAD = 4;
    /** In place of an operand's size: its address is that of an {@code OpaqueDataBuffer}. */
    private static final long HANDLE = -1;

    private final ThreadState state = ThreadState.current();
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
    private boolean onlyReads;

    public PackedCall(Kind kind, long op) {
        state.set(0, kind.number);
        state.set(1, op);
        state.set(FLAGS_AT, 0);
        state.set(GENERATOR_AT, 0);
    }

    public PackedCall(Kind routine) {
        this(routine, 0);
    }

    PackedCall flags(int flags) {
        state.set(FLAGS_AT, flags);
        return this;
    }

    /** The handle of a native generator, or null. */
    PackedCall generator(Pointer handle) {
        generator = handle;
        return this;
    }

    public PackedCall input(INDArray array) {
        return operand(INPUTS, array);
    }

    public PackedCall output(INDArray array) {
        return operand(OUTPUTS, array);
    }

    /** Adds an input of one element, without an array. See {@link #takesScalar}. */
    public PackedCall scalar(DataType type, Number value) {
        switch (type) {
            case FLOAT: state.cells.putFloat(0, value.floatValue()); break;
            case DOUBLE: state.cells.putDouble(0, value.doubleValue()); break;
            case INT: state.cells.putInt(0, value.intValue()); break;
            case LONG: case UINT64: state.cells.putLong(0, value.longValue()); break;
            default: throw new IllegalArgumentException("A scalar of " + type + " needs an array");
        }
        return cell(INPUTS, type);
    }

    public static boolean takesScalar(DataType type) {
        return type == DataType.FLOAT || type == DataType.DOUBLE || type == DataType.INT32 || type == DataType.INT64
                || type == DataType.UINT64;
    }

    public PackedCall ints(int... values) {
        open(INTS, values.length, values.length);
        for (int value : values) {
            put(value);
        }
        return this;
    }

    public PackedCall ints(long[] values) {
        open(INTS, values.length, values.length);
        for (long value : values) {
            put(value);
        }
        return this;
    }

    public PackedCall floats(double... values) {
        open(FLOATS, values.length, values.length);
        for (double value : values) {
            put(Double.doubleToRawLongBits(value));
        }
        return this;
    }

    public PackedCall bools(boolean... values) {
        open(BOOLS, values.length, values.length);
        for (boolean value : values) {
            put(value ? 1 : 0);
        }
        return this;
    }

    PackedCall dtypes(DataType... values) {
        open(DTYPES, values.length, values.length);
        for (DataType value : values) {
            put(value.toInt());
        }
        return this;
    }

    public void run() {
        finish();
        boolean succeeded = false;
        try {
            enter();
            if (generator == null) {
                Internal.nd_packed_run(state.address(0), size);
            } else {
                synchronized (generator) {
                    state.set(GENERATOR_AT, generator.address());
                    Internal.nd_packed_run(state.address(0), size);
                }
            }
            confirm();
            succeeded = true;
        } finally {
            leave(succeeded);
            state.trim();
        }
    }

    /** A function of the library that takes the words of a call, and may store others at {@code room}. */
    public interface Reader {
        void read(long words, long count, long room);
    }

    /** Gives the call to a function that writes no operand, and that may store {@code room} words. */
    public void read(int room, Reader function) {
        finish();
        state.reserve(size, room);
        onlyReads = true;
        try {
            enter();
            function.read(state.address(0), size, state.address(size));
            confirm();
        } finally {
            leave(true);
            state.trim();
        }
    }

    /** Word number {@code index} of those that have just been stored. */
    public long result(int index) {
        return state.get(size + index);
    }

    /** The shapeInfo that starts there. */
    public long[] shapeInfoAt(int index) {
        long[] words = new long[2 * (int) result(index) + 4];
        for (int at = 0; at < words.length; at++) {
            words[at] = result(index + at);
        }
        return words;
    }

    /** Runs a routine whose only output is one number, and returns that. */
    public double number() {
        cell(OUTPUTS, DataType.DOUBLE).run();
        return state.cells.getDouble(0);
    }

    /** The shapeInfos of a named op's outputs. */
    List<long[]> outputShapes() {
        finish();
        int count = 0;
        try {
            enter();
            do {
                state.reserve(size, count);
                Internal.nd_packed_shapes(
                        state.address(0), size, state.address(size), state.capacity() - size, state.cellsAddress);
                count = Math.toIntExact(state.cells.getLong(0));
            } while (count > state.capacity() - size);
            confirm();
        } finally {
            leave(true);
        }
        List<long[]> shapes = new ArrayList<>(2);
        for (int at = 0; at < count; at += shapes.get(shapes.size() - 1).length) {
            shapes.add(shapeInfoAt(at));
        }
        return shapes;
    }

    private PackedCall cell(int role, DataType type) {
        return operand(role, state.cellsAddress, Long.BYTES, 0, false, ShapeInfo.scalarWords(type));
    }

    private PackedCall operand(int role, INDArray array) {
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

    private PackedCall operand(int role, long address, long bytes, long offset, boolean blank, long[] words) {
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
        state.reserve(size, words + DTYPES);
        for (; list < next; list++) {
            state.set(lengthAt, length);
            lengthAt = size++;
            length = 0;
        }
        length += entries;
    }

    private void put(long word) {
        state.set(size++, word);
    }

    private void finish() {
        open(DTYPES, 0, 0);
        state.set(lengthAt, length);
    }

    private boolean overwrites(int operand) {
        return operand < Long.SIZE && (overwritten >> operand & 1) != 0;
    }

    private void enter() {
        confirm();
        for (; entered < operands; entered++) {
            if (onlyReads) {
                storages[entered].enterToRead();
            } else if (!overwrites(entered)) {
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
            if (onlyReads) {
                storages[index].leaveUnchanged();
            } else {
                storages[index].leave();
            }
        }
        Reference.reachabilityFence(foreign);
    }
}
