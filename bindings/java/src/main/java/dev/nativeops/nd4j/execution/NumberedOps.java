package dev.nativeops.nd4j.execution;

import dev.nativeops.nd4j.repairs.Variances;
import dev.nativeops.nd4j.shapes.Tads;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.Map;
import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.api.ops.BaseReduceBoolOp;
import org.nd4j.linalg.api.ops.BaseReduceOp;
import org.nd4j.linalg.api.ops.BroadcastOp;
import org.nd4j.linalg.api.ops.IndexAccumulation;
import org.nd4j.linalg.api.ops.Op;
import org.nd4j.linalg.api.ops.OpContext;
import org.nd4j.linalg.api.ops.RandomOp;
import org.nd4j.linalg.api.ops.ReduceOp;
import org.nd4j.linalg.api.ops.ScalarOp;
import org.nd4j.linalg.api.ops.TransformOp;
import org.nd4j.linalg.api.ops.impl.reduce3.EqualsWithEps;
import org.nd4j.linalg.api.ops.impl.summarystats.Variance;
import org.nd4j.linalg.api.ops.impl.transforms.bool.MatchConditionTransform;
import org.nd4j.linalg.api.ops.impl.transforms.comparison.CompareAndSet;
import org.nd4j.linalg.api.ops.random.BaseRandomOp;
import org.nd4j.linalg.api.rng.Random;
import org.nd4j.linalg.api.shape.Shape;
import org.nd4j.linalg.cpu.nativecpu.rng.CpuNativeRandom;
import org.nd4j.linalg.exception.ND4JIllegalStateException;
import org.nd4j.linalg.factory.Nd4j;
import org.nd4j.linalg.indexing.conditions.Condition;
import org.nd4j.linalg.indexing.conditions.Conditions.ConditionMode;

/** One run of a numbered op: finds its arrays, in a context if there is one, makes its output, and packs the call. */
public final class NumberedOps {
    private static final double[] NO_CONSTANTS = {};
    private static final int[] ALL_AXES = {};
    private static final Map<Op.Type, Kind> KINDS = new EnumMap<>(Op.Type.class);

    static {
        for (Op.Type type : Op.Type.values()) {
            if (type.name().matches("(TRANSFORM|PAIRWISE|REDUCE).*")) {
                KINDS.put(type, Kind.valueOf(type.name()));
            }
        }
    }

    private final Op op;
    private final OpContext context;
    private final INDArray x;
    private final INDArray y;
    private INDArray z;

    public NumberedOps(Op op, OpContext context) {
        this.op = op;
        this.context = context;
        x = expanded(context == null ? op.x() : context.getInputArray(0));
        y = expanded(context == null ? op.y() : context.getInputArray(1));
        z = expanded(context == null ? op.z() : context.getOutputArray(0));
        if (x == null && !(op instanceof RandomOp)) {
            throw new NullPointerException("Op [" + op.opName() + "] has no x");
        }
    }

    private static INDArray expanded(INDArray array) {
        if (array != null && array.isCompressed()) {
            Nd4j.getCompressor().decompressi(array);
        }
        return array;
    }

    private void setResult(INDArray result) {
        z = result;
        if (context == null) {
            op.setZ(result);
        } else {
            context.setOutputArray(0, result);
        }
    }

    public static double[] constants(Op op) {
        Object[] given = op.extraArgs();
        if (given == null) {
            return NO_CONSTANTS;
        }
        // Some constructors of EqualsWithEps leave out the tolerance, which is its third constant.
        double[] values = new double[op instanceof EqualsWithEps ? Math.max(3, given.length) : given.length];
        for (int index = 0; index < given.length; index++) {
            values[index] = given[index] instanceof Number ? ((Number) given[index]).doubleValue() : 0;
        }
        return values;
    }

    /** The kind of a node with so many inputs, or null if only Java can run it. */
    @SuppressWarnings("deprecation") // Nothing else tells of all pairs.
    public static Kind kindInGraph(Op op, int inputs) {
        if (Predicates.takesCondition(op) || op instanceof EqualsWithEps) {
            return null;
        } else if (op instanceof ScalarOp) {
            return ((ScalarOp) op).getOpType() == Op.Type.SCALAR_BOOL ? Kind.SCALAR_BOOL : Kind.SCALAR;
        } else if (op instanceof IndexAccumulation) {
            return inputs == 1 ? Kind.INDEX_REDUCE : null;
        } else if (op instanceof Variance) {
            return Kind.SUMMARY_STATS;
        } else if (op instanceof ReduceOp) {
            boolean copies = inputs == 1 && op instanceof BaseReduceOp && ((BaseReduceOp) op).isEmptyReduce();
            return copies || ((ReduceOp) op).isComplexAccumulation() ? null : KINDS.get(((ReduceOp) op).getOpType());
        }
        Op.Type type = op instanceof TransformOp ? ((TransformOp) op).getOpType() : Op.Type.CUSTOM;
        return type == Op.Type.TRANSFORM_BOOL && inputs > 1 ? null : KINDS.get(type);
    }

    /** Whether a node keeps the axes that it reduces, and whether it corrects a variance for bias. */
    public static boolean[] switches(Op op) {
        Variances.restore(op);
        boolean keeps = op instanceof ReduceOp ? ((ReduceOp) op).isKeepDims()
                : op instanceof IndexAccumulation && ((IndexAccumulation) op).isKeepDims();
        return new boolean[] {keeps, op instanceof Variance && ((Variance) op).isBiasCorrected()};
    }

    /** Runs the op on x and perhaps a second input. */
    private INDArray run(Kind kind, INDArray second, int[] axes, boolean option) {
        double[] constants = constants(op);
        PackedCall call = new PackedCall(kind, op.opNum()).input(x);
        (second == null ? call : call.input(second)).output(z).ints(axes).floats(constants).bools(option).run();
        return z;
    }

    private RuntimeException unknown(Op.Type type) {
        return new UnsupportedOperationException("Op [" + op.opName() + "] has the unknown type " + type);
    }

    public INDArray transform(TransformOp transform) {
        if (z == null) {
            DataType type = context == null ? transform.resultType() : transform.resultType(context);
            setResult(Nd4j.createUninitialized(type, x.shape()));
        }
        transform.validateDataTypes(context, false);
        if (isNothing()) {
            return z;
        } else if (Predicates.takesCondition(op) && Predicates.specialOf(op, x) != null) {
            return transformWhere(Predicates.specialOf(op, x));
        }
        Op.Type type = transform.getOpType();
        if (type == Op.Type.TRANSFORM_BOOL) {
            return run(Kind.TRANSFORM_BOOL, null, ALL_AXES, false);
        } else if (y != null && type == Op.Type.PAIRWISE_BOOL) {
            return run(Kind.PAIRWISE_BOOL, y, ALL_AXES, false);
        } else if (y != null) {
            if (x.dataType() != y.dataType() && y.dataType() != DataType.BOOL) {
                throw new IllegalArgumentException(
                        "Op [" + op.opName() + "] needs one dtype, but x is " + x.dataType() + " and y "
                                + y.dataType());
            }
            return run(Kind.PAIRWISE, y, ALL_AXES, false);
        }
        switch (type) {
            case TRANSFORM_SAME: return run(Kind.TRANSFORM_SAME, null, ALL_AXES, false);
            case TRANSFORM_FLOAT: return run(Kind.TRANSFORM_FLOAT, null, ALL_AXES, false);
            case TRANSFORM_STRICT: return run(Kind.TRANSFORM_STRICT, null, ALL_AXES, false);
            case TRANSFORM_ANY: return run(Kind.TRANSFORM_ANY, null, ALL_AXES, false);
            default: throw unknown(type);
        }
    }

    /** Whether x is {@code Nd4j.empty()}. That has no shape, so its result was made a scalar, and is replaced. */
    private boolean isNothing() {
        boolean nothing = x.rank() == 0 && x.isEmpty() && z.rank() == 0 && (y == null || y.rank() == 0);
        if (nothing && !z.isEmpty()) {
            setResult(Nd4j.empty(z.dataType()));
        }
        return nothing;
    }

    private INDArray transformWhere(Condition condition) {
        INDArray mask = Predicates.mask(condition, op instanceof CompareAndSet && y != null ? y : x);
        if (op instanceof MatchConditionTransform) {
            return z.assign(mask);
        }
        return z.assign(Predicates.select(mask, y != null ? y : Nd4j.scalar(constants(op)[1]), x));
    }

    public INDArray scalar(ScalarOp scalar) {
        boolean compares = scalar.getOpType() == Op.Type.SCALAR_BOOL;
        if (z == null) {
            setResult(compares ? Nd4j.createUninitialized(DataType.BOOL, x.shape()) : x.ulike());
        }
        if (isNothing()) {
            return z;
        }
        Kind kind = compares ? Kind.SCALAR_BOOL : Kind.SCALAR;
        INDArray axes = scalar.dimensions();
        return axes == null || y == null
                ? run(kind, scalar.scalar(), ALL_AXES, false)
                : run(kind, y, axes.toIntVector(), false);
    }

    public INDArray broadcast(BroadcastOp broadcast) {
        boolean compares = broadcast.getOpType() == Op.Type.BROADCAST_BOOL;
        if (z == null) {
            setResult(Nd4j.createUninitialized(compares ? DataType.BOOL : x.dataType(), x.shape(), x.ordering()));
        }
        if (context == null) {
            broadcast.validateDataTypes(false);
        }
        return run(compares ? Kind.BROADCAST_BOOL : Kind.BROADCAST, y, axes(broadcast.dimensions()), false);
    }

    private int[] axes(INDArray list) {
        return Shape.normalizeAxis(x.rank(), list == null ? null : list.toIntVector());
    }

    public INDArray indexReduce(IndexAccumulation reduction) {
        int[] axes = axes(reduction.dimensions());
        long[] shape = Shape.reductionShape(x, axes, true, reduction.isKeepDims());
        for (int axis = 0; axis < x.rank() && x.isEmpty(); axis++) {
            if (x.shape()[axis] == 0 && (Tads.axes(x.rank(), axes) >> axis & 1) != 0) {
                throw new IllegalArgumentException("Op [" + op.opName() + "] cannot search axis " + axis
                        + " of size 0");
            }
        }
        if (z == null || z == x) {
            setResult(Nd4j.createUninitialized(DataType.INT64, shape));
        } else if (!Arrays.equals(shape, z.shape())) {
            throw new IllegalStateException(misfit(shape));
        }
        reduction.validateDataTypes();
        Condition special = Predicates.takesCondition(op) ? Predicates.specialOf(op, x) : null;
        if (special != null) {
            INDArray met = Predicates.mask(special, x).castTo(DataType.INT8);
            new PackedCall(Kind.INDEX_REDUCE, op.opNum()).input(met).output(z).ints(axes)
                    .floats(0, 0, ConditionMode.GREATER_THAN.index).run();
            return z;
        }
        return run(Kind.INDEX_REDUCE, null, axes, false);
    }

    private String misfit(long[] shape) {
        return "Op [" + op.opName() + "] gives shape " + Arrays.toString(shape) + ", but z has shape "
                + Arrays.toString(z.shape());
    }

    @SuppressWarnings("deprecation") // Nothing else tells of all pairs.
    public INDArray reduce(ReduceOp reduction) {
        reduction.validateDataTypes(context);
        if (Predicates.takesCondition(op)) {
            Predicates.specialOf(op, x);
        }
        if (op instanceof BaseReduceOp && ((BaseReduceOp) op).isEmptyReduce()) {
            return reduceNoAxis();
        }
        int[] axes = axes(reduction.dimensions());
        boolean whole = axes[0] == Integer.MAX_VALUE, allPairs = reduction.isComplexAccumulation();
        if (op instanceof BaseReduceBoolOp && x.isEmpty() && whole) {
            boolean value = ((BaseReduceBoolOp) op).emptyValue();
            setResult(z == null ? Nd4j.scalar(value) : z.assign(value));
            return z;
        }
        long[] shape = allPairs
                ? new long[] {x.tensorsAlongDimension(axes), y.tensorsAlongDimension(axes)}
                : Shape.reductionShape(x, axes, true, reduction.isKeepDims());
        if (z == null || z == x) {
            checkSlicesPairUp(axes, allPairs);
            setResult(Nd4j.createUninitialized(
                    context == null ? reduction.resultType() : reduction.resultType(context), shape));
        } else if (z.length() != Shape.lengthOf(shape) && x.isEmpty() && reduction.isKeepDims()) {
            // TensorFlow keeps an axis of size 0, and imported graphs supply that shape.
            return z;
        } else if (z.length() != Shape.lengthOf(shape)) {
            throw new ND4JIllegalStateException(misfit(shape));
        }

        if (op instanceof Variance) {
            Variances.restore(op);
            return run(Kind.SUMMARY_STATS, null, axes, ((Variance) op).isBiasCorrected());
        }
        switch (reduction.getOpType()) {
            case REDUCE_FLOAT: return run(Kind.REDUCE_FLOAT, null, axes, false);
            case REDUCE_SAME: return run(Kind.REDUCE_SAME, null, axes, false);
            case REDUCE_BOOL: return run(Kind.REDUCE_BOOL, null, axes, false);
            case REDUCE_LONG: return run(Kind.REDUCE_LONG, null, axes, false);
            case REDUCE3: return run(Kind.REDUCE3, y, z.length() == 1 && !allPairs ? ALL_AXES : axes, allPairs);
            default: throw unknown(reduction.getOpType());
        }
    }

    /** TensorFlow's reduction over an empty list of axes, which copies. */
    private INDArray reduceNoAxis() {
        if (z != null && !x.isScalar() && !z.isScalar() && !x.equalShapes(z)) {
            throw new IllegalStateException(misfit(x.shape()));
        }
        setResult(z == null ? x.dup() : z.assign(x));
        return z;
    }

    private void checkSlicesPairUp(int[] axes, boolean allPairs) {
        boolean alike = y != null && !allPairs && !x.isEmpty() && x.length() == y.length();
        if (alike && x.tensorsAlongDimension(axes) != y.tensorsAlongDimension(axes)) {
            throw new ND4JIllegalStateException("Op [" + op.opName() + "]: shapes " + Arrays.toString(x.shape())
                    + " and " + Arrays.toString(y.shape()) + " differ in their slices along " + Arrays.toString(axes));
        }
    }

    public INDArray random(Random random) {
        if (!(random instanceof CpuNativeRandom) || random.getStatePointer().isNull()) {
            throw new IllegalStateException("Op [" + op.opName() + "] needs an open generator from Nd4j's factory");
        } else if (z == null || !z.isR()) {
            throw new IllegalArgumentException("Op [" + op.opName() + "] needs a floating z");
        }
        double[] constants = constants(op);
        PackedCall call = new PackedCall(Kind.RANDOM, op.opNum()).generator(random.getStatePointer());
        if (x == null && y == null && op instanceof BaseRandomOp && ((BaseRandomOp) op).isTripleArgRngOp()) {
            call.input(z).input(z);
        } else if (x != null) {
            call = y == null ? call.input(x) : call.input(x).input(y);
        }
        call.output(z).floats(constants).run();
        return z;
    }
}
