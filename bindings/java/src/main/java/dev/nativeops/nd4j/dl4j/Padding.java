package dev.nativeops.nd4j.dl4j;

import java.util.Arrays;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.factory.Nd4j;

/** The steps at the end of each sequence of a batch that a mask leaves out. */
final class Padding {
    /** How many steps of each sequence come before them. */
    private final long[] lengths;
    private final long steps;

    private Padding(long[] lengths, long steps) {
        this.lengths = lengths;
        this.steps = steps;
    }

    /** Null unless each row of the mask, if there is one, is ones and then zeros. */
    static Padding of(INDArray mask, int examples, int steps) {
        long[] lengths = new long[examples];
        if (mask == null) {
            Arrays.fill(lengths, steps);
            return new Padding(lengths, steps);
        } else if (!Arrays.equals(mask.shape(), new long[] {examples, steps})) {
            return null;
        }
        double[] values = rowByRow(mask);
        for (int example = 0; example < examples; example++) {
            for (int step = 0; step < steps; step++) {
                double value = values[example * steps + step];
                if (value == 1 && lengths[example] == step) {
                    lengths[example]++;
                } else if (value != 0) {
                    return null;
                }
            }
        }
        return new Padding(lengths, steps);
    }

    private static double[] rowByRow(INDArray matrix) {
        return matrix.dup('c').data().asDouble();
    }

    boolean isEmpty() {
        for (long length : lengths) {
            if (length < steps) {
                return false;
            }
        }
        return true;
    }

    boolean isSameAs(Padding other) {
        return steps == other.steps && Arrays.equals(lengths, other.lengths);
    }

    INDArray lengths() {
        return Nd4j.createFromArray(lengths);
    }

    /** Whether a series, {@code [example, feature, step]}, is zero throughout the padding. */
    boolean isZeroIn(INDArray series) {
        if (isEmpty()) {
            return true;
        }
        double[] norms = rowByRow(series.norm1(1));
        for (int example = 0; example < lengths.length; example++) {
            for (long step = lengths[example]; step < steps; step++) {
                if (norms[(int) (example * steps + step)] != 0) {
                    return false;
                }
            }
        }
        return true;
    }
}
