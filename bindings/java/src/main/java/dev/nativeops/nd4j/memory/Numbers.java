package dev.nativeops.nd4j.memory;

import java.math.BigInteger;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;

/** Java's numbers as 64-bit integers, which a double cannot carry. */
public final class Numbers {
    private static final double TWO_TO_63 = 0x1p63;

    private Numbers() {}

    /** Whether {@code longValue()} says more than {@code doubleValue()}. */
    static boolean isWhole(Number value) {
        return value instanceof Long || value instanceof Integer || value instanceof Short || value instanceof Byte
                || value instanceof BigInteger || value instanceof AtomicLong || value instanceof AtomicInteger;
    }

    /** Whether it is an integer that a double may round. */
    public static boolean needsLong(Number value) {
        return isWhole(value) && Math.abs(value.doubleValue()) >= 0x1p53;
    }

    /** The value of these bits as a UINT64. */
    public static Number unsigned(long bits) {
        return bits >= 0 ? (Number) bits : BigInteger.valueOf(bits & Long.MAX_VALUE).setBit(Long.SIZE - 1);
    }

    static long unsignedBits(double value) {
        return value < TWO_TO_63 || Double.isNaN(value) ? (long) value : (long) (value - TWO_TO_63) | Long.MIN_VALUE;
    }
}
