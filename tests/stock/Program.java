import java.io.FileOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.bytedeco.javacpp.BytePointer;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.factory.Nd4j;
import org.nd4j.shade.jackson.databind.ObjectMapper;

/**
 * A list of labelled calls that runs on whichever backend the class path holds. For each it appends two lines of JSON
 * to the file that the property {@code results} names: its label, and then its arrays or its exception. It starts at
 * call number {@code first}, so that the calls after one that killed the JVM can still run.
 */
final class Program {
    static final ObjectMapper JSON = new ObjectMapper();

    /** Gives an array, several, or a number. */
    interface Body {
        Object run(Samples samples) throws Exception;
    }

    private final List<Map.Entry<String, Body>> calls = new ArrayList<>();

    void add(String label, Body body) {
        calls.add(Map.entry(label, body));
    }

    void run() throws IOException {
        System.out.println(Nd4j.getBackend().getClass().getSimpleName());
        try (PrintStream out =
                new PrintStream(new FileOutputStream(System.getProperty("results"), true), true, "UTF-8")) {
            for (Map.Entry<String, Body> call : calls.subList(Integer.getInteger("first", 0), calls.size())) {
                out.println(JSON.writeValueAsString(call.getKey()));
                out.println(JSON.writeValueAsString(outcome(call.getKey(), call.getValue())));
            }
        }
    }

    private static Map<String, ?> outcome(String label, Body body) {
        try {
            Nd4j.getRandom().setSeed(12345);
            Object result = body.run(new Samples(label.hashCode()));
            INDArray[] arrays = result instanceof INDArray[] ? (INDArray[]) result
                    : new INDArray[] {result instanceof Number
                            ? Nd4j.scalar(((Number) result).doubleValue()) : (INDArray) result};
            return Map.of("arrays", mapped(List.of(arrays), Program::describe));
        } catch (Exception | Error failure) {
            StringBuilder causes = new StringBuilder();
            for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
                causes.append(cause).append('\n');
            }
            return Map.of("error", causes.toString());
        }
    }

    static <T, U> List<U> mapped(Iterable<T> values, Function<T, U> function) {
        List<U> results = new ArrayList<>();
        values.forEach(value -> results.add(function.apply(value)));
        return results;
    }

    /** Its memory as it lies, so that no op takes part in reporting. */
    private static Map<String, ?> describe(INDArray array) {
        long span = array.isEmpty() ? 0 : 1;
        for (int axis = 0; axis < array.rank() && span > 0; axis++) {
            span += (array.shape()[axis] - 1) * array.stride()[axis];
        }
        byte[] bytes = new byte[array.isS() ? 0 : (int) span * array.dataType().width()];
        if (bytes.length > 0) {
            new BytePointer(array.data().addressPointer()).get(bytes);
        }
        List<String> strings = new ArrayList<>();
        for (int index = 0; array.isS() && index < array.length(); index++) {
            strings.add(array.getString(index));
        }
        return Map.of("dtype", array.dataType().toInt(), "shape", array.shape(), "strides", array.stride(),
                "empty", array.isEmpty(), "memory", Base64.getEncoder().encodeToString(bytes), "strings", strings);
    }
}
