package dev.nativeops.nd4j.repairs;

import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.api.ops.DynamicCustomOp;
import org.nd4j.linalg.factory.Nd4j;

/** One call of a named op. */
final class Invocation {
    private final DynamicCustomOp op;

    Invocation(String name) {
        op = new DynamicCustomOp(name, new INDArray[0], new INDArray[0]);
    }

    Invocation ints(long... values) {
        op.addIArgument(values);
        return this;
    }

    Invocation floats(double... values) {
        op.addTArgument(values);
        return this;
    }

    Invocation bools(boolean... values) {
        op.addBArgument(values);
        return this;
    }

    /** Adds inputs. */
    Invocation of(INDArray... inputs) {
        op.addInputArgument(inputs);
        return this;
    }

    void into(INDArray... outputs) {
        op.addOutputArgument(outputs);
        Nd4j.exec(op);
    }

    /** The first output. */
    INDArray result() {
        return Nd4j.exec(op)[0];
    }
}
