import static org.nd4j.linalg.indexing.NDArrayIndex.all;
import static org.nd4j.linalg.indexing.NDArrayIndex.interval;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.atomic.LongAdder;
import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.api.memory.MemoryWorkspace;
import org.nd4j.linalg.api.memory.conf.WorkspaceConfiguration;
import org.nd4j.linalg.api.memory.enums.LearningPolicy;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.api.ops.DynamicCustomOp;
import org.nd4j.linalg.api.ops.impl.shape.Gather;
import org.nd4j.linalg.factory.Nd4j;
import org.nd4j.linalg.ops.transforms.Transforms;

/**
 * Runs random cases on many threads for {@code args[0]} minutes, while the collector runs again and again. An instance
 * is one case, which its seed decides. The first wrong answer ends the process.
 */
final class MixedOps {
    private static final int THREADS = 32;
    /** A thread then gives way to a new one, so that what threads leave behind shows too. */
    private static final int CASES_PER_THREAD = 500;
    /** Sides are spread evenly over the powers of 2 below this one. The largest arrays are split over threads. */
    private static final int SIDE_BITS = 9;
    private static final int MILLISECONDS_BETWEEN_COLLECTIONS = 200;

    private static final DataType[] SIGNED = {DataType.DOUBLE, DataType.FLOAT, DataType.FLOAT16, DataType.INT64,
        DataType.INT32, DataType.INT16, DataType.INT8};
    /** Small enough for many arrays to spill. */
    private static final WorkspaceConfiguration WORKSPACE =
            WorkspaceConfiguration.builder().initialSize(1 << 20).policyLearning(LearningPolicy.NONE).build();

    private static final LongAdder ANSWERS = new LongAdder(), REFUSALS = new LongAdder();
    /** The check of an array that another thread has made, and which may have outlived that thread. */
    private static final AtomicReference<Runnable> HANDED_OVER = new AtomicReference<>(() -> {});

    private interface Family {
        void run(MixedOps ops) throws IOException;
    }

    private static final List<Family> FAMILIES = List.of(MixedOps::maps, MixedOps::reductions, MixedOps::products,
            MixedOps::views, MixedOps::casts, MixedOps::indexing, MixedOps::concatenation, MixedOps::sorting,
            MixedOps::files, MixedOps::workspaces, MixedOps::closing, MixedOps::handingOver, MixedOps::badCalls);

    private final SplittableRandom random;
    private final DataType type;
    private final Matrix a;
    private final INDArray x;

    private MixedOps(long seed) {
        random = new SplittableRandom(seed);
        type = random.nextBoolean() ? DataType.FLOAT : DataType.DOUBLE;
        a = Matrix.random(side(SIDE_BITS), side(SIDE_BITS), random);
        x = array(a);
    }

    public static void main(String[] args) throws InterruptedException {
        long end = System.nanoTime() + (long) (Double.parseDouble(args[0]) * 60e9);
        Thread.setDefaultUncaughtExceptionHandler((thread, failure) -> {
            failure.printStackTrace();
            System.exit(1);
        });
        System.out.println(Nd4j.getBackend().buildInfo());
        List<Thread> threads = new ArrayList<>();
        long started = 0, collections = 0;
        while (System.nanoTime() < end) {
            threads.removeIf(thread -> !thread.isAlive());
            while (threads.size() < THREADS) {
                long firstSeed = started++ * CASES_PER_THREAD;
                Thread thread = new Thread(() -> runCases(firstSeed, end));
                thread.start();
                threads.add(thread);
            }
            Thread.sleep(MILLISECONDS_BETWEEN_COLLECTIONS);
            System.gc();
            collections++;
        }
        for (Thread thread : threads) {
            thread.join();
        }
        System.out.printf("%d answers, %d refusals, %d threads, %d collections%n", ANSWERS.sum(), REFUSALS.sum(),
                started, collections);
    }

    private static void runCases(long firstSeed, long end) {
        for (long seed = firstSeed; seed < firstSeed + CASES_PER_THREAD && System.nanoTime() < end; seed++) {
            try {
                FAMILIES.get((int) (seed % FAMILIES.size())).run(new MixedOps(seed));
            } catch (IOException | RuntimeException | AssertionError failure) {
                throw new AssertionError("Case " + seed + " failed", failure);
            }
        }
        // Half of the threads leave their workspace to the collector.
        if (firstSeed / CASES_PER_THREAD % 2 == 0) {
            Nd4j.getWorkspaceManager().destroyAllWorkspacesForCurrentThread();
        }
    }

    private int side(int bits) {
        return (int) Math.pow(2, random.nextDouble(bits));
    }

    private INDArray array(Matrix matrix) {
        return matrix.toArray(type).dup(random.nextBoolean() ? 'c' : 'f');
    }

    private static void check(Matrix expected, INDArray actual) {
        check(expected, actual, 0);
    }

    private static void check(Matrix expected, INDArray actual, double tolerance) {
        expected.check(actual, tolerance);
        ANSWERS.increment();
    }

    private static void checkRefused(String words, Runnable call) {
        try {
            call.run();
        } catch (RuntimeException refusal) {
            if (!String.valueOf(refusal.getMessage()).contains(words)) {
                throw new AssertionError("The refusal does not say \"" + words + "\"", refusal);
            }
            REFUSALS.increment();
            return;
        }
        throw new AssertionError("No refusal that says \"" + words + "\"");
    }

    private void maps() {
        Matrix b = Matrix.random(a.rows, a.columns, random), row = Matrix.random(1, a.columns, random);
        check(new Matrix(a.rows, a.columns, (i, j) -> a.at(i, j) * b.at(i, j) + 3), x.mul(array(b)).addi(3));
        check(a.plusRow(row), x.addRowVector(array(row)));
        check(a.map(value -> Math.tanh(value / 8)), Transforms.tanh(x.div(8), false), 1e-6);
        check(a.map(value -> value > 0 ? 1 : 0), x.gt(0).castTo(type));
    }

    private void reductions() {
        Matrix sums = a.reduceRows(Double::sum);
        check(sums, x.sum(true, 1));
        check(sums.map(sum -> sum / a.columns), x.mean(true, 1), 1e-5);
        check(sums.transpose().reduceRows(Double::sum), x.sum(true, 0, 1));
        check(a.transpose().reduceRows(Math::max).transpose(), x.max(true, 0));
    }

    private void products() {
        Matrix b = Matrix.random(a.columns, side(SIDE_BITS - 2), random);
        check(a.times(b), x.mmul(array(b)));
    }

    private void views() {
        int first = random.nextInt(a.rows);
        Matrix alternate = new Matrix((a.rows - first + 1) / 2, a.columns, (i, j) -> a.at(first + 2 * i, j));
        // ND4J's interval() misplaces the end of a range of one element if its step is above 1.
        INDArray view = x.get(interval(first, Math.min(2, a.rows - first), a.rows), all());
        check(alternate.transpose(), view.transpose());
        view.negi();
        check(new Matrix(a.rows, a.columns, (i, j) -> a.at(i, j) * (i >= first && (i - first) % 2 == 0 ? -1 : 1)), x);
    }

    private void casts() {
        check(a, x.castTo(SIGNED[random.nextInt(SIGNED.length)]).castTo(DataType.BFLOAT16));
        check(a.map(value -> (int) (value / 4)), x.div(4).castTo(DataType.INT32));
    }

    private void indexing() {
        int[] picks = random.ints(side(SIDE_BITS), 0, a.rows).toArray();
        check(new Matrix(picks.length, a.columns, (i, j) -> a.at(picks[i], j)), Nd4j.pullRows(x, 1, picks));
        int row = picks[0], column = random.nextInt(a.columns);
        x.putScalar(row, column, 99);
        check(new Matrix(a.rows, 1, (i, j) -> i == row ? 99 : a.at(i, column)), x.getColumn(column, true));
    }

    private void concatenation() {
        Matrix b = Matrix.random(a.rows, side(SIDE_BITS), random);
        check(new Matrix(a.rows, a.columns + b.columns, (i, j) -> j < a.columns ? a.at(i, j) : b.at(i, j - a.columns)),
                Nd4j.concat(1, x, array(b)));
    }

    private void sorting() {
        double[][] sorted = new double[a.rows][];
        Arrays.setAll(sorted, row -> Arrays.stream(a.row(row)).sorted().toArray());
        check(new Matrix(a.rows, a.columns, (i, j) -> sorted[i][j]), Nd4j.sort(x, 1, true));
    }

    private void files() throws IOException {
        Path file = Files.createTempFile("soak", ".npy");
        Nd4j.writeAsNumpy(x, file.toFile());
        check(a, Nd4j.createFromNpyFile(file.toFile()));
        Files.delete(file);
        checkRefused(file.toString(), () -> Nd4j.factory().createFromNpyFile(file.toFile()));
        check(a.transpose(), Nd4j.createNpyFromByteArray(Nd4j.toNpyByteArray(x.transpose())));
    }

    private void workspaces() {
        INDArray detached;
        try (MemoryWorkspace workspace = Nd4j.getWorkspaceManager().getAndActivateWorkspace(WORKSPACE, "soak")) {
            INDArray inside = x.add(1).muli(2);
            if (inside.data().getParentWorkspace() != workspace) {
                throw new AssertionError("The result is not in the workspace");
            }
            detached = inside.sub(x).detach();
        }
        check(a.map(value -> value + 2), detached);
    }

    private void closing() {
        INDArray view;
        try (INDArray doubled = x.add(x)) {
            view = doubled.transpose();
            check(a.transpose().map(value -> 2 * value), view);
        }
        checkRefused("released", () -> view.data().getDouble(0));
        // Its memory is likely to be a block that some thread has just closed.
        try (INDArray zeros = Nd4j.create(type, a.rows, a.columns)) {
            check(a.map(value -> 0), zeros);
        }
    }

    private void handingOver() {
        HANDED_OVER.getAndSet(() -> check(a.map(value -> -value), x.neg())).run();
    }

    private void badCalls() {
        int index = random.nextInt(100_000, 1_000_000);
        checkRefused(String.valueOf(index), () -> Nd4j.exec(new Gather(x, Nd4j.createFromArray(0, index), 0)));
        checkRefused("zero", () -> x.castTo(DataType.INT32).div(0));
        INDArray misfit = Nd4j.ones(type, a.columns + 1, a.columns + 1);
        DynamicCustomOp product = DynamicCustomOp.builder("matmul").addInputs(x, misfit).addOutputs(x).build();
        checkRefused(String.valueOf(a.columns + 1), () -> Nd4j.exec(product));
        check(a, x);
    }
}
