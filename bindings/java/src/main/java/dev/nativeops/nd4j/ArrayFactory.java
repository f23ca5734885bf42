package dev.nativeops.nd4j;

import dev.nativeops.nd4j.arrays.AdoptingFactory;
import dev.nativeops.nd4j.arrays.NativeArray;
import dev.nativeops.nd4j.arrays.Strings;
import dev.nativeops.nd4j.blas.Factorisations;
import dev.nativeops.nd4j.blas.MatrixBlas;
import dev.nativeops.nd4j.blas.MatrixVectorBlas;
import dev.nativeops.nd4j.blas.VectorBlas;
import dev.nativeops.nd4j.execution.Kind;
import dev.nativeops.nd4j.execution.NamedOps;
import dev.nativeops.nd4j.execution.PackedCall;
import dev.nativeops.nd4j.files.NumpyFiles;
import dev.nativeops.nd4j.memory.Loan;
import dev.nativeops.nd4j.shapes.ShapeInfo;
import dev.nativeops.nd4j.shapes.Tads;
import java.io.File;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.bytedeco.javacpp.Pointer;
import org.nd4j.linalg.api.buffer.DataBuffer;
import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.api.buffer.DataTypeEx;
import org.nd4j.linalg.api.memory.MemoryWorkspace;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.api.shape.Shape;
import org.nd4j.linalg.factory.Nd4j;
import org.nd4j.nativeblas.Nd4jBlas;

/** {@code Nd4j.factory()}. */
public final class ArrayFactory extends AdoptingFactory {
    private static final long[] NONE = {};

    /** Called by ND4J when it starts. */
    public ArrayFactory(DataType type, char order) {
        super(type, order);
    }

    /** Programs cast {@code blas()} to this class to set the thread count. */
    private static final class Threads extends Nd4jBlas {
        /** False while the base class asks for the host's cores, even in a container that may use only a few. */
        private final boolean started = Boolean.TRUE;

        @Override
        public void setMaxThreads(int threads) {
            if (started) {
                Settings.INSTANCE.setMaxThreads(threads);
            }
        }

        @Override public int getMaxThreads() { return Settings.INSTANCE.maxMasterThreads(); }
        @Override public int getBlasVendorId() { return Vendor.UNKNOWN.ordinal(); }
        @Override public boolean logOpenMPBlasThreads() { return false; }
    }

    @Override public void createBlas() { blas = new Threads(); }
    @Override public void createLevel1() { level1 = new VectorBlas(); }
    @Override public void createLevel2() { level2 = new MatrixVectorBlas(); }
    @Override public void createLevel3() { level3 = new MatrixBlas(); }
    @Override public void createLapack() { lapack = new Factorisations(); }

    @Override
    public INDArray create(DataType type, long[] shape, char order, MemoryWorkspace workspace) {
        return NativeArray.allocate(type, shape, order, true, workspace);
    }

    @Override
    public INDArray createUninitialized(DataType type, long[] shape, char order, MemoryWorkspace workspace) {
        return NativeArray.allocate(type, shape, order, false, workspace);
    }

    @Override
    public INDArray createUninitializedDetached(DataType type, char order, long... shape) {
        return NativeArray.allocate(type, shape, order, false, null);
    }

    @Override
    public INDArray empty(DataType type) {
        return new NativeArray(null, ShapeInfo.of(NONE, NONE, 1, 'c', type, true));
    }

    @Override
    public INDArray create(DataBuffer data, long[] shape, long[] strides, long offset, char order) {
        return create(data, shape, strides, offset, Shape.elementWiseStride(shape, strides, order == 'f'), order);
    }

    @Override
    public INDArray create(DataBuffer data, long[] shape, long[] strides, long offset, long ews, char order) {
        Shape.assertValidOrder(order);
        return NativeArray.view(data, offset, shape, strides,
                ShapeInfo.of(shape, strides, ews, order, data.dataType(), false));
    }

    @Override
    public INDArray create(DataBuffer data, long[] shape, long[] strides, long offset, char order, DataType type) {
        long ews = Shape.elementWiseStride(shape, strides, order == 'f');
        return NativeArray.view(data, offset, shape, strides, ShapeInfo.of(shape, strides, ews, order, type, false));
    }

    @Override
    public INDArray create(Collection<String> strings, long[] shape, char order) {
        return Strings.array(strings, shape, order);
    }

    @Override public INDArray createFromNpyFile(File file) { return NumpyFiles.load(file); }
    @Override public INDArray createFromNpyPointer(Pointer image) { return NumpyFiles.decode(image); }
    @Override public INDArray createFromNpyHeaderPointer(Pointer image) { return NumpyFiles.decode(image); }
    @Override public Map<String, INDArray> createFromNpzFile(File file) { return NumpyFiles.loadArchive(file); }
    @Override public Map<String, INDArray> _createFromNpzFile(File file) { return NumpyFiles.loadArchive(file); }

    @Override
    public Pointer convertToNumpy(INDArray array) {
        Nd4j.getCompressor().autoDecompress(array);
        return NumpyFiles.encode(array);
    }

    @Override
    public INDArray sort(INDArray x, boolean descending) {
        return sort(x, descending, new int[0]);
    }

    @Override
    public INDArray sort(INDArray x, boolean descending, int... axes) {
        if (!x.isScalar()) {
            Nd4j.getCompressor().autoDecompress(x);
            new PackedCall(Kind.SORT).output(x).ints(axes).bools(descending).run();
        }
        return x;
    }

    @Override
    public INDArray[] tear(INDArray tensor, int... axes) {
        INDArray[] pieces = new INDArray[Math.toIntExact(tensor.tensorsAlongDimension(axes))];
        long[] shape = Shape.shape(Tads.of(tensor, Tads.axes(tensor.rank(), axes)).shape.words);
        for (int index = 0; index < pieces.length; index++) {
            pieces[index] = Nd4j.createUninitialized(tensor.dataType(), shape);
            pieces[index].assign(tensor.tensorAlongDimension(index, axes));
        }
        return pieces;
    }

    @Override
    public INDArray pullRows(INDArray source, INDArray destination, int axis, long[] indices) {
        if (source.rank() != 2 || (axis != 0 && axis != 1) || indices == null || indices.length == 0) {
            throw new IllegalStateException("pullRows takes a matrix, axis 0 or 1 and at least one index, not shape "
                    + Arrays.toString(source.shape()) + ", axis " + axis + " and " + Arrays.toString(indices));
        }
        long[] shape = source.shape().clone();
        shape[1 - axis] = indices.length;
        INDArray result = destination == null ? Nd4j.createUninitialized(source.dataType(), shape, order) : destination;
        if (!Arrays.equals(shape, result.shape())) {
            throw new IllegalStateException("pullRows gives shape " + Arrays.toString(shape)
                    + ", but the destination has shape " + Arrays.toString(result.shape()));
        }
        Nd4j.getCompressor().autoDecompress(source);
        INDArray picks = Nd4j.createFromArray(indices);
        NamedOps.call("gather").input(source).input(picks).output(result).ints(1 - axis).run();
        return result;
    }

    // Stock passes bare addresses to the library in the rest.

    @Override
    public void shuffle(List<INDArray> arrays, Random random, List<int[]> axes) {
        Loan.run(() -> super.shuffle(arrays, random, axes));
    }

    @Override
    public INDArray accumulate(INDArray target, INDArray... arrays) {
        return Loan.call(() -> super.accumulate(target, arrays));
    }

    @Override
    public INDArray average(INDArray target, INDArray[] arrays) {
        return Loan.call(() -> super.average(target, arrays));
    }

    @Override
    public void convertDataEx(DataTypeEx from, DataBuffer source, DataTypeEx to, DataBuffer target) {
        Loan.run(() -> super.convertDataEx(from, source, to, target));
    }
}
