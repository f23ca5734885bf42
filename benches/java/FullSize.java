package bench;

import org.deeplearning4j.nn.conf.ComputationGraphConfiguration.GraphBuilder;
import org.deeplearning4j.nn.conf.ConvolutionMode;
import org.deeplearning4j.nn.conf.graph.ElementWiseVertex;
import org.deeplearning4j.nn.conf.inputs.InputType;
import org.deeplearning4j.nn.conf.layers.*;
import org.deeplearning4j.nn.graph.ComputationGraph;
import org.nd4j.linalg.activations.Activation;
import org.nd4j.linalg.learning.config.Nesterovs;

/**
 * Networks of the sizes that are deployed; benches/networks.py has their twins. The third argument is "serve",
 * "compiled" or "fit".
 */
final class FullSize {
    private final GraphBuilder graph =
            Models.base(new Nesterovs(1e-6, 0.9)).convolutionMode(ConvolutionMode.Same).graphBuilder().addInputs("0");
    /** Each vertex is named by its number. */
    private int last;

    public static void main(String[] args) {
        Bench bench = new Bench(args);
        for (Subject subject : new Subject[] {
            Subject.of("ResNet-50", new FullSize().resnet(), 3, 224, 224),
            Subject.of("MobileNetV2", new FullSize().mobilenet(), 3, 224, 224),
            Subject.of("encoder", Graphs.transformer(128, 384, 384, 12, 6), 128, 384),
            Subject.of("LSTM", Models.lstm(96, 512), 96, 50),
        }) {
            Subject served = args[2].equals("compiled") ? subject.compiled() : subject;
            int batch = subject.name().equals("LSTM") ? 32 : 4;
            if (args[2].equals("fit")) {
                subject.train(bench, batch);
            } else {
                served.infer(bench, 1);
                served.infer(bench, batch);
            }
        }
        bench.run();
    }

    private void append(int input, Layer... layers) {
        for (Layer layer : layers) {
            graph.addLayer(Integer.toString(++last), layer, Integer.toString(input));
            input = last;
        }
    }

    private void normalised(int input, Layer convolution, Activation activation) {
        append(input, convolution, new BatchNormalization.Builder().build());
        if (activation != Activation.IDENTITY) {
            append(last, new ActivationLayer(activation));
        }
    }

    private static Layer convolution(int filters, int kernel, int stride) {
        return new ConvolutionLayer.Builder(kernel, kernel).stride(stride, stride).nOut(filters).hasBias(false).build();
    }

    private void add(int other) {
        graph.addVertex(Integer.toString(last + 1), new ElementWiseVertex(ElementWiseVertex.Op.Add),
                Integer.toString(last++), Integer.toString(other));
    }

    private ComputationGraph finish() {
        append(last, new GlobalPoolingLayer.Builder(PoolingType.AVG).build());
        graph.addLayer("output", Models.softmax(), Integer.toString(last));
        return Models.build(graph, InputType.convolutional(224, 224, 3));
    }

    private ComputationGraph resnet() {
        normalised(last, convolution(64, 7, 2), Activation.RELU);
        append(last, new SubsamplingLayer.Builder(PoolingType.MAX).kernelSize(3, 3).stride(2, 2).build());
        // Each row: the inner width, the blocks, and the first one's stride.
        for (int[] stage : new int[][] {{64, 3, 1}, {128, 4, 2}, {256, 6, 2}, {512, 3, 2}}) {
            for (int block = 0; block < stage[1]; block++) {
                int entry = last, stride = block == 0 ? stage[2] : 1;
                if (block == 0) {
                    normalised(entry, convolution(4 * stage[0], 1, stride), Activation.IDENTITY);
                }
                int shortcut = last;
                normalised(entry, convolution(stage[0], 1, 1), Activation.RELU);
                normalised(last, convolution(stage[0], 3, stride), Activation.RELU);
                normalised(last, convolution(4 * stage[0], 1, 1), Activation.IDENTITY);
                add(shortcut);
                append(last, new ActivationLayer(Activation.RELU));
            }
        }
        return finish();
    }

    private ComputationGraph mobilenet() {
        int width = 32;
        normalised(last, convolution(width, 3, 2), Activation.RELU6);
        // Each row: the outer width, the blocks, and the first one's stride.
        int[][] stages = {{16, 1, 1}, {24, 2, 2}, {32, 3, 2}, {64, 4, 2}, {96, 3, 1}, {160, 3, 2}, {320, 1, 1}};
        for (int[] stage : stages) {
            for (int block = 0; block < stage[1]; block++) {
                int entry = last, stride = block == 0 ? stage[2] : 1;
                if (stage != stages[0]) {
                    normalised(last, convolution(6 * width, 1, 1), Activation.RELU6);
                }
                normalised(last, new DepthwiseConvolution2D.Builder(3, 3).stride(stride, stride).hasBias(false).build(),
                        Activation.RELU6);
                normalised(last, convolution(stage[0], 1, 1), Activation.IDENTITY);
                width = stage[0];
                if (block > 0) {
                    add(entry);
                }
            }
        }
        normalised(last, convolution(1280, 1, 1), Activation.RELU6);
        return finish();
    }
}
