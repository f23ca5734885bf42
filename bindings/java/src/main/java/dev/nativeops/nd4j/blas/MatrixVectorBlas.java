package dev.nativeops.nd4j.blas;

import static dev.nativeops.nd4j.blas.ColumnMajor.LAYOUT;
import static dev.nativeops.nd4j.blas.ColumnMajor.length;

import dev.nativeops.Internal;
import dev.nativeops.nd4j.execution.Profiling;
import org.nd4j.linalg.api.blas.Level2;
import org.nd4j.linalg.api.ndarray.INDArray;

/**
 * Level 2. An array knows its own order, so that argument is not used. A band matrix has one row for each diagonal and
 * one column for each column, and a packed triangle runs column by column, as in Fortran's BLAS.
 */
public final class MatrixVectorBlas implements Level2 {
    @Override
    public void gemv(char order, char trans, double alpha, INDArray a, INDArray x, double beta, INDArray y) {
        Profiling.blasCall(false, a, x, y);
        boolean transposed = MatrixBlas.transposes(trans) && a.rows() == x.length() && a.columns() == y.length();
        INDArray matrix = a.rank() == 1 ? a.reshape(1, a.length()) : a;
        MatrixBlas.product(matrix, column(x), column(y), transposed, false, alpha, beta);
    }

    private static INDArray column(INDArray vector) {
        return vector.reshape('c', true, vector.length(), 1);
    }

    private static long triangle(long n) {
        return n * (n + 1) / 2;
    }

    @Override
    public void gbmv(
            char order, char trans, int kl, int ku, double alpha, INDArray a, INDArray x, double beta, INDArray y) {
        ColumnMajor on = new ColumnMajor("gbmv", a);
        boolean transposed = on.transposes(trans);
        int m = length(transposed ? x : y), n = a.columns();
        Internal.gbmv(on.wide, LAYOUT, on.trans(trans), m, n, kl, ku, alpha, on.read("A", a, a.rows(), n), a.rows(),
                on.read("X", x, transposed ? m : n), 1, beta, on.update("Y", y, transposed ? n : m), 1);
        on.finish();
    }

    @Override
    public void ger(char order, double alpha, INDArray x, INDArray y, INDArray a) {
        ColumnMajor on = new ColumnMajor("ger", a);
        int m = length(x), n = length(y);
        Internal.ger(on.wide, LAYOUT, m, n, alpha, on.read("X", x, m), 1, on.read("Y", y, n), 1,
                on.update("A", a, m, n), m);
        on.finish();
    }

    @Override
    public void sbmv(char order, char uplo, double alpha, INDArray a, INDArray x, double beta, INDArray y) {
        ColumnMajor on = new ColumnMajor("sbmv", a);
        int n = length(x), bands = a.rows();
        Internal.sbmv(on.wide, LAYOUT, on.uplo(uplo), n, bands - 1, alpha, on.read("A", a, bands, n), bands,
                on.read("X", x, n), 1, beta, on.update("Y", y, n), 1);
        on.finish();
    }

    @Override
    public void spmv(char order, char uplo, double alpha, INDArray ap, INDArray x, double beta, INDArray y) {
        ColumnMajor on = new ColumnMajor("spmv", ap);
        int n = length(x);
        Internal.spmv(on.wide, LAYOUT, on.uplo(uplo), n, alpha, on.read("Ap", ap, triangle(n)), on.read("X", x, n), 1,
                beta, on.update("Y", y, n), 1);
        on.finish();
    }

    @Override
    public void spr(char order, char uplo, double alpha, INDArray x, INDArray ap) {
        ColumnMajor on = new ColumnMajor("spr", ap);
        int n = length(x);
        Internal.spr(on.wide, LAYOUT, on.uplo(uplo), n, alpha, on.read("X", x, n), 1, on.update("Ap", ap, triangle(n)));
        on.finish();
    }

    @Override
    public void spr2(char order, char uplo, double alpha, INDArray x, INDArray y, INDArray ap) {
        ColumnMajor on = new ColumnMajor("spr2", ap);
        int n = length(x);
        Internal.spr2(on.wide, LAYOUT, on.uplo(uplo), n, alpha, on.read("X", x, n), 1, on.read("Y", y, n), 1,
                on.update("Ap", ap, triangle(n)));
        on.finish();
    }

    @Override
    public void symv(char order, char uplo, double alpha, INDArray a, INDArray x, double beta, INDArray y) {
        ColumnMajor on = new ColumnMajor("symv", a);
        int n = length(x);
        Internal.symv(on.wide, LAYOUT, on.uplo(uplo), n, alpha, on.read("A", a, n, n), n, on.read("X", x, n), 1, beta,
                on.update("Y", y, n), 1);
        on.finish();
    }

    @Override
    public void syr(char order, char uplo, int ignored, double alpha, INDArray x, INDArray a) {
        ColumnMajor on = new ColumnMajor("syr", a);
        int n = length(x);
        Internal.syr(on.wide, LAYOUT, on.uplo(uplo), n, alpha, on.read("X", x, n), 1, on.update("A", a, n, n), n);
        on.finish();
    }

    @Override
    public void syr2(char order, char uplo, double alpha, INDArray x, INDArray y, INDArray a) {
        ColumnMajor on = new ColumnMajor("syr2", a);
        int n = length(x);
        Internal.syr2(on.wide, LAYOUT, on.uplo(uplo), n, alpha, on.read("X", x, n), 1, on.read("Y", y, n), 1,
                on.update("A", a, n, n), n);
        on.finish();
    }

    @Override
    public void tbmv(char order, char uplo, char trans, char diag, INDArray a, INDArray x) {
        ColumnMajor on = new ColumnMajor("tbmv", a);
        int n = length(x), bands = a.rows();
        Internal.tbmv(on.wide, LAYOUT, on.uplo(uplo), on.trans(trans), on.diag(diag), n, bands - 1,
                on.read("A", a, bands, n), bands, on.update("X", x, n), 1);
        on.finish();
    }

    @Override
    public void tbsv(char order, char uplo, char trans, char diag, INDArray a, INDArray x) {
        ColumnMajor on = new ColumnMajor("tbsv", a);
        int n = length(x), bands = a.rows();
        Internal.tbsv(on.wide, LAYOUT, on.uplo(uplo), on.trans(trans), on.diag(diag), n, bands - 1,
                on.read("A", a, bands, n), bands, on.update("X", x, n), 1);
        on.finish();
    }

    @Override
    public void tpmv(char order, char uplo, char trans, char diag, INDArray ap, INDArray x) {
        ColumnMajor on = new ColumnMajor("tpmv", ap);
        int n = length(x);
        Internal.tpmv(on.wide, LAYOUT, on.uplo(uplo), on.trans(trans), on.diag(diag), n,
                on.read("Ap", ap, triangle(n)), on.update("X", x, n), 1);
        on.finish();
    }

    @Override
    public void tpsv(char order, char uplo, char trans, char diag, INDArray ap, INDArray x) {
        ColumnMajor on = new ColumnMajor("tpsv", ap);
        int n = length(x);
        Internal.tpsv(on.wide, LAYOUT, on.uplo(uplo), on.trans(trans), on.diag(diag), n,
                on.read("Ap", ap, triangle(n)), on.update("X", x, n), 1);
        on.finish();
    }

    @Override
    public void trmv(char order, char uplo, char trans, char diag, INDArray a, INDArray x) {
        ColumnMajor on = new ColumnMajor("trmv", a);
        int n = length(x);
        Internal.trmv(on.wide, LAYOUT, on.uplo(uplo), on.trans(trans), on.diag(diag), n, on.read("A", a, n, n), n,
                on.update("X", x, n), 1);
        on.finish();
    }

    @Override
    public void trsv(char order, char uplo, char trans, char diag, INDArray a, INDArray x) {
        ColumnMajor on = new ColumnMajor("trsv", a);
        int n = length(x);
        Internal.trsv(on.wide, LAYOUT, on.uplo(uplo), on.trans(trans), on.diag(diag), n, on.read("A", a, n, n), n,
                on.update("X", x, n), 1);
        on.finish();
    }
}
