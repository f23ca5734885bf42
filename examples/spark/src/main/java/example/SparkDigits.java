package example;

import java.io.File;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import org.apache.spark.SparkConf;
import org.apache.spark.SparkEnv;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;
import org.deeplearning4j.nn.conf.MultiLayerConfiguration;
import org.deeplearning4j.nn.conf.NeuralNetConfiguration;
import org.deeplearning4j.nn.conf.layers.DenseLayer;
import org.deeplearning4j.nn.conf.layers.OutputLayer;
import org.deeplearning4j.spark.api.RDDTrainingApproach;
import org.deeplearning4j.spark.impl.multilayer.SparkDl4jMultiLayer;
import org.deeplearning4j.spark.impl.paramavg.ParameterAveragingTrainingMaster;
import org.nd4j.evaluation.classification.Evaluation;
import org.nd4j.linalg.activations.Activation;
import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.dataset.DataSet;
import org.nd4j.linalg.dataset.SplitTestAndTrain;
import org.nd4j.linalg.factory.Nd4j;
import org.nd4j.linalg.learning.config.Adam;
import org.nd4j.linalg.lossfunctions.LossFunctions.LossFunction;

/**
 * Trains on the digits by parameter averaging. It fails unless two executors ran on nativeops and the network learnt.
 */
public final class SparkDigits {
    private static final int BATCH = 24;
    private static final int EPOCHS = 8;

    private SparkDigits() {}

    public static void main(String[] args) throws Exception {
        Map<String, INDArray> file = Nd4j.createFromNpzFile(new File(args[0]));
        INDArray pixels = file.get("images").castTo(DataType.FLOAT).reshape(-1, 64).divi(16);
        DataSet all = new DataSet(pixels, Nd4j.eye(10).getRows(file.get("labels").toIntVector()));
        all.shuffle(1);
        SplitTestAndTrain digits = all.splitTestAndTrain(1440);

        try (JavaSparkContext spark = new JavaSparkContext(new SparkConf().setAppName("digits"))) {
            spark.setLogLevel("WARN");
            JavaRDD<DataSet> batches = spark.parallelize(digits.getTrain().batchBy(BATCH));
            SparkDl4jMultiLayer net = new SparkDl4jMultiLayer(spark, network(),
                    new ParameterAveragingTrainingMaster.Builder(BATCH)
                            .batchSizePerWorker(BATCH)
                            .averagingFrequency(10)
                            .rddTrainingApproach(RDDTrainingApproach.Direct)
                            .build());

            double accuracy = 0;
            for (int epoch = 1; epoch <= EPOCHS; epoch++) {
                Evaluation evaluation = new Evaluation();
                evaluation.eval(digits.getTest().getLabels(), net.fit(batches).output(digits.getTest().getFeatures()));
                accuracy = evaluation.accuracy();
                System.out.printf("epoch %d of %d: accuracy %.1f%%%n", epoch, EPOCHS, 100 * accuracy);
            }

            List<String> executors = spark.parallelize(Collections.nCopies(64, 0), 64)
                    .map(task -> "executor " + SparkEnv.get().executorId() + ": " + Nd4j.getBackend().buildInfo())
                    .distinct()
                    .collect();
            new TreeSet<>(executors).forEach(System.out::println);
            if (executors.size() != 2 || !executors.stream().allMatch(line -> line.contains(": nativeops "))) {
                throw new IllegalStateException("Expected two executors on nativeops");
            } else if (accuracy < 0.85) {
                throw new IllegalStateException("The accuracy is only " + accuracy);
            }
        }
    }

    private static MultiLayerConfiguration network() {
        return new NeuralNetConfiguration.Builder().seed(1).updater(new Adam(0.005)).list()
                .layer(new DenseLayer.Builder().nIn(64).nOut(128).activation(Activation.RELU).build())
                .layer(new OutputLayer.Builder(LossFunction.MCXENT).nIn(128).nOut(10).activation(Activation.SOFTMAX)
                        .build())
                .build();
    }
}
