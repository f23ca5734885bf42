package dev.nativeops.nd4j;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.nativeops.BackendMXBean;
import dev.nativeops.nd4j.memory.Collector;
import java.lang.management.ManagementFactory;
import javax.management.JMX;
import javax.management.MBeanServer;
import javax.management.ObjectName;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.factory.Nd4j;

class MonitorTest {
    @Test
    @Timeout(60)
    void theBeanFollowsMemoryAndCollections() throws Exception {
        INDArray large = Nd4j.create(DataType.INT8, 50 << 20);
        MBeanServer server = ManagementFactory.getPlatformMBeanServer();
        ObjectName name = new ObjectName("dev.nativeops:type=Backend");
        while (!server.isRegistered(name)) {
            Thread.sleep(10);
        }
        BackendMXBean bean = JMX.newMXBeanProxy(server, name, BackendMXBean.class);
        long live = bean.getLiveBytes(), full = bean.getFullCollections();
        large.close();
        assertTrue(bean.getLiveBytes() <= live - (50 << 20) && bean.getPeakBytes() >= live);
        assertTrue(bean.getCachedBytes() > 0);
        Collector.collectAll();
        assertTrue(bean.getFullCollections() > full);
        assertEquals(Nd4j.getEnvironment().maxThreads(), bean.getThreads());
        assertTrue(Nd4j.getBackend().buildInfo().contains(bean.getInstructionSet()));
    }
}
