import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.deeplearning4j.nn.api.layers.RecurrentLayer;
import org.deeplearning4j.nn.conf.BackpropType;
import org.deeplearning4j.nn.conf.MultiLayerConfiguration;
import org.deeplearning4j.nn.conf.NeuralNetConfiguration;
import org.deeplearning4j.nn.conf.RNNFormat;
import org.deeplearning4j.nn.conf.WorkspaceMode;
import org.deeplearning4j.nn.conf.inputs.InputType;
import org.deeplearning4j.nn.conf.layers.LSTM;
import org.deeplearning4j.nn.conf.layers.Layer;
import org.deeplearning4j.nn.conf.layers.OutputLayer;
import org.deeplearning4j.nn.conf.layers.RnnOutputLayer;
import org.deeplearning4j.nn.conf.layers.misc.FrozenLayer;
import org.deeplearning4j.nn.conf.layers.misc.FrozenLayerWithBackprop;
import org.deeplearning4j.nn.conf.layers.recurrent.Bidirectional;
import org.deeplearning4j.nn.conf.layers.recurrent.LastTimeStep;
import org.deeplearning4j.nn.conf.layers.util.MaskZeroLayer;
import org.deeplearning4j.nn.conf.weightnoise.DropConnect;
import org.deeplearning4j.nn.graph.ComputationGraph;
import org.deeplearning4j.nn.multilayer.MultiLayerNetwork;
import org.deeplearning4j.nn.workspace.LayerWorkspaceMgr;
import org.nd4j.linalg.activations.IActivation;
import org.nd4j.linalg.activations.impl.ActivationELU;
import org.nd4j.linalg.activations.impl.ActivationHardSigmoid;
import org.nd4j.linalg.activations.impl.ActivationHardTanH;
import org.nd4j.linalg.activations.impl.ActivationIdentity;
import org.nd4j.linalg.activations.impl.ActivationLReLU;
import org.nd4j.linalg.activations.impl.ActivationReLU;
import org.nd4j.linalg.activations.impl.ActivationSigmoid;
import org.nd4j.linalg.activations.impl.ActivationSoftPlus;
import org.nd4j.linalg.activations.impl.ActivationSoftSign;
import org.nd4j.linalg.activations.impl.ActivationTanH;
import org.nd4j.linalg.activations.impl.ActivationThresholdedReLU;
import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.dataset.DataSet;
import org.nd4j.linalg.factory.Nd4j;
import org.nd4j.linalg.learning.config.Sgd;
import org.nd4j.linalg.lossfunctions.LossFunctions.LossFunction;
import org.nd4j.linalg.profiler.OpProfiler;
import org.nd4j.linalg.profiler.ProfilerConfig;
import org.nd4j.linalg.profiler.data.StringCounter;

/**
 * Runs and trains networks of LSTM layers, and reports their outputs, gradients and parameters. With the property
 * {@code count} it reports instead how often each case ran {@code lstmLayer} and {@code lstmLayer_bp}.
 */
final class Lstms {
    private static final int EXAMPLES = 4, FEATURES = 3, UNITS = 5, STEPS = 12;

    /** A row for each example, in which "h" is a half. */
    private static final Map<String, String> MASKS = Map.of(
            "full", "111111111111 111111111111 111111111111 111111111111",
            "padded", "111111111111 111111111100 111110000000 100000000000",
            "unused", "111111111110 000000000000 111111100000 110000000000",
            "late", "111111111111 001111111111 000000011111 000000000001",
            "gaps", "111111111111 110011110011 111110000000 101010101010",
            "halves", "111111111111 11111111hh00 111110000000 100000000000");

    private final Program program;
    private final DataType type;
    private final RNNFormat format;
    private final WorkspaceMode workspaces;

    private Lstms(Program program, DataType type, RNNFormat format, WorkspaceMode workspaces) {
        this.program = program;
        this.type = type;
        this.format = format;
        this.workspaces = workspaces;
    }

    public static void main(String[] args) throws IOException {
        Program program = new Program();
        for (Lstms lstms : List.of(new Lstms(program, DataType.FLOAT, RNNFormat.NCW, WorkspaceMode.ENABLED),
                new Lstms(program, DataType.FLOAT, RNNFormat.NWC, WorkspaceMode.NONE),
                new Lstms(program, DataType.DOUBLE, RNNFormat.NCW, WorkspaceMode.NONE),
                new Lstms(program, DataType.DOUBLE, RNNFormat.NWC, WorkspaceMode.ENABLED))) {
            lstms.activations();
            lstms.masks();
            lstms.wrappers();
            lstms.truncations();
            lstms.changes();
            lstms.steps();
            lstms.sizes();
        }
        program.run();
    }

    private void activations() {
        IActivation doubled = new ActivationTanH() {
            private static final long serialVersionUID = 1;

            @Override
            public INDArray getActivation(INDArray in, boolean training) {
                return super.getActivation(in, training).muli(2);
            }
        };
        add("activation subclass", samples -> pass(network(lstm().activation(doubled).build()), null, false, samples));
        add("two slopes", samples -> pass(network(lstm().gateActivationFunction(new ActivationLReLU(0.2))
                .activation(new ActivationLReLU(0.6)).build()), null, false, samples));
        Map<String, IActivation> functions = Map.ofEntries(Map.entry("tanh", new ActivationTanH()),
                Map.entry("sigmoid", new ActivationSigmoid()), Map.entry("hard sigmoid", new ActivationHardSigmoid()),
                Map.entry("softsign", new ActivationSoftSign()), Map.entry("softplus", new ActivationSoftPlus()),
                Map.entry("identity", new ActivationIdentity()), Map.entry("relu", new ActivationReLU()),
                Map.entry("leaky", new ActivationLReLU(0.3)), Map.entry("elu", new ActivationELU()),
                Map.entry("thresholded", new ActivationThresholdedReLU(0.1)),
                Map.entry("scaled elu", new ActivationELU(0.5)), Map.entry("hard tanh", new ActivationHardTanH()),
                Map.entry("capped relu", new ActivationReLU(0.5, null, null)));
        functions.keySet().stream().sorted().forEach(name -> {
            IActivation function = functions.get(name);
            add("cell " + name, samples -> pass(network(lstm().activation(function).build()), null, false, samples));
            add("gates " + name, samples ->
                    pass(network(lstm().gateActivationFunction(function).build()), null, false, samples));
            add("at zero " + name, samples -> {
                MultiLayerNetwork net = network(lstm().activation(function).build());
                net.getParam("0_b").assign(0);
                return pass(net, series(samples, FEATURES, STEPS).assign(0), null, series(samples, UNITS, STEPS));
            });
        });
    }

    /** Of the masks that a network is given, an LSTM layer sees only those that {@link LastTimeStep} passes on. */
    private void masks() {
        MASKS.keySet().stream().sorted().forEach(name -> {
            add("mask " + name, samples -> pass(network(lstm().build()), mask(name), true, samples));
            add("unmasked gradient " + name, samples -> pass(network(lstm().build()), mask(name), false, samples));
            if (!name.equals("unused")) {
                trains("last step " + name, name,
                        () -> network(lstm().build(), new LastTimeStep(lstm().build()), once()));
            }
        });
    }

    private void wrappers() {
        for (String mask : new String[] {null, "padded"}) {
            Map<String, Supplier<Layer>> layers = Map.of("plain", () -> lstm().build(),
                    "dropout", () -> lstm().dropOut(0.7).build(),
                    "noise", () -> lstm().weightNoise(new DropConnect(0.7, true)).build(),
                    "joined", () -> new Bidirectional(Bidirectional.Mode.CONCAT, lstm().build()),
                    "multiplied", () -> new Bidirectional(Bidirectional.Mode.MUL, lstm().build()),
                    "frozen", () -> new FrozenLayer(lstm().build()),
                    "frozen with gradients", () -> new FrozenLayerWithBackprop(lstm().build()));
            String suffix = mask == null ? "" : " " + mask;
            layers.keySet().stream().sorted().forEach(name ->
                    trains(name + suffix, mask, () -> network(lstm().build(), layers.get(name).get(), eachStep())));
            trains("last step of both" + suffix, mask,
                    () -> network(new LastTimeStep(new Bidirectional(lstm().build())), once()));
        }
        add("zeros as mask", samples -> {
            MultiLayerNetwork net = network(new MaskZeroLayer(lstm().build(), 0), eachStep());
            return train(net, new DataSet(masked(series(samples, FEATURES, STEPS), mask("padded")),
                    series(samples, 2, STEPS), null, mask("padded")));
        });
        add("zeros as mask with every label", samples -> {
            // The gradient reaches the padding.
            MultiLayerNetwork net = network(new MaskZeroLayer(lstm().build(), 0), eachStep());
            return train(net, new DataSet(masked(series(samples, FEATURES, STEPS), mask("padded")),
                    series(samples, 2, STEPS)));
        });
        add("graph", samples -> {
            ComputationGraph net = network(lstm().build(), eachStep()).toComputationGraph();
            DataSet data = new DataSet(series(samples, FEATURES, STEPS), series(samples, 2, STEPS));
            net.fit(data);
            net.fit(data);
            return new INDArray[] {net.params(), net.outputSingle(data.getFeatures())};
        });
    }

    private void truncations() {
        // DL4J cuts a series along its last axis, whatever the format.
        for (int length : format == RNNFormat.NCW ? new int[] {6, 11} : new int[0]) {
            trains("truncated to " + length, "padded", () -> network(list(lstm().dropOut(0.8).build(), eachStep())
                    .backpropType(BackpropType.TruncatedBPTT).tBPTTLength(length)));
        }
        // Within `fit`, the gradient of each piece is a whole one from a state of zeros.
        for (int length : new int[] {STEPS, 3}) {
            for (String mask : new String[] {null, "padded"}) {
                add("back " + length + (mask == null ? "" : " " + mask), samples -> {
                    MultiLayerNetwork net = network(lstm().build());
                    net.initGradientsView();
                    net.rnnTimeStep(series(samples, FEATURES, STEPS));
                    RecurrentLayer layer = (RecurrentLayer) net.getLayer(0);
                    layer.setInput(series(samples, FEATURES, STEPS), LayerWorkspaceMgr.noWorkspaces());
                    layer.setMaskArray(mask(mask));
                    INDArray dy = masked(series(samples, UNITS, STEPS), mask(mask == null ? "full" : mask));
                    INDArray dx = layer.tbpttBackpropGradient(dy, length, LayerWorkspaceMgr.noWorkspaces()).getSecond();
                    Map<String, INDArray> state = layer.rnnGetTBPTTState();
                    return new INDArray[] {dx, net.getFlattenedGradients(), state.get("prevAct"), state.get("prevMem")};
                });
            }
        }
    }

    /** The gradient follows what the operands hold when it is taken, and not what they held in the forward pass. */
    private void changes() {
        for (String changed : List.of("nothing", "x", "W", "RW", "b")) {
            add("changed " + changed, samples -> {
                MultiLayerNetwork net = network(lstm().build());
                net.initGradientsView();
                RecurrentLayer layer = (RecurrentLayer) net.getLayer(0);
                layer.activate(series(samples, FEATURES, STEPS), true, LayerWorkspaceMgr.noWorkspaces());
                if (!changed.equals("nothing")) {
                    (changed.equals("x") ? layer.input() : layer.getParam(changed)).putScalar(1, 2.0);
                }
                INDArray dy = series(samples, UNITS, STEPS);
                INDArray dx = layer.backpropGradient(dy, LayerWorkspaceMgr.noWorkspaces()).getSecond();
                return new INDArray[] {dx, net.getFlattenedGradients()};
            });
        }
    }

    private void steps() {
        for (int[] lengths : new int[][] {{1, 1}, {STEPS, 1, STEPS}}) {
            add(lengths[0] == 1 ? "single steps" : "runs of steps", samples -> {
                MultiLayerNetwork net = network(lstm().build());
                List<INDArray> results = new ArrayList<>();
                for (int length : lengths) {
                    results.add(net.rnnTimeStep(series(samples, FEATURES, length)));
                    Stream.of("prevAct", "prevMem").map(net.rnnGetPreviousState(0)::get).forEach(results::add);
                }
                return results.toArray(new INDArray[0]);
            });
        }
        add("state after padding", samples -> {
            MultiLayerNetwork net = network(lstm().build());
            net.rnnTimeStep(series(samples, FEATURES, STEPS));
            net.getLayer(0).setMaskArray(mask("padded"));
            return new INDArray[] {net.rnnTimeStep(series(samples, FEATURES, STEPS)),
                net.rnnGetPreviousState(0).get("prevAct"), net.rnnGetPreviousState(0).get("prevMem")};
        });
    }

    /** Axes of length 1, with which a view can pass for a vector, and too many weights for a short series. */
    private void sizes() {
        for (int[] sizes : new int[][] {{1, 1, 1}, {1, 2, 3}, {2, 1, 3}, {2, 3, 1}, {2, 3, 100}}) {
            int examples = sizes[0], features = sizes[1], units = sizes[2], steps = 4;
            add("sizes " + examples + " " + features + " " + units, samples -> {
                MultiLayerNetwork net = network(list(lstm().nOut(units).build())
                        .setInputType(InputType.recurrent(features, format)));
                INDArray mask = Nd4j.ones(type, examples, steps).putScalar(0, steps - 1, 0);
                // The layer converts its input.
                INDArray x = series(samples, examples, features, steps).castTo(DataType.FLOAT);
                List<INDArray> results = new ArrayList<>(
                        List.of(pass(net, x, mask, masked(series(samples, examples, units, steps), mask))));
                net.getLayer(0).setMaskArray(mask);
                results.add(net.rnnTimeStep(x));
                results.add(net.rnnGetPreviousState(0).get("prevMem"));
                return results.toArray(new INDArray[0]);
            });
        }
    }

    private void add(String name, Program.Body body) {
        program.add(String.join(", ", name, type.name(), format.name(), workspaces.name()),
                Boolean.getBoolean("count") ? samples -> count(body, samples) : body);
    }

    private static INDArray count(Program.Body body, Samples samples) throws Exception {
        Nd4j.getExecutioner().setProfilingConfig(ProfilerConfig.builder().checkElapsedTime(true).build());
        OpProfiler.getInstance().reset();
        body.run(samples);
        StringCounter counter = OpProfiler.getInstance().getOpCounter();
        return Nd4j.createFromArray(counter.getCount("lstmLayer"), counter.getCount("lstmLayer_bp"));
    }

    private void trains(String name, String mask, Supplier<MultiLayerNetwork> network) {
        add(name, samples -> {
            MultiLayerNetwork net = network.get();
            boolean once = net.getOutputLayer().conf().getLayer() instanceof OutputLayer;
            INDArray labels = once ? samples.array(type, EXAMPLES, 2).dup('c') : series(samples, 2, STEPS);
            return train(net, new DataSet(series(samples, FEATURES, STEPS), labels, mask(mask),
                    once ? null : mask(mask)));
        });
    }

    /** The last gradient, the parameters and the output after two updates. */
    private static INDArray[] train(MultiLayerNetwork net, DataSet data) {
        net.fit(data);
        net.fit(data);
        return new INDArray[] {net.getFlattenedGradients(), net.params(),
            net.output(data.getFeatures(), false, data.getFeaturesMaskArray(), data.getLabelsMaskArray())};
    }

    private INDArray[] pass(MultiLayerNetwork net, INDArray mask, boolean maskGradient, Samples samples) {
        INDArray dy = series(samples, UNITS, STEPS);
        return pass(net, samples.arranged(series(samples, FEATURES, STEPS)), mask,
                samples.arranged(maskGradient ? masked(dy, mask) : dy));
    }

    /** The output, and the gradients for the input and the parameters. */
    private static INDArray[] pass(MultiLayerNetwork net, INDArray x, INDArray mask, INDArray dy) {
        net.setInput(x);
        net.getLayer(0).setMaskArray(mask);
        INDArray y = net.feedForward(true, false).get(1).dup('c');
        INDArray dx = net.backpropGradient(dy, LayerWorkspaceMgr.noWorkspaces()).getSecond();
        return new INDArray[] {y, dx.dup('c'), net.getFlattenedGradients().dup('c')};
    }

    private INDArray series(Samples samples, long features, long steps) {
        return series(samples, EXAMPLES, features, steps);
    }

    private INDArray series(Samples samples, long examples, long features, long steps) {
        long[] shape = format == RNNFormat.NCW ? new long[] {examples, features, steps}
                : new long[] {examples, steps, features};
        return samples.array(type, shape, 0, 1, true).dup('c');
    }

    private INDArray mask(String name) {
        return name == null ? null : Nd4j.createFromArray(Stream.of(MASKS.get(name).split(" "))
                .map(row -> row.chars().mapToDouble(step -> step == 'h' ? 0.5 : step - '0').toArray())
                .toArray(double[][]::new)).castTo(type);
    }

    private INDArray masked(INDArray series, INDArray mask) {
        return series.mul(Nd4j.expandDims(mask, format == RNNFormat.NCW ? 1 : 2));
    }

    private LSTM.Builder lstm() {
        LSTM.Builder builder = new LSTM.Builder().nOut(UNITS).biasInit(0.1);
        builder.setRnnDataFormat(format);
        return builder;
    }

    private Layer eachStep() {
        return new RnnOutputLayer.Builder(LossFunction.MSE).nOut(2).dataFormat(format).build();
    }

    private static Layer once() {
        return new OutputLayer.Builder(LossFunction.MSE).nOut(2).build();
    }

    private NeuralNetConfiguration.ListBuilder list(Layer... layers) {
        return new NeuralNetConfiguration.Builder().seed(1).dataType(type).updater(new Sgd(0.1))
                .activation(new ActivationTanH()).trainingWorkspaceMode(workspaces).inferenceWorkspaceMode(workspaces)
                .list(layers).setInputType(InputType.recurrent(FEATURES, format));
    }

    private MultiLayerNetwork network(Layer... layers) {
        return network(list(layers));
    }

    private static MultiLayerNetwork network(MultiLayerConfiguration.Builder list) {
        MultiLayerNetwork net = new MultiLayerNetwork(list.build());
        net.init();
        return net;
    }
}
