import java.io.File;
import java.io.IOException;
import java.util.Base64;
import org.bytedeco.javacpp.BytePointer;
import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.api.ops.DynamicCustomOp;
import org.nd4j.linalg.api.shape.LongShapeDescriptor;
import org.nd4j.linalg.factory.Nd4j;
import org.nd4j.shade.jackson.databind.JsonNode;

/** Replays the calls of the case table, which the file that the first argument names lists. */
final class NamedCalls {
    private NamedCalls() {}

    public static void main(String[] args) throws IOException {
        Program program = new Program();
        for (JsonNode call : Program.JSON.readTree(new File(args[0]))) {
            program.add(call.get("label").asText(), samples -> run(call, samples));
        }
        program.run();
    }

    private static INDArray[] run(JsonNode call, Samples samples) {
        INDArray[] inputs =
                Program.mapped(call.get("inputs"), input -> samples.arranged(array(input))).toArray(new INDArray[0]);
        DynamicCustomOp op = new DynamicCustomOp(call.get("op").asText(), inputs, null);
        call.get("ints").forEach(value -> op.addIArgument(value.asLong()));
        call.get("floats").forEach(value -> op.addTArgument(Double.longBitsToDouble(value.asLong())));
        call.get("bools").forEach(value -> op.addBArgument(value.asBoolean()));
        call.get("dtypes").forEach(value -> op.addDArgument(DataType.fromInt(value.asInt())));
        if (op.opName().matches("skipgram|cbow")) {
            // Stock runs these only in place.
            op.setInplaceCall(true);
            op.addOutputArgument(inputs);
        } else if (call.has("marked")) {
            // What stock leaves unwritten is then the same in every run.
            for (LongShapeDescriptor shape : op.calculateOutputShape()) {
                int filler = shape.dataType() == DataType.BOOL ? 0 : 77;
                op.addOutputArgument(shape.isEmpty() ? Nd4j.create(shape) : Nd4j.create(shape).assign(filler));
            }
        }
        return Nd4j.exec(op);
    }

    private static INDArray array(JsonNode node) {
        DataType type = DataType.fromInt(node.get("dtype").asInt());
        if (node.get("shape").isNull()) {
            return Nd4j.empty(type);
        }
        long[] shape = Program.mapped(node.get("shape"), JsonNode::asLong).stream().mapToLong(size -> size).toArray();
        if (type == DataType.UTF8) {
            return Nd4j.create(Program.mapped(node.get("strings"), JsonNode::asText), shape, 'c');
        }
        INDArray array = Nd4j.create(type, shape, 'c');
        if (!array.isEmpty()) {
            new BytePointer(array.data().addressPointer()).put(Base64.getDecoder().decode(node.get("memory").asText()));
        }
        return array;
    }
}
