package dev.nativeops.nd4j;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import org.junit.jupiter.api.function.Executable;
import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.api.shape.Shape;
import org.nd4j.linalg.factory.Nd4j;

/** Arrays and assertions that rest on no op. */
final class Checks {
    private Checks() {}

    static INDArray array(DataType type, long[] shape, double... values) {
        INDArray array = Nd4j.create(type, shape, 'c');
        array.data().setData(values);
        return array;
    }

    static INDArray vector(DataType type, double... values) {
        return array(type, new long[] {values.length}, values);
    }

    static INDArray matrix(DataType type, int rows, double... values) {
        return array(type, new long[] {rows, values.length / rows}, values);
    }

    /** 0, 1, 2 and so on, in row-major order. */
    static INDArray counting(DataType type, long... shape) {
        INDArray array = Nd4j.create(type, shape, 'c');
        for (int index = 0; index < array.length(); index++) {
            array.data().put(index, index);
        }
        return array;
    }

    static double[] values(INDArray array) {
        double[] values = new double[(int) array.length()];
        for (int index = 0; index < values.length; index++) {
            values[index] = array.rank() == 0 ? array.getDouble(0) : array.getDouble(Shape.ind2subC(array, index));
        }
        return values;
    }

    static void assertHolds(INDArray array, double... expected) {
        boolean half = array.dataType() == DataType.FLOAT16 || array.dataType() == DataType.BFLOAT16;
        assertArrayEquals(expected, values(array), half ? 2e-2 : 1e-5);
    }

    static void assertRefused(String words, Executable call) {
        String message = assertThrows(RuntimeException.class, call).getMessage();
        assertTrue(message.contains(words), message);
    }
}
