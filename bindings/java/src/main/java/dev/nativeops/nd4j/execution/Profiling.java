package dev.nativeops.nd4j.execution;

import dev.nativeops.nd4j.memory.NativeBuffer;
import java.util.List;
import org.nd4j.linalg.api.buffer.DataBuffer;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.api.ops.executioner.OpExecutioner;
import org.nd4j.linalg.api.ops.executioner.OpExecutionerUtil;
import org.nd4j.linalg.factory.Nd4j;
import org.nd4j.linalg.profiler.OpProfiler;
import org.nd4j.linalg.profiler.ProfilerConfig;

/** What ND4J's profiler has asked to see. */
public final class Profiling {
    private Profiling() {}

    /** Whether a profiling or panic mode has to see every op. Scope panic, which is on by default, need not. */
    public static boolean isOn() {
        ProfilerConfig config = OpProfiler.getInstance().getConfig();
        return config != null
                && (config.isCheckForNAN() || config.isCheckForINF() || config.isStackTrace()
                        || config.isCheckElapsedTime() || config.isNativeStatistics() || config.isNotOptimalTAD()
                        || Nd4j.getExecutioner().isVerbose());
    }

    /** Whether the hooks may have something to say about {@code array}: that it is closed, or out of its scope. */
    public static boolean isSuspect(INDArray array) {
        DataBuffer data = array == null ? null : array.data();
        return data instanceof NativeBuffer
                ? !((NativeBuffer) data).isSound()
                : data != null && (array.wasClosed() || array.isAttached());
    }

    public static boolean isAnySuspect(List<INDArray> arrays) {
        for (INDArray array : arrays) {
            if (isSuspect(array)) {
                return true;
            }
        }
        return false;
    }

    /** Panics on NaN or infinity, if that is asked for. */
    public static void checkValues(INDArray result) {
        if (isOn()) {
            OpExecutionerUtil.checkForAny(result);
        }
    }

    @SuppressWarnings("deprecation") // Only this mode counts BLAS calls.
    public static void blasCall(boolean isGemm, INDArray... operands) {
        if (Nd4j.getExecutioner().getProfilingMode() == OpExecutioner.ProfilingMode.ALL) {
            OpProfiler.getInstance().processBlasCall(isGemm, operands);
        }
    }
}
