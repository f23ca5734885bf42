package dev.nativeops.nd4j.memory;

import static org.nd4j.linalg.api.buffer.DataType.BFLOAT16;
import static org.nd4j.linalg.api.buffer.DataType.BOOL;
import static org.nd4j.linalg.api.buffer.DataType.DOUBLE;
import static org.nd4j.linalg.api.buffer.DataType.FLOAT;
import static org.nd4j.linalg.api.buffer.DataType.FLOAT16;
import static org.nd4j.linalg.api.buffer.DataType.INT16;
import static org.nd4j.linalg.api.buffer.DataType.INT32;
import static org.nd4j.linalg.api.buffer.DataType.INT64;
import static org.nd4j.linalg.api.buffer.DataType.INT8;
import static org.nd4j.linalg.api.buffer.DataType.UINT16;
import static org.nd4j.linalg.api.buffer.DataType.UINT32;
import static org.nd4j.linalg.api.buffer.DataType.UINT64;
import static org.nd4j.linalg.api.buffer.DataType.UINT8;

import org.nd4j.linalg.api.buffer.DataBuffer;
import org.nd4j.linalg.api.memory.MemoryWorkspace;
import org.nd4j.linalg.cpu.nativecpu.buffer.DefaultDataBufferFactory;

/** Sends the factory's methods that are named after a dtype to the ones that take it as an argument. */
public abstract class BuffersByName extends DefaultDataBufferFactory {
    BuffersByName() {}

    @Override public DataBuffer createDouble(long n) { return create(DOUBLE, n, true); }
    @Override public DataBuffer createFloat(long n) { return create(FLOAT, n, true); }
    @Override public DataBuffer createHalf(long n) { return create(FLOAT16, n, true); }
    @Override public DataBuffer createBFloat16(long n) { return create(BFLOAT16, n, true); }
    @Override public DataBuffer createLong(long n) { return create(INT64, n, true); }
    @Override public DataBuffer createInt(long n) { return create(INT32, n, true); }
    @Override public DataBuffer createShort(long n) { return create(INT16, n, true); }
    @Override public DataBuffer createByte(long n) { return create(INT8, n, true); }
    @Override public DataBuffer createULong(long n) { return create(UINT64, n, true); }
    @Override public DataBuffer createUInt(long n) { return create(UINT32, n, true); }
    @Override public DataBuffer createUShort(long n) { return create(UINT16, n, true); }
    @Override public DataBuffer createUByte(long n) { return create(UINT8, n, true); }
    @Override public DataBuffer createBool(long n) { return create(BOOL, n, true); }

    @Override public DataBuffer createDouble(long n, boolean zeros) { return create(DOUBLE, n, zeros); }
    @Override public DataBuffer createFloat(long n, boolean zeros) { return create(FLOAT, n, zeros); }
    @Override public DataBuffer createHalf(long n, boolean zeros) { return create(FLOAT16, n, zeros); }
    @Override public DataBuffer createBFloat16(long n, boolean zeros) { return create(BFLOAT16, n, zeros); }
    @Override public DataBuffer createLong(long n, boolean zeros) { return create(INT64, n, zeros); }
    @Override public DataBuffer createInt(long n, boolean zeros) { return create(INT32, n, zeros); }
    @Override public DataBuffer createShort(long n, boolean zeros) { return create(INT16, n, zeros); }
    @Override public DataBuffer createByte(long n, boolean zeros) { return create(INT8, n, zeros); }
    @Override public DataBuffer createULong(long n, boolean zeros) { return create(UINT64, n, zeros); }
    @Override public DataBuffer createUInt(long n, boolean zeros) { return create(UINT32, n, zeros); }
    @Override public DataBuffer createUShort(long n, boolean zeros) { return create(UINT16, n, zeros); }
    @Override public DataBuffer createUByte(long n, boolean zeros) { return create(UINT8, n, zeros); }
    @Override public DataBuffer createBool(long n, boolean zeros) { return create(BOOL, n, zeros); }

    @Override public DataBuffer createDouble(long n, boolean z, MemoryWorkspace w) { return create(DOUBLE, n, z, w); }
    @Override public DataBuffer createFloat(long n, boolean z, MemoryWorkspace w) { return create(FLOAT, n, z, w); }
    @Override public DataBuffer createHalf(long n, boolean z, MemoryWorkspace w) { return create(FLOAT16, n, z, w); }
    @Override public DataBuffer createBFloat16(long n, boolean z, MemoryWorkspace w) {
        return create(BFLOAT16, n, z, w);
    }
    @Override public DataBuffer createLong(long n, boolean z, MemoryWorkspace w) { return create(INT64, n, z, w); }
    @Override public DataBuffer createInt(long n, boolean z, MemoryWorkspace w) { return create(INT32, n, z, w); }
    @Override public DataBuffer createShort(long n, boolean z, MemoryWorkspace w) { return create(INT16, n, z, w); }
    @Override public DataBuffer createByte(long n, boolean z, MemoryWorkspace w) { return create(INT8, n, z, w); }
    @Override public DataBuffer createULong(long n, boolean z, MemoryWorkspace w) { return create(UINT64, n, z, w); }
    @Override public DataBuffer createUInt(long n, boolean z, MemoryWorkspace w) { return create(UINT32, n, z, w); }
    @Override public DataBuffer createUShort(long n, boolean z, MemoryWorkspace w) { return create(UINT16, n, z, w); }
    @Override public DataBuffer createUByte(long n, boolean z, MemoryWorkspace w) { return create(UINT8, n, z, w); }
    @Override public DataBuffer createBool(long n, boolean z, MemoryWorkspace w) { return create(BOOL, n, z, w); }
}
