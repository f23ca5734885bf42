package dev.nativeops.nd4j.memory;

import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.bytedeco.javacpp.BytePointer;
import org.bytedeco.javacpp.LongPointer;
import org.nd4j.linalg.api.buffer.DataBuffer;
import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.cpu.nativecpu.buffer.Utf8Buffer;

/**
 * The memory of an array of strings: one offset for each and one for the end, and then their bytes in UTF-8. Unlike
 * stock's class, it writes all that to a stream, and reads it back.
 */
public final class TextBuffer extends Utf8Buffer {
    private static final long serialVersionUID = 1;

    /** Empty strings, as the output of an op starts. */
    TextBuffer(long count) {
        super(count, true);
    }

    private TextBuffer(byte[] memory, long count) {
        super(memory, count);
    }

    /** A copy of the {@code count} strings at the position of {@code source}, with offsets in the machine's order. */
    public static TextBuffer copyOf(ByteBuffer source, long count) {
        ByteBuffer memory = source.slice().order(ByteOrder.nativeOrder());
        long header = (count + 1) * Long.BYTES, end = 0;
        boolean sound = count >= 0 && count < memory.limit() / Long.BYTES && memory.getLong(0) == 0;
        for (int index = 1; sound && index <= count; index++) {
            long start = end;
            end = memory.getLong(index * Long.BYTES);
            sound = start <= end && end <= memory.limit() - header;
        }
        if (!sound) {
            throw new IllegalArgumentException("These " + memory.limit() + " bytes do not hold " + count + " strings");
        }
        byte[] bytes = new byte[(int) (header + end)];
        memory.get(bytes);
        return new TextBuffer(bytes, count);
    }

    /** A copy of the memory of any buffer of strings. */
    public static ByteBuffer memoryOf(Utf8Buffer buffer) {
        synchronized (buffer) {
            if (buffer.wasClosed()) {
                throw new IllegalStateException(NativeBuffer.RELEASED);
            }
            byte[] bytes = new byte[Math.toIntExact(buffer.length())];
            ((BytePointer) buffer.pointer()).get(bytes);
            return ByteBuffer.wrap(bytes).order(ByteOrder.nativeOrder());
        }
    }

    /** Takes note of what has been written to the memory. */
    public void refresh() {
        long text = new LongPointer(ptrDataBuffer.primaryBuffer()).get(numWords);
        length = (numWords + 1) * Long.BYTES + text;
        underlyingLength = length;
        pointer = null;
        actualizePointerAndIndexer();
    }

    @Override
    public synchronized String getString(long index) {
        if (wasClosed()) {
            throw new IllegalStateException(NativeBuffer.RELEASED);
        } else if (index < 0 || index >= numWords) {
            throw new IllegalArgumentException("Index " + index + " is out of range for " + numWords + " strings");
        }
        return super.getString(index);
    }

    @Override
    protected synchronized void release() {
        super.release();
    }

    @Override
    public DataBuffer dup() {
        return new TextBuffer(memoryOf(this).array(), numWords);
    }

    /** Writes stock's header, and then the memory with big-endian offsets. */
    @Override
    public void write(DataOutputStream out) throws IOException {
        ByteBuffer memory = memoryOf(this);
        super.write(out);
        for (long index = 0; index <= numWords; index++) {
            out.writeLong(memory.getLong());
        }
        out.write(memory.array(), memory.position(), memory.remaining());
    }

    @Override
    public synchronized void read(DataInputStream in, AllocationMode mode, long bytes, DataType dtype) {
        if (dtype != DataType.UTF8) {
            throw new IllegalArgumentException("A buffer of strings cannot hold " + dtype);
        }
        byte[] memory = new byte[Math.toIntExact(bytes)];
        try {
            in.readFully(memory);
        } catch (EOFException end) {
            throw withoutText();
        } catch (IOException error) {
            throw new UncheckedIOException(error);
        }
        numWords = convertOffsets(memory);
        length = bytes;
        // Java's serialisation makes a buffer without memory, which this allocates in bytes.
        pointerIndexerByCurrentType(DataType.INT8);
        type = dtype;
        ptrDataBuffer.expand(bytes);
        new BytePointer(ptrDataBuffer.primaryBuffer()).put(memory);
        refresh();
    }

    /** Puts the offsets of a record in the machine's order, and counts its strings: the last offset ends the record. */
    private static long convertOffsets(byte[] record) {
        ByteBuffer stored = ByteBuffer.wrap(record), converted = ByteBuffer.wrap(record).order(ByteOrder.nativeOrder());
        for (long count = 0, start = 0; stored.remaining() >= Long.BYTES; count++) {
            long end = stored.getLong();
            if (end < start || end > (count == 0 ? 0 : stored.remaining())) {
                break;
            }
            converted.putLong(end);
            if (end == stored.remaining()) {
                return count;
            }
            start = end;
        }
        throw withoutText();
    }

    private static RuntimeException withoutText() {
        return new IllegalArgumentException(
                "The stream lacks the text of its strings: it is damaged, or from stock ND4J, which leaves that out");
    }
}
