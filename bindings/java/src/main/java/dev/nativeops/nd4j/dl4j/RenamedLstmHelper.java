package dev.nativeops.nd4j.dl4j;

import org.nd4j.linalg.api.buffer.DataType;

/** The class file that {@link HelperLoader} defines under the name of DL4J's cuDNN helper. */
public final class RenamedLstmHelper extends LstmHelper {
    /** DL4J gives a cuDNN helper its arguments as one array. */
    public RenamedLstmHelper(Object[] arguments) {
        super((DataType) arguments[0]);
    }
}
