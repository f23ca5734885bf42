package dev.nativeops.nd4j.memory;

import dev.nativeops.Internal;
import org.bytedeco.javacpp.Pointer;
import org.nd4j.linalg.api.buffer.DataBuffer;
import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.api.memory.enums.MemoryKind;
import org.nd4j.linalg.api.memory.pointers.PagedPointer;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.cpu.nativecpu.CpuMemoryManager;

/** {@code Nd4j.getMemoryManager()}, which gives workspaces their memory. */
public final class HostMemoryManager extends CpuMemoryManager {
    @Override
    public Pointer allocate(long bytes, MemoryKind kind, boolean initialize) {
        Block block = Heap.allocate(Math.max(bytes, 1), DataType.UINT8, initialize);
        WorkspaceMemory.register(block);
        return new PagedPointer(block.address);
    }

    @Override
    public void memcpy(DataBuffer target, DataBuffer source) {
        long bytes = source.length() * source.getElementSize(), room = target.length() * target.getElementSize();
        if (bytes > room) {
            throw new IllegalArgumentException(bytes + " bytes do not fit in a buffer of " + room);
        } else if (bytes > 0) {
            Loan.run(() -> super.memcpy(target, source));
        }
    }

    @Override
    public void memset(INDArray array) {
        if (!array.isEmpty()) {
            Loan.run(() -> super.memset(array));
        }
    }

    @Override
    public long allocatedMemory(Integer deviceId) {
        return Pointer.totalBytes() + Heap.liveBytes();
    }

    /** Gives the memory that no array uses back to the system. */
    @Override
    public void purgeCaches() {
        Internal.nd_trim_memory();
    }
}
