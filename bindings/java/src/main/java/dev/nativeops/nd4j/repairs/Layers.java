package dev.nativeops.nd4j.repairs;

import org.nd4j.autodiff.samediff.SameDiff;
import org.nd4j.linalg.api.ops.impl.layers.convolution.AvgPooling2D;
import org.nd4j.linalg.api.ops.impl.layers.convolution.Conv2D;
import org.nd4j.linalg.api.ops.impl.layers.recurrent.LSTMLayer;

/** Layers whose gradients ND4J builds from a configuration, which the copy of a node has only in part. */
public final class Layers {
    private Layers() {}

    /** The copy lacks the layout of the weights. */
    public static final class Convolution extends Delegated {
        public Convolution() { super(new Conv2D(), "conv2d_bp"); }
    }

    /** The copy lacks the switch that counts padding in the divisor. */
    public static final class AveragePooling extends Delegated {
        public AveragePooling() { super(new AvgPooling2D(), "avgpool2d_bp"); }
    }

    /** The copy lacks the lengths, and takes the first memory for the first output too. */
    public static final class Lstm extends Delegated {
        public Lstm() { super(new LSTMLayer(), "lstmLayer_bp"); }

        /** The original would look for inputs that a loaded node does not have yet. Only its gradient needs them. */
        @Override
        void configureOriginal(SameDiff graph) {}
    }
}
