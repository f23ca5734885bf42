package dev.nativeops.nd4j.arrays;

import com.google.flatbuffers.FlatBufferBuilder;
import dev.nativeops.nd4j.memory.TextBuffer;
import dev.nativeops.nd4j.shapes.ShapeInfo;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import org.nd4j.autodiff.samediff.serde.FlatBuffersMapper;
import org.nd4j.graph.FlatArray;
import org.nd4j.linalg.api.buffer.DataBuffer;
import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.api.ndarray.BaseNDArrayProxy;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.api.shape.Shape;
import org.nd4j.linalg.cpu.nativecpu.buffer.LongBuffer;
import org.nd4j.linalg.cpu.nativecpu.buffer.Utf8Buffer;
import org.nd4j.linalg.factory.Nd4j;

/** Hands ND4J's writers each array in a form that its readers give back unchanged. */
final class StoredForms {
    private StoredForms() {}

    /** What Java's serialisation writes: stock's proxy, which keeps the order but not the strides, and needs data. */
    static Object proxy(INDArray array) {
        if (array.data() == null) {
            return new BaseNDArrayProxy(new NativeArray(noData(array), ShapeInfo.of(array.shapeInfoJava())));
        }
        boolean dense = array.isEmpty() || array.isScalar() || Shape.hasDefaultStridesForShape(array);
        return new BaseNDArrayProxy(dense ? array : array.dup(array.ordering()));
    }

    private static DataBuffer noData(INDArray array) {
        return Nd4j.createBuffer(array.dataType(), 0, true, null);
    }

    /** Whether {@code data} has no element, as that of a stored empty array. */
    static boolean holdsNothing(DataBuffer data) {
        return (data instanceof Utf8Buffer ? ((Utf8Buffer) data).getNumWords() : data.length()) == 0;
    }

    /**
     * The shapeInfo of an array without a buffer. {@code Nd4j.write} writes no data record after it, though
     * {@code Nd4j.read} expects one, so this writes that too.
     */
    static final class BareShape extends LongBuffer {
        private static final long serialVersionUID = 1;

        private final transient INDArray array;

        BareShape(INDArray array) {
            super(array.shapeInfoJava(), true);
            this.array = array;
            setConstant(true);
        }

        @Override
        public void write(DataOutputStream out) throws IOException {
            super.write(out);
            if (array.data() == null) {
                noData(array).write(out);
            }
        }

        private Object writeReplace() {
            return new LongBuffer(asLong(), true);
        }
    }

    /** Whether {@code Nd4j.createFromFlatArray} misreads what ND4J writes for {@code array}, or cannot read it. */
    static boolean isMisreadWhenFlat(INDArray array) {
        DataType type = array.dataType();
        return !array.isEmpty() && (array.isS() || type == DataType.BFLOAT16 || type.isIntType() && !type.isSigned());
    }

    /** For those arrays the reader ignores the strides and the byte order, so this writes row-major memory. */
    static int toFlat(INDArray array, FlatBufferBuilder builder) {
        DataType type = array.dataType();
        if (type == DataType.UINT32 || type == DataType.UINT64) {
            throw new UnsupportedOperationException(
                    "ND4J cannot read " + type + " arrays back from FlatBuffers; cast this one to INT64 before saving");
        }
        INDArray dense = array.dup('c');
        ByteBuffer memory = array.isS()
                ? TextBuffer.memoryOf((Utf8Buffer) dense.data())
                : ByteBuffer.allocate(Math.toIntExact(dense.length() * type.width())).put(dense.data().asNio());
        int shape = FlatArray.createShapeVector(builder, dense.shapeInfoJava());
        return FlatArray.createFlatArray(builder, shape, FlatArray.createBufferVector(builder, memory.array()),
                FlatBuffersMapper.getDataTypeAsByte(type), FlatBuffersMapper.getOrderAsByte());
    }
}
