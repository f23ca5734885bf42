package dev.nativeops.nd4j;

import dev.nativeops.NativeOpsBinding;
import org.bytedeco.javacpp.LongPointer;
import org.bytedeco.javacpp.Pointer;
import org.bytedeco.javacpp.PointerPointer;
import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.nativeblas.OpaqueDataBuffer;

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

    @Override
    public int freeHost(Pointer pointer) {
        return pointer != null && WorkspaceMemory.release(pointer.address()) ? 1 : super.freeHost(pointer);
    }

    @Override
    public LongPointer mmapFile(PointerPointer extraPointers, String fileName, long length) {
        LongPointer map = super.mmapFile(extraPointers, fileName, length);
        WorkspaceMemory.register(Allocation.foreign(map.get(0), length));
        return map;
    }

    /** Also sets the pointer to null: a workspace that was destroyed unmaps its file again when it is collected. */
    @Override
    public void munmapFile(PointerPointer extraPointers, LongPointer map, long length) {
        if (map != null && !map.isNull()) {
            WorkspaceMemory.release(map.get(0));
            super.munmapFile(extraPointers, map, length);
            map.setNull();
        }
    }
}
