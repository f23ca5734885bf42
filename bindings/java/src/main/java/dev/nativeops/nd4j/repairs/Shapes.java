package dev.nativeops.nd4j.repairs;

import static dev.nativeops.nd4j.repairs.Broadcasts.flat;

import java.util.Arrays;
import java.util.List;
import java.util.stream.LongStream;
import org.nd4j.autodiff.samediff.SDVariable;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.api.ops.impl.shape.MeshGrid;
import org.nd4j.linalg.api.ops.impl.transforms.custom.MatrixSetDiag;
import org.nd4j.linalg.factory.Nd4j;
import org.nd4j.linalg.indexing.NDArrayIndex;

/** Ops that move elements about. */
public final class Shapes {
    private Shapes() {}

    /** ND4J's gradient is for one input, read by rows. */
    public static final class Flatten extends TrueGradient {
        public Flatten() { super(new org.nd4j.linalg.api.ops.custom.Flatten()); }

        @Override
        void backward(INDArray[] x, INDArray[] y, INDArray[] dy, INDArray[] dx) {
            long start = 0;
            for (INDArray part : dx) {
                if (!part.isEmpty()) {
                    INDArray run = dy[0].get(NDArrayIndex.interval(start, start + part.length()));
                    part.assign(run.reshape((char) iArgs()[0], part.shape()));
                    start += part.length();
                }
            }
        }
    }

    /** ND4J's gradient overlooks that a Cartesian grid swaps its first two axes. */
    public static final class Grid extends TrueGradient {
        public Grid() { super(new MeshGrid()); }

        @Override
        void backward(INDArray[] x, INDArray[] y, INDArray[] dy, INDArray[] dx) {
            boolean swapped = x.length > 1 && (numIArguments() == 0 || iArgs()[0] != 0);
            for (int input = 0; input < x.length; input++) {
                int own = swapped && input < 2 ? 1 - input : input;
                long[] line = new long[x.length];
                Arrays.setAll(line, axis -> axis == own ? y[0].size(own) : 1);
                dx[input].assign(Broadcasts.sumTo(line, dy[input]).reshape('c', dx[input].shape()));
            }
        }
    }

    /** ND4J's gradient is that of padding with a constant, in every mode. */
    public static final class Pad extends TrueGradient {
        public Pad() { super(new org.nd4j.linalg.api.ops.impl.transforms.Pad()); }

        @Override
        public List<SDVariable> doDiff(List<SDVariable> gradients) {
            return iArgs()[0] == 0 ? original.doDiff(gradients) : super.doDiff(gradients);
        }

        @Override
        void backward(INDArray[] x, INDArray[] y, INDArray[] dy, INDArray[] dx) {
            // Padding the positions shows where each element of the result came from.
            INDArray positions = Nd4j.createFromArray(LongStream.range(0, x[0].length()).toArray());
            INDArray sources = alike("pad").of(positions.reshape('c', x[0].shape()), x[1]).result();
            INDArray sums = new Invocation("unsorted_segment_sum").ints(x[0].length())
                    .of(flat(dy[0]), flat(sources)).result();
            dx[0].assign(sums.reshape('c', x[0].shape()));
            if (x.length > 2) {
                dx[2].assign(0);
            }
        }
    }

    /** ND4J's gradient cannot invert an order with negative axes. */
    public static final class Permute extends TrueGradient {
        public Permute() { super(new org.nd4j.linalg.api.ops.impl.shape.Permute()); }

        @Override
        void backward(INDArray[] x, INDArray[] y, INDArray[] dy, INDArray[] dx) {
            dx[0].assign(dy[0].permute(inverse(x.length > 1 ? x[1].toLongVector() : iArgs())));
        }

        @Override
        int[] describe(Calls graph, int[] x, int[] dy) {
            long[] inverse = Arrays.stream(inverse(iArgs())).asLongStream().toArray();
            return x.length > 1 || inverse.length == 0 ? null : graph.call("permute", integers(inverse), 1, dy);
        }

        private static int[] inverse(long[] order) {
            int[] inverse = new int[order.length];
            for (int axis = 0; axis < order.length; axis++) {
                inverse[Math.floorMod(order[axis], order.length)] = axis;
            }
            return inverse;
        }
    }

    /** ND4J's gradient is for one square matrix. */
    public static final class SetDiagonal extends TrueGradient {
        public SetDiagonal() { super(new MatrixSetDiag()); }

        @Override
        void backward(INDArray[] x, INDArray[] y, INDArray[] dy, INDArray[] dx) {
            new Invocation("matrix_set_diag").of(dy[0], dx[1].assign(0)).into(dx[0]);
            new Invocation("matrix_diag_part").of(dy[0]).into(dx[1]);
        }
    }

    /** ND4J's gradient pads both axes by the crops of the second. */
    public static final class BatchToSpace extends TrueGradient {
        public BatchToSpace() { super(new org.nd4j.linalg.api.ops.impl.transforms.custom.BatchToSpace()); }

        @Override
        void backward(INDArray[] x, INDArray[] y, INDArray[] dy, INDArray[] dx) {
            alike("space_to_batch").of(dy[0], x[1]).into(dx[0]);
        }
    }
}
