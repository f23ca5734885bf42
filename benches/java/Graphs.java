package bench;

import org.nd4j.autodiff.samediff.SDVariable;
import org.nd4j.autodiff.samediff.SameDiff;
import org.nd4j.autodiff.samediff.TrainingConfig;
import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.api.ops.impl.layers.convolution.config.Conv2DConfig;
import org.nd4j.linalg.api.ops.impl.layers.convolution.config.PaddingMode;
import org.nd4j.linalg.api.ops.impl.layers.convolution.config.Pooling2DConfig;
import org.nd4j.linalg.factory.Nd4j;
import org.nd4j.linalg.learning.config.Adam;

/** SameDiff classifiers with ten classes. */
final class Graphs {
    /** Three 3 by 3 convolutions, each with a bias, a ReLU and pooling, over images of [batch, 3, side, side]. */
    static SameDiff convolutional(int side, int channels) {
        SameDiff sd = SameDiff.create();
        SDVariable images = sd.placeHolder("input", DataType.FLOAT, -1, 3, side, side);
        Conv2DConfig window = Conv2DConfig.builder().kH(3).kW(3).pH(1).pW(1).paddingMode(PaddingMode.VALID).build();
        Pooling2DConfig halving = Pooling2DConfig.builder().kH(2).kW(2).sH(2).sW(2).build();
        int depth = 3;
        for (int stage = 0; stage < 3; stage++) {
            int filters = channels << stage;
            SDVariable kernel = sd.var("kernel" + stage, Data.normal(3, 3, depth, filters).divi(Math.sqrt(9 * depth)));
            SDVariable bias = sd.var("bias" + stage, Nd4j.zeros(DataType.FLOAT, filters));
            images = sd.cnn.maxPooling2d(sd.nn.relu(sd.cnn.conv2d(images, kernel, bias, window), 0), halving);
            depth = filters;
        }
        int features = depth * (side / 8) * (side / 8);
        return classifier(sd, dense(sd, "head", images.reshape(-1, features), features, 10));
    }

    /** Encoder blocks over input of shape [batch, steps, features]. */
    static SameDiff transformer(int steps, int features, int width, int heads, int blocks) {
        SameDiff sd = SameDiff.create();
        SDVariable input = sd.placeHolder("input", DataType.FLOAT, -1, steps, features);
        SDVariable tokens = dense(sd, "embed", input.reshape(-1, features), features, width)
                .reshape(-1, steps, width).add(weights(sd, "position", steps, width)).reshape(-1, width);
        for (int block = 0; block < blocks; block++) {
            tokens = encode(sd, block + "-", tokens, steps, width, heads);
        }
        return classifier(sd, dense(sd, "head", tokens.reshape(-1, steps, width).mean(1), width, 10));
    }

    private static SDVariable encode(SameDiff sd, String block, SDVariable tokens, int steps, int width, int heads) {
        SDVariable[] qkv = new SDVariable[3];
        for (int i = 0; i < 3; i++) {
            qkv[i] = tokens.mmul(weights(sd, block + "project" + i, width, width))
                    .reshape(-1, steps, heads, width / heads).permute(0, 2, 1, 3);
        }
        SDVariable scores = sd.mmul(qkv[0], qkv[1], false, true, false).mul(1 / Math.sqrt(width / heads));
        SDVariable mixed = sd.mmul(sd.nn.softmax(scores, 3), qkv[2]).permute(0, 2, 1, 3).reshape(-1, width);
        SDVariable merged = dense(sd, block + "merge", mixed, width, width);
        SDVariable attended = norm(sd, block + "norm1", tokens.add(merged), width);

        SDVariable wide = sd.nn.gelu(dense(sd, block + "expand", attended, width, 4 * width));
        return norm(sd, block + "norm2", attended.add(dense(sd, block + "shrink", wide, 4 * width, width)), width);
    }

    private static SDVariable weights(SameDiff sd, String name, int rows, int columns) {
        return sd.var(name, Data.normal(rows, columns).divi(Math.sqrt(rows)));
    }

    private static SDVariable dense(SameDiff sd, String name, SDVariable input, int inputs, int outputs) {
        return input.mmul(weights(sd, name, inputs, outputs))
                .add(sd.var(name + "-bias", Nd4j.zeros(DataType.FLOAT, outputs)));
    }

    private static SDVariable norm(SameDiff sd, String name, SDVariable input, int width) {
        return sd.nn.layerNorm(input, sd.var(name + "-gain", Nd4j.ones(DataType.FLOAT, width)),
                sd.var(name + "-bias", Nd4j.zeros(DataType.FLOAT, width)), false, 1);
    }

    private static SameDiff classifier(SameDiff sd, SDVariable logits) {
        sd.nn.softmax("output", logits, 1);
        sd.loss.softmaxCrossEntropy("loss", sd.placeHolder("label", DataType.FLOAT, -1, 10), logits, null);
        sd.setLossVariables("loss");
        sd.setTrainingConfig(TrainingConfig.builder().updater(new Adam(0.003))
                .dataSetFeatureMapping("input").dataSetLabelMapping("label").build());
        return sd;
    }
}
