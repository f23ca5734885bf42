package dev.nativeops.nd4j.blas;

import dev.nativeops.Internal;
import dev.nativeops.nd4j.arrays.NativeArray;
import dev.nativeops.nd4j.execution.Kind;
import dev.nativeops.nd4j.execution.PackedCall;
import dev.nativeops.nd4j.execution.Profiling;
import dev.nativeops.nd4j.shapes.ShapeInfo;
import java.util.Arrays;
import java.util.function.BiConsumer;
import org.nd4j.linalg.api.blas.Level1;
import org.nd4j.linalg.api.buffer.DataBuffer;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.api.shape.Shape;
import org.nd4j.linalg.exception.ND4JIllegalStateException;
import org.nd4j.linalg.factory.Nd4j;

/**
 * Level 1, on any view of any floating dtype. Arrays of one shape pair by index. Others pair as they lie in memory if
 * they are dense, as on stock, and otherwise in row-major order.
 */
public final class VectorBlas implements Level1 {
    private static final int INDEX_OF_ABSOLUTE_MINIMUM = 3;

    /** {@code n} elements of a buffer. As in BLAS, a negative increment runs backwards from the far end. */
    private static INDArray strided(long n, DataBuffer buffer, long offset, long increment) {
        long reach = n > 0 ? (n - 1) * Math.abs(increment) : -1;
        if (n < 0 || offset < 0 || offset + reach >= buffer.length()) {
            throw new IllegalArgumentException(n + " elements from offset " + offset + " with increment " + increment
                    + " do not fit in a buffer of " + buffer.length());
        }
        long first = buffer.offset() + offset + (increment < 0 ? reach : 0);
        ShapeInfo shape = ShapeInfo.of(new long[] {n}, new long[] {increment}, 0, 'c', buffer.dataType(), false);
        return new NativeArray(Nd4j.createBuffer(buffer, first, 1), shape);
    }

    /** Whether one increment reaches all elements. */
    private static boolean isLinear(INDArray array) {
        return !array.isEmpty() && (array.isVectorOrScalar() || Shape.hasDefaultStridesForShape(array));
    }

    /** A view of the first {@code n} elements, or a copy of them if there is no such view. */
    private static INDArray first(long n, INDArray array) {
        if (n < 0 || n > array.length()) {
            throw new IllegalArgumentException("Shape " + Arrays.toString(array.shape()) + " lacks " + n + " elements");
        } else if (!isLinear(array)) {
            return n == array.length() ? array : first(n, array.dup('c'));
        }
        long increment = array.length() > 1 && array.isVector() ? array.stride(array.isColumnVector() ? 0 : -1) : 1;
        return strided(n, array.data(), 0, increment);
    }

    private static void admit(INDArray x, INDArray y) {
        Profiling.blasCall(false, x, y);
        if (x.dataType() != y.dataType()) {
            throw new ND4JIllegalStateException("The vectors differ in dtype: " + x.dataType() + " and "
                    + y.dataType());
        }
    }

    /** Calls {@code routine} with the first {@code n} elements of each array, and keeps what it does to them. */
    private static void paired(long n, INDArray x, INDArray y, BiConsumer<INDArray, INDArray> routine) {
        admit(x, y);
        if (n == x.length() && Arrays.equals(x.shape(), y.shape())) {
            routine.accept(x, y);
            return;
        }
        INDArray wholeX = isLinear(x) ? x : x.dup('c'), wholeY = isLinear(y) ? y : y.dup('c');
        routine.accept(first(n, wholeX), first(n, wholeY));
        if (wholeX != x) {
            x.assign(wholeX);
        }
        if (wholeY != y) {
            y.assign(wholeY);
        }
    }

    private static double of(Kind routine, INDArray x) {
        Profiling.blasCall(false, x);
        return new PackedCall(routine).input(x).number();
    }

    @Override
    public double dot(long n, double ignored, INDArray x, INDArray y) {
        admit(x, y);
        boolean alike = n == x.length() && Arrays.equals(x.shape(), y.shape());
        INDArray left = alike ? x : first(n, x), right = alike ? y : first(n, y);
        return new PackedCall(Kind.DOT).input(left).input(right).number();
    }

    @Override
    public double dot(long n, DataBuffer x, int offsetX, int incX, DataBuffer y, int offsetY, int incY) {
        return dot(n, 1, strided(n, x, offsetX, incX), strided(n, y, offsetY, incY));
    }

    @Override public double nrm2(INDArray x) { return of(Kind.NRM2, x); }
    @Override public double asum(INDArray x) { return of(Kind.ASUM, x); }
    @Override public double asum(long n, DataBuffer x, int offset, int inc) { return asum(strided(n, x, offset, inc)); }
    @Override public int iamax(INDArray x) { return (int) of(Kind.IAMAX, first(x.length(), x)); }
    @Override public int iamax(long n, INDArray x, int stride) { return iamax(n, x.data(), 0, stride); }

    @Override
    public int iamax(long n, DataBuffer x, int offset, int inc) {
        return (int) of(Kind.IAMAX, strided(n, x, offset, inc));
    }

    @Override public boolean supportsDataBufferL1Ops() { return true; }

    @Override
    public int iamin(INDArray x) {
        INDArray elements = first(x.length(), x), position = Nd4j.scalar(0L);
        new PackedCall(Kind.INDEX_REDUCE, INDEX_OF_ABSOLUTE_MINIMUM).input(elements).output(position).run();
        return position.getInt(0);
    }

    @Override
    public void swap(INDArray x, INDArray y) {
        paired(x.length(), x, y, (a, b) -> new PackedCall(Kind.SWAP).output(a).output(b).run());
    }

    @Override
    public void copy(INDArray x, INDArray y) {
        paired(x.length(), x, y, (a, b) -> new PackedCall(Kind.COPY).input(a).output(b).run());
    }

    @Override
    public void copy(long n, DataBuffer x, int offsetX, int incX, DataBuffer y, int offsetY, int incY) {
        copy(strided(n, x, offsetX, incX), strided(n, y, offsetY, incY));
    }

    @Override
    public void axpy(long n, double alpha, INDArray x, INDArray y) {
        paired(n, x, y, (a, b) -> new PackedCall(Kind.AXPY).input(a).output(b).floats(alpha).run());
    }

    @Override
    public void axpy(long n, double alpha, DataBuffer x, int offsetX, int incX, DataBuffer y, int offsetY, int incY) {
        axpy(n, alpha, strided(n, x, offsetX, incX), strided(n, y, offsetY, incY));
    }

    @Override
    public void scal(long n, double alpha, INDArray x) {
        paired(n, x, x, (same, a) -> new PackedCall(Kind.SCAL).output(a).floats(alpha).run());
    }

    @Override
    public void rot(long n, INDArray x, INDArray y, double c, double s) {
        paired(n, x, y, (a, b) -> new PackedCall(Kind.ROT).output(a).output(b).floats(c, s).run());
    }

    private static double[] cell(INDArray scalar) {
        return new double[] {scalar.getDouble(0)};
    }

    @Override
    public void rotg(INDArray a, INDArray b, INDArray c, INDArray s) {
        double[] r = cell(a), z = cell(b), cosine = cell(c), sine = cell(s);
        Internal.nd_cblas_drotg(r, z, cosine, sine);
        a.putScalar(0, r[0]);
        b.putScalar(0, z[0]);
        c.putScalar(0, cosine[0]);
        s.putScalar(0, sine[0]);
    }

    @Override
    public void rotmg(INDArray d1, INDArray d2, INDArray b1, double b2, INDArray parameters) {
        double[] first = cell(d1), second = cell(d2), x = cell(b1), flagAndMatrix = new double[5];
        Internal.nd_cblas_drotmg(first, second, x, b2, flagAndMatrix);
        copy(Nd4j.createFromArray(flagAndMatrix).castTo(parameters.dataType()), parameters);
        d1.putScalar(0, first[0]);
        d2.putScalar(0, second[0]);
        b1.putScalar(0, x[0]);
    }
}
