package dev.nativeops.nd4j.repairs;

import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.api.ops.impl.reduce.TensorMmul;
import org.nd4j.linalg.api.ops.impl.reduce.custom.BatchMmul;
import org.nd4j.linalg.api.ops.impl.transforms.custom.MatrixInverse;

/** Products and the inverse. */
public final class Products {
    private Products() {}

    private static INDArray product(INDArray a, boolean transposeA, INDArray b, boolean transposeB) {
        return new Invocation("matmul").ints(transposeA ? 1 : 0, transposeB ? 1 : 0).of(a, b).result();
    }

    /** ND4J misreads the axes when it copies the node. */
    public static final class Tensor extends TrueGradient {
        public Tensor() { super(new TensorMmul()); }

        @Override
        void backward(INDArray[] x, INDArray[] y, INDArray[] dy, INDArray[] dx) {
            alike("tensormmul_bp").of(x).of(dy).into(dx);
        }
    }

    /** The inputs are alpha, beta, every a and every b. ND4J's gradient needs shapes that no gradient has yet. */
    public static final class Batch extends TrueGradient {
        public Batch() { super(new BatchMmul()); }

        @Override
        void backward(INDArray[] x, INDArray[] y, INDArray[] dy, INDArray[] dx) {
            boolean ta = iArgs()[0] != 0, tb = iArgs()[1] != 0;
            // SameDiff makes alpha and beta trainable, though the caller never sees them. They stay 1 and 0.
            dx[0].assign(0);
            dx[1].assign(0);
            for (int pair = 0; pair < y.length; pair++) {
                int left = 2 + pair, right = left + y.length;
                INDArray a = x[left], b = x[right], dc = dy[pair];
                dx[left].assign(ta ? product(b, tb, dc, true) : product(dc, false, b, !tb));
                dx[right].assign(tb ? product(dc, true, a, ta) : product(a, !ta, dc, false));
            }
        }
    }

    /** ND4J's gradient treats the product as elementwise. */
    public static final class Cross extends TrueGradient {
        public Cross() { super(new org.nd4j.linalg.api.ops.impl.shape.Cross()); }

        @Override
        void backward(INDArray[] x, INDArray[] y, INDArray[] dy, INDArray[] dx) {
            alike("cross").of(x[1], dy[0]).into(dx[0]);
            alike("cross").of(dy[0], x[0]).into(dx[1]);
        }
    }

    /** dx = −yᵀ·dy·yᵀ. ND4J's gradient treats the inverse as elementwise. */
    public static final class Inverse extends TrueGradient {
        public Inverse() { super(new MatrixInverse()); }

        @Override
        void backward(INDArray[] x, INDArray[] y, INDArray[] dy, INDArray[] dx) {
            dx[0].assign(product(product(y[0], true, dy[0], false), false, y[0], true)).negi();
        }
    }
}
