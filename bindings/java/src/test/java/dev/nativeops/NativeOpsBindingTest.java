package dev.nativeops;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.lang.reflect.Array;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import org.bytedeco.javacpp.BytePointer;
import org.bytedeco.javacpp.FloatPointer;
import org.bytedeco.javacpp.LongPointer;
import org.junit.jupiter.api.Test;
import org.nd4j.nativeblas.NativeOps;
import org.nd4j.nativeblas.OpaqueDataBuffer;
import org.nd4j.nativeblas.OpaqueRandomGenerator;

class NativeOpsBindingTest {
    private final NativeOps ops = new NativeOpsBinding();

    @Test
    void runsAnOp() {
        FloatPointer values = new FloatPointer(1, 4, 9);
        LongPointer shape = new LongPointer(1, 3, 1, 8192, 1, 99);
        OpaqueDataBuffer buffer = ops.dbCreateExternalDataBuffer(3, 5, values, null);
        ops.execPairwiseTransform(null, 0, buffer, shape, null, buffer, shape, null, buffer, shape, null, null);
        ops.deleteDataBuffer(buffer);
        float[] sums = new float[3];
        values.get(sums);
        assertArrayEquals(new float[] {2, 8, 18}, sums);
    }

    @Test
    void everyFunctionIsLinkedAndLeavesNoErrorBehind() throws IllegalAccessException {
        int refusals = 0;
        for (Method method : NativeOps.class.getMethods()) {
            Object[] zeros = Arrays.stream(method.getParameterTypes())
                    .map(type -> Array.get(Array.newInstance(type, 1), 0))
                    .toArray();
            try {
                method.invoke(ops, zeros);
            } catch (InvocationTargetException thrown) {
                assertEquals(RuntimeException.class, thrown.getCause().getClass(), method.getName());
                assertTrue(thrown.getCause().getMessage().startsWith(method.getName() + ": "), method.getName());
                refusals++;
            }
            assertEquals(0, ops.lastErrorCode(), method.getName());
        }
        assertTrue(refusals > 100);
    }

    @Test
    void aPathEndsAtItsLimitAndStaysText() {
        ByteBuffer memory =
                ByteBuffer.allocateDirect(64).put("/nowhere/données.npy!!!".getBytes(StandardCharsets.UTF_8));
        BytePointer path = new BytePointer(memory.limit(memory.position() - 3).rewind());
        String message = assertThrows(RuntimeException.class, () -> ops.numpyFromFile(path)).getMessage();
        assertTrue(message.contains("/nowhere/données.npy: "), message);
    }

    @Test
    void aNullGraphIsRefused() {
        String message = assertThrows(RuntimeException.class, () -> ops.executeFlatGraph(null, null)).getMessage();
        assertTrue(message.contains("the graph is null"), message);
    }

    @Test
    void aDeletedGeneratorIsHarmless() {
        OpaqueRandomGenerator generator = ops.createRandomGenerator(1, 2);
        ops.deleteRandomGenerator(generator);
        ops.deleteRandomGenerator(generator);
        assertThrows(RuntimeException.class, () -> ops.getRandomGeneratorNextInt(generator));
    }
}
