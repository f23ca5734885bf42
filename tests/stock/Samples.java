import java.util.Arrays;
import java.util.Random;
import java.util.stream.IntStream;
import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.factory.Nd4j;

/**
 * Seeded choices, values and layouts. With the property {@code dense}, the same values always lie in row-major order.
 */
final class Samples {
    private static final boolean DENSE = Boolean.getBoolean("dense");

    final Random random;

    Samples(long seed) {
        random = new Random(seed * 0x9E3779B97F4A7C15L);
    }

    long[] shape(int leastRank) {
        return random.longs(leastRank + random.nextInt(5 - leastRank), 2, 6).toArray();
    }

    /** Some of the axes, in ascending order. */
    int[] axes(int rank) {
        int chosen = 1 + random.nextInt((1 << rank) - 1);
        return IntStream.range(0, rank).filter(axis -> (chosen >> axis & 1) != 0).toArray();
    }

    /** Floats within 3 of zero, integers within 6, and none that is zero. */
    INDArray array(DataType type, long... shape) {
        boolean signed = type.isSigned() && random.nextBoolean();
        double low = type.isFPType() ? 0.1 : type == DataType.BOOL ? 0 : 1;
        double high = type.isFPType() ? (random.nextBoolean() ? 0.9 : 3) : type == DataType.BOOL ? 2 : 7;
        return array(type, shape, low, high, signed);
    }

    INDArray array(DataType type, long[] shape, double low, double high, boolean signed) {
        INDArray dense = Nd4j.create(type, shape, 'c');
        for (int index = 0; index < dense.length(); index++) {
            double value = low + (high - low) * random.nextDouble();
            value = type.isFPType() ? value : Math.floor(value);
            dense.data().put(index, signed && random.nextBoolean() ? -value : value);
        }
        return arranged(dense);
    }

    /** The same values in row-major or column-major order, with the axes rotated, or as part of a larger array. */
    INDArray arranged(INDArray dense) {
        int layout = random.nextInt(5), rank = dense.rank();
        if (DENSE || layout == 0 || rank == 0 || dense.isEmpty() || dense.isS()) {
            return dense;
        }
        long[] strides = new long[rank];
        long step = layout == 3 ? 2 : 1, offset = layout >= 3 ? 3 : 0;
        for (int k = 0; k < rank; k++) {
            int axis = layout == 1 ? k : layout == 2 ? (2 * rank - 2 - k) % rank : rank - 1 - k;
            strides[axis] = step;
            step *= dense.shape()[axis] + (layout == 4 ? 1 : 0);
        }
        long[] shape = Arrays.copyOf(dense.shape(), rank);
        return Nd4j.create(Nd4j.createBuffer(dense.dataType(), offset + step, true), shape, strides, offset,
                layout == 1 ? 'f' : 'c').assign(dense);
    }
}
