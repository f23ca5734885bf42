package dev.nativeops.nd4j;

import dev.nativeops.Internal;
import java.lang.ref.Reference;
import org.bytedeco.javacpp.DoublePointer;
import org.bytedeco.javacpp.FloatPointer;
import org.bytedeco.javacpp.Pointer;
import org.bytedeco.javacpp.indexer.Indexer;
import org.nd4j.linalg.api.buffer.DataBuffer;
import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.api.memory.MemoryWorkspace;
import org.nd4j.linalg.api.memory.pointers.PagedPointer;
import org.nd4j.linalg.cpu.nativecpu.buffer.BaseCpuDataBuffer;
import org.nd4j.linalg.cpu.nativecpu.buffer.DefaultDataBufferFactory;
import org.nd4j.linalg.factory.Nd4j;
import org.nd4j.nativeblas.OpaqueDataBuffer;

/**
 * A buffer of any dtype but strings. It has no pointer, indexer or native handle of its own until someone asks for one:
 * the base class reads and converts elements through an indexer of all memory, at positions that are checked here.
 */
final class NativeBuffer extends BaseCpuDataBuffer {
    static final String RELEASED = "You can't use DataBuffer once it was released";

    private static final long serialVersionUID = 1;
    /** From this many elements on, a native copy is quicker than a loop. */
    private static final int BULK = 32;

    /** The buffer that holds the storage: this one, unless it is a view. */
    private final transient NativeBuffer root;
    private transient Storage storage;
    private transient boolean viewed;
    /** Keeps the handle that {@link #getOpaqueDataBuffer} made. */
    private transient Allocation handleOwner;

    NativeBuffer(DataType type, long length, Storage storage) {
        root = this;
        this.storage = storage;
        describe(type, length);
        underlyingLength = length;
    }

    /** A view that starts {@code offset} elements into the storage, not into {@code parent}. */
    NativeBuffer(NativeBuffer parent, long offset, long length) {
        if (parent.wasClosed()) {
            throw new IllegalArgumentException("Unable to wrap closed buffer.");
        } else if (offset < 0 || length < 0 || offset > Long.MAX_VALUE / Long.BYTES) {
            throw new IllegalArgumentException("A view cannot have offset " + offset + " and length " + length);
        }
        root = parent.root;
        root.viewed = true;
        describe(parent.type, Math.max(length, 1));
        underlyingLength = parent.underlyingLength;
        wrappedDataBuffer = parent;
        originalBuffer = root;
        this.offset = offset;
        originalOffset = offset;
    }

    static NativeBuffer allocate(DataType type, long length, boolean initialize, MemoryWorkspace workspace) {
        if (length < 0) {
            throw new IllegalArgumentException("Length must be >= 0, not " + length);
        }
        MemoryWorkspace owner = length > 0 ? workspace : null;
        NativeBuffer buffer = new NativeBuffer(type, length, Storage.allocate(type, length, initialize, owner));
        buffer.attach(owner);
        return buffer;
    }

    private void describe(DataType dtype, long count) {
        type = dtype;
        elementSize = (byte) dtype.width();
        length = count;
        indexer = Pointers.everywhere(dtype);
        allocationMode = AllocationMode.MIXED_DATA_TYPES;
    }

    private void attach(MemoryWorkspace workspace) {
        if (workspace != null) {
            attached = true;
            parentWorkspace = workspace;
            workspaceGenerationId = workspace.getGenerationId();
        }
    }

    @Override
    protected void initTypeAndSize() {}

    /** The storage, unless it was closed. */
    Storage storage() {
        if (root.released) {
            throw new IllegalStateException(RELEASED);
        }
        return root.storage;
    }

    /** Whether it is open and, if it lies in a workspace, within the scope that it was made in. */
    boolean isSound() {
        MemoryWorkspace workspace = root.parentWorkspace;
        return !root.released && (workspace == null
                || workspace.isScopeActive() && workspace.getGenerationId() == root.workspaceGenerationId
                || workspace.getWorkspaceType() == MemoryWorkspace.Type.CIRCULAR);
    }

    private Storage usable() {
        Storage memory = storage();
        memory.ensureUsable();
        return memory;
    }

    long byteOffset() {
        return offset * elementSize;
    }

    /** 2 if another buffer has ever shared the storage, else 1. */
    int useCount() {
        return root.viewed ? 2 : 1;
    }

    /** How many elements can be reached. As on stock, a view without an offset reaches as far as its parent. */
    private long reach(Storage memory) {
        long stored = (memory.bytes >> Integer.numberOfTrailingZeros(elementSize)) - offset;
        return offset == 0 ? stored : Math.max(0, Math.min(length, stored));
    }

    /** The address of the first element, once {@code count} of them are known to be there. */
    private long first(long count) {
        Storage memory = usable();
        if (count > reach(memory)) {
            throw new IndexOutOfBoundsException(count + " elements do not fit in a buffer of " + reach(memory));
        }
        return memory.address + byteOffset();
    }

    /** The position of element {@code index} in the indexer of all memory. */
    private long at(long index) {
        Storage memory = usable();
        if (index < 0 || index >= reach(memory)) {
            throw new IndexOutOfBoundsException(Long.toString(index));
        }
        return (memory.address >> Integer.numberOfTrailingZeros(elementSize)) + offset + index;
    }

    // The fences keep the memory from being freed between finding an element and reading it.
    private void done() { Reference.reachabilityFence(this); }
    private double done(double value) { done(); return value; }
    private long done(long value) { done(); return value; }

    @Override public double getDouble(long i) { return done(super.getDouble(at(i))); }
    @Override public float getFloat(long i) { return (float) done(super.getFloat(at(i))); }
    @Override public long getLong(long i) { return done(super.getLong(at(i))); }
    @Override public int getInt(long i) { return (int) done(super.getInt(at(i))); }
    @Override protected short getShort(long i) { return (short) getInt(i); }
    @Override protected double getDoubleUnsynced(long i) { return getDouble(i); }
    @Override protected float getFloatUnsynced(long i) { return getFloat(i); }
    @Override protected long getLongUnsynced(long i) { return getLong(i); }
    @Override protected int getIntUnsynced(long i) { return getInt(i); }
    @Override public void put(long i, double value) { super.put(at(i), value); done(); }
    @Override public void put(long i, float value) { super.put(at(i), value); done(); }
    @Override public void put(long i, long value) { super.put(at(i), value); done(); }
    @Override public void put(long i, int value) { super.put(at(i), value); done(); }
    @Override public void put(long i, boolean value) { super.put(at(i), value); done(); }

    private Pointer elements(long count) {
        return Pointers.typed(type, first(count), count);
    }

    private boolean isBulk(DataType dtype, long count) {
        return type == dtype && count >= BULK && count < Integer.MAX_VALUE;
    }

    @Override
    public void setData(float[] values) {
        if (isBulk(DataType.FLOAT, values.length)) {
            ((FloatPointer) elements(values.length)).put(values);
            done();
        } else {
            super.setData(values);
        }
    }

    @Override
    public void setData(double[] values) {
        if (isBulk(DataType.DOUBLE, values.length)) {
            ((DoublePointer) elements(values.length)).put(values);
            done();
        } else {
            super.setData(values);
        }
    }

    @Override
    public float[] asFloat() {
        if (!isBulk(DataType.FLOAT, length)) {
            return super.asFloat();
        }
        float[] values = new float[(int) length];
        ((FloatPointer) elements(length)).get(values);
        done();
        return values;
    }

    @Override
    public double[] asDouble() {
        if (!isBulk(DataType.DOUBLE, length)) {
            return super.asDouble();
        }
        double[] values = new double[(int) length];
        ((DoublePointer) elements(length)).get(values);
        done();
        return values;
    }

    @Override
    public byte[] asBytes() {
        if (type != DataType.UINT8) {
            return super.asBytes();
        }
        byte[] values = new byte[Math.toIntExact(length)];
        for (int i = 0; i < values.length; i++) {
            values[i] = (byte) getInt(i);
        }
        return values;
    }

    private <T extends DataBuffer> T copyTo(T target) {
        if (length > 0) {
            Pointer.memcpy(target.addressPointer(), elements(length), length * elementSize);
            Reference.reachabilityFence(target);
            done();
        }
        return target;
    }

    @Override public DataBuffer dup() { return copyTo(create(length)); }
    @Override protected NativeBuffer create(long count) { return allocate(type, count, true, null); }
    @Override public DataBuffer create(double[] values) { return Nd4j.createTypedBufferDetached(values, type); }
    @Override public DataBuffer create(float[] values) { return Nd4j.createTypedBufferDetached(values, type); }
    @Override public DataBuffer create(int[] values) { return Nd4j.createTypedBufferDetached(values, type); }

    /** Java's serialisation writes one of stock's classes, so that stock can read it. */
    private Object writeReplace() {
        return copyTo(new DefaultDataBufferFactory().create(type, length, false));
    }

    @Override
    public Pointer addressPointer() {
        Storage memory = usable();
        return memory.bytes == 0 ? null : Pointers.typed(type, memory.address + byteOffset(), 0);
    }

    /** As on stock, this is where the storage starts, also for a view. */
    @Override
    public Pointer pointer() {
        Storage memory = usable();
        if (root.pointer == null) {
            root.pointer = Pointers.typed(type, memory.address, root.length);
        }
        return root.pointer;
    }

    @Override
    public Indexer indexer() {
        return Pointers.indexer(type, first(0), Math.min(length, reach(storage())));
    }

    @Override
    public boolean sameUnderlyingData(DataBuffer other) {
        return other instanceof NativeBuffer ? root == ((NativeBuffer) other).root : super.sameUnderlyingData(other);
    }

    @Override
    public synchronized OpaqueDataBuffer getOpaqueDataBuffer() {
        Storage memory = usable();
        if (handleOwner == null || handleOwner.address != first(0)) {
            long handle = memory.isWhole()
                    ? Internal.dbCreateView(memory.allocation.handle, 0, byteOffset())
                    : OpaqueDataBuffer.externalizedDataBuffer(reach(memory), type, addressPointer(), null).address();
            handleOwner = Heap.adopt(handle, 0);
            ptrDataBuffer = new OpaqueDataBuffer(new PagedPointer(handle));
        }
        return ptrDataBuffer;
    }

    // There is one copy of the elements, and it moves only in reallocate.
    @Override public void actualizePointerAndIndexer() {}
    @Override public void syncToPrimary() {}
    @Override public void syncToSpecial() {}

    /** Called when a stream is read into this buffer, which takes on the stream's dtype and length. */
    @Override
    public void pointerIndexerByCurrentType(DataType dtype) {
        if (!Pointers.isPlain(dtype)) {
            throw new IllegalArgumentException("A buffer of numbers cannot hold " + dtype);
        }
        describe(dtype, length);
        pointer = null;
        if (length > reach(storage())) {
            reallocate(length);
        }
    }

    /** Grows the storage, for its views too. The old memory goes when no op uses it any longer. */
    @Override
    public DataBuffer reallocate(long count) {
        Storage old = usable();
        if (offset + count > old.bytes / elementSize) {
            Storage grown = Storage.allocate(type, offset + count, true, root.parentWorkspace);
            Pointer.memcpy(new PagedPointer(grown.address), new PagedPointer(old.address), old.bytes);
            Reference.reachabilityFence(old);
            root.storage = grown;
            root.attach(root.parentWorkspace);
        }
        length = count;
        underlyingLength = count;
        root.pointer = null;
        return this;
    }

    @Override
    public boolean wasClosed() {
        return root.released;
    }

    @Override
    protected void release() {
        released = true;
        storage.close();
    }
}
