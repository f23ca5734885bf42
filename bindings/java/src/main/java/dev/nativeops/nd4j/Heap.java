package dev.nativeops.nd4j;

import dev.nativeops.Internal;
import java.lang.ref.Reference;
import java.lang.ref.ReferenceQueue;
import java.lang.ref.WeakReference;
import java.util.concurrent.atomic.AtomicLong;
import org.bytedeco.javacpp.Pointer;
import org.nd4j.common.config.ND4JSystemProperties;
import org.nd4j.linalg.api.buffer.DataType;

/**
 * Allocates native memory, and frees what the collector has found unreachable. The collector does not see these bytes,
 * so it is run whenever they have grown by an allowance.
 */
final class Heap {
    /** False if the user has turned ND4J's deallocation off; then only {@code close()} frees memory. */
    static final boolean COLLECTS = !Boolean.getBoolean(ND4JSystemProperties.NO_ARRAY_GC)
            && !Boolean.getBoolean("org.bytedeco.javacpp.nopointergc");

    private static final long LEAST_ALLOWANCE = 32 << 20;
    /** The allowance that a nanosecond of collecting earns, which bounds its share of the time. */
    private static final long BYTES_PER_NANOSECOND = 10;
    /** What the library's block cache holds with ease. Beyond it, bytes cost page faults, and earn less. */
    private static final long RECYCLED = 96 << 20;
    private static final long FRESH_BYTES_PER_NANOSECOND = 2;

    private static final ReferenceQueue<Allocation> UNREACHABLE = new ReferenceQueue<>();
    /** The head of the ring that keeps every record reachable, and the lock of that ring. */
    private static final Record RECORDS = new Record();
    private static final AtomicLong LIVE = new AtomicLong();
    /** What stock's buffer classes have allocated since the last collection. Their freeing is not seen here. */
    private static final AtomicLong UNTRACKED = new AtomicLong();

    /** The fewest live bytes since the last collection. */
    private static volatile long floor;
    private static volatile long allowance = 2 * LEAST_ALLOWANCE;
    private static volatile long limit;

    static {
        Thread reaper = new Thread(Heap::reap, "nativeops-reaper");
        reaper.setDaemon(true);
        reaper.setContextClassLoader(null);
        reaper.start();
    }

    private Heap() {}

    /** What it takes to free an allocation that is gone. */
    static final class Record extends WeakReference<Allocation> {
        private final long handle;
        private long bytes;
        private Record previous = this;
        private Record next = this;

        private Record() {
            super(null);
            handle = 0;
        }

        private Record(Allocation allocation) {
            super(allocation, COLLECTS ? UNREACHABLE : null);
            handle = allocation.handle;
            bytes = allocation.bytes;
            synchronized (RECORDS) {
                previous = RECORDS;
                next = RECORDS.next;
                next.previous = this;
                previous.next = this;
            }
        }

        /** Frees the memory, but keeps the handle, which other threads may be about to use. */
        void close() {
            Internal.dbClose(handle);
            uncount();
        }

        private void free() {
            synchronized (RECORDS) {
                previous.next = next;
                next.previous = previous;
            }
            Internal.deleteDataBuffer(handle);
            uncount();
        }

        private void uncount() {
            long live = LIVE.addAndGet(-bytes);
            bytes = 0;
            if (live < floor) {
                floor = live;
            }
        }
    }

    static long liveBytes() {
        return LIVE.get();
    }

    /** The most live bytes that the user allows through ND4J's environment, or 0 for any number. */
    static long limit() {
        return limit;
    }

    static void setLimit(long bytes) {
        limit = Math.max(0, bytes);
    }

    static Allocation allocate(long elements, DataType type, boolean zeroed) {
        long bytes = elements > Long.MAX_VALUE / type.width() ? Long.MAX_VALUE : elements * type.width();
        makeRoom(bytes);
        Frame frame = Frame.current();
        try {
            return track(frame.allocate(elements, type, zeroed));
        } catch (RuntimeException firstRefusal) {
            collect();
            return track(frame.allocate(elements, type, zeroed));
        }
    }

    /** Takes over memory that the library has allocated already. */
    static Allocation adopt(long handle, long bytes) {
        Allocation allocation = track(new Allocation(handle, Internal.dbPrimaryBuffer(handle), bytes));
        makeRoom(0);
        return allocation;
    }

    static void expectUntracked(long bytes) {
        makeRoom(bytes);
        UNTRACKED.addAndGet(Math.max(0, bytes));
    }

    private static Allocation track(Allocation allocation) {
        allocation.record = new Record(allocation);
        LIVE.addAndGet(allocation.bytes);
        return allocation;
    }

    private static long hardLimit() {
        long physical = Pointer.maxPhysicalBytes() > 0 ? Pointer.maxPhysicalBytes() : Long.MAX_VALUE;
        return limit > 0 ? Math.min(limit, physical) : physical;
    }

    private static boolean fits(long bytes) {
        return bytes <= hardLimit() - LIVE.get();
    }

    private static boolean isDue(long bytes) {
        return LIVE.get() + UNTRACKED.get() - floor > allowance || !fits(bytes);
    }

    private static void makeRoom(long bytes) {
        freeUnreachable();
        if (!isDue(bytes)) {
            return;
        }
        synchronized (Heap.class) {
            if (isDue(bytes)) {
                collect();
            }
        }
        if (!fits(bytes)) {
            String message =
                    "Allocation failed: " + bytes + " bytes, beside " + LIVE.get() + " in use, would pass the ";
            if (limit > 0 && limit == hardLimit()) {
                throw new IllegalStateException(message + "device limit of " + limit);
            }
            throw new OutOfMemoryError(message + "limit org.bytedeco.javacpp.maxphysicalbytes of " + hardLimit());
        }
    }

    private static synchronized void collect() {
        long start = System.nanoTime();
        if (COLLECTS) {
            System.gc();
            awaitUnreachable();
        }
        long spent = System.nanoTime() - start;
        long earned = Math.max(Math.min(spent * BYTES_PER_NANOSECOND, RECYCLED), spent * FRESH_BYTES_PER_NANOSECOND);
        earned = Math.max(earned, LIVE.get() / 2);
        long room = Pointer.maxBytes() > 0 ? Pointer.maxBytes() : Long.MAX_VALUE;
        if (Pointer.maxPhysicalBytes() > 0) {
            room = Math.min(room, Pointer.maxPhysicalBytes() - Pointer.physicalBytes());
        }
        allowance = Math.max(LEAST_ALLOWANCE, Math.min(earned, room / 2));
        UNTRACKED.set(0);
        floor = LIVE.get();
    }

    /** Frees what a collection has just found, which another thread of the JVM is still putting in the queue. */
    private static void awaitUnreachable() {
        try {
            for (Reference<?> record; (record = UNREACHABLE.remove(1)) != null; ) {
                ((Record) record).free();
            }
        } catch (InterruptedException interrupt) {
            Thread.currentThread().interrupt();
        }
    }

    private static void freeUnreachable() {
        for (Reference<?> record; (record = UNREACHABLE.poll()) != null; ) {
            ((Record) record).free();
        }
    }

    /** Frees for threads that have stopped allocating. It pauses, so as not to compete with those that have not. */
    private static void reap() {
        try {
            while (true) {
                ((Record) UNREACHABLE.remove()).free();
                Thread.sleep(50);
                freeUnreachable();
            }
        } catch (InterruptedException stop) {
            // A container that stops its application's threads leaves the freeing to those that allocate.
        }
    }
}
