package dev.nativeops.nd4j.repairs;

import static dev.nativeops.nd4j.repairs.Broadcasts.sumTo;

import java.util.Arrays;
import java.util.Map;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.api.ops.impl.transforms.clip.ClipByNorm;
import org.nd4j.linalg.api.ops.impl.transforms.custom.LogSoftMax;
import org.nd4j.linalg.api.ops.impl.transforms.custom.SoftMax;
import org.nd4j.linalg.ops.transforms.Transforms;

/** Ops that normalise along axes. ND4J loses or misreads the axes when it copies their nodes. */
public final class Normalisations {
    private Normalisations() {}

    public static final class Softmax extends Delegated {
        public Softmax() { super(new SoftMax(), "softmax_bp"); }
    }

    public static final class LogSoftmax extends Delegated {
        public LogSoftmax() { super(new LogSoftMax(), "log_softmax_bp"); }

        /** The original throws on its one property, which repeats the integer argument. */
        @Override
        public void setPropertiesForFunction(Map<String, Object> properties) {
            super.setPropertiesForFunction(Map.of());
        }
    }

    /** dx = dy·exp(x − y), which cannot overflow. */
    public static final class LogSumExp extends TrueGradient {
        public LogSumExp() { super(new org.nd4j.linalg.api.ops.impl.reduce.custom.LogSumExp()); }

        @Override
        void backward(INDArray[] x, INDArray[] y, INDArray[] dy, INDArray[] dx) {
            INDArray spread = x[0].ulike(), total = x[0].ulike();
            for (INDArray[] pair : new INDArray[][] {{dy[0], spread}, {y[0], total}}) {
                // The gradient of a sum repeats its argument along the axes.
                alike("reduce_sum_bp").of(x[0], pair[0]).of(Arrays.copyOfRange(x, 1, x.length)).into(pair[1]);
            }
            Transforms.exp(total.rsubi(x[0]), false).muli(spread, dx[0]);
        }
    }

    public static final class ClipNorm extends Delegated {
        public ClipNorm() { super(new ClipByNorm(), "clipbynorm_bp"); }
    }

    /** The mean and the variance are inputs like any other, where {@code batchnorm_bp} takes them for those of x. */
    public static final class BatchNorm extends TrueGradient {
        public BatchNorm() { super(new org.nd4j.linalg.api.ops.impl.layers.convolution.BatchNorm()); }

        @Override
        void backward(INDArray[] x, INDArray[] y, INDArray[] dy, INDArray[] dx) {
            long[] ints = iArgs(), shape = new long[x[0].rank()];
            Arrays.fill(shape, 1);
            for (long given : ints.length > 2 ? Arrays.copyOfRange(ints, 2, ints.length) : new long[] {-1}) {
                int axis = Math.floorMod(given, shape.length);
                shape[axis] = x[0].size(axis);
            }
            INDArray deviation = Transforms.sqrt(x[2].add(tArgs()[0]), false).reshape('c', shape);
            INDArray slope = ints[0] == 0 ? deviation.rdiv(1) : x[3].reshape('c', shape).div(deviation);
            INDArray dBeta = sumTo(shape, dy[0]);
            INDArray dGamma = sumTo(shape, x[0].sub(x[1].reshape('c', shape)).muli(dy[0])).div(deviation);
            dx[0].assign(dy[0].mul(slope));
            set(dx[1], dBeta.mul(slope).negi());
            set(dx[2], dGamma.mul(slope).divi(deviation).muli(-0.5));
            if (ints[0] != 0) {
                set(dx[3], dGamma);
            }
            if (ints[1] != 0) {
                set(dx[dx.length - 1], dBeta);
            }
        }

        private static void set(INDArray gradient, INDArray values) {
            gradient.assign(values.reshape('c', gradient.shape()));
        }
    }
}
