package dev.nativeops.nd4j.repairs;

import java.util.stream.IntStream;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.api.ops.DynamicCustomOp;

/** A gradient that is one op, of the inputs and the incoming gradients, with the same arguments. */
public abstract class Delegated extends TrueGradient {
    private final String gradient;

    Delegated(DynamicCustomOp original, String gradient) {
        super(original);
        this.gradient = gradient;
    }

    @Override
    final void backward(INDArray[] x, INDArray[] y, INDArray[] dy, INDArray[] dx) {
        alike(gradient).of(x).of(dy).into(dx);
    }

    @Override
    final int[] describe(Calls graph, int[] x, int[] dy) {
        return graph.call(gradient, this, x.length, IntStream.concat(IntStream.of(x), IntStream.of(dy)).toArray());
    }
}
