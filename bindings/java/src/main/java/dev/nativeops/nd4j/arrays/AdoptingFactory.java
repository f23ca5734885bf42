package dev.nativeops.nd4j.arrays;

import static dev.nativeops.nd4j.arrays.NativeArray.of;

import java.util.List;
import org.nd4j.linalg.api.buffer.DataBuffer;
import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.api.memory.MemoryWorkspace;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.cpu.nativecpu.CpuNDArrayFactory;

/**
 * Stock's factory, with each array that it builds turned into a {@link NativeArray}. All arrays must have that one
 * class, since Kryo, and so Spark, registers a serialiser for the backend's array class alone.
 */
@SuppressWarnings("deprecation") // Some of these overloads are.
public abstract class AdoptingFactory extends CpuNDArrayFactory {
    public AdoptingFactory(DataType type, char order) {
        super(type, order);
    }

    @Override public INDArray create(DataBuffer data) {
        return of(super.create(data));
    }
    @Override public INDArray create(DataBuffer data, int[] shape, int[] strides, long offset, char order) {
        return of(super.create(data, shape, strides, offset, order));
    }
    @Override public INDArray create(DataBuffer data, long[] shape) {
        return of(super.create(data, shape));
    }
    @Override public INDArray create(DataBuffer data, int[] shape) {
        return of(super.create(data, shape));
    }
    @Override public INDArray create(DataBuffer data, int[] shape, int[] strides, long offset) {
        return of(super.create(data, shape, strides, offset));
    }
    @Override public INDArray create(DataBuffer data, int[] shape, long offset) {
        return of(super.create(data, shape, offset));
    }
    @Override public INDArray create(DataType type, long[] shape, long[] strides, char order,
            MemoryWorkspace workspace) {
        return of(super.create(type, shape, strides, order, workspace));
    }
    @Override public INDArray create(DataType type, long[] shape, long[] paddings, long[] offsets, char order,
            MemoryWorkspace workspace) {
        return of(super.create(type, shape, paddings, offsets, order, workspace));
    }
    @Override public INDArray create(long[] shape, char order) {
        return of(super.create(shape, order));
    }
    @Override public INDArray createUninitialized(long[] shape, char order) {
        return of(super.createUninitialized(shape, order));
    }
    @Override public INDArray create(long[] data, long[] shape, long[] strides, char order, DataType type,
            MemoryWorkspace workspace) {
        return of(super.create(data, shape, strides, order, type, workspace));
    }
    @Override public INDArray create(long[] data, long[] shape, long[] strides, DataType type,
            MemoryWorkspace workspace) {
        return of(super.create(data, shape, strides, type, workspace));
    }
    @Override public INDArray create(int[] shape, DataBuffer data) {
        return of(super.create(shape, data));
    }
    @Override public INDArray create(int[] shape, char order) {
        return of(super.create(shape, order));
    }
    @Override public INDArray createUninitialized(int[] shape, char order) {
        return of(super.createUninitialized(shape, order));
    }
    @Override public INDArray create(int[] data, long[] shape, long[] strides, char order, DataType type,
            MemoryWorkspace workspace) {
        return of(super.create(data, shape, strides, order, type, workspace));
    }
    @Override public INDArray create(int[] data, long[] shape, long[] strides, DataType type,
            MemoryWorkspace workspace) {
        return of(super.create(data, shape, strides, type, workspace));
    }
    @Override public INDArray create(List<INDArray> slices, int[] shape, char order) {
        return of(super.create(slices, shape, order));
    }
    @Override public INDArray create(List<INDArray> slices, long[] shape, char order) {
        return of(super.create(slices, shape, order));
    }
    @Override public INDArray create(List<INDArray> slices, int[] shape) {
        return of(super.create(slices, shape));
    }
    @Override public INDArray create(List<INDArray> slices, long[] shape) {
        return of(super.create(slices, shape));
    }
    @Override public INDArray create(boolean[] data, long[] shape, long[] strides, char order, DataType type,
            MemoryWorkspace workspace) {
        return of(super.create(data, shape, strides, order, type, workspace));
    }
    @Override public INDArray create(boolean[] data, long[] shape, long[] strides, DataType type,
            MemoryWorkspace workspace) {
        return of(super.create(data, shape, strides, type, workspace));
    }
    @Override public INDArray create(byte[] data, long[] shape, long[] strides, char order, DataType type,
            MemoryWorkspace workspace) {
        return of(super.create(data, shape, strides, order, type, workspace));
    }
    @Override public INDArray create(byte[] data, long[] shape, long[] strides, DataType type,
            MemoryWorkspace workspace) {
        return of(super.create(data, shape, strides, type, workspace));
    }
    @Override public INDArray create(double[] data, int[] shape, char order) {
        return of(super.create(data, shape, order));
    }
    @Override public INDArray create(double[] data, int[] shape, long offset) {
        return of(super.create(data, shape, offset));
    }
    @Override public INDArray create(double[] data, long[] shape, long offset, Character order) {
        return of(super.create(data, shape, offset, order));
    }
    @Override public INDArray create(double[] data, int[] shape, int[] strides, long offset, char order) {
        return of(super.create(data, shape, strides, offset, order));
    }
    @Override public INDArray create(double[] data, long[] shape, long[] strides, long offset, char order) {
        return of(super.create(data, shape, strides, offset, order));
    }
    @Override public INDArray create(double[] data, long[] shape, long[] strides, long offset) {
        return of(super.create(data, shape, strides, offset));
    }
    @Override public INDArray create(double[] data, long[] shape, long[] strides, DataType type,
            MemoryWorkspace workspace) {
        return of(super.create(data, shape, strides, type, workspace));
    }
    @Override public INDArray create(double[] data, long[] shape, long[] strides, char order, DataType type,
            MemoryWorkspace workspace) {
        return of(super.create(data, shape, strides, order, type, workspace));
    }
    @Override public INDArray create(double[] data, int[] shape, int[] strides, long offset) {
        return of(super.create(data, shape, strides, offset));
    }
    @Override public INDArray create(double[][] data) {
        return of(super.create(data));
    }
    @Override public INDArray create(double[][] data, char order) {
        return of(super.create(data, order));
    }
    @Override public INDArray create(float[] data, int[] shape, long offset, Character order) {
        return of(super.create(data, shape, offset, order));
    }
    @Override public INDArray create(float[] data, long[] shape, long offset, Character order) {
        return of(super.create(data, shape, offset, order));
    }
    @Override public INDArray create(float[] data, long[] shape, long[] strides, long offset, char order) {
        return of(super.create(data, shape, strides, offset, order));
    }
    @Override public INDArray create(float[] data, long[] shape, long[] strides, long offset) {
        return of(super.create(data, shape, strides, offset));
    }
    @Override public INDArray create(float[] data, long[] shape, long[] strides, char order, DataType type) {
        return of(super.create(data, shape, strides, order, type));
    }
    @Override public INDArray create(float[] data, long[] shape, long[] strides, char order, DataType type,
            MemoryWorkspace workspace) {
        return of(super.create(data, shape, strides, order, type, workspace));
    }
    @Override public INDArray create(float[] data, long[] shape, long[] strides, DataType type,
            MemoryWorkspace workspace) {
        return of(super.create(data, shape, strides, type, workspace));
    }
    @Override public INDArray create(float[] data, long[] shape, long[] strides, char order, long offset) {
        return of(super.create(data, shape, strides, order, offset));
    }
    @Override public INDArray create(float[] data, int[] shape, int[] strides, long offset) {
        return of(super.create(data, shape, strides, offset));
    }
    @Override public INDArray create(float[] data, int[] shape, int[] strides, long offset, char order) {
        return of(super.create(data, shape, strides, offset, order));
    }
    @Override public INDArray create(float[] data, int[] shape, long offset) {
        return of(super.create(data, shape, offset));
    }
    @Override public INDArray create(float[][] data) {
        return of(super.create(data));
    }
    @Override public INDArray create(float[][] data, char order) {
        return of(super.create(data, order));
    }
    @Override public INDArray create(short[] data, long[] shape, long[] strides, char order, DataType type,
            MemoryWorkspace workspace) {
        return of(super.create(data, shape, strides, order, type, workspace));
    }
    @Override public INDArray create(short[] data, long[] shape, long[] strides, DataType type,
            MemoryWorkspace workspace) {
        return of(super.create(data, shape, strides, type, workspace));
    }
}
