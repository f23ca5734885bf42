package dev.nativeops.nd4j.repairs;

import java.util.Map;
import org.nd4j.autodiff.samediff.SameDiff;
import org.nd4j.linalg.api.ops.impl.transforms.custom.SoftMax;

/** What the importers make for a softmax. TensorFlow's is along the last axis, but its importer says axis 1. */
public final class ImportedSoftmax extends SoftMax {
    private static final String TENSORFLOW = "org.nd4j.samediff.frameworkimport.tensorflow.";

    /** The one property repeats the integer argument. */
    @Override
    public void setPropertiesForFunction(Map<String, Object> properties) {}

    @Override
    public void configureWithSameDiff(SameDiff graph) {
        // ONNX's importer shares all the code that makes nodes, and gives the axis that its model names.
        if (StackWalker.getInstance()
                .walk(calls -> calls.anyMatch(call -> call.getClassName().startsWith(TENSORFLOW)))) {
            iArguments.clear();
            addIArgument(-1);
        }
    }
}
