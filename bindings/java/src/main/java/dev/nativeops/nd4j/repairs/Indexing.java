package dev.nativeops.nd4j.repairs;

import static dev.nativeops.nd4j.repairs.Broadcasts.flat;

import java.util.Arrays;
import java.util.stream.IntStream;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.api.ops.impl.transforms.custom.DynamicStitch;
import org.nd4j.linalg.factory.Nd4j;

/** Ops that read or write by index. ND4J's gradients fail for indices that repeat or are out of order. */
public final class Indexing {
    private Indexing() {}

    /** The array, with one axis of slices along {@code axis} of {@code table} where the indices had theirs. */
    private static INDArray asSlices(INDArray array, INDArray table, int axis, INDArray indices) {
        long[] shape = table.shape().clone();
        shape[axis] = indices.length();
        return array.reshape('c', shape);
    }

    private static INDArray rows(INDArray table, INDArray indices) {
        return new Invocation("gather").ints(0).of(table, indices).result();
    }

    /** Moves each row of {@code gradient} to the last of the updates that wrote it, and leaves zeros. */
    private static void takeRows(INDArray gradient, INDArray indices, INDArray updates) {
        if (indices.isEmpty()) {
            return;
        }
        INDArray list = flat(indices), taken = rows(gradient, list);
        boolean[] seen = new boolean[Math.toIntExact(gradient.size(0))];
        int[] targets = list.toIntVector();
        for (int at = targets.length - 1; at >= 0; at--) {
            if (seen[targets[at]]) {
                taken.slice(at).assign(0);
            }
            seen[targets[at]] = true;
        }
        updates.assign(taken.reshape('c', updates.shape()));
        new Invocation("scatter_upd").of(gradient, list, taken.assign(0)).into(gradient);
    }

    public static final class Gather extends TrueGradient {
        public Gather() { super(new org.nd4j.linalg.api.ops.impl.shape.Gather()); }

        @Override
        void backward(INDArray[] x, INDArray[] y, INDArray[] dy, INDArray[] dx) {
            long[] ints = iArgs();
            int rank = x[0].rank();
            int axis = Math.floorMod(x.length > 2 ? x[2].getLong(0) : ints.length > 0 ? ints[0] : 0, rank);
            INDArray indices =
                    x.length > 1 ? flat(x[1]) : Nd4j.createFromArray(Arrays.copyOfRange(ints, 1, ints.length));
            int[] order = IntStream.range(0, rank).map(at -> at == 0 ? axis : at == axis ? 0 : at).toArray();
            INDArray table = dx[0].assign(0).permute(order);
            new Invocation("scatter_add").of(table, indices, asSlices(dy[0], x[0], axis, indices).permute(order))
                    .into(table);
        }

        @Override
        int[] describe(Calls graph, int[] x, int[] dy) {
            boolean takesRows = x.length == 2 && (numIArguments() == 0 || iArgs()[0] == 0);
            return takesRows ? new int[] {graph.call("scatter_add", graph.call("zeros_as", x[0]), x[1], dy[0])} : null;
        }
    }

    public static final class ScatterUpdate extends TrueGradient {
        public ScatterUpdate() { super(new org.nd4j.linalg.api.ops.impl.scatter.ScatterUpdate()); }

        @Override
        void backward(INDArray[] x, INDArray[] y, INDArray[] dy, INDArray[] dx) {
            takeRows(dx[0].assign(dy[0]), x[1], dx[2]);
        }
    }

    public static final class ScatterMul extends TrueGradient {
        public ScatterMul() { super(new org.nd4j.linalg.api.ops.impl.scatter.ScatterMul()); }

        @Override
        void backward(INDArray[] x, INDArray[] y, INDArray[] dy, INDArray[] dx) {
            alike("scatter_mul").of(dy[0], x[1], x[2]).into(dx[0]);
            // Each row of the result is that of x times the product of its updates.
            INDArray gradient = new Invocation("unsorted_segment_prod_bp").ints(x[0].size(0))
                    .of(asSlices(x[2], x[0], 0, x[1]), flat(x[1]), dy[0].mul(x[0])).result();
            dx[2].assign(gradient.reshape('c', dx[2].shape()));
        }
    }

    public static final class ScatterDiv extends TrueGradient {
        public ScatterDiv() { super(new org.nd4j.linalg.api.ops.impl.scatter.ScatterDiv()); }

        @Override
        void backward(INDArray[] x, INDArray[] y, INDArray[] dy, INDArray[] dx) {
            alike("scatter_div").of(dy[0], x[1], x[2]).into(dx[0]);
            dx[2].assign(rows(dy[0].mul(y[0]), flat(x[1])).reshape('c', dx[2].shape())).divi(x[2]).negi();
        }
    }

    public static final class Stitch extends TrueGradient {
        public Stitch() { super(new DynamicStitch()); }

        @Override
        void backward(INDArray[] x, INDArray[] y, INDArray[] dy, INDArray[] dx) {
            INDArray rest = dy[0].dup();
            int parts = x.length / 2;
            for (int part = parts - 1; part >= 0; part--) {
                takeRows(rest, x[part], dx[parts + part]);
            }
        }
    }
}
