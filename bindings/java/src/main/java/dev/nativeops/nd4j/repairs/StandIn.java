package dev.nativeops.nd4j.repairs;

import java.util.List;
import java.util.Map;
import org.nd4j.autodiff.samediff.SDVariable;
import org.nd4j.autodiff.samediff.SameDiff;
import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.api.ops.DynamicCustomOp;

/**
 * Takes the place of one of ND4J's ops in the copy of a graph that SameDiff differentiates. It makes the same call, and
 * has a gradient of its own.
 */
public abstract class StandIn extends DynamicCustomOp {
    final DynamicCustomOp original;

    StandIn(DynamicCustomOp original) {
        this.original = original;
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

    @Override
    public final String opName() {
        return original.opName();
    }

    @Override
    public final List<DataType> calculateOutputDataTypes(List<DataType> inputs) {
        return original.calculateOutputDataTypes(inputs);
    }

    @Override
    public final Map<String, Object> propertiesForFunction() {
        return original.propertiesForFunction();
    }

    /** SameDiff calls this once the node has its arguments. */
    @Override
    public void setPropertiesForFunction(Map<String, Object> properties) {
        original.addIArgument(iArgs());
        original.addTArgument(tArgs());
        original.addBArgument(bArgs());
        original.addDArgument(dArgs());
        original.addSArgument(sArgs());
        original.setPropertiesForFunction(properties);
        original.configureFromArguments();
    }

    @Override
    public void configureWithSameDiff(SameDiff graph) {
        yieldIfLoaded(this, original);
        configureOriginal(graph);
    }

    void configureOriginal(SameDiff graph) {
        original.configureWithSameDiff(graph);
    }

    /**
     * Gives a graph that is being loaded the original, since programs and ND4J's own validation go by the classes of
     * its nodes. A loaded node is configured before it has inputs, and a copied one after.
     */
    static void yieldIfLoaded(DynamicCustomOp node, DynamicCustomOp original) {
        SameDiff graph = node.getSameDiff();
        original.setOwnName(node.getOwnName());
        original.setSameDiff(graph);
        if (graph.getInputsForOp(node) == null) {
            graph.getOps().get(node.getOwnName()).setOp(original);
        }
    }
}
