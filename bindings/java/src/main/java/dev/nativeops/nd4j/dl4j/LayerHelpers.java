package dev.nativeops.nd4j.dl4j;

import dev.nativeops.nd4j.arrays.NativeArray;
import java.util.List;
import java.util.stream.Collectors;
import org.nd4j.linalg.factory.Nd4j;

/**
 * Turns on the helpers with which a convolution, batch normalisation or LSTM layer of DL4J runs one op instead of many.
 * The first is DL4J's own: it is named after MKL-DNN, but only calls {@code conv2d} and its gradient.
 */
public final class LayerHelpers {
    private static final String DISABLE = "org.eclipse.deeplearning4j.helpers.disable";

    /**
     * Of DL4J's others, that for pooling gives a wrong gradient with {@code avgPoolIncludePadInDivisor}, and that for
     * batch normalisation after a pass in test mode.
     */
    private static final String CONVOLUTION = "org.deeplearning4j.nn.layers.mkldnn.MKLDNNConvHelper";
    private static final String DL4J = "/org/deeplearning4j/nn/layers/LayerHelper.class";

    /** The innermost frames of an LSTM layer that looks for its helper. */
    private static final List<String> LSTM_SEARCH = List.of("org.deeplearning4j.nn.layers.HelperUtils.createHelper",
            "org.deeplearning4j.nn.layers.recurrent.LSTM.initializeHelper");

    private LayerHelpers() {}

    /** Turns DL4J's search for helpers on, unless the user has decided. */
    public static void offer() {
        System.getProperties().putIfAbsent(DISABLE, "false");
        if (LayerHelpers.class.getResource(DL4J) != null) {
            HelperLoader.install();
        }
    }

    /** Whether the layer being made may keep DL4J's helper. DL4J does not say which that is, but the stack does. */
    public static boolean servesCaller() {
        return Nd4j.getBackend().getNDArrayClass() == NativeArray.class && StackWalker.getInstance()
                .walk(frames -> frames.anyMatch(frame -> frame.getClassName().equals(CONVOLUTION)));
    }

    /**
     * The kind of backend that the executioner reports to its caller. ND4J and DL4J look for the word "CPU". An LSTM
     * layer takes a helper only from a "CUDA" backend, so its search alone is told that, if it will then find ours.
     */
    public static String backendForCaller() {
        // The first two frames are this method's and the executioner's.
        List<String> callers = StackWalker.getInstance().walk(frames -> frames.skip(2).limit(LSTM_SEARCH.size())
                .map(frame -> frame.getClassName() + "." + frame.getMethodName()).collect(Collectors.toList()));
        return callers.equals(LSTM_SEARCH) && HelperLoader.isInstalled() ? "CUDA" : "CPU";
    }
}
