package bench;

import java.lang.reflect.Method;
import java.nio.file.Path;
import java.util.function.UnaryOperator;
import org.nd4j.linalg.api.ndarray.INDArray;

/** Reaches CompiledModel by reflection, since these programs are built against stock. */
final class Compiled {
    /** The source is a network, or the path of a file. */
    static UnaryOperator<INDArray> of(Object source) {
        try {
            Class<?> type = Class.forName("dev.nativeops.CompiledModel");
            Method run = type.getMethod("run", INDArray.class);
            Method make = source instanceof Path ? type.getMethod("load", Path.class)
                    : type.getMethod("of", source.getClass());
            Object model = make.invoke(null, source);
            return input -> {
                try {
                    return (INDArray) run.invoke(model, input);
                } catch (ReflectiveOperationException failure) {
                    throw new IllegalStateException(failure);
                }
            };
        } catch (ReflectiveOperationException failure) {
            throw new IllegalStateException(failure);
        }
    }
}
