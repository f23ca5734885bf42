package dev.nativeops.nd4j;

import static dev.nativeops.nd4j.Checks.assertHolds;
import static dev.nativeops.nd4j.Checks.assertRefused;
import static dev.nativeops.nd4j.Checks.matrix;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.nd4j.linalg.api.buffer.DataType.FLOAT;
import static org.nd4j.linalg.api.buffer.DataType.INT32;

import dev.nativeops.CompiledModel;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.nd4j.autodiff.samediff.SDVariable;
import org.nd4j.autodiff.samediff.SameDiff;
import org.nd4j.linalg.api.memory.MemoryWorkspace;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.factory.Nd4j;

/** What a program sees of a model, whatever its file. tests/stock/Networks.java has DL4J's networks. */
class CompiledModelTest {
    private final INDArray x = matrix(FLOAT, 2, 1, 2, -3, 4);
    private Path file;

    @BeforeEach
    void save(@TempDir Path folder) {
        SameDiff graph = SameDiff.create();
        SDVariable sum = graph.placeHolder("größe", FLOAT, -1, 2).mmul("sum", graph.var(matrix(FLOAT, 2, 2, 1)));
        graph.nn.relu("y", sum, 0);
        file = folder.resolve("modèle 1.fb");
        graph.save(file.toFile(), false);
    }

    @Test
    void portsAndOutputs() {
        try (CompiledModel model = CompiledModel.load(file); CompiledModel both =
                CompiledModel.load(file, List.of("y", "sum"))) {
            assertEquals("größe", model.inputs().get(0).name());
            assertEquals(FLOAT, model.inputs().get(0).dataType());
            assertArrayEquals(new long[] {-1, 2}, model.inputs().get(0).shape());
            assertHolds(model.run(x), 4, 0);
            assertHolds(model.run(x.transpose()), 0, 8);
            assertArrayEquals(new long[] {0, 1}, model.run(Nd4j.create(FLOAT, 0, 2)).shape());
            assertHolds(both.run(Map.of("größe", x)).get("sum"), 4, -2);
            assertRefused("must be run with a map", () -> both.run(x));
        }
    }

    @Test
    void reports() {
        try (CompiledModel model = CompiledModel.load(file)) {
            assertTrue(model.plan(Map.of("größe", x)).contains("product+clamp"));
            assertTrue(model.profile(Map.of("größe", x)).contains("in all"));
            assertTrue(model.trace(Map.of("größe", x)).contains("traceEvents"));
        }
    }

    @Test
    void badInputsAreNamed() {
        try (CompiledModel model = CompiledModel.load(file)) {
            assertRefused("\"größe\" is missing", () -> model.run(Map.of()));
            assertRefused("größe", () -> model.run(Map.of("other", x)));
            assertRefused("expects float32 [?, 2]", () -> model.run(Nd4j.ones(2, 3)));
            assertRefused("is int32", () -> model.run(x.castTo(INT32)));
            x.close();
            assertRefused("closed", () -> model.run(x));
        }
    }

    @Test
    void badFilesAreNamed() throws IOException {
        assertRefused("nothing.onnx", () -> CompiledModel.load(file.resolveSibling("nothing.onnx")));
        assertRefused("absent", () -> CompiledModel.load(file, List.of("absent")));
        Files.write(file, Arrays.copyOf(Files.readAllBytes(file), 200));
        assertRefused("modèle 1.fb", () -> CompiledModel.load(file));
    }

    @Test
    void outputsOutliveWorkspacesAndTheModel() {
        INDArray y;
        try (CompiledModel model = CompiledModel.load(file);
                MemoryWorkspace scope = Nd4j.getWorkspaceManager().getAndActivateWorkspace("compiled")) {
            y = model.run(x.dup());
            assertTrue(scope.isScopeActive());
        }
        assertFalse(y.isAttached());
        assertHolds(y, 4, 0);
    }

    @Test
    void closingDuringRunsEndsThem() throws Exception {
        for (int round = 0; round < 50; round++) {
            CompiledModel model = CompiledModel.load(file);
            CountDownLatch begun = new CountDownLatch(1);
            CompletableFuture<Void> runs = CompletableFuture.runAsync(() -> assertRefused("has been closed", () -> {
                begun.countDown();
                while (true) {
                    assertHolds(model.run(x), 4, 0);
                }
            }));
            begun.await();
            model.close();
            model.close();
            runs.get();
        }
    }
}
