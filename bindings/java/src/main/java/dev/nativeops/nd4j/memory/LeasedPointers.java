package dev.nativeops.nd4j.memory;

import java.nio.ByteBuffer;
import org.bytedeco.javacpp.BooleanPointer;
import org.bytedeco.javacpp.BytePointer;
import org.bytedeco.javacpp.DoublePointer;
import org.bytedeco.javacpp.FloatPointer;
import org.bytedeco.javacpp.IntPointer;
import org.bytedeco.javacpp.LongPointer;
import org.bytedeco.javacpp.Pointer;
import org.bytedeco.javacpp.ShortPointer;
import org.nd4j.linalg.api.buffer.DataType;

/**
 * The pointers that leave the backend. Each keeps its memory, and so do the pointers, indexers and NIO buffers that are
 * made from it. They state their {@code sizeof}, which JavaCPP knows only for its own classes.
 */
public final class LeasedPointers {
    private static final ByteBuffer ANY_DIRECT = ByteBuffer.allocateDirect(1);

    private LeasedPointers() {}

    /**
     * The holder of the lease. JavaCPP's copy of a pointer keeps the original reachable if that has a deallocator, and
     * wrapping a NIO buffer is the one way to get a deallocator that is neither counted nor tied to a scope.
     */
    private static final class Anchor extends Pointer {
        private final Block block;
        private final Lease lease;

        Anchor(Storage storage, long offset, long count) {
            super(ANY_DIRECT);
            address = storage.address + offset;
            capacity(count);
            block = storage.block;
            lease = storage.lendTo(this);
        }

        /** Being synchronised, it keeps the anchor, and so its hold, until the view has one of its own. */
        private synchronized ByteBuffer lend(ByteBuffer view) {
            if (view != null) {
                new Lease(view, block);
            }
            return view;
        }

        @Override public int sizeof() { return 1; }
        @Override public void deallocate() {}
    }

    /** To {@code count} elements that start {@code offset} bytes into the storage. */
    static Pointer of(DataType type, Storage storage, long offset, long count) {
        Anchor anchor = new Anchor(storage, offset, count);
        switch (type) {
            case DOUBLE:
                return new DoublePointer(anchor) {
                    @Override public int sizeof() { return Double.BYTES; }
                    @Override public ByteBuffer asByteBuffer() { return anchor.lend(super.asByteBuffer()); }
                };
            case FLOAT:
                return new FloatPointer(anchor) {
                    @Override public int sizeof() { return Float.BYTES; }
                    @Override public ByteBuffer asByteBuffer() { return anchor.lend(super.asByteBuffer()); }
                };
            case LONG: case UINT64:
                return new LongPointer(anchor) {
                    @Override public int sizeof() { return Long.BYTES; }
                    @Override public ByteBuffer asByteBuffer() { return anchor.lend(super.asByteBuffer()); }
                };
            case INT: case UINT32:
                return new IntPointer(anchor) {
                    @Override public int sizeof() { return Integer.BYTES; }
                    @Override public ByteBuffer asByteBuffer() { return anchor.lend(super.asByteBuffer()); }
                };
            case SHORT: case UINT16: case HALF: case BFLOAT16:
                return new ShortPointer(anchor) {
                    @Override public int sizeof() { return Short.BYTES; }
                    @Override public ByteBuffer asByteBuffer() { return anchor.lend(super.asByteBuffer()); }
                };
            case BOOL:
                return new BooleanPointer(anchor) {
                    @Override public int sizeof() { return 1; }
                    @Override public ByteBuffer asByteBuffer() { return anchor.lend(super.asByteBuffer()); }
                };
            default:
                return new Bytes(anchor);
        }
    }

    /** To all of a storage that has no other owner. Closing the pointer gives up the memory. */
    public static BytePointer owning(Storage storage) {
        Anchor anchor = new Anchor(storage, 0, storage.bytes);
        storage.close();
        return new Bytes(anchor) {
            @Override
            public void close() {
                deallocate();
            }

            @Override
            public synchronized void deallocate() {
                setNull();
                anchor.lease.end();
            }
        };
    }

    private static class Bytes extends BytePointer {
        private final Anchor anchor;

        Bytes(Anchor anchor) {
            super(anchor);
            this.anchor = anchor;
        }

        @Override public int sizeof() { return 1; }
        @Override public synchronized ByteBuffer asByteBuffer() { return anchor.lend(super.asByteBuffer()); }
    }
}
