package dev.nativeops.nd4j.memory;

import org.bytedeco.javacpp.BooleanPointer;
import org.bytedeco.javacpp.BytePointer;
import org.bytedeco.javacpp.DoublePointer;
import org.bytedeco.javacpp.FloatPointer;
import org.bytedeco.javacpp.IntPointer;
import org.bytedeco.javacpp.LongPointer;
import org.bytedeco.javacpp.Pointer;
import org.bytedeco.javacpp.ShortPointer;
import org.bytedeco.javacpp.indexer.Bfloat16Indexer;
import org.bytedeco.javacpp.indexer.BooleanIndexer;
import org.bytedeco.javacpp.indexer.ByteIndexer;
import org.bytedeco.javacpp.indexer.DoubleIndexer;
import org.bytedeco.javacpp.indexer.FloatIndexer;
import org.bytedeco.javacpp.indexer.HalfIndexer;
import org.bytedeco.javacpp.indexer.Indexer;
import org.bytedeco.javacpp.indexer.IntIndexer;
import org.bytedeco.javacpp.indexer.LongIndexer;
import org.bytedeco.javacpp.indexer.ShortIndexer;
import org.bytedeco.javacpp.indexer.UByteIndexer;
import org.bytedeco.javacpp.indexer.UIntIndexer;
import org.bytedeco.javacpp.indexer.UShortIndexer;
import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.api.memory.pointers.PagedPointer;

/** JavaCPP's pointers and indexers for each dtype, of the classes that ND4J casts them to. */
public final class Pointers {
    /** By ordinal; null for the dtypes that are not numbers or booleans. */
    private static final Indexer[] EVERYWHERE = new Indexer[DataType.values().length];

    static {
        for (DataType type : DataType.values()) {
            if (isPlain(type)) {
                EVERYWHERE[type.ordinal()] = indexer(type, typed(type, 0, Long.MAX_VALUE / Long.BYTES));
            }
        }
    }

    private Pointers() {}

    /** Whether elements of {@code type} have a fixed width. */
    public static boolean isPlain(DataType type) {
        return type != DataType.UTF8 && type != DataType.COMPRESSED && type != DataType.UNKNOWN;
    }

    /** An indexer of all memory: its index is an address divided by the width of {@code type}. */
    static Indexer everywhere(DataType type) {
        return EVERYWHERE[type.ordinal()];
    }

    /** It holds nothing, so it is for the caller's own use; {@link LeasedPointers} has those to give away. */
    public static Pointer typed(DataType type, long address, long capacity) {
        Pointer untyped = new PagedPointer(address).capacity(capacity);
        switch (type) {
            case DOUBLE: return new DoublePointer(untyped);
            case FLOAT: return new FloatPointer(untyped);
            case LONG: case UINT64: return new LongPointer(untyped);
            case INT: case UINT32: return new IntPointer(untyped);
            case SHORT: case UINT16: case HALF: case BFLOAT16: return new ShortPointer(untyped);
            case BOOL: return new BooleanPointer(untyped);
            default: return new BytePointer(untyped);
        }
    }

    public static BytePointer bytes(long address, long capacity) {
        return (BytePointer) typed(DataType.INT8, address, capacity);
    }

    static Indexer indexer(DataType type, Pointer pointer) {
        switch (type) {
            case DOUBLE: return DoubleIndexer.create((DoublePointer) pointer);
            case FLOAT: return FloatIndexer.create((FloatPointer) pointer);
            case LONG: case UINT64: return LongIndexer.create((LongPointer) pointer);
            case INT: return IntIndexer.create((IntPointer) pointer);
            case UINT32: return UIntIndexer.create((IntPointer) pointer);
            case SHORT: return ShortIndexer.create((ShortPointer) pointer);
            case UINT16: return UShortIndexer.create((ShortPointer) pointer);
            case HALF: return HalfIndexer.create((ShortPointer) pointer);
            case BFLOAT16: return Bfloat16Indexer.create((ShortPointer) pointer);
            case BOOL: return BooleanIndexer.create((BooleanPointer) pointer);
            case UBYTE: return UByteIndexer.create((BytePointer) pointer);
            default: return ByteIndexer.create((BytePointer) pointer);
        }
    }
}
