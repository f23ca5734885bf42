package dev.nativeops.nd4j.blas;

import static dev.nativeops.nd4j.blas.ColumnMajor.LAYOUT;

import dev.nativeops.Internal;
import dev.nativeops.NativeOpsBinding;
import dev.nativeops.nd4j.execution.NamedOps;
import java.util.stream.IntStream;
import org.nd4j.linalg.api.blas.BlasException;
import org.nd4j.linalg.api.blas.Lapack;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.factory.Nd4j;
import org.nd4j.linalg.indexing.NDArrayIndex;
import org.nd4j.nativeblas.NativeOps;
import org.slf4j.LoggerFactory;

/** LAPACK. A matrix that it cannot factorise gives stock's {@link BlasException}, and stays as it was. */
public final class Factorisations implements Lapack {
    private static final NativeOps LIBRARY = new NativeOpsBinding();

    /** {@code info}, unless the library has refused the call that gave it, as it does a matrix with NaN. */
    private static int accepted(int info) {
        if (info != 0 && LIBRARY.lastErrorCode() != 0) {
            throw new BlasException(LIBRARY.lastErrorMessage().replaceFirst("^nd_lapacke_", ""), info);
        }
        return info;
    }

    private static void check(int info, String failure) {
        if (accepted(info) != 0) {
            throw new BlasException(failure, info);
        }
    }

    /** A copy of {@code a} without what lies below diagonal number {@code diagonal}. */
    private static INDArray upper(INDArray a, int diagonal) {
        INDArray result = a.ulike();
        NamedOps.call("triu").input(a).output(result).ints(diagonal).run();
        return result;
    }

    private static INDArray lower(INDArray a, int diagonal) {
        return upper(a.transpose(), -diagonal).transpose();
    }

    /** Replaces {@code a} by its L and U, and returns the pivots, which count from 1. */
    @Override
    public INDArray getrf(INDArray a) {
        ColumnMajor on = new ColumnMajor("getrf", a);
        int m = a.rows(), n = a.columns();
        int[] pivots = new int[Math.min(m, n)];
        int zeroPivot = accepted(Internal.getrf(on.wide, LAYOUT, m, n, on.update("A", a, m, n), m, pivots));
        on.finish();
        if (zeroPivot > 0) {
            LoggerFactory.getLogger(Factorisations.class).warn("getrf: pivot {} is 0, so A is singular", zeroPivot);
        }
        return Nd4j.createFromArray(pivots).reshape(1, pivots.length);
    }

    /** Replaces what {@link #getrf} left in {@code a} by the inverse. It needs no room to work in. */
    @Override
    public void getri(int n, INDArray a, int lda, int[] pivots, INDArray work, int workLength, int info) {
        ColumnMajor on = new ColumnMajor("getri", a);
        on.require(pivots.length == n, "there are " + pivots.length + " pivots, not " + n);
        check(Internal.getri(on.wide, LAYOUT, n, on.update("A", a, n, n), n, pivots), "getri: A has a zero pivot");
        on.finish();
    }

    /** Replaces {@code a} by Q. */
    @Override
    public void geqrf(INDArray a, INDArray r) {
        ColumnMajor on = new ColumnMajor("geqrf", a);
        int m = a.rows(), n = a.columns();
        on.require(m >= n, "A has " + m + " rows, fewer than its " + n + " columns");
        on.require(r == null || r.rows() == n && r.columns() == n, "R must have " + n + " rows and columns");
        long tau = on.scratch(n), factors = on.update("A", a, m, n);
        accepted(Internal.geqrf(on.wide, LAYOUT, m, n, factors, m, tau));
        if (r != null) {
            r.assign(upper(on.last().get(NDArrayIndex.interval(0, n), NDArrayIndex.all()), 0));
        }
        accepted(Internal.orgqr(on.wide, LAYOUT, m, n, n, factors, m, tau));
        on.finish();
    }

    /** Replaces {@code a} by its Cholesky factor, with zeros in the other triangle. */
    @Override
    public void potrf(INDArray a, boolean lower) {
        ColumnMajor on = new ColumnMajor("potrf", a);
        int n = a.columns();
        int info = Internal.potrf(on.wide, LAYOUT, lower ? 'L' : 'U', n, on.update("A", a, n, n), n);
        check(info, "potrf: A is not positive definite, from the leading minor of order");
        on.last().assign(lower ? lower(on.last(), 0) : upper(on.last(), 0));
        on.finish();
    }

    /** Stores the eigenvalues in ascending order, and replaces {@code a} by the vectors if {@code job} is V. */
    @Override
    public int syev(char job, char uplo, INDArray a, INDArray values) {
        ColumnMajor on = new ColumnMajor("syev", a);
        int n = a.rows();
        long matrix = Character.toUpperCase(job) == 'V' ? on.update("A", a, n, n) : on.read("A", a, n, n);
        int info = accepted(Internal.syev(on.wide, LAYOUT, job, uplo, n, matrix, n, on.scratch(n)));
        on.require(values.length() == n, "V has " + values.length() + " elements, not " + n);
        if (info == 0) {
            values.assign(on.last());
            on.finish();
        }
        return info;
    }

    /** {@code u} and {@code vt} may be null. Unlike stock's, it leaves {@code a} as it was. */
    @Override
    public void gesvd(INDArray a, INDArray s, INDArray u, INDArray vt) {
        ColumnMajor on = new ColumnMajor("gesvd", a);
        int m = a.rows(), n = a.columns(), count = Math.min(m, n);
        on.require(s.length() >= count, "S has " + s.length() + " elements, not " + count);
        check(Internal.gesvd(on.wide, LAYOUT, u == null ? 'N' : 'A', vt == null ? 'N' : 'A', m, n,
                on.read("A", a, m, n), m, on.update("S", s, s.length()), u == null ? 0 : on.update("U", u, m, m), m,
                vt == null ? 0 : on.update("VT", vt, n, n), n, on.scratch(count)), "gesvd did not converge");
        on.finish();
    }

    /** The permutation matrix P of A = P L U. */
    @Override
    public INDArray getPFactor(int m, INDArray pivots) {
        int[] rows = IntStream.range(0, m).toArray();
        for (int row = 0; row < pivots.length(); row++) {
            int other = pivots.getInt(row) - 1, held = rows[row];
            rows[row] = rows[other];
            rows[other] = held;
        }
        INDArray permutation = Nd4j.create(m, m);
        for (int column = 0; column < m; column++) {
            permutation.putScalar(rows[column], column, 1);
        }
        return permutation;
    }

    /** L, in the shape of {@code a}. Like U and P, it has the default dtype. */
    @Override
    public INDArray getLFactor(INDArray a) {
        INDArray l = Nd4j.create(a.rows(), a.columns()).assign(lower(a, -1));
        for (int k = 0; k < Math.min(a.rows(), a.columns()); k++) {
            l.putScalar(k, k, 1);
        }
        return l;
    }

    /** U, square with as many columns as {@code a}. */
    @Override
    public INDArray getUFactor(INDArray a) {
        INDArray u = Nd4j.create(a.columns(), a.columns());
        int rows = Math.min(a.rows(), a.columns());
        u.get(NDArrayIndex.interval(0, rows)).assign(upper(a.get(NDArrayIndex.interval(0, rows)), 0));
        return u;
    }
}
