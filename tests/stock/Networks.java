import java.io.File;
import java.io.IOException;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.deeplearning4j.nn.api.Model;
import org.deeplearning4j.nn.conf.ComputationGraphConfiguration.GraphBuilder;
import org.deeplearning4j.nn.conf.NeuralNetConfiguration;
import org.deeplearning4j.nn.conf.NeuralNetConfiguration.ListBuilder;
import org.deeplearning4j.nn.conf.inputs.InputType;
import org.deeplearning4j.nn.conf.layers.Layer;
import org.deeplearning4j.nn.graph.ComputationGraph;
import org.deeplearning4j.nn.multilayer.MultiLayerNetwork;
import org.deeplearning4j.util.ModelSerializer;
import org.nd4j.linalg.activations.Activation;
import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.factory.Nd4j;

/**
 * DL4J's networks and their outputs. With "save" it writes each to a folder of its own, as model.zip and a file for
 * each input, and gives DL4J's outputs. With "compile" it reads those, and gives CompiledModel's.
 */
public final class Networks {
    private final Program program = new Program();
    private final boolean saves;
    private final File root;

    private Networks(boolean saves, File root) {
        this.saves = saves;
        this.root = root;
    }

    public static void main(String[] args) throws IOException {
        Networks networks = new Networks(args[0].equals("save"), new File(args[1]));
        NetworkCases.addTo(networks);
        networks.program.run();
    }

    /** A network with its inputs and their masks. It gives its own outputs, unless {@code expected} is set. */
    static final class Case {
        final Model network;
        final INDArray[] inputs;
        final INDArray[] masks;
        org.nd4j.linalg.dataset.api.preprocessor.Normalizer<?> normaliser;
        INDArray[] expected;

        Case(Model network, INDArray... inputs) {
            this.network = network;
            this.inputs = inputs;
            masks = new INDArray[inputs.length];
            network.init();
            for (Map.Entry<String, INDArray> entry : network.paramTable().entrySet()) {
                INDArray parameter = entry.getValue();
                double bound = parameter.isVector() ? 0.5 : 1.5 / Math.pow(parameter.length(), 0.3);
                parameter.assign(random(parameter.shape()).muli(bound).addi(entry.getKey().endsWith("var") ? 1 : 0));
            }
        }

        Case masked(INDArray... given) {
            System.arraycopy(given, 0, masks, 0, given.length);
            return this;
        }

        INDArray[] outputs(INDArray... features) {
            INDArray[] copies = Arrays.stream(features).map(INDArray::dup).toArray(INDArray[]::new);
            return network instanceof ComputationGraph
                    ? ((ComputationGraph) network).output(false, copies, masks[0] == null ? null : masks)
                    : new INDArray[] {((MultiLayerNetwork) network).output(copies[0], false, masks[0], null)};
        }
    }

    interface Maker {
        Case make();
    }

    /** Uniform between -1 and 1. */
    static INDArray random(long... shape) {
        return Nd4j.rand(DataType.FLOAT, shape).muli(2).subi(1);
    }

    static NeuralNetConfiguration.Builder options() {
        return new NeuralNetConfiguration.Builder().activation(Activation.TANH);
    }

    static MultiLayerNetwork stack(NeuralNetConfiguration.Builder options, InputType type, Layer... layers) {
        ListBuilder list = options.list(layers).validateOutputLayerConfig(false);
        return new MultiLayerNetwork((type == null ? list : list.setInputType(type)).build());
    }

    static ComputationGraph graph(GraphBuilder builder, String... outputs) {
        return new ComputationGraph(builder.setOutputs(outputs).validateOutputLayerConfig(false).build());
    }

    void add(String label, Maker maker) {
        File folder = new File(root, label);
        program.add(label, samples -> saves ? save(maker.make(), folder) : compile(folder));
    }

    private static INDArray[] save(Case given, File folder) throws IOException {
        INDArray[] outputs = given.expected == null ? given.outputs(given.inputs) : given.expected;
        folder.mkdirs();
        ModelSerializer.writeModel(given.network, new File(folder, "model.zip"), false);
        if (given.normaliser != null) {
            ModelSerializer.addNormalizerToModel(new File(folder, "model.zip"), given.normaliser);
        }
        List<String> names = given.network instanceof ComputationGraph
                ? ((ComputationGraph) given.network).getConfiguration().getNetworkInputs()
                : List.of("input");
        for (int index = 0; index < names.size(); index++) {
            Nd4j.saveBinary(given.inputs[index], new File(folder, names.get(index) + ".bin"));
            if (given.masks[index] != null) {
                Nd4j.saveBinary(given.masks[index], new File(folder, names.get(index) + "_mask.bin"));
            }
        }
        return outputs;
    }

    private static INDArray[] compile(File folder) throws Exception {
        Map<String, INDArray> inputs = new LinkedHashMap<>();
        for (File file : folder.listFiles((parent, name) -> name.endsWith(".bin"))) {
            inputs.put(file.getName().replace(".bin", ""), Nd4j.readBinary(file));
        }
        File file = new File(folder, "model.zip");
        Class<?> type = Class.forName("dev.nativeops.CompiledModel");
        Object source = ModelSerializer.restoreNormalizerFromFile(file) != null ? file.toPath()
                : folder.getName().startsWith("graph") ? ModelSerializer.restoreComputationGraph(file)
                : ModelSerializer.restoreMultiLayerNetwork(file);
        Object compiled = source instanceof Model
                ? type.getMethod("of", source.getClass()).invoke(null, source)
                : type.getMethod("load", java.nio.file.Path.class).invoke(null, source);
        Map<?, ?> outputs = (Map<?, ?>) type.getMethod("run", Map.class).invoke(compiled, inputs);
        ((AutoCloseable) compiled).close();
        return outputs.values().toArray(new INDArray[0]);
    }
}
