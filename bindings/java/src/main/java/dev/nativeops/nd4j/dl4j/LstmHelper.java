package dev.nativeops.nd4j.dl4j;

import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.deeplearning4j.nn.api.Layer;
import org.deeplearning4j.nn.conf.CacheMode;
import org.deeplearning4j.nn.conf.NeuralNetConfiguration;
import org.deeplearning4j.nn.gradient.DefaultGradient;
import org.deeplearning4j.nn.gradient.Gradient;
import org.deeplearning4j.nn.layers.recurrent.FwdPassReturn;
import org.deeplearning4j.nn.layers.recurrent.LSTM;
import org.deeplearning4j.nn.layers.recurrent.LSTMHelper;
import org.deeplearning4j.nn.layers.recurrent.LSTMHelpers;
import org.deeplearning4j.nn.workspace.ArrayType;
import org.deeplearning4j.nn.workspace.LayerWorkspaceMgr;
import org.nd4j.common.primitives.Pair;
import org.nd4j.linalg.activations.IActivation;
import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.factory.Nd4j;

/**
 * Runs an LSTM layer as one op each way, with the results of the plain layer. The layer calls {@link #activate} again
 * just before {@link #backpropGradient}, and hands over what that returned.
 */
public class LstmHelper implements LSTMHelper {
    private final DataType type;
    /** From a training pass until its gradient or the next pass; else null. */
    private KeptGates kept;

    protected LstmHelper(DataType type) {
        this.type = type;
    }

    /** A forward pass, with those of its arguments that the gradient needs and is not given. */
    private static final class Pass extends FwdPassReturn {
        LSTM layer;
        LstmOps ops;
        Padding padding;
        INDArray bias, mask;
    }

    @Override
    public boolean checkSupported() {
        return (type == DataType.FLOAT || type == DataType.DOUBLE) && Nd4j.getEnvironment().helpersAllowed();
    }

    @Override
    public boolean checkSupported(IActivation gates, IActivation cell, boolean peepholes) {
        return !peepholes && LstmActivation.of(gates) != null && LstmActivation.of(cell) != null;
    }

    /** Null leaves the work to the layer, and the gradient too. */
    @Override
    public FwdPassReturn activate(Layer layer, NeuralNetConfiguration conf, IActivation gates, INDArray x,
            INDArray recurrentWeights, INDArray weights, INDArray bias, boolean training, INDArray output,
            INDArray memory, boolean forBackprop, boolean forwards, String weightsKey, INDArray mask,
            boolean peepholes, LayerWorkspaceMgr workspaces) {
        long examples = x.size(0), units = recurrentWeights.size(0), steps = x.size(2);
        IActivation cell = ((LSTM) layer).layerConf().getActivationFn();
        if (!forwards || !checkSupported(gates, cell, peepholes)
                || !fits(output, examples, units) || !fits(memory, examples, units)) {
            return null;
        }
        Pass pass = new Pass();
        pass.padding = Padding.of(mask, (int) examples, (int) steps);
        if (pass.padding == null) {
            return null;
        }
        pass.layer = (LSTM) layer;
        pass.ops = new LstmOps(LstmActivation.of(gates), LstmActivation.of(cell),
                new INDArray[] {weights, recurrentWeights, bias}, workspaces);
        pass.bias = bias;
        pass.mask = mask;
        pass.prevAct = output;
        pass.prevMemCell = memory;
        INDArray keptGates = null;
        if (!forBackprop) {
            forget();
            if (training) {
                kept = new KeptGates(pass.padding, x, weights, recurrentWeights, bias, output, memory);
                keptGates = kept.gates;
            }
            pass.fwdPassOutput = series(workspaces, ArrayType.ACTIVATIONS, examples, units, steps);
        } else if (isForWholeGradient()) {
            return pass;
        }
        INDArray[] first = {output, memory};
        INDArray[] last = pass.ops.forward(x, pass.padding, first, pass.fwdPassOutput, keptGates);
        if (!pass.padding.isEmpty()) {
            // The op keeps the state through the padding, where the layer zeroes it.
            INDArray unpadded = mask.getColumn(steps - 1, true);
            last[0].muliColumnVector(unpadded);
            last[1].muliColumnVector(unpadded);
        }
        pass.lastAct = last[0];
        pass.lastMemCell = last[1];
        return pass;
    }

    /**
     * Whether the pass is for a gradient that is not truncated, in which case the layer reads nothing of it and
     * {@code lstmLayer_bp} takes the steps itself. A truncated one needs the last state. Only the stack says which.
     */
    private static boolean isForWholeGradient() {
        return StackWalker.getInstance().walk(frames -> frames.limit(6).anyMatch(frame ->
                frame.getClassName().equals(LSTM.class.getName()) && frame.getMethodName().equals("backpropGradient")));
    }

    @Override
    public Pair<Gradient, INDArray> backpropGradient(NeuralNetConfiguration conf, IActivation gates, INDArray x,
            INDArray recurrentWeights, INDArray weights, INDArray dy, boolean truncated, int truncatedSteps,
            FwdPassReturn forward, boolean forwards, String weightsKey, String recurrentWeightsKey, String biasKey,
            Map<String, INDArray> views, INDArray noMask, boolean peepholes, LayerWorkspaceMgr workspaces) {
        if (!(forward instanceof Pass)) {
            return null;
        }
        Pass pass = (Pass) forward;
        long steps = x.size(2);
        if (truncated && truncatedSteps < steps || !fits(dy, x.size(0), recurrentWeights.size(0), steps)
                || !pass.padding.isZeroIn(dy)) {
            forget();
            // Only the plain layer stops early, or takes a gradient back through the padding. It needs its own pass.
            FwdPassReturn plain = LSTMHelpers.activateHelper(pass.layer, conf, gates, x, recurrentWeights, weights,
                    pass.bias, true, pass.prevAct, pass.prevMemCell, true, forwards, weightsKey, pass.mask, peepholes,
                    null, CacheMode.NONE, workspaces, false);
            return LSTMHelpers.backpropGradientHelper(pass.layer, conf, gates, x, recurrentWeights, weights, dy,
                    truncated, truncatedSteps, plain, forwards, weightsKey, recurrentWeightsKey, biasKey, views, noMask,
                    peepholes, null, workspaces, false);
        }
        INDArray dx = series(workspaces, ArrayType.ACTIVATION_GRAD, x.shape());
        INDArray[] first = {pass.prevAct, pass.prevMemCell};
        boolean known = kept != null
                && kept.isFor(pass.padding, x, weights, recurrentWeights, pass.bias, first[0], first[1]);
        pass.ops.backward(x, pass.padding, first, known ? kept.gates : null, dy, dx,
                new INDArray[] {views.get(weightsKey), views.get(recurrentWeightsKey), views.get(biasKey)});
        forget();
        Gradient gradient = new DefaultGradient();
        for (String key : List.of(weightsKey, recurrentWeightsKey, biasKey)) {
            gradient.setGradientFor(key, views.get(key));
        }
        return new Pair<>(gradient, dx);
    }

    private void forget() {
        if (kept != null) {
            kept.close();
            kept = null;
        }
    }

    private boolean fits(INDArray array, long... shape) {
        return array.dataType() == type && Arrays.equals(array.shape(), shape);
    }

    /** Column-major, as the plain layer's are. */
    private INDArray series(LayerWorkspaceMgr workspaces, ArrayType place, long... shape) {
        return workspaces.createUninitialized(place, type, shape, 'f');
    }

    @Override
    public Map<String, Long> helperMemoryUse() {
        return kept == null ? Map.of() : Map.of("gates", kept.gates.length() * type.width());
    }
}
