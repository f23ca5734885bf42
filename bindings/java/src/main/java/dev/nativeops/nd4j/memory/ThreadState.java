package dev.nativeops.nd4j.memory;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.bytedeco.javacpp.Pointer;

/** What each thread has for itself: the native memory in which it packs its calls, its slabs and its loan. */
public final class ThreadState {
    private static final ThreadLocal<ThreadState> CURRENT = ThreadLocal.withInitial(ThreadState::new);
    private static final int WORD = Long.BYTES;
    private static final int USUAL_WORDS = 256;
    /** A thread keeps no more than this after a call with very many operands. */
    private static final int MOST_KEPT_WORDS = 1 << 16;

    final Slabs slabs = new Slabs();
    Loan loan;

    /** Two words that never move, for a scalar operand and for what a native function stores. */
    public final ByteBuffer cells = direct(2);
    public final long cellsAddress = new Pointer(cells).address();

    private ByteBuffer words;
    private long address;
    private int capacity;

    private ThreadState() {
        resize(USUAL_WORDS, 0);
    }

    public static ThreadState current() {
        return CURRENT.get();
    }

    private static ByteBuffer direct(int words) {
        return ByteBuffer.allocateDirect(Math.multiplyExact(words, WORD)).order(ByteOrder.nativeOrder());
    }

    private void resize(int count, int kept) {
        ByteBuffer larger = direct(count);
        if (kept > 0) {
            larger.duplicate().put(words.duplicate().limit(kept * WORD));
        }
        words = larger;
        address = new Pointer(larger).address();
        capacity = count;
    }

    /** Makes room for {@code count} words after the first {@code used}, which it keeps. */
    public void reserve(int used, int count) {
        if (count > capacity - used) {
            resize(Math.max(Math.addExact(used, count), 2 * capacity), used);
        }
    }

    /** Comes when the words of a call are no longer needed. */
    public void trim() {
        if (capacity > MOST_KEPT_WORDS) {
            resize(USUAL_WORDS, 0);
        }
    }

    public int capacity() {
        return capacity;
    }

    public long address(int index) {
        return address + (long) index * WORD;
    }

    public long get(int index) {
        return words.getLong(index * WORD);
    }

    public void set(int index, long word) {
        words.putLong(index * WORD, word);
    }
}
