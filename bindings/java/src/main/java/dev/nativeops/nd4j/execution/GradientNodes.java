package dev.nativeops.nd4j.execution;

import dev.nativeops.nd4j.repairs.Variances;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.nd4j.autodiff.functions.DifferentialFunction;
import org.nd4j.autodiff.samediff.SDVariable;
import org.nd4j.autodiff.samediff.SameDiff;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.api.ops.BaseReduceOp;
import org.nd4j.linalg.api.ops.CustomOp;
import org.nd4j.linalg.api.ops.impl.layers.ExternalErrorsFunction;
import org.nd4j.linalg.api.ops.impl.reduce.bp.BaseReductionBp;
import org.nd4j.linalg.api.ops.impl.reduce.bp.SumBp;
import org.nd4j.linalg.api.ops.impl.reduce.floating.LogEntropy;
import org.nd4j.linalg.api.ops.impl.summarystats.Variance;
import org.nd4j.linalg.api.ops.impl.transforms.gradient.Relu6Derivative;
import org.nd4j.linalg.api.ops.impl.transforms.pairwise.arithmetic.AddOp;
import org.nd4j.linalg.api.ops.impl.transforms.pairwise.arithmetic.DivOp;
import org.nd4j.linalg.api.ops.impl.transforms.pairwise.arithmetic.MulOp;
import org.nd4j.linalg.api.ops.impl.transforms.same.Negative;
import org.nd4j.linalg.api.ops.impl.transforms.strict.Exp;
import org.nd4j.linalg.api.shape.Shape;
import org.nd4j.linalg.factory.Nd4j;

/**
 * Mends the calls of nodes that SameDiff adds for gradients. Most belong to numbered ops, whose classes SameDiff does
 * not look up, so that {@link dev.nativeops.nd4j.repairs.StandIn} cannot serve.
 */
final class GradientNodes {
    private GradientNodes() {}

    static void repair(DifferentialFunction node, Arguments arguments) {
        if (node instanceof BaseReductionBp) {
            followForwardNode(node, arguments);
        } else if (node instanceof AddOp) {
            countExternalErrorOnce(node, arguments.inputs);
        } else if (node instanceof DivOp) {
            alignEntropies(node, arguments.inputs);
        } else if (node instanceof Relu6Derivative) {
            applyCutoff(((Number) node.getExtraArgs()[0]).doubleValue(), arguments.inputs);
        }
    }

    /** Whether {@link #repair} may depend on the arrays of a run. */
    static boolean needsArrays(DifferentialFunction node) {
        if (node instanceof BaseReductionBp) {
            DifferentialFunction forward = forwardNode(node);
            return forward instanceof BaseReduceOp && forward.args().length == 2 && !forward.arg(1).isConstant();
        } else if (node instanceof AddOp) {
            String[] terms = node.argNames();
            return terms.length > 1 && isExternalError(node, terms[0]);
        }
        return node instanceof DivOp ? dividesEntropies(node)
                : node instanceof Relu6Derivative && ((Number) node.getExtraArgs()[0]).doubleValue() != 0;
    }

    /** The gradient of a reduction or a scan lacks what its forward node lost when SameDiff copied the graph. */
    private static void followForwardNode(DifferentialFunction gradient, Arguments arguments) {
        DifferentialFunction forward = forwardNode(gradient);
        if (forward instanceof Variance) {
            Variances.restore(forward);
            arguments.bools[1] = ((Variance) forward).isBiasCorrected();
        } else if (forward instanceof BaseReduceOp && forward.args().length == 2) {
            // Axes that an op computes are known only once the forward node has run.
            SDVariable axes = forward.arg(1);
            int[] known = axes.isConstant() && !axes.getArr().isEmpty() ? axes.getArr().toIntVector()
                    : forward.getDimensions();
            if (known != null) {
                arguments.ints = IntStream.of(known).filter(axis -> axis != Integer.MAX_VALUE).asLongStream().toArray();
            }
        } else if (forward instanceof CustomOp && forward.opName().startsWith("cum") && forward.args().length == 1) {
            arguments.ints = ((CustomOp) forward).iArgs();
        }
    }

    /** The node of which this one is the gradient, or null. It takes x or a function of x, and dy or its negative. */
    private static DifferentialFunction forwardNode(DifferentialFunction gradient) {
        if (gradient.args().length != 2) {
            return null;
        }
        DifferentialFunction direct = user(gradient.arg(0), gradient.arg(1));
        DifferentialFunction function = source(gradient, 0), sign = source(gradient, 1);
        return direct != null || function == null || function.args().length == 0 ? direct
                : user(function.arg(0), sign instanceof Negative ? sign.arg() : gradient.arg(1));
    }

    /** The node that takes x and whose output has the gradient dy, or null. */
    private static DifferentialFunction user(SDVariable x, SDVariable dy) {
        SameDiff graph = x.getSameDiff();
        for (String name : graph.getVariables().get(x.name()).getInputsForOp()) {
            DifferentialFunction user = graph.getOpById(name);
            SDVariable incoming = graph.getVariables().get(graph.getOutputsForOp(user)[0]).getGradient();
            if (incoming != null && incoming.name().equals(dy.name())) {
                return user;
            }
        }
        return null;
    }

    /** An external error is both set as its variable's gradient and returned, so SameDiff adds it to itself. */
    private static void countExternalErrorOnce(DifferentialFunction sum, List<INDArray> terms) {
        if (terms.get(0) == terms.get(1) && isExternalError(sum, sum.argNames()[0])) {
            terms.set(1, Nd4j.scalar(terms.get(0).dataType(), 0));
        }
    }

    private static boolean isExternalError(DifferentialFunction user, String name) {
        return name.endsWith("-grad") && user.getSameDiff().isPlaceHolder(name)
                && Arrays.stream(user.getSameDiff().ops()).anyMatch(node -> node instanceof ExternalErrorsFunction
                        && ((ExternalErrorsFunction) node).getGradPlaceholderName().equals(name));
    }

    private static boolean dividesEntropies(DifferentialFunction quotient) {
        DifferentialFunction divisor = source(quotient, 1), dividend = source(quotient, 0);
        return divisor instanceof Exp && source(divisor, 0) instanceof LogEntropy && dividend instanceof MulOp
                && source(dividend, 0) instanceof SumBp;
    }

    /** The gradient of {@code logEntropy} divides that of the entropies by them, without their reduced axes. */
    private static void alignEntropies(DifferentialFunction quotient, List<INDArray> operands) {
        if (dividesEntropies(quotient) && operands.get(1).length() > 1) {
            long[] shape = operands.get(0).shape().clone();
            for (int axis : Shape.normalizeAxis(shape.length, source(source(quotient, 1), 0).getDimensions())) {
                shape[axis] = 1;
            }
            operands.set(1, operands.get(1).reshape('c', shape));
        }
    }

    /** The node that computes an input, or null. */
    private static DifferentialFunction source(DifferentialFunction node, int input) {
        return node.getSameDiff().getVariableOutputOp(node.argNames()[input]);
    }

    /** {@code relu6_bp} passes the gradient where x lies between 0 and 6, whatever the cutoff. */
    private static void applyCutoff(double cutoff, List<INDArray> inputs) {
        if (cutoff != 0) {
            INDArray x = inputs.get(0);
            inputs.set(0, x.gt(cutoff).castTo(x.dataType()).muli(x.lt(6).castTo(x.dataType())));
        }
    }
}
