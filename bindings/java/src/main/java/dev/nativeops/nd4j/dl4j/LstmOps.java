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

    /** Where the op's gates (input, forget, candidate, output) lie among DL4J's (candidate, forget, output, input). */
    private static final long[] FROM_DL4J = {3, 1, 0, 2};
    private static final long[] TO_DL4J = {2, 1, 3, 0};

    /** Of the gates, the candidate and the memory. */
    private final List<LstmActivation> activations;
    private final LayerWorkspaceMgr workspaces;
    private final INDArray[] parameters = new INDArray[3];

    /** The parameters are the input weights, the recurrent weights and the bias. */
    LstmOps(LstmActivation gates, LstmActivation cell, INDArray[] parameters, LayerWorkspaceMgr workspaces) {
        this.activations = List.of(gates, cell, cell);
        this.workspaces = workspaces;
        for (int k = 0; k < parameters.length; k++) {
            long[] shape = k < 2 ? parameters[k].shape() : new long[] {parameters[k].length()};
            this.parameters[k] =
                    workspaces.createUninitialized(ArrayType.FF_WORKING_MEM, parameters[k].dataType(), shape, 'f');
            reorder(parameters[k], FROM_DL4J, this.parameters[k]);
        }
    }

    /** Sets {@code y}, unless it is null, and returns the state after each example's last step before its padding. */
    INDArray[] forward(INDArray x, Padding padding, INDArray[] first, INDArray y) {
        DynamicCustomOp op = call("lstmLayer", x, padding, first);
        op.addBArgument(y != null, true, true);
        if (y != null) {
            op.addOutputArgument(y);
        }
        INDArray[] last = {like(ArrayType.FF_WORKING_MEM, first[0]), like(ArrayType.FF_WORKING_MEM, first[1])};
        op.addOutputArgument(last);
        Nd4j.exec(op);
        return last;
    }

    /** Sets {@code dx}, and the {@code gradients} of the parameters, which are dense and column-major. */
    void backward(INDArray x, Padding padding, INDArray[] first, INDArray dy, INDArray dx, INDArray[] gradients) {
        DynamicCustomOp op = call("lstmLayer_bp", x, padding, first);
        op.addBArgument(true, false, false);
        op.addOutputArgument(dx);
        for (int k = 1; k < op.numInputArguments(); k++) {
            op.addOutputArgument(like(ArrayType.BP_WORKING_MEM, op.getInputArgument(k)));
        }
        op.addInputArgument(dy);
        Nd4j.exec(op);
        for (int k = 0; k < gradients.length; k++) {
            reorder(op.getOutputArgument(1 + k), TO_DL4J, gradients[k]);
        }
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

    /** Copies the quarters of the last axis, in the given order, to a dense column-major array. */
    private static void reorder(INDArray from, long[] order, INDArray to) {
        DynamicCustomOp op = DynamicCustomOp.builder("gather").addInputs(quarters(from)).addOutputs(quarters(to))
                .build();
        op.addIArgument(0);
        op.addIArgument(order);
        Nd4j.exec(op);
    }

    /** A row for each gate. It is a view if the array is dense and column-major, as DL4J's parameters are. */
    private static INDArray quarters(INDArray array) {
        return (array.rank() == 2 ? array.transpose() : array).reshape('c', 4, array.length() / 4);
    }
}
