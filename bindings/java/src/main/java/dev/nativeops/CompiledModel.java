package dev.nativeops;

import dev.nativeops.nd4j.graphs.NativeModel;
import java.nio.file.Path;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.deeplearning4j.nn.graph.ComputationGraph;
import org.deeplearning4j.nn.multilayer.MultiLayerNetwork;
import org.nd4j.linalg.api.ndarray.INDArray;

/**
 * A whole model that runs in one native call, with its layers fused and its weights packed. It is a snapshot: training
 * the network afterwards does not change it. Any number of threads may run it at once.
 *
 * <p>A {@code MultiLayerNetwork} has the input "input" and the output "output". Each input of a DL4J network may have a
 * mask, under its name followed by "_mask". Inputs are only read, and outputs are new arrays outside any workspace.
 */
public final class CompiledModel implements AutoCloseable {
    private final NativeModel model;
    private final List<Port> inputs;
    private final List<Port> outputs;

    private CompiledModel(NativeModel model) {
        this.model = model;
        inputs = model.ports(false);
        outputs = model.ports(true);
    }

    /** Throws {@link IllegalArgumentException}, with the layer and its kind, if the network cannot be compiled. */
    public static CompiledModel of(MultiLayerNetwork network) {
        return new CompiledModel(
                NativeModel.ofNetwork(network.getLayerWiseConfigurations().toJson(), network.params()));
    }

    /** As {@link #of(MultiLayerNetwork)}. */
    public static CompiledModel of(ComputationGraph network) {
        return new CompiledModel(NativeModel.ofNetwork(network.getConfiguration().toJson(), network.params()));
    }

    /**
     * Reads an ONNX model, a SameDiff graph, or a DL4J network with its normaliser if it has one. Throws
     * {@link IllegalArgumentException} with the cause if it cannot be read or is not supported.
     */
    public static CompiledModel load(Path file) {
        return load(file, List.of());
    }

    /** As {@link #load(Path)}, with the values or layers that have these names for its outputs. */
    public static CompiledModel load(Path file, List<String> outputs) {
        return new CompiledModel(NativeModel.load(file.toFile(), outputs));
    }

    /** Those that are needed come before the optional ones. */
    public List<Port> inputs() {
        return inputs;
    }

    public List<Port> outputs() {
        return outputs;
    }

    /** The output of a model that has one, and that needs one input. */
    public INDArray run(INDArray input) {
        if (outputs.size() != 1 || inputs.isEmpty()) {
            throw new IllegalArgumentException(
                    "The model takes " + inputs + " and gives " + outputs + ", so it must be run with a map");
        }
        return model.run(new INDArray[] {input})[0];
    }

    /** Every output, in the model's order. The first run with some shapes also makes their plan. */
    public Map<String, INDArray> run(Map<String, INDArray> named) {
        INDArray[] results = model.run(arranged(named));
        Map<String, INDArray> byName = new LinkedHashMap<>();
        for (int index = 0; index < results.length; index++) {
            byName.put(outputs.get(index).name(), results[index]);
        }
        return Collections.unmodifiableMap(byName);
    }

    /** A table of the steps that a run with these inputs takes. */
    public String plan(Map<String, INDArray> named) {
        return model.report(arranged(named), 0);
    }

    /** That table with the time of each step, and of each kind of step. */
    public String profile(Map<String, INDArray> named) {
        return model.report(arranged(named), 1);
    }

    /** Those times as JSON, for Chrome's trace viewer or Perfetto. */
    public String trace(Map<String, INDArray> named) {
        return model.report(arranged(named), 2);
    }

    private INDArray[] arranged(Map<String, INDArray> named) {
        INDArray[] arrays = new INDArray[inputs.size()];
        int found = 0;
        for (int index = 0; index < arrays.length; index++) {
            arrays[index] = named.get(inputs.get(index).name());
            found += named.containsKey(inputs.get(index).name()) ? 1 : 0;
        }
        if (found < named.size()) {
            throw new IllegalArgumentException("The inputs " + named.keySet() + " were given, but it takes " + inputs);
        }
        return arrays;
    }

    /** Frees the model as soon as the runs in flight end. Its outputs stay valid, and a later run throws. */
    @Override
    public void close() {
        model.close();
    }
}
