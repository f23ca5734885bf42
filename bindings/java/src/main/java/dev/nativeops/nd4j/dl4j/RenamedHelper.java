package dev.nativeops.nd4j.dl4j;

import org.nd4j.linalg.api.buffer.DataType;

/** The class file that {@link HelperLoader} defines under the name of DL4J's helper. */
public final class RenamedHelper extends BatchNormHelper {
    public RenamedHelper(DataType type) {
        super(type);
    }
}
