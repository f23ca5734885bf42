package dev.nativeops.nd4j;

import static dev.nativeops.nd4j.Checks.array;
import static dev.nativeops.nd4j.Checks.assertHolds;
import static dev.nativeops.nd4j.Checks.assertRefused;
import static dev.nativeops.nd4j.Checks.counting;
import static dev.nativeops.nd4j.Checks.matrix;
import static dev.nativeops.nd4j.Checks.vector;
import static org.nd4j.linalg.api.buffer.DataType.FLOAT;

import java.util.Map;
import org.junit.jupiter.api.Test;
import org.nd4j.autodiff.samediff.SDVariable;
import org.nd4j.autodiff.samediff.SameDiff;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.api.ops.DynamicCustomOp;
import org.nd4j.linalg.api.ops.impl.reduce.Mmul;
import org.nd4j.linalg.factory.Nd4j;

/** SameDiff nodes whose calls need mending. */
class GraphsTest {
    private final INDArray x = matrix(FLOAT, 2, 1, 2, 3, 4);
    private final INDArray swap = matrix(FLOAT, 2, 0, 1, 1, 0);

    /** The second answer of a graph in which nodes of the product's shape have finished before it starts. */
    private static INDArray product(double alpha, double beta, INDArray left, INDArray right, INDArray addend) {
        SameDiff graph = SameDiff.create();
        SDVariable first = graph.placeHolder("x", FLOAT, left.shape()).add(1).add(1).sub(2);
        Mmul node = new Mmul(graph, first, graph.constant(right));
        String name = node.outputVariable().name();
        if (addend != null) {
            graph.addArgsFor(new SDVariable[] {first, node.arg(1), graph.constant(addend)}, node);
        }
        node.removeTArgument(0.0);
        node.removeTArgument(1.0);
        node.addTArgument(alpha, beta);
        graph.outputSingle(Map.of("x", left), name);
        return graph.outputSingle(Map.of("x", left), name);
    }

    @Test
    void aProductAddsItsThirdInput() {
        assertHolds(product(1, 1, x, swap, vector(FLOAT, 10, 20)), 12, 21, 14, 23);
        assertHolds(product(1, 1, x, swap, matrix(FLOAT, 2, 10, 20)), 12, 11, 24, 23);
        assertHolds(product(1, 1, x, swap, array(FLOAT, new long[0], 10)), 12, 11, 14, 13);
        assertHolds(product(2, 0.5, x, swap, matrix(FLOAT, 2, 10, 20, 30, 40)), 9, 12, 23, 26);
        assertHolds(product(1, 0, x, swap, vector(FLOAT, 10, 20)), 2, 1, 4, 3);
        assertRefused("[3]", () -> product(1, 1, x, swap, vector(FLOAT, 1, 2, 3)));
    }

    @Test
    void aProductAddsNothingFromEarlierNodes() {
        assertHolds(product(1, 1, x, swap, null), 2, 1, 4, 3);
        assertHolds(product(0, 1, x, swap, null), 2, 1, 4, 3);
        INDArray stack = counting(FLOAT, 2, 2, 2);
        assertHolds(product(1, 1, stack, stack, null), 2, 3, 6, 11, 46, 55, 66, 79);
    }

    @Test
    void gradientsOfScansFollowTheirOwnForwardNodes() {
        SameDiff graph = SameDiff.create();
        SDVariable v = graph.var("v", matrix(FLOAT, 2, 1, 2, 3, 4, 5, 6));
        graph.cumprod(v, false, false, 0).sum().add(graph.cumprod(v, true, true, 1).sum()).markAsLoss();
        assertHolds(graph.calculateGradients(Map.of(), "v").get("v"), 5, 9, 10, 1, 8, 9);

        SameDiff sums = SameDiff.create();
        sums.cumsum(sums.var("v", x), true, false, 1).sum().markAsLoss();
        assertHolds(sums.calculateGradients(Map.of(), "v").get("v"), 1, 0, 1, 0);
    }

    @Test
    void aProductOutsideAGraphAddsToItsOutput() {
        INDArray z = matrix(FLOAT, 2, 10, 20, 30, 40);
        Nd4j.exec(DynamicCustomOp.builder("matmul")
                .addInputs(x, swap).addOutputs(z).addFloatingPointArguments(1.0, 1.0).build());
        assertHolds(z, 12, 21, 34, 43);
    }
}
