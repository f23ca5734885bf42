package dev.nativeops.nd4j.execution;

import org.bytedeco.javacpp.Pointer;
import org.nd4j.common.primitives.Pair;
import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.api.ops.BaseOpContext;
import org.nd4j.linalg.api.ops.OpContext;
import org.nd4j.linalg.cpu.nativecpu.ops.CpuOpContext;
import org.nd4j.linalg.factory.Nd4j;

/** The arrays and arguments of an op, held in Java alone until it runs. As on stock, an empty list changes nothing. */
@SuppressWarnings("try") // The interface's close() may throw anything.
public final class Context extends BaseOpContext {
    private boolean inPlace;
    private boolean anyShape;
    /** The states of its own generator, or null while it uses the thread's. */
    private Pair<Long, Long> states;
    /** Keeps what {@link #contextPointer} gave. */
    private OpContext twin;

    int flags() {
        return (inPlace ? PackedCall.IN_PLACE : 0) | (anyShape ? PackedCall.ANY_SHAPE : 0);
    }

    boolean hasOwnGenerator() {
        return states != null;
    }

    @Override
    public void setIArguments(long... arguments) {
        if (arguments.length > 0) {
            super.setIArguments(arguments);
        }
    }

    @Override
    public void setTArguments(double... arguments) {
        if (arguments.length > 0) {
            super.setTArguments(arguments);
        }
    }

    @Override
    public void setBArguments(boolean... arguments) {
        if (arguments.length > 0) {
            super.setBArguments(arguments);
        }
    }

    @Override
    public void setDArguments(DataType... arguments) {
        if (arguments.length > 0) {
            super.setDArguments(arguments);
        }
    }

    @Override
    public void setRngStates(long rootState, long nodeState) {
        states = new Pair<>(rootState, nodeState);
    }

    @Override
    public Pair<Long, Long> getRngStates() {
        return hasOwnGenerator() ? states : new Pair<>(Nd4j.getRandom().rootState(), Nd4j.getRandom().nodeState());
    }

    @Override public void markInplace(boolean on) { inPlace = on; }
    @Override public void shapeFunctionOverride(boolean on) { anyShape = on; }
    // Each op has one implementation, and there is nothing to free.
    @Override public void allowHelpers(boolean on) {}
    @Override public void close() {}

    /** A native context with what this one holds now, for a caller of {@code execCustomOp2}. */
    @Override
    public Pointer contextPointer() {
        Arguments arguments = new Arguments(this);
        twin = new CpuOpContext();
        twin.setInputArrays(arguments.inputs);
        twin.setOutputArrays(arguments.outputs);
        twin.setArgs(null, arguments.ints, arguments.dtypes, arguments.floats, arguments.bools);
        twin.setRngStates(getRngStates().getFirst(), getRngStates().getSecond());
        twin.markInplace(inPlace);
        twin.shapeFunctionOverride(anyShape);
        return twin.contextPointer();
    }
}
