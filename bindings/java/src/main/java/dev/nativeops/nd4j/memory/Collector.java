package dev.nativeops.nd4j.memory;

import com.sun.management.OperatingSystemMXBean;
import java.lang.management.GarbageCollectorMXBean;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryPoolMXBean;
import java.lang.management.MemoryType;
import java.util.List;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.Collectors;
import javax.management.JMException;
import javax.management.ObjectName;

/** The JVM's garbage collector: what it is like, and the ways to make it run. */
public final class Collector {
    /** A full collection of a heap below this size is quicker than filling its young generation. */
    private static final long SMALL_HEAP = 64 << 20;
    /** Less than G1 would put straight into the old generation. */
    private static final int BALLAST_PIECE = 128 << 10;

    private static final List<GarbageCollectorMXBean> COLLECTORS = ManagementFactory.getGarbageCollectorMXBeans();
    private static final List<MemoryPoolMXBean> POOLS = ManagementFactory.getMemoryPoolMXBeans().stream()
            .filter(pool -> pool.getType() == MemoryType.HEAP)
            .collect(Collectors.toList());

    /** Whether it collects young objects when their space is full, as G1, Parallel and Serial do, but ZGC does not. */
    static final boolean HAS_EDEN = POOLS.stream().anyMatch(Collector::isEden);
    /** That of the container, or else of the machine. */
    static final long MACHINE_BYTES =
            ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class).getTotalPhysicalMemorySize();

    /** The collections that the backend has caused. */
    public static final LongAdder YOUNG = new LongAdder(), FULL = new LongAdder();

    private static volatile boolean ignoresRequests;
    private static volatile byte[] ballast;

    private Collector() {}

    private static boolean isEden(MemoryPoolMXBean pool) {
        return pool.getName().contains("Eden");
    }

    /** A number that changes with each collection. */
    static long collections() {
        long count = 0;
        for (GarbageCollectorMXBean collector : COLLECTORS) {
            count += collector.getCollectionCount();
        }
        return count;
    }

    static boolean isHeapSmall() {
        return POOLS.stream().filter(pool -> !isEden(pool)).mapToLong(pool -> pool.getUsage().getUsed()).sum()
                < SMALL_HEAP;
    }

    /** Drops up to {@code bytes} of Java garbage. True if that has brought on a collection, at which it stops. */
    static boolean addBallast(long bytes) {
        long before = collections();
        for (long added = 0; added < bytes && collections() == before; added += BALLAST_PIECE) {
            ballast = new byte[BALLAST_PIECE];
        }
        ballast = null;
        boolean hasCollected = collections() != before;
        YOUNG.add(hasCollected ? 1 : 0);
        return hasCollected;
    }

    /** Frees the arrays that died young. */
    static void collectYoung() {
        if (HAS_EDEN && addBallast(Runtime.getRuntime().maxMemory())) {
            Lease.endExpired();
        }
    }

    /** Frees all unreachable arrays, unless the JVM ignores {@code System.gc()}, which gives false. */
    static boolean requestAll() {
        if (!ignoresRequests) {
            long before = collections();
            System.gc();
            ignoresRequests = collections() == before;
            FULL.add(ignoresRequests ? 0 : 1);
            Lease.endExpired();
        }
        return !ignoresRequests;
    }

    /** Frees all unreachable arrays, under {@code -XX:+DisableExplicitGC} by the command behind {@code jcmd GC.run}. */
    public static void collectAll() {
        if (requestAll()) {
            return;
        }
        try {
            ManagementFactory.getPlatformMBeanServer()
                    .invoke(new ObjectName("com.sun.management:type=DiagnosticCommand"), "gcRun", null, null);
            FULL.increment();
            Lease.endExpired();
        } catch (JMException noSuchCommand) {
            collectYoung();
        }
    }
}
