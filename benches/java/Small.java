package bench;

import static bench.Tolerance.*;

import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.factory.Nd4j;
import org.nd4j.linalg.ops.transforms.Transforms;

/** Calls whose cost is mostly overhead. */
final class Small {
    public static void main(String[] args) {
        Bench bench = new Bench(args);
        for (int n : new int[] {10, 1000}) {
            INDArray a = Data.positive(n), b = Data.normal(n), total = Data.normal(n);
            bench.add("add " + n, F32, () -> a.add(b));
            bench.add("addi " + n, F32, () -> total.addi(b));
            bench.add("sumNumber " + n, F32, a::sumNumber);
        }
        INDArray v = Data.normal(100), m = Data.normal(10, 10), n = Data.normal(30, 30);
        bench.add("scalar mul 100", F32, () -> v.mul(1.5));
        bench.add("tanh 100", F32, () -> Transforms.tanh(v));
        bench.add("dup 100", EXACT, v::dup);
        bench.add("mmul 10x10", F32, () -> m.mmul(m));
        bench.add("getRow and mul 30x30", F32, () -> n.getRow(7).mul(n.getRow(11)));
        bench.add("argMax of rows 30x30", EXACT, () -> n.argMax(1));
        bench.add("create 100", EXACT, () -> Nd4j.create(DataType.FLOAT, 10, 10));
        bench.run();
    }
}
