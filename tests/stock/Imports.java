import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Function;
import org.nd4j.autodiff.samediff.SDVariable;
import org.nd4j.autodiff.samediff.SameDiff;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.factory.Nd4j;
import org.nd4j.samediff.frameworkimport.tensorflow.importer.TensorflowFrameworkImporter;
import org.tensorflow.framework.AttrValue;
import org.tensorflow.framework.DataType;
import org.tensorflow.framework.GraphDef;
import org.tensorflow.framework.NodeDef;
import org.tensorflow.framework.TensorShapeProto;

/**
 * Imports TensorFlow's softmax of a rank-3 input with both of ND4J's importers. Reports x, y, y from a saved copy, and
 * the gradient of the sum of y's squares.
 */
final class Imports {
    public static void main(String[] args) throws IOException {
        Program program = new Program();
        program.add("importFromGraph", samples -> run(samples,
                inputs -> new TensorflowFrameworkImporter().importFromGraph(softmax(), new HashMap<>(inputs))));
        program.add("importFrozenTF", samples -> run(samples, inputs -> SameDiff.importFrozenTF(softmax())));
        program.run();
    }

    private static GraphDef softmax() {
        AttrValue type = AttrValue.newBuilder().setType(DataType.DT_FLOAT).build();
        TensorShapeProto.Builder shape = TensorShapeProto.newBuilder();
        for (int size = 2; size <= 4; size++) {
            shape.addDim(TensorShapeProto.Dim.newBuilder().setSize(size));
        }
        return GraphDef.newBuilder()
                .addNode(NodeDef.newBuilder().setName("x").setOp("Placeholder").putAttr("dtype", type)
                        .putAttr("shape", AttrValue.newBuilder().setShape(shape).build()))
                .addNode(NodeDef.newBuilder().setName("y").setOp("Softmax").addInput("x").putAttr("T", type)).build();
    }

    private static INDArray[] run(Samples samples, Function<Map<String, INDArray>, SameDiff> importer) {
        INDArray x = samples.array(Nd4j.dataType(), 2, 3, 4).dup('c');
        Map<String, INDArray> inputs = Map.of("x", x);
        SameDiff graph = importer.apply(inputs), copy = graph.dup();
        SDVariable y = copy.getVariable("y");
        y.mul(y).sum().markAsLoss();
        copy.createGradFunction("x");
        return new INDArray[] {x, graph.outputSingle(inputs, "y"), copy.outputSingle(inputs, "y"),
            copy.calculateGradients(inputs, "x").get("x")};
    }
}
