import java.util.ArrayList;
import java.util.List;
import org.deeplearning4j.nn.conf.CNN2DFormat;
import org.deeplearning4j.nn.conf.ComputationGraphConfiguration.GraphBuilder;
import org.deeplearning4j.nn.conf.ConvolutionMode;
import org.deeplearning4j.nn.conf.InputPreProcessor;
import org.deeplearning4j.nn.conf.RNNFormat;
import org.deeplearning4j.nn.conf.graph.*;
import org.deeplearning4j.nn.conf.graph.rnn.*;
import org.deeplearning4j.nn.conf.inputs.InputType;
import org.deeplearning4j.nn.conf.layers.*;
import org.deeplearning4j.nn.conf.layers.convolutional.*;
import org.deeplearning4j.nn.conf.layers.misc.*;
import org.deeplearning4j.nn.conf.layers.objdetect.Yolo2OutputLayer;
import org.deeplearning4j.nn.conf.layers.recurrent.*;
import org.deeplearning4j.nn.conf.layers.util.*;
import org.deeplearning4j.nn.conf.preprocessor.*;
import org.deeplearning4j.nn.weights.WeightInit;
import org.deeplearning4j.preprocessors.*;
import org.nd4j.linalg.activations.Activation;
import org.nd4j.linalg.activations.IActivation;
import org.nd4j.linalg.activations.impl.*;
import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.dataset.DataSet;
import org.nd4j.linalg.dataset.MultiDataSet;
import org.nd4j.linalg.dataset.api.preprocessor.*;
import org.nd4j.linalg.factory.Nd4j;
import org.nd4j.linalg.learning.config.Sgd;

/** Every layer, vertex, preprocessor and normaliser that a compiled model has. A graph's label starts with "graph". */
@SuppressWarnings("deprecation") // Models of the zoo have GravesLSTM.
final class NetworkCases {
    private static final int BATCH = 3, STEPS = 6;

    private final Networks networks;

    private NetworkCases(Networks networks) {
        this.networks = networks;
    }

    static void addTo(Networks networks) {
        NetworkCases cases = new NetworkCases(networks);
        cases.dense();
        for (CNN2DFormat format : CNN2DFormat.values()) {
            cases.images(format);
        }
        cases.volumes();
        for (RNNFormat format : RNNFormat.values()) {
            cases.sequences(format, false);
            cases.sequences(format, true);
        }
        cases.lines(false);
        cases.lines(true);
        cases.preprocessors();
        cases.vertices();
        cases.normalisers();
    }

    private static INDArray random(long... shape) {
        return Networks.random(shape);
    }

    private static INDArray mask() {
        return Nd4j.createFromArray(new float[][] {{1, 1, 1, 1, 1, 1}, {1, 1, 1, 0, 0, 0}, {0, 1, 0, 1, 1, 0}});
    }

    /** DL4J reads past the end of a series that it reverses, if that starts and ends with masked steps. */
    private static INDArray gaps() {
        return mask().putScalar(2, 0, 1);
    }

    private static DenseLayer.Builder dense(int units) {
        return new DenseLayer.Builder().nOut(units);
    }

    private static OutputLayer output() {
        return new OutputLayer.Builder().activation(Activation.SOFTMAX).nOut(4).build();
    }

    private static Networks.Case stack(InputType type, INDArray input, Layer... layers) {
        return new Networks.Case(Networks.stack(Networks.options(), type, layers), input);
    }

    private void flat(String label, Layer... layers) {
        networks.add(label, () -> stack(InputType.feedForward(5), random(BATCH, 5).muli(4), layers));
    }

    private void dense() {
        List<IActivation> functions = new ArrayList<>(List.of(new ActivationGELU(true), new ActivationLReLU(0.2),
                new ActivationELU(0.5), new ActivationReLU(0.5, 0.0, 0.1), new ActivationReLU(null, 0.3, 0.2),
                new ActivationThresholdedReLU(0.2)));
        for (Activation named : Activation.values()) {
            functions.add(named.getActivationFunction());
        }
        for (int index = 0; index < functions.size(); index++) {
            flat("activation " + index, dense(20).activation(functions.get(index)).build());
        }
        flat("dense", dense(70).hasBias(false).build(), new DropoutLayer(0.5), dense(9).hasLayerNorm(true).build(),
                new BatchNormalization(), new FrozenLayer(dense(7).nIn(9).build()), output());
        flat("heads", new AutoEncoder.Builder().nOut(6).build(),
                new ElementWiseMultiplicationLayer.Builder().nOut(6).build(),
                new FrozenLayerWithBackprop(dense(6).nIn(6).build()),
                        new CenterLossOutputLayer.Builder().nOut(3).build());
        flat("norms", new BatchNormalization.Builder().useLogStd(false).eps(0.1).build(),
                new BatchNormalization.Builder().lockGammaBeta(true).gamma(2).beta(1).build(),
                new PReLULayer.Builder().inputShape(5).build(), new LossLayer.Builder().build());
        flat("repeated", new RepeatVector.Builder<>().repetitionFactor(4).build(), new LSTM.Builder().nOut(3).build());
        networks.add("double", () -> new Networks.Case(Networks.stack(Networks.options().dataType(DataType.DOUBLE),
                InputType.feedForward(5), dense(8).build(), output()), random(BATCH, 5).castTo(DataType.DOUBLE)));
        networks.add("embedding", () -> stack(null, Nd4j.createFromArray(new int[][] {{4}, {0}, {2}}),
                new EmbeddingLayer.Builder().nIn(5).nOut(6).hasBias(true).build()));
    }

    private void image(String label, CNN2DFormat format, Layer... layers) {
        INDArray input = format == CNN2DFormat.NCHW ? random(2, 4, 12, 10) : random(2, 12, 10, 4);
        networks.add(label + " " + format, () -> stack(InputType.convolutional(12, 10, 4, format), input, layers));
    }

    private void images(CNN2DFormat format) {
        for (ConvolutionMode mode : List.of(ConvolutionMode.Same, ConvolutionMode.Truncate)) {
            int pad = mode == ConvolutionMode.Same ? 0 : 1;
            image("convolution " + mode, format,
                    new ConvolutionLayer.Builder(3, 2).stride(2, 1).padding(pad, 0).convolutionMode(mode).nOut(20)
                            .build(),
                    new BatchNormalization(), new ActivationLayer(Activation.RELU),
                    new ConvolutionLayer.Builder(2, 3).dilation(1, 2).convolutionMode(mode).hasBias(false).nOut(5)
                            .build(),
                    dense(6).build(), output());
            image("separable " + mode, format,
                    new DepthwiseConvolution2D.Builder(3, 3).padding(pad, pad).convolutionMode(mode).build(),
                    new DepthwiseConvolution2D.Builder(2, 3).depthMultiplier(2).stride(2, 1).convolutionMode(mode)
                            .build(),
                    new SeparableConvolution2D.Builder(3, 2).depthMultiplier(2).convolutionMode(mode).nOut(6).build());
            image("transposed " + mode, format,
                    new Deconvolution2D.Builder(3, 2).stride(2, 2).padding(pad, 0).convolutionMode(mode).nOut(5)
                            .build());
            for (PoolingType type : List.of(PoolingType.MAX, PoolingType.AVG, PoolingType.PNORM)) {
                image("pooling " + type + " " + mode, format, new ConvolutionLayer.Builder(1, 1).nOut(18).build(),
                        new SubsamplingLayer.Builder(type).kernelSize(3, 3).stride(2, 1).padding(pad, pad).pnorm(3)
                                .convolutionMode(mode).build());
            }
        }
        for (PoolingType type : PoolingType.values()) {
            image("global " + type, format, new GlobalPoolingLayer.Builder(type).pnorm(3)
                    .collapseDimensions(type != PoolingType.SUM || format == CNN2DFormat.NHWC).build());
        }
        image("winograd", format, new ConvolutionLayer.Builder(1, 1).nOut(32).build(),
                new ConvolutionLayer.Builder(3, 3).convolutionMode(ConvolutionMode.Same).nOut(48).build());
        image("edges", format, new ZeroPaddingLayer(1, 2, 3, 0), new Cropping2D(2, 1, 0, 1),
                new Upsampling2D.Builder().size(new int[] {2, 3}).build(),
                        new SpaceToDepthLayer.Builder<>(2, format).build(),
                new CnnLossLayer.Builder().format(format).activation(Activation.SOFTMAX).build());
        image("batched", format,
                new SpaceToBatchLayer.Builder<>(new int[] {2, 3}, new int[][] {{0, 0}, {1, 1}}).build());
        image("response", format, new LocalResponseNormalization.Builder(1.5, 3, 0.4, 0.75).build());
        image("slopes", format, new PReLULayer.Builder().sharedAxes(2)
                .inputShape(format == CNN2DFormat.NCHW ? new long[] {4, 12, 10} : new long[] {12, 10, 4}).build());
        image("local", format, new LocallyConnected2D.Builder().kernelSize(3, 2).stride(2, 2).nOut(3).build());
        image("local same", format,
                new LocallyConnected2D.Builder().kernelSize(3, 2).convolutionMode(ConvolutionMode.Same).nOut(3)
                        .build());
        image("yolo", format, new ConvolutionLayer.Builder(1, 1).nOut(16).build(),
                new Yolo2OutputLayer.Builder()
                        .boundingBoxPriors(Nd4j.createFromArray(new float[][] {{1, 2}, {3, 0.5f}})).build());
    }

    private void volumes() {
        networks.add("flat images", () -> stack(InputType.convolutionalFlat(6, 5, 2), random(2, 60),
                new ConvolutionLayer.Builder(3, 3).nOut(4).build(), output()));
        for (Convolution3D.DataFormat format : Convolution3D.DataFormat.values()) {
            boolean first = format == Convolution3D.DataFormat.NCDHW;
            InputType type = InputType.convolutional3D(format, 5, 6, 7, 3);
            INDArray input = first ? random(2, 3, 5, 6, 7) : random(2, 5, 6, 7, 3);
            networks.add("volume " + format, () -> stack(type, input,
                    new Convolution3D.Builder().kernelSize(2, 3, 2).padding(1, 0, 1).dataFormat(format).nOut(5).build(),
                    new Subsampling3DLayer.Builder(Subsampling3DLayer.PoolingType.AVG).kernelSize(2, 2, 3)
                            .stride(1, 2, 2)
                            .convolutionMode(ConvolutionMode.Same).dataFormat(format).build(),
                    new Upsampling3D.Builder(format, 2).build(),
                    new Subsampling3DLayer.Builder(Subsampling3DLayer.PoolingType.MAX).kernelSize(3, 2, 2)
                            .stride(3, 1, 2)
                            .dataFormat(format).build()));
            networks.add("transposed " + format, () -> stack(type, input,
                    new Deconvolution3D.Builder().kernelSize(2, 3, 2).stride(2, 1, 1).dataFormat(format).nOut(4)
                            .build(),
                    new Cnn3DLossLayer.Builder(format).activation(Activation.SOFTMAX).build()));
        }
        networks.add("volume edges", () ->
                stack(null, random(2, 3, 5, 6, 7), new ZeroPadding3DLayer.Builder(1, 0, 2, 1, 0, 3).build(),
                new Cropping3D(0, 1, 1, 2, 2, 0), new GlobalPoolingLayer.Builder(PoolingType.AVG).build()));
    }

    private void sequence(String label, RNNFormat format, boolean masked, Layer... layers) {
        INDArray input = random(BATCH, 5, STEPS);
        for (int example = 0; label.contains("zero") && example < BATCH; example++) {
            input.slice(example).muliRowVector(mask().getRow(example));
        }
        INDArray arranged = format == RNNFormat.NCW ? input : input.permute(0, 2, 1).dup('c');
        networks.add(label + " " + format + (masked ? " masked" : ""),
                () -> stack(InputType.recurrent(5, STEPS, format), arranged, layers).masked(masked ? mask() : null));
    }

    private void sequences(RNNFormat format, boolean masked) {
        java.util.function.IntFunction<LSTM.Builder> lstm = units -> new LSTM.Builder().dataFormat(format).nOut(units);
        java.util.function.Supplier<SimpleRnn.Builder> simple = () ->
                new SimpleRnn.Builder().dataFormat(format).nOut(4);
        sequence("lstm", format, masked, lstm.apply(70).build(),
                new GravesLSTM.Builder().dataFormat(format).nOut(4).build(),
                new RnnOutputLayer.Builder().dataFormat(format).activation(Activation.SOFTMAX).nOut(3).build());
        sequence("odd lstm", format, masked, lstm.apply(4).gateActivationFunction(Activation.HARDSIGMOID)
                .activation(Activation.SOFTSIGN).build(), lstm.apply(3).activation(Activation.MISH).build(),
                new RnnLossLayer.Builder().dataFormat(format).activation(Activation.SOFTMAX).build());
        sequence("simple", format, masked, simple.get().activation(Activation.RELU).build(), simple.get().build());
        sequence("last", format, masked, new LastTimeStep(new GravesLSTM.Builder().dataFormat(format).nOut(4).build()),
                output());
        sequence("zero", format, masked, new MaskZeroLayer(lstm.apply(4).nIn(5).build(), 0));
        sequence("last zero", format, masked, new LastTimeStep(new MaskZeroLayer(lstm.apply(4).nIn(5).build(), 0)));
        for (Bidirectional.Mode mode : Bidirectional.Mode.values()) {
            sequence("both " + mode, format, masked, new Bidirectional(mode, lstm.apply(4).build()),
                    new Bidirectional(mode, simple.get().build()));
        }
        sequence("both last", format, masked, new Bidirectional(new LastTimeStep(lstm.apply(4).nIn(5)
                .weightInit(WeightInit.XAVIER).activation(Activation.TANH).updater(new Sgd()).build())));
        sequence("last both", format, masked, new LastTimeStep(new Bidirectional(lstm.apply(4).build())));
        sequence("distributed", format, masked, new TimeDistributed(dense(4).nIn(5).build(), format),
                lstm.apply(3).build());
        sequence("dense between", format, masked, lstm.apply(4).build(), dense(6).build(), new BatchNormalization(),
                simple.get().build());
        for (ConvolutionMode mode : List.of(ConvolutionMode.Same, ConvolutionMode.Truncate, ConvolutionMode.Causal)) {
            if (!masked || format == RNNFormat.NCW) {
                sequence("line " + mode, format, masked, new Convolution1DLayer.Builder(3).rnnDataFormat(format)
                        .stride(mode == ConvolutionMode.Same ? 2 : 1).convolutionMode(mode).nOut(4).build());
            }
        }
        INDArray words = Nd4j.createFromArray(
                new float[][] {{1, 4, 0, 2, 2, 3}, {0, 0, 1, 3, 4, 1}, {2, 3, 4, 0, 1, 1}});
        networks.add("words " + format + (masked ? " masked" : ""), () -> stack(null, words,
                new EmbeddingSequenceLayer.Builder().nIn(5).nOut(7).hasBias(true).outputDataFormat(format).build(),
                new LastTimeStep(lstm.apply(4).nIn(7).build())).masked(masked ? mask() : null));
    }

    private void lines(boolean masked) {
        for (PoolingType type : PoolingType.values()) {
            sequence("global " + type, RNNFormat.NCW, masked, new GlobalPoolingLayer.Builder(type).pnorm(3).build());
        }
        sequence("pooling", RNNFormat.NCW, masked,
                new Subsampling1DLayer.Builder(SubsamplingLayer.PoolingType.AVG, 3, 2).build(), new MaskLayer());
        if (!masked) {
            sequence("edges", RNNFormat.NCW, false, new ZeroPadding1DLayer(1, 2), new Cropping1D(2, 1),
                    new Upsampling1D.Builder(2).build());
            sequence("local", RNNFormat.NCW, false,
                    new LocallyConnected1D.Builder().kernelSize(3).stride(2).nOut(3).build());
            sequence("channels last", RNNFormat.NWC, false, new Subsampling1DLayer.Builder(
                    SubsamplingLayer.PoolingType.MAX, 2, 2).dataFormat(CNN2DFormat.NHWC).build());
        }
    }

    private static GraphBuilder inputs(String... names) {
        return Networks.options().graphBuilder().addInputs(names);
    }

    private void vertex(String label, GraphVertex vertex, long[]... shapes) {
        String[] names = List.of("a", "b", "c").subList(0, shapes.length).toArray(new String[0]);
        networks.add("graph " + label, () ->
                new Networks.Case(Networks.graph(inputs(names).addVertex("y", vertex, names), "y"),
                Program.mapped(List.of(shapes), NetworkCases::random).toArray(new INDArray[0])));
    }

    private void preprocessed(String label, InputPreProcessor preprocessor, long... shape) {
        vertex(label, new PreprocessorVertex(preprocessor), shape);
    }

    private void preprocessors() {
        preprocessed("permute", new PermutePreprocessor(2, 1), 2, 3, 4);
        preprocessed("new shape", new ReshapePreprocessor(new long[] {12}, new long[] {4, 3}, false), 2, 12);
        preprocessed("flatten", new KerasFlattenRnnPreprocessor(3, 4), 2, 3, 4);
        preprocessed("to volume", new FeedForwardToCnn3DPreProcessor(2, 3, 4, 5, false), 2, 120);
        for (RNNFormat format : RNNFormat.values()) {
            preprocessed("frames " + format, new ComposableInputPreProcessor(new RnnToCnnPreProcessor(2, 3, 2, format),
                    new CnnToRnnPreProcessor(2, 3, 2, RNNFormat.NCW)), 2, 12, 12);
            preprocessed("to frames " + format, new RnnToCnnPreProcessor(2, 3, 2, format), 2, 12, 12);
        }
    }

    private void vertices() {
        long[] flat = {4, 5}, series = {BATCH, 5, STEPS}, image = {2, 3, 4, 5};
        for (ElementWiseVertex.Op op : ElementWiseVertex.Op.values()) {
            vertex("elementwise " + op, new ElementWiseVertex(op),
                    op == ElementWiseVertex.Op.Subtract ? new long[][] {flat, flat}
                            : new long[][] {image, image, {2, 3, 1, 1}});
        }
        vertex("merge", new MergeVertex(), image, new long[] {2, 6, 4, 5});
        vertex("unit", new L2NormalizeVertex(), image);
        vertex("distance", new L2Vertex(), flat, flat);
        vertex("helper", new PoolHelperVertex(), image);
        vertex("reshape", new ReshapeVertex(-1, 2, 10), image);
        vertex("reshape by columns", new ReshapeVertex('f', new int[] {6, 20}, null), image);
        vertex("scale", new ScaleVertex(0.3), flat);
        vertex("shift", new ShiftVertex(-2), flat);
        vertex("stack", new StackVertex(), series, new long[] {BATCH, 5, 4});
        vertex("subset", new SubsetVertex(1, 3), series);
        vertex("unstack", new UnstackVertex(1, 2), flat);
        for (boolean masked : new boolean[] {false, true}) {
            networks.add("graph encoder and decoder" + (masked ? " masked" : ""), () ->
                    new Networks.Case(Networks.graph(inputs("a", "b")
                    .setInputTypes(InputType.recurrent(5), InputType.recurrent(2))
                    .addVertex("reversed", new ReverseTimeSeriesVertex("a"), "a")
                    .addLayer("encoder", new LSTM.Builder().nOut(4).build(), "reversed")
                    .addVertex("last", new LastTimeStepVertex("a"), "encoder")
                    .addVertex("repeated", new DuplicateToTimeSeriesVertex("b"), "last")
                    .addLayer("decoder", new SimpleRnn.Builder().nOut(3).build(), "repeated", "b")
                    .addLayer("pooled", new GlobalPoolingLayer(PoolingType.AVG), "decoder"), "pooled", "last",
                            "reversed"),
                    random(series), random(BATCH, 2, STEPS))
                    .masked(masked ? gaps() : null, masked ? mask() : null));
        }
        networks.add("graph residual", () -> new Networks.Case(Networks.graph(inputs("x")
                .setInputTypes(InputType.convolutional(9, 9, 3))
                .addLayer("z", new ConvolutionLayer.Builder(1, 1).nOut(8).build(), "x")
                .addLayer("b", new BatchNormalization(), "z")
                .addLayer("a", new ConvolutionLayer.Builder(1, 1).activation(Activation.IDENTITY).nOut(8).build(), "x")
                .addVertex("sum", new ElementWiseVertex(ElementWiseVertex.Op.Add), "b", "a")
                .addLayer("y", output(), "sum"), "y"), random(2, 3, 9, 9)));
    }

    private void normalisers() {
        for (DataNormalization normaliser : List.of(new NormalizerStandardize(), new NormalizerMinMaxScaler(-1, 2),
                new ImagePreProcessingScaler(-1, 1, 4))) {
            networks.add(normaliser.getType().name(), () -> {
                Networks.Case given =
                        stack(InputType.convolutional(4, 5, 3), random(9, 3, 4, 5).muli(9).addi(3), output());
                normaliser.fitLabel(normaliser instanceof AbstractDataSetNormalizer);
                normaliser.fit(new DataSet(given.inputs[0], random(9, 4).muli(5)));
                INDArray features = given.inputs[0].dup();
                normaliser.transform(features);
                given.expected = given.outputs(features);
                if (normaliser.isFitLabel()) {
                    normaliser.revertLabels(given.expected[0]);
                }
                given.normaliser = normaliser;
                return given;
            });
        }
        for (MultiDataNormalization normaliser
                : List.of(new MultiNormalizerStandardize(), new MultiNormalizerMinMaxScaler(),
                new MultiNormalizerHybrid().standardizeAllInputs().minMaxScaleInput(1, -1, 3).minMaxScaleOutput(0))) {
            networks.add("graph " + normaliser.getType(), () -> {
                Networks.Case given = new Networks.Case(Networks.graph(inputs("a", "b")
                        .setInputTypes(InputType.feedForward(3), InputType.feedForward(2))
                                .addLayer("y", output(), "a", "b"), "y"),
                        random(9, 3).muli(7), random(9, 2).addi(4));
                MultiDataSet data = new MultiDataSet(given.inputs, new INDArray[] {random(9, 4).muli(5)}).copy();
                if (normaliser instanceof AbstractMultiDataSetNormalizer) {
                    ((AbstractMultiDataSetNormalizer<?>) normaliser).fitLabel(true);
                }
                normaliser.fit(data);
                normaliser.transform(data);
                given.expected = given.outputs(data.getFeatures());
                normaliser.revertLabels(given.expected);
                given.normaliser = normaliser;
                return given;
            });
        }
    }
}
