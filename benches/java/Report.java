package bench;

import java.util.Arrays;
import java.util.StringJoiner;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.factory.Nd4j;

/** Prints a row as one line of tab-separated fields, which jvm.py reads. */
final class Report {
    private static final int CHECKSUM_ELEMENTS = 2048;

    static void print(String label, double amount, String unit, double tolerance, String checksum) {
        String backend = Nd4j.getBackend().getClass().getSimpleName();
        System.out.println(String.join("\t", "@", label, backend, "" + amount, unit, "" + tolerance, checksum));
    }

    /** Two fields: the dtype and shape, and scattered elements. They are read by coordinates, which runs no op. */
    static String checksum(Object result) {
        if (!(result instanceof INDArray array)) return "number\t" + result;
        StringJoiner elements = new StringJoiner(" ");
        long length = array.length();
        long[] index = new long[array.rank()];
        for (long i = 0; i < Math.min(length, CHECKSUM_ELEMENTS); i++) {
            long position = length <= CHECKSUM_ELEMENTS ? i : i * 2654435761L % length;
            for (int axis = index.length - 1; axis >= 0; axis--) {
                index[axis] = position % array.size(axis);
                position /= array.size(axis);
            }
            elements.add(Double.toString(index.length == 0 ? array.getDouble(0) : array.getDouble(index)));
        }
        return array.dataType() + Arrays.toString(array.shape()) + "\t" + elements;
    }
}
