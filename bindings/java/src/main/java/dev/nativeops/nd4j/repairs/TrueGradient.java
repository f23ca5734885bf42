package dev.nativeops.nd4j.repairs;

import java.util.List;
import org.nd4j.autodiff.samediff.SDVariable;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.api.ops.DynamicCustomOp;

/** A stand-in with a gradient of its own. */
public abstract class TrueGradient extends StandIn {
    TrueGradient(DynamicCustomOp original) {
        super(original);
    }

    /** Fills {@code dx} for each floating input in {@code x}, from the outputs and their gradients. */
    abstract void backward(INDArray[] x, INDArray[] y, INDArray[] dy, INDArray[] dx);

    @Override
    public List<SDVariable> doDiff(List<SDVariable> gradients) {
        return Backward.of(this, gradients, this::backward);
    }

    /** A call of another op with the arguments of this one. */
    final Invocation alike(String op) {
        return new Invocation(op).ints(iArgs()).floats(tArgs()).bools(bArgs());
    }
}
