package dev.nativeops.nd4j.dl4j;

import java.util.Arrays;
import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.api.ops.DynamicCustomOp;
import org.nd4j.linalg.factory.Nd4j;

/**
 * The gates of an LSTM's last training pass, which spare its gradient the forward products. The plain layer would
 * repeat those with whatever its operands hold by then, so the gates serve only if the operands' hashes are the same.
 */
final class KeptGates implements AutoCloseable {
    /** {@code [step, example, gate]}, outside any workspace. */
    final INDArray gates;
    private final Padding padding;
    private final long[] hashes;

    /** The {@code operands} are x, the input weights, and the others. */
    KeptGates(Padding padding, INDArray... operands) {
        INDArray x = operands[0];
        gates = Nd4j.createUninitializedDetached(x.dataType(), 'c', x.size(2), x.size(0), operands[1].size(1));
        this.padding = padding;
        hashes = hashes(operands);
    }

    boolean isFor(Padding others, INDArray... operands) {
        return padding.isSameAs(others) && Arrays.equals(hashes, hashes(operands));
    }

    private static long[] hashes(INDArray[] operands) {
        INDArray hash = Nd4j.createUninitializedDetached(DataType.INT64);
        long[] hashes = new long[operands.length];
        for (int k = 0; k < operands.length; k++) {
            INDArray array = operands[k];
            boolean byColumns = array.ordering() == 'f' && array.rank() > 1;
            INDArray inOrder = !byColumns ? array : array.rank() == 2 ? array.transpose() : array.permute(2, 1, 0);
            Nd4j.exec(DynamicCustomOp.builder("hashcode").addInputs(inOrder).addOutputs(hash).build());
            hashes[k] = hash.getLong(0) + (byColumns ? 1 : 0);
        }
        return hashes;
    }

    @Override
    public void close() {
        gates.close();
    }
}
