package dev.nativeops.nd4j.memory;

import dev.nativeops.Internal;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import org.bytedeco.javacpp.Pointer;
import org.nd4j.linalg.api.buffer.DataType;

/** Allocates native memory within the user's limits, and counts it. */
public final class Heap {
    /** At a limit, how often to collect in the hope that other threads have let go of their temporaries. */
    private static final int MOST_ROUNDS = 10;
    private static final long NANOSECONDS_BETWEEN_ROUNDS = 25_000_000;

    private static final AtomicLong LIVE = new AtomicLong();
    /** The lock of the one thread that makes room at a limit. */
    private static final Object AT_LIMIT = new Object();
    private static final Pacer PACER = new Pacer();

    private static volatile long limit;

    private Heap() {}

    /** A block that an object of the library owns, and whose bytes are counted. */
    private static final class Owned extends Block {
        private final Runnable release;

        Owned(long address, long bytes, Runnable release) {
            super(address, bytes);
            this.release = release;
        }

        @Override
        void free() {
            PACER.fell(LIVE.addAndGet(-bytes));
            release.run();
        }
    }

    public static long liveBytes() {
        return LIVE.get();
    }

    /** The most live bytes that the user allows through ND4J's environment, or 0 for any number. */
    public static long limit() {
        return limit;
    }

    public static void setLimit(long bytes) {
        limit = Math.max(0, bytes);
    }

    public static Block allocate(long elements, DataType type, boolean zeroed) {
        long bytes = elements > Long.MAX_VALUE / type.width() ? Long.MAX_VALUE : elements * type.width();
        reserve(bytes);
        Block block = null;
        try {
            block = obtain(elements, type, zeroed);
        } catch (RuntimeException firstRefusal) {
            if (Lease.COLLECTS) {
                Collector.collectAll();
            }
            block = obtain(elements, type, zeroed);
        } finally {
            if (block == null) {
                LIVE.addAndGet(-bytes);
            }
        }
        return block;
    }

    private static Block obtain(long elements, DataType type, boolean zeroed) {
        ThreadState state = ThreadState.current();
        Internal.nd_packed_allocate(
                elements, type.toInt(), zeroed, state.cellsAddress, state.cellsAddress + Long.BYTES);
        long handle = state.cells.getLong(0);
        long address = state.cells.getLong(Long.BYTES);
        return new Owned(address, elements * type.width(), () -> Internal.deleteDataBuffer(handle));
    }

    /** Takes over an {@code OpaqueDataBuffer} that the library has made, and frees it if it passes a limit. */
    public static Block adopt(long handle, long bytes) {
        return counted(Internal.dbPrimaryBuffer(handle), bytes, () -> Internal.deleteDataBuffer(handle));
    }

    static Block counted(long address, long bytes, Runnable release) {
        try {
            reserve(bytes);
        } catch (RuntimeException | OutOfMemoryError refusal) {
            release.run();
            throw refusal;
        }
        return new Owned(address, bytes, release);
    }

    /** Announces an allocation of stock's buffer classes, whose freeing is not seen here. */
    public static void expectUntracked(long bytes) {
        reserve(Math.max(0, bytes));
        LIVE.addAndGet(-Math.max(0, bytes));
        PACER.untracked(Math.max(0, bytes));
    }

    private static long hardLimit() {
        long physical = Pointer.maxPhysicalBytes() > 0 ? Pointer.maxPhysicalBytes() : Long.MAX_VALUE;
        return limit > 0 ? Math.min(limit, physical) : physical;
    }

    private static void reserve(long bytes) {
        long most = hardLimit();
        if (bytes > most) {
            refuse(bytes, most);
        }
        Lease.endReported();
        PACER.allocating(bytes);
        for (long live = LIVE.get(); bytes <= most - live; live = LIVE.get()) {
            if (LIVE.compareAndSet(live, live + bytes)) {
                return;
            }
        }
        if (most == Long.MAX_VALUE) {
            refuse(bytes, most);
        }
        synchronized (AT_LIMIT) {
            // Counted first, so that other threads do not take the room that is made.
            LIVE.addAndGet(bytes);
            if (!shrinkTo(most)) {
                LIVE.addAndGet(-bytes);
                refuse(bytes, most);
            }
        }
    }

    /** Collects until at most {@code most} bytes are live, or two rounds in a row have freed nothing. */
    private static boolean shrinkTo(long most) {
        if (LIVE.get() > most && Lease.COLLECTS && !Collector.isHeapSmall()) {
            Collector.collectYoung();
        }
        for (int round = 0, idle = 0; round < MOST_ROUNDS && idle < 2 && Lease.COLLECTS; round++) {
            long before = LIVE.get();
            if (before <= most) {
                break;
            }
            LockSupport.parkNanos(round == 0 ? 0 : NANOSECONDS_BETWEEN_ROUNDS);
            Collector.collectAll();
            idle = LIVE.get() < before ? 0 : idle + 1;
        }
        return LIVE.get() <= most;
    }

    private static void refuse(long bytes, long most) {
        String message = "Allocation failed: " + bytes + " bytes, beside " + LIVE.get() + " in use, would pass the ";
        if (most == limit) {
            throw new IllegalStateException(message + "device limit of " + most);
        }
        throw new OutOfMemoryError(message + "limit org.bytedeco.javacpp.maxphysicalbytes of " + most);
    }
}
