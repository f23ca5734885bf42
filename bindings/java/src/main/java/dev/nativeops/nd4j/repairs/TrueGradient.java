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

    /**
     * Adds the same gradient to a native graph, and gives the values of the first of {@code dx}: those that anything
     * can need. Null if it runs only in Java.
     */
    int[] describe(Calls graph, int[] x, int[] dy) {
        return null;
    }

    /** An op that only holds these integers, for {@link Calls}. */
    static DynamicCustomOp integers(long... values) {
        DynamicCustomOp holder = new DynamicCustomOp();
        holder.addIArgument(values);
        return holder;
    }

    @Override
    public List<SDVariable> doDiff(List<SDVariable> gradients) {
        return Backward.of(this, gradients, this::backward);
    }

    /** A call of another op with the arguments of this one. */
    final Invocation alike(String op) {
        return new Invocation(op).ints(iArgs()).floats(tArgs()).bools(bArgs());
    }
}
