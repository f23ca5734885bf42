package dev.nativeops.nd4j.dl4j;

import java.util.List;
import org.nd4j.linalg.activations.IActivation;
import org.nd4j.linalg.activations.impl.ActivationELU;
import org.nd4j.linalg.activations.impl.ActivationHardSigmoid;
import org.nd4j.linalg.activations.impl.ActivationIdentity;
import org.nd4j.linalg.activations.impl.ActivationLReLU;
import org.nd4j.linalg.activations.impl.ActivationReLU;
import org.nd4j.linalg.activations.impl.ActivationSigmoid;
import org.nd4j.linalg.activations.impl.ActivationSoftPlus;
import org.nd4j.linalg.activations.impl.ActivationSoftSign;
import org.nd4j.linalg.activations.impl.ActivationTanH;
import org.nd4j.linalg.activations.impl.ActivationThresholdedReLU;
import org.nd4j.linalg.api.ops.impl.layers.recurrent.config.LSTMActivations;

/** An activation of DL4J as {@code lstmLayer} takes it: a number and constants. */
final class LstmActivation {
    final int number;
    final List<Double> constants;

    private LstmActivation(LSTMActivations kind, Double... constants) {
        this.number = kind.ordinal();
        this.constants = List.of(constants);
    }

    /** Null unless the op has the same values and the same gradient. A subclass may have others. */
    static LstmActivation of(IActivation function) {
        Class<?> kind = function.getClass();
        if (kind == ActivationTanH.class) {
            return new LstmActivation(LSTMActivations.TANH);
        } else if (kind == ActivationSigmoid.class) {
            return new LstmActivation(LSTMActivations.SIGMOID);
        } else if (kind == ActivationHardSigmoid.class) {
            return new LstmActivation(LSTMActivations.HARD_SIGMOID);
        } else if (kind == ActivationSoftSign.class) {
            return new LstmActivation(LSTMActivations.SOFTSIGN);
        } else if (kind == ActivationSoftPlus.class) {
            return new LstmActivation(LSTMActivations.SOFTPLUS);
        } else if (kind == ActivationIdentity.class) {
            return new LstmActivation(LSTMActivations.AFFINE, 1.0, 0.0);
        } else if (kind == ActivationLReLU.class) {
            return new LstmActivation(LSTMActivations.LEAKY_RELU, ((ActivationLReLU) function).getAlpha());
        } else if (kind == ActivationThresholdedReLU.class) {
            double threshold = ((ActivationThresholdedReLU) function).getTheta();
            return new LstmActivation(LSTMActivations.THRESHHOLD_RELU, threshold);
        } else if (kind == ActivationReLU.class && function.equals(new ActivationReLU())) {
            // It has no maximum, threshold or slope.
            return new LstmActivation(LSTMActivations.RELU);
        } else if (kind == ActivationELU.class && ((ActivationELU) function).getAlpha() == 1) {
            // DL4J's gradient is that for an alpha of 1, whatever the function's.
            return new LstmActivation(LSTMActivations.ELU, 1.0);
        }
        return null;
    }
}
