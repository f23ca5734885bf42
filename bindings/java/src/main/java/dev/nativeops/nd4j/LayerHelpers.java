package dev.nativeops.nd4j;

import java.util.Set;
import java.util.stream.Collectors;
import org.nd4j.linalg.factory.Nd4j;

/**
 * Turns on DL4J's helper classes, with which a convolution or batch normalisation layer runs one op in place of many.
 * They are named after MKL-DNN, but only call {@code conv2d}, {@code batchnorm} and their gradients.
 */
public final class LayerHelpers {
    private static final String DISABLE = "org.eclipse.deeplearning4j.helpers.disable";

    // The pooling helper is left out: it gives a wrong gradient with avgPoolIncludePadInDivisor.
    private static final String CONVOLUTION = "org.deeplearning4j.nn.layers.mkldnn.MKLDNNConvHelper";
    private static final String BATCH_NORM = "org.deeplearning4j.nn.layers.mkldnn.MKLDNNBatchNormHelper";
    /** Goes back through a layer that has never run in training mode, which the batch normalisation helper cannot. */
    private static final String FROZEN = "org.deeplearning4j.nn.conf.layers.misc.FrozenLayerWithBackprop";

    private LayerHelpers() {}

    /** Turns DL4J's search for helpers on, unless the user has decided. */
    static void offer() {
        System.getProperties().putIfAbsent(DISABLE, "false");
    }

    /** Whether the layer being made may keep its helper. DL4J does not say which that is, but the stack does. */
    public static boolean servesCaller() {
        Set<String> callers = StackWalker.getInstance()
                .walk(frames -> frames.map(StackWalker.StackFrame::getClassName).collect(Collectors.toSet()));
        return Nd4j.getBackend() instanceof NativeOpsBackend
                && (callers.contains(CONVOLUTION) || callers.contains(BATCH_NORM) && !callers.contains(FROZEN));
    }
}
