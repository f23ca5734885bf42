package dev.nativeops.nd4j.memory;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.ReentrantLock;
import org.bytedeco.javacpp.Pointer;

/**
 * Makes the collector keep pace with native bytes, which it cannot see. Once they have grown by an allowance:
 *
 * <ul>
 *   <li>further allocations come with Java garbage, until that brings on a young collection;
 *   <li>but a small heap whose arrays come fast is collected whole, which is quicker and keeps it small;
 *   <li>a collector without an eden is started from another thread, since it stops only its caller.
 * </ul>
 *
 * Arrays that died old are left until memory nears a limit. Only then does a thread wait for another's collection.
 */
final class Pacer {
    /** It looks at the state of memory each time that this much has been allocated. */
    private static final long STEP = 1 << 20;
    private static final long LEAST_ALLOWANCE = 32 << 20;
    /** Bytes of Java garbage for each native byte. So dead arrays take at most a quarter of what the eden does. */
    private static final long BALLAST = 4;
    /** From this many bytes a second on, ballast would cost more than a few percent of the time. */
    private static final double FAST = 200e6;
    /** The allowance that a nanosecond of a full collection earns, which bounds its share of the time. */
    private static final long BYTES_PER_NANOSECOND = 10;
    /** What the library's block cache holds with ease. Beyond it, bytes cost page faults, and earn less. */
    private static final long RECYCLED = 96 << 20;
    private static final long FRESH_BYTES_PER_NANOSECOND = 2;
    /** JavaCPP takes a {@code maxbytes} of 0 to forbid explicit collections. */
    private static final boolean MAY_REQUEST = Pointer.maxBytes() > 0;

    /** All that was ever asked for. Only differences matter, so it may wrap. */
    private final AtomicLong requested = new AtomicLong();
    /** Allocated by stock's buffer classes since the last collection. */
    private final AtomicLong untracked = new AtomicLong();
    private final ReentrantLock stepping = new ReentrantLock();

    /** The fewest live bytes since the last collection of any kind, and since the last full one. */
    private volatile long floor, fullFloor;
    private volatile long allowance = 2 * LEAST_ALLOWANCE;
    private volatile long collections;
    /** What had been asked for at the last step. */
    private volatile long stepped;

    // Guarded by `stepping`.
    private CompletableFuture<?> background = CompletableFuture.completedFuture(null);
    private long windowBytes, windowStart = System.nanoTime();
    private boolean fast;

    void untracked(long bytes) {
        untracked.addAndGet(bytes);
    }

    void fell(long live) {
        if (live < floor) {
            floor = live;
        }
        if (live < fullFloor) {
            fullFloor = live;
        }
    }

    private long growth(long since) {
        return Heap.liveBytes() + untracked.get() - since;
    }

    /** Comes before each allocation. */
    void allocating(long bytes) {
        if (!Lease.COLLECTS || requested.addAndGet(Math.min(bytes, Long.MAX_VALUE / (2 * BALLAST))) - stepped < STEP) {
            return;
        }
        boolean due = growth(floor) > allowance;
        if (due && isNearLimit(bytes)) {
            relieve(bytes);
        } else if (stepping.tryLock()) {
            try {
                step(due);
            } finally {
                stepping.unlock();
            }
        }
    }

    private void step(boolean due) {
        long allocated = requested.get() - stepped;
        stepped += allocated;
        windowBytes += allocated;
        if (windowBytes >= LEAST_ALLOWANCE) {
            long now = System.nanoTime();
            fast = windowBytes * 1e9 > FAST * (now - windowStart);
            windowBytes = 0;
            windowStart = now;
        }
        if (due && !Collector.HAS_EDEN) {
            collectInBackground();
        } else if (due && !(prefersFullCollection() && collectAll(false))) {
            weigh(allocated);
        }
    }

    private boolean prefersFullCollection() {
        return MAY_REQUEST && (fast && Collector.isHeapSmall() || isBallastUnsafe());
    }

    /** Adds the ballast for {@code allocated} bytes, unless the JVM has collected of its own accord. */
    private void weigh(long allocated) {
        if (Collector.collections() != collections || Collector.addBallast(allocated * BALLAST)) {
            restart(floor / 8);
        }
    }

    /** JavaCPP throws when the process passes {@code maxphysicalbytes}, and ballast may make the heap grow. */
    private static boolean isBallastUnsafe() {
        return Pointer.maxPhysicalBytes() > 0 && Pointer.physicalBytes() > Pointer.maxPhysicalBytes() / 8 * 7;
    }

    /** What the process may still take before JavaCPP or the system objects. */
    private static long physicalRoom() {
        long most = Pointer.maxPhysicalBytes() > 0 ? Pointer.maxPhysicalBytes() : Long.MAX_VALUE;
        return Math.min(most, Collector.MACHINE_BYTES) - Pointer.physicalBytes();
    }

    /** Whether what may be garbage is more than {@code maxbytes} allows, or than twice the room that is left. */
    private boolean isNearLimit(long request) {
        long settled = fullFloor, suspect = growth(settled);
        return MAY_REQUEST && suspect > LEAST_ALLOWANCE
                && (suspect > Math.max(Pointer.maxBytes() - settled, settled / 2)
                        || suspect / 2 > physicalRoom() - request);
    }

    private void relieve(long request) {
        stepping.lock();
        try {
            stepped = requested.get();
            if (Collector.HAS_EDEN && isNearLimit(request) && !Collector.isHeapSmall() && !isBallastUnsafe()) {
                long suspect = growth(fullFloor);
                Collector.collectYoung();
                restart(0);
                if (growth(fullFloor) < suspect / 2) {
                    return;
                }
            }
            background.join();
            if (isNearLimit(request)) {
                collectAll(true);
            }
        } finally {
            stepping.unlock();
        }
    }

    private void collectInBackground() {
        if (MAY_REQUEST && background.isDone()) {
            background = CompletableFuture.runAsync(() -> collectAll(true), task -> {
                Thread thread = new Thread(task, "nativeops-collection");
                thread.setDaemon(true);
                thread.start();
            });
        }
    }

    /** False if the JVM ignores requests, and the caller does not insist. */
    private boolean collectAll(boolean insist) {
        long start = System.nanoTime(), before = requested.get();
        if (insist) {
            Collector.collectAll();
        } else if (!Collector.requestAll()) {
            return false;
        }
        long spent = System.nanoTime() - start;
        long earned = Math.max(Math.min(spent * BYTES_PER_NANOSECOND, RECYCLED), spent * FRESH_BYTES_PER_NANOSECOND);
        // What was allocated during a concurrent collection has not been looked at.
        long survived = Math.max(0, Heap.liveBytes() - (requested.get() - before));
        restart(Math.max(earned, survived / 2));
        floor = fullFloor = survived;
        return true;
    }

    private void restart(long earned) {
        long room = MAY_REQUEST ? Math.min(Pointer.maxBytes(), physicalRoom()) : physicalRoom();
        allowance = Math.max(LEAST_ALLOWANCE, Math.min(earned, room / (Collector.HAS_EDEN ? 2 : 4)));
        collections = Collector.collections();
        untracked.set(0);
        floor = Heap.liveBytes();
    }
}
