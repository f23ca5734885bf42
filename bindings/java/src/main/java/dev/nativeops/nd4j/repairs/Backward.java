package dev.nativeops.nd4j.repairs;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import org.nd4j.autodiff.samediff.SDVariable;
import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.api.ops.DynamicCustomOp;
import org.nd4j.linalg.api.ops.OpContext;
import org.nd4j.linalg.api.shape.LongShapeDescriptor;

/**
 * The node that gives the gradients of another's inputs. The backend runs it in Java, where ranks and shapes are known,
 * as they are not while a graph is built. Its inputs are the other's inputs, its outputs, and the gradients of those.
 */
public final class Backward extends DynamicCustomOp {
    /** As {@link TrueGradient#backward}. */
    interface Rule {
        void apply(INDArray[] x, INDArray[] y, INDArray[] dy, INDArray[] dx);
    }

    private final DynamicCustomOp node;
    /** How many inputs and outputs of the other node it takes. */
    private final int count, results;
    private final Rule rule;

    private Backward(DynamicCustomOp node, List<SDVariable> inputs, int results, Rule rule) {
        super(node.getSameDiff(), inputs.toArray(new SDVariable[0]));
        this.node = node;
        this.count = node.args().length;
        this.results = results;
        this.rule = rule;
    }

    static List<SDVariable> of(DynamicCustomOp node, List<SDVariable> gradients, Rule rule) {
        return of(node, List.of(node.getSameDiff().getOutputVariablesForOp(node)), gradients, rule);
    }

    /** Without {@code outputs}, the node need not run, and the rule may get a scalar in place of a gradient. */
    static List<SDVariable> of(DynamicCustomOp node, List<SDVariable> outputs, List<SDVariable> gradients, Rule rule) {
        List<SDVariable> inputs = new ArrayList<>(List.of(node.args()));
        inputs.addAll(outputs);
        inputs.addAll(gradients);
        return new Backward(node, inputs, outputs.size(), rule).outputs();
    }

    /** As {@link TrueGradient#describe}. */
    public int[] describe(Calls graph, int[] inputs) {
        int[] x = Arrays.copyOf(inputs, count), dy = Arrays.copyOfRange(inputs, count + results, inputs.length);
        return node instanceof TrueGradient ? ((TrueGradient) node).describe(graph, x, dy) : null;
    }

    public INDArray[] run(List<INDArray> inputs, List<INDArray> outputs) {
        INDArray[] all = inputs.toArray(new INDArray[0]), dx = outputs.toArray(new INDArray[0]);
        int middle = count + results;
        INDArray[] y = Arrays.copyOfRange(all, count, middle), dy = Arrays.copyOfRange(all, middle, all.length);
        if (Arrays.stream(dy).allMatch(INDArray::isEmpty)) {
            outputs.stream().filter(gradient -> !gradient.isEmpty()).forEach(gradient -> gradient.assign(0));
            return dx;
        }
        for (int index = 0; index < y.length; index++) {
            // SameDiff starts from a scalar, whatever the shape of the loss.
            if (dy[index].length() == 1 && !dy[index].equalShapes(y[index])) {
                dy[index] = y[index].ulike().assign(dy[index].getDouble(0));
            }
            dy[index] = dy[index].castTo(y[index].dataType());
        }
        rule.apply(Arrays.copyOf(all, count), y, dy, dx);
        return dx;
    }

    @Override
    public String opName() {
        return "backward";
    }

    @Override
    public int getNumOutputs() {
        return count;
    }

    /** SameDiff wants a gradient even for an index, and never reads it. The library's gradients are all floating. */
    @Override
    public List<DataType> calculateOutputDataTypes(List<DataType> inputs) {
        return inputs.stream().limit(count).map(type -> type.isFPType() ? type : inputs.get(count))
                .collect(Collectors.toList());
    }

    @Override
    public List<LongShapeDescriptor> calculateOutputShape(OpContext context) {
        return context.getInputArrays().stream().limit(count).map(Backward::describe).collect(Collectors.toList());
    }

    private static LongShapeDescriptor describe(INDArray input) {
        return input.isEmpty() ? input.shapeDescriptor()
                : LongShapeDescriptor.fromShape(input.shape(), input.dataType());
    }
}
