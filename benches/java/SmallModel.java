package bench;

import ai.onnxruntime.OnnxTensor;
import ai.onnxruntime.OrtEnvironment;
import ai.onnxruntime.OrtException;
import ai.onnxruntime.OrtSession;
import java.nio.FloatBuffer;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.function.UnaryOperator;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.factory.Nd4j;

/** One example through an ONNX file, from a float[] to a float[]. The last arguments are the file and its width. */
final class SmallModel {
    public static void main(String[] args) throws OrtException {
        float[] x = new float[Integer.parseInt(args[3])];
        Arrays.fill(x, 0.5f);
        long[] shape = {1, x.length};
        UnaryOperator<INDArray> model = Compiled.of(Path.of(args[2]));
        Bench bench = new Bench(args);
        add(bench, "ours", () -> model.apply(Nd4j.create(x, shape, 'c')).data().asFloat());
        OrtEnvironment environment = OrtEnvironment.getEnvironment();
        for (int threads : new int[] {1, Runtime.getRuntime().availableProcessors()}) {
            OrtSession.SessionOptions options = new OrtSession.SessionOptions();
            options.setIntraOpNumThreads(threads);
            OrtSession session = environment.createSession(args[2], options);
            add(bench, "theirs on " + threads, () -> {
                try (OnnxTensor input = OnnxTensor.createTensor(environment, FloatBuffer.wrap(x), shape);
                        OrtSession.Result result = session.run(Map.of("x", input))) {
                    return ((OnnxTensor) result.get(0)).getFloatBuffer().array();
                }
            });
        }
        bench.run();
    }

    private static void add(Bench bench, String label, Callable<float[]> run) {
        Runnable body = () -> {
            try {
                run.call();
            } catch (Exception failure) {
                throw new IllegalStateException(failure);
            }
        };
        bench.add(label, Tolerance.PASS, body, () -> Nd4j.createFromArray(run.call()));
    }
}
