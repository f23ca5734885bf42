import static org.nd4j.linalg.indexing.NDArrayIndex.all;
import static org.nd4j.linalg.indexing.NDArrayIndex.interval;

import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.BinaryOperator;
import org.nd4j.common.primitives.Pair;
import org.nd4j.linalg.api.buffer.DataBuffer;
import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.api.ops.impl.scatter.ScatterUpdate;
import org.nd4j.linalg.factory.Nd4j;

/** The methods of arrays and of the factory that the backend replaces, and the seeded generators. */
final class ArrayMethods {
    private static final List<DataType> TYPES =
            List.of(DataType.FLOAT, DataType.DOUBLE, DataType.FLOAT16, DataType.INT32);
    private static final int ROUNDS = 4;

    /** Gets a seeded array of rank 2 or more. */
    private interface Method {
        Object call(INDArray x, Samples samples);
    }

    private final Program program = new Program();

    public static void main(String[] args) throws IOException {
        ArrayMethods methods = new ArrayMethods();
        methods.arithmetic();
        methods.reductions();
        methods.shapes();
        methods.factory();
        methods.generators();
        methods.program.run();
    }

    private void add(String name, boolean matrix, Method method) {
        for (DataType type : TYPES) {
            for (int round = 0; round < ROUNDS; round++) {
                program.add(name + " " + type + " " + round, samples -> {
                    long[] shape = samples.shape(2);
                    return method.call(samples.array(type, matrix ? Arrays.copyOf(shape, 2) : shape), samples);
                });
            }
        }
    }

    private static Map<String, BinaryOperator<INDArray>> sorted(Map<String, BinaryOperator<INDArray>> methods) {
        return new TreeMap<>(methods);
    }

    private void arithmetic() {
        sorted(Map.of("add", INDArray::add, "sub", INDArray::sub, "mul", INDArray::mul, "div", INDArray::div,
                "rsub", INDArray::rsub, "rdiv", INDArray::rdiv, "addi", INDArray::addi, "rdivi", INDArray::rdivi))
                .forEach((name, method) -> {
                    add(name, false, (x, s) -> method.apply(x, s.array(x.dataType(), x.shape())));
                    add(name + "-broadcast", false, (x, s) -> method.apply(x, s.array(x.dataType(), x.size(-2), 1)));
                });
        add("numbers", false, (x, s) -> new INDArray[] {
            x.add(2), x.sub(2), x.mul(3), x.div(2), x.rsub(9), x.rdiv(9), x.dup().assign(4), x.dup().muli(2.5)
        });
        sorted(Map.of("addRowVector", INDArray::addRowVector, "subRowVector", INDArray::subRowVector,
                "mulRowVector", INDArray::mulRowVector, "divRowVector", INDArray::divRowVector,
                "rsubiRowVector", INDArray::rsubiRowVector, "rdiviRowVector", INDArray::rdiviRowVector,
                "putiRowVector", INDArray::putiRowVector))
                .forEach((name, method) ->
                        add(name, true, (x, s) -> method.apply(x, s.array(x.dataType(), x.size(1)))));
        sorted(Map.of("addColumnVector", INDArray::addColumnVector, "subColumnVector", INDArray::subColumnVector,
                "mulColumnVector", INDArray::mulColumnVector, "divColumnVector", INDArray::divColumnVector,
                "rsubiColumnVector", INDArray::rsubiColumnVector, "putiColumnVector", INDArray::putiColumnVector))
                .forEach((name, method) ->
                        add(name, true, (x, s) -> method.apply(x, s.array(x.dataType(), x.size(0), 1))));
        add("mmul", true, (x, s) -> x.mmul(s.array(x.dataType(), x.size(1), 1 + s.random.nextInt(4))));
        add("mmul-vector", true, (x, s) -> x.mmul(s.array(x.dataType(), x.size(1))));
        add("mmuli", true, (x, s) -> x.mmuli(s.array(x.dataType(), x.size(1), x.size(1))));
        add("gemm", true, (x, s) -> Nd4j.gemm(x, s.array(x.dataType(), 3, x.size(0)), true, true));
    }

    private void reductions() {
        add("reductions", false, (x, s) -> {
            int[] axes = s.axes(x.rank());
            boolean keep = s.random.nextBoolean();
            return new INDArray[] {
                x.sum(keep, axes), x.mean(keep, axes), x.max(keep, axes), x.min(keep, axes), x.norm1(keep, axes),
                x.norm2(keep, axes), x.sum(), x.sum(-1), x.argMax(axes), x.argMax()
            };
        });
        add("sumNumber", false, (x, s) -> Nd4j.scalar(x.dataType(), x.sumNumber()));
        add("cumsum", false, (x, s) -> x.cumsum(s.random.nextInt(x.rank())));
        add("cumsumi-vector", true, (x, s) -> x.getRow(1, s.random.nextBoolean()).cumsumi(0));
    }

    private void shapes() {
        add("tensorAlongDimension", false, (x, s) -> {
            int[] axes = s.axes(x.rank());
            return x.tensorAlongDimension(s.random.nextInt((int) x.tensorsAlongDimension(axes)), axes);
        });
        add("rows", true,
                (x, s) -> new INDArray[] {x.getRow(1), x.getColumn(1), x.getRows(1, 0), x.get(all(), interval(1, 2))});
        add("copies", false, (x, s) -> new INDArray[] {x.dup('f'), x.castTo(DataType.INT64), x.ulike(), x.ravel()});
        add("tadPack", false, (x, s) -> {
            INDArray array = x.dup(s.random.nextBoolean() ? 'c' : 'f').swapAxes(0, s.random.nextInt(x.rank()));
            Pair<DataBuffer, DataBuffer> pack =
                    Nd4j.getExecutioner().getTADManager().getTADOnlyShapeInfo(array, s.axes(x.rank()));
            return new INDArray[] {Nd4j.createFromArray(pack.getFirst().asLong()),
                    Nd4j.createFromArray(pack.getSecond().asLong())};
        });
        add("shapeInfo", false, (x, s) -> {
            long[] shape = s.random.longs(s.random.nextInt(4), 0, 3).toArray();
            return Nd4j.createFromArray(Nd4j.create(x.dataType(), shape, s.random.nextBoolean() ? 'c' : 'f')
                    .shapeInfoJava());
        });
    }

    private void factory() {
        add("sort", false, (x, s) -> Nd4j.sort(x.dup(), s.random.nextInt(x.rank()), s.random.nextBoolean()));
        add("pullRows", true, (x, s) -> Nd4j.pullRows(x, s.random.nextInt(2), 1, 0, 1));
        add("average", false, (x, s) -> Nd4j.averageAndPropagate(List.of(x.dup(), x.mul(3).dup())));
        add("shuffle", true, (x, s) -> {
            INDArray rows = x.dup();
            Nd4j.shuffle(rows, new Random(5), 1);
            return rows;
        });
        add("scatterUpdate", true, ArrayMethods::scatterUpdate);
    }

    @SuppressWarnings("deprecation") // DL4J's embedding layers call it.
    private static INDArray scatterUpdate(INDArray x, Samples samples) {
        INDArray updates = samples.array(x.dataType(), 3, x.size(1));
        Nd4j.scatterUpdate(ScatterUpdate.UpdateOp.ADD, x, Nd4j.createFromArray(1, 0, 1), updates, 1);
        return x;
    }

    private void generators() {
        for (DataType type : List.of(DataType.FLOAT, DataType.DOUBLE)) {
            program.add("exact-uniform " + type,
                    samples -> new INDArray[] {Nd4j.rand(type, 7, 9), Nd4j.rand(type, 50_000)});
            program.add("normal " + type, samples -> new INDArray[] {Nd4j.randn(type, 7, 9), Nd4j.randn(type, 50_001)});
        }
        program.add("exact-draws DOUBLE", samples -> Nd4j.createFromArray(new double[] {
            Nd4j.getRandom().nextInt(), Nd4j.getRandom().nextFloat(), Nd4j.getRandom().nextDouble(),
            Nd4j.getRandom().nextLong() >> 12, Nd4j.getRandom().nodeState() >> 12
        }));
    }
}
