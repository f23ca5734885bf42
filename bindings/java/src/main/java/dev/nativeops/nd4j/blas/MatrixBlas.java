package dev.nativeops.nd4j.blas;

import static dev.nativeops.nd4j.blas.ColumnMajor.LAYOUT;

import dev.nativeops.Internal;
import dev.nativeops.nd4j.arrays.Shortcuts;
import dev.nativeops.nd4j.execution.NamedOps;
import dev.nativeops.nd4j.execution.Profiling;
import java.util.Arrays;
import org.nd4j.linalg.api.blas.Level3;
import org.nd4j.linalg.api.blas.params.MMulTranspose;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.api.ops.impl.reduce.Mmul;
import org.nd4j.linalg.factory.Nd4j;

/** Level 3. An array knows its own order, so that argument is not used. */
public final class MatrixBlas implements Level3 {
    static boolean transposes(char flag) {
        return "tTcC".indexOf(flag) >= 0;
    }

    static void product(
            INDArray a, INDArray b, INDArray c, boolean transposeA, boolean transposeB, double alpha, double beta) {
        if (Profiling.isOn() || !Shortcuts.isOrdinary(a) || !Shortcuts.isOrdinary(b) || !Shortcuts.isOrdinary(c)) {
            MMulTranspose transposes = MMulTranspose.builder().transposeA(transposeA).transposeB(transposeB).build();
            Nd4j.exec(new Mmul(a, b, c, alpha, beta, transposes));
        } else {
            NamedOps.call("matmul").input(a).input(b).output(c)
                    .ints(transposeA ? 1 : 0, transposeB ? 1 : 0).floats(alpha, beta).run();
        }
    }

    /** Stock ignores the two letters, so they count only if the shapes allow what they ask for. */
    @Override
    public void gemm(
            char order, char transA, char transB, double alpha, INDArray a, INDArray b, double beta, INDArray c) {
        boolean left = transposes(transA), right = transposes(transB);
        if (!fits(a, b, c, left, right)) {
            left = false;
            right = false;
        }
        if (!fits(a, b, c, left, right)) {
            throw new IllegalArgumentException("gemm: the product of shapes " + Arrays.toString(a.shape()) + " and "
                    + Arrays.toString(b.shape()) + " does not give " + Arrays.toString(c.shape()));
        }
        gemm(a, b, c, left, right, alpha, beta);
    }

    private static boolean fits(INDArray a, INDArray b, INDArray c, boolean transposeA, boolean transposeB) {
        return (transposeA ? a.rows() : a.columns()) == (transposeB ? b.columns() : b.rows())
                && c.rows() == (transposeA ? a.columns() : a.rows())
                && c.columns() == (transposeB ? b.rows() : b.columns());
    }

    @Override
    public void gemm(
            INDArray a, INDArray b, INDArray c, boolean transposeA, boolean transposeB, double alpha, double beta) {
        Profiling.blasCall(true, a, b, c);
        product(a, b, c, transposeA, transposeB, alpha, beta);
    }

    @Override
    public void symm(char order, char side, char uplo, double alpha, INDArray a, INDArray b, double beta, INDArray c) {
        ColumnMajor on = new ColumnMajor("symm", c);
        int m = c.rows(), n = c.columns(), k = on.isLeft(side) ? m : n;
        Internal.symm(on.wide, LAYOUT, on.side(side), on.uplo(uplo), m, n, alpha, on.read("A", a, k, k), k,
                on.read("B", b, m, n), m, beta, on.update("C", c, m, n), m);
        on.finish();
    }

    @Override
    public void syrk(char order, char uplo, char trans, double alpha, INDArray a, double beta, INDArray c) {
        ColumnMajor on = new ColumnMajor("syrk", c);
        int n = on.transposes(trans) ? a.columns() : a.rows(), k = on.transposes(trans) ? a.rows() : a.columns();
        Internal.syrk(on.wide, LAYOUT, on.uplo(uplo), on.trans(trans), n, k, alpha, on.read("A", a, a.length()),
                a.rows(), beta, on.update("C", c, n, n), n);
        on.finish();
    }

    @Override
    public void syr2k(
            char order, char uplo, char trans, double alpha, INDArray a, INDArray b, double beta, INDArray c) {
        ColumnMajor on = new ColumnMajor("syr2k", c);
        int n = on.transposes(trans) ? a.columns() : a.rows(), k = on.transposes(trans) ? a.rows() : a.columns();
        Internal.syr2k(on.wide, LAYOUT, on.uplo(uplo), on.trans(trans), n, k, alpha, on.read("A", a, a.length()),
                a.rows(), on.read("B", b, a.shape()), a.rows(), beta, on.update("C", c, n, n), n);
        on.finish();
    }

    /** The product replaces {@code b}, as in BLAS. {@code c} gets it too, unless it is null. */
    @Override
    public void trmm(
            char order, char side, char uplo, char trans, char diag, double alpha, INDArray a, INDArray b, INDArray c) {
        ColumnMajor on = new ColumnMajor("trmm", b);
        int m = b.rows(), n = b.columns(), k = on.isLeft(side) ? m : n;
        on.require(c == null || c.equalShapes(b), "B and C differ in shape");
        Internal.trmm(on.wide, LAYOUT, on.side(side), on.uplo(uplo), on.trans(trans), on.diag(diag), m, n, alpha,
                on.read("A", a, k, k), k, on.update("B", b, m, n), m);
        on.finish();
        if (c != null) {
            c.assign(b);
        }
    }

    @Override
    public void trsm(char order, char side, char uplo, char trans, char diag, double alpha, INDArray a, INDArray b) {
        ColumnMajor on = new ColumnMajor("trsm", b);
        int m = b.rows(), n = b.columns(), k = on.isLeft(side) ? m : n;
        Internal.trsm(on.wide, LAYOUT, on.side(side), on.uplo(uplo), on.trans(trans), on.diag(diag), m, n, alpha,
                on.read("A", a, k, k), k, on.update("B", b, m, n), m);
        on.finish();
    }
}
