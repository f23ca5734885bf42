package dev.nativeops.nd4j.graphs;

import dev.nativeops.nd4j.execution.Arguments;
import dev.nativeops.nd4j.execution.GraphNodes;
import dev.nativeops.nd4j.execution.Kind;
import dev.nativeops.nd4j.execution.NamedOps;
import dev.nativeops.nd4j.execution.NumberedOps;
import dev.nativeops.nd4j.repairs.Backward;
import dev.nativeops.nd4j.repairs.Calls;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.nd4j.autodiff.functions.DifferentialFunction;
import org.nd4j.autodiff.samediff.SDVariable;
import org.nd4j.autodiff.samediff.SameDiff;
import org.nd4j.autodiff.samediff.VariableType;
import org.nd4j.autodiff.samediff.internal.SameDiffOp;
import org.nd4j.autodiff.samediff.internal.Variable;
import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.api.ops.CustomOp;
import org.nd4j.linalg.api.ops.DynamicCustomOp;
import org.nd4j.linalg.api.ops.Op;
import org.nd4j.linalg.api.ops.ScalarOp;
import org.nd4j.linalg.api.ops.custom.Invoke;
import org.nd4j.linalg.api.ops.impl.controlflow.compat.Enter;
import org.nd4j.linalg.api.ops.impl.controlflow.compat.Exit;
import org.nd4j.linalg.api.ops.impl.controlflow.compat.LoopCond;
import org.nd4j.linalg.api.ops.impl.controlflow.compat.Merge;
import org.nd4j.linalg.api.ops.impl.controlflow.compat.NextIteration;
import org.nd4j.linalg.api.ops.impl.controlflow.compat.Switch;
import org.nd4j.linalg.api.ops.impl.layers.ExternalErrorsFunction;
import org.nd4j.linalg.api.ops.impl.shape.CreateView;
import org.nd4j.linalg.api.ops.impl.shape.tensorops.BaseTensorOp;
import org.nd4j.linalg.api.ops.impl.transforms.custom.Assign;
import org.nd4j.linalg.api.ops.impl.transforms.gradient.GradientBackwardsMarker;
import org.nd4j.linalg.api.ops.impl.transforms.same.Identity;
import org.nd4j.linalg.factory.Nd4j;

/**
 * What some variables of a graph depend on, as {@code nd_packed_compile} reads it. SameDiff tells nobody of a change to
 * a graph, so each run describes it anew, and a model serves for as long as its description stays the same.
 */
final class Description implements Calls {
    /** A constant with no more elements is known by its values, as shapes and axes must be. */
    private static final int MOST_LISTED = 8;
    private static final CustomOp NO_ARGUMENTS = new DynamicCustomOp();

    /** Only ND4J's session can run the graph. */
    private static final class NeedsJava extends RuntimeException {
        private static final long serialVersionUID = 1;

        NeedsJava() {
            super(null, null, false, false);
        }
    }

    /** A value that no node gives. */
    static final class Leaf {
        final int value;
        /** Null for a constant that a node holds. */
        final SDVariable variable;
        /** Null for a placeholder. */
        final INDArray array;

        Leaf(int value, SDVariable variable, INDArray array) {
            this.value = value;
            this.variable = variable;
            this.array = array;
        }
    }

    private final SameDiff graph;
    private final Deque<SameDiffOp> waiting = new ArrayDeque<>();
    private final Map<String, Integer> frames = new HashMap<>(0);
    private int count;

    /** The number of each variable that is needed. */
    final Map<String, Integer> values = new HashMap<>();
    final List<Leaf> placeholders = new ArrayList<>(), weights = new ArrayList<>(), listed = new ArrayList<>();
    /** The outputs and then the nodes. */
    final Words nodes = new Words();
    /** What else a model depends on: the kind of each leaf, and the elements of the listed ones. */
    private final Words leaves = new Words();

    private Description(SameDiff graph) {
        this.graph = graph;
    }

    /** Null if only ND4J's session can give these outputs. */
    static Description of(SameDiff graph, List<String> outputs) {
        Description description = new Description(graph);
        try {
            description.nodes.list(description.values(outputs));
            while (!description.waiting.isEmpty()) {
                description.add(description.waiting.pop());
            }
            return description;
        } catch (NeedsJava refusal) {
            return null;
        }
    }

    /** Words that are equal for two descriptions only if one model serves both. */
    long[] key() {
        return new Words().list(leaves.toArray()).all(nodes.toArray()).toArray();
    }

    private static void require(boolean condition) {
        if (!condition) {
            throw new NeedsJava();
        }
    }

    private static boolean isEmpty(List<String> list) {
        return list == null || list.isEmpty();
    }

    private int[] values(List<String> names) {
        int[] numbers = new int[names == null ? 0 : names.size()];
        Arrays.setAll(numbers, index -> value(names.get(index)));
        return numbers;
    }

    private int value(String name) {
        Integer known = values.get(name);
        if (known != null) {
            return known;
        }
        Variable entry = graph.getVariables().get(name);
        require(entry != null && isEmpty(entry.getControlDeps()));
        SDVariable variable = entry.getVariable();
        VariableType type = variable.getVariableType();
        if (type == VariableType.ARRAY) {
            SameDiffOp source = graph.getOps().get(entry.getOutputOfOp());
            require(source != null && source.getOutputsOfOp() != null && source.getOutputsOfOp().contains(name));
            source.getOutputsOfOp().forEach(output -> values.put(output, count++));
            waiting.push(source);
            return values.get(name);
        }
        values.put(name, count);
        if (type == VariableType.PLACEHOLDER) {
            leaves.add(0);
            placeholders.add(new Leaf(count, variable, null));
            return count++;
        }
        INDArray array = graph.getArrForVarName(name);
        require(array != null && !array.isS() && !array.wasClosed() && !array.isCompressed());
        if (type == VariableType.CONSTANT && array.length() <= MOST_LISTED) {
            return constant(array);
        }
        leaves.add(1);
        weights.add(new Leaf(count, variable, array));
        return count++;
    }

    private int constant(INDArray array) {
        leaves.add(2).list(array.shapeInfoJava());
        for (long index = 0; index < array.length() && !array.isEmpty(); index++) {
            leaves.add(array.isR() ? Double.doubleToRawLongBits(array.getDouble(index)) : array.getLong(index));
        }
        listed.add(new Leaf(count, null, array));
        return count++;
    }

    private void add(SameDiffOp node) {
        require(isEmpty(node.getControlDeps()) && isEmpty(node.getVarControlDeps()));
        DifferentialFunction op = node.getOp();
        int[] inputs = values(node.getInputsToOp()), outputs = values(node.getOutputsOfOp());
        if (op instanceof Identity || op instanceof LoopCond) {
            flow(Kind.PASS, 0, inputs, outputs);
        } else if (op instanceof Enter) {
            flow(Kind.ENTER, frames.computeIfAbsent(((Enter) op).getFrameName(), name -> count), inputs, outputs);
        } else if (op instanceof Exit || op instanceof NextIteration) {
            flow(op instanceof Exit ? Kind.EXIT : Kind.NEXT_ITERATION, 0, inputs, outputs);
        } else if (op instanceof Merge || op instanceof Switch) {
            flow(op instanceof Merge ? Kind.MERGE : Kind.SWITCH, 0, inputs, outputs);
        } else if (op instanceof GradientBackwardsMarker) {
            flow(Kind.PASS, 0, new int[] {constant(Nd4j.scalar(1f))}, outputs);
        } else if (op instanceof Backward) {
            int[] gradients = ((Backward) op).describe(this, inputs);
            require(gradients != null);
            for (int index = 0; index < gradients.length; index++) {
                flow(Kind.PASS, 0, new int[] {gradients[index]}, new int[] {outputs[index]});
            }
        } else if (op instanceof CustomOp) {
            named((CustomOp) op, inputs, outputs, node.getOutputsOfOp());
        } else {
            require(op instanceof Op);
            numbered((Op) op, inputs, outputs);
        }
    }

    private void flow(Kind kind, long number, int[] inputs, int[] outputs) {
        nodes.add(kind.number).add(number).list(inputs).list(outputs).all(new long[5]);
    }

    private void named(CustomOp op, int[] inputs, int[] outputs, List<String> names) {
        require(!(op instanceof Assign || op instanceof CreateView || op instanceof Invoke || op instanceof BaseTensorOp
                || op instanceof ExternalErrorsFunction) && op.getDescriptor() != null);
        Arguments arguments = GraphNodes.fixedArguments(op);
        require(arguments != null);
        nodes.add(Kind.CUSTOM.number).add(op.opHash()).list(inputs).list(outputs).add(outputs.length);
        for (String name : names) {
            DataType type = graph.getVariables().get(name).getVariable().dataType();
            require(type != null && type != DataType.UTF8 && type != DataType.UNKNOWN);
            nodes.add(type.toInt());
        }
        nodes.arguments(arguments.ints, arguments.floats, arguments.bools, arguments.dtypes);
    }

    private void numbered(Op op, int[] inputs, int[] outputs) {
        Kind kind = NumberedOps.kindInGraph(op, inputs.length);
        require(kind != null);
        int[] given = inputs;
        if (op instanceof ScalarOp && inputs.length == 1) {
            given = new int[] {inputs[0], constant(((ScalarOp) op).scalar())};
        }
        nodes.add(kind.number).add(op.opNum()).list(given).list(outputs);
        nodes.add(1).add(Nd4j.defaultFloatingPointType().toInt());
        int[] axes = ((DifferentialFunction) op).getDimensions();
        nodes.arguments(axes == null || op instanceof ScalarOp ? new long[0]
                : Arrays.stream(axes).asLongStream().toArray(),
                NumberedOps.constants(op), NumberedOps.switches(op), new DataType[0]);
    }

    @Override
    public int[] call(String op, CustomOp arguments, int results, int... inputs) {
        int[] outputs = new int[results];
        Arrays.setAll(outputs, index -> count++);
        CustomOp like = arguments == null ? NO_ARGUMENTS : arguments;
        nodes.add(Kind.CUSTOM.number).add(NamedOps.CATALOGUE.get(op).getHash()).list(inputs).list(outputs).add(0);
        nodes.arguments(like.iArgs(), like.tArgs(), like.bArgs(), new DataType[0]);
        return outputs;
    }
}
