import java.util.function.IntFunction;
import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.factory.Nd4j;

/** Work that is large enough for several threads, behind an interface that every class loader knows. */
public final class Products implements IntFunction<String> {
    private static final int SIDE = 512;

    public Products() {}

    /** The backend's class loader and name, and the sum of the square of a matrix that is full of {@code value}. */
    @Override
    public String apply(int value) {
        INDArray x = Nd4j.zeros(DataType.DOUBLE, SIDE, SIDE).addi(value);
        Class<?> backend = Nd4j.getBackend().getClass();
        return backend.getClassLoader().getName() + " " + backend.getSimpleName() + " "
                + x.mmul(x).sumNumber().longValue();
    }
}
