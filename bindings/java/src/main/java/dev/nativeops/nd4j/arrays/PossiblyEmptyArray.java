package dev.nativeops.nd4j.arrays;

import dev.nativeops.nd4j.shapes.Tads;
import java.util.Set;
import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.api.ndarray.INDArray;

/** The methods of an array that stock refuses when it is empty. Here only those that need an element do. */
@SuppressWarnings("overrides") // The base class has arrays where the interface has varargs.
abstract class PossiblyEmptyArray extends ConditionalArray {
    private static final long serialVersionUID = 1;
    private static final Set<String> NEED_ELEMENTS =
            Set.of("median", "medianNumber", "percentile", "percentileNumber", "getPercentile");
    /** These would return the scalar that stock makes for the result. */
    private static final Set<String> NEED_SHAPE = Set.of("remainder", "fmod");

    /** Whether this is {@code Nd4j.empty()}, which has no shape, so that stock makes scalars for its results. */
    final boolean isNothing() {
        return rank() == 0 && isEmpty();
    }

    @Override
    protected void validateNumericalArray(String method, boolean allowsEmpty) {
        boolean refused = isEmpty() && (NEED_ELEMENTS.contains(method) || isNothing() && NEED_SHAPE.contains(method));
        super.validateNumericalArray(method, !refused);
    }

    /** An extreme of no elements is an error, but an array of no extremes is not. */
    final void requireElements(String method, int[] axes) {
        if (isEmpty()) {
            long spanned = Tads.axes(rank(), axes);
            boolean none = isNothing();
            for (int axis = 0; axis < rank(); axis++) {
                none |= (spanned >> axis & 1) != 0 && shape()[axis] == 0;
            }
            super.validateNumericalArray(method, !none);
        }
    }

    @Override
    public INDArray amax(int... axes) {
        requireElements("amax", axes);
        return super.amax(axes);
    }

    @Override
    public INDArray amin(int... axes) {
        requireElements("amin", axes);
        return super.amin(axes);
    }

    private INDArray noBooleans() {
        return castTo(DataType.BOOL);
    }

    @Override public INDArray isNaN() { return isEmpty() ? noBooleans() : super.isNaN(); }
    @Override public INDArray isInfinite() { return isEmpty() ? noBooleans() : super.isInfinite(); }
    @Override public INDArray neq(Number value) { return isEmpty() ? noBooleans() : super.neq(value); }

    @Override
    public INDArray neq(INDArray other) {
        return isEmpty() && equalShapes(other) ? noBooleans() : super.neq(other);
    }

    private boolean isEmptyAlong(int axis, INDArray vector) {
        return isEmpty() && rank() == 2 && vector.length() == shape()[axis];
    }

    @Override
    protected INDArray doRowWise(INDArray row, char op) {
        return isEmptyAlong(1, row) ? this : super.doRowWise(row, op);
    }

    @Override
    protected INDArray doColumnWise(INDArray column, char op) {
        return isEmptyAlong(0, column) ? this : super.doColumnWise(column, op);
    }
}
