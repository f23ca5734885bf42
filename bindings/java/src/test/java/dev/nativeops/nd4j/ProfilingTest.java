package dev.nativeops.nd4j;

import static dev.nativeops.nd4j.Checks.assertRefused;
import static dev.nativeops.nd4j.Checks.counting;
import static dev.nativeops.nd4j.Checks.vector;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.nd4j.linalg.api.buffer.DataType.FLOAT;

import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.nd4j.linalg.api.memory.MemcpyDirection;
import org.nd4j.linalg.api.memory.MemoryWorkspace;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.api.ndarray.INDArrayStatistics;
import org.nd4j.linalg.api.ops.executioner.OpExecutioner.ProfilingMode;
import org.nd4j.linalg.api.ops.performance.PerformanceTracker;
import org.nd4j.linalg.exception.ND4JOpProfilerException;
import org.nd4j.linalg.factory.Nd4j;
import org.nd4j.linalg.profiler.OpProfiler;
import org.nd4j.linalg.profiler.ProfilerConfig;

@SuppressWarnings("deprecation") // The modes are how most programs ask.
class ProfilingTest {
    @AfterEach
    void stop() {
        Nd4j.getExecutioner().setProfilingMode(ProfilingMode.SCOPE_PANIC);
    }

    @Test
    void theProfilerSeesMethodsThatHaveShortcuts() {
        INDArray x = counting(FLOAT, 2, 2);
        Nd4j.getExecutioner().setProfilingConfig(ProfilerConfig.builder().checkElapsedTime(true).build());
        OpProfiler.getInstance().reset();
        x.addi(x).muli(2).mmul(x).sum(0);
        for (String op : List.of("add", "mul_scalar", "matmul", "reduce_sum")) {
            assertEquals(1, OpProfiler.getInstance().getOpCounter().getCount(op), op);
        }
    }

    @Test
    void nanAndInfinityPanic() {
        INDArray zeros = vector(FLOAT, 0, 0), ones = vector(FLOAT, 1, 1);
        Nd4j.getExecutioner().setProfilingMode(ProfilingMode.NAN_PANIC);
        assertThrows(ND4JOpProfilerException.class, () -> zeros.div(zeros));
        assertThrows(ND4JOpProfilerException.class, () -> zeros.div(0));
        Nd4j.getExecutioner().setProfilingMode(ProfilingMode.INF_PANIC);
        assertThrows(ND4JOpProfilerException.class, () -> ones.div(zeros));
    }

    @Test
    void aLeakedArrayPanics() {
        MemoryWorkspace workspace = Nd4j.getWorkspaceManager().getAndActivateWorkspace("leaky");
        INDArray leaked = counting(FLOAT, 3);
        workspace.close();
        assertRefused("leaked workspace pointer", () -> leaked.add(1));
        assertRefused("leaked workspace pointer", () -> leaked.addi(leaked));
        Nd4j.getExecutioner().setProfilingConfig(ProfilerConfig.builder().checkWorkspaces(false).build());
        assertEquals(3.0, leaked.sumNumber());
    }

    @Test
    void theTrackerSeesCopies() {
        INDArray large = Nd4j.ones(FLOAT, 1 << 16);
        byte[] image = Nd4j.toNpyByteArray(large);
        Nd4j.getExecutioner().setProfilingMode(ProfilingMode.BANDWIDTH);
        for (Runnable copy : List.<Runnable>of(large::unsafeDuplication, () -> Nd4j.createNpyFromByteArray(image),
                () -> Nd4j.create(new float[256][256]))) {
            PerformanceTracker.getInstance().clear();
            copy.run();
            assertTrue(PerformanceTracker.getInstance().getCurrentBandwidth().get(0)
                    .get(MemcpyDirection.HOST_TO_HOST) > 0);
        }
    }

    @Test
    void inspection() {
        INDArrayStatistics found = Nd4j.getExecutioner().inspectArray(vector(FLOAT, -1, 0, 2, 3));
        assertEquals(List.of(-1.0, 3.0, 1.0), List.of(found.getMinValue(), found.getMaxValue(), found.getMeanValue()));
        assertEquals(List.of(1L, 2L, 1L),
                List.of(found.getCountZero(), found.getCountPositive(), found.getCountNegative()));
    }
}
