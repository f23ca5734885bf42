package dev.nativeops.nd4j.graphs;

import java.util.Arrays;
import org.nd4j.linalg.api.buffer.DataType;

/** A growing list of words. A list within it is its length and then its entries. */
final class Words {
    private long[] words = new long[128];
    private int size;

    Words add(long word) {
        if (size == words.length) {
            words = Arrays.copyOf(words, 2 * size);
        }
        words[size++] = word;
        return this;
    }

    Words all(long[] values) {
        for (long value : values) {
            add(value);
        }
        return this;
    }

    Words list(long[] values) {
        return add(values.length).all(values);
    }

    Words list(int[] values) {
        add(values.length);
        for (int value : values) {
            add(value);
        }
        return this;
    }

    /** The last four lists of a node. */
    void arguments(long[] ints, double[] floats, boolean[] bools, DataType[] dtypes) {
        list(ints).add(floats.length);
        for (double value : floats) {
            add(Double.doubleToRawLongBits(value));
        }
        add(bools.length);
        for (boolean value : bools) {
            add(value ? 1 : 0);
        }
        add(dtypes.length);
        for (DataType value : dtypes) {
            add(value.toInt());
        }
    }

    long[] toArray() {
        return Arrays.copyOf(words, size);
    }
}
