package dev.nativeops.nd4j;

import dev.nativeops.Internal;
import dev.nativeops.NativeOpsBinding;
import dev.nativeops.nd4j.memory.Heap;
import org.nd4j.linalg.factory.Environment;
import org.nd4j.nativeblas.NativeOps;
import org.slf4j.LoggerFactory;

/** {@code Nd4j.getEnvironment()}. The host is device 0 and group 0, and the limits of other memory bind nothing. */
final class Settings implements Environment {
    static final Settings INSTANCE = new Settings();

    private static final int HOST = 0;

    private final NativeOps library = new NativeOpsBinding();
    private volatile boolean verbose;
    private volatile boolean debug;
    private volatile boolean profiling;
    private volatile boolean detectingLeaks;
    private volatile boolean helpers = System.getenv("SD_FORBID_HELPERS") == null;
    private volatile int tadThreshold = 1;
    private volatile int elementwiseThreshold = 32_768;

    private Settings() {}

    /** Takes on stock's variable for the limit of memory. The library reads those for threads. */
    void readEnvironment() {
        String bytes = System.getenv("SD_MAX_PRIMARY_BYTES");
        try {
            if (bytes != null && !bytes.isBlank()) {
                setMaxPrimaryMemory(Long.parseLong(bytes.strip()));
            }
        } catch (NumberFormatException error) {
            LoggerFactory.getLogger(Settings.class).warn("SD_MAX_PRIMARY_BYTES={} is ignored: not a number", bytes);
        }
    }

    // Only a GPU's BLAS has a version.
    @Override public int blasMajorVersion() { return 0; }
    @Override public int blasMinorVersion() { return 0; }
    @Override public int blasPatchVersion() { return 0; }

    @Override public boolean isCPU() { return true; }
    @Override public boolean isVerbose() { return verbose; }
    @Override public boolean isDebug() { return debug; }
    @Override public boolean isDebugAndVerbose() { return debug && verbose; }
    @Override public boolean isProfiling() { return profiling; }
    @Override public void setProfiling(boolean on) { profiling = on; }
    @Override public boolean isDetectingLeaks() { return detectingLeaks; }
    @Override public void setLeaksDetector(boolean on) { detectingLeaks = on; }
    @Override public boolean helpersAllowed() { return helpers; }
    @Override public void allowHelpers(boolean on) { helpers = on; }

    @Override
    public void setVerbose(boolean on) {
        library.enableVerboseMode(on);
        verbose = on;
    }

    @Override
    public void setDebug(boolean on) {
        library.enableDebugMode(on);
        debug = on;
    }

    @Override public int tadThreshold() { return tadThreshold; }
    @Override public int elementwiseThreshold() { return elementwiseThreshold; }

    @Override
    public void setTadThreshold(int threshold) {
        library.setTADThreshold(threshold);
        tadThreshold = threshold > 0 ? threshold : tadThreshold;
    }

    @Override
    public void setElementwiseThreshold(int threshold) {
        library.setElementThreshold(threshold);
        elementwiseThreshold = threshold > 0 ? threshold : elementwiseThreshold;
    }

    // The threads of all calls together, and those of one call. A count below 1 is ignored.
    @Override public int maxThreads() { return Internal.nd_total_threads(); }
    @Override public int maxMasterThreads() { return library.ompGetMaxThreads(); }
    @Override public synchronized void setMaxThreads(int max) { library.setOmpNumThreads(max); }

    @Override
    public synchronized void setMaxMasterThreads(int max) {
        int total = maxThreads();
        library.setOmpNumThreads(Math.min(max, total));
        Internal.nd_set_total_threads(total);
    }

    @Override public void setMaxPrimaryMemory(long bytes) { Heap.setLimit(bytes); }
    @Override public void setMaxSpecialMemory(long bytes) {}
    @Override public void setMaxDeviceMemory(long bytes) {}
    @Override public void setGroupLimit(int group, long bytes) { setDeviceLimit(group, bytes); }
    @Override public long getGroupLimit(int group) { return getDeviceLimit(group); }
    @Override public long getDeviceLimit(int device) { return device == HOST ? Heap.limit() : 0; }
    @Override public long getDeviceCouner(int device) { return device == HOST ? Heap.liveBytes() : 0; }

    @Override
    public void setDeviceLimit(int device, long bytes) {
        if (device == HOST) {
            Heap.setLimit(bytes);
        }
    }
}
