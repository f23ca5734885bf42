package dev.nativeops.nd4j;

import static dev.nativeops.nd4j.Checks.assertHolds;
import static dev.nativeops.nd4j.Checks.assertRefused;
import static dev.nativeops.nd4j.Checks.counting;
import static dev.nativeops.nd4j.Checks.matrix;
import static dev.nativeops.nd4j.Checks.values;
import static dev.nativeops.nd4j.Checks.vector;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.nd4j.linalg.api.buffer.DataType.DOUBLE;
import static org.nd4j.linalg.api.buffer.DataType.FLOAT;
import static org.nd4j.linalg.indexing.NDArrayIndex.all;
import static org.nd4j.linalg.indexing.NDArrayIndex.interval;

import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.util.Map;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.nd4j.linalg.api.blas.BlasException;
import org.nd4j.linalg.api.blas.Lapack;
import org.nd4j.linalg.api.blas.Level1;
import org.nd4j.linalg.api.blas.Level2;
import org.nd4j.linalg.api.blas.Level3;
import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.factory.Nd4j;

class BlasTest {
    @Retention(RetentionPolicy.RUNTIME)
    @ParameterizedTest
    @EnumSource(names = {"FLOAT", "DOUBLE", "HALF", "BFLOAT16"})
    @interface InEveryFloat {}

    private final Level1 level1 = Nd4j.getBlasWrapper().level1();
    private final Level2 level2 = Nd4j.getBlasWrapper().level2();
    private final Level3 level3 = Nd4j.getBlasWrapper().level3();
    private final Lapack lapack = Nd4j.getBlasWrapper().lapack();

    /** Checks what {@code routine} makes of {@code start}, in both orders. */
    private static void assertBecomes(INDArray start, Consumer<INDArray> routine, double... expected) {
        for (char order : new char[] {'c', 'f'}) {
            INDArray target = start.dup(order);
            routine.accept(target);
            assertHolds(target, expected);
        }
    }

    @InEveryFloat
    void level1TakesAnyView(DataType type) {
        INDArray whole = counting(type, 3, 4), block = whole.get(all(), interval(1, 3));
        assertEquals(247, level1.dot(6, 1, block, block));
        assertEquals(30, level1.dot(3, 1, block, block));
        assertEquals(33, level1.asum(block));
        assertEquals(5, level1.nrm2(vector(type, 3, -4)));
        assertEquals(5, level1.iamax(block));
        assertEquals(1, level1.iamin(vector(type, 3, -1, 2)));
        level1.axpy(3, 2, vector(type, 1, 1, 1), block);
        assertHolds(whole, 0, 3, 4, 3, 4, 7, 6, 7, 8, 9, 10, 11);
        level1.swap(whole.getColumn(0), whole.getColumn(3));
        level1.scal(2, -1, whole.getRow(2));
        level1.copy(vector(type, 1, 1, 1), whole.getColumn(2));
        assertHolds(whole, 3, 3, 1, 0, 7, 7, 1, 4, -11, -9, 1, 8);
    }

    @InEveryFloat
    void level1TakesBuffersWithOffsetsAndIncrements(DataType type) {
        INDArray x = counting(type, 2, 8).getRow(1), y = counting(type, 8);
        assertEquals(9 * 6 + 11 * 5 + 13 * 4, level1.dot(3, x.data(), 1, 2, y.data(), 4, -1));
        assertEquals(24, level1.asum(2, x.data(), 2, 4));
        assertEquals(2, level1.iamax(3, x.data(), 0, 3));
        level1.axpy(2, 2, x.data(), 0, 1, y.data(), 1, 3);
        level1.copy(1, x.data(), 7, 1, y.data(), 0, 1);
        assertHolds(y, 15, 17, 2, 3, 22, 5, 6, 7);
        assertRefused("buffer of 8", () -> level1.asum(3, y.data(), 2, 3));
        assertRefused("lacks 9", () -> level1.dot(9, 1, y, y));
    }

    @Test
    void matricesOfOneShapePairByIndexAndOthersAsTheyLie() {
        INDArray c = counting(FLOAT, 2, 3), f = c.dup('f');
        assertEquals(55, level1.dot(6, 1, c, f));
        assertEquals(3 + 2 + 12 + 8 + 25, level1.dot(6, 1, counting(FLOAT, 6), f));
    }

    @Test
    void rotations() {
        INDArray x = vector(DOUBLE, 1, 2), y = counting(DOUBLE, 2, 2).getColumn(1);
        level1.rot(2, x, y, 0.6, 0.8);
        assertHolds(x, 1.4, 3.6);
        assertHolds(y, -0.2, 0.2);
        INDArray cells = vector(DOUBLE, 4, 3, 0, 0);
        level1.rotg(cells.getScalar(0), cells.getScalar(1), cells.getScalar(2), cells.getScalar(3));
        assertHolds(cells, 5, 0.6, 0.8, 0.6);
        INDArray parameters = Nd4j.create(DOUBLE, 5), b1 = vector(DOUBLE, 2);
        level1.rotmg(vector(DOUBLE, 1), vector(DOUBLE, 1), b1, 1, parameters);
        assertHolds(parameters, 0, 0, -0.5, 0.5, 0);
        assertHolds(b1, 2.5);
    }

    /** The triangle is [[2, 1], [0, 4]], and the symmetric matrix [[2, 1], [1, 4]]. */
    @InEveryFloat
    void level2(DataType type) {
        INDArray full = matrix(type, 2, 2, 1, 9, 4), band = matrix(type, 2, 9, 1, 2, 4), packed = vector(type, 2, 1, 4);
        INDArray x = vector(type, 1, 2), ones = vector(type, 1, 1), image = vector(type, 4, 8);
        assertBecomes(ones, y -> level2.gemv('f', 'N', 1, full, x, 2, y), 6, 19);
        assertBecomes(ones, y -> level2.gemv('f', 'T', 1, full, x, 0, y), 20, 9);
        assertBecomes(ones, y -> level2.gbmv('f', 'N', 0, 1, 1, band, x, 1, y), 5, 9);
        assertBecomes(ones, y -> level2.symv('f', 'U', 1, full, x, 1, y), 5, 10);
        assertBecomes(ones, y -> level2.sbmv('f', 'U', 1, band, x, 1, y), 5, 10);
        assertBecomes(ones, y -> level2.spmv('f', 'U', 1, packed, x, 1, y), 5, 10);
        assertBecomes(x, v -> level2.trmv('f', 'U', 'N', 'N', full, v), 4, 8);
        assertBecomes(x, v -> level2.tbmv('f', 'U', 'N', 'N', band, v), 4, 8);
        assertBecomes(x, v -> level2.tpmv('f', 'U', 'T', 'U', packed, v), 1, 3);
        assertBecomes(image, v -> level2.trsv('f', 'U', 'N', 'N', full, v), 1, 2);
        assertBecomes(image, v -> level2.tbsv('f', 'U', 'N', 'N', band, v), 1, 2);
        assertBecomes(image, v -> level2.tpsv('f', 'U', 'N', 'N', packed, v), 1, 2);
        assertBecomes(full, a -> level2.ger('f', 1, x, ones, a), 3, 2, 11, 6);
        assertBecomes(full, a -> level2.syr('f', 'U', 2, 1, x, a), 3, 3, 9, 8);
        assertBecomes(full, a -> level2.syr2('f', 'L', 1, x, ones, a), 4, 1, 12, 8);
        assertBecomes(packed, a -> level2.spr('f', 'U', 1, x, a), 3, 3, 8);
        assertBecomes(packed, a -> level2.spr2('f', 'U', 1, x, ones, a), 4, 4, 8);
        assertRefused("A has shape [2, 2], not [3, 3]", () -> level2.trsv('f', 'U', 'N', 'N', full, packed));
        assertRefused("'X' is none of", () -> level2.trsv('f', 'X', 'N', 'N', full, x));
    }

    @InEveryFloat
    void level3(DataType type) {
        INDArray a = matrix(type, 2, 2, 1, 9, 4), b = counting(type, 2, 3), zeros = Nd4j.create(type, 2, 2);
        assertBecomes(b, c -> level3.gemm('f', 'T', 'N', 1, a, b, 1, c), 27, 39, 51, 15, 21, 27);
        assertBecomes(b, c -> level3.symm('f', 'L', 'U', 1, a, b, 0, c), 3, 6, 9, 12, 17, 22);
        assertBecomes(zeros, c -> level3.syrk('f', 'U', 'N', 1, b, 0, c), 5, 14, 0, 50);
        assertBecomes(zeros, c -> level3.syr2k('f', 'L', 'N', 1, b, b, 0, c), 10, 0, 28, 100);
        assertBecomes(b, c -> level3.trmm('f', 'L', 'U', 'N', 'N', 1, a, c, null), 3, 6, 9, 12, 16, 20);
        assertBecomes(matrix(type, 2, 3, 6, 9, 12, 16, 20), c -> level3.trsm('f', 'L', 'U', 'N', 'N', 1, a, c),
                values(b));
        assertRefused("does not give", () -> level3.gemm('f', 'N', 'N', 1, b, b, 0, zeros));
    }

    @Test
    void luAndInverse() {
        for (char order : new char[] {'c', 'f'}) {
            INDArray a = matrix(FLOAT, 3, 1, 2, 0, 0, 1, 3, 4, 0, 1), factors = a.dup(order),
                    pivots = lapack.getrf(factors);
            assertHolds(lapack.getPFactor(3, pivots).mmul(lapack.getLFactor(factors)).mmul(lapack.getUFactor(factors)),
                    values(a));
            lapack.getri(3, factors, 3, pivots.toIntVector(), null, 0, 0);
            assertHolds(factors.mmul(a), 1, 0, 0, 0, 1, 0, 0, 0, 1);
        }
    }

    @Test
    void aMatrixThatLapackRefusesGivesABlasExceptionWithItsCode() {
        for (DataType type : new DataType[] {FLOAT, DOUBLE}) {
            INDArray a = matrix(type, 2, Double.NaN, 1, 1, 2), values = Nd4j.create(type, 2);
            Map<Executable, Integer> codes = Map.of(() -> lapack.getrf(a), -4, () -> lapack.potrf(a, true), -4,
                    () -> lapack.geqrf(a, a.ulike()), -4, () -> lapack.syev('V', 'L', a, values), -5,
                    () -> lapack.gesvd(a, values, null, null), -6);
            codes.forEach((call, code) -> {
                BlasException refusal = assertThrows(BlasException.class, call);
                assertEquals(code, refusal.getErrorCode());
                assertTrue(refusal.getMessage().contains("holds NaN"), refusal.getMessage());
                assertHolds(a.add(1), Double.NaN, 2, 2, 3);
            });
        }
    }

    @Test
    void qrCholeskyEigenvaluesAndSvd() {
        INDArray tall = matrix(DOUBLE, 3, 3, 1, 4, 2, 0, 5), q = tall.dup(), r = Nd4j.create(DOUBLE, 2, 2);
        lapack.geqrf(q, r);
        assertHolds(q.mmul(r), values(tall));
        assertHolds(q.transpose().mmul(q), 1, 0, 0, 1);
        assertEquals(0, r.getDouble(1, 0));

        INDArray positive = matrix(DOUBLE, 2, 4, 2, 2, 10), indefinite = matrix(DOUBLE, 2, 1, 2, 2, 1);
        assertBecomes(positive, a -> lapack.potrf(a, true), 2, 0, 1, 3);
        assertBecomes(positive, a -> lapack.potrf(a, false), 2, 1, 0, 3);
        assertThrows(BlasException.class, () -> lapack.potrf(indefinite, true));
        assertHolds(indefinite, 1, 2, 2, 1);

        INDArray vectors = indefinite.dup(), spectrum = Nd4j.create(DOUBLE, 2);
        assertEquals(0, lapack.syev('V', 'L', vectors, spectrum));
        assertHolds(spectrum, -1, 3);
        assertHolds(vectors.mulRowVector(spectrum).mmul(vectors.transpose()), values(indefinite));

        INDArray u = Nd4j.create(DOUBLE, new long[] {3, 3}, 'f'), vt = Nd4j.create(DOUBLE, 2, 2);
        lapack.gesvd(tall, spectrum, u, vt);
        assertHolds(u.get(all(), interval(0, 2)).mulRowVector(spectrum).mmul(vt), 3, 1, 4, 2, 0, 5);
    }
}
