package dev.nativeops.nd4j;

import dev.nativeops.NativeOpsBinding;
import dev.nativeops.nd4j.memory.Heap;
import dev.nativeops.nd4j.memory.Lease;
import dev.nativeops.nd4j.memory.WorkspaceMemory;
import java.util.Objects;
import java.util.function.Function;
import org.bytedeco.javacpp.LongPointer;
import org.bytedeco.javacpp.Pointer;
import org.bytedeco.javacpp.PointerPointer;
import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.nativeblas.OpaqueDataBuffer;
import org.nd4j.nativeblas.OpaqueRandomGenerator;

/** The {@code NativeOps} that stock's classes call. It tells the backend of the memory that they take and give back. */
@SuppressWarnings("rawtypes") // The interface has raw PointerPointers.
public final class BackendOps extends NativeOpsBinding {
    private boolean started;

    /** Ends start-up, during which ND4J asks for the host's cores even in a container that may use only a few. */
    void start() {
        started = true;
    }

    @Override
    public void setOmpNumThreads(int threads) {
        if (started) {
            super.setOmpNumThreads(threads);
        }
    }

    @Override
    public OpaqueDataBuffer allocateDataBuffer(long elements, int dataType, boolean allocateBoth) {
        Heap.expectUntracked(elements * Math.max(1, DataType.fromInt(dataType).width()));
        return super.allocateDataBuffer(elements, dataType, allocateBoth);
    }

    /** Stock's buffers read without a hold, and their views outlive them, so the collector frees them instead. */
    @Override
    public void dbClose(OpaqueDataBuffer buffer) {
        if (!Lease.COLLECTS) {
            super.dbClose(buffer);
        }
    }

    @Override
    public int freeHost(Pointer pointer) {
        return pointer != null && WorkspaceMemory.release(pointer.address()) ? 1 : super.freeHost(pointer);
    }

    @Override
    public LongPointer mmapFile(PointerPointer extraPointers, String fileName, long length) {
        LongPointer map = super.mmapFile(extraPointers, fileName, length);
        LongPointer kept = new LongPointer(map);
        WorkspaceMemory.registerMapping(map.get(0), length, () -> super.munmapFile(null, kept, length));
        return map;
    }

    /** Also sets the pointer to null: a workspace that was destroyed unmaps its file again when it is collected. */
    @Override
    public void munmapFile(PointerPointer extraPointers, LongPointer map, long length) {
        if (map != null && !map.isNull()) {
            WorkspaceMemory.release(map.get(0));
            map.setNull();
        }
    }

    // The lock of a generator is its handle, here and in a packed call.

    private static <T> T locked(OpaqueRandomGenerator generator, Function<OpaqueRandomGenerator, T> use) {
        synchronized (Objects.requireNonNull(generator, "the generator")) {
            return use.apply(generator);
        }
    }

    @Override
    public float getRandomGeneratorNextFloat(OpaqueRandomGenerator generator) {
        return locked(generator, super::getRandomGeneratorNextFloat);
    }

    @Override
    public double getRandomGeneratorNextDouble(OpaqueRandomGenerator generator) {
        return locked(generator, super::getRandomGeneratorNextDouble);
    }

    @Override
    public int getRandomGeneratorNextInt(OpaqueRandomGenerator generator) {
        return locked(generator, super::getRandomGeneratorNextInt);
    }

    @Override
    public long getRandomGeneratorNextLong(OpaqueRandomGenerator generator) {
        return locked(generator, super::getRandomGeneratorNextLong);
    }

    @Override
    public long getRandomGeneratorRootState(OpaqueRandomGenerator generator) {
        return locked(generator, super::getRandomGeneratorRootState);
    }

    @Override
    public long getRandomGeneratorNodeState(OpaqueRandomGenerator generator) {
        return locked(generator, super::getRandomGeneratorNodeState);
    }

    @Override
    public void setRandomGeneratorStates(OpaqueRandomGenerator generator, long root, long node) {
        synchronized (generator) {
            super.setRandomGeneratorStates(generator, root, node);
        }
    }

    @Override
    public void deleteRandomGenerator(OpaqueRandomGenerator generator) {
        synchronized (generator) {
            super.deleteRandomGenerator(generator);
        }
    }
}
