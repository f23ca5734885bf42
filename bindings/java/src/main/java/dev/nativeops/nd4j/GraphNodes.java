package dev.nativeops.nd4j;

import java.util.Arrays;
import org.nd4j.autodiff.functions.DifferentialFunction;
import org.nd4j.autodiff.samediff.SDVariable;
import org.nd4j.autodiff.samediff.SameDiff;
import org.nd4j.autodiff.samediff.internal.SameDiffOp;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.api.ops.CustomOp;
import org.nd4j.linalg.factory.Nd4j;

/** Mends the calls of those SameDiff nodes that do not send what they mean. */
final class GraphNodes {
    private static final long MATMUL = hash("matmul"), CUMSUM_BP = hash("cumsum_bp"), CUMPROD_BP = hash("cumprod_bp");

    private GraphNodes() {}

    private static long hash(String op) {
        return NamedOps.CATALOGUE.get(op).getHash();
    }

    static boolean isNode(CustomOp op) {
        return op instanceof DifferentialFunction && ((DifferentialFunction) op).getSameDiff() != null;
    }

    static void repair(CustomOp op, long hash, Arguments arguments) {
        if (hash == MATMUL && isNode(op)) {
            setAddend(arguments);
        } else if ((hash == CUMSUM_BP || hash == CUMPROD_BP) && isNode(op)) {
            followForwardNode((DifferentialFunction) op, arguments);
        }
    }

    /**
     * A product adds t1 times what its output holds. The importers set t1 for ONNX's Gemm, whose addend is input 2, and
     * for TensorFlow's BatchMatMul, which has none; but SameDiff's outputs hold whatever an earlier node left there.
     * ONNX's MatMul has none either, and comes with t0 = 0 as well, which would leave nothing of the product.
     */
    private static void setAddend(Arguments product) {
        if (product.floats.length < 2 || product.floats[1] == 0 || product.outputs.isEmpty()) {
            return;
        }
        INDArray z = product.outputs.get(0);
        if (product.inputs.size() > 2) {
            INDArray shape = Nd4j.createFromArray(z.shape());
            NamedOps.call("broadcast_to").input(product.inputs.get(2)).input(shape).output(z).run();
        } else {
            product.floats = new double[] {product.floats[0] == 0 ? 1 : product.floats[0], 0};
        }
    }

    /** The gradient of a running sum or product loses its switches and axes when SameDiff copies the graph. */
    private static void followForwardNode(DifferentialFunction gradient, Arguments arguments) {
        SameDiff graph = gradient.getSameDiff();
        String[] inputs = gradient.argNames();
        for (String name : graph.getVariables().get(inputs[0]).getInputsForOp()) {
            SameDiffOp user = graph.getOps().get(name);
            if (gradient.opName().equals(user.getOp().opName() + "_bp") && user.getInputsToOp().size() == 1) {
                SDVariable incoming = graph.getVariables().get(user.getOutputsOfOp().get(0)).getGradient();
                if (incoming != null && Arrays.asList(inputs).indexOf(incoming.name()) == 1) {
                    arguments.ints = ((CustomOp) user.getOp()).iArgs();
                }
            }
        }
    }
}
