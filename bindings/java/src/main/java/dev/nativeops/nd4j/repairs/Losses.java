package dev.nativeops.nd4j.repairs;

import static dev.nativeops.nd4j.repairs.Broadcasts.extend;

import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.nd4j.autodiff.loss.LossReduce;
import org.nd4j.autodiff.samediff.SDVariable;
import org.nd4j.autodiff.samediff.SameDiff;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.api.ops.DynamicCustomOp;
import org.nd4j.linalg.api.ops.impl.loss.AbsoluteDifferenceLoss;
import org.nd4j.linalg.api.ops.impl.loss.BaseLoss;
import org.nd4j.linalg.api.ops.impl.loss.CosineDistanceLoss;
import org.nd4j.linalg.api.ops.impl.loss.HingeLoss;
import org.nd4j.linalg.api.ops.impl.loss.HuberLoss;
import org.nd4j.linalg.api.ops.impl.loss.L2Loss;
import org.nd4j.linalg.api.ops.impl.loss.LogLoss;
import org.nd4j.linalg.api.ops.impl.loss.LogPoissonLoss;
import org.nd4j.linalg.api.ops.impl.loss.MeanPairwiseSquaredErrorLoss;
import org.nd4j.linalg.api.ops.impl.loss.MeanSquaredErrorLoss;
import org.nd4j.linalg.api.ops.impl.loss.SigmoidCrossEntropyLoss;
import org.nd4j.linalg.api.ops.impl.loss.SoftmaxCrossEntropyLoss;
import org.nd4j.linalg.api.ops.impl.loss.SoftmaxCrossEntropyWithLogitsLoss;
import org.nd4j.linalg.api.ops.impl.loss.SparseSoftmaxCrossEntropyLossWithLogits;
import org.nd4j.linalg.factory.Nd4j;

/** ND4J differentiates a loss as if nothing came after it, so that a factor on it, or a mean of it, has no effect. */
public final class Losses {
    private Losses() {}

    /** Its gradient does not wait for its value, which listeners can tell: they are told of each op that runs. */
    public abstract static class Loss extends TrueGradient {
        Loss(DynamicCustomOp original) {
            super(original);
        }

        @Override
        public List<SDVariable> doDiff(List<SDVariable> gradients) {
            return Backward.of(this, List.of(), gradients, this::backward);
        }

        @Override
        void configureOriginal(SameDiff graph) {
            super.configureOriginal(graph);
            Variances.restoreAll(graph);
        }

        /** The {@code count} results of the loss's own gradient op, each times {@code factor}. */
        final int[] scaledGradients(Calls graph, int[] x, int count, int factor) {
            return IntStream.of(graph.call(opName() + "_grad", this, count, x))
                    .map(gradient -> graph.call("multiply", gradient, factor)).toArray();
        }
    }

    /** A loss of predictions, weights and labels. */
    public abstract static class Weighted extends Loss {
        Weighted(BaseLoss original) {
            super(original);
        }

        @Override
        public void setPropertiesForFunction(Map<String, Object> properties) {
            if (numIArguments() > 0) {
                ((BaseLoss) original).setLossReduce(LossReduce.values()[(int) iArgs()[0]]);
            }
            super.setPropertiesForFunction(properties);
        }

        @Override
        void backward(INDArray[] x, INDArray[] y, INDArray[] dy, INDArray[] dx) {
            alike(opName() + "_grad").of(x).into(dx);
            if (dy[0].length() == 1) {
                double factor = dy[0].getDouble(0);
                for (int input = 0; factor != 1 && input < dx.length; input++) {
                    dx[input].muli(Nd4j.scalar(dx[input].dataType(), factor));
                }
                return;
            }
            // Each prediction and each label goes into one value of the loss.
            int rank = x[0].rank();
            INDArray factors = extend(dy[0], rank);
            dx[0].muli(factors);
            dx[2].muli(factors);
            INDArray unweighted = alike(opName()).of(x[0], Nd4j.scalar(x[0].dataType(), 1), x[2]).result();
            INDArray terms = extend(unweighted, rank).mul(factors);
            if (terms.length() != x[1].length()) {
                terms = Broadcasts.sumTo(extend(x[1], rank).shape(), terms);
            }
            dx[1].assign(terms.reshape('c', dx[1].shape()));
        }

        @Override
        int[] describe(Calls graph, int[] x, int[] dy) {
            return iArgs()[0] == LossReduce.NONE.ordinal() ? null : scaledGradients(graph, x, x.length, dy[0]);
        }
    }

    public static final class AbsoluteDifference extends Weighted {
        public AbsoluteDifference() { super(new AbsoluteDifferenceLoss()); }
    }

    public static final class CosineDistance extends Weighted {
        public CosineDistance() { super(new CosineDistanceLoss()); }
    }

    public static final class Hinge extends Weighted {
        public Hinge() { super(new HingeLoss()); }
    }

    public static final class Huber extends Weighted {
        public Huber() { super(new HuberLoss()); }
    }

    public static final class Log extends Weighted {
        public Log() { super(new LogLoss()); }
    }

    public static final class LogPoisson extends Weighted {
        public LogPoisson() { super(new LogPoissonLoss()); }
    }

    public static final class PairwiseSquaredError extends Weighted {
        public PairwiseSquaredError() { super(new MeanPairwiseSquaredErrorLoss()); }
    }

    public static final class SquaredError extends Weighted {
        public SquaredError() { super(new MeanSquaredErrorLoss()); }
    }

    public static final class SigmoidCrossEntropy extends Weighted {
        public SigmoidCrossEntropy() { super(new SigmoidCrossEntropyLoss()); }
    }

    public static final class SoftmaxCrossEntropy extends Weighted {
        public SoftmaxCrossEntropy() { super(new SoftmaxCrossEntropyLoss()); }
    }

    public static final class WithLogits extends Loss {
        public WithLogits() { super(new SoftmaxCrossEntropyWithLogitsLoss()); }

        @Override
        void backward(INDArray[] x, INDArray[] y, INDArray[] dy, INDArray[] dx) {
            alike(opName() + "_grad").of(x).into(dx);
            long[] shape = x[0].shape().clone();
            shape[Math.floorMod(numIArguments() > 0 ? iArgs()[0] : -1, shape.length)] = 1;
            INDArray factors = dy[0].length() == 1 ? dy[0] : dy[0].reshape('c', shape);
            dx[0].muli(factors);
            dx[1].muli(factors);
        }

        @Override
        int[] describe(Calls graph, int[] x, int[] dy) {
            long axis = numIArguments() > 0 ? iArgs()[0] : -1;
            return scaledGradients(graph, x, 2, graph.call("expand_dims", integers(axis), 1, dy)[0]);
        }
    }

    /** The inputs are the labels and then the logits. */
    public static final class Sparse extends Loss {
        public Sparse() { super(new SparseSoftmaxCrossEntropyLossWithLogits()); }

        @Override
        void backward(INDArray[] x, INDArray[] y, INDArray[] dy, INDArray[] dx) {
            dx[0].assign(0);
            alike(opName() + "_grad").of(x).into(dx[1]);
            dx[1].muli(extend(dy[0], x[1].rank()));
        }

        @Override
        int[] describe(Calls graph, int[] x, int[] dy) {
            int factors = graph.call("expand_dims", integers(-1), 1, dy)[0];
            return new int[] {graph.call("zeros_as", x[0]), scaledGradients(graph, x, 1, factors)[0]};
        }
    }

    public static final class L2 extends Loss {
        public L2() { super(new L2Loss()); }

        @Override
        void backward(INDArray[] x, INDArray[] y, INDArray[] dy, INDArray[] dx) {
            new Invocation("multiply").of(x).of(dy).into(dx);
        }

        @Override
        int[] describe(Calls graph, int[] x, int[] dy) {
            return new int[] {graph.call("multiply", x[0], dy[0])};
        }
    }
}
