import java.util.List;
import java.util.function.Supplier;
import org.bytedeco.javacpp.Pointer;
import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.cpu.nativecpu.buffer.FloatBuffer;
import org.nd4j.linalg.factory.Environment;
import org.nd4j.linalg.factory.Nd4j;
import org.nd4j.nativeblas.NativeOps;

/** Small programs about a JVM as a whole, chosen by the first argument. */
final class Lifetimes {
    private Lifetimes() {}

    public static void main(String[] args) throws Exception {
        switch (args[0]) {
            case "binding":
                NativeOps ops =
                        (NativeOps) Class.forName("dev.nativeops.NativeOpsBinding").getConstructor().newInstance();
                System.out.println(ops.buildInfo());
                break;
            case "garbage":
                System.out.println(peakMegabytesWhileDropping());
                break;
            case "settings":
                Environment settings = Nd4j.getEnvironment();
                System.out.println(settings.maxMasterThreads() + " " + settings.maxThreads() + " "
                        + settings.helpersAllowed() + " " + settings.getGroupLimit(0));
                Nd4j.create(DataType.INT8, 60_000_000);
                break;
            default:
                System.out.println(Nd4j.getBackend().getClass().getSimpleName() + " "
                        + Nd4j.ones(3).add(1).sumNumber());
        }
    }

    /** Drops 4 GB of each kind of result. */
    private static long peakMegabytesWhileDropping() {
        INDArray megabyte = Nd4j.ones(DataType.FLOAT, 1 << 18);
        long peak = 0;
        for (Supplier<?> result : List.<Supplier<?>>of(() -> megabyte.add(1), () -> Nd4j.convertToNumpy(megabyte),
                () -> new FloatBuffer(1 << 18))) {
            for (int round = 0; round < 4096; round++) {
                result.get();
                peak = Math.max(peak, Pointer.physicalBytes());
            }
        }
        return peak >> 20;
    }
}
