package dev.nativeops.nd4j.repairs;

import java.util.Arrays;
import java.util.stream.IntStream;
import org.nd4j.linalg.api.ndarray.INDArray;

/** Lines arrays up for broadcasting, and takes gradients back through it. */
final class Broadcasts {
    private Broadcasts() {}

    static INDArray flat(INDArray array) {
        return array.reshape('c', new long[] {array.length()});
    }

    /** The array, with axes of size 1 after its own up to this rank. */
    static INDArray extend(INDArray array, int rank) {
        long[] shape = new long[Math.max(rank, array.rank())];
        Arrays.setAll(shape, axis -> axis < array.rank() ? array.size(axis) : 1);
        return array.reshape('c', shape);
    }

    /** Sums {@code full} down to the shape of {@code target}, which broadcasts to it. */
    static void sumInto(INDArray target, INDArray full) {
        target.assign(sumTo(target.shape(), full));
    }

    static INDArray sumTo(long[] shape, INDArray full) {
        int extra = full.rank() - shape.length;
        int[] axes = IntStream.range(0, full.rank()).filter(axis -> axis < extra || shape[axis - extra] == 1).toArray();
        return (axes.length == 0 ? full : full.sum(true, axes)).reshape('c', shape);
    }
}
