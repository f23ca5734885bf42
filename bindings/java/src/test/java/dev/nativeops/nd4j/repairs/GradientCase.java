package dev.nativeops.nd4j.repairs;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.nativeops.CompiledModel;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.nd4j.autodiff.samediff.SDVariable;
import org.nd4j.autodiff.samediff.SameDiff;
import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.factory.Nd4j;

/** A function of some arrays, and the check of its gradients against central differences along random directions. */
final class GradientCase {
    /** Gives one variable, or an array of them. */
    interface Body {
        Object build(SameDiff graph, SDVariable[] inputs);
    }

    private static final double STEP = 1e-6;
    private static final int DIRECTIONS = 2;

    final String name;
    private final Body body;
    private final Random random = new Random(1);
    private final List<INDArray> inputs = new ArrayList<>();
    /** The loss is the sum of all outputs, weighted by these. */
    private final List<INDArray> weights = new ArrayList<>();

    /**
     * @param shapes those of the inputs, as in {@code "2x3 +3 ()"}. Elements lie between 0.1 and 0.9 in magnitude, and
     *     are positive after a plus sign.
     */
    GradientCase(String name, String shapes, Body body) {
        this.name = name + " of " + shapes;
        this.body = body;
        for (String word : shapes.split(" ")) {
            long[] shape = Stream.of(word.split("\\D+")).filter(size -> !size.isEmpty()).mapToLong(Long::parseLong)
                    .toArray();
            inputs.add(sample(shape, word.startsWith("+")));
        }
    }

    private INDArray sample(long[] shape, boolean positive) {
        INDArray array = Nd4j.create(DataType.DOUBLE, shape, 'c');
        for (int index = 0; index < array.length(); index++) {
            array.data().put(index, (0.1 + 0.8 * random.nextDouble()) * (positive || random.nextBoolean() ? 1 : -1));
        }
        return array;
    }

    /** With {@code computed}, the inputs are the results of ops, whose shapes a graph knows only when it runs. */
    SameDiff graph(DataType type, boolean computed) {
        SameDiff graph = SameDiff.create();
        SDVariable[] x = new SDVariable[inputs.size()];
        for (int index = 0; index < x.length; index++) {
            SDVariable variable = graph.var("x" + index, inputs.get(index).castTo(type).dup());
            x[index] = computed ? variable.mul(1.0) : variable;
        }
        Object result = body.build(graph, x);
        SDVariable[] outputs = result instanceof SDVariable ? new SDVariable[] {(SDVariable) result}
                : (SDVariable[]) result;
        SDVariable loss = null;
        for (int index = 0; index < outputs.length; index++) {
            if (index == weights.size()) {
                weights.add(sample(outputs[index].eval().shape(), false));
            }
            SDVariable term = outputs[index].mul(graph.constant(weights.get(index).castTo(type).dup())).sum();
            loss = loss == null ? term : loss.add(term);
        }
        // Not markAsLoss, since the ops of sd.loss have marked themselves.
        graph.setLossVariables(loss.rename("loss"));
        return graph;
    }

    void check() throws IOException {
        SameDiff graph = graph(DataType.DOUBLE, false);
        SameDiff loaded = SameDiff.fromFlatBuffers(graph.asFlatBuffers(true));
        assertEquals(classes(graph), classes(loaded), "the classes of the nodes after loading");
        assertEquals(loss(graph), loss(loaded), 1e-12, "the loss after loading");
        List<INDArray> directions = new ArrayList<>();
        List<Double> slopes = new ArrayList<>();
        for (int index = 0; index < inputs.size() * DIRECTIONS; index++) {
            INDArray x = inputs.get(index / DIRECTIONS), direction = sample(x.shape(), false);
            INDArray held = graph.getVariable("x" + index / DIRECTIONS).getArr();
            held.assign(x.add(direction.mul(STEP)));
            double above = loss(graph);
            held.assign(x.sub(direction.mul(STEP)));
            slopes.add((above - loss(graph)) / (2 * STEP));
            directions.add(direction);
            held.assign(x);
        }
        compare("as built", graph, directions, slopes, 1e-6);
        compare("after loading", loaded, directions, slopes, 1e-6);
        SameDiff single = graph(DataType.FLOAT, true);
        compare("in floats, of computed inputs", single, directions, slopes, 2e-3);
        // A second run is one native call, if the graph allows that.
        compare("compiled", graph, directions, slopes, 1e-6);
        compare("compiled, in floats", single, directions, slopes, 2e-3);
        double expected = loss(single);
        assertEquals(expected, loss(single), 1e-4 * Math.max(1, Math.abs(expected)), "the compiled loss");
        assertEquals(expected, savedLoss(single).orElse(expected), 1e-4 * Math.max(1, Math.abs(expected)), "in a file");
    }

    /** Nothing if the library refuses the file, since a node changes a variable. */
    private static OptionalDouble savedLoss(SameDiff graph) throws IOException {
        Path file = Files.createTempFile("graph", ".fb");
        try {
            graph.save(file.toFile(), false);
            CompiledModel model;
            try {
                model = CompiledModel.load(file, List.of("loss"));
            } catch (IllegalArgumentException refusal) {
                assertTrue(refusal.getMessage().contains("changes a variable"), refusal.getMessage());
                return OptionalDouble.empty();
            }
            try (model) {
                return OptionalDouble.of(model.run(Map.of()).get("loss").getDouble(0));
            }
        } finally {
            Files.delete(file);
        }
    }

    /** ND4J's own {@code OpValidation} requires these to stay. */
    private static List<Class<?>> classes(SameDiff graph) {
        return Stream.of(graph.ops()).map(Object::getClass).collect(Collectors.toList());
    }

    private static double loss(SameDiff graph) {
        return graph.outputSingle(Map.of(), "loss").getDouble(0);
    }

    private void compare(String how, SameDiff graph, List<INDArray> directions, List<Double> slopes, double error) {
        String[] names = new String[inputs.size()];
        Arrays.setAll(names, index -> "x" + index);
        Map<String, INDArray> gradients;
        try {
            gradients = graph.calculateGradients(Map.of(), names);
        } catch (RuntimeException cause) {
            throw new AssertionError("no gradients " + how, cause);
        }
        for (int index = 0; index < slopes.size(); index++) {
            String input = names[index / DIRECTIONS], what = "the gradient for " + input + " " + how;
            INDArray gradient = gradients.get(input), direction = directions.get(index);
            assertNotNull(gradient, what);
            assertArrayEquals(direction.shape(), gradient.shape(), "the shape of " + what);
            assertEquals(graph.getVariable(input).dataType(), gradient.dataType(), "the dtype of " + what);
            double slope = gradient.castTo(DataType.DOUBLE).mul(direction).sumNumber().doubleValue();
            assertEquals(slopes.get(index), slope, error * Math.max(1, Math.abs(slopes.get(index))), what);
        }
    }
}
