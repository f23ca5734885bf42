package dev.nativeops.nd4j;

import static dev.nativeops.nd4j.Checks.assertHolds;
import static dev.nativeops.nd4j.Checks.assertRefused;
import static dev.nativeops.nd4j.Checks.counting;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.nd4j.linalg.api.buffer.DataType.FLOAT;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.Function;
import org.bytedeco.javacpp.FloatPointer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.nd4j.linalg.api.buffer.DataBuffer;
import org.nd4j.linalg.api.memory.MemoryWorkspace;
import org.nd4j.linalg.api.memory.conf.WorkspaceConfiguration;
import org.nd4j.linalg.api.memory.enums.LearningPolicy;
import org.nd4j.linalg.api.memory.enums.LocationPolicy;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.cpu.nativecpu.buffer.BaseCpuDataBuffer;
import org.nd4j.linalg.factory.Nd4j;

class MemoryTest {
    /** Runs {@code work} in a workspace, which is then destroyed. */
    private static <T> T inWorkspace(WorkspaceConfiguration.WorkspaceConfigurationBuilder configuration,
            Function<MemoryWorkspace, T> work) {
        MemoryWorkspace workspace = Nd4j.getWorkspaceManager()
                .getAndActivateWorkspace(configuration.policyLearning(LearningPolicy.NONE).build(), "test");
        try {
            return work.apply(workspace);
        } finally {
            workspace.close();
            Nd4j.getWorkspaceManager().destroyWorkspace(workspace);
        }
    }

    @Test
    void closeFreesAtOnce() {
        INDArray array = Nd4j.create(FLOAT, 1 << 22);
        long open = Nd4j.getEnvironment().getDeviceCouner(0);
        array.close();
        assertTrue(open - Nd4j.getEnvironment().getDeviceCouner(0) >= 1 << 24);
    }

    @ParameterizedTest
    @ValueSource(ints = {4, 100_000})
    void aViewOfAClosedArrayIsAnError(int columns) {
        INDArray parent = Nd4j.ones(FLOAT, 2, columns), row = parent.getRow(1), transposed = parent.transpose();
        parent.close();
        for (INDArray view : new INDArray[] {row, transposed}) {
            assertRefused("released", () -> view.getDouble(1));
            assertRefused("released", () -> view.putScalar(1, 0));
            assertRefused("closed", () -> view.add(1));
            assertRefused("closed", view::sum);
            assertRefused("released", () -> Nd4j.sort(view, true));
        }
    }

    @Test
    void aViewCannotReachItsNeighboursInTheSlab() {
        INDArray small = counting(FLOAT, 4), neighbour = counting(FLOAT, 4);
        INDArray tooLong = Nd4j.create(small.data(), new long[] {16}, new long[] {1}, 1, 'c');
        assertRefused("past its storage of 16 bytes", () -> tooLong.assign(7));
        assertThrows(IndexOutOfBoundsException.class, () -> tooLong.putScalar(8, 7));
        assertThrows(IndexOutOfBoundsException.class, () -> small.data().getFloat(-1));
        assertHolds(neighbour, 0, 1, 2, 3);
    }

    @Test
    void uninitialisedArraysHoldZerosAsOnStock() {
        INDArray ones = Nd4j.ones(FLOAT, 100, 100);
        for (int use = 0; use < 5; use++) {
            ones.mul(7).close();
            INDArray fresh = ones.ulike();
            switch (use) {
                case 0: assertEquals(0, fresh.getDouble(99, 99)); break;
                case 1: assertEquals(0, new FloatPointer(fresh.data().addressPointer()).get(9999)); break;
                case 2: fresh.getRow(0).assign(1); assertEquals(100.0, fresh.sumNumber()); break;
                case 3: assertEquals(100.0, fresh.assign(ones.getRow(0)).sumNumber()); break;
                default: assertEquals(100.0, Nd4j.gemm(ones, ones, fresh, false, false, 1, 1).maxNumber());
            }
        }
    }

    @Test
    void growingABufferCarriesItsViewsAlong() {
        DataBuffer buffer = counting(FLOAT, 4).data(), view = Nd4j.createBuffer(buffer, 2, 2);
        buffer.reallocate(5000).put(3, 9);
        assertEquals(5000, buffer.length());
        assertEquals(9, view.getFloat(1));
        assertEquals(2, new FloatPointer(((BaseCpuDataBuffer) view).getOpaqueDataBuffer().primaryBuffer()).get());
        assertEquals(0, buffer.getFloat(4999));
    }

    @Test
    void sharedStorageIsNotOfferedForReuse() {
        INDArray array = counting(FLOAT, 2, 2);
        assertEquals(1, Nd4j.getExecutioner().useCount(array.data()));
        INDArray row = array.getRow(1);
        assertEquals(2, Nd4j.getExecutioner().useCount(array.data()));
        assertEquals(2, Nd4j.getExecutioner().useCount(row.data()));
    }

    @Test
    void anArrayThatOutlivesItsWorkspaceDoesNoHarm() {
        INDArray large = inWorkspace(WorkspaceConfiguration.builder().initialSize(8 << 20), workspace -> {
            INDArray sum = counting(FLOAT, 3).add(1);
            assertTrue(sum.isAttached() && workspace.getCurrentOffset() > 0);
            assertHolds(sum, 1, 2, 3);
            return sum;
        });
        assertRefused("workspace", () -> large.getDouble(1));
        assertHolds(inWorkspace(WorkspaceConfiguration.builder().initialSize(4096), any -> counting(FLOAT, 2)), 0, 1);
    }

    @Test
    void aMappedWorkspaceWritesToItsFile(@TempDir Path folder) throws Exception {
        Path file = folder.resolve("données.bin");
        INDArray leaked = inWorkspace(WorkspaceConfiguration.builder().initialSize(4096)
                .policyLocation(LocationPolicy.MMAP).tempFilePath(file.toString()),
                any -> Nd4j.create(FLOAT, 4).addi(5));
        assertEquals(5, ByteBuffer.wrap(Files.readAllBytes(file)).order(ByteOrder.nativeOrder()).getFloat(12));
        assertRefused("workspace", () -> leaked.getDouble(1));
    }

    @Test
    void theEnvironmentsLimitBinds() {
        Nd4j.getEnvironment().setMaxPrimaryMemory(1 << 26);
        try {
            assertRefused("limit of 67108864", () -> Nd4j.create(FLOAT, 1 << 25));
        } finally {
            Nd4j.getEnvironment().setMaxPrimaryMemory(0);
        }
    }

    @Test
    void theCachesStayBoundedAndSayHowLargeTheyAre() {
        DataBuffer data = Nd4j.createBuffer(FLOAT, 1 << 17, true);
        for (int columns = 2; columns < 50_000; columns++) {
            Nd4j.create(data, new long[] {2, columns}).getRow(1);
        }
        long shapes = Nd4j.getShapeInfoProvider().getCachedBytes();
        assertTrue(shapes > 500_000 && shapes < 2 << 20, shapes + " bytes");
        long tads = Nd4j.getExecutioner().getTADManager().getCachedBytes();
        assertTrue(tads > 0 && tads < 1 << 20, tads + " bytes");
    }
}
