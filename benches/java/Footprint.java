package bench;

import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.dataset.DataSet;
import org.nd4j.linalg.factory.Nd4j;

/** The time from the JVM's start to its first computed array, and the peak memory of 20 updates of each network. */
final class Footprint {
    public static void main(String[] args) throws IOException {
        INDArray first = Nd4j.ones(3).add(1);
        double seconds = ManagementFactory.getRuntimeMXBean().getUptime() / 1e3;
        Report.print("first array in a new JVM", seconds, "s", Tolerance.EXACT, Report.checksum(first));

        INDArray total = null;
        for (Subject subject : Zoo.subjects()) {
            DataSet batch = subject.batch(32);
            for (int step = 0; step < 20; step++) subject.fit().accept(batch);
            total = subject.output().apply(batch.getFeatures()).sum(1);
        }
        String peak = Files.readString(Path.of("/proc/self/status")).replaceAll("(?s).*VmHWM:\\s*(\\d+).*", "$1");
        Report.print("peak memory while training", 1024.0 * Long.parseLong(peak), "B", Tolerance.PASS,
                Report.checksum(total));
    }
}
