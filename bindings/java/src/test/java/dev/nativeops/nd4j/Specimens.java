package dev.nativeops.nd4j;

import static org.nd4j.linalg.indexing.NDArrayIndex.all;
import static org.nd4j.linalg.indexing.NDArrayIndex.interval;
import static org.nd4j.linalg.indexing.NDArrayIndex.point;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.api.shape.Shape;
import org.nd4j.linalg.factory.Nd4j;

/** Arrays of each dtype in each form, with values that a careless conversion would change. */
final class Specimens {
    private static final double[] FLOATS = {
        1 / 3.0, -2.5, 1e-7, 60_000, Double.NaN, Double.NEGATIVE_INFINITY, -0.0, 1e-40, 1e300, 7, Math.PI};
    private static final double[] FINITE = {1 / 3.0, -2.5, 1e-7, 60_000, 0, 7, Math.PI};
    private static final String[] WORDS = {"cat", "", "crème", "a \"b\",\n", "𝄞", "dog", "z"};

    private Specimens() {}

    /** With {@code finite}, the floats are those that every text format can spell. */
    static Map<String, Supplier<INDArray>> of(DataType type, boolean finite) {
        double[] floats = finite ? FINITE : FLOATS;
        Map<String, Supplier<INDArray>> forms = new LinkedHashMap<>();
        forms.put("vector", () -> filled(type, floats, 'c', 11));
        forms.put("matrix", () -> filled(type, floats, 'c', 3, 4));
        forms.put("f-order", () -> filled(type, floats, 'f', 3, 4));
        forms.put("scalar", () -> filled(type, floats, 'c'));
        forms.put("transposed", () -> filled(type, floats, 'c', 3, 4).transpose());
        forms.put("permuted", () -> filled(type, floats, 'c', 2, 3, 2).permute(0, 2, 1));
        forms.put("first-rows", () -> filled(type, floats, 'c', 3, 4).get(interval(0, 2), all()));
        forms.put("column", () -> filled(type, floats, 'c', 3, 4).get(all(), point(1)));
        forms.put("element", () -> filled(type, floats, 'c', 3, 4).get(point(0), point(2)));
        forms.put("no-rows", () -> Nd4j.create(type, 0, 3));
        forms.put("empty", () -> Nd4j.empty(type));
        return forms;
    }

    private static INDArray filled(DataType type, double[] floats, char order, long... shape) {
        int length = (int) Shape.lengthOf(shape);
        if (type == DataType.UTF8) {
            List<String> words = new ArrayList<>();
            for (int index = 0; index < length; index++) {
                words.add(WORDS[(index + 2) % WORDS.length]);
            }
            return Nd4j.create(words, shape, order);
        }
        INDArray array = Nd4j.create(type, shape, order);
        for (int index = 0; index < length; index++) {
            if (type.isFPType()) {
                array.data().put(index, floats[index % floats.length]);
            } else {
                long bits = (index + 1) * 0x9E3779B97F4A7C15L;
                array.data().put(index, type == DataType.BOOL ? bits >>> 63 : bits >> 64 - 8 * type.width());
            }
        }
        return array;
    }

    /** The shape and the elements in row-major order, exactly. */
    static String content(INDArray array) {
        List<Object> elements = new ArrayList<>();
        for (long index = 0; index < array.length(); index++) {
            long place = array.rank() == 0 ? 0 : Shape.getOffset(array.shapeInfoJava(), Shape.ind2subC(array, index));
            if (array.isS()) {
                elements.add(array.getString(place));
            } else if (array.isR()) {
                elements.add(array.data().getDouble(place));
            } else {
                elements.add(array.data().getLong(place));
            }
        }
        return Arrays.toString(array.shape()) + " " + elements;
    }
}
