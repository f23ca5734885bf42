package dev.nativeops.nd4j;

import static dev.nativeops.nd4j.Checks.assertHolds;
import static dev.nativeops.nd4j.Checks.assertRefused;
import static dev.nativeops.nd4j.Checks.counting;
import static dev.nativeops.nd4j.Checks.matrix;
import static dev.nativeops.nd4j.Checks.vector;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.nd4j.linalg.api.buffer.DataType.DOUBLE;
import static org.nd4j.linalg.api.buffer.DataType.FLOAT;
import static org.nd4j.linalg.api.buffer.DataType.INT32;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.function.IntConsumer;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.api.ops.DynamicCustomOp;
import org.nd4j.linalg.api.rng.Random;
import org.nd4j.linalg.factory.Nd4j;

/** Many Java threads at once. Every call has a number of its own, so an answer or error that strays is seen. */
class ThreadsTest {
    private static final int THREADS = 12;
    private static final int ROUNDS = 240;
    /** Long enough for the library's workers to join in. */
    private static final int LARGE = 1 << 17;

    private final INDArray shared = counting(DOUBLE, LARGE);

    /** What {@code work} gives on each of the threads, which start together and have ended on return. */
    private static <T> List<T> together(IntFunction<T> work) throws Exception {
        CyclicBarrier start = new CyclicBarrier(THREADS);
        List<Callable<T>> tasks = new ArrayList<>();
        for (int index = 0; index < THREADS; index++) {
            int thread = index;
            tasks.add(() -> {
                start.await();
                return work.apply(thread);
            });
        }
        ExecutorService pool = Executors.newFixedThreadPool(THREADS);
        try {
            List<T> results = new ArrayList<>();
            for (Future<T> result : pool.invokeAll(tasks, 5, TimeUnit.MINUTES)) {
                results.add(result.get());
            }
            return results;
        } finally {
            pool.shutdownNow();
            pool.awaitTermination(1, TimeUnit.MINUTES);
        }
    }

    @Test
    void aSharedGeneratorLosesAndRepeatsNoDraws() throws Exception {
        for (Function<Random, Double> draw : List.<Function<Random, Double>>of(random -> (double) random.nextLong(),
                Random::nextGaussian, random -> random.nextDouble(new long[] {3}).getDouble(1))) {
            Random alone = Nd4j.getRandomFactory().getNewRandomInstance(7);
            Random common = Nd4j.getRandomFactory().getNewRandomInstance(7);
            Stream<Double> drawn = together(thread -> Stream.generate(() -> draw.apply(common)).limit(2000)
                    .collect(Collectors.toList())).stream().flatMap(List::stream);
            assertArrayEquals(Stream.generate(() -> draw.apply(alone)).limit(2000 * THREADS).sorted().toArray(),
                    drawn.sorted().toArray());
        }
    }

    private static void small(int n) {
        INDArray x = matrix(FLOAT, 2, n, 1, 2, 3);
        assertHolds(x.add(n).muli(2), 4 * n, 2 * n + 2, 2 * n + 4, 2 * n + 6);
        assertHolds(x.transpose().sum(1), n + 2, 4);
        assertHolds(x.mmul(matrix(FLOAT, 2, 1, 2, 0, 1)), n, 2 * n + 1, 2, 7);
        assertHolds(Nd4j.concat(1, x, x).castTo(INT32), n, 1, n, 1, 2, 3, 2, 3);
        assertHolds(Nd4j.sort(vector(DOUBLE, n, -n, 0), true), -n, 0, n);
    }

    private void large(int n) {
        try (INDArray sum = shared.add(n)) {
            assertEquals(LARGE * (n + (LARGE - 1) / 2.0), sum.sumNumber().doubleValue());
        }
        // Its memory is likely to be a block that some thread has just closed.
        try (INDArray zeros = Nd4j.create(DOUBLE, LARGE)) {
            assertEquals(0, zeros.amaxNumber().doubleValue());
        }
    }

    private static void newShape(int n) {
        assertHolds(Nd4j.ones(FLOAT, 2, n).sum(1), n, n);
    }

    private static void failing(int n) {
        INDArray x = vector(FLOAT, 1, 2, 3), z = vector(FLOAT, n);
        DynamicCustomOp gather = DynamicCustomOp.builder("gather")
                .addInputs(x, vector(INT32, 100_000 + n)).addOutputs(z).addIntegerArguments(0).build();
        assertRefused(String.valueOf(100_000 + n), () -> Nd4j.exec(gather));
        assertHolds(z.add(1), n + 1);
    }

    @Test
    void mixedCallsGetTheirOwnAnswersAndErrors() throws Exception {
        List<IntConsumer> calls = List.of(ThreadsTest::small, this::large, ThreadsTest::newShape, ThreadsTest::failing);
        together(thread -> {
            for (int round = 0; round < ROUNDS; round++) {
                calls.get((thread + round) % calls.size()).accept(1 + thread * ROUNDS + round);
            }
            return null;
        });
    }

    @Test
    void arraysOutliveTheThreadsThatMadeThem() throws Exception {
        List<INDArray> kept = together(thread -> vector(FLOAT, 0, 1).add(thread));
        System.gc();
        together(thread -> {
            for (int round = 1; round <= ROUNDS; round++) {
                small(round);
                int other = (thread + round) % THREADS;
                assertHolds(kept.get(other).neg(), -other, -other - 1);
            }
            return null;
        });
    }
}
