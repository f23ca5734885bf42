import java.util.SplittableRandom;
import org.deeplearning4j.nn.conf.NeuralNetConfiguration;
import org.deeplearning4j.nn.conf.layers.DenseLayer;
import org.deeplearning4j.nn.conf.layers.OutputLayer;
import org.deeplearning4j.nn.multilayer.MultiLayerNetwork;
import org.nd4j.linalg.activations.Activation;
import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.factory.Nd4j;

/** Calls a small network {@code args[0]} times, on batches of many sizes. The first wrong answer ends the process. */
final class Inferences {
    private static final int INPUTS = 8, HIDDEN = 16, CLASSES = 4;
    /** Batch sizes are spread evenly over the powers of 2 below this one. */
    private static final int BATCH_BITS = 8;

    private Inferences() {}

    public static void main(String[] args) {
        System.out.println(Nd4j.getBackend().buildInfo());
        MultiLayerNetwork network = new MultiLayerNetwork(new NeuralNetConfiguration.Builder().list()
                .layer(new DenseLayer.Builder().nIn(INPUTS).nOut(HIDDEN).activation(Activation.RELU).build())
                .layer(new OutputLayer.Builder().nIn(HIDDEN).nOut(CLASSES).activation(Activation.SOFTMAX).build())
                .build());
        network.init();
        SplittableRandom random = new SplittableRandom(1);
        Matrix w0 = draw(network, "0_W", INPUTS, HIDDEN, random), b0 = draw(network, "0_b", 1, HIDDEN, random);
        Matrix w1 = draw(network, "1_W", HIDDEN, CLASSES, random), b1 = draw(network, "1_b", 1, CLASSES, random);

        long calls = 0, examples = 0;
        for (long count = Long.parseLong(args[0]); calls < count; calls++) {
            Matrix batch = Matrix.random((int) Math.pow(2, random.nextDouble(BATCH_BITS)), INPUTS, random);
            Matrix hidden = batch.times(w0).plusRow(b0).map(value -> Math.max(value, 0));
            softmax(hidden.times(w1).plusRow(b1)).check(network.output(batch.toArray(DataType.FLOAT)), 1e-5);
            examples += batch.rows;
        }
        System.out.printf("%d inferences, %d examples%n", calls, examples);
    }

    /** Gives a parameter random values, small enough that the softmax does not saturate. */
    private static Matrix draw(MultiLayerNetwork network, String name, int rows, int columns, SplittableRandom random) {
        Matrix values = Matrix.random(rows, columns, random).map(value -> value / 32);
        network.getParam(name).assign(values.toArray(DataType.FLOAT));
        return values;
    }

    private static Matrix softmax(Matrix logits) {
        Matrix powers = logits.map(Math::exp), sums = powers.reduceRows(Double::sum);
        return new Matrix(logits.rows, logits.columns, (row, column) -> powers.at(row, column) / sums.at(row, 0));
    }
}
