package dev.nativeops.nd4j.memory;

import java.nio.ByteBuffer;
import org.nd4j.linalg.api.buffer.DataBuffer;
import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.api.memory.MemoryWorkspace;

/**
 * Makes {@link NativeBuffer}s wherever ND4J's arrays get their memory. Strings, the user's own pointers and the rarely
 * used overloads keep stock's classes, which work as well.
 */
public final class BufferFactory extends BuffersByName {
    @Override
    public DataBuffer create(DataType type, long length, boolean initialize) {
        return create(type, length, initialize, null);
    }

    @Override
    public DataBuffer create(DataType type, long length, boolean initialize, MemoryWorkspace workspace) {
        if (type == DataType.UTF8) {
            // An op has to grow it, so it stays out of the workspace.
            return new TextBuffer(length);
        }
        return Pointers.isPlain(type)
                ? NativeBuffer.allocate(type, length, initialize, workspace)
                : super.create(type, length, initialize);
    }

    @Override
    public DataBuffer create(DataBuffer parent, long offset, long length) {
        return parent instanceof NativeBuffer
                ? new NativeBuffer((NativeBuffer) parent, offset, length)
                : super.create(parent, offset, length);
    }

    /** Stock's classes leave booleans, bfloat16 and the wider unsigned integers uncopied. */
    @Override
    public DataBuffer create(ByteBuffer bytes, DataType type, long length, long offset) {
        if (type == DataType.UTF8 && offset == 0) {
            return TextBuffer.copyOf(bytes, length);
        } else if (!Pointers.isPlain(type)) {
            return super.create(bytes, type, length, offset);
        } else if (length == 0) {
            return create(type, 0, true);
        }
        int width = type.width();
        if (length < 0 || offset < 0 || length > bytes.remaining() / width - offset) {
            throw new IllegalArgumentException(length + " elements of " + type + " at offset " + offset
                    + " do not lie within the " + bytes.remaining() + " bytes that are left");
        }
        ByteBuffer source = bytes.slice().position((int) offset * width).limit((int) (offset + length) * width);
        DataBuffer buffer = create(type, length, false);
        Loan.run(() -> Pointers.bytes(buffer.addressPointer().address(), length * width).asByteBuffer().put(source));
        return buffer;
    }

    @Override
    public DataBuffer createUtf8Buffer(byte[] memory, long count) {
        return TextBuffer.copyOf(ByteBuffer.wrap(memory), count);
    }

    @Override
    public DataBuffer createFloat(float[] values, boolean copy) {
        return createFloat(values, copy, null);
    }

    @Override
    public DataBuffer createFloat(float[] values, boolean copy, MemoryWorkspace workspace) {
        DataBuffer buffer = create(DataType.FLOAT, values.length, false, workspace);
        buffer.setData(values);
        return buffer;
    }

    @Override
    public DataBuffer createDouble(double[] values, boolean copy) {
        return createDouble(values, copy, null);
    }

    @Override
    public DataBuffer createDouble(double[] values, boolean copy, MemoryWorkspace workspace) {
        DataBuffer buffer = create(DataType.DOUBLE, values.length, false, workspace);
        buffer.setData(values);
        return buffer;
    }

    @Override
    public DataBuffer createInt(int[] values, boolean copy) {
        return createInt(values, copy, null);
    }

    @Override
    public DataBuffer createInt(int[] values, boolean copy, MemoryWorkspace workspace) {
        DataBuffer buffer = create(DataType.INT32, values.length, false, workspace);
        buffer.setData(values);
        return buffer;
    }

    @Override
    public DataBuffer createLong(long[] values, boolean copy) {
        return createLong(values, null);
    }

    @Override
    public DataBuffer createLong(long[] values, MemoryWorkspace workspace) {
        DataBuffer buffer = create(DataType.INT64, values.length, false, workspace);
        buffer.setData(values);
        return buffer;
    }
}
