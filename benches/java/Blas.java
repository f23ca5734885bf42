package bench;

import static bench.Tolerance.*;

import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.factory.Nd4j;

/** Products, labelled m x k x n, and factorisations. Floats unless the label says double. */
final class Blas {
    public static void main(String[] args) {
        Bench bench = new Bench(args);
        int[][] sizes = {{64, 64, 64}, {256, 256, 256}, {1024, 1024, 1024}, {8, 1024, 1024}, {20000, 32, 16}};
        for (int[] size : sizes) {
            INDArray a = Data.normal(size[0], size[1]), b = Data.normal(size[1], size[2]);
            bench.add("mmul %dx%dx%d".formatted(size[0], size[1], size[2]), F32, () -> a.mmul(b));
        }
        INDArray a = Data.normal(512, 512), b = Data.normal(512, 512), wide = a.castTo(DataType.DOUBLE);
        bench.add("gemm 512, left transposed", F32, () -> Nd4j.gemm(a, b, true, false));
        bench.add("gemm 512, right transposed", F32, () -> Nd4j.gemm(a, b, false, true));
        bench.add("mmul 512 double", F64, () -> wide.mmul(wide));

        INDArray matrix = Data.normal(2000, 2000), column = Data.normal(2000, 1), stack = Data.normal(32, 64, 64);
        INDArray x = Data.positive(1_000_000), y = Data.positive(1_000_000), total = Data.positive(1_000_000);
        bench.add("gemv 2000x2000", F32, () -> matrix.mmul(column));
        bench.add("batched 32 of 64x64x64", F32, () -> Nd4j.matmul(stack, stack));
        bench.add("dot 1e6", STEPS, () -> Nd4j.getBlasWrapper().dot(x, y));
        bench.add("axpy 1e6", F32, () -> {
            Nd4j.getBlasWrapper().level1().axpy(x.length(), 0.5, x, total);
            return total;
        });

        INDArray tall = Data.normal(200, 100).dup('f');
        INDArray u = Nd4j.create(new int[] {200, 200}, 'f'), vt = Nd4j.create(new int[] {100, 100}, 'f');
        bench.add("gesvd 200x100", PASS, () -> {
            INDArray singular = Nd4j.create(DataType.FLOAT, 100);
            Nd4j.getBlasWrapper().lapack().gesvd(tall.dup('f'), singular, u, vt);
            return singular;
        });
        INDArray root = Data.normal(128, 128).castTo(DataType.DOUBLE);
        INDArray gram = root.mmul(root.transpose()).divi(256);
        // Stock accepts only a matrix that is symmetric to the last bit.
        INDArray spd = gram.add(gram.transpose()).addi(Nd4j.eye(128).castTo(DataType.DOUBLE));
        bench.add("cholesky 128 double", F64, () -> Nd4j.linalg.cholesky(spd));
        bench.run();
    }
}
