package dev.nativeops.nd4j;

import static dev.nativeops.nd4j.Checks.assertHolds;
import static dev.nativeops.nd4j.Checks.assertRefused;
import static dev.nativeops.nd4j.Checks.counting;
import static dev.nativeops.nd4j.Checks.matrix;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.nd4j.linalg.api.buffer.DataType.DOUBLE;
import static org.nd4j.linalg.api.buffer.DataType.FLOAT;

import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.api.ops.CustomOp;
import org.nd4j.linalg.api.ops.DynamicCustomOp;
import org.nd4j.linalg.api.ops.OpContext;
import org.nd4j.linalg.api.ops.impl.scatter.ScatterUpdate.UpdateOp;
import org.nd4j.linalg.exception.ND4JIllegalStateException;
import org.nd4j.linalg.factory.Environment;
import org.nd4j.linalg.factory.Nd4j;
import org.nd4j.nativeblas.NativeOpsHolder;
import org.nd4j.nativeblas.Nd4jBlas;

/** What the comparison with stock cannot show: where the backend differs, or stock has no answer. */
class ArraysTest {
    @Test
    void everyArrayHasTheBackendsClass() {
        INDArray x = Nd4j.create(new double[][] {{1, 2}, {3, 4}});
        for (INDArray array : List.of(x, x.transpose(), x.getScalar(1), x.reshape(4), Nd4j.scalar(1), Nd4j.empty(),
                Nd4j.create(2, 2), Nd4j.create("a"), Nd4j.create(List.of(x, x), 2, 2, 2), x.unsafeDuplication())) {
            assertEquals(Nd4j.getBackend().getNDArrayClass(), array.getClass());
        }
    }

    @Test
    void reducingAnAxisOfOneStillComputes() {
        INDArray row = matrix(FLOAT, 1, -2, 3);
        assertHolds(row.norm1(0), 2, 3);
        assertHolds(row.var(false, 0), 0, 0);
    }

    @Test
    void stringsStayText() {
        assertEquals("données 数据", Nd4j.create("a", "données 数据").dup().getString(1));
        INDArray[] words = Nd4j.exec(DynamicCustomOp.builder("compat_string_split")
                .addInputs(Nd4j.create("été à Paris"), Nd4j.scalar(" ")).build());
        assertEquals("Paris", words[1].getString(2));
    }

    @Test
    void aCallMayHaveAnyNumberOfArrays() {
        INDArray[] pieces = Collections.nCopies(3000, counting(FLOAT, 1, 2)).toArray(new INDArray[0]);
        INDArray joined = Nd4j.concat(0, pieces);
        assertHolds(joined.sum(0), 0, 3000);
        INDArray[] rows =
                Nd4j.exec(DynamicCustomOp.builder("unstack").addInputs(joined).addIntegerArguments(0).build());
        assertEquals(3000, rows.length);
        assertHolds(rows[2999], 0, 1);
    }

    @Test
    void tearKeepsTheDtypeAndPullRowsChecksItsIndices() {
        INDArray[] columns = Nd4j.tear(counting(DOUBLE, 2, 3), 0);
        assertEquals(DOUBLE, columns[2].dataType());
        assertHolds(columns[2], 2, 5);
        assertRefused("index 2", () -> Nd4j.factory().pullRows(counting(FLOAT, 2, 3), 1, new int[] {0, 2}));
    }

    @Test
    void aContextKeepsItsOwnGeneratorAndCanBeRunNatively() {
        CustomOp op = new DynamicCustomOp("random_exponential", new INDArray[0], null);
        INDArray[] draws = {Nd4j.create(FLOAT, 5), Nd4j.create(FLOAT, 5)};
        for (INDArray draw : draws) {
            OpContext context = Nd4j.getExecutioner().buildContext();
            context.setInputArrays(Nd4j.createFromArray(5L));
            context.setOutputArrays(draw);
            context.setTArguments(1);
            context.setRngStates(3, 4);
            if (draw == draws[0]) {
                Nd4j.exec(op, context);
                assertNotEquals(4, context.getRngStates().getSecond());
            } else {
                NativeOpsHolder.getInstance().getDeviceNativeOps()
                        .execCustomOp2(null, op.opHash(), context.contextPointer());
            }
        }
        assertNotEquals(0, draws[0].getFloat(0));
        assertEquals(draws[0], draws[1]);
    }

    @Test
    void everyWayToSetTheThreadsSetsTheOneCount() {
        int before = Nd4j.getEnvironment().maxThreads();
        ((Nd4jBlas) Nd4j.factory().blas()).setMaxThreads(3);
        assertEquals(3, Nd4j.getEnvironment().maxThreads());
        NativeOpsHolder.getInstance().getDeviceNativeOps().setOmpNumThreads(before);
        assertEquals(before, Nd4j.factory().blas().getMaxThreads());
    }

    @Test
    void oneCallHasNoMoreThreadsThanAllAndCountsBelowOneAreIgnored() {
        Environment settings = Nd4j.getEnvironment();
        int before = settings.maxThreads();
        settings.setMaxThreads(4);
        settings.setMaxMasterThreads(3);
        for (int count : new int[] {0, -1}) {
            settings.setMaxThreads(count);
            settings.setMaxMasterThreads(count);
            ((Nd4jBlas) Nd4j.factory().blas()).setMaxThreads(count);
            NativeOpsHolder.getInstance().getDeviceNativeOps().setOmpNumThreads(count);
            assertEquals("3 of 4", settings.maxMasterThreads() + " of " + settings.maxThreads());
        }
        settings.setMaxMasterThreads(9);
        assertEquals("4 of 4", settings.maxMasterThreads() + " of " + settings.maxThreads());
        settings.setMaxThreads(before);
    }

    @Test
    @SuppressWarnings("deprecation") // Programs still call scatterUpdate.
    void refusalsHaveTheTypesThatProgramsCatchOnStock() {
        INDArray target = Nd4j.zeros(FLOAT, 5, 2), updates = Nd4j.ones(FLOAT, 3, 2);
        INDArray indices = Nd4j.createFromArray(0, 1, 1), wide = updates.castTo(DOUBLE);
        assertThrows(IllegalStateException.class, () -> Nd4j.scatterUpdate(UpdateOp.ADD, target, indices, updates, 0));
        assertThrows(ND4JIllegalStateException.class, () -> Nd4j.getBlasWrapper().dot(updates, wide));
        assertThrows(ND4JIllegalStateException.class, () -> Nd4j.getBlasWrapper().level1().axpy(6, 1, updates, wide));
    }
}
