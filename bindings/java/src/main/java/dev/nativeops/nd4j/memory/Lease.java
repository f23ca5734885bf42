package dev.nativeops.nd4j.memory;

import java.lang.ref.Reference;
import java.lang.ref.ReferenceQueue;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.List;
import org.nd4j.common.config.ND4JSystemProperties;

/** An object's hold on a {@link Block}. It ends when the collector finds the object unreachable, if not before. */
public final class Lease extends WeakReference<Object> {
    /** False if the user has turned ND4J's deallocation off; then only {@code close()} frees an array. */
    public static final boolean COLLECTS = !Boolean.getBoolean(ND4JSystemProperties.NO_ARRAY_GC)
            && !Boolean.getBoolean("org.bytedeco.javacpp.nopointergc");

    private static final ReferenceQueue<Object> EXPIRED = new ReferenceQueue<>();
    /** The head of the ring that keeps every lease reachable, and the lock of that ring. */
    private static final Lease RING = new Lease();

    static {
        Thread reaper = new Thread(Lease::reap, "nativeops-reaper");
        reaper.setDaemon(true);
        reaper.setContextClassLoader(null);
        reaper.start();
    }

    private final Block block;
    /** Both are null once it has ended. */
    private Lease previous = this;
    private Lease next = this;

    private Lease() {
        super(null);
        block = null;
    }

    /** The block is new, or the caller holds it. */
    Lease(Object holder, Block block) {
        super(holder, EXPIRED);
        this.block = block;
        block.hold();
        synchronized (RING) {
            previous = RING;
            next = RING.next;
            next.previous = this;
            previous.next = this;
        }
    }

    /** The lease of the block's owner. With deallocation off, it is made out to the block, which it keeps reachable. */
    static Lease owning(Object owner, Block block) {
        return new Lease(COLLECTS ? owner : block, block);
    }

    void end() {
        synchronized (RING) {
            if (next == null) {
                return;
            }
            previous.next = next;
            next.previous = previous;
            previous = null;
            next = null;
        }
        block.drop();
    }

    /** Ends the leases that the JVM has reported so far. */
    static void endReported() {
        for (Reference<?> lease; (lease = EXPIRED.poll()) != null; ) {
            ((Lease) lease).end();
        }
    }

    /** Ends all that a collection has found, without waiting for the thread of the JVM that reports them. */
    static void endExpired() {
        List<Lease> expired = new ArrayList<>();
        synchronized (RING) {
            for (Lease lease = RING.next; lease != RING; lease = lease.next) {
                if (lease.get() == null) {
                    expired.add(lease);
                }
            }
        }
        expired.forEach(Lease::end);
    }

    /** Frees for threads that have stopped allocating. It pauses, so as not to compete with those that have not. */
    private static void reap() {
        try {
            while (true) {
                ((Lease) EXPIRED.remove()).end();
                Thread.sleep(50);
                endReported();
            }
        } catch (InterruptedException stop) {
            // A container that stops its application's threads leaves the freeing to those that allocate.
        }
    }
}
