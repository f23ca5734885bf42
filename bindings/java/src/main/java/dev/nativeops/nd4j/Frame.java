package dev.nativeops.nd4j;

import dev.nativeops.Internal;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.bytedeco.javacpp.Pointer;
import org.nd4j.linalg.api.buffer.DataType;

/** What each thread has for itself: the native memory in which it packs its calls, and its slab. */
final class Frame {
    private static final ThreadLocal<Frame> CURRENT = ThreadLocal.withInitial(Frame::new);
    private static final int WORD = Long.BYTES;

    final Slab slab = new Slab();

    /** Two words that never move, for a scalar operand and for what a native function stores. */
    final ByteBuffer cells = direct(2);
    final long cellsAddress = new Pointer(cells).address();

    private ByteBuffer words;
    private long address;
    private int capacity;

    private Frame() {
        grow(256, 0);
    }

    static Frame current() {
        return CURRENT.get();
    }

    private static ByteBuffer direct(int words) {
        return ByteBuffer.allocateDirect(Math.multiplyExact(words, WORD)).order(ByteOrder.nativeOrder());
    }

    private void grow(int count, int kept) {
        ByteBuffer larger = direct(count);
        for (int index = 0; index < kept; index++) {
            larger.putLong(index * WORD, get(index));
        }
        words = larger;
        address = new Pointer(larger).address();
        capacity = count;
    }

    /** Makes room for {@code count} words after the first {@code used}, which it keeps. */
    void reserve(int used, int count) {
        if (count > capacity - used) {
            grow(Math.addExact(capacity, count), used);
        }
    }

    int capacity() {
        return capacity;
    }

    long address(int index) {
        return address + (long) index * WORD;
    }

    long get(int index) {
        return words.getLong(index * WORD);
    }

    void set(int index, long word) {
        words.putLong(index * WORD, word);
    }

    Allocation allocate(long elements, DataType type, boolean zeroed) {
        Internal.nd_packed_allocate(elements, type.toInt(), zeroed, cellsAddress, cellsAddress + WORD);
        return new Allocation(cells.getLong(0), cells.getLong(WORD), elements * type.width());
    }
}
