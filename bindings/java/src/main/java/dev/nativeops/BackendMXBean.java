package dev.nativeops;

/** What the backend shows through JMX, as {@code dev.nativeops:type=Backend}. */
public interface BackendMXBean {
    /** The native bytes of arrays and models, with those of dropped arrays that no collection has found yet. */
    long getLiveBytes();

    /** The most that they have been. */
    long getPeakBytes();

    /** The bytes of freed blocks that are kept for the next arrays. */
    long getCachedBytes();

    /** How many young collections the backend has brought on. */
    long getYoungCollections();

    /** How many full collections it has asked for. */
    long getFullCollections();

    /** How many threads all calls together may keep busy. */
    int getThreads();

    /** "baseline", "avx2" or "avx512". */
    String getInstructionSet();
}
