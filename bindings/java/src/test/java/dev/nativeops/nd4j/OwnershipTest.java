package dev.nativeops.nd4j;

import static dev.nativeops.nd4j.Checks.assertHolds;
import static dev.nativeops.nd4j.Checks.assertRefused;
import static dev.nativeops.nd4j.Checks.counting;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.nd4j.linalg.api.buffer.DataType.FLOAT;

import dev.nativeops.nd4j.execution.NamedOps;
import dev.nativeops.nd4j.memory.Collector;
import dev.nativeops.nd4j.memory.Heap;
import java.nio.FloatBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.function.DoubleSupplier;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import org.bytedeco.javacpp.FloatPointer;
import org.bytedeco.javacpp.indexer.FloatIndexer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.nd4j.linalg.api.buffer.DataBuffer;
import org.nd4j.linalg.api.memory.MemoryWorkspace;
import org.nd4j.linalg.api.memory.conf.WorkspaceConfiguration;
import org.nd4j.linalg.api.memory.enums.AllocationPolicy;
import org.nd4j.linalg.api.memory.enums.LearningPolicy;
import org.nd4j.linalg.api.memory.enums.ResetPolicy;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.cpu.nativecpu.buffer.BaseCpuDataBuffer;
import org.nd4j.linalg.factory.Nd4j;
import org.nd4j.nativeblas.OpaqueDataBuffer;

/** Whatever can reach memory keeps it, and a reader that races its end gets the right value or an exception. */
class OwnershipTest {
    private static final int LENGTH = 1 << 19, LAST = LENGTH - 1;

    private static long liveBytes() {
        Collector.collectAll();
        return Heap.liveBytes();
    }

    private static MemoryWorkspace workspace(long bytes, ResetPolicy reset) {
        return Nd4j.getWorkspaceManager().createNewWorkspace(WorkspaceConfiguration.builder().initialSize(bytes)
                .policyAllocation(AllocationPolicy.STRICT).policyLearning(LearningPolicy.NONE).policyReset(reset)
                .build(), "ownership");
    }

    private static INDArray filled(MemoryWorkspace workspace, long length, int value) {
        workspace.notifyScopeEntered();
        try {
            return Nd4j.create(FLOAT, length).assign(value);
        } finally {
            workspace.close();
        }
    }

    /** Each takes something from a buffer, and later reads the last element through that alone. */
    static List<Function<DataBuffer, DoubleSupplier>> exports() {
        Function<FloatPointer, DoubleSupplier> pointer = kept -> () -> kept.get(LAST);
        Function<FloatBuffer, DoubleSupplier> nio = kept -> () -> kept.get(LAST);
        Function<FloatIndexer, DoubleSupplier> indexer = kept -> () -> kept.get(LAST);
        Function<OpaqueDataBuffer, DoubleSupplier> handle =
                kept -> () -> new FloatPointer(kept.primaryBuffer()).get(LAST);
        return List.of(
                pointer.compose(data -> (FloatPointer) data.pointer()),
                pointer.compose(data -> new FloatPointer(data.addressPointer())),
                nio.compose(DataBuffer::asNioFloat),
                nio.compose(data -> ((FloatPointer) data.pointer()).asBuffer().slice()),
                indexer.compose(data -> (FloatIndexer) data.indexer()),
                handle.compose(data -> ((BaseCpuDataBuffer) data).getOpaqueDataBuffer()));
    }

    @ParameterizedTest
    @MethodSource("exports")
    void whatReachesMemoryKeepsItAndNoLonger(Function<DataBuffer, DoubleSupplier> export) {
        long before = liveBytes();
        List<DoubleSupplier> readers = new ArrayList<>();
        for (boolean closed : new boolean[] {false, true}) {
            INDArray sevens = Nd4j.create(FLOAT, LENGTH).assign(7);
            readers.add(export.apply(sevens.data()));
            if (closed) {
                sevens.close();
            }
            sevens = null;
        }
        assertTrue(liveBytes() - before > 7L * LENGTH);
        Nd4j.create(FLOAT, LENGTH).assign(9).add(1);
        readers.forEach(reader -> assertEquals(7, reader.getAsDouble()));
        readers.clear();
        assertTrue(liveBytes() - before < LENGTH);
    }

    static List<ToDoubleFunction<INDArray>> reads() {
        return List.of(x -> x.getDouble(LAST), x -> x.data().asFloat()[LAST], x -> x.data().dup().getDouble(LAST),
                x -> x.meanNumber().doubleValue(), x -> x.unsafeDuplication().getDouble(LAST));
    }

    private static void race(INDArray ones, ToDoubleFunction<INDArray> read, Runnable end) throws Exception {
        CountDownLatch reading = new CountDownLatch(1), ended = new CountDownLatch(1);
        CompletableFuture<Double> reader = CompletableFuture.supplyAsync(() -> {
            double value = read.applyAsDouble(ones);
            reading.countDown();
            try {
                while (value == 1 && ended.getCount() > 0) {
                    value = read.applyAsDouble(ones);
                }
                return value == 1 ? read.applyAsDouble(ones) : value;
            } catch (RuntimeException refusal) {
                return null;
            }
        });
        reader.whenComplete((value, failure) -> reading.countDown());
        reading.await();
        end.run();
        ended.countDown();
        assertEquals(null, reader.get());
    }

    @ParameterizedTest
    @MethodSource("reads")
    void aReaderThatRacesACloseSeesNoOtherArray(ToDoubleFunction<INDArray> read) throws Exception {
        for (int round = 0; round < 20; round++) {
            INDArray ones = Nd4j.ones(FLOAT, LENGTH);
            race(ones, read, () -> {
                ones.close();
                Nd4j.create(FLOAT, LENGTH).assign(2);
            });
        }
    }

    @ParameterizedTest
    @MethodSource("reads")
    void aReaderThatRacesAWorkspaceSeesNoOtherArray(ToDoubleFunction<INDArray> read) throws Exception {
        for (int round = 0; round < 20; round++) {
            // Stock's own check of scopes passes over a circular workspace.
            MemoryWorkspace ring = workspace(4L * LENGTH, ResetPolicy.ENDOFBUFFER_REACHED);
            race(filled(ring, LENGTH, 1), read, () -> filled(ring, LENGTH, 2));
            race(filled(ring, LENGTH, 1), read, () -> {
                Nd4j.getWorkspaceManager().destroyWorkspace(ring);
                Nd4j.create(FLOAT, LENGTH + 256).assign(2);
            });
        }
    }

    @Test
    void anArrayOutlastsItsScopeUntilItsMemoryIsReused() {
        MemoryWorkspace workspace = workspace(4096, ResetPolicy.BLOCK_LEFT);
        workspace.notifyScopeEntered();
        INDArray first = counting(FLOAT, 8), second = counting(FLOAT, 2);
        workspace.close();
        filled(workspace, 8, 5);
        assertRefused("given its memory to another", () -> first.getDouble(0));
        assertRefused("given its memory to another", () -> first.putScalar(0, 1));
        filled(workspace, 1, 5);
        filled(workspace, 1, 5);
        assertHolds(second, 0, 1);
        filled(workspace, 9, 5);
        filled(workspace, 1, 5);
        assertRefused("given its memory to another", () -> second.getDouble(0));
        Nd4j.getWorkspaceManager().destroyWorkspace(workspace);
    }

    @Test
    void stocksOwnUseOfAddressesDoesNotDelayAClose() {
        INDArray rows = Nd4j.ones(FLOAT, 1 << 14, 32);
        Nd4j.shuffle(rows, new Random(1), 1);
        Nd4j.getMemoryManager().memset(rows);
        Nd4j.convertToNumpy(rows).close();
        long open = Heap.liveBytes();
        rows.close();
        assertTrue(open - Heap.liveBytes() >= 4L * LENGTH);
    }

    @Test
    void aCopyCannotOverrunItsTarget() {
        assertRefused("do not fit",
                () -> Nd4j.getMemoryManager().memcpy(counting(FLOAT, 2).data(), counting(FLOAT, 3).data()));
    }

    @Test
    void aRefusedOpLeavesItsOutputAsZeros() {
        INDArray square = Nd4j.ones(FLOAT, 100, 100), closed = square.dup();
        closed.close();
        for (INDArray right : List.of(Nd4j.ones(FLOAT, 7, 100), closed)) {
            square.mul(42).close();
            INDArray output = square.ulike();
            assertRefused("", () -> NamedOps.call("matmul").input(square).input(right).output(output).run());
            assertEquals(0.0, output.amaxNumber());
        }
    }

    @Test
    void keptScalarsHoldLittle() {
        INDArray vector = counting(FLOAT, 200);
        List<INDArray> kept = new ArrayList<>();
        long before = liveBytes();
        for (int round = 0; round < 1000; round++) {
            for (int dropped = 0; dropped < 40; dropped++) {
                vector.add(1).sum();
            }
            kept.add(vector.sum());
        }
        assertTrue(liveBytes() - before < 300L * kept.size());
    }
}
