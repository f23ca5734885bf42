import java.io.File;
import java.io.IOException;
import java.util.Map;
import java.util.function.BiFunction;
import org.nd4j.autodiff.samediff.SDVariable;
import org.nd4j.autodiff.samediff.SameDiff;
import org.nd4j.enums.PadMode;
import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.api.ops.impl.layers.convolution.config.Conv2DConfig;
import org.nd4j.linalg.factory.Nd4j;

/**
 * With {@code save FOLDER}, differentiates and saves graphs of the ops that the backend repairs, and reports their
 * outputs. With {@code write FOLDER} it does so without differentiating. With {@code load FOLDER}, reports the outputs
 * of the files.
 */
final class SavedGraphs {
    private final Program program = new Program();
    private final String mode;
    private final File folder;

    private SavedGraphs(String[] args) {
        mode = args[0];
        folder = new File(args[1]);
    }

    public static void main(String[] args) throws IOException {
        SavedGraphs graphs = new SavedGraphs(args);
        graphs.add("gather", (g, x) -> g.gather(x, new int[] {2, 0, 2}, 1));
        graphs.add("scatter", (g, x) -> g.scatterMul(x, g.constant(Nd4j.createFromArray(1, 1, 0)), x.add(1)));
        graphs.add("min", (g, x) -> g.math.min(x, x.mean(0)));
        graphs.add("assign", (g, x) -> g.assign(x.mul(2), x.mean(0)));
        graphs.add("logSumExp", (g, x) -> g.math.logSumExp(x, 1));
        graphs.add("softmax", (g, x) -> g.nn.softmax(x, 0));
        graphs.add("variance", (g, x) -> g.variance(x, true, 1));
        graphs.add("standardDeviation", (g, x) -> g.standardDeviation(x, false, 1));
        graphs.add("tensorMmul", (g, x) -> g.tensorMmul(x, x.add(1), new int[] {0}, 1));
        graphs.add("inverse", (g, x) -> g.linalg.matrixInverse(x));
        graphs.add("pad", (g, x) ->
                g.nn.pad(x, g.constant(Nd4j.createFromArray(new int[][] {{1, 0}, {2, 1}})), PadMode.REFLECT, 0));
        graphs.add("batchNorm", (g, x) -> g.nn.batchNorm(x, x.mean(0), x.norm2(0), x.max(0), x.min(0), 0.01, 1));
        graphs.add("conv2d", (g, x) -> g.cnn.conv2d(x.reshape(1, 1, 3, 3), x.reshape(3, 1, 1, 3),
                Conv2DConfig.builder().kH(3).kW(1).build()));
        graphs.add("loss", (g, x) -> g.loss.huberLoss(g.zerosLike(x), x, null, 0.5));
        graphs.program.run();
    }

    private void add(String name, BiFunction<SameDiff, SDVariable, SDVariable> body) {
        File file = new File(folder, name + ".fb");
        program.add(name, samples -> {
            if (mode.equals("load")) {
                return SameDiff.load(file, true).outputSingle(Map.of(), "y");
            }
            SameDiff graph = SameDiff.create();
            SDVariable x = graph.var("x", samples.array(DataType.DOUBLE, 3, 3).dup('c'));
            graph.setLossVariables(body.apply(graph, x).rename("y").sum());
            // What is saved has been loaded once, so both ways of making a node are in the file's past.
            SameDiff copy = graph.dup();
            if (mode.equals("save")) {
                copy.calculateGradients(Map.of(), "x");
            }
            copy.save(file, true);
            return graph.outputSingle(Map.of(), "y");
        });
    }
}
