package dev.nativeops.nd4j.memory;

import java.util.function.Consumer;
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
public final class NativeBuffer extends BaseCpuDataBuffer {
    static final String RELEASED = "You can't use DataBuffer once it was released";

    private static final long serialVersionUID = 1;
    /** From this many elements on, a native copy is quicker than a loop. */
    private static final int BULK = 32;

    /** The buffer that holds the storage: this one, unless it is a view. */
    private final transient NativeBuffer root;
    private transient Storage storage;
    private transient boolean viewed;

    public NativeBuffer(DataType type, long length, Storage storage) {
        root = this;
        this.storage = storage;
        describe(type, length);
        underlyingLength = length;
    }

    /** A view that starts {@code offset} elements into the storage, not into {@code parent}. */
    public NativeBuffer(NativeBuffer parent, long offset, long length) {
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

    /** A view of the same elements as another dtype of the same width. */
    public NativeBuffer retyped(DataType dtype) {
        NativeBuffer view = new NativeBuffer(this, offset, length);
        view.describe(dtype, length);
        return view;
    }

    public static NativeBuffer allocate(DataType type, long length, boolean initialize, MemoryWorkspace workspace) {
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
    public Storage storage() {
        if (root.released) {
            throw new IllegalStateException(RELEASED);
        }
        return root.storage;
    }

    /** Whether it is open and, if it lies in a workspace, within the scope that it was made in. */
    public boolean isSound() {
        MemoryWorkspace workspace = root.parentWorkspace;
        return !root.released && (workspace == null
                || workspace.isScopeActive() && workspace.getGenerationId() == root.workspaceGenerationId
                || workspace.getWorkspaceType() == MemoryWorkspace.Type.CIRCULAR);
    }

    public long byteOffset() {
        return offset * elementSize;
    }

    /** 2 if another buffer has ever shared the storage, else 1. */
    public int useCount() {
        return root.viewed ? 2 : 1;
    }

    /** How many elements can be reached. As on stock, a view without an offset reaches as far as its parent. */
    private long reach(Storage memory) {
        long stored = (memory.bytes >> Integer.numberOfTrailingZeros(elementSize)) - offset;
        return offset == 0 ? stored : Math.max(0, Math.min(length, stored));
    }

    /** Calls {@code use} with a pointer to the first {@code count} elements, which it holds meanwhile. */
    private void withElements(long count, Consumer<Pointer> use) {
        Storage memory = storage();
        if (count > reach(memory)) {
            throw new IndexOutOfBoundsException(count + " elements do not fit in a buffer of " + reach(memory));
        }
        memory.confirm();
        memory.enter();
        try {
            use.accept(Pointers.typed(type, memory.address + byteOffset(), count));
        } finally {
            left(memory);
        }
    }

    /** Enters the storage, once element {@code index} is known to be there. */
    private Storage entered(long index) {
        Storage memory = storage();
        if (index < 0 || index >= reach(memory)) {
            throw new IndexOutOfBoundsException(Long.toString(index));
        }
        memory.confirm();
        memory.enter();
        return memory;
    }

    /** The position of element {@code index} in the indexer of all memory. */
    private long at(Storage memory, long index) {
        return (memory.address >> Integer.numberOfTrailingZeros(elementSize)) + offset + index;
    }

    private static void left(Storage memory) {
        memory.leave();
        memory.confirm();
    }

    @Override
    public double getDouble(long i) {
        if (type == DataType.UINT64) {
            return Numbers.unsigned(getLong(i)).doubleValue();
        }
        Storage memory = entered(i);
        try { return super.getDouble(at(memory, i)); } finally { left(memory); }
    }

    @Override
    public float getFloat(long i) {
        if (type == DataType.UINT64) {
            return Numbers.unsigned(getLong(i)).floatValue();
        }
        Storage memory = entered(i);
        try { return super.getFloat(at(memory, i)); } finally { left(memory); }
    }

    @Override
    public long getLong(long i) {
        Storage memory = entered(i);
        try { return super.getLong(at(memory, i)); } finally { left(memory); }
    }

    @Override
    public int getInt(long i) {
        Storage memory = entered(i);
        try { return super.getInt(at(memory, i)); } finally { left(memory); }
    }

    @Override
    public void put(long i, double value) {
        if (type == DataType.BOOL) {
            put(i, value != 0);
        } else if (type == DataType.UINT64) {
            put(i, Numbers.unsignedBits(value));
        } else {
            Storage memory = entered(i);
            try { super.put(at(memory, i), value); } finally { left(memory); }
        }
    }

    @Override
    public void put(long i, long value) {
        Storage memory = entered(i);
        try { super.put(at(memory, i), value); } finally { left(memory); }
    }

    @Override public void put(long i, float value) { put(i, (double) value); }
    @Override public void put(long i, int value) { put(i, (long) value); }
    @Override public void put(long i, boolean value) { put(i, value ? 1L : 0L); }
    @Override protected short getShort(long i) { return (short) getInt(i); }
    @Override protected double getDoubleUnsynced(long i) { return getDouble(i); }
    @Override protected float getFloatUnsynced(long i) { return getFloat(i); }
    @Override protected long getLongUnsynced(long i) { return getLong(i); }
    @Override protected int getIntUnsynced(long i) { return getInt(i); }

    // The base class takes the next four through floats or doubles, which do not hold every integer.

    @Override
    public Number getNumber(long i) {
        return type == DataType.UINT64 ? Numbers.unsigned(getLong(i))
                : type == DataType.UINT32 ? (Number) getLong(i) : super.getNumber(i);
    }

    void put(long i, Number value) {
        if (type.isIntType() && Numbers.isWhole(value)) {
            put(i, value.longValue());
        } else {
            put(i, value.doubleValue());
        }
    }

    @Override
    public void assign(Number value, long first) {
        for (long i = first; i < length; i++) {
            put(i, value);
        }
    }

    @Override
    public void assign(DataBuffer source) {
        if (source.length() != length || !source.dataType().isIntType() || !type.isIntType()) {
            super.assign(source);
            return;
        }
        for (long i = 0; i < length; i++) {
            put(i, source.getLong(i));
        }
    }

    private boolean isBulk(DataType dtype, long count) {
        return type == dtype && count >= BULK && count < Integer.MAX_VALUE;
    }

    @Override
    public void setData(float[] values) {
        if (isBulk(DataType.FLOAT, values.length)) {
            withElements(values.length, elements -> ((FloatPointer) elements).put(values));
        } else {
            super.setData(values);
        }
    }

    @Override
    public void setData(double[] values) {
        if (isBulk(DataType.DOUBLE, values.length)) {
            withElements(values.length, elements -> ((DoublePointer) elements).put(values));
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
        withElements(length, elements -> ((FloatPointer) elements).get(values));
        return values;
    }

    @Override
    public double[] asDouble() {
        if (!isBulk(DataType.DOUBLE, length)) {
            return super.asDouble();
        }
        double[] values = new double[(int) length];
        withElements(length, elements -> ((DoublePointer) elements).get(values));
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
            Loan.run(() -> withElements(
                    length, elements -> Pointer.memcpy(target.addressPointer(), elements, length * elementSize)));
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
        Storage memory = storage();
        Loan loan = Loan.current();
        if (memory.bytes == 0) {
            return null;
        } else if (loan == null) {
            return LeasedPointers.of(type, memory, byteOffset(), 0);
        }
        loan.add(memory);
        return Pointers.typed(type, memory.address + byteOffset(), 0);
    }

    /** As on stock, this is where the storage starts, also for a view. */
    @Override
    public Pointer pointer() {
        Storage memory = storage();
        memory.confirm();
        Pointer kept = root.pointer;
        if (kept == null || kept.isNull()) {
            kept = LeasedPointers.of(type, memory, 0, root.length);
            root.pointer = kept;
        }
        return kept;
    }

    /** A number holds nothing: it is good while this buffer is reachable and open. */
    @Override
    public long address() {
        Storage memory = storage();
        memory.expose();
        memory.enter();
        memory.leave();
        return memory.address;
    }

    @Override
    public Indexer indexer() {
        Storage memory = storage();
        memory.confirm();
        return Pointers.indexer(type, LeasedPointers.of(type, memory, byteOffset(), Math.min(length, reach(memory))));
    }

    @Override
    public boolean sameUnderlyingData(DataBuffer other) {
        return other instanceof NativeBuffer ? root == ((NativeBuffer) other).root : super.sameUnderlyingData(other);
    }

    /** A native handle, which is freed with this object, and has the pointer that keeps its memory. */
    private static final class Handle extends OpaqueDataBuffer {
        private final Pointer elements;

        Handle(Pointer elements, DataType type, long count) {
            super(OpaqueDataBuffer.externalizedDataBuffer(count, type, elements, null));
            this.elements = elements;
            new Lease(this, Heap.adopt(address, 0));
        }
    }

    /** The buffer keeps it, since native contexts are given the handle but not the object. A loan has its own. */
    @Override
    public synchronized OpaqueDataBuffer getOpaqueDataBuffer() {
        Storage memory = storage();
        if (Loan.current() != null) {
            return new Handle(addressPointer(), type, reach(memory));
        }
        Pointer kept = ptrDataBuffer == null ? null : ((Handle) ptrDataBuffer).elements;
        if (kept == null || kept.address() != memory.address + byteOffset()) {
            ptrDataBuffer = new Handle(addressPointer(), type, reach(memory));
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
        Storage old = storage();
        if (offset + count > old.bytes / elementSize) {
            Storage grown = Storage.allocate(type, offset + count, true, root.parentWorkspace);
            old.enter();
            grown.enter();
            Pointer.memmove(new PagedPointer(grown.address), new PagedPointer(old.address), old.bytes);
            grown.leave();
            old.leave();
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
        pointer = null;
        storage.close();
    }
}
