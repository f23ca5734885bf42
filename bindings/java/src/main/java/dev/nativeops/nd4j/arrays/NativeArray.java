package dev.nativeops.nd4j.arrays;

import static dev.nativeops.nd4j.arrays.Shortcuts.Arithmetic.ADD;
import static dev.nativeops.nd4j.arrays.Shortcuts.Arithmetic.DIVIDE;
import static dev.nativeops.nd4j.arrays.Shortcuts.Arithmetic.MULTIPLY;
import static dev.nativeops.nd4j.arrays.Shortcuts.Arithmetic.REVERSE_DIVIDE;
import static dev.nativeops.nd4j.arrays.Shortcuts.Arithmetic.REVERSE_SUBTRACT;
import static dev.nativeops.nd4j.arrays.Shortcuts.Arithmetic.SET;
import static dev.nativeops.nd4j.arrays.Shortcuts.Arithmetic.SUBTRACT;

import com.google.flatbuffers.FlatBufferBuilder;
import dev.nativeops.nd4j.arrays.Shortcuts.Arithmetic;
import dev.nativeops.nd4j.arrays.Shortcuts.Reduction;
import dev.nativeops.nd4j.memory.Loan;
import dev.nativeops.nd4j.memory.NativeBuffer;
import dev.nativeops.nd4j.shapes.ShapeInfo;
import dev.nativeops.nd4j.shapes.Tads;
import java.util.Arrays;
import org.nd4j.linalg.api.buffer.DataBuffer;
import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.api.memory.MemoryWorkspace;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.api.ndarray.JvmShapeInfo;
import org.nd4j.linalg.api.shape.Shape;
import org.nd4j.linalg.cpu.nativecpu.buffer.Utf8Buffer;
import org.nd4j.linalg.factory.Nd4j;

/** Every array of this backend. Its methods try their {@link Shortcuts} first. */
@SuppressWarnings("overrides") // The base class has arrays where the interface has varargs.
public final class NativeArray extends PossiblyEmptyArray {
    private static final long serialVersionUID = 1;

    public NativeArray(DataBuffer data, ShapeInfo shape) {
        this(data, shape.buffer, shape.words);
    }

    private NativeArray(DataBuffer data, DataBuffer shapeInfo, long[] words) {
        // Programs change the array that shape() returns, so each array has its own.
        jvmShapeInfo = new JvmShapeInfo(words);
        shapeInformation = shapeInfo;
        this.data = data;
    }

    /** The same array as one that stock's factory has just made. */
    static INDArray of(INDArray made) {
        return made instanceof NativeArray
                ? made : new NativeArray(made.data(), made.shapeInfoDataBuffer(), made.shapeInfoJava());
    }

    public static NativeArray allocate(DataType type, long[] shape, char order, boolean zeroed,
            MemoryWorkspace workspace) {
        long length = 1;
        for (long size : shape) {
            if (Math.multiplyHigh(length, size) != 0 || (length *= size) < 0) {
                throw new IllegalArgumentException("Shape " + Arrays.toString(shape) + " has too many elements");
            }
        }
        ShapeInfo info = ShapeInfo.dense(type, shape, order);
        return new NativeArray(Nd4j.createBuffer(type, length, zeroed, workspace), info);
    }

    /** An array over {@code buffer}; an {@code offset} above 0 counts from the start of its storage. */
    public static NativeArray view(DataBuffer buffer, long offset, long[] shape, long[] strides, ShapeInfo info) {
        if (shape.length == 0 && buffer != null && StoredForms.holdsNothing(buffer)) {
            return new NativeArray(null, ShapeInfo.of(shape, strides, 1, 'c', buffer.dataType(), true));
        } else if (buffer instanceof Utf8Buffer) {
            return Strings.view((Utf8Buffer) buffer, offset, info);
        }
        return new NativeArray(
                offset > 0 ? Nd4j.createBuffer(buffer, offset, Shape.lengthOfBuffer(shape, strides)) : buffer, info);
    }

    boolean isOrdinary() {
        DataBuffer buffer = data;
        return buffer instanceof NativeBuffer && jvmShapeInfo.getLength() > 0 && ((NativeBuffer) buffer).isSound();
    }

    private Object writeReplace() {
        return StoredForms.proxy(this);
    }

    @Override
    public DataBuffer shapeInfoDataBuffer() {
        if (data != null) {
            return shapeInformation;
        }
        // All threads share the arrays of Nd4j.empty.
        synchronized (jvmShapeInfo) {
            if (!(shapeInformation instanceof StoredForms.BareShape)) {
                shapeInformation = new StoredForms.BareShape(this);
            }
            return shapeInformation;
        }
    }

    @Override
    public int toFlatArray(FlatBufferBuilder builder) {
        return StoredForms.isMisreadWhenFlat(this) ? StoredForms.toFlat(this, builder) : super.toFlatArray(builder);
    }

    /** Strings keep their order, since {@code getString} counts in that of memory. */
    @Override
    public INDArray dup() {
        return isS() ? dup(ordering()) : super.dup();
    }

    @Override
    public INDArray dup(char order) {
        return data instanceof Utf8Buffer && !isEmpty() ? Strings.copy(this, order) : super.dup(order);
    }

    @Override
    public INDArray unsafeDuplication() {
        return Loan.call(super::unsafeDuplication);
    }

    @Override
    public int elementWiseStride() {
        return (int) jvmShapeInfo.getEws();
    }

    @Override
    public INDArray tensorAlongDimension(long index, int... axes) {
        boolean vectorItself = axes != null && axes.length == 1
                && (axes[0] == 0 || axes[0] == -2 ? isColumnVector() : isRowVector());
        long spanned = axes == null || axes.length >= rank() || vectorItself ? -1 : Tads.axes(rank(), axes);
        if (spanned < 0 || Long.bitCount(spanned) == rank() || !isOrdinary()) {
            return super.tensorAlongDimension(index, axes);
        }
        Tads tads = Tads.of(this, spanned);
        if (index < 0 || index >= tads.count) {
            throw new IllegalArgumentException("Illegal index " + index + " out of tads " + tads.count);
        }
        NativeArray view = new NativeArray(data, tads.shape);
        long offset = offset() + tads.offset(index);
        if (offset > 0) {
            view.data = new NativeBuffer((NativeBuffer) data, offset,
                    Shape.lengthOfBuffer(view.shape(), view.stride()));
        }
        return view;
    }

    private INDArray outcome(INDArray result) {
        return isNothing() && !result.isEmpty() ? Nd4j.empty(result.dataType()) : result;
    }

    /** False if stock's method has to do it. */
    private boolean combined(Arithmetic op, INDArray other, INDArray result) {
        return Shortcuts.arithmetic(op, this, other, result) != null || isNothing() && other.rank() == 0;
    }

    private boolean combined(Arithmetic op, Number value, INDArray result) {
        if (Shortcuts.scalar(op, this, value, result) != null || isNothing()) {
            return true;
        } else if (isR() && Double.isNaN(value.doubleValue())) {
            // Stock would put a small number in its place.
            result.assign(value);
            return true;
        }
        return false;
    }

    @Override
    public INDArray addi(INDArray other, INDArray result) {
        return combined(ADD, other, result) ? outcome(result) : super.addi(other, result);
    }

    @Override
    public INDArray subi(INDArray other, INDArray result) {
        return combined(SUBTRACT, other, result) ? outcome(result) : super.subi(other, result);
    }

    @Override
    public INDArray muli(INDArray other, INDArray result) {
        return combined(MULTIPLY, other, result) ? outcome(result) : super.muli(other, result);
    }

    @Override
    public INDArray divi(INDArray other, INDArray result) {
        return combined(DIVIDE, other, result) ? outcome(result) : super.divi(other, result);
    }

    @Override
    public INDArray rsubi(INDArray other, INDArray result) {
        return combined(REVERSE_SUBTRACT, other, result) ? outcome(result) : super.rsubi(other, result);
    }

    @Override
    public INDArray rdivi(INDArray other, INDArray result) {
        return combined(REVERSE_DIVIDE, other, result) ? outcome(result) : super.rdivi(other, result);
    }

    @Override
    public INDArray addi(Number value, INDArray result) {
        return combined(ADD, value, result) ? outcome(result) : super.addi(value, result);
    }

    @Override
    public INDArray subi(Number value, INDArray result) {
        return combined(SUBTRACT, value, result) ? outcome(result) : super.subi(value, result);
    }

    @Override
    public INDArray muli(Number value, INDArray result) {
        return combined(MULTIPLY, value, result) ? outcome(result) : super.muli(value, result);
    }

    @Override
    public INDArray divi(Number value, INDArray result) {
        return combined(DIVIDE, value, result) ? outcome(result) : super.divi(value, result);
    }

    @Override
    public INDArray rsubi(Number value, INDArray result) {
        return combined(REVERSE_SUBTRACT, value, result) ? outcome(result) : super.rsubi(value, result);
    }

    @Override
    public INDArray rdivi(Number value, INDArray result) {
        return combined(REVERSE_DIVIDE, value, result) ? outcome(result) : super.rdivi(value, result);
    }

    @Override
    public INDArray assign(Number value) {
        return Shortcuts.scalar(SET, this, value, this) != null ? this : super.assign(value);
    }

    @Override
    public INDArray assign(INDArray source) {
        return Shortcuts.assign(this, source) != null ? this : super.assign(source);
    }

    @Override
    protected INDArray doRowWise(INDArray row, char op) {
        return Shortcuts.alongAxis(Arithmetic.of(op), this, row, 1, this) != null ? this : super.doRowWise(row, op);
    }

    @Override
    protected INDArray doColumnWise(INDArray column, char op) {
        INDArray result = Shortcuts.alongAxis(Arithmetic.of(op), this, column, 0, this);
        return result != null ? result : super.doColumnWise(column, op);
    }

    @Override
    public INDArray addRowVector(INDArray row) {
        INDArray result = Shortcuts.alongAxis(ADD, this, row, 1, null);
        return result != null ? result : super.addRowVector(row);
    }

    @Override
    public INDArray subRowVector(INDArray row) {
        INDArray result = Shortcuts.alongAxis(SUBTRACT, this, row, 1, null);
        return result != null ? result : super.subRowVector(row);
    }

    @Override
    public INDArray mulRowVector(INDArray row) {
        INDArray result = Shortcuts.alongAxis(MULTIPLY, this, row, 1, null);
        return result != null ? result : super.mulRowVector(row);
    }

    @Override
    public INDArray divRowVector(INDArray row) {
        INDArray result = Shortcuts.alongAxis(DIVIDE, this, row, 1, null);
        return result != null ? result : super.divRowVector(row);
    }

    @Override
    public INDArray addColumnVector(INDArray column) {
        INDArray result = Shortcuts.alongAxis(ADD, this, column, 0, null);
        return result != null ? result : super.addColumnVector(column);
    }

    @Override
    public INDArray subColumnVector(INDArray column) {
        INDArray result = Shortcuts.alongAxis(SUBTRACT, this, column, 0, null);
        return result != null ? result : super.subColumnVector(column);
    }

    @Override
    public INDArray mulColumnVector(INDArray column) {
        INDArray result = Shortcuts.alongAxis(MULTIPLY, this, column, 0, null);
        return result != null ? result : super.mulColumnVector(column);
    }

    @Override
    public INDArray divColumnVector(INDArray column) {
        INDArray result = Shortcuts.alongAxis(DIVIDE, this, column, 0, null);
        return result != null ? result : super.divColumnVector(column);
    }

    @Override
    public INDArray sum(int... axes) {
        return sum(false, axes);
    }

    @Override
    public INDArray sum(boolean keepAxes, int... axes) {
        INDArray result = Shortcuts.reduce(Reduction.SUM, this, keepAxes, axes);
        return result != null ? result : super.sum(keepAxes, axes);
    }

    @Override
    public INDArray mean(boolean keepAxes, int... axes) {
        INDArray result = Shortcuts.reduce(Reduction.MEAN, this, keepAxes, axes);
        return result != null ? result : super.mean(keepAxes, axes);
    }

    @Override
    public INDArray max(boolean keepAxes, int... axes) {
        requireElements("max", axes);
        INDArray result = Shortcuts.reduce(Reduction.MAX, this, keepAxes, axes);
        return result != null ? result : super.max(keepAxes, axes);
    }

    @Override
    public INDArray min(boolean keepAxes, int... axes) {
        requireElements("min", axes);
        INDArray result = Shortcuts.reduce(Reduction.MIN, this, keepAxes, axes);
        return result != null ? result : super.min(keepAxes, axes);
    }

    @Override
    public INDArray norm1(boolean keepAxes, int... axes) {
        INDArray result = Shortcuts.reduce(Reduction.NORM1, this, keepAxes, axes);
        return result != null ? result : super.norm1(keepAxes, axes);
    }

    @Override
    public INDArray norm2(boolean keepAxes, int... axes) {
        INDArray result = Shortcuts.reduce(Reduction.NORM2, this, keepAxes, axes);
        return result != null ? result : super.norm2(keepAxes, axes);
    }

    @Override
    public INDArray argMax(int... axes) {
        INDArray result = Shortcuts.argMax(this, axes);
        return result != null ? result : super.argMax(axes);
    }

    @Override
    public INDArray cumsum(int axis) {
        INDArray result = Shortcuts.cumulativeSum(this, axis, null);
        return result != null ? result : super.cumsum(axis);
    }

    @Override
    public INDArray cumsumi(int axis) {
        return Shortcuts.cumulativeSum(this, axis, this) != null ? this : super.cumsumi(axis);
    }

    @Override
    public INDArray mmuli(INDArray other, INDArray result) {
        return Shortcuts.product(this, other, result) != null ? result : super.mmuli(other, result);
    }
}
