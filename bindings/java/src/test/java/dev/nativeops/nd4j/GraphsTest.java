package dev.nativeops.nd4j;

import static dev.nativeops.nd4j.Checks.array;
import static dev.nativeops.nd4j.Checks.assertHolds;
import static dev.nativeops.nd4j.Checks.assertRefused;
import static dev.nativeops.nd4j.Checks.counting;
import static dev.nativeops.nd4j.Checks.matrix;
import static dev.nativeops.nd4j.Checks.vector;
import static org.nd4j.linalg.api.buffer.DataType.FLOAT;
import static org.nd4j.linalg.api.buffer.DataType.INT32;

import java.util.Map;
import org.junit.jupiter.api.Test;
import org.nd4j.autodiff.loss.LossReduce;
import org.nd4j.autodiff.samediff.SDIndex;
import org.nd4j.autodiff.samediff.SDVariable;
import org.nd4j.autodiff.samediff.SameDiff;
import org.nd4j.autodiff.util.SameDiffUtils;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.api.ops.DynamicCustomOp;
import org.nd4j.linalg.api.ops.impl.layers.ExternalErrorsFunction;
import org.nd4j.linalg.api.ops.impl.layers.convolution.Upsampling3d;
import org.nd4j.linalg.api.ops.impl.layers.convolution.config.Conv2DConfig;
import org.nd4j.linalg.api.ops.impl.reduce.Mmul;
import org.nd4j.linalg.factory.Nd4j;

/** Ops, most of them SameDiff's nodes, whose calls need mending. */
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

    private static INDArray gradient(SameDiff graph) {
        return graph.calculateGradients(Map.of(), "v").get("v");
    }

    @Test
    void anExternalErrorCountsOnce() {
        SameDiff graph = SameDiff.create();
        SDVariable y = graph.var("v", x).mul(3);
        ExternalErrorsFunction errors = SameDiffUtils.externalErrors(graph, null, y);
        errors.outputVariable();
        assertHolds(graph.calculateGradients(Map.of(errors.getGradPlaceholderName(), swap), "v").get("v"), 0, 3, 3, 0);
    }

    @Test
    void aPlaceholderAddedToItselfCountsTwice() {
        SameDiff graph = SameDiff.create();
        SDVariable p = graph.placeHolder("p-grad", FLOAT, 2, 2);
        assertHolds(p.add(p).eval(Map.of("p-grad", x)), 2, 4, 6, 8);
    }

    @Test
    void aVarianceKeepsItsDivisorInItsGradient() {
        for (boolean corrected : new boolean[] {false, true}) {
            SameDiff graph = SameDiff.create();
            graph.variance(graph.var("v", vector(FLOAT, 0, 3, 6)), corrected).markAsLoss();
            double slope = corrected ? 3 : 2;
            assertHolds(gradient(graph), -slope, 0, slope);
        }
    }

    @Test
    void aVarianceKeepsItsDivisorInAGraphThatIsLoadedToBeTrained() {
        SameDiff graph = SameDiff.create();
        SDVariable variance = graph.variance(graph.var("v", vector(FLOAT, 0, 3, 6)), false, true, 0);
        graph.loss.absoluteDifference(graph.constant(vector(FLOAT, 0)), variance, null);
        assertHolds(gradient(graph.dup().dup()), -2, 0, 2);
    }

    @Test
    void axesThatAreAnInputReachAGradientThatRunsFirst() {
        SameDiff graph = SameDiff.create();
        graph.mean(graph.var("v", x), graph.constant(Nd4j.createFromArray(1))).mul(graph.constant(vector(FLOAT, 2, 4)))
                .sum().markAsLoss();
        assertHolds(gradient(graph), 1, 1, 2, 2);
    }

    @Test
    void aLossThatIsNoScalarCountsAsItsSum() {
        SameDiff graph = SameDiff.create();
        graph.gather(graph.var("v", x), new int[] {1, 1, 0}, 1).markAsLoss();
        assertHolds(gradient(graph), 1, 2, 1, 2);

        SameDiff squares = SameDiff.create();
        squares.loss.meanSquaredError(squares.constant(swap), squares.var("v", x), null, LossReduce.NONE);
        assertHolds(gradient(squares), 2, 2, 4, 8);
    }

    @Test
    void gatheringNothingHasAGradientOfZero() {
        SameDiff graph = SameDiff.create();
        SDVariable v = graph.var("v", x), rows = graph.gather(v, graph.placeHolder("rows", INT32, -1), 0);
        graph.concat(0, rows, v).sum().markAsLoss();
        assertHolds(graph.calculateGradients(Map.of("rows", Nd4j.create(INT32, 0)), "v").get("v"), 1, 1, 1, 1);
    }

    @Test
    void aTensorProductTakesEveryAxis() {
        SameDiff graph = SameDiff.create();
        SDVariable a = graph.constant(x), b = graph.constant(matrix(FLOAT, 2, 0, 10, 1, 0));
        graph.tensorMmul("z", a, b, new int[] {0, 1}, 1, 0);
        // Saved this early, the node has lost its second axes for good.
        SameDiff early = graph.dup();
        assertRefused("tensormmul", () -> early.outputSingle(Map.of(), "z"));
        assertHolds(graph.outputSingle(Map.of(), "z"), 32);
        assertHolds(graph.dup().outputSingle(Map.of(), "z"), 32);
    }

    /** The value of a variable in a graph that has been saved and loaded twice. */
    private static INDArray reloaded(SDVariable variable) {
        return variable.getSameDiff().dup().dup().outputSingle(Map.of(), variable.name());
    }

    @Test
    void opsWithoutGradientsLoad() {
        SameDiff graph = SameDiff.create();
        assertHolds(reloaded(graph.constant(x).getView(SDIndex.point(1)).add(0)), 3, 4);
        graph = SameDiff.create();
        SDVariable line = graph.constant(array(FLOAT, new long[] {1, 1, 2, 1}, 0, 4));
        assertHolds(reloaded(graph.image.resizeBiLinear(line, 1, 3, true, false)), 0, 2, 4);
        // Windows of 1 by 1, on an image of 2 by 2.
        SDVariable columns = graph.constant(x.reshape(1, 1, 1, 1, 2, 2));
        assertHolds(reloaded(graph.cnn.col2Im(columns, Conv2DConfig.builder().kH(2).kW(2).build())), 1, 2, 3, 4);
    }

    @Test
    void upsamplingAVolumeHonoursItsLayout() {
        INDArray volume = counting(FLOAT, 1, 1, 1, 1, 2);
        SameDiff graph = SameDiff.create();
        assertHolds(graph.cnn.upsampling3d(graph.constant(volume), false, 1, 1, 2).eval(), 0, 1, 0, 1);
        assertHolds(graph.cnn.upsampling3d(graph.constant(volume), true, 1, 1, 2).eval(), 0, 0, 1, 1);
        assertHolds(Nd4j.exec(new Upsampling3d(volume, false, 1, 2, 1))[0], 0, 1, 0, 1);
        assertHolds(Nd4j.exec(new Upsampling3d(volume, true, 1, 2, 1))[0], 0, 0, 1, 1);
    }

    @Test
    void logSoftmaxOutsideAGraphTakesItsAxis() {
        double half = Math.log(0.5);
        assertHolds(Nd4j.nn.logSoftmax(matrix(FLOAT, 2, 1, 5, 1, 5), 0), half, half, half, half);
    }

    @Test
    void aProductOutsideAGraphAddsToItsOutput() {
        INDArray z = matrix(FLOAT, 2, 10, 20, 30, 40);
        Nd4j.exec(DynamicCustomOp.builder("matmul")
                .addInputs(x, swap).addOutputs(z).addFloatingPointArguments(1.0, 1.0).build());
        assertHolds(z, 12, 21, 34, 43);
    }
}
