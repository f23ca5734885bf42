package bench;

import org.deeplearning4j.nn.conf.ComputationGraphConfiguration.GraphBuilder;
import org.deeplearning4j.nn.conf.ConvolutionMode;
import org.deeplearning4j.nn.conf.NeuralNetConfiguration;
import org.deeplearning4j.nn.conf.graph.ElementWiseVertex;
import org.deeplearning4j.nn.conf.inputs.InputType;
import org.deeplearning4j.nn.conf.layers.*;
import org.deeplearning4j.nn.conf.layers.recurrent.LastTimeStep;
import org.deeplearning4j.nn.graph.ComputationGraph;
import org.deeplearning4j.nn.multilayer.MultiLayerNetwork;
import org.deeplearning4j.nn.weights.WeightInit;
import org.nd4j.linalg.activations.Activation;
import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.learning.config.*;
import org.nd4j.linalg.lossfunctions.LossFunctions.LossFunction;

/** DL4J classifiers with ten classes. */
final class Models {
    static NeuralNetConfiguration.Builder base(IUpdater updater) {
        return new NeuralNetConfiguration.Builder().seed(7).updater(updater)
                .weightInit(WeightInit.XAVIER).activation(Activation.IDENTITY);
    }

    static OutputLayer softmax() {
        return new OutputLayer.Builder(LossFunction.MCXENT).nOut(10).activation(Activation.SOFTMAX).build();
    }

    static MultiLayerNetwork build(NeuralNetConfiguration.ListBuilder layers, InputType input) {
        MultiLayerNetwork net = new MultiLayerNetwork(layers.setInputType(input).build());
        net.init();
        return net;
    }

    static ComputationGraph build(GraphBuilder graph, InputType input) {
        ComputationGraph net = new ComputationGraph(graph.setInputTypes(input).setOutputs("output").build());
        net.init();
        return net;
    }

    static MultiLayerNetwork mlp(int inputs, int width, IUpdater updater, DataType type) {
        return build(base(updater).dataType(type).l2(1e-4).list()
                .layer(new DenseLayer.Builder().nOut(width).activation(Activation.RELU).build())
                .layer(new DenseLayer.Builder().nOut(width / 2).activation(Activation.TANH).build())
                .layer(softmax()), InputType.feedForward(inputs));
    }

    static MultiLayerNetwork lenet(int side, int kernel, int channels, int width) {
        return build(base(new Nesterovs(0.01, 0.9)).convolutionMode(ConvolutionMode.Same).list()
                .layer(new ConvolutionLayer.Builder(kernel, kernel).nOut(channels).hasBias(false).build())
                .layer(new BatchNormalization.Builder().build())
                .layer(new ActivationLayer(Activation.RELU))
                .layer(new SubsamplingLayer.Builder(PoolingType.MAX).kernelSize(2, 2).stride(2, 2).build())
                .layer(new ConvolutionLayer.Builder(kernel, kernel).nOut(2 * channels)
                        .activation(Activation.RELU).build())
                .layer(new SubsamplingLayer.Builder(PoolingType.AVG).kernelSize(2, 2).stride(2, 2).build())
                .layer(new DenseLayer.Builder().nOut(width).activation(Activation.RELU).dropOut(0.8).build())
                .layer(softmax()), InputType.convolutional(side, side, 1));
    }

    static MultiLayerNetwork lstm(int inputs, int width) {
        return build(base(new Adam(0.005)).list()
                .layer(new LSTM.Builder().nOut(width).activation(Activation.TANH).build())
                .layer(new LastTimeStep(new LSTM.Builder().nOut(width).activation(Activation.TANH).build()))
                .layer(softmax()), InputType.recurrent(inputs));
    }

    /** A stem and two residual blocks, the second at half the resolution and twice the width. */
    static ComputationGraph resnet(int side, int depth, int channels) {
        GraphBuilder graph = base(new Nesterovs(0.02, 0.9)).convolutionMode(ConvolutionMode.Same)
                .graphBuilder().addInputs("input");
        String last = "input";
        for (int stage = 1; stage <= 2; stage++) {
            int width = stage * channels;
            String entry = relu(graph, normalised(graph, "entry" + stage, last, width, stage));
            String inner = relu(graph, normalised(graph, "inner" + stage, entry, width, 1));
            String outer = normalised(graph, "outer" + stage, inner, width, 1);
            graph.addVertex("sum" + stage, new ElementWiseVertex(ElementWiseVertex.Op.Add), entry, outer);
            last = relu(graph, "sum" + stage);
        }
        graph.addLayer("pool", new GlobalPoolingLayer.Builder(PoolingType.AVG).build(), last)
                .addLayer("output", softmax(), "pool");
        return build(graph, InputType.convolutional(side, side, depth));
    }

    private static String normalised(GraphBuilder graph, String name, String input, int width, int stride) {
        graph.addLayer(name, new ConvolutionLayer.Builder(3, 3).stride(stride, stride).nOut(width)
                        .hasBias(false).build(), input)
                .addLayer(name + "-norm", new BatchNormalization.Builder().build(), name);
        return name + "-norm";
    }

    private static String relu(GraphBuilder graph, String input) {
        graph.addLayer(input + "-relu", new ActivationLayer(Activation.RELU), input);
        return input + "-relu";
    }
}
