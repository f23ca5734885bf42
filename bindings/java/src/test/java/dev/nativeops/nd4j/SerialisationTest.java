package dev.nativeops.nd4j;

import static dev.nativeops.nd4j.Checks.assertHolds;
import static dev.nativeops.nd4j.Checks.assertRefused;
import static dev.nativeops.nd4j.Checks.counting;
import static dev.nativeops.nd4j.Checks.matrix;
import static org.nd4j.linalg.api.buffer.DataType.FLOAT;
import static org.nd4j.linalg.api.buffer.DataType.INT8;

import java.nio.ByteBuffer;
import org.apache.commons.lang3.SerializationUtils;
import org.junit.jupiter.api.Test;
import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.factory.Nd4j;
import org.nd4j.serde.binary.BinarySerde;

/** Round trips that change the values on stock. */
class SerialisationTest {
    @Test
    void aPermutedArrayKeepsItsValues() {
        assertHolds(SerializationUtils.clone(counting(FLOAT, 2, 2, 2).permute(0, 2, 1)), 0, 2, 1, 3, 4, 6, 5, 7);
    }

    @Test
    void binarySerdeKeepsEveryDtype() {
        for (DataType type : DataType.values()) {
            if (Pointers.isPlain(type)) {
                assertHolds(BinarySerde.toArray(BinarySerde.toByteBuffer(matrix(type, 2, 1, 0, 1, 1))), 1, 0, 1, 1);
            }
        }
    }

    @Test
    void bytesAreReadFromThePositionToTheLimit() {
        ByteBuffer bytes = ByteBuffer.wrap(new byte[] {1, 2, 3, 4, 5}).position(1);
        assertHolds(Nd4j.create(Nd4j.createBuffer(bytes, INT8, 3, 1)), 3, 4, 5);
        assertRefused("4 bytes", () -> Nd4j.createBuffer(bytes, FLOAT, 2));
    }
}
