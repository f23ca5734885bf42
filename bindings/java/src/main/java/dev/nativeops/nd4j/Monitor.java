package dev.nativeops.nd4j;

import dev.nativeops.BackendMXBean;
import dev.nativeops.Internal;
import dev.nativeops.nd4j.memory.Collector;
import java.lang.management.ManagementFactory;
import javax.management.InstanceAlreadyExistsException;
import javax.management.JMException;
import javax.management.ObjectName;
import org.slf4j.LoggerFactory;

/** The backend's MXBean. */
final class Monitor implements BackendMXBean {
    private static final String NAME = "dev.nativeops:type=Backend";
    /** Places in {@code nd_counters}. */
    private static final int LIVE_BYTES = 1, PEAK_BYTES = 9, CACHED_BYTES = 10;

    /** Does so in the background, since starting the JVM's server of MBeans takes about as long as starting ND4J. */
    static void register() {
        Thread thread = new Thread(() -> {
            try {
                try {
                    registerAs(NAME);
                } catch (InstanceAlreadyExistsException inAnotherClassLoader) {
                    registerAs(NAME + ",loader=" + System.identityHashCode(Monitor.class.getClassLoader()));
                }
            } catch (JMException cause) {
                LoggerFactory.getLogger(Monitor.class).warn("{} is not registered", NAME, cause);
            }
        }, "nativeops-monitor");
        thread.setDaemon(true);
        thread.start();
    }

    private static void registerAs(String name) throws JMException {
        ManagementFactory.getPlatformMBeanServer().registerMBean(new Monitor(), new ObjectName(name));
    }

    private static long counter(int place) {
        long[] counters = new long[place + 1];
        Internal.nd_stats(counters, (long) counters.length * Long.BYTES);
        return counters[place];
    }

    @Override
    public long getLiveBytes() {
        return counter(LIVE_BYTES);
    }

    @Override
    public long getPeakBytes() {
        return counter(PEAK_BYTES);
    }

    @Override
    public long getCachedBytes() {
        return counter(CACHED_BYTES);
    }

    @Override
    public long getYoungCollections() {
        return Collector.YOUNG.sum();
    }

    @Override
    public long getFullCollections() {
        return Collector.FULL.sum();
    }

    @Override
    public int getThreads() {
        return Internal.nd_total_threads();
    }

    @Override
    public String getInstructionSet() {
        return Internal.nd_instruction_set();
    }
}
