package example;

import java.io.File;
import java.io.IOException;
import java.util.List;
import org.deeplearning4j.nn.conf.ConvolutionMode;
import org.deeplearning4j.nn.conf.NeuralNetConfiguration;
import org.deeplearning4j.nn.conf.inputs.InputType;
import org.deeplearning4j.nn.conf.layers.ConvolutionLayer;
import org.deeplearning4j.nn.conf.layers.DenseLayer;
import org.deeplearning4j.nn.conf.layers.OutputLayer;
import org.deeplearning4j.nn.conf.layers.SubsamplingLayer;
import org.deeplearning4j.nn.multilayer.MultiLayerNetwork;
import org.nd4j.evaluation.classification.Evaluation;
import org.nd4j.linalg.activations.Activation;
import org.nd4j.linalg.dataset.DataSet;
import org.nd4j.linalg.dataset.SplitTestAndTrain;
import org.nd4j.linalg.factory.Nd4j;
import org.nd4j.linalg.learning.config.Adam;
import org.nd4j.linalg.lossfunctions.LossFunctions.LossFunction;

/** Trains a convolutional network on the digits, on whichever backend the class path holds, and saves it. */
public final class Digits {
    private static final int EPOCHS = 20;

    private Digits() {}

    public static void main(String[] args) throws IOException {
        SplitTestAndTrain digits = DigitImages.load(args[0]);
        List<DataSet> batches = digits.getTrain().batchBy(32);
        MultiLayerNetwork net = network();

        double seconds = 0, accuracy = 0;
        for (int epoch = 1; epoch <= EPOCHS; epoch++) {
            long start = System.nanoTime();
            batches.forEach(net::fit);
            seconds += (System.nanoTime() - start) / 1e9;

            Evaluation evaluation = new Evaluation();
            evaluation.eval(digits.getTest().getLabels(), net.output(digits.getTest().getFeatures()));
            accuracy = 100 * evaluation.accuracy();
            System.err.printf("  epoch %2d of %d: loss %.4f, accuracy %.1f%%%n", epoch, EPOCHS, net.score(), accuracy);
        }
        String backend = Nd4j.getBackend().getClass().getSimpleName();
        System.out.printf("%-16s trained in %5.1f s, accuracy %.1f%%%n", backend, seconds, accuracy);
        net.save(new File(args[1]), false);
    }

    private static MultiLayerNetwork network() {
        MultiLayerNetwork net = new MultiLayerNetwork(new NeuralNetConfiguration.Builder()
                .seed(1).updater(new Adam(0.002)).activation(Activation.RELU).convolutionMode(ConvolutionMode.Same)
                .list()
                .layer(new ConvolutionLayer.Builder(3, 3).nOut(16).build())
                .layer(new ConvolutionLayer.Builder(3, 3).nOut(32).build())
                .layer(new SubsamplingLayer.Builder().kernelSize(2, 2).stride(2, 2).build())
                .layer(new DenseLayer.Builder().nOut(64).build())
                .layer(new OutputLayer.Builder(LossFunction.MCXENT).nOut(10).activation(Activation.SOFTMAX).build())
                .setInputType(InputType.convolutionalFlat(8, 8, 1))
                .build());
        net.init();
        return net;
    }
}
