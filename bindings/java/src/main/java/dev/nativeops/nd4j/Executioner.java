package dev.nativeops.nd4j;

import dev.nativeops.nd4j.arrays.Shortcuts;
import dev.nativeops.nd4j.dl4j.LayerHelpers;
import dev.nativeops.nd4j.execution.Arguments;
import dev.nativeops.nd4j.execution.Context;
import dev.nativeops.nd4j.execution.NamedOps;
import dev.nativeops.nd4j.execution.NumberedOps;
import dev.nativeops.nd4j.execution.Profiling;
import dev.nativeops.nd4j.graphs.StoredGraphs;
import dev.nativeops.nd4j.memory.Loan;
import dev.nativeops.nd4j.memory.NativeBuffer;
import dev.nativeops.nd4j.shapes.ShapeInfo;
import dev.nativeops.nd4j.shapes.Tads;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.function.Supplier;
import org.bytedeco.javacpp.DoublePointer;
import org.bytedeco.javacpp.LongPointer;
import org.bytedeco.javacpp.Pointer;
import org.nd4j.common.primitives.Pair;
import org.nd4j.linalg.api.buffer.DataBuffer;
import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.api.environment.Nd4jEnvironment;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.api.ndarray.INDArrayStatistics;
import org.nd4j.linalg.api.ops.BroadcastOp;
import org.nd4j.linalg.api.ops.CustomOp;
import org.nd4j.linalg.api.ops.CustomOpDescriptor;
import org.nd4j.linalg.api.ops.IndexAccumulation;
import org.nd4j.linalg.api.ops.Op;
import org.nd4j.linalg.api.ops.OpContext;
import org.nd4j.linalg.api.ops.RandomOp;
import org.nd4j.linalg.api.ops.ReduceOp;
import org.nd4j.linalg.api.ops.ScalarOp;
import org.nd4j.linalg.api.ops.TransformOp;
import org.nd4j.linalg.api.ops.executioner.DefaultOpExecutioner;
import org.nd4j.linalg.api.ops.impl.scatter.ScatterUpdate;
import org.nd4j.linalg.api.ops.impl.summarystats.Variance;
import org.nd4j.linalg.api.ops.performance.PerformanceTracker;
import org.nd4j.linalg.api.rng.Random;
import org.nd4j.linalg.api.shape.LongShapeDescriptor;
import org.nd4j.linalg.api.shape.TadPack;
import org.nd4j.linalg.cache.TADManager;
import org.nd4j.linalg.cpu.nativecpu.buffer.BaseCpuDataBuffer;
import org.nd4j.linalg.cpu.nativecpu.buffer.Utf8Buffer;
import org.nd4j.linalg.factory.Nd4j;
import org.nd4j.nativeblas.NativeOps;
import org.nd4j.nativeblas.NativeOpsHolder;

/** {@code Nd4j.getExecutioner()}: sends each op to its runner, between the profiler's hooks if any is on. */
@SuppressWarnings("deprecation") // The interface has the profiling modes.
public final class Executioner extends DefaultOpExecutioner {
    private final NativeOps library = NativeOpsHolder.getInstance().getDeviceNativeOps();
    private final TADManager tads = new Tads.Manager();

    /** Called by ND4J when it starts. */
    public Executioner() {
        if (library instanceof BackendOps) {
            ((BackendOps) library).start();
        }
    }

    @Override public INDArray exec(Op op) { return exec(op, null); }
    @Override public INDArray exec(ScalarOp op) { return exec((Op) op); }
    @Override public INDArray exec(BroadcastOp op) { return exec((Op) op); }
    @Override public INDArray exec(ReduceOp op) { return exec((Op) op); }
    @Override public INDArray exec(Variance op) { return exec((Op) op); }
    @Override public INDArray exec(IndexAccumulation op) { return exec((Op) op); }

    @Override
    public INDArray exec(Op op, OpContext context) {
        return needsHooks(op) ? watch(op, context, () -> run(op, context)) : run(op, context);
    }

    @Override
    public INDArray exec(RandomOp op, Random random) {
        Supplier<INDArray> run = () -> new NumberedOps(op, null).random(random);
        return needsHooks(op) ? watch(op, null, run) : run.get();
    }

    private static boolean needsHooks(Op op) {
        return Profiling.isOn() || Profiling.isSuspect(op.x()) || Profiling.isSuspect(op.y())
                || Profiling.isSuspect(op.z());
    }

    private static INDArray run(Op op, OpContext context) {
        NumberedOps runner = new NumberedOps(op, context);
        if (op instanceof ScalarOp) {
            return runner.scalar((ScalarOp) op);
        } else if (op instanceof TransformOp) {
            return runner.transform((TransformOp) op);
        } else if (op instanceof ReduceOp) {
            return runner.reduce((ReduceOp) op);
        } else if (op instanceof IndexAccumulation) {
            return runner.indexReduce((IndexAccumulation) op);
        } else if (op instanceof BroadcastOp) {
            return runner.broadcast((BroadcastOp) op);
        } else if (op instanceof RandomOp) {
            return runner.random(Nd4j.getRandom());
        }
        throw new UnsupportedOperationException("Op [" + op.opName() + "] belongs to no family of ops");
    }

    private INDArray watch(Op op, OpContext context, Supplier<INDArray> run) {
        INDArray x = getX(op, context), axes = null;
        if (op instanceof ReduceOp) {
            axes = ((ReduceOp) op).dimensions();
        } else if (op instanceof IndexAccumulation) {
            axes = ((IndexAccumulation) op).dimensions();
        }
        long start = axes == null || x == null || x.isEmpty()
                ? profilingConfigurableHookIn(op)
                : profilingConfigurableHookIn(op, tads.getTADOnlyShapeInfo(x, axes.toIntVector()).getFirst());
        INDArray result = run.get();
        // The checks for NaN and infinity are reductions themselves, and stock checks the result of none.
        if (!(op instanceof ReduceOp)) {
            profilingConfigurableHookOut(op, context, start);
        }
        return result;
    }

    @Override
    public INDArray[] exec(CustomOp op) {
        int flags = NamedOps.prepare(op);
        Arguments arguments = new Arguments(op);
        return watch(op, null, arguments, () -> NamedOps.run(op, arguments, flags, Nd4j.getRandom()));
    }

    @Override
    public INDArray[] exec(CustomOp op, OpContext context) {
        Arguments arguments = new Arguments(context);
        return watch(op, context, arguments, () -> NamedOps.run(op, arguments, context));
    }

    private INDArray[] watch(CustomOp op, OpContext context, Arguments arguments, Supplier<INDArray[]> run) {
        if (!Profiling.isOn() && !Profiling.isAnySuspect(arguments.inputs)
                && !Profiling.isAnySuspect(arguments.outputs)) {
            return run.get();
        }
        long start = profilingConfigurableHookIn(op, context);
        INDArray[] results = run.get();
        profilingConfigurableHookOut(op, context, start);
        return results;
    }

    @Override
    public List<LongShapeDescriptor> calculateOutputShape(CustomOp op) {
        return calculateOutputShape(op, null);
    }

    @Override
    public List<LongShapeDescriptor> calculateOutputShape(CustomOp op, OpContext context) {
        return NamedOps.outputShapes(op, context == null ? new Arguments(op) : new Arguments(context));
    }

    @Override public Map<String, CustomOpDescriptor> getCustomOperations() { return NamedOps.CATALOGUE; }
    @Override public OpContext buildContext() { return new Context(); }
    @Override public ExecutionerType type() { return ExecutionerType.NATIVE_CPU; }
    @Override public TADManager getTADManager() { return tads; }
    @Override public String getString(DataBuffer buffer, long index) { return ((Utf8Buffer) buffer).getString(index); }

    @Override
    public void scatterUpdate(ScatterUpdate.UpdateOp op, INDArray array, INDArray indices, INDArray updates,
            int[] axes) {
        long[] rows = indices.dup('c').data().asLong();
        long given = tads.getTADOnlyShapeInfo(updates, axes).getSecond().length();
        if (given != rows.length) {
            throw new IllegalStateException("There are " + given + " updates along axes " + Arrays.toString(axes)
                    + ", but " + rows.length + " indices");
        }
        NamedOps.call("scatter_update").input(array).input(updates).output(array)
                .ints(op.ordinal(), axes.length).ints(axes).ints(rows.length).ints(rows).run();
    }

    @Override
    public DataBuffer createShapeInfo(long[] shape, long[] stride, long ews, char order, DataType type, boolean empty) {
        return ShapeInfo.of(shape, stride, ews, order, type, empty).buffer;
    }

    @Override
    public DataBuffer createShapeInfo(long[] shape, long[] stride, long ews, char order, DataType type, long extras) {
        return ShapeInfo.of(shape, stride, ews, order, extras | ShapeInfo.bits(type)).buffer;
    }

    @Override
    public TadPack tadShapeInfoAndOffsets(INDArray array, int[] dimensions) {
        Pair<DataBuffer, DataBuffer> pack = tads.getTADOnlyShapeInfo(array, dimensions);
        return new TadPack(pack.getFirst(), pack.getSecond());
    }

    @Override
    public int useCount(DataBuffer buffer) {
        return buffer instanceof NativeBuffer
                ? ((NativeBuffer) buffer).useCount()
                : library.dbUseCount(((BaseCpuDataBuffer) buffer).getOpaqueDataBuffer());
    }

    @Override
    public INDArrayStatistics inspectArray(INDArray array) {
        // A copy is known to lie within its memory.
        INDArray copy = Shortcuts.plainCopy(array);
        try (DoublePointer values = new DoublePointer(9)) {
            Loan.run(() -> library.inspectArray(null, copy.isEmpty() ? null : copy.data().addressPointer(),
                    (LongPointer) copy.shapeInfoDataBuffer().addressPointer(), null, null, values));
            LongPointer counts = new LongPointer(values);
            return INDArrayStatistics.builder()
                    .minValue(values.get(0)).maxValue(values.get(1)).meanValue(values.get(2)).stdDevValue(values.get(3))
                    .countZero(counts.get(4)).countPositive(counts.get(5)).countNegative(counts.get(6))
                    .countInf(counts.get(7)).countNaN(counts.get(8))
                    .build();
        }
    }

    @Override
    public Properties getEnvironmentInformation() {
        Properties properties = super.getEnvironmentInformation();
        properties.put(Nd4jEnvironment.BACKEND_KEY, LayerHelpers.backendForCaller());
        properties.put(Nd4jEnvironment.OMP_THREADS_KEY, library.ompGetMaxThreads());
        properties.put(Nd4jEnvironment.BLAS_THREADS_KEY, library.ompGetMaxThreads());
        properties.put(Nd4jEnvironment.BLAS_VENDOR_KEY, Nd4j.factory().blas().getBlasVendor().toString());
        properties.put(Nd4jEnvironment.HOST_FREE_MEMORY_KEY, Pointer.maxBytes() - Pointer.totalBytes());
        properties.put(Nd4jEnvironment.MEMORY_BANDWIDTH_KEY, PerformanceTracker.getInstance().getCurrentBandwidth());
        return properties;
    }

    @Override
    public void enableDebugMode(boolean on) {
        debug.set(on);
        Settings.INSTANCE.setDebug(on);
    }

    @Override
    public void enableVerboseMode(boolean on) {
        verbose.set(on);
        Settings.INSTANCE.setVerbose(on);
    }

    @Override public void setElementsThreshold(int threshold) { Settings.INSTANCE.setElementwiseThreshold(threshold); }
    @Override public void setTadThreshold(int threshold) { Settings.INSTANCE.setTadThreshold(threshold); }

    @Override public void registerGraph(long id, Pointer graph) { library.registerGraph(null, id, graph); }
    @Override public void forgetGraph(long id) { library.unregisterGraph(null, id); }

    @Override
    public Map<String, INDArray> executeGraph(long id, Map<String, INDArray> inputs, Map<String, Integer> ids) {
        return StoredGraphs.execute(library, id, inputs, ids);
    }
}
