import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.deeplearning4j.nn.conf.CNN2DFormat;
import org.deeplearning4j.nn.conf.ConvolutionMode;
import org.deeplearning4j.nn.conf.NeuralNetConfiguration;
import org.deeplearning4j.nn.conf.WorkspaceMode;
import org.deeplearning4j.nn.conf.inputs.InputType;
import org.deeplearning4j.nn.conf.layers.BatchNormalization;
import org.deeplearning4j.nn.conf.layers.ConvolutionLayer;
import org.deeplearning4j.nn.conf.layers.Deconvolution2D;
import org.deeplearning4j.nn.conf.layers.DenseLayer;
import org.deeplearning4j.nn.conf.layers.DepthwiseConvolution2D;
import org.deeplearning4j.nn.conf.layers.Layer;
import org.deeplearning4j.nn.conf.layers.OutputLayer;
import org.deeplearning4j.nn.conf.layers.PoolingType;
import org.deeplearning4j.nn.conf.layers.SeparableConvolution2D;
import org.deeplearning4j.nn.conf.layers.SubsamplingLayer;
import org.deeplearning4j.nn.conf.layers.misc.FrozenLayer;
import org.deeplearning4j.nn.conf.layers.misc.FrozenLayerWithBackprop;
import org.deeplearning4j.nn.conf.weightnoise.DropConnect;
import org.deeplearning4j.nn.multilayer.MultiLayerNetwork;
import org.deeplearning4j.nn.workspace.LayerWorkspaceMgr;
import org.nd4j.linalg.activations.Activation;
import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.factory.Nd4j;
import org.nd4j.linalg.learning.config.Sgd;
import org.nd4j.linalg.lossfunctions.LossFunctions.LossFunction;

/** Trains networks around the layers for which DL4J has helpers, and reports their parameters and outputs. */
final class Layers {
    private final Program program = new Program();

    public static void main(String[] args) throws IOException {
        Layers layers = new Layers();
        for (CNN2DFormat format : CNN2DFormat.values()) {
            layers.convolutions(format);
            layers.normalisations(format);
            layers.passes(format);
        }
        layers.program.add("series", samples -> {
            MultiLayerNetwork net = bare(WorkspaceMode.ENABLED, InputType.recurrent(2, 3), norm().build());
            INDArray series = samples.array(DataType.FLOAT, 2, 2, 3).dup('c');
            return pass(net, series, true, samples);
        });
        layers.program.add("helpers", samples -> {
            MultiLayerNetwork net = network(DataType.FLOAT, CNN2DFormat.NCHW, norm().build(), average());
            return Nd4j.createFromArray(Stream.of(0, 1, 2).map(at -> net.getLayer(at).getHelper() != null)
                    .toArray(Boolean[]::new));
        });
        layers.program.run();
    }

    private static ConvolutionLayer.Builder convolution(int... kernel) {
        return new ConvolutionLayer.Builder(kernel).nOut(5);
    }

    private static BatchNormalization.Builder norm() {
        return new BatchNormalization.Builder();
    }

    private static Layer average() {
        return new SubsamplingLayer.Builder(PoolingType.AVG).kernelSize(3, 3).padding(1, 1)
                .avgPoolIncludePadInDivisor(true).build();
    }

    private void convolutions(CNN2DFormat format) {
        add("padded", format, convolution(3, 2).padding(2, 1).build());
        add("strided", format, convolution(3, 2).stride(2, 3).build());
        add("dilated", format, convolution(3, 2).dilation(2, 3).build());
        add("same", format, convolution(4, 3).stride(2, 1).convolutionMode(ConvolutionMode.Same).build());
        add("same, dilated", format, convolution(2, 3).dilation(3, 2).convolutionMode(ConvolutionMode.Same).build());
        add("no bias", format, convolution(1, 1).hasBias(false).build());
        add("frozen convolution", format, new FrozenLayerWithBackprop(convolution(3, 3).build()));
        add("transposed", format, new Deconvolution2D.Builder(2, 2).nOut(3).build());
        add("depthwise", format, new DepthwiseConvolution2D.Builder(2, 2).depthMultiplier(2).build());
        add("separable", format, new SeparableConvolution2D.Builder(2, 2).nOut(3).build());
        add("average", format, average());
        add("noisy weights", format, convolution(3, 3).weightNoise(new DropConnect(0.7)).build());
        for (Activation activation : List.of(Activation.RELU, Activation.SIGMOID, Activation.IDENTITY)) {
            add(activation.name(), format, convolution(3, 3).activation(activation).dropOut(0.8).build());
        }
    }

    private void normalisations(CNN2DFormat format) {
        add("norm", format, norm().build());
        add("norm, variances", format, norm().useLogStd(false).decay(0.5).eps(0.1).build());
        add("norm, locked", format, norm().lockGammaBeta(true).gamma(2).beta(0.5).build());
        add("norm, dense", format, new DenseLayer.Builder().nOut(7).build(), norm().build());
        add("norm, frozen", format, new FrozenLayer(norm().build()));
        add("norm, frozen with gradients", format, new FrozenLayerWithBackprop(norm().build()));
    }

    /** Gradients outside {@code fit}: after passes in either mode, with batches of other spreads and sizes between. */
    private void passes(CNN2DFormat format) {
        BatchNormalization rows = norm().dataFormat(format).nIn(3).nOut(3).build();
        passes("norm", format, norm().build(), true);
        passes("norm, variances", format, norm().useLogStd(false).eps(0.1).build(), true);
        passes("norm, rows", format, rows, false);
        passes("same", format, convolution(4, 3).stride(3, 2).convolutionMode(ConvolutionMode.Same).build(), true);
    }

    private void passes(String name, CNN2DFormat format, Layer layer, boolean images) {
        for (WorkspaceMode workspaces : List.of(WorkspaceMode.NONE, WorkspaceMode.ENABLED)) {
            for (String modes : List.of("test", "train test test", "test train")) {
                program.add(String.join(", ", name, format.name(), workspaces.name(), modes), unused -> {
                    // The same values with workspaces as without.
                    Samples samples = new Samples(name.hashCode());
                    Nd4j.setDefaultDataTypes(DataType.FLOAT, DataType.FLOAT);
                    MultiLayerNetwork net =
                            bare(workspaces, images ? InputType.convolutional(5, 6, 3, format) : null, layer);
                    net.params().addi(samples.array(DataType.FLOAT, net.params().shape(), 0, 1, true).mul(0.2));
                    List<INDArray> results = new ArrayList<>();
                    for (String mode : modes.split(" ")) {
                        long side = 5 + results.size() / 3;
                        long[] shape = !images ? new long[] {side, 3}
                                : format == CNN2DFormat.NCHW ? new long[] {4, 3, side, 6} : new long[] {4, side, 6, 3};
                        INDArray x = samples.array(DataType.FLOAT, shape).dup('c').muli(mode.equals("train") ? 50 : 1);
                        results.addAll(List.of(pass(net, x, mode.equals("train"), samples)));
                    }
                    return results.toArray(new INDArray[0]);
                });
            }
        }
    }

    /** The output, and the gradients for the input and the parameters. */
    private static INDArray[] pass(MultiLayerNetwork net, INDArray x, boolean training, Samples samples) {
        net.setInput(x);
        INDArray y = net.feedForward(training, false).get(1).dup('c');
        INDArray dy = samples.array(DataType.FLOAT, y.shape()).dup('c');
        INDArray dx = net.backpropGradient(dy, LayerWorkspaceMgr.noWorkspaces()).getSecond();
        return new INDArray[] {y, dx.dup('c'), net.getFlattenedGradients().dup('c')};
    }

    private static MultiLayerNetwork bare(WorkspaceMode workspaces, InputType input, Layer layer) {
        MultiLayerNetwork net = new MultiLayerNetwork(new NeuralNetConfiguration.Builder().seed(1)
                .trainingWorkspaceMode(workspaces).inferenceWorkspaceMode(workspaces).list().layer(layer.clone())
                .setInputType(input).build());
        net.init();
        return net;
    }

    private static MultiLayerNetwork network(DataType type, CNN2DFormat format, Layer... middle) {
        NeuralNetConfiguration.ListBuilder list = new NeuralNetConfiguration.Builder().seed(1).dataType(type)
                .updater(new Sgd(0.05)).activation(Activation.TANH).list().layer(convolution(2, 2).build());
        Stream.of(middle).map(Layer::clone).forEach(list::layer);
        list.layer(new OutputLayer.Builder(LossFunction.MSE).nOut(2).activation(Activation.TANH).build());
        MultiLayerNetwork net =
                new MultiLayerNetwork(list.setInputType(InputType.convolutional(9, 10, 3, format)).build());
        net.init();
        return net;
    }

    private void add(String name, CNN2DFormat format, Layer... middle) {
        // ND4J's default dtype and the network's.
        DataType[][] pairs = {{DataType.FLOAT, DataType.FLOAT}, {DataType.DOUBLE, DataType.FLOAT},
            {DataType.FLOAT, DataType.DOUBLE}};
        for (DataType[] types : pairs) {
            program.add(String.join(" ", name, format.name(), types[0].name(), types[1].name()), samples -> {
                Nd4j.setDefaultDataTypes(types[0], types[0]);
                MultiLayerNetwork net = network(types[1], format, middle);
                long[] shape = format == CNN2DFormat.NCHW ? new long[] {4, 3, 9, 10} : new long[] {4, 9, 10, 3};
                INDArray images = samples.array(types[1], shape, 0, 1, true).dup('c');
                INDArray labels = samples.array(types[1], new long[] {4, 2}, 0, 1, true).dup('c');
                net.fit(images, labels);
                INDArray between = net.output(images);
                net.fit(images, labels);
                return new INDArray[] {between, net.params(), net.output(images)};
            });
        }
    }
}
