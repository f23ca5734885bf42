package dev.nativeops.nd4j.repairs;

import java.util.List;
import java.util.Map;
import org.nd4j.autodiff.samediff.SDVariable;
import org.nd4j.autodiff.samediff.SameDiff;
import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.api.ops.DynamicCustomOp;

/**
 * Takes the place of one of ND4J's ops in the copy of a graph that SameDiff differentiates, where it makes the same
 * call, and while a graph is being loaded.
 */
public abstract class StandIn extends DynamicCustomOp {
    final DynamicCustomOp original;

    StandIn(DynamicCustomOp original) {
        this.original = original;
    }

    @Override
    public List<SDVariable> doDiff(List<SDVariable> gradients) {
        return original.doDiff(gradients);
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
