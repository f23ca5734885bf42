import java.io.DataOutputStream;
import java.io.File;
import java.io.FileOutputStream;
import java.io.IOException;
import java.util.Arrays;

import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.factory.Nd4j;

/** Usage: WriteStreams FOLDER [COMPRESSION...]. Runs on any release of ND4J. */
public class WriteStreams {
    static File folder;

    static void write(String name, INDArray array) throws IOException {
        try (DataOutputStream out = new DataOutputStream(new FileOutputStream(new File(folder, name + ".bin")))) {
            Nd4j.write(array, out);
        }
    }

    /** Element i, in row-major order, is -2.5 + 0.375 i. */
    static INDArray ramp() {
        double[] values = new double[24];
        for (int i = 0; i < values.length; i++) values[i] = -2.5 + 0.375 * i;
        return Nd4j.create(values, new int[] {2, 3, 4});
    }

    public static void main(String[] args) throws Exception {
        folder = new File(args[0]);
        folder.mkdirs();
        write("c", ramp());
        write("f", ramp().dup('f'));
        write("permuted", ramp().permute(1, 2, 0));
        write("scalar", Nd4j.scalar(1.5));
        for (String algorithm : Arrays.copyOfRange(args, 1, args.length)) {
            if (algorithm.equals("THRESHOLD")) Nd4j.getCompressor().getCompressor(algorithm).configure(2.0);
            write(algorithm, Nd4j.getCompressor().compress(ramp(), algorithm));
        }
    }
}
