package dev.nativeops.nd4j.repairs;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.BinaryOperator;
import org.nd4j.autodiff.loss.LossReduce;
import org.nd4j.autodiff.samediff.SDIndex;
import org.nd4j.autodiff.samediff.SDVariable;
import org.nd4j.autodiff.samediff.SameDiff;
import org.nd4j.enums.DataFormat;
import org.nd4j.enums.PadMode;
import org.nd4j.enums.WeightsFormat;
import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.api.ops.impl.layers.convolution.BatchNorm;
import org.nd4j.linalg.api.ops.impl.layers.convolution.config.Conv1DConfig;
import org.nd4j.linalg.api.ops.impl.layers.convolution.config.Conv2DConfig;
import org.nd4j.linalg.api.ops.impl.layers.convolution.config.Conv3DConfig;
import org.nd4j.linalg.api.ops.impl.layers.convolution.config.DeConv2DConfig;
import org.nd4j.linalg.api.ops.impl.layers.convolution.config.DeConv3DConfig;
import org.nd4j.linalg.api.ops.impl.layers.convolution.config.LocalResponseNormalizationConfig;
import org.nd4j.linalg.api.ops.impl.layers.convolution.config.PaddingMode;
import org.nd4j.linalg.api.ops.impl.layers.convolution.config.Pooling2DConfig;
import org.nd4j.linalg.api.ops.impl.layers.convolution.config.Pooling3DConfig;
import org.nd4j.linalg.api.ops.impl.layers.recurrent.config.LSTMActivations;
import org.nd4j.linalg.api.ops.impl.layers.recurrent.config.LSTMDataFormat;
import org.nd4j.linalg.api.ops.impl.layers.recurrent.config.LSTMDirectionMode;
import org.nd4j.linalg.api.ops.impl.layers.recurrent.config.LSTMLayerConfig;
import org.nd4j.linalg.api.ops.impl.layers.recurrent.weights.LSTMLayerWeights;
import org.nd4j.linalg.api.ops.impl.loss.SoftmaxCrossEntropyWithLogitsLoss;
import org.nd4j.linalg.factory.Nd4j;

/** Calls of SameDiff's differentiable ops. In each, {@code g} is the graph and {@code x} holds the inputs. */
final class GradientTable {
    private static final boolean[] BOTH = {false, true};

    final List<GradientCase> cases = new ArrayList<>();

    GradientTable() {
        elementwise();
        pairs();
        reductions();
        distances();
        shapes();
        indexing();
        products();
        layers();
        convolutions();
        recurrences();
        losses();
    }

    private void add(String name, String shapes, GradientCase.Body body) {
        cases.add(new GradientCase(name, shapes, body));
    }

    private static String call(String op, Object... arguments) {
        return op + Arrays.deepToString(arguments);
    }

    private static int[] list(int... values) {
        return values;
    }

    private static SDVariable ints(SameDiff g, int... values) {
        return g.constant(Nd4j.createFromArray(values));
    }

    private static SDVariable longs(SameDiff g, long... values) {
        return g.constant(Nd4j.createFromArray(values));
    }

    private static SDVariable matrix(SameDiff g, int rows, int... values) {
        return g.constant(Nd4j.createFromArray(values).reshape(rows, values.length / rows));
    }

    /** A constant of the dtype of {@code like}. */
    private static SDVariable numbers(SDVariable like, int rows, double... values) {
        return like.getSameDiff()
                .constant(Nd4j.createFromArray(values).reshape(rows, values.length / rows).castTo(like.dataType()));
    }

    private void elementwise() {
        add("abs", "2x3", (g, x) -> g.math.abs(x[0]));
        add("acos", "2x3", (g, x) -> g.math.acos(x[0]));
        add("acosh", "+2x3", (g, x) -> g.math.acosh(x[0].add(1)));
        add("asin", "2x3", (g, x) -> g.math.asin(x[0]));
        add("asinh", "2x3", (g, x) -> g.math.asinh(x[0]));
        add("atan", "2x3", (g, x) -> g.math.atan(x[0]));
        add("atanh", "2x3", (g, x) -> g.math.atanh(x[0]));
        add("ceil", "2x3", (g, x) -> g.math.ceil(x[0]));
        add("cos", "2x3", (g, x) -> g.math.cos(x[0]));
        add("cosh", "2x3", (g, x) -> g.math.cosh(x[0]));
        add("cube", "2x3", (g, x) -> g.math.cube(x[0]));
        add("erf", "2x3", (g, x) -> g.math.erf(x[0]));
        add("erfc", "2x3", (g, x) -> g.math.erfc(x[0]));
        add("exp", "2x3", (g, x) -> g.math.exp(x[0]));
        add("expm1", "2x3", (g, x) -> g.math.expm1(x[0]));
        add("floor", "2x3", (g, x) -> g.math.floor(x[0]));
        add("log", "+2x3", (g, x) -> g.math.log(x[0]));
        add("log to a base", "+2x3", (g, x) -> g.math.log(x[0], 3));
        add("log1p", "2x3", (g, x) -> g.math.log1p(x[0]));
        add("neg", "2x3", (g, x) -> g.math.neg(x[0]));
        add("rationalTanh", "2x3", (g, x) -> g.math.rationalTanh(x[0]));
        add("reciprocal", "2x3", (g, x) -> g.math.reciprocal(x[0]));
        add("rectifiedTanh", "2x3", (g, x) -> g.math.rectifiedTanh(x[0]));
        add("round", "2x3", (g, x) -> g.math.round(x[0]));
        add("rsqrt", "+2x3", (g, x) -> g.math.rsqrt(x[0]));
        add("sign", "2x3", (g, x) -> g.math.sign(x[0]));
        add("sin", "2x3", (g, x) -> g.math.sin(x[0]));
        add("sinh", "2x3", (g, x) -> g.math.sinh(x[0]));
        add("sqrt", "+2x3", (g, x) -> g.math.sqrt(x[0]));
        add("square", "2x3", (g, x) -> g.math.square(x[0]));
        add("step", "2x3", (g, x) -> g.math.step(x[0], 0.3));
        add("tan", "2x3", (g, x) -> g.math.tan(x[0]));
        add("tanh", "2x3", (g, x) -> g.math.tanh(x[0]));
        add("isMax", "2x3", (g, x) -> g.math.isMax(x[0]).castTo(x[0].dataType()).mul(x[0]));
        add("identity", "2x3", (g, x) -> g.identity(x[0]));
        add("castTo", "2x3", (g, x) -> x[0].castTo(DataType.DOUBLE).castTo(x[0].dataType()));
        add("onesLike", "2x3", (g, x) -> g.onesLike(x[0]).add(x[0]));
        add("zerosLike", "2x3", (g, x) -> g.zerosLike(x[0]).add(x[0]));
        add("a mask", "2x3", (g, x) -> x[0].gt(0).castTo(x[0].dataType()).mul(x[0]));

        add("add a number", "2x3", (g, x) -> x[0].add(2));
        add("sub a number", "2x3", (g, x) -> x[0].sub(2));
        add("mul by a number", "2x3", (g, x) -> x[0].mul(3));
        add("div by a number", "2x3", (g, x) -> x[0].div(3));
        add("rsub from a number", "2x3", (g, x) -> x[0].rsub(2));
        add("rdiv of a number", "2x3", (g, x) -> x[0].rdiv(3));
        add("pow 3", "2x3", (g, x) -> x[0].pow(3));
        add("pow -0.5", "+2x3", (g, x) -> x[0].pow(-0.5));
        add("scalarFloorMod", "2x3", (g, x) -> g.scalarFloorMod(x[0], 0.25));
        add("scalarMax", "3x4", (g, x) -> g.scalarMax(x[0], 0.3));
        add("scalarMin", "3x4", (g, x) -> g.scalarMin(x[0], 0.3));
        add("scalarSet", "2x3", (g, x) -> g.scalarSet(x[0], 0.3));
        add("clipByValue", "3x4", (g, x) -> g.math.clipByValue(x[0], -0.3, 0.6));
        add("clipByValue between variables", "4x5 +() +()", (g, x) -> g.clipByValue(x[0], x[1].neg(), x[2]));

        // Spread out, to reach every piece of these functions.
        add("cReLU", "3x4", (g, x) -> g.nn.cReLU(x[0].mul(4)));
        add("elu", "3x4", (g, x) -> g.nn.elu(x[0].mul(4)));
        add("gelu", "3x4", (g, x) -> g.nn.gelu(x[0].mul(4)));
        add("hardSigmoid", "3x4", (g, x) -> g.nn.hardSigmoid(x[0].mul(4)));
        add("hardTanh", "3x4", (g, x) -> g.nn.hardTanh(x[0].mul(4)));
        add("leakyRelu", "3x4", (g, x) -> g.nn.leakyRelu(x[0].mul(4), 0.3));
        add("logSigmoid", "3x4", (g, x) -> g.nn.logSigmoid(x[0].mul(4)));
        add("selu", "3x4", (g, x) -> g.nn.selu(x[0].mul(4)));
        add("sigmoid", "3x4", (g, x) -> g.nn.sigmoid(x[0].mul(4)));
        add("softplus", "3x4", (g, x) -> g.nn.softplus(x[0].mul(4)));
        add("softsign", "3x4", (g, x) -> g.nn.softsign(x[0].mul(4)));
        add("swish", "3x4", (g, x) -> g.nn.swish(x[0].mul(4)));
        for (double cutoff : new double[] {0, 2, -1}) {
            add(call("relu", cutoff), "4x5", (g, x) -> g.nn.relu(x[0].mul(4), cutoff));
            add(call("relu6", cutoff), "4x5", (g, x) -> g.nn.relu6(x[0].mul(9), cutoff));
        }
    }

    private void pair(String name, BinaryOperator<SDVariable> op) {
        for (String shapes : List.of("2x3 +2x3", "2x3 +3", "3x1 +2x1x4", "() +2x3", "2x3 +()", "1x3 +3")) {
            add(name, shapes, (g, x) -> op.apply(x[0], x[1]));
        }
        add(name + " with itself", "+2x3", (g, x) -> op.apply(x[0], x[0].add(0.05)));
    }

    private void pairs() {
        pair("add", SDVariable::add);
        pair("sub", SDVariable::sub);
        pair("mul", SDVariable::mul);
        pair("div", SDVariable::div);
        pair("rsub", SDVariable::rsub);
        pair("rdiv", SDVariable::rdiv);
        pair("squaredDifference", SDVariable::squaredDifference);
        pair("atan2", (a, b) -> a.getSameDiff().math.atan2(a, b));
        pair("floorDiv", (a, b) -> a.getSameDiff().math.floorDiv(a, b));
        pair("floorMod", (a, b) -> a.getSameDiff().math.floorMod(a, b));
        pair("mod", (a, b) -> a.getSameDiff().math.mod(a, b));
        pair("max", (a, b) -> a.getSameDiff().math.max(a, b));
        pair("min", (a, b) -> a.getSameDiff().math.min(a, b));
        pair("pow", (a, b) -> a.getSameDiff().math.pow(b, a));
        add("add to itself", "2x3", (g, x) -> x[0].add(x[0]));
        add("mul by itself", "2x3", (g, x) -> x[0].mul(x[0]));
        add("assign", "2x3 2x3", (g, x) -> g.assign(x[0].mul(2), x[1]));
        add("assign", "2x3 3", (g, x) -> g.assign(x[0].mul(2), x[1]));
        add("mergeAdd", "2x3 2x3 2x3", (g, x) -> g.math.mergeAdd(x));
        add("mergeAvg", "2x3 2x3 2x3", (g, x) -> g.math.mergeAvg(x));
        add("mergeMax", "2x3 2x3 2x3", (g, x) -> g.math.mergeMax(x));
    }

    private interface Reduction {
        Object of(SameDiff g, SDVariable[] x, boolean keepDims, int[] axes);
    }

    private void along(String name, String shapes, boolean keepDims, int[] axes, Reduction op) {
        add(call(name, keepDims, axes), shapes, (g, x) -> op.of(g, x, keepDims, axes.clone()));
    }

    /** {@code inputs} has a question mark for each shape. */
    private void reduction(String name, String inputs, Reduction op) {
        for (boolean keepDims : BOTH) {
            for (int[] axes : List.of(list(), list(1), list(-1), list(2, 0))) {
                along(name, inputs.replace("?", "2x3x4"), keepDims, axes, op);
            }
        }
        along(name, inputs.replace("?", "3x3"), false, list(0), op);
        along(name, inputs.replace("?", "1x3x1"), false, list(1), op);
        along(name, inputs.replace("?", "4"), false, list(0), op);
    }

    private void reductions() {
        reduction("sum", "?", (g, x, keep, axes) -> g.sum(x[0], keep, axes));
        reduction("mean", "?", (g, x, keep, axes) -> g.mean(x[0], keep, axes));
        reduction("prod", "?", (g, x, keep, axes) -> g.prod(x[0].mul(2), keep, axes));
        reduction("max", "?", (g, x, keep, axes) -> g.max(x[0], keep, axes));
        reduction("min", "?", (g, x, keep, axes) -> g.min(x[0], keep, axes));
        reduction("norm1", "?", (g, x, keep, axes) -> g.norm1(x[0], keep, axes));
        reduction("norm2", "?", (g, x, keep, axes) -> g.norm2(x[0], keep, axes));
        reduction("normmax", "?", (g, x, keep, axes) -> g.normmax(x[0], keep, axes));
        reduction("squaredNorm", "?", (g, x, keep, axes) -> g.squaredNorm(x[0], keep, axes));
        reduction("asum", "?", (g, x, keep, axes) -> g.math.asum(x[0], keep, axes));
        reduction("reduceAMax", "?", (g, x, keep, axes) -> g.math.reduceAMax(x[0], keep, axes));
        reduction("reduceAmin", "?", (g, x, keep, axes) -> g.math.reduceAmin(x[0], keep, axes));
        reduction("reduceAmean", "?", (g, x, keep, axes) -> g.math.reduceAmean(x[0], keep, axes));
        reduction("entropy", "+?", (g, x, keep, axes) -> g.math.entropy(x[0], keep, axes));
        reduction("logEntropy", "+?", (g, x, keep, axes) -> g.math.logEntropy(x[0], keep, axes));
        reduction("shannonEntropy", "+?", (g, x, keep, axes) -> g.math.shannonEntropy(x[0], keep, axes));
        reduction("moments", "?", (g, x, keep, axes) -> g.math.moments(x[0], axes, keep));
        for (boolean corrected : BOTH) {
            reduction(call("variance", corrected), "?", (g, x, keep, axes) -> g.variance(x[0], corrected, keep, axes));
            reduction(call("standardDeviation", corrected), "?",
                    (g, x, keep, axes) -> g.standardDeviation(x[0], corrected, keep, axes));
        }
        for (boolean keep : BOTH) {
            along("sum along a variable", "2x3x4", keep, list(1), (g, x, k, a) -> g.math.sum(x[0], ints(g, a), k));
            along("mean along a variable", "2x3x4", keep, list(1), (g, x, k, a) -> g.mean(x[0], ints(g, a), k));
            along("prod along a variable", "2x3x4", keep, list(1), (g, x, k, a) -> g.prod(x[0], ints(g, a), k));
            along("reduceMax along a variable", "2x3x4", keep, list(1),
                    (g, x, k, a) -> g.math.reduceMax(x[0], ints(g, a), k));
            along("reduceMin along a variable", "2x3x4", keep, list(1),
                    (g, x, k, a) -> g.math.reduceMin(x[0], ints(g, a), k));
            along("norm1 along a variable", "2x3x4", keep, list(1), (g, x, k, a) -> g.math.norm1(x[0], ints(g, a), k));
            along("norm2 along a variable", "2x3x4", keep, list(1), (g, x, k, a) -> g.math.norm2(x[0], ints(g, a), k));
            along("normMax along a variable", "2x3x4", keep, list(1),
                    (g, x, k, a) -> g.math.normMax(x[0], ints(g, a), k));
            along("squaredNorm along a variable", "2x3x4", keep, list(1),
                    (g, x, k, a) -> g.math.squaredNorm(x[0], ints(g, a), k));
        }
        add("reduceAMax along a variable", "2x3", (g, x) -> g.math.reduceAMax(x[0], ints(g, 1), false));
        add("reduceAmin along a variable", "2x3", (g, x) -> g.math.reduceAmin(x[0], ints(g, -1), false));
        add("reduceAmean along a variable", "2x3", (g, x) -> g.math.reduceAmean(x[0], ints(g, 0), false));
        add("shannonEntropy along a variable", "+2x3", (g, x) -> g.math.shannonEntropy(x[0], ints(g, 1), false));
        add("sum along computed axes", "2x3", (g, x) -> g.math.sum(x[0], ints(g, 0).add(1), false));
        for (String shape : List.of("3x1", "1x1", "1")) {
            add("sum of one element each", shape, (g, x) -> g.sum(x[0], -1));
            add("mean of one element each", shape, (g, x) -> g.mean(x[0], -1));
            add("norm2 of one element each", shape, (g, x) -> g.norm2(x[0], -1));
            add("logSumExp of one element each", shape, (g, x) -> g.math.logSumExp(x[0], -1));
        }
        add("zeroFraction", "2x3", (g, x) -> g.math.zeroFraction(x[0]).castTo(x[0].dataType()).mul(x[0]));
        for (int[] axes : List.of(list(), list(0), list(1), list(-1), list(2, 0), list(0, 1, 2))) {
            add(call("logSumExp", axes), "2x3x4", (g, x) -> g.math.logSumExp(x[0], axes));
            add(call("clipByNorm", axes), "2x3x4", (g, x) -> g.math.clipByNorm(x[0], 0.9, axes));
            if (axes.length > 0) {
                add(call("standardize", axes), "3x3x4", (g, x) -> g.math.standardize(x[0], axes));
                add(call("reverse", axes), "2x3x4", (g, x) -> g.reverse(x[0], axes));
            }
        }
        add("logSumExp of large numbers", "3x3", (g, x) -> g.math.logSumExp(x[0].add(800), 1).sub(800));
        add("logEntropy", "+3x3", (g, x) -> g.math.logEntropy(x[0], 1));
        add("variance, squared", "3x4", (g, x) -> g.math.square(g.variance(x[0], false, 1)));
        add("clipByNorm", "2x3", (g, x) -> g.clipByNorm(x[0], 0.9));
        for (int[] axes : List.of(list(0), list(-1), list(0, 2))) {
            for (boolean exclusive : BOTH) {
                for (boolean reverse : BOTH) {
                    add(call("cumsum", exclusive, reverse, axes), "2x3x2",
                            (g, x) -> g.cumsum(x[0], exclusive, reverse, axes));
                    add(call("cumprod", exclusive, reverse, axes), "2x3x2",
                            (g, x) -> g.cumprod(x[0], exclusive, reverse, axes));
                }
            }
        }
    }

    private void distances() {
        for (int[] axes : List.of(list(), list(0), list(1), list(-1), list(0, 2))) {
            add(call("dot", axes), "2x3x4 2x3x4", (g, x) -> g.dot(x[0], x[1], axes));
        }
        add("dot", "3 3", (g, x) -> g.dot(x[0], x[1], 0));
        reduction("cosineSimilarity", "? ?",
                (g, x, keep, axes) -> g.math.cosineSimilarity(x[0], x[1], keep, false, axes));
        reduction("cosineDistance", "? ?", (g, x, keep, axes) -> g.math.cosineDistance(x[0], x[1], keep, false, axes));
        reduction("euclideanDistance", "? ?",
                (g, x, keep, axes) -> g.math.euclideanDistance(x[0], x[1], keep, false, axes));
        reduction("manhattanDistance", "? ?",
                (g, x, keep, axes) -> g.math.manhattanDistance(x[0], x[1], keep, false, axes));
        reduction("jaccardDistance", "+? +?",
                (g, x, keep, axes) -> g.math.jaccardDistance(x[0], x[1], keep, false, axes));
        add("hammingDistance", "2x3 2x3", (g, x) -> g.math.hammingDistance(x[0], x[1], 1));
    }

    private void shapes() {
        for (int axis : list(0, 1, -1, -2)) {
            add(call("concat", axis), "2x3 2x3 2x3", (g, x) -> g.concat(axis, x));
            add(call("stack", axis), "2x3 2x3", (g, x) -> g.stack(axis, x));
            add(call("unstack", axis), "2x2x2", (g, x) -> g.unstack(x[0], axis, 2));
            add(call("split", axis), "2x4x6", (g, x) -> g.split(x[0], 2, axis));
            add(call("expandDims", axis), "2x3", (g, x) -> g.expandDims(x[0], axis));
            add(call("squeeze", axis), "1x1x3x1x1", (g, x) -> g.squeeze(x[0], axis));
        }
        add("concat of unequal parts", "2x1 2x3", (g, x) -> g.concat(1, x));
        add("concat of one part twice", "2x3", (g, x) -> g.concat(1, x[0], x[0]));
        add("stack of scalars", "() ()", (g, x) -> g.stack(0, x));
        add("split, one part used", "2x6", (g, x) -> g.split(x[0], 3, 1)[1]);
        add("unstack, one part used", "3x2", (g, x) -> g.unstack(x[0], 0, 3)[1]);
        add("flatten", "2x3", (g, x) -> g.flatten(x));
        add("flatten", "2x3 4", (g, x) -> g.flatten(x));
        add("flatten by columns", "2x3 2x2", (g, x) -> g.flatten(x, "f"));
        add("reshape", "2x3x4", (g, x) -> g.reshape(x[0], 4, -1));
        add("reshape to a variable", "2x3x4", (g, x) -> g.reshape(x[0], longs(g, 6, 4)));
        add("reshape of a transpose", "2x3", (g, x) -> g.reshape(g.transpose(x[0]), 6));
        add("transpose", "2x3", (g, x) -> g.transpose(x[0]));
        add("transpose", "2x3x4", (g, x) -> g.transpose(x[0]));
        add("permute", "2x3x4", (g, x) -> g.permute(x[0], 1, 2, 0));
        add("permute", "3x3x3", (g, x) -> g.permute(x[0], 2, 0, 1));
        add("permute by negative axes", "2x3x4", (g, x) -> g.permute(x[0], -1, 0, -2));
        add("permute by a variable", "3x3x3", (g, x) -> g.permute(x[0], ints(g, 1, 2, 0)));
        add("tile", "2x3", (g, x) -> g.tile(x[0], 2, 3));
        add("tile by a variable", "2x3", (g, x) -> g.tile(x[0], ints(g, 3, 1)));
        add("meshgrid", "2 3", (g, x) -> g.math.meshgrid(x, false));
        add("meshgrid, cartesian", "2 3 4", (g, x) -> g.math.meshgrid(x, true));
        add("reverseSequence", "2x3x2", (g, x) -> g.reverseSequence(x[0], ints(g, 2, 3), 1, 0));
        add("reverseSequence, batch last", "3x2x2", (g, x) -> g.reverseSequence(x[0], ints(g, 2, 3), 0, 2));
        for (PadMode mode : PadMode.values()) {
            add(call("pad", mode), "3x4", (g, x) -> g.nn.pad(x[0], matrix(g, 2, 1, 2, 2, 0), mode, 0.5));
        }
        add("diag", "3", (g, x) -> g.math.diag(x[0]));
        add("diagPart", "3x3", (g, x) -> g.math.diagPart(x[0]));
        add("setDiag", "3x3 3", (g, x) -> g.math.setDiag(x[0], x[1]));
        add("setDiag", "2x3x4 2x3", (g, x) -> g.math.setDiag(x[0], x[1]));
        add("trace", "3x3", (g, x) -> g.math.trace(x[0]));
        add("trace", "2x3x3", (g, x) -> g.math.trace(x[0]));
        add("trace", "2x3", (g, x) -> g.math.trace(x[0]));
        for (int diagonal : list(0, 1, -1)) {
            add(call("triu", diagonal), "3x4", (g, x) -> g.linalg.triu(x[0], diagonal));
        }
    }

    private void indexing() {
        for (int axis : list(0, 1, 2, -1, -3)) {
            add(call("gather", axis), "3x3x3", (g, x) -> g.gather(x[0], ints(g, 2, 0, 2, 2), axis));
            add(call("gather by a list", axis), "3x4x3", (g, x) -> g.gather(x[0], list(1, 0), axis));
            add(call("gather by a matrix", axis), "3x4x5", (g, x) -> g.gather(x[0], matrix(g, 2, 2, 0, 1, 2), axis));
            add(call("gather by a scalar", axis), "3x4x5", (g, x) -> g.gather(x[0], g.constant(1), axis));
            add(call("gather one", axis), "3x4x5", (g, x) -> g.gather(x[0], longs(g, 1), axis));
        }
        add("gather", "4", (g, x) -> g.gather(x[0], longs(g, 3, 1, 3), 0));
        add("gather by a scalar", "4", (g, x) -> g.gather(x[0], g.constant(2), 0));
        add("gather", "3x1", (g, x) -> g.gather(x[0], matrix(g, 3, 1, 1, 0), 0));
        add("gather by computed indices", "3x2", (g, x) -> g.gather(x[0], ints(g, 0, 2).add(0), 0));
        add("gather twice", "3x2", (g, x) -> g.gather(x[0], list(2, 0), 0).mul(g.gather(x[0], list(2, 2), 0)));
        add("slice", "3x4", (g, x) -> g.slice(x[0], list(1, 1), 2, 2));
        add("slice to the end", "3x4", (g, x) -> g.slice(x[0], list(1, 1), -1, 2));
        add("slice by variables", "3x4", (g, x) -> g.slice(x[0], ints(g, 1, 0), ints(g, 2, 3)));
        add("stridedSlice", "4x5", (g, x) -> g.stridedSlice(x[0], new long[] {0, 4}, new long[] {4, 0}, 2, -1));
        add("stridedSlice with masks", "3x4x5", (g, x) -> g.stridedSlice(x[0], new long[] {1, 1, 2},
                new long[] {2, 3, 3}, new long[] {1, 1, 2}, 2, 4, 0, 0, 1));
        add("stridedSlice by variables", "4x5",
                (g, x) -> g.stridedSlice(x[0], ints(g, 0, 1), ints(g, 4, 5), ints(g, 2, 3)));
        add("get", "3x4x5", (g, x) -> x[0].get(SDIndex.point(1), SDIndex.all(), SDIndex.interval(1, 2, 5)));
        add("get the last", "3x4", (g, x) -> x[0].get(SDIndex.all(), SDIndex.point(-1)));
        add("scatterUpdate", "4 3", (g, x) -> g.scatterUpdate(x[0], ints(g, 1, 3, 1), x[1]));
        add("scatterMul", "4 3", (g, x) -> g.scatterMul(x[0], ints(g, 1, 3, 1), x[1]));
        add("scatterMul by a matrix", "4x2 2x2x2", (g, x) -> g.scatterMul(x[0], matrix(g, 2, 1, 3, 1, 0), x[1]));
        for (int[] rows : List.of(list(3, 0, 1), list(2, 0, 2))) {
            add(call("scatterAdd", rows), "4x2 3x2", (g, x) -> g.scatterAdd(x[0], ints(g, rows), x[1]));
            add(call("scatterSub", rows), "4x2 3x2", (g, x) -> g.scatterSub(x[0], ints(g, rows), x[1]));
            add(call("scatterMul", rows), "4x2 3x2", (g, x) -> g.scatterMul(x[0], ints(g, rows), x[1]));
            add(call("scatterDiv", rows), "4x2 3x2", (g, x) -> g.scatterDiv(x[0], ints(g, rows), x[1]));
            add(call("scatterMax", rows), "4x5 3x5", (g, x) -> g.scatterMax(x[0], ints(g, rows), x[1]));
            add(call("scatterMin", rows), "4x5 3x5", (g, x) -> g.scatterMin(x[0], ints(g, rows), x[1]));
            add(call("scatterUpdate", rows), "4x2 3x2", (g, x) -> g.scatterUpdate(x[0], ints(g, rows), x[1]));
        }
        for (String shape : List.of("5", "5x2")) {
            add("segmentSum", shape, (g, x) -> g.segmentSum(x[0], ints(g, 0, 0, 1, 2, 2)));
            add("segmentMean", shape, (g, x) -> g.segmentMean(x[0], ints(g, 0, 0, 1, 2, 2)));
            add("segmentProd", shape, (g, x) -> g.segmentProd(x[0], ints(g, 0, 0, 1, 2, 2)));
            add("segmentMax", shape, (g, x) -> g.segmentMax(x[0], ints(g, 0, 0, 1, 2, 2)));
            add("segmentMin", shape, (g, x) -> g.segmentMin(x[0], ints(g, 0, 0, 1, 2, 2)));
            int[] ids = {2, 0, 1, 2, 0};
            add("unsortedSegmentSum", shape, (g, x) -> g.unsortedSegmentSum(x[0], ints(g, ids), 4));
            add("unsortedSegmentMean", shape, (g, x) -> g.unsortedSegmentMean(x[0], ints(g, ids), 4));
            add("unsortedSegmentSqrtN", shape, (g, x) -> g.unsortedSegmentSqrtN(x[0], ints(g, ids), 4));
            add("unsortedSegmentProd", shape, (g, x) -> g.unsortedSegmentProd(x[0], ints(g, ids), 3));
            add("unsortedSegmentMax", shape, (g, x) -> g.unsortedSegmentMax(x[0], ints(g, ids), 3));
            add("unsortedSegmentMin", shape, (g, x) -> g.unsortedSegmentMin(x[0], ints(g, ids), 3));
            add("unsortedSegmentSum by a variable", shape,
                    (g, x) -> g.unsortedSegmentSum(x[0], ints(g, ids), g.constant(3)));
            add("dynamicPartition", shape, (g, x) -> g.dynamicPartition(x[0], ints(g, ids), 3));
        }
        add("dynamicStitch", "2x3 1x3", (g, x) -> g.dynamicStitch(new SDVariable[] {ints(g, 2, 0), ints(g, 1)}, x));
        add("dynamicStitch, overwriting", "3 2",
                (g, x) -> g.dynamicStitch(new SDVariable[] {ints(g, 1, 0, 1), ints(g, 0, 2)}, x));
        add("dynamicStitch", "2 2", (g, x) -> g.dynamicStitch(new SDVariable[] {ints(g, 3, 0), ints(g, 1, 2)}, x));
    }

    private void tensorMmul(String shapes, int[] left, int[] right) {
        add(call("tensorMmul", left, right), shapes, (g, x) -> {
            SDVariable product = g.tensorMmul(x[0], x[1], left, right);
            // Until it has run, the node has only the first of each list of axes.
            if (left.length > 1) {
                product.eval();
            }
            return product;
        });
    }

    /** The inputs before any op, for {@code batchMmul}, which needs to know their shapes. */
    private static SDVariable[] variables(SameDiff g, int first, int second) {
        return new SDVariable[] {g.getVariable("x" + first), g.getVariable("x" + second)};
    }

    private void products() {
        for (boolean a : BOTH) {
            for (boolean b : BOTH) {
                String left = a ? "3x2" : "2x3", right = b ? "4x3" : "3x4";
                for (boolean z : BOTH) {
                    add(call("mmul", a, b, z), left + " " + right, (g, x) -> g.mmul(x[0], x[1], a, b, z));
                    add(call("mmul", a, b, z), "2x3x3 2x3x3", (g, x) -> g.mmul(x[0], x[1], a, b, z));
                }
                add(call("batchMmul", a, b), String.join(" ", left, left, right, right),
                        (g, x) -> g.batchMmul(variables(g, 0, 1), variables(g, 2, 3), a, b));
            }
        }
        for (String shapes : List.of("2x3 3", "3 3x2", "3 3", "1x3 3x1", "2x2x2x3 2x2x3x2")) {
            add("mmul", shapes, (g, x) -> g.mmul(x[0], x[1]));
        }
        add("matmul", "2x3 3x4", (g, x) -> g.linalg.matmul(x[0], x[1]));
        tensorMmul("2x3 3x4", list(1), list(0));
        tensorMmul("3x3 3x3", list(0), list(1));
        tensorMmul("2x3x4 4x5", list(-1), list(0));
        tensorMmul("2x3x4 4x5x3", list(1, 2), list(2, 0));
        tensorMmul("3x3x3 3x3x3", list(2, 0), list(0, 1));
        tensorMmul("2x3 2x3", list(0, 1), list(0, 1));
        tensorMmul("3 2x3x4", list(0), list(1));
        add("cross", "3 3", (g, x) -> g.math.cross(x[0], x[1]));
        add("cross", "2x3 2x3", (g, x) -> g.linalg.cross(x[0], x[1]));
        for (String shape : List.of("3x3", "2x3x3")) {
            add("matrixInverse", shape,
                    (g, x) -> g.linalg.matrixInverse(x[0].add(numbers(x[0], 3, 3, 0, 0, 0, 3, 0, 0, 0, 3))));
        }
    }

    private void batchNorm(String input, String statistics, int... axes) {
        add(call("batchNorm", axes), input + " ? +? ? ?".replace("?", statistics),
                (g, x) -> g.nn.batchNorm(x[0], x[1], x[2], x[3], x[4], 0.01, axes));
    }

    private void layers() {
        for (int axis : list(0, 1, 2, -1)) {
            add(call("softmax", axis), "2x3x4", (g, x) -> g.nn.softmax(x[0], axis));
            add(call("logSoftmax", axis), "2x3x4", (g, x) -> g.nn.logSoftmax(x[0], axis));
        }
        for (String shape : List.of("4", "2x3", "2x3x4")) {
            add("softmax", shape, (g, x) -> g.nn.softmax(x[0]));
            add("logSoftmax", shape, (g, x) -> g.nn.logSoftmax(x[0]));
        }
        batchNorm("4x3", "3", 1);
        batchNorm("2x3x2x2", "3", 1);
        batchNorm("3x3x3x3", "3", 3);
        batchNorm("2x4x3", "3", -1);
        batchNorm("2x3x4", "1x3x4", 1, 2);
        add("batchNorm by the batch's statistics", "4x3 3 3",
                (g, x) -> g.nn.batchNorm(x[0], x[0].mean(0), g.variance(x[0], false, 0), x[1], x[2], 0.01, 1));
        add("batchNorm without gamma", "4x3 3 +3 3",
                (g, x) -> new BatchNorm(g, x[0], x[1], x[2], null, x[3], 0.01, list(1)).outputVariable());
        add("layerNorm", "2x4 4 4", (g, x) -> g.nn.layerNorm(x[0], x[1], x[2], true, 1));
        add("layerNorm", "2x4 4", (g, x) -> g.nn.layerNorm(x[0], x[1], true, 1));
        add("layerNorm, channels last", "2x3x4 4 4", (g, x) -> g.nn.layerNorm(x[0], x[1], x[2], false, -1));
        for (boolean first : BOTH) {
            add(call("layerNorm", first), "2x3x3x3 3 3", (g, x) -> g.nn.layerNorm(x[0], x[1], x[2], first, 1, 2, 3));
            add(call("biasAdd", first), "2x3x3x3 3", (g, x) -> g.nn.biasAdd(x[0], x[1], first));
            add(call("biasAdd", first), "3x3 3", (g, x) -> g.nn.biasAdd(x[0], x[1], first));
        }
        add("linear", "2x3 3x4 4", (g, x) -> g.nn.linear(x[0], x[1], x[2]));
        add("linear", "3x3 3x3 3", (g, x) -> g.nn.linear(x[0], x[1], x[2]));
        add("reluLayer", "2x3 3x4 4", (g, x) -> g.nn.reluLayer(x[0], x[1], x[2]));
        add("prelu", "2x3x4 3x1", (g, x) -> g.nn.prelu(x[0], x[1], 2));
        add("prelu", "2x3x4 4", (g, x) -> g.nn.prelu(x[0], x[1], 1));
        for (boolean scaled : BOTH) {
            add(call("dotProductAttention", scaled), "2x3x2 2x3x4 2x5x4",
                    (g, x) -> g.nn.dotProductAttention(x[0], x[1], x[2], null, scaled));
            add(call("dotProductAttention, masked", scaled), "2x3x2 2x3x3 2x5x3",
                    (g, x) -> g.nn.dotProductAttention(x[0], x[1], x[2], numbers(x[0], 2, 1, 1, 0, 1, 0, 1), scaled));
            String heads = "2x3x2 2x3x3 2x3x3 2x2x3 2x2x3 2x2x3 4x3";
            add(call("multiHeadDotProductAttention", scaled), heads,
                    (g, x) -> g.nn.multiHeadDotProductAttention(x[0], x[1], x[2], x[3], x[4], x[5], x[6],
                            scaled ? numbers(x[0], 2, 1, 1, 0, 1, 0, 1) : null, scaled));
        }
    }

    private static Conv2DConfig window(String format, boolean same) {
        return Conv2DConfig.builder().kH(2).kW(3).sH(2).sW(1).pH(same ? 0 : 1).pW(0).dH(1).dW(2).dataFormat(format)
                .paddingMode(same ? PaddingMode.SAME : PaddingMode.VALID).build();
    }

    private static Pooling2DConfig pool(boolean last, boolean same) {
        return Pooling2DConfig.builder().kH(2).kW(3).sH(2).sW(1).pH(0).pW(same ? 0 : 1).isNHWC(last)
                .paddingMode(same ? PaddingMode.SAME : PaddingMode.VALID).build();
    }

    private static Pooling3DConfig pool3d(boolean last, boolean same) {
        return Pooling3DConfig.builder().kD(2).kH(3).kW(1).sD(1).sH(2).sW(3).pD(same ? 0 : 1).dD(1).dH(1).dW(1)
                .isNCDHW(!last).isSameMode(same).build();
    }

    private void convolutions() {
        for (boolean last : BOTH) {
            String image = last ? "2x5x6x2" : "2x2x5x6", volume = last ? "1x3x4x5x2" : "1x2x3x4x5";
            String format = last ? "NHWC" : "NCHW";
            for (boolean same : BOTH) {
                PaddingMode mode = same ? PaddingMode.SAME : PaddingMode.VALID;
                String how = call("", format, mode);
                add("conv1d" + how, (last ? "2x6x2" : "2x2x6") + " 3x2x4 4", (g, x) -> g.cnn.conv1d(x[0], x[1], x[2],
                        Conv1DConfig.builder().k(3).s(2).p(same ? 0 : 1).dataFormat(last ? "NWC" : "NCW")
                                .paddingMode(mode).build()));
                add("conv2d" + how, image + " 2x3x2x3 3",
                        (g, x) -> g.cnn.conv2d(x[0], x[1], x[2], window(format, same)));
                add("depthWiseConv2d" + how, image + " 2x3x2x2 4",
                        (g, x) -> g.cnn.depthWiseConv2d(x[0], x[1], x[2], window(format, same)));
                add("separableConv2d" + how, image + " 2x3x2x2 1x1x4x3 3",
                        (g, x) -> g.cnn.separableConv2d(x[0], x[1], x[2], x[3], window(format, same)));
                add("deconv2d" + how, image + " 2x3x3x2 3", (g, x) -> g.cnn.deconv2d(x[0], x[1], x[2],
                        DeConv2DConfig.builder().kH(2).kW(3).sH(2).sW(1).pW(same ? 0 : 1).dataFormat(format)
                                .isSameMode(same).build()));
                add("conv3d" + how, volume + " 2x3x1x2x3 3", (g, x) -> g.cnn.conv3d(x[0], x[1], x[2],
                        Conv3DConfig.builder().kD(2).kH(3).kW(1).sD(1).sH(2).sW(3).pD(same ? 0 : 1).biasUsed(true)
                                .dataFormat(last ? "NDHWC" : "NCDHW").paddingMode(mode).build()));
                add("deconv3d" + how, volume + " 2x3x1x3x2 3", (g, x) -> g.cnn.deconv3d(x[0], x[1], x[2],
                        DeConv3DConfig.builder().kD(2).kH(3).kW(1).sD(1).sH(2).sW(1).pH(same ? 0 : 1)
                                .dataFormat(last ? "NDHWC" : "NCDHW").isSameMode(same).build()));
                add("avgPooling2d" + how, image, (g, x) -> g.cnn.avgPooling2d(x[0], pool(last, same)));
                add("maxPooling2d" + how, image, (g, x) -> g.cnn.maxPooling2d(x[0], pool(last, same)));
                add("maxPoolWithArgmax" + how, image, (g, x) -> g.cnn.maxPoolWithArgmax(x[0], pool(last, same))[0]);
                add("avgPooling3d" + how, volume, (g, x) -> g.cnn.avgPooling3d(x[0], pool3d(last, same)));
                add("maxPooling3d" + how, volume, (g, x) -> g.cnn.maxPooling3d(x[0], pool3d(last, same)));
            }
            add(call("upsampling2d", format), "2x2x3x2", (g, x) -> g.cnn.upsampling2d(x[0], 2, 3, !last));
            add(call("upsampling3d", format), "1x2x2x3x2", (g, x) -> g.cnn.upsampling3d(x[0], !last, 2, 1, 3));
            add(call("depthToSpace", format), "1x4x2x4",
                    (g, x) -> g.cnn.depthToSpace(x[0], 2, DataFormat.valueOf(format)));
            add(call("spaceToDepth", format), "1x4x2x4",
                    (g, x) -> g.cnn.spaceToDepth(x[0], 2, DataFormat.valueOf(format)));
            add(call("im2Col", last), "2x2x5x6", (g, x) -> g.cnn.im2Col(x[0], window("NCHW", last)));
        }
        add("conv1d, causal and dilated", "2x2x6 2x2x3", (g, x) -> g.cnn.conv1d(x[0], x[1],
                Conv1DConfig.builder().k(2).s(1).d(2).paddingMode(PaddingMode.CAUSAL).build()));
        add("conv2d", "2x2x5x6 2x3x2x3", (g, x) -> g.cnn.conv2d(x[0], x[1], window("NCHW", false)));
        add("conv2d, weights OIYX", "2x2x4x4 2x2x2x2", (g, x) -> g.cnn.conv2d(x[0], x[1],
                Conv2DConfig.builder().kH(2).kW(2).weightsFormat(WeightsFormat.OIYX).build()));
        add("depthWiseConv2d", "2x2x5x6 2x3x2x2", (g, x) -> g.cnn.depthWiseConv2d(x[0], x[1], window("NCHW", false)));
        add("separableConv2d", "2x2x5x6 2x3x2x2 1x1x4x3",
                (g, x) -> g.cnn.separableConv2d(x[0], x[1], x[2], window("NCHW", false)));
        add("deconv2d", "2x2x3x3 2x2x3x2",
                (g, x) -> g.cnn.deconv2d(x[0], x[1], DeConv2DConfig.builder().kH(2).kW(2).build()));
        add("avgPooling2d, counting the padding", "1x2x4x4", (g, x) -> g.cnn.avgPooling2d(x[0],
                Pooling2DConfig.builder().kH(3).kW(3).sH(1).sW(1).pH(1).pW(1).extra(1).build()));
        add("maxPooling2d, dilated", "1x2x6x6", (g, x) -> g.cnn.maxPooling2d(x[0],
                Pooling2DConfig.builder().kH(2).kW(2).sH(1).sW(1).dH(2).dW(1).build()));
        add("deconv2d, dilated", "1x2x3x3 2x2x3x2",
                (g, x) -> g.cnn.deconv2d(x[0], x[1], DeConv2DConfig.builder().kH(2).kW(2).dH(2).build()));
        add("spaceToBatch", "1x3x5x2", (g, x) -> g.cnn.spaceToBatch(x[0], list(2, 2), list(0, 1), 0, 1));
        add("batchToSpace", "4x2x3x2", (g, x) -> g.cnn.batchToSpace(x[0], list(2, 2), list(1, 0), 0, 2));
        add("localResponseNormalization", "2x4x2x5", (g, x) -> g.cnn.localResponseNormalization(x[0],
                LocalResponseNormalizationConfig.builder().alpha(0.5).beta(0.75).bias(2).depth(1).build()));
    }

    private static LSTMLayerConfig.LSTMLayerConfigBuilder lstm(LSTMDataFormat format, LSTMDirectionMode direction) {
        return LSTMLayerConfig.builder().lstmdataformat(format).directionMode(direction)
                .gateAct(LSTMActivations.SIGMOID).cellAct(LSTMActivations.TANH).outAct(LSTMActivations.SOFTSIGN);
    }

    private void recurrences() {
        add("gru", "3x2x4 2x2 4x6 2x6 6", (g, x) -> g.rnn.gru(x[0], x[1], x[2], x[3], x[4]));
        for (int outputs = 1; outputs < 8; outputs++) {
            LSTMLayerConfig config = lstm(LSTMDataFormat.NTS, LSTMDirectionMode.FWD).retFullSequence((outputs & 1) > 0)
                    .retLastH((outputs & 2) > 0).retLastC((outputs & 4) > 0).build();
            add(call("lstmLayer, outputs", outputs), "2x3x4 4x8 2x8 8", (g, x) -> g.rnn.lstmLayer(x[0],
                    LSTMLayerWeights.builder().weights(x[1]).rWeights(x[2]).bias(x[3]).build(), config));
        }
        for (LSTMDataFormat format : LSTMDataFormat.values()) {
            for (LSTMDirectionMode direction : LSTMDirectionMode.values()) {
                if ((format == LSTMDataFormat.T2NS) != (direction == LSTMDirectionMode.BIDIR_EXTRA_DIM)) {
                    continue;
                }
                LSTMLayerConfig config = lstm(format, direction).retFullSequence(true).retLastH(true).retLastC(true)
                        .build();
                String shapes = "3x3x3 ?3x8 ?2x8 ?8 ?6 ?3x2 ?3x2".replace("?", direction.ordinal() > 1 ? "2x" : "");
                add(call("lstmLayer", format, direction), shapes, (g, x) -> g.rnn.lstmLayer(x[0], x[5], x[6], null,
                        LSTMLayerWeights.builder().weights(x[1]).rWeights(x[2]).bias(x[3]).peepholeWeights(x[4])
                                .build(), config));
            }
        }
        LSTMLayerConfig clipped = lstm(LSTMDataFormat.TNS, LSTMDirectionMode.FWD).cellClip(0.3).retFullSequence(true)
                .retLastH(true).retLastC(false).build();
        add("lstmLayer, clipped, without a bias", "3x2x4 4x8 2x8", (g, x) -> g.rnn.lstmLayer(x[0],
                LSTMLayerWeights.builder().weights(x[1]).rWeights(x[2]).build(), clipped));
        add("lstmLayer with lengths", "3x2x4 4x8 2x8 8", (g, x) -> g.rnn.lstmLayer(x[0], null, null, ints(g, 2, 3),
                LSTMLayerWeights.builder().weights(x[1]).rWeights(x[2]).bias(x[3]).build(), clipped));
        add("lstmLayer from an output alone", "3x2x4 4x8 2x8 2x2", (g, x) -> g.rnn.lstmLayer(x[0], null, x[3], null,
                LSTMLayerWeights.builder().weights(x[1]).rWeights(x[2]).build(), clipped)[1]);
    }

    private interface Loss {
        SDVariable of(SameDiff g, SDVariable labels, SDVariable predictions, SDVariable weights, LossReduce reduce);
    }

    private void loss(String name, String weights, Loss loss) {
        for (LossReduce reduce : LossReduce.values()) {
            add(call(name, reduce), "+3x4 +3x4 +" + weights, (g, x) -> loss.of(g, x[0], x[1], x[2], reduce));
        }
        add(name, "+3x4 +3x4 +()", (g, x) -> loss.of(g, x[0], x[1], x[2], LossReduce.MEAN_BY_NONZERO_WEIGHT_COUNT));
        add(name, "+3x4 +3x4", (g, x) -> loss.of(g, x[0], x[1], null, LossReduce.MEAN_BY_WEIGHT));
    }

    private void losses() {
        loss("absoluteDifference", "3x4", (g, y, p, w, reduce) -> g.loss.absoluteDifference(y, p, w, reduce));
        loss("cosineDistance loss", "3x1", (g, y, p, w, reduce) -> g.loss.cosineDistance(y, p, w, reduce, 1));
        loss("hingeLoss", "1x4", (g, y, p, w, reduce) -> g.loss.hingeLoss(y, p.mul(4), w, reduce));
        loss("huberLoss", "3x1", (g, y, p, w, reduce) -> g.loss.huberLoss(y, p, w, reduce, 0.3));
        loss("logLoss", "3x4", (g, y, p, w, reduce) -> g.loss.logLoss(y, p, w, reduce, 0.05));
        loss("logPoisson", "3x4", (g, y, p, w, reduce) -> g.loss.logPoisson(y, p, w, reduce, false));
        loss("logPoisson, full", "3x4", (g, y, p, w, reduce) -> g.loss.logPoisson(y.mul(4), p, w, reduce, true));
        loss("meanPairwiseSquaredError", "3x1",
                (g, y, p, w, reduce) -> g.loss.meanPairwiseSquaredError(y, p, w, reduce));
        loss("meanSquaredError", "3x4", (g, y, p, w, reduce) -> g.loss.meanSquaredError(y, p, w, reduce));
        for (double smoothing : new double[] {0, 0.2}) {
            loss(call("sigmoidCrossEntropy", smoothing), "3x4",
                    (g, y, p, w, reduce) -> g.loss.sigmoidCrossEntropy(y, p, w, reduce, smoothing));
            loss(call("softmaxCrossEntropy", smoothing), "3",
                    (g, y, p, w, reduce) -> g.loss.softmaxCrossEntropy(y, p, w, reduce, smoothing));
        }
        for (int axis : list(0, 1)) {
            add(call("softmaxCrossEntropyWithLogits", axis), "3x3 +3x3",
                    (g, x) -> new SoftmaxCrossEntropyWithLogitsLoss(g, x[0], x[1], axis).outputVariable());
        }
        add("softmaxCrossEntropy", "+2x3x4 2x3x4 +2x1",
                (g, x) -> g.loss.softmaxCrossEntropy(x[0], x[1], x[2], LossReduce.NONE, 0));
        add("meanSquaredError of integer labels", "2x2",
                (g, x) -> g.loss.meanSquaredError(matrix(g, 2, 0, 1, 1, 0), x[0], null, LossReduce.NONE));
        add("l2Loss", "2x3", (g, x) -> g.loss.l2Loss(x[0]));
        add("sparseSoftmaxCrossEntropy", "3x4", (g, x) -> g.loss.sparseSoftmaxCrossEntropy(x[0], ints(g, 3, 0, 3)));
    }
}
