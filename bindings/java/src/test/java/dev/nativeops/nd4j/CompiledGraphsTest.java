package dev.nativeops.nd4j;

import static dev.nativeops.nd4j.Checks.assertHolds;
import static dev.nativeops.nd4j.Checks.assertRefused;
import static dev.nativeops.nd4j.Checks.counting;
import static dev.nativeops.nd4j.Checks.matrix;
import static dev.nativeops.nd4j.Checks.values;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.nd4j.linalg.api.buffer.DataType.FLOAT;

import dev.nativeops.nd4j.graphs.Session;
import java.nio.FloatBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.nd4j.autodiff.execution.NativeGraphExecutioner;
import org.nd4j.autodiff.execution.conf.ExecutorConfiguration;
import org.nd4j.autodiff.execution.conf.OutputMode;
import org.nd4j.autodiff.listeners.At;
import org.nd4j.autodiff.listeners.BaseListener;
import org.nd4j.autodiff.listeners.Operation;
import org.nd4j.autodiff.samediff.SDVariable;
import org.nd4j.autodiff.samediff.SameDiff;
import org.nd4j.autodiff.samediff.TrainingConfig;
import org.nd4j.autodiff.samediff.internal.SameDiffOp;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.api.ops.OpContext;
import org.nd4j.linalg.dataset.DataSet;
import org.nd4j.linalg.factory.Nd4j;
import org.nd4j.linalg.learning.config.Sgd;

/** SameDiff's graphs run as one native call, and never give a stale answer. */
class CompiledGraphsTest {
    private static final int SIZE = 80;

    private final SameDiff graph = SameDiff.create();
    private final INDArray x = counting(FLOAT, 2, SIZE).divi(SIZE);
    private final SDVariable w = graph.var("w", counting(FLOAT, SIZE, SIZE).divi(SIZE * SIZE * SIZE));
    private final SDVariable shift = graph.constant("shift", Nd4j.scalar(0.25f));
    private final SDVariable y =
            graph.placeHolder("x", FLOAT, -1, SIZE).mmul("product", w).add("shifted", shift).mul("y", 2);

    private static <T> T natively(Supplier<T> run) {
        long before = Session.nativeRuns();
        T result = run.get();
        assertEquals(before + 1, Session.nativeRuns(), "the count of native runs");
        return result;
    }

    private INDArray output() {
        return graph.outputSingle(Map.of("x", x), "y");
    }

    private double[] expected() {
        double[] weights = values(w.getArr()), input = values(x), result = new double[2 * SIZE];
        for (int place = 0; place < result.length; place++) {
            for (int k = 0; k < SIZE; k++) {
                result[place] += 2 * input[place / SIZE * SIZE + k] * weights[k * SIZE + place % SIZE];
            }
            result[place] += 2 * shift.getArr().getDouble(0);
        }
        return result;
    }

    private void warm() {
        IntStream.range(0, 4).forEach(run -> output());
    }

    @Test
    void theSecondRunIsNative() {
        long before = Session.nativeRuns();
        assertHolds(output(), expected());
        assertEquals(before, Session.nativeRuns());
        assertHolds(natively(this::output), expected());
        assertHolds(natively(() -> y.eval(Map.of("x", x.dup('f')))), expected());
        assertHolds(natively(() -> graph.batchOutput().input("x", x).output("y").outputSingle()), expected());
        assertEquals(7, natively(() -> y.eval(Map.of("x", Nd4j.ones(7, SIZE)))).rows());
    }

    @TestFactory
    Stream<DynamicTest> everyChangeIsSeen() {
        Map<String, Consumer<CompiledGraphsTest>> changes = Map.of(
                "putScalar", test -> test.w.getArr().putScalar(3, 4, test.w.getArr().getDouble(3, 4) + 0.5),
                "in place", test -> test.w.getArr().muli(1.5),
                "a view", test -> test.w.getArr().getRow(5).addi(0.01),
                "the buffer", test -> test.w.getArr().data().put(100, test.w.getArr().getDouble(100) + 0.25),
                "setArray", test -> test.w.setArray(test.w.getArr().mul(-1)),
                "BLAS", test -> Nd4j.gemm(Nd4j.eye(SIZE), Nd4j.eye(SIZE), test.w.getArr().transpose(), false, false,
                        0.1, 1),
                "a constant", test -> test.shift.getArr().addi(1),
                "fit", CompiledGraphsTest::fit);
        return changes.entrySet().stream().map(change -> DynamicTest.dynamicTest(change.getKey(), () -> {
            CompiledGraphsTest test = new CompiledGraphsTest();
            for (int round = 0; round < 4; round++) {
                test.warm();
                INDArray before = test.output();
                change.getValue().accept(test);
                INDArray after = test.output();
                assertTrue(before.distance1(after) > 1e-3, change.getKey() + " changes nothing");
                assertHolds(after, test.expected());
                assertHolds(natively(test::output), test.expected());
            }
        }));
    }

    private void fit() {
        if (graph.getTrainingConfig() == null) {
            graph.setLossVariables(y.sub(graph.placeHolder("labels", FLOAT, -1, SIZE)).norm2());
            graph.setTrainingConfig(TrainingConfig.builder().updater(new Sgd(0.001)).dataSetFeatureMapping("x")
                    .dataSetLabelMapping("labels").build());
        }
        graph.fit(new DataSet(x, Nd4j.zeros(2, SIZE)));
    }

    @Test
    void aWriteThroughMemoryThatWasHandedOutIsSeen() {
        FloatBuffer memory = w.getArr().data().asNioFloat();
        for (int round = 0; round < 3; round++) {
            warm();
            memory.put(SIZE + round, 0.5f);
            assertHolds(natively(this::output), expected());
        }
    }

    @Test
    void aChangedGraphIsSeen() {
        warm();
        graph.replaceArgFor(1, graph.constant("other", Nd4j.scalar(1.25f)), graph.getVariableOutputOp("shifted"));
        for (int run = 0; run < 3; run++) {
            assertHolds(output().sub(2), expected());
        }
    }

    @Test
    void anOutputIsTheCallersOwn() {
        warm();
        INDArray first = output();
        output().assign(0);
        assertHolds(first, expected());
        assertHolds(output(), expected());
    }

    @Test
    void aValueBetweenNodesCanStillBeRead() {
        warm();
        x.addi(1);
        natively(this::output);
        assertHolds(graph.getVariable("shifted").eval(Map.of("x", x)).mul(2), expected());
    }

    @Test
    void listenersSeeEveryOp() {
        warm();
        List<String> seen = new ArrayList<>();
        graph.addListeners(new BaseListener() {
            @Override
            public boolean isActive(Operation operation) {
                return true;
            }

            @Override
            public void preOpExecution(SameDiff graph, At at, SameDiffOp op, OpContext context) {
                seen.add(op.getName());
            }
        });
        assertHolds(output(), expected());
        assertEquals(3, seen.size());
    }

    @Test
    void randomOpsDrawAnew() {
        SDVariable noise = graph.random.uniform(0, 1, FLOAT, 16).add(shift);
        assertEquals(5, IntStream.range(0, 5).mapToDouble(run -> noise.eval().getDouble(0)).distinct().count());
    }

    @Test
    void errorsAreThoseOfTheUsualSession() {
        warm();
        assertThrows(RuntimeException.class, () -> graph.outputSingle(Map.of(), "y"));
        assertThrows(RuntimeException.class, () -> graph.outputSingle(Map.of("x", Nd4j.ones(2, 3)), "y"));
        assertHolds(natively(this::output), expected());
    }

    @Test
    void gradientsAreOneCall() {
        graph.setLossVariables(y.sum());
        graph.calculateGradients(Map.of("x", x), "w");
        INDArray gradient = natively(() -> graph.calculateGradients(Map.of("x", x), "w")).get("w");
        assertHolds(gradient.getColumn(7), IntStream.range(0, SIZE).mapToDouble(k -> 2 + 4.0 * k / SIZE).toArray());
    }

    @Test
    void conditionsAndLoops() {
        SameDiff flow = SameDiff.create();
        SDVariable limit = flow.placeHolder("limit", FLOAT), one = flow.constant(Nd4j.scalar(1f));
        SDVariable power = flow.whileLoop(new SDVariable[] {one, limit}, (g, state) -> state[0].lt(state[1]),
                (g, state) -> new SDVariable[] {state[0].mul(3), state[1].mul(1)})[0];
        SDVariable result = flow.ifCond(g -> power.gt(10), g -> power.neg(), g -> power.add(0.5));
        result.eval(Map.of("limit", Nd4j.scalar(2f)));
        for (float[] pair : new float[][] {{0, 1.5f}, {5, 9.5f}, {100, -243}}) {
            assertHolds(natively(() -> result.eval(Map.of("limit", Nd4j.scalar(pair[0])))), pair[1]);
        }
    }

    @Test
    void threadsShareAGraph() {
        double[] expected = expected();
        IntStream.range(0, 400).parallel().forEach(run -> assertHolds(output(), expected));
    }

    @Test
    void theNativeGraphExecutioner() {
        SameDiff closed = SameDiff.create();
        closed.var("a", matrix(FLOAT, 2, 1, -2, 3, 4)).mmul(closed.constant(matrix(FLOAT, 2, 1, 2))).add("b", 1);
        ExecutorConfiguration options = ExecutorConfiguration.builder().outputMode(OutputMode.IMPLICIT).build();
        INDArray[] results = new NativeGraphExecutioner().executeGraph(closed, options);
        assertEquals(1, results.length);
        assertHolds(results[0], -2, 12);
    }

    @Test
    void aStoredGraph() {
        Nd4j.getExecutioner().registerGraph(7, new org.bytedeco.javacpp.BytePointer(graph.asFlatBuffers(false)));
        org.nd4j.graph.FlatGraph flat = org.nd4j.graph.FlatGraph.getRootAsFlatGraph(graph.asFlatBuffers(false));
        int id = IntStream.range(0, flat.variablesLength()).mapToObj(flat::variables)
                .filter(variable -> variable.name().equals("x")).findFirst().orElseThrow().id().first();
        assertHolds(Nd4j.getExecutioner().executeGraph(7, Map.of("x", x), Map.of("x", id)).get("y"), expected());
        Nd4j.getExecutioner().forgetGraph(7);
        assertRefused("no graph has the id 7", () -> Nd4j.getExecutioner().executeGraph(7, Map.of(), Map.of()));
    }
}
