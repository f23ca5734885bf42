import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.deeplearning4j.nn.conf.NeuralNetConfiguration;
import org.deeplearning4j.nn.conf.inputs.InputType;
import org.deeplearning4j.nn.conf.layers.BatchNormalization;
import org.deeplearning4j.nn.conf.layers.ConvolutionLayer;
import org.deeplearning4j.nn.conf.layers.DenseLayer;
import org.deeplearning4j.nn.conf.layers.OutputLayer;
import org.deeplearning4j.nn.conf.layers.SubsamplingLayer;
import org.deeplearning4j.nn.multilayer.MultiLayerNetwork;
import org.deeplearning4j.parallelism.ParallelInference;
import org.deeplearning4j.parallelism.inference.InferenceMode;
import org.nd4j.linalg.activations.Activation;
import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.lossfunctions.LossFunctions.LossFunction;

/** Reports a network's answers to the same requests: from one thread, and in each way of serving several at once. */
final class Inference {
    private static final int THREADS = 6;
    private static final int REQUESTS = 20 * THREADS;

    private final MultiLayerNetwork net = new MultiLayerNetwork(new NeuralNetConfiguration.Builder().seed(1).list()
            .layer(new ConvolutionLayer.Builder(3, 3).nOut(16).activation(Activation.RELU).build())
            .layer(new BatchNormalization.Builder().build())
            .layer(new SubsamplingLayer.Builder().kernelSize(2, 2).stride(2, 2).build())
            .layer(new DenseLayer.Builder().nOut(32).activation(Activation.TANH).build())
            .layer(new OutputLayer.Builder(LossFunction.MCXENT).nOut(5).activation(Activation.SOFTMAX).build())
            .setInputType(InputType.convolutional(24, 24, 3)).build());
    private final List<INDArray> requests = new ArrayList<>();

    private Inference() {
        net.init();
        Samples samples = new Samples(1);
        for (int index = 0; index < REQUESTS; index++) {
            requests.add(samples.array(DataType.FLOAT, 1 + index % 5, 3, 24, 24).dup('c'));
        }
    }

    public static void main(String[] args) throws IOException {
        Inference inference = new Inference();
        Program program = new Program();
        program.add("alone",
                samples -> inference.requests.stream().map(inference.net::output).toArray(INDArray[]::new));
        program.add("copies", samples -> inference.together(() -> inference.net.clone()::output));
        for (InferenceMode mode : List.of(InferenceMode.SEQUENTIAL, InferenceMode.BATCHED, InferenceMode.INPLACE)) {
            program.add(mode.name(), samples -> inference.served(mode));
        }
        program.run();
    }

    private INDArray[] served(InferenceMode mode) throws Exception {
        ParallelInference server =
                new ParallelInference.Builder(net).inferenceMode(mode).workers(3).batchLimit(4).build();
        try {
            return together(() -> server::output);
        } finally {
            server.shutdown();
        }
    }

    /** Deals the requests out to threads that start together, each with a model from {@code models}. */
    private INDArray[] together(Supplier<UnaryOperator<INDArray>> models) throws Exception {
        INDArray[] answers = new INDArray[REQUESTS];
        CyclicBarrier start = new CyclicBarrier(THREADS);
        List<Callable<Void>> tasks = new ArrayList<>();
        for (int thread = 0; thread < THREADS; thread++) {
            int first = thread;
            UnaryOperator<INDArray> model = models.get();
            tasks.add(() -> {
                start.await();
                for (int index = first; index < REQUESTS; index += THREADS) {
                    answers[index] = model.apply(requests.get(index));
                }
                return null;
            });
        }
        ExecutorService pool = Executors.newFixedThreadPool(THREADS);
        try {
            for (Future<Void> task : pool.invokeAll(tasks, 2, TimeUnit.MINUTES)) {
                task.get();
            }
        } finally {
            pool.shutdownNow();
        }
        return answers;
    }
}
