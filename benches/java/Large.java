package bench;

import static org.nd4j.linalg.indexing.NDArrayIndex.*;
import static bench.Tolerance.*;

import java.io.File;
import java.io.IOException;
import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.factory.Nd4j;
import org.nd4j.linalg.ops.transforms.Transforms;

/** Arrays of 1e5 to 1e7 elements. Unless a label says otherwise, the input is 1000 by 1000 floats in c order. */
final class Large {
    public static void main(String[] args) throws IOException {
        Bench bench = new Bench(args);
        INDArray a = Data.normal(1000, 1000), p = Data.positive(1000, 1000), f = p.dup('f'), row = Data.normal(1000);
        INDArray huge = Data.positive(10_000_000), medium = Data.normal(100_000), total = Data.normal(100_000);
        INDArray view = a.get(interval(100, 900), interval(0, 2, 1000)), images = Data.positive(16, 32, 40, 40);
        INDArray points = Data.normal(400, 64), others = Data.normal(500, 64);
        int[] rows = Data.indices(1000, 1000);
        File saved = new File("saved.npy"), scratch = new File("scratch.npy");
        Nd4j.writeAsNumpy(a, saved);

        bench.add("addi 1e5", F32, () -> total.addi(medium));
        bench.add("add 1e7", F32, () -> huge.add(huge));
        bench.add("mul c by f", F32, () -> a.mul(f));
        bench.add("scalar add on a view 4e5", F32, () -> view.add(1));
        bench.add("addRowVector", F32, () -> a.addRowVector(row));
        bench.add("broadcast mul 16x32x40x40", F32, () -> images.mul(row.get(interval(0, 32)).reshape(1, 32, 1, 1)));
        bench.add("exp", F32, () -> Transforms.exp(a));
        bench.add("tanh", F32, () -> Transforms.tanh(a));
        bench.add("softmax of rows", F32, () -> Nd4j.nn.softmax(a, 1));
        bench.add("sum 1e7", STEPS, huge::sumNumber);
        bench.add("sum along 0", F32, () -> p.sum(0));
        bench.add("sum along 1", F32, () -> p.sum(1));
        bench.add("max along 1, f order", EXACT, () -> f.max(1));
        bench.add("variance along 0", PASS, () -> a.var(0));
        bench.add("argMax along 1", EXACT, () -> a.argMax(1));
        bench.add("cumsum along 1", F32, () -> p.cumsum(1));
        bench.add("transposed copy", EXACT, () -> a.transpose().dup('c'));
        bench.add("cast to double", EXACT, () -> a.castTo(DataType.DOUBLE));
        bench.add("cast to half", F16, () -> a.castTo(DataType.FLOAT16));
        bench.add("concat along 1", EXACT, () -> Nd4j.concat(1, a, p));
        bench.add("pullRows", EXACT, () -> Nd4j.pullRows(a, 1, rows));
        bench.add("sort 1e5", EXACT, () -> Nd4j.sort(medium.dup(), true));
        bench.add("randn", PASS, () -> {
            Nd4j.getRandom().setSeed(9);
            return Nd4j.randn(DataType.FLOAT, 1000, 1000);
        });
        bench.add("all distances 400x500x64", F32, () -> Transforms.allEuclideanDistances(points, others, 1));
        bench.add("npy load", EXACT, () -> Nd4j.createFromNpyFile(saved));
        bench.add("npy save", PASS, () -> {
            Nd4j.writeAsNumpy(a, scratch);
            return scratch.length();
        });
        bench.run();
    }
}
