package dev.nativeops.nd4j;

import static dev.nativeops.nd4j.Checks.assertHolds;
import static dev.nativeops.nd4j.Checks.assertRefused;
import static dev.nativeops.nd4j.Checks.matrix;
import static dev.nativeops.nd4j.Checks.vector;
import static org.nd4j.linalg.api.buffer.DataType.FLOAT;

import org.junit.jupiter.api.Test;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.api.ops.CustomOp;
import org.nd4j.linalg.api.ops.impl.transforms.Assert;
import org.nd4j.linalg.api.ops.impl.transforms.CheckNumerics;
import org.nd4j.linalg.api.ops.impl.transforms.custom.Unique;
import org.nd4j.linalg.api.ops.impl.transforms.custom.UniqueWithCounts;
import org.nd4j.linalg.factory.Nd4j;

/** Every op class that states a number of outputs before it holds any. */
class OutputCountsTest {
    private static INDArray[] run(CustomOp op, INDArray... inputs) {
        op.addInputArgument(inputs);
        return Nd4j.exec(op);
    }

    @Test
    void layerNorm() {
        INDArray x = matrix(FLOAT, 2, 0, 200, 500, 100), gain = vector(FLOAT, 2, 3);
        assertHolds(Nd4j.nn.layerNorm(x, gain, true, 1), -2, 3, 2, -3);
        assertHolds(Nd4j.nn.layerNorm(x, gain, vector(FLOAT, 10, 20), true, 1), 8, 23, 12, 17);
        INDArray row = vector(FLOAT, 0, 200), bias = vector(FLOAT, 10, 20);
        assertHolds(Nd4j.nn.layerNorm(row, gain, bias, false, 0), 8, 23);
        assertHolds(bias, 10, 20);
    }

    @Test
    void unique() {
        INDArray x = vector(FLOAT, 7, 5, 7, 7);
        INDArray[] plain = run(new Unique(), x), counted = run(new UniqueWithCounts(), x);
        assertHolds(plain[0], 7, 5);
        assertHolds(plain[1], 0, 1, 0, 0);
        assertHolds(counted[2], 3, 1);
    }

    @Test
    void checks() {
        assertHolds(run(new CheckNumerics(), vector(FLOAT, 1, 2), Nd4j.scalar("fine"))[0], 1, 2);
        assertRefused("check_numerics", () -> run(new CheckNumerics(), vector(FLOAT, Double.NaN), Nd4j.scalar("no")));
        run(new Assert(), Nd4j.scalar(true));
        assertRefused("Assert", () -> run(new Assert(), Nd4j.scalar(false)));
    }
}
