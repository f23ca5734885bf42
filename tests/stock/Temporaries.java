import com.sun.management.GarbageCollectionNotificationInfo;
import java.lang.management.GarbageCollectorMXBean;
import java.lang.management.ManagementFactory;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import javax.management.NotificationEmitter;
import javax.management.openmbean.CompositeData;
import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.factory.Nd4j;

/**
 * Drops 2 GB of arrays beside a live heap, and prints the explicit collections and the most megabytes of arrays.
 * Its arguments are the megabytes of that heap, the threads, and how many arrays of 1 MB each thread keeps at a time.
 * The property {@code limit} is a limit on arrays, in megabytes.
 */
final class Temporaries {
    private static long[][] live;

    private Temporaries() {}

    public static void main(String[] args) throws Exception {
        live = new long[Integer.parseInt(args[0]) * 128][1024];
        int threads = Integer.parseInt(args[1]), kept = Integer.parseInt(args[2]);
        INDArray megabyte = Nd4j.ones(DataType.FLOAT, 1 << 18);
        Nd4j.getEnvironment().setMaxPrimaryMemory(Long.getLong("limit", 0) << 20);
        System.gc();

        AtomicLong explicit = new AtomicLong(), peak = new AtomicLong();
        Thread.sleep(200);
        for (GarbageCollectorMXBean collector : ManagementFactory.getGarbageCollectorMXBeans()) {
            ((NotificationEmitter) collector).addNotificationListener((note, unused) -> {
                String cause = GarbageCollectionNotificationInfo.from((CompositeData) note.getUserData()).getGcCause();
                explicit.addAndGet(cause.equals("System.gc()") || cause.equals("Diagnostic Command") ? 1 : 0);
            }, null, null);
        }
        IntStream.range(0, threads).parallel().forEach(thread -> {
            Deque<INDArray> recent = new ArrayDeque<>();
            for (int round = 0; round < 2048 / threads; round++) {
                recent.add(megabyte.add(1));
                if (recent.size() > kept) {
                    recent.remove();
                }
                peak.accumulateAndGet(Nd4j.getEnvironment().getDeviceCouner(0), Math::max);
            }
        });
        Thread.sleep(200);
        System.out.println(explicit + " " + (peak.get() >> 20));
    }
}
