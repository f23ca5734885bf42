package dev.nativeops.nd4j.repairs;

import org.nd4j.linalg.api.ops.CustomOp;

/** A native graph that a gradient adds its ops to. Values are known by numbers. */
public interface Calls {
    /** Adds a named op with the {@code arguments} of another, or with none for null, and gives its results. */
    int[] call(String op, CustomOp arguments, int results, int... inputs);

    /** The result of an op without arguments. */
    default int call(String op, int... inputs) {
        return call(op, null, 1, inputs)[0];
    }
}
