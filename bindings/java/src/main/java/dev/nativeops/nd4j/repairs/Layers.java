package dev.nativeops.nd4j.repairs;

import org.nd4j.autodiff.samediff.SameDiff;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.api.ops.impl.layers.convolution.AvgPooling2D;
import org.nd4j.linalg.api.ops.impl.layers.convolution.Conv2D;
import org.nd4j.linalg.api.ops.impl.layers.recurrent.LSTMLayer;

/** Layers whose gradients ND4J builds from a configuration, which the copy of a node has only in part. */
public final class Layers {
    private Layers() {}

    /** The copy lacks the layout of the weights. */
    public static final class Convolution extends TrueGradient {
        public Convolution() { super(new Conv2D()); }

        @Override
        void backward(INDArray[] x, INDArray[] y, INDArray[] dy, INDArray[] dx) {
            alike("conv2d_bp").of(x).of(dy).into(dx);
        }
    }

    /** The copy lacks the switch that counts padding in the divisor. */
    public static final class AveragePooling extends TrueGradient {
        public AveragePooling() { super(new AvgPooling2D()); }

        @Override
        void backward(INDArray[] x, INDArray[] y, INDArray[] dy, INDArray[] dx) {
            alike("avgpool2d_bp").of(x).of(dy).into(dx);
        }
    }

    /** The copy lacks the lengths, and takes the first memory for the first output too. */
    public static final class Lstm extends TrueGradient {
        public Lstm() { super(new LSTMLayer()); }

        /** The original would look for inputs that a loaded node does not have yet. Only its gradient needs them. */
        @Override
        void configureOriginal(SameDiff graph) {}

        @Override
        void backward(INDArray[] x, INDArray[] y, INDArray[] dy, INDArray[] dx) {
            alike("lstmLayer_bp").of(x).of(dy).into(dx);
        }
    }
}
