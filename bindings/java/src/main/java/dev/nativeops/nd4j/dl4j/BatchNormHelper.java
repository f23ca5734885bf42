package dev.nativeops.nd4j.dl4j;

import java.util.Map;
import java.util.stream.IntStream;
import org.deeplearning4j.nn.conf.CNN2DFormat;
import org.deeplearning4j.nn.gradient.DefaultGradient;
import org.deeplearning4j.nn.gradient.Gradient;
import org.deeplearning4j.nn.layers.normalization.BatchNormalizationHelper;
import org.deeplearning4j.nn.params.BatchNormalizationParamInitializer;
import org.deeplearning4j.nn.workspace.ArrayType;
import org.deeplearning4j.nn.workspace.LayerWorkspaceMgr;
import org.nd4j.common.primitives.Pair;
import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.api.ops.DynamicCustomOp;
import org.nd4j.linalg.api.ops.impl.summarystats.Variance;
import org.nd4j.linalg.factory.Nd4j;

/** Runs a batch normalisation layer as one op each way, with the results of the plain layer. */
public class BatchNormHelper implements BatchNormalizationHelper {
    private final DataType type;
    /** What the last forward pass normalised by, outside any workspace. */
    private INDArray mean, variance;
    /** Whether those are its batch's statistics, or else the running ones. */
    private boolean ofBatch;
    /** The axis of that pass's channels. */
    private int axis;

    protected BatchNormHelper(DataType type) {
        this.type = type;
    }

    @Override
    public boolean checkSupported() {
        return type == DataType.FLOAT && Nd4j.getEnvironment().helpersAllowed();
    }

    @Override
    public boolean checkSupported(double epsilon, boolean fixedGammaAndBeta) {
        return !fixedGammaAndBeta;
    }

    @Override
    public INDArray preOutput(INDArray x, boolean training, long[] shape, INDArray gamma, INDArray beta,
            INDArray runningMean, INDArray runningVariance, double decay, double epsilon, CNN2DFormat format,
            LayerWorkspaceMgr workspaces) {
        // The layer gives a matrix two more axes at the end, whatever its format.
        axis = format == CNN2DFormat.NHWC && x.size(3) == gamma.length() ? 3 : 1;
        if (mean == null) {
            mean = Nd4j.createUninitializedDetached(type, gamma.length());
            variance = Nd4j.createUninitializedDetached(type, gamma.length());
        }
        ofBatch = training;
        if (training) {
            int[] others = IntStream.range(0, x.rank()).filter(other -> other != axis).toArray();
            x.mean(mean, others);
            Nd4j.exec(new Variance(x, variance, false, others));
        } else {
            mean.assign(flat(runningMean));
            variance.assign(flat(runningVariance));
        }
        INDArray y = workspaces.createUninitialized(ArrayType.ACTIVATIONS, type, x.shape());
        Nd4j.exec(call("batchnorm", epsilon).addInputs(x, mean, variance, flat(gamma), flat(beta))
                .addOutputs(y).build());
        return y;
    }

    /**
     * Null leaves the work to the layer: after a pass in test mode, which it follows from the two caches, and for a
     * time series, which it refuses, having normalised it by example.
     */
    @Override
    public Pair<Gradient, INDArray> backpropGradient(INDArray x, INDArray dy, long[] shape, INDArray gamma,
            INDArray beta, INDArray dGamma, INDArray dBeta, double epsilon, CNN2DFormat format,
            LayerWorkspaceMgr workspaces) {
        if (!ofBatch || x.rank() != 4) {
            return null;
        }
        if (format == CNN2DFormat.NHWC && axis == 1) {
            // Here the layer has put the matrix's new axes in the middle, and yet expects them back at the end.
            return backpropGradient(x.permute(0, 3, 1, 2), dy.permute(0, 3, 1, 2), shape, gamma, beta, dGamma, dBeta,
                    epsilon, CNN2DFormat.NCHW, workspaces);
        }
        INDArray dx = workspaces.createUninitialized(ArrayType.ACTIVATION_GRAD, type, x.shape());
        Nd4j.exec(call("batchnorm_bp", epsilon)
                .addInputs(x, mean, variance, flat(gamma), flat(beta), dy.castTo(type))
                .addOutputs(dx, mean.ulike(), variance.ulike(), flat(dGamma), flat(dBeta)).build());
        Gradient gradient = new DefaultGradient();
        gradient.setGradientFor(BatchNormalizationParamInitializer.GAMMA, dGamma);
        gradient.setGradientFor(BatchNormalizationParamInitializer.BETA, dBeta);
        return new Pair<>(gradient, dx);
    }

    private DynamicCustomOp.DynamicCustomOpsBuilder call(String op, double epsilon) {
        return DynamicCustomOp.builder(op).addIntegerArguments(1, 1, axis).addFloatingPointArguments(epsilon);
    }

    private static INDArray flat(INDArray parameter) {
        return parameter.reshape(parameter.length());
    }

    @Override
    public INDArray getMeanCache(DataType wanted) {
        return mean;
    }

    /** A copy, since the layer adds its epsilon to it. */
    @Override
    public INDArray getVarCache(DataType wanted) {
        return variance.dup();
    }

    @Override
    public Map<String, Long> helperMemoryUse() {
        return Map.of();
    }
}
