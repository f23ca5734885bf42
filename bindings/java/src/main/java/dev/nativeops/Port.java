package dev.nativeops;

import java.util.Arrays;
import org.nd4j.linalg.api.buffer.DataType;

/** An input or an output of a {@link CompiledModel}. */
public final class Port {
    private final String name;
    private final DataType dataType;
    private final long[] shape;
    private final boolean optional;

    public Port(String name, DataType dataType, long[] shape, boolean optional) {
        this.name = name;
        this.dataType = dataType;
        this.shape = shape == null ? null : shape.clone();
        this.optional = optional;
    }

    public String name() {
        return name;
    }

    /** Null if any will do, or if the model does not say. */
    public DataType dataType() {
        return dataType;
    }

    /** With -1 where an axis may have any size. Null if the model does not say. */
    public long[] shape() {
        return shape == null ? null : shape.clone();
    }

    /** Whether it is an input that may be left out. */
    public boolean isOptional() {
        return optional;
    }

    @Override
    public String toString() {
        return '"' + name + '"' + (dataType == null ? "" : " " + dataType)
                + (shape == null ? "" : " " + Arrays.toString(shape)) + (optional ? " (optional)" : "");
    }
}
