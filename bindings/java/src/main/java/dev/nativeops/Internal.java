package dev.nativeops;

import org.bytedeco.javacpp.annotation.Namespace;
import org.bytedeco.javacpp.annotation.Platform;

/**
 * The functions of {@code nativeops.h} that the ND4J backend calls, with addresses and handles as longs. Errors become
 * exceptions, as in {@link NativeOpsBinding}. It is public for the backend alone, and may change in any release.
 */
@Platform(include = "glue.h", link = "nativeops", library = "jninativeops", compiler = "cpp11")
@Namespace("checked")
public final class Internal {
    static {
        NativeOpsBinding.load();
    }

    private Internal() {}

    public static native String nd_build_info();
    public static native String nd_instruction_set();
    public static native void nd_stats(long[] counters, long size);
    public static native void nd_trim_memory();
    public static native int nd_total_threads();
    public static native void nd_set_total_threads(int threads);

    public static native void nd_packed_kind(String name, long[] kind);
    public static native void nd_packed_run(long words, long count);
    public static native void nd_packed_shapes(long words, long count, long shapes, long capacity, long length);
    public static native void nd_packed_allocate(long elements, int dtype, boolean zeroed, long buffer, long address);
    public static native long dbCreateView(long buffer, long length, long offset);
    public static native long dbPrimaryBuffer(long buffer);
    public static native void deleteDataBuffer(long buffer);

    public static native void nd_from_buffer(long buffer, long[] shapeInfo, long[] array);
    public static native void nd_as_buffer(long array, long[] buffer, long[] shapeInfo);
    public static native void nd_string_at(long array, long index, long[] text, long[] length);
    public static native void nd_free(long array);
    public static native void nd_load(byte[] path, long[] array);
    public static native void nd_decode_npy(long bytes, long size, long[] array);
    public static native void nd_encode_npy(long array, long bytes, long capacity, long[] size);
    public static native void nd_archive_open(byte[] path, long[] archive);
    public static native void nd_archive_count(long archive, long[] count);
    public static native void nd_archive_name(long archive, long index, long[] name);
    public static native void nd_archive_load_at(long archive, long index, long[] array);
    public static native void nd_archive_close(long archive);

    public static native void nd_model_load_outputs(byte[] path, long count, long names, long[] model);
    public static native void nd_model_from_dl4j(byte[] configuration, long parameters, long[] model);
    public static native void nd_packed_compile(long words, long count, long[] model);
    public static native void nd_model_counts(long model, long[] inputs, long[] outputs);
    public static native void nd_model_input(long model, long index, long port);
    public static native void nd_model_output(long model, long index, long port);
    public static native void nd_packed_infer(long model, long words, long count, long results, long capacity);
    public static native void nd_packed_report(long model, long words, long count, long[] array);
    public static native void nd_model_free(long model);

    public static native void nd_cblas_drotg(double[] a, double[] b, double[] c, double[] s);
    public static native void nd_cblas_drotmg(double[] d1, double[] d2, double[] b1, double b2, double[] param);

    // CBLAS and LAPACKE, in double precision if `wide` and otherwise in single.

    public static native void gbmv(boolean wide, int layout, int trans, int m, int n, int kl, int ku, double alpha,
            long a, int lda, long x, int incx, double beta, long y, int incy);
    public static native void ger(boolean wide, int layout, int m, int n, double alpha, long x, int incx, long y,
            int incy, long a, int lda);
    public static native void sbmv(boolean wide, int layout, int uplo, int n, int k, double alpha, long a, int lda,
            long x, int incx, double beta, long y, int incy);
    public static native void spmv(boolean wide, int layout, int uplo, int n, double alpha, long ap, long x, int incx,
            double beta, long y, int incy);
    public static native void spr(boolean wide, int layout, int uplo, int n, double alpha, long x, int incx, long ap);
    public static native void spr2(boolean wide, int layout, int uplo, int n, double alpha, long x, int incx, long y,
            int incy, long ap);
    public static native void symv(boolean wide, int layout, int uplo, int n, double alpha, long a, int lda, long x,
            int incx, double beta, long y, int incy);
    public static native void syr(boolean wide, int layout, int uplo, int n, double alpha, long x, int incx, long a,
            int lda);
    public static native void syr2(boolean wide, int layout, int uplo, int n, double alpha, long x, int incx, long y,
            int incy, long a, int lda);
    public static native void tbmv(boolean wide, int layout, int uplo, int trans, int diag, int n, int k, long a,
            int lda, long x, int incx);
    public static native void tbsv(boolean wide, int layout, int uplo, int trans, int diag, int n, int k, long a,
            int lda, long x, int incx);
    public static native void tpmv(boolean wide, int layout, int uplo, int trans, int diag, int n, long ap, long x,
            int incx);
    public static native void tpsv(boolean wide, int layout, int uplo, int trans, int diag, int n, long ap, long x,
            int incx);
    public static native void trmv(boolean wide, int layout, int uplo, int trans, int diag, int n, long a, int lda,
            long x, int incx);
    public static native void trsv(boolean wide, int layout, int uplo, int trans, int diag, int n, long a, int lda,
            long x, int incx);
    public static native void symm(boolean wide, int layout, int side, int uplo, int m, int n, double alpha, long a,
            int lda, long b, int ldb, double beta, long c, int ldc);
    public static native void syrk(boolean wide, int layout, int uplo, int trans, int n, int k, double alpha, long a,
            int lda, double beta, long c, int ldc);
    public static native void syr2k(boolean wide, int layout, int uplo, int trans, int n, int k, double alpha, long a,
            int lda, long b, int ldb, double beta, long c, int ldc);
    public static native void trmm(boolean wide, int layout, int side, int uplo, int trans, int diag, int m, int n,
            double alpha, long a, int lda, long b, int ldb);
    public static native void trsm(boolean wide, int layout, int side, int uplo, int trans, int diag, int m, int n,
            double alpha, long a, int lda, long b, int ldb);

    // These do not throw. They return LAPACK's info, and leave the message of a failure with the thread.

    public static native int getrf(boolean wide, int layout, int m, int n, long a, int lda, int[] pivots);
    public static native int getri(boolean wide, int layout, int n, long a, int lda, int[] pivots);
    public static native int geqrf(boolean wide, int layout, int m, int n, long a, int lda, long tau);
    public static native int orgqr(boolean wide, int layout, int m, int n, int k, long a, int lda, long tau);
    public static native int potrf(boolean wide, int layout, char uplo, int n, long a, int lda);
    public static native int syev(boolean wide, int layout, char jobz, char uplo, int n, long a, int lda, long w);
    public static native int gesvd(boolean wide, int layout, char jobu, char jobvt, int m, int n, long a, int lda,
            long s, long u, int ldu, long vt, int ldvt, long superb);
}
