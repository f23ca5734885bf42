package dev.nativeops.nd4j.dl4j;

import org.nd4j.linalg.api.buffer.DataType;

/** The class file that {@link HelperLoader} defines under the name of DL4J's oneDNN helper. */
public final class RenamedBatchNormHelper extends BatchNormHelper {
    public RenamedBatchNormHelper(DataType type) {
        super(type);
    }
}
