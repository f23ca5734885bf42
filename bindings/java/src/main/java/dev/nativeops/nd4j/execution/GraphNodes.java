package dev.nativeops.nd4j.execution;

import java.lang.reflect.Field;
import java.util.Arrays;
import java.util.List;
import org.nd4j.autodiff.functions.DifferentialFunction;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.api.ops.CustomOp;
import org.nd4j.linalg.api.ops.DynamicCustomOp;
import org.nd4j.linalg.api.ops.impl.layers.convolution.Upsampling3d;
import org.nd4j.linalg.api.ops.impl.reduce.TensorMmul;
import org.nd4j.linalg.api.ops.impl.reduce.bp.BaseReductionBp;
import org.nd4j.linalg.api.ops.impl.transforms.custom.LogSoftMax;
import org.nd4j.linalg.factory.Nd4j;

/** Mends the calls of those op classes, most of them as SameDiff's nodes, that do not send what they mean. */
public final class GraphNodes {
    private static final long MATMUL = hash("matmul"), TENSORMMUL = hash("tensormmul");
    private static final long UPSAMPLING = hash("upsampling3d"), LOG_SOFTMAX = hash("log_softmax");
    private static final long LAYER_NORM = hash("layer_norm");
    private static final String NN = "org.nd4j.linalg.factory.ops.NDNN";

    private GraphNodes() {}

    private static long hash(String op) {
        return NamedOps.CATALOGUE.get(op).getHash();
    }

    static boolean isNode(CustomOp op) {
        return op instanceof DifferentialFunction && ((DifferentialFunction) op).getSameDiff() != null;
    }

    /** {@code Nd4j.nn.layerNorm} passes its bias to the constructor that takes the result in that place. */
    static void repairOutputs(CustomOp op) {
        List<INDArray> inputs = op.inputArguments(), outputs = op.outputArguments();
        if (op.opHash() == LAYER_NORM && inputs.size() == 2 && outputs.size() == 1
                && outputs.get(0).length() == inputs.get(1).length() && outputs.get(0) != inputs.get(0)
                && StackWalker.getInstance().walk(calls -> calls.anyMatch(call -> call.getClassName().equals(NN)))) {
            inputs.add(outputs.remove(0));
        }
    }

    /** The arguments of a node, if mending them needs none of its arrays, and otherwise null. */
    public static Arguments fixedArguments(CustomOp op) {
        DifferentialFunction node = (DifferentialFunction) op;
        if (GradientNodes.needsArrays(node)) {
            return null;
        }
        Arguments arguments = new Arguments(op);
        if (node instanceof BaseReductionBp) {
            GradientNodes.repair(node, arguments);
        } else if (node instanceof TensorMmul || node instanceof Upsampling3d || node instanceof LogSoftMax) {
            repair(op, op.opHash(), arguments);
        }
        return arguments;
    }

    /** Mends what the shapes of the outputs depend on. */
    static void repairForShapes(CustomOp op, long hash, Arguments arguments) {
        if (hash == TENSORMMUL && op instanceof TensorMmul && isNode(op)) {
            sendEveryAxis((TensorMmul) op, arguments);
        } else if (hash == UPSAMPLING && op instanceof Upsampling3d && arguments.ints.length == 5) {
            // The class sends the first scale again, in the place of the layout.
            arguments.ints = Arrays.copyOf(arguments.ints, 4);
            arguments.ints[3] = ((Upsampling3d) op).isNcdhw() ? 1 : 0;
        } else if (isNode(op) && !arguments.inputs.isEmpty()) {
            GradientNodes.repair((DifferentialFunction) op, arguments);
        }
    }

    static void repair(CustomOp op, long hash, Arguments arguments) {
        if (hash == MATMUL && isNode(op)) {
            setAddend(arguments);
        } else if (hash == LOG_SOFTMAX && op instanceof LogSoftMax && arguments.ints.length == 0) {
            // Outside a graph the class keeps its axis to itself.
            Integer axis = (Integer) field(op, LogSoftMax.class, "dimension");
            arguments.ints = axis == null ? arguments.ints : new long[] {axis};
        } else {
            repairForShapes(op, hash, arguments);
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

    /** {@code tensorMmul} on a graph sends only the first axis of each list. The node keeps the mended arguments. */
    private static void sendEveryAxis(TensorMmul product, Arguments arguments) {
        long[] sent = arguments.ints;
        // Only that call leaves the transposes unset. A node that was loaded has no more axes than it sends.
        if (sent.length != 4 || sent[0] == 1 || field(product, TensorMmul.class, "mMulTranspose") != null) {
            return;
        }
        ((List<?>) field(product, DynamicCustomOp.class, "iArguments")).clear();
        for (int[] list : (int[][]) field(product, TensorMmul.class, "axes")) {
            product.addIArgument(list.length);
            product.addIArgument(list);
        }
        arguments.ints = product.iArgs();
    }

    private static Object field(Object op, Class<?> owner, String name) {
        try {
            Field field = owner.getDeclaredField(name);
            field.setAccessible(true);
            return field.get(op);
        } catch (ReflectiveOperationException cause) {
            throw new IllegalStateException("This is not the ND4J that the backend was made for", cause);
        }
    }
}
