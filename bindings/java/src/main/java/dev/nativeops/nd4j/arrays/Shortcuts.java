package dev.nativeops.nd4j.arrays;

import dev.nativeops.nd4j.execution.Kind;
import dev.nativeops.nd4j.execution.NamedOps;
import dev.nativeops.nd4j.execution.PackedCall;
import dev.nativeops.nd4j.execution.Profiling;
import dev.nativeops.nd4j.shapes.Tads;
import java.util.Arrays;
import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.api.shape.Shape;
import org.nd4j.linalg.factory.Nd4j;

/**
 * The commonest methods of an array, without the op objects that ND4J builds for them, which cost more than a small op.
 * Each returns its result, or null if the call is unusual in any way or a profiler is watching; then ND4J's own method
 * runs, with all of its checks.
 */
public final class Shortcuts {
    /** An arithmetic op: ND4J's letter for it, the in-place method, and its name and numbers in each family. */
    enum Arithmetic {
        ADD('a', "addi", "add", 0, 0, 0),
        SUBTRACT('s', "subi", "subtract", 6, 1, 1),
        MULTIPLY('m', "muli", "multiply", 3, 2, 2),
        DIVIDE('d', "divi", "divide", 2, 3, 3),
        REVERSE_DIVIDE('t', "rdivi", "reversedivide", 11, 4, 4),
        REVERSE_SUBTRACT('h', "rsubi", "reversesubtract", 5, 5, 5),
        SET('p', "assign", "assign", 1, 14, 6);

        private static final Arithmetic[] ALL = values();

        final char letter;
        final String method;
        final String named;
        final int pairwise, scalar, broadcast;

        Arithmetic(char letter, String method, String named, int pairwise, int scalar, int broadcast) {
            this.letter = letter;
            this.method = method;
            this.named = named;
            this.pairwise = pairwise;
            this.scalar = scalar;
            this.broadcast = broadcast;
        }

        static Arithmetic of(char letter) {
            for (Arithmetic op : ALL) {
                if (op.letter == letter) {
                    return op;
                }
            }
            throw new UnsupportedOperationException("Unknown operation: " + letter);
        }
    }

    /** A reduction of floats: its family and number. */
    enum Reduction {
        SUM(Kind.REDUCE_SAME, 0),
        MAX(Kind.REDUCE_SAME, 1),
        MIN(Kind.REDUCE_SAME, 2),
        MEAN(Kind.REDUCE_FLOAT, 0),
        NORM1(Kind.REDUCE_FLOAT, 2),
        NORM2(Kind.REDUCE_FLOAT, 3);

        final Kind family;
        final int number;

        Reduction(Kind family, int number) {
            this.family = family;
            this.number = number;
        }
    }

    private Shortcuts() {}

    /** Whether {@code array} is open and in scope, has elements and holds numbers or booleans. */
    public static boolean isOrdinary(INDArray array) {
        return array instanceof NativeArray && ((NativeArray) array).isOrdinary();
    }

    private static boolean canStart(INDArray x) {
        return isOrdinary(x) && x.dataType() != DataType.BOOL && !Profiling.isOn();
    }

    private static boolean joins(INDArray x, INDArray other) {
        return isOrdinary(other) && other.dataType() == x.dataType();
    }

    static INDArray arithmetic(Arithmetic op, INDArray x, INDArray y, INDArray z) {
        if (!canStart(x) || !joins(x, y) || !joins(x, z)) {
            return null;
        } else if (Arrays.equals(x.shape(), y.shape()) && Arrays.equals(x.shape(), z.shape())) {
            new PackedCall(Kind.PAIRWISE, op.pairwise).input(x).input(y).output(z).run();
        } else {
            Shape.assertBroadcastable(op.method, x, y, z);
            NamedOps.call(op.named).input(x).input(y).output(z).run();
        }
        return z;
    }

    static INDArray scalar(Arithmetic op, INDArray x, Number y, INDArray z) {
        if (!canStart(x) || !joins(x, z) || !PackedCall.takesScalar(x.dataType())) {
            return null;
        }
        new PackedCall(Kind.SCALAR, op.scalar).input(x).scalar(x.dataType(), y).output(z).run();
        return z;
    }

    static INDArray assign(INDArray target, INDArray source) {
        return isOrdinary(target) && isOrdinary(source) && !Profiling.isOn() ? copy(source, target) : null;
    }

    private static INDArray copy(INDArray source, INDArray target) {
        new PackedCall(Kind.TRANSFORM_ANY, 0).input(source).output(target).run();
        return target;
    }

    /** A row-major copy that no profiler sees. */
    public static INDArray plainCopy(INDArray array) {
        return array.isEmpty()
                ? array : copy(array, NativeArray.allocate(array.dataType(), array.shape(), 'c', false, null));
    }

    /**
     * Combines each row ({@code axis} 1) or column (0) of a matrix with {@code vector}, in a new array if z is null.
     */
    static INDArray alongAxis(Arithmetic op, INDArray x, INDArray vector, int axis, INDArray z) {
        if (!canStart(x) || !joins(x, vector) || x.rank() != 2 || vector.length() != x.shape()[axis]
                || !(axis == 1 ? vector.isRowVector() : vector.isColumnVector())) {
            return null;
        }
        INDArray result = z == null ? Nd4j.createUninitialized(x.dataType(), x.shape()) : z;
        new PackedCall(Kind.BROADCAST, op.broadcast).input(x).input(vector).output(result).ints(axis).run();
        return result;
    }

    /** An array for the result of reducing {@code axes}, or null if one of them does not exist. */
    private static INDArray reduced(INDArray x, DataType type, boolean keepAxes, int[] axes) {
        long spanned = axes == null || x.rank() == 0 ? -1 : Tads.axes(x.rank(), axes);
        if (spanned < 0 || (axes.length > 1 && axes[0] == Integer.MAX_VALUE)) {
            return null;
        }
        long[] shape = new long[keepAxes ? x.rank() : x.rank() - Long.bitCount(spanned)];
        for (int axis = 0, next = 0; axis < x.rank(); axis++) {
            boolean kept = (spanned >> axis & 1) == 0;
            if (kept || keepAxes) {
                shape[next++] = kept ? x.shape()[axis] : 1;
            }
        }
        return Nd4j.createUninitialized(type, shape);
    }

    static INDArray reduce(Reduction op, INDArray x, boolean keepAxes, int[] axes) {
        INDArray z = canStart(x) && x.isR() ? reduced(x, x.dataType(), keepAxes, axes) : null;
        if (z != null) {
            new PackedCall(op.family, op.number).input(x).output(z).ints(axes).run();
        }
        return z;
    }

    static INDArray argMax(INDArray x, int[] axes) {
        INDArray z = canStart(x) ? reduced(x, DataType.INT64, false, axes) : null;
        if (z != null) {
            NamedOps.call("argmax").input(x).output(z).ints(axes).run();
        }
        return z;
    }

    /** Running sums, in a new array if z is null. A vector is summed along itself, whatever the axis. */
    static INDArray cumulativeSum(INDArray x, int axis, INDArray z) {
        if (!canStart(x) || x.isScalar() || !x.isVector() && (axis < -x.rank() || axis >= x.rank())) {
            return null;
        }
        INDArray result = z == null ? Nd4j.createUninitialized(x.dataType(), x.shape()) : z;
        int along = !x.isVector() ? axis : x.isColumnVector() ? 0 : -1;
        NamedOps.call("cumsum").input(x).output(result).ints(0, 0, Math.floorMod(along, x.rank())).run();
        return result;
    }

    /** The product of two matrices, straight into a z of any layout. */
    static INDArray product(INDArray a, INDArray b, INDArray z) {
        boolean matrices = canStart(a) && joins(a, b) && joins(a, z) && a.rank() == 2 && b.rank() == 2 && z.rank() == 2;
        if (!matrices || a.columns() != b.rows() || z.rows() != a.rows() || z.columns() != b.columns()) {
            return null;
        }
        NamedOps.call("matmul").input(a).input(b).output(z).run();
        return z;
    }
}
