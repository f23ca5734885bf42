package dev.nativeops.nd4j.execution;

import java.util.List;
import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.api.ops.CustomOp;
import org.nd4j.linalg.api.ops.OpContext;
import org.nd4j.linalg.factory.Nd4j;
import org.nd4j.shade.guava.primitives.Booleans;
import org.nd4j.shade.guava.primitives.Doubles;
import org.nd4j.shade.guava.primitives.Longs;

/** What a named op is given, from the op itself or from a context. */
public final class Arguments {
    public final List<INDArray> inputs;
    public final List<INDArray> outputs;
    public long[] ints;
    public double[] floats;
    public final boolean[] bools;
    public final DataType[] dtypes;

    public Arguments(CustomOp op) {
        inputs = op.inputArguments();
        outputs = op.outputArguments();
        ints = op.iArgs();
        floats = op.tArgs();
        bools = op.bArgs();
        dtypes = op.dArgs();
    }

    public Arguments(OpContext context) {
        inputs = context.getInputArrays();
        outputs = context.getOutputArrays();
        ints = Longs.toArray(context.getIArguments());
        floats = Doubles.toArray(context.getTArguments());
        bools = Booleans.toArray(context.getBArguments());
        dtypes = context.getDArguments().toArray(new DataType[0]);
    }

    /** The call of the op with this hash that writes {@code results}. */
    PackedCall pack(long hash, List<INDArray> results) {
        for (INDArray input : inputs) {
            Nd4j.getCompressor().autoDecompress(input);
        }
        PackedCall call = new PackedCall(Kind.CUSTOM, hash);
        for (INDArray input : inputs) {
            call.input(input);
        }
        for (INDArray result : results) {
            call.output(result);
        }
        return call.ints(ints).floats(floats).bools(bools).dtypes(dtypes);
    }
}
