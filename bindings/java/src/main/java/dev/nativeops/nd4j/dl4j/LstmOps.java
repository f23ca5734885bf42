package dev.nativeops.nd4j.dl4j;

import java.util.List;
import org.deeplearning4j.nn.workspace.ArrayType;
import org.deeplearning4j.nn.workspace.LayerWorkspaceMgr;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.api.ops.DynamicCustomOp;
import org.nd4j.linalg.factory.Nd4j;

/**
 * Calls {@code lstmLayer} and its gradient with the parameters of a DL4J layer, and lives no longer than the layer's
 * working memory. A series is {@code [example, feature, step]}, and a state is the output and the memory.
 */
final class LstmOps {
    private static final int EXAMPLE_FEATURE_STEP = 2, FORWARD = 0;
    private static final boolean DL4J_GATES = true;

    /** Of the gates, the candidate and the memory. */
    private final List<LstmActivation> activations;
    private final LayerWorkspaceMgr workspaces;
    private final INDArray[] parameters;

    /** The parameters are the input weights, the recurrent weights and the bias. */
    LstmOps(LstmActivation gates, LstmActivation cell, INDArray[] parameters, LayerWorkspaceMgr workspaces) {
        this.activations = List.of(gates, cell, cell);
        this.workspaces = workspaces;
        this.parameters = withFlatBias(parameters);
    }

    /**
     * Sets {@code y} and the {@code gates}, each unless it is null, and returns the state after each example's last
     * step before its padding.
     */
    INDArray[] forward(INDArray x, Padding padding, INDArray[] first, INDArray y, INDArray gates) {
        DynamicCustomOp op = call("lstmLayer", x, padding, first);
        op.addBArgument(y != null, true, true, DL4J_GATES, gates != null);
        if (y != null) {
            op.addOutputArgument(y);
        }
        INDArray[] last = {like(ArrayType.FF_WORKING_MEM, first[0]), like(ArrayType.FF_WORKING_MEM, first[1])};
        op.addOutputArgument(last);
        if (gates != null) {
            op.addOutputArgument(gates);
        }
        Nd4j.exec(op);
        return last;
    }

    /** Sets {@code dx}, and the {@code gradients} of the parameters. The forward pass's gates may be null. */
    void backward(INDArray x, Padding padding, INDArray[] first, INDArray gates, INDArray dy, INDArray dx,
            INDArray[] gradients) {
        DynamicCustomOp op = call("lstmLayer_bp", x, padding, first);
        op.addBArgument(true, false, false, DL4J_GATES, gates != null);
        op.addOutputArgument(dx);
        op.addOutputArgument(withFlatBias(gradients));
        for (int k = 1 + gradients.length; k < op.numInputArguments(); k++) {
            op.addOutputArgument(like(ArrayType.BP_WORKING_MEM, op.getInputArgument(k)));
        }
        op.addInputArgument(dy);
        if (gates != null) {
            op.addInputArgument(gates);
        }
        Nd4j.exec(op);
    }

    private DynamicCustomOp call(String name, INDArray x, Padding padding, INDArray[] first) {
        DynamicCustomOp op = DynamicCustomOp.builder(name).build();
        boolean padded = !padding.isEmpty();
        op.addInputArgument(x);
        op.addInputArgument(parameters);
        if (padded) {
            op.addInputArgument(padding.lengths());
        }
        op.addInputArgument(first);
        // A bias, perhaps lengths, both parts of a state, and no peepholes.
        op.addBArgument(true, padded, true, true, false);
        op.addIArgument(EXAMPLE_FEATURE_STEP, FORWARD);
        // The memory is not clipped.
        op.addTArgument(0);
        for (LstmActivation activation : activations) {
            op.addIArgument(activation.number);
            activation.constants.forEach(op::addTArgument);
        }
        return op;
    }

    private INDArray like(ArrayType place, INDArray array) {
        return workspaces.createUninitialized(place, parameters[0].dataType(), array.shape(), 'f');
    }

    /** DL4J's bias is a dense row, so the vector is a view of it. */
    private static INDArray[] withFlatBias(INDArray[] parameters) {
        return new INDArray[] {parameters[0], parameters[1], parameters[2].reshape(parameters[2].length())};
    }
}
