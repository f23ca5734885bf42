package dev.nativeops.nd4j.arrays;

import dev.nativeops.nd4j.memory.NativeBuffer;
import dev.nativeops.nd4j.memory.Numbers;
import dev.nativeops.nd4j.shapes.ShapeInfo;
import java.util.Arrays;
import java.util.function.Supplier;
import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.api.ops.impl.reduce.floating.AMean;
import org.nd4j.linalg.api.shape.Shape;
import org.nd4j.linalg.cpu.nativecpu.NDArray;
import org.nd4j.linalg.factory.Nd4j;
import org.nd4j.linalg.indexing.INDArrayIndex;
import org.nd4j.linalg.indexing.SpecifiedIndex;

/** The methods of an array that stock gets wrong, most by taking 64-bit integers through a double. */
@SuppressWarnings("overrides") // The base class has arrays where the interface has varargs.
abstract class ExactArray extends NDArray {
    private static final long serialVersionUID = 1;

    private static boolean isWide(INDArray array) {
        return (array.dataType() == DataType.INT64 || array.dataType() == DataType.UINT64)
                && array.data() instanceof NativeBuffer && !array.isEmpty();
    }

    /** A view of the same bits as another 64-bit dtype. As doubles, stock's loops move integers unchanged. */
    private static INDArray retyped(INDArray array, DataType type) {
        return new NativeArray(((NativeBuffer) array.data()).retyped(type), ShapeInfo.of(
                array.shape(), array.stride(), array.elementWiseStride(), array.ordering(), type, false));
    }

    private INDArray bits() {
        return retyped(this, DataType.DOUBLE);
    }

    private boolean takesBitsOf(INDArray source) {
        return isWide(this) && isWide(source);
    }

    private static INDArray bitsOf(INDArray source) {
        return retyped(source, DataType.DOUBLE);
    }

    /** A Double, as on stock, unless that would round. */
    private static Number valueOf(INDArray scalar) {
        Number exact = scalar.getNumber(0);
        return Numbers.needsLong(exact) ? exact : (Number) exact.doubleValue();
    }

    private Number reduced(Supplier<INDArray> reduction, Supplier<Number> stock) {
        return isWide(this) && !isScalar() ? valueOf(reduction.get()) : stock.get();
    }

    /** A total of narrow integers does not wrap, since a Number need not have their dtype. */
    @Override
    public Number sumNumber() {
        return isZ() && length() > 1
                ? valueOf((isWide(this) ? this : castTo(DataType.INT64)).sum()) : super.sumNumber();
    }

    @Override public Number prodNumber() { return reduced(this::prod, super::prodNumber); }
    @Override public Number maxNumber() { return reduced(this::max, super::maxNumber); }
    @Override public Number minNumber() { return reduced(this::min, super::minNumber); }
    @Override public Number amaxNumber() { return isWide(this) ? valueOf(amax()) : super.amaxNumber(); }
    @Override public Number aminNumber() { return isWide(this) ? valueOf(amin()) : super.aminNumber(); }
    @Override public Object element() { return isWide(this) && isScalar() ? valueOf(this) : super.element(); }

    @Override
    public Number getNumber(long index) {
        return dataType() == DataType.UINT64 ? Numbers.unsigned(getLong(index)) : super.getNumber(index);
    }

    @Override
    public Number getNumber(long... indices) {
        return dataType() == DataType.UINT64 ? Numbers.unsigned(getLong(indices))
                : isR() ? (Number) getDouble(indices) : isZ() ? (Number) getLong(indices) : super.getNumber(indices);
    }

    @Override
    public boolean equalsWithEps(Object other, double tolerance) {
        boolean integers = isZ() && tolerance > 0 && tolerance < 1 && length() > 1 && other instanceof INDArray
                && ((INDArray) other).dataType() == dataType() && equalShapes((INDArray) other);
        return integers ? eq((INDArray) other).all() : super.equalsWithEps(other, tolerance);
    }

    /** Stock's forgets where a view starts. */
    @Override
    public INDArray getScalar(long... indices) {
        INDArray element = super.getScalar(indices);
        if (offset() > 0) {
            element.setData(Nd4j.createBuffer(data(), offset() + element.offset(), 1));
        }
        return element;
    }

    @Override
    public INDArray getScalar(int[] indices) {
        return getScalar(Arrays.stream(indices).asLongStream().toArray());
    }

    /** Stock's drops the axes. */
    @Override
    public INDArray amean(int... axes) {
        validateNumericalArray("amean", false);
        return Nd4j.exec(new AMean(this, false, axes));
    }

    @Override
    public INDArray get(INDArray indices) {
        return isWide(this) ? retyped(bits().get(indices), dataType()) : super.get(indices);
    }

    @Override
    public INDArray put(INDArray indices, INDArray source) {
        return takesBitsOf(source) ? after(bits().put(indices, bitsOf(source))) : super.put(indices, source);
    }

    @Override
    public INDArray put(int[] indices, INDArray source) {
        return takesBitsOf(source) ? after(bits().put(indices, bitsOf(source))) : super.put(indices, source);
    }

    @Override
    public INDArray put(int index, INDArray source) {
        return takesBitsOf(source) ? after(bits().put(index, bitsOf(source))) : super.put(index, source);
    }

    @Override
    public INDArray putSlice(int slice, INDArray source) {
        return takesBitsOf(source) ? after(bits().putSlice(slice, bitsOf(source))) : super.putSlice(slice, source);
    }

    /** This array, once a view of it has been written. */
    private INDArray after(INDArray written) {
        return this;
    }

    @Override
    public INDArray put(int row, int column, Number value) {
        return isWide(this) && Numbers.needsLong(value)
                ? after(getScalar(new long[] {row, column}).assign(value)) : super.put(row, column, value);
    }

    @Override
    public INDArray put(INDArrayIndex[] indices, Number value) {
        Nd4j.getCompressor().autoDecompress(this);
        INDArray part = get(indices);
        if (part.isEmpty()) {
            return this;
        }
        part.assign(value);
        // A list of indices selects a copy.
        return Arrays.stream(indices).anyMatch(SpecifiedIndex.class::isInstance) ? put(indices, part) : this;
    }

    @Override
    public INDArray broadcast(INDArray result) {
        return isWide(this) && isScalar() && !Shape.shapeEquals(result.shape(), shape())
                ? Nd4j.createUninitialized(dataType(), result.shape()).assign(getNumber(0)) : super.broadcast(result);
    }

    @Override
    public INDArray mmul(INDArray other, char order) {
        return takesBitsOf(other) && rank() == 2 && other.rank() == 2 && dataType() == other.dataType()
                ? mmuli(other, Nd4j.createUninitialized(dataType(), new long[] {rows(), other.columns()}, order))
                : super.mmul(other, order);
    }

    private boolean combinesExactly(INDArray vector, char op) {
        return takesBitsOf(vector) && vector.isScalar() && Shortcuts.scalar(
                Shortcuts.Arithmetic.of(op), this, vector.getNumber(0), this) != null;
    }

    @Override
    protected INDArray doRowWise(INDArray row, char op) {
        return combinesExactly(row, op) ? this : super.doRowWise(row, op);
    }

    @Override
    protected INDArray doColumnWise(INDArray column, char op) {
        return combinesExactly(column, op) ? this : super.doColumnWise(column, op);
    }
}
